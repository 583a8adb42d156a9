// The whole table against the list of the vendor's calls, and the vector rates against the chip's profile.
#include "tests/vector/trial.h"

#include <stdlib.h>

enum { NAME, PIPE, CORE, SYNC_TWIN, ARITIES, TYPES, FIELDS };

static bool has_type(const isa_form *form, const char *name)
{
    for (const isa_parameter *parameter = form->parameters; parameter->kind != ISA_PARAMETER_END; parameter++) {
        if (parameter->type < ISA_TYPE_COUNT && strcmp(name, isa_type_name(parameter->type)) == 0) {
            return true;
        }
    }
    return false;
}

static bool is_listed_as(const isa_form *form, const isa_type_pair *pair, const char *listed)
{
    if (g_str_has_prefix(form->name, "asc_fill_")) {
        return strcmp(listed, isa_type_name(pair->target)) == 0; // its source is a value, not a pointer
    }
    g_autofree char *both = g_strdup_printf("%s>%s", isa_type_name(pair->source), isa_type_name(pair->target));
    return strcmp(listed, both) == 0 ||
           (pair->source == pair->target && strcmp(listed, isa_type_name(pair->source)) == 0);
}

static bool takes_types(const isa_form *form, const char *listed)
{
    for (const isa_type_pair *pair = form->types; pair && pair->source != ISA_TYPE_COUNT; pair++) {
        if (is_listed_as(form, pair, listed)) {
            return true;
        }
    }
    return has_type(form, listed);
}

static void check_no_extra_types(const isa_form *form, char **listed)
{
    for (const isa_type_pair *pair = form->types; pair && pair->source != ISA_TYPE_COUNT; pair++) {
        bool found = false;
        for (int i = 0; listed[i]; i++) {
            found |= is_listed_as(form, pair, listed[i]);
        }
        cr_expect(found, "the vendor has no %s from %s to %s", form->name, isa_type_name(pair->source),
                  isa_type_name(pair->target));
    }
}

// Returns how many rows the call has.
static size_t check_call(char **fields)
{
    g_auto(GStrv) arities = g_strsplit(fields[ARITIES], "|", -1);
    g_auto(GStrv) types = g_strsplit(fields[TYPES], "|", -1);
    uint32_t found_arities = 0, wanted_arities = 0, found_types = 0, cores = 0;
    bool has_twin = false, has_pipe = false;
    size_t rows = 0;
    for (size_t position = 0; position < isa_form_count(); position++) {
        const isa_form *form = isa_form_at(position);
        if (strcmp(form->name, fields[NAME]) != 0) {
            continue;
        }
        rows++;
        found_arities |= 1U << isa_parameter_count(form);
        has_twin |= form->has_sync_twin;
        // These two only set registers, which an instruction copies at issue: that keeps the order of the vector pipe.
        has_pipe |= strcmp(form->name, "asc_set_va_reg") == 0 || strcmp(form->name, "asc_set_deq_scale") == 0;
        has_pipe |= strcmp(isa_pipe_name(form->pipe) + strlen("PIPE_"), fields[PIPE]) == 0;
        cores |= form->cores;
        for (int i = 0; types[i]; i++) {
            found_types |= (uint32_t)takes_types(form, types[i]) << i;
        }
        check_no_extra_types(form, types);
    }
    for (int i = 0; arities[i]; i++) {
        wanted_arities |= 1U << atoi(arities[i]);
    }
    static const char *const core_names[] = {"none", [ISA_AIC] = "aic", [ISA_AIV] = "aiv", [ISA_ANY_CORE] = "both"};
    const char *core = core_names[cores];
    cr_expect_eq(found_arities, wanted_arities, "the arities of %s", fields[NAME]);
    cr_expect_eq(found_types, (1U << g_strv_length(types)) - 1, "the types of %s", fields[NAME]);
    cr_expect_eq(has_twin, strcmp(fields[SYNC_TWIN], "yes") == 0, "the twin of %s", fields[NAME]);
    cr_expect(has_pipe, "the pipe of %s", fields[NAME]);
    cr_expect_str_eq(core, fields[CORE], "the core of %s", fields[NAME]);
    return rows;
}

