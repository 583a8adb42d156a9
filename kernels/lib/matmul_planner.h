// For host steps and unit tests: fills in whatever a Matmul tiling leaves open, to suit a chip.
//
//     MatmulPlan plan = matmul_request(&config, m, n, k);
//     plan.tiling.baseK = 64;                       // anything that is set stays
//     if (!matmul_plan(&plan, &chip, &verdict)) { ... verdict.reason ... }
//
// It estimates every base block that fits under a few ways of dealing tiles, then tries the K steps of the best.
#ifndef AICSIM_LIB_MATMUL_PLANNER_H
#define AICSIM_LIB_MATMUL_PLANNER_H

#include "lib/matmul_request.h"

enum { MATMUL_FINALISTS = 32, MATMUL_MAX_OPTIONS = 256 };

typedef struct {
    MatmulPlan plan;
    double score;
} MatmulCandidate;

// What a caller asks of a plan besides the fields that it fixes.
typedef struct {
    bool (*allows)(const MatmulPlan *plan, const void *context); // or NULL
    const void *context;
} MatmulFilter;

static inline bool matmul_filter_allows(MatmulFilter filter, const MatmulPlan *plan)
{
    return !filter.allows || filter.allows(plan, filter.context);
}

typedef struct {
    const MatmulChip *chip;
    MatmulFilter filter;
    MatmulCandidate finalists[MATMUL_FINALISTS]; // with L1 still open, best first
    MatmulCandidate best;
    MatmulVerdict verdict;
} MatmulSearch;

typedef struct {
    int count;
    int32_t values[MATMUL_MAX_OPTIONS];
} MatmulOptions;

static inline void matmul_offer(MatmulOptions *options, int64_t value)
{
    for (int i = 0; i < options->count; i++) {
        if (options->values[i] == value) {
            return;
        }
    }
    if (options->count < MATMUL_MAX_OPTIONS) {
        options->values[options->count++] = (int32_t)value;
    }
}

// The score of the plan with those K steps. Only one below `bar` is checked, and so can become the best.
static inline double matmul_try_steps(MatmulSearch *search, MatmulPlan plan, int64_t step_ka, int64_t step_kb,
                                      double bar)
{
    matmul_settle_l1(&plan, search->chip, step_ka, step_kb);
    double score = matmul_estimate_cycles(&plan, search->chip);
    if (score >= bar || !matmul_check_plan(&plan, search->chip, &search->verdict)) {
        return INFINITY;
    }
    // Only square blocks keep the edge of a triangle on the diagonal of C.
    bool is_skewed = plan.config.triangle != MATMUL_FULL && plan.tiling.baseM != plan.tiling.baseN;
    int flaws = search->verdict.warning_count + (is_skewed ? 1 : 0);
    score *= 1 + 100 * flaws;
    if (score < search->best.score) {
        search->best = (MatmulCandidate){plan, score};
    }
    return score;
}

// All of K if L1 has room for that beside two short panels of the other operand, or else the most that fits.
static inline int64_t matmul_longest_steps(const MatmulPlan *plan, const MatmulChip *chip, bool of_b)
{
    const TCubeTiling *t = &plan->tiling;
    int64_t rows = chip->l1_bytes / ((int64_t)t->baseK * matmul_dtype_bytes(plan->config.a.dtype));
    int64_t base = matmul_side(plan, of_b).base, other_base = matmul_side(plan, !of_b).base;
    int64_t most = (rows - 2 * other_base) / base;
    int64_t all = ceil_div(t->singleCoreK, t->baseK), steps = 1;
    while (2 * steps <= most) {
        steps *= 2;
    }
    return all <= most ? all : steps;
}

// One place for each base block, so that the finalists differ.
static inline void matmul_enter_finalist(MatmulSearch *search, const MatmulPlan *plan, double score)
{
    const TCubeTiling *t = &plan->tiling;
    int leaving = 0;
    for (; leaving < MATMUL_FINALISTS - 1; leaving++) {
        const TCubeTiling *other = &search->finalists[leaving].plan.tiling;
        if (other->baseM == t->baseM && other->baseN == t->baseN && other->baseK == t->baseK) {
            break;
        }
    }
    if (score < search->finalists[leaving].score) {
        for (; leaving > 0 && score < search->finalists[leaving - 1].score; leaving--) {
            search->finalists[leaving] = search->finalists[leaving - 1];
        }
        search->finalists[leaving] = (MatmulCandidate){*plan, score};
    }
}

