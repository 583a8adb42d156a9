#include "tests/cpp/support/entries.h"

#include <criterion/criterion.h>
#include <math.h>

static const char file[] = "queues/tensors.cpp";

Test(tensors, elements_are_read_and_written_within_bounds)
{
    int32_t x[9] = {1, 2, 3, 4, 5, 6, 7, 8, 9}, y[9] = {0};
    g_autoptr(cJSON) report = RUN_ENTRY(file, "reverse", IN(x), OUT(y), SCALAR(8));
    cr_assert_arr_eq(y, ((int32_t[]){8, 7, 6, 5, 4, 3, 2, 1, 0}), sizeof y);
    g_autoptr(cJSON) beyond = RUN_ENTRY(file, "reverse", IN(x), OUT(y), SCALAR(9));
    assert_finding(beyond, "bounds", "of staged", file, "fills staged");
}

Test(tensors, a_shape_has_at_most_eight_dimensions)
{
    uint32_t x[9] = {0};
    g_autoptr(cJSON) report = RUN_ENTRY(file, "long_shape", IN(x));
    assert_finding(report, "range", "at most 8 dimensions", file, "ShapeInfo shape(9");
}

Test(tensors, an_allocator_packs_tensors_and_names_them)
{
    uint32_t facts[5] = {0};
    g_autoptr(cJSON) report = RUN_ENTRY(file, "allocates", OUT(facts), SCALAR(7));
    cr_assert_arr_eq(facts, ((uint32_t[]){32, 32, 168, 192, 64}), sizeof facts);
    g_autoptr(cJSON) beyond = RUN_ENTRY(file, "allocates", OUT(facts), SCALAR(8));
    assert_finding(beyond, "bounds", "of last", file, "writes last");
}

Test(tensors, a_scalar_cast_rounds_as_its_mode_says)
{
    const float x[] = {2.5F, -2.5F, 3.5F, -0.25F, 1.0001F, 2047.9F};
    const int32_t odd_halves[] = {0x4100, 0xc100, 0x4300, 0xb400, 0x3c01, 0x67ff};
    int32_t y[G_N_ELEMENTS(x)][5] = {0};
    g_autoptr(cJSON) report = RUN_ENTRY(file, "rounds", IN(x), OUT(y), SCALAR(G_N_ELEMENTS(x)));
    for (size_t i = 0; i < G_N_ELEMENTS(x); i++) {
        int32_t expected[] = {rintf(x[i]), roundf(x[i]), floorf(x[i]), ceilf(x[i]), odd_halves[i]};
        cr_assert_arr_eq(y[i], expected, sizeof expected, "%g", x[i]);
    }
}

Test(tensors, printing_goes_by_the_values_types_and_the_shape)
{
    int32_t x[] = {1, 2, 3, 4, 5};
    g_autoptr(cJSON) report = RUN_ENTRY(file, "prints", IN(x));
    const char *printed = json_text_at(report, "printed");
    assert_contains(printed, "1099511627776   7 1.500000 100% done\n7 8 61\n0 1\n");
    assert_contains(printed, "[[1,2,3],\n[4,5,-]]\n");
    assert_contains(printed, "dump_size=2\n[4, 5]\n");
}

Test(tensors, cores_meet_between_a_fill_and_their_atomic_adds)
{
    int32_t total[3000] = {0};
    g_autoptr(cJSON) report = LAUNCH_ENTRY(((entry_launch){file, "adds_up", .blocks = 3}), OUT(total));
    assert_clean(report);
    cr_assert(total[7] == 106 && total[8] == 100 && total[2998] == 100 && total[2999] == 0);
    cr_assert_str_eq(json_text_at(report, "printed"), "106");
}

Test(tensors, a_list_gives_each_tensors_shape_and_address)
{
    const uint64_t words[] = {56, 2, 3, 4, 2 | UINT64_C(1) << 32, 5, 6, 1000, 2000};
    g_autoptr(cJSON) report = RUN_ENTRY(file, "lists", IN(words), SCALAR(1));
    cr_assert_str_eq(json_text_at(report, "printed"), "2 6 30 2000");
    g_autoptr(cJSON) beyond = RUN_ENTRY(file, "lists", IN(words), SCALAR(2));
    assert_finding(beyond, "bounds", "tensor 2 of a list of 2", file, "picks a tensor");
}

Test(tensors, a_queue_in_co2_is_an_error_only_if_it_is_used)
{
    float y[1] = {0};
    g_autoptr(cJSON) unused = RUN_ENTRY(file, "old_queue", OUT(y), SCALAR(0));
    assert_finding(unused, "unsupported", "CO2 is no on-chip memory", file, "for an older chip");
    cr_assert_str_eq(json_text_at(unused, "status"), "ok");
    cr_assert_eq(y[0], 7);
    g_autoptr(cJSON) used = RUN_ENTRY(file, "old_queue", OUT(y), SCALAR(1));
    cr_assert_str_eq(json_text_at(used, "status"), "fault");
}
