// Refuses a parameter that reaches nothing, which would give a verdict on a value that was never tried.
#include "sim/base/error.h"
#include "sim/case/case.h"

static bool holds_text(const cJSON *item, const char *text)
{
    for (const cJSON *child = json_first(item); child; child = child->next) {
        if (holds_text(child, text)) {
            return true;
        }
    }
    return g_strcmp0(cJSON_GetStringValue(item), text) == 0;
}

static bool is_used(const aicsim_context *context, const context_attribute *parameter)
{
    static const char *const keys[] = {"kernel", "entry", "blocks", "args", "tensors"};
    g_autofree char *mention = g_strconcat("$", parameter->name, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        if (holds_text(json_member(context->owner->root, keys[i]), mention)) {
            return true;
        }
    }
    return parameter->was_read;
}

static bool is_macro(const aicsim_context *context, const char *name)
{
    return holds_text(json_member(context->owner->root, "defines"), name);
}

// A host step may read a parameter only in some modes, so one that keeps its default is left in peace.
static bool was_changed(const aicsim_context *context, const char *name)
{
    const cJSON *value = json_member(json_member(context->owner->root, "params"), name);
    return value && !cJSON_Compare(value, json_member(json_member(context->owner->root, DECLARED_PARAMS), name), true);
}

static const char *first_unused(const aicsim_context *context)
{
    for (guint i = 0; i < context->attributes->len; i++) {
        const context_attribute *parameter = &g_array_index(context->attributes, context_attribute, i);
        if (was_changed(context, parameter->name) && !is_used(context, parameter) &&
            !is_macro(context, parameter->name)) {
            return parameter->name;
        }
    }
    return NULL;
}

static void call_callbacks(aicsim_context *context, G_GNUC_UNUSED void *data)
{
    for (guint i = 0; i < context->tensors->len; i++) {
        if (context_tensor_at(context, (int)i)->start == START_CALLBACK) {
            aicsim_tensor_data(context, &context_tensor_at(context, (int)i)->visible);
        }
    }
    if (context->reference) {
        context->reference(context, context->reference_state);
    }
}

// The reference and the makers of contents may read parameters too, which only running them tells.
static bool rehearse_callbacks(aicsim_context *context, char **error)
{
    context->expected = g_new0(plan_expected, context->tensors->len + 1);
    bool succeeded = context_call(context, call_callbacks, NULL, error);
    for (guint i = 0; i < context->tensors->len; i++) {
        plan_expected_clear(&context->expected[i]);
    }
    g_clear_pointer(&context->expected, g_free);
    return succeeded;
}

bool case_check_params_used(aicsim_context *context, char **error)
{
    if (first_unused(context) && !rehearse_callbacks(context, error)) {
        return false;
    }
    const char *name = first_unused(context);
    return !name || fail(error,
                         "parameter \"%s\" is set, but reaches nothing: it is not in \"defines\", there is no "
                         "\"$%s\" in the case, and no host step reads it",
                         name, name);
}
