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
    bool is_b, in_l1, k_in_rows, whole_panels;
    int32_t base, base_k;
    int32_t extent, k;     // of the present tile
    int32_t row_unit;      // a power of two, to which a panel's rows are padded
    int32_t zero_unit;     // its columns are padded to it with zeros
    int32_t group_k_steps; // of each resident outer block
    bool is_preloaded;
    bool is_constant; // every 32 bits of it are `constant_bits`, and it has no source
    uint32_t constant_bits;
    __gm__ uint8_t *index; // of a sparse B, in strips of `index_rows` x 8 bytes
    int32_t index_rows;
    const void *loader; // for MATMUL_LOAD_BY_CALLER
} MatmulOperand;

// The C++ object lets its caller load a panel. True if it did.
#ifndef MATMUL_LOAD_BY_CALLER
#define MATMUL_LOAD_BY_CALLER(operand, target, block, step, outer, k) false
#endif

// One operand's part of L1, and what is in it.
typedef struct {
    TQue panels;
    LocalTensor panel;
    bool holds_panel;
    int32_t panel_block, panel_step, panel_rows; // where the held panel starts; MATMUL_NOTHING once it is of no use
    bool holds_next;                             // a preloaded panel is in the queue
    int32_t next_block, next_rows;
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
    LocalTensor index;             // of a sparse B
} MatmulRun;

static __aicore__ inline void matmul_l1_forget(MatmulL1 *l1)
{
    l1->panel_block = l1->next_block = l1->resident_first = l1->resident_end = MATMUL_NOTHING;
}

static __aicore__ inline int32_t matmul_panel_strip_rows(const MatmulOperand *operand, int32_t rows)
{
    // Each block is read in whole units of rows, the last one too.
    int32_t base_rows = operand->k_in_rows ? operand->base_k : operand->base;
    int32_t before_last = (rows - 1) / base_rows * base_rows;
    int32_t spare = operand->row_unit - 1, last_rows = (rows - before_last + spare) & ~spare;
    return (before_last + last_rows + spare) & ~spare;
}

// A sparse panel's index follows its elements, as if the panel were full.
static __aicore__ inline LocalTensor matmul_index_of(const MatmulOperand *operand, LocalTensor panel)
{
    int64_t panel_bytes = operand->use.block_bytes * operand->use.panel_outer * operand->use.panel_k;
    return panel + panel_bytes / (MATMUL_BYTES_PER_INDEX_BYTE + 1) * MATMUL_BYTES_PER_INDEX_BYTE;
}

static __aicore__ inline void matmul_load_index(const MatmulOperand *operand, LocalTensor panel, int32_t strip_rows,
                                                int32_t row0, int32_t k0, int32_t k)
{
    enum { ROW_BYTES = MATMUL_BLOCK_BYTES / MATMUL_BYTES_PER_INDEX_BYTE };
    int64_t first_row = (int64_t)k0 / MATMUL_SPARSE_K_UNIT * operand->index_rows + row0;
    asc_copy_gm2l1((__cbuf__ void *)matmul_index_of(operand, panel),
                   (__gm__ void *)(operand->index + first_row * ROW_BYTES), ceil_div(k, MATMUL_SPARSE_K_UNIT),
                   strip_rows / MATMUL_BYTES_PER_INDEX_BYTE,
                   (operand->index_rows - strip_rows) / MATMUL_BYTES_PER_INDEX_BYTE, 0);
}

static __aicore__ inline int32_t matmul_row_bytes(const MatmulOperand *operand, int32_t columns)
{
    return (int32_t)matmul_stored_columns(operand->layout, columns) * operand->layout.element_bytes;
}

