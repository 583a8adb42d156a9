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

#include "aicsim/kernel.h"
#include "lib/scalar_costs.h"

// An on-chip address. Cast it to a pointer with the qualifier of its memory.
typedef uint64_t LocalTensor;

// The pipe that sets a flag, and the one that waits for it. Opposites differ in the lowest bit.
typedef enum {
    HARD_EVENT_MTE2_V,
    HARD_EVENT_V_MTE2,
    HARD_EVENT_V_MTE3,
    HARD_EVENT_MTE3_V,
    HARD_EVENT_MTE2_MTE3,
    HARD_EVENT_MTE3_MTE2,
    HARD_EVENT_MTE2_MTE1,
    HARD_EVENT_MTE1_MTE2,
    HARD_EVENT_MTE1_M,
    HARD_EVENT_M_MTE1,
    HARD_EVENT_M_FIX,
    HARD_EVENT_FIX_M,
    HARD_EVENT_MTE2_FIX,
    HARD_EVENT_FIX_MTE2,
    HARD_EVENT_MTE1_FIX,
    HARD_EVENT_FIX_MTE1,
    HARD_EVENT_COUNT,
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

enum { TPIPE_EVENT_IDS = 8 };

typedef struct TQue {
    LocalTensor first_slot;
    uint32_t slot_bytes;
    uint32_t slot_count;
    uint32_t call_cycles;
    HardEvent filled; // its opposite says that a slot is free
    uint32_t first_id;
    uint32_t next_slot;
    uint32_t held, freed;          // a bit for each slot: not yet freed; freed by a flag that nothing has waited for
    uint32_t queued, queued_count; // slot numbers, four bits each, the oldest lowest
    struct TQue *older;
} TQue;

typedef struct {
    uint32_t used_bytes[AICSIM_FB + 1];
    uint32_t used_ids[HARD_EVENT_COUNT / 2];
    TQue *newest_queue;
} TPipe;

// The vendor's calls want their pipes as constants, hence the cases.
#define TPIPE_FLAG_CASES(call, from, to)                                                                               \
    case HARD_EVENT_##from##_##to:                                                                                     \
        call(PIPE_##from, PIPE_##to, (event_t)id);                                                                     \
        break;                                                                                                         \
    case HARD_EVENT_##to##_##from:                                                                                     \
        call(PIPE_##to, PIPE_##from, (event_t)id);                                                                     \
        break

static __aicore__ inline void tpipe_set_flag(HardEvent event, uint32_t id)
{
    switch (event) {
        TPIPE_FLAG_CASES(asc_sync_notify, MTE2, V);
        TPIPE_FLAG_CASES(asc_sync_notify, V, MTE3);
        TPIPE_FLAG_CASES(asc_sync_notify, MTE2, MTE3);
        TPIPE_FLAG_CASES(asc_sync_notify, MTE2, MTE1);
        TPIPE_FLAG_CASES(asc_sync_notify, MTE1, M);
        TPIPE_FLAG_CASES(asc_sync_notify, M, FIX);
        TPIPE_FLAG_CASES(asc_sync_notify, MTE2, FIX);
        TPIPE_FLAG_CASES(asc_sync_notify, MTE1, FIX);
    default:
        break;
    }
}

static __aicore__ inline void tpipe_wait_flag(HardEvent event, uint32_t id)
{
    switch (event) {
        TPIPE_FLAG_CASES(asc_sync_wait, MTE2, V);
        TPIPE_FLAG_CASES(asc_sync_wait, V, MTE3);
        TPIPE_FLAG_CASES(asc_sync_wait, MTE2, MTE3);
        TPIPE_FLAG_CASES(asc_sync_wait, MTE2, MTE1);
        TPIPE_FLAG_CASES(asc_sync_wait, MTE1, M);
        TPIPE_FLAG_CASES(asc_sync_wait, M, FIX);
        TPIPE_FLAG_CASES(asc_sync_wait, MTE2, FIX);
        TPIPE_FLAG_CASES(asc_sync_wait, MTE1, FIX);
    default:
        break;
    }
}

#undef TPIPE_FLAG_CASES

// What the second pipe is given from now on starts after all that the first has been given so far.
static __aicore__ inline void tpipe_order(HardEvent event, uint32_t id)
{
    tpipe_set_flag(event, id);
    tpipe_wait_flag(event, id);
}

static __aicore__ inline HardEvent tpipe_opposite(HardEvent event)
{
    return (HardEvent)(event ^ 1);
}

static __aicore__ inline void tpipe_init(TPipe *pipe)
{
    for (int memory = 0; memory <= AICSIM_FB; memory++) {
        pipe->used_bytes[memory] = 0;
    }
    for (int pair = 0; pair < HARD_EVENT_COUNT / 2; pair++) {
        pipe->used_ids[pair] = 0;
    }
    pipe->newest_queue = 0;
}

// The first of `count` event ids that no queue will use, between these two pipes in either direction.
static __aicore__ inline uint32_t tpipe_alloc_event_ids(TPipe *pipe, HardEvent event, uint32_t count)
{
    uint32_t first_id = pipe->used_ids[event / 2];
    assert(first_id + count <= TPIPE_EVENT_IDS && "two pipes have only 8 event ids between them");
    pipe->used_ids[event / 2] = first_id + count;
    return first_id;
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
    uint32_t unit_bytes = memory == AICSIM_L0C ? 1024 : memory == AICSIM_L0A || memory == AICSIM_L0B ? 512 : 32;
    return (size_bytes + unit_bytes - 1) / unit_bytes * unit_bytes;
}

// A TBuf: memory without flags. Buffers are placed one after the other from address 0.
static __aicore__ inline LocalTensor tpipe_init_buffer(TPipe *pipe, TPosition position, const char *name,
                                                       uint32_t size_bytes)
{
    aicsim_memory memory = tposition_memory(position);
    uint32_t offset_bytes = pipe->used_bytes[memory];
    size_bytes = tposition_round_up(position, size_bytes);
    pipe->used_bytes[memory] = offset_bytes + size_bytes;
    return (LocalTensor)aicsim_buffer(memory, name, offset_bytes, size_bytes);
}

// Two slots make a double buffer. The queue must last until tpipe_destroy.
static __aicore__ inline void tpipe_init_queue(TPipe *pipe, TQue *queue, TPosition position, const char *name,
                                               uint32_t slot_count, uint32_t slot_bytes)
{
    queue->slot_bytes = tposition_round_up(position, slot_bytes);
    queue->slot_count = slot_count;
    queue->first_slot = tpipe_init_buffer(pipe, position, name, slot_count * queue->slot_bytes);
    queue->call_cycles = TQUE_CALL_CYCLES;
    queue->filled = tposition_event(position);
    // With an id of its own, a slot's flag cannot be set again before it has been waited for.
    queue->first_id = tpipe_alloc_event_ids(pipe, queue->filled, slot_count);
    queue->next_slot = queue->held = queue->freed = queue->queued = queue->queued_count = 0;
    queue->older = pipe->newest_queue;
    pipe->newest_queue = queue;
}

static __aicore__ inline void tque_declare_call(const TQue *queue)
{
    if (queue->call_cycles != 0) {
        aicsim_scalar_cycles(queue->call_cycles);
    }
}

static __aicore__ inline uint32_t tque_slot_of(const TQue *queue, LocalTensor tensor)
{
    uint64_t slot = (tensor - queue->first_slot) / queue->slot_bytes;
    assert(slot < queue->slot_count && (queue->held >> slot & 1) && "the tensor is not one that this queue gave out");
    return (uint32_t)slot;
}

static __aicore__ inline void tque_await_free_slot(TQue *queue, uint32_t slot)
{
    if (queue->freed >> slot & 1) {
        tpipe_wait_flag(tpipe_opposite(queue->filled), queue->first_id + slot);
        queue->freed &= ~(1U << slot);
    }
}

// AllocTensor: the next free slot. The producing pipe waits until the consuming pipe has done with it.
static __aicore__ inline LocalTensor tque_alloc(TQue *queue)
{
    uint32_t slot = queue->next_slot, slot_count = queue->slot_count, held = queue->held;
    assert(held != (1U << slot_count) - 1 && "every slot of the queue is in use: free one first");
    while (held >> slot & 1) {
        slot = (slot + 1) % slot_count;
    }
    tque_declare_call(queue);
    tque_await_free_slot(queue, slot);
    queue->held = held | 1U << slot;
    queue->next_slot = (slot + 1) % slot_count;
    return queue->first_slot + (uint64_t)slot * queue->slot_bytes;
}

// EnQue: the tensor is ready once the producing pipe has finished all that it has been given.
static __aicore__ inline void tque_enque(TQue *queue, LocalTensor tensor)
{
    uint32_t slot = tque_slot_of(queue, tensor);
    assert(queue->queued_count < queue->slot_count && "the tensor is in the queue already");
    tque_declare_call(queue);
    tpipe_set_flag(queue->filled, queue->first_id + slot);
    queue->queued |= slot << 4 * queue->queued_count++;
}

// DeQue: the oldest tensor. The consuming pipe waits until it is ready.
static __aicore__ inline LocalTensor tque_deque(TQue *queue)
{
    assert(queue->queued_count > 0 && "the queue is empty");
    uint32_t slot = queue->queued & 15;
    queue->queued >>= 4;
    queue->queued_count--;
    tque_declare_call(queue);
    tpipe_wait_flag(queue->filled, queue->first_id + slot);
    return queue->first_slot + (uint64_t)slot * queue->slot_bytes;
}

// FreeTensor: the slot may be filled again once the consuming pipe has finished all that it has been given.
static __aicore__ inline void tque_free(TQue *queue, LocalTensor tensor)
{
    uint32_t slot = tque_slot_of(queue, tensor);
    tque_declare_call(queue);
    tpipe_set_flag(tpipe_opposite(queue->filled), queue->first_id + slot);
    queue->held &= ~(1U << slot);
    queue->freed |= 1U << slot;
}

// Takes down the flags that the last frees left set, and waits for every pipe. The TPipe is then as new.
static __aicore__ inline void tpipe_destroy(TPipe *pipe)
{
    for (TQue *queue = pipe->newest_queue; queue; queue = queue->older) {
        for (uint32_t slot = 0; slot < queue->slot_count; slot++) {
            tque_await_free_slot(queue, slot);
        }
    }
    asc_sync();
    tpipe_init(pipe);
}

#endif
