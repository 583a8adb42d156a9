// What a tensor holds before the launch, and what an output should hold after it.
#include "sim/base/error.h"
#include "sim/case/context.h"
#include "sim/case/dtype.h"
#include "sim/case/random.h"
#include "sim/case/tensor_file.h"

#include <inttypes.h>
#include <math.h>

static void set_start(context_tensor *tensor, tensor_start start)
{
    tensor->start = start;
    tensor->visible.has_contents = true;
    tensor->visible.from_file = start == START_FILE;
}

bool tensor_start_random(context_tensor *tensor, double low, double high, char **error)
{
    aicsim_dtype dtype = tensor->visible.dtype;
    tensor->random[0] = aicsim_dtype_is_float(dtype) ? low : ceil(low);
    tensor->random[1] = aicsim_dtype_is_float(dtype) ? high : floor(high);
    if (!isfinite(low) || !isfinite(high) || tensor->random[0] > tensor->random[1] ||
        !dtype_accepts(dtype, tensor->random[0]) || !dtype_accepts(dtype, tensor->random[1])) {
        return fail(error, "\"random\": expected [low, high], ends included, within the range of %s, got [%g, %g]",
                    aicsim_dtype_name(dtype), low, high);
    }
    set_start(tensor, START_RANDOM);
    return true;
}

bool tensor_start_fill(context_tensor *tensor, long double value, char **error)
{
    if (!dtype_accepts(tensor->visible.dtype, value)) {
        return fail(error, "\"fill\": %s cannot hold %Lg", aicsim_dtype_name(tensor->visible.dtype), value);
    }
    tensor->fill_value = value;
    set_start(tensor, START_FILL);
    return true;
}

bool tensor_start_file(aicsim_context *context, context_tensor *tensor, const char *path, char **error)
{
    if (!tensor_file_check(path, &tensor->visible, error)) {
        return false;
    }
    tensor->path = context_intern(context, path);
    set_start(tensor, START_FILE);
    return true;
}

void *tensor_start_data(aicsim_context *context, context_tensor *tensor, char **error)
{
    void *elements = g_try_malloc(MAX(tensor_size_bytes(tensor), 1));
    if (!elements) {
        fail(error, "this host has too little memory for its %zu bytes", tensor_size_bytes(tensor));
        return NULL;
    }
    g_ptr_array_add(context->kept, elements);
    tensor->data = elements;
    set_start(tensor, START_DATA);
    return elements;
}

static void repeat_element(const context_tensor *tensor, char *elements)
{
    size_t size_bytes = tensor_size_bytes(tensor);
    dtype_store(tensor->visible.dtype, tensor->fill_value, elements);
    for (size_t done = aicsim_dtype_bytes(tensor->visible.dtype); done < size_bytes; done *= 2) {
        memcpy(elements + done, elements, MIN(done, size_bytes - done));
    }
}

typedef struct {
    const context_tensor *tensor;
    void *elements;
} generation;

static void call_generator(aicsim_context *context, void *data)
{
    const generation *job = data;
    memset(job->elements, 0, tensor_size_bytes(job->tensor));
    job->tensor->generate(context, &job->tensor->visible, job->elements, job->tensor->state);
}

static bool write_contents(aicsim_context *context, const context_tensor *tensor, void *elements, char **error)
{
    const aicsim_tensor *visible = &tensor->visible;
    switch (tensor->start) {
    case START_UNDEFINED:
        return fail(error, "it starts undefined, so it has no contents to read");
    case START_RANDOM:
        random_fill(context->seed, visible->name, visible->dtype, tensor->random[0], tensor->random[1], elements,
                    visible->element_count);
        break;
    case START_FILL:
        repeat_element(tensor, elements);
        break;
    case START_DATA:
        memcpy(elements, tensor->data, tensor_size_bytes(tensor));
        break;
    case START_FILE:
        return tensor_file_read(tensor->path, visible, elements, error);
    case START_CALLBACK:
        return context_call(context, call_generator, &(generation){tensor, elements}, error);
    }
    return true;
}

