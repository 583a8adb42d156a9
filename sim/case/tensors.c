// A context's tensors, operands and arguments.
#include "sim/base/error.h"
#include "sim/case/case.h"
#include "sim/case/context.h"
#include "sim/case/tensor_file.h"

#include <inttypes.h>

#define GIB (1024.0 * 1024 * 1024)

enum { MAX_NAME_BYTES = 200 };

context_tensor *context_tensor_at(const aicsim_context *context, int position)
{
    return context->tensors->pdata[position];
}

size_t tensor_size_bytes(const context_tensor *tensor)
{
    return (size_t)tensor->visible.element_count * aicsim_dtype_bytes(tensor->visible.dtype);
}

char *shape_text(const aicsim_shape *shape)
{
    return dims_text(shape->dims, MIN(shape->rank, AICSIM_MAX_RANK));
}

static int64_t least_dimension(const aicsim_context *context)
{
    if (context->allows_unknown_dimensions) {
        return -2; // CANN's mark for an unknown rank
    }
    return context->allows_empty_tensors ? 0 : 1;
}

// A shape with an unknown dimension has no elements.
static bool check_shape(const aicsim_context *context, const aicsim_shape *shape, aicsim_dtype dtype,
                        int64_t *element_count, char **error)
{
    size_t least_rank = context->allows_empty_tensors ? 0 : 1;
    if (shape->rank < least_rank || shape->rank > AICSIM_MAX_RANK) {
        return fail(error, "expected a shape of %zu to %d dimensions, got %zu", least_rank, AICSIM_MAX_RANK,
                    shape->rank);
    }
    *element_count = 1;
    for (size_t i = 0; i < shape->rank; i++) {
        if (shape->dims[i] < least_dimension(context)) {
            return fail(error, "dimension %zu of the shape is %" PRId64 ", but each must be at least %" PRId64, i,
                        shape->dims[i], least_dimension(context));
        }
        if (__builtin_mul_overflow(*element_count, MAX(shape->dims[i], 0), element_count) ||
            *element_count > INT64_MAX / (int64_t)aicsim_dtype_bytes(dtype)) {
            return fail(error, "the shape is too large: its size in bytes does not fit 64 bits");
        }
    }
    return true;
}

static bool claim_hbm(aicsim_context *context, size_t size_bytes, char **error)
{
    uint64_t hbm_bytes = context->owner ? aicsim_get_core_mem_size(context->platform, AICSIM_MEM_HBM) : 0;
    if (hbm_bytes > 0 && size_bytes > hbm_bytes - MIN(hbm_bytes, context->tensor_bytes)) {
        return fail(error, "too large for the chip: it needs %.2f GiB, and %s has %.2f of its %.2f GiB of HBM left",
                    (double)size_bytes / GIB, aicsim_platform_name(context->platform),
                    (double)(hbm_bytes - context->tensor_bytes) / GIB, (double)hbm_bytes / GIB);
    }
    context->tensor_bytes += size_bytes;
    return true;
}

double plan_usual_rtol(aicsim_dtype dtype)
{
    static const double of_float[] = {[AICSIM_FP16] = 1e-3, [AICSIM_BF16] = 8e-3, [AICSIM_FP32] = 1e-4};
    return aicsim_dtype_is_float(dtype) ? of_float[dtype] : 0;
}

static plan_tolerance tolerance_of(const aicsim_tensor_spec *spec)
{
    plan_tolerance tolerance = {.rtol = plan_usual_rtol(spec->dtype), .eps = -1, .max_error = -1};
    tolerance.atol = aicsim_dtype_is_float(spec->dtype) ? -1 : 0;
    if (spec->tolerance) {
        tolerance.rtol = spec->tolerance->rtol;
        tolerance.atol = spec->tolerance->atol;
        tolerance.eps = spec->tolerance->eps > 0 ? spec->tolerance->eps : -1;
        tolerance.max_wrong = spec->tolerance->max_wrong;
    }
    return tolerance;
}

