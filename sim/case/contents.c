// What a tensor holds before the launch.
#include "sim/base/error.h"
#include "sim/case/context.h"
#include "sim/case/dtype.h"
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
    tensor->random_values = NULL;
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

static void repeat_element(const context_tensor *tensor, size_t count, char *elements)
{
    size_t element_bytes = aicsim_dtype_bytes(tensor->visible.dtype), size_bytes = count * element_bytes;
    if (count > 0) {
        dtype_store(tensor->visible.dtype, tensor->fill_value, elements);
    }
    for (size_t done = element_bytes; done < size_bytes; done *= 2) {
        memcpy(elements + done, elements, MIN(done, size_bytes - done));
    }
}

static const random_source *random_values_of(aicsim_context *context, context_tensor *tensor)
{
    const aicsim_tensor *visible = &tensor->visible;
    if (!tensor->random_values) {
        tensor->random_values = random_create(context->seed, visible->name, visible->dtype, tensor->random[0],
                                              tensor->random[1], visible->element_count);
        g_ptr_array_add(context->kept, tensor->random_values);
    }
    return tensor->random_values;
}

bool tensor_fills_in_runs(const context_tensor *tensor)
{
    return tensor->start == START_RANDOM || tensor->start == START_FILL || tensor->start == START_DATA;
}

void tensor_write_run(aicsim_context *context, context_tensor *tensor, size_t first, size_t count, void *elements)
{
    size_t element_bytes = aicsim_dtype_bytes(tensor->visible.dtype);
    if (tensor->start == START_RANDOM) {
        random_read(random_values_of(context, tensor), first, count, elements);
    } else if (tensor->start == START_FILL) {
        repeat_element(tensor, count, elements);
    } else {
        memcpy(elements, (const char *)tensor->data + first * element_bytes, count * element_bytes);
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

static bool write_contents(aicsim_context *context, context_tensor *tensor, void *elements, char **error)
{
    const aicsim_tensor *visible = &tensor->visible;
    switch (tensor->start) {
    case START_UNDEFINED:
        return fail(error, "it starts undefined, so it has no contents to read");
    case START_RANDOM:
    case START_FILL:
    case START_DATA:
        tensor_write_run(context, tensor, 0, visible->element_count, elements);
        break;
    case START_FILE:
        return tensor_file_read(tensor->path, visible, elements, error);
    case START_CALLBACK:
        return context_call(context, call_generator, &(generation){tensor, elements}, error);
    }
    return true;
}

bool tensor_write_contents(aicsim_context *context, context_tensor *tensor, void *elements, char **error)
{
    return write_contents(context, tensor, elements, error) ||
           fail_within(error, "tensor \"%s\": ", tensor->visible.name);
}

context_tensor *context_tensor_of(aicsim_context *context, const aicsim_tensor *tensor)
{
    aicsim_require(context, tensor, "the host step uses a tensor that does not exist");
    return (context_tensor *)tensor;
}

// All its initial contents, if they are in memory already.
static const void *contents_at_hand(const aicsim_context *context, const context_tensor *tensor)
{
    if (tensor->start == START_DATA) {
        return tensor->data;
    }
    if (tensor->visible.has_contents && context->run_data && context->run_data[tensor->position]) {
        return context->run_data[tensor->position];
    }
    return tensor->elements.memory;
}

const void *aicsim_tensor_data(aicsim_context *context, const aicsim_tensor *tensor)
{
    context_tensor *inside = context_tensor_of(context, tensor);
    if (!inside) {
        return NULL;
    }
    if (!contents_at_hand(context, inside)) {
        char *error = NULL;
        void *elements = aicsim_alloc(context, tensor->has_contents ? tensor_size_bytes(inside) : 0, 1);
        if (elements && !tensor_write_contents(context, inside, elements, &error)) {
            context_stop(context, error);
            return NULL;
        }
        inside->elements = (cached_contents){elements, context->allocations->len};
    }
    return contents_at_hand(context, inside);
}

// Without a copy of the whole tensor.
static void make_values(aicsim_context *context, context_tensor *tensor, int64_t first, int64_t count, double *values)
{
    enum { CHUNK = 1024 };
    uint64_t elements[CHUNK];
    for (int64_t done = 0; done < count; done += CHUNK) {
        tensor_write_run(context, tensor, first + done, MIN(CHUNK, count - done), elements);
        aicsim_to_doubles(tensor->visible.dtype, elements, MIN(CHUNK, count - done), values + done);
    }
}

void aicsim_tensor_read(aicsim_context *context, const aicsim_tensor *tensor, int64_t first, int64_t count,
                        double *values)
{
    context_tensor *inside = context_tensor_of(context, tensor);
    if (!inside) {
        return;
    }
    if (first < 0 || count < 0 || count > tensor->element_count - first) {
        aicsim_refuse(context, "tensor \"%s\": cannot read %" PRId64 " elements from %" PRId64 ", as it has %" PRId64,
                      tensor->name, count, first, tensor->element_count);
        return;
    }
    if (tensor_fills_in_runs(inside) && !contents_at_hand(context, inside)) {
        make_values(context, inside, first, count, values);
        return;
    }
    const char *elements = aicsim_tensor_data(context, tensor);
    if (elements) {
        aicsim_to_doubles(tensor->dtype, elements + first * aicsim_dtype_bytes(tensor->dtype), count, values);
    }
}

const double *aicsim_tensor_values(aicsim_context *context, const aicsim_tensor *tensor)
{
    if (!aicsim_tensor_data(context, tensor)) {
        return NULL;
    }
    context_tensor *inside = context_tensor_of(context, tensor);
    if (!inside->values.memory) {
        double *values = aicsim_alloc(context, tensor->element_count, sizeof *values);
        if (values) {
            aicsim_tensor_read(context, tensor, 0, tensor->element_count, values);
        }
        inside->values = (cached_contents){values, context->allocations->len};
    }
    return inside->values.memory;
}
