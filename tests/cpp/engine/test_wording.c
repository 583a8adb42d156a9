// Findings name the calls that the kernel's author wrote, and advise calls of the same API.
#include "tests/cpp/engine/syncs.h"

#include <criterion/criterion.h>

static void assert_worded(const char *entry, const char *kind, const char *message, const char *marker, const char *fix)
{
    float y[COUNT];
    g_autoptr(cJSON) report = run_syncs((entry_launch){.entry = entry}, y);
    assert_contains(json_text_at(assert_finding(report, kind, message, SYNCS_FILE, marker), "fix"), fix);
    g_autofree char *shown = cJSON_Print(report);
    cr_assert_null(strstr(shown, "asc_"), "%s", shown);
}

Test(wording, a_race)
{
    assert_worded("skips_the_queue", "race", "while DataCopy on PIPE_MTE2 may still be writing",
                  "before the copy has ended", "SetFlag<HardEvent::MTE2_V>(id) and WaitFlag<HardEvent::MTE2_V>(id)");
}

Test(wording, a_deadlock)
{
    assert_worded("waits_in_vain", "deadlock", "can never end", "never set", "SetFlag<HardEvent::V_MTE2>(EVENT_ID1)");
}

Test(wording, intrinsics)
{
    assert_worded("only_intrinsics", "deadlock", "can never end", "a raw wait",
                  "set_flag(PIPE_V, PIPE_MTE2, EVENT_ID1)");
}

Test(wording, a_needless_barrier)
{
    assert_worded("bars_nothing", "needless-sync", "PIPE_V barrier", "between independent calls", "remove it");
}

Test(wording, a_scalar_access)
{
    assert_worded("overruns", "bounds", "SetValue writes bytes 256 to 259", "one too far", "check the offset");
}
