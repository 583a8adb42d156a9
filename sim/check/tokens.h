// What a flag carries from its setter to its waiter, in queues that reuse their storage.
#pragma once

#include "sim/check/knowledge.h"

typedef struct token token;
struct token {
    token *next;
    source_sync *sync; // NULL for what the kernel's author cannot remove
    uint32_t handover; // its number, for a unit flag
    knowledge known;
    memory_access sender;
};

typedef struct {
    token *first, *last;
} token_queue;

typedef struct {
    GPtrArray *all;
    token *spare;
    int width;
} token_pool;

void token_pool_init(token_pool *pool, int width);
void token_pool_finish(token_pool *pool);
void token_pool_grow(token_pool *pool); // by one spare token
void token_release_all(token_pool *pool, token_queue *queue);

// A token with a copy of `known`.
static inline token *token_create(token_pool *pool, const knowledge *known, source_sync *sync)
{
    if (pool->spare == NULL) {
        token_pool_grow(pool);
    }
    token *made = pool->spare;
    pool->spare = made->next;
    knowledge_assign(&made->known, known);
    made->sync = sync;
    return made;
}

static inline void token_release(token_pool *pool, token *used)
{
    used->next = pool->spare;
    pool->spare = used;
}

static inline void token_push(token_queue *queue, token *added)
{
    added->next = NULL;
    if (queue->first == NULL) {
        queue->first = added;
    } else {
        queue->last->next = added;
    }
    queue->last = added;
}

// NULL if the queue is empty.
static inline token *token_pop(token_queue *queue)
{
    token *first = queue->first;
    if (first != NULL) {
        queue->first = first->next;
    }
    return first;
}
