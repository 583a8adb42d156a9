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
// Here and in the other matmul_*.h, a "block" is a base block of baseM, baseN or baseK.
// It trusts its tiling: lib/matmul_check.h is for the host step to make sure of it.
#ifndef AICSIM_LIB_MATMUL_H
#define AICSIM_LIB_MATMUL_H

#include "lib/matmul_block.h"
#include "lib/matmul_order.h"
#include "lib/tiling_data.h"

// How a block is written. MATMUL_SEQUENTIAL may be combined with an atomic mode.
enum {
    MATMUL_PLAIN = 0,      // to its place in C
    MATMUL_SEQUENTIAL = 1, // as a matrix of its own, as wide and as high as the block
    MATMUL_ATOMIC_ADD = 2, // added to what is there
    MATMUL_ATOMIC_MAX = 4,
    MATMUL_ATOMIC_MIN = 8,
};

static __aicore__ inline void matmul_describe_operand(MatmulOperand *operand, const TCubeTiling *tiling,
                                                      const MatmulConfig *config, bool is_b)
{
    const MatmulType *type = is_b ? &config->b : &config->a;
    operand->layout = is_b ? matmul_layout_b(tiling, config) : matmul_layout_a(tiling, config);
    operand->use = matmul_l1_use(tiling, config, is_b);
    operand->is_b = is_b;
    operand->in_l1 = type->position == MATMUL_IN_L1;
    operand->k_in_rows = is_b ? !type->transposed : type->transposed;
    operand->whole_panels = config->schedule == MATMUL_MDL;
    operand->base = is_b ? tiling->baseN : tiling->baseM;
    operand->base_k = tiling->baseK;
    operand->row_unit = type->format == MATMUL_VECTOR ? 1 : matmul_outer_unit(type->dtype, operand->k_in_rows);
    bool pads_c = is_b && operand->k_in_rows && config->c.format == MATMUL_NZ && config->c.position == MATMUL_IN_GM;
    operand->zero_unit = pads_c ? matmul_output_c0(config) : 1;
    operand->is_preloaded = operand->whole_panels && config->preloaded == (is_b ? MATMUL_B : MATMUL_A);
    operand->index_rows = (int32_t)round_up(tiling->N, MATMUL_FRACTAL_ROWS);
    operand->group_k_steps = (int32_t)ceil_div(tiling->singleCoreK, tiling->baseK);
}

// For a caller that has changed the tiling or the config, but not what they need of the buffers.
static __aicore__ inline void matmul_describe(Matmul *mm)
{
    mm->c_layout = matmul_layout_c(mm->tiling, mm->config);
    matmul_describe_operand(&mm->a, mm->tiling, mm->config, false);
    matmul_describe_operand(&mm->b, mm->tiling, mm->config, true);
}

static __aicore__ inline void matmul_init_product(Matmul *mm, MatmulBuffers *buffers, const TCubeTiling *tiling,
                                                  const MatmulConfig *config)
{
    __builtin_memset(mm, 0, __builtin_offsetof(Matmul, own_buffers));
    mm->tiling = tiling;
    mm->config = config;
    mm->buffers = buffers;
    mm->a.extent = tiling->singleCoreM;
    mm->b.extent = tiling->singleCoreN;
    mm->a.k = mm->b.k = tiling->singleCoreK;
    matmul_describe(mm);
}

static __aicore__ inline void matmul_init_buffers(MatmulBuffers *buffers, TPipe *pipe)
{
    aicsim_vendor_step(AICSIM_MATMUL_START);
    asc_set_atomic_none();
    buffers->pipe = pipe;
    buffers->is_laid_out = false;
    buffers->user = 0;
}

// The tiling and the config must last as long as the object, and the object until tpipe_destroy. Its buffers come from
// the TPipe when it first computes.
static __aicore__ inline void matmul_init(Matmul *mm, TPipe *pipe, const TCubeTiling *tiling,
                                          const MatmulConfig *config)
{
    matmul_init_buffers(&mm->own_buffers, pipe);
    mm->own_buffers.needs = matmul_needs(tiling, config);
    matmul_init_product(mm, &mm->own_buffers, tiling, config);
}

