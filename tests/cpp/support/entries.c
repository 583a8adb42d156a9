#include "tests/cpp/support/entries.h"

#include "aicsim/platform.h"

#include <criterion/criterion.h>
#include <string.h>

#define KERNELS SOURCE_ROOT "/tests/cpp"

static char *write_entry_case(entry_launch launch, const entry_argument *arguments, size_t count)
{
    g_autofree char *folder = scratch_folder();
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "{'kernel': '%s/%s', 'entry': '%s', 'blocks': %d, ", KERNELS, launch.file, launch.entry,
                    MAX(launch.blocks, 1));
    if (launch.case_keys) {
        g_string_append_printf(text, "%s, ", launch.case_keys);
    }
    g_string_append(text, "'args': [");
    for (size_t i = 0; i < count; i++) {
        const entry_argument *argument = &arguments[i];
        g_string_append_printf(text, "%s{'name': 'arg%zu', ", i ? ", " : "", i);
        if (argument->size_bytes == 0) {
            g_string_append_printf(text, "'value': %.17g}", argument->value);
            continue;
        }
        g_autofree char *path = g_strdup_printf("%s/arg%zu.bin", folder, i);
        cr_assert(g_file_set_contents_full(path, argument->input, argument->size_bytes, G_FILE_SET_CONTENTS_NONE, 0644,
                                           NULL));
        g_string_append_printf(text, "'dtype': 'uint8', 'shape': [%zu], 'file': 'arg%zu.bin', 'output': %s}",
                               argument->size_bytes, i, argument->output ? "true" : "false");
    }
    g_string_append(text, "]}");
    return write_file(folder, "case.json", g_strdelimit(text->str, "'", '"'));
}

static void keep_printed(void *printed, const char *text)
{
    g_string_append(printed, text);
}

static aicsim_result *run_printing(const char *case_path, unsigned flags, GString *printed)
{
    g_autofree char *error = NULL;
    aicsim_case *definition = aicsim_case_open(case_path, &error);
    cr_assert_not_null(definition, "%s", error);
    aicsim_platform *platform = aicsim_platform_open(NULL, &error);
    aicsim_options *options = aicsim_options_create();
    aicsim_options_set_flags(options, flags);
    aicsim_options_on_print(options, keep_printed, printed);
    aicsim_result *result = aicsim_run(definition, platform, options);
    aicsim_options_destroy(options);
    aicsim_platform_destroy(platform);
    aicsim_case_destroy(definition);
    return result;
}

cJSON *run_entry(entry_launch launch, const entry_argument *arguments, size_t count)
{
    g_autofree char *case_path = write_entry_case(launch, arguments, count);
    g_autoptr(GString) printed = g_string_new(NULL);
    g_autoptr(aicsim_result) result = run_printing(case_path, launch.flags, printed);
    cr_assert_neq(aicsim_result_status(result), AICSIM_INVALID, "%s", aicsim_result_message(result));
    for (size_t i = 0; i < count; i++) {
        g_autofree char *name = g_strdup_printf("arg%zu", i);
        const void *bytes = arguments[i].output ? aicsim_result_output(result, name, NULL) : NULL;
        if (bytes) {
            memcpy(arguments[i].output, bytes, arguments[i].size_bytes);
        }
    }
    cJSON *report = report_of(result);
    cJSON_AddStringToObject(report, "printed", printed->str);
    return report;
}

static int line_of(const char *file, const char *marker)
{
    g_autofree char *text = read_file(KERNELS, file);
    const char *found = strstr(text, marker);
    cr_assert_not_null(found, "%s does not hold \"%s\"", file, marker);
    int line = 1;
    for (const char *at = text; at < found; at++) {
        line += *at == '\n';
    }
    return line;
}

static bool is_at_line(const cJSON *finding, int line)
{
    const cJSON *location;
    cJSON_ArrayForEach(location, json_at(finding, "locations"))
    {
        if (cJSON_GetNumberValue(json_at(location, "line")) == line) {
            return true;
        }
    }
    return false;
}

const cJSON *assert_finding(const cJSON *report, const char *kind, const char *text, const char *file,
                            const char *marker)
{
    int line = line_of(file, marker);
    const cJSON *finding;
    cJSON_ArrayForEach(finding, json_at(report, "findings"))
    {
        if (g_str_equal(json_text_at(finding, "kind"), kind) && strstr(json_text_at(finding, "message"), text) &&
            is_at_line(finding, line)) {
            return finding;
        }
    }
    g_autofree char *shown = cJSON_Print(json_at(report, "findings"));
    cr_assert_fail("no %s finding with \"%s\" at line %d, among %s", kind, text, line, shown);
    return NULL;
}
