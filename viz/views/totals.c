// What each pipe does within the dragged range, or else within the view.
#include "viz/views/parts.h"

#include <math.h>

// Adding up by name visits every event, so it waits for a range that is narrow enough for one frame.
enum { MOST_NAMED_EVENTS = 30000 };

typedef struct {
    int pane;
    const stored_run *run;
    double begin_cycles, length_cycles;
} stretch;

enum { COLUMN_BAR = 5 };
static const column pipe_columns[] = {
    {"pipe", 190, ALIGN_LEFT},
    {"busy", 116, ALIGN_RIGHT},
    {"busy", 54, ALIGN_RIGHT},
    {"waiting", 60, ALIGN_RIGHT},
    {"idle", 54, ALIGN_RIGHT},
    {"", 0, ALIGN_LEFT},
    {0},
};

static void put_load(sheet *page, const stretch *part, const char *cores, aicsim_lane lane, aicsim_timeline_load load)
{
    box row = cut_top(&page->rest, ROW_HEIGHT);
    double whole_cycles = part->length_cycles;
    table_row(
        page->out, row, pipe_columns, COLOUR_TEXT,
        TEXTS(format_label("%s%s %s", viewer_pane_prefix(page->view, part->pane), cores, aicsim_lane_name(lane)).text,
              viewer_duration_label(page->view, part->pane, load.busy_cycles).text,
              percent_label(load.busy_cycles, whole_cycles).text, percent_label(load.waiting_cycles, whole_cycles).text,
              percent_label(whole_cycles - load.busy_cycles - load.waiting_cycles, whole_cycles).text, ""));
    box bar = box_inset(table_cell(row, pipe_columns, COLUMN_BAR), 4, 4);
    float points_per_cycle = (float)(bar.width / whole_cycles);
    scene_fill(page->out, bar, COLOUR_BACKGROUND);
    scene_fill(page->out, cut_left(&bar, (float)load.busy_cycles * points_per_cycle), lane_colour(lane));
    waiting_fill(page->out, cut_left(&bar, (float)load.waiting_cycles * points_per_cycle));
}

// A row for each pipe that any of these cores uses, with their mean.
static void put_pipes(sheet *page, const stretch *part, const char *name, const uint32_t *cores, uint32_t count)
{
    for (int i = 0; i < AICSIM_LANE_COUNT; i++) {
        aicsim_lane lane = lane_order[i];
        aicsim_timeline_load sum = {0};
        bool is_used = false;
        for (uint32_t j = 0; j < count; j++) {
            aicsim_timeline_load load;
            aicsim_timeline_get_load(part->run->timeline, cores[j], lane, part->begin_cycles, part->length_cycles,
                                     &load, 1);
            sum.busy_cycles += load.busy_cycles;
            sum.waiting_cycles += load.waiting_cycles;
            is_used |= lane_end(part->run, cores[j], lane) > lane_first(part->run, cores[j], lane);
        }
        if (is_used) {
            put_load(page, part, name, lane,
                     (aicsim_timeline_load){sum.busy_cycles / count, sum.waiting_cycles / count});
        }
    }
}

static void put_core(sheet *page, const stretch *part, uint32_t core)
{
    put_pipes(page, part, part->run->info->cores[core]->name, &core, 1);
}

static void put_cores_of_kind(sheet *page, const stretch *part, bool is_cube)
{
    const aicsim_timeline_info *info = part->run->info;
    g_autofree uint32_t *cores = g_new(uint32_t, info->core_count);
    uint32_t count = 0;
    for (uint32_t core = 0; core < info->core_count; core++) {
        if (info->cores[core]->is_cube == is_cube) {
            cores[count++] = core;
        }
    }
    if (count == 1) {
        put_core(page, part, cores[0]);
    } else {
        put_pipes(page, part, format_label("mean of %u %s", count, is_cube ? "aic" : "aiv").text, cores, count);
    }
}

typedef struct {
    const char *name;
    double count, total_cycles, least_cycles, most_cycles;
} name_total;

static int longest_first(const void *first, const void *second)
{
    double a = ((const name_total *)first)->total_cycles;
    double b = ((const name_total *)second)->total_cycles;
    return (a < b) - (a > b);
}

static void add_to_name(GArray *totals, const char *name, double cycles)
{
    guint at = 0;
    while (at < totals->len && !g_str_equal(g_array_index(totals, name_total, at).name, name)) {
        at++;
    }
    if (at == totals->len) {
        g_array_append_vals(totals, &(name_total){name, 0, 0, cycles, cycles}, 1);
    }
    name_total *total = &g_array_index(totals, name_total, at);
    *total = (name_total){name, total->count + 1, total->total_cycles + cycles, fmin(total->least_cycles, cycles),
                          fmax(total->most_cycles, cycles)};
}

