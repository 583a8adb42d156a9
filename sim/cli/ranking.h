// What sweep, tune and merge share.
#pragma once

#include "aicsim/sweep.h"
#include "sim/cli/options.h"

// Prints `top` rows, or the usual number for CLI_NOT_GIVEN, and gives the exit status. With `is_partial` it is no
// failure that they are not all there.
int ranking_show(const cli_options *options, const aicsim_sweep *sweep, int top, bool is_partial);

#define TOP_OPTION(top) {"top", 0, 0, G_OPTION_ARG_INT, (top), "The rows to show; 0 for all", "N"}
