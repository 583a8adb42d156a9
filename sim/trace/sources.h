// Which elements an instruction made one of its results from. It asks the instruction's own `propagate`, so no
// instruction needs code for this.
#pragma once

#include "sim/trace/journal.h"

typedef struct {
    int count;
    element elements[ISA_MAX_OPERANDS]; // one for each operand that went in: a NaN, an infinity, or else the last
    int operands[ISA_MAX_OPERANDS];
    bool is_padding; // the instruction leaves the result undefined
} source_list;

// The entry has its `read_bytes`, and wrote `made` through the operand `target`. `scratch` is as in an isa_context.
source_list sources_of_result(const journal_entry *entry, int target, const element *made, uint8_t *scratch);
