// A product of small whole numbers, which every type holds exactly, and its result by the definition.
#pragma once

#include "lib/matmul_tiling.h"
#include "tests/cpp/support/entries.h"

enum { M = 80, N = 96, K = 176 };

typedef struct {
    _Float16 a[M][K], b[K][N];
    float c[2][M][N]; // for each vector core
    float expected[M][N];
    TCubeTiling tiling; // ragged along M and K
} product;

product *product_create(void);
// The entry takes a, b, c, the tiling and a workspace.
cJSON *product_run(product *made, const char *file, const char *entry);
void assert_product(const product *made, const float *c, float factor, const char *what);
