// `__ubuf__ float a[64], *p;` becomes, in C,
//
//     typedef float base; typedef base type[64]; type *const a = aicsim_array(...); base *p;
//
// and each use of `a` becomes `(*a)`, which keeps `sizeof a` right. In C++ `a` is a reference. An array outside any
// function has no moment of declaration, so each use of it asks for its place.
#include "sim/compile/arrays.h"

#include "isa/machine.h"
#include "sim/compile/syntax.h"

typedef struct {
    int start, name, end; // `end` is the comma or semicolon
    bool allocates;       // it is neither a pointer, a reference nor a function
} declarator;

typedef struct {
    token_list *list;
    bool is_cpp;
    isa_memory memory;
    scope_kind scope;
    bool is_dynamic;
    int start; // its first token, whose number also makes its typedef's name unique
} declaration;

// ISA_GM for any other token.
static isa_memory qualified_memory(const token_list *list, int index)
{
    static const char *const qualifiers[ISA_MEMORY_COUNT] = {
        [ISA_UB] = "__ubuf__", [ISA_L1] = "__cbuf__",    [ISA_L0A] = "__ca__",  [ISA_L0B] = "__cb__",
        [ISA_L0C] = "__cc__",  [ISA_BT] = "__biasbuf__", [ISA_FB] = "__fbuf__",
    };
    for (isa_memory memory = ISA_UB; memory < ISA_MEMORY_COUNT && token_starts_with(list, index, "__"); memory++) {
        if (token_is(list, index, qualifiers[memory])) {
            return memory;
        }
    }
    return ISA_GM;
}

static bool is_type_with_parentheses(const token_list *list, int index)
{
    return token_is_any(list, index, WORDS("decltype", "typeof", "__typeof__")) && token_is(list, index + 1, "(");
}

// Reads on from `index`, over the rest of the type if this is the first declarator.
static declarator read_declarator(const token_list *list, int index, bool is_first)
{
    declarator found = {.start = is_first ? NO_TOKEN : index, .name = NO_TOKEN, .allocates = true};
    int angle_depth = 0;
    for (; index < list->count; index = token_after(list, index)) {
        if (syntax_is_attribute(list, index) || is_type_with_parentheses(list, index)) {
            index++;
        } else if (token_is_any(list, index, WORDS("<", ">"))) {
            angle_depth += token_is(list, index, "<") ? 1 : -1;
        } else if (token_is(list, index, ";") || (angle_depth <= 0 && !token_is(list, index, "::"))) {
            if (!token_is_word(list, index)) {
                break;
            }
            found.name = index;
        }
    }
    if (token_is_any(list, index, WORDS("*", "&", "(")) || found.name == NO_TOKEN) {
        found.allocates = false;
        found.name = index;
    }
    found.start = is_first ? found.name : found.start;
    found.end = syntax_find(list, index, WORDS(",", ";"));
    return found;
}

static void erase_attributes(token_list *list, int first, int end)
{
    for (int i = first; i < end; i = token_after(list, i)) {
        if (syntax_is_attribute(list, i)) {
            tokens_erase(list, i, token_after(list, i + 1));
        } else if (token_is_any(list, i, WORDS("static", "extern", "register"))) {
            tokens_erase(list, i, i + 1);
        }
    }
}

// The guide has a qualified struct declared with empty braces. Nothing fills it.
static bool erase_empty_initialiser(token_list *list, const declarator *variable, char **error)
{
    int first = syntax_find(list, variable->name, WORDS("=", "{", ",", ";"));
    int brace = first + token_is(list, first, "=");
    if (first < variable->end && !(token_is(list, brace, "{") && brace + 2 == variable->end)) {
        return token_fail(list, variable->name, error,
                          "'%s' is in on-chip memory, so it cannot have initial values: fill it with a call or a loop",
                          token_text(list, variable->name));
    }
    tokens_erase(list, first, variable->end);
    return true;
}

static void replace_uses(token_list *list, const declarator *variable, const char *replacement)
{
    const char *name = token_text(list, variable->name);
    int parent = list->tokens[variable->name].parent;
    bool at_file_scope = syntax_scope(list, variable->name) == SCOPE_FILE;
    int end = at_file_scope ? list->count : list->tokens[parent].partner;
    for (int i = variable->end; i < end; i++) {
        if (token_is(list, i, name) && syntax_names_variable(list, i)) {
            int hidden_until = syntax_end_of_declared_scope(list, i);
            if (hidden_until == NO_TOKEN) {
                token_replace(list, i, "%s", replacement);
            } else {
                i = MAX(i, hidden_until - 1);
            }
        }
    }
}

