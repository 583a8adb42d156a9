// What the tests of chips share.
#pragma once

#include "sim/chip/platform.h"
#include "tests/support/harness.h"

#include <criterion/criterion.h>

// Fails the test if it does not open.
aicsim_platform *open_chip(const char *name_or_path);
// Writes a file in a new folder, with " for every ', and gives its path.
char *write_chip(const char *name, const char *text);
// The chip does not open, and the error has each of those parts.
void assert_not_opened(const char *name_or_path, const char *const *parts);
void assert_same_answers(const aicsim_platform *got, const aicsim_platform *want);
// A path in the reference data beside the checkout. Skips the test if it is not there.
char *reference_path(const char *relative_path);
