// Whatever the validator accepts gives the right values and nothing for the checker to object to.
// AICSIM_TRIALS=N in the environment multiplies the number of trials.
#include "tests/matmul/model.h"

#include <criterion/criterion.h>

typedef struct {
    GRand *random;
    GString *text;
    const char *dtype;
    int c0;
    bool trans_a, trans_b, has_nz;
    bool chain_sums_over_m;
} draw;

typedef enum { PLAIN, TRIANGULAR, SPLIT, CHAINED } product_kind;

static int between(draw *d, int lowest, int highest)
{
    return g_rand_int_range(d->random, lowest, highest + 1);
}

static bool one_in(draw *d, int count)
{
    return between(d, 1, count) == 1;
}

static const char *one_of(draw *d, const char *const *choices)
{
    return choices[between(d, 0, (int)g_strv_length((char **)choices) - 1)];
}

static const char *set_text(draw *d, const char *key, const char *value)
{
    g_string_append_printf(d->text, "%s%s=%s", d->text->len ? " " : "", key, value);
    return value;
}

static int set_int(draw *d, const char *key, int value)
{
    g_autofree char *text = g_strdup_printf("%d", value);
    set_text(d, key, text);
    return value;
}

static bool set_switch(draw *d, const char *key, bool on)
{
    set_text(d, key, on ? "true" : "false");
    return on;
}

static int draw_extent(draw *d, int unit)
{
    int size = one_in(d, 8) ? between(d, 1, 3) : one_in(d, 3) ? between(d, 1, 48) : between(d, 1, 200);
    return (size + unit - 1) / unit * unit;
}

// What the length of an operand's axis must be a multiple of.
static int axis_unit(const draw *d, bool is_nz, bool is_last_axis)
{
    if (!is_nz) {
        return 1;
    }
    return is_last_axis ? d->c0 : 16;
}

static int elements_in_block(const char *dtype)
{
    if (g_str_equal(dtype, "int8")) {
        return 32;
    }
    return g_str_equal(dtype, "fp32") ? 8 : 16;
}

static void draw_operands(draw *d, product_kind kind)
{
    d->dtype = set_text(d, "dtype", one_of(d, WORDS("fp16", "bf16", "fp32", "int8")));
    d->c0 = elements_in_block(d->dtype);
    d->trans_a = set_switch(d, "trans_a", one_in(d, 2));
    d->trans_b = set_switch(d, "trans_b", one_in(d, 2));
    bool a_nz = one_in(d, 4), b_nz = one_in(d, 4), c_nz = kind != SPLIT && one_in(d, 4);
    d->has_nz = a_nz || b_nz || c_nz;
    set_text(d, "a_format", a_nz ? "NZ" : "ND");
    set_text(d, "b_format", b_nz ? "NZ" : "ND");
    const char *row_format = !c_nz && kind != SPLIT && one_in(d, 5) ? "ND_ALIGN" : "ND";
    set_text(d, "c_format", c_nz ? "NZ" : row_format);
    int a_k_unit = axis_unit(d, a_nz, !d->trans_a), b_k_unit = axis_unit(d, b_nz, d->trans_b);
    bool c_is_unpadded = c_nz && (d->trans_b || kind == CHAINED);
    set_int(d, "m", draw_extent(d, c_nz && kind == CHAINED ? 32 : axis_unit(d, a_nz, d->trans_a)));
    set_int(d, "n", draw_extent(d, c_is_unpadded ? 32 : axis_unit(d, b_nz, !d->trans_b)));
    set_int(d, "k", draw_extent(d, MAX(a_k_unit, b_k_unit)));
    set_switch(d, "hf32", d->c0 == 8 && kind != CHAINED && one_in(d, 3));
}

