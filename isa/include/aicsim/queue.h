// The one queue behind TQue in C (lib/tpipe.h) and in C++. It sets and waits for the flags that a card's would.
#ifndef AICSIM_QUEUE_H
#define AICSIM_QUEUE_H

#include "aicsim/events.h"
#include "aicsim/slot_steps.h"

// In C++ this code stands for the vendor's, and a call has the profile's price. In C it is what a card runs.
#ifdef __cplusplus
#define AICSIM_IS_VENDOR_QUEUE true
#else
#define AICSIM_IS_VENDOR_QUEUE false
#endif

#ifdef __AICSIM__
AICSIM_BEGIN_C
// `pointer` is a slot's, or 0.
void aicsim_note_slot(aicsim_slot_step step, uint64_t pointer, bool is_vendor_call);
__attribute__((cold)) void aicsim_note_misuse(aicsim_queue_misuse misuse, uint64_t pointer);
AICSIM_END_C
#else
#define aicsim_note_slot(step, pointer, is_vendor_call) ((void)0)
#define aicsim_note_misuse(misuse, pointer) assert((misuse) > AICSIM_QUEUE_OTHER_PIPES)
#endif

typedef struct aicsim_slot {
    uint64_t pointer;
    struct aicsim_slot *next_in_queue;
    uint32_t size_bytes;
    int32_t tag;
    aicsim_event filled; // of the queue that owns it
    bool is_held, is_queued;
    aicsim_pooled_flag ready, vacant;
} aicsim_slot;

enum { AICSIM_PIPE_SLOTS = 64 };

// It owns the slots, because their last flags outlive the queues.
typedef struct {
    uint32_t used_bytes[AICSIM_FB + 1];
    aicsim_event_pool ids;
    uint32_t slot_count;
    aicsim_slot slots[AICSIM_PIPE_SLOTS];
} aicsim_pipe;

typedef struct {
    aicsim_event_pool *ids;
    aicsim_slot *slots;
    aicsim_slot *oldest, *newest; // in the queue
    uint32_t slot_count, slot_bytes, next_slot;
    uint32_t depth, queued_count;
    aicsim_event filled; // its opposite says that a slot is free
} aicsim_queue;

static __aicore__ inline void aicsim_pipe_init(aicsim_pipe *pipe)
{
    __builtin_memset(pipe->used_bytes, 0, sizeof pipe->used_bytes);
    aicsim_pool_init(&pipe->ids);
    pipe->slot_count = 0;
}

// Buffers are placed one after the other from address 0.
static __aicore__ inline uint32_t aicsim_pipe_take_bytes(aicsim_pipe *pipe, aicsim_memory memory, uint64_t size_bytes)
{
    uint32_t offset_bytes = pipe->used_bytes[memory];
    pipe->used_bytes[memory] = offset_bytes + (uint32_t)size_bytes;
    return offset_bytes;
}

static __aicore__ inline aicsim_slot *aicsim_pipe_take_slots(aicsim_pipe *pipe, uint32_t count)
{
    if (count == 0 || count > AICSIM_PIPE_SLOTS - pipe->slot_count) {
        aicsim_stop("capacity", "slots", "give each queue a slot or more, and split one large buffer by offsets",
                    "this asks for %u slots, and a TPipe gives 1 to %d in all, of which %u are taken", count,
                    AICSIM_PIPE_SLOTS, pipe->slot_count);
    }
    pipe->slot_count += count;
    return &pipe->slots[pipe->slot_count - count];
}

static __aicore__ inline void aicsim_slot_init(aicsim_slot *slot, uint64_t pointer, uint32_t size_bytes,
                                               aicsim_event filled)
{
    __builtin_memset(slot, 0, sizeof *slot);
    slot->pointer = pointer;
    slot->size_bytes = size_bytes;
    slot->tag = -1;
    slot->filled = filled;
}

// A slot of a queue that works in place has its two ids from the start.
static __aicore__ inline void aicsim_slot_keep_ids(aicsim_slot *slot, aicsim_event_pool *ids)
{
    if (slot->filled != AICSIM_NO_EVENT) {
        slot->ready.id = aicsim_pool_take_id(ids, slot->filled);
        slot->vacant.id = aicsim_pool_take_id(ids, aicsim_event_opposite(slot->filled));
        slot->ready.keeps_id = slot->vacant.keeps_id = true;
    }
}

// Takes down the flags that are still set.
static __aicore__ inline void aicsim_slots_settle(aicsim_event_pool *ids, aicsim_slot *slots, uint32_t count)
{
    for (aicsim_slot *slot = slots; slot < slots + count; slot++) {
        if (slot->ready.is_set) {
            aicsim_note_misuse(AICSIM_QUEUE_LEFT_QUEUED, slot->pointer);
            aicsim_flag_wait_if_set(ids, &slot->ready);
        }
        aicsim_flag_wait_if_set(ids, &slot->vacant);
    }
}

static __aicore__ inline void aicsim_queue_init(aicsim_queue *queue, aicsim_event_pool *ids, aicsim_slot *slots,
                                                uint32_t slot_count, uint32_t slot_bytes, uint32_t depth,
                                                aicsim_event filled)
{
    __builtin_memset(queue, 0, sizeof *queue);
    queue->ids = ids;
    queue->slots = slots;
    queue->slot_count = slot_count;
    queue->slot_bytes = slot_bytes;
    queue->depth = depth;
    queue->filled = filled;
}

