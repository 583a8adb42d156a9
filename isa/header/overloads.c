#include "isa/header/overloads.h"

static void clear_set(void *set)
{
    g_array_unref(((overload_set *)set)->overloads);
}

static void clear_name(void *element)
{
    call_name *name = element;
    g_free(name->name);
    g_array_unref(name->sets);
}

static call_name *find_or_add_name(GArray *names, const isa_form *form, bool is_sync_twin)
{
    g_autofree char *text = g_strconcat(form->name, is_sync_twin ? "_sync" : "", NULL);
    for (guint i = names->len; i-- > 0;) {
        if (g_str_equal(g_array_index(names, call_name, i).name, text)) {
            return &g_array_index(names, call_name, i);
        }
    }
    call_name name = {g_steal_pointer(&text), is_sync_twin, g_array_new(FALSE, FALSE, sizeof(overload_set))};
    g_array_set_clear_func(name.sets, clear_set);
    g_array_append_val(names, name);
    return &g_array_index(names, call_name, names->len - 1);
}

static GArray *find_or_add_set(call_name *name, int length)
{
    for (guint i = 0; i < name->sets->len; i++) {
        if (g_array_index(name->sets, overload_set, i).length == length) {
            return g_array_index(name->sets, overload_set, i).overloads;
        }
    }
    overload_set set = {length, g_array_new(FALSE, FALSE, sizeof(overload))};
    g_array_append_val(name->sets, set);
    return set.overloads;
}

static void add_form(GArray *names, unsigned number, bool is_sync_twin)
{
    static const isa_type_pair untyped[] = {ISA_SAME(ISA_VOID), ISA_TYPES_END};
    const isa_form *form = isa_form_at(number);
    GArray *overloads = find_or_add_set(find_or_add_name(names, form, is_sync_twin), isa_parameter_count(form));
    for (const isa_type_pair *pair = form->types ? form->types : untyped; pair->source != ISA_TYPE_COUNT; pair++) {
        overload choice = {form, number, *pair};
        g_array_append_val(overloads, choice);
    }
}

GArray *overloads_by_name(const isa_architecture *architecture, bool of_intrinsics)
{
    GArray *names = g_array_new(FALSE, FALSE, sizeof(call_name));
    g_array_set_clear_func(names, clear_name);
    isa_form_range forms = isa_forms_of(architecture);
    for (unsigned number = forms.first; number < forms.end; number++) {
        if (isa_is_intrinsic(isa_form_at(number)) != of_intrinsics) {
            continue;
        }
        add_form(names, number, false);
        if (isa_form_at(number)->has_sync_twin) {
            add_form(names, number, true);
        }
    }
    return names;
}

GPtrArray *overloads_of(const call_name *name)
{
    GPtrArray *all = g_ptr_array_new();
    for (guint set = 0; set < name->sets->len; set++) {
        const GArray *overloads = g_array_index(name->sets, overload_set, set).overloads;
        for (guint i = 0; i < overloads->len; i++) {
            g_ptr_array_add(all, &g_array_index(overloads, overload, i));
        }
    }
    return all;
}

isa_type overload_parameter_type(const overload *choice, int position)
{
    return isa_parameter_type(&choice->form->parameters[position], choice->types);
}

unsigned parameter_type_bits(const isa_parameter *field)
{
    return MAX(8, 1U << g_bit_storage(field->field_bits - 1));
}

bool parameter_is_address(const isa_parameter *parameter)
{
    return parameter->kind == ISA_POINTER || parameter->kind == ISA_HOST_POINTER || parameter->kind == ISA_RESULT;
}

bool parameter_is_generic(const isa_parameter *parameter)
{
    return parameter->type >= ISA_TYPE_COUNT;
}
