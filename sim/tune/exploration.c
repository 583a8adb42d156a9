#include "sim/tune/exploration.h"

#include "sim/tune/pool.h"

#include <math.h>
#include <stdio.h>

enum { BAR_CELLS = 30 };

typedef struct {
    exploration *work;
    trial_setup setup;
    const char *activity;
    const uint32_t *points;
    point_preview *previews;
    size_t done, total; // as the bar shows them
    size_t first_done;
    int64_t start_us;
    bool may_expire;
} batch;

static void show_progress(const batch *jobs)
{
    if (!jobs->work->shows_progress) {
        return;
    }
    size_t total = MAX(jobs->total, MAX(jobs->done, 1));
    g_autofree char *bar = g_strnfill(BAR_CELLS * jobs->done / total, '#');
    fprintf(stderr, "\r[%-*s] %s %zu/%zu", BAR_CELLS, bar, jobs->activity, jobs->done, total);
    double elapsed_s = (double)(g_get_monotonic_time() - jobs->start_us) / G_USEC_PER_SEC;
    if (!jobs->work->record->is_tune && jobs->done > jobs->first_done && elapsed_s > 1) {
        fprintf(stderr, ", %.0f s left",
                ceil(elapsed_s * (double)(total - jobs->done) / (double)(jobs->done - jobs->first_done)));
    }
    fputs("\033[K", stderr);
}

static bool run_batch(batch *jobs, pool_jobs spread)
{
    jobs->start_us = g_get_monotonic_time();
    jobs->first_done = jobs->done;
    spread.context = jobs;
    show_progress(jobs);
    bool completed = pool_run(&spread, jobs->work->process_count, &jobs->work->error);
    if (jobs->work->shows_progress) {
        fputs("\r\033[K", stderr);
    }
    return completed || (!jobs->work->error && !interrupts_wait(0));
}

static void preview_point(void *context, size_t job, int answer_fd)
{
    const batch *jobs = context;
    trial_preview(&jobs->setup, &jobs->previews[job], answer_fd);
}

static bool take_preview(void *context, size_t job, const char *answer)
{
    batch *jobs = context;
    trial_read_preview(answer, &jobs->previews[job]);
    return true;
}

bool exploration_preview(exploration *work, point_preview *previews, size_t count)
{
    batch jobs = {work,
                  work->setup,
                  "run",
                  .previews = previews,
                  .done = g_hash_table_size(work->record->rows),
                  .total = work->planned_runs};
    return run_batch(&jobs, (pool_jobs){.count = count, .work = preview_point, .take = take_preview});
}

bool exploration_is_overdue(const exploration *work)
{
    return work->deadline_us > 0 && g_get_monotonic_time() > work->deadline_us;
}

static void run_point(void *context, size_t job, int answer_fd)
{
    const batch *jobs = context;
    trial_run(&jobs->setup, jobs->points[job], answer_fd);
}

static bool take_row(void *context, size_t job, const char *answer)
{
    batch *jobs = context;
    exploration *work = jobs->work;
    sweep_row *row = trial_read_row(answer, jobs->points[job]);
    record_add(work->record, row);
    jobs->done++;
    show_progress(jobs);
    return !work->error && journal_add(work->journal, row, &work->error) &&
           !(jobs->may_expire && exploration_is_overdue(work));
}

bool exploration_run(exploration *work, const uint32_t *points, size_t count, double give_up_us)
{
    batch jobs = {work, work->setup, "run", points, .total = work->planned_runs, .may_expire = true};
    jobs.done = work->record->is_tune ? g_hash_table_size(work->record->rows) : work->planned_runs - count;
    jobs.setup.give_up_us = give_up_us;
    return run_batch(&jobs, (pool_jobs){.count = count, .work = run_point, .take = take_row});
}

// Values take far longer than timing, so --timeout does not apply: the engine still stops a kernel that gets nowhere.
static bool recheck(exploration *work, const GArray *points)
{
    batch jobs = {work, work->setup, "checking leaders", (const uint32_t *)points->data, .total = points->len};
    jobs.setup.flags &= ~(unsigned)(AICSIM_TIMING_ONLY | AICSIM_NO_CHECK);
    jobs.setup.timeout_s = 0;
    jobs.setup.threads = MAX(1, work->process_count / (int)points->len);
    return run_batch(&jobs, (pool_jobs){.count = points->len, .work = run_point, .take = take_row});
}

bool exploration_recheck_leaders(exploration *work)
{
    guint leader_count = work->leader_count == NOT_GIVEN ? USUAL_LEADERS : (guint)work->leader_count;
    // Faults come in families, so each round reaches further down than the last.
    for (guint depth = leader_count;; depth = MIN(2 * depth, POINT_LIMIT)) {
        g_autoptr(GPtrArray) ranking = record_ranking(work->record);
        g_autoptr(GArray) points = g_array_new(false, false, sizeof(uint32_t));
        bool is_needed = false;
        for (guint rank = 0; rank < MIN(depth, ranking->len); rank++) {
            const sweep_row *row = ranking->pdata[rank];
            if (row_is_usable(row) && !row->rechecked) {
                is_needed = is_needed || rank < leader_count;
                g_array_append_val(points, row->point);
            }
        }
        if (!is_needed) {
            return true;
        }
        if (!recheck(work, points)) {
            return false;
        }
    }
}

bool exploration_sweep(exploration *work)
{
    const sweep_record *record = work->record;
    double timeout_s = work->setup.timeout_s > 0 ? work->setup.timeout_s : INFINITY;
    g_autoptr(GArray) points = g_array_new(false, false, sizeof(uint32_t));
    for (uint32_t point = 0, count = space_point_count(&record->space); point < count; point++) {
        const sweep_row *row = record_row(record, point);
        if (!shard_owns(record->shard, point)) {
            continue;
        }
        work->planned_runs++;
        if (!row || (row->timeout_s > 0 && row->timeout_s < timeout_s)) {
            g_array_append_val(points, point);
        }
    }
    return exploration_run(work, (const uint32_t *)points->data, points->len, 0) && exploration_recheck_leaders(work);
}
