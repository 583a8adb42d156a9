// What `matmul` refuses, and what it only warns about.
#include "tests/matmul/stream.h"

#include <criterion/criterion.h>

typedef struct {
    const char *settings, *message;
} complaint;

static void assert_refused(const complaint *cases, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        g_autoptr(cJSON) report = report_of_matmul(cases[i].settings, AICSIM_TIMING_ONLY);
        cr_assert_str_eq(json_text_at(report, "status"), "invalid", "%s", cases[i].settings);
        assert_contains(json_text_at(report, "message"), cases[i].message);
    }
}

Test(refusals, a_tiling_that_does_not_fit_shows_its_sum)
{
    const complaint cases[] = {
        {"base_m=256 base_n=256", "L0C: 256 x 256 x 4 = 262144 bytes, 131072 available"},
        {"base_m=128 base_n=256 db_l0c=2", "L0C: 128 x 256 x 4 x 2 buffers = 262144 bytes, 131072 available"},
        {"base_m=256 base_n=16 base_k=256", "L0A: 256 x 256 x 2 = 131072 bytes, 65536 available"},
        {"base_m=16 base_n=256 base_k=128 db_l0b=2", "L0B: 256 x 128 x 2 x 2 buffers = 131072 bytes, 65536 available"},
        {"base_m=16 base_n=272 bias_dtype=fp32", "bias table: 272 x 4 = 1088 bytes, 1024 available"},
        {"dtype=int8 out_dtype=fp16 scale=per_channel base_n=288", "fixpipe buffer: 288 x 8 = 2304 bytes, 2048"},
        {"base_m=128 base_n=256 base_k=64 depth_a1=16 depth_b1=16",
         "L1: 16 x 16384 (A) + 16 x 32768 (B) + 0 (bias and scales) = 786432 bytes, 524288 available"},
        {"base_m=128 base_n=256 base_k=64 depth_a1=16 depth_b1=8 bias_dtype=fp32", "= 525312 bytes"},
        {"base_m=128 base_n=256 share_mode=1", "131072 bytes, 65536 available"},
        {"cores=25", "cores = 25 must be from 1 to 24"},
        {"grid_m=5 grid_n=5", "a grid of 5 x 5 needs 25 cores, 24 available"},
    };
    assert_refused(cases, G_N_ELEMENTS(cases));
}

Test(refusals, broken_tiling_rules)
{
    const complaint cases[] = {
        {"base_m=24", "base_m = 24 must be a multiple of 16"},
        {"base_n=100", "base_n = 100 must be a multiple of 16"},
        {"dtype=fp32 base_k=8", "base_k = 8 must be a multiple of 16"},
        {"dtype=int8 trans_b=true base_k=48", "base_k = 48 must be a multiple of 32"},
        {"base_k=0", "base_k"},
        {"m=0", "m"},
        {"iterate_order=2", "iterate_order"},
        {"db_l0c=3", "db_l0c"},
        {"config=MDL step_ka=4 depth_a1=3", "depth_a1 = 3 cannot hold one MDL panel"},
        {"config=MDL base_k=64 step_n=2 step_kb=4", "step_n = 2 needs a panel that spans K"},
        {"order=spiral", "linear"},
        {"used_core_num=4 order=diagonal", "used_core_num gives each core one tile"},
    };
    assert_refused(cases, G_N_ELEMENTS(cases));
}

Test(refusals, types_that_the_hardware_lacks)
{
    const complaint cases[] = {
        {"out_dtype=bf16", "fp16 inputs cannot give an out_dtype of bf16"},
        {"dtype=fp32 out_dtype=fp16", "fp32 inputs cannot give an out_dtype of fp16"},
        {"dtype=int8 out_dtype=fp16", "int8 to fp16 needs a scale"},
        {"out_dtype=int8 scale=per_tensor scale_value=1e-7", "scale_value = 1e-07 is too small"},
        {"scale=per_tensor", "fp16 to fp16 takes no scale"},
        {"dtype=bf16 bias_dtype=fp16", "bf16 inputs take a bias_dtype of fp32"},
        {"dtype=int8 bias_dtype=fp32", "int8 inputs take a bias_dtype of int32"},
        {"hf32=true", "hf32 is for fp32 inputs"},
    };
    assert_refused(cases, G_N_ELEMENTS(cases));
}

Test(refusals, layouts_that_are_not_aligned)
{
    const complaint cases[] = {
        {"a_format=NZ m=1000", "A is stored as 1000 x 1024, but an NZ input of fp16 needs multiples of 16 x 16"},
        {"dtype=int8 b_format=NZ n=48", "needs multiples of 16 x 32"},
        {"a_format=NZ view_m=20", "view_m = 20 must be a multiple of 16, as A is NZ"},
        {"b_format=NZ single_core_n=100", "single_core_n = 100 must be a multiple of 16, as B is NZ"},
        {"c_format=NZ n=1000 trans_b=true", "needs a B that is not transposed"},
        {"c_format=NZ view_n=63", "view_n = 63 must be a multiple of 16, as C is NZ"},
        {"c_format=NZ out_dtype=int8 scale=per_tensor base_n=48", "base_n = 48 must be a multiple of 32, as C is NZ"},
        {"c_format=NZ out_dtype=fp32 unit_flag=true", "unit_flag must be off"},
        {"m=16 n=16 k=65536 intrinsics_check=false", "A has rows of 65536 elements"},
    };
    assert_refused(cases, G_N_ELEMENTS(cases));
}

