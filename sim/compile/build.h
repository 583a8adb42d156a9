// From a source file to a shared object, through the cache.
#pragma once

#include "sim/compile/cache.h"
#include "sim/compile/kernel.h"

typedef enum { BUILD_KERNEL, BUILD_CUBE_KERNEL, BUILD_PROGRAM, BUILD_HOST_STEP } build_kind;

bool build_object(const kernel_source *source, build_kind kind, compiled_object *compiled, char **error);
