// A loaded kernel, as the files of this folder see it.
#pragma once

#include "sim/compile/built.h"

struct kernel_module {
    built_code *built;
    int file;
    void *handle;
    aicsim_runtime *runtime;
    uintptr_t start, end;
    GPtrArray *entries; // those that have been prepared
};
