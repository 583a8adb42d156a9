// A loaded kernel, as the files of this folder see it.
#pragma once

#include "sim/compile/debug_info.h"

#include <cJSON.h>

struct kernel_module {
    char *path, *base_folder;
    GStrv library_folders;
    cJSON *description; // as build_object gives it
    GPtrArray *files_read;
    int file;
    void *handle;
    aicsim_runtime *runtime;
    uintptr_t start, end;
    debug_info *debug;
    GPtrArray *entries; // those that have been prepared
    GStringChunk *strings;
};
