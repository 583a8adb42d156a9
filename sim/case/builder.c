// Contexts for unit tests. With nowhere to jump to, a context keeps its first refusal, which fails the build.
#include "sim/base/error.h"
#include "sim/case/context.h"
#include "sim/case/dtype.h"

#include <inttypes.h>

struct aicsim_builder {
    aicsim_context *context;
    bool has_io_counts, has_instance_counts;
    size_t input_count, output_count;
};

aicsim_builder *aicsim_builder_create(const char *op_name, const char *op_type)
{
    aicsim_builder *builder = g_new0(aicsim_builder, 1);
    builder->context = context_create(op_name, op_type);
    builder->context->allows_empty_tensors = builder->context->allows_unknown_dimensions = true;
    return builder;
}

static void check_counts(const aicsim_builder *builder)
{
    aicsim_context *context = builder->context;
    size_t inputs = aicsim_input_count(context), outputs = aicsim_output_count(context);
    aicsim_require(context,
                   !builder->has_io_counts || (builder->input_count == inputs && builder->output_count == outputs),
                   "expected %zu inputs and %zu outputs, but %zu and %zu were added", builder->input_count,
                   builder->output_count, inputs, outputs);

    for (size_t i = 0; !builder->has_instance_counts && i < inputs; i++) {
        g_array_append_vals(context->instance_counts, &(size_t){1}, 1);
    }
    size_t instances = 0;
    for (size_t i = 0; i < context->instance_counts->len; i++) {
        instances += MIN(aicsim_instance_count(context, i), UINT32_MAX);
    }
    aicsim_require(context, instances == inputs, "the instance counts add up to %zu, but %zu inputs were added",
                   instances, inputs);
}

aicsim_context *aicsim_builder_build(aicsim_builder *builder, char **error)
{
    g_autoptr(aicsim_context) context = builder->context;
    if (!context->platform) {
        aicsim_builder_set_chip(builder, NULL);
    }
    check_counts(builder);
    g_free(builder);
    if (!context->refusal) {
        return g_steal_pointer(&context);
    }
    fail(error, "%s", context->refusal);
    return NULL;
}

void aicsim_builder_set_platform(aicsim_builder *builder, const aicsim_platform *platform)
{
    aicsim_platform_destroy(builder->context->platform);
    builder->context->platform = platform ? aicsim_platform_copy(platform) : NULL;
}

void aicsim_builder_set_chip(aicsim_builder *builder, const char *name_or_path)
{
    char *error = NULL;
    aicsim_platform_destroy(builder->context->platform);
    if (!(builder->context->platform = aicsim_platform_open(name_or_path, &error))) {
        context_stop(builder->context, error);
    }
}

void aicsim_builder_set_compile_info(aicsim_builder *builder, const void *compile_info)
{
    builder->context->compile_info = compile_info;
}

void aicsim_builder_set_tiling_capacity(aicsim_builder *builder, size_t size_bytes)
{
    builder->context->tiling_capacity_bytes = size_bytes;
}

void aicsim_builder_set_workspace_capacity(aicsim_builder *builder, size_t count)
{
    builder->context->workspace_capacity = count;
}

void aicsim_builder_set_io_counts(aicsim_builder *builder, size_t inputs, size_t outputs)
{
    builder->has_io_counts = true;
    builder->input_count = inputs;
    builder->output_count = outputs;
}

void aicsim_builder_set_instance_counts(aicsim_builder *builder, const size_t *counts, size_t inputs)
{
    builder->has_instance_counts = true;
    g_array_append_vals(g_array_set_size(builder->context->instance_counts, 0), counts, inputs);
}

static context_tensor *add_tensor(aicsim_context *context, const aicsim_tensor_spec *spec)
{
    GPtrArray *operands = spec->output ? context->outputs : context->inputs;
    g_autofree char *numbered = g_strdup_printf("%s%u", spec->output ? "output" : "input", operands->len);
    aicsim_tensor_spec named = *spec;
    named.name = spec->name ? spec->name : numbered;
    char *error = NULL;
    context_tensor *tensor = context_create_tensor(context, &named, &error);
    if (tensor) {
        const aicsim_shape *shape = &tensor->visible.storage_shape;
        aicsim_require(context, !spec->data || aicsim_get_shape_size(shape->dims, shape->rank) >= 0,
                       "tensor \"%s\": constant data needs a shape with no unknown dimension", named.name);
        g_ptr_array_add(operands, tensor);
    } else {
        context_stop(context, error);
    }
    return tensor;
}

static void refuse_tensor(aicsim_context *context, const context_tensor *tensor, char *error)
{
    fail_within(&error, "tensor \"%s\": ", tensor->visible.name);
    context_stop(context, error);
}

void aicsim_builder_add_tensor(aicsim_builder *builder, const aicsim_tensor_spec *spec)
{
    add_tensor(builder->context, spec);
}

