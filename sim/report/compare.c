// Compares an output with what it should hold, a cache-sized chunk at a time.
#include "sim/report/result.h"

#include <math.h>
#include <string.h>

enum { CHUNK_ELEMENTS = 1024 };

typedef struct {
    output_result *output;
    const plan_expected *expected;
    // Both rules have one shape: allowed = max(floor, absolute + relative * |want|).
    double floor, absolute, relative;
    double worst_excess[WORST_ELEMENTS];
} comparison;

static double allowed_error(const comparison *compare, double want)
{
    return MAX(compare->floor, compare->absolute + compare->relative * fabs(want));
}

static void count_wrong(comparison *compare, wrong_element element, double excess)
{
    output_result *output = compare->output;
    if (output->wrong++ == 0) {
        output->first_wrong = element.index;
    }
    output->last_wrong = element.index;

    int place = output->worst_count;
    while (place > 0 && excess > compare->worst_excess[place - 1]) {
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

static void judge_element(comparison *compare, uint64_t index, long double got, long double want)
{
    output_result *output = compare->output;
    if (got == want || (isnan(got) && isnan(want))) {
        return;
    }
    // A reference beyond the type's range is rightly stored as an infinity.
    if (isinf(got) && aicsim_round_to(output->tensor->dtype, (double)want) == got) {
        return;
    }
    double error = isfinite(got) && isfinite(want) ? (double)fabsl(got - want) : INFINITY;
    double allowed = isfinite(want) ? allowed_error(compare, (double)want) : 0;
    output->max_abs_error = MAX(output->max_abs_error, error);
    output->unexpected_nans += isnan(got) != 0;
    if (error > allowed) {
        count_wrong(compare, (wrong_element){.index = index, .got = got, .want = want}, error - allowed);
    }
}

static long double wide_integer(aicsim_dtype dtype, const void *elements, uint64_t index)
{
    return dtype == AICSIM_INT64 ? (long double)((const int64_t *)elements)[index]
                                 : (long double)((const uint64_t *)elements)[index];
}

static void compare_wide_integers(comparison *compare, uint64_t first, size_t count)
{
    aicsim_dtype dtype = compare->output->tensor->dtype;
    const plan_expected *expected = compare->expected;
    for (uint64_t i = first; i < first + count; i++) {
        judge_element(compare, i, wide_integer(dtype, compare->output->data, i),
                      expected->exact ? wide_integer(dtype, expected->exact, i) : expected->values[i]);
    }
}

static void compare_doubles(comparison *compare, uint64_t first, size_t count, const double *got, const double *want)
{
    double max_error = 0;
    for (size_t i = 0; i < count; i++) {
        double error = fabs(got[i] - want[i]);
        if (error <= allowed_error(compare, want[i]) && error < INFINITY) {
            max_error = MAX(max_error, error);
        } else {
            judge_element(compare, first + i, got[i], want[i]);
        }
    }
    compare->output->max_abs_error = MAX(compare->output->max_abs_error, max_error);
}

static void compare_chunk(comparison *compare, uint64_t first, size_t count)
{
    aicsim_dtype dtype = compare->output->tensor->dtype;
    size_t element_bytes = aicsim_dtype_bytes(dtype);
    const char *stored = (const char *)compare->output->data + first * element_bytes;
    const char *exact = compare->expected->exact;
    if (exact && memcmp(stored, exact + first * element_bytes, count * element_bytes) == 0) {
        return;
    }
    if (dtype == AICSIM_INT64 || dtype == AICSIM_UINT64) {
        compare_wide_integers(compare, first, count);
        return;
    }
    double got[CHUNK_ELEMENTS];
    double want[CHUNK_ELEMENTS];
    aicsim_to_doubles(dtype, stored, count, got);
    if (exact) {
        aicsim_to_doubles(dtype, exact + first * element_bytes, count, want);
    }
    compare_doubles(compare, first, count, got, exact ? want : compare->expected->values + first);
}

void output_compare(output_result *output, const plan_expected *expected)
{
    *output = (output_result){.tensor = output->tensor, .data = output->data};
    if (!output->data || !expected || (!expected->values && !expected->exact)) {
        return;
    }
    const plan_tolerance *tolerance = &output->tensor->tolerance;
    comparison compare = {.output = output, .expected = expected};
    if (tolerance->eps >= 0) {
        compare.floor = compare.relative = tolerance->eps;
    } else {
        compare.absolute = tolerance->atol;
        compare.relative = tolerance->rtol;
    }
    uint64_t count = output->tensor->element_count;
    for (uint64_t first = 0; first < count; first += CHUNK_ELEMENTS) {
        compare_chunk(&compare, first, MIN(count - first, CHUNK_ELEMENTS));
    }
    output->checked = true;
    output->passed = output->wrong <= tolerance->max_wrong && output->unexpected_nans == 0;
}
