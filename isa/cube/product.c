// Compiled for each SIMD level. A slice of k at a time, A and a panel of B's columns are widened into words in the
// scratch memory, and tiles of C stay in registers while the slice passes.
#include "isa/cube/product.h"

#include "isa/cube/lanes.h"
#include "isa/cube/load_sparse.h"

#include <float.h>

enum {
    TILE_ROWS = 6,
    PANEL_COLUMNS = 2 * LANES,
    SLICE_WORDS = 128,
    A_PITCH_WORDS = SLICE_WORDS + 16, // not a power of two, so that rows spread over the host's cache
    MAX_ROWS = 4096,
    // The vendor gives this width only in a figure; 10 is stated for later chips, as a difference.
    HF32_MANTISSA_BITS = 11,
};

typedef struct {
    _Alignas(64) uint32_t b[SLICE_WORDS][PANEL_COLUMNS];
    uint32_t first_row[PANEL_COLUMNS]; // what the sums start from, unless from C
    uint32_t a[MAX_ROWS][A_PITCH_WORDS];
    uint32_t spare_c[MAX_ROWS][CUBE_SIDE]; // for the half of a panel that lies beyond C
} workspace;

_Static_assert(sizeof(workspace) <= ISA_SCRATCH_BYTES, "the workspace must fit in the scratch memory");

typedef struct {
    const cube_product *product;
    const isa_operand *operands;
    const isa_context *context;
    workspace *space;
    uint32_t first_word, words; // the slice
    bool last;
} slice;

static bool is_integer(const cube_product *product)
{
    return product->type == ISA_INT8 || product->type == ISA_INT4;
}

static uint32_t word_of_integers(int low, int high)
{
    return (uint16_t)low | (uint32_t)high << 16;
}

static uint32_t word_of_nibbles(uint8_t byte)
{
    return word_of_integers((int8_t)(byte << 4) >> 4, (int8_t)byte >> 4);
}

static void round_to_hf32(uint32_t *floats_bits, size_t count, cube_float_mode mode)
{
    enum { DROPPED_BITS = FLT_MANT_DIG - 1 - HF32_MANTISSA_BITS, DROPPED = (1 << DROPPED_BITS) - 1 };
    uint32_t to_even = mode == CUBE_HF32_TIES_TO_EVEN;
    for (size_t at = 0; at < count; at += LANES) {
        words bits = load_words(floats_bits + at);
        words is_nan = (words)((bits & 0x7fffffff) > 0x7f800000);
        words rounded = (bits + DROPPED / 2 + (bits >> DROPPED_BITS & to_even)) & ~(uint32_t)DROPPED;
        store_words(floats_bits + at, rounded | is_nan);
    }
}

CUBE_INLINE uint32_t words_per_block(isa_type type)
{
    return type == ISA_FLOAT ? 8 : type == ISA_INT4 ? 32 : 16;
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
        cube_bytes units[2];
        memcpy(&units[0], block, sizeof units[0]);
        memcpy(&units[1], block + sizeof units[0], sizeof units[1]);
        widen_units(target, units[0], type);
        widen_units(target + 8, units[1], type);
    }
}

CUBE_INLINE void widen_a(const slice *part, isa_type type)
{
    const cube_product *product = part->product;
    uint32_t step = words_per_block(type);
    uint32_t count = part->words;
    size_t step_bytes = product->a_block_step_bytes;
    for (size_t row = 0; row < product->m; row++) {
        uint32_t *target = part->space->a[row];
        const uint8_t *block = part->operands[CUBE_A].data + cube_a_offset(product, row, part->first_word / step);
        for (uint32_t word = 0; word < count; word += step, block += step_bytes) {
            widen_block(target + word, block, type);
        }
        if (type == ISA_FLOAT && product->float_mode != CUBE_FULL_FLOATS) {
            round_to_hf32(target, count, product->float_mode);
        } else if ((type == ISA_INT8 || type == ISA_INT4) && part->last && product->k % 2) {
            target[count - 1] &= UINT16_MAX;
        }
    }
}

