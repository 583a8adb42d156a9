// A kernel that does not compile gets its own file and line, and the cause.
#include "tests/compile/probe.h"

#include <criterion/criterion.h>

static void expect_error(const char *name, const char *statement, const char *cause)
{
    g_autofree char *text = g_strdup_printf(
        "__global__ __vector__ void k(int n) {\n__ubuf__ float f[8];\n__ubuf__ half h[8];\n%s\n}\n", statement);
    g_autofree char *error = probe_error(name, text), *place = g_strconcat(name, ":4:", NULL);
    assert_contains(error, place);
    assert_contains(error, cause);
}

static void expect_errors(const char *name)
{
    expect_error(name, "asc_add(f, f, h, 8);", "asc_add: (dst, src0, src1) must be");
    expect_error(name, "asc_add(f, f);", "asc_add(dst, src0, src1, count)");
    expect_error(name, "asc_frobnicate(f);", "asc_frobnicate is not among the calls");
    expect_error(name, "asc_rleu_sync(f, f, 8);", "the nearest is asc_relu_sync");
    expect_error(name, "__ubuf__ float g[2] = {1, 2};", "cannot have initial values");
    expect_error(name, "__ubuf__ float g[n];", "must be a constant");
    expect_error(name, "uint32_t counts[4]; asc_get_vms4_sr(counts);", "must be (uint16_t[])");
    expect_error(name, "__ubuf__ half *lists[4]; asc_mrgsort4(f, lists, 1, 1, 1, 0, 0, 0, 3);", "(dst, src) must be");
    expect_error(name, "int i = ;", "error: expected");
}

Test(errors, in_c)
{
    expect_errors("k.c");
}

Test(errors, in_cpp)
{
    expect_errors("k.asc");
    expect_error("k.asc", "AscendC::Frobnicate(f);", "AscendC::Frobnicate is not among the names");
}

Test(errors, a_missing_compiler_is_named)
{
    g_setenv("AICSIM_CC", "no-such-cc", TRUE);
    g_autofree char *error = probe_error("k.c", "");
    assert_contains(error, "cannot find the C compiler \"no-such-cc\"");
}

Test(errors, a_missing_entry_lists_those_there_are)
{
    g_autofree char *error = NULL;
    g_autoptr(kernel_module) module = probe_load("k.c", "__global__ __vector__ void scale(void) {}", NULL);
    cr_assert_null(kernel_find_entry(module, "scael", &error));
    assert_contains(error, "scael");
    assert_contains(error, "scale");
}

Test(errors, the_line_is_shown_and_the_status_is_2)
{
    g_autofree char *path =
        write_case("__global__ __vector__ void k(void)\n{\n    int i = ;\n}\n", "'blocks': 1, 'args': []");
    g_autoptr(command_output) output = run_command(NULL, WORDS("run", path));
    cr_expect_eq(output->status, 2);
    assert_contains(output->err, "kernel.c:3: error: expected");
    assert_contains(output->err, "3 | int i = ;");
}

Test(errors, a_missing_include_is_not_taken_for_a_missing_call)
{
    g_autofree char *folder = scratch_folder(), *error = NULL;
    g_autofree char *path = write_file(folder, "k.c", "__global__ __vector__ void k(void) { asc_init(); }");
    cr_assert_null(probe_load_file(path, NULL, &error));
    assert_contains(error, "asc_init needs #include \"c_api/asc_simd.h\"");
}

Test(errors, one_slip_is_not_buried_in_what_follows_from_it)
{
    g_autofree char *error =
        probe_error("k.c", "__global__ __vector__ void k(void) {\n__ubuf__ float a[TILE], b[TILE];\n"
                           "asc_add(a, b, b, 8);\n}\n");
    assert_contains(error, "k.c:2: error: ");
    cr_assert_null(strstr(error, "warning"), "%s", error);
    g_auto(GStrv) lines = g_strsplit(error, "\n", -1);
    for (char **line = lines; *line; line++) {
        cr_assert(!strstr(*line, "error: ") || !g_strv_contains((const char *const *)line + 1, *line), "%s", error);
    }
}

Test(errors, the_first_line_is_shown_without_its_byte_order_mark)
{
    g_autofree char *path = write_case("\xEF\xBB\xBFint i = ;\r\n", "'blocks': 1");
    g_autoptr(command_output) output = run_command(NULL, WORDS("run", path));
    assert_contains(output->err, "1 | int i = ;\n");
}

Test(errors, one_in_our_templates_shows_the_users_line_first_and_none_of_ours)
{
    g_autofree char *error = probe_error("k.cpp", "#include \"kernel_operator.h\"\n"
                                                  "__global__ __vector__ void k() {\n"
                                                  "    AscendC::LocalTensor<int8_t> x;\n"
                                                  "    AscendC::Exp(x, x, 8);\n"
                                                  "}\n");
    g_auto(GStrv) lines = g_strsplit(error, "\n", -1);
    assert_contains(lines[0], "k.cpp:4: error: ");
    cr_expect(!strstr(error, ".h:") && g_strv_length(lines) <= 6, "%s", error);
}

Test(errors, a_function_that_is_only_declared_is_named_at_its_call)
{
    g_autofree char *error = probe_error("k.c", "int elsewhere(void);\n__global__ void k(void) { elsewhere(); }\n");
    assert_contains(error, "k.c:2: error: elsewhere is declared, but no file of this build defines it");
}

Test(errors, so_is_a_variable_or_an_overload_but_nothing_that_a_library_has)
{
    g_autofree char *error = probe_error("k.cpp", "extern int limit;\nint twice(int);\n"
                                                  "__global__ void k(__gm__ int *y) {\n"
                                                  "    y[0] = twice(1);\n"
                                                  "    y[1] = limit; __trap();\n}\n");
    assert_contains(error, "k.cpp:4: error: twice(int) is declared");
    assert_contains(error, "k.cpp:5: error: limit is declared");
    cr_expect_null(strstr(error, "__trap is"), "%s", error);
}

Test(errors, a_missing_header_is_explained_in_either_spelling)
{
    g_autofree char *quoted = probe_error("k.c", "#include \"hccl/hccl.h\"\n");
    assert_contains(quoted, "hccl/hccl.h belongs to communication between cards");
    g_autofree char *angled = probe_error("k.c", "// \xC3\xA9\r\n  #  include   <torch/extension.h>\r\n");
    assert_contains(angled, "torch/extension.h belongs to PyTorch");
}

Test(errors, a_macro_that_is_given_cannot_be_defined_again)
{
    g_autofree char *folder = scratch_folder(), *error = NULL;
    g_autofree char *path = write_file(folder, "k.c", "#define TILE 64\n__global__ void k(void) {}\n");
    cr_assert_null(probe_load_file(path, WORDS("TILE=128"), &error));
    assert_contains(error, "k.c:1: error: ");
    assert_contains(error, "put it under #ifndef TILE");
}

Test(errors, another_compiler_is_refused)
{
    g_setenv("AICSIM_CC", "gcc", TRUE);
    g_autofree char *error = probe_error("k.c", "");
    assert_contains(error, "kernels need clang 19");
}
