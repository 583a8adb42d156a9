// An OpDef's operands as the tensors and arguments of a context.
#include "sim/base/error.h"
#include "sim/project/state.h"

enum { LARGEST_RANDOM_INTEGER = 9 };

void operands_start(project *run)
{
    const aicsim_operator *definition = run->definition;
    run->operand_count = definition->input_count + definition->output_count;
    run->operands = g_new(project_operand, run->operand_count);
    for (size_t i = 0; i < run->operand_count; i++) {
        bool is_output = i >= definition->input_count;
        run->operands[i] = (project_operand){
            .definition = is_output ? &definition->outputs[i - definition->input_count] : &definition->inputs[i],
            .is_output = is_output,
            .names = g_ptr_array_new_with_free_func(g_free),
            .type = AICSIM_CANN_UNDEFINED_TYPE,
            .format = UNKNOWN_FORMAT,
        };
        given_list_tensors(run, &run->operands[i]);
    }
    run->inputs = g_array_new(false, true, sizeof(aicsim_cann_tensor));
    run->outputs = g_array_new(false, true, sizeof(aicsim_cann_tensor));
    run->has_host_values = g_array_new(false, true, sizeof(bool));
    run->output_instance_counts = g_array_new(false, true, sizeof(size_t));
}

void operands_clear(project *run)
{
    for (size_t i = 0; i < run->operand_count; i++) {
        g_ptr_array_unref(run->operands[i].names);
    }
    g_free(run->operands);
    g_clear_pointer(&run->inputs, g_array_unref);
    g_clear_pointer(&run->outputs, g_array_unref);
    g_clear_pointer(&run->has_host_values, g_array_unref);
    g_clear_pointer(&run->output_instance_counts, g_array_unref);
}

size_t operands_first_tensor(const project *run, const project_operand *input)
{
    size_t first = 0;
    for (const project_operand *earlier = run->operands; earlier < input; earlier++) {
        first += earlier->names->len;
    }
    return first;
}

aicsim_operator_call operands_call(project *run)
{
    return (aicsim_operator_call){
        .context = run->context,
        .inputs = (const aicsim_cann_tensor *)run->inputs->data,
        .has_host_values = (const bool *)run->has_host_values->data,
        .outputs = (aicsim_cann_tensor *)run->outputs->data,
        .output_count = run->outputs->len,
        .output_instance_counts = (const size_t *)run->output_instance_counts->data,
        .defined_input_count = run->definition->input_count,
        .defined_output_count = run->output_instance_counts->len,
        .tiling_capacity_bytes = fields_capacity_bytes(run->definition),
    };
}

static bool start_random(context_tensor *tensor, int32_t type, char **error)
{
    if (aicsim_dtype_is_float(tensor->visible.dtype)) {
        return tensor_start_random(tensor, -1, 1, error);
    }
    return tensor_start_random(tensor, 0, g_str_equal(cann_type_short_name(type), "bool") ? 1 : LARGEST_RANDOM_INTEGER,
                               error);
}

// An output with an input's name is that tensor, changed in place.
static bool is_also_output(const project *run, const project_operand *input)
{
    for (size_t i = 0; i < run->definition->output_count; i++) {
        if (g_str_equal(run->definition->outputs[i].name, input->definition->name)) {
            return true;
        }
    }
    return false;
}

