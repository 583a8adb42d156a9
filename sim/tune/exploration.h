// Runs points of a space and keeps their rows. Each call is false once the work must stop: once it is cancelled, or
// after an error, which is then in `error`.
#pragma once

#include "sim/tune/journal.h"
#include "sim/tune/pool.h"
#include "sim/tune/trial.h"

enum { NOT_GIVEN = -1, USUAL_RECHECKS = 3 };

typedef struct {
    const aicsim_request *request;
    trial_setup setup;
    worker_pool *pool;
    int worker_count;
    int leader_count;               // the best rows that run again with values and checks, or NOT_GIVEN
    bool wants_full_check;          // of those, however large
    aicsim_step_progress *progress; // or NULL
    void *progress_context;
    sweep_record *record;
    sweep_journal *journal; // or NULL
    char *error;
    char *first_shapes; // of a tune's first usable row

    int64_t start_us;    // on the real clock
    size_t planned_runs; // for the progress bar
    int64_t deadline_us; // on the monotonic clock; runs are stopped then, if there is a usable row. 0 for none
} exploration;

bool exploration_preview(exploration *work, point_preview *previews, size_t count);
bool exploration_run(exploration *work, const uint32_t *points, size_t count, pace_limits limits);
// Until the best rows have all run with values and checks.
bool exploration_recheck_best(exploration *work);
// Every point of the shard that has no row yet, and then the best rows again.
bool exploration_sweep(exploration *work);

bool exploration_is_overdue(const exploration *work);
