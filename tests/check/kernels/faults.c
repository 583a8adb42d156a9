// Each fault runs on the vector cores of two blocks, unless it says otherwise, and its finding must be at the line [1].
#include "faults.h"

#include "steps.h"

enum { TILE = 64, TILE_BYTES = TILE * sizeof(float) };

typedef struct {
    __gm__ float *x, *y, *work; // y is this core's share
    int64_t core;
    __ubuf__ float *ones; // ready for any pipe
} Setting;

static __aicore__ inline void cores_overlap(Setting at)
{
    asc_copy_ub2gm(at.work + at.core * (TILE - 8), at.ones, TILE_BYTES); // [1]
}

static __aicore__ inline void only_last_block_races(Setting at)
{
    asc_abs(at.ones, at.ones, TILE);
    if (at.core < 3) {
        ORDER(PIPE_V, PIPE_MTE3);
    }
    asc_copy_ub2gm(at.y, at.ones, TILE_BYTES); // [1]
}

static __aicore__ inline void arrival_on_wrong_pipe(Setting at)
{
    __ubuf__ float tile[TILE];
    if (at.core == 0) {
        asc_copy_ub2gm(at.work, at.ones, TILE_BYTES);
    }
    asc_sync_inter_arrive(PIPE_V, 0);
    asc_sync_inter_wait(PIPE_S, 0);
    if (at.core == 3) {
        asc_copy_gm2ub(tile, at.work, TILE_BYTES); // [1]
    }
}

static __aicore__ inline void scalar_store_unordered(Setting at)
{
    at.ones[3] = 2;
    asc_copy_ub2gm(at.y, at.ones, TILE_BYTES); // [1]
}

static __aicore__ inline void scalar_read_of_gm(Setting at)
{
    if (at.core == 0) {
        asc_copy_ub2gm(at.y, at.ones, 32);
        at.ones[8] = at.y[0]; // [1]
    }
}

static __aicore__ inline void plain_then_atomic(Setting at)
{
    asc_copy_ub2gm(at.y, at.ones, TILE_BYTES);
    asc_set_atomic_add_float();
    asc_copy_ub2gm(at.y, at.ones, TILE_BYTES); // [1]
    asc_set_atomic_none();
}

static __aicore__ inline void small_mmads(Setting at)
{
    __ca__ half a[FRACTAL];
    __cb__ half b[FRACTAL];
    __cc__ float c[FRACTAL];
    (void)at;
    asc_mmad(c, a, b, 16, 16, 16, 0, false, false, true);
    asc_mmad(c, a, b, 16, 16, 16, 0, false, false, false); // [1]
}

static __aicore__ inline void result_not_ready(Setting at)
{
    __ubuf__ float largest[8];
    float value = 0;
    uint32_t index = 0;
    asc_repeat_reduce_max_value_index(largest, at.ones, TILE);
    asc_get_reduce_max_cnt(value, index); // [1]
}

static __aicore__ inline void long_vector_chain(Setting at)
{
    __ubuf__ float tile[16 * TILE];
    (void)at;
    asc_duplicate(tile, 1.0F, 16 * TILE);
    asc_exp(tile, tile, 16 * TILE); // [1]
}

static __aicore__ inline void compare_register(Setting at)
{
    __ubuf__ float tile[TILE];
    asc_eq(at.ones, at.ones, 1, 1, 1, 1, 8, 8, 8);
    asc_select(tile, at.ones, at.ones, TILE); // [1]
}

// The waiter keeps up in this run, but only by luck.
static __aicore__ inline void no_back_pressure(Setting at)
{
    for (int i = 0; i < 20; i++) {
        if ASCEND_IS_AIC {
            asc_sync_block_wait(PIPE_S, 0);
        } else {
            asc_sync_block_arrive(PIPE_MTE3, 0); // [1]
            asc_copy_ub2gm_sync(at.y, at.ones, TILE_BYTES);
            asc_sync_subblock_arrive(PIPE_MTE3, 1);
            asc_sync_subblock_wait(PIPE_S, 1);
        }
    }
}

static __aicore__ inline void illegal_flag(Setting at)
{
    (void)at;
    asc_sync_notify(PIPE_MTE2, PIPE_MTE1, EVENT_ID0); // [1]
}

static __aicore__ inline void crossed_cores(Setting at)
{
    (void)at;
    asc_sync_block_wait(PIPE_S, 0); // [1]
    asc_sync_block_arrive(PIPE_MTE2, 0);
}

static __aicore__ inline void unit_flag_never_raised(Setting at)
{
    __ca__ half a[FRACTAL];
    __cb__ half b[FRACTAL];
    __cc__ float c[FRACTAL];
    asc_mmad(c, a, b, 16, 16, 16, 2, false, false, true);
    asc_set_l0c_copy_params(1, 1, 1);
    asc_copy_l0c2gm(at.y, c, 16, 16, 16, 16, 3, NoQuant, 0, false, true); // [1]
}

