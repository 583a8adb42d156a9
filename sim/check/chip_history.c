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
    for (int lane = 0; history != NULL && lane < LANE_COUNT; lane++) {
        access_log_finish(&history->reads.of_lane[lane]);
        access_log_finish(&history->writes.of_lane[lane]);
    }
    g_free(history);
}

static void clear_logs(lane_logs *logs)
{
    for (; logs->used_lanes != 0; logs->used_lanes &= logs->used_lanes - 1) {
        logs->of_lane[__builtin_ctz(logs->used_lanes)].count = 0;
    }
}

void chip_history_clear(chip_history *history)
{
    memset(history->ends, 0, history->repeats->count * sizeof history->ends[0]);
    memset(history->unlogged, 0, sizeof history->unlogged);
    clear_logs(&history->reads);
    clear_logs(&history->writes);
}

static void log_access(chip_history *history, const touch *access)
{
    lane_logs *logs = access->by.write ? &history->writes : &history->reads;
    logs->used_lanes |= 1U << access->by.lane;
    access_log_add(&logs->of_lane[access->by.lane], access);
}

static int by_turn(const void *left, const void *right)
{
    return (*(const latest_access *const *)left)->turn < (*(const latest_access *const *)right)->turn ? -1 : 1;
}

static void log_latest_accesses(chip_history *history)
{
    const latest_access *unlogged[MAX_REPEATS];
    size_t count = 0;
    for (size_t word = 0; word < G_N_ELEMENTS(history->unlogged); word++) {
        for (uint64_t *bits = &history->unlogged[word]; *bits != 0; *bits &= *bits - 1) {
            unlogged[count++] = &history->latest[word * 64 + __builtin_ctzll(*bits)];
        }
    }
    qsort((void *)unlogged, count, sizeof(const latest_access *), by_turn);
    for (size_t i = 0; i < count; i++) {
        const repeat *known = &history->repeats->items[unlogged[i] - history->latest];
        log_access(history, &(touch){known->box, unlogged[i]->by});
    }
    history->turn = 0;
}

static inline void update_logs(chip_history *history)
{
    if (history->turn > 0) {
        log_latest_accesses(history);
    }
}

// A lane's accesses end in order, so whatever follows the newest one that overlaps follows the older ones too.
static inline void check_lanes(const lane_logs *logs, const viewpoint *view, const touch *access, unsigned rival_lanes,
                               race_set *races)
{
    for (unsigned lanes = logs->used_lanes & rival_lanes; lanes != 0; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes);
        uint64_t floor = knowledge_floor(view->local, lane);
        if (logs->of_lane[lane].newest_sequence < floor) {
            continue;
        }
        touch *earlier = access_log_newest_overlap(&logs->of_lane[lane], floor, &access->box);
        if (earlier != NULL && !viewpoint_follows(view, &earlier->by)) {
            race_offer(races, view, access, &earlier->by, &earlier->box);
        }
    }
}

void chip_history_check_logs(chip_history *history, const viewpoint *view, const touch *access, unsigned rival_lanes,
                             race_set *races)
{
    update_logs(history);
    if (access->by.write) {
        check_lanes(&history->reads, view, access, rival_lanes, races);
    }
    check_lanes(&history->writes, view, access, rival_lanes, races);
}

void chip_history_add_to_logs(chip_history *history, const touch *access)
{
    update_logs(history);
    log_access(history, access);
}
