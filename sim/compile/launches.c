#include "sim/compile/launches.h"

#include "sim/compile/syntax.h"

static bool is_triple(const token_list *list, int index, const char *sign)
{
    return token_is(list, index, sign) && token_is(list, index + 1, sign) && token_is(list, index + 2, sign) &&
           list->tokens[index + 2].start == list->tokens[index].start + 2;
}

// The token ahead of the one at `index`, or of the whole group that closes there.
static int before_group(const token_list *list, int index)
{
    int partner = list->tokens[index].partner;
    return (partner != NO_TOKEN && partner < index ? partner : index) - 1;
}

static int before_template_arguments(const token_list *list, int index)
{
    for (int depth = 0; index >= 0 && (depth > 0 || token_is(list, index, ">")); index = before_group(list, index)) {
        depth -= syntax_angle_step(list, index);
    }
    return index;
}

// The first token of `ns::scale<float>`, `table[i]` or `(*pointer)`, given its last. NO_TOKEN for anything else.
static int start_of_callee(const token_list *list, int last)
{
    for (;;) {
        last = before_template_arguments(list, last);
        while (token_is(list, last, "]")) {
            last = before_group(list, last);
        }
        if (token_is(list, last, ")")) {
            return list->tokens[last].partner;
        }
        if (!token_is_word(list, last)) {
            return NO_TOKEN;
        }
        if (!token_is_any(list, last - 1, WORDS("::", ".", "->"))) {
            return last;
        }
        if (!token_is_word(list, last - 2) || token_is_any(list, last - 2, WORDS("return", "else", "do"))) {
            return last - 1;
        }
        last -= 2;
    }
}

static bool rewrite_launch(token_list *list, int open, char **error)
{
    int close = open + 3;
    while (close < list->count && !token_is(list, close, ";") &&
           !(is_triple(list, close, ">") && token_is(list, close + 3, "("))) {
        close = token_after(list, close);
    }
    int callee = start_of_callee(list, open - 1);
    if (callee == NO_TOKEN || !token_is(list, close, ">") || list->tokens[close + 3].partner == list->count) {
        return token_fail(list, open, error, "a launch is written kernel<<<blocks, ub_bytes, stream>>>(arguments)");
    }
    // The kernel's name moves, rather than the settings, so that those keep their lines.
    g_autoptr(GString) name = g_string_new(NULL);
    for (int i = callee; i < open; i++) {
        bool touches = i > callee && list->tokens[i - 1].start + list->tokens[i - 1].length == list->tokens[i].start;
        g_string_append_printf(name, "%s%s", touches ? "" : " ", token_output(list, i));
    }
    tokens_erase(list, callee, open + 3);
    tokens_erase(list, close, close + 3);
    token_replace(list, callee, "(aicsim_configure(");
    token_replace(list, close, "),%s", name->str);
    token_replace(list, list->tokens[close + 3].partner, "))");
    return true;
}

bool launches_rewrite(token_list *list, char **error)
{
    for (int i = 0; i < list->count; i++) {
        if (is_triple(list, i, "<") && !token_is(list, i - 1, "operator") && !rewrite_launch(list, i, error)) {
            return false;
        }
    }
    return true;
}
