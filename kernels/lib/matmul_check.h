// For host steps and unit tests: checks a Matmul tiling against every documented rule. A tiling that cannot run is
// refused with the reason. One that only bends a rule gets a warning.
#ifndef AICSIM_LIB_MATMUL_CHECK_H
#define AICSIM_LIB_MATMUL_CHECK_H

#include "lib/host.h"
#include "lib/matmul_order.h"
#include "lib/matmul_rates.h"

#include <stdarg.h>
#include <stdio.h>

// What a product may use. Lower a figure to keep cores or memory for something else.
typedef struct {
    int32_t cores;
    int64_t l1_bytes, l0a_bytes, l0b_bytes, l0c_bytes, bias_table_bytes, scale_table_bytes, l2_bytes;
    MatmulRates rates;
} MatmulChip;

static inline MatmulChip matmul_chip(const aicsim_platform *platform)
{
    return (MatmulChip){
        .cores = (int32_t)aicsim_get_core_num_aic(platform),
        .l1_bytes = physical_memory_bytes(platform, AICSIM_MEM_L1),
        .l0a_bytes = physical_memory_bytes(platform, AICSIM_MEM_L0_A),
        .l0b_bytes = physical_memory_bytes(platform, AICSIM_MEM_L0_B),
        .l0c_bytes = physical_memory_bytes(platform, AICSIM_MEM_L0_C),
        .bias_table_bytes = physical_memory_bytes(platform, AICSIM_MEM_BT),
        .scale_table_bytes = physical_memory_bytes(platform, AICSIM_MEM_FB),
        .l2_bytes = physical_memory_bytes(platform, AICSIM_MEM_L2),
        .rates = matmul_rates(platform),
    };
}

enum { MATMUL_MESSAGE_BYTES = 256, MATMUL_MAX_WARNINGS = 16 };

typedef struct {
    bool refused;
    char reason[MATMUL_MESSAGE_BYTES];
    int warning_count;
    char warnings[MATMUL_MAX_WARNINGS][MATMUL_MESSAGE_BYTES];
} MatmulVerdict;

// The first refusal stands.
__attribute__((format(printf, 3, 4))) static inline void matmul_require(MatmulVerdict *verdict, bool holds,
                                                                        const char *format, ...)
{
    if (!holds && !verdict->refused) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(verdict->reason, sizeof verdict->reason, format, arguments);
        va_end(arguments);
        verdict->refused = true;
    }
}

__attribute__((format(printf, 3, 4))) static inline void matmul_expect(MatmulVerdict *verdict, bool holds,
                                                                       const char *format, ...)
{
    if (!holds && verdict->warning_count < MATMUL_MAX_WARNINGS) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(verdict->warnings[verdict->warning_count++], MATMUL_MESSAGE_BYTES, format, arguments);
        va_end(arguments);
    }
}

static inline const char *matmul_dtype_name(int32_t dtype)
{
    static const char *const names[] = {"fp16", "bf16", "fp32", "int8", "int32", "int4"};
    return dtype >= MATMUL_FP16 && dtype <= MATMUL_INT4 ? names[dtype] : "an unknown type";
}

static inline int32_t matmul_accumulator_dtype(int32_t dtype)
{
    return matmul_is_integer(dtype) ? MATMUL_INT32 : MATMUL_FP32;
}

// A or B under the names that the user knows it by.
typedef struct {
    const MatmulType *type;
    bool k_in_rows;
    const char *name, *axis; // "A", "m"
    char letter;             // 'a'
    int32_t extent, stored_k, tile, view, base, step, step_k, depth;
} MatmulSide;

static inline MatmulSide matmul_side(const MatmulPlan *plan, bool of_b)
{
    const TCubeTiling *t = &plan->tiling;
    const MatmulConfig *config = &plan->config;
    if (of_b) {
        return (MatmulSide){&config->b,     config->b.transposed == 0, "B",      "n",      'b',       t->N,      t->Kb,
                            t->singleCoreN, plan->deal.view_n,         t->baseN, t->stepN, t->stepKb, t->depthB1};
    }
    return (MatmulSide){&config->a,     config->a.transposed != 0, "A",      "m",      'a',       t->M,      t->Ka,
                        t->singleCoreM, plan->deal.view_m,         t->baseM, t->stepM, t->stepKa, t->depthA1};
}

