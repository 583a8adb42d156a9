// From source files to a shared object, through the cache.
#pragma once

#include "sim/compile/cache.h"
#include "sim/compile/kernel.h"

#include <cJSON.h>

typedef enum { BUILD_KERNEL, BUILD_PROGRAM, BUILD_HOST_STEP } build_kind;

// The description is JSON. It has "compiler", and "files": for each source file, its entries by their symbols.
bool build_object(const kernel_source *source, build_kind kind, compiled_object *compiled, char **error);
