#include "sim/report/explanation.h"

#include <math.h>
#include <string.h>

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
    return &explained->sides[explained->side_count > 1 && explained->sides[1].kind == kind];
}

// A barrier over all pipes is the scalar unit's, which is the last pipe of its side.
static pipe_figures *pipe_of_site(explanation *explained, const site_totals *site)
{
    pipe_figures *found = &explained->pipes[0];
    for (int i = 0; i < explained->pipe_count; i++) {
        if (explained->pipes[i].side == site->core_kind) {
            found = &explained->pipes[i];
            if (found->pipe == site->pipe) {
                break;
            }
        }
    }
    return found;
}

static bool same_line(const source_frame *a, const source_frame *b)
{
    return a && b ? a->line == b->line && strcmp(a->file, b->file) == 0 : a == b;
}

static line_figures *find_line(GArray *lines, const source_frame *frame, const source_frame *library_frame,
                               const pipe_figures *pipe)
{
    for (guint i = 0; i < lines->len; i++) {
        line_figures *line = &g_array_index(lines, line_figures, i);
        if (line->pipe == pipe && same_line(line->frame, frame) && same_line(line->library_frame, library_frame)) {
            return line;
        }
    }
    g_array_append_val(lines, ((line_figures){.frame = frame, .library_frame = library_frame, .pipe = pipe}));
    return &g_array_index(lines, line_figures, lines->len - 1);
}

static void add_to_line(explanation *explained, const site_totals *site, const pipe_figures *pipe)
{
    const aicsim_result *result = explained->result;
    const source_frame *library_frame = pipe->pipe == ISA_PIPE_S ? NULL : result_library_frame(result, site->site);
    line_figures *line = find_line(explained->lines, result_frame(result, site->site), library_frame, pipe);
    if (!line->main || site->critical_cycles > line->main->critical_cycles ||
        (site->critical_cycles == line->main->critical_cycles && site->cycles > line->main->cycles)) {
        line->main = site;
    }
    line->count += site->count;
    line->bytes += site->bytes;
    line->bursts += site->bursts;
    line->ragged_bursts += site->ragged_bursts;
    line->burst_bytes += site->bursts ? site->bytes : 0;
    line->transfers += site->bursts ? site->count : 0;
    *(isa_kind_waits(site->kind) ? &line->waiting_cycles : &line->busy_cycles) += site->cycles - site->covered_cycles;
    line->critical_cycles += site->critical_cycles;
    line->bank_conflict_cycles += site->bank_conflict_cycles;
}

static void add_to_waits(explanation *explained, const site_totals *site, const pipe_figures *pipe)
{
    int core_count = explanation_side(explained, pipe->side)->core_count;
    wait_figures added = {
        .wait = site,
        .pipe = pipe,
        .frame = result_frame(explained->result, site->site),
        .set_frame = result_frame(explained->result, site->releasing_site),
        .library_frame = result_library_frame(explained->result, site->site),
        .set_library_frame = result_library_frame(explained->result, site->releasing_site),
        .count = site->count,
        .cycles = fmax(0, site->cycles - site->covered_cycles) / core_count,
        .held_cycles = site->cycles / core_count,
    };
    for (guint i = 0; i < explained->waits->len; i++) {
        wait_figures *wait = &g_array_index(explained->waits, wait_figures, i);
        if (wait->pipe == pipe && strcmp(awaited_label(wait->wait).text, awaited_label(site).text) == 0 &&
            same_line(wait->frame, added.frame) && same_line(wait->set_frame, added.set_frame) &&
            same_line(wait->library_frame, added.library_frame)) {
            wait->count += added.count;
            wait->cycles += added.cycles;
            wait->held_cycles += added.held_cycles;
            return;
        }
    }
    g_array_append_val(explained->waits, added);
}

static const line_figures *busiest_line_of(const explanation *explained, isa_pipe pipe)
{
    const line_figures *busiest = NULL;
    for (guint i = 0; i < explained->lines->len; i++) {
        const line_figures *line = &g_array_index(explained->lines, line_figures, i);
        if (line->pipe->pipe == pipe && line->main->kind == ISA_DATA &&
            (!busiest || line->busy_cycles > busiest->busy_cycles)) {
            busiest = line;
        }
    }
    return busiest;
}

