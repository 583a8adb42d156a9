#include "tests/workloads/runs.h"

#include <criterion/criterion.h>
#include <math.h>

// PyPTO's rule. Its limit on false zeros holds all the more if it holds for all zeros.
static void assert_case_passes(const char *name)
{
    g_autofree char *path = g_strconcat("paged_attention/", name, NULL);
    g_autoptr(aicsim_result) result = run_with(path, "", 0);
    assert_passed(result, path);

    size_t size_bytes = 0, zeros = 0, not_finite = 0;
    const float *out = aicsim_result_output(result, "out", &size_bytes);
    size_t count = size_bytes / sizeof *out;
    for (size_t i = 0; i < count; i++) {
        not_finite += !isfinite(out[i]);
        zeros += fabsf(out[i]) <= 1e-6F;
    }
    cr_assert_eq(not_finite, 0);
    cr_assert_leq(zeros, 1000);
    g_autoptr(cJSON) report = report_of(result);
    g_autofree char *summary = aicsim_result_summary(result, 200, false);
    assert_contains(summary, "(eps 0.0005 and rounding bounds)");
    cr_assert_leq(json_number_at(report, "outputs.0.wrong"), floor((double)count * 0.0005), "%s", name);
}

Test(attention, the_eight_small_cases_pass)
{
    g_auto(GStrv) names = aicsim_bundled_cases("paged_attention", NULL);
    cr_assert_eq(g_strv_length(names), 12);
    int small = 0;
    for (char **name = names; *name; name++) {
        if (!strstr(*name, "high_throughput")) {
            assert_case_passes(*name);
            small++;
        }
    }
    cr_assert_eq(small, 8);
}

// The benchmarks run all four.
Test(attention, a_large_case_passes, .disabled = UNDER_SANITIZERS)
{
    assert_case_passes("dynamic_pa_high_throughput_dview_large_dyn_unalign");
}

Test(attention, blocks_of_4096_rows_pass_in_one_step_or_many)
{
    assert_passes("paged_attention/dynamic_pa_high_throughput_only_batch_loop", "lengths=[4096]");
    assert_passes("paged_attention", "heads=16 block_size=4096 lengths=[4087,4099] cache_format=NZ padding=nan");
    assert_passes("paged_attention", "heads=16 block_size=4096 lengths=[4087] step_keys=4096 kv_splits=1 padding=nan");
}

Test(attention, what_lies_past_a_length_never_reaches_the_result)
{
    for (const char *const *format = WORDS("ND", "NZ"); *format; format++) {
        g_autoptr(GBytes) first = NULL;
        for (const char *const *padding = WORDS("zeros", "noise", "nan"); *padding; padding++) {
            g_autofree char *settings = g_strdup_printf(
                "heads=16 lengths=[1,2,15,17,127,128,129,383] pages=14 table_width=4 cache_format=%s padding=%s",
                *format, *padding);
            g_autoptr(aicsim_result) result = run_with("paged_attention", settings, 0);
            assert_passed(result, settings);
            size_t size_bytes = 0;
            const void *out = aicsim_result_output(result, "out", &size_bytes);
            g_autoptr(GBytes) bytes = g_bytes_new(out, size_bytes);
            first = first ? first : g_bytes_ref(bytes);
            cr_assert(g_bytes_equal(first, bytes), "%s", settings);
        }
    }
}

#define PICK(random, ...) pick(random, (const int[]){__VA_ARGS__}, sizeof((const int[]){__VA_ARGS__}) / sizeof(int))

static int pick(GRand *random, const int *values, int count)
{
    return values[g_rand_int_range(random, 0, count)];
}

static void append_tiles(GString *text, GRand *random, bool gathers)
{
    for (int product = 1; product <= 2; product++) {
        int m = PICK(random, 16, 32, 48), k = PICK(random, 32, 48, 64, 128), n = PICK(random, 48, 64, 128, 256);
        int k_steps = PICK(random, 1, 2, 3);
        g_string_append_printf(text, " c%d_tile=[%d,%d,%d,%d,%d,%d]", product, m, m, k, k * k_steps, n, n);
    }
    for (int stage = gathers ? 0 : 1; stage < 3; stage++) {
        int rows = stage == 0 ? PICK(random, 7, 32) : PICK(random, 3, 8, 16, 20);
        g_string_append_printf(text, " v%d_tile=[%d,%d]", stage, rows, PICK(random, 48, 64, 80, 256));
    }
}

