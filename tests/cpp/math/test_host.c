// The host's sizes, as a whole program sees them, and the summary's word on these calls.
#include "tests/cpp/math/stage.h"

#include <criterion/criterion.h>

// The expected figures are those of the vendor's library.
Test(host, sizes_are_those_of_a_card)
{
    g_autoptr(command_output) output = run_command(SOURCE_ROOT "/tests/cpp/math", WORDS("exec", "sizes.asc"));
    cr_assert_eq(output->status, 0, "%s", output->err);
    assert_contains(output->out, "Sin 12288 768\n"
                                 "Sin, reusing 8192 512\n"
                                 "Exp 16384 1024\n"
                                 "Log2 4096 256\n"
                                 "Clamp 1024 64\n"
                                 "Power 28928 2048\n"
                                 "Power of 2 20736 1536\n"
                                 "Gelu 12288 768\n"
                                 "ReGlu 256 256\n"
                                 "Quant 2048 512\n"
                                 "Dequant 4896 1312\n"
                                 "AntiQuant 3072 3072\n"
                                 "Select 3584 3584\n"
                                 "DropOut 8192 512\n"
                                 "CumSum 12288 12288\n"
                                 "Erfc factor 16 0\n");
}

static double high_level_share(uint32_t count)
{
    g_autofree stage *operands = g_new0(stage, 1);
    g_autoptr(cJSON) report = stage_run(operands, (struct order){LGAMMA, false, 2048, 1, count, 0});
    return json_number_at(report, "explain.critical_path.high_level_us") /
           json_number_at(report, "explain.critical_path.total_us");
}

Test(host, the_report_has_the_share_of_the_critical_path)
{
    cr_assert_eq(high_level_share(0), 0);
    double share = high_level_share(4096); // thousands of instructions, against four copies
    cr_assert(share > 0.9 && share < 1, "%g", share);
}
