// Compares parts of an output, each as if it were an output of its own.
#include "sim/sample/sample.h"

#include <string.h>

static void *copy_part(const plan_tensor *tensor, const uint8_t *data, const plan_part *part)
{
    size_t element_bytes = aicsim_dtype_bytes(tensor->dtype), row_bytes = part->columns * element_bytes;
    uint8_t *elements = g_malloc_n(part->rows, row_bytes);
    for (uint64_t row = 0; row < part->rows; row++) {
        uint64_t first = (part->first_row + row) * sample_columns(tensor) + part->first_column;
        memcpy(elements + row * row_bytes, data + first * element_bytes, row_bytes);
    }
    return elements;
}

static uint64_t index_in_output(const plan_tensor *tensor, const plan_part *part, uint64_t index)
{
    return (part->first_row + index / part->columns) * sample_columns(tensor) + part->first_column +
           index % part->columns;
}

static void add_verdict(output_result *output, const plan_part *part, const output_result *verdict)
{
    output->sampled_elements += part->rows * part->columns;
    output->passed = output->passed && verdict->passed;
    output->max_abs_error = MAX(output->max_abs_error, verdict->max_abs_error);
    output->unexpected_nans += verdict->unexpected_nans;
    if (verdict->wrong > 0) {
        uint64_t first_wrong = index_in_output(output->tensor, part, verdict->first_wrong);
        output->first_wrong = output->wrong > 0 ? MIN(output->first_wrong, first_wrong) : first_wrong;
        output->last_wrong = MAX(output->last_wrong, index_in_output(output->tensor, part, verdict->last_wrong));
        output->wrong += verdict->wrong;
    }
}

static void compare_part(output_result *output, const uint8_t *data, const plan_part *part,
                         const plan_expected *expected)
{
    plan_tensor alone = *output->tensor;
    alone.rank = 2;
    alone.shape[0] = (int64_t)part->rows;
    alone.shape[1] = (int64_t)part->columns;
    alone.element_count = part->rows * part->columns;
    alone.size_bytes = alone.element_count * aicsim_dtype_bytes(alone.dtype);
    g_autofree void *elements = copy_part(output->tensor, data, part);
    output_result verdict = {.tensor = &alone, .data = elements};
    output_compare(&verdict, expected, NULL, 0);
    add_verdict(output, part, &verdict);
}

bool sample_compare(const case_plan *plan, void *const *initial_contents, const uint8_t *data, const GArray *parts,
                    output_result *output, char **error)
{
    *output = (output_result){.tensor = output->tensor, .checked = true, .passed = true};
    bool succeeded = true;
    for (guint i = 0; succeeded && i < parts->len; i++) {
        const plan_part *part = &g_array_index(parts, plan_part, i);
        plan_expected expected;
        succeeded =
            plan_expect_part(plan, initial_contents, (int)(output->tensor - plan->tensors), *part, &expected, error);
        if (succeeded) {
            compare_part(output, data, part, &expected);
        }
        plan_expected_clear(&expected);
    }
    return succeeded;
}