// A first look: equal panels of a usual length, or the longest for one operand.
static inline void matmul_try_roughly(MatmulSearch *search, const MatmulPlan *plan)
{
    double bar = search->finalists[MATMUL_FINALISTS - 1].score;
    if (matmul_least_cycles(plan, &search->chip->rates) >= bar) {
        return;
    }
    const int64_t base[2] = {plan->tiling.baseM, plan->tiling.baseN};
    int64_t step_bytes = (int64_t)plan->tiling.baseK * matmul_dtype_bytes(plan->config.a.dtype);
    int64_t usual = max_of(4, MATMUL_LINE_BYTES / step_bytes);
    while (usual > 1 && 2 * usual * (base[0] + base[1]) * step_bytes > search->chip->l1_bytes) {
        usual /= 2;
    }
    double score = matmul_try_steps(search, *plan, usual, usual, bar);
    for (int side = 0; side < 2; side++) {
        int other = 1 - side;
        int64_t steps[2] = {usual, usual};
        steps[side] = matmul_longest_steps(plan, search->chip, side);
        int64_t spare_bytes = search->chip->l1_bytes - steps[side] * base[side] * step_bytes;
        while (steps[other] > 1 && 2 * steps[other] * base[other] * step_bytes > spare_bytes) {
            steps[other] /= 2;
        }
        if (steps[side] > usual) {
            score = smaller(score, matmul_try_steps(search, *plan, steps[0], steps[1], bar));
        }
    }
    matmul_enter_finalist(search, plan, score);
}

static inline void matmul_try_all_steps(MatmulSearch *search, const MatmulPlan *plan)
{
    int64_t all = ceil_div(plan->tiling.singleCoreK, plan->tiling.baseK);
    MatmulOptions steps = {0};
    for (int64_t count = 1; count < all && count <= 64; count *= 2) {
        matmul_offer(&steps, count);
    }
    matmul_offer(&steps, all);
    matmul_offer(&steps, max_of(1, max_of(plan->tiling.stepKa, plan->tiling.stepKb)));
    for (int a = 0; a < steps.count; a++) {
        for (int b = 0; b < steps.count; b++) {
            matmul_try_steps(search, *plan, steps.values[a], steps.values[b], search->best.score);
        }
    }
}

static inline void matmul_settle_deal(MatmulDeal *deal, int32_t order, int32_t swizzle_count, int32_t grid_m,
                                      int32_t grid_n)
{
    matmul_settle(&deal->order, order);
    matmul_settle(&deal->swizzle_count, swizzle_count);
    matmul_settle(&deal->grid_m, grid_m);
    matmul_settle(&deal->grid_n, grid_n);
}

static inline void matmul_try_deal(MatmulSearch *search, MatmulPlan plan, int32_t slices, int32_t order,
                                   int32_t swizzle_count, int32_t grid_m, int32_t grid_n)
{
    matmul_settle_deal(&plan.deal, order, swizzle_count, grid_m, grid_n);
    if (plan.deal.order != order) {
        return;
    }
    bool must_split = plan.tiling.singleCoreK == MATMUL_OPEN && plan.deal.k > 16;
    matmul_settle_tiles(&plan, search->chip, slices);
    TCubeTiling *t = &plan.tiling;
    if (must_split && matmul_slice_count(&plan) == 1) {
        return;
    }
    if (t->iterateOrder == MATMUL_OPEN && t->singleCoreM > t->baseM && t->singleCoreN > t->baseN) {
        t->iterateOrder = 0;
        matmul_try_roughly(search, &plan);
        t->iterateOrder = 1;
    }
    matmul_settle(&t->iterateOrder, 0);
    matmul_try_roughly(search, &plan);
}

