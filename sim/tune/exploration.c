#include "sim/tune/exploration.h"

#include "sim/base/error.h"
#include "sim/case/case.h"
#include "sim/tune/sources.h"

typedef struct {
    exploration *work;
    trial_setup setup;
    const char *activity;
    const uint32_t *points;
    point_preview *previews;
    size_t done, total; // as the bar shows them
    bool may_expire;
} batch;

static void show_progress(const batch *jobs, size_t total)
{
    if (jobs->work->progress) {
        jobs->work->progress(jobs->work->progress_context, jobs->activity, jobs->done, total);
    }
}

static size_t total_of(const batch *jobs)
{
    return MAX(jobs->total, MAX(jobs->done, 1));
}

static bool run_batch(batch *jobs, pool_jobs spread)
{
    spread.context = jobs;
    show_progress(jobs, total_of(jobs));
    pool_run(jobs->work->pool, &spread);
    show_progress(jobs, 0);
    return !jobs->work->error && !pool_is_cancelled(jobs->work->pool);
}

static bool move_to_point(const batch *jobs, uint32_t point, uint32_t open_axes, aicsim_request *request, char **error)
{
    trial_prepare(&jobs->setup, request);
    request->wishes.keeps_builds = sources_are_certain(jobs->work->record);
    const sweep_space *space = &jobs->work->record->space;
    for (int axis = 0; axis < space->axis_count; axis++) {
        const char *name = space->axes[axis].name;
        bool is_open = open_axes >> axis & 1;
        if (is_open && json_member(json_member(request->definition->root, "params"), name)) {
            continue;
        }
        // A project says what it chose only for the parameters that are named.
        if (!aicsim_case_set(request->definition, name, is_open ? "null" : space_value(space, point, axis), error)) {
            return false;
        }
    }
    return true;
}

static bool preview_point(void *context, size_t job, aicsim_request *request, char **error)
{
    const batch *jobs = context;
    request->wishes.job = JOB_PREVIEW;
    return move_to_point(jobs, jobs->previews[job].point, jobs->previews[job].open_axes, request, error);
}

static bool take_preview(void *context, size_t job, const aicsim_report *report)
{
    batch *jobs = context;
    trial_read_preview(report, &jobs->previews[job]);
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
    return run_batch(&jobs, (pool_jobs){.count = count, .adapt = preview_point, .take = take_preview});
}

bool exploration_is_overdue(const exploration *work)
{
    return work->deadline_us > 0 && g_get_monotonic_time() > work->deadline_us;
}

static bool run_point(void *context, size_t job, aicsim_request *request, char **error)
{
    const batch *jobs = context;
    return move_to_point(jobs, jobs->points[job], 0, request, error);
}

// A tune names one winner, which would only be the smallest problem.
static bool check_one_problem(exploration *work, const sweep_row *row)
{
    if (!work->record->is_tune || !row->shapes) {
        return true;
    }
    if (!work->first_shapes) {
        work->first_shapes = g_strdup(row->shapes);
    }
    return g_str_equal(work->first_shapes, row->shapes) ||
           fail(&work->error, "a varied parameter changes the problem, from %s to %s: put it in a table for --shapes",
                work->first_shapes, row->shapes);
}

static bool take_row(void *context, size_t job, const aicsim_report *report)
{
    batch *jobs = context;
    exploration *work = jobs->work;
    g_autoptr(GHashTable) fresh_files = g_hash_table_new(g_str_hash, g_str_equal);
    if (work->error || !sources_note(work->record, report->files_read, work->start_us, fresh_files, &work->error)) {
        return false;
    }
    sweep_row *row = trial_read_row(report, &jobs->setup, jobs->points[job]);
    if (!check_one_problem(work, row)) {
        row_destroy(row);
        return false;
    }
    record_add(work->record, row);
    jobs->done++;
    show_progress(jobs, total_of(jobs));
    return journal_add(work->journal, row, fresh_files, &work->error) &&
           !(jobs->may_expire && exploration_is_overdue(work));
}

bool exploration_run(exploration *work, const uint32_t *points, size_t count, pace_limits limits)
{
    batch jobs = {work, work->setup, "run", points, .total = work->planned_runs, .may_expire = true};
    jobs.done = work->record->is_tune ? g_hash_table_size(work->record->rows) : work->planned_runs - count;
    jobs.setup.limits = limits;
    return run_batch(&jobs, (pool_jobs){.count = count, .adapt = run_point, .take = take_row});
}

static bool recheck(exploration *work, const GArray *points)
{
    batch jobs = {work, trial_recheck_setup(work->setup, work->wants_full_check), "checking the best",
                  (const uint32_t *)points->data, .total = points->len};
    jobs.setup.threads = MAX(1, work->worker_count / (int)points->len);
    return run_batch(&jobs, (pool_jobs){.count = points->len, .adapt = run_point, .take = take_row});
}

static bool needs_recheck(const exploration *work, const sweep_row *row)
{
    return row_is_usable(row) && (!row->rechecked || (work->wants_full_check && row->sampled_share > 0));
}

bool exploration_recheck_best(exploration *work)
{
    guint wanted_count = work->leader_count == NOT_GIVEN ? USUAL_RECHECKS : (guint)work->leader_count;
    // Faults come in families, so each round reaches further down than the last.
    for (guint depth = wanted_count;; depth = MIN(2 * depth, POINT_LIMIT)) {
        g_autoptr(GPtrArray) ranking = record_ranking(work->record);
        g_autoptr(GArray) points = g_array_new(false, false, sizeof(uint32_t));
        bool is_needed = false;
        for (guint rank = 0, first = 0; rank < ranking->len; rank++) {
            const sweep_row *row = ranking->pdata[rank];
            first = ranking_problem_start(ranking, rank, first);
            if (rank - first < depth && needs_recheck(work, row)) {
                is_needed = is_needed || rank - first < wanted_count;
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
    g_autoptr(GArray) points = g_array_new(false, false, sizeof(uint32_t));
    for (uint32_t point = 0, count = space_point_count(&record->space); point < count; point++) {
        if (!shard_owns(record->shard, point)) {
            continue;
        }
        work->planned_runs++;
        if (!record_row(record, point)) {
            g_array_append_val(points, point);
        }
    }
    return exploration_run(work, (const uint32_t *)points->data, points->len, (pace_limits){0}) &&
           exploration_recheck_best(work);
}
