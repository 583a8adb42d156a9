// A ring of slots in GM that carries data from a cube core to its vector cores, or from them to it.
//
//     producer                                   consumer
//     slot = ring_acquire(&ring);                slot = ring_receive(&ring);
//     ...stores into the slot...                 ...loads from the slot...
//     ring_publish(&ring);                       ring_release(&ring);
//     ring_drain(&ring);   // at the end
//
// The producer runs ahead by as many slots as there are, and no further, so no counter can overflow. Both vector cores
// must make every call, even one that has nothing to do with that slot.
#ifndef AICSIM_LIB_RING_H
#define AICSIM_LIB_RING_H

#include "c_api/asc_simd.h"

enum { RING_FLAGS = 2, RING_MAX_SLOTS = 15 };

typedef struct {
    __gm__ uint8_t *memory;
    uint64_t slot_bytes;
    uint32_t slot_count;
    uint32_t filled_flag, free_flag;
    uint64_t turn; // slots acquired or received so far
} Ring;

// All cores of an AI core give the same arguments. `number`, from 0 to 4, picks two cross-core flags: 2 * number and
// the next. Returns the end of the ring's memory.
static __aicore__ inline __gm__ uint8_t *ring_init(Ring *ring, uint32_t number, __gm__ uint8_t *memory,
                                                   uint32_t slot_count, uint64_t slot_bytes)
{
    assert(slot_count >= 1 && slot_count <= RING_MAX_SLOTS && "a cross-core flag counts up to 15");
    ring->memory = memory;
    ring->slot_bytes = slot_bytes;
    ring->slot_count = slot_count;
    ring->filled_flag = RING_FLAGS * number;
    ring->free_flag = RING_FLAGS * number + 1;
    ring->turn = 0;
    return memory + slot_count * slot_bytes;
}

static __aicore__ inline __gm__ uint8_t *ring_take_turn(Ring *ring)
{
    return ring->memory + ring->turn++ % ring->slot_count * ring->slot_bytes;
}

// The next slot to fill. The scalar unit waits until the consumer has released it.
static __aicore__ inline __gm__ uint8_t *ring_acquire(Ring *ring)
{
    if (ring->turn >= ring->slot_count) {
        asc_sync_block_wait(PIPE_S, ring->free_flag);
    }
    return ring_take_turn(ring);
}

// The slot is ready once the stores issued so far are done: the fixpipe's on a cube core, MTE3's on a vector core.
static __aicore__ inline void ring_publish(const Ring *ring)
{
    if ASCEND_IS_AIC {
        asc_sync_block_arrive(PIPE_FIX, ring->filled_flag);
    } else {
        asc_sync_block_arrive(PIPE_MTE3, ring->filled_flag);
    }
}

// The oldest slot. The scalar unit waits until it is ready.
static __aicore__ inline __gm__ uint8_t *ring_receive(Ring *ring)
{
    asc_sync_block_wait(PIPE_S, ring->filled_flag);
    return ring_take_turn(ring);
}

// The slot may be filled again once the loads issued so far are done.
static __aicore__ inline void ring_release(const Ring *ring)
{
    asc_sync_block_arrive(PIPE_MTE2, ring->free_flag);
}

// The producer waits for the last releases, which would otherwise be left to the next kernel.
static __aicore__ inline void ring_drain(Ring *ring)
{
    for (uint32_t slot = 0; slot < ring->slot_count && slot < ring->turn; slot++) {
        asc_sync_block_wait(PIPE_S, ring->free_flag);
    }
    ring->turn = 0;
}

#endif
