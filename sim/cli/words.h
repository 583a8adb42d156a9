// Turns options back into the words of a command line.
#pragma once

#include "sim/cli/options.h"

void words_add_option(GStrvBuilder *words, const char *option, const char *format, ...) G_GNUC_PRINTF(3, 4);
// The words after `aicsim run` that give the same case on the same chip: from any folder if `absolute`.
GStrv words_of_case(const cli_options *options, bool absolute);
