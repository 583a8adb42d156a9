// Finds the flags and barriers of a kernel by watching it run, and runs it again without one of them.
#pragma once

#include "tests/support/harness.h"

typedef struct {
    int failed;   // with an error
    int reported; // with only a warning or a note
    int needless;
} mutant_count;

// Fails the test unless the case is clean, and each mutant draws a new finding exactly if its sync was not noted as
// needless. A flag is every notify and wait that matched one another.
mutant_count drop_each_sync(const char *name, const char *const *settings);
