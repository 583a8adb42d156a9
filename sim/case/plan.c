#include "sim/case/plan.h"

#include "sim/base/error.h"
#include "sim/base/names.h"
#include "sim/case/case.h"
#include "sim/case/script.h"
#include "sim/case/tensor_file.h"
#include "sim/chip/chip.h"

#include <dlfcn.h>

typedef struct {
    case_plan visible; // first, so that one pointer serves for both
    aicsim_case *definition;
    aicsim_context *context; // owns all that `visible` points to, but for `params`
    cJSON *params;
    void *host_library;
    GPtrArray *host_files;
} plan_inside;

// The case and the host step may each give the entry and the block count, but not two different ones.
static bool check_agreement(const aicsim_context *context, const cJSON *launch, char **error)
{
    const cJSON *blocks = json_member(launch, "blocks"), *entry = json_member(launch, "entry");
    if (blocks && context->blocks && (uint32_t)blocks->valueint != context->blocks) {
        return fail(error, "\"blocks\" is %d, but the host step launches %u: leave it out, or make it null",
                    blocks->valueint, context->blocks);
    }
    if (entry && context->entry && !g_str_equal(entry->valuestring, context->entry)) {
        return fail(error, "\"entry\" is %s, but the host step launches %s: leave it out, or make it null",
                    entry->valuestring, context->entry);
    }
    return true;
}

// That of the operator, or else of the entry, or else of the kernel's file.
static const char *name_of_run(const plan_inside *plan, const char *kernel_path)
{
    const char *operator_name =
        case_is_project(plan->definition) ? plan->context->op_type : plan->definition->operator_name;
    if (operator_name) {
        return operator_name;
    }
    if (plan->visible.entry) {
        return plan->visible.entry;
    }
    g_autofree char *file = g_path_get_basename(kernel_path);
    file[strcspn(file, ".")] = '\0';
    return context_intern(plan->context, file);
}

static bool settle_launch(plan_inside *plan, char **error)
{
    static const char *const keys[] = {"kernel", "entry", "blocks"};
    aicsim_context *context = plan->context;
    g_autoptr(cJSON) written = cJSON_CreateObject();
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        if (json_member(plan->definition->root, keys[i])) {
            json_set(written, keys[i], cJSON_Duplicate(json_member(plan->definition->root, keys[i]), true));
        }
    }

    const char *path = context->kernel_path ? context->kernel_path : "", *entry = NULL;
    int64_t blocks = 1;
    g_autoptr(cJSON) launch = case_substitute(written, plan->params, error);
    if (!launch || !json_get_string(launch, "kernel", &path, error) ||
        !json_get_string(launch, "entry", &entry, error) ||
        !json_get_integer(launch, "blocks", 1, CONTEXT_MAX_BLOCKS, &blocks, error) ||
        !check_agreement(context, launch, error)) {
        return false;
    }
    const char *folder = context->kernel_folder ? context->kernel_folder : plan->definition->kernel_folder;
    g_autofree char *absolute = g_path_is_absolute(path) ? g_strdup(path) : g_build_filename(folder, path, NULL);
    if (!g_file_test(absolute, G_FILE_TEST_IS_REGULAR)) {
        return fail(error, "\"kernel\": there is no file %s", absolute);
    }

    case_plan *visible = &plan->visible;
    visible->kernel =
        (kernel_source){context_intern(context, absolute), folder, .defines = (const char **)context->defines->pdata,
                        .include_folders = (const char **)context->include_folders->pdata};
    visible->entry = context->entry ? context->entry : context_intern(context, entry);
    visible->kernel.own_folder_count = context->own_folder_count;
    visible->kernel.architecture = chip_architecture(context->platform);
    visible->kernel.entry = visible->entry;
    visible->blocks = context->blocks ? context->blocks : (uint32_t)blocks;
    visible->tiling = context->tiling_fields;
    visible->tiling_key = context->tiling_key;
    visible->overrides_tiling = context->overrides_tiling;
    visible->lower_bound_cycles = context->lower_bound_cycles;
    visible->estimate_cycles = context->estimate_cycles;
    visible->name = name_of_run(plan, path);
    return true;
}

