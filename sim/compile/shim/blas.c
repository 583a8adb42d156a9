// Linked into host steps. Loading OpenBLAS takes time and starts threads with large buffers, so it waits for the first
// product: a run that computes no reference never pays for it.
#include <cblas.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

// For a product of fewer multiply-adds, other threads would spend longer in waiting than in work.
#define SMALLEST_SHARED_PRODUCT 2.5e8

typedef struct {
    __typeof__(cblas_dgemm) *product;
    void (*set_threads)(int count);
    int threads;
} openblas;

static openblas load_openblas(void)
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
    int (*get_threads)(void) = dlsym(library, "openblas_get_num_threads");
    return (openblas){dlsym(library, "cblas_dgemm"), dlsym(library, "openblas_set_num_threads"), get_threads()};
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the header's are in Fortran's style
void cblas_dgemm(CBLAS_ORDER order, CBLAS_TRANSPOSE transpose_a, CBLAS_TRANSPOSE transpose_b, blasint m, blasint n,
                 blasint k, double alpha, const double *a, blasint a_stride, const double *b, blasint b_stride,
                 double beta, double *c, blasint c_stride)
{
    static openblas blas;
    if (!blas.product) {
        blas = load_openblas();
    }
    blas.set_threads((double)m * n * k < SMALLEST_SHARED_PRODUCT ? 1 : blas.threads);
    blas.product(order, transpose_a, transpose_b, m, n, k, alpha, a, a_stride, b, b_stride, beta, c, c_stride);
    blas.set_threads(blas.threads);
}
