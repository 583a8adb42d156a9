// The vendor's pages name this header for one group of calls. Here any of them brings the whole API.
#include "c_api/asc_simd.h"
