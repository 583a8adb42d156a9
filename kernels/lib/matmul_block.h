// The Matmul object's state, and its work on one base block of C. lib/matmul.h has the calls that a kernel makes.
#ifndef AICSIM_LIB_MATMUL_BLOCK_H
#define AICSIM_LIB_MATMUL_BLOCK_H

#include "lib/matmul_l1.h"

// The on-chip memory of one Matmul object, or of several that take turns.
typedef struct {
    TPipe *pipe;
    MatmulNeeds needs;
    const struct Matmul *user; // whose modes are set and whose data is in L1; null until the memory is laid out
    MatmulL1 a1, b1;
    uint32_t resident_event_id, bias_table_event_id;
    TQue bias1, scale1;
    TQue a2; // its flags also guard the same slot of b2
    LocalTensor b2;
    TQue co1;
    LocalTensor scale_table;
    bool bias_table_is_busy, scale_table_is_busy;
} MatmulBuffers;

// A base block of C within the present tile.
typedef struct {
    int32_t row, column; // in base blocks
    int32_t m, n;        // its size, clipped to the tile
    bool skipped;        // by the triangle
} MatmulBlock;

typedef struct Matmul {
    const TCubeTiling *tiling;
    const MatmulConfig *config;
    MatmulBlock block; // the one that matmul_iterate has come to
    bool iterating, uses_bias;
    int32_t first_block_row, first_block_column;
    MatmulOperand a, b;
    MatmulLayout c_layout;
    __gm__ uint8_t *bias, *scales;
    uint64_t scale;
    LocalTensor accumulator;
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
    l1->holds_panel = l1->resident_was_read = false;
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
    buffers->bias_table_is_busy = buffers->scale_table_is_busy = false;
}

