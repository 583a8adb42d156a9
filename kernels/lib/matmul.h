// The Matmul object: one core's tile of C = A x B + bias, scheduled by a TCubeTiling. Call it on a cube core.
//
//     Matmul mm;
//     matmul_init(&mm, &pipe, &tiling, &config);
//     matmul_set_tensor_a(&mm, a);
//     matmul_set_tensor_b(&mm, b);
//     matmul_iterate_all(&mm, c, MATMUL_PLAIN);   // or: while (matmul_iterate(&mm)) matmul_get_tensor_c(&mm, c, ...);
//     matmul_end(&mm);
//     tpipe_destroy(&pipe);
//
// It trusts its tiling: lib/matmul_check.h is for the host step to make sure of it.
#ifndef AICSIM_LIB_MATMUL_H
#define AICSIM_LIB_MATMUL_H

#include "lib/matmul_block.h"
#include "lib/matmul_order.h"
#include "lib/tiling_data.h"

// How a block is written. The last two may be combined.
enum {
    MATMUL_PLAIN = 0,      // to its place in C
    MATMUL_SEQUENTIAL = 1, // as a matrix of its own, as wide and as high as the block
    MATMUL_ATOMIC_ADD = 2, // added to what is there
};

static __aicore__ inline void matmul_init_operand(MatmulOperand *operand, const TCubeTiling *tiling,
                                                  const MatmulConfig *config, bool is_b)
{
    const MatmulType *type = is_b ? &config->b : &config->a;
    operand->layout = is_b ? matmul_layout_b(tiling, config) : matmul_layout_a(tiling, config);
    operand->use = matmul_l1_use(tiling, config, is_b);
    operand->in_l1 = type->position == MATMUL_IN_L1;
    operand->k_in_rows = is_b ? !type->transposed : type->transposed;
    operand->whole_panels = config->schedule == MATMUL_MDL;
    operand->base = is_b ? tiling->baseN : tiling->baseM;
    operand->base_k = tiling->baseK;
    operand->extent = is_b ? tiling->singleCoreN : tiling->singleCoreM;
    operand->k = tiling->singleCoreK;
    operand->row_unit = matmul_outer_unit(type->dtype, operand->k_in_rows);
    bool pads_c = is_b && operand->k_in_rows && config->c.format == MATMUL_NZ && config->c.position == MATMUL_IN_GM;
    operand->zero_unit = pads_c ? matmul_output_c0(config) : 1;
    bool is_grouped = is_b == (tiling->iterateOrder == 0);
    operand->group_blocks = !is_grouped ? 1 : is_b ? tiling->stepN : tiling->stepM;
    operand->group_k_steps = (int32_t)ceil_div(tiling->singleCoreK, tiling->baseK);
}

static __aicore__ inline void matmul_init_product(Matmul *mm, MatmulBuffers *buffers, const TCubeTiling *tiling,
                                                  const MatmulConfig *config)
{
    mm->tiling = tiling;
    mm->config = config;
    mm->buffers = buffers;
    mm->iterating = mm->uses_bias = false;
    mm->first_block_row = mm->first_block_column = 0;
    mm->c_layout = matmul_layout_c(tiling, config);
    matmul_init_operand(&mm->a, tiling, config, false);
    matmul_init_operand(&mm->b, tiling, config, true);
}

// The tiling and the config must last as long as the object, and the object until tpipe_destroy. Its buffers come from
// the TPipe when it first computes.
static __aicore__ inline void matmul_init(Matmul *mm, TPipe *pipe, const TCubeTiling *tiling,
                                          const MatmulConfig *config)
{
    aicsim_vendor_step(AICSIM_MATMUL_START);
    asc_set_atomic_none();
    mm->own_buffers.pipe = pipe;
    mm->own_buffers.needs = matmul_needs(tiling, config);
    mm->own_buffers.user = 0;
    matmul_init_product(mm, &mm->own_buffers, tiling, config);
}

