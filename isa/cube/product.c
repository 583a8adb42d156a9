// Compiled for each SIMD level. A slice of k at a time, A and a panel of B's columns are widened in the scratch memory,
// and tiles of C stay in registers while the slice passes.
#include "isa/cube/product.h"

#include "isa/cube/widen.h"

#include <float.h>

enum { TILE_ROWS = 6, MAX_ROWS = 4096 };

typedef struct {
    _Alignas(ISA_HOST_LINE_BYTES) uint32_t b[SLICE_WORDS][PANEL_COLUMNS];
    uint32_t first_row[PANEL_COLUMNS]; // what the sums start from, unless from C
    uint32_t a[MAX_ROWS][A_PITCH_WORDS];
    uint32_t spare_c[MAX_ROWS][CUBE_SIDE]; // for the half of a panel that lies beyond C
} workspace;

_Static_assert(sizeof(workspace) <= ISA_SCRATCH_BYTES, "the workspace must fit in the scratch memory");

// Some rows of a panel. Each row is two vectors, the left and the right.
typedef struct {
    const uint32_t *a, *b;
    size_t words;
    uint8_t *c[2];
    const uint8_t *start[2]; // what the sums start from
    size_t start_step_bytes;
} tile;

// Vector i of a tile is in row i / 2, on side i % 2.
CUBE_INLINE words start_of(const tile *at, int i)
{
    return load_words(at->start[i % 2] + i / 2 * at->start_step_bytes);
}

CUBE_INLINE void store_sum(const tile *at, int i, words sum)
{
    store_words(at->c[i % 2] + i / 2 * CUBE_SUM_ROW_BYTES, sum);
}

// Returns floats that are finite only if all the sums are.
CUBE_INLINE floats multiply_float_tile(const tile *at, int rows)
{
    floats sums[2 * TILE_ROWS];
#pragma GCC unroll 12
    for (int i = 0; i < 2 * rows; i++) {
        sums[i] = (floats)start_of(at, i);
    }
    const uint32_t *a = at->a;
    const uint32_t *b = at->b;
#pragma GCC unroll 4
    do {
#pragma GCC unroll 12
        for (int i = 0; i < 2 * rows; i++) {
            sums[i] = add_float_products(sums[i], a[i / 2 * A_PITCH_WORDS], (floats)load_words(b + i % 2 * LANES));
        }
        b += PANEL_COLUMNS;
    } while (++a < at->a + at->words);
    floats totals[2] = {0};
#pragma GCC unroll 12
    for (int i = 0; i < 2 * rows; i++) {
        totals[i % 2] += sums[i];
        store_sum(at, i, (words)sums[i]);
    }
    return totals[0] + totals[1];
}

CUBE_INLINE words add_saturating(words a, words b)
{
    words sum = a + b;
    integers overflows = (integers)((a ^ sum) & (b ^ sum)) < 0;
    return choose(overflows, (a >> 31) + INT32_MAX, sum);
}

// The products of one slice cannot overflow, so only adding them to the start saturates.
CUBE_INLINE void multiply_integer_tile(const tile *at, int rows)
{
    words sums[2 * TILE_ROWS] = {0};
    const uint32_t *a = at->a;
    const uint32_t *b = at->b;
    do {
#pragma GCC unroll 12
        for (int i = 0; i < 2 * rows; i++) {
            sums[i] = add_integer_products(sums[i], a[i / 2 * A_PITCH_WORDS], load_words(b + i % 2 * LANES));
        }
        b += PANEL_COLUMNS;
    } while (++a < at->a + at->words);
#pragma GCC unroll 12
    for (int i = 0; i < 2 * rows; i++) {
        store_sum(at, i, add_saturating(sums[i], start_of(at, i)));
    }
}

// Multiplies a tile and moves down past it. Its floats are added to `total`.
CUBE_INLINE void take_tile(tile *at, int rows, bool integer, floats *total)
{
    if (integer) {
        multiply_integer_tile(at, rows);
    } else {
        *total += multiply_float_tile(at, rows);
    }
    at->a += rows * A_PITCH_WORDS;
    for (int side = 0; side < 2; side++) {
        at->c[side] += rows * CUBE_SUM_ROW_BYTES;
        at->start[side] += rows * at->start_step_bytes;
    }
}