// The unit flag holds the cube or the fixpipe with no instruction that waits, so the clock has no site for that time.
// It is what the pipe's waits leave over, and goes to the busiest line of each of the two.
static void add_unit_flag_wait(explanation *explained, isa_pipe pipe, isa_pipe partner)
{
    const line_figures *held = busiest_line_of(explained, pipe);
    const line_figures *setter = busiest_line_of(explained, partner);
    double cycles = held && setter ? held->pipe->waiting_cycles : 0;
    for (guint i = 0; i < explained->waits->len; i++) {
        const wait_figures *wait = &g_array_index(explained->waits, wait_figures, i);
        cycles -= wait->pipe->pipe == pipe ? wait->cycles : 0;
    }
    if (cycles >= 1) {
        wait_figures added = {held->main,
                              held->pipe,
                              held->frame,
                              setter->frame,
                              held->library_frame,
                              setter->library_frame,
                              MIN(held->count, setter->count),
                              cycles,
                              cycles};
        g_array_append_val(explained->waits, added);
    }
}

static int descending(double a, double b)
{
    return (a < b) - (a > b);
}

static int costliest_line_first(const void *first, const void *second)
{
    const line_figures *a = first;
    const line_figures *b = second;
    int order = descending(a->critical_cycles, b->critical_cycles);
    return order ? order : descending(a->busy_cycles, b->busy_cycles);
}

static int longest_wait_first(const void *a, const void *b)
{
    return descending(((const wait_figures *)a)->cycles, ((const wait_figures *)b)->cycles);
}

static void add_sites(explanation *explained)
{
    const timing_totals *totals = explained->result->totals;
    for (int i = 0; i < totals->site_count; i++) {
        const site_totals *site = &totals->sites[i];
        pipe_figures *pipe = pipe_of_site(explained, site);
        pipe->critical_cycles += site->critical_cycles;
        explained->critical_cycles += site->critical_cycles;
        add_to_line(explained, site, pipe);
        if (isa_kind_waits(site->kind) && site->cycles > 0) {
            add_to_waits(explained, site, pipe);
        }
    }
    add_unit_flag_wait(explained, ISA_PIPE_FIX, ISA_PIPE_M);
    add_unit_flag_wait(explained, ISA_PIPE_M, ISA_PIPE_FIX);
    g_array_sort(explained->lines, costliest_line_first);
    g_array_sort(explained->waits, longest_wait_first);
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

static void add_traffic(explanation *explained, const core_totals *core)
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
    sum->l2_read_hit_bytes += core->l2_read_hit_bytes;
    sum->l2_read_miss_bytes += core->l2_read_miss_bytes;
    sum->l2_write_hit_bytes += core->l2_write_hit_bytes;
    sum->l2_write_miss_bytes += core->l2_write_miss_bytes;
    sum->hbm_read_bytes += core->hbm_read_bytes;
    sum->hbm_write_bytes += core->hbm_write_bytes;
    sum->flops += core->flops;
    sum->bank_conflict_cycles += core->bank_conflict_cycles;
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
    add_sites(explained);
    find_leading_pipes(explained);
    for (int core = 0; core < result->totals->core_count; core++) {
        add_traffic(explained, &result->totals->cores[core]);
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

label awaited_label(const site_totals *wait)
{
    switch (wait->kind) {
    case ISA_WAIT_FLAG:
        return format_label("a flag from %s", isa_pipe_name(wait->sync.source));
    case ISA_DATA:
        return format_label("the unit flag");
    case ISA_CROSS_WAIT:
        if (wait->sync.id > ISA_DISPATCH_COUNTER) {
            return format_label("a Matmul message");
        }
        return format_label("cross-core flag %d", wait->sync.id);
    case ISA_BARRIER:
        return format_label("its own barrier");
    case ISA_BARRIER_ALL:
        return format_label("a barrier on all pipes");
    case ISA_DATA_BARRIER:
        return format_label("a data barrier");
    default:
        return format_label("the end of the block");
    }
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
