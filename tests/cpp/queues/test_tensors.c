#include "tests/cpp/support/entries.h"

#include <criterion/criterion.h>

static const char file[] = "queues/tensors.cpp";

Test(tensors, elements_are_read_and_written_within_bounds)
{
    int32_t x[9] = {1, 2, 3, 4, 5, 6, 7, 8, 9}, y[9] = {0};
    g_autoptr(cJSON) report = RUN_ENTRY(file, "reverse", IN(x), OUT(y), SCALAR(8));
    cr_assert_arr_eq(y, ((int32_t[]){8, 7, 6, 5, 4, 3, 2, 1, 0}), sizeof y);
    g_autoptr(cJSON) beyond = RUN_ENTRY(file, "reverse", IN(x), OUT(y), SCALAR(9));
    assert_finding(beyond, "bounds", "", file, "fills staged");
}

Test(tensors, a_shape_has_at_most_eight_dimensions)
{
    uint32_t x[9] = {0};
    g_autoptr(cJSON) report = RUN_ENTRY(file, "long_shape", IN(x));
    assert_finding(report, "range", "at most 8 dimensions", file, "ShapeInfo shape(9");
}
