#include "tests/cpp/support/entries.h"

#include <criterion/criterion.h>

enum { COUNT = 8 * 64, STYLE_COUNT = 8, MANY_LAYOUTS = 5 };

static const char file[] = "queues/queues.cpp";

// Runs an entry that must make y twice x.
static void assert_doubles(const char *entry, int blocks, int choice)
{
    int32_t x[COUNT], y[COUNT] = {0};
    for (int i = 0; i < COUNT; i++) {
        x[i] = i + 1;
    }
    g_autoptr(cJSON) report =
        LAUNCH_ENTRY(((entry_launch){file, entry, .blocks = blocks}), IN(x), OUT(y), SCALAR(choice));
    assert_clean(report);
    cr_assert(choice == MANY_LAYOUTS || !finding_of_kind(report, "needless-sync"), "%s %d", entry, choice);
    for (int i = 0; i < COUNT; i++) {
        cr_assert_eq(y[i], 2 * (i + 1), "%s %d: element %d is %d", entry, choice, i, y[i]);
    }
}

Test(queues, a_pipeline_is_clean_with_any_number_of_slots)
{
    const int slot_counts[] = {1, 2, 3, 8};
    for (size_t i = 0; i < G_N_ELEMENTS(slot_counts); i++) {
        assert_doubles("doubles", 1, slot_counts[i]);
    }
    assert_doubles("doubles", 3, 2);
}

Test(queues, what_is_sound_on_a_card_draws_no_finding)
{
    for (int style = 0; style < STYLE_COUNT; style++) {
        assert_doubles("styles", 1, style);
    }
}

Test(queues, each_mistake_is_a_finding_at_its_line)
{
    static const struct {
        const char *kind, *severity, *text, *line, *other_line;
    } expected[] = {
        {"capacity", "error", "UB: in 512 + out 256 + spare[0] 204800 = 205568 bytes", "does not fit", NULL},
        {"queue", "error", "no free slot in in: a FreeTensor is missing", "a third slot", "queues x"},
        {"queue", "error", "DeQue of out, but the queue is empty", "nothing was queued", NULL},
        {"queue", "warning", "Add reads a tensor of in between EnQue and DeQue", "before DeQue", "queues x"},
        {"queue", "warning", "Add reads a tensor of in after FreeTensor", "after FreeTensor", "frees x"},
        {"bounds", "error", "of in in UB, which has 256", "into the next slot", NULL},
        {"queue", "error", "EnQue on a full queue", "deeper than 1", "queues x"},
        {"queue", "error", "a queue that has no slots", "// no InitBuffer", NULL},
        {"queue", "warning", "a tensor of out that is free already", "// twice", NULL},
        {"queue", "warning", "a queue between other pipes", "to another queue", NULL},
        {"flag", "error", "id 0", "the queue has this id", "queues x"},
        {"queue", "error", "waits for another flag", "// other pipes", "queues x"},
        {"capacity", "error", "96 bytes of a TBufPool that has 64 left", "beyond the pool", NULL},
        {"bounds", "error", "a TBuf that had no InitBuffer", "has no bytes", NULL},
        {"queue", "error", "only 8 event ids", "one id too many", NULL},
        {"queue", "error", "not one that this queue gave out", "// no slot", NULL},
        {"queue", "error", "in a queue already", "already queued", "queues x"},
        {"queue", "warning", "still in its queue", "still queued", "queues x"},
        {"queue", "warning", "after it was freed", "queued when free", NULL},
        {"queue", "warning", "still in its queue at the end", "queues x", NULL},
    };
    int32_t x[COUNT] = {0}, y[COUNT] = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(expected); i++) {
        entry_launch launch = {file, "mistakes", .flags = AICSIM_NO_CHECK};
        g_autoptr(cJSON) report = LAUNCH_ENTRY(launch, IN(x), OUT(y), SCALAR(i));
        const cJSON *finding = assert_finding(report, expected[i].kind, expected[i].text, file, expected[i].line);
        cr_assert_str_eq(json_text_at(finding, "severity"), expected[i].severity, "mistake %zu", i);
        if (expected[i].other_line) {
            assert_finding(report, expected[i].kind, expected[i].text, file, expected[i].other_line);
        }
    }
}

// A cube core's TPipe holds ids 0 to 2 from M to MTE1, and the freed slot holds one more.
Test(queues, a_queue_has_flags_only_on_its_own_kind_of_core)
{
    int32_t ids[3][16] = {0};
    g_autoptr(cJSON) report = RUN_ENTRY(file, "both_kinds", OUT(ids));
    assert_clean(report);
    cr_assert(ids[0][0] == 1 && ids[1][0] == 1 && ids[2][0] == 4);
}
