// The cube core's side of a Matmul object: it turns what the setters have gathered into calls of the C library.
#pragma once

#include "ascendc/matmul/arena.h"
#include "ascendc/matmul/types.h"

namespace aicsim::mm
{

struct operand_source {
    uint64_t address; // or the bits of a constant
    bool is_new, is_constant;
};

// All that a kernel sets between two products. It is plain data, since it travels in messages.
struct settings {
    lib::TCubeTiling tiling; // as Init was given it
    lib::MatmulConfig config;
    int32_t m, n, k;
    int32_t whole_m, whole_n, whole_ka, whole_kb, c_columns;
    operand_source a, b;
    uint64_t bias, index, scale, scales;
    uint64_t callback_tiling, callback_data;
    bool scales_are_in_l1;
    bool has_changed, restarts;

    void mark_as_taken()
    {
        has_changed = restarts = a.is_new = b.is_new = false;
    }
};

// Where a result goes.
struct destination {
    uint64_t address;
    int32_t how; // as for matmul_get_tensor_c
    bool is_in_l1;
};

class core
{
  public:
    lib::Matmul object;

    core() = default;
    core(const core &) = delete;

    void init(aicsim_pipe *pipe, const callbacks &functions)
    {
        core_arena.move_into(pipe);
        if (core_arena.buffers.user == &object) {
            core_arena.buffers.user = nullptr;
        }
        callbacks_ = functions;
        tiling_ = {};
        config_ = {};
        is_described_ = false;
    }

    // Takes the room in L1 and L0C that the vendor's Init would.
    void reserve(const settings &wanted)
    {
        const lib::TCubeTiling *tiling = &wanted.tiling;
        const lib::MatmulConfig *config = &wanted.config;
        int64_t l1_bytes = lib::matmul_bias_bytes(tiling, config);
        if (config->a.position != lib::MATMUL_IN_L1) {
            l1_bytes += tiling->depthA1 * lib::matmul_l1_block_bytes(tiling, config, false);
        }
        if (config->b.position != lib::MATMUL_IN_L1) {
            l1_bytes += tiling->depthB1 * lib::matmul_l1_block_bytes(tiling, config, true);
        }
        int64_t l0c_bytes = (tiling->dbL0C == 2 ? 2 : 1) * sizeof(float) * tiling->baseM * tiling->baseN;
        core_arena.reserve(l1_bytes, config->c.position == lib::MATMUL_IN_L0C ? 0 : l0c_bytes);
    }

    // Before each call that computes.
    __attribute__((noinline)) void prepare(const settings &wanted)
    {
        if (wanted.has_changed || !is_described_) {
            describe(wanted);
            take_operands(wanted);
        }
        core_arena.suit(needs_);
    }

    bool iterate(bool adds)
    {
        if (adds && config_.unit_flag) {
            aicsim_stop("range", "matmul-partial-sum", "set enUnitFlag to false",
                        "enPartialSum cannot add to a block in L0C under the unit flag");
        }
        bool is_ours = core_arena.buffers.holds_block && core_arena.buffers.user == &object;
        if (adds && !is_ours && config_.c.position != lib::MATMUL_IN_L0C) {
            aicsim_stop("state", "matmul-partial-sum", "pass false for the first part of the sum",
                        "enPartialSum adds to the block in L0C, and this object has none there");
        }
        lib::matmul_set_partial_sum(&object, adds);
        return lib::matmul_iterate(&object);
    }

    __attribute__((noinline)) void store(destination c)
    {
        if (!is_described_ ||
            !(object.block.skipped || (core_arena.buffers.holds_block && core_arena.buffers.user == &object))) {
            aicsim_stop(
                "state", "matmul-no-block",
                "call GetTensorC once after each Iterate that returns true, before End or another object's product",
                "GetTensorC finds no block of this object in L0C");
        }
        if (c.is_in_l1) {
            order<AscendC::HardEvent::MTE1_FIX>();
            lib::matmul_get_tensor_c_in_l1(&object, c.address);
            order<AscendC::HardEvent::FIX_MTE1>();
        } else {
            lib::matmul_get_tensor_c(&object, (void *)c.address, c.how);
        }
    }

