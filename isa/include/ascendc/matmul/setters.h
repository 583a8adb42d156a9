// What Matmul and MatmulImpl have in common: the calls that only note something for the next product.
#pragma once

#include "ascendc/matmul/core.h"
#include "ascendc/matmul/mailbox.h"

namespace aicsim::mm
{

// The object whose last product has had no End, and the line of that product.
__BLOCK_LOCAL__ inline const void *unended_object;
__BLOCK_LOCAL__ inline uint32_t unended_site;

__attribute__((noinline, cold)) inline void warn_of_missing_end(const char *before)
{
    uint32_t own_site = aicsim_act_for(unended_site);
    aicsim_warn("state", "matmul-end", "call End() after the object's last product",
                "this product of a Matmul object has no End before %s", before);
    aicsim_act_for(own_site);
}

AICSIM_CALL int32_t how_to_write(uint8_t enAtomic, bool enSequentialWrite)
{
    if (enAtomic > 3) {
        aicsim_stop("range", "matmul-atomic", NULL, "enAtomic is %d, and must be 0, or 1 to 3 for add, max and min",
                    enAtomic);
    }
    return (enAtomic > 0 ? lib::MATMUL_ATOMIC_ADD << (enAtomic - 1) : 0) |
           (enSequentialWrite ? lib::MATMUL_SEQUENTIAL : 0);
}

template <class Product, bool is_client> class setters
{
  public:
    using SrcAT = typename Product::A::T;
    using SrcBT = typename Product::B::T;
    using SrcT = SrcAT;
    using DstT = typename Product::C::T;
    using BiasT = typename Product::Bias::T;
    using L0cT = typename AscendC::GetMmDstType<SrcAT>::Type;

    ~setters()
    {
        if (unended_object == this) {
            warn_of_missing_end("the object's life ends");
            unended_object = nullptr;
        }
    }

    void SetOrgShape(int orgM, int orgN, int orgK)
    {
        SetOrgShape(orgM, orgN, orgK, orgK);
    }

    void SetOrgShape(int orgM, int orgN, int orgKa, int orgKb, int orgKc = 0)
    {
        settings &next = changed();
        next.whole_m = orgM;
        next.whole_n = orgN;
        next.whole_ka = orgKa;
        next.whole_kb = orgKb;
        next.c_columns = orgKc;
    }

    void SetSingleShape(int singleM, int singleN, int singleK)
    {
        SetTail(singleM, singleN, singleK);
    }

    void SetTail(int tailM = -1, int tailN = -1, int tailK = -1)
    {
        settings &next = restarted();
        next.m = tailM == -1 ? next.m : tailM;
        next.n = tailN == -1 ? next.n : tailN;
        next.k = tailK == -1 ? next.k : tailK;
    }

    void SetTensorA(const AscendC::GlobalTensor<SrcAT> &gm, bool isTransposeA = false)
    {
        set_input<typename Product::A>(settings_.a, settings_.config.a, (uint64_t)pointer(gm), false, isTransposeA);
    }

    void SetTensorA(const AscendC::LocalTensor<SrcAT> &leftMatrix, bool isTransposeA = false)
    {
        set_input<typename Product::A>(settings_.a, settings_.config.a, address_for_cube(leftMatrix),
                                       is_in_l1(leftMatrix), isTransposeA);
    }

    void SetTensorA(SrcAT aScalar)
    {
        restarted().a = constant_source(aScalar);
    }

    void SetTensorB(const AscendC::GlobalTensor<SrcBT> &gm, bool isTransposeB = false)
    {
        set_input<typename Product::B>(settings_.b, settings_.config.b, (uint64_t)pointer(gm), false, isTransposeB);
    }

    void SetTensorB(const AscendC::LocalTensor<SrcBT> &rightMatrix, bool isTransposeB = false)
    {
        set_input<typename Product::B>(settings_.b, settings_.config.b, address_for_cube(rightMatrix),
                                       is_in_l1(rightMatrix), isTransposeB);
    }

    void SetTensorB(SrcBT bScalar)
    {
        restarted().b = constant_source(bScalar);
    }

    void SetSparseIndex(const AscendC::GlobalTensor<uint8_t> &indexGlobal)
    {
        static_assert(is_sparse<typename Product::B>, "SetSparseIndex needs a B of SparseMatmulType");
        restarted().index = (uint64_t)pointer(indexGlobal);
        settings_.b.is_new = true;
    }

    void SetBias(const AscendC::GlobalTensor<BiasT> &biasGlobal)
    {
        set_bias((uint64_t)pointer(biasGlobal));
    }

    void SetBias(const AscendC::LocalTensor<BiasT> &inputBias)
    {
        static_assert(place_of(Product::Bias::pos) != lib::MATMUL_IN_L1, "arch 2201 lacks a bias in TSCM");
        set_bias(address_for_cube(inputBias));
    }

    void DisableBias()
    {
        changed().bias = 0;
    }

    void ClearBias()
    {
        DisableBias();
    }

    void SetQuantScalar(uint64_t quantScalar)
    {
        set_scale_kind(lib::MATMUL_PER_TENSOR);
        settings_.scale = quantScalar;
    }

    void SetQuantVector(const AscendC::GlobalTensor<uint64_t> &quantTensor)
    {
        set_scale_kind(lib::MATMUL_PER_CHANNEL);
        settings_.scales = (uint64_t)pointer(quantTensor);
        settings_.scales_are_in_l1 = false;
    }

    void SetQuantVector(const AscendC::LocalTensor<uint64_t> &quantTensor)
    {
        set_scale_kind(lib::MATMUL_PER_CHANNEL);
        settings_.scales = address_for_cube(quantTensor);
        settings_.scales_are_in_l1 = is_in_l1(quantTensor);
    }

    void SetHF32(bool enableHF32 = false, int32_t transMode = 0)
    {
        changed().config.hf32 = enableHF32 && is_same<SrcAT, float>;
        settings_.config.hf32_rounding = transMode;
    }

    void SetUserDefInfo(uint64_t tilingPtr)
    {
        changed().callback_tiling = tilingPtr;
    }

    void SetSelfDefineData(uint64_t dataPtr)
    {
        changed().callback_data = dataPtr;
    }

    // Arch 2201 takes no room in UB for a product.
    void SetLocalWorkspace(const AscendC::LocalTensor<uint8_t> &)
    {
    }

    void SetSubBlockIdx(uint8_t subBlockIdx)
    {
        sub_block_ = subBlockIdx;
    }

    uint8_t GetSubBlockIdx() const
    {
        return sub_block_;
    }

  protected:
    static constexpr MatmulConfig options = Product::options;
    static constexpr bool is_scaled = is_same<DstT, int8_t> || (Product::is_integer && is_same<DstT, half>);

    settings settings_ = {.config = Product::config};
    uint8_t sub_block_ = 0;

    void take_tiling(const TCubeTiling *given)
    {
        TCubeTiling tiling = with_constants(given ? *given : TCubeTiling(), Product::constants);
        settings &next = restarted();
        next.tiling = __builtin_bit_cast(lib::TCubeTiling, tiling);
        next.a.is_new = next.b.is_new = true;
        SetSingleShape(tiling.singleCoreM, tiling.singleCoreN, tiling.singleCoreK);
        if (given) {
            SetOrgShape(tiling.M, tiling.N, tiling.Ka, tiling.Kb);
        } else {
            SetOrgShape(tiling.singleCoreM, tiling.singleCoreN, tiling.singleCoreK);
        }
    }

    // Every call that computes begins here.
    void note_product(bool needs_end)
    {
        if (unended_object && unended_object != this) {
            warn_of_missing_end("another object computes in the same buffers");
        }
        unended_object = needs_end && options.enableEnd ? this : nullptr;
        unended_site = aicsim_site();
    }

    void note_end()
    {
        if (unended_object == this) {
            unended_object = nullptr;
        }
    }

    lib::MatmulBatch batch_of(uint32_t batchA, uint32_t batchB, uint32_t strideA, uint32_t strideB,
                              bool enPartialSum) const
    {
        using A = typename Product::A;
        static_assert(A::layout != LayoutMode::NONE && Product::B::layout != LayoutMode::NONE,
                      "a batch needs a LayoutMode in the MatmulType of A and of B");
        static_assert(!options.doMultiDataLoad && !is_same<SrcAT, int4b_t>,
                      "a batch needs the Norm template, and no int4b_t");
        if (batchA == 0 || batchB == 0 || (batchA % batchB != 0 && batchB % batchA != 0)) {
            aicsim_stop("range", "matmul-batch", NULL,
                        "batchA is %u and batchB is %u, and one must be a multiple of the other", batchA, batchB);
        }
        if (enPartialSum) {
            aicsim_stop("unsupported", "matmul-batch", "add the batches with enAtomic",
                        "aicsim lacks enPartialSum for a batch");
        }
        const lib::TCubeTiling &tiling = settings_.tiling;
        bool sums_groups = A::layout != LayoutMode::NORMAL && tiling.CLayoutInfoG == 1;
        int64_t groups = lib::max_of(1, lib::max_of(tiling.ALayoutInfoG, tiling.BLayoutInfoG));
        return {.a_order = batch_order_of(A::layout),
                .b_order = batch_order_of(Product::B::layout),
                .c_order = batch_order_of(Product::C::layout),
                .a_count = (int32_t)batchA,
                .b_count = (int32_t)batchB,
                .a_stride = (int32_t)strideA,
                .b_stride = (int32_t)strideB,
                .products_per_c = sums_groups ? (int32_t)groups : 1,
                .shares_bias = !options.isBiasBatch};
    }

    template <class T> static bool is_in_l1(const AscendC::LocalTensor<T> &tensor)
    {
        return memory(tensor) == AscendC::Hardware::L1;
    }

    [[noreturn]] static void refuse_ub()
    {
        aicsim_stop("range", "matmul-position",
                    "pass a GlobalTensor, or use Matmul with REGIST_MATMUL_OBJ from a vector core",
                    "on a cube core a Matmul object reaches only GM and L1, and this tensor is in neither");
    }

  private:
    settings &changed()
    {
        settings_.has_changed = true;
        return settings_;
    }

    settings &restarted()
    {
        settings_.restarts = true;
        return changed();
    }

    template <class T> static uint64_t address_for_cube(const AscendC::LocalTensor<T> &tensor)
    {
        if constexpr (is_client && ASCEND_IS_AIV) {
            if (!is_in_l1(tensor)) {
                return (uint64_t)core_mailbox.stage(pointer(tensor), tensor.GetLength());
            }
        } else if (ASCEND_IS_AIC && !is_in_l1(tensor)) {
            refuse_ub();
        }
        return (uint64_t)pointer(tensor);
    }

    template <class Type>
    void set_input(operand_source &source, lib::MatmulType &type, uint64_t address, bool in_l1, bool is_transposed)
    {
        // The page asks for ISTRANS with every type, but the vendor's own samples do without it for 16 bits.
        if (is_transposed && !Type::isTrans && sizeof(typename Type::T) != 2) {
            aicsim_warn(
                "range", "matmul-transpose", "set ISTRANS in the MatmulType",
                "the matrix is given as transposed and its MatmulType is not, so a card may compute wrong values");
        }
        restarted();
        source = {address, true, false};
        type.transposed = is_transposed;
        type.position = in_l1 ? lib::MATMUL_IN_L1 : lib::MATMUL_IN_GM;
    }

    template <class T> static operand_source constant_source(T value)
    {
        static_assert(is_one_of<T, half, float>, "a scalar stands for a matrix only as half or float");
        const T word[] = {value, value};
        uint32_t bits = 0;
        __builtin_memcpy(&bits, word, sizeof bits);
        return {bits, true, true};
    }

    void set_bias(uint64_t address)
    {
        bool fits = Product::is_integer ? is_same<BiasT, int32_t> : is_one_of<BiasT, half, float>;
        if (!fits && settings_.tiling.isBias) {
            aicsim_stop("range", "matmul-bias", NULL,
                        "on arch 2201 a bias is int32_t for integers, and otherwise half or float");
        }
        changed().bias = options.enableSetBias ? address : 0;
    }

    // Other types of C take no scale, and a card ignores it too.
    void set_scale_kind(int32_t kind)
    {
        changed().config.scale = is_scaled ? kind : lib::MATMUL_NO_SCALE;
    }
};

} // namespace aicsim::mm