// A fractal of B has a row for each column of the product, so it is transposed on its way into the panel.
CUBE_INLINE void widen_b_fractal(uint32_t *panel, const uint8_t *fractal, isa_type type)
{
    if (type == ISA_INT4) {
        for (int at = 0; at < ISA_FRACTAL_BYTES; at++) {
            panel[at % ISA_BLOCK_BYTES * PANEL_COLUMNS + at / ISA_BLOCK_BYTES] = word_of_nibbles(fractal[at]);
        }
        return;
    }
    size_t unit_bytes = type == ISA_FLOAT ? 4 : 2;
    size_t side = sizeof(cube_bytes) / unit_bytes;
    for (size_t column = 0; column < CUBE_SIDE; column += side) {
        for (size_t half = 0; half < 2; half++) {
            cube_bytes rows[16];
            cube_transpose_quarter(rows, fractal + column * ISA_BLOCK_BYTES + half * sizeof(cube_bytes), unit_bytes);
#pragma GCC unroll 8
            for (size_t row = 0; row < side; row++) {
                uint32_t *target = panel + (half * side + row) * PANEL_COLUMNS + column;
                if (type == ISA_FLOAT) {
                    memcpy(target, &rows[row], sizeof rows[row]);
                } else {
                    widen_units(target, rows[row], type);
                }
            }
        }
    }
}

// Each pair of kept elements returns to its places among four: the first among the first three, the second among the
// last three.
static void spread_sparse_b(const slice *part, uint32_t column, uint32_t lane)
{
    const isa_operand *b = &part->operands[CUBE_B];
    for (uint32_t word = 0; word < part->words; word += 2) {
        int four[5] = {0}; // an index of 3 is forbidden, and the last place absorbs it
        for (uint32_t kept = part->first_word + word, second = 0; second < 2; second++, kept++) {
            if (kept < part->product->b_column_bytes) {
                size_t offset = cube_b_offset(part->product, column, kept / ISA_BLOCK_BYTES) + kept % ISA_BLOCK_BYTES;
                unsigned index = *cube_sparse_index(part->context, b->address + offset) >> offset % 4 * 2 & 3;
                four[second + index] += (int8_t)b->data[offset];
            }
        }
        part->space->b[word][lane] = word_of_integers(four[0], four[1]);
        part->space->b[word + 1][lane] = word_of_integers(four[2], four[3]);
    }
}

CUBE_INLINE void widen_b(const slice *part, uint32_t first_column, isa_type type)
{
    const cube_product *product = part->product;
    uint32_t step = words_per_block(type);
    uint32_t columns = cube_min(PANEL_COLUMNS, product->n - first_column);
    if (columns < PANEL_COLUMNS) {
        memset(part->space->b, 0, part->words * sizeof part->space->b[0]);
    }
    if (type == ISA_INT8 && product->sparse) {
        for (uint32_t lane = 0; lane < columns; lane++) {
            spread_sparse_b(part, first_column + lane, lane);
        }
        return;
    }
    for (uint32_t lane = 0; lane < columns; lane += CUBE_SIDE) {
        for (uint32_t word = 0; word < part->words; word += step) {
            const uint8_t *fractal = part->operands[CUBE_B].data +
                                     cube_b_offset(product, first_column + lane, (part->first_word + word) / step);
            uint8_t padded[ISA_FRACTAL_BYTES];
            if (columns - lane < CUBE_SIDE) {
                memset(padded, 0, sizeof padded);
                fractal = memcpy(padded, fractal, (columns - lane) * ISA_BLOCK_BYTES);
            }
            widen_b_fractal(&part->space->b[word][lane], fractal, type);
        }
    }
    if (type == ISA_FLOAT && product->float_mode != CUBE_FULL_FLOATS) {
        round_to_hf32((uint32_t *)part->space->b, part->words * PANEL_COLUMNS, product->float_mode);
    }
}

// The two vectors of a panel's row: where their sums start from and where they go.
typedef struct {
    uint8_t *c[2];
    const uint8_t *start[2];
    size_t start_step_bytes;
} panel_sums;

CUBE_INLINE words add_saturating(words a, words b)
{
    words sum = a + b;
    words overflows = (words)((integers)((a ^ sum) & (b ^ sum)) >> 31);
    return (sum & ~overflows) | (((a >> 31) + INT32_MAX) & overflows);
}

