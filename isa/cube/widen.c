// Compiled for each SIMD level.
#include "isa/cube/widen.h"

#include "isa/cube/load_sparse.h"
#include "isa/cube/transpose.h"

#include <float.h>

static cube_transposer *const transpose = CUBE_AT_THIS_LEVEL(cube_transpose);

// The vendor gives this width only in a figure; 10 is stated for later chips, as a difference.
enum { HF32_MANTISSA_BITS = 11 };

static uint32_t word_of_integers(int low, int high)
{
    return (uint16_t)low | (uint32_t)high << 16;
}

static uint32_t word_of_nibbles(uint8_t byte)
{
    return word_of_integers((int8_t)(byte << 4) >> 4, (int8_t)byte >> 4);
}

CUBE_INLINE uint32_t words_per_block(isa_type type)
{
    switch (type) {
    case ISA_FLOAT:
        return 8;
    case ISA_INT4:
        return 32;
    default:
        return 16;
    }
}

// Makes a word of each of eight units of 16 bits. A unit is a half, a bfloat16 or two int8.
CUBE_INLINE void widen_units(uint32_t *target, const uint8_t *source, isa_type type)
{
#ifdef __AVX2__
    __m128i units = _mm_loadu_si128((const void *)source);
    if (type == ISA_HALF) {
        _mm256_storeu_ps((void *)target, _mm256_cvtph_ps(units));
    } else if (type == ISA_BFLOAT16) {
        _mm256_storeu_si256((void *)target, _mm256_slli_epi32(_mm256_cvtepu16_epi32(units), 16));
    } else {
        _mm256_storeu_si256((void *)target, _mm256_cvtepi8_epi16(units));
    }
#else
    uint16_t units[8];
    memcpy(units, source, sizeof units);
    for (int at = 0; at < 8; at++) {
        if (type == ISA_HALF) {
            target[at] = isa_float_bits(isa_half_to_float(units[at]));
        } else if (type == ISA_BFLOAT16) {
            target[at] = isa_float_bits(isa_bfloat16_to_float(units[at]));
        } else {
            target[at] = word_of_integers((int8_t)units[at], (int8_t)(units[at] >> 8));
        }
    }
#endif
}

CUBE_INLINE void widen_block(uint32_t *target, const uint8_t *block, isa_type type)
{
    if (type == ISA_FLOAT) {
        memcpy(target, block, ISA_BLOCK_BYTES);
    } else if (type == ISA_INT4) {
        for (int at = 0; at < ISA_BLOCK_BYTES; at++) {
            target[at] = word_of_nibbles(block[at]);
        }
    } else {
        widen_units(target, block, type);
        widen_units(target + 8, block + ISA_BLOCK_BYTES / 2, type);
    }
}

static void round_to_hf32(uint32_t *floats_bits, size_t count, cube_float_mode mode)
{
    enum { DROPPED_BITS = FLT_MANT_DIG - 1 - HF32_MANTISSA_BITS, DROPPED = (1 << DROPPED_BITS) - 1 };
    uint32_t to_even = mode == CUBE_HF32_TIES_TO_EVEN ? 1 : 0;
    for (size_t at = 0; at < count; at += LANES) {
        words bits = load_words(floats_bits + at);
        words rounded = (bits + DROPPED / 2 + (bits >> DROPPED_BITS & to_even)) & ~(uint32_t)DROPPED;
        store_words(floats_bits + at, rounded | (words)is_nan(bits));
    }
}

CUBE_INLINE void widen_rows(const slice *part, uint32_t rows[][A_PITCH_WORDS], isa_type type)
{
    const cube_product product = *part->product;
    const uint8_t *a = part->operands[CUBE_A].data;
    size_t step = words_per_block(type);
    size_t first_block = part->first_word / step;
    size_t count = part->words;
    for (size_t row = 0; row < product.m; row++) {
        const uint8_t *block = a + cube_a_offset(&product, row, first_block);
        for (size_t word = 0; word < count; word += step, block += product.a_block_step_bytes) {
            widen_block(&rows[row][word], block, type);
        }
    }
}

void widen_a(const slice *part, uint32_t rows[][A_PITCH_WORDS])
{
    const cube_product *product = part->product;
    switch (product->type) {
    case ISA_HALF:
        widen_rows(part, rows, ISA_HALF);
        break;
    case ISA_BFLOAT16:
        widen_rows(part, rows, ISA_BFLOAT16);
        break;
    case ISA_INT8:
        widen_rows(part, rows, ISA_INT8);
        break;
    case ISA_INT4:
        widen_rows(part, rows, ISA_INT4);
        break;
    default:
        widen_rows(part, rows, ISA_FLOAT);
    }
    if (product->float_mode != CUBE_FULL_FLOATS) {
        for (size_t row = 0; row < product->m; row++) {
            round_to_hf32(rows[row], part->words, product->float_mode);
        }
    }
    bool ends_in_half_a_word = cube_product_is_integer(product) && part->last && product->k % 2 != 0;
    for (size_t row = 0; ends_in_half_a_word && row < product->m; row++) {
        rows[row][part->words - 1] &= UINT16_MAX;
    }
}