static bool allocate(const declaration *whole, const declarator *variable, char **error)
{
    token_list *list = whole->list;
    const char *name = token_text(list, variable->name);
    if (whole->scope == SCOPE_RECORD) {
        return token_fail(list, variable->name, error,
                          "the member '%s' cannot have a memory of its own: put the qualifier on a variable", name);
    }
    if (whole->is_dynamic && whole->memory != ISA_UB) {
        return token_fail(list, variable->name, error, "'%s' is extern, and only UB has such arrays", name);
    }
    erase_attributes(list, variable->name, variable->end);
    if (!erase_empty_initialiser(list, variable, error)) {
        return false;
    }
    g_autofree char *type = g_strdup_printf("aicsim_type_%d", variable->name);
    g_autofree char *place = whole->is_dynamic ? g_strdup_printf("(%s *)aicsim_dynamic_array(\"%s\")", type, name)
                                               : g_strdup_printf("(%s *)aicsim_array(&%s_key, %d, \"%s\", sizeof(%s))",
                                                                 type, type, whole->memory, name, type);
    g_autoptr(GString) after = g_string_new(NULL);
    g_string_printf(after, "; static char %s_key;", type);
    if (whole->scope == SCOPE_BLOCK) {
        g_string_append_printf(after, " %s %s%s = %s%s;", type, whole->is_cpp ? "&" : "*const ", name,
                               whole->is_cpp ? "*" : "", place);
    }
    if (whole->scope == SCOPE_BLOCK && !whole->is_dynamic) {
        g_string_append_printf(after, " if (!__builtin_constant_p(sizeof(%s))) aicsim_array_of_varying_length();",
                               type);
    }
    if (whole->scope == SCOPE_FILE || !whole->is_cpp) {
        g_autofree char *use = g_strdup_printf("(*%s)", whole->scope == SCOPE_FILE ? place : name);
        replace_uses(list, variable, use);
    }
    token_replace(list, variable->name, "typedef aicsim_base_%d %s", whole->start, type);
    token_replace(list, variable->end, "%s", after->str);
    return true;
}

// Empty unless the statement is a declaration with something to allocate.
static GArray *read_declarators(const token_list *list, int start)
{
    GArray *declarators = g_array_new(FALSE, FALSE, sizeof(declarator));
    bool any_allocates = false;
    declarator next = {.end = start - 1};
    do {
        next = read_declarator(list, next.end + 1, declarators->len == 0);
        any_allocates |= next.allocates;
        g_array_append_val(declarators, next);
    } while (token_is(list, next.end, ","));
    bool is_function = token_is(list, syntax_find(list, start, WORDS("{", "=", ";")) - 1, ")") &&
                       !g_array_index(declarators, declarator, 0).allocates;
    return g_array_set_size(declarators,
                            any_allocates && !is_function && token_is(list, next.end, ";") ? declarators->len : 0);
}

// The first token of the declaration that the qualifier is part of, or NO_TOKEN if it qualifies no variable.
static int start_of_declaration(const token_list *list, int qualifier)
{
    int start = qualifier;
    while (token_is_word(list, start - 1) || token_is(list, start - 1, "::") ||
           (token_is(list, start - 1, ")") && syntax_is_attribute(list, list->tokens[start - 1].partner - 1))) {
        start = token_is(list, start - 1, ")") ? list->tokens[start - 1].partner : start - 1;
        if (token_is_any(list, start, WORDS("typedef", "using", "return", "operator"))) {
            return NO_TOKEN;
        }
    }
    bool begins_statement = start == 0 || token_is_any(list, start - 1, WORDS(";", "{", "}", ":"));
    return begins_statement && syntax_scope(list, qualifier) != SCOPE_BRACKETS ? start : NO_TOKEN;
}

static bool rewrite_declaration(declaration *whole, char **error)
{
    token_list *list = whole->list;
    g_autoptr(GArray) declarators = read_declarators(list, whole->start);
    if (declarators->len == 0) {
        return true;
    }
    int first = g_array_index(declarators, declarator, 0).start;
    for (int i = whole->start; i < first; i++) {
        whole->is_dynamic |= token_is(list, i, "extern");
    }
    erase_attributes(list, whole->start, first);
    for (guint i = 0; i < declarators->len; i++) {
        const declarator *next = &g_array_index(declarators, declarator, i);
        if (!next->allocates) {
            token_replace(list, next->start, "aicsim_base_%d %s", whole->start, token_output(list, next->start));
            token_replace(list, next->end, ";");
        } else if (!allocate(whole, next, error)) {
            return false;
        }
    }
    token_replace(list, first, " aicsim_base_%d; %s", whole->start, token_output(list, first));
    token_replace(list, whole->start, "typedef %s", token_output(list, whole->start));
    return true;
}

bool arrays_rewrite(token_list *list, bool is_cpp, unsigned *memories, char **error)
{
    *memories = 0;
    for (int i = 0; i < list->count; i++) {
        isa_memory memory = qualified_memory(list, i);
        if (memory == ISA_GM) {
            continue;
        }
        *memories |= 1U << memory;
        tokens_erase(list, i, i + 1);
        declaration whole = {list, is_cpp, memory, syntax_scope(list, i), .start = start_of_declaration(list, i)};
        if (whole.start != NO_TOKEN && !rewrite_declaration(&whole, error)) {
            return false;
        }
    }
    return true;
}
