// Reports the bytes of an output that are undefined, or were never written, when the launch ends.
#pragma once

#include "sim/check/gm_history.h"
#include "sim/check/origins.h"

void output_check(const checker_setup *setup, int tensor, const shadow *bytes, const origin_table *origins,
                  const gm_history *history);
