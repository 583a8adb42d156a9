#include "sim/run/files_read.h"

#include "sim/run/resources.h"

static void add_files_of_plan(GStrvBuilder *files, const case_plan *plan)
{
    for (int i = 0; i < plan->tensor_count; i++) {
        const plan_tensor *tensor = &plan->tensors[i];
        if (tensor->input_path) {
            g_strv_builder_add(files, tensor->input_path);
        }
        if (tensor->expect_path) {
            g_strv_builder_add(files, tensor->expect_path);
        }
    }
}

GStrv plan_files_read(const case_plan *plan)
{
    g_autoptr(GStrvBuilder) files = g_strv_builder_new();
    add_files_of_plan(files, plan);
    return g_strv_builder_end(files);
}

GStrv result_files_read(const aicsim_result *result)
{
    g_autoptr(GStrvBuilder) files = g_strv_builder_new();
    if (result->resources->plan) {
        add_files_of_plan(files, result->resources->plan);
    }
    return g_strv_builder_end(files);
}
