// The shim is linked into every compiled kernel. It gives the functions that the kernel-facing headers declare and the
// compiler's instrumentation calls, and passes each on to the runtime with the address that it was called from.
#pragma once

#include "aicsim/runtime.h"

// The loader fills it in. It stays empty while the module's constructors run.
extern aicsim_runtime aicsim_shim_runtime;

#define CALLER __builtin_return_address(0)
