#include "tests/report/stream.h"

#include <criterion/criterion.h>

cJSON *report_of_stream(const char *const *settings)
{
    cJSON *report = report_of_case(STREAM_CASE, settings, AICSIM_TIMING_ONLY);
    assert_clean(report);
    return report;
}

char *folder_of_case(const char *name, const char *const *settings)
{
    g_autoptr(aicsim_result) result = run_case(name, settings, AICSIM_KEEP_TIMELINE);
    cr_assert_neq(aicsim_result_status(result), AICSIM_INVALID, "%s", aicsim_result_message(result));
    char *folder = scratch_folder();
    g_autofree char *error = NULL;
    cr_assert(aicsim_result_write(result, folder, NULL, NULL, &error), "%s", error);
    return folder;
}

cJSON *read_json(const char *folder, const char *name)
{
    g_autofree char *text = read_file(folder, name);
    cJSON *root = cJSON_Parse(text);
    cr_assert_not_null(root, "%s is not JSON", name);
    return root;
}

const cJSON *advice_of_kind(const cJSON *report, const char *kind)
{
    const cJSON *given = json_at(report, "explain.advice")->child;
    while (given && !g_str_equal(json_text_at(given, "kind"), kind)) {
        given = given->next;
    }
    return given;
}

void assert_saves(const cJSON *given, const cJSON *before, const cJSON *after)
{
    double saved_us = json_number_at(before, "task_us") - json_number_at(after, "task_us");
    double stake_us = json_number_at(given, "stake_us");
    cr_assert(saved_us > stake_us / 4 && saved_us < 4 * stake_us, "%s: saved %g us, with %g at stake",
              json_text_at(given, "kind"), saved_us, stake_us);
}

void assert_cured(const char *kind, const char *words, const cJSON *before, const cJSON *after)
{
    const cJSON *given = advice_of_kind(before, kind);
    cr_assert_not_null(given, "no %s", kind);
    assert_contains(json_text_at(given, "message"), words);
    cr_assert_null(advice_of_kind(after, kind), "%s after the cure", kind);
    assert_saves(given, before, after);
}
