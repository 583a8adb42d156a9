// The vendor keeps assert in this header. c_api/asc_simd.h has it too.
#include "aicsim/debug.h"
