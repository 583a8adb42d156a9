// Linked into host steps. Loading OpenBLAS takes time and starts threads with large buffers, so it waits for the first
// product: a run that computes no reference never pays for it.
#include <cblas.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

static void *load_product(void)
{
    static const char library_name[] = "libopenblas.so.0", threads[] = "OPENBLAS_NUM_THREADS";
    // Each thread maps 128 MB, and the default is one for each processor.
    const char *chosen = getenv(threads);
    setenv(threads, "4", 0);
    void *library = dlopen(library_name, RTLD_NOW | RTLD_NODELETE);
    if (!chosen) {
        unsetenv(threads);
    }
    if (!library) {
        fprintf(stderr, "the host step calls cblas_dgemm, which needs %s\n", library_name);
        abort();
    }
    return dlsym(library, "cblas_dgemm");
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the header's are in Fortran's style
void cblas_dgemm(CBLAS_ORDER order, CBLAS_TRANSPOSE transpose_a, CBLAS_TRANSPOSE transpose_b, blasint m, blasint n,
                 blasint k, double alpha, const double *a, blasint a_stride, const double *b, blasint b_stride,
                 double beta, double *c, blasint c_stride)
{
    static __typeof__(cblas_dgemm) *product;
    if (!product) {
        product = load_product();
    }
    product(order, transpose_a, transpose_b, m, n, k, alpha, a, a_stride, b, b_stride, beta, c, c_stride);
}
