// Tilings that are known while compiling.
#pragma once

#include "ascendc/constants.h"
#include "ascendc/matmul/config.h"
#include "ascendc/matmul/tiling.h"

namespace aicsim::mm
{

constexpr int32_t left_to_run_time = -1;

struct tiling_fields {
    int32_t values[sizeof(TCubeTiling) / sizeof(int32_t)];
};

constexpr TCubeTiling open_tiling()
{
    tiling_fields fields = {};
    for (int32_t &value : fields.values) {
        value = left_to_run_time;
    }
    return __builtin_bit_cast(TCubeTiling, fields);
}

} // namespace aicsim::mm

struct MatmulApiStaticTiling : TCubeTiling {
    MatmulConfig cfg = CFG_NORM;

    constexpr MatmulApiStaticTiling() : TCubeTiling(aicsim::mm::open_tiling())
    {
    }
};

namespace aicsim::mm
{

constexpr const MatmulConfig &config_of(const MatmulConfig &config)
{
    return config;
}

constexpr const MatmulConfig &config_of(const MatmulApiStaticTiling &tiling)
{
    return tiling.cfg;
}

AICSIM_CALL TCubeTiling with_constants(const TCubeTiling &given, const MatmulConfig &)
{
    return given;
}

inline TCubeTiling with_constants(const TCubeTiling &given, const MatmulApiStaticTiling &constants)
{
    auto merged = __builtin_bit_cast(tiling_fields, given);
    auto known = __builtin_bit_cast(tiling_fields, static_cast<const TCubeTiling &>(constants));
    for (uint32_t i = 0; i < sizeof known.values / sizeof *known.values; i++) {
        if (known.values[i] != left_to_run_time) {
            merged.values[i] = known.values[i];
        }
    }
    return __builtin_bit_cast(TCubeTiling, merged);
}

// Two panels of each operand, as long as L1 allows. An operand of one panel needs no second buffer.
constexpr void choose_panels(MatmulApiStaticTiling &tiling, int64_t step_bytes, int64_t room_bytes)
{
    int32_t k_steps = (tiling.singleCoreK + tiling.baseK - 1) / tiling.baseK, steps = 1;
    while (steps < k_steps && 4 * step_bytes * steps <= room_bytes) {
        steps *= 2;
    }
    bool spans_k = steps >= k_steps;
    tiling.stepM = tiling.stepN = 1;
    tiling.stepKa = tiling.stepKb = spans_k ? k_steps : steps;
    tiling.depthA1 = tiling.stepKa * (spans_k && tiling.singleCoreM <= tiling.baseM ? 1 : 2);
    tiling.depthB1 = tiling.stepKb * (spans_k && tiling.singleCoreN <= tiling.baseN ? 1 : 2);
    tiling.iterateOrder = 0;
}

} // namespace aicsim::mm

namespace AscendC
{

using ::MatmulApiStaticTiling;

namespace Impl
{
constexpr int32_t L1_SIZE = 512 * 1024, QUEUE_DEPTH = 1;
}

template <class A_TYPE, class B_TYPE, class C_TYPE, class BIAS_TYPE>
constexpr MatmulApiStaticTiling GetMatmulApiTiling(const MatmulConfig &mmCFG, int32_t l1Size = Impl::L1_SIZE)
{
    MatmulApiStaticTiling tiling;
    tiling.cfg = mmCFG;
    if (mmCFG.basicM == 0 || mmCFG.basicN == 0 || mmCFG.basicK == 0) {
        return tiling;
    }
    tiling.baseM = (int32_t)mmCFG.basicM;
    tiling.baseN = (int32_t)mmCFG.basicN;
    tiling.baseK = (int32_t)mmCFG.basicK;
    int64_t a_bytes = aicsim::bytes_of<typename A_TYPE::T>(mmCFG.basicM * mmCFG.basicK);
    int64_t b_bytes = aicsim::bytes_of<typename B_TYPE::T>(mmCFG.basicN * mmCFG.basicK);
    tiling.dbL0A = tiling.dbL0B = 2 * a_bytes <= TOTAL_L0A_SIZE && 2 * b_bytes <= TOTAL_L0B_SIZE ? 2 : 1;
    tiling.dbL0C = 2 * sizeof(float) * mmCFG.basicM * mmCFG.basicN <= TOTAL_L0C_SIZE ? 2 : 1;
    if (mmCFG.singleCoreM > 0 && mmCFG.singleCoreN > 0 && mmCFG.singleCoreK > 0) {
        tiling.singleCoreM = (int32_t)mmCFG.singleCoreM;
        tiling.singleCoreN = (int32_t)mmCFG.singleCoreN;
        tiling.singleCoreK = (int32_t)mmCFG.singleCoreK;
        tiling.isBias = mmCFG.enableSetBias;
        bool may_scale = sizeof(typename C_TYPE::T) < sizeof(float) && mmCFG.enableQuantVector &&
                         (sizeof(typename A_TYPE::T) == 1 || sizeof(typename C_TYPE::T) == 1);
        int64_t column_bytes = mmCFG.enableSetBias * sizeof(typename BIAS_TYPE::T) + may_scale * sizeof(uint64_t);
        aicsim::mm::choose_panels(tiling, a_bytes + b_bytes, l1Size - column_bytes * tiling.baseN);
    }
    return tiling;
}

} // namespace AscendC
