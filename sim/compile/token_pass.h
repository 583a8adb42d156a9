// The one pass between the preprocessor and the compiler. It reads and edits tokens, and touches nothing else.
#pragma once

#include "sim/compile/tokens.h"

// A kernel gains the table `aicsim_entries` of these, which ends with a NULL name.
typedef struct {
    const char *name;
    int cube_ratio, vector_ratio, mixed;
} declared_entry;

// The text for the compiler, or NULL with a message that has the user's file and line.
GString *token_pass_kernel(token_list *list, bool is_cpp, char **error);
// Makes a host step look up each OpenBLAS function when it calls it.
GString *token_pass_host_step(token_list *list);
