#include "viz/model/run.h"

#include <string.h>

const aicsim_lane lane_order[AICSIM_LANE_COUNT] = {AICSIM_LANE_S, AICSIM_LANE_MTE2, AICSIM_LANE_MTE1, AICSIM_LANE_M,
                                                   AICSIM_LANE_V, AICSIM_LANE_FIX,  AICSIM_LANE_MTE3};

static const aicsim_timeline_core *core_at(const void *number, const aicsim_timeline_info *info)
{
    return info->cores[*(const uint32_t *)number];
}

static int by_kind(const void *first, const void *second, void *info)
{
    bool first_is_cube = core_at(first, info)->is_cube;
    if (first_is_cube == core_at(second, info)->is_cube) {
        return 0;
    }
    return first_is_cube ? -1 : 1;
}

static int by_ai_core(const void *first, const void *second, void *info)
{
    if (core_at(first, info)->ai_core == core_at(second, info)->ai_core) {
        return by_kind(first, second, info);
    }
    return core_at(first, info)->ai_core < core_at(second, info)->ai_core ? -1 : 1;
}

static uint32_t *order_cores(const stored_run *run, GCompareDataFunc compare)
{
    GArray *order = g_array_new(false, false, sizeof(uint32_t));
    for (uint32_t core = 0; core < run->info->core_count; core++) {
        g_array_append_val(order, core);
    }
    g_array_sort_with_data(order, compare, (void *)run->info);
    return (uint32_t *)g_array_free(order, false);
}

static line_cost *cost_of(const stored_run *run, const aicsim_timeline_frame *frame)
{
    bool kept = frame && frame->line >= 1 && frame->line <= run->info->sources[frame->source]->line_count;
    return kept ? &run->lines[frame->source][frame->line - 1] : NULL;
}

static void add_site_cost(stored_run *run, const aicsim_timeline_site *site)
{
    for (uint32_t i = 0; i < site->frame_count; i++) {
        line_cost *cost = cost_of(run, &site->frames[i]);
        // A macro or a recursion puts one line into a stack twice.
        for (uint32_t earlier = 0; cost && earlier < i; earlier++) {
            if (cost_of(run, &site->frames[earlier]) == cost) {
                cost = NULL;
            }
        }
        if (cost) {
            cost->count += (double)site->count;
            cost->busy_cycles += site->busy_cycles;
            cost->waiting_cycles += site->waiting_cycles;
            cost->critical_cycles += site->critical_cycles;
        }
    }
}

static int busiest_first(const void *first, const void *second)
{
    double a = (*(const line_cost *const *)first)->busy_cycles;
    double b = (*(const line_cost *const *)second)->busy_cycles;
    return (a < b) - (a > b);
}

// The line that made the call, since a kernel that leaves its work to one call of a library has but one line of its
// own.
static line_cost *issuing_line(const stored_run *run, uint32_t site)
{
    const aicsim_timeline_site *place = run->info->sites[site];
    return place->frame_count > 0 ? cost_of(run, &place->frames[0]) : NULL;
}

static void colour_lines(stored_run *run)
{
    const aicsim_timeline_info *info = run->info;
    g_autoptr(GPtrArray) working = g_ptr_array_new();
    for (uint32_t i = 0; i < info->call_count; i++) {
        line_cost *cost = issuing_line(run, info->calls[i]->site);
        if (cost && !cost->ink && call_works(info->calls[i])) {
            cost->ink = COLOUR_DIM;
            g_ptr_array_add(working, cost);
        }
    }
    g_ptr_array_sort(working, busiest_first);
    for (guint rank = 0; rank < working->len; rank++) {
        ((line_cost *)working->pdata[rank])->ink = line_colour(rank);
    }
    run->site_colours = g_new(colour, info->site_count);
    for (uint32_t site = 0; site < info->site_count; site++) {
        const line_cost *cost = issuing_line(run, site);
        run->site_colours[site] = cost && cost->ink ? cost->ink : COLOUR_DIM;
    }
}

static void total_lines(stored_run *run)
{
    run->lines = g_new(line_cost *, run->info->source_count);
    for (uint32_t source = 0; source < run->info->source_count; source++) {
        run->lines[source] = g_new0(line_cost, run->info->sources[source]->line_count);
    }
    for (uint32_t site = 0; site < run->info->site_count; site++) {
        add_site_cost(run, run->info->sites[site]);
        run->critical_cycles += run->info->sites[site]->critical_cycles;
    }
    run->critical_cycles = MAX(run->critical_cycles, 1);
    colour_lines(run);
}

