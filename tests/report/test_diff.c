#include "tests/report/stream.h"

#include <criterion/criterion.h>
#include <string.h>

Test(diff, shows_what_changed_and_no_more)
{
    g_autofree char *slow = folder_of_case(STREAM_CASE, WORDS("slots=1"));
    g_autofree char *fast = folder_of_case(STREAM_CASE, WORDS("tiles=8"));
    g_autoptr(cJSON) a = read_json(slow, "report.json");
    g_autoptr(cJSON) b = read_json(fast, "report.json");
    g_autoptr(command_output) output = run_command(NULL, WORDS("diff", slow, fast, "--json"));
    g_autoptr(cJSON) diff = cJSON_Parse(output->out);
    cr_assert_eq(cJSON_GetArraySize(json_at(diff, "params")), 2);
    cr_assert_eq(json_number_at(diff, "params.slots.a"), 1);
    cr_assert_eq(json_number_at(diff, "params.tiles.b"), 8);
    cr_assert_float_eq(json_number_at(diff, "speedup"), json_number_at(a, "task_us") / json_number_at(b, "task_us"),
                       1e-9);
    cr_assert_eq(json_number_at(diff, "pipes_us.aiv_mte2_time.b"), json_number_at(b, "pipes_us.aiv_mte2_time"));
    cr_assert_eq(json_number_at(diff, "traffic_bytes.GM_to_UB.b"), STREAM_BLOCKS * 8 * STREAM_TILE_BYTES);
    cr_assert_str_eq(json_text_at(diff, "lines_us.0.a_at"), "stream.c:20");

    g_autoptr(command_output) table = run_command(NULL, WORDS("diff", slow, fast));
    assert_contains(table->out, "times as fast as A");
    assert_contains(strstr(table->out, "GM_to_UB"), "-50.0%");
    g_autoptr(command_output) same = run_command(NULL, WORDS("diff", slow, slow));
    assert_contains(same->out, "the same time");
    cr_assert_null(strstr(same->out, "Params"));
}

Test(diff, a_run_that_did_not_finish_has_no_time_to_compare)
{
    g_autofree char *sound = folder_of_case(STREAM_CASE, NULL);
    g_autofree char *broken = folder_of_case(STREAM_CASE, WORDS("n=4096"));
    g_autoptr(command_output) output = run_command(NULL, WORDS("diff", sound, broken));
    assert_contains(output->out, "cannot be compared");
    assert_contains(output->out, "bounds");
}

Test(diff, refuses_what_is_not_a_result)
{
    g_autofree char *folder = scratch_folder();
    const char *const refused[][2] = {
        {"{\"status\": \"ok\", \"findi", "line 1"}, {"{}", "not the result of a run"}, {"{\"format\": 99}", "99"}};
    for (size_t i = 0; i < G_N_ELEMENTS(refused); i++) {
        g_free(write_file(folder, "a/report.json", refused[i][0]));
        g_autoptr(command_output) output = run_command(folder, WORDS("diff", "a", "a"));
        cr_assert_eq(output->status, 2);
        assert_contains(output->err, "a/report.json");
        assert_contains(output->err, refused[i][1]);
    }
}

Test(diff, a_wrong_run_is_not_simply_called_faster)
{
    g_autofree char *folder = scratch_folder();
    g_free(write_file(folder, "a.json", "{\"status\": \"ok\", \"findings\": [], \"task_us\": 8}"));
    g_free(write_file(folder, "b.json", "{\"status\": \"mismatch\", \"findings\": [], \"task_us\": 4}"));
    g_autoptr(command_output) output = run_command(folder, WORDS("diff", "a.json", "b.json"));
    assert_contains(output->out, "but B ended in a mismatch");
}
