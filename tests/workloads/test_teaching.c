#include "tests/workloads/runs.h"

#include "aicsim/timeline.h"

#include <criterion/criterion.h>

Test(teaching, softmax_and_rms_norm_take_any_shape)
{
    for (const char *const *name = WORDS("softmax", "rms_norm"); *name; name++) {
        for (const char *const *settings =
                 WORDS("rows=1 columns=1", "rows=1 columns=1 cores=48", "rows=700 columns=3 tile_rows=300 cores=1",
                       "rows=37 columns=1000", "rows=7 columns=2500 tile_rows=2 cores=1", "rows=3 columns=9001",
                       "rows=100 columns=64 tile_rows=9 cores=2");
             *settings; settings++) {
            assert_passes(*name, *settings);
        }
    }
}

static void assert_gives(const char *folder, const char *const *words)
{
    g_autoptr(command_output) output = run_command(folder, words);
    cr_assert_eq(output->status, 0, "%s%s", output->out, output->err);
}

Test(teaching, softmax_gives_known_values_even_where_exp_would_overflow)
{
    const float x[] = {1, 2, 3, 1000, 1000, -1000}, y[] = {0.09003057F, 0.24472847F, 0.66524096F, 0.5F, 0.5F, 0};
    g_autofree char *folder = scratch_folder();
    write_bytes(folder, "x.bin", x, sizeof x);
    write_bytes(folder, "y.bin", y, sizeof y);
    assert_gives(folder, WORDS("run", "softmax", "--set", "rows=2", "--set", "columns=3", "--input", "x=x.bin",
                               "--expect", "y=y.bin"));
}

Test(teaching, rms_norm_gives_known_values_even_where_squares_overflow_a_half)
{
    const _Float16 x[] = {1000, -7000, 0, 0}, gamma[] = {1, 2}, y[] = {0.2F, -2.8F, 0, 0};
    g_autofree char *folder = scratch_folder();
    write_bytes(folder, "x.bin", x, sizeof x);
    write_bytes(folder, "gamma.bin", gamma, sizeof gamma);
    write_bytes(folder, "y.bin", y, sizeof y);
    assert_gives(folder, WORDS("run", "rms_norm", "--set", "rows=2", "--set", "columns=2", "--input", "x=x.bin",
                               "--input", "gamma=gamma.bin", "--expect", "y=y.bin"));
}

Test(teaching, matmul_gelu_takes_any_shape)
{
    for (const char *const *settings = WORDS("m=1 n=1 k=1", "m=1 n=40 k=64 cores=3", "m=257 n=515 k=100 cores=2",
                                             "m=300 n=300 k=700", "m=600 n=70 k=16 base_m=16 base_n=48 cores=1");
         *settings; settings++) {
        assert_passes("matmul_gelu", *settings);
    }
}

Test(teaching, matmul_gelu_activates_one_block_while_it_multiplies_the_next)
{
    g_autoptr(aicsim_result) result =
        run_with("matmul_gelu", "m=1024 n=256 k=1024 cores=1", AICSIM_TIMING_ONLY | AICSIM_KEEP_TIMELINE);
    double busy = overlap_cycles(result, "aiv(1)", AICSIM_LANE_V, "aiv(1)", AICSIM_LANE_V);
    cr_assert_gt(overlap_cycles(result, "aic(0)", AICSIM_LANE_M, "aiv(1)", AICSIM_LANE_V), 0.4 * busy);
}

Test(teaching, what_does_not_fit_is_refused)
{
    assert_refused("softmax", "columns=16384", "UB: x 2 x 65536 + y 2 x 65536 + ");
    assert_refused("softmax", "tile_rows=12", "lower tile_rows");
    assert_refused("rms_norm", "columns=10000", "lower columns");
    assert_refused("rms_norm", "epsilon=-1", "epsilon");
    assert_refused("matmul_gelu", "base_m=256 base_n=256", "L0C");
}
