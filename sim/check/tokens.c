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

void token_pool_grow(token_pool *pool)
{
    token *made = g_new0(token, 1);
    knowledge_init(&made->known, pool->width);
    g_ptr_array_add(pool->all, made);
    token_release(pool, made);
}

void token_release_all(token_pool *pool, token_queue *queue)
{
    while (queue->first != NULL) {
        token_release(pool, token_pop(queue));
    }
}
