// `aicsim run` as a script sees it: exit statuses, standard output and the files of --out.
#include "tests/support/harness.h"

#include <criterion/criterion.h>
#include <string.h>
#include <unistd.h>

static cJSON *run_for_json(const char *const *arguments, int status)
{
    g_autoptr(command_output) output = run_command(NULL, arguments);
    cr_assert_eq(output->status, status, "status %d: %s%s", output->status, output->out, output->err);
    cJSON *report = cJSON_ParseWithOpts(output->out, NULL, true);
    cr_assert_not_null(report, "not one JSON object: %s", output->out);
    return report;
}

Test(run, bytes_and_cycles_are_the_same_for_any_jobs_and_without_values)
{
    g_autofree char *one = scratch_folder();
    g_autofree char *three = scratch_folder();
#define MATMUL "run", "matmul", "--set", "m=300", "--set", "n=520", "--set", "k=700", "--json"
    g_autoptr(cJSON) serial = run_for_json(WORDS(MATMUL, "--jobs", "1", "--out", one), 0);
    g_autoptr(cJSON) parallel = run_for_json(WORDS(MATMUL, "--jobs", "3", "--out", three), 0);
    g_autoptr(cJSON) timed = run_for_json(WORDS(MATMUL, "--timing-only", "--no-check"), 0);
    cr_assert(cJSON_IsTrue(json_at(serial, "outputs.0.passed")));
    cr_assert(cJSON_IsFalse(json_at(timed, "outputs.0.checked")));
    cr_assert_eq(json_number_at(timed, "cycles"), json_number_at(serial, "cycles"));
    cJSON_DeleteItemFromObject(serial, "host");
    cJSON_DeleteItemFromObject(parallel, "host");
    cr_assert(cJSON_Compare(serial, parallel, true));
    g_autofree char *first = g_build_filename(one, "c.bin", NULL);
    g_autofree char *second = g_build_filename(three, "c.bin", NULL);
    g_autoptr(command_output) compared = run_program(NULL, WORDS("cmp", first, second));
    cr_assert_eq(compared->status, 0, "%s", compared->out);
}

Test(run, a_wrong_output_fails_and_names_its_writer)
{
    g_autofree char *folder = scratch_folder();
    g_autoptr(cJSON) sum =
        run_for_json(WORDS("run", "elementwise", "--set", "elements=999", "--out", folder, "--json"), 0);
    g_autofree char *expect = g_strdup_printf("z=%s/z.npy", folder);
    g_autoptr(cJSON) same =
        run_for_json(WORDS("run", "elementwise", "--set", "elements=999", "--expect", expect, "--json"), 0);
    cr_assert_eq(json_number_at(same, "outputs.0.max_abs_error"), 0);
    g_autoptr(cJSON) other = run_for_json(
        WORDS("run", "elementwise", "--set", "elements=999", "--set", "op=sub", "--expect", expect, "--json"), 1);
    cr_assert_str_eq(json_text_at(other, "status"), "mismatch");
    assert_contains(json_text_at(other, "outputs.0.worst.0.writer.source"), "asc_copy_ub2gm");
}

Test(run, a_kernel_prints_once_and_never_into_the_json)
{
    g_autofree char *path =
        write_case("#include \"c_api/asc_simd.h\"\n"
                   "__global__ __vector__ void k(__gm__ int *x) {\n"
                   "  __ubuf__ int a[8];\n"
                   "  printf(\"before\\n\");\n"
                   "  asc_copy_gm2ub_sync(a, x, 32);\n"
                   "  printf(\"got %d\\n\", a[1]);\n"
                   "}\n",
                   "'blocks': 1, 'args': [{'name': 'x', 'dtype': 'int32', 'shape': [8], 'fill': 5}]");
    g_autoptr(command_output) text = run_command(NULL, WORDS("run", path, "--l2", "warm"));
    cr_assert(g_str_has_prefix(text->out, "before\ngot 5\n"), "%s", text->out);
    g_autoptr(command_output) json = run_command(NULL, WORDS("run", path, "--json", "--timing-only"));
    cr_assert_str_eq(json->err, "before\ngot 5\n");
    cr_assert_eq(json->out[0], '{');
}

