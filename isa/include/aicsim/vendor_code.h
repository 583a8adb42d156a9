// For code that stands for the vendor's Matmul. Between the first two calls, which nest, the kernel's own operations,
// queue calls and tensor calls are free, and each step that it marks has the price in the chip's profile. Anywhere else
// a mark does nothing, and the code is timed as it runs.
#ifndef AICSIM_VENDOR_CODE_H
#define AICSIM_VENDOR_CODE_H

#include "aicsim/scalar_work.h"
#include "c_api/asc_simd.h"

#ifdef __AICSIM__
AICSIM_BEGIN_C
void aicsim_begin_vendor_code(void);
void aicsim_end_vendor_code(void);
void aicsim_vendor_step(aicsim_step step);
AICSIM_END_C
#else
#define aicsim_begin_vendor_code() ((void)0)
#define aicsim_end_vendor_code() ((void)0)
#define aicsim_vendor_step(step) ((void)0)
#endif

#endif