// Vector i of a tile is in row i / 2, on the left or the right.
CUBE_INLINE words start_of(const panel_sums *panel, size_t first_row, int i)
{
    return load_words(panel->start[i % 2] + (first_row + i / 2) * panel->start_step_bytes);
}

CUBE_INLINE void store_sum(const panel_sums *panel, size_t first_row, int i, words sum)
{
    store_words(panel->c[i % 2] + (first_row + i / 2) * CUBE_SUM_ROW_BYTES, sum);
}

// Returns floats that are finite only if all the sums are.
CUBE_INLINE floats multiply_float_tile(const slice *part, const panel_sums *panel, size_t first_row, int rows)
{
    floats sums[2 * TILE_ROWS];
#pragma GCC unroll 12
    for (int i = 0; i < 2 * rows; i++) {
        sums[i] = (floats)start_of(panel, first_row, i);
    }
    const uint32_t *a = part->space->a[first_row];
    const uint32_t *b = (const uint32_t *)part->space->b;
#pragma GCC unroll 4
    for (size_t word = part->words; word > 0; word--, a++, b += PANEL_COLUMNS) {
#pragma GCC unroll 12
        for (int i = 0; i < 2 * rows; i++) {
            sums[i] = add_float_products(sums[i], a[i / 2 * A_PITCH_WORDS], (floats)load_words(b + i % 2 * LANES));
        }
    }
    floats totals[2] = {0};
#pragma GCC unroll 12
    for (int i = 0; i < 2 * rows; i++) {
        totals[i % 2] += sums[i];
        store_sum(panel, first_row, i, (words)sums[i]);
    }
    return totals[0] + totals[1];
}

// The products of one slice cannot overflow, so only adding them to the start saturates.
CUBE_INLINE void multiply_integer_tile(const slice *part, const panel_sums *panel, size_t first_row, int rows)
{
    words sums[2 * TILE_ROWS] = {0};
    const uint32_t *a = part->space->a[first_row];
    const uint32_t *b = (const uint32_t *)part->space->b;
    for (size_t word = part->words; word > 0; word--, a++, b += PANEL_COLUMNS) {
#pragma GCC unroll 12
        for (int i = 0; i < 2 * rows; i++) {
            sums[i] = add_integer_products(sums[i], a[i / 2 * A_PITCH_WORDS], load_words(b + i % 2 * LANES));
        }
    }
#pragma GCC unroll 12
    for (int i = 0; i < 2 * rows; i++) {
        store_sum(panel, first_row, i, add_saturating(sums[i], start_of(panel, first_row, i)));
    }
}

CUBE_INLINE floats multiply_tile(const slice *part, const panel_sums *panel, size_t first_row, int rows, bool integer)
{
    if (integer) {
        multiply_integer_tile(part, panel, first_row, rows);
        return (floats){0};
    }
    return multiply_float_tile(part, panel, first_row, rows);
}

// Returns whether every sum is certainly finite.
CUBE_INLINE bool multiply_rows(const slice *part, panel_sums panel, bool integer)
{
    size_t m = part->product->m;
    size_t row = 0;
    floats total = {0};
    // Eight rows go as four and four, because a tile of two waits on its own sums.
    for (; m - row >= TILE_ROWS && m - row != 8; row += TILE_ROWS) {
        total += multiply_tile(part, &panel, row, TILE_ROWS, integer);
    }
    for (; m - row >= 4; row += 4) {
        total += multiply_tile(part, &panel, row, 4, integer);
    }
    for (; m - row >= 2; row += 2) {
        total += multiply_tile(part, &panel, row, 2, integer);
    }
    if (row < m) {
        total += multiply_tile(part, &panel, row, 1, integer);
    }
    bool finite = true;
    for (int lane = 0; lane < LANES; lane++) {
        finite &= __builtin_isfinite(total[lane]) != 0;
    }
    return finite;
}

static __attribute__((noinline)) bool multiply_floats(const slice *part, const panel_sums *panel)
{
    return multiply_rows(part, *panel, false);
}

static __attribute__((noinline)) void multiply_integers(const slice *part, const panel_sums *panel)
{
    multiply_rows(part, *panel, true);
}

