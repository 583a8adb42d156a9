// What the compiler recorded about a kernel: its functions with their parameters, and the source lines of addresses.
// Addresses here are offsets into the shared object.
#pragma once

#include "sim/compile/kernel.h"

typedef struct debug_info debug_info;

// The file must stay open as long as the result, which is never NULL. Strings last as long as it too.
debug_info *debug_info_open(int file);
void debug_info_close(debug_info *info);

// Of kernel_parameter, for the function at that address.
GArray *debug_info_parameters(debug_info *info, uint64_t address);

// Appends source_frames with `path`, `function` and `line`, innermost first.
void debug_info_frames(debug_info *info, uint64_t address, GArray *frames);
