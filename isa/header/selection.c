#include "isa/header/selection.h"

typedef struct {
    char *condition;
    int rank; // arms are tried from the highest down
    uint32_t code;
} arm;

static bool addresses_tell_apart(const overload *first, const overload *second, int length)
{
    for (int i = 0; i < length; i++) {
        if (parameter_is_address(&first->form->parameters[i]) &&
            overload_parameter_type(first, i) != overload_parameter_type(second, i)) {
            return true;
        }
    }
    return false;
}

// A number is converted to its parameter's type, unless only that type tells two overloads apart.
static bool number_decides(const overload_set *set, const overload *choice, int position)
{
    if (choice->form->parameters[position].kind != ISA_VALUE) {
        return false;
    }
    for (guint i = 0; i < set->overloads->len; i++) {
        const overload *other = &g_array_index(set->overloads, overload, i);
        if (!addresses_tell_apart(choice, other, set->length) &&
            overload_parameter_type(choice, position) != overload_parameter_type(other, position)) {
            return true;
        }
    }
    return false;
}

// Literals have few types. Where no overload has the exact one, an integer goes to the widest integer overload and a
// double to the float one.
static char *loose_condition(int position, isa_type type)
{
    if (type == ISA_FLOAT) {
        return g_strdup_printf("aicsim_t%d==%d", position, ISA_DOUBLE);
    }
    return type <= ISA_UINT64 ? g_strdup_printf("aicsim_t%d<=%d", position, ISA_UINT64) : NULL;
}

static void add_arms(GArray *arms, const overload_set *set, const overload *choice, uint32_t code, uint32_t *tested)
{
    enum { EXACT_RANK = ISA_TYPE_COUNT, TEST_RANK = 2 * ISA_TYPE_COUNT };
    g_autoptr(GString) addresses = g_string_new("1");
    int rank = 0, deciding_number = -1;
    for (int i = 0; i < set->length; i++) {
        isa_type type = overload_parameter_type(choice, i);
        const isa_parameter *parameter = &choice->form->parameters[i];
        if (parameter_is_address(parameter) && type != ISA_VOID && !parameter->c_type) {
            g_string_append_printf(addresses, "&&aicsim_t%d==%d", i, type);
            rank += TEST_RANK;
            *tested |= 1U << i;
        } else if (number_decides(set, choice, i)) {
            deciding_number = i;
            *tested |= 1U << i;
        }
    }
    if (deciding_number < 0) {
        g_array_append_vals(arms, &(arm){g_strdup(addresses->str), rank, code}, 1);
        return;
    }
    isa_type type = overload_parameter_type(choice, deciding_number);
    char *exact = g_strdup_printf("%s&&aicsim_t%d==%d", addresses->str, deciding_number, type);
    g_array_append_vals(arms, &(arm){exact, rank + EXACT_RANK, code}, 1);
    g_autofree char *loose = loose_condition(deciding_number, type);
    if (loose) {
        g_array_append_vals(arms, &(arm){g_strconcat(addresses->str, "&&", loose, NULL), rank + (int)type, code}, 1);
    }
}

static int by_falling_rank(const void *first, const void *second)
{
    return ((const arm *)second)->rank - ((const arm *)first)->rank;
}

char *selection_expression(const overload_set *set, bool is_sync_twin, uint32_t *tested_positions)
{
    g_autoptr(GArray) arms = g_array_new(FALSE, FALSE, sizeof(arm));
    *tested_positions = 0;
    for (guint i = 0; i < set->overloads->len; i++) {
        const overload *choice = &g_array_index(set->overloads, overload, i);
        uint32_t code = isa_call_code_join((isa_call_code){choice->form_number, choice->types, is_sync_twin});
        add_arms(arms, set, choice, code, tested_positions);
    }
    g_array_sort(arms, by_falling_rank);
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < arms->len; i++) {
        const arm *next = &g_array_index(arms, arm, i);
        g_string_append_printf(text, "%s?%u:", next->condition, next->code);
        g_free(next->condition);
    }
    return g_string_free(g_string_append(text, "-1"), FALSE);
}

static const char *declarator_of(const isa_parameter *parameter)
{
    if (parameter->kind == ISA_HOST_POINTER) {
        return parameter_is_generic(parameter) ? "*[]" : "[]";
    }
    return parameter->kind == ISA_POINTER ? "*" : "";
}

static void describe_overload(GString *text, const overload *choice, uint32_t positions)
{
    const char *separator = "(";
    for (int i = -1; (i = g_bit_nth_lsf(positions, i)) >= 0; separator = ", ") {
        const isa_parameter *parameter = &choice->form->parameters[i];
        isa_type type = parameter->kind == ISA_FIELD ? ISA_UINT64 : overload_parameter_type(choice, i);
        g_string_append_printf(text, "%s%s%s", separator, isa_type_name(type), declarator_of(parameter));
    }
    g_string_append_c(text, ')');
}

char *selection_describe(const overload_set *set, uint32_t tested_positions)
{
    GString *text = g_string_new(NULL);
    const isa_parameter *parameters = g_array_index(set->overloads, overload, 0).form->parameters;
    for (int i = -1; (i = g_bit_nth_lsf(tested_positions, i)) >= 0;) {
        g_string_append_printf(text, "%s%s", text->len ? ", " : "(", parameters[i].name);
    }
    g_string_append(text, ") must be ");
    for (guint i = 0; i < set->overloads->len; i++) {
        if (i > 0) {
            g_string_append(text, i + 1 < set->overloads->len ? ", " : " or ");
        }
        describe_overload(text, &g_array_index(set->overloads, overload, i), tested_positions);
    }
    return g_string_free(text, FALSE);
}