static inline void matmul_check_ranges(const MatmulPlan *plan, const MatmulChip *chip, MatmulVerdict *verdict)
{
    const TCubeTiling *t = &plan->tiling;
    enum { MAX_BASE = 4095, MAX_STEP = 1 << 15, ANY = 1 << 30 };
    int32_t least_swizzle_count = plan->deal.order == MATMUL_SWIZZLE ? 1 : 0;
    int32_t least_grid_side = plan->deal.order == MATMUL_GRID ? 1 : 0;
    const struct {
        const char *name;
        int32_t value, min, max;
    } fields[] = {
        {"cores", t->usedCoreNum, 1, chip->cores},
        {"m", t->M, 1, ANY},
        {"n", t->N, 1, ANY},
        {"k", plan->deal.k, 1, ANY},
        {"ka", t->Ka, plan->deal.k, ANY},
        {"kb", t->Kb, plan->deal.k, ANY},
        {"single_core_m", t->singleCoreM, 1, ANY},
        {"single_core_n", t->singleCoreN, 1, ANY},
        {"single_core_k", t->singleCoreK, 1, ANY},
        {"base_m", t->baseM, 1, MAX_BASE},
        {"base_n", t->baseN, 1, MAX_BASE},
        {"base_k", t->baseK, 1, MAX_BASE},
        {"step_m", t->stepM, 1, MAX_STEP},
        {"step_n", t->stepN, 1, MAX_STEP},
        {"step_ka", t->stepKa, 1, MAX_STEP},
        {"step_kb", t->stepKb, 1, MAX_STEP},
        {"depth_a1", t->depthA1, 1, ANY},
        {"depth_b1", t->depthB1, 1, ANY},
        {"is_bias", t->isBias, 0, 1},
        {"iterate_order", t->iterateOrder, 0, 1},
        {"db_l0a", t->dbL0A, 0, 2},
        {"db_l0b", t->dbL0B, 0, 2},
        {"db_l0c", t->dbL0C, 0, 2},
        {"share_mode", t->shareMode, 0, ANY},
        {"share_l1_size", t->shareL1Size, 0, ANY},
        {"share_l0c_size", t->shareL0CSize, 0, ANY},
        {"share_ub_size", t->shareUbSize, 0, ANY},
        {"swizzle_count", plan->deal.swizzle_count, least_swizzle_count, ANY},
        {"grid_m", plan->deal.grid_m, least_grid_side, chip->cores},
        {"grid_n", plan->deal.grid_n, least_grid_side, chip->cores},
    };
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++) {
        matmul_require(verdict, fields[i].value >= fields[i].min && fields[i].value <= fields[i].max,
                       "%s = %d must be from %d to %d", fields[i].name, fields[i].value, fields[i].min, fields[i].max);
    }
}

static inline void matmul_check_types(const MatmulPlan *plan, MatmulVerdict *verdict)
{
    const MatmulConfig *config = &plan->config;
    int32_t input = config->a.dtype, output = config->c.dtype, accumulator = matmul_accumulator_dtype(input);
    const char *input_name = matmul_dtype_name(input), *output_name = matmul_dtype_name(output);
    matmul_require(verdict,
                   input >= MATMUL_FP16 && input <= MATMUL_INT4 && input != MATMUL_INT32 && config->b.dtype == input,
                   "A and B must both be fp16, bf16, fp32, int8 or int4, not %s and %s", input_name,
                   matmul_dtype_name(config->b.dtype));
    bool scaled = output == MATMUL_INT8 || (matmul_is_integer(input) && output == MATMUL_FP16);
    matmul_require(verdict, scaled || (output == input && input != MATMUL_INT4) || output == accumulator,
                   "%s inputs cannot give an out_dtype of %s: choose %s, %s or int8", input_name, output_name,
                   matmul_dtype_name(accumulator), matmul_is_integer(input) ? "fp16" : "their own type");
    matmul_require(verdict, !scaled || config->scale != MATMUL_NO_SCALE,
                   "%s to %s needs a scale: per_tensor, with a magnitude above 1e-6, or per_channel", input_name,
                   output_name);
    matmul_require(verdict, scaled || config->scale == MATMUL_NO_SCALE,
                   "%s to %s takes no scale: the fixpipe scales only into int8, and from int32 into fp16", input_name,
                   output_name);
    bool bias_fits = config->bias_dtype == accumulator || (input == MATMUL_FP16 && config->bias_dtype == MATMUL_FP16);
    matmul_require(verdict, !plan->tiling.isBias || bias_fits, "%s inputs take a bias_dtype of %s%s, not %s",
                   input_name, input == MATMUL_FP16 ? "fp16 or " : "", matmul_dtype_name(accumulator),
                   matmul_dtype_name(config->bias_dtype));
    matmul_require(verdict, !config->hf32 || input == MATMUL_FP32, "hf32 is for fp32 inputs, not %s", input_name);
}

