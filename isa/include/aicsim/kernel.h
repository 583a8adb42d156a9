// What a kernel can tell the simulator beyond the vendor's API. On a card each of these is empty or a plain address.
#ifndef AICSIM_KERNEL_H
#define AICSIM_KERNEL_H

#include "c_api/asc_simd.h"

typedef enum { AICSIM_UB = 1, AICSIM_L1, AICSIM_L0A, AICSIM_L0B, AICSIM_L0C, AICSIM_BT, AICSIM_FB } aicsim_memory;

#ifdef __AICSIM__

#ifdef __cplusplus
extern "C" {
#endif

// Declares work of the scalar unit that the calls do not show, such as index arithmetic.
void aicsim_scalar_cycles(uint32_t cycles);

// asc_get_phy_buf_addr(offset_bytes) with a name and an end, for findings, the buffer budget and the viewer.
void *aicsim_buffer(aicsim_memory memory, const char *name, uint64_t offset_bytes, uint64_t size_bytes);

#ifdef __cplusplus
}
#endif

#else
#define aicsim_scalar_cycles(cycles) ((void)0)
#define aicsim_buffer(memory, name, offset_bytes, size_bytes) asc_get_phy_buf_addr(offset_bytes)
#endif

#endif
