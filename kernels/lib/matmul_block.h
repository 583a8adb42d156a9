// The Matmul object's state, and its work on one base block of C. lib/matmul.h has the calls that a kernel makes.
#ifndef AICSIM_LIB_MATMUL_BLOCK_H
#define AICSIM_LIB_MATMUL_BLOCK_H

#include "lib/matmul_l1.h"

// The on-chip memory of one Matmul object, or of several that take turns.
typedef struct {
    TPipe *pipe;
    MatmulNeeds needs;
    bool is_laid_out;
    const struct Matmul *user; // whose modes are set and whose data is in L1, or null
    MatmulL1 a1, b1;
    uint32_t resident_event_id, bias_table_event_id;
    TQue bias1, scale1;
    TQue a2; // its flags also guard the same slot of b2
    LocalTensor b2;
    TQue co1;
    LocalTensor accumulator;
    bool holds_block; // it has been computed, and not written yet
    LocalTensor scale_table;
    bool bias_table_is_busy, scale_table_is_busy;
} MatmulBuffers;

// A base block of C within the present tile.
typedef struct {
    int32_t row, column; // in base blocks
    int32_t m, n;        // its size, clipped to the tile
    int32_t k_step;      // with partial_output
    bool skipped;        // by the triangle
} MatmulBlock;

typedef struct Matmul {
    const TCubeTiling *tiling;
    const MatmulConfig *config;
    MatmulBlock block; // the one that matmul_iterate has come to
    bool iterating, uses_bias;
    bool adds_to_l0c;
    int32_t first_block_row, first_block_column;
    MatmulOperand a, b;
    MatmulLayout c_layout;
    __gm__ uint8_t *bias, *scales;
    LocalTensor scales_in_l1; // or 0
    uint64_t scale;
    const void *writer; // for MATMUL_STORE_BY_CALLER
    MatmulBuffers *buffers;
    MatmulBuffers own_buffers;
} Matmul;

static __aicore__ inline void matmul_init_queue(TPipe *pipe, TQue *queue, TPosition position, const char *name,
                                                int32_t slots, int64_t slot_bytes)
{
    if (slot_bytes > 0) {
        tpipe_init_queue(pipe, queue, position, name, slots, (uint32_t)slot_bytes);
    }
}

static __aicore__ inline void matmul_lay_out_l1(MatmulBuffers *buffers, MatmulL1 *l1, int side, const char *name,
                                                const char *resident_name)
{
    const MatmulNeeds *needs = &buffers->needs;
    if (needs->resident_bytes[side] > 0) {
        l1->resident =
            tpipe_init_buffer(buffers->pipe, TPOSITION_A1, resident_name, (uint32_t)needs->resident_bytes[side]);
    }
    matmul_init_queue(buffers->pipe, &l1->panels, TPOSITION_A1, name, needs->panels[side].slots,
                      needs->panels[side].slot_bytes);
    l1->holds_panel = l1->holds_next = l1->resident_was_read = false;
}

static __aicore__ inline void matmul_lay_out(MatmulBuffers *buffers)
{
    TPipe *pipe = buffers->pipe;
    const MatmulNeeds *needs = &buffers->needs;
    matmul_lay_out_l1(buffers, &buffers->a1, 0, "A1", "A1 resident");
    matmul_lay_out_l1(buffers, &buffers->b1, 1, "B1", "B1 resident");
    if (needs->resident_bytes[0] + needs->resident_bytes[1] > 0) {
        buffers->resident_event_id = tpipe_alloc_event_ids(pipe, HARD_EVENT_MTE2_MTE1, 1);
    }
    matmul_init_queue(pipe, &buffers->bias1, TPOSITION_C1, "bias", 1, needs->bias_bytes);
    matmul_init_queue(pipe, &buffers->scale1, TPOSITION_SCALE1, "scales", 1, needs->scale_bytes);
    matmul_init_queue(pipe, &buffers->a2, TPOSITION_A2, "A2", needs->l0a.slots, needs->l0a.slot_bytes);
    buffers->b2 = tpipe_init_buffer(pipe, TPOSITION_B2, "B2", (uint32_t)(needs->l0b.slots * needs->l0b.slot_bytes));
    matmul_init_queue(pipe, &buffers->co1, TPOSITION_CO1, "CO1", needs->l0c.slots, needs->l0c.slot_bytes);
    if (needs->bias_bytes > 0) {
        buffers->bias_table_event_id = tpipe_alloc_event_ids(pipe, HARD_EVENT_M_MTE1, 1);
    }
    if (needs->scale_bytes > 0) {
        buffers->scale_table = (LocalTensor)aicsim_buffer(AICSIM_FB, "scales", 0, needs->scale_bytes);
    }
    buffers->bias_table_is_busy = buffers->scale_table_is_busy = buffers->holds_block = false;
    buffers->is_laid_out = true;
}

