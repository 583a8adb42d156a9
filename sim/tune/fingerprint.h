// Tells whether two sets of rows come from the same experiment, wherever its files lie.
#pragma once

#include "sim/tune/exploration.h"

// A checksum of the case with the contents of the files that it names, the chip, the space and the flags.
char *fingerprint_of(const exploration *work);
