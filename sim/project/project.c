#include "sim/project/project.h"

#include "sim/base/error.h"
#include "sim/project/state.h"

#include <dlfcn.h>

bool project_is_override(const char *parameter)
{
    return g_str_equal(parameter, BLOCKS_PARAMETER) || g_str_has_prefix(parameter, TILING_PREFIX);
}

aicsim_case *project_without_overrides(const aicsim_case *definition)
{
    aicsim_case *copy = aicsim_case_copy(definition);
    for (const cJSON *item = json_first(json_member(definition->root, "params")); item; item = item->next) {
        if (project_is_override(item->string)) {
            cJSON_DeleteItemFromObjectCaseSensitive(json_member(copy->root, "params"), item->string);
        }
    }
    return copy;
}

static void project_clear(project *run)
{
    operands_clear(run);
    sources_clear(&run->sources);
    cJSON_Delete(run->tensors);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(project, project_clear)

static void *build_host_code(project *run, GPtrArray *files_read, char **error)
{
    aicsim_context *context = run->context;
    const project_sources *sources = &run->sources;
    context->kernel_folder = context_intern(context, sources->root);
    g_ptr_array_insert(context->include_folders, context->own_folder_count++, g_strdup(sources->kernel_folder));
    g_ptr_array_insert(context->include_folders, context->own_folder_count++, g_strdup(sources->host_folder));
    if (!case_define_macros(context, json_member(context->owner->root, "params"), error)) {
        return NULL;
    }
    kernel_source source = {
        .path = sources->host_paths[0],
        .more_paths = (const char **)sources->host_paths + 1,
        .base_folder = sources->root,
        .defines = (const char **)context->defines->pdata,
        .include_folders = (const char **)context->include_folders->pdata,
        .own_folder_count = context->own_folder_count,
        .prelude = "#define AICSIM_PROJECT\n",
    };
    return host_code_load(&source, files_read, error);
}

static bool read_definition(project *run, void *library, char **error)
{
    const char *family = aicsim_platform_key(run->context->platform, "version.Short_SoC_version");
    g_autofree char *soc = g_ascii_strdown(family ? family : "", -1);
    aicsim_operator_describer *describe = (aicsim_operator_describer *)dlsym(library, "aicsim_describe_operator");
    run->definition = describe ? describe(run->sources.type, soc) : NULL;
    if (!run->definition) {
        return fail(error, "OP_ADD(%s) is not compiled: it may stand under an #if", run->sources.type);
    }
    if (!run->definition->tile) {
        return fail(error, "%s has no tiling function: neither SetTiling nor IMPL_OP_OPTILING gives one",
                    run->sources.type);
    }
    if (!run->definition->lists_chip) {
        aicsim_warn(run->context, "the OpDef has no AddConfig(\"%s\"), so the vendor's build makes no kernel for %s",
                    soc, aicsim_platform_name(run->context->platform));
    }
    run->context->op_name = run->context->op_type = context_intern(run->context, run->sources.type);
    return true;
}

static bool take_block_count(project *run, char **error)
{
    aicsim_context *context = run->context;
    int64_t blocks = run->tiling.blocks;
    if (!json_get_integer(json_member(context->owner->root, "params"), BLOCKS_PARAMETER, 1, CONTEXT_MAX_BLOCKS, &blocks,
                          error)) {
        return false;
    }
    if (blocks < 1 || blocks > CONTEXT_MAX_BLOCKS) {
        return fail(error, "the tiling function must give SetBlockDim 1 to %d blocks, not %u", CONTEXT_MAX_BLOCKS,
                    run->tiling.blocks);
    }
    context->blocks = (uint32_t)blocks;
    context->overrides_tiling |= context->blocks != run->tiling.blocks;
    context_add_attribute(context, BLOCKS_PARAMETER, value_of_ints(context, &blocks, 1).items[0]);
    return true;
}

static bool take_tiling_data(project *run, char **error)
{
    aicsim_context *context = run->context;
    const aicsim_operator_tiling *tiling = &run->tiling;
    const aicsim_tiling_layout *layout =
        tiling->layout ? tiling->layout : fields_registered_layout(run->definition, &tiling->key);
    // The runtime copies whole 8-byte words.
    context->tiling_bytes = (tiling->size_bytes + 7) / 8 * 8;
    uint8_t *data = context_reserve(context, context->tiling_bytes, 1);
    memcpy(data, tiling->data, tiling->size_bytes);
    if (!fields_override(context, layout, data, tiling->size_bytes, error)) {
        return false;
    }
    context->overrides_tiling |= memcmp(data, tiling->data, tiling->size_bytes) != 0;
    context->has_tiling_data = true;
    context->tiling_data = data;
    context->tiling_key = tiling->key;
    context->tiling_fields = fields_json(context, layout, data, tiling->size_bytes);
    return true;
}

// The entry has one workspace parameter.
static bool take_workspace(project *run, char **error)
{
    const aicsim_operator_tiling *tiling = &run->tiling;
    for (size_t i = 1; i < tiling->workspace_count; i++) {
        if (tiling->workspace_bytes[i] > 0) {
            return fail(error, "the tiling function asks for %zu workspaces, but a kernel gets only the first",
                        tiling->workspace_count);
        }
    }
    aicsim_add_workspace(run->context, tiling->workspace_count ? tiling->workspace_bytes[0] : 0);
    return true;
}

static bool run_tiling(project *run, char **error)
{
    aicsim_operator_call call = operands_call(run);
    const char *reason = run->definition->tile(run->definition, &call, &run->tiling);
    g_autofree char *fault = NULL;
    if (run->tiling.refused_bytes) {
        fault = g_strdup_printf("the tiling data has %zu bytes, but the registered struct gives it a buffer of %zu",
                                run->tiling.refused_bytes, call.tiling_capacity_bytes);
        run->tiling.blocks = MAX(run->tiling.blocks, 1);
    } else if (reason) {
        return fail(error, "the tiling function failed: %s", reason);
    }
    return take_block_count(run, error) && take_tiling_data(run, error) && take_workspace(run, error) &&
           outputs_set_initial_values(run, error) && kernel_prepare(run, fault, error);
}

bool project_run_host(aicsim_context *context, void **library, GPtrArray *files_read, double *compile_s, char **error)
{
    const cJSON *root = context->owner->root;
    g_auto(project) run = {.context = context};
    context->allows_empty_tensors = true;
    if (!sources_find(json_text_in(root, "project"), cJSON_GetStringValue(json_member(root, "operator")), &run.sources,
                      error)) {
        return false;
    }
    gint64 start_us = g_get_monotonic_time();
    *library = build_host_code(&run, files_read, error);
    *compile_s = (double)(g_get_monotonic_time() - start_us) / G_USEC_PER_SEC;
    if (!*library || !read_definition(&run, *library, error)) {
        return false;
    }

    const cJSON *tensors = json_member(root, "tensors");
    run.tensors = tensors ? case_substitute(tensors, json_member(root, "params"), error) : cJSON_CreateObject();
    if (!run.tensors) {
        return fail_within(error, "\"tensors\": ");
    }
    operands_start(&run);
    if (!given_check_names(&run, error) || !attributes_take(&run, error) || !operands_add_inputs(&run, error) ||
        !outputs_add(&run, error) || !run_tiling(&run, error)) {
        return false;
    }
    attributes_add_others(&run);
    return true;
}
