// A context's attributes: by position, and by name as typed parameters.
#include "sim/base/error.h"
#include "sim/base/json.h"
#include "sim/base/names.h"
#include "sim/case/case.h"

#include <inttypes.h>

static aicsim_value value_of_int(int64_t integer)
{
    return (aicsim_value){.kind = AICSIM_VALUE_INT, .integer = integer, .number = (double)integer};
}

aicsim_value value_of_ints(aicsim_context *context, const int64_t *values, size_t count)
{
    aicsim_value *items = context_reserve(context, count, sizeof *items);
    for (size_t i = 0; i < count; i++) {
        items[i] = value_of_int(values[i]);
    }
    return (aicsim_value){.kind = AICSIM_VALUE_LIST, .count = count, .items = items};
}

aicsim_value value_from_json(aicsim_context *context, const cJSON *item)
{
    if (json_is_integer(item)) {
        return value_of_int((int64_t)item->valuedouble);
    }
    gint64 integer = 0;
    if (json_long_integer(item) &&
        g_ascii_string_to_signed(json_long_integer(item), 10, INT64_MIN, INT64_MAX, &integer, NULL)) {
        return value_of_int(integer);
    }
    if (cJSON_IsNumber(item)) {
        return (aicsim_value){.kind = AICSIM_VALUE_FLOAT, .number = item->valuedouble};
    }
    if (cJSON_IsBool(item)) {
        return (aicsim_value){.kind = AICSIM_VALUE_BOOL, .boolean = cJSON_IsTrue(item)};
    }
    if (cJSON_IsString(item)) {
        return (aicsim_value){.kind = AICSIM_VALUE_STRING, .string = context_intern(context, item->valuestring)};
    }
    if (!cJSON_IsArray(item)) {
        return (aicsim_value){.kind = AICSIM_VALUE_NULL};
    }

    aicsim_value *items = context_reserve(context, cJSON_GetArraySize(item), sizeof *items);
    size_t count = 0;
    for (const cJSON *child = item->child; child; child = child->next) {
        items[count++] = value_from_json(context, child);
    }
    return (aicsim_value){.kind = AICSIM_VALUE_LIST, .count = count, .items = items};
}

cJSON *value_to_json(const aicsim_value *value)
{
    switch (value->kind) {
    case AICSIM_VALUE_NULL:
        return cJSON_CreateNull();
    case AICSIM_VALUE_BOOL:
        return cJSON_CreateBool(value->boolean);
    case AICSIM_VALUE_INT:
        return json_create_integer(value->integer);
    case AICSIM_VALUE_FLOAT:
        return json_create_float(value->number);
    case AICSIM_VALUE_STRING:
        return cJSON_CreateString(value->string);
    case AICSIM_VALUE_LIST:
        break;
    }
    cJSON *list = cJSON_CreateArray();
    for (size_t i = 0; i < value->count; i++) {
        cJSON_AddItemToArray(list, value_to_json(&value->items[i]));
    }
    return list;
}

static context_attribute *attribute_at(const aicsim_context *context, size_t position)
{
    return &g_array_index(context->attributes, context_attribute, position);
}

cJSON *context_params_json(const aicsim_context *context)
{
    cJSON *params = cJSON_CreateObject();
    for (size_t i = 0; i < context->attributes->len; i++) {
        const context_attribute *attribute = attribute_at(context, i);
        const cJSON *written = NULL;
        if (context->owner && !attribute->is_chosen) {
            written = json_member(json_member(context->owner->root, "params"), attribute->name);
        }
        cJSON_AddItemToObject(params, attribute->name,
                              written ? cJSON_Duplicate(written, true) : value_to_json(&attribute->value));
    }
    return params;
}

void context_add_attribute(aicsim_context *context, const char *name, aicsim_value value)
{
    context_attribute attribute = {.name = context_intern(context, name ? name : ""), .value = value};
    g_array_append_val(context->attributes, attribute);
}

size_t aicsim_attr_count(const aicsim_context *context)
{
    return context->attributes->len;
}

const aicsim_value *aicsim_attr(const aicsim_context *context, size_t position)
{
    if (position >= context->attributes->len) {
        return NULL;
    }
    attribute_at(context, position)->was_read = true;
    return &attribute_at(context, position)->value;
}

static context_attribute *find_attribute(const aicsim_context *context, const char *name)
{
    for (size_t i = 0; i < context->attributes->len; i++) {
        if (g_str_equal(attribute_at(context, i)->name, name)) {
            return attribute_at(context, i);
        }
    }
    return NULL;
}

