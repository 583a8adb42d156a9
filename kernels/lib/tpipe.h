// TPipe, TQue and TBuf in plain C: on-chip buffers and the event flags that pass them from pipe to pipe.
//
//     TPipe pipe;
//     TQue in;
//     tpipe_init(&pipe);
//     tpipe_init_queue(&pipe, &in, TPOSITION_VECIN, "x", 2, tile_bytes);
//     ...
//     __ubuf__ half *x = (__ubuf__ half *)tque_alloc(&in);   // MTE2 waits until V has done with the slot
//     asc_copy_gm2ub(x, source, tile_bytes);
//     tque_enque(&in, (LocalTensor)x);
//     x = (__ubuf__ half *)tque_deque(&in);                  // V waits until MTE2 has filled it
//     ...
//     tque_free(&in, (LocalTensor)x);
//     ...
//     tpipe_destroy(&pipe);
//
// Nothing here stalls the scalar unit or adds a barrier within a pipe.
#ifndef AICSIM_LIB_TPIPE_H
#define AICSIM_LIB_TPIPE_H

#include "aicsim/queue.h"

// An on-chip address. Cast it to a pointer with the qualifier of its memory.
typedef uint64_t LocalTensor;

// The pipe that sets a flag, and the one that waits for it.
typedef enum {
    HARD_EVENT_MTE2_V = AICSIM_EVENT(PIPE_MTE2, PIPE_V),
    HARD_EVENT_V_MTE2 = AICSIM_EVENT(PIPE_V, PIPE_MTE2),
    HARD_EVENT_V_MTE3 = AICSIM_EVENT(PIPE_V, PIPE_MTE3),
    HARD_EVENT_MTE3_V = AICSIM_EVENT(PIPE_MTE3, PIPE_V),
    HARD_EVENT_MTE2_MTE3 = AICSIM_EVENT(PIPE_MTE2, PIPE_MTE3),
    HARD_EVENT_MTE3_MTE2 = AICSIM_EVENT(PIPE_MTE3, PIPE_MTE2),
    HARD_EVENT_MTE2_MTE1 = AICSIM_EVENT(PIPE_MTE2, PIPE_MTE1),
    HARD_EVENT_MTE1_MTE2 = AICSIM_EVENT(PIPE_MTE1, PIPE_MTE2),
    HARD_EVENT_MTE1_M = AICSIM_EVENT(PIPE_MTE1, PIPE_M),
    HARD_EVENT_M_MTE1 = AICSIM_EVENT(PIPE_M, PIPE_MTE1),
    HARD_EVENT_M_FIX = AICSIM_EVENT(PIPE_M, PIPE_FIX),
    HARD_EVENT_FIX_M = AICSIM_EVENT(PIPE_FIX, PIPE_M),
    HARD_EVENT_MTE2_FIX = AICSIM_EVENT(PIPE_MTE2, PIPE_FIX),
    HARD_EVENT_FIX_MTE2 = AICSIM_EVENT(PIPE_FIX, PIPE_MTE2),
    HARD_EVENT_MTE1_FIX = AICSIM_EVENT(PIPE_MTE1, PIPE_FIX),
    HARD_EVENT_FIX_MTE1 = AICSIM_EVENT(PIPE_FIX, PIPE_MTE1),
} HardEvent;

typedef enum {
    TPOSITION_VECIN,    // UB, from MTE2 to V
    TPOSITION_VECOUT,   // UB, from V to MTE3
    TPOSITION_VECINOUT, // UB, from MTE2 straight to MTE3
    TPOSITION_A1,       // L1, from MTE2 to MTE1
    TPOSITION_SCALE1,   // L1, from MTE2 to FIX
    TPOSITION_A2,       // L0A, from MTE1 to M
    TPOSITION_B2,       // L0B, from MTE1 to M
    TPOSITION_CO1,      // L0C, from M to FIX
    TPOSITION_VECCALC = TPOSITION_VECIN,
    TPOSITION_B1 = TPOSITION_A1,
    TPOSITION_C1 = TPOSITION_A1,
} TPosition;

typedef aicsim_pipe TPipe;
typedef aicsim_queue TQue;

static __aicore__ inline void tpipe_set_flag(HardEvent event, uint32_t id)
{
    aicsim_event_set(event, id);
}

static __aicore__ inline void tpipe_wait_flag(HardEvent event, uint32_t id)
{
    aicsim_event_wait(event, id);
}

// What the second pipe is given from now on starts after all that the first has been given so far.
static __aicore__ inline void tpipe_order(HardEvent event, uint32_t id)
{
    tpipe_set_flag(event, id);
    tpipe_wait_flag(event, id);
}

static __aicore__ inline void tpipe_init(TPipe *pipe)
{
    aicsim_pipe_init(pipe);
}

