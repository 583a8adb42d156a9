#include "tests/support/harness.h"

#include <criterion/criterion.h>

static double time_us(const char *folder, const char *report_path, const char *key)
{
    g_autofree char *text = read_file(folder, report_path);
    g_autoptr(cJSON) report = cJSON_Parse(text);
    assert_clean(report);
    return json_number_at(report, key);
}

Test(tutorial, works_as_written_and_the_second_buffer_pays)
{
    g_autofree char *folder = scratch_folder();
    cr_assert_eq(follow_manual("docs/tutorial.md", folder), 8);
    // The loads set the pace, and the second buffer takes all of V's work out of their way.
    double saved_us =
        time_us(folder, "one-buffer/report.json", "task_us") - time_us(folder, "two-buffers/report.json", "task_us");
    cr_assert_gt(saved_us, time_us(folder, "one-buffer/report.json", "pipes_us.aiv_vec_time"));
}

Test(tutorial, the_cube_kernel_works_as_written)
{
    g_autofree char *folder = scratch_folder();
    cr_assert_eq(follow_manual("docs/tutorial-cube.md", folder), 5);
}

Test(tutorial, the_readmes_kernel_passes)
{
    g_autofree char *folder = scratch_folder();
    cr_assert_eq(follow_manual("README.md", folder), 2);
}
