#include "sim/report/explanation.h"

#include "sim/report/counters.h"

#include <math.h>

static const double NOTABLE_ASSUMED_SHARE = 0.2;

static const isa_pipe data_flow_order[ISA_PIPE_COUNT] = {ISA_PIPE_MTE2, ISA_PIPE_MTE1, ISA_PIPE_M, ISA_PIPE_V,
                                                         ISA_PIPE_FIX,  ISA_PIPE_MTE3, ISA_PIPE_S};

static void add_pipe(explanation *explained, const side_figures *side, isa_pipe pipe)
{
    const aicsim_result *result = explained->result;
    pipe_figures figures = {.side = side->kind, .pipe = pipe};
    for (int core = 0; core < result->totals->core_count; core++) {
        if (result->topology.cores[core].kind != side->kind) {
            continue;
        }
        const pipe_totals *totals = &result->totals->cores[core].pipes[pipe];
        figures.busy_cycles += totals->busy_cycles / side->core_count;
        figures.waiting_cycles += totals->waiting_cycles / side->core_count;
        figures.queue_full_cycles += totals->queue_full_cycles / side->core_count;
        figures.instructions += (double)totals->instructions / side->core_count;
        figures.bytes += (double)totals->bytes / side->core_count;
    }
    if (pipe == ISA_PIPE_S) {
        figures.waiting_cycles += side->cross_core_wait_cycles;
    }
    figures.idle_cycles = fmax(0, side->mean_cycles - figures.busy_cycles - figures.waiting_cycles);
    explained->pipes[explained->pipe_count++] = figures;
}

static void add_side(explanation *explained, isa_core_kind kind, int chip_core_count)
{
    const aicsim_result *result = explained->result;
    const core_totals *cores = result->totals->cores;
    side_figures side = {.kind = kind, .chip_core_count = chip_core_count, .min_cycles = INFINITY};
    for (int core = 0; core < result->totals->core_count; core++) {
        if (result->topology.cores[core].kind != kind) {
            continue;
        }
        double cycles = cores[core].end_cycles - cores[core].start_cycles;
        if (side.core_count++ == 0 || cores[core].end_cycles > cores[side.slowest_core].end_cycles) {
            side.slowest_core = core;
        }
        side.mean_cycles += cycles;
        side.min_cycles = fmin(side.min_cycles, cycles);
        side.max_cycles = fmax(side.max_cycles, cycles);
        side.cross_core_wait_cycles += cores[core].cross_core_wait_cycles;
        side.ideal_compute_cycles += cores[core].ideal_compute_cycles;
    }
    if (side.core_count == 0) {
        return;
    }
    side.mean_cycles /= side.core_count;
    side.cross_core_wait_cycles /= side.core_count;
    explained->sides[explained->side_count++] = side;
    for (int i = 0; i < ISA_PIPE_COUNT; i++) {
        if (isa_core_has_pipe(explained->result->chip.architecture, kind, data_flow_order[i])) {
            add_pipe(explained, &side, data_flow_order[i]);
        }
    }
}

const side_figures *explanation_side(const explanation *explained, isa_core_kind kind)
{
    const side_figures *last = &explained->sides[explained->side_count - 1];
    return last->kind == kind ? last : &explained->sides[0];
}

static void find_leading_pipes(explanation *explained)
{
    explained->limiting_pipe = explained->busiest_pipe = &explained->pipes[0];
    for (const pipe_figures *pipe = explained->pipes; pipe < explained->pipes + explained->pipe_count; pipe++) {
        if (pipe->critical_cycles > explained->limiting_pipe->critical_cycles) {
            explained->limiting_pipe = pipe;
        }
    }
    // The scalar unit runs ahead of the others, so its load is usually hidden.
    for (const pipe_figures *pipe = explained->pipes; pipe < explained->pipes + explained->pipe_count; pipe++) {
        bool counts = pipe->pipe != ISA_PIPE_S || pipe == explained->limiting_pipe;
        if (counts && pipe->busy_cycles > explained->busiest_pipe->busy_cycles) {
            explained->busiest_pipe = pipe;
        }
    }
}

