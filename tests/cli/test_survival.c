// The command outlives whatever the user's native code does, and nothing outlives the command.
#include "tests/support/harness.h"

#include <criterion/criterion.h>
#include <gio/gio.h>
#include <signal.h>
#include <stdlib.h>

#define ONE_SCALAR "'blocks': 2, 'args': [{'name': 'zero', 'dtype': 'int32', 'value': 0}]"

// The body is line 5.
static char *write_kernel(const char *body, const char *keys)
{
    g_autofree char *kernel =
        g_strdup_printf("#include \"c_api/asc_simd.h\"\n"
                        "unsigned sleep(unsigned); void exit(int);\n"
                        "int deep(int n) { volatile int x[64] = {n}; return deep(n + 1) + x[0]; }\n"
                        "__global__ __vector__ void k(int zero) {\n%s\n}\n",
                        body);
    return write_case(kernel, keys);
}

static cJSON *run_to_fault(const char *body, const char *timeout_s, const char *kind)
{
    g_autofree char *path = write_kernel(body, ONE_SCALAR);
    g_autoptr(command_output) output = run_command(NULL, WORDS("run", path, "--json", "--timeout", timeout_s));
    cr_assert_eq(output->status, 1, "status %d: %s%s", output->status, output->out, output->err);
    cJSON *report = cJSON_Parse(output->out);
    cr_assert_not_null(finding_of_kind(report, kind), "%s", output->out);
    cr_assert_null(json_at(report, "task_us"));
    return report;
}

Test(survival, a_trap)
{
    g_autoptr(cJSON) report = run_to_fault("if (!zero) __builtin_trap();", "100", "crash");
    cr_assert_eq(json_number_at(report, "findings.0.locations.0.line"), 5);
}

Test(survival, endless_recursion)
{
    g_autoptr(cJSON) report = run_to_fault("deep(zero);", "100", "crash");
    assert_contains(json_text_at(finding_of_kind(report, "crash"), "message"), "stack");
}

Test(survival, running_past_a_local_array_is_not_called_recursion)
{
    g_autoptr(cJSON) report =
        run_to_fault("volatile int few[4]; for (int i = zero; i < 9000; i++) few[i] = 0;", "100", "bounds");
    assert_contains(json_text_at(report, "findings.0.message"), "of the local variable few");
}

Test(survival, a_call_of_exit)
{
    g_autoptr(cJSON) report = run_to_fault("exit(zero);", "100", "crash");
    assert_contains(json_text_at(report, "findings.0.message"), "exit");
}

Test(survival, a_silent_loop)
{
    cJSON_Delete(run_to_fault("for (volatile int i = zero; !i;) {}", "1.5", "timeout"));
}

Test(survival, a_loop_that_issues)
{
    cJSON_Delete(run_to_fault("while (!zero) asc_sync();", "1.5", "timeout"));
}

Test(survival, a_loop_inside_the_c_library)
{
    cJSON_Delete(run_to_fault("while (!zero) sleep(100);", "1", "timeout"));
}

static char *write_host_step(const char *body)
{
    char *path = write_kernel("", ONE_SCALAR ", 'host': 'host.c', 'params': {'n': 1}");
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *source = g_strdup_printf(
        "#include <aicsim/tiling.h>\nvoid exit(int);\nuint32_t aicsim_host_step(aicsim_context *context) { %s }\n",
        body);
    g_free(write_file(folder, "host.c", source));
    return path;
}

static void assert_host_step_refused(const char *body, const char *timeout_s, const char *message)
{
    g_autofree char *path = write_host_step(body);
    g_autoptr(command_output) output = run_command(NULL, WORDS("run", path, "--timeout", timeout_s));
    cr_assert_eq(output->status, 2);
    assert_contains(output->err, message);
}

Test(survival, a_host_step_that_crashes_or_exits)
{
    assert_host_step_refused("return *(volatile uint32_t *)8;", "100", "the host step crashed with SIGSEGV");
    assert_host_step_refused("exit(0);", "100", "the host step called exit(0)");
}

Test(survival, a_host_step_that_runs_out_of_time_is_bad_input)
{
    assert_host_step_refused("for (;;) {}", "0.3", "time limit in the host step");
}

// The row's limit is what lets a sweep with a longer one run the point again.
Test(survival, a_sweep_notes_the_limit_that_a_host_step_passed)
{
    g_autofree char *path = write_host_step("for (;;) {}");
    g_autoptr(command_output) output =
        run_command(NULL, WORDS("sweep", path, "--vary", "n=1", "--timeout", "0.25", "--json"));
    g_autoptr(cJSON) sweep = cJSON_Parse(output->out);
    cr_assert_eq(output->status, 2);
    cr_assert_str_eq(json_text_at(sweep, "rows.0.status"), "invalid");
    cr_assert_eq(json_number_at(sweep, "rows.0.timeout_s"), 0.25);
}

// The kernel's process holds the pipe, so the end of the output shows that it is gone.
Test(survival, killing_the_command_ends_the_kernel)
{
    g_autofree char *path = write_kernel("printf(\"running\\n\"); while (!zero) sleep(100);", ONE_SCALAR);
    g_autoptr(GSubprocess) command =
        g_subprocess_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE, NULL, BUILD_ROOT "/aicsim", "run", path, NULL);
    g_autoptr(GDataInputStream) lines = g_data_input_stream_new(g_subprocess_get_stdout_pipe(command));
    g_autofree char *first = g_data_input_stream_read_line(lines, NULL, NULL, NULL);
    cr_assert_str_eq(first, "running");
    g_subprocess_force_exit(command);
    cr_assert_null(g_data_input_stream_read_line(lines, NULL, NULL, NULL));
}
