// Finds the padding that mends a UB bank conflict, by trying each on the clock's model of the banks.
#pragma once

#include "sim/report/result.h"

// Names what clashes at the site, and the cure: "between a and b: put 256 more bytes between them". `saved_cycles` is
// its gain over all cores and all sites, since it moves the operands of other lines too. NULL if no padding pays.
char *bank_cure(const aicsim_result *result, const site_totals *site, double *saved_cycles);