static inline void matmul_check_base(const MatmulPlan *plan, MatmulVerdict *verdict)
{
    const TCubeTiling *t = &plan->tiling;
    const MatmulConfig *config = &plan->config;
    int32_t k_unit = !config->a.transposed && config->b.transposed ? matmul_c0(config->a.dtype) : 16;
    if (config->sparse || config->a.dtype == MATMUL_INT4) {
        k_unit = MATMUL_SPARSE_K_UNIT;
    }
    matmul_require(verdict, config->a.dtype != MATMUL_INT4 || !config->a.transposed,
                   "an A of int4 cannot be transposed");
    matmul_require(verdict,
                   !config->sparse ||
                       (config->b.dtype == MATMUL_INT8 && config->b.transposed && config->schedule == MATMUL_MDL),
                   "a sparse B must be int8 and transposed, and needs MDL");
    matmul_require(verdict, config->a.format != MATMUL_VECTOR || (t->singleCoreM == 1 && !config->a.transposed),
                   "an A that is a vector is not transposed, and needs single_core_m = 1, not %d", t->singleCoreM);
    matmul_require(verdict, t->baseM % 16 == 0, "base_m = %d must be a multiple of 16", t->baseM);
    matmul_require(verdict, t->baseN % 16 == 0, "base_n = %d must be a multiple of 16", t->baseN);
    matmul_require(verdict, t->baseK % k_unit == 0, "base_k = %d must be a multiple of %d", t->baseK, k_unit);
    matmul_expect(verdict,
                  config->a.dtype != MATMUL_INT8 ||
                      (t->baseN % 32 == 0 && t->baseK % 32 == 0 && (!config->a.transposed || t->baseM % 32 == 0)),
                  "int8 wants base_n, base_k and, for a transposed A, base_m in multiples of 32: %d x %d x %d leaves "
                  "fractals half used",
                  t->baseM, t->baseN, t->baseK);
    matmul_expect(verdict, t->dbL0A != 0 && t->dbL0B != 0 && t->dbL0C != 0,
                  "db_l0a, db_l0b and db_l0c should each be 1 or 2, not %d, %d and %d; L0A and L0B get %d buffer(s)",
                  t->dbL0A, t->dbL0B, t->dbL0C, matmul_l0_slots(t));
}

// Wherever an axis of an NZ matrix is cut, the cut must fall on a fractal's edge.
static inline void matmul_check_cut(MatmulVerdict *verdict, const char *field, const char *axis, int32_t size,
                                    int32_t extent, int32_t unit, const char *matrix)
{
    matmul_require(verdict, size <= 0 || size >= extent || size % unit == 0,
                   "%s_%s = %d must be a multiple of %d, as %s is NZ", field, axis, size, unit, matrix);
}

static inline int32_t matmul_row_length(const MatmulSide *side)
{
    return side->k_in_rows ? side->extent : side->stored_k;
}

static inline bool matmul_needs_intrinsics_check(const MatmulSide *side)
{
    return side->type->format == MATMUL_ND && matmul_row_length(side) > MATMUL_MAX_PITCH;
}

static inline void matmul_check_pitch(const MatmulPlan *plan, const MatmulSide *side, MatmulVerdict *verdict)
{
    matmul_require(verdict, !matmul_needs_intrinsics_check(side) || plan->config.intrinsics_check,
                   "%s has rows of %d elements, and an ND input's are limited to %d unless intrinsics_check is on",
                   side->name, matmul_row_length(side), MATMUL_MAX_PITCH);
}

