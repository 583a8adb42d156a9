// The expected verdicts and codes are those of ACL's reference pages.
#include "tests/exec/marks.h"
#include "tests/support/harness.h"

#include <criterion/criterion.h>

#define STREAMS (SOURCE_ROOT "/tests/exec/streams.asc")

static void expect_race(const char *scene, const char *text, const char *later, const char *earlier)
{
    g_autoptr(command_output) output = run_command(NULL, WORDS("exec", STREAMS, "--json", "--", scene));
    g_autoptr(cJSON) report = cJSON_Parse(output->out);
    const cJSON *found = finding_of_kind(report, "race");
    cr_assert(found && output->status == 1, "%s: %s%s", scene, output->out, output->err);
    cr_expect_eq(cJSON_GetArraySize(json_at(report, "findings")), 1, "%s", output->err);
    assert_contains(json_text_at(found, "message"), text);
    cr_expect_eq(json_number_at(found, "locations.0.line"), marked_line("streams.asc", later), "%s", scene);
    cr_expect_eq(json_number_at(found, "locations.1.line"), marked_line("streams.asc", earlier), "%s", scene);
}

static void expect_sound(const char *scene, const char *printed)
{
    g_autoptr(command_output) output = run_command(NULL, WORDS("exec", STREAMS, "--", scene));
    cr_expect(output->status == 0 && !strstr(output->err, "warning:"), "%s: %s", scene, output->err);
    cr_expect_str_eq(output->out, printed, "%s: %s", scene, output->out);
}

static void expect_refusal(const char *scene, const char *printed, const char *text)
{
    g_autoptr(command_output) output = run_command(NULL, WORDS("exec", STREAMS, "--", scene));
    cr_expect(output->status == 1 && strstr(output->err, text), "%s: %s", scene, output->err);
    cr_expect_str_eq(output->out, printed, "%s: %s", scene, output->out);
}

Test(streams, a_conflict_with_queued_work_names_both_lines)
{
    expect_race("unwaited", "aclrtMemcpy reads bytes 0 to 1023 of y while twice may still be writing", "fetch",
                "launch");
    expect_race("free-in-flight", "aclrtFree frees bytes 0 to 1023 of x", "free", "launch");
    expect_race("overwrite", "bytes 16 to 31 of x while twice may still be reading", "memset", "launch");
    expect_race("two-streams", "twice on another stream", "second-launch", "launch");
    expect_race("upload-elsewhere", "aclrtMemcpyAsync on another stream may still be writing", "launch", "upload");
    expect_race("early-read", "the host code reads bytes 4 to 7 of pinned", "read", "download");
    expect_race("early-file", "the host code reads bytes 0 to 1023 of pinned", "fwrite", "download");
    expect_race("early-refill", "the host code writes bytes 0 to 1023 of pinned", "refill", "upload");
    expect_race("free-pinned", "aclrtFreeHost frees", "free-host", "upload");
    expect_race("force", "of y", "fetch", "launch");
    expect_race("event-too-soon", "of y", "download", "launch");
}

Test(streams, ordered_or_separate_work_draws_nothing)
{
    expect_sound("slack", "0 ");
    expect_sound("set-twice", "42 ");
    expect_sound("pageable", "42 ");
    expect_sound("chain", "42 ");
    expect_sound("apart", "1 ");
    expect_sound("atomics", "2 ");
    expect_sound("queries", "0 1 2 30 42 ");
}

Test(streams, calls_fail_where_a_cards_runtime_fails_them)
{
    expect_refusal("no-device", "107002 107002 ", "aclrtCreateStream comes while no device is set");
    expect_refusal("second-device", "0 107001 7 ", "aicsim has one card");
    expect_refusal("reset", "42 100000 ", "was destroyed by aclrtResetDevice");
    expect_refusal("kinds", "207000 100000 107000 100000 100000 0 ", "its pointers say from the host to the device");
    expect_refusal("events", "107006 0 107006 107000 0 ", "created without ACL_EVENT_SYNC");
    expect_refusal("codes", "507035 100000 507035 1 0 100000 0 100037 ", "past its end");
}

Test(streams, a_time_that_leaves_out_a_copy_says_so)
{
    g_autoptr(command_output) output = run_command(NULL, WORDS("exec", STREAMS, "--", "timed-copy"));
    cr_expect_eq(output->status, 0);
    assert_contains(output->err, "leaves out the copies");
}

Test(streams, one_missing_flag_is_one_finding)
{
    expect_refusal("hasty", "", "hasty: not safe on a card, 1 error");
}