static bool start_floats(aicsim_context *context, context_tensor *tensor, const float *values, size_t count,
                         char **error)
{
    aicsim_dtype dtype = tensor->visible.dtype;
    if (count != (size_t)tensor->visible.element_count) {
        return fail(error, "expected %" PRId64 " constant values, got %zu", tensor->visible.element_count, count);
    }
    char *elements = tensor_start_data(context, tensor, error);
    for (size_t i = 0; elements && i < count; i++) {
        char *element = elements + i * aicsim_dtype_bytes(dtype);
        if (!dtype_accepts(dtype, values[i])) {
            return fail(error, "%s cannot hold the constant %g", aicsim_dtype_name(dtype), values[i]);
        }
        if (dtype == AICSIM_BF16) { // the upper half of the float, with no rounding
            memcpy(element, (const char *)&values[i] + sizeof(uint16_t), sizeof(uint16_t));
        } else {
            dtype_store(dtype, values[i], element);
        }
    }
    return elements != NULL;
}

void aicsim_builder_add_tensor_from_floats(aicsim_builder *builder, const aicsim_tensor_spec *spec, const float *values,
                                           size_t count)
{
    char *error = NULL;
    context_tensor *tensor = add_tensor(builder->context, spec);
    if (tensor && !start_floats(builder->context, tensor, values, values ? count : 0, &error)) {
        refuse_tensor(builder->context, tensor, error);
    }
}

void aicsim_builder_add_tensor_from_file(aicsim_builder *builder, const aicsim_tensor_spec *spec, const char *path)
{
    char *error = NULL;
    context_tensor *tensor = add_tensor(builder->context, spec);
    if (tensor && !tensor_start_file(builder->context, tensor, path ? path : "", &error)) {
        refuse_tensor(builder->context, tensor, error);
    } else if (tensor) {
        aicsim_tensor_data(builder->context, &tensor->visible);
    }
}

static aicsim_value value_of_string(aicsim_context *context, const char *text)
{
    return (aicsim_value){.kind = text ? AICSIM_VALUE_STRING : AICSIM_VALUE_NULL,
                          .string = context_intern(context, text)};
}

// Returns the items, for the caller to fill.
static aicsim_value *add_list(aicsim_builder *builder, const char *name, size_t count)
{
    aicsim_value *items = context_reserve(builder->context, count, sizeof *items);
    context_add_attribute(builder->context, name,
                          (aicsim_value){.kind = AICSIM_VALUE_LIST, .count = count, .items = items});
    return items;
}

void aicsim_builder_add_int(aicsim_builder *builder, const char *name, int64_t value)
{
    context_add_attribute(builder->context, name, value_of_ints(builder->context, &value, 1).items[0]);
}

void aicsim_builder_add_bool(aicsim_builder *builder, const char *name, bool value)
{
    context_add_attribute(builder->context, name, (aicsim_value){.kind = AICSIM_VALUE_BOOL, .boolean = value});
}

void aicsim_builder_add_float(aicsim_builder *builder, const char *name, double value)
{
    context_add_attribute(builder->context, name, (aicsim_value){.kind = AICSIM_VALUE_FLOAT, .number = value});
}

void aicsim_builder_add_string(aicsim_builder *builder, const char *name, const char *value)
{
    context_add_attribute(builder->context, name, value_of_string(builder->context, value));
}

void aicsim_builder_add_ints(aicsim_builder *builder, const char *name, const int64_t *values, size_t count)
{
    context_add_attribute(builder->context, name, value_of_ints(builder->context, values, count));
}

void aicsim_builder_add_bools(aicsim_builder *builder, const char *name, const bool *values, size_t count)
{
    aicsim_value *items = add_list(builder, name, count);
    for (size_t i = 0; i < count; i++) {
        items[i] = (aicsim_value){.kind = AICSIM_VALUE_BOOL, .boolean = values[i]};
    }
}

void aicsim_builder_add_floats(aicsim_builder *builder, const char *name, const double *values, size_t count)
{
    aicsim_value *items = add_list(builder, name, count);
    for (size_t i = 0; i < count; i++) {
        items[i] = (aicsim_value){.kind = AICSIM_VALUE_FLOAT, .number = values[i]};
    }
}

void aicsim_builder_add_strings(aicsim_builder *builder, const char *name, const char *const *values, size_t count)
{
    aicsim_value *items = add_list(builder, name, count);
    for (size_t i = 0; i < count; i++) {
        items[i] = value_of_string(builder->context, values[i]);
    }
}

void aicsim_builder_add_int_lists(aicsim_builder *builder, const char *name, const aicsim_ints *lists, size_t count)
{
    aicsim_value *items = add_list(builder, name, count);
    for (size_t i = 0; i < count; i++) {
        items[i] = value_of_ints(builder->context, lists[i].values, lists[i].count);
    }
}