static inline void matmul_try_deals(MatmulSearch *search, const MatmulPlan *plan, int32_t slices)
{
    const TCubeTiling *t = &plan->tiling;
    int64_t rows = ceil_div(t->M, t->baseM), columns = ceil_div(t->N, t->baseN);
    int32_t cores = t->usedCoreNum != MATMUL_OPEN ? t->usedCoreNum : search->chip->cores;
    bool is_open = plan->deal.order == MATMUL_OPEN, order_matters = rows * columns > cores;
    matmul_try_deal(search, *plan, slices, MATMUL_LINEAR, 0, 0, 0);
    for (int32_t band = 4; band <= 16 && (!is_open || (order_matters && band < columns && rows > 1)); band *= 2) {
        matmul_try_deal(search, *plan, slices, MATMUL_SWIZZLE, band, 0, 0);
    }
    if (!is_open || (order_matters && rows > 1 && columns > 1)) {
        matmul_try_deal(search, *plan, slices, MATMUL_DIAGONAL, 0, 0, 0);
    }
    bool tiles_are_open = t->singleCoreM == MATMUL_OPEN && t->singleCoreN == MATMUL_OPEN;
    if (is_open && !(order_matters && tiles_are_open && plan->config.triangle == MATMUL_FULL)) {
        return;
    }
    cores = (int32_t)max_of(1, cores / slices);
    for (int32_t grid_m = 1; grid_m <= cores; grid_m++) {
        int32_t grid_n = cores / (plan->deal.grid_m != MATMUL_OPEN ? plan->deal.grid_m : grid_m);
        if (!is_open || (cores / grid_n == grid_m && grid_m <= rows && grid_n <= columns)) {
            matmul_try_deal(search, *plan, slices, MATMUL_GRID, 0, (int32_t)min_of(grid_m, rows),
                            (int32_t)max_of(1, min_of(grid_n, columns)));
        }
    }
}

// The multiples that bend no rule: for M, N and K.
static inline int32_t matmul_base_unit(const MatmulConfig *config, int axis)
{
    if ((config->a.dtype == MATMUL_INT4 && axis > 0) || (config->sparse && axis == 2)) {
        return MATMUL_SPARSE_K_UNIT;
    }
    bool is_int8 = config->a.dtype == MATMUL_INT8;
    bool merges_channels = config->c.dtype == MATMUL_INT8 && config->c.format == MATMUL_NZ;
    if (axis == 0) {
        return is_int8 && config->a.transposed ? 32 : 16;
    }
    return is_int8 || (axis == 1 && merges_channels) ? 32 : 16;
}

static inline MatmulOptions matmul_base_options(int32_t given, int32_t unit, int64_t extent, int64_t limit)
{
    MatmulOptions options;
    options.count = 0;
    if (given != MATMUL_OPEN) {
        matmul_offer(&options, given);
        return options;
    }
    // Largest first, so that it wins a tie. Few products gain from a long block, so those go in longer steps.
    for (int64_t size = max_of(unit, min_of(round_up(extent, unit), limit / unit * unit)); size > 0; size -= unit) {
        if (size <= 256 || size % 64 == 0 || size >= extent) {
            matmul_offer(&options, size);
        }
    }
    return options;
}

// The longest two powers of two that L0 can double-buffer, and all of K if that is shorter.
static inline MatmulOptions matmul_base_k_options(const MatmulPlan *plan, const MatmulChip *chip)
{
    const TCubeTiling *t = &plan->tiling;
    MatmulOptions options;
    options.count = 0;
    if (t->baseK != MATMUL_OPEN) {
        matmul_offer(&options, t->baseK);
        return options;
    }
    int64_t unit = matmul_base_unit(&plan->config, 2);
    int64_t slots = t->dbL0A == 1 || t->dbL0B == 1 ? 1 : 2;
    int64_t limit = min_of(chip->l0a_bytes / t->baseM, chip->l0b_bytes / t->baseN) / slots /
                    matmul_dtype_bytes(plan->config.a.dtype);
    int64_t k = round_up(t->singleCoreK != MATMUL_OPEN ? t->singleCoreK : ceil_div(plan->deal.k, 2), unit);
    int64_t size = unit;
    while (2 * size <= limit && size < k) {
        size *= 2;
    }
    matmul_offer(&options, min_of(size, k));
    matmul_offer(&options, max_of(unit, size / 2));
    matmul_offer(&options, k <= limit ? k : min_of(size, k));
    return options;
}

static inline void matmul_try_bases(MatmulSearch *search, const MatmulPlan *request, int32_t slices)
{
    const TCubeTiling *t = &request->tiling;
    int64_t accumulators = search->chip->l0c_bytes / MATMUL_ACCUMULATOR_BYTES;
    int64_t m = t->singleCoreM != MATMUL_OPEN ? min_of(t->singleCoreM, t->M) : t->M;
    int64_t n = t->singleCoreN != MATMUL_OPEN ? min_of(t->singleCoreN, t->N) : t->N;
    MatmulOptions base_m = matmul_base_options(t->baseM, matmul_base_unit(&request->config, 0), m, 1024);
    for (int i = 0; i < base_m.count; i++) {
        MatmulOptions base_n = matmul_base_options(t->baseN, matmul_base_unit(&request->config, 1), n,
                                                   min_of(1024, accumulators / base_m.values[i]));
        for (int j = 0; j < base_n.count; j++) {
            MatmulPlan sized = *request;
            sized.tiling.baseM = base_m.values[i];
            sized.tiling.baseN = base_n.values[j];
            MatmulOptions base_k = matmul_base_k_options(&sized, search->chip);
            for (int l = 0; l < base_k.count; l++) {
                MatmulPlan plan = sized;
                plan.tiling.baseK = base_k.values[l];
                matmul_settle_l0(&plan, search->chip);
                if (matmul_filter_allows(search->filter, &plan)) {
                    matmul_try_deals(search, &plan, slices);
                }
            }
        }
    }
}