static inline void matmul_check_operand(const MatmulPlan *plan, const MatmulSide *side, MatmulVerdict *verdict)
{
    const MatmulType *type = side->type;
    int32_t c0 = matmul_c0(type->dtype);
    int32_t rows = side->k_in_rows ? side->stored_k : side->extent;
    int32_t columns = matmul_row_length(side);
    if (type->format == MATMUL_VECTOR && type == &plan->config.a) {
        return;
    }
    matmul_require(verdict, type->format == MATMUL_NZ || (type->format == MATMUL_ND && type->position != MATMUL_IN_L1),
                   "%s must be NZ or, in GM, ND", side->name);
    if (type->format == MATMUL_ND) {
        return;
    }
    matmul_require(verdict, type->position != MATMUL_IN_GM || (rows % 16 == 0 && columns % c0 == 0),
                   "%s is stored as %d x %d, but an NZ input of %s needs multiples of 16 x %d", side->name, rows,
                   columns, matmul_dtype_name(type->dtype), c0);
    int32_t unit = side->k_in_rows ? c0 : 16;
    int32_t k_unit = side->k_in_rows ? 16 : c0;
    matmul_check_cut(verdict, "view", side->axis, side->view, side->extent, unit, side->name);
    matmul_check_cut(verdict, "single_core", side->axis, side->tile,
                     side->view > 0 ? (int32_t)min_of(side->view, side->extent) : side->extent, unit, side->name);
    matmul_check_cut(verdict, "base", side->axis, side->base, side->extent, unit, side->name);
    matmul_check_cut(verdict, "single_core", "k", plan->tiling.singleCoreK, plan->deal.k, k_unit, side->name);
    matmul_check_cut(verdict, "base", "k", plan->tiling.baseK, plan->deal.k, k_unit, side->name);
}

static inline void matmul_check_output(const MatmulPlan *plan, MatmulVerdict *verdict)
{
    const TCubeTiling *t = &plan->tiling;
    const MatmulConfig *config = &plan->config;
    const MatmulType *c = &config->c;
    matmul_require(verdict,
                   c->position != MATMUL_IN_L1 || (c->format == MATMUL_NZ && matmul_dtype_bytes(c->dtype) == 2),
                   "a C in L1 must be NZ, and fp16 or bf16");
    matmul_require(verdict, !config->channel_split || (c->format == MATMUL_NZ && c->dtype == MATMUL_FP32),
                   "the channel split is for an fp32 C in NZ");
    matmul_require(verdict, !config->channel_split || !config->unit_flag,
                   "unit_flag must be off for an fp32 C in NZ: the fixpipe cannot split channels under it");
    if (c->format != MATMUL_NZ) {
        return;
    }
    int32_t c0 = matmul_output_c0(config);
    matmul_require(verdict, t->baseN % c0 == 0, "base_n = %d must be a multiple of %d, as C is NZ", t->baseN, c0);
    matmul_check_cut(verdict, "view", "n", plan->deal.view_n, INT32_MAX, c0, "C");
    matmul_check_cut(verdict, "single_core", "n", t->singleCoreN, t->N, c0, "C");
    bool b_gives_zeros = !config->b.transposed && (config->b.position == MATMUL_IN_GM || config->b.format == MATMUL_ND);
    matmul_require(verdict, c->position != MATMUL_IN_GM || t->N % c0 == 0 || b_gives_zeros,
                   "an NZ output with n = %d is padded to a multiple of %d, which needs a B that is not transposed",
                   t->N, c0);
}

static inline void matmul_check_steps(const MatmulPlan *plan, const MatmulSide *side, MatmulVerdict *verdict)
{
    int32_t panel = side->step * side->step_k;
    int32_t k_steps = (int32_t)ceil_div(plan->tiling.singleCoreK, plan->tiling.baseK);
    bool mdl = plan->config.schedule == MATMUL_MDL;
    if (side->type->position == MATMUL_IN_L1) {
        return;
    }
    matmul_require(verdict, !mdl || side->depth >= panel,
                   "depth_%c1 = %d cannot hold one MDL panel of step_%s x step_k%c = %d x %d blocks", side->letter,
                   side->depth, side->axis, side->letter, side->step, side->step_k);
    matmul_require(verdict, !mdl || side->step == 1 || side->step_k >= k_steps,
                   "with MDL, step_%s = %d needs a panel that spans K, but step_k%c = %d of %d steps", side->axis,
                   side->step, side->letter, side->step_k, k_steps);
    matmul_expect(verdict, side->depth == panel || side->depth == 2 * (int64_t)panel,
                  "depth_%c1 = %d should be once or twice step_%s x step_k%c = %d x %d", side->letter, side->depth,
                  side->axis, side->letter, side->step, side->step_k);
}

