// Spreads jobs over workers, which it keeps from one batch to the next.
#pragma once

#include "sim/worker/worker.h"

typedef struct worker_pool worker_pool;

typedef struct {
    size_t count;
    void *context;
    // Turns a copy of the pool's request into the job's. If it fails, the job's report is that refusal.
    bool (*adapt)(void *context, size_t job, aicsim_request *request, char **error);
    // As jobs end. False stops the others.
    bool (*take)(void *context, size_t job, const aicsim_report *report);
} pool_jobs;

worker_pool *pool_create(const aicsim_request *request, const atomic_bool *is_cancelled, int worker_count);
// Pools that share these, on any threads, run at most `count` jobs at once between them.
GAsyncQueue *pool_turns_create(int count);
void pool_share_turns(worker_pool *pool, GAsyncQueue *turns);
bool pool_is_cancelled(const worker_pool *pool);
void pool_destroy(worker_pool *pool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(worker_pool, pool_destroy)

// Until all are done, or it is stopped, or the pool is cancelled.
void pool_run(worker_pool *pool, const pool_jobs *jobs);
