#include "sim/check/access_log.h"

#include "sim/base/bitset.h"

#include <glib.h>

enum {
    GROUP_TOUCHES = 16,
    LONG_LOG_TOUCHES = 1024,
};

void access_log_finish(access_log *log)
{
    g_free(log->touches);
    g_free(log->hulls);
}

touch *access_log_newest_overlap(const access_log *log, uint64_t floor, const byte_box *box)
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
        if (kept[i]) {
            kept_count++;
        }
        slots[slot] = &log->touches[i];
    }
    return kept_count;
}

// Removes the box's bytes from the set. False if it had none of them.
static bool take_bytes(bitset *bytes, const byte_box *box)
{
    bool has_taken = false;
    for (box_row row = box_first_row(box); row.begin < row.end; box_next_row(box, &row)) {
        if (!bitset_has_none(bytes, row.begin, row.end)) {
            bitset_remove_range(bytes, row.begin, row.end);
            has_taken = true;
        }
    }
    return has_taken;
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
    bitset_add_range(&uncovered, 0, end);
    for (uint32_t i = log->count; i-- > 0;) {
        kept[i] = kept[i] && take_bytes(&uncovered, &log->touches[i].box);
    }
    bitset_finish(&uncovered);
}

// Makes space for more touches.
static void compact(access_log *log)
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

void access_log_add(access_log *log, const touch *access)
{
    log->newest_sequence = access->by.sequence;
    if (log->count > 0 && box_equal(&log->touches[log->count - 1].box, &access->box)) {
        log->touches[log->count - 1].by = access->by;
        return;
    }
    if (log->count == log->capacity) {
        compact(log);
    }
    append(log, access);
}
