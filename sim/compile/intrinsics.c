#include "sim/compile/intrinsics.h"

typedef struct {
    int first, end;
} token_range;

typedef struct {
    token_list *list;
    GHashTable *called, *taken, *types;
} names;

static token_range find_declarations(const token_list *list)
{
    token_range found = {0};
    const char *file = NULL;
    for (guint i = 0; i < list->files->len; i++) {
        if (g_str_has_suffix(list->files->pdata[i], "/aicsim_intrinsics.h")) {
            file = list->files->pdata[i];
        }
    }
    while (found.first < list->count && (!file || list->tokens[found.first].file != file)) {
        found.first++;
    }
    for (found.end = found.first; found.end < list->count && list->tokens[found.end].file == file;) {
        found.end++;
    }
    return found;
}

static bool is_at_file_scope(const token_list *list, int index)
{
    int open = list->tokens[index].parent;
    // A pointer to a function has its name in parentheses.
    if (token_is(list, open, "(") && token_is(list, open + 1, "*")) {
        open = list->tokens[open].parent;
    }
    return open == NO_TOKEN;
}

static void note_types(names *seen, int first, int end)
{
    for (int i = first; i < end; i++) {
        const token *word = &seen->list->tokens[i];
        if (word->is_word && word->length > 2 && word->start[word->length - 2] == '_' &&
            word->start[word->length - 1] == 't') {
            g_hash_table_add(seen->types, (char *)token_text(seen->list, i));
        }
    }
}

static void note_source(names *seen, int first, bool is_cpp)
{
    token_list *list = seen->list;
    note_types(seen, first, list->count);
    for (int i = first; i < list->count; i++) {
        if (!token_is_word(list, i) || token_is(list, i - 1, ".") || token_is(list, i - 1, "->")) {
            continue;
        }
        bool is_function = token_is(list, i + 1, "(") || (is_cpp && token_is(list, i + 1, "<"));
        // In C++ a function of the kernel is one more overload.
        if (is_at_file_scope(list, i) && !(is_cpp && is_function)) {
            g_hash_table_add(seen->taken, (char *)token_text(list, i));
        } else if (is_function) {
            g_hash_table_add(seen->called, (char *)token_text(list, i));
        }
    }
}

// A function ends in its name, its parameters and its body, and an enumeration in its name.
static bool is_needed(const names *seen, int last)
{
    token_list *list = seen->list;
    if (token_is(list, last, ";")) {
        return g_hash_table_contains(seen->types, token_text(list, last - 1));
    }
    int body = list->tokens[last].partner;
    if (!token_is(list, last, "}") || !token_is(list, body - 1, ")") || list->tokens[body - 1].partner == NO_TOKEN) {
        return true; // a macro of the kernel has changed it, which is for the compiler to report
    }
    const char *name = token_text(list, list->tokens[body - 1].partner - 1);
    return g_hash_table_contains(seen->called, name) && !g_hash_table_contains(seen->taken, name);
}

void intrinsics_drop_unused(token_list *list, bool is_cpp)
{
    g_autoptr(GHashTable) called = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) types = g_hash_table_new(g_str_hash, g_str_equal);
    names seen = {list, called, taken, types};
    token_range declarations = find_declarations(list);
    note_source(&seen, declarations.end, is_cpp);
    // Each has a line of its own. Going backwards, the functions come ahead of the enumerations that they need.
    for (int end = declarations.end; end > declarations.first;) {
        int first = end - 1;
        while (first > declarations.first && list->tokens[first - 1].line == list->tokens[first].line) {
            first--;
        }
        if (is_needed(&seen, end - 1)) {
            note_types(&seen, first, end);
        } else {
            tokens_erase(list, first, end);
        }
        end = first;
    }
}
