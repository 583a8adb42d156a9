// `__ubuf__ float a[64], *p;` becomes `float a[64] __attribute__((annotate("aicsim.1.a"))), *p;`. A variable that is
// not on the stack gets its label as a section. sim/compile/lower/on_chip.c reads both.
#include "sim/compile/arrays.h"

#include "aicsim/runtime.h"
#include "isa/machine.h"
#include "sim/compile/syntax.h"

#include <string.h>

typedef struct {
    int name;
    int initialiser; // its first token, or else `end`
    int end;         // the comma or semicolon
    bool allocates;  // it is neither a pointer, a reference nor a function
} declarator;

// The name that a typedef gives to a qualified type stands for the qualifier until `end`.
typedef struct {
    const char *name;
    isa_memory memory;
    int end;
} alias;

typedef struct {
    token_list *list;
    GArray *aliases;
    isa_memory memory;
    int start, qualifier;
} declaration;

// ISA_GM for any other token.
static isa_memory qualified_memory(const token_list *list, int index)
{
    for (isa_memory memory = ISA_UB; memory < ISA_MEMORY_COUNT && token_starts_with(list, index, "__"); memory++) {
        if (token_is(list, index, isa_memory_qualifier(memory))) {
            return memory;
        }
    }
    return ISA_GM;
}

static bool is_type_with_parentheses(const token_list *list, int index)
{
    return token_is_any(list, index, WORDS("decltype", "typeof", "__typeof__")) && token_is(list, index + 1, "(");
}

// The braces of `struct {` or `struct tag {`.
static bool is_body_of_record(const token_list *list, int index)
{
    return token_is(list, index, "{") && (token_is_any(list, index - 1, WORDS("struct", "union")) ||
                                          token_is_any(list, index - 2, WORDS("struct", "union")));
}

// Reads on from `index`, over the rest of the type if this is the first declarator.
static declarator read_declarator(const token_list *list, int index)
{
    declarator found = {.name = NO_TOKEN};
    int angle_depth = 0;
    for (; index < list->count; index = token_after(list, index)) {
        if (syntax_is_attribute(list, index) || is_type_with_parentheses(list, index)) {
            index++;
        } else if (syntax_angle_step(list, index) != 0) {
            angle_depth += syntax_angle_step(list, index);
        } else if (token_is(list, index, ";") ||
                   (angle_depth <= 0 && !token_is(list, index, "::") && !is_body_of_record(list, index))) {
            if (!token_is_word(list, index)) {
                break;
            }
            found.name = index;
        }
    }
    found.allocates = found.name != NO_TOKEN && token_is_any(list, index, WORDS("[", "=", "{", ",", ";"));
    found.initialiser = syntax_find(list, index, WORDS("=", "{", ",", ";"));
    found.end = syntax_find(list, index, WORDS(",", ";"));
    return found;
}

static bool has_word(const token_list *list, int first, int end, const char *const *words)
{
    for (int i = first; i < end; i = token_after(list, i)) {
        if (token_is_any(list, i, words)) {
            return true;
        }
    }
    return false;
}

static void append_after(token_list *list, int index, const char *attribute, const char *label)
{
    token_replace(list, index, "%s __attribute__((%s(\"%s\")))", token_output(list, index), attribute, label);
}

// The guide has a qualified struct declared with empty braces. Nothing fills it.
static bool erase_empty_initialiser(token_list *list, const declarator *variable, char **error)
{
    int brace = token_is(list, variable->initialiser, "=") ? variable->initialiser + 1 : variable->initialiser;
    if (variable->initialiser < variable->end && !(token_is(list, brace, "{") && brace + 2 == variable->end)) {
        return token_fail(list, variable->name, error,
                          "'%s' is in on-chip memory, so it cannot have initial values: fill it with a call or a loop",
                          token_text(list, variable->name));
    }
    tokens_erase(list, variable->initialiser, variable->end);
    return true;
}

static bool is_on_stack(const declaration *whole, const declarator *variable)
{
    return syntax_scope(whole->list, whole->qualifier) == SCOPE_BLOCK &&
           !has_word(whole->list, whole->start, variable->name, WORDS("static", "extern"));
}

// A table of constants, which a copy may read.
static void label_in_gm(const declaration *whole, const declarator *variable)
{
    token_list *list = whole->list;
    if (!is_on_stack(whole, variable) && variable->initialiser < variable->end &&
        has_word(list, whole->start, variable->name, WORDS("const", "constexpr")) &&
        syntax_scope(list, whole->qualifier) != SCOPE_RECORD) {
        append_after(list, variable->initialiser - 1, "section", AICSIM_GM_CONSTANTS_SECTION);
    }
}

