// What the engine does for the checks that are compiled into a kernel.
#pragma once

#include "sim/engine/state.h"

// restrictions.c
void restrictions_report(core *self, uint32_t site, const aicsim_problem_report *found);

// shared_variables.c
// Called before the access happens.
void shared_variables_access(core *self, uint32_t site, const char *name, const void *address, size_t size_bytes,
                             bool is_write);
