// The planner, the validator and the bound, called as a user's unit test would call them.
#include "lib/matmul_bound.h"
#include "lib/matmul_planner.h"
#include "tests/matmul/stream.h"

#include <criterion/criterion.h>

static MatmulChip chip_named(const char *name)
{
    g_autofree char *error = NULL;
    aicsim_platform *platform = aicsim_platform_open(name, &error);
    cr_assert_not_null(platform, "%s", error);
    MatmulChip chip = matmul_chip(platform);
    aicsim_platform_destroy(platform);
    return chip;
}

Test(planner, the_tiling_has_the_vendors_layout)
{
    cr_assert_eq(sizeof(TCubeTiling), 50 * sizeof(int32_t));
    cr_assert_eq(offsetof(TCubeTiling, stepKa), 26 * sizeof(int32_t));
}

Test(planner, the_vendors_recommended_tiling_fills_the_chip_exactly)
{
    MatmulChip chip = chip_named("Ascend910B1");
    MatmulConfig config = {.schedule = MATMUL_MDL};
    TCubeTiling tiling = {.usedCoreNum = 24,
                          .M = 8192,
                          .N = 8192,
                          .Ka = 8192,
                          .Kb = 8192,
                          .singleCoreM = 2048,
                          .singleCoreN = 1536,
                          .singleCoreK = 8192,
                          .baseM = 128,
                          .baseN = 256,
                          .baseK = 64,
                          .depthA1 = 16,
                          .depthB1 = 8,
                          .stepM = 1,
                          .stepN = 1,
                          .stepKa = 8,
                          .stepKb = 4,
                          .dbL0A = 2,
                          .dbL0B = 2,
                          .dbL0C = 1};
    MatmulVerdict verdict;
    cr_assert(matmul_check_tiling(&tiling, &config, &chip, &verdict), "%s", verdict.reason);
    cr_assert_eq(verdict.warning_count, 0);

    int64_t *const limits[] = {&chip.l1_bytes, &chip.l0b_bytes, &chip.l0c_bytes};
    for (size_t i = 0; i < G_N_ELEMENTS(limits); i++) {
        --*limits[i];
        cr_assert_not(matmul_check_tiling(&tiling, &config, &chip, &verdict));
        ++*limits[i];
    }
    chip = chip_named("Ascend910B3");
    cr_assert_not(matmul_check_tiling(&tiling, &config, &chip, &verdict));
    cr_assert_str_eq(verdict.reason, "cores = 24 must be from 1 to 20");
}

Test(planner, a_block_index_gives_a_clipped_tile_and_its_offsets)
{
    TCubeTiling tiling = {.usedCoreNum = 12,
                          .M = 80,
                          .N = 96,
                          .Ka = 112,
                          .Kb = 112,
                          .singleCoreM = 48,
                          .singleCoreN = 32,
                          .singleCoreK = 64};
    MatmulTile tile;
    cr_assert_not(matmul_core_tile(&tiling, 12, &tile));
    cr_assert(matmul_core_tile(&tiling, 11, &tile));
    cr_assert_arr_eq(&tile, (&(MatmulTile){48, 64, 64, 32, 32, 48}), sizeof tile);

    const MatmulType plain = {0}, turned = {.transposed = true}, nz = {.format = MATMUL_NZ};
    const struct {
        MatmulConfig config;
        int64_t a, b, c;
    } cases[] = {
        {{.a = plain, .b = plain, .c = plain}, 48 * 112 + 64, 64 * 96 + 64, 48 * 96 + 64},
        {{.a = turned, .b = turned, .c = plain}, 64 * 80 + 48, 64 * 112 + 64, 48 * 96 + 64},
        {{.a = nz, .b = nz, .c = nz}, 64 * 80 + 48 * 16, 64 * 112 + 64 * 16, 64 * 80 + 48 * 16},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        MatmulOffsets offsets = matmul_tile_offsets(&tiling, &cases[i].config, &tile);
        cr_assert(offsets.a_bytes == 2 * cases[i].a && offsets.b_bytes == 2 * cases[i].b &&
                  offsets.c_bytes == 2 * cases[i].c && offsets.bias_bytes == 2 * 64);
    }
}

