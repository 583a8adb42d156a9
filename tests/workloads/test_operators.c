// docs/operators.md.
#include "tests/workloads/rooflines.h"
#include "tests/workloads/runs.h"

#include <criterion/criterion.h>

Test(operators, the_examples_of_the_page_work)
{
    g_autofree char *folder = scratch_folder();
    cr_assert_geq(follow_manual("docs/operators.md", folder), 4);
}

Test(operators, no_run_beats_its_roofline, .disabled = UNDER_SANITIZERS)
{
    g_autofree char *page = read_file(SOURCE_ROOT, "docs/operators.md");
    for (const roofline *run = rooflines; run < rooflines + G_N_ELEMENTS(rooflines); run++) {
        assert_contains(page, run->name);
        g_auto(GStrv) words = roofline_words(run);
        g_autoptr(command_output) output = run_command(NULL, (const char *const *)words);
        g_autoptr(cJSON) report = cJSON_Parse(output->out);
        cr_assert_gt(json_number_at(report, "task_us"), MAX(hbm_bound_us(run), cube_bound_us(run)), "%s", run->name);
    }
}

Test(operators, concat_and_attention_can_be_tuned_in_the_spaces_that_they_declare)
{
    const char *const *runs[] = {
        WORDS("tune", "concat/Concat_test_39", "--max-runs=12", "--json"),
        WORDS("tune", "paged_attention/dynamic_pa_noflash", "--set", "lengths=[128]", "--max-runs=12", "--json"),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(runs); i++) {
        g_autoptr(command_output) output = run_command(NULL, runs[i]);
        cr_assert_eq(output->status, 0, "%s%s", output->out, output->err);
        g_autoptr(cJSON) report = cJSON_Parse(output->out);
        cr_assert_str_eq(json_text_at(report, "rows.1.status"), "ok");
    }
}
