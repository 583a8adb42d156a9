#include "sim/compile/syntax.h"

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

int syntax_angle_step(const token_list *list, int index)
{
    if (token_is(list, index, "<")) {
        return 1;
    }
    return token_is(list, index, ">") ? -1 : 0;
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