static int32_t any_extent(GRand *random)
{
    return (int32_t)exp2(g_rand_double_range(random, 0, 14));
}

Test(planner, every_shape_gets_a_tiling_that_bends_no_rule_and_covers_c)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    for (int trial = 0; trial < 40; trial++) {
        MatmulChip chip = chip_named(trial % 2 ? "Ascend910B4" : "Ascend910B1");
        int32_t dtype = g_rand_int_range(random, MATMUL_FP16, MATMUL_INT32), cores = g_rand_int_range(random, 1, 30);
        MatmulConfig config = {.a = {dtype, MATMUL_ND, g_rand_boolean(random), MATMUL_IN_GM},
                               .b = {dtype, MATMUL_ND, g_rand_boolean(random), MATMUL_IN_GM},
                               .c.dtype = matmul_accumulator_dtype(dtype),
                               .schedule = g_rand_boolean(random)};
        int32_t m = any_extent(random), n = any_extent(random), k = any_extent(random);
        MatmulPlan plan = matmul_request(&config, m, n, k);
        MatmulVerdict verdict;
        cr_assert(matmul_plan_one_tile_per_core(&plan, &chip, cores, &verdict), "%s", verdict.reason);
        cr_assert(matmul_check_tiling(&plan.tiling, &plan.config, &chip, &verdict), "%s", verdict.reason);
        cr_assert_eq(verdict.warning_count, 0, "%d x %d x %d: %s", m, n, k, verdict.warnings[0]);
        cr_assert_leq(plan.tiling.usedCoreNum, cores);
        int64_t elements = 0;
        for (int32_t block = 0; block < cores; block++) {
            MatmulTile tile;
            elements += matmul_core_tile(&plan.tiling, block, &tile) ? (int64_t)tile.m * tile.n : 0;
        }
        cr_assert_eq(elements, (int64_t)m * n);
    }
}

Test(planner, what_is_given_stays)
{
    MatmulChip chip = chip_named("Ascend910B1");
    MatmulPlan plan = matmul_request(&(MatmulConfig){.schedule = MATMUL_MDL}, 3000, 2000, 1000);
    plan.tiling.baseN = 48;
    plan.tiling.stepKb = 3;
    plan.tiling.usedCoreNum = 7;
    plan.deal.order = MATMUL_DIAGONAL;
    MatmulVerdict verdict;
    cr_assert(matmul_plan(&plan, &chip, &verdict), "%s", verdict.reason);
    cr_assert(plan.tiling.baseN == 48 && plan.tiling.stepKb == 3 && plan.tiling.usedCoreNum == 7 &&
              plan.deal.order == MATMUL_DIAGONAL);
}

Test(planner, an_open_schedule_is_norm_where_mdl_cannot_run)
{
    g_autoptr(cJSON) report = report_of_matmul("m=39 n=32 k=640 step_m=2 depth_a1=8", 0);
    cr_assert_str_eq(json_text_at(report, "status"), "ok");
    cr_assert_str_eq(json_text_at(report, "params.config"), "NORM");
}

Test(planner, a_triangle_gets_square_blocks)
{
    MatmulChip chip = chip_named("Ascend910B1");
    MatmulPlan plan = matmul_request(&(MatmulConfig){.triangle = MATMUL_UPPER}, 4096, 4096, 512);
    MatmulVerdict verdict;
    cr_assert(matmul_plan(&plan, &chip, &verdict), "%s", verdict.reason);
    cr_assert_eq(plan.tiling.baseM, plan.tiling.baseN);
}

// A constant that the profile has lost or renamed would read as 0.
Test(planner, every_rate_is_in_the_profile)
{
    MatmulChip chip = chip_named("Ascend910B1");
    double rates[sizeof chip.rates / sizeof(double)];
    memcpy(rates, &chip.rates, sizeof rates);
    for (size_t i = 0; i < G_N_ELEMENTS(rates); i++) {
        cr_expect_gt(rates[i], 0, "field %zu of MatmulRates", i);
    }
}