// Makes the buffers and the cube's modes this object's.
static __aicore__ inline void matmul_take_turn(const Matmul *mm)
{
    MatmulBuffers *buffers = mm->buffers;
    const MatmulConfig *config = mm->config;
    if (!buffers->user) {
        matmul_lay_out(buffers);
    }
    buffers->user = mm;
    matmul_l1_forget(&buffers->a1);
    matmul_l1_forget(&buffers->b1);
    if (config->hf32) {
        asc_enable_hf32();
        asc_enable_hf32_trans(0);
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
    int32_t element_bytes = matmul_dtype_bytes(mm->config->bias_dtype),
            padded_bytes = matmul_padded_n(mm) * element_bytes;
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
}

// K steps `first` to `end`, all of which lie in the two runs: L1 to L0, then the cube.
static __aicore__ inline void matmul_multiply_run(const Matmul *mm, MatmulRun a, MatmulRun b, int32_t first,
                                                  int32_t end)
{
    // In locals, since the compiler would have to read the object again after every call.
    MatmulBuffers *buffers = mm->buffers;
    TQue *l0 = &buffers->a2;
    const int32_t dtype = mm->config->a.dtype, element_bytes = mm->a.layout.element_bytes;
    const int32_t base_k = mm->a.base_k, tile_k = mm->a.k, n = matmul_padded_n(mm);
    const int32_t m = (int32_t)max_of(mm->block.m, 2); // with m = 1 the cube would read A as a plain vector
    const bool a_transposed = mm->a.k_in_rows, b_transposed = !mm->b.k_in_rows, unit_flag = buffers->needs.unit_flag;
    const uint64_t b_bytes = buffers->needs.l0b.slot_bytes;
    const LocalTensor b2 = buffers->b2, c = mm->accumulator;
    const aicsim_step step_kind = mm->a.whole_panels ? AICSIM_MATMUL_MDL_STEP : AICSIM_MATMUL_NORM_STEP;
    // A short mmad can overtake the one before it. With one L0 buffer the flags keep them apart.
    const bool needs_barrier = m / 16 * (n / 16) < 10 && l0->slot_count > 1;

    for (int32_t step = first; step < end; step++) {
        int32_t k_left = tile_k - step * base_k, k = (int32_t)min_of(base_k, k_left);
        MatmulStart start = step > 0 ? MATMUL_FROM_L0C : mm->uses_bias ? MATMUL_FROM_BIAS : MATMUL_FROM_ZERO;
        aicsim_vendor_step(step_kind);
        aicsim_slot *slot = aicsim_queue_alloc(l0); // its flags also cover the same slot of L0B
        LocalTensor a_tile = slot->pointer, b_tile = b2 + (slot - l0->slots) * b_bytes;
        matmul_load_l0a(a_tile, a.window, element_bytes, a_transposed, m, k);
        matmul_load_l0b(b_tile, b.window, element_bytes, b_transposed, n, k);
        if (start == MATMUL_FROM_BIAS) {
            matmul_load_bias(mm);
        }
        tque_enque(l0, a_tile);
        tque_deque(l0);
        if (needs_barrier && step > 0) {
            asc_sync_pipe(PIPE_M);
        }
        int32_t unit_mode = !unit_flag ? 0 : k == k_left ? MATMUL_UNIT_FLAG_FLIP : MATMUL_UNIT_FLAG_KEEP;
        matmul_mmad(dtype, c, a_tile, b_tile, m, k, n, unit_mode, a_transposed, start);
        tque_free(l0, a_tile);
        matmul_advance(&a);
        matmul_advance(&b);
    }
}

static __aicore__ inline LocalTensor matmul_alloc_accumulator(MatmulBuffers *buffers)
{
    TQue *co1 = &buffers->co1;
    if (!buffers->needs.unit_flag) {
        return tque_alloc(co1);
    }
    uint32_t slot = co1->next_slot;
    co1->next_slot = co1->slot_count - 1 - slot;
    return co1->slots[slot].pointer;
}

// Leaves the present block in L0C, summed over all of the tile's K.
static __aicore__ inline void matmul_compute_block(Matmul *mm)
{
    MatmulBuffers *buffers = mm->buffers;
    const MatmulOperand *a = &mm->a, *b = &mm->b;
    int32_t row = mm->block.row, column = mm->block.column, k_steps = (int32_t)ceil_div(a->k, a->base_k);
    aicsim_vendor_step(AICSIM_MATMUL_BLOCK);
    if (buffers->user != mm) {
        matmul_take_turn(mm);
    }
    bool replaces_a = matmul_l1_begin_block(a, &buffers->a1, row),
         replaces_b = matmul_l1_begin_block(b, &buffers->b1, column);
    if (replaces_a || replaces_b) {
        tpipe_order(HARD_EVENT_MTE1_MTE2, buffers->resident_event_id);
    }
    mm->accumulator = matmul_alloc_accumulator(buffers);

    int32_t described_a_rows = 0, described_b_rows = 0;
    for (int32_t step = 0; step < k_steps;) {
        // Both frees come first, or B's would queue behind MTE1's wait for A.
        matmul_l1_release(a, &buffers->a1, row, step);
        matmul_l1_release(b, &buffers->b1, column, step);
        MatmulRun a_run = matmul_l1_fetch(a, &buffers->a1, row, step, buffers->resident_event_id);
        MatmulRun b_run = matmul_l1_fetch(b, &buffers->b1, column, step, buffers->resident_event_id);
        if (a_run.window.strip_rows != described_a_rows &&
            matmul_loads_in_3d(false, a->k_in_rows, a->layout.element_bytes)) {
            matmul_describe_panel(false, described_a_rows = a_run.window.strip_rows);
        }
        if (b_run.window.strip_rows != described_b_rows &&
            matmul_loads_in_3d(true, b->k_in_rows, b->layout.element_bytes)) {
            matmul_describe_panel(true, described_b_rows = b_run.window.strip_rows);
        }
        int32_t end = step + (int32_t)min_of(k_steps - step, min_of(a_run.steps, b_run.steps));
        matmul_multiply_run(mm, a_run, b_run, step, end);
        step = end;
    }
    // The next block's wait for an L0 slot covers this block's first mmad, unless that is also its last.
    buffers->bias_table_is_busy = mm->uses_bias && k_steps < (int32_t)buffers->a2.slot_count;
    if (!buffers->needs.unit_flag) {
        tque_enque(&buffers->co1, mm->accumulator);
    }
}

static __aicore__ inline void matmul_load_scales(const Matmul *mm)
{
    MatmulBuffers *buffers = mm->buffers;
    int32_t padded_bytes = (int32_t)round_up(matmul_padded_n(mm), 16) * MATMUL_SCALE_BYTES;
    LocalTensor row = tque_alloc(&buffers->scale1);
    matmul_copy_row_to_l1(row, mm->scales + (int64_t)mm->block.column * mm->b.base * MATMUL_SCALE_BYTES,
                          mm->block.n * MATMUL_SCALE_BYTES, padded_bytes);
    tque_enque(&buffers->scale1, row);
    tque_deque(&buffers->scale1);
    if (buffers->scale_table_is_busy) {
        asc_sync_pipe(PIPE_FIX);
    }
    asc_copy_l12fb((__fbuf__ void *)buffers->scale_table, (__cbuf__ void *)row, 1, padded_bytes / 128, 0, 0);
    tque_free(&buffers->scale1, row);
    asc_sync_pipe(PIPE_FIX);
    asc_set_l0c2gm_config(0, 0, false);
    buffers->scale_table_is_busy = true;
}

// Readies the fixpipe to write the present block into a matrix of that layout.
static __aicore__ inline MatmulStore matmul_begin_store(const Matmul *mm, MatmulLayout layout)
{
    MatmulBuffers *buffers = mm->buffers;
    if (mm->config->scale == MATMUL_PER_CHANNEL) {
        matmul_load_scales(mm);
    } else if (mm->config->scale == MATMUL_PER_TENSOR) {
        asc_set_l0c_copy_prequant(mm->scale);
    }
    MatmulStore store = {mm->accumulator, mm->block.m, mm->block.n, layout.pitch, 0, layout.strip == 0};
    if (!store.to_nd) {
        store.n = (int32_t)round_up(store.n, layout.strip);
        store.target_stride = layout.pitch * (layout.strip * layout.element_bytes / MATMUL_BLOCK_BYTES);
    }
    if (buffers->needs.unit_flag) {
        store.unit_flag = MATMUL_UNIT_FLAG_FLIP;
    } else {
        store.source = tque_deque(&buffers->co1);
    }
    return store;
}

static __aicore__ inline void matmul_end_store(const Matmul *mm, MatmulStore store)
{
    if (!mm->buffers->needs.unit_flag) {
        tque_free(&mm->buffers->co1, store.source);
    }
}

#endif