static void draw_epilogue(draw *d, product_kind kind)
{
    bool is_int8 = d->c0 == 32;
    const char *accumulator = is_int8 ? "int32" : "fp32", *narrow = is_int8 ? "fp16" : d->dtype;
    const char *output = kind == SPLIT     ? one_of(d, WORDS(accumulator, is_int8 ? accumulator : narrow))
                         : kind == CHAINED ? one_of(d, WORDS(narrow, narrow, is_int8 ? narrow : accumulator))
                                           : one_of(d, WORDS(narrow, accumulator, "int8"));
    set_text(d, "out_dtype", output);
    if (kind == SPLIT) {
        return;
    }
    if (g_str_equal(output, "int8") || (is_int8 && g_str_equal(output, "fp16"))) {
        if (g_str_equal(set_text(d, "scale", one_of(d, WORDS("per_tensor", "per_channel"))), "per_tensor")) {
            set_text(d, "scale_value", one_of(d, WORDS("0.5", "-1.25", "2.75")));
        }
    }
    if (one_in(d, 2)) {
        set_text(d, "bias_dtype", g_str_equal(d->dtype, "fp16") && one_in(d, 2) ? "fp16" : accumulator);
    }
    set_switch(d, "relu", one_in(d, 3));
}

static void draw_buffers(draw *d)
{
    int unit = d->c0 == 32 && (d->has_nz || !one_in(d, 3)) ? 32 : 16;
    int k_unit = d->c0 == 8 && !d->trans_a && d->trans_b ? 8 : unit;
    set_int(d, "base_m", unit * between(d, 1, one_in(d, 4) ? 6 : 3));
    set_int(d, "base_n", d->has_nz ? 32 * between(d, 1, 3) : unit * between(d, 1, one_in(d, 4) ? 6 : 3));
    set_int(d, "base_k", k_unit * between(d, 1, 4));
    bool mdl = g_str_equal(set_text(d, "config", one_of(d, WORDS("NORM", "MDL"))), "MDL");
    for (int side = 0; side < 2; side++) {
        int step = set_int(d, side ? "step_n" : "step_m", one_in(d, 3) ? between(d, 2, 3) : 1);
        if (mdl && step > 1) {
            continue; // the planner makes the panel span K
        }
        int panel = step * set_int(d, side ? "step_kb" : "step_ka", between(d, 1, 4));
        set_int(d, side ? "depth_b1" : "depth_a1", !mdl && one_in(d, 2) ? between(d, 1, 12) : panel * between(d, 1, 2));
    }
    set_int(d, "iterate_order", between(d, 0, 1));
    set_int(d, "db_l0a", one_in(d, 4) ? between(d, 0, 1) : 2);
    set_int(d, "db_l0b", one_in(d, 4) ? between(d, 0, 1) : 2);
    set_int(d, "db_l0c", between(d, 1, 2));
    if (!one_in(d, 3)) {
        set_switch(d, "unit_flag", one_in(d, 2));
    }
}

static void draw_deal(draw *d, product_kind kind)
{
    int unit = d->has_nz ? 32 : one_in(d, 2) ? 16 : 1, cores = set_int(d, "cores", between(d, 1, 6));
    const char *const *cuts = WORDS("single_core_m", "single_core_n", "view_m", "view_n");
    for (int i = 0; kind != CHAINED && cuts[i]; i++) {
        if (one_in(d, i < 2 ? 2 : 4)) {
            set_int(d, cuts[i], MAX(12, draw_extent(d, unit)));
        }
    }
    if (kind == CHAINED && one_in(d, 2)) {
        set_int(d, d->chain_sums_over_m ? "single_core_n" : "single_core_m", MAX(12, draw_extent(d, unit)));
    }
    if (kind == CHAINED && one_in(d, 4)) {
        set_int(d, d->chain_sums_over_m ? "single_core_m" : "single_core_n", 1024);
    }
    const char *order = set_text(d, "order", one_of(d, WORDS("linear", "swizzle", "diagonal", "grid")));
    if (g_str_equal(order, "swizzle")) {
        set_int(d, "swizzle_count", between(d, 1, 4));
        set_switch(d, "serpentine", one_in(d, 2));
    } else if (g_str_equal(order, "grid") && kind != CHAINED) {
        set_int(d, "grid_n", cores / set_int(d, "grid_m", between(d, 1, cores)));
    }
}