    // Calls `stored` after each block.
    template <class Stored> void iterate_all(destination c, Stored stored)
    {
        int64_t block_bytes = (int64_t)tiling_.baseM * tiling_.baseN * object.c_layout.element_bytes;
        while (iterate(false)) {
            store(c);
            stored();
            c.address += c.how & lib::MATMUL_SEQUENTIAL ? block_bytes : 0;
        }
    }

    void iterate_batch(const lib::MatmulBatch &batch, uint32_t number, destination c)
    {
        lib::matmul_set_partial_sum(&object, false);
        lib::matmul_iterate_batch(&object, &batch, number, (void *)c.address, c.how);
    }

    void end()
    {
        if (is_described_) {
            lib::matmul_end(&object);
            object.iterating = false;
        }
    }

    // IBShare: the other vector core's product has just left the whole of that operand in L1.
    void inherit_kept_operand()
    {
        bool is_b = config_.kept == lib::MATMUL_B;
        lib::MatmulL1 &l1 = is_b ? core_arena.buffers.b1 : core_arena.buffers.a1;
        lib::matmul_take_turn(&object);
        l1.resident_first = 0;
        l1.resident_end = (is_b ? object.b : object.a).use.group_blocks;
    }

    bool keeps_same_operand_as(const core &other) const
    {
        bool is_b = config_.kept == lib::MATMUL_B;
        const lib::MatmulOperand &ours = is_b ? object.b : object.a, &theirs = is_b ? other.object.b : other.object.a;
        return config_.kept != lib::MATMUL_NEITHER && config_.schedule == lib::MATMUL_NORM &&
               are_same_needs(needs_, other.needs_) && ours.source == theirs.source && ours.extent == theirs.extent &&
               ours.k == theirs.k && ours.k_in_rows == theirs.k_in_rows && ours.layout.pitch == theirs.layout.pitch;
    }

  private:
    lib::TCubeTiling tiling_;
    lib::MatmulConfig config_;
    lib::MatmulNeeds needs_;
    callbacks callbacks_;
    bool is_described_ = false;

    // Tilings from before these fields were added leave anything there, and a card runs them.
    static void settle_buffer_counts(lib::TCubeTiling &tiling)
    {
        if ((uint32_t)tiling.dbL0A > 2 || (uint32_t)tiling.dbL0B > 2 || (uint32_t)tiling.dbL0C > 2) {
            aicsim_warn("tiling", "matmul-buffers", NULL,
                        "dbL0A, dbL0B and dbL0C must each be 1 or 2, not %d, %d and %d", tiling.dbL0A, tiling.dbL0B,
                        tiling.dbL0C);
            tiling.dbL0A = tiling.dbL0B = lib::matmul_l0_slots(&tiling);
            tiling.dbL0C = tiling.dbL0C == 2 ? 2 : 1;
        }
    }

    // GetTiling is not told of IBShare, so its depths take no account of the operand that stays whole.
    static void leave_room_for_kept_operand(lib::TCubeTiling &tiling, const lib::MatmulConfig &config)
    {
        if (tiling.baseM <= 0 || tiling.baseN <= 0 || tiling.baseK <= 0) {
            return;
        }
        bool keeps_b = config.kept == lib::MATMUL_B;
        lib::MatmulL1Use kept = lib::matmul_l1_use(&tiling, &config, keeps_b);
        int64_t room_bytes = AscendC::TOTAL_L1_SIZE - kept.resident_blocks * kept.block_bytes -
                             lib::matmul_bias_bytes(&tiling, &config) - lib::matmul_scale_bytes(&tiling, &config);
        int32_t &depth = keeps_b ? tiling.depthA1 : tiling.depthB1;
        depth = lib::min_of(depth, lib::max_of(1, room_bytes / lib::matmul_l1_block_bytes(&tiling, &config, !keeps_b)));
    }

