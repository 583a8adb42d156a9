// A program of several files, and the ways in which one file launches another's kernel.
#include "tests/exec/marks.h"
#include "tests/support/harness.h"

#include <criterion/criterion.h>

#define FORMS (SOURCE_ROOT "/tests/exec/forms")
#define PROGRAM "exec", "main.cpp", "scale.cpp", "tile.cpp", "-DHAVE_WORKSPACE", "-DHAVE_TILING"

static void assert_launched_at(const command_output *output, const char *mark)
{
    g_autofree char *heading = g_strdup_printf("Launch 1, at main.cpp:%d\n", marked_line("forms/main.cpp", mark));
    assert_contains(output->err, heading);
}

Test(launch_forms, a_generated_header_launches_a_kernel_with_its_workspace)
{
    g_autoptr(command_output) output = run_command(FORMS, WORDS(PROGRAM, "--chip", "Ascend910B4"));
    cr_assert_eq(output->status, 0, "%s", output->err);
    cr_expect_str_eq(output->out, "status 0, 381, workspaces at 0 and 16777216\n40 vector cores, one sync address\n");
    assert_launched_at(output, "launcher");
}

Test(launch_forms, the_cpu_harness_gets_values_and_findings)
{
    g_autoptr(command_output) sound = run_command(FORMS, WORDS(PROGRAM, "-DASCENDC_CPU_DEBUG", "--", "64"));
    cr_assert(sound->status == 0 && !strstr(sound->err, "warning:"), "%s", sound->err);
    cr_expect_str_eq(sound->out, "381 -381 ");
    assert_launched_at(sound, "harness");

    g_autoptr(command_output) faulty = run_command(FORMS, WORDS(PROGRAM, "-DASCENDC_CPU_DEBUG", "--", "32"));
    cr_expect_eq(faulty->status, 1);
    assert_contains(faulty->err, "write after write");
    assert_contains(faulty->err, "scale leaves undefined data in bytes");
}
