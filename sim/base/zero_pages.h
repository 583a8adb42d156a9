// Zeros that cost memory only where they are written, for tables as large as a tensor.
#pragma once

#include <stddef.h>
#include <sys/mman.h>

// NULL if the host refuses. The caller ends with munmap.
static inline void *map_zero_pages(size_t size_bytes)
{
    void *pages = mmap(NULL, size_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return pages == MAP_FAILED ? NULL : pages;
}