// The first of `count` event ids that no queue will use, between these two pipes in either direction.
static __aicore__ inline uint32_t tpipe_alloc_event_ids(TPipe *pipe, HardEvent event, uint32_t count)
{
    uint8_t *forth = &pipe->ids.taken[event], *back = &pipe->ids.taken[aicsim_event_opposite(event)];
    for (uint32_t first_id = 0; count <= AICSIM_EVENT_IDS - first_id; first_id++) {
        uint32_t wanted = ((1U << count) - 1) << first_id;
        if (((*forth | *back) & wanted) == 0) {
            *forth |= wanted;
            *back |= wanted;
            return first_id;
        }
    }
    aicsim_pool_is_spent();
}

static __aicore__ inline aicsim_memory tposition_memory(TPosition position)
{
    switch (position) {
    case TPOSITION_A1:
    case TPOSITION_SCALE1:
        return AICSIM_L1;
    case TPOSITION_A2:
        return AICSIM_L0A;
    case TPOSITION_B2:
        return AICSIM_L0B;
    case TPOSITION_CO1:
        return AICSIM_L0C;
    default:
        return AICSIM_UB;
    }
}

static __aicore__ inline HardEvent tposition_event(TPosition position)
{
    switch (position) {
    case TPOSITION_VECIN:
        return HARD_EVENT_MTE2_V;
    case TPOSITION_VECOUT:
        return HARD_EVENT_V_MTE3;
    case TPOSITION_VECINOUT:
        return HARD_EVENT_MTE2_MTE3;
    case TPOSITION_A1:
        return HARD_EVENT_MTE2_MTE1;
    case TPOSITION_SCALE1:
        return HARD_EVENT_MTE2_FIX;
    case TPOSITION_CO1:
        return HARD_EVENT_M_FIX;
    default:
        return HARD_EVENT_MTE1_M;
    }
}

static __aicore__ inline uint32_t tposition_round_up(TPosition position, uint32_t size_bytes)
{
    aicsim_memory memory = tposition_memory(position);
    uint32_t unit_bytes = 32;
    if (memory == AICSIM_L0C) {
        unit_bytes = 1024;
    } else if (memory == AICSIM_L0A || memory == AICSIM_L0B) {
        unit_bytes = 512;
    }
    return (size_bytes + unit_bytes - 1) / unit_bytes * unit_bytes;
}

// A TBuf: memory without flags. Buffers are placed one after the other from address 0.
static __aicore__ inline LocalTensor tpipe_init_buffer(TPipe *pipe, TPosition position, const char *name,
                                                       uint32_t size_bytes)
{
    aicsim_memory memory = tposition_memory(position);
    size_bytes = tposition_round_up(position, size_bytes);
    uint32_t offset_bytes = aicsim_pipe_take_bytes(pipe, memory, size_bytes);
    return (LocalTensor)aicsim_buffer(memory, name, offset_bytes, size_bytes);
}

// Two slots make a double buffer.
static __aicore__ inline void tpipe_init_queue(TPipe *pipe, TQue *queue, TPosition position, const char *name,
                                               uint32_t slot_count, uint32_t slot_bytes)
{
    HardEvent filled = tposition_event(position);
    aicsim_slot *slots = aicsim_pipe_take_slots(pipe, slot_count);
    slot_bytes = tposition_round_up(position, slot_bytes);
    for (uint32_t i = 0; i < slot_count; i++) {
        aicsim_slot_init(&slots[i], tpipe_init_buffer(pipe, position, name, slot_bytes), slot_bytes, filled);
    }
    aicsim_queue_init(queue, &pipe->ids, slots, slot_count, slot_bytes, slot_count, filled);
}

// The slot that a tensor lies in, or NULL.
static __aicore__ inline aicsim_slot *tque_slot_of(const TQue *queue, LocalTensor tensor)
{
    for (aicsim_slot *slot = queue->slots; slot < queue->slots + queue->slot_count; slot++) {
        if (tensor - slot->pointer < slot->size_bytes) {
            return slot;
        }
    }
    return NULL;
}

// AllocTensor: the next free slot. The producing pipe waits until the consuming pipe has done with it.
static __aicore__ inline LocalTensor tque_alloc(TQue *queue)
{
    return aicsim_queue_alloc(queue)->pointer;
}

// EnQue: the tensor is ready once the producing pipe has finished all that it has been given.
static __aicore__ inline void tque_enque(TQue *queue, LocalTensor tensor)
{
    aicsim_queue_enque(queue, tque_slot_of(queue, tensor), queue->filled);
}

// DeQue: the oldest tensor. The consuming pipe waits until it is ready.
static __aicore__ inline LocalTensor tque_deque(TQue *queue)
{
    return aicsim_queue_deque(queue, NULL, queue->filled)->pointer;
}

// FreeTensor: the slot may be filled again once the consuming pipe has finished all that it has been given.
static __aicore__ inline void tque_free(TQue *queue, LocalTensor tensor)
{
    aicsim_queue_free(queue, tque_slot_of(queue, tensor));
}

// Takes down the flags that the last frees left set, and waits for every pipe. The TPipe is then as new.
static __aicore__ inline void tpipe_destroy(TPipe *pipe)
{
    aicsim_slots_settle(&pipe->ids, pipe->slots, pipe->slot_count);
    asc_sync();
    tpipe_init(pipe);
}

#endif
