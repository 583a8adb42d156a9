// Where a run's buffers lie. A kernel that deals out memory by address names none, but what it touches shows them.
#include "viz/model/run.h"

// A kernel reuses its buffers all the time, so the start of one core of each kind tells where they are.
enum { SCANNED_EVENTS_PER_LANE = 1 << 15 };

static void note_operands(stored_run *run, uint32_t event, const aicsim_timeline_call *call)
{
    const char *tensor = event_tensor_name(run, event, call);
    for (uint32_t i = 0; i < call->operand_count; i++) {
        aicsim_timeline_operand operand = aicsim_timeline_get_operand(run->timeline, event, i);
        if (operand.space != AICSIM_SPACE_GM && !operand_buffer_name(run, &operand) && operand.span_bytes > 0) {
            used_range range = {operand.address, operand.address + operand.span_bytes, tensor};
            g_array_append_val(run->used_ranges[operand.space], range);
        }
    }
}

static int by_address(const void *first, const void *second)
{
    uint64_t a = ((const used_range *)first)->begin;
    uint64_t b = ((const used_range *)second)->begin;
    return (a > b) - (a < b);
}

static void merge_overlaps(GArray *ranges)
{
    g_array_sort(ranges, by_address);
    used_range *items = (used_range *)ranges->data;
    guint kept = 0;
    for (guint i = 0; i < ranges->len; i++) {
        if (kept > 0 && items[i].begin < items[kept - 1].end) {
            used_range *last = &items[kept - 1];
            last->end = MAX(last->end, items[i].end);
            last->name = last->name ? last->name : items[i].name;
        } else {
            items[kept++] = items[i];
        }
    }
    g_array_set_size(ranges, kept);
}

void run_find_used_ranges(stored_run *run)
{
    for (aicsim_space space = 0; space < AICSIM_SPACE_COUNT; space++) {
        run->used_ranges[space] = g_array_new(false, false, sizeof(used_range));
    }
    bool kind_seen[2] = {false, false};
    for (uint32_t core = 0; core < run->info->core_count; core++) {
        if (kind_seen[run->info->cores[core]->is_cube]) {
            continue;
        }
        kind_seen[run->info->cores[core]->is_cube] = true;
        for (aicsim_lane lane = 0; lane < AICSIM_LANE_COUNT; lane++) {
            uint32_t first = lane_first(run, core, lane);
            uint32_t count = MIN(lane_end(run, core, lane) - first, SCANNED_EVENTS_PER_LANE);
            for (uint32_t event = first; event < first + count; event++) {
                note_operands(run, event, run_call_at(run, event));
            }
        }
    }
    for (aicsim_space space = 0; space < AICSIM_SPACE_COUNT; space++) {
        merge_overlaps(run->used_ranges[space]);
        for (uint32_t i = 0; i < run->info->buffer_count; i++) {
            const aicsim_timeline_buffer *buffer = run->info->buffers[i];
            if (buffer->space == space && !buffer->whole_memory) {
                used_range range = {buffer->address, buffer->address + buffer->size_bytes, buffer->name};
                g_array_append_val(run->used_ranges[space], range);
            }
        }
        g_array_sort(run->used_ranges[space], by_address);
    }
}
