// Advice on how a kernel uses the cores and the pipes.
#include "sim/report/advice.h"

#include <math.h>

static label cycles_label(const explanation *explained, double cycles)
{
    return time_label(result_us(explained->result, cycles));
}

double within_reach(const explanation *explained, double cycles)
{
    return fmin(cycles, explained->task_cycles - explained->launch_cycles - roof_cycles(explained));
}

void advise(explanation *explained, const char *kind, double stake_cycles, const char *format, ...)
{
    if (stake_cycles < LEAST_STAKE_SHARE * explained->task_cycles) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    advice given = {.kind = kind, .message = g_strdup_vprintf(format, arguments), .stake_cycles = stake_cycles};
    va_end(arguments);
    g_array_append_val(explained->advice, given);
}

static void advise_on_launch(explanation *explained)
{
    const timing_totals *totals = explained->result->totals;
    double first_start_cycles = INFINITY;
    for (int core = 0; core < totals->core_count; core++) {
        first_start_cycles = fmin(first_start_cycles, totals->cores[core].start_cycles);
    }
    if (launch_dominates(explained)) {
        double stagger_cycles = explained->launch_cycles - first_start_cycles;
        advise(explained, "launch", stagger_cycles,
               "%s starts %s after the first core, and the work takes %s: try fewer cores, or fuse this kernel "
               "with its neighbour",
               core_label(result_core(explained->result, totals->critical_core)).text,
               cycles_label(explained, stagger_cycles).text, cycles_label(explained, explained->critical_cycles).text);
    }
}

static void advise_on_blocks(explanation *explained)
{
    const isa_topology *topology = &explained->result->topology;
    advise(explained, "many-blocks", within_reach(explained, restart_cycles(explained)),
           "the launch has %u blocks, and a core spends %s starting one after another: launch %u, and let each loop "
           "over its tiles",
           topology->blocks, cycles_label(explained, restart_cycles(explained)).text, isa_blocks_per_wave(topology));
}

static void advise_on_cores(explanation *explained)
{
    const side_figures *side = explanation_side(explained, explained->busiest_pipe->side);
    const char *kind = isa_core_kind_name(side->kind);
    // More cores take longer to start, so they pay only where the work outweighs the launch.
    double unused_share = 1 - share_of(side->core_count, side->chip_core_count);
    if (explained->critical_cycles > 2 * explained->launch_cycles && unused_share > 0.125) {
        advise(explained, "idle-cores", within_reach(explained, unused_share * explained->critical_cycles),
               "the launch uses %d of the chip's %d %s cores: split the work into more blocks", side->core_count,
               side->chip_core_count, kind);
    }
    if (side->max_cycles > 1.1 * side->mean_cycles && !launch_dominates(explained)) {
        advise(explained, "imbalance", within_reach(explained, side->max_cycles - side->mean_cycles),
               "the %s cores take from %s to %s: choose tiles that deal out evenly over %d cores", kind,
               cycles_label(explained, side->min_cycles).text, cycles_label(explained, side->max_cycles).text,
               side->core_count);
    }
}

// It is the last pipe of its side.
static const pipe_figures *scalar_unit_of(const pipe_figures *pipe)
{
    while (pipe->pipe != ISA_PIPE_S) {
        pipe++;
    }
    return pipe;
}

// Leaves out a wait that each core meets only once: that is the pipeline filling or draining.
static const wait_figures *longest_wait_of(const explanation *explained, const pipe_figures *pipe)
{
    const wait_figures *longest = NULL;
    for (guint i = 0; i < explained->waits->len; i++) {
        const wait_figures *wait = &g_array_index(explained->waits, wait_figures, i);
        isa_kind kind = wait->wait->kind;
        bool holds_all = wait->pipe->side == pipe->side && wait->pipe->pipe == ISA_PIPE_S;
        bool recurs = wait->count > (uint64_t)explanation_side(explained, pipe->side)->core_count;
        if ((wait->pipe == pipe || holds_all) && (recurs || kind == ISA_CROSS_WAIT) && kind != ISA_BLOCK_END &&
            kind != ISA_BARRIER && (!longest || wait->held_cycles > longest->held_cycles)) {
            longest = wait;
        }
    }
    return longest;
}

// Sites are in the order of their first use, so this is the read that the wait stands before. NULL if there is none.
static const site_totals *scalar_read_after(const timing_totals *totals, const site_totals *wait)
{
    for (const site_totals *site = wait + 1; site < totals->sites + totals->site_count; site++) {
        if (site->core_kind == wait->core_kind && (site->kind == ISA_SCALAR_LOAD || site->kind == ISA_DATA)) {
            return site->kind == ISA_SCALAR_LOAD ? site : NULL;
        }
    }
    return NULL;
}

// False unless the wait holds the scalar unit so that it can read a pipe's result.
static bool advise_on_scalar_read(explanation *explained, const wait_figures *wait)
{
    const aicsim_result *result = explained->result;
    if (!wait || wait->pipe->pipe != ISA_PIPE_S || wait->wait->kind != ISA_WAIT_FLAG) {
        return false;
    }
    const site_totals *read = scalar_read_after(result->totals, wait->wait);
    if (!read) {
        return false;
    }
    double core_cycles = explanation_side(explained, wait->pipe->side)->mean_cycles;
    const pipe_figures *busiest = explained->busiest_pipe;
    double stalled_cycles = busiest == wait->pipe ? wait->held_cycles : core_cycles - busiest->busy_cycles;
    advise(explained, "scalar-read", within_reach(explained, fmin(stalled_cycles, wait->held_cycles)),
           "the scalar read at %s stalls the pipeline: it waits %.0f%% of a core's time for %s, and nothing is issued "
           "meanwhile: %sread many values after one wait",
           place_label(result_frame(result, read->site)).text, percent(wait->held_cycles, core_cycles),
           isa_pipe_name(wait->wait->sync.source),
           wait->wait->sync.source == ISA_PIPE_V ? "keep the value in UB and spread it with asc_brcb (Brcb), or " : "");
    return true;
}