// Each column takes the colour of the core's busiest pipe.
static void sample_overview(stored_run *run, uint32_t core)
{
    double step_cycles = MAX(run->info->end_cycles, 1) / OVERVIEW_COLUMNS;
    double most_cycles[OVERVIEW_COLUMNS] = {0};
    colour *row = run->overview + (size_t)core * OVERVIEW_COLUMNS;
    for (int x = 0; x < OVERVIEW_COLUMNS; x++) {
        row[x] = COLOUR_BACKGROUND;
    }
    for (aicsim_lane lane = AICSIM_LANE_V; lane < AICSIM_LANE_COUNT; lane++) {
        aicsim_timeline_load bins[OVERVIEW_COLUMNS];
        aicsim_timeline_get_load(run->timeline, core, lane, 0, step_cycles, bins, OVERVIEW_COLUMNS);
        for (int x = 0; x < OVERVIEW_COLUMNS; x++) {
            // The units that compute come first, and win a near tie.
            if (bins[x].busy_cycles > most_cycles[x] * 1.05) {
                most_cycles[x] = bins[x].busy_cycles;
                row[x] = colour_mix(COLOUR_BACKGROUND, lane_colour(lane), 0.85 * most_cycles[x] / step_cycles);
            }
        }
    }
}

static cJSON *read_report(const char *folder)
{
    g_autofree char *path = g_build_filename(folder, "report.json", NULL);
    g_autofree char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) ? cJSON_Parse(text) : NULL;
}

stored_run *run_open(const char *path, char **error)
{
    aicsim_timeline *timeline = aicsim_timeline_open(path, error);
    if (!timeline) {
        return NULL;
    }
    stored_run *run = g_new0(stored_run, 1);
    run->timeline = timeline;
    run->info = aicsim_timeline_get_info(timeline);
    run->report = read_report(path);
    run->core_order = order_cores(run, by_ai_core);
    run->overview_order = order_cores(run, by_kind);
    total_lines(run);
    run->overview = g_new(colour, (size_t)run->info->core_count * OVERVIEW_COLUMNS);
    for (uint32_t core = 0; core < run->info->core_count; core++) {
        sample_overview(run, core);
    }
    run_find_used_ranges(run);
    return run;
}

void run_close(stored_run *run)
{
    if (!run) {
        return;
    }
    for (uint32_t source = 0; source < run->info->source_count; source++) {
        g_free(run->lines[source]);
    }
    for (aicsim_space space = 0; space < AICSIM_SPACE_COUNT; space++) {
        g_array_unref(run->used_ranges[space]);
    }
    g_free(run->lines);
    g_free(run->site_colours);
    g_free(run->overview);
    g_free(run->core_order);
    g_free(run->overview_order);
    cJSON_Delete(run->report);
    aicsim_timeline_destroy(run->timeline);
    g_free(run);
}

const char *operand_buffer_name(const stored_run *run, const aicsim_timeline_operand *operand)
{
    bool is_named = operand->buffer != AICSIM_NO_INDEX && !run->info->buffers[operand->buffer]->whole_memory;
    return is_named ? run->info->buffers[operand->buffer]->name : NULL;
}

const char *event_tensor_name(const stored_run *run, uint32_t event, const aicsim_timeline_call *call)
{
    for (uint32_t i = 0; i < call->operand_count; i++) {
        aicsim_timeline_operand operand = aicsim_timeline_get_operand(run->timeline, event, i);
        if (operand.space == AICSIM_SPACE_GM && operand.buffer != AICSIM_NO_INDEX) {
            return run->info->buffers[operand.buffer]->name;
        }
    }
    return NULL;
}

uint32_t run_stuck_wait(const stored_run *run, uint32_t core, aicsim_lane lane)
{
    uint32_t end = lane_end(run, core, lane);
    return end > lane_first(run, core, lane) && run_event(run, end - 1).stuck ? end - 1 : AICSIM_NO_INDEX;
}

label frame_label(const stored_run *run, const aicsim_timeline_frame *frame)
{
    if (!frame) {
        return (label){""};
    }
    g_autofree char *name = g_path_get_basename(run->info->sources[frame->source]->name);
    return format_label("%s:%u", name, frame->line);
}

label site_label(const stored_run *run, uint32_t site)
{
    return frame_label(run, run->info->sites[site]->own_frame);
}