static void draw_kind(draw *d, product_kind kind)
{
    if (kind == TRIANGULAR) {
        set_text(d, "triangle", one_of(d, WORDS("upper", "lower")));
    } else if (kind == SPLIT) {
        set_text(d, "split_k", one_of(d, WORDS("true", "2", "3", "7")));
    } else if (kind == CHAINED) {
        bool is_left = g_str_equal(set_text(d, "chain_side", one_of(d, WORDS("left", "right"))), "left");
        set_int(d, "chain_p", draw_extent(d, d->has_nz ? 16 : 1));
        set_switch(d, "chain_trans", one_in(d, 2));
        bool t_trans = one_in(d, 3);
        set_switch(d, "chain_t_trans", t_trans);
        d->chain_sums_over_m = is_left != t_trans;
        set_text(d, "chain_t_format", one_of(d, WORDS("ND", "NZ")));
        if (one_in(d, 3)) {
            set_text(d, "chain_route", "GM");
        }
    }
}

// With the tiling left to the planner nothing may be refused. A drawn one may be, but not often.
static void run_trials(product_kind kind, bool planned, int trials)
{
    const char *factor = g_getenv("AICSIM_TRIALS");
    trials *= factor ? (int)g_ascii_strtoll(factor, NULL, 10) : 1;
    int refused = 0;
    for (int trial = 0; trial < trials; trial++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(trial * 8 + kind * 2 + planned);
        g_autoptr(GString) text = g_string_new(NULL);
        draw d = {.random = random, .text = text};
        draw_operands(&d, kind);
        draw_epilogue(&d, kind);
        draw_kind(&d, kind);
        if (!planned) {
            draw_buffers(&d);
            draw_deal(&d, kind);
        }
        g_autoptr(cJSON) report = check_against_model(text->str, random);
        if (g_str_equal(json_text_at(report, "status"), "invalid")) {
            cr_assert(!planned, "%s: %s", text->str, json_text_at(report, "message"));
            cr_log_info("%s: %s", text->str, json_text_at(report, "message"));
            refused++;
        } else if (planned) {
            assert_clean(report);
        }
    }
    cr_assert_leq(refused, trials / 4);
}

Test(properties, drawn_tilings_of_plain_products)
{
    run_trials(PLAIN, false, 80);
}

Test(properties, drawn_tilings_of_triangles)
{
    run_trials(TRIANGULAR, false, 30);
}

Test(properties, drawn_tilings_of_split_products)
{
    run_trials(SPLIT, false, 20);
}

Test(properties, drawn_tilings_of_chains)
{
    run_trials(CHAINED, false, 30);
}

Test(properties, a_chain_through_l1_takes_tiles_larger_than_the_matrix)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (const char *const *side = WORDS("left", "right"); *side; side++) {
        g_autofree char *settings = g_strconcat("m=24 n=57 k=43 dtype=fp16 out_dtype=fp16 chain_p=40 chain_route=L1 "
                                                "single_core_m=4096 single_core_n=4096 chain_side=",
                                                *side, NULL);
        g_autoptr(cJSON) report = check_against_model(settings, random);
        cr_assert_str_eq(json_text_at(report, "status"), "ok");
    }
}

Test(properties, planned_plain_products)
{
    run_trials(PLAIN, true, 25);
}

Test(properties, planned_triangles)
{
    run_trials(TRIANGULAR, true, 8);
}

Test(properties, planned_split_products)
{
    run_trials(SPLIT, true, 8);
}

Test(properties, planned_chains)
{
    run_trials(CHAINED, true, 15);
}
