// Paged attention for one query token of each batch entry (MLA decode): out = softmax(Q K^T / 24) V.
//
// Each step goes through four stages, which pass their results on through rings in GM:
//
//     cube      S = Q K^T                           O' = P V
//     vector               P = exp(S - peak)                  O = merge(O, O')
//
// The first two stages run `lead` steps ahead of the last two. So the cube computes the next scores while the vector
// cores work on P, and the next O' while they merge. Where that keeps more cores busy, an entry's keys are shared out,
// and the shares are merged at the end.
#include "c_api/asc_simd.h"

#include "lib/tiling_data.h"

#include "cube.h"
#include "gather.h"
#include "merge.h"
#include "softmax.h"

static __aicore__ inline void run_cube(Attention *attention)
{
    Cube cube;
    cube_init(&cube, &attention->tiling);
    Step ahead = first_step(attention, asc_get_block_idx()), behind = ahead;
    for (int64_t turn = 0; behind.keys > 0; turn++) {
        if (ahead.keys > 0) {
            compute_scores(&cube, attention, &ahead);
            advance(attention, &ahead);
        }
        if (turn >= attention->tiling.lead) {
            weigh_values(&cube, attention, &behind);
            advance(attention, &behind);
        }
    }
    ring_drain(&attention->scores);
    ring_drain(&attention->partials);
    cube_finish(&cube, &attention->tiling);
}

static __aicore__ inline void run_vector(Attention *attention)
{
    const AttentionTiling *t = &attention->tiling;
    Vector core;
    Gatherer gatherer;
    asc_init();
    vector_init(&core, t);
    Step ahead = first_step(attention, asc_get_block_idx()), behind = ahead;
    if (t->gathers) {
        tpipe_init_queue(&core.pipe, &gatherer.tiles, TPOSITION_VECINOUT, "gather", BUFFERS,
                         tile_bytes(t->v0, BF16_BYTES));
        gatherer.turn = 0;
    }
    if (t->gathers && ahead.keys > 0) {
        gather_keys(&gatherer, attention, &ahead);
    }
    for (int64_t turn = 0; behind.keys > 0; turn++) {
        if (ahead.keys > 0) {
            Step step = ahead;
            advance(attention, &ahead);
            if (t->gathers && ahead.keys > 0) {
                gather_keys(&gatherer, attention, &ahead);
            }
            softmax_step(&core, attention, &step);
            if (t->gathers) {
                gather_values(&gatherer, attention, &step);
            }
        }
        if (turn >= t->lead) {
            merge_step(&core, attention, &behind);
            advance(attention, &behind);
        }
    }
    if (t->kv_splits > 1) {
        merge_splits(&core, attention);
    }
    ring_drain(&attention->weights);
    ring_drain(&attention->gathered_keys);
    ring_drain(&attention->gathered_values);
    tpipe_destroy(&core.pipe);
}

static __aicore__ inline void lay_out_workspace(Attention *attention, __gm__ uint8_t *workspace)
{
    const AttentionTiling *t = &attention->tiling;
    __gm__ uint8_t *next = workspace + asc_get_block_idx() * core_workspace_bytes(t);
    next = ring_init(&attention->scores, 0, next, t->slots, scores_bytes(t));
    next = ring_init(&attention->weights, 1, next, t->slots, weights_bytes(t));
    next = ring_init(&attention->partials, 2, next, t->slots, partials_bytes(t));
    next = ring_init(&attention->gathered_keys, 3, next, t->slots, gathered_keys_bytes(t));
    ring_init(&attention->gathered_values, 4, next, t->slots, gathered_values_bytes(t));
    attention->saved_states = workspace + asc_get_block_num() * core_workspace_bytes(t);
}

__global__ __mix__(1, 2) void paged_attention(__gm__ uint8_t *q_nope, __gm__ uint8_t *q_rope, __gm__ uint8_t *k_nope,
                                              __gm__ uint8_t *k_rope, __gm__ uint8_t *v, __gm__ int32_t *block_table,
                                              __gm__ int32_t *seq_lens, __gm__ float *out, uint64_t sync_address,
                                              __gm__ uint8_t *workspace, __gm__ uint8_t *tiling)
{
    asc_set_ffts_base_addr(sync_address);
    Attention attention;
    copy_tiling(&attention.tiling, tiling, sizeof attention.tiling);
    attention.q_nope = q_nope;
    attention.q_rope = q_rope;
    attention.k_nope = k_nope;
    attention.k_rope = k_rope;
    attention.v = v;
    attention.block_table = block_table;
    attention.seq_lens = seq_lens;
    attention.out = out;
    lay_out_workspace(&attention, workspace);
    if ASCEND_IS_AIC {
        asc_set_atomic_none();
        run_cube(&attention);
    } else {
        run_vector(&attention);
    }
}