static const char *cure_for(const wait_figures *wait)
{
    if (wait->wait->kind == ISA_CROSS_WAIT) {
        return "keep more tiles in flight between the cores";
    }
    if (wait->pipe->pipe != ISA_PIPE_S) {
        return "give that buffer another slot, so that the two pipes work on different tiles";
    }
    if (wait->wait->kind == ISA_WAIT_FLAG) {
        return "nothing is issued meanwhile; let the pipe that needs the data wait, and not PIPE_S";
    }
    return "this stops every pipe; use a flag between the two pipes that share the data";
}

static void advise_on_overlap(explanation *explained)
{
    const pipe_figures *busiest = explained->busiest_pipe;
    const side_figures *side = explanation_side(explained, busiest->side);
    double others_cycles = 0;
    for (const pipe_figures *pipe = explained->pipes; pipe < explained->pipes + explained->pipe_count; pipe++) {
        others_cycles += pipe != busiest && pipe->pipe != ISA_PIPE_S ? pipe->busy_cycles : 0;
    }
    double stake_cycles = within_reach(explained, fmin(side->mean_cycles - busiest->busy_cycles, others_cycles));
    const wait_figures *wait = longest_wait_of(explained, busiest);
    if (advise_on_scalar_read(explained, wait)) {
        return;
    }
    // A pipe that is held behind each copy looks busy, but pays every copy's latency in full.
    bool moves_data = busiest->pipe == ISA_PIPE_MTE2 || busiest->pipe == ISA_PIPE_MTE3;
    bool is_held_back = moves_data && wait && wait->held_cycles > BOUND_SHARE * side->mean_cycles;
    if (is_held_back) {
        stake_cycles = fmax(stake_cycles, within_reach(explained, wait->held_cycles) / 2);
    }
    if ((busiest->busy_cycles > 0.9 * side->mean_cycles && !is_held_back) || launch_dominates(explained)) {
        return;
    }
    if (!wait || wait->held_cycles < stake_cycles / 4) {
        // Where scalar code fills most of the gap, smaller tiles would make it worse.
        double scalar_cycles = scalar_unit_of(busiest)->critical_cycles;
        advise(explained, "fill-and-drain", scalar_cycles < stake_cycles / 2 ? stake_cycles - scalar_cycles : 0,
               "%s has no work for %.0f%% of a core's time, while the pipeline fills and drains: try more, smaller "
               "tiles on each core",
               pipe_label(explained, busiest).text,
               percent(side->mean_cycles - busiest->busy_cycles, side->mean_cycles));
        return;
    }
    advise(explained, "no-overlap", stake_cycles, "%s is held %.0f%% of a core's time at %s by %s: %s",
           pipe_label(explained, wait->pipe).text, percent(wait->held_cycles, side->mean_cycles),
           place_label(wait->frame).text, awaited_label(wait->wait).text, cure_for(wait));
}

static void advise_on_scalar_code(explanation *explained)
{
    const pipe_figures *pipe = scalar_unit_of(explained->limiting_pipe);
    double code_cycles = pipe->critical_cycles - restart_cycles(explained);
    if (code_cycles > explained->critical_cycles / 4 && !launch_dominates(explained)) {
        advise(explained, "scalar", within_reach(explained, code_cycles),
               "the scalar unit is %.0f%% of the critical path, with %.0f instructions a core: move loops over "
               "elements to the vector unit, do more in each call, and less before the first copy",
               percent(code_cycles, explained->critical_cycles), pipe->instructions);
    }
}

// Only barriers: a needless flag holds its pipe for a reason that is usually still there without it.
static void advise_on_needless_sync(explanation *explained, const finding *found)
{
    const aicsim_result *result = explained->result;
    uint32_t needless = sites_canonical(result->sites, found->locations[0].site);
    double held_cycles = 0;
    for (int i = 0; i < result->totals->site_count; i++) {
        const site_totals *site = &result->totals->sites[i];
        bool is_barrier = site->kind == ISA_BARRIER || site->kind == ISA_BARRIER_ALL;
        if (is_barrier && sites_canonical(result->sites, site->site) == needless) {
            held_cycles += site->cycles / explanation_side(explained, site->core_kind)->core_count;
        }
    }
    advise(explained, "needless-barrier", within_reach(explained, held_cycles),
           "the barrier at %s orders nothing in this run, and holds its pipe for %s a core",
           place_label(result_frame(result, needless)).text, cycles_label(explained, held_cycles).text);
}

static int largest_stake_first(const void *first, const void *second)
{
    double a = ((const advice *)first)->stake_cycles;
    double b = ((const advice *)second)->stake_cycles;
    return (a < b) - (a > b);
}

void explanation_advise(explanation *explained)
{
    give_verdict(explained);
    const finding_list *findings = explained->result->findings;
    for (int i = 0; findings && i < findings_count(findings); i++) {
        const finding *found = findings_at(findings, i);
        if (found->kind == FINDING_NEEDLESS_SYNC && found->location_count > 0) {
            advise_on_needless_sync(explained, found);
        }
    }
    advise_on_launch(explained);
    advise_on_blocks(explained);
    advise_on_cores(explained);
    advise_on_overlap(explained);
    advise_on_scalar_code(explained);
    advise_on_memory(explained);
    g_array_sort(explained->advice, largest_stake_first);
}
