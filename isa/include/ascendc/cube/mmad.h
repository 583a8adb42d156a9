// Mmad, and the modes that it reads.
#pragma once

#include "ascendc/cube/core.h"

namespace AscendC
{

enum class HF32Mode { ENABLE, DISABLE };
enum class HF32TransMode { NEAREST_ZERO, NEAREST_EVEN };

struct MmadParams {
    uint16_t m = 0;
    uint16_t n = 0;
    uint16_t k = 0;
    uint8_t unitFlag = 0;
    bool cmatrixSource = false; // C starts from the bias table
    bool cmatrixInitVal = true; // C starts from zero, whatever cmatrixSource says
    bool kDirectionAlign = false;
    bool isBias = false; // the old way to say that C does not start from zero
    // For older chips.
    int32_t fmOffset = 0;
    bool enSsparse = false;
    bool enWinogradA = false;
    bool enWinogradB = false;

    MmadParams() = default;
    AICSIM_CALL MmadParams(uint16_t rows, uint16_t columns, uint16_t depth, uint8_t unit_flag, bool from_bias,
                           bool from_zero)
        : m(rows), n(columns), k(depth), unitFlag(unit_flag), cmatrixSource(from_bias), cmatrixInitVal(from_zero)
    {
    }
    AICSIM_CALL MmadParams(uint16_t rows, uint16_t columns, uint16_t depth, bool accumulates, int32_t offset,
                           bool sparse, bool winograd_a, bool winograd_b)
        : m(rows), n(columns), k(depth), isBias(accumulates), fmOffset(offset), enSsparse(sparse),
          enWinogradA(winograd_a), enWinogradB(winograd_b)
    {
    }
};

} // namespace AscendC

namespace aicsim
{

template <class C, class A, class B>
constexpr bool can_multiply = is_same<A, B> && ((is_same<C, float> && is_one_of<A, half, bfloat16_t, float>) ||
                                                (is_same<C, int32_t> && is_one_of<A, int8_t, int4b_t>));

// True on a cube core, once the operands are known to be where the unit reads them.
template <class T, class U, class S>
AICSIM_CALL bool multiplies_here(const AscendC::LocalTensor<T> &dst, const AscendC::LocalTensor<U> &fm,
                                 const AscendC::LocalTensor<S> &filter, const AscendC::MmadParams &params)
{
    static_assert(can_multiply<AscendC::PrimT<T>, AscendC::PrimT<U>, AscendC::PrimT<S>>,
                  "on arch 2201 Mmad takes half, bfloat16_t or float into float, and int8_t or int4b_t into int32_t");
    if (!on_cube_core()) {
        return false;
    }
    require_memory(dst, TPosition::CO1, "dst");
    require_memory(fm, TPosition::A2, "fm");
    require_memory(filter, TPosition::B2, "filter");
    warn_if_set(params.fmOffset, "fmOffset");
    warn_if_set(params.enSsparse, "enSsparse");
    warn_if_set(params.enWinogradA, "enWinogradA");
    warn_if_set(params.enWinogradB, "enWinogradB");
    return true;
}

} // namespace aicsim

namespace AscendC
{

template <class T, class U, class S>
AICSIM_CALL void Mmad(const LocalTensor<T> &dst, const LocalTensor<U> &fm, const LocalTensor<S> &filter,
                      const MmadParams &params)
{
    if (!aicsim::multiplies_here(dst, fm, filter, params)) {
        return;
    }
    bool from_zero = params.cmatrixInitVal && !params.isBias;
    if constexpr (aicsim::is_same<PrimT<U>, int4b_t>) {
        asc_mmad_s4(aicsim::pointer(dst), aicsim::pointer(fm), aicsim::pointer(filter), params.m, params.k, params.n,
                    params.unitFlag, params.kDirectionAlign, params.cmatrixSource, from_zero);
    } else {
        asc_mmad(aicsim::pointer(dst), aicsim::pointer(fm), aicsim::pointer(filter), params.m, params.k, params.n,
                 params.unitFlag, params.kDirectionAlign, params.cmatrixSource, from_zero);
    }
}

// A bias in CO1 stands for what dst already holds.
template <class T, class U, class S, class V>
AICSIM_CALL void Mmad(const LocalTensor<T> &dst, const LocalTensor<U> &fm, const LocalTensor<S> &filter,
                      const LocalTensor<V> &bias, const MmadParams &params)
{
    if (!aicsim::multiplies_here(dst, fm, filter, params)) {
        return;
    }
    bool in_table = aicsim::memory(bias) != Hardware::L0C;
    if (in_table) {
        aicsim::require_memory(bias, TPosition::C2, "bias");
    }
    if (params.cmatrixInitVal) {
        aicsim_warn("range", "bias-unused", "set cmatrixInitVal to false",
                    "cmatrixInitVal is true, so C starts from zero and the bias is not added");
    }
    if constexpr (aicsim::is_same<PrimT<U>, int4b_t>) {
        aicsim::require_width<U>(8, 32, "Mmad with a bias");
    } else {
        mad(aicsim::pointer(dst), aicsim::pointer(fm), aicsim::pointer(filter),
            in_table ? (uint64_t)aicsim::pointer(bias) : 0, params.m, params.k, params.n, params.unitFlag,
            params.kDirectionAlign, in_table, params.cmatrixInitVal);
    }
}

template <class T = int32_t, class U = int8_t>
AICSIM_CALL void MmadWithSparse(const LocalTensor<T> &dst, const LocalTensor<U> &fm, const LocalTensor<U> &filter,
                                const MmadParams &params)
{
    static_assert(aicsim::is_same<PrimT<U>, int8_t>, "MmadWithSparse takes int8_t");
    if (aicsim::multiplies_here(dst, fm, filter, params)) {
        aicsim::warn_if_set(params.isBias, "isBias");
        asc_mmad_sparse(aicsim::pointer(dst), aicsim::pointer(fm), aicsim::pointer(filter), params.m, params.k,
                        params.n, params.unitFlag, params.cmatrixSource, params.cmatrixInitVal);
    }
}

AICSIM_CALL void SetHF32Mode(bool enabled)
{
    if ASCEND_IS_AIC {
        if (enabled) {
            asc_enable_hf32();
        } else {
            asc_set_fp32_mode();
        }
    }
}

AICSIM_CALL void SetHF32Mode(HF32Mode mode)
{
    SetHF32Mode(mode == HF32Mode::ENABLE);
}

AICSIM_CALL void SetHF32TransMode(bool ties_to_zero)
{
    if ASCEND_IS_AIC {
        asc_enable_hf32_trans(ties_to_zero);
    }
}

AICSIM_CALL void SetHF32TransMode(HF32TransMode mode)
{
    SetHF32TransMode(mode == HF32TransMode::NEAREST_ZERO);
}

AICSIM_CALL void SetMMLayoutTransform(bool row_major)
{
    if ASCEND_IS_AIC {
        if (row_major) {
            asc_set_mmad_direction_n();
        } else {
            asc_set_mmad_direction_m();
        }
    }
}

AICSIM_CALL void SetMMRowMajor()
{
    SetMMLayoutTransform(true);
}

AICSIM_CALL void SetMMColumnMajor()
{
    SetMMLayoutTransform(false);
}

} // namespace AscendC