    lib::TCubeTiling tiling_for(const settings &wanted) const
    {
        lib::TCubeTiling tiling = wanted.tiling;
        const lib::MatmulConfig &config = wanted.config;
        bool reads_l1 = config.a.position == lib::MATMUL_IN_L1 || config.b.position == lib::MATMUL_IN_L1;
        settle_buffer_counts(tiling);
        tiling.M = wanted.whole_m;
        tiling.N = wanted.whole_n;
        tiling.Ka = wanted.whole_ka;
        tiling.Kb = wanted.whole_kb;
        tiling.singleCoreM = wanted.m;
        tiling.singleCoreN = wanted.n;
        bool needs_exact_k =
            reads_l1 || config.kept != lib::MATMUL_NEITHER || wanted.k <= 0 || config.schedule == lib::MATMUL_MDL;
        tiling.singleCoreK = needs_exact_k ? wanted.k : lib::max_of(tiling.singleCoreK, wanted.k);
        if (!wanted.bias && !tiling_.isBias) {
            tiling.isBias = 0; // constant tilings claim a bias that they leave no room for
        }
        if (config.kept != lib::MATMUL_NEITHER && config.schedule == lib::MATMUL_MDL) {
            tiling.iterateOrder = 1;
        } else if (config.kept != lib::MATMUL_NEITHER) {
            leave_room_for_kept_operand(tiling, config);
        }
        return tiling;
    }

    void describe(const settings &wanted)
    {
        lib::TCubeTiling tiling = tiling_for(wanted);
        bool is_resized = tiling.singleCoreM != tiling_.singleCoreM || tiling.singleCoreN != tiling_.singleCoreN;
        tiling_.singleCoreM = tiling.singleCoreM;
        tiling_.singleCoreN = tiling.singleCoreN;
        bool is_other = !is_described_ || __builtin_memcmp(&tiling, &tiling_, sizeof tiling) != 0 ||
                        __builtin_memcmp(&wanted.config, &config_, sizeof config_) != 0;
        if (is_other || is_resized) {
            tiling_ = tiling;
            config_ = wanted.config;
            judge(wanted);
            needs_ = lib::matmul_needs(&tiling_, &config_);
            if (!is_described_) {
                lib::matmul_init_product(&object, &core_arena.buffers, &tiling_, &config_);
            }
            lib::matmul_describe(&object);
            is_described_ = true;
        }
        if (is_other && core_arena.buffers.user == &object && !core_arena.buffers.holds_block) {
            core_arena.buffers.user = nullptr; // so that it sets the cube's modes again, and trusts nothing in L1
        }
        tiling.N = wanted.c_columns > 0 ? wanted.c_columns : tiling.N;
        object.c_layout = lib::matmul_layout_c(&tiling, &config_);
        if (config_.a.format == lib::MATMUL_VECTOR && object.a.in_l1) {
            object.a.layout.pitch = 1;
        }
    }

    void judge(const settings &wanted) const
    {
        if (const char *reason = aicsim_judge_tiling(&wanted.tiling, &tiling_, &config_)) {
            aicsim_stop("tiling", "matmul", NULL, "the TCubeTiling is illegal: %s", reason);
        }
        bool is_scaled = config_.c.dtype == lib::MATMUL_INT8 ||
                         (lib::matmul_is_integer(config_.a.dtype) && config_.c.dtype == lib::MATMUL_FP16);
        if (is_scaled && config_.scale == lib::MATMUL_NO_SCALE) {
            aicsim_stop("state", "matmul-scale", "call SetQuantScalar or SetQuantVector first",
                        "this type of C is made with a scale, and the object has none");
        }
    }