// A fractal of B has a row for each column of the product, so it is transposed on its way into the panel.
CUBE_INLINE void widen_fractal(uint32_t *panel, const uint8_t *fractal, isa_type type)
{
    if (type == ISA_INT4) {
        for (int at = 0; at < ISA_FRACTAL_BYTES; at++) {
            panel[at % ISA_BLOCK_BYTES * PANEL_COLUMNS + at / ISA_BLOCK_BYTES] = word_of_nibbles(fractal[at]);
        }
        return;
    }
    size_t unit_bytes = type == ISA_FLOAT ? 4 : 2;
    size_t side = ISA_BLOCK_BYTES / unit_bytes;
    for (size_t column = 0; column < CUBE_SIDE; column += side) {
        _Alignas(ISA_BLOCK_BYTES) uint8_t square[ISA_FRACTAL_BYTES];
        transpose(square, square + side / 2 * ISA_BLOCK_BYTES, fractal + column * ISA_BLOCK_BYTES, unit_bytes);
#pragma GCC unroll 16
        for (size_t row = 0; row < side; row++) {
            widen_block(panel + row * PANEL_COLUMNS + column, square + row * ISA_BLOCK_BYTES, type);
        }
    }
}

// The slice of up to CUBE_SIDE columns. The bytes of a fractal's other columns are not read.
CUBE_INLINE void widen_columns(const slice *part, uint32_t first_column, uint32_t *panel, isa_type type)
{
    const cube_product *product = part->product;
    size_t step = words_per_block(type);
    size_t step_bytes = product->b_block_step_bytes;
    size_t count = part->words;
    size_t live_bytes = cube_min(CUBE_SIDE, product->n - first_column) * ISA_BLOCK_BYTES;
    const uint8_t *next = part->operands[CUBE_B].data + cube_b_offset(product, first_column, part->first_word / step);
    for (size_t word = 0; word < count; word += step, next += step_bytes) {
        const uint8_t *fractal = next;
        uint8_t padded[ISA_FRACTAL_BYTES];
        if (live_bytes < ISA_FRACTAL_BYTES) {
            memset(padded, 0, sizeof padded);
            fractal = memcpy(padded, next, live_bytes);
        }
        widen_fractal(panel + word * PANEL_COLUMNS, fractal, type);
    }
}

static void widen_dense_columns(const slice *part, uint32_t first_column, uint32_t *panel)
{
    switch (part->product->type) {
    case ISA_HALF:
        widen_columns(part, first_column, panel, ISA_HALF);
        break;
    case ISA_BFLOAT16:
        widen_columns(part, first_column, panel, ISA_BFLOAT16);
        break;
    case ISA_INT8:
        widen_columns(part, first_column, panel, ISA_INT8);
        break;
    case ISA_INT4:
        widen_columns(part, first_column, panel, ISA_INT4);
        break;
    default:
        widen_columns(part, first_column, panel, ISA_FLOAT);
    }
}

// Each pair of kept elements returns to its places among four: the first among the first three, the second among the
// last three.
static void spread_sparse_column(const slice *part, uint32_t column, uint32_t *panel)
{
    const isa_operand *b = &part->operands[CUBE_B];
    for (size_t word = 0; word < part->words; word += 2) {
        int four[5] = {0}; // an index of 3 is forbidden, and the last place absorbs it
        for (size_t which = 0; which < 2; which++) {
            size_t kept = part->first_word + word + which;
            if (kept < part->product->b_column_bytes) {
                size_t offset = cube_b_offset(part->product, column, kept / ISA_BLOCK_BYTES) + kept % ISA_BLOCK_BYTES;
                unsigned index = *cube_sparse_index(part->context, b->address + offset) >> (offset % 4 * 2) & 3;
                four[which + index] += (int8_t)b->data[offset];
            }
        }
        panel[word * PANEL_COLUMNS] = word_of_integers(four[0], four[1]);
        panel[(word + 1) * PANEL_COLUMNS] = word_of_integers(four[2], four[3]);
    }
}

void widen_b(const slice *part, uint32_t first_column, uint32_t panel[][PANEL_COLUMNS])
{
    const cube_product *product = part->product;
    uint32_t *first_row = (uint32_t *)panel;
    uint32_t columns = cube_min(PANEL_COLUMNS, product->n - first_column);
    if (columns < PANEL_COLUMNS) {
        memset(panel, 0, part->words * sizeof panel[0]);
    }
    if (product->sparse) {
        for (uint32_t lane = 0; lane < columns; lane++) {
            spread_sparse_column(part, first_column + lane, first_row + lane);
        }
    } else {
        for (uint32_t lane = 0; lane < columns; lane += CUBE_SIDE) {
            widen_dense_columns(part, first_column + lane, first_row + lane);
        }
    }
    if (product->float_mode != CUBE_FULL_FLOATS) {
        round_to_hf32(first_row, part->words * PANEL_COLUMNS, product->float_mode);
    }
}
