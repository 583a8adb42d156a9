// instr_exe.csv and code_exe.csv: the cost of each instruction and of each line of the source, over all cores.
#include "sim/base/csv.h"
#include "sim/report/exports.h"

#include <inttypes.h>

typedef struct {
    uint32_t first_event;
    uint64_t count;
    double cycles;         // the sum of durations
    double running_cycles; // the length of their union on each core, summed over cores
    uint32_t core;         // that `running_until_cycles` belongs to
    double running_until_cycles;
    char *code; // of a line
} hotspot;

typedef struct {
    const aicsim_timeline *timeline;
    const aicsim_timeline_info *info;
    GPtrArray *instructions, *lines;
    GHashTable *by_key;
    GPtrArray **of_call; // for each call and lane, the hotspots that its events count towards
} hotspots;

static void free_hotspot(void *spot)
{
    g_free(((hotspot *)spot)->code);
    g_free(spot);
}

// Takes the key.
static hotspot *find_hotspot(hotspots *all, GPtrArray *list, char *key, uint32_t event)
{
    hotspot *spot = g_hash_table_lookup(all->by_key, key);
    if (spot) {
        g_free(key);
        return spot;
    }
    spot = g_new(hotspot, 1);
    *spot = (hotspot){.first_event = event, .code = key};
    g_hash_table_insert(all->by_key, key, spot);
    g_ptr_array_add(list, spot);
    return spot;
}

// An instruction counts towards every line of its call stack.
static GPtrArray *find_hotspots(hotspots *all, uint32_t event, const aicsim_timeline_call *call, aicsim_lane lane)
{
    GPtrArray *spots = g_ptr_array_new();
    char *key = g_strdup_printf("%" PRIu32 " %d %s", call->site, lane, call->mnemonic);
    g_ptr_array_add(spots, find_hotspot(all, all->instructions, key, event));
    const aicsim_timeline_site *site = all->info->sites[call->site];
    for (const aicsim_timeline_frame *frame = site->frames; frame < site->frames + site->frame_count; frame++) {
        key = g_strdup_printf("%s:%" PRIu32, all->info->sources[frame->source]->name, frame->line);
        hotspot *line = find_hotspot(all, all->lines, key, event);
        if (!g_ptr_array_find(spots, line, NULL)) {
            g_ptr_array_add(spots, line);
        }
    }
    return spots;
}

static void count_event(hotspots *all, uint32_t number, const aicsim_timeline_event *event)
{
    const aicsim_timeline_call *call = all->info->calls[event->call];
    GPtrArray **spots = &all->of_call[(size_t)event->call * AICSIM_LANE_COUNT + event->lane];
    if (!*spots) {
        *spots = find_hotspots(all, number, call, event->lane);
    }
    bool holds_lane = call->role != AICSIM_ROLE_SET && call->role != AICSIM_ROLE_CROSS_SET;
    double end_cycles = holds_lane ? event->end_cycles : event->start_cycles;
    for (guint i = 0; i < (*spots)->len; i++) {
        hotspot *spot = (*spots)->pdata[i];
        double from_cycles = MAX(event->start_cycles, spot->core == event->core ? spot->running_until_cycles : 0);
        spot->count++;
        spot->cycles += end_cycles - event->start_cycles;
        spot->running_cycles += MAX(end_cycles - from_cycles, 0);
        spot->running_until_cycles = MAX(end_cycles, from_cycles);
        spot->core = event->core;
    }
}

