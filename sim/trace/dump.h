// The operands of the instructions on one line, as .npy files.
#pragma once

#include "sim/base/folder.h"
#include "sim/report/result.h"
#include "sim/trace/effect.h"

typedef struct {
    char *name;
    GByteArray *bytes;
} dump_file;

typedef struct line_dump {
    const aicsim_result *result; // of the launch that is being repeated
    const case_plan *plan;
    char *file; // the end of a path
    int line;
    uint64_t seen, taken, size_bytes; // instructions on that line, those of them that are dumped, and their files
    GArray *files;                    // of dump_file
    GHashTable *site_matches;
    // The instruction whose results are still to be read.
    bool has_pending;
    int pending_core;
    isa_instruction pending;
    isa_footprint pending_footprint;
} line_dump;

// `place` is "FILE:LINE".
line_dump *dump_create(const char *place, char **error);
void dump_destroy(line_dump *dump);
// An effect_tap's `see`, once `result` and `plan` are set.
void dump_see(void *context, const effect *next);
bool dump_write(const line_dump *dump, results_folder *folder, char **error);