static inline void matmul_check_panel_counts(const MatmulPlan *plan, MatmulVerdict *verdict)
{
    const TCubeTiling *t = &plan->tiling;
    int32_t a_panels = (int32_t)ceil_div(t->singleCoreK, (int64_t)t->baseK * t->stepKa);
    int32_t b_panels = (int32_t)ceil_div(t->singleCoreK, (int64_t)t->baseK * t->stepKb);
    matmul_expect(verdict, plan->config.schedule != MATMUL_MDL || a_panels % b_panels == 0 || b_panels % a_panels == 0,
                  "with MDL, one count of panels along K should divide the other, but step_ka = %d gives %d and "
                  "step_kb = %d gives %d",
                  t->stepKa, a_panels, t->stepKb, b_panels);
}

static inline void matmul_check_l0(MatmulVerdict *verdict, const char *memory, int64_t rows, int64_t columns,
                                   int32_t element_bytes, int32_t slots, int64_t available_bytes)
{
    long long total_bytes = rows * columns * element_bytes * slots;
    matmul_require(verdict, total_bytes <= available_bytes, "%s: %d x %d x %d%s = %lld bytes, %lld available", memory,
                   (int)rows, (int)columns, element_bytes, slots == 2 ? " x 2 buffers" : "", total_bytes,
                   (long long)available_bytes);
}

static inline int32_t matmul_l1_blocks(const TCubeTiling *tiling, const MatmulConfig *config, bool of_b)
{
    MatmulL1Use use = matmul_l1_use(tiling, config, of_b);
    if (use.slots == 0) {
        return use.resident_blocks;
    }
    return of_b ? tiling->depthB1 : tiling->depthA1;
}

static inline void matmul_check_capacity(const MatmulPlan *plan, const MatmulChip *chip, MatmulVerdict *verdict)
{
    const TCubeTiling *t = &plan->tiling;
    const MatmulConfig *config = &plan->config;
    MatmulNeeds needs = matmul_needs(t, config);
    int32_t dtype = config->a.dtype, element_bytes = matmul_dtype_bytes(dtype), sharers = t->shareMode == 1 ? 2 : 1;
    int64_t k = ceil_div(t->baseK, matmul_c0(dtype)) * MATMUL_BLOCK_BYTES / element_bytes; // as it is stored
    matmul_check_l0(verdict, "L0C", t->baseM, t->baseN, MATMUL_ACCUMULATOR_BYTES, needs.l0c.slots,
                    chip->l0c_bytes / sharers);
    matmul_check_l0(verdict, "L0A", round_up(t->baseM, matmul_outer_unit(dtype, config->a.transposed)), k,
                    element_bytes, needs.l0a.slots, chip->l0a_bytes / sharers);
    matmul_check_l0(verdict, "L0B", round_up(t->baseN, matmul_outer_unit(dtype, !config->b.transposed)),
                    config->sparse ? k / 2 : k, element_bytes, needs.l0b.slots, chip->l0b_bytes / sharers);
    matmul_expect(verdict,
                  t->dbL0A * needs.l0a.slot_bytes <= chip->l0a_bytes &&
                      t->dbL0B * needs.l0b.slot_bytes <= chip->l0b_bytes,
                  "db_l0a = %d and db_l0b = %d fit only because a 1 in either turns off the second buffer of both",
                  t->dbL0A, t->dbL0B);

    // The bias table holds 32-bit values, whatever the bias is in GM.
    int32_t bias_bytes = t->isBias ? t->baseN * MATMUL_ACCUMULATOR_BYTES : 0;
    matmul_require(verdict, bias_bytes <= chip->bias_table_bytes, "bias table: %d x 4 = %d bytes, %lld available",
                   t->baseN, bias_bytes, (long long)chip->bias_table_bytes);
    matmul_require(verdict, needs.scale_bytes <= chip->scale_table_bytes,
                   "fixpipe buffer: %d x 8 = %lld bytes, %lld available", t->baseN, (long long)needs.scale_bytes,
                   (long long)chip->scale_table_bytes);

    int32_t a_blocks = matmul_l1_blocks(t, config, false), b_blocks = matmul_l1_blocks(t, config, true);
    long long a_bytes = matmul_l1_block_bytes(t, config, false), b_bytes = matmul_l1_block_bytes(t, config, true),
              row_bytes = needs.bias_bytes + needs.scale_bytes;
    long long l1_bytes = a_blocks * a_bytes + b_blocks * b_bytes + row_bytes;
    matmul_require(verdict, l1_bytes <= chip->l1_bytes,
                   "L1: %d x %lld (A) + %d x %lld (B) + %lld (bias and scales) = %lld bytes, %lld available", a_blocks,
                   a_bytes, b_blocks, b_bytes, row_bytes, l1_bytes, (long long)chip->l1_bytes);
}

