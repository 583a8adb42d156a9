// What --out does to a folder: to the user's files, and to earlier results when it cannot finish.
#include "aicsim/timeline.h"
#include "tests/report/stream.h"

#include <criterion/criterion.h>
#include <gio/gio.h>
#include <signal.h>
#include <string.h>

// Its trace.json has tens of megabytes.
#define LONG_RUN                                                                                                       \
    "run", STREAM_CASE, "--set", "row_bytes=256", "--set", "tiles=4096", "--set", "n=524288", "--out", "out"

static bool exists(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

static void run_into_out(const char *folder, const char *option)
{
    g_autoptr(command_output) output = run_command(folder, WORDS("run", STREAM_CASE, "--out", "out", option));
    cr_assert_eq(output->status, 0, "%s", output->err);
}

static char *checksums_of_out(const char *folder)
{
    g_autoptr(command_output) output = run_program(folder, WORDS("sh", "-c", "cksum out/*"));
    assert_contains(output->out, "report.json");
    return g_strdup(output->out);
}

Test(folder, outputs_are_written_raw_and_as_npy)
{
    g_autofree char *folder = folder_of_case(STREAM_CASE, NULL);
    g_autofree char *raw = read_file(folder, "y.bin");
    g_autofree char *npy = read_file(folder, "y.npy");
    size_t data_at = 10 + (uint8_t)npy[8] + 256 * (uint8_t)npy[9];
    cr_assert_arr_eq(npy, "\x93NUMPY\x01", 7);
    cr_assert_eq(data_at % 64, 0);
    assert_contains(npy + 10, "'descr': '<f4', 'fortran_order': False, 'shape': (131072,");
    const float three = 3;
    cr_assert_arr_eq(raw + 131071 * sizeof three, &three, sizeof three);
    cr_assert_arr_eq(npy + data_at, raw, 131072 * sizeof three);
    cr_assert(exists(folder, AICSIM_TIMELINE_FILE) && !exists(folder, "x.bin"));
}

Test(folder, only_our_own_stale_files_are_removed)
{
    g_autofree char *folder = scratch_folder();
    const char *theirs[] = {"out/notes.txt", "out/golden.bin", "out/x.npy", "out/old/report.json"};
    for (size_t i = 0; i < G_N_ELEMENTS(theirs); i++) {
        g_free(write_file(folder, theirs[i], "mine"));
    }
    run_into_out(folder, NULL);
    g_free(write_file(folder, "out/y.npy", "edited since"));
    run_into_out(folder, "--timing-only");
    cr_assert(!exists(folder, "out/y.bin") && exists(folder, "out/y.npy"));
    for (size_t i = 0; i < G_N_ELEMENTS(theirs); i++) {
        g_autofree char *text = read_file(folder, theirs[i]);
        cr_assert_str_eq(text, "mine");
    }
}

Test(folder, a_users_file_under_one_of_our_names_is_not_replaced)
{
    g_autofree char *folder = scratch_folder();
    g_free(write_file(folder, "y.bin", "golden data"));
    g_autoptr(command_output) output = run_command(folder, WORDS("run", STREAM_CASE, "--out", "."));
    cr_assert_eq(output->status, 2);
    assert_contains(output->err, "y.bin is there already");
    g_autofree char *text = read_file(folder, "y.bin");
    cr_assert_str_eq(text, "golden data");
    cr_assert(!exists(folder, "y.npy"));
}

// A limit on file sizes fails a write half way, as a full disk does, and needs no rights.
Test(folder, a_write_that_fails_leaves_the_earlier_results_whole)
{
    g_autofree char *folder = scratch_folder();
    run_into_out(folder, NULL);
    g_autofree char *before = checksums_of_out(folder);
    const char *program = BUILD_ROOT "/aicsim";
    g_autoptr(command_output) output =
        run_program(folder, WORDS("sh", "-c", "ulimit -f 16384; exec \"$0\" \"$@\"", program, LONG_RUN));
    cr_assert_eq(output->status, 2);
    assert_contains(output->err, "cannot write out/trace.json");
    g_autofree char *after = checksums_of_out(folder);
    cr_assert_str_eq(after, before);
    cr_assert(!exists(folder, "out/.aicsim-staging"));
}

Test(folder, a_kill_leaves_the_earlier_results_whole)
{
    g_autofree char *folder = scratch_folder();
    run_into_out(folder, NULL);
    g_autofree char *before = checksums_of_out(folder);
    g_autoptr(GSubprocessLauncher) launcher = g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE);
    g_subprocess_launcher_set_cwd(launcher, folder);
    g_autoptr(GSubprocess) command = g_subprocess_launcher_spawn(launcher, NULL, BUILD_ROOT "/aicsim", LONG_RUN, NULL);
    while (!exists(folder, "out/.aicsim-staging/trace.json")) {
        g_usleep(500);
    }
    g_subprocess_force_exit(command);
    // The writer holds the pipe, so this returns once it is gone too.
    g_autofree char *printed = NULL;
    cr_assert(g_subprocess_communicate_utf8(command, NULL, NULL, &printed, NULL, NULL));
    g_autofree char *after = checksums_of_out(folder);
    cr_assert_str_eq(after, before);
    run_into_out(folder, NULL);
    cr_assert(!exists(folder, "out/.aicsim-staging"));
}

