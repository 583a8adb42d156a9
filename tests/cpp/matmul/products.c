#include "tests/cpp/matmul/products.h"

#include <criterion/criterion.h>

product *product_create(void)
{
    product *made = g_new0(product, 1);
    g_autoptr(GRand) random = g_rand_new_with_seed(17);
    for (int k = 0; k < K; k++) {
        for (int m = 0; m < M; m++) {
            made->a[m][k] = (_Float16)g_rand_int_range(random, -3, 4);
        }
        for (int n = 0; n < N; n++) {
            made->b[k][n] = (_Float16)g_rand_int_range(random, -3, 4);
        }
        for (int i = 0; i < M * N; i++) {
            made->expected[i / N][i % N] += (float)made->a[i / N][k] * (float)made->b[k][i % N];
        }
    }
    made->tiling = (TCubeTiling){1,
                                 M,
                                 N,
                                 K,
                                 K,
                                 M,
                                 N,
                                 K,
                                 .baseM = 32,
                                 .baseN = 32,
                                 .baseK = 64,
                                 .depthA1 = 2,
                                 .depthB1 = 2,
                                 .stepM = 1,
                                 .stepN = 1,
                                 .stepKa = 1,
                                 .stepKb = 1,
                                 .dbL0A = 2,
                                 .dbL0B = 2,
                                 .dbL0C = 2};
    return made;
}

cJSON *product_run(product *made, const char *file, const char *entry)
{
    enum { SYSTEM_BYTES = 16 << 20, OWN_BYTES = 1 << 20 };
    size_t workspace_bytes = g_str_has_suffix(entry, "_in_ub") ? SYSTEM_BYTES + OWN_BYTES : OWN_BYTES;
    g_autofree void *workspace = g_malloc0(workspace_bytes);
    memset(made->c, 0, sizeof made->c);
    return RUN_ENTRY(file, entry, IN(made->a), IN(made->b), OUT(made->c), IN_BYTES(&made->tiling, sizeof made->tiling),
                     IN_BYTES(workspace, workspace_bytes));
}

void assert_product(const product *made, const float *c, float factor, const char *what)
{
    int i = 0;
    while (i < M * N && c[i] == factor * made->expected[i / N][i % N]) {
        i++;
    }
    cr_assert_eq(i, M * N, "%s: c[%d][%d] is wrong", what, i / N, i % N);
}
