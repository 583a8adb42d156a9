#include "aicsim/platform.h"
#include "tests/support/harness.h"

#include <criterion/criterion.h>
#include <string.h>

aicsim_case *open_case(const char *name, const char *const *settings, char **error)
{
    aicsim_case *definition = aicsim_case_open(name, error);
    for (; definition && !*error && settings && *settings; settings++) {
        g_auto(GStrv) parts = g_strsplit(*settings, "=", 2);
        aicsim_case_set(definition, parts[0], parts[1], error);
    }
    return definition;
}

aicsim_result *run_case(const char *name, const char *const *settings, unsigned flags)
{
    g_autofree char *error = NULL;
    aicsim_case *definition = open_case(name, settings, &error);
    aicsim_platform *platform = error ? NULL : aicsim_platform_open(NULL, &error);
    aicsim_options *options = aicsim_options_create();
    aicsim_options_set_flags(options, flags);
    aicsim_result *result = error ? aicsim_result_invalid(error) : aicsim_run(definition, platform, options);
    aicsim_options_destroy(options);
    aicsim_platform_destroy(platform);
    aicsim_case_destroy(definition);
    return result;
}

cJSON *report_of(const aicsim_result *result)
{
    g_autofree char *text = aicsim_result_json(result);
    cJSON *report = cJSON_Parse(text);
    cr_assert_not_null(report, "not JSON: %s", text);
    return report;
}

cJSON *report_of_case(const char *name, const char *const *settings, unsigned flags)
{
    g_autoptr(aicsim_result) result = run_case(name, settings, flags);
    return report_of(result);
}

char *write_case(const char *kernel_text, const char *case_keys)
{
    g_autofree char *folder = scratch_folder();
    g_autofree char *text = g_strdup_printf("{'format': 1, 'kernel': 'kernel.c', %s}", case_keys);
    g_free(write_file(folder, "kernel.c", kernel_text));
    return write_file(folder, "case.json", g_strdelimit(text, "'", '"'));
}

cJSON *report_of_kernel(const char *kernel_text, const char *case_keys, unsigned flags)
{
    g_autofree char *path = write_case(kernel_text, case_keys);
    return report_of_case(path, NULL, flags);
}
