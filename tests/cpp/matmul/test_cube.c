// Matmul on a cube core, against the definition of a product.
#include "tests/cpp/matmul/products.h"

#include <criterion/criterion.h>

#define KERNELS "matmul/cube.cpp"

static void check(product *made, const char *entry, float factor)
{
    g_autoptr(cJSON) report = product_run(made, KERNELS, entry);
    assert_clean(report);
    assert_product(made, &made->c[0][0][0], factor, entry);
}

Test(cube, every_way_of_computing_gives_the_product)
{
    g_autofree product *made = product_create();
    for (const char *const *entry =
             WORDS("plain", "constant", "called_back", "step_by_step", "summed_in_l0c", "row_by_row");
         *entry; entry++) {
        check(made, *entry, 1);
    }
    check(made, "taking_turns", 5);
    made->tiling.stepKa = made->tiling.stepKb = 3;
    made->tiling.depthA1 = made->tiling.depthB1 = 6;
    check(made, "preloaded", 1);
    made->tiling.stepM = 3;
    made->tiling.depthA1 = 9;
    check(made, "three_by_three", 1);
}

static void put_nibble(uint8_t *bytes, int position, _Float16 value)
{
    bytes[position / 2] |= ((int)value & 15) << position % 2 * 4;
}

static void assert_integer_product(const product *made, const int32_t *c, const char *what)
{
    static float as_floats[M * N];
    for (int i = 0; i < M * N; i++) {
        as_floats[i] = (float)c[i];
    }
    assert_product(made, as_floats, 1, what);
}

Test(cube, int4_with_either_layout_of_b)
{
    g_autofree product *made = product_create();
    made->tiling.baseN = 64;
    for (int transposes = 0; transposes < 2; transposes++) {
        uint8_t a[M * K / 2] = {0}, b[K * N / 2] = {0};
        int32_t c[M * N] = {0};
        for (int i = 0; i < M * K; i++) {
            put_nibble(a, i, made->a[i / K][i % K]);
        }
        for (int i = 0; i < K * N; i++) {
            put_nibble(b, transposes ? i % N * K + i / N : i, made->b[i / N][i % N]);
        }
        g_autoptr(cJSON) report = RUN_ENTRY(KERNELS, "int4", IN(a), IN(b), OUT(c),
                                            IN_BYTES(&made->tiling, sizeof made->tiling), SCALAR(transposes));
        assert_clean(report);
        assert_integer_product(made, c, transposes ? "transposed" : "plain");
    }
}

// Of every four elements of a column of B, one of the first two stays and one of the last two.
Test(cube, sparse_b)
{
    g_autofree product *made = product_create();
    int8_t a[M][K], b[N][K / 2];
    uint8_t index[(K + 63) / 64][N][8] = {0};
    int32_t c[M * N] = {0};
    memset(made->expected, 0, sizeof made->expected);
    for (int i = 0; i < M * K; i++) {
        a[i / K][i % K] = (int8_t)made->a[i / K][i % K];
    }
    for (int i = 0; i < N * K / 2; i++) {
        int n = i / (K / 2), kept = i % (K / 2), k = 2 * kept + (n + kept / 3) % 2;
        b[n][kept] = (int8_t)made->b[k][n];
        index[kept / 32][n][kept % 32 / 4] |= (k % 4 - kept % 2) << kept % 4 * 2;
        for (int m = 0; m < M; m++) {
            made->expected[m][n] += (float)(a[m][k] * b[n][kept]);
        }
    }
    made->tiling.stepKb = 2;
    g_autoptr(cJSON) report =
        RUN_ENTRY(KERNELS, "sparse", IN(a), IN(b), OUT(c), IN_BYTES(&made->tiling, sizeof made->tiling), IN(index));
    assert_clean(report);
    assert_integer_product(made, c, "sparse");
}

Test(cube, an_illegal_tiling_names_the_rule_and_the_numbers)
{
    g_autofree product *made = product_create();
    made->tiling.baseM = 24;
    g_autoptr(cJSON) unaligned = product_run(made, KERNELS, "plain");
    assert_finding(unaligned, "tiling", "baseM = 24 must be a multiple of 16", KERNELS, "// the product");
    cr_assert_str_eq(json_text_at(unaligned, "cube_tilings.0.chosen_by"), "user");
    cr_assert_eq(json_number_at(unaligned, "cube_tilings.0.fields.baseM"), 24);

    made->tiling.baseM = made->tiling.baseN = 256;
    g_autoptr(cJSON) large = product_run(made, KERNELS, "plain");
    assert_finding(large, "tiling", "L0C: 256 x 256 x 4 x 2 buffers = 524288 bytes, 131072 available", KERNELS,
                   "// the product");
}

Test(cube, a_block_must_be_computed_before_it_is_taken)
{
    g_autofree product *made = product_create();
    g_autoptr(cJSON) report = product_run(made, KERNELS, "without_iterate");
    assert_finding(report, "state", "finds no block", KERNELS, "// no block");
}
