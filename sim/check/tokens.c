#include "sim/check/tokens.h"

static void token_destroy(gpointer pointer)
{
    token *doomed = pointer;
    knowledge_finish(&doomed->known);
    g_free(doomed);
}

void token_pool_init(token_pool *pool, int width)
{
    *pool = (token_pool){.all = g_ptr_array_new_with_free_func(token_destroy), .width = width};
}

void token_pool_finish(token_pool *pool)
{
    g_ptr_array_unref(pool->all);
}

token *token_create(token_pool *pool, const knowledge *known, source_sync *sync)
{
    token *made = pool->spare;
    if (made != NULL) {
        pool->spare = made->next;
    } else {
        made = g_new0(token, 1);
        knowledge_init(&made->known, pool->width);
        g_ptr_array_add(pool->all, made);
    }
    knowledge_assign(&made->known, known);
    made->sync = sync;
    return made;
}

void token_release(token_pool *pool, token *used)
{
    used->next = pool->spare;
    pool->spare = used;
}

void token_release_all(token_pool *pool, token_queue *queue)
{
    while (queue->first != NULL) {
        token_release(pool, token_pop(queue));
    }
}
