// The summary's account of time: a bar and a timeline for each pipe, and the reasons for what they show.
#include "aicsim/timeline.h"
#include "sim/report/summary.h"

#include <inttypes.h>
#include <math.h>

enum {
    BAR_COLUMNS = 10,
    TIMELINE_COLUMN = HEADING_COLUMNS + BAR_COLUMNS + sizeof " 1234567.8 100% 100% 100% ",
    SHOWN_LINES = 4,
    SHOWN_WAITS = 2,
    SHOWN_ADVICE = 3,
};

static page_style pipe_style(isa_pipe pipe)
{
    static const page_style styles[ISA_PIPE_COUNT] = {
        [ISA_PIPE_S] = DIM,     [ISA_PIPE_V] = YELLOW,     [ISA_PIPE_M] = YELLOW,    [ISA_PIPE_MTE1] = CYAN,
        [ISA_PIPE_MTE2] = BLUE, [ISA_PIPE_MTE3] = MAGENTA, [ISA_PIPE_FIX] = MAGENTA,
    };
    return styles[pipe];
}

static void put_bar(page *out, page_style style, double share)
{
    int filled = (int)lround(CLAMP(share, 0, 1) * BAR_COLUMNS);
    g_autoptr(GString) bar = g_string_new(NULL);
    for (int i = 0; i < BAR_COLUMNS; i++) {
        g_string_append(bar, i < filled ? "█" : "·");
    }
    page_put(out, style, "%s", bar->str);
}

// A bin's cycles count as spread evenly over the part of it in which the core ran.
static double busy_cycles_between(const timing_totals *totals, const core_totals *core, isa_pipe pipe, double begin,
                                  double end)
{
    double busy_cycles = 0;
    for (int bin = 0; bin < TIMING_BINS; bin++) {
        double bin_begin = fmax(bin * totals->bin_cycles, core->start_cycles);
        double bin_end = fmin((bin + 1) * totals->bin_cycles, core->end_cycles);
        double overlap = fmax(0, fmin(end, bin_end) - fmax(begin, bin_begin));
        busy_cycles += core->pipes[pipe].busy_bins[bin] * share_of(overlap, bin_end - bin_begin);
    }
    return busy_cycles;
}

static void put_timeline(page *out, const timing_totals *totals, const core_totals *core, isa_pipe pipe)
{
    static const char *const levels[] = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇"};
    enum { TOP_LEVEL = G_N_ELEMENTS(levels) - 1 };
    int columns = out->columns - TIMELINE_COLUMN - 2;
    double step_cycles = (core->end_cycles - core->start_cycles) / columns;
    g_autoptr(GString) strip = g_string_new(NULL);
    for (int i = 0; i < columns; i++) {
        double begin = core->start_cycles + i * step_cycles;
        double share = share_of(busy_cycles_between(totals, core, pipe, begin, begin + step_cycles), step_cycles);
        g_string_append(strip, levels[share < 0.01 ? 0 : CLAMP(lround(share * TOP_LEVEL), 1, TOP_LEVEL)]);
    }
    page_pad(out, TIMELINE_COLUMN);
    page_put(out, DIM, "│");
    page_put(out, pipe_style(pipe), "%s", strip->str);
    page_put(out, DIM, "│");
    page_put(out, PLAIN, "\n");
}

