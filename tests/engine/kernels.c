#include "tests/engine/kernels.h"

#include <criterion/criterion.h>

char *write_body(const char *kind, int blocks, const char *body)
{
    g_autofree char *kernel = g_strdup_printf("#include \"aicsim/kernel.h\"\n"
                                              "__global__ %s void k(__gm__ int32_t *x, __gm__ int32_t *y)\n{\n%s\n}\n",
                                              kind, body);
    g_autofree char *keys =
        g_strdup_printf("'blocks': %d, 'args': ["
                        "{'name': 'x', 'dtype': 'int32', 'shape': [%d], 'fill': 7},"
                        "{'name': 'y', 'dtype': 'int32', 'shape': [%d], 'fill': 0, 'output': true}]",
                        blocks, TENSOR_WORDS, TENSOR_WORDS);
    return write_case(kernel, keys);
}

aicsim_result *run_body(const char *kind, int blocks, const char *body, unsigned flags)
{
    g_autofree char *path = write_body(kind, blocks, body);
    return run_case(path, NULL, flags);
}

const int32_t *words_of(const aicsim_result *result)
{
    const int32_t *words = aicsim_result_output(result, "y", NULL);
    g_autofree char *report = aicsim_result_json(result);
    cr_assert_not_null(words, "%s", report);
    return words;
}

void assert_fault(const char *kind, int blocks, const char *body, const char *finding_kind, int line, const char *text)
{
    g_autoptr(aicsim_result) result = run_body(kind, blocks, body, AICSIM_NO_CHECK);
    g_autoptr(cJSON) report = report_of(result);
    g_autofree char *shown = aicsim_result_json(result);
    cr_assert_eq(aicsim_result_status(result), AICSIM_FAULT, "%s", shown);
    cr_assert_str_eq(json_text_at(report, "findings.0.kind"), finding_kind, "%s", shown);
    cr_assert_eq(json_number_at(report, "findings.0.locations.0.line"), FIRST_BODY_LINE + line - 1, "%s", shown);
    assert_contains(json_text_at(report, "findings.0.message"), text);
}