// Another product that takes turns with `first` in the same buffers, which grow to suit both.
static __aicore__ inline void matmul_init_sharing(Matmul *mm, Matmul *first, const TCubeTiling *tiling,
                                                  const MatmulConfig *config)
{
    assert(!first->buffers->user && "the objects that share buffers must all be set up before one computes");
    MatmulNeeds needs = matmul_needs(tiling, config);
    matmul_share_needs(&first->buffers->needs, &needs);
    matmul_init_product(mm, first->buffers, tiling, config);
}

// --- The tile. Each of these starts the iteration again. ---

static __aicore__ inline void matmul_restart(Matmul *mm, MatmulL1 *stale)
{
    mm->iterating = false;
    if (mm->buffers->user == mm) {
        matmul_l1_forget(stale);
    }
}

// The first element of the tile's part of A. If it is not set again, what L1 holds of it serves the next tile too.
static __aicore__ inline void matmul_set_tensor_a(Matmul *mm, __gm__ void *a)
{
    mm->a.source = (__gm__ uint8_t *)a;
    matmul_restart(mm, &mm->buffers->a1);
}

static __aicore__ inline void matmul_set_tensor_b(Matmul *mm, __gm__ void *b)
{
    mm->b.source = (__gm__ uint8_t *)b;
    matmul_restart(mm, &mm->buffers->b1);
}

// For an operand whose position is MATMUL_IN_L1. The caller makes MTE1 wait for whatever fills it.
static __aicore__ inline void matmul_set_tensor_a_in_l1(Matmul *mm, LocalTensor a)
{
    mm->a.source_in_l1 = a;
    mm->iterating = false;
}

static __aicore__ inline void matmul_set_tensor_b_in_l1(Matmul *mm, LocalTensor b)
{
    mm->b.source_in_l1 = b;
    mm->iterating = false;
}

static __aicore__ inline void matmul_resize(Matmul *mm, MatmulOperand *operand, MatmulL1 *l1, int32_t extent, int32_t k)
{
    if (operand->extent != extent || operand->k != k) {
        matmul_restart(mm, l1);
    }
    operand->extent = extent;
    operand->k = k;
}

// The size of the tile, where it is not singleCoreM x singleCoreN x singleCoreK.
static __aicore__ inline void matmul_set_tail(Matmul *mm, int32_t m, int32_t n, int32_t k)
{
    assert(m > 0 && n > 0 && k > 0 && k <= mm->tiling->singleCoreK &&
           "a tail is not empty, nor longer than singleCoreK");
    matmul_resize(mm, &mm->a, &mm->buffers->a1, m, k);
    matmul_resize(mm, &mm->b, &mm->buffers->b1, n, k);
    mm->iterating = false;
}

// Makes the triangle count base blocks from here, the tile's place in C, and not from 0.
static __aicore__ inline void matmul_set_first_block(Matmul *mm, int32_t block_row, int32_t block_column)
{
    mm->first_block_row = block_row;
    mm->first_block_column = block_column;
    mm->iterating = false;
}

// --- The epilogue ---

// The bias of the tile's first column, or null for none. It is added only if the tiling's isBias is set.
static __aicore__ inline void matmul_set_bias(Matmul *mm, __gm__ void *bias)
{
    mm->bias = (__gm__ uint8_t *)bias;
    mm->uses_bias = bias && mm->tiling->isBias;
}

// MATMUL_PER_TENSOR: the bits of a float, of which the top 19 count.
static __aicore__ inline void matmul_set_quant_scalar(Matmul *mm, uint64_t scale)
{
    mm->scale = scale | (mm->config->c.dtype == MATMUL_INT8 ? MATMUL_SCALE_SIGNED : 0);
}

// MATMUL_PER_CHANNEL: such a word for each column of the tile. For an int8 C each needs MATMUL_SCALE_SIGNED.
static __aicore__ inline void matmul_set_quant_vector(Matmul *mm, __gm__ void *scales)
{
    mm->scales = (__gm__ uint8_t *)scales;
}

// --- Iterating ---

// The loops are: groups of `step` along one axis; all of the other axis; within the group.
static __aicore__ inline bool matmul_step_blocks(int32_t *grouped, int32_t grouped_count, int32_t step, int32_t *other,
                                                 int32_t other_count)
{
    int32_t group_start = *grouped - *grouped % step, group_end = (int32_t)min_of(group_start + step, grouped_count);
    if (++*grouped < group_end) {
        return true;
    }
    if (++*other < other_count) {
        *grouped = group_start;
        return true;
    }
    *other = 0;
    return *grouped < grouped_count;
}

