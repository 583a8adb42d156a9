#include "aicsim/sweep.h"
#include "tests/tune/studies.h"
#include "tests/tune/valley/valley.h"

#include <criterion/criterion.h>
#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>

Test(sweep, ranks_every_combination_whatever_the_number_of_processes)
{
    g_autoptr(cJSON) one =
        json_of_command(NULL, 0, WORDS("sweep", VALLEY, "--vary", "a=21:24", "--vary", "b=8,9", "-j", "1"));
    g_autoptr(cJSON) four =
        json_of_command(NULL, 0, WORDS("sweep", VALLEY, "--vary", "a=21:24", "--vary", "b=8,9", "-j", "4"));
    assert_same_rows(four, one);
    cr_assert_eq(row_count(one), 8);
    double best_us = json_number_at(one, "rows.0.task_us");
    int passes = 0;
    int tie_count = 0;
    for (const cJSON *row = json_at(one, "rows.0"); row; row = row->next) {
        int own_passes = pass_count((int)json_number_at(row, "params.a"), (int)json_number_at(row, "params.b"));
        double gap = json_number_at(row, "task_us") / best_us - 1;
        cr_assert_geq(own_passes, passes);
        cr_assert_float_eq(json_number_at(row, "gap"), gap, 1e-6);
        cr_assert_eq(cJSON_IsTrue(json_at(row, "tie")), gap > 0 && gap <= json_number_at(one, "tie_share"));
        cr_assert_float_eq(json_number_at(row, "buffer_use.UB"), 64 / 192.0, 1e-4);
        tie_count += cJSON_IsTrue(json_at(row, "tie"));
        passes = own_passes;
    }
    cr_assert_lt(tie_count, 7);
}

Test(sweep, the_table_marks_ties_and_ends_with_the_winners_command)
{
    g_autoptr(command_output) output =
        run_command(NULL, WORDS("sweep", VALLEY, "--set", "b=9", "--vary", "a=1,23", "--vary", "note=x,two words"));
    const char *pattern = " 1 +23 +x +[\\d.]+ +best +aiv_\\w+ +passed +UB 33%\n"
                          " +2 +23 +two words +[\\d.]+ +\\+0.0% tie .*\n"
                          " +3 +1 +x +[\\d.]+ +\\+[\\d.]+% +aiv_vec ";
    cr_assert(g_regex_match_simple(pattern, output->out, 0, 0), "%s", output->out);
    cr_assert(g_str_has_suffix(output->out, " --set b=9 --set a=23 --set note=x\n"));
}

static const cJSON *row_with(const cJSON *study, const char *path, int value)
{
    const cJSON *row = json_at(study, "rows.0");
    while (row && json_number_at(row, path) != value) {
        row = row->next;
    }
    cr_assert_not_null(row);
    return row;
}

static void assert_unusable(const cJSON *row, const char *status, const char *reason)
{
    cr_assert_str_eq(json_text_at(row, "status"), status);
    assert_contains(json_text_at(row, "message"), reason);
    cr_assert_null(json_at(row, "task_us"));
}

Test(sweep, each_fault_gets_a_row_with_its_reason)
{
    g_autoptr(cJSON) macros = json_of_command(NULL, 0, WORDS("sweep", VALLEY, "--vary", "TILE=64,8192,32768"));
    cr_assert_eq(json_number_at(macros, "rows.0.params.TILE"), 8192);
    assert_unusable(row_with(macros, "params.TILE", 64), "invalid", "the tile is too short");
    assert_unusable(row_with(macros, "params.TILE", 32768), "fault", "262144 bytes");

    g_autoptr(cJSON) study = json_of_command(NULL, 0, WORDS("sweep", VALLEY, "--vary", "habit=0:5", "--timeout", "2"));
    cr_assert_eq(json_number_at(study, "rows.0.params.habit"), SOUND);
    assert_unusable(row_with(study, "params.habit", WRONG), "mismatch", "wrong elements");
    assert_unusable(row_with(study, "params.habit", RACY), "fault", "valley.c:");
    assert_unusable(row_with(study, "params.habit", CRASHES), "fault", "CRASHES");
    assert_unusable(row_with(study, "params.habit", REFUSED), "invalid", "this does not fit");
    cr_assert_str_eq(json_text_at(row_with(study, "params.habit", SPINS), "kind"), "timeout");
}

