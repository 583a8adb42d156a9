// What the compiler recorded about a kernel: its functions with their parameters, and the source lines of addresses.
// Addresses here are offsets into the shared object.
#pragma once

#include "sim/compile/kernel.h"

typedef struct debug_info debug_info;

// The file must stay open as long as the result, which is never NULL. Strings last as long as it too.
debug_info *debug_info_open(int file);
void debug_info_close(debug_info *info);

// The functions that have code.
int debug_info_function_count(const debug_info *info);
const char *debug_info_function_name(debug_info *info, int function);
uint64_t debug_info_function_address(const debug_info *info, int function);
// Of kernel_parameter. One that is neither a pointer nor a number has the type ISA_VOID.
GArray *debug_info_parameters(debug_info *info, int function);

// Appends source_frames with `path`, `function` and `line`, innermost first.
void debug_info_frames(debug_info *info, uint64_t address, GArray *frames);