// Another product that takes turns with `first` in the same buffers, which grow to suit both.
static __aicore__ inline void matmul_init_sharing(Matmul *mm, Matmul *first, const TCubeTiling *tiling,
                                                  const MatmulConfig *config)
{
    assert(!first->buffers->is_laid_out && "the objects that share buffers must all be set up before one computes");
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

// The index of a sparse B at the tile's first column: NZ, in fractals of 16 x 8 bytes.
static __aicore__ inline void matmul_set_sparse_index(Matmul *mm, __gm__ void *index)
{
    mm->b.index = (__gm__ uint8_t *)index;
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

// Makes matmul_iterate add to the block that is in L0C, which has not been written. The unit flag must be off.
static __aicore__ inline void matmul_set_partial_sum(Matmul *mm, bool adds)
{
    mm->adds_to_l0c = adds;
}

// Where matmul_iterate leaves a C whose position is MATMUL_IN_L0C. The caller hands it on to the fixpipe.
static __aicore__ inline void matmul_set_accumulator(Matmul *mm, LocalTensor c)
{
    mm->buffers->accumulator = c;
}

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
    int32_t rows = (int32_t)ceil_div(mm->a.extent, tiling->baseM);
    int32_t columns = (int32_t)ceil_div(mm->b.extent, tiling->baseN);
    bool has_next_step = mm->config->partial_output && (block->k_step + 1) * tiling->baseK < mm->a.k;
    block->k_step = mm->iterating && has_next_step ? block->k_step + 1 : 0;
    if (!mm->iterating) {
        block->row = block->column = 0;
        mm->iterating = true;
    } else if (has_next_step) {
        // The block stays.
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

// Where the present block goes. Moves `*c` to its first element.
static __aicore__ inline MatmulLayout matmul_place_block(const Matmul *mm, __gm__ uint8_t **c, int32_t how)
{
    if (how & MATMUL_SEQUENTIAL) {
        return matmul_layout(&mm->config->c, mm->c_layout.strip, mm->block.m, mm->block.n, mm->block.m);
    }
    *c += matmul_block_offset_bytes(mm);
    return mm->c_layout;
}

static __aicore__ inline void matmul_begin_atomic(const Matmul *mm, int32_t how)
{
    if (how & ~MATMUL_SEQUENTIAL) {
        matmul_start_atomic_add(mm->config->c.dtype); // it sets the type too
    }
    if (how & MATMUL_ATOMIC_MAX) {
        set_atomic_max();
    } else if (how & MATMUL_ATOMIC_MIN) {
        set_atomic_min();
    }
}

static __aicore__ inline void matmul_end_atomic(int32_t how)
{
    if (how & ~MATMUL_SEQUENTIAL) {
        asc_set_atomic_none();
    }
}

// The C++ object lets its caller write a block. True if it did.
#ifndef MATMUL_STORE_BY_CALLER
#define MATMUL_STORE_BY_CALLER(mm, target, store, layout) false
#endif

// Writes the block that matmul_iterate computed. `c` is the tile's first element or, with MATMUL_SEQUENTIAL, the
// block's.
static __aicore__ inline void matmul_get_tensor_c(Matmul *mm, __gm__ void *c, int32_t how)
{
    if (mm->block.skipped) {
        return;
    }
    __gm__ uint8_t *target = (__gm__ uint8_t *)c;
    MatmulLayout layout = matmul_place_block(mm, &target, how);
    MatmulStore store = matmul_begin_store(mm, layout);
    matmul_begin_atomic(mm, how);
    if (!MATMUL_STORE_BY_CALLER(mm, target, store, layout)) {
        matmul_fixpipe_to_gm(target, store, mm->config);
    }
    matmul_end_atomic(how);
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

// Puts back the cube's mode, and forgets what L1 holds. The flags that are still set are tpipe_destroy's to take down.
static __aicore__ inline void matmul_end(Matmul *mm)
{
    if (mm->config->hf32) {
        asc_set_fp32_mode();
    }
    if (mm->buffers->user == mm) {
        matmul_l1_drop_next(&mm->buffers->a1);
        matmul_l1_drop_next(&mm->buffers->b1);
        mm->buffers->user = 0;
    }
}

#endif
