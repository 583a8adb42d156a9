// The context of a tiling-parse function: untyped pointers to its inputs and its outputs.
#include "aicsim/context_builder.h"

#include <glib.h>

struct aicsim_kernel_context {
    size_t input_count, output_count;
    void *pointers[]; // the inputs, then the outputs
};

aicsim_kernel_context *aicsim_kernel_context_create(void *const *inputs, size_t input_count, void *const *outputs,
                                                    size_t output_count)
{
    aicsim_kernel_context *context = g_malloc(sizeof *context + (input_count + output_count) * sizeof(void *));
    context->input_count = input_count;
    context->output_count = output_count;
    for (size_t i = 0; i < input_count + output_count; i++) {
        context->pointers[i] = i < input_count ? inputs[i] : outputs[i - input_count];
    }
    return context;
}

void aicsim_kernel_context_destroy(aicsim_kernel_context *context)
{
    g_free(context);
}

size_t aicsim_kernel_input_count(const aicsim_kernel_context *context)
{
    return context->input_count;
}

size_t aicsim_kernel_output_count(const aicsim_kernel_context *context)
{
    return context->output_count;
}

void *aicsim_kernel_input(const aicsim_kernel_context *context, size_t position)
{
    return position < context->input_count ? context->pointers[position] : NULL;
}

void *aicsim_kernel_output(const aicsim_kernel_context *context, size_t position)
{
    return position < context->output_count ? context->pointers[context->input_count + position] : NULL;
}