static bool choose_start(aicsim_context *context, context_tensor *tensor, const aicsim_tensor_spec *spec, char **error)
{
    bool is_random = spec->random[0] != 0 || spec->random[1] != 0, is_filled = spec->fill || spec->fill_value != 0;
    if (is_random + is_filled + (spec->data != NULL) + (spec->generate != NULL) > 1) {
        return fail(error, "initial contents come from one of `random`, `fill`, `data` and `generate`, not several");
    }
    if (is_random) {
        return tensor_start_random(tensor, spec->random[0], spec->random[1], error);
    }
    if (is_filled) {
        return tensor_start_fill(tensor, spec->fill_value, error);
    }
    if (spec->data) {
        void *elements = tensor_start_data(context, tensor, error);
        return elements && memcpy(elements, spec->data, tensor_size_bytes(tensor));
    }
    if (spec->generate) {
        tensor->start = START_CALLBACK;
        tensor->visible.has_contents = true;
        tensor->generate = spec->generate;
        tensor->state = spec->state;
    }
    return true;
}

static bool describe_tensor(aicsim_context *context, context_tensor *tensor, const aicsim_tensor_spec *spec,
                            char **error)
{
    // An output is written to NAME.npy.
    if (!*spec->name || *spec->name == '.' || strpbrk(spec->name, "/=") || strlen(spec->name) > MAX_NAME_BYTES) {
        return fail(error, "expected a name of 1 to %d bytes, with no \"/\", \"=\" or leading \".\"", MAX_NAME_BYTES);
    }
    if (aicsim_find_tensor(context, spec->name)) {
        return fail(error, "two tensors have this name");
    }
    if (context->tensors->len == CONTEXT_MAX_TENSORS) {
        return fail(error, "there may be at most %d tensors", CONTEXT_MAX_TENSORS);
    }
    if ((unsigned)spec->dtype > AICSIM_UINT64) {
        return fail(error, "%d is no aicsim_dtype", (int)spec->dtype);
    }

    aicsim_tensor *visible = &tensor->visible;
    *visible = (aicsim_tensor){
        .name = context_intern(context, spec->name),
        .dtype = spec->dtype,
        .shape = spec->shape,
        .storage_shape = spec->storage_shape.rank ? spec->storage_shape : spec->shape,
        .format = spec->format,
        .storage_format = spec->storage_format == AICSIM_FORMAT_ND ? spec->format : spec->storage_format,
        .is_output = spec->output,
    };
    tensor->position = (int)context->tensors->len;
    tensor->bypasses_l2 = spec->bypass_l2;
    tensor->tolerance = tolerance_of(spec);
    return check_shape(context, &visible->shape, spec->dtype, &visible->element_count, error) &&
           check_shape(context, &visible->storage_shape, spec->dtype, &visible->element_count, error) &&
           claim_hbm(context, tensor_size_bytes(tensor), error) && choose_start(context, tensor, spec, error);
}

context_tensor *context_create_tensor(aicsim_context *context, const aicsim_tensor_spec *spec, char **error)
{
    if (!spec->name) {
        fail(error, "a tensor needs a name");
        return NULL;
    }
    context_tensor *tensor = g_new0(context_tensor, 1);
    if (!describe_tensor(context, tensor, spec, error)) {
        g_free(tensor);
        fail_within(error, "tensor \"%s\": ", spec->name);
        return NULL;
    }
    g_ptr_array_add(context->tensors, tensor);
    g_hash_table_insert(context->tensors_by_name, (char *)tensor->visible.name, tensor);
    return tensor;
}

