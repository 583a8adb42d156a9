// What the user asks of `matmul`, read from its parameters, and the tiling written back to them.
#ifndef MATMUL_PROBLEM_H
#define MATMUL_PROBLEM_H

#include "aicsim/tiling.h"

#include "launch.h"
#include "lib/matmul_planner.h"

#include <stddef.h>
#include <string.h>

#define FORMAT_NAMES "ND|NZ"
#define ORDER_NAMES "linear|swizzle|diagonal|grid"
#define SCHEDULE_NAMES "NORM|MDL"

enum { MAX_EXTENT = 1 << 24 };
enum { NOT_CHAINED, X_ON_LEFT, X_ON_RIGHT };

typedef struct {
    int side;
    int32_t p;
    int32_t t_format; // where it goes through GM
    bool x_transposed, t_transposed;
} Chain;

typedef struct {
    MatmulPlan plan;
    int32_t out_dtype; // with split-K, the plan's C is the partial results
    bool has_bias;     // the tensor; the tiling's isBias says whether it is added
    float scale;       // per tensor
    Chain chain;
} Problem;

// A parameter that is an integer field of a plan. If it is null, the field stays as the request has it.
typedef struct {
    const char *name;
    size_t offset;
    int32_t min, max;
} PlanField;

static const PlanField plan_fields[] = {
    {"ka", offsetof(MatmulPlan, tiling.Ka), 1, MAX_EXTENT},
    {"kb", offsetof(MatmulPlan, tiling.Kb), 1, MAX_EXTENT},
    {"cores", offsetof(MatmulPlan, tiling.usedCoreNum), 1, 65535},
    {"single_core_m", offsetof(MatmulPlan, tiling.singleCoreM), 1, MAX_EXTENT},
    {"single_core_n", offsetof(MatmulPlan, tiling.singleCoreN), 1, MAX_EXTENT},
    {"single_core_k", offsetof(MatmulPlan, tiling.singleCoreK), 1, MAX_EXTENT},
    {"base_m", offsetof(MatmulPlan, tiling.baseM), 1, 4095},
    {"base_n", offsetof(MatmulPlan, tiling.baseN), 1, 4095},
    {"base_k", offsetof(MatmulPlan, tiling.baseK), 1, 4095},
    {"step_m", offsetof(MatmulPlan, tiling.stepM), 1, 32768},
    {"step_n", offsetof(MatmulPlan, tiling.stepN), 1, 32768},
    {"step_ka", offsetof(MatmulPlan, tiling.stepKa), 1, 32768},
    {"step_kb", offsetof(MatmulPlan, tiling.stepKb), 1, 32768},
    {"depth_a1", offsetof(MatmulPlan, tiling.depthA1), 1, 65536},
    {"depth_b1", offsetof(MatmulPlan, tiling.depthB1), 1, 65536},
    {"iterate_order", offsetof(MatmulPlan, tiling.iterateOrder), 0, 1},
    {"db_l0a", offsetof(MatmulPlan, tiling.dbL0A), 0, 2},
    {"db_l0b", offsetof(MatmulPlan, tiling.dbL0B), 0, 2},
    {"db_l0c", offsetof(MatmulPlan, tiling.dbL0C), 0, 2},
    {"view_m", offsetof(MatmulPlan, deal.view_m), INT32_MIN, INT32_MAX},
    {"view_n", offsetof(MatmulPlan, deal.view_n), INT32_MIN, INT32_MAX},
    {"l2_tile_m", offsetof(MatmulPlan, deal.l2_tile_m), 0, MAX_EXTENT},
    {"l2_tile_n", offsetof(MatmulPlan, deal.l2_tile_n), 0, MAX_EXTENT},
};

