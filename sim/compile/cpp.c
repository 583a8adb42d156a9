#include "sim/compile/cpp.h"

#include "sim/compile/syntax.h"

// The generated header writes `template<int aicsim_generated=0, ...> TYPE NAME(...) {...}`.
static bool begins_generated_call(const token_list *list, int index)
{
    return token_is(list, index + 3, "aicsim_generated") && token_is(list, index, "template");
}

static int end_of_function(const token_list *list, int start)
{
    return token_after(list, syntax_find(list, start, WORDS("{")));
}

void cpp_drop_unused_calls(token_list *list)
{
    g_autoptr(GHashTable) named = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GArray) starts = g_array_new(FALSE, FALSE, sizeof(int));
    for (int i = 0; i < list->count; i++) {
        if (begins_generated_call(list, i)) {
            g_array_append_val(starts, i);
            i = MAX(i, end_of_function(list, i) - 1);
        } else if (token_starts_with(list, i, "asc_")) {
            g_hash_table_add(named, (char *)token_text(list, i));
        }
    }
    for (guint i = 0; i < starts->len; i++) {
        int start = g_array_index(starts, int, i), end = end_of_function(list, start), name = start;
        while (name < end && !(token_starts_with(list, name, "asc_") && token_is(list, name + 1, "("))) {
            name++;
        }
        if (name < end && !g_hash_table_contains(named, token_text(list, name))) {
            tokens_erase(list, start, end);
        }
    }
}

void cpp_test_core_at_run_time(token_list *list)
{
    for (int i = 0; i < list->count; i++) {
        if (!token_is(list, i, "aicsim_on_cube_core")) {
            continue;
        }
        for (int open = list->tokens[i].parent; token_is(list, open, "("); open = list->tokens[open].parent) {
            if (token_is(list, open - 1, "constexpr") && token_is(list, open - 2, "if")) {
                tokens_erase(list, open - 1, open);
            }
        }
    }
}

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
        depth += token_is(list, index, ">") - token_is(list, index, "<");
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

bool cpp_rewrite_launches(token_list *list, char **error)
{
    for (int i = 0; i < list->count; i++) {
        if (is_triple(list, i, "<") && !token_is(list, i - 1, "operator") && !rewrite_launch(list, i, error)) {
            return false;
        }
    }
    return true;
}