// Makes the buffers and the cube's modes this object's.
static __aicore__ inline void matmul_take_turn(const Matmul *mm)
{
    MatmulBuffers *buffers = mm->buffers;
    const MatmulConfig *config = mm->config;
    if (!buffers->is_laid_out) {
        matmul_lay_out(buffers);
    }
    buffers->user = mm;
    matmul_l1_forget(&buffers->a1);
    matmul_l1_forget(&buffers->b1);
    if (config->hf32) {
        asc_enable_hf32();
        asc_enable_hf32_trans(config->hf32_rounding);
    } else if (config->a.dtype == MATMUL_FP32) {
        asc_set_fp32_mode();
    }
    // The fixpipe can follow the cube closely only if both go through L0C in the same direction.
    if (buffers->needs.unit_flag && (mm->c_layout.strip == 0 || config->c.dtype == MATMUL_INT8)) {
        asc_set_mmad_direction_n();
    } else if (buffers->needs.unit_flag) {
        asc_set_mmad_direction_m();
    }
}

// The columns that the cube computes: an NZ output's last strip is filled up with zeros from B.
static __aicore__ inline int32_t matmul_padded_n(const Matmul *mm)
{
    return (int32_t)round_up(mm->block.n, mm->b.zero_unit);
}

static __aicore__ inline void matmul_load_bias(const Matmul *mm)
{
    MatmulBuffers *buffers = mm->buffers;
    int32_t element_bytes = matmul_dtype_bytes(mm->config->bias_dtype);
    int32_t padded_bytes = matmul_padded_n(mm) * element_bytes;
    LocalTensor row = tque_alloc(&buffers->bias1);
    matmul_copy_row_to_l1(row, mm->bias + (int64_t)mm->block.column * mm->b.base * element_bytes,
                          mm->block.n * element_bytes, padded_bytes);
    tque_enque(&buffers->bias1, row);
    tque_deque(&buffers->bias1);
    if (buffers->bias_table_is_busy) {
        tpipe_order(HARD_EVENT_M_MTE1, buffers->bias_table_event_id);
    }
    asc_copy_l12bt(0, (__cbuf__ void *)row, element_bytes == 2, 1, ceil_div(padded_bytes, 64), 0, 0);
    tque_free(&buffers->bias1, row);
}

static __aicore__ inline void matmul_advance(MatmulRun *run)
{
    run->window.row += run->step_rows;
    run->window.strip += run->step_bytes;
    run->index += run->step_bytes / MATMUL_BYTES_PER_INDEX_BYTE;
}

// The K steps that make one block, in the order in which they run.
typedef struct {
    int32_t first_step, last_step;
    MatmulStart start;
} MatmulSum;

// K steps `first` to `end`, all of which lie in the two runs: L1 to L0, then the cube.
static __aicore__ inline void matmul_multiply_run(const Matmul *mm, MatmulSum sum, MatmulRun a, MatmulRun b,
                                                  int32_t first, int32_t end)
{
    // In locals, since the compiler would have to read the object again after every call.
    MatmulBuffers *buffers = mm->buffers;
    TQue *l0 = &buffers->a2;
    const int32_t dtype = mm->config->a.dtype, element_bytes = mm->a.layout.element_bytes;
    const int32_t base_k = mm->a.base_k, tile_k = mm->a.k, n = matmul_padded_n(mm);
    const bool a_is_vector = mm->config->a.format == MATMUL_VECTOR, is_sparse = mm->config->sparse;
    const int32_t m = a_is_vector ? 1 : (int32_t)max_of(mm->block.m, 2); // with m = 1 the cube reads A as a vector
    const bool a_transposed = mm->a.k_in_rows, b_transposed = !mm->b.k_in_rows, unit_flag = buffers->needs.unit_flag;
    const uint64_t b_bytes = buffers->needs.l0b.slot_bytes;
    const LocalTensor b2 = buffers->b2, c = buffers->accumulator;
    const aicsim_step step_kind = mm->a.whole_panels ? AICSIM_MATMUL_MDL_STEP : AICSIM_MATMUL_NORM_STEP;
    // A short mmad can overtake the one before it. With one L0 buffer the flags keep them apart.
    const bool needs_barrier = m / 16 * (n / 16) < 10 && l0->slot_count > 1;

    for (int32_t step = first; step < end; step++) {
        int32_t k = (int32_t)min_of(base_k, tile_k - step * base_k);
        MatmulStart start = step == sum.first_step ? sum.start : MATMUL_FROM_L0C;
        aicsim_vendor_step(step_kind);
        aicsim_slot *slot = aicsim_queue_alloc(l0); // its flags also cover the same slot of L0B
        LocalTensor a_tile = slot->pointer, b_tile = b2 + (slot - l0->slots) * b_bytes;
        if (a_is_vector) {
            matmul_load_vector(a_tile, a.window, matmul_row_bytes(&mm->a, k));
        } else {
            matmul_load_l0a(a_tile, a.window, element_bytes, a_transposed, m,
                            (int32_t)matmul_stored_columns(mm->a.layout, k));
        }
        if (is_sparse) {
            matmul_load_sparse_l0b(b_tile, b.window, b.index, n, k);
        } else {
            matmul_load_l0b(b_tile, b.window, dtype, b_transposed, n, k);
        }
        if (start == MATMUL_FROM_BIAS) {
            matmul_load_bias(mm);
        }
        tque_enque(l0, a_tile);
        tque_deque(l0);
        if (needs_barrier && start == MATMUL_FROM_L0C) {
            asc_sync_pipe(PIPE_M);
        }
        int32_t unit_mode = step == sum.last_step ? MATMUL_UNIT_FLAG_FLIP : MATMUL_UNIT_FLAG_KEEP;
        matmul_mmad(mm->config, c, a_tile, b_tile, m, k, n, unit_flag ? unit_mode : 0, start);
        tque_free(l0, a_tile);
        matmul_advance(&a);
        matmul_advance(&b);
    }
}

