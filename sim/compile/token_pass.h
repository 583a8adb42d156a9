// The one pass between the preprocessor and the compiler. It turns the vendor's words into clang's attributes, and
// edits only declarations and launches.
#pragma once

#include "sim/compile/parameters.h"

typedef struct {
    token_list *list;
    char *const *header_folders; // of the kernel-facing headers
    bool is_cpp;
    bool for_host;   // an entry then loses its body, and aicsim-lower makes it a launch
    GString *before; // gains what the compiler must read first
    workspace_place workspace;
    GHashTable *launchers; // the names of the aclrtlaunch_ functions that the program uses, or NULL
} token_pass;

// An error has the user's file and line.
bool token_pass_run(const token_pass *pass, char **error);

// These read the tokens as they were before any edit.
int token_pass_next_entry(const token_list *list, int from); // the __global__ of one with a body, or NO_TOKEN
bool token_pass_defines_entry(const token_list *list);
bool token_pass_defines_main(const token_list *list);
bool token_pass_states_only_cube(const token_list *list, char *const *header_folders);
bool token_pass_casts_offsets(const token_list *list, char *const *header_folders);