static void settle_special_values(const cube_product *product, uint8_t *sums)
{
    for (size_t row = 0; row < product->m; row++) {
        floats values = (floats)load_words(sums + row * CUBE_SUM_ROW_BYTES);
        for (int lane = 0; lane < LANES; lane++) {
            float value = isa_canonical(values[lane]);
            if (product->saturates && !__builtin_isfinite(value)) {
                value = __builtin_isnan(value) ? 0 : __builtin_copysignf(FLT_MAX, value);
            }
            values[lane] = value;
        }
        store_words(sums + row * CUBE_SUM_ROW_BYTES, (words)values);
    }
}

static void multiply_panel(const slice *part, uint32_t first_column)
{
    const cube_product *product = part->product;
    workspace *space = part->space;
    bool from_c = product->start == CUBE_FROM_C || part->first_word > 0;
    panel_sums panel = {.start_step_bytes = from_c ? CUBE_SUM_ROW_BYTES : 0};
    for (uint32_t half = 0; half < 2; half++) {
        size_t column = first_column + half * LANES;
        size_t offset = column / CUBE_SIDE * product->c_band_step_bytes + column % CUBE_SIDE * CUBE_SUM_BYTES;
        bool in_c = column < cube_round_up(product->n, CUBE_SIDE);
        panel.c[half] = in_c ? part->operands[CUBE_C].data + offset : (uint8_t *)space->spare_c;
        panel.start[half] = from_c ? panel.c[in_c ? half : 0] : (const uint8_t *)&space->first_row[half * LANES];
    }
    if (!from_c) {
        memset(space->first_row, 0, sizeof space->first_row);
    }
    if (!from_c && product->start == CUBE_FROM_BIAS) {
        memcpy(space->first_row, part->operands[CUBE_BIAS].data + first_column * CUBE_SUM_BYTES,
               cube_min(PANEL_COLUMNS, product->n - first_column) * CUBE_SUM_BYTES);
    }
    if (is_integer(product)) {
        multiply_integers(part, &panel);
    } else if (!multiply_floats(part, &panel) && part->last) {
        settle_special_values(product, panel.c[0]);
        settle_special_values(product, panel.c[1]);
    }
}

CUBE_INLINE void multiply_slice(const slice *part, isa_type type)
{
    widen_a(part, type);
    for (uint32_t column = 0; column < part->product->n; column += PANEL_COLUMNS) {
        widen_b(part, column, type);
        multiply_panel(part, column);
    }
}

static void clear_rows_beyond_m(const cube_product *product, uint8_t *c)
{
    size_t live_bytes = product->m * CUBE_SUM_ROW_BYTES;
    for (size_t band = 0; band < cube_ceil_div(product->n, CUBE_SIDE); band++) {
        memset(c + band * product->c_band_step_bytes + live_bytes, 0, product->c_band_step_bytes - live_bytes);
    }
}

void CUBE_AT_THIS_LEVEL(cube_multiply)(const isa_instruction *instruction, const isa_context *context)
{
    const cube_product *product = (const void *)instruction->detail;
    uint32_t total_words = is_integer(product) ? cube_ceil_div(product->k, 2) : product->k;
    slice part = {
        .product = product, .operands = instruction->operands, .context = context, .space = (void *)context->scratch};
    for (; part.first_word < total_words; part.first_word += SLICE_WORDS) {
        part.words = cube_min(SLICE_WORDS, total_words - part.first_word);
        part.last = part.first_word + part.words == total_words;
        switch (product->type) {
        case ISA_HALF:
            multiply_slice(&part, ISA_HALF);
            break;
        case ISA_BFLOAT16:
            multiply_slice(&part, ISA_BFLOAT16);
            break;
        case ISA_INT8:
            multiply_slice(&part, ISA_INT8);
            break;
        case ISA_INT4:
            multiply_slice(&part, ISA_INT4);
            break;
        default:
            multiply_slice(&part, ISA_FLOAT);
        }
    }
    if (product->start != CUBE_FROM_C && product->m % CUBE_SIDE != 0) {
        clear_rows_beyond_m(product, instruction->operands[CUBE_C].data);
    }
}
