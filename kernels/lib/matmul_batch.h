// Batches of products for the Matmul object. Each product is the object's present tile, and the tiling's LayoutInfo
// fields say how the matrices of a batch lie in memory.
#ifndef AICSIM_LIB_MATMUL_BATCH_H
#define AICSIM_LIB_MATMUL_BATCH_H

#include "lib/matmul.h"

// The order of the axes. S and D are the rows and columns of one matrix as it is stored, and B, N and G count matrices.
enum { MATMUL_BNGSD, MATMUL_BSNGD, MATMUL_SBNGD };

typedef struct {
    int32_t a_order, b_order, c_order;
    int32_t a_count, b_count;   // one divides the other, and each matrix of the smaller serves neighbouring products
    int32_t a_stride, b_stride; // for MATMUL_BNGSD: the elements from one matrix to the next, or 0 if they adjoin
    int32_t products_per_c;     // neighbouring products that are added into one matrix of C: at least 1
    bool shares_bias;
} MatmulBatch;

typedef struct {
    MatmulLayout layout;
    int64_t neighbours; // matrices that are `step_bytes` apart, before the next B starts
    int64_t step_bytes, group_bytes;
} MatmulStack;

// `axes` are B, S, N, G and D, and `packed` is one matrix of `rows` x `columns` by itself.
static __aicore__ inline MatmulStack matmul_stack(int32_t order, const int32_t *axes, MatmulLayout packed, int32_t rows,
                                                  int32_t columns, int32_t stride)
{
    int64_t b = axes[0], s = axes[1], heads = (int64_t)axes[2] * axes[3];
    MatmulStack stack = {packed, INT32_MAX, (int64_t)stride * packed.element_bytes, 0};
    if (order == MATMUL_BNGSD) {
        if (stride == 0) {
            stack.step_bytes = packed.strip == 0 ? matmul_offset_bytes(packed, rows, 0)
                                                 : matmul_offset_bytes(packed, 0, round_up(columns, packed.strip));
        }
        return stack;
    }
    int64_t d = packed.pitch == columns ? axes[4] : round_up(axes[4], MATMUL_BLOCK_BYTES / packed.element_bytes);
    stack.neighbours = order == MATMUL_BSNGD ? heads : b * heads;
    stack.layout.pitch = (int32_t)(stack.neighbours * d);
    stack.step_bytes = d * packed.element_bytes;
    stack.group_bytes = s * stack.neighbours * stack.step_bytes;
    return stack;
}

static __aicore__ inline int64_t matmul_stack_offset_bytes(MatmulStack stack, int64_t matrix)
{
    return matrix / stack.neighbours * stack.group_bytes + matrix % stack.neighbours * stack.step_bytes;
}

static __aicore__ inline MatmulStack matmul_input_stack(const MatmulOperand *operand, const MatmulType *type,
                                                        int32_t order, const int32_t *axes, int32_t stride)
{
    int32_t rows = operand->k_in_rows ? operand->k : operand->extent;
    int32_t columns = operand->k_in_rows ? operand->extent : operand->k;
    int32_t padded_rows = type->format == MATMUL_NZ ? (int32_t)round_up(rows, MATMUL_FRACTAL_ROWS) : rows;
    return matmul_stack(order, axes, matmul_input_layout(type, false, padded_rows, columns, rows), rows, columns,
                        stride);
}

static __aicore__ inline MatmulStack matmul_output_stack(const TCubeTiling *t, const MatmulConfig *config,
                                                         int32_t order, int32_t m, int32_t n)
{
    const int32_t axes[] = {t->CLayoutInfoB, t->CLayoutInfoS1, t->CLayoutInfoN, t->CLayoutInfoG, t->CLayoutInfoS2};
    return matmul_stack(order, axes, matmul_layout(&config->c, matmul_output_c0(config), m, n, m), m, n, 0);
}

static __aicore__ inline void matmul_move_operand(Matmul *mm, MatmulOperand *operand, MatmulL1 *l1,
                                                  const MatmulOperand *first, int64_t offset_bytes)
{
    if (operand->in_l1) {
        operand->source_in_l1 = first->source_in_l1 + offset_bytes;
    } else if (operand->source != first->source + offset_bytes) {
        operand->source = first->source + offset_bytes;
        matmul_restart(mm, l1);
    }
}

// Batch `number` of those that follow one another from the matrices that were set, and from `c`.
static __aicore__ inline void matmul_iterate_batch(Matmul *mm, const MatmulBatch *batch, int64_t number, __gm__ void *c,
                                                   int32_t how)
{
    const TCubeTiling *t = mm->tiling;
    const int32_t a_axes[] = {t->ALayoutInfoB, t->ALayoutInfoS, t->ALayoutInfoN, t->ALayoutInfoG, t->ALayoutInfoD};
    const int32_t b_axes[] = {t->BLayoutInfoB, t->BLayoutInfoS, t->BLayoutInfoN, t->BLayoutInfoG, t->BLayoutInfoD};
    const MatmulOperand a = mm->a, b = mm->b;
    const MatmulLayout c_layout = mm->c_layout;
    __gm__ uint8_t *const bias = mm->bias;
    const bool uses_bias = mm->uses_bias;
    MatmulStack a_stack = matmul_input_stack(&a, &mm->config->a, batch->a_order, a_axes, batch->a_stride);
    MatmulStack b_stack = matmul_input_stack(&b, &mm->config->b, batch->b_order, b_axes, batch->b_stride);
    MatmulStack c_stack = matmul_output_stack(t, mm->config, batch->c_order, a.extent, b.extent);
    int64_t count = max_of(batch->a_count, batch->b_count);
    int64_t bias_step_bytes = batch->shares_bias ? 0 : (int64_t)b.extent * matmul_dtype_bytes(mm->config->bias_dtype);

    mm->a.layout = a_stack.layout;
    mm->b.layout = b_stack.layout;
    mm->c_layout = c_stack.layout;
    matmul_take_turn(mm);
    for (int64_t product = number * count; product < (number + 1) * count; product++) {
        int64_t result = product / batch->products_per_c;
        bool adds = product % batch->products_per_c != 0;
        matmul_move_operand(mm, &mm->a, &mm->buffers->a1, &a,
                            matmul_stack_offset_bytes(a_stack, product * batch->a_count / count));
        matmul_move_operand(mm, &mm->b, &mm->buffers->b1, &b,
                            matmul_stack_offset_bytes(b_stack, product * batch->b_count / count));
        mm->bias = bias + result * bias_step_bytes;
        mm->uses_bias = uses_bias && !adds;
        if (adds) {
            asc_sync_pipe(PIPE_FIX);
        }
        matmul_iterate_all(mm, (__gm__ uint8_t *)c + matmul_stack_offset_bytes(c_stack, result),
                           adds ? how | MATMUL_ATOMIC_ADD : how);
    }
    mm->a = a;
    mm->b = b;
    mm->c_layout = c_layout;
    mm->bias = bias;
    mm->uses_bias = uses_bias;
    matmul_restart(mm, &mm->buffers->a1);
    matmul_restart(mm, &mm->buffers->b1);
}

#endif
