#include "tests/workloads/runs.h"

#include "aicsim/timeline.h"

#include <criterion/criterion.h>

Test(concat, all_58_bundled_cases_pass_and_the_plain_ones_are_exact)
{
    g_auto(GStrv) names = aicsim_bundled_cases("concat", NULL);
    cr_assert_eq(g_strv_length(names), 58);
    for (char **name = names; *name; name++) {
        g_autofree char *path = g_strconcat("concat/", *name, NULL);
        g_autoptr(aicsim_result) result = run_with(path, "", 0);
        assert_passed(result, path);
        g_autoptr(cJSON) report = report_of(result);
        cr_assert_eq(json_number_at(report, "outputs.0.wrong"), 0, "%s", path);
        bool is_fused = strstr(*name, "exp") || strstr(*name, "sqrt");
        cr_assert_leq(json_number_at(report, "outputs.0.max_abs_error"), is_fused ? 1e-5 : 0, "%s", path);
    }
}

static void append_list(GString *text, const char *before, const int *values, int count)
{
    g_string_append(text, before);
    for (int i = 0; i < count; i++) {
        g_string_append_printf(text, "%c%d", i == 0 ? '[' : ',', values[i]);
    }
    g_string_append_c(text, ']');
}

static void append_extents(GString *text, GRand *random, const char *before, int rank)
{
    int extents[4];
    for (int d = 0; d < rank; d++) {
        extents[d] = g_rand_int_range(random, 1, d == rank - 1 ? 50 : 6);
    }
    append_list(text, before, extents, rank);
}

static char *random_settings(GRand *random)
{
    const char *const *dtypes =
        WORDS("fp32", "fp16", "bf16", "int8", "uint8", "int16", "uint16", "int32", "uint32", "int64");
    int rank = g_rand_int_range(random, 2, 5), axis = g_rand_int_range(random, -rank, rank), shape[4];
    int dtype = g_rand_int_range(random, 0, g_rand_boolean(random) ? 3 : 10);
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "dtype=%s axis=%d cores=%d", dtypes[dtype], axis, g_rand_int_range(random, 1, 6));
    for (int input = 0, inputs = g_rand_int_range(random, 2, 7); input < inputs; input++) {
        for (int d = 0; d < rank; d++) {
            if (input == 0 || d == (axis + rank) % rank) {
                shape[d] = g_rand_int_range(random, 1, d == rank - 1 ? 70 : 8);
            }
        }
        append_list(text, input == 0 ? " shapes=[" : ",", shape, rank);
    }
    g_string_append_c(text, ']');
    if (g_rand_boolean(random)) {
        append_extents(text, random, " view=", rank);
    }
    if (g_rand_int_range(random, 0, 4) > 0) {
        append_extents(text, random, " tile=", rank);
    }
    if (dtype < 3 && g_rand_boolean(random)) {
        g_string_append(text, g_rand_boolean(random) ? " op_before=exp" : " op_before=sqrt");
        if (g_rand_boolean(random) && strstr(text->str, " tile=")) {
            append_extents(text, random, " op_before_tile=", rank);
        }
    }
    if (dtype < 3 && g_rand_boolean(random)) {
        g_string_append(text, g_rand_boolean(random) ? " op_after=exp" : " op_after=sqrt");
    }
    return g_strdup(text->str);
}

Test(concat, random_shapes_pass)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(6);
    for (int trial = 0; trial < (UNDER_SANITIZERS ? 20 : 80); trial++) {
        g_autofree char *settings = random_settings(random);
        assert_passes("concat", settings);
    }
}

Test(concat, extreme_shapes_pass)
{
    assert_passes("concat", "shapes=[[5000,3],[5000,1]] tile=[3000,3] dtype=int8 cores=1");
    assert_passes("concat", "shapes=[[1,1],[1,1]] dtype=uint8 cores=48");
    assert_passes("concat", "shapes=[[2,100001],[1,100001]] axis=0 op_after=exp dtype=bf16");
    assert_passes("concat", "shapes=[[3,5,7,9],[3,5,7,2]] tile=100");
}

