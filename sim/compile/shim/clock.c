// `clock` is the core's in a kernel, and the C library's in a program's host code.
#include "c_api/asc_simd.h"
#include "sim/compile/shim/shim.h"

#include <time.h>

clock_t __real_clock(void);

clock_t __wrap_clock(void)
{
    // Only a launch gives the runtime a way to print.
    return aicsim_shim_runtime.print ? asc_get_system_cycle() : __real_clock();
}
