// Runs a kernel against a runtime that only writes down what it is asked, one line for each request:
//
//     asc_add_sync half>half x+0 y+0 y+32 16        a call, with its types and its arguments
//     array x UB 128                                the first placing of an array
//     write x+4 4                                   a scalar access
//     print TEXT, trap TEXT
#pragma once

#include "sim/compile/kernel.h"
#include "tests/support/harness.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(kernel_module, kernel_unload)

// File names are relative to the folder of `path`.
kernel_module *probe_load_file(const char *path, const char *const *defines, char **error);
// Writes the text, after an #include of the API, to a file of that name in a new folder. Its first line is line 1.
kernel_module *probe_load(const char *name, const char *text, char **error);

// The log of one call of an entry. With `with_places`, a line ends in " @ file:line function < file:line function".
char *probe_invoke(kernel_module *module, const char *entry, const uint64_t *arguments, bool with_places);
// Both fail the test unless the kernel compiles, or does not.
char *probe_log(const char *name, const char *text);
char *probe_error(const char *name, const char *text);
// For each aicsim_operation, how many the latest kernel counted.
const uint64_t *probe_operations(void);
