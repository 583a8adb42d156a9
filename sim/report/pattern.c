#include "sim/report/pattern.h"

#include "sim/check/access.h"

#include <inttypes.h>
#include <math.h>

// Fewer have something in common by chance.
enum { FEWEST_WRONG = 4 };
enum { TRANSPOSE_SAMPLES = 4096, LONGEST_PERIOD = 1 << 16 };

static bool has_element(const uint8_t *set, uint64_t index)
{
    return set[index / 8] >> index % 8 & 1;
}

static double element_of(aicsim_dtype dtype, const void *elements, uint64_t index)
{
    double value = 0;
    aicsim_to_doubles(dtype, (const char *)elements + index * aicsim_dtype_bytes(dtype), 1, &value);
    return value;
}

static double expected_at(aicsim_dtype dtype, const plan_expected *expected, uint64_t index)
{
    return expected->exact ? element_of(dtype, expected->exact, index) : expected->values[index];
}

// Whether the output is far closer to its expectation when it is read as a matrix of `rows` by `columns` and
// transposed.
static bool is_transposed(const output_result *output, const plan_expected *expected, uint64_t rows, uint64_t columns)
{
    const plan_tensor *tensor = output->tensor;
    uint64_t samples = MIN(tensor->element_count, TRANSPOSE_SAMPLES);
    uint64_t step = tensor->element_count / samples;
    double plain_error = 0, transposed_error = 0;
    for (uint64_t sample = 0; sample < samples; sample++) {
        uint64_t index = sample * step + sample % step; // so as not to stay in one column
        uint64_t inner = index % (rows * columns);
        uint64_t mirrored = index - inner + inner % columns * rows + inner / columns;
        double got = element_of(tensor->dtype, output->data, index);
        plain_error += fabs(got - expected_at(tensor->dtype, expected, index));
        transposed_error += fabs(got - expected_at(tensor->dtype, expected, mirrored));
    }
    return transposed_error < plain_error / 16;
}

// The lowest and the highest place with a wrong element.
typedef struct {
    uint64_t first, last;
} span;

static uint64_t span_length(span places)
{
    return places.last - places.first + 1;
}

// The place of an element is its index divided by `step`, modulo `period`.
static span span_of_wrong(const output_result *output, const uint8_t *wrong, uint64_t step, uint64_t period)
{
    span places = {UINT64_MAX, 0};
    for (uint64_t index = output->first_wrong; index <= output->last_wrong; index++) {
        if (has_element(wrong, index)) {
            uint64_t place = index / step % period;
            places = (span){MIN(places.first, place), MAX(places.last, place)};
            if (span_length(places) == period) {
                break;
            }
        }
    }
    return places;
}

static label span_label(const char *noun, span places, uint64_t length)
{
    if (places.first == places.last) {
        return format_label("%s %" PRIu64 "%s", noun, places.first, places.last == length - 1 ? " (the last)" : "");
    }
    if (places.last == length - 1) {
        return format_label("every %s from %" PRIu64 " on (the last %" PRIu64 ")", noun, places.first,
                            span_length(places));
    }
    return format_label("%ss %" PRIu64 " to %" PRIu64, noun, places.first, places.last);
}

static label axis_noun(int rank, int axis)
{
    if (rank == 1) {
        return format_label("element");
    }
    if (axis >= rank - 2) {
        return format_label("%s", axis == rank - 1 ? "column" : "row");
    }
    return format_label("axis-%d slice", axis);
}

// The smallest box around them, if they fill at least half of it.
static label box_label(const output_result *output, const uint8_t *wrong)
{
    const plan_tensor *tensor = output->tensor;
    label text = {""};
    uint64_t step = tensor->element_count, box_elements = 1;
    for (int axis = 0; axis < tensor->rank; axis++) {
        uint64_t length = (uint64_t)tensor->shape[axis];
        step /= length;
        span places = span_of_wrong(output, wrong, step, length);
        box_elements *= span_length(places);
        if (span_length(places) < length) {
            text = format_label("%s%s%s", text.text, *text.text ? ", " : "",
                                span_label(axis_noun(tensor->rank, axis).text, places, length).text);
        }
    }
    return 2 * output->wrong > box_elements ? text : (label){""};
}

// The same lanes of each block or repeat, as a wrong mask or stride leaves them.
static label period_label(const output_result *output, const uint8_t *wrong)
{
    uint64_t count = output->tensor->element_count;
    for (uint64_t period = 2; period <= MIN(count / 4, LONGEST_PERIOD); period *= 2) {
        span places = span_of_wrong(output, wrong, 1, period);
        if (span_length(places) < period && 2 * output->wrong > count / period * span_length(places)) {
            return format_label("%s of every %" PRIu64, span_label("element", places, 0).text, period);
        }
    }
    return (label){""};
}

