// Completes the tiling of `paged_attention`, and refuses one that does not fit the chip.
#ifndef PAGED_ATTENTION_PLANNER_H
#define PAGED_ATTENTION_PLANNER_H

#include "lib/budget.h"

#include "problem.h"

enum {
    LARGEST_HEAD_TILE = 128, // that is chosen: the output of its half takes two thirds of UB
    USUAL_STEP_KEYS = 512,   // shorter steps have more to merge, and longer ones overlap less
    MOST_PANEL_SLOTS = 5,    // Q and P take the other event ids
    MAX_KV_SPLITS = 64,
    MAX_EXTENT = 16384,
};

// A parameter that is a list of so many extents: as given, or else `choice`, which is recorded.
static const int64_t *extents_or(aicsim_context *context, const char *name, const char *form, const int64_t *choice,
                                 size_t count)
{
    if (!aicsim_param_given(context, name)) {
        aicsim_choose_ints(context, name, choice, count);
        return choice;
    }
    aicsim_ints given = aicsim_param_ints(context, name, 1, MAX_EXTENT);
    aicsim_require(context, given.count == count, "%s: expected %s, got %zu numbers", name, form, given.count);
    return given.values;
}

static CubeTile read_cube_tile(aicsim_context *context, const char *name, int64_t head_tile, const int64_t *choice)
{
    const int64_t *sizes = extents_or(context, name, "[mL0, mL1, kL0, kL1, nL0, nL1]", choice, 6);
    for (int axis = 0; axis < 3; axis++) {
        int64_t l0 = sizes[2 * axis], l1 = sizes[2 * axis + 1];
        char letter = "mkn"[axis];
        aicsim_require(context, l0 % FRACTAL == 0 || (letter == 'm' && l0 >= head_tile),
                       "%s: %cL0 = %" PRId64 " must be a multiple of 16", name, letter, l0);
        aicsim_require(context, l1 % l0 == 0, "%s: %cL1 = %" PRId64 " must be a multiple of %cL0 = %" PRId64, name,
                       letter, l1, letter, l0);
        aicsim_require(context, l1 == l0 || letter == 'k',
                       "%s: %cL1 = %" PRId64
                       " would have no effect, as L1 stages one L0 tile along %c: make it %cL0 = %" PRId64,
                       name, letter, l1, letter, letter, l0);
    }
    Budget l1 = budget_of(context, AICSIM_MEM_L1);
    budget_add(&l1, "mL1 x kL1", 1, sizes[1] * sizes[3] * BF16_BYTES);
    budget_add(&l1, "kL1 x nL1", 1, sizes[3] * sizes[5] * BF16_BYTES);
    budget_require(context, l1, name);
    return (CubeTile){(int32_t)round_up(sizes[0], FRACTAL), (int32_t)sizes[2], (int32_t)sizes[4], (int32_t)sizes[3]};
}

static VectorTile read_vector_tile(aicsim_context *context, const char *name, int64_t rows, int64_t columns, int unit)
{
    const int64_t choice[] = {rows, columns}, *sizes = extents_or(context, name, "[rows, columns]", choice, 2);
    aicsim_require(context, sizes[1] % unit == 0, "%s: %" PRId64 " columns must be a multiple of %d", name, sizes[1],
                   unit);
    return (VectorTile){(int32_t)sizes[0], (int32_t)sizes[1]};
}

static void read_tiles(aicsim_context *context, AttentionTiling *t)
{
    int64_t m = min_of(round_up(t->head_tile, FRACTAL), 128), keys = min_of(t->step_keys, 128);
    int64_t rows = min_of(half_tile(t), 16), columns = min_of(t->step_keys, t->gathers ? 128 : 256);
    t->c1 = read_cube_tile(context, "c1_tile", t->head_tile, (int64_t[]){m, m, 128, 256, keys, keys});
    t->c2 = read_cube_tile(context, "c2_tile", t->head_tile, (int64_t[]){m, m, keys, 2 * keys, 128, 128});
    t->v1 = read_vector_tile(context, "v1_tile", rows, columns, FRACTAL);
    t->v2 = read_vector_tile(context, "v2_tile", rows, t->gathers ? 128 : 256, 8);
    aicsim_require(context, t->gathers || !aicsim_param_given(context, "v0_tile"),
                   "v0_tile would have no effect without variant = manual_unroll");
    if (t->gathers) {
        t->v0 = read_vector_tile(context, "v0_tile", half_tile(t) > 32 ? 8 : 32, LATENT, FRACTAL);
    }
}

// --- Buffers. These follow cube_init and vector_init. ---

