// Gathers the clock's totals for each site into those of source lines, and of waits.
#include "sim/report/counters.h"
#include "sim/report/explanation.h"

#include <math.h>
#include <string.h>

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
    if (site->bursts > 0) {
        line->burst_bytes += site->bytes;
        line->transfers += site->count;
    }
    if (isa_kind_waits(site->kind)) {
        line->waiting_cycles += site->cycles - site->covered_cycles;
    } else {
        line->busy_cycles += site->cycles - site->covered_cycles;
    }
    line->critical_cycles += site->critical_cycles;
    counters_add(site_counters, &line->sum, site);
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
        wait_figures added = {
            .wait = held->main,
            .pipe = held->pipe,
            .frame = held->frame,
            .set_frame = setter->frame,
            .library_frame = held->library_frame,
            .set_library_frame = setter->library_frame,
            .count = MIN(held->count, setter->count),
            .cycles = cycles,
            .held_cycles = cycles,
        };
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

void explanation_add_lines(explanation *explained)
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
