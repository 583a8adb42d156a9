// The macros that the vendor's build gives a project's kernel, and those that aicsim/project_entry.h is made of.
#include "aicsim/template_words.h"
#include "sim/base/data.h"
#include "sim/base/error.h"
#include "sim/project/state.h"

#include <inttypes.h>

static void define_operand(project *run, const project_operand *operand)
{
    g_autofree char *name = g_ascii_strup(operand->definition->name, -1);
    g_autofree char *type_macro = g_strconcat("DTYPE_", name, NULL);
    g_autofree char *code_macro = g_strconcat("ORIG_DTYPE_", name, NULL);
    g_autofree char *format_macro = g_strconcat("FORMAT_", name, NULL);
    int32_t type = combination_type(run, operand);
    if (cann_type_kernel_name(type)) {
        aicsim_define(run->context, type_macro, "%s", cann_type_kernel_name(type));
    }
    aicsim_define(run->context, code_macro, "%d", type);
    aicsim_define(run->context, format_macro, "%d", combination_format(run, operand));
}

static void define_operands(project *run)
{
    g_autoptr(GString) parameters = g_string_new(NULL), arguments = g_string_new(NULL);
    for (size_t i = 0; i < run->operand_count; i++) {
        define_operand(run, &run->operands[i]);
        g_string_append_printf(parameters, "%sGM_ADDR operand%zu", i ? ", " : "", i);
        g_string_append_printf(arguments, "%soperand%zu", i ? ", " : "", i);
    }
    aicsim_define(run->context, "AICSIM_PROJECT_OPERANDS", "%zu", run->operand_count);
    aicsim_define(run->context, "AICSIM_PROJECT_PARAMETERS", "%s", parameters->str);
    aicsim_define(run->context, "AICSIM_PROJECT_ARGUMENTS", "%s", arguments->str);
}

static void define_tiling(project *run)
{
    aicsim_define(run->context, "AICSIM_TILING_KEY", "%" PRIu64 "UL", run->tiling.key);
    aicsim_define(run->context, "AICSIM_TILING_BYTES", "%zu", run->tiling.size_bytes);
    if (run->definition->layout_count > 0) {
        g_autofree char *declarations = fields_declarations(run->definition);
        aicsim_define(run->context, "AICSIM_TILING_STRUCTS", "%s", declarations);
    }
}

// NULL leaves it to the entry.
static const char *kind_of(int kernel_type)
{
    switch (kernel_type) {
    case ASCENDC_TPL_AIV_ONLY:
        return "__vector__";
    case ASCENDC_TPL_AIC_ONLY:
        return "__cube__";
    case ASCENDC_TPL_MIX_AIV_1_0:
        return "__mix__(0, 1)";
    case ASCENDC_TPL_MIX_AIC_1_0:
        return "__mix__(1, 0)";
    case ASCENDC_TPL_MIX_AIC_1_1:
        return "__mix__(1, 1)";
    case ASCENDC_TPL_MIX_AIC_1_2:
        return "__mix__(1, 2)";
    default:
        return NULL;
    }
}

static void define_entry(project *run, const project_entry *entry, const char *fault)
{
    aicsim_context *context = run->context;
    g_autoptr(GString) arguments = g_string_new(NULL);
    template_instance instance = {.arguments = arguments, .kernel_type = -1};
    g_autofree char *reason = NULL;
    const aicsim_template_keys *keys = &run->definition->template_keys;
    if (!fault && keys->declared.count > 0 && !template_instantiate(keys, run->tiling.key, &instance, &reason)) {
        fault = reason;
    }
    if (fault) {
        g_autofree char *escaped = g_strescape(fault, NULL);
        aicsim_define(context, "AICSIM_PROJECT_FAULT", "\"%s\"", escaped);
    }
    if (instance.tiling_struct) {
        aicsim_define(context, "AICSIM_SELECTED_TILING", "%s", instance.tiling_struct);
    }
    if (instance.is_deterministic) {
        aicsim_define(context, "DETERMINISTIC_MODE", "1");
    }
    const char *kind = kind_of(instance.kernel_type);
    aicsim_define(context, "AICSIM_PROJECT_KIND", "%s", kind ? kind : entry->kind);
    aicsim_define(context, "AICSIM_PROJECT_ENTRY", "%s%s", entry->name, arguments->str);
    aicsim_define(context, "AICSIM_PROJECT_SOURCE", "\"%s\"", entry->path);
}

bool kernel_prepare(project *run, const char *fault, char **error)
{
    g_auto(project_entry) entry = {0};
    const char *name = run->definition->entry ? run->definition->entry : run->definition->type;
    if (!sources_find_entry(&run->sources, name, &entry, error)) {
        return false;
    }
    if (strchr(entry.path, '"')) {
        return fail(error, "%s: a compiler cannot include a file with a quotation mark in its path", entry.path);
    }
    define_operands(run);
    define_tiling(run);
    define_entry(run, &entry, fault);

    g_autofree char *wrapper = data_path("device/aicsim/project_entry.h");
    run->context->kernel_path = context_intern(run->context, wrapper);
    aicsim_set_entry(run->context, "aicsim_project_entry");
    return !run->context->refusal || fail(error, "%s", run->context->refusal);
}