static const aicsim_value *find_param(const aicsim_context *context, const char *name)
{
    context_attribute *attribute = find_attribute(context, name);
    if (!attribute) {
        return NULL;
    }
    attribute->was_read = true;
    return &attribute->value;
}

static void refuse_unknown(aicsim_context *context, const char *name)
{
    const char **known = g_new0(const char *, context->attributes->len + 1);
    for (size_t i = 0; i < context->attributes->len; i++) {
        known[i] = attribute_at(context, i)->name;
    }
    char *error = NULL;
    fail_unknown_name(&error, "parameter", name, known);
    fail_within(&error, "the host step uses an ");
    g_free(known);
    context_stop(context, error);
}

const aicsim_value *aicsim_param(aicsim_context *context, const char *name)
{
    static const aicsim_value absent = {.kind = AICSIM_VALUE_NULL};
    const aicsim_value *value = find_param(context, name);
    if (!value) {
        refuse_unknown(context, name);
    }
    return value ? value : &absent;
}

bool aicsim_param_given(const aicsim_context *context, const char *name)
{
    const aicsim_value *value = find_param(context, name);
    return value && value->kind != AICSIM_VALUE_NULL;
}

// Takes over `expected`.
static void refuse_value(aicsim_context *context, const char *name, const aicsim_value *value, char *expected)
{
    cJSON *item = value_to_json(value);
    char *error = NULL;
    json_fail_expected(item, expected, &error);
    fail_within(&error, "parameter \"%s\": ", name);
    cJSON_Delete(item);
    g_free(expected);
    context_stop(context, error);
}

static int64_t checked_int(aicsim_context *context, const char *name, const aicsim_value *value, int64_t min,
                           int64_t max)
{
    if (value->kind == AICSIM_VALUE_INT && value->integer >= min && value->integer <= max) {
        return value->integer;
    }
    refuse_value(context, name, value, json_integer_range_text(min, max));
    return min;
}

int64_t aicsim_param_int(aicsim_context *context, const char *name, int64_t min, int64_t max)
{
    return checked_int(context, name, aicsim_param(context, name), min, max);
}

double aicsim_param_float(aicsim_context *context, const char *name)
{
    const aicsim_value *value = aicsim_param(context, name);
    if (value->kind != AICSIM_VALUE_INT && value->kind != AICSIM_VALUE_FLOAT) {
        refuse_value(context, name, value, g_strdup("a number"));
    }
    return value->number;
}

bool aicsim_param_bool(aicsim_context *context, const char *name)
{
    const aicsim_value *value = aicsim_param(context, name);
    if (value->kind == AICSIM_VALUE_INT && (value->integer == 0 || value->integer == 1)) {
        return value->integer;
    }
    if (value->kind != AICSIM_VALUE_BOOL) {
        refuse_value(context, name, value, g_strdup("true or false"));
    }
    return value->boolean;
}

const char *aicsim_param_string(aicsim_context *context, const char *name)
{
    const aicsim_value *value = aicsim_param(context, name);
    if (value->kind != AICSIM_VALUE_STRING) {
        refuse_value(context, name, value, g_strdup("a string"));
    }
    return value->string ? value->string : "";
}

static int choice_position(const char *choices, const char *text)
{
    g_auto(GStrv) names = g_strsplit(choices, "|", 0);
    for (int i = 0; text && names[i]; i++) {
        if (g_ascii_strcasecmp(names[i], text) == 0) {
            return i;
        }
    }
    return -1;
}

static char *choices_text(const char *choices)
{
    GString *text = g_string_new(choices);
    g_string_replace(text, "|", ", ", 0);
    return g_string_free(g_string_prepend(text, strchr(choices, '|') ? "one of " : ""), false);
}

int aicsim_param_choice(aicsim_context *context, const char *name, const char *choices)
{
    const aicsim_value *value = aicsim_param(context, name);
    char digits[32];
    g_snprintf(digits, sizeof digits, "%" PRId64, value->integer);
    int position = choice_position(choices, value->kind == AICSIM_VALUE_INT ? digits : value->string);
    if (position < 0) {
        refuse_value(context, name, value, choices_text(choices));
    }
    return MAX(position, 0);
}

aicsim_dtype aicsim_param_dtype(aicsim_context *context, const char *name, const char *choices)
{
    const aicsim_value *value = aicsim_param(context, name);
    aicsim_dtype dtype = AICSIM_FP16;
    if (!value->string || !aicsim_dtype_from_name(value->string, &dtype) ||
        (choices && choice_position(choices, aicsim_dtype_name(dtype)) < 0)) {
        refuse_value(context, name, value, choices ? choices_text(choices) : g_strdup("a type such as fp16 or int8"));
    }
    return dtype;
}

