// The high-level calls on rows and columns.
#include "tests/cpp/support/entries.h"

#include <criterion/criterion.h>

// The program compares each result with its model. With no inserted syncs, a missing barrier is a race.
Test(rows, results_match_float64_and_draw_no_finding)
{
    g_autoptr(command_output) output =
        run_command(SOURCE_ROOT "/tests/cpp/norms", WORDS("exec", "calls.asc", "--auto-sync", "off", "--jobs", "1"));
    cr_assert_eq(output->status, 0, "%s", output->out);
    cr_assert(g_str_has_prefix(output->out, "0 of "), "%s", output->out);
    cr_assert_null(strstr(output->err, "warning: "));
}

Test(rows, a_broken_rule_is_named_with_its_numbers)
{
    static const struct {
        const char *marker, *text;
    } faults[] = {
        {"small space", "SoftMax needs at least 544 bytes of temporary space, and has 512"},
        {"ragged rows", "SoftMax: srcK is 60, which is 240 bytes and not a multiple of 32"},
        {"no shape", "neither softmaxShapeInfo nor the source has a shape"},
        {"space is source", "SoftMax: the temporary space (UB bytes 0 to 1151) overlaps srcTensor (0 to 1023)"},
        {"not basic", "isBasicBlock needs a multiple of 8 rows and of 64 columns, but the shape is [4, 64]"},
        {"empty tiling", "RmsNorm: the length of a row is 0"},
        {"result in source", "ReduceSum: dstTensor (UB bytes 32 to 47) overlaps srcTensor (0 to 255)"},
        {"long sum", "Sum: n is 65, but must be from 1 to 64"},
        {"ragged broadcast", "Broadcast: srcShape[1] is 12, which is 48 bytes"},
        {"wrong axis", "Broadcast along axis 0 cannot make [4, 12] from [4, 1]"},
    };
    for (size_t fault = 0; fault < G_N_ELEMENTS(faults); fault++) {
        g_autoptr(cJSON) report = RUN_ENTRY("norms/refusals.cpp", "refused", SCALAR(fault));
        assert_finding(report, "range", faults[fault].text, "norms/refusals.cpp", faults[fault].marker);
    }
}