// Twelve wrong or racy rows are faster than the one that should win.
Test(sweep, a_wrong_or_racy_kernel_never_ranks_first)
{
    g_autoptr(cJSON) study = json_of_command(
        NULL, 0, WORDS("sweep", VALLEY, "--vary", "habit=0:2", "--vary", "note=1:6", "--no-check", "--leaders", "1"));
    cr_assert_eq(json_number_at(study, "rows.0.params.habit"), SOUND);
    cr_assert(cJSON_IsTrue(json_at(study, "rows.0.rechecked")));
    cJSON_Delete(json_of_command(NULL, 1, WORDS("sweep", VALLEY, "--vary", "habit=1,2")));
    cJSON_Delete(json_of_command(NULL, 2, WORDS("sweep", VALLEY, "--vary", "habit=5")));
}

Test(sweep, out_keeps_json_and_csv_in_which_text_stays_text)
{
    g_autofree char *folder = scratch_folder();
    g_autoptr(cJSON) printed = json_of_command(
        folder, 0, WORDS("sweep", VALLEY, "--vary", "note=[\"=1+2\", \"a,\\\"b\\\"\", [1, 2]]", "--out", "é 1"));
    g_autofree char *text = read_file(folder, "é 1/sweep.json");
    g_autoptr(cJSON) kept = cJSON_Parse(text);
    cr_assert(cJSON_Compare(kept, printed, true));
    g_autofree char *csv = read_file(folder, "é 1/sweep.csv");
    const char *parts[] = {"rank,note,status,task_us,", "\n1,'=1+2,ok,", "\n2,\"a,\"\"b\"\"\",ok,",
                           "\n3,\"[1,2]\",ok,"};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        assert_contains(csv, parts[i]);
    }

    g_autofree char *path = g_build_filename(folder, "é 1", NULL);
    aicsim_sweep *stored = aicsim_sweep_open(path, NULL);
    cr_assert(aicsim_sweep_get_info(stored)->finished && aicsim_sweep_get_info(stored)->row_count == 3);
    cr_assert_eq(aicsim_sweep_get_row(stored, 0)->task_us, json_number_at(kept, "rows.0.task_us"));
    g_auto(GStrv) words = aicsim_sweep_run_arguments(stored, 1);
    cr_assert(g_strv_equal((const char *const *)words, WORDS(VALLEY, "--set", "note=a,\"b\"")));
    aicsim_sweep_destroy(stored);
}

#define SPINNING_SWEEP "sweep", VALLEY, "--vary", "habit=0,4", "--vary", "a=1,2", "-j", "2", "--out", "out"

// This process adopts any orphan, so having no children shows that nothing is left.
static void stop_spinning_sweep(const char *folder, int signal_number)
{
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    g_autoptr(GSubprocess) command = start_command(folder, WORDS(SPINNING_SWEEP, "--timeout", "1000"));
    wait_for_text(folder, "out/" AICSIM_SWEEP_FILE, "{\"point\":0,");
    wait_for_text(folder, "out/" AICSIM_SWEEP_FILE, "{\"point\":1,");
    assert_refusal(folder, WORDS(SPINNING_SWEEP), "another aicsim is writing");
    g_subprocess_send_signal(command, signal_number);
    g_subprocess_wait(command, NULL, NULL);
    cr_assert_eq(g_subprocess_get_term_sig(command), signal_number);
    while (signal_number == SIGKILL && wait(NULL) > 0) {
    }
    cr_assert(waitpid(-1, NULL, WNOHANG) < 0 && errno == ECHILD);
}

Test(sweep, an_interrupt_keeps_the_finished_rows_and_leaves_no_process)
{
    g_autofree char *folder = scratch_folder();
    stop_spinning_sweep(folder, SIGINT);
    g_autofree char *text = read_file(folder, "out/sweep.json");
    g_autoptr(cJSON) kept = cJSON_Parse(text);
    cr_assert(row_count(kept) == 2 && cJSON_IsFalse(json_at(kept, "finished")));
    assert_refusal(folder, WORDS("sweep", VALLEY, "--vary", "a=7", "--out", "out"), "2 rows of an unfinished sweep");
    cJSON_Delete(json_of_command(folder, 0, WORDS("sweep", VALLEY, "--vary", "a=7", "--out", "out", "--restart")));
}

