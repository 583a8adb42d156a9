// The setters that the Matmul tiling classes share, and GetTiling.
#pragma once

#include "kernel_tiling/kernel_tiling.h"
#include "tiling/matmul/settings.h"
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
        settings_.a = {pos, type, dataType, isTrans};
        return 0;
    }

    int32_t SetBType(TPosition pos, CubeFormat type, DataType dataType, bool isTrans = false)
    {
        settings_.b = {pos, type, dataType, isTrans};
        return 0;
    }

    int32_t SetCType(TPosition pos, CubeFormat type, DataType dataType)
    {
        settings_.c = {pos, type, dataType, false};
        return 0;
    }

    int32_t SetBiasType(TPosition, CubeFormat, DataType dataType)
    {
        settings_.bias_type = dataType;
        return 0;
    }

    int32_t SetDequantType(DequantType dequantType)
    {
        settings_.dequant_type = dequantType;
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
        settings_.is_sparse = isSparseIn;
        return 0;
    }

    int32_t SetMadType(MatrixMadType madType)
    {
        settings_.mad_type = madType;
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
        settings_.ub_bytes = part_of(whole_ub_bytes_, ubSize);
        return 0;
    }

    int32_t SetTraverse(MatrixTraverse traverse)
    {
        settings_.params.traverse = traverse;
        return 0;
    }

    int32_t SetDoubleBuffer(bool a, bool b, bool c, bool, bool = true, bool = true)
    {
        settings_.doubles_a = a;
        settings_.doubles_b = b;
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
        MatrixTraverse earlier = settings_.params.traverse;
        settings_.params = configParams;
        settings_.params.traverse = configParams.traverse == MatrixTraverse::NOSET ? earlier : configParams.traverse;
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
    aicsim::lib::MatmulChip whole_chip_;
    int64_t whole_ub_bytes_;
    aicsim::planning::Settings settings_;

    static int64_t part_of(int64_t whole_bytes, int32_t given_bytes)
    {
        return given_bytes < 0 ? whole_bytes : std::min<int64_t>(whole_bytes, given_bytes);
    }

    int32_t set_layout(size_t offset_bytes, const int32_t (&axes)[5])
    {
        memcpy(reinterpret_cast<char *>(&request_.fixed) + offset_bytes, axes, sizeof axes);
        return 0;
    }

    bool plan(aicsim::lib::MatmulVerdict &verdict)
    {
        aicsim::planning::Request request = aicsim::planning::complete_request(request_, settings_);
        aicsim::lib::matmul_require(&verdict, settings_.mad_type != MatrixMadType::MXMODE, "arch 2201 lacks MXMODE");
        if (!aicsim::planning::search(request, tiling_, cut_, verdict)) {
            return false;
        }
        const Tiling &whole = request_.fixed;
        tiling_.M = whole.M > 0 ? whole.M : request.axes[0].extent;
        tiling_.N = whole.N > 0 ? whole.N : request.axes[1].extent;
        tiling_.Ka = whole.Ka > 0 ? whole.Ka : request.axes[2].extent;
        tiling_.Kb = whole.Kb > 0 ? whole.Kb : request.axes[2].extent;
        tiling_.depthA1 = settings_.doubles_a ? tiling_.depthA1 : tiling_.stepM * tiling_.stepKa;
        tiling_.depthB1 = settings_.doubles_b ? tiling_.depthB1 : tiling_.stepN * tiling_.stepKb;
        bool has_pins = aicsim::planning::apply_pins(tiling_);
        tiling_.depthBL1CacheUB = aicsim::lib::matmul_signature(&tiling_);
        if (has_pins) {
            tiling_.depthBL1CacheUB ^= 1; // a checksum that is off tells the report that the user changed the choice
        }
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
