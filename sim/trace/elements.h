// Single elements, and where they lie in a footprint.
#pragma once

#include "aicsim/tiling.h"
#include "isa/instruction.h"

#include <glib.h>

typedef struct {
    isa_memory memory;
    int region;
    uint64_t address; // as in an operand
    aicsim_dtype dtype;
    double value;
    bool has_others; // further elements of the same operand went into the result too
} element;

// Offsets from an operand's address.
typedef struct {
    int64_t begin, end;
} extent;

// `otherwise` for an operand without a type of whole bytes.
aicsim_dtype operand_dtype(const isa_operand *operand, aicsim_dtype otherwise);
// Whether its results are bytes of its source as they were, unless they are combined atomically.
bool only_moves(const isa_instruction *instruction);
// An atomic store reads what it writes.
bool box_is_read(const isa_instruction *instruction, const isa_box *box);

uint64_t box_row_count(const isa_box *box);
int64_t box_row_offset(const isa_box *box, uint64_t row);
bool box_holds(const isa_box *box, int64_t offset_bytes);
// Empty, and at 0, if the operand has no box.
extent extent_of(const isa_box *boxes, int box_count, int operand);
void box_append_bytes(GByteArray *bytes, const isa_box *box, const uint8_t *operand_data);
