// A growing queue whose items stay contiguous. A push may move them.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    unsigned char *items;
    uint32_t head, tail, capacity; // in items
} fifo;

void fifo_make_room(fifo *queue, size_t item_bytes);
void fifo_finish(fifo *queue);

static inline uint32_t fifo_length(const fifo *queue)
{
    return queue->tail - queue->head;
}

// The new item is not cleared.
static inline void *fifo_push(fifo *queue, size_t item_bytes)
{
    if (queue->tail == queue->capacity) {
        fifo_make_room(queue, item_bytes);
    }
    return queue->items + queue->tail++ * item_bytes;
}

static inline void *fifo_at(const fifo *queue, uint32_t position, size_t item_bytes)
{
    return queue->items + (queue->head + position) * item_bytes;
}

static inline void fifo_drop(fifo *queue, uint32_t count)
{
    queue->head += count;
}

// So that a queue that is nearly always short stays in the same few bytes.
static inline void fifo_rewind_if_empty(fifo *queue)
{
    if (queue->head == queue->tail) {
        queue->head = queue->tail = 0;
    }
}