    void take_source(lib::MatmulOperand &operand, lib::MatmulL1 &l1, operand_source source, const char *setter)
    {
        if (!source.address && !source.is_constant && !operand.loader) {
            aicsim_stop("state", "matmul-operand", NULL, "the object computes before %s has given it a matrix", setter);
        }
        operand.source = (uint8_t *)source.address;
        operand.source_in_l1 = source.address;
        operand.is_constant = source.is_constant;
        operand.constant_bits = (uint32_t)source.address;
        if (source.is_new) {
            lib::matmul_restart(&object, &l1);
        }
    }

    void take_operands(const settings &wanted)
    {
        callbacks_.tiling = wanted.callback_tiling;
        callbacks_.data = wanted.callback_data;
        object.a.loader = callbacks_.copy_a ? &callbacks_ : nullptr;
        object.b.loader = callbacks_.copy_b ? &callbacks_ : nullptr;
        object.writer = callbacks_.copy_out ? &callbacks_ : nullptr;
        take_source(object.a, core_arena.buffers.a1, wanted.a, "SetTensorA");
        take_source(object.b, core_arena.buffers.b1, wanted.b, "SetTensorB");
        if (config_.sparse && !wanted.index) {
            aicsim_stop("state", "matmul-operand", NULL, "a sparse B needs SetSparseIndex");
        }
        object.b.index = (uint8_t *)wanted.index;
        if (wanted.restarts) {
            lib::matmul_set_tail(&object, wanted.m, wanted.n, wanted.k);
        }
        lib::matmul_set_bias(&object, (void *)wanted.bias);
        lib::matmul_set_quant_scalar(&object, wanted.scale);
        lib::matmul_set_quant_vector(&object, (void *)wanted.scales);
        object.scales_in_l1 = wanted.scales_are_in_l1 ? wanted.scales : 0;
    }
};

template <class Operand>
bool load_by_callback(const Operand *operand, uint64_t target, int32_t block, int32_t step, int32_t outer, int32_t k)
{
    const auto *user = (const callbacks *)operand->loader;
    if (!user) {
        return false;
    }
    uint32_t size_bytes = operand->use.block_bytes * operand->use.panel_outer * operand->use.panel_k;
    if (operand->is_b) {
        callbacks::tensor panel({target, size_bytes, (uint8_t)TPosition::B1});
        user->copy_b(panel, operand->source, step, block, k, outer, user->tiling, user->data);
    } else {
        callbacks::tensor panel({target, size_bytes, (uint8_t)TPosition::A1});
        user->copy_a(panel, operand->source, block, step, outer, k, user->tiling, user->data);
    }
    return true;
}

// The lengths and gaps are those of Fixpipe in bursts: each burst is a strip of 16 columns.
template <class Object, class Store, class Layout>
bool store_by_callback(const Object *object, uint8_t *target, Store store, Layout layout)
{
    const auto *user = (const callbacks *)object->writer;
    if (!user) {
        return false;
    }
    constexpr uint32_t row_blocks = AscendC::BLOCK_CUBE * sizeof(float) / AscendC::ONE_BLK_SIZE;
    uint32_t nz_gap_blocks = (layout.pitch - store.m) * layout.strip * layout.element_bytes / AscendC::ONE_BLK_SIZE;
    AscendC::DataCopyOutParams params = {
        .cBurstNum = (uint16_t)AscendC::DivCeil(store.n, AscendC::BLOCK_CUBE),
        .burstLen = (uint16_t)(store.m * row_blocks),
        .srcStride = (uint16_t)((AscendC::AlignUp(store.m, AscendC::BLOCK_CUBE) - store.m) * row_blocks),
        .dstStride = store.to_nd ? layout.pitch : nz_gap_blocks,
        .oriNSize = (uint16_t)store.n,
        .enUnitFlag = store.unit_flag != 0,
        .quantScalar = object->scale,
        .cbufWorkspaceAddr = object->scales_in_l1,
    };
    callbacks::tensor block({store.source, (uint32_t)object->buffers->needs.l0c.slot_bytes, (uint8_t)TPosition::CO1});
    user->copy_out(target, block, &params, user->tiling, user->data);
    return true;
}

} // namespace aicsim::mm
