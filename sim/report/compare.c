// Compares an output with what it should hold, a tile at a time.
#include "sim/report/nearby.h"
#include "sim/report/pattern.h"

#include <float.h>
#include <math.h>
#include <string.h>

// An element that `max_wrong` lets off may be so many tolerances away.
enum { TOLERANCES_LET_OFF = 10 };

typedef struct {
    output_result *output;
    const plan_expected *expected;
    const plan_tolerance *tolerance;
    aicsim_dtype dtype;
    uint64_t rows, columns;
    double size_of_all; // of a sample of the whole output, and at most 1; 0 if it met only zeros
    double worst_excess[WORST_ELEMENTS];
    uint8_t *wrong; // a bit for each element, once one is wrong

    uint64_t first; // the index of the present tile's first element
    value_tile want;
    bool has_sizes; // most tiles are right without them
    tile_sizes sizes;
} comparison;

// The least that a right result can be off by: fp16 has subnormal steps, and the others may be flushed to zero.
static double smallest_step(aicsim_dtype dtype)
{
    if (!aicsim_dtype_is_float(dtype)) {
        return 0;
    }
    return dtype == AICSIM_FP16 ? 0x1p-24 : FLT_MIN;
}

static double nearby_atol(comparison *compare, int row, int column)
{
    double want = fabs(compare->want.values[row * compare->want.columns + column]);
    double share = plan_usual_rtol(compare->dtype);
    if (compare->rows * compare->columns < FEWEST_NEIGHBOURS) {
        return want == 0 ? share : MIN(share, want / 64);
    }
    if (!compare->has_sizes) {
        nearby_sizes(&compare->want, &compare->sizes);
        compare->has_sizes = true;
    }
    double size = compare->sizes.of_row[row] * compare->sizes.of_column[column];
    if (compare->dtype == AICSIM_FP16) { // it may be computed in half, with a rounding at every step
        size = MAX(size, MIN(1, 4 * size));
    }
    // Where a function fades out, as GELU does, all that is left is the rounding of the floats that went into it.
    double size_of_all = want == 0 && compare->size_of_all == 0 ? 1 : compare->size_of_all;
    return MAX(share * size, 0x1p-20 * size_of_all);
}

static uint64_t index_in_tile(const comparison *compare, int row, int column)
{
    return compare->first + row * compare->columns + column;
}

static double allowed_error(comparison *compare, int row, int column, double want)
{
    const plan_tolerance *tolerance = compare->tolerance;
    if (tolerance->eps >= 0) {
        return tolerance->eps * MAX(1, fabs(want));
    }
    double atol = tolerance->atol;
    if (atol < 0) {
        const double *bounds = compare->expected->error_bounds;
        atol = bounds ? bounds[index_in_tile(compare, row, column)] : nearby_atol(compare, row, column);
        atol += smallest_step(compare->dtype);
    }
    return atol + tolerance->rtol * fabs(want);
}

// With `eps`, the reference's bounds are a second rule, from which no element is let off.
static double bound_beside_eps(const comparison *compare, uint64_t index)
{
    const double *bounds = compare->expected->error_bounds;
    return bounds && compare->tolerance->eps >= 0 ? bounds[index] + smallest_step(compare->dtype) : INFINITY;
}

static double largest_error_let_off(const comparison *compare, double want, double allowed)
{
    if (compare->tolerance->max_error >= 0) {
        return compare->tolerance->max_error;
    }
    double least = aicsim_dtype_is_float(compare->dtype) ? plan_usual_rtol(compare->dtype) * fabs(want) : 1;
    return isfinite(want) ? MAX(TOLERANCES_LET_OFF * allowed, least) : 0;
}

static bool ranks_before(const comparison *compare, int place, uint64_t index, double excess)
{
    if (excess != compare->worst_excess[place]) {
        return excess > compare->worst_excess[place];
    }
    return index < compare->output->worst[place].index;
}