// For a misuse after which nothing can go on.
__attribute__((noreturn)) static __aicore__ inline void aicsim_queue_stop(aicsim_queue_misuse misuse,
                                                                          const aicsim_slot *slot)
{
    aicsim_note_misuse(misuse, slot ? slot->pointer : 0);
    __builtin_trap();
}

static __aicore__ inline uint32_t aicsim_queue_after(const aicsim_queue *queue, uint32_t position)
{
    return position + 1 < queue->slot_count ? position + 1 : 0;
}

// The next in turn, or NULL. The queue has slots.
static __aicore__ inline aicsim_slot *aicsim_queue_free_slot(const aicsim_queue *queue)
{
    uint32_t position = queue->next_slot;
    while (queue->slots[position].is_held) {
        position = aicsim_queue_after(queue, position);
        if (position == queue->next_slot) {
            return NULL;
        }
    }
    return &queue->slots[position];
}

// The producing pipe waits until the consuming pipe has done with the slot.
static __aicore__ inline aicsim_slot *aicsim_queue_alloc(aicsim_queue *queue)
{
    if (queue->slot_count == 0) {
        aicsim_queue_stop(AICSIM_QUEUE_WITHOUT_SLOTS, NULL);
    }
    aicsim_slot *slot = aicsim_queue_free_slot(queue);
    if (!slot) {
        aicsim_queue_stop(AICSIM_QUEUE_NO_FREE_SLOT, &queue->slots[queue->next_slot]);
    }
    aicsim_note_slot(AICSIM_SLOT_ALLOC, slot->pointer, AICSIM_IS_VENDOR_QUEUE);
    aicsim_flag_wait_if_set(queue->ids, &slot->vacant);
    slot->is_held = true;
    queue->next_slot = aicsim_queue_after(queue, (uint32_t)(slot - queue->slots));
    return slot;
}

// The slot is ready once the producing pipe has finished all that it has been given. It may be another queue's.
static __aicore__ inline void aicsim_queue_enque(aicsim_queue *queue, aicsim_slot *slot, aicsim_event filled)
{
    if (!slot) {
        aicsim_queue_stop(AICSIM_QUEUE_NO_SLOT, NULL);
    }
    if (slot->is_queued) {
        aicsim_queue_stop(AICSIM_QUEUE_QUEUED_TWICE, slot);
    }
    if (queue->queued_count == queue->depth) {
        aicsim_queue_stop(AICSIM_QUEUE_FULL, queue->oldest);
    }
    if (!slot->is_held) {
        aicsim_note_misuse(AICSIM_QUEUE_QUEUED_AFTER_FREE, slot->pointer);
    }
    aicsim_note_slot(AICSIM_SLOT_ENQUE, slot->pointer, AICSIM_IS_VENDOR_QUEUE);
    aicsim_flag_set(queue->ids, &slot->ready, filled);
    slot->is_queued = true;
    slot->next_in_queue = NULL;
    if (queue->queued_count++ == 0) {
        queue->oldest = slot;
    } else {
        queue->newest->next_in_queue = slot;
    }
    queue->newest = slot;
}

// The consuming pipe waits until the slot is ready. `wanted` is NULL for the oldest.
static __aicore__ inline aicsim_slot *aicsim_queue_deque(aicsim_queue *queue, aicsim_slot *wanted, aicsim_event filled)
{
    aicsim_slot *slot = queue->oldest, *before = NULL;
    while (wanted && slot && slot != wanted) {
        before = slot;
        slot = slot->next_in_queue;
    }
    if (!slot) {
        aicsim_queue_stop(AICSIM_QUEUE_EMPTY, queue->slots);
    }
    if (slot->ready.event != filled) {
        aicsim_queue_stop(AICSIM_QUEUE_OTHER_PIPES, slot);
    }
    if (before) {
        before->next_in_queue = slot->next_in_queue;
    } else {
        queue->oldest = slot->next_in_queue;
    }
    if (queue->newest == slot) {
        queue->newest = before;
    }
    queue->queued_count--;
    slot->is_queued = false;
    aicsim_note_slot(AICSIM_SLOT_DEQUE, slot->pointer, AICSIM_IS_VENDOR_QUEUE);
    aicsim_flag_wait_if_set(queue->ids, &slot->ready);
    return slot;
}

// The slot may be filled again once the consuming pipe has finished all that it has been given.
static __aicore__ inline void aicsim_queue_free(aicsim_queue *queue, aicsim_slot *slot)
{
    if (!slot) {
        aicsim_queue_stop(AICSIM_QUEUE_NO_SLOT, NULL);
    }
    if (!slot->is_held) {
        aicsim_note_misuse(AICSIM_QUEUE_FREED_TWICE, slot->pointer);
        return;
    }
    if (slot->filled != queue->filled) {
        aicsim_note_misuse(AICSIM_QUEUE_FREED_ELSEWHERE, slot->pointer);
    }
    if (slot->filled == AICSIM_NO_EVENT && queue->filled != AICSIM_NO_EVENT) {
        return; // a TBuf stays its owner's
    }
    if (slot->is_queued) {
        aicsim_note_misuse(AICSIM_QUEUE_FREED_EARLY, slot->pointer);
    }
    aicsim_note_slot(AICSIM_SLOT_FREE, slot->pointer, AICSIM_IS_VENDOR_QUEUE);
    aicsim_flag_set(queue->ids, &slot->vacant, aicsim_event_opposite(queue->filled));
    slot->is_held = false;
}

#endif
