// The rules that the public reports leave out, and a case's control over findings.
#include "tests/check/examples.h"
#include "tests/check/kernels/faults.h"

#include <criterion/criterion.h>
#include <string.h>

static const example kernel = {"faults.c", 2, "fp32", 1024, 1024, "'fill': 0,"};

static void check_fault(int fault, const char *kind, const char *severity, const char *message)
{
    g_autoptr(cJSON) report = example_run(&kernel, fault, 0);
    g_autofree char *shown = cJSON_PrintUnformatted(json_at(report, "findings") ? json_at(report, "findings") : report);
    const cJSON *found = finding_saying(report, message);
    cr_assert_not_null(found, "%s", shown);
    cr_assert_str_eq(json_text_at(found, "kind"), kind);
    cr_assert_str_eq(json_text_at(found, "severity"), severity);
    assert_marked(json_at(found, "locations.0"), kernel.file, "[1]");
    cr_assert_eq(count_findings(report, "error") + count_findings(report, "warning"), strcmp(severity, "note") != 0,
                 "%s", shown);
}

#define TEST_FAULT(name, ...)                                                                                          \
    Test(faults, name)                                                                                                 \
    {                                                                                                                  \
        check_fault(FAULT_##name, __VA_ARGS__);                                                                        \
    }
FAULTS(TEST_FAULT)

static cJSON *run_with(int fault, const char *case_keys)
{
    g_autofree char *path = example_write_case(&kernel, fault, case_keys);
    return report_of_case(path, NULL, 0);
}

static cJSON *run_silencing(int fault, const char *kind, const char *file, int line_offset, const char *more_keys)
{
    g_autoptr(cJSON) loud = run_with(fault, NULL);
    g_autofree char *keys =
        g_strdup_printf("'silence': [{'kind': '%s', 'file': '%s', 'line': %d, 'why': 'a test'}], %s", kind, file,
                        (int)json_number_at(loud, "findings.0.locations.0.line") + line_offset, more_keys);
    return run_with(fault, keys);
}

Test(control, a_silenced_error_passes_and_is_counted)
{
    g_autoptr(cJSON) report = run_silencing(FAULT_stale_line, "coherence", "faults.c", 0, "");
    assert_clean(report);
    cr_assert_eq(json_number_at(report, "silenced_findings"), 1);
}

Test(control, kind_file_and_line_must_all_match)
{
    g_autoptr(cJSON) other_kind = run_silencing(FAULT_stale_line, "race", "faults.c", 0, "");
    g_autoptr(cJSON) other_file = run_silencing(FAULT_stale_line, "coherence", "aults.c", 0, "");
    g_autoptr(cJSON) other_line = run_silencing(FAULT_stale_line, "coherence", "faults.c", 1, "");
    cr_assert_str_eq(json_text_at(other_kind, "status"), "fault");
    cr_assert_str_eq(json_text_at(other_file, "status"), "fault");
    cr_assert_str_eq(json_text_at(other_line, "status"), "fault");
}

Test(control, what_ends_the_launch_cannot_be_silenced)
{
    g_autoptr(cJSON) report = run_silencing(FAULT_crossed_cores, "deadlock", "faults.c", 0, "");
    cr_assert_str_eq(json_text_at(report, "status"), "fault");
    cr_assert_not_null(finding_of_kind(report, "deadlock"));
}

Test(control, a_silence_needs_a_known_kind_and_a_reason)
{
    g_autoptr(cJSON) misspelt = run_with(FAULT_stale_line, "'silence': [{'kind': 'rase', 'why': 'a test'}],");
    g_autoptr(cJSON) unexplained = run_with(FAULT_stale_line, "'silence': [{'kind': 'race'}],");
    assert_contains(json_text_at(misspelt, "message"), "rase");
    assert_contains(json_text_at(unexplained, "message"), "\"why\" is missing");
}

static int exit_status(int fault, const char *case_keys)
{
    g_autofree char *path = example_write_case(&kernel, fault, case_keys);
    g_autoptr(command_output) output = run_command(NULL, WORDS("run", path));
    return output->status;
}

Test(control, warnings_fail_only_on_request_and_notes_never)
{
    cr_assert_eq(exit_status(FAULT_count_in_mask, NULL), 0);
    cr_assert_eq(exit_status(FAULT_count_in_mask, "'warnings_fail': true,"), 1);
    cr_assert_eq(exit_status(FAULT_left_masked, "'warnings_fail': true,"), 0);
    g_autoptr(cJSON) silenced = run_silencing(FAULT_count_in_mask, "state", "faults.c", 0, "'warnings_fail': true,");
    assert_clean(silenced);
}

// The store does not wait for the vector unit, so mending the first race would not mend the second.
Test(control, a_silenced_race_does_not_hide_another_reader)
{
    g_autoptr(cJSON) report = report_of_kernel("#include \"c_api/asc_simd.h\"\n"
                                               "__global__ __vector__ void k(__gm__ float *x, __gm__ float *y) {\n"
                                               "__ubuf__ float a[8], b[8];\n"
                                               "asc_copy_gm2ub(a, x, 32);\n"
                                               "asc_abs(b, a, 8);\n"
                                               "asc_copy_ub2gm(y, a, 32);\n}\n",
                                               "'blocks': 1, 'silence': [{'kind': 'race', 'line': 5, 'why': 'a test'}],"
                                               "'args': [{'name': 'x', 'dtype': 'fp32', 'shape': [8], 'fill': 1},"
                                               "{'name': 'y', 'dtype': 'fp32', 'shape': [8], 'output': true}]",
                                               0);
    cr_assert_str_eq(json_text_at(report, "status"), "fault");
    cr_assert_eq(json_number_at(report, "findings.0.locations.0.line"), 6);
}

// Neither the queue's flag back nor the barrier of tpipe_destroy is needed here, but only line 7 can be deleted.
Test(library, only_a_sync_that_the_author_can_remove_is_noted)
{
    g_autoptr(cJSON) report =
        report_of_kernel("#include \"lib/tpipe.h\"\n"
                         "__global__ __vector__ void k(__gm__ float *x) {\n"
                         "TPipe pipe; TQue in; tpipe_init(&pipe);\n"
                         "tpipe_init_queue(&pipe, &in, TPOSITION_VECIN, \"in\", 1, 32);\n"
                         "tque_enque(&in, tque_alloc(&in));\n"
                         "tque_free(&in, tque_deque(&in));\n"
                         "tpipe_order(HARD_EVENT_V_MTE3, 0);\n"
                         "tpipe_destroy(&pipe);\n}\n",
                         "'blocks': 1, 'args': [{'name': 'x', 'dtype': 'fp32', 'shape': [8]}]", 0);
    cr_assert_eq(cJSON_GetArraySize(json_at(report, "findings")), 1);
    cr_assert_str_eq(json_text_at(report, "findings.0.kind"), "needless-sync");
    cr_assert_eq(json_number_at(report, "findings.0.locations.0.line"), 7);
}