// A stored time that no run would give shows that the row was not run again.
Test(sweep, a_killed_sweep_resumes_where_it_stopped)
{
    g_autofree char *folder = scratch_folder();
    stop_spinning_sweep(folder, SIGKILL);
    g_autofree char *text = read_file(folder, "out/" AICSIM_SWEEP_FILE);
    g_autofree char *edited = g_strconcat(
        text, "{\"point\":0,\"status\":\"ok\",\"task_us\":777,\"shapes\":\"x[8192] y[8192]\"}\n{\"point\":2,\"sta",
        NULL);
    g_free(write_file(folder, "out/" AICSIM_SWEEP_FILE, edited));
    g_autoptr(cJSON) study = json_of_command(folder, 0, WORDS(SPINNING_SWEEP, "--timeout", "1", "--leaders", "0"));
    cr_assert(row_count(study) == 4 && cJSON_IsTrue(json_at(study, "finished")));
    cr_assert_eq(json_number_at(study, "rows.1.task_us"), 777);
}

Test(sweep, rows_of_a_kernel_that_has_since_been_edited_are_not_reused)
{
    g_autofree char *folder = scratch_folder();
    const char *original = SOURCE_ROOT "/tests/tune/valley";
    command_output_destroy(run_program(folder, WORDS("cp", "-r", original, "mine")));
    const char *const *words = WORDS("sweep", "mine/case.json", "--vary", "a=1,2", "--out", "out");
    g_autoptr(cJSON) before = json_of_command(folder, 0, words);
    command_output_destroy(run_program(folder, WORDS("sed", "-i", "s/return 2 +/return 50 +/", "mine/valley.h")));
    g_autoptr(cJSON) after = json_of_command(folder, 0, words);
    cr_assert_gt(json_number_at(after, "rows.1.task_us"), json_number_at(before, "rows.1.task_us"));
}

Test(sweep, a_users_files_in_the_folder_are_not_replaced)
{
    const char *names[] = {"sweep.csv", AICSIM_SWEEP_FILE};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *folder = scratch_folder();
        g_free(write_file(folder, names[i], "mine"));
        assert_refusal(folder, WORDS("sweep", VALLEY, "--vary", "a=1", "--out", ".", "--restart"), names[i]);
        g_autofree char *text = read_file(folder, names[i]);
        cr_assert_str_eq(text, "mine");
    }
}

Test(sweep, a_terminal_gets_a_progress_bar)
{
    const char *program = BUILD_ROOT "/aicsim";
    g_autofree char *line = g_strdup_printf("'%s' sweep '%s' --vary a=1:3", program, VALLEY);
    g_autoptr(command_output) output = run_program(NULL, WORDS("script", "-qec", line, "/dev/null"));
    assert_contains(output->out, "] run 2/3");
}

Test(sweep, a_row_names_the_kinds_of_its_notes)
{
    g_autofree char *folder = scratch_folder();
    g_free(write_file(folder, "kernel.c",
                      "#include \"c_api/asc_simd.h\"\n"
                      "__global__ __vector__ void fill(int waits)\n"
                      "{\n"
                      "    __ubuf__ float a[64], b[64];\n"
                      "    asc_init();\n"
                      "    asc_duplicate(a, 0.0f, 64);\n"
                      "    if (waits) asc_sync_pipe(PIPE_V);\n"
                      "    asc_duplicate(b, 0.0f, 64);\n"
                      "    asc_set_vector_mask(-1, -1);\n"
                      "}\n"));
    g_free(write_file(folder, "case.json",
                      "{\"kernel\": \"kernel.c\", \"params\": {\"waits\": 0},"
                      " \"args\": [{\"name\": \"waits\", \"value\": \"$waits\"}]}"));
    g_autoptr(cJSON) study = json_of_command(folder, 0, WORDS("sweep", "case.json", "--vary", "waits=0,1"));
    cr_assert_null(json_at(study, "rows.0.finding_kinds"));
    cr_assert_str_eq(json_text_at(study, "rows.1.finding_kinds"), "needless-sync");

    g_autoptr(command_output) output = run_command(folder, WORDS("tune", "case.json", "--vary", "waits=1,2"));
    assert_contains(output->out, "it has warnings or notes [needless-sync]");
}
