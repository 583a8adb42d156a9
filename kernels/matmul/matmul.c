// C = A x B with its epilogue, on the cube cores. Types, layouts and tiling are all data, so one build serves them all.
// Users take its tilings to the vendor's Matmul, so its cube cores are timed as that code and not as their own.
#include "c_api/asc_simd.h"

#include "lib/matmul.h"

#include "launch.h"

typedef struct {
    __gm__ uint8_t *a, *b, *bias, *scales;
    MatmulOffsets last; // of the tile before
} Inputs;

static __aicore__ inline Inputs inputs_of(__gm__ uint8_t *a, __gm__ uint8_t *b, __gm__ uint8_t *bias,
                                          __gm__ uint8_t *scale, __gm__ uint8_t *signed_scale)
{
    Inputs inputs = {a, b, bias, signed_scale ? signed_scale : scale, {-1, -1, -1, -1, -1}};
    return inputs;
}

// Points the object at a tile, and returns the tile's offset in C.
static __aicore__ inline int64_t select_tile(Matmul *mm, Inputs *inputs, const MatmulDeal *deal, const MatmulTile *tile)
{
    MatmulOffsets offsets = matmul_tile_offsets(mm->tiling, mm->config, tile);
    // An operand that is not set again can stay in L1.
    bool sets_both = matmul_tiles_stand_alone(deal);
    if (sets_both || offsets.a_bytes != inputs->last.a_bytes) {
        matmul_set_tensor_a(mm, inputs->a + offsets.a_bytes);
    }
    if (sets_both || offsets.b_bytes != inputs->last.b_bytes) {
        matmul_set_tensor_b(mm, inputs->b + offsets.b_bytes);
    }
    if (inputs->bias) {
        matmul_set_bias(mm, inputs->bias + offsets.bias_bytes);
    }
    if (inputs->scales) {
        matmul_set_quant_vector(mm, inputs->scales + offsets.scale_bytes);
    }
    matmul_set_tail(mm, tile->m, tile->n, tile->k);
    matmul_set_first_block(mm, tile->m0 / mm->tiling->baseM, tile->n0 / mm->tiling->baseN);
    inputs->last = offsets;
    return offsets.c_bytes;
}

// This core's tiles. Each slice of K goes to a copy of C of its own, one after the other.
static __aicore__ inline void multiply_tiles(Inputs *inputs, __gm__ uint8_t *c, const Launch *launch)
{
    const MatmulPlan *plan = &launch->plan;
    int64_t slice_bytes = (int64_t)plan->tiling.M * plan->tiling.N * MATMUL_ACCUMULATOR_BYTES;
    aicsim_begin_vendor_code();
    TPipe pipe;
    Matmul mm;
    tpipe_init(&pipe);
    matmul_init(&mm, &pipe, &plan->tiling, &plan->config);
    matmul_set_quant_scalar(&mm, launch->scale_bits);

    MatmulWalk walk = matmul_walk(plan, (int32_t)asc_get_block_idx());
    for (MatmulTile tile; matmul_next_tile(&walk, &tile);) {
        int64_t offset_bytes =
            select_tile(&mm, inputs, &plan->deal, &tile) + tile.k0 / plan->tiling.singleCoreK * slice_bytes;
        matmul_iterate_all(&mm, c + offset_bytes, MATMUL_PLAIN);
    }
    matmul_end(&mm);
    tpipe_destroy(&pipe);
    aicsim_end_vendor_code();
}

__global__ __cube__ void matmul(__gm__ uint8_t *a, __gm__ uint8_t *b, __gm__ uint8_t *bias, __gm__ uint8_t *scale,
                                __gm__ uint8_t *signed_scale, __gm__ uint8_t *c, __gm__ uint8_t *tiling)
{
    Launch launch;
    copy_tiling(&launch, tiling, sizeof launch);
    Inputs inputs = inputs_of(a, b, bias, scale, signed_scale);
    multiply_tiles(&inputs, c, &launch);
}

// --- Split-K: the cube cores write partial results, and the vector cores add them in slice order ---

enum { CUBES_DONE_FLAG, PARTIALS_READY_FLAG };
enum { SUM_TILE = 8192, SUM_LINE = 256 }; // elements; no two cores share a line of 512 bytes

