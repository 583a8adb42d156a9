// The syncs that the vendor's compiler inserts between tensor calls.
#include "tests/cpp/engine/syncs.h"

#include <criterion/criterion.h>

static double cycles_of(const char *entry, unsigned flags)
{
    float y[COUNT];
    g_autoptr(cJSON) report = run_syncs((entry_launch){.entry = entry, .flags = flags}, y);
    return json_number_at(report, "cycles");
}

static void assert_nothing_said(const cJSON *report)
{
    g_autofree char *shown = cJSON_Print(json_at(report, "findings"));
    cr_assert_eq(cJSON_GetArraySize(json_at(report, "findings")), 0, "%s", shown);
}

Test(auto_sync, orders_vector_calls_and_the_scalar_unit)
{
    float y[COUNT];
    g_autoptr(cJSON) report = run_syncs((entry_launch){.entry = "implied"}, y);
    assert_nothing_said(report);
    for (int i = 0; i < COUNT; i++) {
        cr_assert_eq(y[i], i == 0 ? 5 : (i + 1) * 4, "y[%d]", i);
    }
}

Test(auto_sync, takes_the_time_of_the_same_syncs_written_out_in_every_mode)
{
    double written_cycles = cycles_of("written_out", AICSIM_NO_AUTO_SYNC);
    cr_assert_eq(cycles_of("written_out", 0), written_cycles);
    cr_assert_eq(cycles_of("implied", 0), written_cycles);
    cr_assert_eq(cycles_of("implied", AICSIM_NO_CHECK | AICSIM_TIMING_ONLY), written_cycles);
    cr_assert_lt(cycles_of("implied", AICSIM_NO_AUTO_SYNC), written_cycles);
}

Test(auto_sync, can_be_turned_off)
{
    float y[COUNT];
    g_autoptr(cJSON) report = run_syncs((entry_launch){.entry = "implied", .flags = AICSIM_NO_AUTO_SYNC}, y);
    const cJSON *race = assert_finding(report, "race", "Abs on PIPE_V reads", SYNCS_FILE, "after the Adds");
    cr_assert_str_eq(json_text_at(race, "severity"), "error");
    assert_contains(json_text_at(race, "fix"), "PipeBarrier<PIPE_V>()");
}

Test(auto_sync, leaves_independent_calls_alone_and_forgets_none)
{
    float y[COUNT];
    g_autoptr(cJSON) with = run_syncs((entry_launch){.entry = "independent_rows"}, y);
    g_autoptr(cJSON) without = run_syncs((entry_launch){.entry = "independent_rows", .flags = AICSIM_NO_AUTO_SYNC}, y);
    assert_nothing_said(with);
    cr_assert_eq(json_number_at(with, "instructions"), json_number_at(without, "instructions") + 1);
}

Test(auto_sync, covers_gm_and_registers)
{
    float y[COUNT];
    g_autoptr(cJSON) memory = run_syncs((entry_launch){.entry = "reads_back"}, y);
    assert_nothing_said(memory);
    cr_assert(y[0] == 63 * 32 && y[1] == y[0] + 1);
    g_autoptr(cJSON) registers = run_syncs((entry_launch){.entry = "reads_a_register"}, y);
    assert_clean(registers);
    cr_assert_eq(y[0], 32);
}

Test(auto_sync, a_sync_written_where_one_would_be_inserted_is_not_needless)
{
    float y[COUNT];
    g_autoptr(cJSON) report = run_syncs((entry_launch){.entry = "cautious"}, y);
    assert_nothing_said(report);
}

Test(auto_sync, is_in_doubt_for_an_intrinsic_and_absent_for_the_c_api)
{
    float y[COUNT];
    g_autoptr(cJSON) raw = run_syncs((entry_launch){.entry = "through_an_intrinsic"}, y);
    g_autoptr(cJSON) c_api = run_syncs((entry_launch){.entry = "through_the_c_api"}, y);
    const cJSON *doubt = assert_finding(raw, "race", "only between tensor calls", SYNCS_FILE, "a raw call");
    const cJSON *race = assert_finding(c_api, "race", "asc_abs on PIPE_V reads", SYNCS_FILE, "a call of the C API");
    cr_assert_str_eq(json_text_at(doubt, "severity"), "warning");
    cr_assert_str_eq(json_text_at(race, "severity"), "error");
}

Test(auto_sync, is_in_doubt_for_a_plain_pointer)
{
    float y[COUNT];
    g_autoptr(cJSON) report = run_syncs((entry_launch){.entry = "through_a_pointer"}, y);
    assert_finding(report, "race", "only between tensor calls", SYNCS_FILE, "a plain pointer");
    cr_assert_str_eq(json_text_at(report, "status"), "ok");
}

Test(auto_sync, is_shown_as_inserted_unless_the_option_turns_it_off)
{
    g_autofree char *folder = scratch_folder();
    g_free(write_file(folder, "case.json",
                      "{\"kernel\": \"" SOURCE_ROOT "/tests/cpp/" SYNCS_FILE "\", \"entry\": \"implied\", \"args\": ["
                      "{\"name\": \"x\", \"dtype\": \"fp32\", \"shape\": [64], \"fill\": 1},"
                      "{\"name\": \"y\", \"dtype\": \"fp32\", \"shape\": [64], \"output\": true}]}"));
    g_autoptr(command_output) on = run_command(folder, WORDS("run", "case.json", "--out", "on"));
    g_autoptr(command_output) off =
        run_command(folder, WORDS("run", "case.json", "--out", "off", "--auto-sync", "off"));
    cr_assert(on->status == 0 && off->status == 1);
    g_autofree char *with = read_file(folder, "on/trace.json");
    g_autofree char *without = read_file(folder, "off/trace.json");
    assert_contains(with, "inserted PipeBarrier");
    assert_contains(with, "inserted WaitFlag");
    cr_assert_null(strstr(without, "inserted"));
}

Test(auto_sync, a_case_can_turn_it_off_and_an_option_on_again)
{
    float y[COUNT];
    entry_launch launch = {.entry = "implied", .case_keys = "'auto_sync': false"};
    g_autoptr(cJSON) off = run_syncs(launch, y);
    launch.flags = AICSIM_AUTO_SYNC;
    g_autoptr(cJSON) on = run_syncs(launch, y);
    cr_assert_not_null(finding_of_kind(off, "race"));
    assert_nothing_said(on);
}
