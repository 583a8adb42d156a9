// The intrinsics need no header, so every kernel has their declarations.
#pragma once

#include "sim/compile/tokens.h"

// Takes out those that the source does not call, or whose names it has for something of its own, and the enumerations
// that nothing names. So the compiler has little to parse, and a kernel may have its own `mad`, `preload` or `inc`.
void intrinsics_drop_unused(token_list *list, bool is_cpp);