static void put_side(page *out, const explanation *explained, const side_figures *side)
{
    const aicsim_result *result = explained->result;
    const core_totals *shown = &result->totals->cores[side->slowest_core];
    page_heading(out, format_label("%d %s", side->core_count, side_name(side->kind)).text);
    page_put(out, DIM, "%*s %9s busy wait path", BAR_COLUMNS, "", "us");
    page_pad(out, TIMELINE_COLUMN);
    page_put_clipped(out, DIM,
                     format_label("%s, %.2f to %s", core_label(result_core(result, side->slowest_core)).text,
                                  result_us(result, shown->start_cycles),
                                  time_label(result_us(result, shown->end_cycles)).text)
                         .text);
    for (const pipe_figures *pipe = explained->pipes; pipe < explained->pipes + explained->pipe_count; pipe++) {
        if (pipe->side != side->kind || (pipe->instructions == 0 && pipe->critical_cycles == 0)) {
            continue;
        }
        double busy_us = result_us(result, pipe->busy_cycles);
        double busy_share = share_of(pipe->busy_cycles, side->mean_cycles);
        page_style style = pipe == explained->limiting_pipe ? BOLD : PLAIN;
        page_put(out, style, "  %s", aicsim_lane_name((aicsim_lane)pipe->pipe));
        page_pad(out, HEADING_COLUMNS);
        put_bar(out, pipe_style(pipe->pipe), busy_share);
        page_put(out, style, " %9.*f %3.0f%% %3.0f%% %3.0f%%", busy_us < 1000 ? 2 : 1, busy_us, 100 * busy_share,
                 100 * share_of(pipe->waiting_cycles, side->mean_cycles),
                 100 * share_of(pipe->critical_cycles, explained->critical_cycles));
        put_timeline(out, result->totals, shown, pipe->pipe);
    }
}

void page_put_times(page *out, const explanation *explained)
{
    const aicsim_result *result = explained->result;
    page_heading(out, "Time");
    page_put(out, BOLD, "%s", time_label(result_us(result, explained->task_cycles)).text);
    page_put(out, PLAIN, " ");
    page_put_wrapped(out, PLAIN, "= %.2f launch + %.2f critical path; %.0f cycles, %" PRIu64 " instructions",
                     result_us(result, explained->launch_cycles), result_us(result, explained->critical_cycles),
                     explained->task_cycles, result->instructions);
    double assumed_share = explanation_notable_assumed_share(explained);
    if (assumed_share > 0) {
        page_heading(out, "");
        page_put_wrapped(out, YELLOW, "%.0f%% of this time rests on constants that are assumed, not measured",
                         100 * assumed_share);
    }
    double high_level_percent = 100 * share_of(result_high_level_cycles(result), explained->critical_cycles);
    if (high_level_percent >= 1) {
        page_heading(out, "");
        page_put_wrapped(out, YELLOW, "%.0f%% of the critical path is in high-level calls, whose times are estimates",
                         high_level_percent);
    }
    page_put(out, PLAIN, "\n");
    for (int i = 0; i < explained->side_count; i++) {
        put_side(out, explained, &explained->sides[i]);
    }
    page_put(out, PLAIN, "\n");
}

static void put_traffic(page *out, const explanation *explained)
{
    const core_totals *sum = &explained->sum;
    g_autoptr(GString) text = g_string_new(NULL);
    for (isa_memory from = 0; from < ISA_MEMORY_COUNT; from++) {
        for (isa_memory to = 0; to < ISA_MEMORY_COUNT; to++) {
            uint64_t bytes = sum->path_bytes[from][to];
            if (bytes > 0 && to != ISA_BT && to != ISA_FB) {
                page_add_item(text, "%s→%s %s (%.0f GB/s)", isa_memory_name(from), isa_memory_name(to),
                              bytes_label((double)bytes).text, explanation_gb_per_s(explained, bytes));
            }
        }
    }
    uint64_t hbm_bytes = sum->hbm_read_bytes + sum->hbm_write_bytes;
    page_add_item(text, "HBM %s (%.0f GB/s)", bytes_label((double)hbm_bytes).text,
                  explanation_gb_per_s(explained, hbm_bytes));
    page_add_item(text, "L2 read hits %.0f%%", 100 * explanation_l2_hit_rate(explained));
    if (sum->bank_conflict_cycles > 0) {
        page_add_item(text, "bank conflicts %.0f cycles a core",
                      sum->bank_conflict_cycles / explanation_side(explained, ISA_AIV)->core_count);
    }
    page_heading(out, "Traffic");
    page_put_wrapped(out, PLAIN, "%s", text->str);
}

