// Each piece of advice is given to a kernel that has the habit and not to one that has been cured, which is faster.
#include "tests/report/stream.h"

#include <criterion/criterion.h>

#define LARGE_TENSORS "n=16777216"

static void assert_advice(const char *kind, const char *const *habit, const char *const *cure, const char *figure)
{
    g_autoptr(cJSON) before = report_of_stream(habit);
    g_autoptr(cJSON) after = report_of_stream(cure);
    assert_cured(kind, figure, before, after);
}

Test(advice, short_bursts)
{
    assert_advice("short-bursts", WORDS(LARGE_TENSORS, "rows=256", "row_bytes=64", "gap_bytes=448"),
                  WORDS(LARGE_TENSORS, "rows=32", "row_bytes=512", "gap_bytes=512"), "stream.c:20 average 64 bytes");
}

// Rows 544 bytes apart start on a sector once in four.
Test(advice, unaligned_bursts)
{
    assert_advice("unaligned-bursts", WORDS(LARGE_TENSORS, "rows=32", "row_bytes=512", "gap_bytes=32"),
                  WORDS(LARGE_TENSORS, "rows=32", "row_bytes=512", "gap_bytes=512"),
                  "75% of the bursts at stream.c:20");
}

Test(advice, small_copies)
{
    assert_advice("small-copies", WORDS("row_bytes=512", "tiles=512"), NULL, "move 512 bytes each");
}

Test(advice, no_overlap)
{
    assert_advice("no-overlap", WORDS(LARGE_TENSORS, "slots=1", "repeats=32", "tiles=64"),
                  WORDS(LARGE_TENSORS, "repeats=32", "tiles=64"), "PIPE_V is held");
}

Test(advice, idle_cores)
{
    assert_advice("idle-cores", WORDS(LARGE_TENSORS, "blocks=4", "tiles=192"), WORDS(LARGE_TENSORS, "blocks=48"),
                  "4 of the chip's 48 vector cores");
}

Test(advice, imbalance)
{
    assert_advice("imbalance", WORDS(LARGE_TENSORS, "blocks=48", "tiles=14", "extra=96"),
                  WORDS(LARGE_TENSORS, "blocks=48"), "over 48 cores");
}

Test(advice, a_needless_barrier)
{
    assert_advice("needless-barrier", WORDS("barriers=1"), NULL, "stream.c:34");
}

Test(advice, bank_conflicts)
{
    g_autoptr(cJSON) before = report_of_stream(WORDS("stride=16", "repeats=8"));
    g_autoptr(cJSON) padded = report_of_stream(WORDS("stride=17", "repeats=8"));
    g_autoptr(cJSON) dense = report_of_stream(WORDS("repeats=8"));
    assert_cured("bank-conflicts", "stream.c:24 is UB bank conflicts within in: pad its rows by 32 bytes", before,
                 dense);
    assert_saves(advice_of_kind(before, "bank-conflicts"), before, padded);
}

Test(advice, too_many_cores_for_the_work)
{
    assert_advice("launch", WORDS("blocks=48", "tiles=1", "row_bytes=256"),
                  WORDS("blocks=1", "tiles=1", "row_bytes=12288"), "fewer cores");
}

static void assert_bound(const char *bound, const char *name, const char *const *settings)
{
    g_autoptr(cJSON) report = report_of_case(name, settings, AICSIM_TIMING_ONLY | AICSIM_NO_CHECK);
    cr_assert_str_eq(json_text_at(report, "explain.bound"), bound, "%s", json_text_at(report, "explain.verdict"));
}

Test(advice, the_verdict_names_the_bound)
{
    assert_bound("launch", STREAM_CASE, WORDS("blocks=48", "tiles=1", "row_bytes=256"));
    assert_bound("latency", STREAM_CASE, WORDS("slots=1", "repeats=4"));
    assert_bound("pipe", STREAM_CASE, WORDS("repeats=64"));
    assert_bound("memory", "matmul", WORDS("m=16", "n=12288", "k=12288", "trans_b=true"));
    assert_bound("compute", "matmul", WORDS("m=3072", "n=2048", "k=2048", "dtype=fp32"));
}
