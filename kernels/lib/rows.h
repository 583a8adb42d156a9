// Arithmetic on rows of floats in UB: reductions along each row, and broadcasts along rows or columns. Any number of
// rows and columns will do. The calls are split at 255 repeats and where a stride would not fit its field.
//
//     RowOperand x = rows_matrix(tile, pitch);
//     rows_reduce(ROWS_MAX, peaks, x, rows, columns, lanes);
//     asc_sync_pipe(PIPE_V);
//     RowOperand peak = rows_broadcast(blocks, peaks, 0, rows);
//     asc_sync_pipe(PIPE_V);
//     rows_apply(ROWS_SUB, x, x, peak, rows, columns);
//
// As with an asc_* call, a barrier between two dependent calls is the caller's to add. The mask is left full.
#ifndef AICSIM_LIB_ROWS_H
#define AICSIM_LIB_ROWS_H

#include "c_api/asc_simd.h"

#include "lib/integers.h"

enum {
    ROWS_BLOCK = 8,  // floats in a 32-byte block
    ROWS_LANES = 64, // floats in a repeat
    ROWS_MAX_REPEATS = 255,
    ROWS_MAX_STRIDE = 255,
};

typedef enum { ROWS_ADD, ROWS_SUB, ROWS_MUL, ROWS_DIV, ROWS_MAX, ROWS_MIN } RowOperation;

// Where an operand's elements are. The strides count 32-byte blocks, and one of 0 repeats the same elements.
typedef struct {
    __ubuf__ float *first;
    uint32_t row_stride;
    uint32_t lanes_stride; // from 64 columns to the next 64
    uint32_t block_stride;
} RowOperand;

// `pitch`, in floats, is a multiple of 8.
static __aicore__ inline RowOperand rows_matrix(__ubuf__ float *first, uint32_t pitch)
{
    assert(pitch % ROWS_BLOCK == 0 && "the pitch of rows in UB is a multiple of 8 floats");
    RowOperand matrix = {first, pitch / ROWS_BLOCK, ROWS_LANES / ROWS_BLOCK, 1};
    return matrix;
}

// One row that stands for every row, such as a bias.
static __aicore__ inline RowOperand rows_same_row(__ubuf__ float *row)
{
    return rows_matrix(row, 0);
}

// The part that starts at a row and a column, the latter a multiple of 8.
static __aicore__ inline RowOperand rows_from(RowOperand operand, uint32_t row, uint32_t column)
{
    uint32_t blocks = row * operand.row_stride + column / ROWS_LANES * operand.lanes_stride +
                      column % ROWS_LANES / ROWS_BLOCK * operand.block_stride;
    operand.first += blocks * ROWS_BLOCK;
    return operand;
}

static __aicore__ inline void rows_set_lanes(uint32_t lanes)
{
    uint64_t high = ~0ULL, low = ~0ULL;
    if (lanes < ROWS_LANES) {
        high = 0;
        low = (1ULL << lanes) - 1;
    }
    asc_set_vector_mask(high, low);
}

// Makes an operand in which every column of row r is values[first_row + r]. Values are read, and blocks written, in
// aligned groups of 8, so both arrays need room for whole groups: a float and a block for each row.
static __aicore__ inline RowOperand rows_broadcast(__ubuf__ float *blocks, __ubuf__ float *values, uint32_t first_row,
                                                   uint32_t rows)
{
    uint32_t end = (uint32_t)ceil_div(first_row + rows, ROWS_BLOCK);
    for (uint32_t group = first_row / ROWS_BLOCK; group < end; group += ROWS_MAX_REPEATS) {
        asc_brcb((__ubuf__ uint32_t *)blocks + group * ROWS_LANES, (__ubuf__ uint32_t *)values + group * ROWS_BLOCK, 1,
                 ROWS_BLOCK, min_of(ROWS_MAX_REPEATS, end - group));
    }
    RowOperand column = {blocks + first_row * ROWS_BLOCK, 1, 0, 0};
    return column;
}

// --- y = a op b ---

typedef struct {
    RowOperation operation;
    RowOperand y, a, b;
} RowFormula;

typedef enum { ROWS_DOWN, ROWS_ALONG } RowDirection;

static __aicore__ inline uint32_t rows_stride(RowOperand operand, RowDirection direction)
{
    return direction == ROWS_DOWN ? operand.row_stride : operand.lanes_stride;
}

// Moves the operands past that many repeats. Adding to them costs the scalar unit far less than indexing them anew.
static __aicore__ inline void rows_advance(RowFormula *formula, RowDirection direction, uint32_t repeats)
{
    formula->y.first += (uint64_t)repeats * ROWS_BLOCK * rows_stride(formula->y, direction);
    formula->a.first += (uint64_t)repeats * ROWS_BLOCK * rows_stride(formula->a, direction);
    formula->b.first += (uint64_t)repeats * ROWS_BLOCK * rows_stride(formula->b, direction);
}

// One instruction, whose repeats go from row to row or along one row. A single repeat may have any stride.
__attribute__((always_inline)) static __aicore__ inline void rows_issue(RowFormula formula, RowDirection direction,
                                                                        uint32_t repeats)
{
    RowOperand y = formula.y, a = formula.a, b = formula.b;
    uint32_t y_stride = repeats > 1 ? rows_stride(y, direction) : 0;
    uint32_t a_stride = repeats > 1 ? rows_stride(a, direction) : 0;
    uint32_t b_stride = repeats > 1 ? rows_stride(b, direction) : 0;
#define ROWS_CASE(operation, call)                                                                                     \
    case operation:                                                                                                    \
        call(y.first, a.first, b.first, repeats, 1, a.block_stride, b.block_stride, y_stride, a_stride, b_stride);     \
        break
    switch (formula.operation) {
        ROWS_CASE(ROWS_ADD, asc_add);
        ROWS_CASE(ROWS_SUB, asc_sub);
        ROWS_CASE(ROWS_MUL, asc_mul);
        ROWS_CASE(ROWS_DIV, asc_div);
        ROWS_CASE(ROWS_MAX, asc_max);
        ROWS_CASE(ROWS_MIN, asc_min);
    }
#undef ROWS_CASE
}

