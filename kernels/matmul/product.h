// Any rectangle of a product in float64, and how far rounding can move each element. It works a panel at a time, so it
// never holds a whole factor.
#ifndef MATMUL_PRODUCT_H
#define MATMUL_PRODUCT_H

#include "aicsim/tiling.h"

#include "lib/integers.h"

#include <cblas.h>
#include <math.h>
#include <string.h>

enum { PANEL_K = 256, NARROWEST_PANEL = 256 };

typedef struct {
    int64_t first, count;
} Range;

// The part of a left or right factor that a rectangle of the product needs.
typedef struct {
    const aicsim_tensor *tensor; // or NULL, and then it is `values`
    const double *values;
    int64_t stored_columns; // of `values`
    bool k_is_last_axis;    // as stored
    Range range;            // of the other axis
    bool is_squared;        // element by element
} Factor;

typedef struct {
    double *values;
    double *errors; // or NULL, if no bounds are wanted
} Result;

// Where an element of a tensor is stored. NZ tensors are declared as [strips][rows][columns of a strip].
static int64_t stored_at(const aicsim_tensor *tensor, int64_t row, int64_t column)
{
    const int64_t *dims = tensor->storage_shape.dims;
    if (tensor->storage_format == AICSIM_FORMAT_NZ) {
        return (column / dims[2] * dims[1] + row) * dims[2] + column % dims[2];
    }
    return row * dims[1] + column;
}

static void read_row(aicsim_context *context, const Factor *factor, int64_t row, Range columns, double *values)
{
    const aicsim_tensor *tensor = factor->tensor;
    if (!tensor) {
        memcpy(values, factor->values + row * factor->stored_columns + columns.first, columns.count * sizeof *values);
        return;
    }
    int64_t strip = tensor->storage_shape.dims[tensor->storage_shape.rank - 1];
    for (int64_t done = 0; done < columns.count;) {
        int64_t column = columns.first + done, count = min_of(columns.count - done, strip - column % strip);
        aicsim_tensor_read(context, tensor, stored_at(tensor, row, column), count, values + done);
        done += count;
    }
}

static double sum_of_squares(const double *values, int64_t count)
{
    double sum = 0;
#pragma clang loop vectorize_width(2) interleave_count(4)
    for (int64_t i = 0; i < count; i++) {
        sum += values[i] * values[i];
    }
    return sum;
}

static void add_squares(const double *values, int64_t count, double *sums)
{
#pragma clang loop vectorize_width(2) interleave_count(4)
    for (int64_t i = 0; i < count; i++) {
        sums[i] += values[i] * values[i];
    }
}

// Laid out as stored. If `square_sums` is given, adds to it the squares along K. Returns the length of its rows.
static int read_panel(aicsim_context *context, const Factor *factor, Range across, Range k, double *panel,
                      double *square_sums)
{
    Range rows = factor->k_is_last_axis ? across : k, columns = factor->k_is_last_axis ? k : across;
    for (int64_t row = 0; row < rows.count; row++) {
        double *values = panel + row * columns.count;
        read_row(context, factor, rows.first + row, columns, values);
        if (square_sums && factor->k_is_last_axis) {
            square_sums[row] += sum_of_squares(values, columns.count);
        } else if (square_sums) {
            add_squares(values, columns.count, square_sums);
        }
        for (int64_t column = 0; factor->is_squared && column < columns.count; column++) {
            values[column] *= values[column];
        }
    }
    return (int)columns.count;
}

// `a_sums` and `b_sums`, which may be NULL, get the sum of the squares of each row of A and of each column of B.
static void product(aicsim_context *context, Factor a, Factor b, int64_t k, double *c, double *a_sums, double *b_sums)
{
    int64_t m = a.range.count, n = b.range.count;
    int64_t panel_n = min_of(n, max_of(m, NARROWEST_PANEL)); // under a few rows, it stays in the host's cache
    double *a_panel = aicsim_alloc(context, m * min_of(k, PANEL_K), sizeof(double));
    double *b_panel = aicsim_alloc(context, panel_n * min_of(k, PANEL_K), sizeof(double));
    for (int64_t k0 = 0; k0 < k; k0 += PANEL_K) {
        Range slice = {k0, min_of(PANEL_K, k - k0)};
        int a_pitch = read_panel(context, &a, a.range, slice, a_panel, a_sums);
        for (int64_t n0 = 0; n0 < n; n0 += panel_n) {
            Range columns = {b.range.first + n0, min_of(panel_n, n - n0)};
            int b_pitch = read_panel(context, &b, columns, slice, b_panel, b_sums ? b_sums + n0 : NULL);
            cblas_dgemm(CblasRowMajor, a.k_is_last_axis ? CblasNoTrans : CblasTrans,
                        b.k_is_last_axis ? CblasTrans : CblasNoTrans, (int)m, (int)columns.count, (int)slice.count, 1,
                        a_panel, a_pitch, b_panel, b_pitch, k0 == 0 ? 0 : 1, c + n0, (int)n);
        }
    }
}

static void product_of_squares(aicsim_context *context, Factor a, Factor b, int64_t k, double *c)
{
    a.is_squared = b.is_squared = true;
    product(context, a, b, k, c, NULL, NULL);
}

// What k additions in float can lose, as a share of the largest partial sum. Their roundings add up at random.
static double summing_error(int64_t k)
{
    return 0x1p-24 * fmax(12, sqrt((double)k) / 2);
}

static void take_roots(double *values, int64_t count)
{
    for (int64_t i = 0; i < count; i++) {
        values[i] = sqrt(values[i]);
    }
}

// No partial sum exceeds the length of its row of A times that of its column of B. HF32 also rounds each factor to 11
// bits: those errors add up at random, but for the part that equal factors have in common.
static void multiply(aicsim_context *context, Factor a, Factor b, int64_t k, bool hf32, Result c)
{
    if (!c.errors) {
        product(context, a, b, k, c.values, NULL, NULL);
        return;
    }
    int64_t m = a.range.count, n = b.range.count;
    double *a_lengths = aicsim_alloc(context, m, sizeof(double)), *b_lengths = aicsim_alloc(context, n, sizeof(double));
    product(context, a, b, k, c.values, a_lengths, b_lengths);
    take_roots(a_lengths, m);
    take_roots(b_lengths, n);
    if (hf32) {
        product_of_squares(context, a, b, k, c.errors);
    }
    double share = summing_error(k);
    for (int64_t row = 0, i = 0; row < m; row++) {
        for (int64_t column = 0; column < n; column++, i++) {
            double of_factors = hf32 ? 0x1p-11 * (5 * sqrt(c.errors[i]) + 2 * fabs(c.values[i])) : 0;
            c.errors[i] = share * a_lengths[row] * b_lengths[column] + of_factors;
        }
    }
}

#endif
