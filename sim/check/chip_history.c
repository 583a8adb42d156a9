#include "sim/check/chip_history.h"

#include "sim/check/bitset.h"

enum {
    GROUP_TOUCHES = 16,
    LONG_LOG_TOUCHES = 1024,
};

void chip_history_finish(chip_history *history)
{
    for (int memory = 0; memory < ISA_MEMORY_COUNT; memory++) {
        for (int i = 0; i < 2 * LANE_COUNT; i++) {
            g_free(history->logs[memory][i].touches);
            g_free(history->logs[memory][i].hulls);
        }
    }
}

void chip_history_clear(chip_history *history)
{
    for (int memory = 0; memory < ISA_MEMORY_COUNT; memory++) {
        for (uint32_t used = history->used_logs[memory]; used != 0; used &= used - 1) {
            history->logs[memory][__builtin_ctz(used)].count = 0;
        }
        history->used_logs[memory] = 0;
    }
}

// A lane's accesses end in order, so whatever follows the newest one that overlaps follows the older ones too.
static touch *newest_overlap(const access_log *log, uint64_t floor, const byte_box *box)
{
    for (uint32_t end = log->count; end > 0 && log->touches[end - 1].by.sequence >= floor;) {
        uint32_t group = (end - 1) / GROUP_TOUCHES;
        if (log->hulls[group].begin >= box->end || log->hulls[group].end <= box->begin) {
            end = group * GROUP_TOUCHES;
            continue;
        }
        touch *earlier = &log->touches[--end];
        if (earlier->box.begin < box->end && box->begin < earlier->box.end && box_overlaps(&earlier->box, box, NULL)) {
            return earlier;
        }
    }
    return NULL;
}

void chip_history_check(chip_history *history, const viewpoint *view, const touch *access, unsigned ignored_lanes,
                        race_set *races)
{
    unsigned lanes = ~ignored_lanes & ((1U << LANE_COUNT) - 1);
    uint32_t rivals = history->used_logs[access->by.memory] & (lanes << LANE_COUNT | (access->by.write ? lanes : 0));
    for (; rivals != 0; rivals &= rivals - 1) {
        int index = __builtin_ctz(rivals);
        const access_log *log = &history->logs[access->by.memory][index];
        uint64_t floor = knowledge_floor(view->local, index < LANE_COUNT ? index : index - LANE_COUNT);
        if (log->newest_sequence < floor) {
            continue;
        }
        touch *earlier = newest_overlap(log, floor, &access->box);
        if (earlier != NULL && !viewpoint_follows(view, &earlier->by)) {
            race_offer(races, view, access, &earlier->by, &earlier->box);
        }
    }
}

static void append(access_log *log, const touch *access)
{
    byte_range *hull = &log->hulls[log->count / GROUP_TOUCHES];
    if (log->count % GROUP_TOUCHES == 0) {
        *hull = (byte_range){access->box.begin, access->box.end};
    } else {
        *hull = (byte_range){MIN(hull->begin, access->box.begin), MAX(hull->end, access->box.end)};
    }
    log->touches[log->count++] = *access;
}

// Marks the newest touch of each box, and returns how many there are.
static uint32_t keep_distinct(const access_log *log, bool *kept)
{
    uint32_t slot_count = 2 * log->capacity;
    g_autofree const touch **slots = g_new0(const touch *, slot_count);
    uint32_t kept_count = 0;
    for (uint32_t i = log->count; i-- > 0;) {
        const byte_box *box = &log->touches[i].box;
        uint32_t slot = box_hash(box) & (slot_count - 1);
        while (slots[slot] != NULL && !box_equal(&slots[slot]->box, box)) {
            slot = (slot + 1) & (slot_count - 1);
        }
        kept[i] = slots[slot] == NULL;
        kept_count += kept[i];
        slots[slot] = &log->touches[i];
    }
    return kept_count;
}

// Unmarks the touches whose every byte a newer one has. This bounds the log of a kernel whose shapes never repeat.
static void keep_uncovered(const access_log *log, bool *kept)
{
    uint64_t end = 0;
    for (uint32_t group = 0; group < log->count / GROUP_TOUCHES; group++) {
        end = MAX(end, log->hulls[group].end);
    }
    bitset uncovered;
    bitset_init(&uncovered, end);
    bitset_fill(&uncovered, 0, end, true);
    for (uint32_t i = log->count; i-- > 0;) {
        const byte_box *box = &log->touches[i].box;
        if (!kept[i]) {
            continue;
        }
        kept[i] = false;
        for (box_row row = box_first_row(box); row.begin < row.end; box_next_row(box, &row)) {
            uint64_t first = bitset_next(&uncovered, row.begin, row.end);
            kept[i] |= first < row.end;
            bitset_fill(&uncovered, first, row.end, false);
        }
    }
    bitset_finish(&uncovered);
}

static void make_room(access_log *log)
{
    if (log->count > 0) {
        g_autofree bool *kept = g_new(bool, log->count);
        if (keep_distinct(log, kept) > LONG_LOG_TOUCHES) {
            keep_uncovered(log, kept);
        }
        uint32_t old_count = log->count;
        log->count = 0;
        for (uint32_t i = 0; i < old_count; i++) {
            if (kept[i]) {
                append(log, &log->touches[i]);
            }
        }
    }
    if (3 * log->count >= log->capacity) {
        log->capacity = MAX(2 * log->capacity, 4 * GROUP_TOUCHES);
        log->touches = g_renew(touch, log->touches, log->capacity);
        log->hulls = g_renew(byte_range, log->hulls, log->capacity / GROUP_TOUCHES);
    }
}

void chip_history_add(chip_history *history, const touch *access)
{
    int index = access->by.lane + (access->by.write ? LANE_COUNT : 0);
    access_log *log = &history->logs[access->by.memory][index];
    history->used_logs[access->by.memory] |= 1U << index;
    log->newest_sequence = access->by.sequence;
    if (log->count > 0 && box_equal(&log->touches[log->count - 1].box, &access->box)) {
        log->touches[log->count - 1].by = access->by;
        return;
    }
    if (log->count == log->capacity) {
        make_room(log);
    }
    append(log, access);
}
