#include "tests/case/cases.h"

#include <string.h>

static cJSON *json_of(const char *folder, const char *const *arguments, int status)
{
    g_autoptr(command_output) output = run_command(folder, arguments);
    cr_assert_eq(output->status, status, "status %d: %.3000s%s", output->status, output->out, output->err);
    return cJSON_ParseWithOpts(output->out, NULL, true);
}

Test(list, shows_operators_parameters_and_cases)
{
    g_autoptr(command_output) all = run_command(NULL, WORDS("list"));
    g_autoptr(command_output) one = run_command(NULL, WORDS("list", "elementwise"));
    assert_contains(all->out, "matmul: ");
    assert_contains(all->out, " base_k");
    assert_contains(all->out, " add_two_buffers");
    cr_expect(g_regex_match_simple("elements +1048576 +length of each tensor\n", one->out, 0, 0), "%s", one->out);
    assert_contains(one->out, "elementwise/gelu");

    g_autoptr(cJSON) root = json_of(NULL, WORDS("list", "elementwise", "--json"), 0);
    cr_expect_str_eq(json_text_at(root, "operators.0.params.op"), "add");
    cr_expect_str_eq(json_text_at(root, "operators.0.cases.0"), "add_one_buffer");
    g_autoptr(cJSON) refusal = json_of(NULL, WORDS("list", "matmull", "--json"), 2);
    assert_contains(json_text_at(refusal, "message"), "did you mean matmul?");
}

Test(new, starts_a_kernel_that_passes_until_it_is_broken)
{
    g_autofree char *folder = scratch_folder();
    g_autoptr(cJSON) started = json_of(folder, WORDS("new", "mon noyau é", "--json"), 0);
    const char *path = json_text_at(started, "case");
    cr_assert_str_eq(path, "mon noyau é/case.json");
    g_autoptr(cJSON) report = json_of(folder, WORDS("run", path, "--set", "n=100003", "--json"), 0);
    cr_expect(cJSON_IsTrue(json_at(report, "outputs.0.passed")));
    cr_expect_eq(cJSON_GetArraySize(json_at(report, "findings")), 0);

    g_autofree char *original = read_file(folder, "mon noyau é/kernel.c");
    g_autoptr(GString) kernel = g_string_new(original);
    cr_assert_eq(g_string_replace(kernel, "asc_mul_scalar", "asc_add_scalar", 0), 1);
    g_free(write_file(folder, "mon noyau é/kernel.c", kernel->str));
    g_autoptr(cJSON) broken = json_of(folder, WORDS("run", path, "--set", "n=100", "--json"), 1);
    cr_expect_str_eq(json_text_at(broken, "status"), "mismatch");
}

Test(new, each_template_passes_with_no_finding)
{
    g_autofree char *folder = scratch_folder();
    for (const char *const *name = WORDS("cpp", "cube"); *name; name++) {
        cJSON_Delete(json_of(folder, WORDS("new", *name, "--template", *name, "--json"), 0));
        const char *size = g_str_equal(*name, "cube") ? "m=1088" : "n=100003";
        g_autoptr(cJSON) report = json_of(folder, WORDS("run", *name, "--set", size, "--json"), 0);
        cr_expect(cJSON_IsTrue(json_at(report, "outputs.0.passed")));
        assert_clean(report);
    }
    cJSON_Delete(json_of(folder, WORDS("new", "other", "--template", "rust", "--json"), 2));
}

// The first list in the file is the kernel's.
Test(new, writes_flags_with_which_an_editor_parses_the_kernel)
{
    g_autofree char *folder = scratch_folder();
    cJSON_Delete(json_of(folder, WORDS("new", ".", "--json"), 0));
    g_autofree char *text = read_file(folder, ".clangd");
    g_autoptr(cJSON) flags = cJSON_Parse(strchr(text, '['));
    cr_assert_not_null(flags, "%s", text);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "clang-19", "-fsyntax-only", "kernel.c", NULL);
    for (const cJSON *flag = flags->child; flag; flag = flag->next) {
        g_strv_builder_add(builder, flag->valuestring);
    }
    g_auto(GStrv) words = g_strv_builder_end(builder);
    g_autoptr(command_output) parsed = run_program(folder, (const char *const *)words);
    cr_expect_eq(parsed->status, 0, "%s", parsed->err);
    assert_contains(text, "-DTILE=2048");
}

Test(new, overwrites_nothing)
{
    g_autofree char *folder = scratch_folder();
    g_free(write_file(folder, "mine/kernel.c", "my work"));
    cJSON_Delete(json_of(folder, WORDS("new", "mine", "--json"), 2));
    cJSON_Delete(json_of(folder, WORDS("new", "mine/kernel.c", "--json"), 2));
    g_autofree char *kept = read_file(folder, "mine/kernel.c");
    cr_expect_str_eq(kept, "my work");
}

// AddressSanitizer reserves far more address space than the cap allows.
enum { CAN_CAP_MEMORY = !UNDER_SANITIZERS };

static void assert_exits_2(const char *keys, const char *const *parts)
{
    static const char program[] = BUILD_ROOT "/aicsim";
    g_autofree char *path =
        write_case("#include \"c_api/asc_simd.h\"\n__global__ __vector__ void idle(__gm__ float *x) {}\n", keys);
    const char *script = CAN_CAP_MEMORY ? "ulimit -v 4000000 && exec \"$@\"" : "exec \"$@\"";
    g_autoptr(command_output) output = run_program(NULL, WORDS("sh", "-c", script, "sh", program, "run", path));
    cr_assert_eq(output->status, 2, "status %d for %s: %s", output->status, keys, output->err);
    assert_contains(output->err, path);
    for (; *parts; parts++) {
        assert_contains(output->err, *parts);
    }
}

Test(bad_input, exits_2_under_a_memory_cap)
{
    assert_exits_2("'args': [", WORDS("line 1"));
    assert_exits_2("'blocks': 0", WORDS("\"blocks\""));
    assert_exits_2("'entry': 'busy'", WORDS("busy", "idle"));
    assert_exits_2("'args': []", WORDS("too few arguments", "idle"));
    assert_exits_2("'args': [{'name': 'x', 'dtype': 'fp32', 'shape': [4], 'file': 'x.npy'}]", WORDS("\"x\"", "x.npy"));
    assert_exits_2("'args': [{'name': 'x', 'dtype': 'fp32', 'shape': [1e11], 'fill': 1}]", WORDS("\"x\"", "chip"));
}

Test(bad_input, a_tensor_too_large_for_the_host, .disabled = !CAN_CAP_MEMORY)
{
    assert_exits_2("'args': [{'name': 'x', 'dtype': 'fp32', 'shape': [2e9], 'fill': 1}]", WORDS("\"x\"", "host"));
}

Test(list, prints_valid_json_for_a_file_name_in_latin_1)
{
    g_autofree char *folder = scratch_folder(), *path = write_file(folder, "th\xe9.json", "{\"extends\": \"starter\"}");
    g_autoptr(cJSON) root = json_of(folder, WORDS("list", "th\xe9.json", "--json"), 0);
    cr_assert_str_eq(json_text_at(root, "operators.0.name"), "th\uFFFD.json");
}
