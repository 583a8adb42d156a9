// The parameters that a case hands to the compiler as macros.
#include "sim/base/error.h"
#include "sim/case/case.h"

static bool is_one_of(const char *word, const char *first, const char *second)
{
    return g_ascii_strcasecmp(word, first) == 0 || g_ascii_strcasecmp(word, second) == 0;
}

// The preprocessor takes any word for 0, so words for true and false must not reach it as words.
static const char *text_of_word(const char *word, const cJSON *declared)
{
    bool is_switch = cJSON_IsBool(declared) || cJSON_IsNumber(declared);
    if (g_ascii_strcasecmp(word, "true") == 0 || (is_switch && is_one_of(word, "yes", "on"))) {
        return "1";
    }
    if (g_ascii_strcasecmp(word, "false") == 0 || (is_switch && is_one_of(word, "no", "off"))) {
        return "0";
    }
    return word;
}

// A parameter that is declared as a float stays one when it is set to a whole number, or 1 / SCALE would become 0.
static void append_value(GString *text, const cJSON *value, const cJSON *declared)
{
    if (cJSON_IsString(value)) {
        g_string_append(text, text_of_word(value->valuestring, declared));
    } else if (cJSON_IsNumber(value)) {
        g_autofree char *digits = json_valid_line(value);
        g_string_append(text, digits);
        g_string_append(text, json_is_float(declared) && !json_is_float(value) ? ".0" : "");
    } else if (cJSON_IsArray(value)) {
        g_string_append_c(text, '{');
        for (const cJSON *item = value->child; item; item = item->next) {
            append_value(text, item, NULL);
            g_string_append(text, item->next ? "," : "");
        }
        g_string_append_c(text, '}');
    } else {
        g_string_append_c(text, cJSON_IsTrue(value) ? '1' : '0');
    }
}

static bool define_macro(aicsim_context *context, const cJSON *value, char **error)
{
    const cJSON *declared = json_member(json_member(context->owner->root, DECLARED_PARAMS), value->string);
    g_autoptr(GString) text = g_string_new(NULL);
    append_value(text, value, declared);
    if (cJSON_IsBool(declared) && !g_ascii_isdigit(*text->str)) {
        return json_fail_expected(value, "true or false", error);
    }
    return context_define(context, value->string, text->str, error);
}

bool case_define_macros(aicsim_context *context, const cJSON *params, char **error)
{
    for (const cJSON *item = json_first(json_member(context->owner->root, "defines")); item; item = item->next) {
        const cJSON *value = json_member(params, item->valuestring);
        if (value && !define_macro(context, value, error)) {
            return fail_within(error, "\"defines\": ");
        }
    }
    return true;
}
