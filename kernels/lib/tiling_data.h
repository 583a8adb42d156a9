// A kernel's side of aicsim_set_tiling_data.
#ifndef AICSIM_LIB_TILING_DATA_H
#define AICSIM_LIB_TILING_DATA_H

#include "c_api/asc_simd.h"

// Copies tiling data, made of 32-bit words, from GM to the stack, where reading it costs little.
static __aicore__ inline void copy_tiling(void *target, __gm__ const void *source, uint32_t size_bytes)
{
    for (uint32_t word = 0; word < size_bytes / sizeof(int32_t); word++) {
        ((int32_t *)target)[word] = ((__gm__ const int32_t *)source)[word];
    }
}

#endif
