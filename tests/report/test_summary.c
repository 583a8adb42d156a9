#include "tests/report/stream.h"

#include <criterion/criterion.h>
#include <string.h>

enum { SCREEN_LINES = 45 };

static void assert_fits(const char *summary, int columns)
{
    g_auto(GStrv) lines = g_strsplit(summary, "\n", -1);
    cr_assert_leq(g_strv_length(lines), SCREEN_LINES, "%s", summary);
    for (char **line = lines; *line; line++) {
        cr_assert_leq(g_utf8_strlen(*line, -1), columns, "%s", *line);
    }
    cr_assert_null(strchr(summary, '\033'));
}

Test(summary, fits_one_screen_and_has_every_part)
{
    g_autoptr(aicsim_result) result = run_case("matmul", WORDS("m=512", "n=512", "k=512"), 0);
    g_autofree char *time = g_strdup_printf("Time      %.2f us", aicsim_result_task_us(result));
    const char *parts[] = {"PASSED", time,   "  MTE2 ", "  MTE1 ",  "  M ", "  FIX ",  "█",
                           "│",      "L0C ", "Traffic", "Roofline", "Path", "Verdict", "0 of 262144 wrong"};
    for (int columns = 80; columns <= 160; columns += 40) {
        g_autofree char *summary = aicsim_result_summary(result, columns, false);
        assert_fits(summary, columns);
        for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
            assert_contains(summary, parts[i]);
        }
    }
    g_autofree char *coloured = aicsim_result_summary(result, 100, true);
    assert_contains(coloured, "\033[");
}

Test(summary, a_long_list_is_cut_short)
{
    g_autoptr(aicsim_result) result = run_case("concat/concat_128_inputs_float32", NULL, AICSIM_TIMING_ONLY);
    g_autofree char *summary = aicsim_result_summary(result, 80, false);
    assert_fits(summary, 80);
    assert_contains(summary, "],…+127]");
}

// The kernel makes 3 everywhere.
Test(summary, a_mismatch_shows_the_count_and_the_worst_elements_first)
{
    enum { COUNT = STREAM_BLOCKS * STREAM_TILES * STREAM_TILE_BYTES / sizeof(float) };
    g_autofree float *golden = g_new(float, COUNT);
    for (int i = 0; i < COUNT; i++) {
        golden[i] = 3;
    }
    golden[77] = 4;
    golden[90001] = 103;
    g_autofree char *folder = scratch_folder();
    g_autofree char *path = g_build_filename(folder, "golden.bin", NULL);
    cr_assert(g_file_set_contents(path, (const char *)golden, COUNT * sizeof(float), NULL));
    g_autoptr(command_output) output =
        run_command(folder, WORDS("run", STREAM_CASE, "--expect", "y=golden.bin", "--out", "out"));
    cr_assert_eq(output->status, 1);
    assert_contains(output->out, "MISMATCH");
    assert_contains(output->out, "2 of 131072 wrong");
    assert_contains(output->out, "[90001]");
    assert_contains(strstr(output->out, "[90001]"), "[77]");

    g_autoptr(cJSON) report = read_json(folder, "out/report.json");
    const cJSON *worst = json_at(report, "outputs.0.worst.0");
    cr_assert_eq(json_number_at(worst, "index"), 90001);
    cr_assert_eq(json_number_at(worst, "got"), 3);
    cr_assert_eq(json_number_at(worst, "want"), 103);
}

Test(summary, an_output_with_no_reference_has_not_passed)
{
    g_autoptr(aicsim_result) result = run_case(STREAM_CASE, NULL, 0);
    g_autofree char *summary = aicsim_result_summary(result, 100, false);
    assert_contains(summary, "unchecked");
    cr_assert_null(strstr(summary, "PASSED"));
}

Test(summary, a_stopped_run_claims_no_chip_and_no_clock)
{
    g_autoptr(aicsim_result) result = aicsim_result_stopped(true, "time ran out\033[2J");
    g_autofree char *summary = aicsim_result_summary(result, 80, false);
    assert_fits(summary, 80);
    assert_contains(summary, "time ran out");
    cr_assert(!strstr(summary, "null") && !strstr(summary, "MHz"), "%s", summary);
    g_autoptr(cJSON) report = report_of(result);
    cr_assert_str_eq(json_text_at(report, "findings.0.kind"), "timeout");
    cr_assert(!json_at(report, "clock_mhz") && !json_at(report, "task_us"));
}