bool context_add_argument(aicsim_context *context, context_argument argument, char **error)
{
    if (!argument.name) {
        return fail(error, "an argument needs a name");
    }
    argument.name = context_intern(context, argument.name);
    for (guint i = 0; i < context->arguments->len; i++) {
        context_argument *earlier = &g_array_index(context->arguments, context_argument, i);
        if (!g_str_equal(earlier->name, argument.name)) {
            continue;
        }
        if (earlier->kind != ARGUMENT_AWAITED || argument.kind == ARGUMENT_AWAITED) {
            return fail(error, "two arguments have the name \"%s\"", argument.name);
        }
        *earlier = argument;
        return true;
    }
    g_array_append_val(context->arguments, argument);
    return true;
}

static bool add_tensor_argument(aicsim_context *context, const context_tensor *tensor, char **error)
{
    context_argument argument = {.name = tensor->visible.name, .kind = ARGUMENT_TENSOR, .tensor = tensor->position};
    return context_add_argument(context, argument, error);
}

// The words of a table, with zeros for the addresses, which come last.
static GArray *list_words(const aicsim_context *context, int first, size_t count, operand_form form)
{
    GArray *words = g_array_new(false, true, sizeof(uint64_t));
    if (form == OPERAND_DESCRIBED_LIST) {
        g_array_set_size(words, 1);
        for (size_t i = 0; i < count; i++) {
            const aicsim_shape *shape = &context_tensor_at(context, first + (int)i)->visible.storage_shape;
            uint64_t header = (uint64_t)(i == 0 ? count : i) << 32 | shape->rank;
            g_array_append_val(words, header);
            g_array_append_vals(words, shape->dims, MAX(shape->rank, 1));
        }
        g_array_index(words, uint64_t, 0) = words->len * sizeof(uint64_t);
    }
    return g_array_set_size(words, words->len + count);
}

bool context_add_operand(aicsim_context *context, const char *name, size_t count, operand_form form, char **error)
{
    int first = (int)(context->tensors->len - count);
    size_t input_count = 0;
    for (size_t i = 0; i < count; i++) {
        context_tensor *tensor = context_tensor_at(context, first + (int)i);
        g_ptr_array_add(tensor->visible.is_output ? context->outputs : context->inputs, tensor);
        input_count += !tensor->visible.is_output;
    }
    if (input_count > 0 || count == 0) {
        g_array_append_val(context->instance_counts, input_count);
    }
    if (count == 0) {
        return context_add_argument(context, (context_argument){.name = name, .kind = ARGUMENT_NULL}, error);
    }
    if (form == OPERAND_TENSOR) {
        return add_tensor_argument(context, context_tensor_at(context, first), error);
    }

    g_autoptr(GArray) words = list_words(context, first, count, form);
    aicsim_tensor_spec spec = {name, AICSIM_UINT64, AICSIM_SHAPE(words->len), .data = words->data};
    context_tensor *table = context_create_tensor(context, &spec, error);
    if (!table) {
        return false;
    }
    int *members = context_reserve(context, count, sizeof *members);
    for (size_t i = 0; i < count; i++) {
        members[i] = first + (int)i;
    }
    table->members = members;
    table->member_count = (int)count;
    return add_tensor_argument(context, table, error);
}

// A tensor that the host step declares, with what the case and the command line say about it.
static context_tensor *declare_tensor(aicsim_context *context, const aicsim_tensor_spec *spec, char **error)
{
    context_tensor *tensor = context_create_tensor(context, spec, error);
    return tensor && (!context->owner || case_override_tensor(context, tensor, error)) ? tensor : NULL;
}

const aicsim_tensor *aicsim_add_tensor(aicsim_context *context, const aicsim_tensor_spec *spec)
{
    char *error = NULL;
    context_tensor *tensor = declare_tensor(context, spec, &error);
    if (tensor && context_add_operand(context, spec->name, 1, OPERAND_TENSOR, &error)) {
        return &tensor->visible;
    }
    context_stop(context, error);
    return NULL;
}