static bool is_absent_tensor(const aicsim_context *context, const char *name)
{
    for (guint i = 0; i < context->arguments->len; i++) {
        const context_argument *argument = &g_array_index(context->arguments, context_argument, i);
        if (argument->kind == ARGUMENT_NULL && g_strcmp0(argument->name, name) == 0) {
            return true;
        }
    }
    return false;
}

static bool check_overrides_apply(const plan_inside *plan, char **error)
{
    const aicsim_context *context = plan->context;
    g_autofree const char **names = g_new0(const char *, context->tensors->len + 1);
    int count = 0;
    for (guint i = 0; i < context->tensors->len; i++) {
        if (!context_tensor_at(context, (int)i)->members) {
            names[count++] = context_tensor_at(context, (int)i)->visible.name;
        }
    }
    for (const cJSON *item = json_first(json_member(plan->definition->root, "tensors")); item; item = item->next) {
        if (is_absent_tensor(context, item->string)) {
            return fail(error,
                        "tensor \"%s\" is optional, and these parameters leave it out; `aicsim list %s` shows them",
                        item->string, plan->definition->name);
        }
        if (name_position(names, item->string) < 0) {
            return fail_unknown_name(error, "tensor", item->string, names);
        }
    }
    return true;
}

static void publish_tensors(plan_inside *plan)
{
    aicsim_context *context = plan->context;
    plan_tensor *tensors = context_reserve(context, context->tensors->len, sizeof *tensors);
    for (guint i = 0; i < context->tensors->len; i++) {
        const context_tensor *tensor = context_tensor_at(context, (int)i);
        tensors[i] = (plan_tensor){
            .name = tensor->visible.name,
            .dtype = tensor->visible.dtype,
            .rank = (int)tensor->visible.storage_shape.rank,
            .element_count = (uint64_t)tensor->visible.element_count,
            .size_bytes = tensor_size_bytes(tensor),
            .has_contents = tensor->visible.has_contents,
            .fills_in_runs = tensor_fills_in_runs(tensor),
            .is_output = tensor->visible.is_output,
            .bypasses_l2 = tensor->bypasses_l2,
            .tolerance = tensor->tolerance,
            .input_path = tensor->start == START_FILE ? tensor->path : NULL,
            .expect_path = tensor->expect_path,
            .members = tensor->members,
            .member_count = tensor->member_count,
        };
        memcpy(tensors[i].shape, tensor->visible.storage_shape.dims, sizeof tensors[i].shape);
    }
    plan->visible.tensors = tensors;
    plan->visible.tensor_count = (int)context->tensors->len;
}

// Workspaces, and tables that the host step works out, may change with the tiling.
static void publish_shapes(plan_inside *plan)
{
    aicsim_context *context = plan->context;
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < context->tensors->len; i++) {
        const context_tensor *tensor = context_tensor_at(context, (int)i);
        if (tensor->visible.is_output || (tensor->start != START_UNDEFINED && tensor->start != START_DATA)) {
            g_autofree char *shape = shape_text(&tensor->visible.shape);
            g_string_append_printf(text, "%s%s%s", text->len ? " " : "", tensor->visible.name, shape);
        }
    }
    plan->visible.shapes = context_intern(context, text->str);
}

static bool publish_arguments(plan_inside *plan, char **error)
{
    aicsim_context *context = plan->context;
    plan_argument *arguments = context_reserve(context, context->arguments->len, sizeof *arguments);
    for (guint i = 0; i < context->arguments->len; i++) {
        const context_argument *argument = &g_array_index(context->arguments, context_argument, i);
        if (argument->kind == ARGUMENT_AWAITED) {
            return fail(error, "argument \"%s\": it is \"from\": \"host\", but no host step gives it", argument->name);
        }
        arguments[i] = (plan_argument){argument->name, argument->kind == ARGUMENT_TENSOR ? argument->tensor : -1};
    }
    plan->visible.arguments = arguments;
    plan->visible.argument_count = (int)context->arguments->len;
    return true;
}