static char *random_settings(GRand *random, const char *variant)
{
    bool gathers = g_str_equal(variant, "manual_unroll"), one_block = g_str_equal(variant, "batch_loop");
    bool is_nz = g_rand_boolean(random);
    int block_size = is_nz || gathers ? PICK(random, 16, 48, 128, 320) : PICK(random, 7, 16, 100, 128, 600);
    int head_tile = PICK(random, 1, 2, 5, 16, 24, 33, 64), tiles = one_block ? 1 : PICK(random, 1, 2);
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "variant=%s cache_format=%s block_size=%d heads=%d head_tile=%d", variant,
                    is_nz ? "NZ" : "ND", block_size, head_tile * tiles, head_tile);
    g_string_append_printf(text, " unroll=%d", PICK(random, 1, 2, 4));
    g_string_append_printf(text, " cores=%d", PICK(random, 1, 1, 2, 3, 7));
    for (int entry = 0, batch = g_rand_int_range(random, 1, 5); entry < batch; entry++) {
        int blocks = one_block ? 1 : g_rand_int_range(random, 1, block_size > 128 ? 3 : 8);
        int unused = gathers || one_block ? 0 : g_rand_int_range(random, 0, block_size);
        g_string_append_printf(text, entry == 0 ? " lengths=[%d" : ",%d", blocks * block_size - unused);
    }
    g_string_append_c(text, ']');
    if (!one_block && g_rand_boolean(random)) {
        g_string_append_printf(text, " kv_splits=%d", PICK(random, 1, 2, 5));
    }
    if (!one_block && !gathers && g_rand_boolean(random)) {
        g_string_append_printf(text, " step_keys=%d", PICK(random, 48, 256, 1024));
    }
    if (g_rand_int_range(random, 0, 3) > 0) {
        append_tiles(text, random, gathers);
    }
    return g_strdup(text->str);
}

Test(attention, random_shapes_and_tiles_pass)
{
    const char *const *variants = WORDS("standard", "unroll", "manual_unroll", "batch_loop");
    g_autoptr(GRand) random = g_rand_new_with_seed(6);
    for (int trial = 0; trial < (UNDER_SANITIZERS ? 12 : 60); trial++) {
        // Each run of `immediate` compiles the kernel anew.
        g_autofree char *settings = random_settings(random, trial == 0 ? "immediate" : variants[trial % 4]);
        assert_passes("paged_attention", settings);
    }
}

Test(attention, the_chosen_tiling_fits_whatever_the_shape)
{
    for (const char *const *settings =
             WORDS("heads=128 block_size=512 lengths=[1024] cores=1 unroll=4", "heads=250 lengths=[130] cores=1",
                   "heads=128 lengths=[896] variant=manual_unroll cores=1", "heads=1 block_size=1 lengths=[9]",
                   "heads=128 block_size=1024 lengths=[1024] variant=batch_loop", "lengths=[1] cores=24",
                   "lengths=[128] variant=manual_unroll cores=3");
         *settings; settings++) {
        assert_passes("paged_attention", *settings);
    }
}

Test(attention, refuses_with_the_reason)
{
    const char *const cases[][2] = {
        {"lengths=[128,0]", "lengths"},
        {"lengths=[]", "lengths"},
        {"lengths=[100,257] table_width=2", "lengths[1] = 257, but a length is from 1 to 256"},
        {"lengths=[100,257] pages=3", "pages = 3 is too few"},
        {"heads=48 head_tile=32", "head_tile = 32 does not divide heads = 48"},
        {"block_size=4097", "block_size"},
        {"block_size=100 cache_format=NZ", "multiple of 16 for an NZ cache"},
        {"variant=manual_unroll lengths=[256,200]", "lengths[1] = 200, but variant = manual_unroll takes whole blocks"},
        {"variant=batch_loop lengths=[256]", "batch_loop takes exactly one block"},
        {"variant=batch_loop lengths=[128] head_tile=16", "batch_loop needs head_tile = heads"},
        {"variant=batch_loop lengths=[128] step_keys=64", "step_keys cannot be set"},
        {"unroll=3", "1, 2 or 4"},
        {"c1_tile=[32,64,128]", "c1_tile: expected [mL0, mL1, kL0, kL1, nL0, nL1]"},
        {"c2_tile=[32,32,40,40,128,128]", "c2_tile: kL0 = 40 must be a multiple of 16"},
        {"c1_tile=[32,32,64,96,128,128]", "kL1 = 96 must be a multiple of kL0 = 64"},
        {"c1_tile=[32,64,64,64,128,128]", "c1_tile: mL1 = 64 would have no effect"},
        {"c2_tile=[32,32,64,64,128,256]", "c2_tile: nL1 = 256 would have no effect"},
        {"v0_tile=[32,64]", "v0_tile would have no effect without variant = manual_unroll"},
        {"v1_tile=[16,100]", "v1_tile: 100 columns"},
        {"c1_tile=[256,256,256,256,16,16]", "L0A: mL0 x kL0 x 2 131072 = 131072 bytes, 65536 available"},
        {"c2_tile=[32,32,128,128,512,512]", "L0B: kL0 x nL0 x 2 131072"},
        {"c2_tile=[128,128,16,16,512,512]", "L0C: mL0 x nL0 x 4 262144"},
        {"c2_tile=[32,32,64,4096,128,128]", "L1: mL1 x kL1 262144 + kL1 x nL1 1048576 = 1310720 bytes"},
        {"heads=128 head_tile=128 c1_tile=[16,16,64,768,256,256]", "L1: Q 147456 + P 32768 + K and V 393216 = 573440"},
        {"head_tile=32 v1_tile=[32,1024]", "in 2 x 131072 + P 2 x 65536"},
        {"heads=256 head_tile=256", "UB: output 263168 + "},
        {"variant=manual_unroll lengths=[256] v0_tile=[128,512]", "gather 2 x 131072"},
        {"cores=25", "24"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        assert_refused("paged_attention", cases[i][0], cases[i][1]);
    }
}
