// The buffers in which all the Matmul objects of a cube core take turns, as on a card.
#pragma once

#include "ascendc/matmul/library.h"
#include "ascendc/pipe.h"

namespace aicsim::mm
{

inline bool is_same_buffering(lib::MatmulBuffering one, lib::MatmulBuffering other)
{
    return one.slots == other.slots && one.slot_bytes == other.slot_bytes;
}

inline bool are_same_needs(const lib::MatmulNeeds &one, const lib::MatmulNeeds &other)
{
    for (int side = 0; side < 2; side++) {
        if (!is_same_buffering(one.panels[side], other.panels[side]) ||
            one.resident_bytes[side] != other.resident_bytes[side]) {
            return false;
        }
    }
    return one.bias_bytes == other.bias_bytes && one.scale_bytes == other.scale_bytes &&
           one.unit_flag == other.unit_flag && is_same_buffering(one.l0a, other.l0a) &&
           is_same_buffering(one.l0b, other.l0b) && is_same_buffering(one.l0c, other.l0c);
}

struct arena {
    // Two panels of A and of B, the bias, the scales, and two buffers of L0A and of L0C. One more marks them as ours.
    static constexpr uint32_t SLOTS = 10;
    static constexpr int32_t MARK = 0x4d4d;

    lib::MatmulBuffers buffers;
    uint32_t first_slot, l1_begin_byte, l0c_begin_byte;

    // Moves in behind what the TPipe has given out so far, unless it is there already.
    void move_into(aicsim_pipe *pipe)
    {
        if (buffers.pipe == pipe && first_slot + SLOTS < pipe->slot_count &&
            pipe->slots[first_slot + SLOTS].tag == MARK) {
            return;
        }
        first_slot = pipe->slot_count;
        aicsim_slot *slots = aicsim_pipe_take_slots(pipe, SLOTS + 1);
        __builtin_memset(slots, 0, (SLOTS + 1) * sizeof *slots);
        slots[SLOTS].tag = MARK;
        l1_begin_byte = pipe->used_bytes[AICSIM_L1];
        l0c_begin_byte = pipe->used_bytes[AICSIM_L0C];
        lib::matmul_init_buffers(&buffers, pipe);
    }

    // Keeps the kernel's later buffers out of the way.
    void reserve(int64_t l1_bytes, int64_t l0c_bytes)
    {
        uint32_t *used_bytes = buffers.pipe->used_bytes;
        used_bytes[AICSIM_L1] = lib::max_of(used_bytes[AICSIM_L1], l1_begin_byte + l1_bytes);
        used_bytes[AICSIM_L0C] = lib::max_of(used_bytes[AICSIM_L0C], l0c_begin_byte + l0c_bytes);
    }

    void suit(const lib::MatmulNeeds &needs)
    {
        if (buffers.is_laid_out && are_same_needs(buffers.needs, needs)) {
            return;
        }
        if (buffers.is_laid_out) {
            vacate();
        }
        // The C library takes what comes next in the TPipe, so the TPipe is wound back to our part of it for a moment.
        aicsim_pipe *pipe = buffers.pipe;
        uint32_t slot_count = pipe->slot_count, used_bytes[AICSIM_FB + 1];
        __builtin_memcpy(used_bytes, pipe->used_bytes, sizeof used_bytes);
        pipe->slot_count = first_slot;
        pipe->used_bytes[AICSIM_L1] = l1_begin_byte;
        pipe->used_bytes[AICSIM_L0C] = l0c_begin_byte;
        pipe->used_bytes[AICSIM_L0A] = pipe->used_bytes[AICSIM_L0B] = 0;
        buffers.needs = needs;
        buffers.user = nullptr;
        lib::matmul_lay_out(&buffers);
        pipe->slot_count = slot_count;
        __builtin_memcpy(pipe->used_bytes, used_bytes, sizeof used_bytes);
        reserve(lib::matmul_l1_bytes(&needs), needs.l0c.slots * needs.l0c.slot_bytes);
    }

    void return_ids(lib::HardEvent event, uint32_t id)
    {
        aicsim_pool_return_id(&buffers.pipe->ids, event, id);
        aicsim_pool_return_id(&buffers.pipe->ids, aicsim_event_opposite(event), id);
    }

    // Each pipe that fills a buffer waits until the old ones have been read.
    void vacate()
    {
        const lib::MatmulNeeds &needs = buffers.needs;
        lib::matmul_l1_drop_next(&buffers.a1);
        lib::matmul_l1_drop_next(&buffers.b1);
        aicsim_slots_settle(&buffers.pipe->ids, &buffers.pipe->slots[first_slot], SLOTS);
        order<AscendC::HardEvent::MTE1_MTE2>();
        if (needs.unit_flag) {
            order<AscendC::HardEvent::FIX_M>();
        }
        if (needs.resident_bytes[0] + needs.resident_bytes[1] > 0) {
            return_ids(lib::HARD_EVENT_MTE2_MTE1, buffers.resident_event_id);
        }
        if (needs.bias_bytes > 0) {
            return_ids(lib::HARD_EVENT_M_MTE1, buffers.bias_table_event_id);
        }
        if (needs.scale_bytes > 0) {
            asc_sync_pipe(PIPE_FIX);
        }
    }
};

__BLOCK_LOCAL__ inline arena core_arena;

} // namespace aicsim::mm
