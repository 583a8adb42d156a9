// The enumerations of the kernel-facing headers.
#pragma once

#include "isa/architecture.h"

// Prints aicsim_enums.h. Pipes, memories, types and the fixpipe's modes come from the lists that the simulator uses.
void enums_write_header(void);
void enums_write_rules(const isa_architecture *architecture);
