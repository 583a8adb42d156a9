// Many calls in one launch. Each has a row of data: two sources, a target, and what the target must become.
// A kernel runs its calls with bench.h, in the order in which the test adds their rows.
#pragma once

#include "isa/machine.h"
#include "tests/cpp/support/entries.h"

typedef struct {
    const char *name;
    uint8_t *x, *y, *z, *expected; // `expected` starts as `z` does
    isa_type target_type;
    double tolerance; // relative; 0 compares bytes
} row;

typedef struct {
    size_t size_bytes; // of each array of a row
    GPtrArray *list;
} rows;

rows rows_create(size_t size_bytes);
// The sources hold small positive numbers, whose sums and products every type holds exactly.
row *rows_add(rows *all, const char *name, isa_type source_type, isa_type target_type);
// Runs the entry with no inserted syncs, asserts that it draws no finding and gives every row, and frees the rows.
void rows_check(rows *all, const char *file, const char *entry);

double element(const uint8_t *bytes, isa_type type, size_t index);
void set_element(uint8_t *bytes, isa_type type, size_t index, double value);

// The index of a lane's element, with both strides in blocks.
size_t strided_index(isa_type type, size_t repeat, size_t lane, size_t block_stride, size_t repeat_stride);

// Whether bench.h's BITS has this lane.
static inline bool bits_have(size_t lane)
{
    return (lane % 4 < 2) == (lane < 64);
}
