// A loaded kernel, as the files of this room see it.
#pragma once

#include "sim/compile/debug_info.h"

struct kernel_module {
    char *path, *base_folder, *compiler;
    kernel_source source;
    kernel_module *cube_build;
    int file;
    void *handle;
    uintptr_t start, end;
    debug_info *debug;
    const aicsim_entry *declared;
    GPtrArray *entries;   // those that `kernel_find_entry` has prepared
    const char *launched; // in a whole program: the name of the latest launch's entry
    GStringChunk *strings;
};

bool module_load_cube_build(kernel_module *module, char **error);
