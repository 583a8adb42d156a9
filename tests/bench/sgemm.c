// Prints the FLOP/s of OpenBLAS's sgemm: the baseline of the benchmarks.
#include <cblas.h>
#include <glib.h>
#include <stdio.h>

enum { SIDE = 2048, TRIALS = 5 };

int main(void)
{
    g_autofree float *a = g_new(float, SIDE *SIDE);
    g_autofree float *b = g_new(float, SIDE *SIDE);
    g_autofree float *c = g_new0(float, SIDE *SIDE);
    for (int i = 0; i < SIDE * SIDE; i++) {
        a[i] = (float)(i % 13) - 6;
        b[i] = (float)(i % 7) - 3;
    }
    gint64 best_us = G_MAXINT64;
    for (int trial = 0; trial < TRIALS; trial++) {
        gint64 start_us = g_get_monotonic_time();
        cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, SIDE, SIDE, SIDE, 1, a, SIDE, b, SIDE, 0, c, SIDE);
        gint64 taken_us = g_get_monotonic_time() - start_us;
        best_us = MIN(best_us, taken_us);
    }
    printf("%.0f\n", 2.0 * SIDE * SIDE * SIDE / ((double)best_us * 1e-6));
    return 0;
}