// Goes to the tile's next base block and computes it, unless the triangle skips it. False after the last.
static __aicore__ inline bool matmul_iterate(Matmul *mm)
{
    const TCubeTiling *tiling = mm->tiling;
    MatmulBlock *block = &mm->block;
    int32_t rows = (int32_t)ceil_div(mm->a.extent, tiling->baseM),
            columns = (int32_t)ceil_div(mm->b.extent, tiling->baseN);
    if (!mm->iterating) {
        block->row = block->column = 0;
        mm->iterating = true;
    } else if (tiling->iterateOrder == 0) {
        mm->iterating = matmul_step_blocks(&block->column, columns, tiling->stepN, &block->row, rows);
    } else {
        mm->iterating = matmul_step_blocks(&block->row, rows, tiling->stepM, &block->column, columns);
    }
    if (!mm->iterating) {
        return false;
    }
    block->m = (int32_t)min_of(tiling->baseM, mm->a.extent - block->row * tiling->baseM);
    block->n = (int32_t)min_of(tiling->baseN, mm->b.extent - block->column * tiling->baseN);
    block->skipped = matmul_skips_block(mm->config->triangle, mm->first_block_row + block->row,
                                        mm->first_block_column + block->column);
    if (!block->skipped) {
        matmul_compute_block(mm);
    }
    return true;
}

static __aicore__ inline int64_t matmul_block_offset_bytes(const Matmul *mm)
{
    return matmul_offset_bytes(mm->c_layout, (int64_t)mm->block.row * mm->a.base,
                               (int64_t)mm->block.column * mm->b.base);
}

// Writes the block that matmul_iterate computed. `c` is the tile's first element or, with MATMUL_SEQUENTIAL, the
// block's.
static __aicore__ inline void matmul_get_tensor_c(Matmul *mm, __gm__ void *c, int32_t how)
{
    if (mm->block.skipped) {
        return;
    }
    __gm__ uint8_t *target = (__gm__ uint8_t *)c;
    MatmulLayout layout = mm->c_layout;
    if (how & MATMUL_SEQUENTIAL) {
        layout = matmul_layout(&mm->config->c, layout.strip, mm->block.m, mm->block.n, mm->block.m);
    } else {
        target += matmul_block_offset_bytes(mm);
    }
    MatmulStore store = matmul_begin_store(mm, layout);
    if (how & MATMUL_ATOMIC_ADD) {
        matmul_start_atomic_add(mm->config->c.dtype);
    }
    matmul_fixpipe_to_gm(target, store, mm->config);
    if (how & MATMUL_ATOMIC_ADD) {
        asc_set_atomic_none();
    }
    matmul_end_store(mm, store);
}

// The same for a C whose position is MATMUL_IN_L1.
static __aicore__ inline void matmul_get_tensor_c_in_l1(Matmul *mm, LocalTensor c)
{
    if (!mm->block.skipped) {
        MatmulStore store = matmul_begin_store(mm, mm->c_layout);
        matmul_fixpipe_to_l1(c + matmul_block_offset_bytes(mm), store, mm->config);
        matmul_end_store(mm, store);
    }
}

// The whole tile. With MATMUL_SEQUENTIAL the blocks follow one another, baseM x baseN elements apart.
static __aicore__ inline void matmul_iterate_all(Matmul *mm, __gm__ void *c, int32_t how)
{
    int64_t step_bytes = how & MATMUL_SEQUENTIAL ? (int64_t)mm->a.base * mm->b.base * mm->c_layout.element_bytes : 0;
    for (__gm__ uint8_t *target = (__gm__ uint8_t *)c; matmul_iterate(mm); target += step_bytes) {
        matmul_get_tensor_c(mm, target, how);
    }
}

// Puts back the cube's mode. The flags that are still set are tpipe_destroy's to take down.
static __aicore__ inline void matmul_end(Matmul *mm)
{
    if (mm->config->hf32) {
        asc_set_fp32_mode();
    }
}

#endif