static bool declare_list(aicsim_context *context, const char *name, const aicsim_tensor_spec *members, size_t count,
                         const aicsim_tensor **declared, char **error)
{
    for (size_t i = 0; i < count; i++) {
        g_autofree char *numbered = g_strdup_printf("%s%zu", name, i);
        aicsim_tensor_spec spec = members[i];
        spec.name = spec.name ? spec.name : numbered;
        context_tensor *tensor = declare_tensor(context, &spec, error);
        if (!tensor) {
            return false;
        }
        declared[i] = &tensor->visible;
    }
    return context_add_operand(context, name, count, OPERAND_ADDRESS_LIST, error);
}

const aicsim_tensor *const *aicsim_add_tensor_list(aicsim_context *context, const char *name,
                                                   const aicsim_tensor_spec *members, size_t count)
{
    char *error = NULL;
    const aicsim_tensor **declared = context_reserve(context, count, sizeof *declared);
    if (!declare_list(context, name, members, count, declared, &error)) {
        context_stop(context, error);
    }
    return declared;
}

void aicsim_add_null(aicsim_context *context, const char *name)
{
    char *error = NULL;
    if (!context_add_operand(context, name, 0, OPERAND_TENSOR, &error)) {
        context_stop(context, error);
    }
}

static void add_scalar(aicsim_context *context, const char *name, long double value)
{
    char *error = NULL;
    if (!context_add_argument(context, (context_argument){.name = name, .kind = ARGUMENT_SCALAR, .value = value},
                              &error)) {
        context_stop(context, error);
    }
}

void aicsim_add_int(aicsim_context *context, const char *name, int64_t value)
{
    add_scalar(context, name, (long double)value);
}

void aicsim_add_float(aicsim_context *context, const char *name, double value)
{
    add_scalar(context, name, value);
}

static bool add_bytes(aicsim_context *context, const char *name, uint64_t size_bytes, const void *data, char **error)
{
    if (size_bytes == 0 && !context->allows_empty_tensors) {
        return context_add_argument(context, (context_argument){.name = name, .kind = ARGUMENT_NULL}, error);
    }
    aicsim_tensor_spec spec = {name, AICSIM_UINT8, AICSIM_SHAPE((int64_t)MIN(size_bytes, INT64_MAX)), .data = data};
    context_tensor *tensor = declare_tensor(context, &spec, error);
    return tensor && add_tensor_argument(context, tensor, error);
}

bool context_add_launch_arguments(aicsim_context *context, char **error)
{
    for (guint i = 0; i < context->workspace_bytes->len; i++) {
        g_autofree char *name = i == 0 ? g_strdup("workspace") : g_strdup_printf("workspace%u", i);
        if (!add_bytes(context, name, g_array_index(context->workspace_bytes, uint64_t, i), NULL, error)) {
            return false;
        }
    }
    return !context->has_tiling_data ||
           add_bytes(context, "tiling", context->tiling_bytes, context->tiling_data, error);
}

size_t aicsim_input_count(const aicsim_context *context)
{
    return context->inputs->len;
}

size_t aicsim_output_count(const aicsim_context *context)
{
    return context->outputs->len;
}

const aicsim_tensor *aicsim_input(const aicsim_context *context, size_t position)
{
    return position < context->inputs->len ? context->inputs->pdata[position] : NULL;
}

const aicsim_tensor *aicsim_output(const aicsim_context *context, size_t position)
{
    return position < context->outputs->len ? context->outputs->pdata[position] : NULL;
}

const aicsim_tensor *aicsim_find_tensor(const aicsim_context *context, const char *name)
{
    return g_hash_table_lookup(context->tensors_by_name, name);
}

size_t aicsim_instance_count(const aicsim_context *context, size_t input)
{
    return input < context->instance_counts->len ? g_array_index(context->instance_counts, size_t, input) : 0;
}

const aicsim_tensor *aicsim_input_instance(const aicsim_context *context, size_t input, size_t instance)
{
    if (instance >= aicsim_instance_count(context, input)) {
        return NULL;
    }
    size_t position = instance;
    for (size_t i = 0; i < input; i++) {
        position += aicsim_instance_count(context, i);
    }
    return aicsim_input(context, position);
}