static void count_wrong(comparison *compare, wrong_element element, double excess)
{
    output_result *output = compare->output;
    if (!compare->wrong) {
        compare->wrong = g_malloc0(output->tensor->element_count / 8 + 1);
    }
    element_set_add(compare->wrong, element.index);
    output->first_wrong = output->wrong++ == 0 ? element.index : MIN(output->first_wrong, element.index);
    output->last_wrong = MAX(output->last_wrong, element.index);

    int place = output->worst_count;
    while (place > 0 && ranks_before(compare, place - 1, element.index, excess)) {
        place--;
    }
    if (place == WORST_ELEMENTS) {
        return;
    }
    output->worst_count = MIN(output->worst_count + 1, WORST_ELEMENTS);
    for (int i = output->worst_count - 1; i > place; i--) {
        output->worst[i] = output->worst[i - 1];
        compare->worst_excess[i] = compare->worst_excess[i - 1];
    }
    output->worst[place] = element;
    compare->worst_excess[place] = excess;
}

static void judge_element(comparison *compare, int row, int column, long double got, long double want)
{
    output_result *output = compare->output;
    if (got == want || (isnan(got) && isnan(want))) {
        return;
    }
    // A reference beyond the type's range is rightly stored as an infinity.
    if (isinf(got) && aicsim_round_to(compare->dtype, (double)want) == got) {
        return;
    }
    uint64_t index = index_in_tile(compare, row, column);
    double error = isfinite(got) && isfinite(want) ? (double)fabsl(got - want) : INFINITY;
    double allowed = isfinite(want) ? allowed_error(compare, row, column, (double)want) : 0;
    double bound = bound_beside_eps(compare, index);
    output->max_abs_error = MAX(output->max_abs_error, error);
    output->unexpected_nans += isnan(got) != 0;
    if (error > allowed || error > bound || isinf(error)) {
        output->far_off += error > bound || error > largest_error_let_off(compare, (double)want, allowed);
        count_wrong(compare, (wrong_element){.index = index, .got = got, .want = want}, error - MIN(allowed, bound));
    }
}

static long double wide_integer(aicsim_dtype dtype, const void *elements, uint64_t index)
{
    return dtype == AICSIM_INT64 ? (long double)((const int64_t *)elements)[index]
                                 : (long double)((const uint64_t *)elements)[index];
}

static void compare_wide_integers(comparison *compare, int row)
{
    const plan_expected *expected = compare->expected;
    for (int column = 0; column < compare->want.columns; column++) {
        uint64_t i = index_in_tile(compare, row, column);
        judge_element(compare, row, column, wide_integer(compare->dtype, compare->output->data, i),
                      expected->exact ? wide_integer(compare->dtype, expected->exact, i) : expected->values[i]);
    }
}

static const char *element_at(const comparison *compare, const void *elements, uint64_t index)
{
    return (const char *)elements + index * aicsim_dtype_bytes(compare->dtype);
}

static void compare_doubles(comparison *compare, int row)
{
    uint64_t first = index_in_tile(compare, row, 0);
    const double *want = compare->want.values + row * compare->want.columns;
    double got[MAX_TILE_SIDE], max_error = 0;
    double rtol = compare->tolerance->eps < 0 ? compare->tolerance->rtol : 0;
    aicsim_to_doubles(compare->dtype, element_at(compare, compare->output->data, first), compare->want.columns, got);
    for (int column = 0; column < compare->want.columns; column++) {
        double error = fabs(got[column] - want[column]);
        if (error <= rtol * fabs(want[column]) && error < INFINITY) {
            max_error = MAX(max_error, error);
        } else {
            judge_element(compare, row, column, got[column], want[column]);
        }
    }
    compare->output->max_abs_error = MAX(compare->output->max_abs_error, max_error);
}

static void read_expected(const comparison *compare, uint64_t first, int count, double *values)
{
    if (compare->expected->exact) {
        aicsim_to_doubles(compare->dtype, element_at(compare, compare->expected->exact, first), count, values);
    } else {
        memcpy(values, compare->expected->values + first, count * sizeof *values);
    }
}

