// Time stamps, and the marks of the vendor's profiler. In a kernel, `clock` gives asc_get_system_cycle.
#ifndef AICSIM_TIME_STAMPS_H
#define AICSIM_TIME_STAMPS_H

#include "c_api/asc_simd.h"

#include <time.h>

AICSIM_INLINE void asc_time_stamp(uint32_t desc_id)
{
#ifdef ASCENDC_TIME_STAMP_ON
    printf("descId is %u, rsv is 0, timeStamp is %ld, pcPtr is %ld, entry is 0.\n", desc_id, asc_get_system_cycle(),
           asc_get_program_counter());
#else
    (void)desc_id;
#endif
}

// The timeline always holds the whole launch, so these have nothing to do.
#define asc_prof_start() ((void)0)
#define asc_prof_stop() ((void)0)
#define TRACE_START(...)
#define TRACE_STOP(...)

#endif
