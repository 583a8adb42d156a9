// Linked into host steps. Loading OpenBLAS takes time and starts threads with large buffers, so it waits for the first
// call: a run that computes no reference never pays for it.
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

void *aicsim_blas_function(const char *name)
{
    static const char library_name[] = "libopenblas.so.0", threads[] = "OPENBLAS_NUM_THREADS";
    static void *library;
    if (!library) {
        // Each thread maps 128 MB, and the default is one for each processor.
        const char *chosen = getenv(threads);
        setenv(threads, "4", 0);
        library = dlopen(library_name, RTLD_NOW | RTLD_NODELETE);
        if (!chosen) {
            unsetenv(threads);
        }
    }
    void *function = library ? dlsym(library, name) : NULL;
    if (!function) {
        fprintf(stderr, "the host step calls %s, which needs %s\n", name, library_name);
        abort();
    }
    return function;
}
