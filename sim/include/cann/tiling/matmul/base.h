// The setters that the Matmul tiling classes share, and GetTiling.
#pragma once

#include "kernel_tiling/kernel_tiling.h"
#include "tiling/matmul/options.h"
#include "tiling/matmul/search.h"
#include "tiling/matmul/tiling_data.h"

namespace matmul_tiling
{

class MatmulApiTilingBase
{
  public:
    MatmulApiTilingBase() : MatmulApiTilingBase(*platform_ascendc::PlatformAscendCManager::GetInstance())
    {
    }

    explicit MatmulApiTilingBase(const platform_ascendc::PlatformAscendC &ascendcPlatform)
        : whole_chip_(aicsim::lib::matmul_chip(ascendcPlatform.Platform())),
          whole_ub_bytes_((int64_t)aicsim_get_core_mem_size(ascendcPlatform.Platform(), AICSIM_MEM_UB))
    {
        const aicsim::lib::MatmulConfig plain = {};
        request_.fixed = aicsim::lib::matmul_request(&plain, 0, 0, 0).tiling;
        SetBufferSpace();
    }

    // The rates, which it lacks, are those of the run's chip.
    explicit MatmulApiTilingBase(const PlatformInfo &platform) : MatmulApiTilingBase()
    {
        whole_chip_.l1_bytes = (int64_t)platform.l1Size;
        whole_chip_.l0a_bytes = (int64_t)platform.l0ASize;
        whole_chip_.l0b_bytes = (int64_t)platform.l0BSize;
        whole_chip_.l0c_bytes = (int64_t)platform.l0CSize;
        whole_ub_bytes_ = (int64_t)platform.ubSize;
        SetBufferSpace();
    }

    virtual ~MatmulApiTilingBase() = default;

    int32_t SetAType(TPosition pos, CubeFormat type, DataType dataType, bool isTrans = false)
    {
        a_ = {pos, type, dataType, isTrans};
        return 0;
    }

    int32_t SetBType(TPosition pos, CubeFormat type, DataType dataType, bool isTrans = false)
    {
        b_ = {pos, type, dataType, isTrans};
        return 0;
    }

    int32_t SetCType(TPosition pos, CubeFormat type, DataType dataType)
    {
        c_ = {pos, type, dataType, false};
        return 0;
    }

    int32_t SetBiasType(TPosition, CubeFormat, DataType dataType)
    {
        bias_type_ = dataType;
        return 0;
    }

    int32_t SetDequantType(DequantType dequantType)
    {
        dequant_type_ = dequantType;
        return 0;
    }

    int32_t EnableBias(bool isBiasIn = false)
    {
        request_.fixed.isBias = isBiasIn;
        return 0;
    }

    int32_t SetBias(bool isBiasIn = false)
    {
        return EnableBias(isBiasIn);
    }

    int32_t SetSparse(bool isSparseIn = false)
    {
        is_sparse_ = isSparseIn;
        return 0;
    }

    int32_t SetMadType(MatrixMadType madType)
    {
        mad_type_ = madType;
        return 0;
    }

    int32_t SetShape(int32_t m, int32_t n, int32_t k)
    {
        set_axes(&Axis::extent, m, n, k);
        return 0;
    }

    int32_t SetOrgShape(int32_t orgMIn, int32_t orgNIn, int32_t orgKIn)
    {
        return SetOrgShape(orgMIn, orgNIn, orgKIn, orgKIn);
    }

    int32_t SetOrgShape(int32_t orgMIn, int32_t orgNIn, int32_t orgKaIn, int32_t orgKbIn)
    {
        request_.fixed.M = orgMIn;
        request_.fixed.N = orgNIn;
        request_.fixed.Ka = orgKaIn;
        request_.fixed.Kb = orgKbIn;
        return 0;
    }

    int32_t SetALayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d)
    {
        return set_layout(offsetof(Tiling, ALayoutInfoB), {b, s, n, g, d});
    }