static void add_core(explanation *explained, const core_totals *core)
{
    core_totals *sum = &explained->sum;
    for (int from = 0; from < ISA_MEMORY_COUNT; from++) {
        for (int to = 0; to < ISA_MEMORY_COUNT; to++) {
            // What an instruction reads and writes within one memory travels no path.
            sum->path_bytes[from][to] += from == to ? 0 : core->path_bytes[from][to];
        }
        explained->gm_read_bytes += core->path_bytes[ISA_GM][from];
        explained->gm_write_bytes += core->path_bytes[from][ISA_GM];
    }
    counters_add(core_counters, sum, core);
}

static void find_roof(explanation *explained)
{
    const timing_totals *totals = explained->result->totals;
    double *roofs = explained->roof_cycles;
    for (const side_figures *side = explained->sides; side < explained->sides + explained->side_count; side++) {
        roofs[side->kind == ISA_AIC ? ROOF_CUBE : ROOF_VECTOR] =
            share_of(side->ideal_compute_cycles, side->chip_core_count);
    }
    roofs[ROOF_HBM] =
        share_of((double)(explained->sum.hbm_read_bytes + explained->sum.hbm_write_bytes), totals->hbm_bytes_per_cycle);
    roofs[ROOF_L2] =
        share_of((double)(explained->gm_read_bytes + explained->gm_write_bytes), totals->l2_bytes_per_cycle);
    for (roof_kind roof = 0; roof < ROOF_COUNT; roof++) {
        if (roofs[roof] > roofs[explained->roof]) {
            explained->roof = roof;
        }
    }
}

explanation *explanation_create(const aicsim_result *result)
{
    if (!result->finished || !result->totals || result->totals->core_count == 0) {
        return NULL;
    }
    explanation *explained = g_new0(explanation, 1);
    explained->result = result;
    explained->task_cycles = result->totals->task_cycles;
    explained->launch_cycles = result->totals->critical_start_cycles;
    explained->lines = g_array_new(false, false, sizeof(line_figures));
    explained->waits = g_array_new(false, false, sizeof(wait_figures));
    explained->advice = g_array_new(false, false, sizeof(advice));
    add_side(explained, ISA_AIC, result->chip.cube_cores);
    add_side(explained, ISA_AIV, result->chip.vector_cores);
    explanation_add_lines(explained);
    find_leading_pipes(explained);
    for (int core = 0; core < result->totals->core_count; core++) {
        add_core(explained, &result->totals->cores[core]);
    }
    find_roof(explained);
    explanation_advise(explained);
    return explained;
}

void explanation_destroy(explanation *explained)
{
    if (!explained) {
        return;
    }
    for (guint i = 0; i < explained->advice->len; i++) {
        g_free(g_array_index(explained->advice, advice, i).message);
    }
    g_array_unref(explained->advice);
    g_array_unref(explained->lines);
    g_array_unref(explained->waits);
    g_free(explained->verdict);
    g_free(explained);
}

const char *roof_name(roof_kind roof)
{
    static const char *const names[ROOF_COUNT] = {"cube", "vector", "HBM", "L2"};
    return names[roof];
}

double explanation_l2_hit_rate(const explanation *explained)
{
    const core_totals *sum = &explained->sum;
    return share_of((double)sum->l2_read_hit_bytes, (double)(sum->l2_read_hit_bytes + sum->l2_read_miss_bytes));
}

label pipe_label(const explanation *explained, const pipe_figures *pipe)
{
    return explained->side_count > 1 ? format_label("%s %s", side_name(pipe->side), isa_pipe_name(pipe->pipe))
                                     : format_label("%s", isa_pipe_name(pipe->pipe));
}

double explanation_gb_per_s(const explanation *explained, uint64_t bytes)
{
    return share_of((double)bytes / 1e3, result_us(explained->result, explained->task_cycles));
}

double explanation_notable_assumed_share(const explanation *explained)
{
    double share = share_of(explained->result->totals->assumed_critical_cycles, explained->task_cycles);
    return share >= NOTABLE_ASSUMED_SHARE ? share : 0;
}
