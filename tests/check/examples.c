#include "tests/check/examples.h"

#include <criterion/criterion.h>
#include <string.h>

char *example_write_case(const example *kernel, int variant, const char *case_keys)
{
    g_autofree char *folder = scratch_folder();
    g_autofree char *keys =
        g_strdup_printf("'blocks': %d, %s 'args': ["
                        "{'name': 'x', 'dtype': '%s', 'shape': [%d], 'fill': 1},"
                        "{'name': 'y', 'dtype': 'fp32', 'shape': [%d], %s 'output': true},"
                        "{'name': 'work', 'dtype': 'fp32', 'shape': [2048]},"
                        "{'name': 'variant', 'dtype': 'int32', 'value': %d}]",
                        kernel->blocks, case_keys ? case_keys : "", kernel->x_dtype, kernel->x_elements,
                        kernel->y_elements, kernel->y_keys ? kernel->y_keys : "", variant);
    g_autofree char *text = g_strdup_printf("{\"format\": 1, \"kernel\": \"%s/tests/check/kernels/%s\", %s}",
                                            SOURCE_ROOT, kernel->file, g_strdelimit(keys, "'", '"'));
    return write_file(folder, "case.json", text);
}

cJSON *example_run(const example *kernel, int variant, unsigned flags)
{
    g_autofree char *path = example_write_case(kernel, variant, NULL);
    return report_of_case(path, NULL, flags);
}

void assert_marked(const cJSON *location, const char *file, const char *mark)
{
    g_autofree char *text = read_file(SOURCE_ROOT "/tests/check/kernels", file);
    g_autofree char *name = g_path_get_basename(file);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    const cJSON *frame = NULL;
    cJSON_ArrayForEach(frame, json_at(location, "stack"))
    {
        if (g_str_has_suffix(json_text_at(frame, "file"), name)) {
            const char *comment = strstr(lines[(int)json_number_at(frame, "line") - 1], "// [");
            if (comment && strstr(comment, mark)) {
                return;
            }
        }
    }
    cr_assert_fail("%s: not at the line marked %s: %s", file, mark, cJSON_PrintUnformatted(location));
}

const cJSON *finding_saying(const cJSON *report, const char *text)
{
    const cJSON *found = NULL;
    cJSON_ArrayForEach(found, json_at(report, "findings"))
    {
        if (strstr(json_text_at(found, "message"), text)) {
            break;
        }
    }
    return found;
}

int count_findings(const cJSON *report, const char *severity)
{
    int count = 0;
    const cJSON *found = NULL;
    cJSON_ArrayForEach(found, json_at(report, "findings"))
    {
        count += strcmp(json_text_at(found, "severity"), severity) == 0;
    }
    return count;
}