static uint64_t wrong_in_store(const output_result *output, const uint8_t *wrong, const byte_box *box)
{
    uint64_t element_bytes = aicsim_dtype_bytes(output->tensor->dtype), count = 0;
    for (box_row row = box_first_row(box); row.begin < row.end; box_next_row(box, &row)) {
        uint64_t end = MIN(row.end / element_bytes, output->last_wrong + 1);
        for (uint64_t index = MAX(row.begin / element_bytes, output->first_wrong); index < end; index++) {
            count += has_element(wrong, index);
        }
    }
    return count;
}

static int by_core_and_time(const void *first, const void *second)
{
    const memory_access *a = &((const touch *)first)->by, *b = &((const touch *)second)->by;
    if (a->core != b->core) {
        return a->core - b->core;
    }
    return (a->sequence > b->sequence) - (a->sequence < b->sequence);
}

// How the wrong elements fall among the stores.
typedef struct {
    uint64_t stored, in_first, in_last; // in any store, and in a core's first and last
    span blocks;                        // that stored one
    bool has_other_blocks;
    int cores, wrong_cores; // that stored anything, and a wrong element
} store_tally;

static void tally_core(store_tally *tally, const output_result *output, const uint8_t *wrong, const touch *first,
                       const touch *last)
{
    uint64_t before = tally->stored;
    for (const touch *store = first; store <= last; store++) {
        uint64_t count = wrong_in_store(output, wrong, &store->box);
        tally->stored += count;
        tally->in_first += store->by.sequence == first->by.sequence ? count : 0;
        tally->in_last += store->by.sequence == last->by.sequence ? count : 0;
        if (count > 0) {
            tally->blocks = (span){MIN(tally->blocks.first, store->by.block), MAX(tally->blocks.last, store->by.block)};
        }
    }
    tally->cores++;
    tally->wrong_cores += tally->stored > before;
}

static label store_label(const output_result *output, const uint8_t *wrong, GArray *stores)
{
    g_array_sort(stores, by_core_and_time);
    const touch *all = (const touch *)stores->data;
    store_tally tally = {.blocks = {UINT64_MAX, 0}};
    for (guint first = 0, i = 0; i < stores->len; i++) {
        tally.has_other_blocks |= all[i].by.block != all[0].by.block;
        if (i + 1 == stores->len || all[i + 1].by.core != all[i].by.core) {
            tally_core(&tally, output, wrong, &all[first], &all[i]);
            first = i + 1;
        }
    }
    if (tally.stored == 0) {
        return format_label("nothing stored them");
    }
    if (tally.stored < output->wrong) {
        return (label){""};
    }
    if (tally.has_other_blocks && tally.blocks.first == tally.blocks.last) {
        return format_label("block %" PRIu64 " stored all of them", tally.blocks.first);
    }
    bool are_first = tally.in_first == tally.stored, are_last = tally.in_last == tally.stored;
    if (are_first == are_last) {
        return (label){""};
    }
    label cores = format_label("%d of the %d cores", tally.wrong_cores, tally.cores);
    return format_label("they are in the %s tile of %s", are_first ? "first" : "last",
                        tally.wrong_cores == tally.cores ? "each core" : cores.text);
}

label pattern_of_wrong(const output_result *output, const plan_expected *expected, const uint8_t *wrong,
                       const checker *check, int tensor)
{
    if (output->wrong < FEWEST_WRONG) {
        return (label){""};
    }
    int rank = output->tensor->rank;
    if (rank >= 2) {
        uint64_t rows = (uint64_t)output->tensor->shape[rank - 2], columns = (uint64_t)output->tensor->shape[rank - 1];
        if (is_transposed(output, expected, rows, columns) || is_transposed(output, expected, columns, rows)) {
            return format_label("the output is the transpose of what is expected");
        }
    }
    label place = box_label(output, wrong);
    if (!*place.text) {
        place = period_label(output, wrong);
    }
    label origin = {""};
    if (check) {
        g_autoptr(GArray) stores = checker_stores(check, tensor);
        origin = store_label(output, wrong, stores);
    }
    if (!*place.text) {
        return origin;
    }
    return format_label("they lie in %s%s%s", place.text, *origin.text ? "; " : "", origin.text);
}