static bool expects_in_parts(const plan_inside *plan)
{
    const aicsim_context *context = plan->context;
    for (guint i = 0; i < context->outputs->len; i++) {
        if (((const context_tensor *)context->outputs->pdata[i])->expect_path) {
            return false;
        }
    }
    return context->part_reference && !json_member(plan->definition->root, "reference");
}

static void publish_verdict_rules(plan_inside *plan)
{
    plan->visible.expects_in_parts = expects_in_parts(plan);
    const cJSON *list = json_member(plan->definition->root, "silence");
    plan_silence *silences = context_reserve(plan->context, cJSON_GetArraySize(list), sizeof *silences);
    for (const cJSON *item = json_first(list); item; item = item->next) {
        const cJSON *line = json_member(item, "line");
        silences[plan->visible.silence_count++] = (plan_silence){
            .kind = cJSON_GetStringValue(json_member(item, "kind")),
            .file = cJSON_GetStringValue(json_member(item, "file")),
            .line = line ? line->valueint : 0,
        };
    }
    plan->visible.silences = silences;
    plan->visible.auto_sync = !cJSON_IsFalse(json_member(plan->definition->root, "auto_sync"));
    plan->visible.warnings_fail = cJSON_IsTrue(json_member(plan->definition->root, "warnings_fail"));
    plan->visible.cube_tiling = plan->context->cube_tiling;
    plan->visible.partial_reason = plan->context->partial_reason;
    plan->visible.tiling_warnings = aicsim_warnings(plan->context);
}

static bool complete(plan_inside *plan, char **error)
{
    plan->visible.host_files = plan->host_files = g_ptr_array_new_with_free_func(g_free);
    if (!host_step_run(plan->context, &plan->host_library, plan->host_files, &plan->visible.compile_s, error)) {
        return false;
    }
    plan->visible.params = plan->params = context_params_json(plan->context);
    if (!context_add_launch_arguments(plan->context, error) ||
        !case_resolve_scalars(plan->context, plan->params, error) ||
        !case_define_macros(plan->context, plan->params, error) || !settle_launch(plan, error) ||
        !check_overrides_apply(plan, error) || !case_check_params_used(plan->context, error)) {
        return false;
    }
    publish_tensors(plan);
    publish_shapes(plan);
    publish_verdict_rules(plan);
    return publish_arguments(plan, error);
}

case_plan *plan_create(const aicsim_case *definition, const aicsim_platform *platform, char **error)
{
    plan_inside *plan = g_new0(plan_inside, 1);
    plan->definition = aicsim_case_copy(definition);
    plan->visible.case_path = plan->definition->path;
    plan->visible.reference_path = cJSON_GetStringValue(json_member(plan->definition->root, "reference"));
    plan->context = aicsim_context_of_case(plan->definition, platform, error);
    if (plan->context && (complete(plan, error) || fail_within(error, "%s: ", definition->name))) {
        return &plan->visible;
    }
    plan_destroy(&plan->visible);
    return NULL;
}

void plan_destroy(case_plan *plan)
{
    plan_inside *inside = (plan_inside *)plan;
    if (!inside) {
        return;
    }
    aicsim_context_destroy(inside->context);
    aicsim_case_destroy(inside->definition);
    cJSON_Delete(inside->params);
    if (inside->host_library) {
        dlclose(inside->host_library);
    }
    g_clear_pointer(&inside->host_files, g_ptr_array_unref);
    g_free(inside);
}

static aicsim_context *context_of(const case_plan *plan)
{
    return ((const plan_inside *)plan)->context;
}

uint64_t plan_size_bytes(const case_plan *plan)
{
    uint64_t size_bytes = 0;
    for (int i = 0; i < plan->tensor_count; i++) {
        size_bytes += plan->tensors[i].size_bytes;
    }
    return size_bytes;
}

