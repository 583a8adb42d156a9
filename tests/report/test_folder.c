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
