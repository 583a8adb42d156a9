// What the output of kernel generators needs: undocumented calls, room for its own names, and its kind of launch.
#include "tests/cpp/support/entries.h"

#include <criterion/criterion.h>

#define KERNELS "libraries/generated.cpp"

Test(generated, names_declared_before_our_headers_do_not_clash)
{
    int y[1] = {0};
    g_autoptr(cJSON) report = RUN_ENTRY(KERNELS, "own_names", OUT(y));
    cr_expect_eq(y[0], 127);
}

Test(generated, vector_impl_calls_take_pointers)
{
    float x[16][16], y[2][16][16] = {0};
    for (int i = 0; i < 256; i++) {
        x[i / 16][i % 16] = (float)i;
    }
    g_autoptr(cJSON) report = RUN_ENTRY(KERNELS, "vector_impl_calls", IN(x), OUT(y));
    assert_clean(report);
    for (int i = 0; i < 256; i++) {
        cr_assert(y[0][i % 16][i / 16] == i && y[1][i / 16][i % 16] == i, "element %d", i);
    }
}

Test(generated, cube_impl_calls_multiply)
{
    _Float16 a[16][16], b[16][16];
    float c[16][16] = {0};
    for (int i = 0; i < 256; i++) {
        a[i / 16][i % 16] = (_Float16)(i % 7);
        b[i / 16][i % 16] = (_Float16)(i % 11 - 5);
    }
    g_autoptr(cJSON) report = RUN_ENTRY(KERNELS, "cube_impl_calls", IN(a), IN(b), OUT(c));
    assert_clean(report);
    for (int i = 0; i < 256; i++) {
        float sum = 0;
        for (int k = 0; k < 16; k++) {
            sum += (float)a[i / 16][k] * (float)b[i % 16][k];
        }
        cr_assert_eq(c[i / 16][i % 16], sum, "element %d", i);
    }
}

static int vector_cores_of_two_blocks(const char *entry)
{
    int y[4][8] = {0};
    g_autoptr(cJSON) report = LAUNCH_ENTRY(((entry_launch){KERNELS, entry, .blocks = 2}), OUT(y));
    return y[0][0] + y[1][0] + y[2][0] + y[3][0];
}

Test(generated, vector_code_that_counts_on_two_cores_a_block_gets_them)
{
    cr_expect_eq(vector_cores_of_two_blocks("counts_on_two_vector_cores"), 4);
    cr_expect_eq(vector_cores_of_two_blocks("asks_how_many_vector_cores"), 2);
}
