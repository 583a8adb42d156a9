// The one pass between the preprocessor and the compiler. It reads and edits tokens, and touches nothing else.
#pragma once

#include "sim/compile/tokens.h"

// The text for the compiler, or NULL with a message that has the user's file and line. A kernel gains the table
// `aicsim_entries`.
GString *token_pass_kernel(token_list *list, bool is_cpp, char **error);
// In a whole program, calling an entry launches it: see aicsim/launch.h.
GString *token_pass_program(token_list *list, char **error);
// Makes a host step look up each OpenBLAS function when it calls it.
GString *token_pass_host_step(token_list *list);