bool operands_declare(project *run, const project_operand *operand, aicsim_cann_tensor *tensors, char **error)
{
    aicsim_context *context = run->context;
    int first = (int)context->tensors->len;
    int32_t type = combination_type(run, operand);
    for (guint i = 0; i < operand->names->len; i++) {
        tensors[i].type = type;
        tensors[i].format = tensors[i].storage_format = combination_format(run, operand);
        tensors[i].storage_shape = tensors[i].shape;
        aicsim_tensor_spec spec = {operand->names->pdata[i], .shape = tensors[i].shape, .output = operand->is_output};
        if (!aicsim_cann_type_storage(type, &spec.dtype)) {
            return fail(error, "\"%s\" is %s, and aicsim has no tensors of that type", spec.name,
                        aicsim_cann_type_name(type));
        }
        if (!context_create_tensor(context, &spec, error)) {
            return false;
        }
    }
    operand_form form = operand->definition->presence == AICSIM_DYNAMIC ? OPERAND_DESCRIBED_LIST : OPERAND_TENSOR;
    if (!context_add_operand(context, operand->definition->name, operand->names->len, form, error)) {
        return false;
    }
    for (guint i = 0; i < operand->names->len; i++) {
        context_tensor *tensor = context_tensor_at(context, first + (int)i);
        tensor->visible.is_output |= is_also_output(run, operand);
        if (!case_override_tensor(context, tensor, error) ||
            (!operand->is_output && !tensor->visible.has_contents && !start_random(tensor, type, error))) {
            return false;
        }
    }
    return true;
}

static bool fail_missing_inputs(const project *run, char **error)
{
    g_autoptr(GString) all = g_string_new(NULL);
    const char *missing = NULL;
    for (const project_operand *input = run->operands; input < run->operands + run->definition->input_count; input++) {
        aicsim_presence presence = input->definition->presence;
        g_autofree char *types = combination_list_types(run, input);
        static const char *const openings[] = {
            [AICSIM_REQUIRED] = " (", [AICSIM_OPTIONAL] = " (optional; ", [AICSIM_DYNAMIC] = "0, ... ("};
        g_string_append_printf(all, "%s%s%s%s)", all->len ? ", " : "", input->definition->name, openings[presence],
                               types);
        if (!missing && presence == AICSIM_REQUIRED && input->names->len == 0) {
            missing = input->definition->name;
        }
    }
    return fail(error,
                "the input \"%s\" is missing: give --input %s=FILE.npy, or --input '%s=TYPE[SHAPE]' for random data. "
                "%s takes %s",
                missing, missing, missing, run->definition->type, all->str);
}

static bool describe_input(project *run, project_operand *input, char **error)
{
    if (input->definition->presence == AICSIM_REQUIRED && input->names->len == 0) {
        return fail_missing_inputs(run, error);
    }
    for (guint i = 0; i < input->names->len; i++) {
        const char *name = input->names->pdata[i];
        given_tensor given;
        if (!given_read(run, input, name, "file", &given, error)) {
            return false;
        }
        if (!given.has_shape || given.type == AICSIM_CANN_UNDEFINED_TYPE) {
            return fail(error,
                        "the input \"%s\" has no type and shape, as a .npy file would: add --input '%s=TYPE[SHAPE]'",
                        name, name);
        }
        if (i > 0 && given.type != input->type) {
            return fail(error, "\"%s\" is %s, but the other tensors of its list are %s", name,
                        cann_type_short_name(given.type), cann_type_short_name(input->type));
        }
        input->type = given.type;
        input->format = given.format;
        g_array_append_vals(run->inputs, &(aicsim_cann_tensor){.shape = given.shape}, 1);
        g_array_append_vals(run->has_host_values, &input->definition->host_reads_values, 1);
    }
    return true;
}

bool operands_add_inputs(project *run, char **error)
{
    size_t input_count = run->definition->input_count;
    for (size_t i = 0; i < input_count; i++) {
        if (!describe_input(run, &run->operands[i], error)) {
            return false;
        }
    }
    if (!combination_choose(run, error)) {
        return false;
    }
    for (size_t i = 0; i < input_count; i++) {
        project_operand *input = &run->operands[i];
        if (input->names->len > 0) {
            input->format = combination_format(run, input);
        }
        size_t first = operands_first_tensor(run, input);
        if (!operands_declare(run, input, &g_array_index(run->inputs, aicsim_cann_tensor, first), error)) {
            return false;
        }
    }
    return true;
}