// Loads up to `blocks` x `steps` base blocks, and returns the rows of a strip.
static __aicore__ inline int32_t matmul_load_panel(const MatmulOperand *operand, LocalTensor target, int32_t block,
                                                   int32_t step, int32_t blocks, int32_t steps)
{
    bool k_in_rows = operand->k_in_rows;
    int32_t outer0 = block * operand->base, k0 = step * operand->base_k;
    int32_t outer = (int32_t)min_of(blocks * operand->base, operand->extent - outer0);
    int32_t k = (int32_t)min_of(steps * operand->base_k, operand->k - k0);
    int32_t row0 = k_in_rows ? k0 : outer0;
    int32_t rows = k_in_rows ? k : outer;
    int32_t column0 = k_in_rows ? outer0 : k0;
    int32_t columns = k_in_rows ? outer : k;
    int32_t strip_rows = matmul_panel_strip_rows(operand, rows);
    if (MATMUL_LOAD_BY_CALLER(operand, target, block, step, outer, k)) {
        return strip_rows;
    }
    if (operand->is_constant) {
        matmul_fill_strips(target, strip_rows, ceil_div(matmul_row_bytes(operand, columns), MATMUL_BLOCK_BYTES),
                           operand->constant_bits);
        return strip_rows;
    }

    // Each block must start a strip. One of int8 that does not end on a strip takes a transfer of its own.
    int32_t base_columns = k_in_rows ? operand->base : operand->base_k;
    int32_t transfer_columns =
        matmul_row_bytes(operand, base_columns) % MATMUL_BLOCK_BYTES == 0 ? columns : base_columns;
    LocalTensor strip = target;
    for (int32_t column = 0; column < columns; column += transfer_columns) {
        int64_t stored = matmul_stored_columns(operand->layout, min_of(transfer_columns, columns - column));
        matmul_copy_to_l1(strip, strip_rows,
                          operand->source + matmul_offset_bytes(operand->layout, row0, column0 + column),
                          operand->layout, rows, (int32_t)stored);
        strip += round_up(matmul_row_bytes(operand, transfer_columns), MATMUL_BLOCK_BYTES) * strip_rows;
    }
    if (operand->zero_unit > 1) {
        matmul_zero_strips(target, strip_rows, matmul_row_bytes(operand, columns),
                           matmul_row_bytes(operand, (int32_t)round_up(columns, operand->zero_unit)));
    }
    if (operand->index) {
        matmul_load_index(operand, target, strip_rows, row0, k0, k);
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
        (int32_t)round_up(matmul_row_bytes(operand, base_columns), MATMUL_BLOCK_BYTES) * strip_rows;
    MatmulRun run = {
        {panel + (uint64_t)(k_in_rows ? block : step) * column_block_bytes,
         k_in_rows ? step * operand->base_k : block * operand->base, strip_rows},
        steps,
        k_in_rows ? operand->base_k : 0,
        k_in_rows ? 0 : column_block_bytes,
        0,
    };
    if (operand->index) {
        run.index =
            matmul_index_of(operand, panel) + (matmul_window_start(run.window) - panel) / MATMUL_BYTES_PER_INDEX_BYTE;
    }
    return run;
}

// Call it as a block of C begins. True if resident blocks that MTE1 may still be reading are about to be replaced.
static __aicore__ inline bool matmul_l1_begin_block(const MatmulOperand *operand, MatmulL1 *l1, int32_t block)
{
    if (operand->use.resident_blocks == 0) {
        return false;
    }
    l1->resident_is_new = block < l1->resident_first || block >= l1->resident_end;
    bool joins_group = block == l1->resident_end && block % operand->use.group_blocks != 0;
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
    bool has_block = l1->panel_block != MATMUL_NOTHING && block >= l1->panel_block &&
                     block < l1->panel_block + operand->use.panel_outer;
    bool has_step = step >= l1->panel_step && step < l1->panel_step + operand->use.panel_k;
    if (l1->holds_panel && !(has_block && has_step)) {
        tque_free(&l1->panels, l1->panel);
        l1->holds_panel = false;
    }
}

static __aicore__ inline MatmulRun matmul_l1_fetch_resident(const MatmulOperand *operand, MatmulL1 *l1, int32_t block,
                                                            int32_t step, int32_t place, uint32_t event_id)
{
    int32_t steps = operand->use.panel_k, within = step % steps, k0 = (step - within) * operand->base_k;
    LocalTensor target = l1->resident + (place - within) * operand->use.block_bytes;
    int32_t rows = operand->k_in_rows ? (int32_t)min_of(steps * operand->base_k, operand->k - k0)
                                      : (int32_t)min_of(operand->base, operand->extent - block * operand->base);
    if (l1->resident_is_new && within == 0) {
        matmul_load_panel(operand, target, block, step, 1, steps);
        tpipe_order(HARD_EVENT_MTE2_MTE1, event_id);
    }
    return matmul_run_in(operand, target, matmul_panel_strip_rows(operand, rows), 0, within, steps - within);
}

// Puts the panel that starts there into the queue, and returns the rows of a strip.
static __aicore__ inline int32_t matmul_l1_enqueue(const MatmulOperand *operand, MatmulL1 *l1, int32_t block,
                                                   int32_t step)
{
    if (operand->whole_panels) {
        aicsim_vendor_step(AICSIM_MATMUL_PANEL);
    }
    LocalTensor panel = tque_alloc(&l1->panels);
    int32_t rows = matmul_load_panel(operand, panel, block, step, operand->use.panel_outer, operand->use.panel_k);
    tque_enque(&l1->panels, panel);
    return rows;
}

// Loads the panel after the held one, if the held one spans K and there is room for both.
static __aicore__ inline void matmul_l1_preload(const MatmulOperand *operand, MatmulL1 *l1)
{
    if (!operand->is_preloaded || l1->holds_next || operand->use.slots < 2) {
        return;
    }
    int32_t next = l1->panel_block + operand->use.panel_outer;
    if (operand->use.panel_k * operand->base_k >= operand->k && next * operand->base < operand->extent) {
        l1->next_rows = matmul_l1_enqueue(operand, l1, next, 0);
        l1->next_block = next;
        l1->holds_next = true;
    }
}

static __aicore__ inline void matmul_l1_drop_next(MatmulL1 *l1)
{
    if (l1->holds_next) {
        tque_free(&l1->panels, tque_deque(&l1->panels));
        l1->holds_next = false;
    }
}

// Loads that base block unless it is in L1 already, and makes MTE1 wait for it.
static __aicore__ inline MatmulRun matmul_l1_fetch(const MatmulOperand *operand, MatmulL1 *l1, int32_t block,
                                                   int32_t step, uint32_t resident_event_id)
{
    if (operand->in_l1) {
        return matmul_run_in(operand, operand->source_in_l1, operand->layout.pitch, block, step, INT32_MAX);
    }
    if (operand->use.resident_blocks > 0) {
        int32_t place = block % operand->use.group_blocks * operand->group_k_steps + step;
        if (place < operand->use.resident_blocks) {
            return matmul_l1_fetch_resident(operand, l1, block, step, place, resident_event_id);
        }
    }
    // A division is slow, so each is made once, and only if it is needed.
    int32_t steps = operand->use.panel_k, steps_in = step % steps;
    int32_t blocks_in = operand->use.panel_outer > 1 ? block % operand->use.panel_outer : 0;
    if (!l1->holds_panel) {
        if (l1->holds_next && l1->next_block == block - blocks_in) {
            l1->panel_rows = l1->next_rows;
            l1->holds_next = false;
        } else {
            matmul_l1_drop_next(l1);
            l1->panel_rows = matmul_l1_enqueue(operand, l1, block - blocks_in, step - steps_in);
        }
        l1->panel = tque_deque(&l1->panels);
        l1->holds_panel = true;
        l1->panel_block = operand->whole_panels ? block - blocks_in : MATMUL_NOTHING;
        l1->panel_step = step - steps_in;
    }
    return matmul_run_in(operand, l1->panel, l1->panel_rows, blocks_in, steps_in, steps - steps_in);
}

#endif
