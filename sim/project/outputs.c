// The types and shapes of a project's outputs. What the case states comes first, as a caller's output tensor does on a
// card. Then comes what the project infers, and then what an expected file has.
#include "sim/base/error.h"
#include "sim/project/state.h"

static project_operand *first_output(const project *run)
{
    return run->operands + run->definition->input_count;
}

// A dynamic output that the case does not name has as many tensors as the longest input.
static void list_instances(project *run)
{
    guint longest = 1;
    for (const project_operand *input = run->operands; input < first_output(run); input++) {
        longest = MAX(longest, input->names->len);
    }
    for (project_operand *output = first_output(run); output < run->operands + run->operand_count; output++) {
        guint unnamed_count = output->names->len == 0 ? longest : 0;
        for (guint i = 0; i < unnamed_count; i++) {
            g_ptr_array_add(output->names, g_strdup_printf("%s%u", output->definition->name, i));
        }
        g_array_append_vals(run->output_instance_counts, &(size_t){output->names->len}, 1);
        for (guint i = 0; i < output->names->len; i++) {
            aicsim_cann_tensor unknown = {
                AICSIM_CANN_UNDEFINED_TYPE, AICSIM_CANN_FORMAT_ND, AICSIM_CANN_FORMAT_ND, {0}, {0}};
            g_array_append_val(run->outputs, unknown);
        }
    }
}

static bool infer(project *run, char **error)
{
    const aicsim_operator *definition = run->definition;
    aicsim_operator_call call = operands_call(run);
    const char *reason = definition->infer_types ? definition->infer_types(definition, &call) : NULL;
    if (reason) {
        return fail(error, "InferDataType failed: %s", reason);
    }
    reason = definition->infer_shapes ? definition->infer_shapes(definition, &call) : NULL;
    return !reason || fail(error, "InferShape failed: %s", reason);
}

static bool try_type(project *run, project_operand *output, int32_t type)
{
    output->type = type;
    if (type == AICSIM_CANN_UNDEFINED_TYPE || !combination_choose(run, NULL)) {
        output->type = AICSIM_CANN_UNDEFINED_TYPE;
    }
    return output->type != AICSIM_CANN_UNDEFINED_TYPE;
}

static bool settle_type(project *run, project_operand *output, int32_t inferred, char **error)
{
    const char *name = output->names->pdata[0];
    given_tensor stated, expected;
    if (!given_read(run, output, name, NULL, &stated, error) ||
        !given_read(run, output, name, "expect", &expected, error)) {
        return false;
    }
    output->format = stated.format;
    if (stated.type != AICSIM_CANN_UNDEFINED_TYPE) {
        output->type = stated.type;
    } else if (!try_type(run, output, inferred)) {
        if (inferred != AICSIM_CANN_UNDEFINED_TYPE) {
            aicsim_warn(run->context, "InferDataType makes \"%s\" %s, which the OpDef does not list with these inputs",
                        name, cann_type_short_name(inferred));
        }
        try_type(run, output, expected.type);
    }
    return combination_choose(run, error);
}

static int64_t element_count(const aicsim_shape *shape)
{
    return shape->rank == 0 ? 1 : aicsim_get_shape_size(shape->dims, MIN(shape->rank, AICSIM_MAX_RANK));
}

// By InferShape, or else by Follow. A negative dimension is one that the project does not know either.
static bool has_inferred_shape(const project *run, const project_operand *output, guint instance, aicsim_shape *shape)
{
    const project_operand *followed = project_find_input(run, output->definition->shape_follows);
    if (!run->definition->infer_shapes && followed && instance < followed->names->len) {
        *shape = aicsim_find_tensor(run->context, followed->names->pdata[instance])->shape;
        return true;
    }
    return run->definition->infer_shapes && element_count(shape) >= 0;
}

static bool settle_shape(project *run, const project_operand *output, guint instance, aicsim_shape *shape, char **error)
{
    const char *name = output->names->pdata[instance];
    given_tensor given;
    if (!given_read(run, output, name, "expect", &given, error) ||
        (!given.has_shape && !given_read(run, output, name, "file", &given, error))) {
        return false;
    }
    bool is_inferred = has_inferred_shape(run, output, instance, shape);
    if (!given.has_shape) {
        return is_inferred || fail(error,
                                   "nothing infers the shape of the output \"%s\": give --expect %s=FILE.npy, or "
                                   "--output '%s=TYPE[SHAPE]'",
                                   name, name, name);
    }
    // A file of the inferred size is held to the inferred shape, so that a transposed one is refused.
    bool has_inferred_size = is_inferred && element_count(shape) == element_count(&given.shape);
    if (is_inferred && !has_inferred_size) {
        g_autofree char *inferred = shape_text(shape), *used = shape_text(&given.shape);
        aicsim_warn(
            run->context,
            "InferShape makes \"%s\" %s, but it is given as %s, which this run uses; a graph would use the first", name,
            inferred, used);
    }
    if (!has_inferred_size || json_member(json_member(run->tensors, name), "shape")) {
        *shape = given.shape;
    }
    return true;
}

// The kernel gets the input's pointer a second time.
static bool add_in_place(project *run, const project_operand *input, aicsim_cann_tensor *tensors, char **error)
{
    aicsim_context *context = run->context;
    size_t position = (size_t)(input - run->operands), first = operands_first_tensor(run, input);
    for (guint i = 0; i < input->names->len; i++) {
        tensors[i] = g_array_index(run->inputs, aicsim_cann_tensor, first + i);
        g_ptr_array_add(context->outputs, context->inputs->pdata[first + i]);
    }
    context_argument argument = g_array_index(context->arguments, context_argument, position);
    g_autofree char *name = g_strconcat(argument.name, " as an output", NULL);
    argument.name = name;
    return context_add_argument(context, argument, error);
}

static bool add_output(project *run, project_operand *output, aicsim_cann_tensor *tensors, char **error)
{
    const project_operand *same = project_find_input(run, output->definition->name);
    if (same) {
        output->type = same->type;
        return add_in_place(run, same, tensors, error);
    }
    if (!settle_type(run, output, tensors->type, error)) {
        return false;
    }
    output->type = combination_type(run, output);
    for (guint i = 0; i < output->names->len; i++) {
        if (!settle_shape(run, output, i, &tensors[i].shape, error)) {
            return false;
        }
    }
    return operands_declare(run, output, tensors, error);
}

bool outputs_add(project *run, char **error)
{
    list_instances(run);
    if (!infer(run, error)) {
        return false;
    }
    aicsim_cann_tensor *tensors = (aicsim_cann_tensor *)run->outputs->data;
    for (project_operand *output = first_output(run); output < run->operands + run->operand_count; output++) {
        if (!add_output(run, output, tensors, error)) {
            return false;
        }
        tensors += output->names->len;
    }
    return true;
}

bool outputs_set_initial_values(project *run, char **error)
{
    for (const project_operand *output = first_output(run); output < run->operands + run->operand_count; output++) {
        const aicsim_operand_definition *definition = output->definition;
        if (definition->first_value_count == 0) {
            continue;
        }
        if (!run->tiling.needs_first_values) {
            aicsim_warn(
                run->context,
                "InitValue does nothing for \"%s\", since the tiling function does not call SetNeedAtomic(true)",
                definition->name);
            continue;
        }
        double value = definition->first_values[MIN(run->combination, definition->first_value_count - 1)];
        for (guint i = 0; i < output->names->len; i++) {
            if (!tensor_start_fill((context_tensor *)aicsim_find_tensor(run->context, output->names->pdata[i]), value,
                                   error)) {
                return false;
            }
        }
    }
    return true;
}