static __aicore__ inline void load_partial(TQue *queue, __gm__ int32_t *source, uint32_t count)
{
    LocalTensor tile = tque_alloc(queue);
    asc_copy_gm2ub_align((__ubuf__ int32_t *)tile, source, count * sizeof(int32_t));
    tque_enque(queue, tile);
}

static __aicore__ inline void add_partial(int32_t dtype, LocalTensor sum, LocalTensor x, LocalTensor y, uint32_t count)
{
    if (dtype == MATMUL_FP32) {
        asc_add((__ubuf__ float *)sum, (__ubuf__ float *)x, (__ubuf__ float *)y, count);
    } else {
        asc_add((__ubuf__ int32_t *)sum, (__ubuf__ int32_t *)x, (__ubuf__ int32_t *)y, count);
    }
}

static __aicore__ inline void add_slices(TQue *in, LocalTensor sum, __gm__ int32_t *partials, const MatmulPlan *plan,
                                         uint32_t count)
{
    int64_t elements = (int64_t)plan->tiling.M * plan->tiling.N;
    load_partial(in, partials, count);
    LocalTensor first_slice = tque_deque(in);
    for (int64_t slice = 1; slice < matmul_slice_count(plan); slice++) {
        load_partial(in, partials + slice * elements, count);
        LocalTensor next_slice = tque_deque(in);
        if (slice > 1) {
            asc_sync_pipe(PIPE_V);
        }
        add_partial(plan->config.c.dtype, sum, slice == 1 ? first_slice : sum, next_slice, count);
        if (slice == 1) {
            tque_free(in, first_slice);
        }
        tque_free(in, next_slice);
    }
}

// The floats are free for the next sum afterwards.
static __aicore__ inline void narrow_sum(int32_t dtype, LocalTensor narrow, LocalTensor floats, uint32_t count)
{
    asc_sync_pipe(PIPE_V);
    if (dtype == MATMUL_FP16) {
        asc_float2half_rn((__ubuf__ half *)narrow, (__ubuf__ float *)floats, count);
    } else {
        asc_float2bfloat16_rn((__ubuf__ bfloat16_t *)narrow, (__ubuf__ float *)floats, count);
    }
    asc_sync_pipe(PIPE_V);
}

static __aicore__ inline void sum_slices(__gm__ uint8_t *c, __gm__ int32_t *partials, const Launch *launch)
{
    const MatmulPlan *plan = &launch->plan;
    uint32_t element_bytes = matmul_dtype_bytes(launch->out_dtype);
    bool narrows = element_bytes < MATMUL_ACCUMULATOR_BYTES;
    TPipe pipe;
    TQue in, out;
    tpipe_init(&pipe);
    tpipe_init_queue(&pipe, &in, TPOSITION_VECIN, "partials", 3, SUM_TILE * MATMUL_ACCUMULATOR_BYTES);
    tpipe_init_queue(&pipe, &out, TPOSITION_VECOUT, "sum", 2, SUM_TILE * element_bytes);
    LocalTensor floats = narrows ? tpipe_init_buffer(&pipe, TPOSITION_VECCALC, "floats", in.slot_bytes) : 0;

    int64_t elements = (int64_t)plan->tiling.M * plan->tiling.N;
    int64_t share = round_up(ceil_div(elements, asc_get_block_num() * asc_get_sub_block_num()), SUM_LINE);
    int64_t first = (asc_get_block_idx() * asc_get_sub_block_num() + asc_get_sub_block_id()) * share;
    for (int64_t offset = first, end = min_of(first + share, elements); offset < end; offset += SUM_TILE) {
        uint32_t count = (uint32_t)min_of(SUM_TILE, end - offset);
        LocalTensor sum = tque_alloc(&out);
        add_slices(&in, narrows ? floats : sum, partials + offset, plan, count);
        if (narrows) {
            narrow_sum(launch->out_dtype, sum, floats, count);
        }
        tque_enque(&out, sum);
        sum = tque_deque(&out);
        asc_copy_ub2gm_align(c + offset * element_bytes, (__ubuf__ uint8_t *)sum, count * element_bytes);
        tque_free(&out, sum);
    }
    tpipe_destroy(&pipe);
}

