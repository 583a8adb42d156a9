// How many points a tune runs, and for how long.
#include "sim/tune/search.h"
#include "sim/tune/settings.h"

#include <math.h>

// Unless told otherwise, a tune of a long kernel makes fewer runs. Counting instructions keeps that the same on any
// host.
enum { USUAL_RUNS = 200, FEWEST_RUNS = 48, USUAL_INSTRUCTIONS = 80 * 1000 * 1000 };

static bool preview(void *work, point_preview *previews, size_t count)
{
    return exploration_preview(work, previews, count);
}

static bool run(void *work, const uint32_t *points, size_t count, double give_up_us)
{
    return exploration_run(work, points, count, give_up_us);
}

static bool recheck_leaders(void *work)
{
    return exploration_recheck_leaders(work);
}

static bool is_overdue(void *work)
{
    return exploration_is_overdue(work);
}

// Runs the case as it stands, to see how long it is.
static bool fit_budget(exploration *work, unsigned *max_runs)
{
    const sweep_record *record = work->record;
    uint32_t point = (uint32_t)record->default_point;
    bool is_due = record->default_point >= 0 && !record_row(record, point);
    if (is_due && !exploration_run(work, &point, 1, 0)) {
        return false;
    }
    const sweep_row *start = record_default_row(record);
    double affordable_runs = start ? USUAL_INSTRUCTIONS / fmax(start->instructions, 1) : USUAL_RUNS;
    *max_runs = *max_runs == 0 ? (unsigned)CLAMP(affordable_runs, FEWEST_RUNS, USUAL_RUNS) : *max_runs;
    if (affordable_runs < USUAL_RUNS / 2.0 && work->leader_count == NOT_GIVEN) {
        work->leader_count = 1;
    }
    return true;
}

bool tune_within_budget(const aicsim_tuner *tuner, exploration *work)
{
    if (tuner->max_seconds > 0) {
        work->deadline_us = g_get_monotonic_time() + llround(tuner->max_seconds * G_USEC_PER_SEC);
    }
    unsigned max_runs = tuner->max_runs;
    if (!fit_budget(work, &max_runs)) {
        return false;
    }
    work->planned_runs = MIN(max_runs, space_point_count(&work->record->space));
    return search_space(work->record, max_runs, &(search_hooks){work, preview, run, recheck_leaders, is_overdue});
}
