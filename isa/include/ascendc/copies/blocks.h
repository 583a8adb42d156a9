// DataCopy in whole blocks: by a count of elements, or in bursts with gaps between them.
#pragma once

#include "ascendc/copies/paths.h"
#include "ascendc/matmul/mailbox.h"

namespace AscendC
{

struct DataCopyParams {
    uint16_t blockCount = 1;
    uint16_t blockLen = 0;
    union {
        uint16_t srcGap = 0;
        uint16_t srcStride;
    };
    union {
        uint16_t dstGap = 0;
        uint16_t dstStride;
    };

    DataCopyParams() = default;
    AICSIM_CALL DataCopyParams(uint16_t count, uint16_t length, uint16_t source_gap, uint16_t target_gap)
        : blockCount(count), blockLen(length), srcGap(source_gap), dstGap(target_gap)
    {
    }
};

} // namespace AscendC

namespace aicsim
{

constexpr uint32_t bias_block_bytes = 64;
constexpr uint32_t scale_block_bytes = 128;

// The lengths are wider than those of DataCopyParams, so that the instruction reports a count that does not fit.
struct bursts {
    uint64_t count, length, source_gap, target_gap;
};

AICSIM_CALL bursts bursts_of(const AscendC::DataCopyParams &params)
{
    return {params.blockCount, params.blockLen, params.srcGap, params.dstGap};
}

inline void warn_of_cut_count(uint32_t count, uint32_t per_block, uint32_t block_bytes)
{
    const char *fix = block_bytes == AscendC::ONE_BLK_SIZE
                          ? "round the count up to whole blocks, or use DataCopyPad, which takes any length"
                          : "round the count up to whole blocks";
    aicsim_warn("alignment", "count-cut", fix,
                "a count of %u is cut to %u, so the last %u elements are not copied: this copy moves whole blocks of "
                "%u bytes, or %u elements",
                count, count - count % per_block, count % per_block, block_bytes, per_block);
}

// What a count of elements comes to. The core that leaves the copy to the other kind says nothing of a cut.
template <class T>
AICSIM_CALL bursts one_burst(uint32_t count, Hardware on_chip, uint32_t block_bytes = AscendC::ONE_BLK_SIZE)
{
    uint32_t per_block = count_of<AscendC::PrimT<T>>(block_bytes);
    bool copies_here = is_vector_memory(on_chip) == ASCEND_IS_AIV;
    if (copies_here && count % per_block != 0) {
        warn_of_cut_count(count, per_block, block_bytes);
    }
    return {1, count / per_block, 0, 0};
}

// A vector core cannot reach L1. It asks the cube core that serves its Matmul objects.
AICSIM_CALL void ask_for_copy_to_l1(void *l1, void *gm, bursts moved)
{
    mm::post_copy(l1, gm, 0, moved.count, moved.length, moved.source_gap, moved.target_gap);
}

AICSIM_CALL void copy_in(void *dst, TPosition to, void *src, bursts moved)
{
    if (GetPhyType(to) == Hardware::UB) {
        if ASCEND_IS_AIV {
            asc_copy_gm2ub(dst, src, moved.count, moved.length, moved.source_gap, moved.target_gap);
        }
    } else if (GetPhyType(to) != Hardware::L1) {
        refuse_path(TPosition::GM, to, "copy to UB or L1. LoadData fills A2 and B2");
    } else if ASCEND_IS_AIC {
        asc_copy_gm2l1(dst, src, moved.count, moved.length, moved.source_gap, moved.target_gap);
    } else if (to == TPosition::TSCM) {
        ask_for_copy_to_l1(dst, src, moved);
    }
}

AICSIM_CALL void copy_out(void *dst, void *src, TPosition from, bursts moved)
{
    if (GetPhyType(from) == Hardware::UB) {
        if ASCEND_IS_AIV {
            asc_copy_ub2gm(dst, src, moved.count, moved.length, moved.source_gap, moved.target_gap);
        }
    } else if (GetPhyType(from) != Hardware::L1) {
        refuse_path(from, TPosition::GM, "copy from UB or L1. Fixpipe writes CO1 out");
    } else if ASCEND_IS_AIC {
        asc_copy_l12gm(dst, src, moved.count, moved.length, moved.source_gap, moved.target_gap);
    }
}

AICSIM_CALL void copy_on_chip(void *dst, TPosition to, void *src, TPosition from, bursts moved,
                              bool widens_half = false)
{
    Hardware source = GetPhyType(from);
    Hardware target = GetPhyType(to);
    if (source == Hardware::UB && target == Hardware::UB) {
        if ASCEND_IS_AIV {
            asc_copy_ub2ub(dst, src, moved.count, moved.length, moved.source_gap, moved.target_gap);
        }
    } else if (source == Hardware::L1 && target == Hardware::BIAS) {
        if ASCEND_IS_AIC {
            asc_copy_l12bt((uint64_t)dst, src, widens_half, moved.count, moved.length, moved.source_gap,
                           moved.target_gap);
        }
    } else if (source == Hardware::L1 && target == Hardware::FIXBUF) {
        if ASCEND_IS_AIC {
            asc_copy_l12fb(dst, src, moved.count, moved.length, moved.source_gap, moved.target_gap);
        }
    } else if (source == Hardware::UB && target == Hardware::L1) {
        if (ASCEND_IS_AIV && moved.count > 0) {
            uint64_t span_blocks = moved.count * (moved.length + moved.source_gap) - moved.source_gap;
            ask_for_copy_to_l1(dst, mm::core_mailbox.stage(src, span_blocks * AscendC::ONE_BLK_SIZE), moved);
        }
    } else {
        refuse_path(from, to,
                    "copy within UB, or from L1 to C2 or C2PIPE2GM. Data between a cube core and a vector core goes "
                    "through GM");
    }
}

AICSIM_CALL uint32_t block_bytes_into(Hardware target)
{
    switch (target) {
    case Hardware::BIAS:
        return bias_block_bytes;
    case Hardware::FIXBUF:
        return scale_block_bytes;
    default:
        return AscendC::ONE_BLK_SIZE;
    }
}

} // namespace aicsim