Test(concat, files_in_are_joined_in_order_and_a_nan_fails)
{
    const float x0[] = {1, 4, 9, 16}, x1[] = {25, 36}, roots[] = {1, 2, 5, 3, 4, 6}, negative[] = {25, -1};
    g_autofree char *folder = scratch_folder();
    write_bytes(folder, "x0.bin", x0, sizeof x0);
    write_bytes(folder, "y.bin", roots, sizeof roots);
    for (int has_nan = 0; has_nan < 2; has_nan++) {
        write_bytes(folder, "x1.bin", has_nan ? negative : x1, sizeof x1);
        g_autoptr(command_output) output =
            run_command(folder, WORDS("run", "concat", "--set", "shapes=[[2,2],[2,1]]", "--set", "op_before=sqrt",
                                      "--input", "x0=x0.bin", "--input", "x1=x1.bin", "--expect", "y=y.bin"));
        cr_assert_eq(output->status, has_nan, "%s%s", output->out, output->err);
    }
}

Test(concat, views_and_tiles_cut_the_copies)
{
    const char *load = "asc_copy_gm2ub_align";
    cr_assert_eq(count_calls("concat", "shapes=[[60,64],[60,10]] tile=[16,20]", load), 4 * (4 + 1));
    cr_assert_eq(count_calls("concat", "shapes=[[60,64],[60,10]] tile=[16,20] view=[20,1]", load), 3 * 2 * (4 + 1));
    // Each of 2 inputs has 2 pieces for exp, and each piece 2 tiles of 4 planes.
    cr_assert_eq(count_calls("concat/exp_concat_dim4_float32", "", "asc_exp"), 2 * 2);
    cr_assert_eq(count_calls("concat/exp_concat_dim4_float32", "", "asc_copy_ub2gm_align"), 2 * 2 * 2 * 4);
}

Test(concat, loads_overlap_stores)
{
    g_autoptr(aicsim_result) result = run_with("concat", "cores=1", AICSIM_TIMING_ONLY | AICSIM_KEEP_TIMELINE);
    double storing = overlap_cycles(result, "aiv(0)", AICSIM_LANE_MTE3, "aiv(0)", AICSIM_LANE_MTE3);
    cr_assert_gt(overlap_cycles(result, "aiv(0)", AICSIM_LANE_MTE2, "aiv(0)", AICSIM_LANE_MTE3), 0.5 * storing);
}

Test(concat, refuses_with_the_reason)
{
    const char *const cases[][2] = {
        {"shapes=[[4,8],[5,8]]", "x1 has 5 in dimension 0, but x0 has 4"},
        {"shapes=[[4,8],[4,8,1]]", "x1 has rank 3"},
        {"shapes=[[4],[4]]", "x0 has rank 1"},
        {"shapes=[[1,1,1,1,4],[1,1,1,1,4]]", "x0 has rank 5"},
        {"shapes=[[4,8]]", "2 to 128 inputs, got 1"},
        {"shapes=[[4,8],[4,0]]", "shapes"},
        {"shapes=[[2147483647,2147483647,8],[2147483647,2147483647,8]]", "2^40"},
        {"axis=2", "axis"},
        {"axis=-3", "axis"},
        {"tile=[1,16,16]", "tile has 3 extents, but the inputs have rank 2"},
        {"tile=[0,16]", "tile"},
        {"view=[16]", "view has 1 extents"},
        {"tile=[64,512]", "UB: pieces 2 x 131072 = 262144 bytes, 196608 available"},
        {"tile=[32,512] op_after=exp", "UB: in 2 x 65536 + out 2 x 65536 = 262144 bytes"},
        {"op_before_tile=[4,4]", "op_before is not"},
        {"op_after=exp dtype=int32", "op_after = exp needs a dtype of fp16, bf16 or fp32"},
        {"op_before=tanh", "sqrt"},
        {"cores=49", "48"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        assert_refused("concat", cases[i][0], cases[i][1]);
    }
    g_autoptr(GString) many = g_string_new("shapes=[[1,1]");
    for (int input = 1; input < 129; input++) {
        g_string_append(many, ",[1,1]");
    }
    assert_refused("concat", g_string_append_c(many, ']')->str, "got 129");
}
