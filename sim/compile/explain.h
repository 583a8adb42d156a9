// Turns the errors of a compile into what the kernel's author needs to read.
#pragma once

#include "sim/compile/job.h"

// What clang was given, past the preprocessor.
typedef struct {
    const token_list *tokens; // of the whole file, with its precompiled headers
    const char *text;         // in which the errors have their offsets
} compiled_text;

// `errors` are as aicsim-diagnostics and aicsim-lower print them. Each is put down to the user's line, which is shown,
// and a name that we lack is explained. `compiled` is NULL for the errors of any other step than the compiler proper.
// The result is empty if no error has a place.
char *explain_errors(const build_job *job, const compiled_text *compiled, const cJSON *errors);