namespace AscendC
{

template <class T> AICSIM_CALL void DataCopy(const LocalTensor<T> &dst, const GlobalTensor<T> &src, uint32_t count)
{
    aicsim::copy_in(aicsim::pointer(dst), aicsim::position(dst), aicsim::pointer(src),
                    aicsim::one_burst<T>(count, aicsim::memory(dst)));
}

template <class T> AICSIM_CALL void DataCopy(const GlobalTensor<T> &dst, const LocalTensor<T> &src, uint32_t count)
{
    aicsim::copy_out(aicsim::pointer(dst), aicsim::pointer(src), aicsim::position(src),
                     aicsim::one_burst<T>(count, aicsim::memory(src)));
}

template <class T> AICSIM_CALL void DataCopy(const LocalTensor<T> &dst, const LocalTensor<T> &src, uint32_t count)
{
    aicsim::copy_on_chip(
        aicsim::pointer(dst), aicsim::position(dst), aicsim::pointer(src), aicsim::position(src),
        aicsim::one_burst<T>(count, aicsim::memory(src), aicsim::block_bytes_into(aicsim::memory(dst))));
}

template <class T>
AICSIM_CALL void DataCopy(const LocalTensor<T> &dst, const GlobalTensor<T> &src, const DataCopyParams &params)
{
    aicsim::copy_in(aicsim::pointer(dst), aicsim::position(dst), aicsim::pointer(src), aicsim::bursts_of(params));
}

template <class T>
AICSIM_CALL void DataCopy(const GlobalTensor<T> &dst, const LocalTensor<T> &src, const DataCopyParams &params)
{
    aicsim::copy_out(aicsim::pointer(dst), aicsim::pointer(src), aicsim::position(src), aicsim::bursts_of(params));
}

template <class T, class U>
AICSIM_CALL void DataCopy(const LocalTensor<T> &dst, const LocalTensor<U> &src, const DataCopyParams &params)
{
    constexpr bool converts = !aicsim::is_same<PrimT<T>, PrimT<U>>;
    constexpr bool widens_half = aicsim::is_same<PrimT<T>, float> && aicsim::is_same<PrimT<U>, half>;
    if (converts && !(widens_half && aicsim::memory(dst) == Hardware::BIAS)) {
        aicsim_stop("range", "copy-converts", "use Cast, or give both tensors one type",
                    "dst and src differ in type, and the only copy that converts takes half in C1 to float in C2");
    }
    aicsim::copy_on_chip(aicsim::pointer(dst), aicsim::position(dst), aicsim::pointer(src), aicsim::position(src),
                         aicsim::bursts_of(params), widens_half);
}

} // namespace AscendC
