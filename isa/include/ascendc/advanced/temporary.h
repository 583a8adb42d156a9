// The temporary space of a high-level call: the caller's sharedTmpBuffer, or else what InitBuffer has left of UB.
#pragma once

#include "ascendc/advanced/overlap.h"
#include "ascendc/pipe.h"
#include "ascendc/vector.h"

namespace aicsim::advanced
{

using AscendC::LocalTensor;
using vector::barrier;
using vector::on_vector_core;

// What a call's form without a sharedTmpBuffer passes to the form with one.
inline LocalTensor<uint8_t> stack_space()
{
    LocalTensor<uint8_t> space;
    if (on_vector_core()) {
        AscendC::PopStackBuffer<uint8_t, TPosition::LCM>(space);
    }
    return space;
}

// Hands out the space from its start. A copy hands out the same bytes again, as each round of a loop needs.
class temporary
{
  public:
    template <class T>
    temporary(const char *call, const LocalTensor<T> &space, uint64_t minimum_bytes = 0)
        : call_(call), space_(space.template ReinterpretCast<uint8_t>())
    {
        require(minimum_bytes);
    }

    uint32_t free_bytes() const
    {
        return (space_.GetLength() - used_bytes_) / AscendC::ONE_BLK_SIZE * AscendC::ONE_BLK_SIZE;
    }

    // Takes whole blocks.
    template <class T> LocalTensor<T> take(uint32_t count)
    {
        uint32_t size_bytes = AscendC::AlignUp(bytes_of<T>(count), AscendC::ONE_BLK_SIZE);
        require(uint64_t{used_bytes_} + size_bytes);
        LocalTensor<uint8_t> part = space_[used_bytes_];
        part.SetSize(size_bytes);
        used_bytes_ += size_bytes;
        return part.ReinterpretCast<T>();
    }

    // Judges the bytes taken so far. A tensor's size is no guide, since a slice reaches to the end of its buffer.
    void keep_apart_from(const extent &operand) const
    {
        forbid_overlap(call_, {"the temporary space", space_, used_bytes_}, operand);
    }

  private:
    const char *call_;
    LocalTensor<uint8_t> space_;
    uint32_t used_bytes_ = 0;

    void require(uint64_t size_bytes) const
    {
        if (size_bytes > space_.GetLength()) {
            aicsim_stop("range", "temporary-space",
                        "pass a larger sharedTmpBuffer; if you pass none, leave that much of UB free after InitBuffer",
                        "%s needs at least %lu bytes of temporary space, and has %u", call_, size_bytes,
                        space_.GetLength());
        }
    }
};

} // namespace aicsim::advanced
