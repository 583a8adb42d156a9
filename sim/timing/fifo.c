#include "sim/timing/fifo.h"

#include <glib.h>
#include <string.h>

void fifo_make_room(fifo *queue, size_t item_bytes)
{
    uint32_t length = fifo_length(queue);
    if (length >= queue->capacity / 2) {
        queue->capacity = MAX(4, 2 * queue->capacity);
        queue->items = g_realloc_n(queue->items, queue->capacity, item_bytes);
    }
    memmove(queue->items, fifo_at(queue, 0, item_bytes), length * item_bytes);
    queue->head = 0;
    queue->tail = length;
}

void fifo_finish(fifo *queue)
{
    g_free(queue->items);
    *queue = (fifo){0};
}