static __aicore__ inline void matmul_take_accumulator(const Matmul *mm)
{
    MatmulBuffers *buffers = mm->buffers;
    TQue *co1 = &buffers->co1;
    if (mm->config->c.position == MATMUL_IN_L0C || mm->adds_to_l0c) {
        return;
    }
    if (buffers->holds_block) {
        asc_sync_pipe(PIPE_M); // nobody wanted the block before, so this one replaces it
    } else if (buffers->needs.unit_flag) {
        buffers->accumulator = co1->slots[co1->next_slot].pointer;
        co1->next_slot = co1->slot_count - 1 - co1->next_slot;
    } else {
        buffers->accumulator = tque_alloc(co1);
    }
    buffers->holds_block = true;
}

// K steps `step` to `end` of the present block: GM to L1, and on from there.
static __aicore__ inline void matmul_sum_steps(const Matmul *mm, MatmulSum sum, int32_t step, int32_t end)
{
    MatmulBuffers *buffers = mm->buffers;
    const MatmulOperand *a = &mm->a, *b = &mm->b;
    int32_t row = mm->block.row, column = mm->block.column, described_a_rows = 0, described_b_rows = 0;
    while (step < end) {
        // Both frees come first, or B's would queue behind MTE1's wait for A.
        matmul_l1_release(a, &buffers->a1, row, step);
        matmul_l1_release(b, &buffers->b1, column, step);
        MatmulRun a_run = matmul_l1_fetch(a, &buffers->a1, row, step, buffers->resident_event_id);
        MatmulRun b_run = matmul_l1_fetch(b, &buffers->b1, column, step, buffers->resident_event_id);
        matmul_l1_preload(a, &buffers->a1);
        matmul_l1_preload(b, &buffers->b1);
        if (a_run.window.strip_rows != described_a_rows && mm->config->a.format != MATMUL_VECTOR &&
            matmul_loads_in_3d(false, a->k_in_rows, a->layout.element_bytes)) {
            described_a_rows = a_run.window.strip_rows;
            matmul_describe_panel(false, described_a_rows);
        }
        if (b_run.window.strip_rows != described_b_rows &&
            matmul_loads_in_3d(true, b->k_in_rows, b->layout.element_bytes)) {
            described_b_rows = b_run.window.strip_rows;
            matmul_describe_panel(true, described_b_rows);
        }
        int32_t run_end = step + (int32_t)min_of(end - step, min_of(a_run.steps, b_run.steps));
        matmul_multiply_run(mm, sum, a_run, b_run, step, run_end);
        step = run_end;
    }
}

static __aicore__ inline MatmulSum matmul_plan_sum(const Matmul *mm, int32_t k_steps)
{
    MatmulSum sum = {0, k_steps - 1, mm->uses_bias && mm->block.k_step == 0 ? MATMUL_FROM_BIAS : MATMUL_FROM_ZERO};
    if (mm->adds_to_l0c) {
        sum.start = MATMUL_FROM_L0C;
    }
    if (mm->config->partial_output) {
        sum.first_step = sum.last_step = mm->block.k_step;
    } else if (mm->config->staggers_k) {
        int64_t panel_steps = max_of(mm->a.use.panel_k, mm->b.use.panel_k);
        sum.first_step = (int32_t)(asc_get_block_idx() % ceil_div(k_steps, panel_steps) * panel_steps);
        sum.last_step = (sum.first_step + k_steps - 1) % k_steps;
    }
    return sum;
}

