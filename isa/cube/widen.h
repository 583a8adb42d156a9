// The operands of mmad as words that the host can multiply. A word is a float, or two integers of 16 bits that are
// neighbours in k. For code that is compiled for each SIMD level.
#pragma once

#include "isa/cube/lanes.h"
#include "isa/cube/product.h"

enum {
    PANEL_COLUMNS = 2 * LANES,
    SLICE_WORDS = 128,
    A_PITCH_WORDS = SLICE_WORDS + 16, // not a power of two, so that rows spread over the host's cache
};

// A part of k, of at most SLICE_WORDS.
typedef struct {
    const cube_product *product;
    const isa_operand *operands;
    const isa_context *context;
    uint32_t first_word, words;
    bool last;
} slice;

#define widen_a CUBE_AT_THIS_LEVEL(cube_widen_a)
#define widen_b CUBE_AT_THIS_LEVEL(cube_widen_b)

// The slice of each row of A.
void widen_a(const slice *part, uint32_t rows[][A_PITCH_WORDS]);
// The slice of a panel of B's columns, with a row for each word of k. Columns beyond n are 0.
void widen_b(const slice *part, uint32_t first_column, uint32_t panel[][PANEL_COLUMNS]);
