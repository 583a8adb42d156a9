// Runs a user's native code in a child process, so that the command outlives whatever that code does.
#pragma once

#include "aicsim/run.h"

// Returns what `body` returned. If the child ended in any other way it returns -1 and sets `*result`, which says why.
// Neither the child nor the compilers that it starts outlive this call, or the calling process.
int child_run(int (*body)(void *context), void *context, aicsim_result **result);