// Merges the core's lanes, since a union needs the events in the order of their starts.
static void count_core(hotspots *all, const aicsim_timeline_core *core)
{
    uint32_t next[AICSIM_LANE_COUNT];
    aicsim_timeline_event heads[AICSIM_LANE_COUNT];
    for (int lane = 0; lane < AICSIM_LANE_COUNT; lane++) {
        next[lane] = core->first_event[lane];
        if (next[lane] < core->first_event[lane + 1]) {
            heads[lane] = aicsim_timeline_get_event(all->timeline, next[lane]);
        }
    }
    for (;;) {
        int first = -1;
        for (int lane = 0; lane < AICSIM_LANE_COUNT; lane++) {
            if (next[lane] < core->first_event[lane + 1] &&
                (first < 0 || heads[lane].start_cycles < heads[first].start_cycles)) {
                first = lane;
            }
        }
        if (first < 0) {
            return;
        }
        count_event(all, next[first]++, &heads[first]);
        if (next[first] < core->first_event[first + 1]) {
            heads[first] = aicsim_timeline_get_event(all->timeline, next[first]);
        }
    }
}

static int most_cycles_first(const void *first, const void *second)
{
    double a = (*(hotspot *const *)first)->cycles;
    double b = (*(hotspot *const *)second)->cycles;
    return (a < b) - (a > b);
}

static void append_costs(GString *text, const hotspots *all, const hotspot *spot)
{
    g_string_append_printf(text, ",%" PRIu64 ",%.0f,", spot->count, spot->cycles);
    csv_append_number(text, spot->running_cycles / all->info->clock_mhz, 2);
}

static bool write_instructions(results_folder *folder, const hotspots *all, char **error)
{
    g_autoptr(GString) text = g_string_new("instr,addr,pipe,call_count,cycles,running_time(us),detail\n");
    for (guint i = 0; i < all->instructions->len; i++) {
        const hotspot *spot = all->instructions->pdata[i];
        aicsim_timeline_event event = aicsim_timeline_get_event(all->timeline, spot->first_event);
        const aicsim_timeline_call *call = all->info->calls[event.call];
        g_string_append_printf(text, "%s,%" PRIu32 ",%s", call->mnemonic, call->site, vendor_lane_name(event.lane));
        append_costs(text, all, spot);
        g_autofree char *code = site_code(all->info, call->site, " < ");
        g_autofree char *operands = aicsim_timeline_describe(all->timeline, spot->first_event);
        // The comma gets the cell its quotes, which the vendor's always has.
        g_autofree char *detail = g_strdup_printf("%s%s%s, at %s", call->name, *operands ? " " : "", operands, code);
        csv_append_text(g_string_append_c(text, ','), detail);
        g_string_append_c(text, '\n');
    }
    return folder_add_file(folder, "instr_exe.csv", text->str, text->len, error);
}

static bool write_lines(results_folder *folder, const hotspots *all, char **error)
{
    g_autoptr(GString) text = g_string_new("code,call_count,cycles,running_time(us)\n");
    for (guint i = 0; i < all->lines->len; i++) {
        const hotspot *spot = all->lines->pdata[i];
        csv_append_text(text, spot->code);
        append_costs(text, all, spot);
        g_string_append_c(text, '\n');
    }
    return folder_add_file(folder, "code_exe.csv", text->str, text->len, error);
}

bool hotspot_csv_write(results_folder *folder, const aicsim_timeline *timeline, char **error)
{
    const aicsim_timeline_info *info = aicsim_timeline_get_info(timeline);
    size_t slot_count = (size_t)info->call_count * AICSIM_LANE_COUNT;
    g_autoptr(GPtrArray) instructions = g_ptr_array_new_with_free_func(free_hotspot);
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(free_hotspot);
    g_autoptr(GHashTable) by_key = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree GPtrArray **of_call = g_new0(GPtrArray *, slot_count);
    hotspots all = {timeline, info, instructions, lines, by_key, of_call};
    for (uint32_t core = 0; core < info->core_count; core++) {
        count_core(&all, info->cores[core]);
    }
    for (size_t i = 0; i < slot_count; i++) {
        g_clear_pointer(&of_call[i], g_ptr_array_unref);
    }
    g_ptr_array_sort(instructions, most_cycles_first);
    g_ptr_array_sort(lines, most_cycles_first);
    return write_instructions(folder, &all, error) && write_lines(folder, &all, error);
}
