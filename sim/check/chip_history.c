#include "sim/check/chip_history.h"

#include <stdlib.h>

chip_history *chip_history_create(repeat_table *repeats, int core, uint32_t block)
{
    chip_history *history = g_new0(chip_history, 1);
    history->repeats = repeats;
    history->core = (int16_t)core;
    history->block = block;
    return history;
}

void chip_history_destroy(chip_history *history)
{
    for (int strand = 0; history != NULL && strand < STRAND_COUNT; strand++) {
        access_log_finish(&history->reads.of_strand[strand]);
        access_log_finish(&history->writes.of_strand[strand]);
    }
    g_free(history);
}

static void clear_logs(strand_logs *logs)
{
    for (; logs->used_strands != 0; logs->used_strands &= logs->used_strands - 1) {
        logs->of_strand[__builtin_ctz(logs->used_strands)].count = 0;
    }
}

void chip_history_begin_block(chip_history *history, uint32_t block)
{
    history->block = block;
    history->logs_are_behind = false;
    memset(history->latest, 0, history->repeats->count * sizeof(latest_access));
    clear_logs(&history->reads);
    clear_logs(&history->writes);
}

static void log_access(chip_history *history, const touch *access)
{
    strand_logs *logs = access->by.write ? &history->writes : &history->reads;
    logs->used_strands |= 1U << access->by.strand;
    access_log_add(&logs->of_strand[access->by.strand], access);
}

static int by_turn(const void *left, const void *right)
{
    return (*(const latest_access *const *)left)->turn < (*(const latest_access *const *)right)->turn ? -1 : 1;
}

static void log_latest_accesses(chip_history *history)
{
    latest_access *unlogged[MAX_REPEATS];
    size_t count = 0;
    for (int number = 0; number < history->repeats->count; number++) {
        if (history->latest[number].turn != 0) {
            unlogged[count++] = &history->latest[number];
        }
    }
    qsort((void *)unlogged, count, sizeof(const latest_access *), by_turn);
    for (size_t i = 0; i < count; i++) {
        latest_access *latest = unlogged[i];
        touch access = {history->repeats->items[latest - history->latest].box, latest->caller->by};
        access.by.core = history->core;
        access.by.block = history->block;
        access.by.sequence = latest->end - 1;
        access.by.stamp = latest->turn / ISA_MAX_BOXES;
        log_access(history, &access);
        latest->turn = 0;
    }
    history->logs_are_behind = false;
}

static inline void update_logs(chip_history *history)
{
    if (history->logs_are_behind) {
        log_latest_accesses(history);
    }
}

// A strand's accesses end in order, so whatever follows the newest one that overlaps follows the older ones too.
static inline void check_strands(const strand_logs *logs, const viewpoint *view, const touch *access,
                                 const uint64_t *floors, unsigned rival_strands, race_set *races)
{
    for (unsigned strands = logs->used_strands & rival_strands; strands != 0; strands &= strands - 1) {
        int strand = __builtin_ctz(strands);
        uint64_t floor = floors[strand];
        if (logs->of_strand[strand].newest_sequence < floor) {
            continue;
        }
        touch *earlier = access_log_newest_overlap(&logs->of_strand[strand], floor, &access->box);
        if (earlier != NULL && !viewpoint_follows(view, &earlier->by)) {
            race_offer(races, view, access, &earlier->by, &earlier->box);
        }
    }
}

void chip_history_check(chip_history *history, const viewpoint *view, const touch *access, const uint64_t *floors,
                        unsigned rival_strands, race_set *races)
{
    update_logs(history);
    if (access->by.write) {
        check_strands(&history->reads, view, access, floors, rival_strands, races);
    }
    check_strands(&history->writes, view, access, floors, rival_strands, races);
}

void chip_history_add(chip_history *history, const touch *access)
{
    update_logs(history);
    log_access(history, access);
}