// The other fields of a TCubeTiling. No instruction depends on them, so each may only be 0, or say "one" or "none".
static const struct {
    const char *name;
    int32_t neutral;
} reserved_fields[] = {
    {"trans_length", 0},       {"share_l1_size", 0},   {"share_l0c_size", 0},
    {"share_ub_size", 0},      {"batch_m", 1},         {"batch_n", 1},
    {"single_batch_m", 1},     {"single_batch_n", 1},  {"depth_al1_cache_ub", 0},
    {"depth_bl1_cache_ub", 0}, {"a_layout_info_b", 0}, {"a_layout_info_s", 0},
    {"a_layout_info_n", 0},    {"a_layout_info_g", 0}, {"a_layout_info_d", 0},
    {"b_layout_info_b", 0},    {"b_layout_info_s", 0}, {"b_layout_info_n", 0},
    {"b_layout_info_g", 0},    {"b_layout_info_d", 0}, {"c_layout_info_b", 0},
    {"c_layout_info_s1", 0},   {"c_layout_info_n", 0}, {"c_layout_info_g", 0},
    {"c_layout_info_s2", 0},   {"batch_num", 1},       {"mx_type_para", 0x01010101},
};

static int32_t *plan_field(MatmulPlan *plan, const PlanField *field)
{
    return (int32_t *)((char *)plan + field->offset);
}

static void read_fields(aicsim_context *context, MatmulPlan *plan)
{
    for (size_t i = 0; i < sizeof plan_fields / sizeof *plan_fields; i++) {
        const PlanField *field = &plan_fields[i];
        if (aicsim_param_given(context, field->name)) {
            *plan_field(plan, field) = (int32_t)aicsim_param_int(context, field->name, field->min, field->max);
        }
    }
    if (aicsim_param_given(context, "share_mode")) {
        plan->tiling.shareMode = (int32_t)aicsim_param_int(context, "share_mode", 0, 1);
    }
    for (size_t i = 0; i < sizeof reserved_fields / sizeof *reserved_fields; i++) {
        const char *name = reserved_fields[i].name;
        int64_t value = aicsim_param_given(context, name) ? aicsim_param_int(context, name, 0, INT32_MAX) : 0;
        aicsim_require(context, value == 0 || value == reserved_fields[i].neutral,
                       "%s = %d would have no effect: this kernel computes one product, with no batches, MX scales, "
                       "UB scratch or shared buffers; leave it out",
                       name, (int)value);
    }
}

// For a parameter that acts only together with another.
static void require_with(aicsim_context *context, const char *name, bool is_set, const char *other, bool has_other)
{
    aicsim_require(context, !is_set || has_other, "%s would have no effect without %s", name, other);
}

static const aicsim_dtype tensor_dtypes[] = {AICSIM_FP16, AICSIM_BF16, AICSIM_FP32, AICSIM_INT8, AICSIM_INT32};

static int32_t matmul_dtype_of(aicsim_dtype dtype)
{
    int32_t position = 0;
    while (tensor_dtypes[position] != dtype) {
        position++;
    }
    return position;
}

// A switch may be given as true or false, or as the 1 or 0 of a TCubeTiling.
static bool read_switch(aicsim_context *context, const char *name)
{
    return aicsim_param(context, name)->kind == AICSIM_VALUE_INT ? aicsim_param_int(context, name, 0, 1)
                                                                 : aicsim_param_bool(context, name);
}

static int read_choice_or_none(aicsim_context *context, const char *name, const char *choices)
{
    return aicsim_param_given(context, name) ? aicsim_param_choice(context, name, choices) : 0;
}

// 1 for no split, or MATMUL_OPEN for a split into any number of slices.
static int64_t read_slices(aicsim_context *context)
{
    if (!aicsim_param_given(context, "split_k")) {
        return 1;
    }
    if (aicsim_param(context, "split_k")->kind == AICSIM_VALUE_BOOL) {
        return aicsim_param_bool(context, "split_k") ? MATMUL_OPEN : 1;
    }
    return max_of(1, aicsim_param_int(context, "split_k", 0, MAX_EXTENT));
}

