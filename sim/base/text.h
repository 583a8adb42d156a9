// Text files as people save them, and commands as they type them. The caller frees each result.
#pragma once

#include <glib.h>

// The text without its byte-order mark. The error begins with the path.
char *text_read_file(const char *path, char **error);
// For showing source code: valid UTF-8, without the spaces at each line's end. None if the file cannot be read.
GStrv text_read_lines(const char *path);
// The words as a shell would need them typed.
char *text_shell_line(char *const *words);
// Adds two words: the option and its value.
void text_add_option(GStrvBuilder *words, const char *option, const char *format, ...) G_GNUC_PRINTF(3, 4);
