// The rows of the instruction table as a kernel author reads them: signatures, limits, cores, pipes and types.
#include "isa/reference/calls.h"
#include "isa/reference/survey.h"
#include "isa/reference/texts.h"

#include <inttypes.h>
#include <string.h>

static bool changes_type(const isa_form *form)
{
    for (const isa_type_pair *pair = form->types; pair->source != ISA_TYPE_COUNT; pair++) {
        if (pair->source != pair->target) {
            return true;
        }
    }
    return false;
}

// T is the source's type, and U the target's where that can differ.
static const char *type_of(const isa_form *form, const isa_parameter *parameter)
{
    if (!parameter_is_generic(parameter)) {
        return isa_type_name(parameter->type);
    }
    return parameter->type == ISA_TARGET_TYPE && changes_type(form) ? "U" : "T";
}

static void append_parameter(GString *text, const isa_form *form, const isa_parameter *parameter)
{
    const char *type = parameter->c_type ? parameter->c_type : type_of(form, parameter);
    switch (parameter->kind) {
    case ISA_POINTER:
        g_string_append_printf(text, "%s %s *", isa_memory_qualifier(parameter->memory), type);
        break;
    case ISA_HOST_POINTER:
        g_string_append_printf(text, "%s *", type);
        break;
    case ISA_RESULT:
        g_string_append_printf(text, "%s &", type);
        break;
    case ISA_OFFSET:
        g_string_append(text, "uint64_t ");
        break;
    default:
        if (parameter->kind == ISA_FIELD && !parameter->c_type) {
            g_string_append_printf(text, "%sint%u_t ", parameter->min < 0 ? "" : "u", parameter_type_bits(parameter));
        } else {
            g_string_append_printf(text, "%s ", type);
        }
    }
    g_string_append(text, parameter->name);
}

// The rows that take packed words share one `dst`, so its memory is that of the row that they unpack to.
static isa_parameter parameter_at(const isa_form *form, int index)
{
    isa_parameter passed = form->parameters[index];
    if (form->unpacking && passed.kind == ISA_POINTER && index == 0) {
        passed.memory = form->unpacking->parameters[0].memory;
        passed.alignment_bytes = form->unpacking->parameters[0].alignment_bytes;
    }
    return passed;
}

static char *signature_of(const isa_form *form)
{
    GString *text = g_string_new(form->returned_pointer ? form->returned_pointer : isa_type_name(form->returns));
    g_string_append_printf(text, " %s(", form->name);
    for (int i = 0; i < isa_parameter_count(form); i++) {
        g_string_append(text, i ? ", " : "");
        isa_parameter parameter = parameter_at(form, i);
        append_parameter(text, form, &parameter);
    }
    g_string_append(text, ");");
    return g_string_free(text, FALSE);
}

static char *limits_of(const isa_parameter *parameter)
{
    if (parameter->kind == ISA_POINTER || parameter->kind == ISA_OFFSET) {
        const char *memory = isa_memory_name(parameter->memory);
        if (parameter->alignment_bytes > 1) {
            return g_strdup_printf("%s, aligned to %u bytes", memory, parameter->alignment_bytes);
        }
        return g_strdup(memory);
    }
    bool is_unbounded = parameter->max >= INT64_MAX || parameter->field_bits == 1;
    if (parameter->kind != ISA_FIELD || is_unbounded || parameter->c_type) {
        return NULL;
    }
    if (parameter->max == 0) {
        return g_strdup("0");
    }
    return g_strdup_printf("%" PRId64 " to %" PRIu64, parameter->min, parameter->max);
}

static bool has_own_limits(const isa_parameter *parameter)
{
    return parameter->kind == ISA_FIELD &&
           (parameter->min != 0 || parameter->max != UINT64_MAX >> (64 - parameter_type_bits(parameter)));
}

static void add_form(call *self, const isa_form *form)
{
    g_autofree char *signature = signature_of(form);
    texts_add_once(self->declarations, signature);
    for (int i = 0; i < isa_parameter_count(form); i++) {
        isa_parameter parameter = parameter_at(form, i);
        call_parameter *added = call_add_parameter(self, parameter.name);
        added->limits = limits_of(&parameter);
        added->has_own_limits = added->limits && has_own_limits(&parameter);
        added->needs_meaning = parameter.kind == ISA_FIELD && !parameter.dropped;
    }
}

static const char *cores_text(unsigned cores)
{
    switch (cores) {
    case ISA_AIC:
        return "cube";
    case ISA_AIV:
        return "vector";
    default:
        return "both";
    }
}

static void add_types(GPtrArray *types, isa_type_pair pair)
{
    const char *target = pair.source == pair.target ? NULL : isa_type_name(pair.target);
    g_autofree char *text = g_strjoin("→", isa_type_name(pair.source), target, NULL);
    texts_add_once(types, text);
}

static void add_call(GPtrArray *calls, const call_name *name, const char *origins)
{
    call *self = calls_find_or_add(calls, name->name);
    g_autoptr(GPtrArray) pipes = texts_new();
    g_autoptr(GPtrArray) types = texts_new();
    g_autoptr(GPtrArray) overloads = overloads_of(name);
    unsigned cores = 0;
    for (guint i = 0; i < overloads->len; i++) {
        const overload *choice = overloads->pdata[i];
        // Such an overload is there only so that libraries compile.
        if (g_str_equal(choice->form->mnemonic, "PACKED")) {
            continue;
        }
        add_form(self, choice->form);
        if (choice->form->types) {
            add_types(types, choice->types);
        }
        texts_add_once(pipes, isa_pipe_name(choice->form->pipe) + strlen("PIPE_"));
        cores |= choice->form->cores;
        self->has_sync_twin |= choice->form->has_sync_twin;
    }
    g_autofree char *pipes_text = texts_join(pipes, ", ");
    g_autofree char *types_text = texts_join(types, ", ");
    self->facts = g_strdup_printf("%s | %s | %s | %s", cores_text(cores), pipes_text, types_text, origins);
}

static void add_calls(GPtrArray *calls, bool of_intrinsics, const cJSON *constants)
{
    g_autoptr(GArray) names = overloads_by_name(&isa_arch_2201, of_intrinsics);
    for (guint i = names->len; i-- > 0;) {
        const call_name *name = &g_array_index(names, call_name, i);
        if (name->is_sync_twin || g_str_has_prefix(name->name, "aicsim_")) {
            g_array_remove_index(names, i);
        }
    }
    g_autoptr(GHashTable) origins = survey_origins(names, constants);
    for (guint i = 0; i < names->len; i++) {
        const call_name *name = &g_array_index(names, call_name, i);
        add_call(calls, name, g_hash_table_lookup(origins, name->name));
    }
}

void calls_add_table(GPtrArray *calls, const char *profile_text)
{
    cJSON *profile = cJSON_Parse(profile_text);
    add_calls(calls, false, cJSON_GetObjectItem(profile, "timing"));
    add_calls(calls, true, cJSON_GetObjectItem(profile, "timing"));
    cJSON_Delete(profile);
}
