// What the token pass turns a launch into. Kernels do not use it themselves.
//
// `scale<<<8, 0, stream>>>(x)` becomes `(aicsim_configure(8, 0, stream), scale(x))`, so the compiler deals with
// overloads, templates and conversions. In the build for the host, `scale` packs its arguments and asks for a launch.
#ifndef AICSIM_LAUNCH_H
#define AICSIM_LAUNCH_H

#include <stdint.h>

#ifdef __cplusplus

// `caller` is the place that findings name, or null for the caller of this.
extern "C" void aicsim_set_launch(uint64_t blocks, uint64_t dynamic_ub_bytes, void *stream, const void *caller);
extern "C" uint32_t aicsim_launch_status(void);
extern "C" __attribute__((const)) uint64_t aicsim_harness_tiling_key(void);

// Older programs pass nullptr in the second place.
template <class Size = int>
__attribute__((always_inline)) inline void aicsim_configure(uint64_t blocks, Size ub_bytes = 0, void *stream = nullptr)
{
    aicsim_set_launch(blocks, (uint64_t)ub_bytes, stream, nullptr);
}

namespace aicsim
{

template <class Parameter, class Given> Parameter launch_argument(Given given)
{
    if constexpr (__is_pointer(Given) && !__is_pointer(Parameter)) {
        return *(const Parameter *)given;
    } else {
        return (Parameter)given;
    }
}

// The body of aclrtlaunch_NAME, which takes a struct by its address.
template <class... Parameters, class... Given>
uint32_t launch_for(const void *caller, void (*entry)(Parameters...), uint32_t blocks, void *stream, Given... given)
{
    aicsim_set_launch(blocks, 0, stream, caller);
    entry(launch_argument<Parameters>(given)...);
    return aicsim_launch_status();
}

} // namespace aicsim

#else

// A file is C only where it is a case's kernel, whose host code does not run.
void aicsim_configure(uint64_t blocks, ...);

#endif

#endif
