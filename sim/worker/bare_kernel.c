// The request of a kernel that has no case file: its case is made as the arguments come.
#include "aicsim/platform.h"
#include "sim/base/c_locale.h"
#include "sim/base/path.h"
#include "sim/case/case.h"
#include "sim/worker/request.h"

aicsim_request *aicsim_request_of_kernel(const char *path, const char *entry, uint32_t blocks,
                                         const aicsim_platform *platform, const aicsim_options *options, char **error)
{
    g_autoptr(cJSON) layer = cJSON_CreateObject();
    g_autofree char *name = g_path_get_basename(path);
    cJSON_AddStringToObject(layer, "kernel", name);
    if (entry) {
        cJSON_AddStringToObject(layer, "entry", entry);
    }
    cJSON_AddNumberToObject(layer, "blocks", blocks);
    cJSON_AddArrayToObject(layer, "args");
    g_autofree char *absolute = path_absolute(path);
    g_autofree char *folder = g_path_get_dirname(absolute);
    g_autoptr(aicsim_case) definition = case_create(path);
    definition->path = g_strdup(path);
    return case_add_layer(definition, layer, folder, error) ? aicsim_request_create(definition, platform, options)
                                                            : NULL;
}

static cJSON *add_argument(aicsim_request *request, const char *name)
{
    cJSON *argument = json_append_object(json_member(request->definition->root, "args"));
    cJSON_AddStringToObject(argument, "name", name);
    return argument;
}

bool aicsim_request_add_tensor(aicsim_request *request, const char *name, const aicsim_array *array, bool is_output,
                               char **error)
{
    if (!aicsim_arrays_put(request->inputs, name, array, error)) {
        return false;
    }
    cJSON *argument = add_argument(request, name);
    cJSON_AddStringToObject(argument, "dtype", array->dtype);
    cJSON *shape = cJSON_AddArrayToObject(argument, "shape");
    for (int axis = 0; axis < array->rank; axis++) {
        json_append_number(shape, (double)array->shape[axis]);
    }
    cJSON_AddBoolToObject(argument, "output", is_output);
    return true;
}

void aicsim_request_add_scalar(aicsim_request *request, const char *name, const char *value)
{
    USE_C_LOCALE;
    cJSON *number = json_parse(value, NULL);
    cJSON_AddItemToObject(add_argument(request, name), "value", number ? number : cJSON_CreateString(value));
}
