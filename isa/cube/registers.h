// Registers that only the cube calls use.
#pragma once

#include <stdint.h>

typedef struct {
    uint64_t fixpipe_scale;
} isa_cube_registers;
