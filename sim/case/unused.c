// Refuses a parameter that reaches nothing, which would give a verdict on a value that was never tried.
#include "sim/base/error.h"
#include "sim/case/case.h"

bool case_holds_text(const cJSON *item, const char *text)
{
    for (const cJSON *child = json_first(item); child; child = child->next) {
        if (case_holds_text(child, text)) {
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
        if (case_holds_text(json_member(context->owner->root, keys[i]), mention)) {
            return true;
        }
    }
    return parameter->was_read;
}

static bool is_macro(const aicsim_context *context, const char *name)
{
    return case_holds_text(json_member(context->owner->root, "defines"), name);
}

// A host step may read a parameter only in some modes, so one that keeps its default is not judged.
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

// --- Macros, once the build has said which files it read ---

// The first of the files under `folder` in which the pattern matches outside a comment, or NULL.
static const char *file_matching(const GPtrArray *files, const char *folder, const char *pattern)
{
    g_autofree char *in_code = g_strconcat("(?://[^\\n]*|/\\*(?s:.*?)\\*/)(*SKIP)(*FAIL)|", pattern, NULL);
    g_autoptr(GRegex) regex = g_regex_new(in_code, G_REGEX_RAW, 0, NULL);
    for (guint i = 0; i < files->len; i++) {
        g_autofree char *text = NULL;
        if (g_str_has_prefix(files->pdata[i], folder) && g_file_get_contents(files->pdata[i], &text, NULL, NULL) &&
            g_regex_match(regex, text, 0, NULL)) {
            return files->pdata[i];
        }
    }
    return NULL;
}

static bool check_macro(const aicsim_context *context, const context_attribute *parameter, const GPtrArray *files,
                        char **error)
{
    const char *name = parameter->name, *folder = context->owner->kernel_folder;
    g_autofree char *word = g_strdup_printf("\\b%s\\b", name);
    if (was_changed(context, name) && !is_used(context, parameter) && !file_matching(files, folder, word) &&
        !file_matching(files, "", word)) {
        return fail(error, "it is set, but reaches nothing: the kernel never uses the macro %s", name);
    }
    g_autofree char *off = g_strconcat(name, "=0", NULL);
    if (!g_strv_contains((const char *const *)context->defines->pdata, off)) {
        return true;
    }
    g_autofree char *test = g_strdup_printf("(?:#\\s*ifn?def\\s+|\\bdefined\\W+)%s", word);
    g_autofree char *other_use = g_strdup_printf("%s(*SKIP)(*FAIL)|%s", test, word);
    const char *tester = file_matching(files, folder, test);
    return !tester || file_matching(files, folder, other_use) ||
           fail(error, "%s asks only whether %s is defined, so false or 0 would turn it on: use null", tester, name);
}

static bool check_no_macro(const aicsim_context *context, const char *name, const GPtrArray *files, char **error)
{
    g_autofree char *definition = g_strdup_printf("#\\s*define\\s+\\Q%s\\E\\s", name);
    const char *definer = file_matching(files, context->owner->kernel_folder, definition);
    return !definer ||
           fail(error, "it reaches nothing, and %s has a %s of its own: add it to \"defines\"", definer, name);
}

static bool check_parameter(const aicsim_context *context, const context_attribute *parameter, const GPtrArray *files,
                            char **error)
{
    if (parameter->value.kind == AICSIM_VALUE_NULL) {
        return true;
    }
    if (is_macro(context, parameter->name)) {
        return check_macro(context, parameter, files, error);
    }
    return is_used(context, parameter) || check_no_macro(context, parameter->name, files, error);
}

bool case_check_macros(const aicsim_context *context, const GPtrArray *files, char **error)
{
    for (guint i = 0; i < context->attributes->len; i++) {
        const context_attribute *parameter = &g_array_index(context->attributes, context_attribute, i);
        if (!check_parameter(context, parameter, files, error)) {
            return fail_within(error, "parameter \"%s\": ", parameter->name);
        }
    }
    return true;
}
