// What the token pass turns a launch into. Kernels do not use it themselves.
//
// `scale<<<8, 0, stream>>>(x)` becomes `(aicsim_configure(8, 0, stream), scale(x))`, so the compiler deals with
// overloads, templates and conversions. In the build for the host, `scale` packs its arguments and asks for a launch.
#ifndef AICSIM_LAUNCH_H
#define AICSIM_LAUNCH_H

#include <stdint.h>

#ifdef __cplusplus

extern "C" void aicsim_set_launch(uint64_t blocks, uint64_t dynamic_ub_bytes, void *stream);

// Older programs pass nullptr in the second place.
template <class Size = int>
__attribute__((always_inline)) inline void aicsim_configure(uint64_t blocks, Size ub_bytes = 0, void *stream = nullptr)
{
    aicsim_set_launch(blocks, (uint64_t)ub_bytes, stream);
}

#else

// A file is C only where it is a case's kernel, whose host code does not run.
void aicsim_configure(uint64_t blocks, ...);

#endif

#endif
