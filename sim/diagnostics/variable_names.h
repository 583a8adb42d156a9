// The variable that a line of the tensor API makes a buffer for.
#pragma once

#include "sim/diagnostics/sites.h"

// `in` for `pipe.InitBuffer(in, 2, bytes)`, and `x` for `LocalTensor<half> x(...)` or `x = allocator.Alloc<half>(n)`.
// Where the source does not tell, the name gives the line. The caller frees it.
char *variable_name_at(site_table *sites, uint32_t site);
