// Turns the errors of a compile into what the kernel's author needs to read.
#pragma once

#include "sim/compile/job.h"

// `errors` are as aicsim-diagnostics prints them. Each is put down to the user's line, which is shown, and a name that
// we lack is explained. `tokens` are those that were compiled, or NULL. The result is empty if no error has a place.
char *explain_compile_errors(const build_job *job, const cJSON *errors, const token_list *tokens);
// Adds the source line to each "FILE:LINE: TEXT" of another tool. If there are such, the rest is left out.
char *explain_tool_errors(const char *said);
