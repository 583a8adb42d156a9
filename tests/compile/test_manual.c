#include "tests/support/harness.h"

#include <criterion/criterion.h>

Test(manual, the_coverage_page_is_that_of_the_table)
{
    g_autoptr(command_output) output = run_program(SOURCE_ROOT, WORDS((BUILD_ROOT "/isa/header/generate-coverage"),
                                                                      "sim/chip/profiles/families/timing-2201.json"));
    cr_assert_eq(output->status, 0, "%s", output->err);
    g_autofree char *page = read_file(SOURCE_ROOT, "docs/coverage.md");
    cr_assert(g_str_equal(output->out, page), "docs/coverage.md is stale: run ./dev coverage");
    assert_contains(page, "| `asc_mmad` † | cube | M | half→float,");
    assert_contains(page, "**Missing:** `AllGather`");
    assert_contains(page, "**Present:** `Acos`");
}

Test(manual, the_cpp_kernel_runs)
{
    g_autofree char *folder = scratch_folder();
    cr_assert_eq(follow_manual("docs/kernels.md", folder), 1);
}
