// Sets of bytes, against an array of booleans.
#include "sim/exec/spans.h"

#include <criterion/criterion.h>

enum { SIZE_BYTES = 48, STEP_COUNT = 2000 };

static byte_range random_range(GRand *random)
{
    int begin = g_rand_int_range(random, 0, SIZE_BYTES);
    return (byte_range){begin, g_rand_int_range(random, begin, SIZE_BYTES + 1)};
}

// The end of the run of bytes from `byte` on that have this value.
static uint64_t end_of_run(const bool *is_in, uint64_t byte, uint64_t end, bool value)
{
    while (byte < end && is_in[byte] == value) {
        byte++;
    }
    return byte;
}

static void assert_holds(const GArray *spans, const bool *is_in)
{
    uint64_t end = 0;
    for (guint i = 0; i < spans->len; i++) {
        byte_range next = g_array_index(spans, byte_range, i);
        uint64_t begin = end_of_run(is_in, end, SIZE_BYTES, false);
        end = end_of_run(is_in, begin, SIZE_BYTES, true);
        cr_assert(begin < end && next.begin == begin && next.end == end);
    }
    cr_assert_eq(end_of_run(is_in, end, SIZE_BYTES, false), SIZE_BYTES);
}

Test(spans, follow_random_changes_and_tell_the_first_gap)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(22);
    g_autoptr(GArray) spans = spans_new();
    bool is_in[SIZE_BYTES] = {false};
    for (int step = 0; step < STEP_COUNT; step++) {
        byte_range changed = random_range(random);
        bool adds = g_rand_boolean(random);
        (adds ? spans_add : spans_remove)(spans, changed);
        for (uint64_t byte = changed.begin; byte < changed.end; byte++) {
            is_in[byte] = adds;
        }
        assert_holds(spans, is_in);

        byte_range asked = random_range(random), gap = spans_first_gap(spans, asked);
        uint64_t begin = end_of_run(is_in, asked.begin, asked.end, true);
        if (begin == asked.end) {
            cr_assert_leq(gap.end, gap.begin);
        } else {
            cr_assert(gap.begin == begin && gap.end == end_of_run(is_in, begin, asked.end, false));
        }
    }
}