// Leaves the present block in L0C.
static __aicore__ inline void matmul_compute_block(Matmul *mm)
{
    MatmulBuffers *buffers = mm->buffers;
    int32_t k_steps = (int32_t)ceil_div(mm->a.k, mm->a.base_k);
    aicsim_vendor_step(AICSIM_MATMUL_BLOCK);
    if (buffers->user != mm) {
        matmul_take_turn(mm);
    }
    if (mm->block.k_step == 0) {
        bool replaces_a = matmul_l1_begin_block(&mm->a, &buffers->a1, mm->block.row);
        bool replaces_b = matmul_l1_begin_block(&mm->b, &buffers->b1, mm->block.column);
        if (replaces_a || replaces_b) {
            tpipe_order(HARD_EVENT_MTE1_MTE2, buffers->resident_event_id);
        }
    }
    matmul_take_accumulator(mm);

    MatmulSum sum = matmul_plan_sum(mm, k_steps);
    bool wraps = sum.last_step < sum.first_step;
    if (wraps) {
        matmul_sum_steps(mm, sum, sum.first_step, k_steps);
    }
    matmul_sum_steps(mm, sum, wraps ? 0 : sum.first_step, sum.last_step + 1);
    // The next block's wait for an L0 slot covers this block's first mmad, unless that is also its last.
    buffers->bias_table_is_busy =
        sum.start == MATMUL_FROM_BIAS && sum.first_step == sum.last_step && buffers->a2.slot_count > 1;
}

static __aicore__ inline void matmul_load_scales(const Matmul *mm)
{
    MatmulBuffers *buffers = mm->buffers;
    int32_t padded_bytes = (int32_t)round_up(matmul_padded_n(mm), 16) * MATMUL_SCALE_BYTES;
    int64_t offset_bytes = (int64_t)mm->block.column * mm->b.base * MATMUL_SCALE_BYTES;
    LocalTensor row = mm->scales_in_l1 + offset_bytes;
    if (!mm->scales_in_l1) {
        row = tque_alloc(&buffers->scale1);
        matmul_copy_row_to_l1(row, mm->scales + offset_bytes, mm->block.n * MATMUL_SCALE_BYTES, padded_bytes);
        tque_enque(&buffers->scale1, row);
        tque_deque(&buffers->scale1);
    }
    if (buffers->scale_table_is_busy) {
        asc_sync_pipe(PIPE_FIX);
    }
    asc_copy_l12fb((__fbuf__ void *)buffers->scale_table, (__cbuf__ void *)row, 1, padded_bytes / 128, 0, 0);
    if (!mm->scales_in_l1) {
        tque_free(&buffers->scale1, row);
    }
    asc_sync_pipe(PIPE_FIX);
    asc_set_l0c2gm_config(0, 0, false);
    buffers->scale_table_is_busy = true;
}

// Readies the fixpipe to write the present block into a matrix of that layout.
static __aicore__ inline MatmulStore matmul_begin_store(const Matmul *mm, MatmulLayout layout)
{
    MatmulBuffers *buffers = mm->buffers;
    if (!buffers->needs.unit_flag) {
        tque_enque(&buffers->co1, buffers->accumulator);
    }
    if (mm->config->scale == MATMUL_PER_CHANNEL) {
        matmul_load_scales(mm);
    } else if (mm->config->scale == MATMUL_PER_TENSOR) {
        asc_set_l0c_copy_prequant(mm->scale);
    }
    MatmulStore store = {buffers->accumulator, mm->block.m, mm->block.n, layout.pitch, 0, layout.strip == 0};
    if (!store.to_nd) {
        store.n = (int32_t)round_up(store.n, layout.strip);
        store.target_stride = layout.pitch * (layout.strip * layout.element_bytes / MATMUL_BLOCK_BYTES);
    }
    if (buffers->needs.unit_flag) {
        store.unit_flag = MATMUL_UNIT_FLAG_FLIP;
    } else {
        tque_deque(&buffers->co1);
    }
    return store;
}

static __aicore__ inline void matmul_end_store(const Matmul *mm, MatmulStore store)
{
    mm->buffers->holds_block = false;
    if (!mm->buffers->needs.unit_flag) {
        tque_free(&mm->buffers->co1, store.source);
    }
}

#endif