static void put_names(sheet *page, const stretch *part, uint32_t core)
{
    static const column columns[] = {
        {"call", 0, ALIGN_LEFT},
        {"count", 70, ALIGN_RIGHT},
        {"total", 116, ALIGN_RIGHT},
        {"mean", 100, ALIGN_RIGHT},
        {"shortest", 100, ALIGN_RIGHT},
        {"longest", 100, ALIGN_RIGHT},
        {0},
    };
    const stored_run *run = part->run;
    uint32_t first[AICSIM_LANE_COUNT];
    uint32_t end[AICSIM_LANE_COUNT];
    uint32_t count = 0;
    for (aicsim_lane lane = 0; lane < AICSIM_LANE_COUNT; lane++) {
        first[lane] = first_start_after(run, core, lane, part->begin_cycles);
        end[lane] = first_start_after(run, core, lane, part->begin_cycles + part->length_cycles);
        count += end[lane] - first[lane];
    }
    sheet_heading(page, format_label("Work that starts in it on %s", run->info->cores[core]->name).text);
    if (count > MOST_NAMED_EVENTS) {
        sheet_text(page, COLOUR_DIM, "Drag a narrower range to see it by name.");
        return;
    }
    g_autoptr(GArray) totals = g_array_new(false, false, sizeof(name_total));
    for (aicsim_lane lane = 0; lane < AICSIM_LANE_COUNT; lane++) {
        for (uint32_t index = first[lane]; index < end[lane]; index++) {
            aicsim_timeline_event event = run_event(run, index);
            if (call_works(run_call(run, &event))) {
                add_to_name(totals, run_call(run, &event)->name, event.end_cycles - event.start_cycles);
            }
        }
    }
    g_array_sort(totals, longest_first);
    table_titles(page->out, cut_top(&page->rest, ROW_HEIGHT), columns);
    for (guint i = 0; i < totals->len; i++) {
        const name_total *total = &g_array_index(totals, name_total, i);
        table_row(page->out, cut_top(&page->rest, ROW_HEIGHT), columns, COLOUR_TEXT,
                  TEXTS(total->name, count_label(total->count).text,
                        viewer_duration_label(page->view, part->pane, total->total_cycles).text,
                        viewer_duration_label(page->view, part->pane, total->total_cycles / total->count).text,
                        viewer_duration_label(page->view, part->pane, total->least_cycles).text,
                        viewer_duration_label(page->view, part->pane, total->most_cycles).text));
    }
}

static void put_traffic(sheet *page, const stretch *part)
{
    aicsim_timeline_traffic bytes;
    aicsim_timeline_get_traffic(part->run->timeline, part->begin_cycles, part->length_cycles, &bytes, 1);
    double length_us = part->length_cycles / part->run->info->clock_mhz;
    sheet_text(page, COLOUR_DIM,
               format_label("%sHBM reads %s (%s), HBM writes %s (%s), L2 hits %s (%s)",
                            viewer_pane_prefix(page->view, part->pane), size_label(bytes.hbm_read_bytes).text,
                            rate_label(bytes.hbm_read_bytes, length_us).text, size_label(bytes.hbm_write_bytes).text,
                            rate_label(bytes.hbm_write_bytes, length_us).text, size_label(bytes.l2_hit_bytes).text,
                            rate_label(bytes.l2_hit_bytes, length_us).text)
                   .text);
}

void lay_out_totals(viewer *view, box area)
{
    bool dragged = span_us(view->range) > 0;
    time_span span = dragged ? view->range : view->view;
    stretch parts[2];
    sheet page = sheet_begin_page(view, SCROLL_TAB + TAB_TOTALS, area);
    sheet_text(&page, COLOUR_TEXT,
               format_label("%s, from %s to %s", dragged ? "The dragged range" : "All that is in view",
                            duration_label(span.begin_us).text, duration_label(span.end_us).text)
                   .text);
    for (int i = 0; i < view->pane_count; i++) {
        const stored_run *run = view->panes[i].run;
        parts[i] = (stretch){i, run, span.begin_us * run->info->clock_mhz, span_us(span) * run->info->clock_mhz};
        put_traffic(&page, &parts[i]);
    }
    table_titles(page.out, cut_top(&page.rest, ROW_HEIGHT), pipe_columns);
    const pick *focus = dragged ? &view->range_row : &view->selection;
    if (focus->kind != PICK_NONE && parts[focus->pane].run->info->core_count > 1) {
        put_core(&page, &parts[focus->pane], focus->core);
        cut_top(&page.rest, 6);
    }
    for (int i = 0; i < view->pane_count; i++) {
        put_cores_of_kind(&page, &parts[i], true);
        put_cores_of_kind(&page, &parts[i], false);
    }
    if (focus->kind != PICK_NONE) {
        put_names(&page, &parts[focus->pane], focus->core);
    }
    sheet_end(&page);
}
