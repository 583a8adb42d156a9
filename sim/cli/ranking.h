// What sweep, tune and merge share.
#pragma once

#include "aicsim/sweep.h"
#include "sim/cli/options.h"

// Prints the rows, and gives the exit status. With `is_partial` it is no failure that they are not all there.
int ranking_show(const cli_options *options, const aicsim_sweep *sweep, int top, bool is_partial);

enum { SWEEP_TOP_ROWS = 30, TUNE_TOP_ROWS = 8 };
#define TOP_OPTION(top) {"top", 0, 0, G_OPTION_ARG_INT, (top), "The rows to show; 0 for all", "N"}
