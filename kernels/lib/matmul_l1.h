// How the Matmul object brings A and B through L1: what NORM and MDL load, keep and drop.
//
// A load is issued at the K step that first needs it. Loads overlap the cube because the scalar unit runs ahead.
#ifndef AICSIM_LIB_MATMUL_L1_H
#define AICSIM_LIB_MATMUL_L1_H

#include "aicsim/vendor_code.h"
#include "lib/matmul_instructions.h"

enum { MATMUL_NOTHING = -1 };

// A or B. "Outer" is its axis that is not K, and `block` and `step` count base blocks along the two.
typedef struct {
    __gm__ uint8_t *source;
    LocalTensor source_in_l1;
    MatmulLayout layout;
    MatmulL1Use use;
    bool in_l1, k_in_rows, whole_panels;
    int32_t base, base_k;
    int32_t extent, k;     // of the present tile
    int32_t row_unit;      // a panel's rows are padded to it
    int32_t zero_unit;     // its columns are padded to it with zeros
    int32_t group_blocks;  // NORM: the outer blocks that are resident together
    int32_t group_k_steps; // and the K steps of each
} MatmulOperand;

// One operand's part of L1, and what is in it.
typedef struct {
    TQue panels;
    LocalTensor panel;
    bool holds_panel;
    int32_t panel_block, panel_step, panel_rows; // where the held panel starts; MATMUL_NOTHING once it is of no use
    LocalTensor resident;
    bool resident_was_read;
    int32_t resident_first, resident_end; // the outer blocks that are there
    bool resident_is_new;                 // the present block's are not there yet
} MatmulL1;

// Where the next K steps of an operand are.
typedef struct {
    MatmulWindow window;
    int32_t steps;
    int32_t step_rows, step_bytes; // one of them leads to the next
} MatmulRun;

static __aicore__ inline void matmul_l1_forget(MatmulL1 *l1)
{
    l1->panel_block = l1->resident_first = l1->resident_end = MATMUL_NOTHING;
}

static __aicore__ inline int32_t matmul_panel_strip_rows(const MatmulOperand *operand, int32_t rows)
{
    // Each block is read in whole units of rows, the last one too.
    int32_t base_rows = operand->k_in_rows ? operand->base_k : operand->base,
            before_last = (rows - 1) / base_rows * base_rows;
    return (int32_t)round_up(before_last + round_up(rows - before_last, operand->row_unit), operand->row_unit);
}

// Loads up to `blocks` x `steps` base blocks, and returns the rows of a strip.
static __aicore__ inline int32_t matmul_load_panel(const MatmulOperand *operand, LocalTensor target, int32_t block,
                                                   int32_t step, int32_t blocks, int32_t steps)
{
    bool k_in_rows = operand->k_in_rows;
    int32_t outer0 = block * operand->base, k0 = step * operand->base_k, element_bytes = operand->layout.element_bytes;
    int32_t outer = (int32_t)min_of(blocks * operand->base, operand->extent - outer0);
    int32_t k = (int32_t)min_of(steps * operand->base_k, operand->k - k0);
    int32_t row0 = k_in_rows ? k0 : outer0, rows = k_in_rows ? k : outer;
    int32_t column0 = k_in_rows ? outer0 : k0, columns = k_in_rows ? outer : k;
    int32_t strip_rows = matmul_panel_strip_rows(operand, rows);

    // Each block must start a strip. One of int8 that does not end on a strip takes a transfer of its own.
    int32_t base_columns = k_in_rows ? operand->base : operand->base_k;
    int32_t transfer_columns = base_columns * element_bytes % MATMUL_BLOCK_BYTES == 0 ? columns : base_columns;
    LocalTensor strip = target;
    for (int32_t column = 0; column < columns; column += transfer_columns) {
        matmul_copy_to_l1(strip, strip_rows,
                          operand->source + matmul_offset_bytes(operand->layout, row0, column0 + column),
                          operand->layout, rows, (int32_t)min_of(transfer_columns, columns - column));
        strip += round_up(transfer_columns * element_bytes, MATMUL_BLOCK_BYTES) * strip_rows;
    }
    if (operand->zero_unit > 1) {
        matmul_zero_strips(target, strip_rows, columns * element_bytes,
                           (int32_t)round_up(columns, operand->zero_unit) * element_bytes);
    }
    return strip_rows;
}

