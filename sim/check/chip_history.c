#include "sim/check/chip_history.h"

#include <stdlib.h>

chip_history *chip_history_create(const repeat_table *repeats)
{
    chip_history *history = g_new0(chip_history, 1);
    history->repeats = repeats;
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

void chip_history_clear(chip_history *history)
{
    for (int number = 0; number < history->repeats->count; number++) {
        history->ends[number] = history->latest[number].turn = 0;
    }
    history->turn = 0;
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
        const repeat *known = &history->repeats->items[unlogged[i] - history->latest];
        log_access(history, &(touch){known->box, unlogged[i]->by});
        unlogged[i]->turn = 0;
    }
    history->turn = 0;
}

static inline void update_logs(chip_history *history)
{
    if (history->turn > 0) {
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

void chip_history_add(chip_history *history, const touch *access, uint8_t number)
{
    if (number != NO_REPEAT) {
        *chip_history_replace(history, number, access->by.sequence) = access->by;
        return;
    }
    update_logs(history);
    log_access(history, access);
}
