// Tells whether two sets of rows come from the same experiment, wherever its files lie.
#pragma once

#include "sim/tune/exploration.h"

// A checksum of the case with the contents of the files that it names, the chip, the space and the flags.
char *fingerprint_of(const exploration *work);
// A checksum of the compiler and the case's paths. A copy of a kernel in another folder has other headers beside it.
char *build_identity_of(const aicsim_request *request);
