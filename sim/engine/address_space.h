// Kernels hold host pointers. Each tensor and buffer sits alone in a wide, unmapped stretch of addresses, so that a
// pointer far outside one still names it. Nothing reserves the gaps, since a limit on virtual memory would count them.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define ADDRESS_SPACE_GM_BEGIN UINT64_C(0x200000000000)
#define ADDRESS_SPACE_LOCAL_BEGIN UINT64_C(0x400000000000)
#define ADDRESS_SPACE_END UINT64_C(0x500000000000)

// Maps zeroed memory at the first free one of `first`, `first + step_bytes`, ... below `end`. NULL if there is none.
void *address_space_claim(uint64_t first, uint64_t step_bytes, uint64_t end, uint64_t size_bytes);

static inline void *host_pointer(uint64_t address)
{
    return (void *)(uintptr_t)address;
}
