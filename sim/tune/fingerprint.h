// Tells whether two sets of rows come from the same experiment, wherever its files lie.
#pragma once

#include "sim/tune/trial.h"

// A checksum of the case with the contents of its files, the chip, the space and the flags that change a time.
char *fingerprint_of(const trial_setup *setup, bool is_tune);