static MatmulConfig read_config(aicsim_context *context)
{
    int32_t dtype = matmul_dtype_of(aicsim_param_dtype(context, "dtype", "fp16|bf16|fp32|int8"));
    int32_t usual_output = dtype == MATMUL_INT8 ? MATMUL_INT32 : dtype;
    aicsim_dtype output =
        aicsim_param_dtype_or(context, "out_dtype", "fp16|bf16|fp32|int8|int32", tensor_dtypes[usual_output]);
    MatmulConfig config = {
        .a = {dtype, aicsim_param_choice(context, "a_format", FORMAT_NAMES), read_switch(context, "trans_a"),
              MATMUL_IN_GM},
        .b = {dtype, aicsim_param_choice(context, "b_format", FORMAT_NAMES), read_switch(context, "trans_b"),
              MATMUL_IN_GM},
        .c = {matmul_dtype_of(output), aicsim_param_choice(context, "c_format", FORMAT_NAMES "|ND_ALIGN"), false,
              MATMUL_IN_GM},
        .schedule = aicsim_param_given(context, "config") ? aicsim_param_choice(context, "config", SCHEDULE_NAMES)
                                                          : MATMUL_OPEN,
        .unit_flag = aicsim_param_given(context, "unit_flag") ? read_switch(context, "unit_flag") : MATMUL_OPEN,
        .triangle = read_choice_or_none(context, "triangle", "none|upper|lower"),
        .hf32 = read_switch(context, "hf32"),
        .relu = read_switch(context, "relu"),
    };
    config.channel_split = config.c.format == MATMUL_NZ && config.c.dtype == MATMUL_FP32;
    return config;
}

static void read_bias(aicsim_context *context, Problem *problem)
{
    MatmulPlan *plan = &problem->plan;
    const aicsim_value *dtype = aicsim_param(context, "bias_dtype");
    bool named =
        dtype->kind != AICSIM_VALUE_NULL && !(dtype->kind == AICSIM_VALUE_STRING && strcmp(dtype->string, "none") == 0);
    plan->tiling.isBias = aicsim_param_given(context, "is_bias") ? read_switch(context, "is_bias") : named;
    problem->has_bias = named || plan->tiling.isBias;
    if (problem->has_bias) {
        aicsim_dtype usual = tensor_dtypes[matmul_accumulator_dtype(plan->config.a.dtype)];
        plan->config.bias_dtype =
            matmul_dtype_of(aicsim_param_dtype_or(context, "bias_dtype", "fp16|bf16|fp32|int32", usual));
    }
}

static void read_scale(aicsim_context *context, Problem *problem)
{
    bool has_value = aicsim_param_given(context, "scale_value");
    int scale = aicsim_param_choice_or(context, "scale", "none|per_tensor|per_channel",
                                       has_value ? MATMUL_PER_TENSOR : MATMUL_NO_SCALE);
    require_with(context, "scale_value", has_value, "scale = per_tensor", scale == MATMUL_PER_TENSOR);
    if (scale == MATMUL_PER_TENSOR) {
        if (!has_value) {
            aicsim_choose_float(context, "scale_value", 0.25);
        }
        double value = aicsim_param_float(context, "scale_value");
        aicsim_require(context, fabs(value) < 3e38, "scale_value = %g is too large for fp32", value);
        aicsim_require(context, fabs(value) > 1e-6,
                       "scale_value = %g is too small: PyPTO takes 1e-6 or less for no scale, which is scale = none",
                       value);
        problem->scale = (float)value;
    }
    problem->plan.config.scale = scale;
}

