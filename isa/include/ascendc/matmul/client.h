// Matmul in a mixed kernel: the vector cores call it, and each call that computes is a message to the cube core.
#pragma once

#include "ascendc/copies.h"
#include "ascendc/matmul/server.h"

namespace aicsim::mm
{

template <class Product, class Callbacks> class remote_object : public setters<Product, true>
{
    using base = setters<Product, true>;
    using base::options, base::settings_;
    using Global = AscendC::GlobalTensor<typename base::DstT>;
    using Local = AscendC::LocalTensor<typename base::DstT>;

    static_assert(Product::C::pos != TPosition::CO1, "a C in CO1 needs ASCENDC_CUBE_ONLY");

  public:
    using typename base::DstT;
    static constexpr callbacks functions = Callbacks::functions;
    static constexpr bool has_two_masters = false;

    void join(int number, const TCubeTiling *tiling, AscendC::TPipe *)
    {
        number_ = number;
        this->SetSubBlockIdx(AscendC::GetSubBlockIdx());
        Init(tiling);
    }

    void Init(const TCubeTiling *cubeTiling, AscendC::TPipe * = nullptr)
    {
        this->take_tiling(cubeTiling);
    }

    template <class T> void SetWorkspace(const AscendC::GlobalTensor<T> &addr)
    {
        workspace_ = pointer_as<DstT>(addr);
    }

    template <class T> void SetWorkspace(const T *addr, int)
    {
        workspace_ = (DstT *)addr;
    }

    // Without `sync` the first call has all the blocks written to the workspace, one after the other.
    template <bool sync = true> bool Iterate(bool enPartialSum = false)
    {
        static_assert(options.scheduleType == ScheduleType::INNER_PRODUCT,
                      "ScheduleType::OUTER_PRODUCT needs ASCENDC_CUBE_ONLY");
        static_assert(!Product::shares_both, "with IBShare on A and B, use IterateAll");
        blocks_begun_ = settings_.restarts ? 0 : blocks_begun_;
        if (blocks_begun_ == block_count() && blocks_begun_ > 0) {
            return false;
        }
        runs_ahead_ = !sync && (workspace_ || Product::C::pos != TPosition::GM);
        if (!runs_ahead_) {
            send({.head = {order_kind::ITERATE}, .adds = enPartialSum}, true);
        } else if (blocks_begun_ == 0) {
            results_taken_ = 0;
            send({.head = {order_kind::ITERATE_ALL}, .replies_to_each = true, .c = in_workspace(true)}, false);
        }
        blocks_begun_++;
        return ASCEND_IS_AIV;
    }

    template <bool sync = true> void GetTensorC(const Global &gm, uint8_t enAtomic = 0, bool enSequentialWrite = false)
    {
        if (runs_ahead_) {
            aicsim_stop("state", "matmul-async", "take the block into UB, or with GetTensorC() from the workspace",
                        "after Iterate<false> the blocks go to the workspace, so GetTensorC cannot send one to GM");
        }
        get_block({(uint64_t)pointer(gm), how_to_write(enAtomic, enSequentialWrite)}, sync);
    }

    template <bool sync = true, bool doPad = false>
    void GetTensorC(const Local &c, uint8_t enAtomic = 0, bool enSequentialWrite = false, uint32_t height = 0,
                    uint32_t width = 0, uint32_t srcGap = 0, uint32_t dstGap = 0)
    {
        Global block;
        if (runs_ahead_) {
            block = GetTensorC<false>();
        } else {
            destination target = destination_of(c, enAtomic, enSequentialWrite);
            get_block(target, true);
            if (target.is_in_l1) {
                return;
            }
            block.SetGlobalBuffer((DstT *)target.address);
        }
        if constexpr (doPad) {
            uint8_t padding = AscendC::AlignUp(width, count_of<DstT>(AscendC::ONE_BLK_SIZE)) - width;
            AscendC::DataCopyPad(c, block, AscendC::DataCopyParams(height, width * sizeof(DstT), srcGap, dstGap),
                                 AscendC::DataCopyPadParams(true, 0, padding, 0));
            core_mailbox.is_fetching = true;
        } else {
            fetch(c, block, runs_ahead_ || enSequentialWrite ? block_elements() : c.GetSize());
        }
        WaitGetTensorC();
    }

    template <bool sync = true>
    void GetTensorC(const Global &gm, const Local &co2Local, uint8_t enAtomic = 0, bool enSequentialWrite = false)
    {
        GetTensorC<true>(gm, enAtomic, enSequentialWrite);
        fetch(co2Local, gm, enSequentialWrite ? block_elements() : co2Local.GetSize());
        WaitGetTensorC();
    }

    template <bool sync = true> Global GetTensorC(uint8_t = 0, bool = false)
    {
        if (!runs_ahead_ || results_taken_ == block_count()) {
            aicsim_stop("state", "matmul-async", NULL,
                        "no block is on its way to the workspace: Iterate<false> makes %u, and %u are taken",
                        runs_ahead_ ? block_count() : 0, results_taken_);
        }
        return await_result(results_taken_ * block_elements(), block_elements());
    }

    void AsyncGetTensorC(const Local &c)
    {
        fetch(c, GetTensorC<false>(), block_elements());
    }

    void WaitGetTensorC()
    {
        order<AscendC::HardEvent::MTE2_V>();
    }

    template <bool sync = true>
    void IterateAll(const Global &gm, uint8_t enAtomic = 0, bool enSequentialWrite = false, bool waitIterateAll = false,
                    bool fakeMsg = false)
    {
        iterate_all({(uint64_t)pointer(gm), how_to_write(enAtomic, enSequentialWrite)}, sync, waitIterateAll, fakeMsg);
    }

    template <bool sync = true> void IterateAll(const Local &ubCmatrix, uint8_t enAtomic = 0)
    {
        destination target = destination_of(ubCmatrix, enAtomic, false);
        require_sync_for_ub(sync || target.is_in_l1);
        iterate_all(target, sync, false, false);
        fetch_whole(ubCmatrix, target);
    }

    void WaitIterateAll()
    {
        await_reply();
    }

    template <bool sync = true, bool waitIterateBatch = false>
    void IterateBatch(const Global &gm, uint32_t batchA, uint32_t batchB, bool enSequentialWrite,
                      uint32_t matrixStrideA = 0, uint32_t matrixStrideB = 0, uint32_t = 0, bool enPartialSum = false,
                      uint8_t enAtomic = 0)
    {
        iterate_batches({(uint64_t)pointer(gm), how_to_write(enAtomic, enSequentialWrite)},
                        this->batch_of(batchA, batchB, matrixStrideA, matrixStrideB, enPartialSum), 1, sync,
                        waitIterateBatch);
    }

    template <bool sync = true>
    void IterateBatch(const Local &ubCmatrix, uint32_t batchA, uint32_t batchB, bool enSequentialWrite,
                      uint32_t matrixStrideA = 0, uint32_t matrixStrideB = 0, uint32_t = 0, bool enPartialSum = false,
                      uint8_t enAtomic = 0)
    {
        static_assert(place_of(Product::C::pos) != lib::MATMUL_IN_L1, "aicsim lacks a batch with C in TSCM");
        require_sync_for_ub(sync);
        destination target = destination_of(ubCmatrix, enAtomic, enSequentialWrite);
        iterate_batches(target, this->batch_of(batchA, batchB, matrixStrideA, matrixStrideB, enPartialSum), 1, true,
                        false);
        fetch_whole(ubCmatrix, target);
    }

    template <bool sync = true, bool waitIterateBatch = false>
    void IterateNBatch(uint32_t batchLoop, uint32_t batchA, uint32_t batchB, bool enSequentialWrite,
                       uint32_t matrixStrideA = 0, uint32_t matrixStrideB = 0, uint32_t = 0, bool enPartialSum = false,
                       uint8_t enAtomic = 0)
    {
        static_assert(options.isNBatch, "IterateNBatch needs isNBatch in the MatmulConfig");
        destination target = {in_workspace(false).address, how_to_write(enAtomic, enSequentialWrite)};
        results_taken_ = 0;
        iterate_batches(target, this->batch_of(batchA, batchB, matrixStrideA, matrixStrideB, enPartialSum), batchLoop,
                        sync, waitIterateBatch, !sync && !waitIterateBatch);
    }

    void WaitIterateBatch()
    {
        await_reply();
    }

    template <bool sync = true> Global GetBatchTensorC(uint32_t batchA, uint32_t batchB, bool = false)
    {
        uint32_t matrices = matrices_of_c(batchA, batchB);
        int64_t offset_bytes = lib::matmul_stack_offset_bytes(stack_of_c(), results_taken_ * matrices);
        return await_result(offset_bytes / sizeof(DstT), matrices * settings_.m * settings_.n);
    }

    // In UB the matrices lie as they do in the workspace.
    template <bool sync = true> void GetBatchTensorC(const Local &c, uint32_t batchA, uint32_t batchB, bool = false)
    {
        Global first = GetBatchTensorC(batchA, batchB);
        lib::MatmulStack stack = stack_of_c();
        uint64_t batch_bytes = matrices_of_c(batchA, batchB) * stack.step_bytes;
        if (batch_order_of(Product::C::layout) == lib::MATMUL_BNGSD) {
            fetch(c, first, batch_bytes / sizeof(DstT));
        } else {
            uint16_t gap_blocks = (stack.layout.pitch * sizeof(DstT) - batch_bytes) / AscendC::ONE_BLK_SIZE;
            AscendC::DataCopy(
                c, first,
                AscendC::DataCopyParams(settings_.m, batch_bytes / AscendC::ONE_BLK_SIZE, gap_blocks, gap_blocks));
            core_mailbox.is_fetching = true;
        }
        WaitGetTensorC();
    }

    template <bool sync = true, class... Arguments> auto GetBatchC(const Arguments &...arguments)
    {
        return GetBatchTensorC<sync>(arguments...);
    }

    void End()
    {
        if (ASCEND_IS_AIV && is_open_) {
            product_order order = {.head = {order_kind::END}, .object = number_};
            core_mailbox.post(order);
        }
        is_open_ = false;
        this->note_end();
    }

  private:
    int32_t number_ = -1;
    DstT *workspace_ = nullptr;
    uint32_t blocks_begun_ = 0, results_taken_ = 0;
    bool runs_ahead_ = false, is_open_ = false;

    uint32_t block_elements() const
    {
        return settings_.tiling.baseM * settings_.tiling.baseN;
    }

    uint32_t block_count() const
    {
        const lib::TCubeTiling &tiling = settings_.tiling;
        if (tiling.baseM <= 0 || tiling.baseN <= 0 || tiling.baseK <= 0) {
            return 0; // the cube core says what is wrong
        }
        int64_t k_steps = options.isPartialOutput ? lib::ceil_div(settings_.k, tiling.baseK) : 1;
        return lib::ceil_div(settings_.m, tiling.baseM) * lib::ceil_div(settings_.n, tiling.baseN) * k_steps;
    }

    lib::MatmulStack stack_of_c() const
    {
        return lib::matmul_output_stack(&settings_.tiling, &settings_.config, batch_order_of(Product::C::layout),
                                        settings_.m, settings_.n);
    }

    uint32_t matrices_of_c(uint32_t batchA, uint32_t batchB) const
    {
        return lib::max_of(1, lib::max_of(batchA, batchB) / this->batch_of(batchA, batchB, 0, 0, false).products_per_c);
    }

    destination in_workspace(bool is_sequential) const
    {
        if (!workspace_) {
            aicsim_stop("state", "matmul-workspace", "call SetWorkspace first",
                        "this call leaves its results in a workspace, and the object has none");
        }
        return {(uint64_t)workspace_, how_to_write(0, is_sequential)};
    }

    static destination destination_of(const Local &c, uint8_t enAtomic, bool enSequentialWrite)
    {
        if (base::is_in_l1(c) != (place_of(Product::C::pos) == lib::MATMUL_IN_L1)) {
            aicsim_stop("range", "matmul-position", NULL, "C is a tensor in %s, but its MatmulType says %s",
                        name_of(position(c)), name_of(Product::C::pos));
        }
        if (base::is_in_l1(c)) {
            return {(uint64_t)pointer(c), lib::MATMUL_PLAIN, true};
        }
        return {(uint64_t)core_mailbox.mirror_of(pointer(c)), how_to_write(enAtomic, enSequentialWrite)};
    }

    static void require_sync_for_ub(bool sync)
    {
        if (!sync) {
            aicsim_stop("range", "matmul-async", "write to GM, or leave sync true",
                        "a call that does not wait cannot fill a tensor in UB");
        }
    }

    static void fetch(const Local &c, const Global &from, uint32_t count)
    {
        if ASCEND_IS_AIV {
            core_mailbox.fetch(pointer(c), pointer(from), lib::min_of(count, c.GetSize()) * sizeof(DstT));
        }
    }

    void fetch_whole(const Local &c, destination target)
    {
        if (ASCEND_IS_AIV && !target.is_in_l1) {
            if (c.GetSize() < (uint64_t)settings_.m * settings_.n) {
                aicsim_stop("bounds", "matmul-result", NULL, "C is %d x %d, and its tensor in UB has %u elements",
                            settings_.m, settings_.n, c.GetSize());
            }
            core_mailbox.fetch(pointer(c), (void *)target.address, c.GetLength());
            WaitGetTensorC();
        }
    }

    void await_reply()
    {
        if ASCEND_IS_AIV {
            aicsim_await_reply(number_);
        }
    }

    Global await_result(uint64_t offset, uint64_t count)
    {
        if (results_taken_++ < MOST_REPLIES) {
            await_reply();
        }
        Global result;
        result.SetGlobalBuffer(workspace_ + offset, count);
        return result;
    }

    __attribute__((noinline)) void send(product_order order, bool needs_end)
    {
        if ASCEND_IS_AIC {
            aicsim_error("unsupported", "wrong-core",
                         "call REGIST_MATMUL_OBJ first, or define ASCENDC_CUBE_ONLY before lib/matmul_intf.h",
                         "in a mixed kernel the vector cores call a Matmul object; on this cube core the card would "
                         "silently do nothing");
            return;
        }
        if (number_ < 0) {
            aicsim_stop("state", "matmul-unregistered", "name it in REGIST_MATMUL_OBJ",
                        "the cube core does not know this Matmul object");
        }
        this->note_product(needs_end);
        is_open_ = needs_end;
        order.object = number_;
        order.wanted = settings_;
        if (order.is_fake || (order.head.kind == order_kind::GET_BLOCK && settings_.restarts)) {
            order.wanted.has_changed = false; // those are for the next product
        } else {
            settings_.mark_as_taken();
        }
        core_mailbox.post(order);
    }

    void send_and_wait(const product_order &order, bool needs_end, bool sync)
    {
        send(order, needs_end);
        if (sync) {
            await_reply();
            core_mailbox.server_may_read = false;
        }
    }

    void get_block(destination c, bool sync)
    {
        send_and_wait({.head = {order_kind::GET_BLOCK},
                       .wants_reply = sync,
                       .is_last_block = blocks_begun_ == block_count(),
                       .c = c},
                      true, sync);
    }

    void iterate_all(destination c, bool sync, bool will_wait, bool is_fake)
    {
        send_and_wait({.head = {order_kind::ITERATE_ALL},
                       .wants_reply = sync || will_wait,
                       .is_fake = is_fake,
                       .is_for_both = Product::shares_both,
                       .c = c},
                      sync && !is_fake, sync);
    }

    void iterate_batches(destination c, const lib::MatmulBatch &batch, uint32_t count, bool sync, bool will_wait,
                         bool replies_to_each = false)
    {
        send_and_wait({.head = {order_kind::BATCH},
                       .wants_reply = sync || will_wait,
                       .replies_to_each = replies_to_each,
                       .c = c,
                       .batch = batch,
                       .batch_count = count},
                      false, sync);
    }
};

} // namespace aicsim::mm