Test(run, bad_usage_is_named)
{
    const struct {
        const char *const *words;
        const char *message;
    } rows[] = {
        {WORDS("run", "--json"), "usage"},
        {WORDS("run", "matmul", "--jobs", "0", "--json"), "--jobs"},
        {WORDS("run", "matmul", "-j0", "--json"), "--jobs"},
        {WORDS("run", "matmul", "--l2", "hot", "--json"), "cold or warm"},
        {WORDS("run", "matmul", "--timeout", "soon", "--json"), "--timeout"},
        {WORDS("run", "matmul", "--set", "m", "--json"), "KEY=VALUE"},
        {WORDS("run", "matmul", "--set", "bas_m=16", "--json"), "base_m"},
        {WORDS("run", "matmul", "--chip", "Ascend310P3", "--json"), "architecture"},
        {WORDS("run", "matmul", "--fast", "--json"), "--fast"},
        {WORDS("run", "matmul", "--output", "c", "--json"), "NAME=fp16[8,64]"},
        {WORDS("run", "matmul", "--trace-cores", "0", "--json"), "needs --out"},
        {WORDS("exec", "main.cpp", "--trace-cores", "0", "--json"), "needs --out"},
        {WORDS("merge", "shard", "--top", "-5", "--json"), "at least 0, not -5"},
        {WORDS("tune", "matmul", "--max-runs", "-1", "--json"), "at least 1, not -1"},
        {WORDS("tune", "matmul", "--shards", "8", "--json"), "need --slurm"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autoptr(cJSON) report = run_for_json(rows[i].words, 2);
        cr_assert_str_eq(json_text_at(report, "status"), "invalid");
        assert_contains(json_text_at(report, "message"), rows[i].message);
    }
}

Test(run, bad_input_leaves_earlier_results_alone)
{
    g_autofree char *folder = scratch_folder();
    g_autoptr(cJSON) good =
        run_for_json(WORDS("run", "elementwise", "--set", "elements=64", "-o", folder, "--json"), 0);
    g_autofree char *before = read_file(folder, "report.json");
    g_autoptr(cJSON) bad = run_for_json(WORDS("run", "elementwise", "--set", "op=pow", "-o", folder, "--json"), 2);
    g_autofree char *after = read_file(folder, "report.json");
    cr_assert_str_eq(after, before);
}

static void assert_refused(const char *const *arguments, const char *text)
{
    g_autoptr(cJSON) report = run_for_json(arguments, 2);
    assert_contains(json_text_at(report, "message"), text);
}

Test(run, the_wrong_kind_of_file_is_named_as_such)
{
    g_autofree char *folder = scratch_folder(), *kernel = write_file(folder, "add.c", "// a kernel");
    assert_refused(WORDS("run", kernel, "--json"), "add.c: expected a case");
    g_autofree char *archive = write_file(folder, "x.npz", "PK"), *input = g_strconcat("x=", archive, NULL);
    assert_refused(WORDS("run", "elementwise", "--set", "elements=1", "--input", input, "--json"), "numpy.save");
}

Test(run, an_unused_input_is_refused)
{
    g_autofree char *folder = scratch_folder(), *one_half = write_file(folder, "half.bin", "<<");
    g_autofree char *y = g_strconcat("y=", one_half, NULL), *bias = g_strconcat("bias=", one_half, NULL);
    assert_refused(WORDS("run", "elementwise", "--set", "op=relu", "--input", y, "--json"), "leave it out");
    assert_refused(WORDS("run", "matmul", "--set", "n=1", "--input", bias, "--json"), "these parameters leave it out");
}

Test(run, help_takes_a_command)
{
    g_autoptr(command_output) output = run_command(NULL, WORDS("help", "run"));
    cr_assert_eq(output->status, 0);
    assert_contains(output->out, "--timing-only");
}

Test(run, a_misspelt_command_gets_the_nearest_one)
{
    assert_refusal(NULL, WORDS("tnue", "matmul"), "tune");
}

Test(run, the_summary_starts_on_a_line_of_its_own)
{
    g_autofree char *path = write_case(
        "#include \"c_api/asc_simd.h\"\n__global__ __vector__ void k(void) { printf(\"%d \", (int)block_idx); }",
        "'blocks': 2");
    g_autoptr(command_output) output = run_command(NULL, WORDS("run", path));
    cr_assert(g_str_has_prefix(output->out, "0 1 \nOK "), "%s%s", output->out, output->err);
}

// Beside the link lies another kernel.c, which does not compile.
Test(run, a_path_out_of_a_linked_folder_goes_where_the_file_system_goes)
{
    g_autofree char *folder = scratch_folder(), *link_path = g_build_filename(folder, "link", NULL);
    g_free(write_file(folder, "kernel.c", "the wrong file"));
    g_free(write_file(folder, "real/kernel.c", "void exit(int);\n__global__ __vector__ void k(void) { exit(7); }\n"));
    g_free(write_file(folder, "real/op/case.json", "{\"kernel\": \"../kernel.c\"}"));
    cr_assert_eq(symlink("real/op", link_path), 0);
    g_autoptr(cJSON) report = run_for_json(WORDS("run", link_path, "--json"), 1);
    assert_contains(json_text_at(report, "findings.0.locations.0.source"), "exit(7)");
}