Test(planner, the_plan_follows_the_profile)
{
    aicsim_platform *platform = aicsim_platform_open("Ascend910B1", NULL);
    MatmulChip usual = matmul_chip(platform);
    cr_assert(aicsim_platform_set_timing(platform, "launch_per_core_us", 20, "assumed", "a test", NULL));
    MatmulChip slow_to_start = matmul_chip(platform);
    aicsim_platform_destroy(platform);

    MatmulPlan plan = matmul_request(&(MatmulConfig){.schedule = MATMUL_MDL}, 256, 256, 512), other = plan;
    MatmulVerdict verdict;
    cr_assert(matmul_plan(&plan, &usual, &verdict) && matmul_plan(&other, &slow_to_start, &verdict));
    cr_expect_lt(other.tiling.usedCoreNum, plan.tiling.usedCoreNum);
}

Test(planner, no_run_beats_the_lower_bound)
{
    static const int32_t bases[][3] = {{128, 256, 64}, {16, 256, 64}, {256, 16, 32}, {32, 32, 16}, {80, 48, 128}};
    MatmulChip chip = chip_named("Ascend910B1");
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(bases); i++) {
        const int32_t *base = bases[i / 2], transposed = i % 2;
        MatmulConfig config = {.a.transposed = transposed, .b.transposed = transposed, .schedule = MATMUL_MDL};
        MatmulPlan plan = matmul_request(&config, 500, 520, 2000);
        plan.tiling.baseM = base[0];
        plan.tiling.baseN = base[1];
        plan.tiling.baseK = base[2];
        plan.tiling.usedCoreNum = 2;
        plan.deal.order = MATMUL_LINEAR;
        MatmulVerdict verdict;
        cr_assert(matmul_plan(&plan, &chip, &verdict), "%s", verdict.reason);
        g_autofree char *settings = g_strdup_printf(
            "m=500 n=520 k=2000 cores=2 order=linear config=MDL base_m=%d base_n=%d base_k=%d trans_a=%d trans_b=%d",
            base[0], base[1], base[2], transposed, transposed);
        g_autoptr(cJSON) report = report_of_matmul(settings, AICSIM_TIMING_ONLY | AICSIM_NO_CHECK);
        double bound_cycles = matmul_bound_cycles(&plan, &chip.rates), cycles = json_number_at(report, "cycles");
        cr_assert_leq((double)matmul_lower_bound_cycles(&plan), bound_cycles);
        cr_assert(bound_cycles <= cycles && bound_cycles > cycles / 10, "%s: %g, %g", settings, bound_cycles, cycles);
    }
}

Test(planner, the_params_of_a_result_give_the_same_run)
{
    const char *const *requests =
        WORDS("m=700 n=900 k=300", "m=3000 n=100 k=64 config=NORM", "m=64 n=64 k=4000 split_k=true",
              "m=300 n=500 k=200 chain_side=right", "m=500 n=500 k=64 used_core_num=6");
    for (; *requests; requests++) {
        g_autoptr(cJSON) first = report_of_matmul(*requests, AICSIM_TIMING_ONLY);
        g_autoptr(GString) settings = g_string_new(NULL);
        for (const cJSON *param = json_at(first, "params")->child; param; param = param->next) {
            g_autofree char *value = cJSON_PrintUnformatted(param);
            g_string_append_printf(settings, "%s%s=%s", settings->len ? " " : "", param->string, value);
        }
        g_autoptr(cJSON) second = report_of_matmul(settings->str, AICSIM_TIMING_ONLY);
        cr_assert_eq(json_number_at(second, "cycles"), json_number_at(first, "cycles"), "%s", *requests);
    }
}

Test(planner, the_default_tiling_keeps_the_cube_busy_on_a_large_product)
{
    g_autoptr(cJSON) report = report_of_matmul("m=8192 n=8192 k=8192", AICSIM_TIMING_ONLY | AICSIM_NO_CHECK);
    assert_clean(report);
    cr_assert_geq(json_number_at(report, "pipes_us.aic_mac_time") / json_number_at(report, "core_us"), 0.8);
}