static void read_order(aicsim_context *context, MatmulPlan *plan)
{
    MatmulDeal *deal = &plan->deal;
    if (aicsim_param_given(context, "swizzle_count")) {
        deal->swizzle_count = (int32_t)aicsim_param_int(context, "swizzle_count", 1, MAX_EXTENT);
        deal->order = MATMUL_SWIZZLE;
    }
    if (aicsim_param_given(context, "grid_m")) {
        deal->grid_m = (int32_t)aicsim_param_int(context, "grid_m", 1, 65535);
        deal->order = MATMUL_GRID;
    }
    if (aicsim_param_given(context, "grid_n")) {
        deal->grid_n = (int32_t)aicsim_param_int(context, "grid_n", 1, 65535);
        deal->order = MATMUL_GRID;
    }
    deal->serpentine = read_switch(context, "serpentine");
    if (aicsim_param_given(context, "order")) {
        deal->order = aicsim_param_choice(context, "order", ORDER_NAMES);
    } else if (deal->serpentine) {
        matmul_settle(&deal->order, MATMUL_SWIZZLE);
    }
    require_with(context, "swizzle_count", deal->swizzle_count != MATMUL_OPEN, "order = swizzle",
                 deal->order == MATMUL_SWIZZLE);
    require_with(context, "serpentine", deal->serpentine, "order = swizzle", deal->order == MATMUL_SWIZZLE);
    require_with(context, "grid_m or grid_n", deal->grid_m != MATMUL_OPEN || deal->grid_n != MATMUL_OPEN,
                 "order = grid", deal->order == MATMUL_GRID);
    if (aicsim_param_given(context, "used_core_num")) {
        int32_t cores = (int32_t)aicsim_param_int(context, "used_core_num", 1, 65535);
        aicsim_require(context,
                       (plan->tiling.usedCoreNum == MATMUL_OPEN || plan->tiling.usedCoreNum == cores) &&
                           (deal->order == MATMUL_OPEN || deal->order == MATMUL_GRID) && deal->view_m <= 0 &&
                           deal->view_n <= 0 && deal->l2_tile_m <= 0 && deal->l2_tile_n <= 0,
                       "used_core_num gives each core one tile, so it goes with no other cores, order, view or L2 "
                       "tile; set cores instead to deal out every tile");
        plan->tiling.usedCoreNum = cores;
        deal->one_tile_per_core = true;
    }
}

// Without a count, a slice is one L1 panel of A if the tiling names that, and otherwise the planner's choice.
static void read_split(aicsim_context *context, MatmulPlan *plan, int64_t slices)
{
    TCubeTiling *t = &plan->tiling;
    int64_t k = plan->deal.k;
    if (aicsim_param_given(context, "single_core_k")) {
        aicsim_require(context,
                       slices == MATMUL_OPEN || !aicsim_param_given(context, "split_k") ||
                           matmul_slice_count(plan) <= slices,
                       "single_core_k = %d cuts k = %d into %d slices, but split_k allows %d", t->singleCoreK, (int)k,
                       (int)matmul_slice_count(plan), (int)slices);
    } else if (slices != MATMUL_OPEN) {
        t->singleCoreK = (int32_t)min_of(k, round_up(ceil_div(k, slices), matmul_base_unit(&plan->config, 2)));
    } else if (t->baseK != MATMUL_OPEN && t->stepKa != MATMUL_OPEN) {
        t->singleCoreK = (int32_t)min_of(k, (int64_t)t->baseK * t->stepKa);
    } else {
        t->singleCoreK = MATMUL_OPEN;
    }
}

static void set_up_split(aicsim_context *context, Problem *problem)
{
    MatmulConfig *config = &problem->plan.config;
    int32_t accumulator = matmul_accumulator_dtype(config->a.dtype);
    int32_t narrow = config->a.dtype == MATMUL_INT8 ? accumulator : config->a.dtype;
    aicsim_require(context, config->c.format == MATMUL_ND, "split_k adds up partial results, so C must be ND");
    aicsim_require(context, config->c.dtype == accumulator || config->c.dtype == narrow,
                   "split_k cannot give an out_dtype of %s from %s", matmul_dtype_name(config->c.dtype),
                   matmul_dtype_name(config->a.dtype));
    config->c.dtype = accumulator;
    aicsim_require(context, !problem->plan.tiling.isBias && !config->relu && config->scale == MATMUL_NO_SCALE,
                   "split_k allows no bias, relu or scale");
    aicsim_require(context, config->triangle == MATMUL_FULL && problem->chain.side == NOT_CHAINED,
                   "split_k allows no triangle and no chained product");
}