static bool label_on_chip(const declaration *whole, const declarator *variable, char **error)
{
    token_list *list = whole->list;
    const char *name = token_text(list, variable->name);
    if (syntax_scope(list, whole->qualifier) == SCOPE_RECORD) {
        return token_fail(list, variable->name, error,
                          "the member '%s' cannot have a memory of its own: put the qualifier on a variable", name);
    }
    if (whole->memory != ISA_UB && has_word(list, whole->start, variable->name, WORDS("extern"))) {
        return token_fail(list, variable->name, error, "'%s' is extern, and only UB has such arrays", name);
    }
    g_autofree char *label = g_strdup_printf("aicsim.%d.%s", whole->memory, name);
    append_after(list, variable->initialiser - 1, is_on_stack(whole, variable) ? "annotate" : "section", label);
    if (!is_on_stack(whole, variable) && !strstr(token_output(list, whole->start), "__thread")) {
        token_replace(list, whole->start, "__thread %s", token_output(list, whole->start));
    }
    return erase_empty_initialiser(list, variable, error);
}

static void add_alias(const declaration *whole, int name)
{
    token_list *list = whole->list;
    int brace = list->tokens[name].parent;
    alias added = {token_text(list, name), whole->memory,
                   syntax_scope(list, name) == SCOPE_FILE ? list->count : list->tokens[brace].partner};
    g_array_append_val(whole->aliases, added);
}

static bool label_declaration(const declaration *whole, char **error)
{
    token_list *list = whole->list;
    if (token_is(list, whole->start, "using")) {
        if (read_declarator(list, whole->qualifier).allocates) {
            add_alias(whole, whole->start + 1);
        }
        return true;
    }
    declarator variable = {.end = whole->start - 1};
    do {
        variable = read_declarator(list, variable.end + 1);
        if (!variable.allocates) {
            // What follows the body of a function is another declaration.
            if (token_is(list, variable.initialiser, "{") && !token_is_word(list, variable.initialiser - 1)) {
                return true;
            }
        } else if (has_word(list, whole->start, variable.name, WORDS("typedef"))) {
            add_alias(whole, variable.name);
        } else if (whole->memory == ISA_GM) {
            label_in_gm(whole, &variable);
        } else if (variable.name > whole->qualifier && !label_on_chip(whole, &variable, error)) {
            return false;
        }
    } while (token_is(list, variable.end, ",") && syntax_scope(list, whole->qualifier) != SCOPE_RECORD);
    return true;
}

// The first token of the declaration that the qualifier is part of, or NO_TOKEN if it is in none.
static int start_of_declaration(const token_list *list, int qualifier)
{
    int start = qualifier;
    while (token_is_word(list, start - 1) || token_is(list, start - 1, "::") ||
           (token_is(list, start - 1, ")") && syntax_is_attribute(list, list->tokens[start - 1].partner - 1))) {
        start = token_is(list, start - 1, ")") ? list->tokens[start - 1].partner : start - 1;
        if (token_is_any(list, start, WORDS("using", "return", "operator", "template"))) {
            return NO_TOKEN;
        }
    }
    if (token_is(list, start - 1, "=") && token_is(list, start - 3, "using")) {
        return start - 3;
    }
    bool begins_statement = start == 0 || token_is_any(list, start - 1, WORDS(";", "{", "}", ":"));
    return begins_statement && syntax_scope(list, qualifier) != SCOPE_BRACKETS ? start : NO_TOKEN;
}

static isa_memory aliased_memory(const token_list *list, int index, const GArray *aliases)
{
    for (guint i = aliases->len; i-- > 0;) {
        const alias *known = &g_array_index(aliases, alias, i);
        if (index < known->end && token_is(list, index, known->name)) {
            return known->memory;
        }
    }
    return ISA_GM;
}

bool arrays_label(token_list *list, char **error)
{
    g_autoptr(GArray) aliases = g_array_new(FALSE, FALSE, sizeof(alias));
    for (int i = 0; i < list->count; i++) {
        isa_memory memory = qualified_memory(list, i);
        if (memory != ISA_GM || token_is(list, i, "__gm__")) {
            tokens_erase(list, i, i + 1);
        } else {
            memory = aliased_memory(list, i, aliases);
            if (memory == ISA_GM || !token_is_word(list, i + 1)) {
                continue;
            }
        }
        declaration whole = {list, aliases, memory, start_of_declaration(list, i), i};
        if (whole.start != NO_TOKEN && !label_declaration(&whole, error)) {
            return false;
        }
    }
    return true;
}
