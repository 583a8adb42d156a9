#include "sim/compile/syntax.h"

static int end_of_enclosing(const token_list *list, int index)
{
    int parent = list->tokens[index].parent;
    return parent == NO_TOKEN ? list->count : list->tokens[parent].partner;
}

int syntax_statement_start(const token_list *list, int index)
{
    int parent = list->tokens[index].parent;
    int start = index;
    while (start - 1 > parent && !token_is(list, start - 1, ";")) {
        int opening = list->tokens[start - 1].partner;
        if (token_is(list, start - 1, "}") && !token_is(list, opening - 1, "=")) {
            break;
        }
        start = opening > parent && opening < start ? opening : start - 1;
    }
    return start;
}

int syntax_find(const token_list *list, int index, const char *const *texts)
{
    while (index < list->count && !token_is_any(list, index, texts) &&
           !token_is_any(list, index, WORDS(")", "]", "}"))) {
        index = token_after(list, index);
    }
    return index;
}

bool syntax_is_attribute(const token_list *list, int index)
{
    return token_is_any(list, index, WORDS("__attribute__", "alignas", "_Alignas")) && token_is(list, index + 1, "(");
}

scope_kind syntax_scope(const token_list *list, int index)
{
    int brace = list->tokens[index].parent;
    if (brace == NO_TOKEN) {
        return SCOPE_FILE;
    }
    if (!token_is(list, brace, "{")) {
        return SCOPE_BRACKETS;
    }
    scope_kind kind = token_is(list, brace - 2, "extern") ? SCOPE_FILE : SCOPE_BLOCK;
    for (int i = syntax_statement_start(list, brace); i < brace; i = token_after(list, i)) {
        if (token_is(list, i, "namespace")) {
            return SCOPE_FILE;
        }
        if (token_is_any(list, i, WORDS("struct", "class", "union"))) {
            kind = SCOPE_RECORD;
        } else if (token_is(list, i, "(") && !syntax_is_attribute(list, i - 1)) {
            kind = SCOPE_BLOCK;
        }
    }
    return kind;
}

static bool is_type_or_name(const token_list *list, int index)
{
    return token_is_word(list, index) &&
           !token_is_any(list, index, WORDS("return", "sizeof", "else", "do", "case", "goto", "__extension__"));
}

// `a * b` as a whole statement would be useless, so two words, or a word and a star, begin a declaration.
static bool begins_declaration(const token_list *list, int start)
{
    return is_type_or_name(list, start) && (token_is_word(list, start + 1) || token_is(list, start + 1, "*"));
}

// The first token past a statement that has no `else`.
static int end_of_statement(const token_list *list, int start)
{
    return token_after(list, syntax_find(list, start, WORDS(";", "{")));
}

int syntax_end_of_declared_scope(const token_list *list, int index)
{
    int start = syntax_statement_start(list, index);
    int before = index - 1;
    while (before >= start && (is_type_or_name(list, before) || token_is(list, before, "*"))) {
        before--;
    }
    bool is_declarator = before < start ? index > start : token_is(list, before, ",");
    if (!is_declarator || !begins_declaration(list, start)) {
        return NO_TOKEN;
    }
    int parent = list->tokens[index].parent;
    int end = end_of_enclosing(list, index);
    if (!token_is(list, parent, "(")) {
        // A list of initial values has no semicolon.
        return token_is(list, syntax_find(list, index, WORDS(";")), ";") ? end : NO_TOKEN;
    }
    bool in_loop_head = token_is(list, parent - 1, "for") && start == parent + 1;
    bool in_parameters = syntax_scope(list, parent) == SCOPE_FILE && !token_is(list, parent - 1, "sizeof");
    return in_loop_head || in_parameters ? end_of_statement(list, MIN(end + 1, list->count)) : NO_TOKEN;
}

bool syntax_names_variable(const token_list *list, int index)
{
    bool is_label = token_is(list, index + 1, ":") && syntax_statement_start(list, index) == index;
    return !is_label && !token_is_any(list, index - 1, WORDS(".", "->", "::", "struct", "union", "enum", "goto"));
}
