// Turns what a compiler said about a file into what its author needs to read.
#pragma once

// Puts errors inside the kernel-facing headers down to the user's call, shows each error's source line, and names a
// call that we lack. `header_folders` ends with NULL.
char *explain_compile_error(const char *said, const char *const *header_folders);
