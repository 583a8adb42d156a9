// The host step's reference: what an output, or a part of one, should hold after the launch.
#include "sim/case/context.h"

#include <string.h>
#include <sys/mman.h>

// NULL if the host has too little memory. In small pages, touching it would cost more than most references.
static void *allocate_zeros(size_t count, size_t element_bytes)
{
    enum { LARGE_PAGE_BYTES = 2 << 20 };
    char *memory = g_try_malloc0_n(count, element_bytes);
    size_t size_bytes = count * element_bytes, unaligned_bytes = -(uintptr_t)memory % LARGE_PAGE_BYTES;
    if (memory && size_bytes >= unaligned_bytes + LARGE_PAGE_BYTES) {
        madvise(memory + unaligned_bytes, size_bytes - unaligned_bytes, MADV_HUGEPAGE);
    }
    return memory;
}

void aicsim_set_reference(aicsim_context *context, void (*reference)(aicsim_context *context, const void *state),
                          const void *state)
{
    context->reference = reference;
    context->reference_state = state;
    context->part_reference = NULL;
}

static void *expectation(aicsim_context *context, const aicsim_tensor *output, bool as_doubles)
{
    context_tensor *inside = context_tensor_of(context, output);
    if (!context->expected || !output->is_output) {
        aicsim_refuse(context, "only a reference says what to expect, and only of an output");
        return NULL;
    }
    plan_expected *expected = &context->expected[inside->position];
    void *earlier = as_doubles ? (void *)expected->values : expected->exact;
    if (earlier) {
        return earlier;
    }
    aicsim_require(context, !expected->values && !expected->exact,
                   "tensor \"%s\": the reference gives both its values and its data", output->name);

    void *memory =
        allocate_zeros(output->element_count, as_doubles ? sizeof(double) : aicsim_dtype_bytes(output->dtype));
    aicsim_require(context, memory,
                   "tensor \"%s\": this host has too little memory for its reference (see --no-verify)", output->name);
    expected->values = as_doubles ? memory : NULL;
    expected->exact = as_doubles ? NULL : memory;
    if (output->has_contents && as_doubles) {
        aicsim_tensor_read(context, output, 0, output->element_count, memory);
    } else if (output->has_contents) {
        memcpy(memory, aicsim_tensor_data(context, output), tensor_size_bytes(inside));
    }
    return memory;
}

double *aicsim_expected_values(aicsim_context *context, const aicsim_tensor *output)
{
    return expectation(context, output, true);
}

void *aicsim_expected_data(aicsim_context *context, const aicsim_tensor *output)
{
    return expectation(context, output, false);
}

void aicsim_use_error_bounds(aicsim_context *context, const aicsim_tensor *output)
{
    context_tensor *inside = context_tensor_of(context, output);
    if (inside && !inside->has_own_atol) {
        inside->tolerance.has_error_bounds = true;
        inside->tolerance.atol = -1;
    }
}

double *aicsim_error_bounds(aicsim_context *context, const aicsim_tensor *output)
{
    const context_tensor *inside = context_tensor_of(context, output);
    aicsim_require(context, context->expected, "only a reference gives error bounds");
    if (!context->expected || !inside->tolerance.has_error_bounds) {
        return NULL;
    }
    plan_expected *expected = &context->expected[inside->position];
    if (!expected->error_bounds) {
        expected->error_bounds = allocate_zeros(output->element_count, sizeof(double));
    }
    aicsim_require(context, expected->error_bounds,
                   "tensor \"%s\": this host has too little memory for its error bounds (see --no-verify)",
                   output->name);
    return expected->error_bounds;
}

static int64_t tensor_columns(const aicsim_tensor *tensor)
{
    const aicsim_shape *stored = &tensor->storage_shape;
    return stored->rank > 0 ? stored->dims[stored->rank - 1] : 1;
}

static void expect_whole_outputs(aicsim_context *context, const void *state)
{
    for (guint i = 0; i < context->outputs->len; i++) {
        const aicsim_tensor *output = context->outputs->pdata[i];
        if (output->element_count == 0) {
            continue;
        }
        int64_t columns = tensor_columns(output);
        aicsim_part whole = {.output = output,
                             .rows = output->element_count / columns,
                             .columns = columns,
                             .values = aicsim_expected_values(context, output),
                             .error_bounds = aicsim_error_bounds(context, output)};
        context->part_reference(context, &whole, state);
    }
}

void aicsim_set_part_reference(aicsim_context *context, aicsim_part_reference *reference, const void *state)
{
    aicsim_set_reference(context, reference ? expect_whole_outputs : NULL, state);
    context->part_reference = reference;
}

static void call_for_part(aicsim_context *context, void *data)
{
    const aicsim_part *part = data;
    int64_t pitch = tensor_columns(part->output);
    for (int64_t row = 0; part->output->has_contents && row < part->rows; row++) {
        aicsim_tensor_read(context, part->output, (part->first_row + row) * pitch + part->first_column, part->columns,
                           part->values + row * part->columns);
    }
    context->part_reference(context, part, context->reference_state);
}

bool context_expect_part(aicsim_context *context, int tensor, plan_part place, plan_expected *expected, char **error)
{
    const context_tensor *output = context_tensor_at(context, tensor);
    size_t count = place.rows * place.columns;
    *expected = (plan_expected){.values = g_new0(double, count),
                                .error_bounds = output->tolerance.has_error_bounds ? g_new0(double, count) : NULL};
    aicsim_part part = {.output = &output->visible,
                        .first_row = (int64_t)place.first_row,
                        .rows = (int64_t)place.rows,
                        .first_column = (int64_t)place.first_column,
                        .columns = (int64_t)place.columns,
                        .values = expected->values,
                        .error_bounds = expected->error_bounds};
    return context_call(context, call_for_part, &part, error);
}
