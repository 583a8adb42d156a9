// Makes the context of a case, and finds and runs its host step.
#include "sim/base/c_locale.h"
#include "sim/base/error.h"
#include "sim/case/case.h"
#include "sim/case/registry.h"
#include "sim/project/project.h"

#include <dlfcn.h>

#define DEFAULT_FUNCTION "aicsim_host_step"

aicsim_context *aicsim_context_of_case(const aicsim_case *definition, const aicsim_platform *platform, char **error)
{
    USE_C_LOCALE;
    const char *entry = cJSON_GetStringValue(json_member(definition->root, "entry"));
    g_autoptr(aicsim_context) context =
        context_create(definition->name, definition->operator_name ? definition->operator_name : entry);
    context->owner = definition;
    context->platform = aicsim_platform_copy(platform);
    context->seed = definition->seed;
    for (const cJSON *item = json_first(json_member(definition->root, "params")); item; item = item->next) {
        context_add_attribute(context, item->string, value_from_json(context, item));
    }
    if (case_take_compiler_settings(context, error) && case_add_arguments(context, error)) {
        return g_steal_pointer(&context);
    }
    fail_within(error, "%s: ", definition->name);
    return NULL;
}

// By its symbol, or else by the operator type under which the library registers it.
static aicsim_tiling_function *find_function(void *library, const char *name, char **error)
{
    aicsim_tiling_function *function = (aicsim_tiling_function *)dlsym(library, name ? name : DEFAULT_FUNCTION);
    if (function) {
        return function;
    }
    aicsim_registry *registry = aicsim_registry_create();
    if (name && tiling_library_register(library, registry)) {
        function = aicsim_registry_find(registry, name, error);
    } else {
        fail(error, "expected it to define uint32_t %s(aicsim_context *)", name ? name : DEFAULT_FUNCTION);
    }
    aicsim_registry_destroy(registry);
    return function;
}

bool host_step_run(aicsim_context *context, void **library, GPtrArray *files_read, double *compile_s, char **error)
{
    const aicsim_case *definition = context->owner;
    if (case_is_project(definition)) {
        return project_run_host(context, library, files_read, compile_s, error);
    }
    const char *path = cJSON_GetStringValue(json_member(definition->root, "host"));
    if (!path) {
        return true;
    }
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        return fail(error, "\"host\": there is no file %s", path);
    }

    g_ptr_array_add(files_read, g_strdup(path));
    gint64 start_us = g_get_monotonic_time();
    kernel_source source = {path, .base_folder = definition->kernel_folder,
                            .defines = (const char **)context->defines->pdata,
                            .include_folders = (const char **)context->include_folders->pdata};
    *library =
        g_str_has_suffix(path, ".so") ? tiling_library_open(path, error) : host_code_load(&source, files_read, error);
    *compile_s = (double)(g_get_monotonic_time() - start_us) / G_USEC_PER_SEC;
    if (!*library) {
        return false;
    }

    const char *name = cJSON_GetStringValue(json_member(definition->root, "host_entry"));
    aicsim_tiling_function *function = find_function(*library, name, error);
    return function ? aicsim_context_run(context, function, error) : fail_within(error, "\"host\": %s: ", path);
}