uint64_t plan_launch_digest(const case_plan *plan)
{
    return context_launch_digest(context_of(plan), plan);
}

static bool fail_in_case(const case_plan *plan, char **error)
{
    return fail_within(error, "%s: ", context_of(plan)->owner->name);
}

bool plan_check_macros(const case_plan *plan, const kernel_module *module, char **error)
{
    return case_check_macros(context_of(plan), kernel_files_read(module), error) || fail_in_case(plan, error);
}

bool plan_bind_scalars(const case_plan *plan, const kernel_entry *entry, uint64_t *words, char **error)
{
    return arguments_bind(context_of(plan), entry, words, error) || fail_in_case(plan, error);
}

bool plan_fill_tensor(const case_plan *plan, int tensor, void *data, char **error)
{
    aicsim_context *context = context_of(plan);
    return tensor_write_contents(context, context_tensor_at(context, tensor), data, error) || fail_in_case(plan, error);
}

void plan_fill_run(const case_plan *plan, int tensor, uint64_t first, uint64_t count, void *elements)
{
    aicsim_context *context = context_of(plan);
    tensor_write_run(context, context_tensor_at(context, tensor), first, count, elements);
}

void plan_expected_clear(plan_expected *expected)
{
    g_free(expected->error_bounds);
    g_free(expected->values);
    g_free(expected->exact);
    *expected = (plan_expected){0};
}

static void call_reference(aicsim_context *context, G_GNUC_UNUSED void *data)
{
    context->reference(context, context->reference_state);
}

// A file comes before the case's script, and that before the host step's reference.
static bool gather_expected(const case_plan *plan, plan_expected *expected, char **error)
{
    aicsim_context *context = context_of(plan);
    bool lacks_file = false, has_error_bounds = false;
    for (size_t i = 0; i < context->outputs->len; i++) {
        const context_tensor *output = context->outputs->pdata[i];
        lacks_file |= !output->expect_path;
        has_error_bounds |= output->tolerance.has_error_bounds;
    }
    if ((lacks_file || has_error_bounds) && context->reference && !context_call(context, call_reference, NULL, error)) {
        return fail_within(error, "the reference: ");
    }
    if (lacks_file && plan->reference_path && !script_expect(plan, context, expected, error)) {
        return false;
    }

    for (size_t i = 0; i < context->outputs->len; i++) {
        const context_tensor *output = context->outputs->pdata[i];
        if (!output->expect_path) {
            continue;
        }
        g_clear_pointer(&expected[output->position].values, g_free);
        g_clear_pointer(&expected[output->position].exact, g_free);
        if (!tensor_file_read_expected(output->expect_path, &output->visible, &expected[output->position], error)) {
            return fail_within(error, "tensor \"%s\": ", output->visible.name);
        }
    }
    return true;
}

bool plan_expect(const case_plan *plan, void *const *data, plan_expected *expected, char **error)
{
    aicsim_context *context = context_of(plan);
    for (int i = 0; i < plan->tensor_count; i++) {
        expected[i] = (plan_expected){0};
    }
    context->run_data = data;
    context->expected = expected;
    bool succeeded = gather_expected(plan, expected, error);
    context->run_data = NULL;
    context->expected = NULL;
    for (int i = 0; !succeeded && i < plan->tensor_count; i++) {
        plan_expected_clear(&expected[i]);
    }
    return succeeded || fail_in_case(plan, error);
}

bool plan_expect_part(const case_plan *plan, void *const *data, int tensor, plan_part part, plan_expected *expected,
                      char **error)
{
    aicsim_context *context = context_of(plan);
    context->run_data = data;
    bool succeeded = context_expect_part(context, tensor, part, expected, error);
    context->run_data = NULL;
    if (!succeeded) {
        fail_within(error, "the reference: ");
    }
    return succeeded || fail_in_case(plan, error);
}
