// Event flags between two pipes, and the pool of their ids. lib/tpipe.h and the tensor API both stand on it.
#ifndef AICSIM_EVENTS_H
#define AICSIM_EVENTS_H

#include "aicsim/kernel.h"
#include "aicsim/report.h"

// The pipe that sets a flag, and the one that waits for it.
typedef uint8_t aicsim_event;
#define AICSIM_EVENT(from, to) ((from) << 4 | (to))

enum { AICSIM_NO_EVENT = AICSIM_EVENT(PIPE_S, PIPE_S) };

typedef struct {
    uint8_t taken[AICSIM_EVENT(PIPE_FIX, PIPE_FIX) + 1]; // for each event, a bit for each id
} aicsim_event_pool;

static __aicore__ inline aicsim_event aicsim_event_opposite(aicsim_event event)
{
    return (aicsim_event)AICSIM_EVENT(event & 15, event >> 4);
}

// The vendor's calls want their pipes as constants, hence the cases.
#define AICSIM_BOTH_WAYS(call, one, other)                                                                             \
    case AICSIM_EVENT(one, other):                                                                                     \
        call(one, other, (event_t)id);                                                                                 \
        break;                                                                                                         \
    case AICSIM_EVENT(other, one):                                                                                     \
        call(other, one, (event_t)id);                                                                                 \
        break
#define AICSIM_QUEUE_EVENTS(call)                                                                                      \
    AICSIM_BOTH_WAYS(call, PIPE_MTE2, PIPE_V);                                                                         \
    AICSIM_BOTH_WAYS(call, PIPE_V, PIPE_MTE3);                                                                         \
    AICSIM_BOTH_WAYS(call, PIPE_MTE2, PIPE_MTE3);                                                                      \
    AICSIM_BOTH_WAYS(call, PIPE_MTE2, PIPE_MTE1);                                                                      \
    AICSIM_BOTH_WAYS(call, PIPE_MTE2, PIPE_M);                                                                         \
    AICSIM_BOTH_WAYS(call, PIPE_MTE3, PIPE_MTE1);                                                                      \
    AICSIM_BOTH_WAYS(call, PIPE_MTE1, PIPE_M);                                                                         \
    AICSIM_BOTH_WAYS(call, PIPE_M, PIPE_FIX);                                                                          \
    AICSIM_BOTH_WAYS(call, PIPE_MTE2, PIPE_FIX);                                                                       \
    AICSIM_BOTH_WAYS(call, PIPE_MTE1, PIPE_FIX)

static __aicore__ inline void aicsim_event_set(aicsim_event event, uint32_t id)
{
    switch (event) {
        AICSIM_QUEUE_EVENTS(asc_sync_notify);
    default:
        break;
    }
}

static __aicore__ inline void aicsim_event_wait(aicsim_event event, uint32_t id)
{
    switch (event) {
        AICSIM_QUEUE_EVENTS(asc_sync_wait);
    default:
        break;
    }
}

#undef AICSIM_QUEUE_EVENTS
#undef AICSIM_BOTH_WAYS

static __aicore__ inline void aicsim_pool_init(aicsim_event_pool *pool)
{
    __builtin_memset(pool, 0, sizeof *pool);
}

__attribute__((noreturn)) static __aicore__ inline void aicsim_pool_is_spent(void)
{
    aicsim_stop("queue", "event-ids", "use fewer slots at one position, or give ids back: FreeAllEvent, ReleaseEventID",
                "two pipes have only %d event ids between them, and all are taken: "
                "a slot holds one while it is in its queue, and one from when it is freed until it is used again",
                AICSIM_EVENT_IDS);
}

// As on a card, it is the lowest one. That decides whether a kernel's own EVENT_ID0 clashes with a queue's.
static __aicore__ inline uint32_t aicsim_pool_free_id(const aicsim_event_pool *pool, aicsim_event event)
{
    uint32_t id = __builtin_ctz(~(uint32_t)pool->taken[event]);
    if (id == AICSIM_EVENT_IDS) {
        aicsim_pool_is_spent();
    }
    return id;
}

static __aicore__ inline uint32_t aicsim_pool_take_id(aicsim_event_pool *pool, aicsim_event event)
{
    uint32_t id = aicsim_pool_free_id(pool, event);
    pool->taken[event] |= 1U << id;
    return id;
}

static __aicore__ inline void aicsim_pool_return_id(aicsim_event_pool *pool, aicsim_event event, uint32_t id)
{
    pool->taken[event] &= ~(1U << id);
}

// A flag that has an id from when it is set until it is waited for, or else for good.
typedef struct {
    aicsim_event event;
    uint8_t id;
    bool is_set, keeps_id;
} aicsim_pooled_flag;

static __aicore__ inline void aicsim_flag_set(aicsim_event_pool *pool, aicsim_pooled_flag *flag, aicsim_event event)
{
    flag->event = event;
    if (event == AICSIM_NO_EVENT) {
        return;
    }
    if (!flag->keeps_id) {
        flag->id = aicsim_pool_take_id(pool, event);
    }
    flag->is_set = true;
    aicsim_event_set(event, flag->id);
}

static __aicore__ inline void aicsim_flag_wait_if_set(aicsim_event_pool *pool, aicsim_pooled_flag *flag)
{
    if (!flag->is_set) {
        return;
    }
    flag->is_set = false;
    aicsim_event_wait(flag->event, flag->id);
    if (!flag->keeps_id) {
        aicsim_pool_return_id(pool, flag->event, flag->id);
    }
}

#endif
