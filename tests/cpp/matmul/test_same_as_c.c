// The bundled cases, through the C object and through MatmulImpl.
#include "tests/support/harness.h"

#include <criterion/criterion.h>

static cJSON *read_bundled(const char *name)
{
    g_autofree char *text = read_file(SOURCE_ROOT "/kernels/matmul", name);
    return cJSON_Parse(text);
}

// The case, with the kernel in C++ under the same host step.
static char *write_twin(const char *name)
{
    g_autoptr(cJSON) twin = read_bundled("case.json");
    g_autoptr(cJSON) cases = read_bundled("cases.json");
    const cJSON *params = json_member(json_member(json_member(cases, "cases"), name), "params");
    for (const cJSON *param = json_first(params); param; param = param->next) {
        json_set(json_member(twin, "params"), param->string, cJSON_Duplicate(param, true));
    }
    json_set(twin, "kernel", cJSON_CreateString(SOURCE_ROOT "/tests/cpp/matmul/same_as_c.cpp"));
    json_set(twin, "host", cJSON_CreateString(SOURCE_ROOT "/kernels/matmul/host.c"));
    g_autofree char *folder = scratch_folder(), *text = cJSON_Print(twin);
    return write_file(folder, "case.json", text);
}

static void assert_same(const char *name)
{
    g_autofree char *bundled = g_strconcat("matmul/", name, NULL), *twin = write_twin(name);
    g_autoptr(aicsim_result) in_c = run_case(bundled, NULL, AICSIM_NO_CHECK);
    g_autoptr(aicsim_result) in_cpp = run_case(twin, NULL, 0);
    g_autoptr(cJSON) c_report = report_of(in_c), cpp_report = report_of(in_cpp);
    cr_assert_str_eq(json_text_at(cpp_report, "status"), "ok", "%s: %s", name, cJSON_PrintUnformatted(cpp_report));

    size_t c_bytes = 0, cpp_bytes = 0;
    const void *c_bits = aicsim_result_output(in_c, "c", &c_bytes),
               *cpp_bits = aicsim_result_output(in_cpp, "c", &cpp_bytes);
    cr_assert(c_bytes > 0 && c_bytes == cpp_bytes && memcmp(c_bits, cpp_bits, c_bytes) == 0, "%s", name);
    for (const char *const *figure = WORDS("explain.traffic.GM_to_L1.bytes", "explain.traffic.L1_to_L0A.bytes",
                                           "explain.traffic.L1_to_L0B.bytes", "explain.traffic.L0C_to_GM.bytes");
         *figure && g_str_has_prefix(name, "trian"); figure++) {
        cr_assert_eq(json_number_at(c_report, *figure), json_number_at(cpp_report, *figure), "%s: %s", name, *figure);
    }
}

Test(same_as_c, triangles)
{
    for (int i = 0; i < 12; i++) {
        g_autofree char *name = g_strdup_printf("trian_%d_%s", i / 2 + 1, i % 2 ? "mdl" : "norm");
        assert_same(name);
    }
}

Test(same_as_c, general_products)
{
    for (const char *const *name = WORDS("matmul_20", "matmul_22", "matmul_23", "matmul_17", "matmul_24"); *name;
         name++) {
        assert_same(*name);
    }
}
