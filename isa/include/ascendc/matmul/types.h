// The template arguments of a Matmul object, and the C library's config that they come to.
#pragma once

#include "ascendc/matmul/constant_tiling.h"
#include "ascendc/matmul/library.h"

namespace AscendC
{

template <TPosition POSITION, CubeFormat FORMAT, class TYPE, bool ISTRANS = false, LayoutMode LAYOUT = LayoutMode::NONE,
          bool IBSHARE = false, TPosition SRCPOS = TPosition::GM>
struct MatmulType {
    using T = TYPE;
    static constexpr TPosition pos = POSITION, srcPos = SRCPOS;
    static constexpr CubeFormat format = FORMAT;
    static constexpr LayoutMode layout = LAYOUT;
    static constexpr bool isTrans = ISTRANS, ibShare = IBSHARE;
};

template <TPosition POSITION, TPosition INDEX_POSITION, CubeFormat FORMAT, class TYPE, bool ISTRANS = false,
          LayoutMode LAYOUT = LayoutMode::NONE, bool IBSHARE = false>
struct SparseMatmulType : MatmulType<POSITION, FORMAT, TYPE, ISTRANS, LAYOUT, IBSHARE> {
    static_assert(POSITION == TPosition::GM && INDEX_POSITION == TPosition::GM,
                  "aicsim has SparseMatmulType only with B and its index in GM");
    static constexpr TPosition indexPosition = INDEX_POSITION;
};

template <class T> struct GetMmDstType {
    using Type = float;
};
template <> struct GetMmDstType<int8_t> {
    using Type = int32_t;
};
template <> struct GetMmDstType<int4b_t> {
    using Type = int32_t;
};
template <class T> using GetDstType = GetMmDstType<T>;

struct DataCopyOutParams {
    uint16_t cBurstNum, burstLen, srcStride;
    uint32_t dstStride;
    uint16_t oriNSize;
    bool enUnitFlag;
    uint64_t quantScalar, cbufWorkspaceAddr;
};

template <decltype(aicsim::mm::callbacks::copy_out) DataCopyOut = nullptr,
          decltype(aicsim::mm::callbacks::copy_a) CopyA1 = nullptr,
          decltype(aicsim::mm::callbacks::copy_b) CopyB1 = nullptr>
struct MatmulCallBackFunc {
    static constexpr aicsim::mm::callbacks functions = {DataCopyOut, CopyA1, CopyB1, 0, 0};
};

namespace Impl::Detail
{

template <const auto &MM_CFG, class...> struct MatmulPolicy {
    static constexpr int32_t triangle = aicsim::lib::MATMUL_FULL;
    static constexpr bool keeps_a = false;
};

template <const auto &MM_CFG, class...> struct TrianUpperMatmulPolicy : MatmulPolicy<MM_CFG> {
    static constexpr int32_t triangle = aicsim::lib::MATMUL_UPPER;
};

template <const auto &MM_CFG, class...> struct TrianLowerMatmulPolicy : MatmulPolicy<MM_CFG> {
    static constexpr int32_t triangle = aicsim::lib::MATMUL_LOWER;
};

template <const auto &MM_CFG, class...> struct NBuffer33MatmulPolicy : MatmulPolicy<MM_CFG> {
    static_assert(aicsim::mm::config_of(MM_CFG).doMultiDataLoad, "NBuffer33MatmulPolicy needs MDL");
    static constexpr bool keeps_a = true;
};

} // namespace Impl::Detail
} // namespace AscendC

namespace matmul = AscendC;

// NOLINTBEGIN(bugprone-macro-parentheses): names cannot stand in parentheses
#define MATMUL_POLICY_TEMPLATE_OF(NAME) template <const auto &, class...> class NAME
#define MATMUL_POLICY_DEFAULT_OF(DEFAULT) MATMUL_POLICY_TEMPLATE_OF(MATMUL_POLICY) = AscendC::Impl::Detail::DEFAULT
// NOLINTEND(bugprone-macro-parentheses)