static void put_roofline(page *out, const explanation *explained)
{
    const aicsim_result *result = explained->result;
    const side_figures *side = explanation_side(explained, explained->busiest_pipe->side);
    double roof_cycles = explained->roof_cycles[explained->roof];
    label balance = format_label("; cores take %.2f to %s", result_us(result, side->min_cycles),
                                 time_label(result_us(result, side->max_cycles)).text);
    page_heading(out, "Roofline");
    page_put_wrapped(out, PLAIN, "%.0f%% of the %s limit (%s), %.3g TFLOP/s%s",
                     100 * share_of(roof_cycles, explained->task_cycles), roof_name(explained->roof),
                     time_label(result_us(result, roof_cycles)).text,
                     share_of((double)explained->sum.flops / 1e6, result_us(result, explained->task_cycles)),
                     side->core_count > 1 ? balance.text : "");
}

static void put_critical_lines(page *out, const explanation *explained)
{
    for (guint i = 0; i < MIN(explained->lines->len, SHOWN_LINES); i++) {
        const line_figures *line = &g_array_index(explained->lines, line_figures, i);
        double share = share_of(line->critical_cycles, explained->critical_cycles);
        if (share < 0.03) {
            break;
        }
        page_heading(out, i == 0 ? "Path" : "");
        page_put(out, PLAIN, "%3.0f%% %-4s %s  ", 100 * share, aicsim_lane_name((aicsim_lane)line->pipe->pipe),
                 place_label(line->frame).text);
        const char *source = line->frame ? sites_line_text(explained->result->sites, line->frame) : "";
        const char *call = call_name(explained->result->sites, line->main->site, line->main->form, line->main->kind);
        if (line->library_frame) {
            page_put_clipped(out, DIM, format_label("%s at %s", call, place_label(line->library_frame).text).text);
        } else {
            page_put_clipped(out, DIM, *source ? source : call);
        }
    }
}

static char *describe_place(const source_frame *frame, const source_frame *library_frame)
{
    return library_frame ? g_strdup_printf("%s (%s)", place_label(frame).text, place_label(library_frame).text)
                         : g_strdup(place_label(frame).text);
}

// The waits of the pipe that has most to do are the ones that cost time.
static void put_waits(page *out, const explanation *explained)
{
    const pipe_figures *pipe = explained->busiest_pipe;
    int shown = 0;
    for (guint i = 0; i < explained->waits->len && shown < SHOWN_WAITS; i++) {
        const wait_figures *wait = &g_array_index(explained->waits, wait_figures, i);
        double share = share_of(wait->cycles, explanation_side(explained, pipe->side)->mean_cycles);
        if (wait->pipe != pipe || share < 0.01 || wait->wait->kind == ISA_BLOCK_END) {
            continue;
        }
        page_heading(out, shown++ == 0 ? "Waits" : "");
        page_put(out, PLAIN, "%3.0f%% ", 100 * share);
        g_autofree char *place = describe_place(wait->frame, wait->library_frame);
        g_autofree char *setter = describe_place(wait->set_frame, wait->set_library_frame);
        bool names_setter = wait->set_frame && wait->pipe->pipe != ISA_PIPE_S && !g_str_equal(setter, place);
        page_put_wrapped(out, PLAIN, "%s at %s for %s%s%s", pipe_label(explained, pipe).text, place,
                         awaited_label(wait->wait).text, names_setter ? " set at " : "", names_setter ? setter : "");
    }
}

void page_put_reasons(page *out, const explanation *explained)
{
    put_traffic(out, explained);
    put_roofline(out, explained);
    put_critical_lines(out, explained);
    put_waits(out, explained);
    page_heading(out, "Verdict");
    page_put_wrapped(out, BOLD, "%s", explained->verdict);
    for (guint i = 0; i < MIN(explained->advice->len, SHOWN_ADVICE); i++) {
        page_heading(out, i == 0 ? "Advice" : "");
        page_put(out, PLAIN, "- ");
        page_put_wrapped(out, PLAIN, "%s", g_array_index(explained->advice, advice, i).message);
    }
}
