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