// Returns floats that are finite only if all the sums are.
CUBE_INLINE floats multiply_rows(tile at, size_t rows, bool integer, isa_read_ahead *ahead)
{
    floats total = {0};
    // Eight rows go as four and four, because a tile of two waits on its own sums.
    for (; rows >= TILE_ROWS && rows != 8; rows -= TILE_ROWS) {
        isa_fetch_ahead(ahead, at.words * LANES / 2);
        take_tile(&at, TILE_ROWS, integer, &total);
    }
    for (; rows >= 4; rows -= 4) {
        take_tile(&at, 4, integer, &total);
    }
    if (rows >= 2) {
        take_tile(&at, 2, integer, &total);
    }
    if (rows % 2 != 0) {
        take_tile(&at, 1, integer, &total);
    }
    return total;
}

// Returns whether every sum is certainly finite.
static __attribute__((noinline)) bool multiply_floats(const tile *top, size_t rows, isa_read_ahead *ahead)
{
    floats total = multiply_rows(*top, rows, false, ahead);
    bool finite = true;
    for (int lane = 0; lane < LANES; lane++) {
        finite &= __builtin_isfinite(total[lane]) != 0;
    }
    return finite;
}

static __attribute__((noinline)) void multiply_integers(const tile *top, size_t rows, isa_read_ahead *ahead)
{
    multiply_rows(*top, rows, true, ahead);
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

// Where the sums of a vector's columns go.
static uint8_t *sums_at(const slice *part, workspace *space, size_t column)
{
    const cube_product *product = part->product;
    if (column >= cube_round_up(product->n, CUBE_SIDE)) {
        return (uint8_t *)space->spare_c;
    }
    return part->operands[CUBE_C].data + column / CUBE_SIDE * product->c_band_step_bytes +
           column % CUBE_SIDE * CUBE_SUM_BYTES;
}

static tile top_of_panel(const slice *part, workspace *space, uint32_t first_column)
{
    const cube_product *product = part->product;
    tile top = {.a = (const uint32_t *)space->a,
                .b = (const uint32_t *)space->b,
                .words = part->words,
                .c = {sums_at(part, space, first_column), sums_at(part, space, first_column + LANES)}};
    if (product->start == CUBE_FROM_C || part->first_word > 0) {
        top.start[0] = top.c[0];
        top.start[1] = top.c[1] == (uint8_t *)space->spare_c ? top.c[0] : top.c[1];
        top.start_step_bytes = CUBE_SUM_ROW_BYTES;
        return top;
    }
    memset(space->first_row, 0, sizeof space->first_row);
    if (product->start == CUBE_FROM_BIAS) {
        memcpy(space->first_row, part->operands[CUBE_BIAS].data + first_column * CUBE_SUM_BYTES,
               cube_min(PANEL_COLUMNS, product->n - first_column) * CUBE_SUM_BYTES);
    }
    top.start[0] = (const uint8_t *)&space->first_row[0];
    top.start[1] = (const uint8_t *)&space->first_row[LANES];
    return top;
}

static void multiply_slice(const slice *part)
{
    const cube_product *product = part->product;
    workspace *space = (void *)part->context->scratch;
    isa_read_ahead nothing = {0};
    isa_read_ahead *ahead = part->context->ahead ? part->context->ahead : &nothing;
    widen_a(part, space->a);
    for (uint32_t column = 0; column < product->n; column += PANEL_COLUMNS) {
        widen_b(part, column, space->b);
        tile top = top_of_panel(part, space, column);
        if (cube_product_is_integer(product)) {
            multiply_integers(&top, product->m, ahead);
        } else if (!multiply_floats(&top, product->m, ahead) && part->last) {
            settle_special_values(product, top.c[0]);
            settle_special_values(product, top.c[1]);
        }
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
    uint32_t total_words = cube_product_is_integer(product) ? cube_ceil_div(product->k, 2) : product->k;
    slice part = {.product = product, .operands = instruction->operands, .context = context};
    for (; part.first_word < total_words; part.first_word += SLICE_WORDS) {
        part.words = cube_min(SLICE_WORDS, total_words - part.first_word);
        part.last = part.first_word + part.words == total_words;
        multiply_slice(&part);
    }
    if (product->start != CUBE_FROM_C && product->m % CUBE_SIDE != 0) {
        clear_rows_beyond_m(product, instruction->operands[CUBE_C].data);
    }
}
