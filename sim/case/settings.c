// What a user adds to an open case for the compiler, and for an operator project.
#include "sim/base/error.h"
#include "sim/base/path.h"
#include "sim/case/case.h"

bool case_is_project(const aicsim_case *definition)
{
    return json_member(definition->root, "project") != NULL;
}

bool aicsim_case_set_operator(aicsim_case *definition, const char *name, char **error)
{
    if (!case_is_project(definition)) {
        return fail(error, "%s is not an operator project, so it has no operator \"%s\"", definition->name, name);
    }
    json_set(definition->root, "operator", cJSON_CreateString(name));
    return true;
}

bool aicsim_case_describe_tensor(aicsim_case *definition, const char *tensor, const char *description, char **error)
{
    const char *bracket = strchr(description, '[');
    g_autoptr(cJSON) shape = bracket && bracket > description ? json_parse(bracket, NULL) : NULL;
    if (!shape) {
        return fail(error, "tensor \"%s\": expected a type and a shape, such as fp16[8,4096], not \"%s\"", tensor,
                    description);
    }
    g_autofree char *dtype = g_strndup(description, bracket - description);
    g_autoptr(cJSON) options = cJSON_CreateObject();
    cJSON_AddStringToObject(options, "dtype", g_strstrip(dtype));
    cJSON_AddItemToObject(options, "shape", g_steal_pointer(&shape));
    case_merge_tensor_options(definition, tensor, options);
    return true;
}

void aicsim_case_add_include_folder(aicsim_case *definition, const char *folder)
{
    if (!json_member(definition->root, "include")) {
        json_set(definition->root, "include", cJSON_CreateArray());
    }
    g_autofree char *absolute = path_absolute(folder);
    cJSON_AddItemToArray(json_member(definition->root, "include"), cJSON_CreateString(absolute));
}

void aicsim_case_add_macro(aicsim_case *definition, const char *macro)
{
    const char *sign = strchr(macro, '=');
    g_autofree char *name = g_strndup(macro, strcspn(macro, "="));
    json_set(case_object_under(definition->root, "macros"), name, cJSON_CreateString(sign ? sign + 1 : "1"));
}

void aicsim_case_set_python(aicsim_case *definition, const char *program)
{
    g_free(definition->python);
    definition->python = g_strdup(program);
}

bool case_take_compiler_settings(aicsim_context *context, char **error)
{
    const cJSON *root = context->owner->root;
    for (const cJSON *folder = json_first(json_member(root, "include")); folder; folder = folder->next) {
        if (!g_file_test(folder->valuestring, G_FILE_TEST_IS_DIR)) {
            return fail(error, "there is no folder %s to look for headers in", folder->valuestring);
        }
        context_add_include_folder(context, folder->valuestring);
    }
    for (const cJSON *macro = json_first(json_member(root, "macros")); macro; macro = macro->next) {
        if (case_holds_text(json_member(root, "defines"), macro->string)) {
            return fail(error, "the macro %s is a parameter of the case: write --set %s=%s", macro->string,
                        macro->string, macro->valuestring);
        }
        if (!context_define(context, macro->string, macro->valuestring, error)) {
            return false;
        }
    }
    return true;
}