Test(refusals, what_split_k_and_chains_exclude)
{
    const complaint cases[] = {
        {"split_k=true out_dtype=bf16", "split_k cannot give an out_dtype of bf16 from fp16"},
        {"split_k=true c_format=NZ", "C must be ND"},
        {"split_k=true bias_dtype=fp32", "split_k allows no bias, relu or scale"},
        {"split_k=true relu=true", "split_k allows no bias, relu or scale"},
        {"split_k=2 single_core_k=128", "8 slices, but split_k allows 2"},
        {"chain_p=64", "chain_p would have no effect without a chain_side"},
        {"chain_side=left dtype=int8", "needs an out_dtype of fp16, bf16 or fp32"},
        {"chain_side=left single_core_m=64", "single_core_m must be all 1024"},
        {"chain_side=left out_dtype=fp32 chain_route=L1", "a C in L1 must be NZ, and fp16 or bf16"},
    };
    assert_refused(cases, G_N_ELEMENTS(cases));
}

Test(refusals, end_with_status_2)
{
    g_autoptr(command_output) output =
        run_command(NULL, WORDS("run", "matmul", "--set", "base_m=256", "--set", "base_n=256"));
    cr_assert_eq(output->status, 2);
    assert_contains(output->err, "L0C: 256 x 256 x 4 = 262144 bytes, 131072 available");
}

Test(refusals, a_parameter_that_would_have_no_effect)
{
    const complaint cases[] = {
        {"batch_num=4", "batch_num = 4 would have no effect"},
        {"a_layout_info_s=16", "a_layout_info_s = 16 would have no effect"},
        {"share_mode=2", "from 0 to 1"},
        {"order=linear swizzle_count=2", "swizzle_count would have no effect without order = swizzle"},
        {"order=grid serpentine=true", "serpentine would have no effect"},
        {"swizzle_count=2 grid_m=2", "swizzle_count would have no effect"},
        {"order=diagonal grid_n=2", "without order = grid"},
        {"scale=none scale_value=2", "without scale = per_tensor"},
        {"chain_trans=true", "chain_trans would have no effect without a chain_side"},
        {"chain_route=GM", "chain_route would have no effect"},
        {"chain_side=left view_n=64", "a chained product allows no view"},
        {"dtype=int8 data_peak=0.5", "every int8 element 0"},
        {"used_core_num=24 single_core_m=64 single_core_n=64", "computes only 24 of the 256 tiles"},
    };
    assert_refused(cases, G_N_ELEMENTS(cases));
}

Test(refusals, a_sweep_does_not_rank_part_of_a_triangle)
{
    g_autoptr(command_output) output =
        run_command(NULL, WORDS("sweep", "matmul", "--set", "m=128", "--set", "n=128", "--set", "k=64", "--set",
                                "triangle=upper", "--set", "base_m=16", "--vary", "base_n=128,16", "--json"));
    g_autoptr(cJSON) sweep = json_parse(output->out, NULL);
    cr_assert_eq(json_number_at(sweep, "rows.0.params.base_n"), 16);
    assert_contains(json_text_at(sweep, "rows.1.message"), "leaves out part of the triangle");
}

Test(refusals, splitting_k_keeps_the_type_of_c)
{
    for (const char *const *settings = WORDS("m=40 n=50 k=512 split_k=2", "m=40 n=50 k=8 split_k=2"); *settings;
         settings++) {
        g_autoptr(cJSON) report = report_of_matmul(*settings, 0);
        assert_clean(report);
        cr_assert_str_eq(json_text_at(report, "outputs.0.dtype"), "fp16");
    }
}

Test(refusals, a_bent_rule_runs_with_a_warning)
{
    const complaint cases[] = {
        {"config=MDL step_ka=4 step_kb=6", "step_ka = 4 gives 3 and step_kb = 6 gives 2"},
        {"config=NORM step_ka=2 depth_a1=5", "depth_a1 = 5 should be once or twice"},
        {"db_l0c=0", "should each be 1 or 2"},
        {"single_core_n=128", "single_core_n = 128 is above n = 64"},
        {"dtype=int8", "leaves fractals half used"},
        {"used_core_num=3 single_core_m=32 single_core_n=64", "the other cores idle"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *settings = g_strconcat("m=64 n=64 k=192 base_k=16 ", cases[i].settings, NULL);
        g_autoptr(cJSON) report = report_of_matmul(settings, 0);
        g_autofree char *warnings = tiling_warnings(report);
        assert_contains(warnings, cases[i].message);
    }
}