bool tensor_write_contents(aicsim_context *context, const context_tensor *tensor, void *elements, char **error)
{
    return write_contents(context, tensor, elements, error) ||
           fail_within(error, "tensor \"%s\": ", tensor->visible.name);
}

static context_tensor *inside_of(aicsim_context *context, const aicsim_tensor *tensor)
{
    aicsim_require(context, tensor, "the host step uses a tensor that does not exist");
    return (context_tensor *)tensor;
}

const void *aicsim_tensor_data(aicsim_context *context, const aicsim_tensor *tensor)
{
    context_tensor *inside = inside_of(context, tensor);
    if (!inside) {
        return NULL;
    }
    if (inside->start == START_DATA) {
        return inside->data;
    }
    if (tensor->has_contents && context->run_data && context->run_data[inside->position]) {
        return context->run_data[inside->position];
    }
    if (!inside->elements.memory) {
        char *error = NULL;
        void *elements = aicsim_alloc(context, tensor->has_contents ? tensor_size_bytes(inside) : 0, 1);
        if (elements && !tensor_write_contents(context, inside, elements, &error)) {
            context_stop(context, error);
            return NULL;
        }
        inside->elements = (cached_contents){elements, context->allocations->len};
    }
    return inside->elements.memory;
}

void aicsim_tensor_read(aicsim_context *context, const aicsim_tensor *tensor, int64_t first, int64_t count,
                        double *values)
{
    const char *elements = aicsim_tensor_data(context, tensor);
    if (!elements) {
        return;
    }
    if (first < 0 || count < 0 || count > tensor->element_count - first) {
        aicsim_refuse(context, "tensor \"%s\": cannot read %" PRId64 " elements from %" PRId64 ", as it has %" PRId64,
                      tensor->name, count, first, tensor->element_count);
    } else {
        aicsim_to_doubles(tensor->dtype, elements + first * aicsim_dtype_bytes(tensor->dtype), count, values);
    }
}

const double *aicsim_tensor_values(aicsim_context *context, const aicsim_tensor *tensor)
{
    if (!aicsim_tensor_data(context, tensor)) {
        return NULL;
    }
    context_tensor *inside = inside_of(context, tensor);
    if (!inside->values.memory) {
        double *values = aicsim_alloc(context, tensor->element_count, sizeof *values);
        if (values) {
            aicsim_tensor_read(context, tensor, 0, tensor->element_count, values);
        }
        inside->values = (cached_contents){values, context->allocations->len};
    }
    return inside->values.memory;
}

void aicsim_set_reference(aicsim_context *context, void (*reference)(aicsim_context *context, const void *state),
                          const void *state)
{
    context->reference = reference;
    context->reference_state = state;
}

static void *expectation(aicsim_context *context, const aicsim_tensor *output, bool as_doubles)
{
    context_tensor *inside = inside_of(context, output);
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
        g_try_malloc0_n(output->element_count, as_doubles ? sizeof(double) : aicsim_dtype_bytes(output->dtype));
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
    context_tensor *inside = inside_of(context, output);
    if (inside && !inside->has_own_atol) {
        inside->tolerance.has_error_bounds = true;
        inside->tolerance.atol = -1;
    }
}

double *aicsim_error_bounds(aicsim_context *context, const aicsim_tensor *output)
{
    const context_tensor *inside = inside_of(context, output);
    aicsim_require(context, context->expected, "only a reference gives error bounds");
    if (!context->expected || !inside->tolerance.has_error_bounds) {
        return NULL;
    }
    plan_expected *expected = &context->expected[inside->position];
    if (!expected->error_bounds) {
        expected->error_bounds = g_try_new0(double, output->element_count);
    }
    aicsim_require(context, expected->error_bounds,
                   "tensor \"%s\": this host has too little memory for its error bounds (see --no-verify)",
                   output->name);
    return expected->error_bounds;
}
