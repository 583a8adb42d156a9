// What a kernel can tell the simulator beyond the vendor's API. On a card each of these is empty or a plain address.
#ifndef AICSIM_KERNEL_H
#define AICSIM_KERNEL_H

#include "c_api/asc_simd.h"

#ifdef __AICSIM__

AICSIM_BEGIN_C
// Adds cycles to the scalar unit, beyond those of the code that it runs.
void aicsim_scalar_cycles(uint32_t cycles);

// asc_get_phy_buf_addr(offset_bytes) with a name and an end, for findings, the buffer budget and the viewer.
void *aicsim_buffer(aicsim_memory memory, const char *name, uint64_t offset_bytes, uint64_t size_bytes);
AICSIM_END_C

// The nearest bfloat16_t, with ties to even, and back. C has no conversions for that type.
#ifdef __cplusplus
#define aicsim_to_bfloat16(value) bfloat16_t(value)
#else
#define aicsim_to_bfloat16(value) ((bfloat16_t){aicsim_bfloat16_bits(value)})
#endif
#define aicsim_to_float(value) aicsim_bfloat16_value((value).bits)

#else
typedef enum { AICSIM_UB, AICSIM_L1, AICSIM_L0A, AICSIM_L0B, AICSIM_L0C, AICSIM_BT, AICSIM_FB } aicsim_memory;
#define aicsim_scalar_cycles(cycles) ((void)0)
#define aicsim_buffer(memory, name, offset_bytes, size_bytes) asc_get_phy_buf_addr(offset_bytes)
#define aicsim_to_bfloat16(value) AscendC::ToBfloat16(value)
#define aicsim_to_float(value) AscendC::ToFloat(value)
#endif

#endif
