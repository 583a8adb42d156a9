// The host step of an operator project: it builds op_host, reads the OpDef, makes the tensors, infers the outputs, runs
// the tiling function, and says how to compile the kernel.
#pragma once

#include "sim/case/context.h"

#define TILING_PREFIX "tiling."
#define BLOCKS_PARAMETER "block_dim"

// Whether a folder has an OpDef somewhere below it.
bool project_is_in(const char *folder);
// Whether a parameter overrides the tiling function's choice: block_dim, or tiling.FIELD.
bool project_is_override(const char *parameter);
// A copy of a project's case, with the tiling that the project chooses.
aicsim_case *project_without_overrides(const aicsim_case *definition);

// `*library`, if it is set, must outlast the context.
bool project_run_host(aicsim_context *context, void **library, GPtrArray *files_read, double *compile_s, char **error);
