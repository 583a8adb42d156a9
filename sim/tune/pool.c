#include "sim/tune/pool.h"

enum { TURN_WAIT_US = 50 * 1000 }; // between looks at whether the pool is cancelled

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
    GAsyncQueue *turns; // or NULL
};

worker_pool *pool_create(const aicsim_request *request, const atomic_bool *is_cancelled, int worker_count)
{
    worker_pool *pool = g_new(worker_pool, 1);
    *pool = (worker_pool){request,
                          is_cancelled,
                          worker_count,
                          g_new(aicsim_worker *, worker_count),
                          g_new0(assignment, worker_count),
                          .turns = NULL};
    for (size_t i = 0; i < pool->size; i++) {
        pool->workers[i] = aicsim_worker_create();
    }
    return pool;
}

// A turn is any pointer in the queue.
GAsyncQueue *pool_turns_create(int count)
{
    GAsyncQueue *turns = g_async_queue_new();
    for (int i = 0; i < count; i++) {
        g_async_queue_push(turns, turns);
    }
    return turns;
}

void pool_share_turns(worker_pool *pool, GAsyncQueue *turns)
{
    pool->turns = turns;
}

static void return_turn(const worker_pool *pool)
{
    if (pool->turns) {
        g_async_queue_push(pool->turns, pool->turns);
    }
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
    g_autofree char *error = NULL;
    if (jobs->adapt(jobs->context, job, &own->request, &error)) {
        worker_begin(pool->workers[worker], &own->request);
        return true;
    }
    return_turn(pool);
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

// It waits a little, unless it has jobs to attend to.
static bool take_turn(const worker_pool *pool)
{
    return !pool->turns || g_async_queue_timeout_pop(pool->turns, is_busy(pool) ? 0 : TURN_WAIT_US);
}

// False if that stops the work.
static bool start_jobs(worker_pool *pool, const pool_jobs *jobs, size_t *next)
{
    for (size_t i = 0; i < pool->size; i++) {
        while (*next < jobs->count && !worker_is_busy(pool->workers[i])) {
            if (!take_turn(pool)) {
                return true;
            }
            if (!assign(pool, i, jobs, (*next)++)) {
                return false;
            }
        }
    }
    return true;
}

// Likewise.
static bool collect_jobs(worker_pool *pool, const pool_jobs *jobs)
{
    bool goes_on = true;
    workers_attend(pool->workers, pool->size);
    for (size_t i = 0; i < pool->size; i++) {
        g_autoptr(aicsim_report) report = worker_collect(pool->workers[i]);
        if (report) {
            return_turn(pool);
            goes_on = jobs->take(jobs->context, pool->assignments[i].job, report) && goes_on;
        }
    }
    return goes_on;
}

void pool_run(worker_pool *pool, const pool_jobs *jobs)
{
    bool goes_on = true;
    for (size_t next = 0; goes_on && !pool_is_cancelled(pool) && (next < jobs->count || is_busy(pool));) {
        goes_on = start_jobs(pool, jobs, &next) && (!is_busy(pool) || collect_jobs(pool, jobs));
    }
    for (size_t i = 0; i < pool->size; i++) {
        if (worker_is_busy(pool->workers[i])) {
            worker_stop(pool->workers[i]);
            return_turn(pool);
        }
    }
}