    int32_t SetBLayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d)
    {
        return set_layout(offsetof(Tiling, BLayoutInfoB), {b, s, n, g, d});
    }

    int32_t SetCLayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d)
    {
        return set_layout(offsetof(Tiling, CLayoutInfoB), {b, s, n, g, d});
    }

    int32_t SetBatchInfoForNormal(int32_t batchA, int32_t batchB, int32_t m, int32_t n, int32_t k)
    {
        SetALayout(batchA, m, 1, 1, k);
        SetBLayout(batchB, n, 1, 1, k);
        SetCLayout(std::max(batchA, batchB), m, 1, 1, n);
        return SetBatchNum(std::max(batchA, batchB));
    }

    int32_t SetBatchNum(int32_t batch)
    {
        request_.fixed.BatchNum = batch;
        return 0;
    }

    int32_t SetFixSplit(int32_t baseMIn = -1, int32_t baseNIn = -1, int32_t baseKIn = -1)
    {
        set_axes(&Axis::base, baseMIn, baseNIn, baseKIn);
        return 0;
    }

    int32_t SetSplitRange(int32_t maxBaseM = -1, int32_t maxBaseN = -1, int32_t maxBaseK = -1, int32_t minBaseM = -1,
                          int32_t minBaseN = -1, int32_t minBaseK = -1)
    {
        set_axes<Range>(&Axis::bases, {minBaseM, maxBaseM}, {minBaseN, maxBaseN}, {minBaseK, maxBaseK});
        return 0;
    }

    int32_t SetBufferSpace(int32_t l1Size = -1, int32_t l0CSize = -1, int32_t ubSize = -1, int32_t btSize = -1)
    {
        request_.chip = whole_chip_;
        request_.chip.l1_bytes = part_of(whole_chip_.l1_bytes, l1Size);
        request_.chip.l0c_bytes = part_of(whole_chip_.l0c_bytes, l0CSize);
        request_.chip.bias_table_bytes = part_of(whole_chip_.bias_table_bytes, btSize);
        ub_bytes_ = part_of(whole_ub_bytes_, ubSize);
        return 0;
    }

    int32_t SetTraverse(MatrixTraverse traverse)
    {
        params_.traverse = traverse;
        return 0;
    }

    int32_t SetDoubleBuffer(bool a, bool b, bool c, bool, bool = true, bool = true)
    {
        doubles_a_ = a;
        doubles_b_ = b;
        request_.fixed.dbL0C = c ? aicsim::lib::MATMUL_OPEN : 1;
        return 0;
    }

    void SetMatmulConfigParams(int32_t mmConfigTypeIn = 1, bool enableL1CacheUBIn = false,
                               ScheduleType scheduleTypeIn = ScheduleType::INNER_PRODUCT,
                               MatrixTraverse traverseIn = MatrixTraverse::NOSET, bool enVecND2NZIn = false)
    {
        SetMatmulConfigParams({mmConfigTypeIn, enableL1CacheUBIn, scheduleTypeIn, traverseIn, enVecND2NZIn});
    }

    void SetMatmulConfigParams(const MatmulConfigParams &configParams)
    {
        MatrixTraverse earlier = params_.traverse;
        params_ = configParams;
        params_.traverse = configParams.traverse == MatrixTraverse::NOSET ? earlier : configParams.traverse;
    }

    int32_t GetBaseM() const
    {
        return tiling_.baseM;
    }

    int32_t GetBaseN() const
    {
        return tiling_.baseN;
    }

    int32_t GetBaseK() const
    {
        return tiling_.baseK;
    }

    bool EnableL1BankConflictOptimise() const
    {
        return false; // arch 2201 lacks it
    }

    int64_t GetTiling(optiling::TCubeTiling &tiling)
    {
        return write_tiling(tiling);
    }

    int64_t GetTiling(AscendC::tiling::TCubeTiling &tiling)
    {
        return write_tiling(tiling);
    }

  protected:
    using Tiling = aicsim::lib::TCubeTiling;
    using Axis = aicsim::planning::Axis;
    using Range = aicsim::planning::Range;

    aicsim::planning::Request request_ = {};
    aicsim::planning::Cut cut_ = {};
    Tiling tiling_ = {};

    template <class T> void set_axes(T Axis::*field, T m, T n, T k)
    {
        request_.axes[0].*field = m;
        request_.axes[1].*field = n;
        request_.axes[2].*field = k;
    }

  private:
    struct Operand {
        TPosition position = TPosition::GM;
        CubeFormat format = CubeFormat::ND;
        DataType type = DataType::DT_FLOAT16;
        bool is_transposed = false;
    };

    aicsim::lib::MatmulChip whole_chip_;
    int64_t whole_ub_bytes_, ub_bytes_ = 0;
    Operand a_, b_, c_;
    DataType bias_type_ = DataType::DT_FLOAT;
    DequantType dequant_type_ = DequantType::SCALAR;
    MatrixMadType mad_type_ = MatrixMadType::NORMAL;
    MatmulConfigParams params_;
    bool is_sparse_ = false, doubles_a_ = true, doubles_b_ = true;

    static int64_t part_of(int64_t whole_bytes, int32_t given_bytes)
    {
        return given_bytes < 0 ? whole_bytes : std::min<int64_t>(whole_bytes, given_bytes);
    }

    int32_t set_layout(size_t offset_bytes, const int32_t (&axes)[5])
    {
        memcpy(reinterpret_cast<char *>(&request_.fixed) + offset_bytes, axes, sizeof axes);
        return 0;
    }

    // -1 for one that arch 2201 lacks.
    static int32_t dtype_of(DataType type)
    {
        using namespace aicsim::lib;
        const std::map<DataType, int32_t> dtypes = {
            {DataType::DT_FLOAT16, MATMUL_FP16}, {DataType::DT_BF16, MATMUL_BF16}, {DataType::DT_BFLOAT16, MATMUL_BF16},
            {DataType::DT_FLOAT, MATMUL_FP32},   {DataType::DT_INT8, MATMUL_INT8}, {DataType::DT_INT32, MATMUL_INT32},
            {DataType::DT_INT4, MATMUL_INT4}};
        return dtypes.count(type) ? dtypes.at(type) : -1;
    }

    static aicsim::lib::MatmulType type_of(const Operand &operand)
    {
        using namespace aicsim::lib;
        aicsim::lib::MatmulType type = {dtype_of(operand.type), MATMUL_ND, operand.is_transposed, MATMUL_IN_GM};
        if (operand.position == TPosition::TSCM) {
            type.position = MATMUL_IN_L1;
        }
        if (operand.format == CubeFormat::NZ || operand.position == TPosition::TSCM) {
            type.format = MATMUL_NZ;
        } else if (operand.format == CubeFormat::VECTOR || operand.format == CubeFormat::SCALAR) {
            type.format = MATMUL_VECTOR;
        }
        return type;
    }

    // The planner knows fewer mixes of types than the vendor, and only their sizes matter here.
    aicsim::lib::MatmulConfig config() const
    {
        using namespace aicsim::lib;
        aicsim::lib::MatmulConfig config = {};
        config.a = type_of(a_);
        config.b = type_of(b_);
        config.c = type_of(c_);
        config.c.position = MATMUL_IN_GM;
        int32_t input = config.a.dtype, &output = config.c.dtype;
        if (!matmul_is_integer(input) && (output == MATMUL_FP16 || output == MATMUL_BF16)) {
            output = input;
        }
        bool has_half_bias = bias_type_ == DataType::DT_FLOAT16 && input == MATMUL_FP16;
        config.bias_dtype = has_half_bias ? MATMUL_FP16 : matmul_accumulator_dtype(input);
        if (output == MATMUL_INT8 || (matmul_is_integer(input) && output == MATMUL_FP16)) {
            config.scale = dequant_type_ == DequantType::TENSOR ? MATMUL_PER_CHANNEL : MATMUL_PER_TENSOR;
        }
        config.schedule = params_.mmConfigType == 0 ? MATMUL_NORM : MATMUL_MDL;
        config.hf32 = mad_type_ == MatrixMadType::HF32 && input == MATMUL_FP32;
        config.sparse = is_sparse_;
        config.intrinsics_check = true; // the kernel's own config settles that
        return config;
    }

    aicsim::planning::Request complete_request() const
    {
        aicsim::planning::Request request = request_;
        Tiling &fixed = request.fixed;
        request.config = config();
        request.keeps_a = params_.scheduleType == ScheduleType::N_BUFFER_33;
        bool c_is_in_ub = c_.position >= TPosition::VECIN && c_.position <= TPosition::VECCALC;
        request.ub_bytes = c_is_in_ub ? std::max<int64_t>(1, ub_bytes_) : 0;
        if (params_.traverse != MatrixTraverse::NOSET) {
            fixed.iterateOrder = params_.traverse == MatrixTraverse::FIRSTN;
        }
        if (params_.scheduleType == ScheduleType::OUTER_PRODUCT) {
            (fixed.iterateOrder == 1 ? fixed.stepM : fixed.stepN) = 2;
            fixed.iterateOrder = fixed.iterateOrder == 1;
            fixed.dbL0C = 2;
        }
        const int32_t whole[] = {fixed.M, fixed.N, std::min(fixed.Ka, fixed.Kb)};
        for (int axis = 0; axis < 3; axis++) {
            Axis &along = request.axes[axis];
            along.extent = along.extent > 0 ? along.extent : whole[axis];
        }
        plan_around_pins(request);
        leave_room_for_operands_in_l1(request);
        return request;
    }

    static void plan_around_pins(aicsim::planning::Request &request)
    {
        Tiling &fixed = request.fixed;
        aicsim::planning::apply_pins(fixed);
        const int32_t tiles[] = {fixed.singleCoreM, fixed.singleCoreN, fixed.singleCoreK};
        const int32_t bases[] = {fixed.baseM, fixed.baseN, fixed.baseK};
        for (int axis = 0; axis < 3; axis++) {
            Axis &along = request.axes[axis];
            along.tile = tiles[axis] > 0 ? tiles[axis] : along.tile;
            along.base = bases[axis] > 0 ? bases[axis] : along.base;
        }
        request.cores = fixed.usedCoreNum > 0 ? fixed.usedCoreNum : request.cores;
    }

    // It counts one of each, though two vector cores may each have their own.
    static void leave_room_for_operands_in_l1(aicsim::planning::Request &request)
    {
        using namespace aicsim::lib;
        int32_t k = request.axes[2].tile > 0 ? request.axes[2].tile : request.axes[2].extent;
        for (int side = 0; side < 2; side++) {
            const aicsim::lib::MatmulType &type = side == 0 ? request.config.a : request.config.b;
            const Axis &along = request.axes[side];
            if (type.position == MATMUL_IN_L1) {
                int64_t size_bytes =
                    matmul_block_bytes(type.dtype, false, along.tile > 0 ? along.tile : along.extent, k);
                request.chip.l1_bytes -= std::min(size_bytes, request.chip.l1_bytes * 3 / 4);
            }
        }
    }

    bool plan(aicsim::lib::MatmulVerdict &verdict)
    {
        aicsim::planning::Request request = complete_request();
        aicsim::lib::matmul_require(&verdict, mad_type_ != MatrixMadType::MXMODE, "arch 2201 lacks MXMODE");
        if (!aicsim::planning::search(request, tiling_, cut_, verdict)) {
            return false;
        }
        const Tiling &whole = request_.fixed;
        tiling_.M = whole.M > 0 ? whole.M : request.axes[0].extent;
        tiling_.N = whole.N > 0 ? whole.N : request.axes[1].extent;
        tiling_.Ka = whole.Ka > 0 ? whole.Ka : request.axes[2].extent;
        tiling_.Kb = whole.Kb > 0 ? whole.Kb : request.axes[2].extent;
        tiling_.depthA1 = doubles_a_ ? tiling_.depthA1 : tiling_.stepM * tiling_.stepKa;
        tiling_.depthB1 = doubles_b_ ? tiling_.depthB1 : tiling_.stepN * tiling_.stepKb;
        bool has_pins = aicsim::planning::apply_pins(tiling_);
        tiling_.depthBL1CacheUB = aicsim::lib::matmul_signature(&tiling_) ^ has_pins;
        return true;
    }

    template <class Target> int64_t write_tiling(Target &target)
    {
        static_assert(sizeof target == sizeof tiling_);
        aicsim::lib::MatmulVerdict verdict = {};
        if (!plan(verdict)) {
            aicsim::lib::matmul_respell_fields(verdict.reason);
            fprintf(stderr, "[WARNING] MatmulApi Tiling: %s\n", verdict.reason);
            return -1;
        }
        memcpy(static_cast<void *>(&target), &tiling_, sizeof tiling_);
        return 0;
    }
};

} // namespace matmul_tiling