static void compare_tile(comparison *compare)
{
    value_tile *want = &compare->want;
    compare->has_sizes = false;
    for (int row = 0; row < want->rows; row++) {
        read_expected(compare, index_in_tile(compare, row, 0), want->columns, want->values + row * want->columns);
    }
    for (int row = 0; row < want->rows; row++) {
        if (compare->dtype == AICSIM_INT64 || compare->dtype == AICSIM_UINT64) {
            compare_wide_integers(compare, row);
        } else {
            compare_doubles(compare, row);
        }
    }
}

static int tile_side(uint64_t left)
{
    return left <= MAX_TILE_SIDE ? (int)left : TILE_SIDE;
}

static void compare_tiles(comparison *compare)
{
    for (uint64_t row = 0; row < compare->rows; row += compare->want.rows) {
        compare->want.rows = tile_side(compare->rows - row);
        for (uint64_t column = 0; column < compare->columns; column += compare->want.columns) {
            compare->want.columns = tile_side(compare->columns - column);
            compare->first = row * compare->columns + column;
            compare_tile(compare);
        }
    }
}

// The last axis, unless neither it nor the rest is long enough to tell a size.
static uint64_t columns_of(const plan_tensor *tensor)
{
    uint64_t columns = 1;
    for (int axis = tensor->rank - 1; axis >= 0 && columns == 1; axis--) {
        columns = (uint64_t)tensor->shape[axis];
    }
    bool is_small = columns < FEWEST_NEIGHBOURS && tensor->element_count / columns < FEWEST_NEIGHBOURS;
    return is_small ? tensor->element_count : columns;
}

static double size_of_all(const comparison *compare)
{
    uint64_t elements = compare->rows * compare->columns;
    int count = (int)MIN(elements, MAX_TILE_SIDE);
    double sample[MAX_TILE_SIDE];
    for (int i = 0; i < count; i++) {
        read_expected(compare, i * elements / count, 1, &sample[i]);
    }
    magnitudes all = magnitudes_of(sample, count);
    return MIN(1, all.usual);
}

not_finite_values output_find_not_finite(const output_result *output)
{
    enum { CHUNK = 1024 };
    not_finite_values found = {0};
    const plan_tensor *tensor = output->tensor;
    for (uint64_t first = 0; aicsim_dtype_is_float(tensor->dtype) && first < tensor->element_count; first += CHUNK) {
        double values[CHUNK];
        size_t count = MIN(tensor->element_count - first, CHUNK);
        aicsim_to_doubles(tensor->dtype, (const char *)output->data + first * aicsim_dtype_bytes(tensor->dtype), count,
                          values);
        for (size_t i = 0; i < count; i++) {
            if (!found.has_any && !isfinite(values[i])) {
                found.has_any = true;
                found.first = first + i;
            }
            if (isnan(values[i]) && found.nan_count++ == 0) {
                found.first_nan = first + i;
            }
        }
    }
    return found;
}

void output_compare(output_result *output, const plan_expected *expected, const checker *check, int tensor_number)
{
    const plan_tensor *tensor = output->tensor;
    *output = (output_result){.tensor = tensor, .data = output->data};
    if (!output->data) {
        return;
    }
    if (!expected || (!expected->values && !expected->exact)) {
        not_finite_values found = output_find_not_finite(output);
        output->unexpected_nans = found.nan_count;
        output->first_wrong = found.first_nan;
        return;
    }
    g_autofree uint8_t *wrong = NULL;
    if (!expected->exact || memcmp(output->data, expected->exact, tensor->size_bytes) != 0) {
        comparison compare = {
            .output = output, .expected = expected, .tolerance = &tensor->tolerance, .dtype = tensor->dtype};
        compare.columns = columns_of(tensor);
        compare.rows = tensor->element_count / compare.columns;
        compare.size_of_all = size_of_all(&compare);
        compare_tiles(&compare);
        wrong = compare.wrong;
    }
    output->checked = true;
    output->passed =
        output->wrong <= tensor->tolerance.max_wrong && output->far_off == 0 && output->unexpected_nans == 0;
    if (wrong && !output->passed) {
        output->pattern = pattern_of_wrong(output, expected, wrong, check, tensor_number);
    }
}
