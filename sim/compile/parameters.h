// An entry's parameters as tokens, and the code that the vendor's build generates from them.
#pragma once

#include "sim/compile/tokens.h"

// Where the vendor's wrapper finds the workspace of an entry that has no __kfc_workspace__.
typedef enum { WORKSPACE_NOWHERE, WORKSPACE_LAST, WORKSPACE_BEFORE_TILING } workspace_place;

// In each, `global` is the __global__ of an entry that has a body.
const char *parameters_entry_name(token_list *list, int global);
// The declaration of aclrtlaunch_NAME, and its definition. NULL for a template, which has none.
char *parameters_declare_launcher(token_list *list, int global);
char *parameters_define_launcher(token_list *list, int global);
// The statement that splits the workspace into the system's and the user's, or NULL if the entry has none.
char *parameters_split_workspace(token_list *list, int global, workspace_place place);
