// Turns options back into the words of a command line.
#pragma once

#include "sim/cli/options.h"

// The words after `aicsim run` that give the same case on the same chip: from any folder if `absolute`.
GStrv words_of_case(const cli_options *options, bool absolute);
