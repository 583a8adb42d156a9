#include "tests/cpp/support/entries.h"

#include <criterion/criterion.h>

enum { COUNT = 8 * 64 };

static const char file[] = "queues/queues.cpp";

// Runs an entry that must make y twice x, with no finding of any severity.
static void assert_doubles(const char *entry, int blocks, int choice)
{
    int32_t x[COUNT], y[COUNT] = {0};
    for (int i = 0; i < COUNT; i++) {
        x[i] = i + 1;
    }
    g_autoptr(cJSON) report =
        LAUNCH_ENTRY(((entry_launch){file, entry, .blocks = blocks}), IN(x), OUT(y), SCALAR(choice));
    assert_clean(report);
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
