// The enumerations of the kernel-facing headers.
#pragma once

// Prints aicsim_enums.h. Pipes, memories, types and the fixpipe's modes come from the lists that the simulator uses.
void enums_write_header(void);