// The run that starts `block` and `step` base blocks into a panel.
static __aicore__ inline MatmulRun matmul_run_in(const MatmulOperand *operand, LocalTensor panel, int32_t strip_rows,
                                                 int32_t block, int32_t step, int32_t steps)
{
    bool k_in_rows = operand->k_in_rows;
    int32_t base_columns = k_in_rows ? operand->base : operand->base_k;
    int32_t column_block_bytes =
        (int32_t)round_up(base_columns * operand->layout.element_bytes, MATMUL_BLOCK_BYTES) * strip_rows;
    MatmulRun run = {
        {panel + (uint64_t)(k_in_rows ? block : step) * column_block_bytes,
         k_in_rows ? step * operand->base_k : block * operand->base, strip_rows},
        steps,
        k_in_rows ? operand->base_k : 0,
        k_in_rows ? 0 : column_block_bytes,
    };
    return run;
}

// Call it as a block of C begins. True if resident blocks that MTE1 may still be reading are about to be replaced.
static __aicore__ inline bool matmul_l1_begin_block(const MatmulOperand *operand, MatmulL1 *l1, int32_t block)
{
    if (operand->use.resident_blocks == 0) {
        return false;
    }
    l1->resident_is_new = block < l1->resident_first || block >= l1->resident_end;
    bool joins_group = block == l1->resident_end && block % operand->group_blocks != 0;
    bool replaces = l1->resident_is_new && !joins_group, was_read = l1->resident_was_read;
    if (replaces) {
        l1->resident_first = block;
    }
    if (l1->resident_is_new) {
        l1->resident_end = block + 1;
    }
    l1->resident_was_read = true;
    return replaces && was_read;
}

// Frees the held panel unless that base block is in it.
static __aicore__ inline void matmul_l1_release(const MatmulOperand *operand, MatmulL1 *l1, int32_t block, int32_t step)
{
    if (l1->holds_panel && (l1->panel_block != block - block % operand->use.panel_outer ||
                            l1->panel_step != step - step % operand->use.panel_k)) {
        tque_free(&l1->panels, l1->panel);
        l1->holds_panel = false;
    }
}

static __aicore__ inline MatmulRun matmul_l1_fetch_resident(const MatmulOperand *operand, MatmulL1 *l1, int32_t block,
                                                            int32_t step, int32_t place, uint32_t event_id)
{
    LocalTensor target = l1->resident + place * operand->use.block_bytes;
    int32_t rows = operand->k_in_rows ? (int32_t)min_of(operand->base_k, operand->k - step * operand->base_k)
                                      : (int32_t)min_of(operand->base, operand->extent - block * operand->base);
    if (l1->resident_is_new) {
        matmul_load_panel(operand, target, block, step, 1, 1);
        tpipe_order(HARD_EVENT_MTE2_MTE1, event_id);
    }
    return matmul_run_in(operand, target, matmul_panel_strip_rows(operand, rows), 0, 0, 1);
}

// Loads that base block unless it is in L1 already, and makes MTE1 wait for it.
static __aicore__ inline MatmulRun matmul_l1_fetch(const MatmulOperand *operand, MatmulL1 *l1, int32_t block,
                                                   int32_t step, uint32_t resident_event_id)
{
    if (operand->in_l1) {
        return matmul_run_in(operand, operand->source_in_l1, operand->layout.pitch, block, step, INT32_MAX);
    }
    int32_t place = block % operand->group_blocks * operand->group_k_steps + step;
    if (place < operand->use.resident_blocks) {
        return matmul_l1_fetch_resident(operand, l1, block, step, place, resident_event_id);
    }
    int32_t blocks = operand->use.panel_outer, steps = operand->use.panel_k;
    if (!l1->holds_panel) {
        if (operand->whole_panels) {
            aicsim_vendor_step(AICSIM_MATMUL_PANEL);
        }
        l1->panel = tque_alloc(&l1->panels);
        l1->panel_rows =
            matmul_load_panel(operand, l1->panel, block - block % blocks, step - step % steps, blocks, steps);
        tque_enque(&l1->panels, l1->panel);
        tque_deque(&l1->panels);
        l1->holds_panel = true;
        l1->panel_block = operand->whole_panels ? block - block % blocks : MATMUL_NOTHING;
        l1->panel_step = step - step % steps;
    }
    return matmul_run_in(operand, l1->panel, l1->panel_rows, block % blocks, step % steps, steps - step % steps);
}

#endif
