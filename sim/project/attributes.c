// A case's parameters as the attributes of an OpDef.
#include "sim/base/error.h"
#include "sim/base/names.h"
#include "sim/project/state.h"

static const char *describe_type(const aicsim_attribute_definition *attribute)
{
    static const char *const descriptions[][3] = {
        [AICSIM_VALUE_BOOL] = {"true or false", "a list of true and false"},
        [AICSIM_VALUE_INT] = {"a whole number", "a list of whole numbers", "a list of lists of whole numbers"},
        [AICSIM_VALUE_FLOAT] = {"a number", "a list of numbers"},
        [AICSIM_VALUE_STRING] = {"a string"},
    };
    return descriptions[attribute->kind][attribute->list_depth];
}

// JSON cannot spell these, and a norm's order or a clamp's limit may be one.
static bool is_infinity(const aicsim_value *value)
{
    return value->kind == AICSIM_VALUE_STRING &&
           (g_str_equal(value->string, "inf") || g_str_equal(value->string, "-inf"));
}

static bool convert(aicsim_value *value, aicsim_value_kind kind, int list_depth)
{
    if (list_depth > 0) {
        for (size_t i = 0; i < value->count; i++) {
            if (!convert((aicsim_value *)&value->items[i], kind, list_depth - 1)) {
                return false;
            }
        }
        return value->kind == AICSIM_VALUE_LIST;
    }
    if (kind == AICSIM_VALUE_FLOAT && is_infinity(value)) {
        *value = (aicsim_value){.kind = kind, .number = g_ascii_strtod(value->string, NULL)};
    } else if (kind == AICSIM_VALUE_FLOAT && value->kind == AICSIM_VALUE_INT) {
        value->kind = kind;
    }
    return value->kind == kind;
}

static bool take_attribute(aicsim_context *context, const aicsim_attribute_definition *attribute, const cJSON *given,
                           char **error)
{
    if (!given && !attribute->has_default) {
        return fail(error, "the attribute \"%s\" has no default: give %s with --set %s=VALUE", attribute->name,
                    describe_type(attribute), attribute->name);
    }
    aicsim_value value = given ? value_from_json(context, given) : attribute->default_value;
    if (given && !convert(&value, attribute->kind, attribute->list_depth)) {
        json_fail_expected(given, describe_type(attribute), error);
        return fail_within(error, "attribute ");
    }
    context_add_attribute(context, attribute->name, value);
    return true;
}

// A macro, or a "$name" in a tensor's keys.
static bool is_case_parameter(const aicsim_case *definition, const char *name)
{
    g_autofree char *reference = g_strconcat("$", name, NULL);
    return case_holds_text(json_member(definition->root, "defines"), name) ||
           case_holds_text(json_member(definition->root, "tensors"), reference);
}

static bool check_names(const project *run, const cJSON *params, char **error)
{
    const aicsim_operator *definition = run->definition;
    g_autofree const char **known = g_new0(const char *, definition->attribute_count + 3);
    for (size_t i = 0; i < definition->attribute_count; i++) {
        known[i] = definition->attributes[i].name;
    }
    known[definition->attribute_count] = BLOCKS_PARAMETER;
    known[definition->attribute_count + 1] = TILING_PREFIX "FIELD";
    for (const cJSON *item = json_first(params); item; item = item->next) {
        if (name_position(known, item->string) < 0 && !project_is_override(item->string) &&
            !is_case_parameter(run->context->owner, item->string)) {
            return fail_unknown_name(error, "attribute", item->string, known);
        }
    }
    return true;
}

bool attributes_take(project *run, char **error)
{
    const cJSON *params = json_member(run->context->owner->root, "params");
    if (!check_names(run, params, error)) {
        return false;
    }
    g_array_set_size(run->context->attributes, 0);
    for (size_t i = 0; i < run->definition->attribute_count; i++) {
        const aicsim_attribute_definition *attribute = &run->definition->attributes[i];
        if (!take_attribute(run->context, attribute, json_member(params, attribute->name), error)) {
            return false;
        }
    }
    return true;
}

void attributes_add_others(project *run)
{
    aicsim_context *context = run->context;
    g_autoptr(cJSON) taken = context_params_json(context);
    for (const cJSON *item = json_first(json_member(context->owner->root, "params")); item; item = item->next) {
        if (!cJSON_GetObjectItemCaseSensitive(taken, item->string)) {
            context_add_attribute(context, item->string, value_from_json(context, item));
        }
    }
    // check_names has refused whatever reaches nothing.
    for (guint i = 0; i < context->attributes->len; i++) {
        g_array_index(context->attributes, context_attribute, i).was_read = true;
    }
}
