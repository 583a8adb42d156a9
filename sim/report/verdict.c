// What bounds a launch, in one sentence.
#include "sim/report/advice.h"

double restart_cycles(const explanation *explained)
{
    const aicsim_result *result = explained->result;
    uint32_t later_waves = (result->topology.blocks - 1) / isa_blocks_per_wave(&result->topology);
    return later_waves * result->totals->block_restart_cycles;
}

void give_verdict(explanation *explained)
{
    const pipe_figures *busiest = explained->busiest_pipe;
    double busy_percent = percent(busiest->busy_cycles, explanation_side(explained, busiest->side)->mean_cycles);
    double roof_percent = percent(roof_cycles(explained), explained->task_cycles);
    const char *roof = roof_name(explained->roof);
    if (launch_dominates(explained)) {
        explained->bound = "launch";
        explained->verdict = g_strdup_printf("launch-bound: starting the cores takes %.0f%% of the time",
                                             percent(explained->launch_cycles, explained->task_cycles));
    } else if (restart_cycles(explained) > explained->task_cycles / 2) {
        explained->bound = "launch";
        explained->verdict = g_strdup_printf("launch-bound: starting %u blocks takes %.0f%% of the time",
                                             explained->result->topology.blocks,
                                             percent(restart_cycles(explained), explained->task_cycles));
    } else if (roof_percent >= 100 * BOUND_SHARE) {
        explained->bound = explained->roof == ROOF_CUBE || explained->roof == ROOF_VECTOR ? "compute" : "memory";
        explained->verdict =
            g_strdup_printf("%s-bound: at %.0f%% of the chip's %s limit", explained->bound, roof_percent, roof);
    } else if (busy_percent >= 100 * BOUND_SHARE) {
        explained->bound = "pipe";
        explained->verdict = g_strdup_printf("bound by %s, which is busy %.0f%% of a core's time",
                                             pipe_label(explained, busiest).text, busy_percent);
    } else {
        explained->bound = "latency";
        explained->verdict = g_strdup_printf("latency-bound: the busiest pipe, %s, works %.0f%% of a core's time",
                                             pipe_label(explained, busiest).text, busy_percent);
    }
}
