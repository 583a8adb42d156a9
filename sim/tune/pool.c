#include "sim/tune/pool.h"

typedef struct {
    size_t job;
    aicsim_request request; // it owns its case, and borrows the rest
} assignment;

struct worker_pool {
    const aicsim_request *request;
    const atomic_bool *is_cancelled;
    size_t size;
    aicsim_worker **workers;
    assignment *assignments;
};

worker_pool *pool_create(const aicsim_request *request, const atomic_bool *is_cancelled, int worker_count)
{
    worker_pool *pool = g_new(worker_pool, 1);
    *pool = (worker_pool){request, is_cancelled, worker_count, g_new(aicsim_worker *, worker_count),
                          g_new0(assignment, worker_count)};
    for (size_t i = 0; i < pool->size; i++) {
        pool->workers[i] = aicsim_worker_create();
    }
    return pool;
}

bool pool_is_cancelled(const worker_pool *pool)
{
    return *pool->is_cancelled;
}

void pool_destroy(worker_pool *pool)
{
    for (size_t i = 0; i < pool->size; i++) {
        aicsim_worker_destroy(pool->workers[i]);
        aicsim_case_destroy(pool->assignments[i].request.definition);
    }
    g_free(pool->workers);
    g_free(pool->assignments);
    g_free(pool);
}

// False if that stops the work.
static bool assign(worker_pool *pool, size_t worker, const pool_jobs *jobs, size_t job)
{
    assignment *own = &pool->assignments[worker];
    aicsim_case_destroy(own->request.definition);
    own->job = job;
    request_borrow(&own->request, pool->request);
    own->request.wishes.keeps_builds = true; // sources.h watches their files
    g_autofree char *error = NULL;
    if (jobs->adapt(jobs->context, job, &own->request, &error)) {
        worker_begin(pool->workers[worker], &own->request);
        return true;
    }
    g_autoptr(aicsim_report) refusal = report_create();
    report_refuse(refusal, AICSIM_CONCLUDED, error, &own->request);
    return jobs->take(jobs->context, job, refusal);
}

static bool is_busy(const worker_pool *pool)
{
    for (size_t i = 0; i < pool->size; i++) {
        if (worker_is_busy(pool->workers[i])) {
            return true;
        }
    }
    return false;
}

void pool_run(worker_pool *pool, const pool_jobs *jobs)
{
    bool goes_on = true;
    for (size_t next = 0; goes_on && !pool_is_cancelled(pool) && (next < jobs->count || is_busy(pool));) {
        for (size_t i = 0; i < pool->size; i++) {
            while (goes_on && next < jobs->count && !worker_is_busy(pool->workers[i])) {
                goes_on = assign(pool, i, jobs, next++);
            }
        }
        workers_attend(pool->workers, pool->size);
        for (size_t i = 0; i < pool->size; i++) {
            g_autoptr(aicsim_report) report = worker_collect(pool->workers[i]);
            goes_on = (!report || jobs->take(jobs->context, pool->assignments[i].job, report)) && goes_on;
        }
    }
    for (size_t i = 0; i < pool->size; i++) {
        worker_stop(pool->workers[i]);
    }
}
