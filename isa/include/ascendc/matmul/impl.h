// MatmulImpl: the Matmul object for code that runs on the cube core itself.
#pragma once

#include "ascendc/cube/core.h"
#include "ascendc/matmul/setters.h"

namespace aicsim::mm
{

template <class Product, class Callbacks> class local_object : public setters<Product, false>
{
    using base = setters<Product, false>;
    using base::options, base::settings_;

  public:
    using typename base::DstT;

    void Init(const TCubeTiling *cubeTiling, AscendC::TPipe *tpipe = nullptr)
    {
        vendor_code priced;
        this->take_tiling(cubeTiling);
        if (on_cube_core()) {
            core_.init(&(tpipe ? tpipe : GetTPipePtr())->pipe_, Callbacks::functions);
            core_.reserve(settings_);
            has_init_ = true;
        }
    }

    template <bool sync = true> bool Iterate(bool enPartialSum = false)
    {
        static_assert(options.scheduleType == ScheduleType::INNER_PRODUCT,
                      "aicsim has ScheduleType::OUTER_PRODUCT only for IterateAll");
        static_assert(Product::C::pos != TPosition::CO1, "a C in CO1 takes Iterate(enPartialSum, tensor)");
        vendor_code priced;
        return begin_product(true) && core_.iterate(enPartialSum);
    }

    template <bool sync = true, class T> bool Iterate(bool enPartialSum, const AscendC::LocalTensor<T> &localCmatrix)
    {
        static_assert(Product::C::pos == TPosition::CO1, "Iterate into a tensor needs a C in TPosition::CO1");
        vendor_code priced;
        if (!begin_product(true)) {
            return false;
        }
        require_memory(localCmatrix, TPosition::CO1, "localCmatrix");
        lib::matmul_set_accumulator(&core_.object, (uint64_t)pointer(localCmatrix));
        return core_.iterate(enPartialSum);
    }

    template <bool sync = true, class Tensor>
    void GetTensorC(const Tensor &c, uint8_t enAtomic = 0, bool enSequentialWrite = false)
    {
        vendor_code priced;
        if (is_on_right_core()) {
            if (settings_.has_changed && !settings_.restarts) {
                take_settings(); // such as the scales for this block
            }
            core_.store(destination_of(c, enAtomic, enSequentialWrite));
        }
    }

    template <bool sync = true, class Tensor>
    void IterateAll(const Tensor &c, uint8_t enAtomic = 0, bool enSequentialWrite = false, bool waitIterateAll = false,
                    bool fakeMsg = false)
    {
        (void)waitIterateAll; // the fixpipe's own order is all that a cube core can wait for
        vendor_code priced;
        if (!fakeMsg && begin_product(sync)) {
            core_.iterate_all(destination_of(c, enAtomic, enSequentialWrite), [] {});
        }
    }

    void SetBatchNum(int32_t batchA, int32_t batchB)
    {
        batch_a_ = batchA;
        batch_b_ = batchB;
    }

    void IterateBatch(const AscendC::GlobalTensor<DstT> &gm, bool enPartialSum, uint8_t enAtomic,
                      bool enSequentialWrite, uint32_t matrixStrideA = 0, uint32_t matrixStrideB = 0, uint32_t = 0)
    {
        vendor_code priced;
        if (begin_product(false)) {
            const lib::TCubeTiling &tiling = settings_.tiling;
            bool is_plain = Product::A::layout == LayoutMode::NORMAL;
            uint32_t a_count = is_plain ? tiling.ALayoutInfoB : tiling.BatchNum;
            uint32_t b_count = is_plain ? tiling.BLayoutInfoB : tiling.BatchNum;
            lib::MatmulBatch batch = this->batch_of(batch_a_ ? batch_a_ : a_count, batch_b_ ? batch_b_ : b_count,
                                                    matrixStrideA, matrixStrideB, enPartialSum);
            core_.iterate_batch(batch, 0, destination_of(gm, enAtomic, enSequentialWrite));
        }
    }

    void End()
    {
        vendor_code priced;
        this->note_end();
        if ASCEND_IS_AIC {
            core_.end();
        }
    }

  private:
    core core_;
    int32_t batch_a_ = 0, batch_b_ = 0;
    bool has_init_ = false;

    bool is_on_right_core() const
    {
        if (!on_cube_core()) {
            aicsim_error(
                "unsupported", "wrong-core", "put it under `if ASCEND_IS_AIC`",
                "this Matmul object computes on a cube core; on this vector core the card would silently do nothing");
            return false;
        }
        if (!has_init_) {
            aicsim_stop("state", "matmul-unregistered", "call REGIST_MATMUL_OBJ or Init first",
                        "this Matmul object has no tiling yet");
        }
        return true;
    }

    void take_settings()
    {
        core_.prepare(settings_);
        settings_.mark_as_taken();
    }

    AICSIM_CALL bool begin_product(bool needs_end)
    {
        if (!is_on_right_core() || ASCEND_IS_AIV) {
            return false;
        }
        this->note_product(needs_end);
        take_settings();
        return true;
    }

    static destination destination_of(const AscendC::GlobalTensor<DstT> &gm, uint8_t enAtomic, bool enSequentialWrite)
    {
        return {(uint64_t)pointer(gm), how_to_write(enAtomic, enSequentialWrite), false};
    }

    static destination destination_of(const AscendC::LocalTensor<DstT> &tensor, uint8_t, bool)
    {
        if (!base::is_in_l1(tensor) || place_of(Product::C::pos) != lib::MATMUL_IN_L1) {
            base::refuse_ub();
        }
        return {(uint64_t)pointer(tensor), lib::MATMUL_PLAIN, true};
    }
};

} // namespace aicsim::mm

namespace AscendC
{

template <class A_TYPE, class B_TYPE, class C_TYPE, class BIAS_TYPE = C_TYPE, const auto &MM_CFG = CFG_NORM,
          class MM_CB = MatmulCallBackFunc<>, MATMUL_POLICY_DEFAULT_OF(MatmulPolicy)>
class MatmulImpl : public aicsim::mm::local_object<
                       aicsim::mm::product<A_TYPE, B_TYPE, C_TYPE, BIAS_TYPE, MM_CFG, MATMUL_POLICY<MM_CFG>>, MM_CB>
{
};

} // namespace AscendC