static __aicore__ inline void scalar_reads_garbage(Setting at)
{
    __ubuf__ float partial[TILE], sums[TILE];
    asc_copy_gm2ub_sync(partial, at.x, 40 * sizeof(float));
    asc_add_sync(sums, partial, at.ones, TILE);
    at.ones[0] = sums[39];
    at.ones[1] = sums[40]; // [1]
}

static __aicore__ inline void select_takes_garbage(Setting at)
{
    __ubuf__ float partial[TILE], result[TILE];
    asc_copy_gm2ub(partial, at.x, 40 * sizeof(float));
    asc_eq_sync(at.ones, at.ones, 1, 1, 1, 1, 8, 8, 8);
    asc_select_sync(result, partial, at.ones, TILE);
    asc_copy_ub2gm(at.y, result, TILE_BYTES); // [1]
}

static __aicore__ inline void garbage_through_gm(Setting at)
{
    __ubuf__ float tile[TILE], again[TILE];
    asc_copy_gm2ub_sync(tile, at.x, 32);
    asc_copy_ub2gm_sync(at.work + at.core * TILE, tile, TILE_BYTES);
    asc_copy_gm2ub_sync(again, at.work + at.core * TILE, TILE_BYTES);
    asc_copy_ub2gm(at.y, again, TILE_BYTES); // [1]
}

static __aicore__ inline void add_to_uncleared(Setting at)
{
    asc_set_atomic_add_float();
    asc_copy_ub2gm_sync(at.work + at.core * TILE, at.ones, TILE_BYTES);
    asc_set_atomic_none();
    asc_copy_gm2ub_sync(at.ones, at.work + at.core * TILE, TILE_BYTES);
    asc_copy_ub2gm(at.y, at.ones, TILE_BYTES); // [1]
}

static __aicore__ inline void count_in_mask(Setting at)
{
    asc_abs_sync(at.ones, at.ones, TILE);
    asc_add(at.ones, at.ones, at.ones, 1, 1, 1, 1, 8, 8, 8); // [1]
}

static __aicore__ inline void left_atomic(Setting at)
{
    (void)at;
    asc_set_atomic_add_float(); // [1]
}

static __aicore__ inline void left_masked(Setting at)
{
    (void)at;
    asc_set_vector_mask(0, 0xff); // [1]
}

static __aicore__ inline void stale_line(Setting at)
{
    at.ones[8] = at.y[0];
    asc_copy_ub2gm_sync(at.y, at.ones, 32);
    at.ones[9] = at.y[1]; // [1]
}

static __aicore__ inline void copy_into_dirty_line(Setting at)
{
    at.y[0] = 1; // [1]
    asc_copy_ub2gm_sync(at.y + 8, at.ones, 32);
    asc_dcci_single(at.y);
}

static __aicore__ inline void needless_flag(Setting at)
{
    __ubuf__ float tile[TILE];
    asc_abs(at.ones, at.ones, TILE);
    ORDER(PIPE_V, PIPE_MTE2); // [1]
    asc_copy_gm2ub(tile, at.x, TILE_BYTES);
}

static __aicore__ inline void needless_twin(Setting at)
{
    __ubuf__ float left[TILE], right[TILE];
    asc_add_scalar(at.ones, at.ones, 1.0F, TILE);
    asc_copy_gm2ub_sync(left, at.x, TILE_BYTES); // [1]
    asc_copy_gm2ub_sync(right, at.x, TILE_BYTES);
    asc_add(left, left, right, TILE);
}

static __aicore__ inline void needless_fence(Setting at)
{
    asc_copy_ub2gm(at.y, at.ones, TILE_BYTES);
    asc_sync_mte3(0); // [1]
}

__global__ __mix__(1, 2) void kernel(__gm__ float *x, __gm__ float *y, __gm__ float *work, int32_t fault)
{
    __ubuf__ float ones[TILE];
    asc_set_atomic_none();
    int64_t core = asc_get_block_idx() * 2 + asc_get_sub_block_id();
    Setting at = {x, y + core * FRACTAL, work, core, ones};
    bool runs_here = fault == FAULT_no_back_pressure || fault == FAULT_crossed_cores;
    bool is_for_cube = fault == FAULT_small_mmads || fault == FAULT_unit_flag_never_raised;
    asc_set_ffts_base_addr(0);
    if ASCEND_IS_AIC {
        runs_here |= is_for_cube;
    } else {
        runs_here |= !is_for_cube;
        asc_init();
        asc_copy_gm2ub(ones, x, sizeof ones);
        asc_sync();
    }
#define RUN_IF_CHOSEN(name, ...)                                                                                       \
    if (runs_here && fault == FAULT_##name) {                                                                          \
        name(at);                                                                                                      \
    }
    FAULTS(RUN_IF_CHOSEN)
}