Test(table, has_every_call_of_the_vendor_and_no_other)
{
    g_autofree char *text = NULL;
    cr_assert(g_file_get_contents(SOURCE_ROOT "/tests/vector/calls-2201.csv", &text, NULL, NULL));
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    size_t rows = 0;
    for (int i = 0; lines[i]; i++) {
        g_auto(GStrv) fields = g_strsplit(lines[i], ",", -1);
        if (g_str_has_prefix(lines[i], "asc_")) {
            cr_assert_eq(g_strv_length(fields), FIELDS, "%s", lines[i]);
            rows += check_call(fields);
        }
    }
    for (size_t position = 0; position < isa_form_count(); position++) {
        rows += isa_is_intrinsic(isa_form_at(position));
    }
    cr_assert_eq(rows, isa_form_count());
}

// Arguments that any vector call accepts, or refuses only for a reason of its own.
static void make_arguments(const isa_form *form, uint64_t *arguments, const uint64_t *addresses)
{
    for (int i = 0; i < isa_parameter_count(form); i++) {
        const isa_parameter *parameter = &form->parameters[i];
        arguments[i] = parameter->kind == ISA_POINTER              ? 1024U * i
                       : parameter->kind == ISA_HOST_POINTER       ? (uintptr_t)addresses
                       : strcmp(parameter->name, "count") == 0     ? 2
                       : strcmp(parameter->name, "size") == 0      ? 32
                       : strcmp(parameter->name, "valid_bit") == 0 ? 3
                                                                   : 1;
    }
}

static void prepare_registers(trial *t, const isa_form *form, isa_type target, const uint64_t *addresses)
{
    isa_vector_registers *registers = &t->bench->registers.vector;
    registers->deq_kind = target == ISA_HALF           ? VECTOR_DEQ_HALF
                          : strstr(form->name, "vdeq") ? VECTOR_DEQ_TABLE
                                                       : VECTOR_DEQ_WORD;
    t->bench->registers.mask[0] = 3;
    for (int i = 0; i < 3; i++) {
        RIG_CALL(t->bench, "asc_set_va_reg", ISA_VOID, ISA_VOID, i, (uintptr_t)addresses);
    }
}

Test(table, every_vector_call_names_a_rate_of_the_profile)
{
    g_autofree char *profile = NULL;
    cr_assert(g_file_get_contents(SOURCE_ROOT "/sim/chip/profiles/families/timing-2201.json", &profile, NULL, NULL));
    g_autoptr(trial) t = trial_create(1);
    memset(t->bench->memory[ISA_UB], 0, WINDOW_BYTES);
    static const uint64_t addresses[8] = {SRC0, SRC1};
    static const isa_type_pair untyped[] = {ISA_SAME(ISA_VOID), ISA_TYPES_END};
    for (size_t position = 0; position < isa_form_count(); position++) {
        const isa_form *form = isa_form_at(position);
        if (form->pipe != ISA_PIPE_V || isa_is_intrinsic(form) || strcmp(form->name, "asc_squeeze") == 0) {
            continue;
        }
        for (const isa_type_pair *pair = form->types ? form->types : untyped; pair->source != ISA_TYPE_COUNT; pair++) {
            uint64_t arguments[ISA_MAX_ARGUMENTS];
            make_arguments(form, arguments, addresses);
            prepare_registers(t, form, pair->target, addresses);
            memset(t->bench->memory[ISA_UB] + 2048, 0, 1024); // the offsets of a gather
            cr_assert(rig_call(t->bench, form->name, pair->source, pair->target, isa_parameter_count(form), arguments),
                      "%s: %s", form->name, t->bench->message);
            const isa_work *work = &t->bench->instruction.work;
            g_autofree char *key = g_strdup_printf("\"%s\"", work->rate);
            cr_assert(work->steps > 0 && strstr(profile, key), "%s costs nothing, or has the rate %s", form->name, key);
        }
    }
}
