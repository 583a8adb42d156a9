// Every time in the clock carries the chain of work that led to it, so the last time carries the critical path.
// The chains share a pool. When it fills, dead chains are dropped and each unbranched stretch is folded to one link
// for each account, so memory follows the kernel's source and not the length of the run.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    double cycles;
    uint32_t link;  // 0: the chain is empty
    uint32_t cause; // the instruction that brought it about, as a tag of state.h; 0: the launch
} moment;

// Its account is charged from `from_cycles` until the next link, or the moment that ends the chain.
typedef struct {
    double from_cycles;
    uint32_t previous;
    uint32_t account;
} path_link;

typedef struct {
    path_link *links;
    uint32_t count, capacity;
    uint32_t fold_at; // the count at which folding is due
} path_pool;

void path_pool_init(path_pool *pool);
void path_pool_finish(path_pool *pool);
void path_pool_grow(path_pool *pool);

// `live` holds a pointer to every moment that may still be used. Each is updated.
void path_fold(path_pool *pool, const GPtrArray *live, uint32_t account_count);
// Adds the chain's cycles to each account, and returns when it begins.
double path_sum(const path_pool *pool, moment end, double *account_cycles);

static inline uint32_t path_append(path_pool *pool, moment from, uint32_t account)
{
    if (G_UNLIKELY(pool->count == pool->capacity)) {
        path_pool_grow(pool);
    }
    pool->links[pool->count] = (path_link){from.cycles, from.link, account};
    return pool->count++;
}

// A tie goes to the first.
static inline moment moment_later(moment first, moment second)
{
    return second.cycles > first.cycles ? second : first;
}
