#pragma once

#include "aicsim/gate.h"

#include <stddef.h>

typedef struct {
    char *name;
    aicsim_outcome outcome;
    // Of what is wrong: "fault", "mismatch", "unchecked", "slowdown", "invalid" or "baseline". Or NULL.
    const char *kind;
    char *message;
    char *summary;  // of a run that went wrong, or NULL
    double task_us; // or NaN
    double host_s;
} gate_row;

struct aicsim_gate {
    char *chip;
    gate_row *rows;
    size_t row_count;
};

size_t gate_count(const aicsim_gate *gate, aicsim_outcome outcome);
