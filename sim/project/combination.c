// An OpDef lists types and formats in columns: position i of every operand's lists is one combination.
#include "sim/base/error.h"
#include "sim/project/state.h"

project_operand *project_find_input(const project *run, const char *name)
{
    for (size_t i = 0; name && i < run->definition->input_count; i++) {
        if (g_str_equal(run->operands[i].definition->name, name)) {
            return &run->operands[i];
        }
    }
    return NULL;
}

// Follow names an earlier input.
static const project_operand *followed_input(const project *run, const project_operand *operand, const char *name)
{
    const project_operand *followed = project_find_input(run, name);
    return followed && followed < operand ? followed : NULL;
}

static int32_t listed_at(aicsim_ints list, bool is_free, size_t combination, int32_t fallback)
{
    size_t position = is_free ? 0 : combination;
    return position < list.count ? (int32_t)list.values[position] : fallback;
}

static int32_t type_in(const project *run, const project_operand *operand, size_t combination)
{
    const aicsim_operand_definition *definition = operand->definition;
    const project_operand *followed = followed_input(run, operand, definition->type_follows);
    if (!followed) {
        return listed_at(definition->types, definition->types_are_free, combination, AICSIM_CANN_UNDEFINED_TYPE);
    }
    bool is_chosen = followed->definition->types_are_free && followed->type != AICSIM_CANN_UNDEFINED_TYPE;
    return is_chosen ? followed->type : type_in(run, followed, combination);
}

static int32_t format_in(const project *run, const project_operand *operand, size_t combination)
{
    const aicsim_operand_definition *definition = operand->definition;
    const project_operand *followed = followed_input(run, operand, definition->format_follows);
    if (!followed) {
        return listed_at(definition->formats, definition->formats_are_free, combination, AICSIM_CANN_FORMAT_ND);
    }
    return followed->definition->formats_are_free && followed->format != UNKNOWN_FORMAT
               ? followed->format
               : format_in(run, followed, combination);
}

static bool lists(aicsim_ints list, int32_t code)
{
    for (size_t i = 0; i < list.count; i++) {
        if (list.values[i] == code) {
            return true;
        }
    }
    return false;
}

static size_t count_combinations(const project *run)
{
    size_t count = 1;
    for (size_t i = 0; i < run->operand_count; i++) {
        const aicsim_operand_definition *definition = run->operands[i].definition;
        count = MAX(count, definition->types_are_free ? 0 : definition->types.count);
        count = MAX(count, definition->formats_are_free ? 0 : definition->formats.count);
    }
    return count;
}

static bool allows_type(const project *run, const project_operand *operand, size_t combination, int32_t type)
{
    const aicsim_operand_definition *definition = operand->definition;
    return definition->types_are_free ? lists(definition->types, type) : type_in(run, operand, combination) == type;
}

bool combination_lists_type(const project *run, const project_operand *operand, int32_t type)
{
    for (size_t combination = 0; combination < count_combinations(run); combination++) {
        if (allows_type(run, operand, combination, type)) {
            return true;
        }
    }
    return false;
}

// Where the case names no format, only ND will do at first: the user's arrays are in row-major order.
static bool allows(const project *run, const project_operand *operand, size_t combination, bool wants_nd)
{
    const aicsim_operand_definition *definition = operand->definition;
    if (operand->type != AICSIM_CANN_UNDEFINED_TYPE && !allows_type(run, operand, combination, operand->type)) {
        return false;
    }
    if (operand->format == UNKNOWN_FORMAT && (!wants_nd || operand->names->len == 0)) {
        return true;
    }
    int32_t format = operand->format == UNKNOWN_FORMAT ? AICSIM_CANN_FORMAT_ND : operand->format;
    return definition->formats_are_free ? lists(definition->formats, format)
                                        : format_in(run, operand, combination) == format;
}

static bool find_combination(project *run, bool wants_nd)
{
    for (run->combination = 0; run->combination < count_combinations(run); run->combination++) {
        size_t allowed = 0;
        while (allowed < run->operand_count && allows(run, &run->operands[allowed], run->combination, wants_nd)) {
            allowed++;
        }
        if (allowed == run->operand_count) {
            return true;
        }
    }
    return false;
}

char *combination_list_types(const project *run, const project_operand *operand)
{
    GString *text = g_string_new(NULL);
    for (int32_t type = 0; type <= UINT8_MAX; type++) {
        if (type != AICSIM_CANN_UNDEFINED_TYPE && combination_lists_type(run, operand, type)) {
            g_string_append_printf(text, "%s%s", text->len ? ", " : "", cann_type_short_name(type));
        }
    }
    return g_string_free(text, false);
}

static void append_type(GString *text, int32_t type, int32_t format)
{
    g_string_append(text, cann_type_short_name(type));
    if (format != UNKNOWN_FORMAT && format != AICSIM_CANN_FORMAT_ND) {
        g_string_append_printf(text, " in %s", aicsim_cann_format_name(format));
    }
}

static bool fail_combination(const project *run, char **error)
{
    g_autoptr(GString) given = g_string_new(NULL), choices = g_string_new(NULL);
    for (size_t combination = 0; combination < count_combinations(run); combination++) {
        const char *separator = combination ? "), (" : "(";
        for (const project_operand *operand = run->operands; operand < run->operands + run->operand_count; operand++) {
            if (operand->type == AICSIM_CANN_UNDEFINED_TYPE) {
                continue;
            }
            g_string_append(choices, separator);
            separator = ", ";
            int32_t type = operand->definition->types_are_free ? operand->type : type_in(run, operand, combination);
            append_type(choices, type, format_in(run, operand, combination));
            if (combination == 0) {
                g_string_append_printf(given, "%s%s as ", given->len ? ", " : "", operand->definition->name);
                append_type(given, operand->type, operand->format);
            }
        }
    }
    return fail(error, "the OpDef has no combination with %s; it has %s)", given->str, choices->str);
}

bool combination_choose(project *run, char **error)
{
    for (const project_operand *operand = run->operands; operand < run->operands + run->operand_count; operand++) {
        if (operand->type != AICSIM_CANN_UNDEFINED_TYPE && !combination_lists_type(run, operand, operand->type)) {
            g_autofree char *choices = combination_list_types(run, operand);
            return fail(error, "\"%s\" is %s, but the OpDef lists only %s", operand->definition->name,
                        cann_type_short_name(operand->type), choices);
        }
    }
    return find_combination(run, true) || find_combination(run, false) || fail_combination(run, error);
}

int32_t combination_type(const project *run, const project_operand *operand)
{
    return operand->type != AICSIM_CANN_UNDEFINED_TYPE ? operand->type : type_in(run, operand, run->combination);
}

int32_t combination_format(const project *run, const project_operand *operand)
{
    if (operand->format != UNKNOWN_FORMAT) {
        return operand->format;
    }
    bool may_be_nd =
        operand->definition->formats_are_free && lists(operand->definition->formats, AICSIM_CANN_FORMAT_ND);
    return may_be_nd ? AICSIM_CANN_FORMAT_ND : format_in(run, operand, run->combination);
}