static inline void matmul_check_deal(const MatmulPlan *plan, MatmulVerdict *verdict)
{
    const TCubeTiling *t = &plan->tiling;
    const MatmulDeal *deal = &plan->deal;
    matmul_expect(verdict, t->singleCoreK <= deal->k, "single_core_k = %d is above k = %d, and is clipped",
                  t->singleCoreK, deal->k);
    matmul_require(verdict, (deal->view_m <= 0 || deal->l2_tile_m <= 0) && (deal->view_n <= 0 || deal->l2_tile_n <= 0),
                   "an axis can be cut into views or into L2 tiles, but not both");
    if (deal->one_tile_per_core) {
        long long tiles = ceil_div(t->M, t->singleCoreM) * ceil_div(t->N, t->singleCoreN) * matmul_slice_count(plan);
        matmul_require(verdict, tiles == t->usedCoreNum || matmul_slice_count(plan) == 1,
                       "split-K needs used_core_num = %lld, one for each tile of each slice, not %d", tiles,
                       t->usedCoreNum);
        matmul_expect(verdict, tiles == t->usedCoreNum, "used_core_num = %d should be the %lld tiles of C: %s",
                      t->usedCoreNum, tiles,
                      tiles > t->usedCoreNum ? "the others are not computed" : "the other cores idle");
    } else if (deal->order == MATMUL_GRID) {
        matmul_require(verdict, deal->grid_m * deal->grid_n <= t->usedCoreNum,
                       "a grid of %d x %d needs %d cores, %d available", deal->grid_m, deal->grid_n,
                       deal->grid_m * deal->grid_n, t->usedCoreNum);
    }
}

// The rules that one Matmul object needs, whichever tiles it is given. False if the plan is refused.
static inline bool matmul_check_object(const MatmulPlan *plan, const MatmulChip *chip, MatmulVerdict *verdict)
{
    matmul_check_ranges(plan, chip, verdict);
    if (verdict->refused) {
        return false; // the rules below divide by these fields
    }
    matmul_check_base(plan, verdict);
    for (int of_b = 0; of_b < 2; of_b++) {
        MatmulSide side = matmul_side(plan, of_b);
        matmul_check_pitch(plan, &side, verdict);
        matmul_check_steps(plan, &side, verdict);
    }
    matmul_check_panel_counts(plan, verdict);
    matmul_check_capacity(plan, chip, verdict);
    return !verdict->refused;
}

// False if the plan is refused.
static inline bool matmul_check_plan(const MatmulPlan *plan, const MatmulChip *chip, MatmulVerdict *verdict)
{
    verdict->refused = false;
    verdict->reason[0] = '\0';
    verdict->warning_count = 0;
    matmul_check_types(plan, verdict);
    if (!matmul_check_object(plan, chip, verdict)) {
        return false;
    }
    for (int of_b = 0; of_b < 2; of_b++) {
        MatmulSide side = matmul_side(plan, of_b);
        matmul_check_operand(plan, &side, verdict);
        matmul_expect(verdict, side.tile <= side.extent, "single_core_%s = %d is above %s = %d, and is clipped",
                      side.axis, side.tile, side.axis, side.extent);
    }
    matmul_check_output(plan, verdict);
    matmul_check_deal(plan, verdict);
    return !verdict->refused;
}

// For a kernel that gives each core one tile, as matmul_core_tile does.
static inline bool matmul_check_tiling(const TCubeTiling *tiling, const MatmulConfig *config, const MatmulChip *chip,
                                       MatmulVerdict *verdict)
{
    MatmulPlan plan = {*tiling, *config, {.k = (int32_t)min_of(tiling->Ka, tiling->Kb), .one_tile_per_core = true}};
    return matmul_check_plan(&plan, chip, verdict);
}

#endif
