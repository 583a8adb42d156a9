// Element types, beyond what aicsim/tiling.h offers.
#pragma once

#include "aicsim/tiling.h"

// Like aicsim_dtype_from_name, with an error that suggests a name.
bool dtype_parse(const char *name, aicsim_dtype *dtype, char **error);
// Whether the type has exactly that value. A long double carries every 64-bit integer.
bool dtype_holds(aicsim_dtype dtype, long double value);
// The same, but a float type may round the value, short of making it infinite.
bool dtype_accepts(aicsim_dtype dtype, long double value);
// Writes one element, of a value that the type accepts.
void dtype_store(aicsim_dtype dtype, long double value, void *element);