Test(folder, bad_input_keeps_earlier_results_and_a_stopped_run_replaces_them)
{
    g_autofree char *folder = scratch_folder();
    run_into_out(folder, NULL);
    g_autoptr(command_output) refused =
        run_command(folder, WORDS("run", STREAM_CASE, "--set", "blocks=0", "--out", "out"));
    cr_assert_eq(refused->status, 2);
    cr_assert(exists(folder, "out/y.bin"));

    g_autofree char *path = write_case("#include <signal.h>\n__global__ __vector__ void k(void) { raise(SIGUSR2); }\n",
                                       "'blocks': 1, 'args': []");
    g_autoptr(command_output) stopped = run_command(folder, WORDS("run", path, "--out", "out"));
    cr_assert_eq(stopped->status, 1, "%s", stopped->err);
    g_autoptr(cJSON) report = read_json(folder, "out/report.json");
    cr_assert_str_eq(json_text_at(report, "status"), "fault");
    cr_assert(!exists(folder, "out/y.bin"));
}

static void assert_refused_untouched(const char *folder, const char *const *words, const char *reason)
{
    g_autofree char *before = checksums_of_out(folder);
    assert_refusal(folder, words, reason);
    g_autofree char *after = checksums_of_out(folder);
    cr_assert_str_eq(after, before);
}

Test(folder, a_file_that_the_run_reads_is_neither_replaced_nor_removed)
{
    g_autofree char *folder = scratch_folder();
    run_into_out(folder, NULL);
    command_output_destroy(run_program(folder, WORDS("ln", "-s", "out/y.bin", "golden.bin")));
    const char *reason = "is read as input";
    assert_refused_untouched(folder, WORDS("run", STREAM_CASE, "--expect", "y=out/y.npy", "--out", "out"), reason);
    assert_refused_untouched(folder, WORDS("run", STREAM_CASE, "--expect", "y=golden.bin", "--out", "./out/"), reason);
    assert_refused_untouched(
        folder, WORDS("run", STREAM_CASE, "--timing-only", "--input", "x=out/y.npy", "--out", "out"), reason);
}

Test(folder, a_result_that_was_edited_in_the_middle_is_the_users)
{
    g_autofree char *folder = scratch_folder();
    run_into_out(folder, NULL);
    command_output_destroy(
        run_program(folder, WORDS("sh", "-c", "echo | dd of=out/y.bin bs=1 seek=99999 conv=notrunc")));
    assert_refused_untouched(folder, WORDS("run", STREAM_CASE, "--out", "out"), "y.bin has been changed");
}

Test(folder, another_commands_results_are_left_alone)
{
    g_autofree char *folder = scratch_folder();
    run_into_out(folder, NULL);
    const char *const *others[] = {WORDS("sweep", STREAM_CASE, "--vary", "tiles=2,4", "--out", "out"),
                                   WORDS("accuracy", "out", "--case", STREAM_CASE, "--out", "out")};
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++) {
        g_autoptr(command_output) output = run_command(folder, others[i]);
        cr_assert_eq(output->status, 0, "%s", output->err);
        cr_assert(exists(folder, "out/y.npy"));
    }
    run_into_out(folder, NULL);
    cr_assert(exists(folder, "out/sweep.csv") && exists(folder, "out/accuracy.json"));
    assert_refused_untouched(folder, WORDS("tune", STREAM_CASE, "--vary", "tiles=2,4", "--out", "out"), "of a sweep");
}

// A library in front of the C library's kills the writer at its nth renaming.
Test(folder, a_kill_at_any_moment_leaves_old_files_or_new_ones_or_a_folder_that_is_refused)
{
    g_autofree char *folder = scratch_folder();
    g_free(write_file(folder, "killer.c",
                      "#define _GNU_SOURCE\n#include <signal.h>\n#include <stdio.h>\n#include <stdlib.h>\n"
                      "#include <sys/syscall.h>\n#include <unistd.h>\n"
                      "int renameat(int a, const char *from, int b, const char *to) {\n"
                      "    static int count;\n"
                      "    if (++count == atoi(getenv(\"NTH\"))) raise(SIGKILL);\n"
                      "    return syscall(SYS_renameat2, a, from, b, to, 0);\n}\n"));
    command_output_destroy(run_program(folder, WORDS("cc", "-shared", "-fPIC", "killer.c", "-o", "killer.so")));
    const char *program = BUILD_ROOT "/aicsim";
    int refusals = 0;
    for (int nth = 1; nth < 40; nth += 5) {
        run_into_out(folder, NULL);
        g_autofree char *setting = g_strdup_printf("NTH=%d", nth);
        command_output_destroy(
            run_program(folder, WORDS("env", "LD_PRELOAD=./killer.so", "ASAN_OPTIONS=verify_asan_link_order=0", setting,
                                      program, "run", STREAM_CASE, "--set", "blocks=1", "--out", "out")));
        g_autoptr(command_output) diff = run_command(folder, WORDS("diff", "out", "out"));
        g_autofree char *out = g_build_filename(folder, "out", NULL);
        aicsim_timeline *timeline = aicsim_timeline_open(out, NULL);
        if (diff->status == 0) {
            g_autoptr(cJSON) report = read_json(folder, "out/report.json");
            cr_assert_eq(aicsim_timeline_get_info(timeline)->core_count, json_number_at(report, "blocks"));
        } else {
            assert_contains(diff->err, "are incomplete");
            cr_assert_null(timeline);
            refusals++;
        }
        aicsim_timeline_destroy(timeline);
    }
    cr_assert_gt(refusals, 0);
}