static Budget ub_budget(aicsim_context *context, const AttentionTiling *t)
{
    Budget ub = budget_of(context, AICSIM_MEM_UB);
    budget_add(&ub, "output", 1, state_bytes(t));
    budget_add(&ub, "in", BUFFERS, in_bytes(t));
    budget_add(&ub, "P", BUFFERS, tile_bytes(t->v1, BF16_BYTES));
    budget_add(&ub, "gather", t->gathers ? BUFFERS : 0, tile_bytes(t->v0, BF16_BYTES));
    budget_add(&ub, "lanes", t->v1.rows, 256);
    budget_add(&ub, "broadcasts", 2, 8 * statistic_bytes(t));
    budget_add(&ub, "statistics", 2 + 2 * t->slots, statistic_bytes(t));
    return ub;
}

static Budget l1_budget(aicsim_context *context, const AttentionTiling *t)
{
    Budget l1 = budget_of(context, AICSIM_MEM_L1);
    budget_add(&l1, "Q", 1, q_bytes(t));
    budget_add(&l1, "P", p_slots(t), p_bytes(t));
    budget_add(&l1, "K and V", t->panel_slots, panel_bytes(t));
    return l1;
}

// Two slots if they fit, and otherwise one.
static int32_t l0_slots(aicsim_context *context, aicsim_core_mem_type memory, const char *name, int64_t slot_bytes)
{
    Budget l0 = budget_of(context, memory);
    budget_add(&l0, name, 1, slot_bytes);
    budget_require(context, l0, "c1_tile or c2_tile");
    return BUFFERS * slot_bytes <= l0.available_bytes ? BUFFERS : 1;
}

static void fit_cube(aicsim_context *context, AttentionTiling *t)
{
    int32_t a_slots = l0_slots(context, AICSIM_MEM_L0_A, "mL0 x kL0 x 2", l0a_bytes(t));
    int32_t b_slots = l0_slots(context, AICSIM_MEM_L0_B, "kL0 x nL0 x 2", l0b_bytes(t));
    t->l0_slots = (int32_t)min_of(a_slots, b_slots);
    t->l0c_slots = l0_slots(context, AICSIM_MEM_L0_C, "mL0 x nL0 x 4", l0c_bytes(t));

    t->holds_p = true;
    t->panel_slots = BUFFERS;
    if (!budget_fits(l1_budget(context, t)) && p_bytes(t) > (int64_t)BUFFERS * t->c2.m * t->c2.k_l1 * BF16_BYTES) {
        t->holds_p = false;
    }
    t->panel_slots = MOST_PANEL_SLOTS;
    while (t->panel_slots > 1 && !budget_fits(l1_budget(context, t))) {
        t->panel_slots--;
    }
    budget_require(context, l1_budget(context, t), "head_tile, c1_tile or c2_tile");
}

static void fit_vector(aicsim_context *context, AttentionTiling *t)
{
    t->strip_keys = (int32_t)round_up(t->step_keys, t->v1.columns);
    while (t->strip_keys > t->v1.columns && !budget_fits(ub_budget(context, t))) {
        t->strip_keys -= t->v1.columns;
    }
    budget_require(context, ub_budget(context, t),
                   t->gathers ? "head_tile, v0_tile, v1_tile or v2_tile" : "head_tile, v1_tile or v2_tile");
}

// --- Tasks ---

// The time of the busiest core, counted in keys. Starting a task, and merging 16 heads of a saved state, count as some
// more.
static int64_t estimated_keys(aicsim_context *context, const Problem *problem, const AttentionTiling *t, int64_t cores)
{
    int64_t *keys = aicsim_alloc(context, cores, sizeof *keys), most_keys = 0, tiles = t->heads / t->head_tile;
    for (int64_t split = 0, number = 0; split < t->kv_splits; split++) {
        for (int64_t tile = 0; tile < head_tile_count(t); tile++, number++) {
            int64_t length = problem->lengths[tile / tiles], share = share_of(t, length), left = length - split * share;
            keys[number % cores] += left > 0 ? min_of(share, left) + t->head_tile / 2 : 0;
            most_keys = max_of(most_keys, keys[number % cores]);
        }
    }
    int64_t merges = ceil_div(problem->batch * problem->heads, 2 * cores * 16) * t->kv_splits;
    return most_keys + (t->kv_splits > 1 ? 128 + 24 * merges : 0);
}

static int32_t best_kv_splits(aicsim_context *context, const Problem *problem, AttentionTiling t, int64_t cores)
{
    int64_t best = 1, best_keys = INT64_MAX;
    for (t.kv_splits = 1; t.kv_splits <= min_of(cores, MAX_KV_SPLITS); t.kv_splits++) {
        int64_t keys = estimated_keys(context, problem, &t, cores);
        if (keys < best_keys) {
            best = t.kv_splits;
            best_keys = keys;
        }
    }
    return (int32_t)best;
}

