// A build in memory: all that the loads of one object have in common. See kernel_keep_builds.
#pragma once

#include "sim/compile/build.h"
#include "sim/compile/debug_info.h"

typedef struct {
    char *key; // all that a source says
    char *path, *base_folder;
    GStrv library_folders;
    compiled_object compiled;
    cJSON *description; // as build_object gives it
    GStringChunk *strings;

    // These are made when they are first needed.
    int debug_file; // or -1
    debug_info *debug;
    GHashTable *frames_by_address; // each a GArray of source_frame
} built_code;

built_code *built_code_find(const kernel_source *source, build_kind kind, char **error);
void built_code_release(built_code *built);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(built_code, built_code_release)

// A new file in memory that holds the object, or -1.
int built_code_copy(const built_code *built);
debug_info *built_code_debug_info(built_code *built);
// Of source_frame, innermost first. `address` is an offset into the object.
const GArray *built_code_frames(built_code *built, uint64_t address);