static Chain read_chain(aicsim_context *context)
{
    Chain chain = {.side = read_choice_or_none(context, "chain_side", "none|left|right")};
    bool is_chained = chain.side != NOT_CHAINED;
    chain.x_transposed = read_switch(context, "chain_trans");
    chain.t_transposed = read_switch(context, "chain_t_trans");
    chain.t_format = aicsim_param_choice(context, "chain_t_format", FORMAT_NAMES);
    require_with(context, "chain_p", aicsim_param_given(context, "chain_p"), "a chain_side", is_chained);
    require_with(context, "chain_route", aicsim_param_given(context, "chain_route"), "a chain_side", is_chained);
    require_with(context, "chain_trans", chain.x_transposed, "a chain_side", is_chained);
    require_with(context, "chain_t_trans", chain.t_transposed, "a chain_side", is_chained);
    require_with(context, "chain_t_format", chain.t_format != MATMUL_ND, "a chain_side", is_chained);
    if (is_chained) {
        chain.p = (int32_t)aicsim_param_int_or(context, "chain_p", 1, MAX_EXTENT, 128);
    }
    return chain;
}

// A row of a chain's second product is as long as m, n or chain_p.
static bool has_long_rows(const Problem *problem)
{
    const TCubeTiling *t = &problem->plan.tiling;
    if (problem->chain.side != NOT_CHAINED && max_of(max_of(t->M, t->N), problem->chain.p) > MATMUL_MAX_PITCH) {
        return true;
    }
    MatmulSide a = matmul_side(&problem->plan, false), b = matmul_side(&problem->plan, true);
    return matmul_needs_intrinsics_check(&a) || matmul_needs_intrinsics_check(&b);
}

static void read_intrinsics_check(aicsim_context *context, Problem *problem)
{
    if (!aicsim_param_given(context, "intrinsics_check")) {
        aicsim_choose_bool(context, "intrinsics_check", has_long_rows(problem));
    }
    problem->plan.config.intrinsics_check = read_switch(context, "intrinsics_check");
}

static Problem read_problem(aicsim_context *context)
{
    int32_t m = (int32_t)aicsim_param_int(context, "m", 1, MAX_EXTENT);
    int32_t n = (int32_t)aicsim_param_int(context, "n", 1, MAX_EXTENT);
    int32_t k = (int32_t)aicsim_param_int(context, "k", 1, MAX_EXTENT);
    int64_t slices = read_slices(context);
    bool splits = slices != 1 || (aicsim_param_given(context, "single_core_k") &&
                                  aicsim_param_int(context, "single_core_k", 1, MAX_EXTENT) < k);
    MatmulConfig config = read_config(context);
    Problem problem = {
        .plan = matmul_request(&config, m, n, k), .out_dtype = config.c.dtype, .chain = read_chain(context)};
    read_fields(context, &problem.plan);
    read_intrinsics_check(context, &problem);
    read_bias(context, &problem);
    read_scale(context, &problem);
    read_order(context, &problem.plan);
    read_split(context, &problem.plan, slices);
    if (splits) {
        set_up_split(context, &problem);
    }
    return problem;
}

// So that the parameters of a result give the same run again.
static void record_plan(aicsim_context *context, MatmulPlan plan)
{
    for (size_t i = 0; i < sizeof plan_fields / sizeof *plan_fields; i++) {
        if (!aicsim_param_given(context, plan_fields[i].name)) {
            aicsim_choose_int(context, plan_fields[i].name, *plan_field(&plan, &plan_fields[i]));
        }
    }
    aicsim_param_choice_or(context, "config", SCHEDULE_NAMES, plan.config.schedule);
    aicsim_param_choice_or(context, "order", ORDER_NAMES, plan.deal.order);
    aicsim_choose_bool(context, "unit_flag", plan.config.unit_flag);
    if (plan.deal.order == MATMUL_SWIZZLE) {
        aicsim_choose_int(context, "swizzle_count", plan.deal.swizzle_count);
    } else if (plan.deal.order == MATMUL_GRID) {
        aicsim_choose_int(context, "grid_m", plan.deal.grid_m);
        aicsim_choose_int(context, "grid_n", plan.deal.grid_n);
    }
}

#endif