__global__ __mix__(1, 2) void matmul_split_k(__gm__ uint8_t *a, __gm__ uint8_t *b, __gm__ uint8_t *c,
                                             uint64_t sync_address, __gm__ uint8_t *partials, __gm__ uint8_t *tiling)
{
    asc_set_ffts_base_addr(sync_address);
    Launch launch;
    copy_tiling(&launch, tiling, sizeof launch);
    if ASCEND_IS_AIC {
        Inputs inputs = inputs_of(a, b, 0, 0, 0);
        multiply_tiles(&inputs, partials, &launch);
        asc_sync_inter_arrive(PIPE_FIX, CUBES_DONE_FLAG);
        asc_sync_inter_wait(PIPE_FIX, CUBES_DONE_FLAG);
        asc_sync_block_arrive(PIPE_FIX, PARTIALS_READY_FLAG);
    } else {
        asc_init();
        asc_sync_block_wait(PIPE_MTE2, PARTIALS_READY_FLAG);
        sum_slices(c, (__gm__ int32_t *)partials, &launch);
    }
}

// --- The chained product ---

// The part of the second product that a tile of T feeds.
static __aicore__ inline MatmulTile second_tile(const ChainLaunch *launch, const MatmulTile *t)
{
    int32_t start = launch->sums_over_m ? t->n0 : t->m0, size = launch->sums_over_m ? t->n : t->m;
    MatmulTile left = {0, start, 0, launch->tiling.M, size, launch->tiling.Ka};
    MatmulTile right = {start, 0, 0, size, launch->tiling.N, launch->tiling.Ka};
    return launch->x_is_left ? left : right;
}

__global__ __cube__ void matmul_chain(__gm__ uint8_t *a, __gm__ uint8_t *b, __gm__ uint8_t *bias, __gm__ uint8_t *scale,
                                      __gm__ uint8_t *x, __gm__ uint8_t *c, __gm__ uint8_t *t, __gm__ uint8_t *tiling)
{
    ChainLaunch launch;
    copy_tiling(&launch, tiling, sizeof launch);
    const MatmulPlan *plan = &launch.first.plan;
    Inputs inputs = inputs_of(a, b, bias, scale, 0);
    aicsim_begin_vendor_code();
    TPipe pipe;
    Matmul first, second;
    tpipe_init(&pipe);
    matmul_init(&first, &pipe, &plan->tiling, &plan->config);
    matmul_init_sharing(&second, &first, &launch.tiling, &launch.config);
    matmul_set_quant_scalar(&first, launch.first.scale_bits);

    bool in_l1 = launch.t_l1_bytes > 0;
    HardEvent t_written = in_l1 ? HARD_EVENT_FIX_MTE1 : HARD_EVENT_FIX_MTE2;
    uint32_t event_id = tpipe_alloc_event_ids(&pipe, t_written, 1);
    LocalTensor t1 = in_l1 ? tpipe_init_buffer(&pipe, TPOSITION_A1, "T", launch.t_l1_bytes) : 0;
    matmul_set_tensor_a_in_l1(&second, t1);
    matmul_set_tensor_b_in_l1(&second, t1);

    MatmulWalk walk = matmul_walk(plan, (int32_t)asc_get_block_idx());
    for (MatmulTile tile; matmul_next_tile(&walk, &tile);) {
        int64_t t_offset_bytes = select_tile(&first, &inputs, &plan->deal, &tile);
        __gm__ uint8_t *t_tile = in_l1 ? t : t + t_offset_bytes;
        while (matmul_iterate(&first)) {
            if (in_l1) {
                matmul_get_tensor_c_in_l1(&first, t1);
            } else {
                matmul_get_tensor_c(&first, t_tile, MATMUL_PLAIN);
            }
        }
        tpipe_order(t_written, event_id);

        MatmulTile part = second_tile(&launch, &tile);
        matmul_set_tensor_a(&second, launch.x_is_left ? x : t_tile);
        matmul_set_tensor_b(&second, launch.x_is_left ? t_tile : x);
        matmul_set_tail(&second, part.m, part.n, part.k);
        matmul_iterate_all(&second, c + matmul_tile_offsets(&launch.tiling, &launch.config, &part).c_bytes,
                           MATMUL_PLAIN);
    }
    matmul_end(&first);
    tpipe_destroy(&pipe);
    aicsim_end_vendor_code();
}
