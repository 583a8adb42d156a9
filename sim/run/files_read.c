#include "sim/run/files_read.h"

#include "sim/case/case.h"
#include "sim/run/resources.h"

GStrv result_files_read(const aicsim_result *result)
{
    g_autoptr(GStrvBuilder) files = g_strv_builder_new();
    const aicsim_case *definition = result->resources->definition;
    const cJSON *tensors = definition ? json_member(definition->root, "tensors") : NULL;
    for (const cJSON *tensor = json_first(tensors); tensor; tensor = tensor->next) {
        g_strv_builder_add_many(files, json_text_in(tensor, "file"), json_text_in(tensor, "expect"), NULL);
    }
    return g_strv_builder_end(files);
}
