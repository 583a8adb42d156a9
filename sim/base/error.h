// Errors travel as a message in `char **error`, which the caller frees. Passing NULL drops the message.
#pragma once

#include <stdbool.h>

// Sets the message and returns false, so that a failing path can end in `return fail(error, ...)`.
bool fail(char **error, const char *format, ...) __attribute__((format(printf, 2, 3)));
// Puts text in front of the message that is already there, and returns false.
bool fail_within(char **error, const char *format, ...) __attribute__((format(printf, 2, 3)));
