// A poll of GM orders what follows it, for the checker and on the clock.
#include "tests/cpp/support/entries.h"

#include <criterion/criterion.h>
#include <string.h>

#define POLLS_FILE "engine/polls.cpp"

// As in polls.cpp.
enum { ROW = 16, ROWS = 5, WORK_CYCLES = 20000 };
typedef enum { NONE, LATE_POLLER, NO_BARRIER, NO_LOOP, NO_MARK, NO_DROP, NO_FLUSH } slip;

static int32_t data[ROWS][ROW];

static cJSON *relay(const char *entry, int blocks, int first, slip made, unsigned flags)
{
    static const int32_t marks[512];
    memset(data, 0, sizeof data);
    return LAUNCH_ENTRY(((entry_launch){POLLS_FILE, entry, blocks, .flags = flags}), OUT(data), IN(marks),
                        SCALAR(first), SCALAR(made));
}

// Launching and a hand-over take some thousand cycles, which is well below one step.
static void assert_steps_in_a_row(const cJSON *report, int steps)
{
    assert_clean(report);
    cr_assert_eq((int)json_number_at(report, "cycles") / WORK_CYCLES, steps, "%.0f", json_number_at(report, "cycles"));
}

static void assert_hands_over(const char *entry)
{
    for (int first = 0; first < 2; first++) {
        g_autoptr(cJSON) report = relay(entry, 2, first, NONE, 0);
        assert_steps_in_a_row(report, 2);
        cr_assert_eq(data[2][0], 2);
        g_autoptr(cJSON) bare = relay(entry, 2, first, NONE, AICSIM_NO_CHECK | AICSIM_TIMING_ONLY);
        cr_assert_eq(json_number_at(bare, "cycles"), json_number_at(report, "cycles"));
        g_autoptr(cJSON) at_first_try = relay(entry, 2, first, LATE_POLLER, 0);
        assert_steps_in_a_row(at_first_try, 4);
    }
}

Test(polling, through_a_copy)
{
    assert_hands_over("by_copy");
}

Test(polling, through_the_scalar_cache)
{
    assert_hands_over("by_scalar");
}

Test(polling, with_a_first_try_apart_and_a_limit)
{
    assert_hands_over("with_a_limit");
}

Test(polling, a_mark_tells_only_of_stores_that_had_ended)
{
    g_autoptr(cJSON) report = relay("by_copy", 2, 0, NO_BARRIER, 0);
    assert_finding(report, "race", "read after write", POLLS_FILE, "takes the row");
}

Test(polling, one_look_is_a_race)
{
    g_autoptr(cJSON) report = relay("by_copy", 2, 0, NO_LOOP, 0);
    assert_finding(report, "race", "read after write", POLLS_FILE, "looks once");
}

Test(polling, the_cache_must_be_dropped_and_flushed)
{
    g_autoptr(cJSON) not_dropped = relay("by_scalar", 2, 0, NO_DROP, 0);
    g_autoptr(cJSON) not_flushed = relay("by_scalar", 2, 0, NO_FLUSH, 0);
    assert_finding(not_dropped, "coherence", "may read old values", POLLS_FILE, "polls through the cache");
    assert_finding(not_flushed, "coherence", "stays in the cache of aiv(0)", POLLS_FILE, "raises the mark");
}

Test(polling, an_endless_poll_is_a_deadlock_that_names_both_cores)
{
    g_autoptr(cJSON) report = relay("by_copy", 2, 0, NO_MARK, AICSIM_NO_CHECK);
    const cJSON *found = assert_finding(report, "deadlock", "aiv(1) polls bytes 0 to 31", POLLS_FILE, "polls a copy");
    assert_contains(json_text_at(found, "message"), "aiv(0) (finished)");
}

Test(polling, the_calls_that_pass_a_turn_from_core_to_core)
{
    static const char *const entries[] = {"events", "all_cores", "in_turn"};
    for (size_t i = 0; i < G_N_ELEMENTS(entries); i++) {
        g_autoptr(cJSON) report = relay(entries[i], 4, 0, NONE, 0);
        assert_steps_in_a_row(report, 4);
        cr_assert_eq(data[4][ROW - 1], 4, "%s", entries[i]);
    }
}

Test(polling, a_group_barrier_lets_its_waiters_go_together)
{
    g_autoptr(cJSON) report = relay("groups", 4, 0, NONE, 0);
    assert_steps_in_a_row(report, 2);
    cr_assert(data[2][0] == 2 && data[3][0] == 2 && data[4][0] == 2);
}

Test(polling, cube_cores_serve_the_messages_of_vector_cores)
{
    g_autoptr(cJSON) report = relay("messages", 2, 0, NONE, 0);
    assert_clean(report);
    for (int row = 1; row < ROWS; row++) {
        cr_assert_eq(data[row][0], 1 + 2 + 3 + 4 + 5 + 6);
    }
}

Test(polling, cores_that_clear_one_buffer_before_they_meet_draw_only_a_warning)
{
    g_autoptr(cJSON) report = relay("all_clear", 4, 0, NONE, 0);
    assert_finding(report, "race", "harmless if all cores fill in the same value", POLLS_FILE, "on every core");
    cr_assert_str_eq(json_text_at(report, "status"), "ok");
    cr_assert_null(finding_of_kind(report, "flag"));
}