// The least that meets the request. If this is refused, the reason lies in what was asked for.
static inline MatmulPlan matmul_smallest_plan(MatmulPlan plan, const MatmulChip *chip)
{
    TCubeTiling *t = &plan.tiling;
    matmul_settle(&t->baseM, matmul_base_unit(&plan.config, 0));
    matmul_settle(&t->baseN, matmul_base_unit(&plan.config, 1));
    matmul_settle(&t->baseK, matmul_base_unit(&plan.config, 2));
    matmul_settle(&t->iterateOrder, 0);
    int32_t swizzle_count = plan.deal.order == MATMUL_SWIZZLE ? 1 : 0;
    int32_t grid_side = plan.deal.order == MATMUL_GRID ? 1 : 0;
    matmul_settle_deal(&plan.deal, MATMUL_LINEAR, swizzle_count, grid_side, grid_side);
    matmul_settle_l0(&plan, chip);
    matmul_settle_tiles(&plan, chip, 2);
    matmul_settle_l1(&plan, chip, 1, 1);
    return plan;
}

// The filter sees each base block that is tried. If it allows none, the plan is the smallest.
static inline bool matmul_search_plan(MatmulPlan *plan, const MatmulChip *chip, MatmulFilter filter,
                                      MatmulVerdict *verdict)
{
    if (plan->deal.one_tile_per_core) {
        plan->deal.order = MATMUL_GRID;
    }
    MatmulSearch search = {.chip = chip, .filter = filter, .best = {matmul_smallest_plan(*plan, chip), INFINITY}};
    for (int i = 0; i < MATMUL_FINALISTS; i++) {
        search.finalists[i].score = INFINITY;
    }
    if (matmul_check_plan(&search.best.plan, chip, verdict)) {
        if (plan->tiling.singleCoreK == MATMUL_OPEN) {
            for (int32_t slices = 2; slices <= chip->cores; slices += 1 + slices / 4) {
                matmul_try_bases(&search, plan, slices);
            }
        } else {
            matmul_try_bases(&search, plan, 1);
        }
    }
    for (int i = 0; i < MATMUL_FINALISTS && isfinite(search.finalists[i].score); i++) {
        matmul_try_all_steps(&search, &search.finalists[i].plan);
    }
    *plan = search.best.plan;
    return matmul_check_plan(plan, chip, verdict);
}

// Completes the request. False, with the reason in the verdict, if nothing that meets it can run. Fields that are not
// open must be positive where the validator wants them so.
static inline bool matmul_plan(MatmulPlan *plan, const MatmulChip *chip, MatmulVerdict *verdict)
{
    MatmulPlan in_norm = *plan;
    bool may_be_norm = plan->config.schedule == MATMUL_OPEN;
    MatmulFilter any = {NULL, NULL};
    if (matmul_search_plan(plan, chip, any, verdict)) {
        return true;
    }
    // An open schedule is MDL, unless the request breaks a rule that only MDL has.
    MatmulVerdict norm_verdict;
    in_norm.config.schedule = MATMUL_NORM;
    if (!may_be_norm || !matmul_search_plan(&in_norm, chip, any, &norm_verdict)) {
        return false;
    }
    *plan = in_norm;
    *verdict = norm_verdict;
    return true;
}

// As MultiCoreMatmulTiling, or with `cores` at 1 MatmulApiTiling: one tile for each of at most that many cores, for a
// kernel that uses matmul_core_tile.
static inline bool matmul_plan_one_tile_per_core(MatmulPlan *plan, const MatmulChip *chip, int32_t cores,
                                                 MatmulVerdict *verdict)
{
    MatmulChip part = *chip;
    part.cores = (int32_t)min_of(cores, chip->cores);
    plan->deal.one_tile_per_core = true;
    return matmul_plan(plan, &part, verdict);
}

#endif