// The same 64 columns, or fewer, of every row.
__attribute__((always_inline)) static __aicore__ inline void rows_issue_down(RowFormula formula, uint32_t rows,
                                                                             uint32_t most_rows)
{
    for (; rows > most_rows; rows -= most_rows) {
        rows_issue(formula, ROWS_DOWN, most_rows);
        rows_advance(&formula, ROWS_DOWN, most_rows);
    }
    rows_issue(formula, ROWS_DOWN, rows);
}

// Goes down the rows, 64 columns at a time, or along each row if that takes fewer instructions.
static __aicore__ inline void rows_apply(RowOperation operation, RowOperand y, RowOperand a, RowOperand b,
                                         uint32_t rows, uint32_t columns)
{
    RowFormula formula = {operation, y, a, b};
    bool strides_fit = (y.row_stride | a.row_stride | b.row_stride) <= ROWS_MAX_STRIDE;
    uint32_t most_rows = strides_fit ? ROWS_MAX_REPEATS : 1, whole_repeats = columns / ROWS_LANES;
    int64_t calls_down = whole_repeats * (strides_fit ? ceil_div(rows, ROWS_MAX_REPEATS) : rows);
    bool goes_along = rows * ceil_div(whole_repeats, ROWS_MAX_REPEATS) < calls_down;
    rows_set_lanes(ROWS_LANES);
    for (uint32_t column = 0; column < columns && rows > 0;) {
        if (column > 0 && y.lanes_stride == 0) {
            asc_sync_pipe(PIPE_V); // all columns go into the same lanes
        }
        uint32_t columns_left = columns - column;
        if (columns_left < ROWS_LANES) {
            rows_set_lanes(columns_left);
        } else if (goes_along) {
            uint32_t repeats = (uint32_t)min_of(ROWS_MAX_REPEATS, columns_left / ROWS_LANES);
            RowFormula of_row = formula;
            for (uint32_t row = 0; row < rows; row++) {
                rows_issue(of_row, ROWS_ALONG, repeats);
                rows_advance(&of_row, ROWS_DOWN, 1);
            }
            rows_advance(&formula, ROWS_ALONG, repeats);
            column += repeats * ROWS_LANES;
            continue;
        }
        rows_issue_down(formula, rows, most_rows);
        rows_advance(&formula, ROWS_ALONG, 1);
        column += ROWS_LANES;
    }
    if (columns % ROWS_LANES != 0) {
        rows_set_lanes(ROWS_LANES);
    }
}

// --- Reductions: ROWS_ADD, ROWS_MAX or ROWS_MIN. `lanes` is scratch, of 64 floats for each row. ---
// A repeat that reduces is slow, so each row is first folded into one repeat's worth by plain arithmetic.

static __aicore__ inline float rows_neutral_value(RowOperation operation)
{
    if (operation == ROWS_ADD) {
        return 0;
    }
    return operation == ROWS_MAX ? -__builtin_inff() : __builtin_inff();
}

// For rows that come in several tiles: begin, fold each tile, end.
static __aicore__ inline void rows_reduce_begin(RowOperation operation, __ubuf__ float *lanes, uint32_t rows)
{
    asc_duplicate(lanes, rows_neutral_value(operation), rows * ROWS_LANES);
    rows_set_lanes(ROWS_LANES);
}

static __aicore__ inline void rows_reduce_fold(RowOperation operation, __ubuf__ float *lanes, RowOperand x,
                                               uint32_t rows, uint32_t columns)
{
    RowOperand folded = {lanes, ROWS_LANES / ROWS_BLOCK, 0, 1};
    rows_apply(operation, folded, x, folded, rows, columns);
}

// Leaves a float for each row, one after the other.
static __aicore__ inline void rows_reduce_end(RowOperation operation, __ubuf__ float *values, __ubuf__ float *lanes,
                                              uint32_t rows)
{
    const uint32_t stride = ROWS_LANES / ROWS_BLOCK;
    rows_set_lanes(ROWS_LANES);
    for (uint32_t row = 0; row < rows; row += ROWS_MAX_REPEATS) {
        uint32_t repeats = (uint32_t)min_of(ROWS_MAX_REPEATS, rows - row);
        if (operation == ROWS_ADD) {
            asc_repeat_reduce_sum(values + row, lanes + row * ROWS_LANES, repeats, 1, 1, stride);
        } else if (operation == ROWS_MAX) {
            asc_repeat_reduce_max_only_value(values + row, lanes + row * ROWS_LANES, repeats, 1, 1, stride);
        } else {
            asc_repeat_reduce_min_only_value(values + row, lanes + row * ROWS_LANES, repeats, 1, 1, stride);
        }
    }
}

// All three. A barrier comes before it reads x, so none is needed after the call that writes x.
static __aicore__ inline void rows_reduce(RowOperation operation, __ubuf__ float *values, RowOperand x, uint32_t rows,
                                          uint32_t columns, __ubuf__ float *lanes)
{
    rows_reduce_begin(operation, lanes, rows);
    asc_sync_pipe(PIPE_V);
    rows_reduce_fold(operation, lanes, x, rows, columns);
    asc_sync_pipe(PIPE_V);
    rows_reduce_end(operation, values, lanes, rows);
}

#endif