// Each head tile reads K and V again, so the keys are shared out first, and the heads only if cores are still idle.
static void read_tasks(aicsim_context *context, const Problem *problem, int64_t cores, AttentionTiling *t)
{
    bool is_one_task = problem->variant == BATCH_LOOP;
    int32_t tile = is_one_task ? t->heads : (int32_t)min_of(t->heads, LARGEST_HEAD_TILE);
    while (t->heads % tile != 0) {
        tile--;
    }
    bool tile_is_given = aicsim_param_given(context, "head_tile");
    t->head_tile = tile_is_given ? (int32_t)aicsim_param_int(context, "head_tile", 1, MAX_HEADS) : tile;
    aicsim_require(context, t->heads % t->head_tile == 0, "head_tile = %d does not divide heads = %d", t->head_tile,
                   t->heads);

    t->kv_splits = (int32_t)aicsim_param_int_or(context, "kv_splits", 1, MAX_KV_SPLITS,
                                                is_one_task ? 1 : best_kv_splits(context, problem, *t, cores));
    aicsim_require(context, !is_one_task || (t->head_tile == t->heads && t->kv_splits == 1),
                   "variant = batch_loop needs head_tile = heads = %d and kv_splits = 1, not %d and %d", t->heads,
                   t->head_tile, t->kv_splits);
    if (!tile_is_given) {
        while (!is_one_task && t->head_tile % (2 * FRACTAL) == 0 && 2 * head_tile_count(t) * t->kv_splits <= cores) {
            t->head_tile /= 2;
        }
        aicsim_choose_int(context, "head_tile", t->head_tile);
    }
}

// --- Steps ---

// `unroll` is the pages of a step for manual_unroll. For the others it is the steps whose scores are computed before
// the first of them is weighed, which is the freedom that unrolling their loop gives a compiler.
static void read_steps(aicsim_context *context, const Problem *problem, int64_t cores, AttentionTiling *t)
{
    int64_t unroll =
        aicsim_param_int_or(context, "unroll", 1, MAX_UNROLL,
                            problem->variant == STANDARD || problem->variant == IMMEDIATE ? 1 : MAX_UNROLL);
    aicsim_require(context, unroll != 3, "unroll = 3, expected 1, 2 or 4");
    bool has_fixed_step = problem->variant == MANUAL_UNROLL || problem->variant == BATCH_LOOP;
    aicsim_require(context, !has_fixed_step || !aicsim_param_given(context, "step_keys"),
                   "step_keys cannot be set for variant = %s, whose steps are whole pages",
                   aicsim_param_string(context, "variant"));
    t->lead = t->gathers ? 1 : (int32_t)unroll;
    t->slots = t->lead + 1;
    t->step_keys = (int32_t)round_up(t->block_size, FRACTAL);
    if (t->gathers) {
        aicsim_require(context, t->block_size % FRACTAL == 0,
                       "block_size = %d must be a multiple of 16 for variant = manual_unroll", t->block_size);
        t->step_keys *= (int32_t)unroll;
    } else if (problem->variant == BATCH_LOOP) {
        t->slots = (int32_t)min_of(t->slots, ceil_div(t->batch, cores)); // a core has no more steps than that
    } else {
        int64_t keys =
            aicsim_param_int_or(context, "step_keys", FRACTAL, MAX_BLOCK_SIZE, min_of(t->step_keys, USUAL_STEP_KEYS));
        aicsim_require(context, keys % FRACTAL == 0, "step_keys = %" PRId64 " must be a multiple of 16", keys);
        t->step_keys = (int32_t)min_of(t->step_keys, keys);
    }
}

static AttentionTiling plan(aicsim_context *context, const Problem *problem)
{
    int64_t chip_cores = aicsim_get_core_num_aic(aicsim_context_platform(context));
    int64_t cores = cores_allowed(context, chip_cores);
    AttentionTiling t = {
        .batch = (int32_t)problem->batch,
        .heads = (int32_t)problem->heads,
        .block_size = (int32_t)problem->block_size,
        .table_width = (int32_t)problem->table_width,
        .cache_is_nz = problem->cache_is_nz,
        .gathers = problem->variant == MANUAL_UNROLL,
    };
    read_tasks(context, problem, cores, &t);
    cores = aicsim_param_int_or(context, "cores", 1, chip_cores, min_of(head_tile_count(&t) * t.kv_splits, cores));

    read_steps(context, problem, cores, &t);
    read_tiles(context, &t);
    fit_vector(context, &t);
    fit_cube(context, &t);
    return t;
}

#endif
