// The fixpipe's conversions, as QuantMode_t names and numbers them.
#pragma once

#include "isa/cube/quantise.h"

typedef struct {
    const char *name;
    unsigned number;
    cube_narrowing narrowing;
    isa_type source, target; // ISA_VOID: any source, and the same target; ISA_INT8: either sign
    bool per_column;
} cube_quant_mode;

// Ends with a mode that has no name.
extern const cube_quant_mode cube_quant_modes[];

// NULL if no mode has that number.
const cube_quant_mode *cube_quant_mode_of(uint64_t number);
