// Joins a list of tensors along an axis. The vector cores take pieces in turn, each through one of two slots in UB.
//
// A plain join moves bytes, whatever their type. For a fused function on a 16-bit type, the host step defines
// NARROW_TYPE, and WIDEN and NARROW as its conversions to and from float.
#include "c_api/asc_simd.h"

#include "lib/tiling_data.h"
#include "lib/tpipe.h"

#include "copies.h"

typedef struct {
    ConcatTiling tiling;
    __gm__ const InputStart *starts;
    __gm__ const uint64_t *inputs;
    __gm__ uint8_t *output;
} Join;

// Takes the lowest digit off a number. Most are 0 or the last, and a division is slow.
static __aicore__ inline int64_t take_digit(int64_t *number, int64_t radix)
{
    if (radix == 1) {
        return 0;
    }
    int64_t rest = *number < radix ? 0 : *number / radix, digit = *number - rest * radix;
    *number = rest;
    return digit;
}

// A binary search, since each read of GM costs the scalar unit time.
static __aicore__ inline int32_t input_of(const Join *join, int64_t piece_along_axis)
{
    int32_t low = 0, high = join->tiling.input_count - 1;
    while (low < high) {
        int32_t middle = (low + high + 1) / 2;
        if (join->starts[middle].piece <= piece_along_axis) {
            low = middle;
        } else {
            high = middle - 1;
        }
    }
    return low;
}

// Pieces are numbered view by view and, within a view, input by input, so that neighbours are of one size. False for a
// piece that lies outside the output.
static __aicore__ inline bool find_piece(const Join *join, int64_t number, Box *piece)
{
    const ConcatTiling *t = &join->tiling;
    int64_t place[RANK];
    for (int d = RANK - 1; d >= 0; d--) {
        place[d] = d == t->axis ? 0 : take_digit(&number, t->pieces_in_view[d]);
    }
    place[t->axis] = take_digit(&number, t->pieces_in_view[t->axis]);
    int32_t input = input_of(join, place[t->axis]);
    int64_t input_first = join->starts[input].index, input_end = join->starts[input + 1].index;
    place[t->axis] -= join->starts[input].piece;

    piece->start[INPUT] = (__gm__ uint8_t *)join->inputs[input];
    piece->start[OUTPUT] = join->output;
    int64_t input_step_bytes = t->element_bytes, output_step_bytes = t->element_bytes;
    for (int d = RANK - 1; d >= 0; d--) {
        // Along the axis, the input takes the place of the view.
        bool is_axis = d == t->axis;
        int64_t view_first = is_axis ? input_first : 0;
        if (!is_axis && t->view[d] < t->shape[d]) {
            view_first = take_digit(&number, ceil_div(t->shape[d], t->view[d])) * t->view[d];
        }
        int64_t view_end = is_axis ? input_end : min_of(view_first + t->view[d], t->shape[d]);
        int64_t first = view_first + place[d] * t->piece[d];
        if (first >= view_end) {
            return false;
        }
        piece->extent[d] = min_of(t->piece[d], view_end - first);
        piece->start[INPUT] += (is_axis ? first - input_first : first) * input_step_bytes;
        piece->start[OUTPUT] += first * output_step_bytes;
        piece->step_bytes[INPUT][d] = input_step_bytes;
        piece->step_bytes[OUTPUT][d] = output_step_bytes;
        input_step_bytes *= is_axis ? input_end - input_first : t->shape[d];
        output_step_bytes *= t->shape[d];
    }
    return true;
}

static __aicore__ inline void apply(int32_t function, __ubuf__ float *y, __ubuf__ float *x, uint32_t count)
{
    if (function == FUNCTION_EXP) {
        asc_exp(y, x, count);
    } else {
        asc_sqrt(y, x, count);
    }
}

static __aicore__ inline void apply_functions(const ConcatTiling *t, __ubuf__ float *y, __ubuf__ float *x,
                                              uint32_t count)
{
    apply(t->op_before != FUNCTION_NONE ? t->op_before : t->op_after, y, x, count);
    if (t->op_before != FUNCTION_NONE && t->op_after != FUNCTION_NONE) {
        asc_sync_pipe(PIPE_V);
        apply(t->op_after, y, y, count);
    }
}

