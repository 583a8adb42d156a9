// Why one point is faster than another.
#pragma once

#include "sim/tune/record.h"

// What a row keeps of a run's report for that: the parts of its time, its traffic and its cores.
cJSON *reason_costs_of(const cJSON *report);
// "PIPE_MTE2 falls from 17.93 to 5.10 us, ...". NULL if a row was stored without its costs.
char *reason_for_gain(const sweep_row *slower, const sweep_row *faster);