// One number counts as a list of one.
static aicsim_ints checked_ints(aicsim_context *context, const char *name, const aicsim_value *value, int64_t min,
                                int64_t max)
{
    bool is_list = value->kind == AICSIM_VALUE_LIST;
    if (!is_list && value->kind != AICSIM_VALUE_INT) {
        refuse_value(context, name, value, g_strdup("a list of whole numbers, such as [32,64]"));
    }
    size_t count = is_list ? value->count : 1;
    int64_t *values = context_reserve(context, count, sizeof *values);
    for (size_t i = 0; i < count; i++) {
        values[i] = checked_int(context, name, is_list ? &value->items[i] : value, min, max);
    }
    return (aicsim_ints){count, values};
}

aicsim_ints aicsim_param_ints(aicsim_context *context, const char *name, int64_t min, int64_t max)
{
    return checked_ints(context, name, aicsim_param(context, name), min, max);
}

aicsim_int_lists aicsim_param_int_lists(aicsim_context *context, const char *name, int64_t min, int64_t max)
{
    const aicsim_value *value = aicsim_param(context, name);
    bool holds_lists = value->kind == AICSIM_VALUE_LIST;
    for (size_t i = 0; i < value->count; i++) {
        holds_lists &= value->items[i].kind == AICSIM_VALUE_LIST;
    }
    if (!holds_lists) {
        refuse_value(context, name, value, g_strdup("a list of lists of whole numbers, such as [[2,32],[2,64]]"));
    }
    aicsim_ints *lists = context_reserve(context, value->count, sizeof *lists);
    for (size_t i = 0; i < value->count; i++) {
        lists[i] = checked_ints(context, name, &value->items[i], min, max);
    }
    return (aicsim_int_lists){value->count, lists};
}

static void choose(aicsim_context *context, const char *name, aicsim_value choice)
{
    context_attribute *attribute = find_attribute(context, name);
    if (attribute) {
        attribute->value = choice;
        attribute->is_chosen = true;
    } else if (context->owner) { // a case could not be given it back
        refuse_unknown(context, name);
    } else {
        context_add_attribute(context, name, choice);
    }
}

void aicsim_choose_int(aicsim_context *context, const char *name, int64_t value)
{
    choose(context, name, value_of_int(value));
}

void aicsim_choose_float(aicsim_context *context, const char *name, double value)
{
    choose(context, name, (aicsim_value){.kind = AICSIM_VALUE_FLOAT, .number = value});
}

void aicsim_choose_bool(aicsim_context *context, const char *name, bool value)
{
    choose(context, name, (aicsim_value){.kind = AICSIM_VALUE_BOOL, .boolean = value});
}

void aicsim_choose_string(aicsim_context *context, const char *name, const char *value)
{
    aicsim_value_kind kind = value ? AICSIM_VALUE_STRING : AICSIM_VALUE_NULL;
    choose(context, name, (aicsim_value){.kind = kind, .string = context_intern(context, value)});
}

void aicsim_choose_ints(aicsim_context *context, const char *name, const int64_t *values, size_t count)
{
    choose(context, name, value_of_ints(context, values, count));
}

int64_t aicsim_param_int_or(aicsim_context *context, const char *name, int64_t min, int64_t max, int64_t choice)
{
    if (!aicsim_param_given(context, name)) {
        aicsim_choose_int(context, name, choice);
    }
    return aicsim_param_int(context, name, min, max);
}

bool aicsim_param_bool_or(aicsim_context *context, const char *name, bool choice)
{
    if (!aicsim_param_given(context, name)) {
        aicsim_choose_bool(context, name, choice);
    }
    return aicsim_param_bool(context, name);
}

int aicsim_param_choice_or(aicsim_context *context, const char *name, const char *choices, int choice)
{
    if (!aicsim_param_given(context, name)) {
        char **names = g_strsplit(choices, "|", 0);
        const char *chosen = (guint)choice < g_strv_length(names) ? context_intern(context, names[choice]) : NULL;
        g_strfreev(names);
        aicsim_choose_string(context, name, chosen);
    }
    return aicsim_param_choice(context, name, choices);
}

aicsim_dtype aicsim_param_dtype_or(aicsim_context *context, const char *name, const char *choices, aicsim_dtype choice)
{
    if (!aicsim_param_given(context, name)) {
        aicsim_choose_string(context, name, aicsim_dtype_name(choice));
    }
    return aicsim_param_dtype(context, name, choices);
}