// MTE2 hands each slot straight to MTE3.
static __aicore__ inline void join_plainly(const Join *join)
{
    const ConcatTiling *t = &join->tiling;
    TPipe pipe;
    TQue pieces;
    tpipe_init(&pipe);
    tpipe_init_queue(&pipe, &pieces, TPOSITION_VECINOUT, "pieces", BUFFERS, t->slot_bytes);
    for (int64_t number = asc_get_block_idx(), end = piece_count(t); number < end; number += asc_get_block_num()) {
        Box piece;
        if (!find_piece(join, number, &piece)) {
            continue;
        }
        LocalTensor slot = tque_alloc(&pieces);
        copy_piece(INPUT, (__ubuf__ uint8_t *)slot, &piece, t->tile);
        tque_enque(&pieces, slot);

        slot = tque_deque(&pieces);
        copy_piece(OUTPUT, (__ubuf__ uint8_t *)slot, &piece, t->tile);
        tque_free(&pieces, slot);
    }
    tpipe_destroy(&pipe);
}

// The functions run over all that was loaded, the filler at the end of a burst included.
static __aicore__ inline void join_with_functions(const Join *join)
{
    const ConcatTiling *t = &join->tiling;
    TPipe pipe;
    TQue in, out;
    tpipe_init(&pipe);
    tpipe_init_queue(&pipe, &in, TPOSITION_VECIN, "in", BUFFERS, t->slot_bytes);
    tpipe_init_queue(&pipe, &out, TPOSITION_VECOUT, "out", BUFFERS, t->slot_bytes);
#ifdef WIDEN
    __ubuf__ float *wide = (__ubuf__ float *)tpipe_init_buffer(&pipe, TPOSITION_VECCALC, "wide", 2 * t->slot_bytes);
#endif
    for (int64_t number = asc_get_block_idx(), end = piece_count(t); number < end; number += asc_get_block_num()) {
        Box piece;
        if (!find_piece(join, number, &piece)) {
            continue;
        }
        LocalTensor x = tque_alloc(&in);
        LocalTensor x_end = (LocalTensor)copy_piece(INPUT, (__ubuf__ uint8_t *)x, &piece, t->tile);
        uint32_t count = (uint32_t)(x_end - x) / t->element_bytes;
        tque_enque(&in, x);

        x = tque_deque(&in);
        LocalTensor y = tque_alloc(&out);
#ifdef WIDEN
        WIDEN(wide, (__ubuf__ NARROW_TYPE *)x, count);
        asc_sync_pipe(PIPE_V);
        apply_functions(t, wide, wide, count);
        asc_sync_pipe(PIPE_V);
        NARROW((__ubuf__ NARROW_TYPE *)y, wide, count);
        asc_sync_pipe(PIPE_V); // the next piece goes into `wide` too
#else
        apply_functions(t, (__ubuf__ float *)y, (__ubuf__ float *)x, count);
#endif
        tque_free(&in, x);
        tque_enque(&out, y);

        y = tque_deque(&out);
        copy_piece(OUTPUT, (__ubuf__ uint8_t *)y, &piece, t->tile);
        tque_free(&out, y);
    }
    tpipe_destroy(&pipe);
}

__global__ __vector__ void concat(__gm__ uint64_t *x, __gm__ uint8_t *y, __gm__ uint8_t *tiling)
{
    asc_init();
    __gm__ const ConcatData *data = (__gm__ const ConcatData *)tiling;
    Join join;
    copy_tiling(&join.tiling, &data->tiling, sizeof join.tiling);
    join.starts = data->starts;
    join.inputs = x;
    join.output = y;
    if (join.tiling.op_before == FUNCTION_NONE && join.tiling.op_after == FUNCTION_NONE) {
        join_plainly(&join);
    } else {
        join_with_functions(&join);
    }
}
