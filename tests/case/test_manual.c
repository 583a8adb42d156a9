// Runs the examples of the manual as they are printed.
#include "tests/case/cases.h"

static char *output_of(const char *folder, const char *const *words)
{
    g_autoptr(command_output) output = run_program(folder, words);
    cr_assert_eq(output->status, 0, "%s: %.3000s%.3000s", words[0], output->out, output->err);
    return g_strconcat(output->out, output->err, NULL);
}

Test(manual, the_profile_doubles_l1)
{
    g_autofree char *folder = scratch_folder();
    follow_manual("docs/chips.md", folder);
    g_autofree char *path = g_build_filename(folder, "big_l1.json", NULL);
    g_autoptr(aicsim_platform) chip = aicsim_platform_open(path, NULL);
    cr_assert(chip && aicsim_platform_can_run(chip, NULL));
    cr_expect_eq(aicsim_get_core_mem_size(chip, AICSIM_MEM_L1), 2 * 524288 - 256);
}

Test(manual, the_cases_run)
{
    g_autofree char *folder = scratch_folder();
    g_free(output_of(folder, WORDS((BUILD_ROOT "/aicsim"), "new", ".")));
    follow_manual("docs/cases.md", folder);
    for (const char *const *name = WORDS("case.json", "small.json", "fitted.json"); *name; name++) {
        g_autofree char *path = g_build_filename(folder, *name, NULL);
        g_autoptr(cJSON) report = report_of_case(path, NULL, 0);
        assert_clean(report);
        cr_expect(cJSON_IsTrue(json_at(report, "outputs.0.passed")), "%s", *name);
    }
}
