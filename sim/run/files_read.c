#include "sim/run/files_read.h"

#include "sim/run/resources.h"

static void add_all(GStrvBuilder *files, const GPtrArray *paths)
{
    for (guint i = 0; i < paths->len; i++) {
        g_strv_builder_add(files, paths->pdata[i]);
    }
}

GStrv files_read(const case_plan *plan, const kernel_module *module)
{
    g_autoptr(GStrvBuilder) files = g_strv_builder_new();
    add_all(files, kernel_files_read(module));
    add_all(files, plan->host_files);
    if (plan->reference_path) {
        g_strv_builder_add(files, plan->reference_path);
    }
    for (int i = 0; i < plan->tensor_count; i++) {
        const plan_tensor *tensor = &plan->tensors[i];
        if (tensor->input_path) {
            g_strv_builder_add(files, tensor->input_path);
        }
        if (tensor->expect_path) {
            g_strv_builder_add(files, tensor->expect_path);
        }
    }
    return g_strv_builder_end(files);
}

GStrv result_files_read(const aicsim_result *result)
{
    const struct run_resources *owned = result->resources;
    return owned->plan && owned->module ? files_read(owned->plan, owned->module) : g_new0(char *, 1);
}