namespace aicsim::mm
{

template <class T> constexpr int32_t dtype_of()
{
    static_assert(is_one_of<T, half, bfloat16_t, float, int8_t, int32_t, int4b_t>,
                  "on arch 2201 a MatmulType is half, bfloat16_t, float, int8_t, int32_t or int4b_t");
    return is_same<T, bfloat16_t> * lib::MATMUL_BF16 + is_same<T, float> * lib::MATMUL_FP32 +
           is_same<T, int8_t> * lib::MATMUL_INT8 + is_same<T, int32_t> * lib::MATMUL_INT32 +
           is_same<T, int4b_t> * lib::MATMUL_INT4 + is_same<T, half> * lib::MATMUL_FP16;
}

constexpr int32_t format_of(CubeFormat format)
{
    switch (format) {
    case CubeFormat::NZ:
        return lib::MATMUL_NZ;
    case CubeFormat::ND_ALIGN:
        return lib::MATMUL_ND_ALIGN;
    case CubeFormat::SCALAR:
    case CubeFormat::VECTOR:
        return lib::MATMUL_VECTOR;
    default:
        return lib::MATMUL_ND;
    }
}

// The cube core finds a tensor of UB in GM.
constexpr int32_t place_of(TPosition position)
{
    if (GetPhyType(position) == AscendC::Hardware::L1) {
        return lib::MATMUL_IN_L1;
    }
    return position == TPosition::CO1 ? lib::MATMUL_IN_L0C : lib::MATMUL_IN_GM;
}

constexpr int32_t batch_order_of(LayoutMode layout)
{
    if (layout == LayoutMode::BSNGD) {
        return lib::MATMUL_BSNGD;
    }
    return layout == LayoutMode::SBNGD ? lib::MATMUL_SBNGD : lib::MATMUL_BNGSD;
}

template <class Type, class = const TPosition> constexpr bool is_sparse = false;
template <class Type> inline constexpr bool is_sparse<Type, decltype(Type::indexPosition)> = true;

template <class Type> constexpr lib::MatmulType type_of()
{
    static_assert(Type::format == CubeFormat::ND || format_of(Type::format) != lib::MATMUL_ND,
                  "on arch 2201 a CubeFormat is ND, NZ, ND_ALIGN, VECTOR or SCALAR");
    static_assert(place_of(Type::pos) == lib::MATMUL_IN_GM || Type::format == CubeFormat::NZ ||
                      Type::format == CubeFormat::VECTOR,
                  "a MatmulType in TSCM or CO1 must be CubeFormat::NZ");
    return {dtype_of<typename Type::T>(), format_of(Type::format), Type::isTrans, place_of(Type::pos)};
}

template <class A_TYPE, class B_TYPE, class C_TYPE, class BIAS_TYPE, const auto &MM_CFG, class Policy> struct product {
    using A = A_TYPE;
    using B = B_TYPE;
    using C = C_TYPE;
    using Bias = BIAS_TYPE;
    static constexpr const auto &constants = MM_CFG;
    static constexpr MatmulConfig options = config_of(MM_CFG);
    static constexpr bool is_integer = is_one_of<typename A::T, int8_t, int4b_t>;
    static constexpr bool shares_both = A::ibShare && B::ibShare;

    static_assert(is_same<typename A::T, typename B::T> && !is_same<typename A::T, int32_t>,
                  "on arch 2201 A and B have one type: half, bfloat16_t, float, int8_t or int4b_t");
    static_assert(is_integer ? is_one_of<typename C::T, int32_t, half, int8_t>
                             : is_one_of<typename C::T, float, half, bfloat16_t, int8_t>,
                  "integers give a C of int32_t, half or int8_t, and others one of float, half, bfloat16_t or int8_t");
    static_assert(B::format == CubeFormat::ND || B::format == CubeFormat::NZ, "B must be CubeFormat::ND or NZ");
    static_assert(place_of(C::pos) != lib::MATMUL_IN_L1 || sizeof(typename C::T) == 2,
                  "aicsim has a C in TSCM only of half or bfloat16_t");
    static_assert(!options.isEnableChannelSplit || (C::format == CubeFormat::NZ && is_same<typename C::T, float>),
                  "isEnableChannelSplit is for a C of float in NZ");
    static_assert(!options.doSpecialMDL, "aicsim lacks doSpecialMDL: use MDL");
    static_assert(!options.enableStaticPadZeros, "aicsim lacks enableStaticPadZeros");
    static_assert(!options.intraBlockPartSum, "arch 2201 lacks intraBlockPartSum");
    static_assert(!options.isCO1Shared, "arch 2201 lacks isCO1Shared");
    static_assert(!options.enableRelu, "arch 2201 lacks enableRelu");
    static_assert(!options.enableL1BankConflictOptimise, "arch 2201 lacks enableL1BankConflictOptimise");

    static constexpr int32_t kept()
    {
        if (Policy::keeps_a) {
            return lib::MATMUL_A;
        }
        if (!options.doIBShareNorm || A::ibShare == B::ibShare) {
            return lib::MATMUL_NEITHER;
        }
        return A::ibShare ? lib::MATMUL_A : lib::MATMUL_B;
    }

    static constexpr lib::MatmulConfig config = {
        .a = type_of<A>(),
        .b = type_of<B>(),
        .c = type_of<C>(),
        .bias_dtype = dtype_of<typename Bias::T>(),
        .schedule = options.doMultiDataLoad ? lib::MATMUL_MDL : lib::MATMUL_NORM,
        // The vendor's page rules the unit flag out while the fixpipe splits channels.
        .unit_flag = options.enUnitFlag && !options.isEnableChannelSplit,
        .triangle = Policy::triangle,
        .channel_split = options.isEnableChannelSplit,
        .intrinsics_check = options.intrinsicsCheck,
        .sparse = is_sparse<B>,
        .partial_output = options.isPartialOutput,
        .staggers_k = options.enableKdimReorderLoad && options.doMultiDataLoad,
        .preloaded = options.doMTE2Preload,
        .kept = kept(),
    };
};

} // namespace aicsim::mm
