#include "sim/compile/tokens.h"

#include "sim/base/error.h"

#include <string.h>

enum { STRING_CHUNK_BYTES = 4096, LONGEST_RAW_DELIMITER = 16 };

typedef struct {
    token_list *list;
    const char *at, *end;
    const char *file;
    unsigned line;
    bool in_system_header;
} lexer;

static bool is_one_of(char byte, const char *bytes)
{
    return byte != '\0' && strchr(bytes, byte);
}

// A literal that is never closed ends with its line.
static const char *end_of_quoted(const char *start, const char *end)
{
    const char *at = start + 1;
    while (at < end && *at != *start && *at != '\n') {
        at += *at == '\\' && at + 1 < end && at[1] != '\n' ? 2 : 1;
    }
    return at < end && *at == *start ? at + 1 : at;
}

static const char *end_of_raw_string(const char *quote, const char *end)
{
    const char *open = memchr(quote, '(', MIN(end - quote, LONGEST_RAW_DELIMITER + 2));
    if (!open) {
        return end_of_quoted(quote, end);
    }
    g_autofree char *closing = g_strdup_printf(")%.*s\"", (int)(open - quote - 1), quote + 1);
    const char *found = memmem(open, end - open, closing, strlen(closing));
    return found ? found + strlen(closing) : end;
}

// Only those that the token pass must tell from their first half.
static bool is_one_sign(char first, char second)
{
    return (first == '-' && second == '>') || (first == ':' && second == ':') ||
           (second == '=' && is_one_of(first, "*&=!"));
}

static const char *end_of_token(const char *start, const char *end)
{
    if (*start == '"' || *start == '\'') {
        return end_of_quoted(start, end);
    }
    const char *at = start + 1;
    if (!is_word_byte(*start)) {
        return at < end && is_one_sign(*start, *at) ? at + 1 : at;
    }
    bool is_number = g_ascii_isdigit(*start);
    while (at < end && (is_word_byte(*at) || (is_number && is_one_of(*at, ".'")))) {
        at++;
    }
    bool is_raw_prefix = at - start <= 3 && at[-1] == 'R' && is_one_of(*start, "RuUL");
    return is_raw_prefix && at < end && *at == '"' ? end_of_raw_string(at, end) : at;
}

static void read_include(lexer *state, const char *text)
{
    const char *open = strpbrk(text, "<\"");
    if (open) {
        size_t length = strcspn(open + 1, *open == '<' ? ">" : "\"");
        include_line included = {g_string_chunk_insert_len(state->list->strings, open + 1, (gssize)length), state->file,
                                 *open == '"'};
        g_array_append_val(state->list->includes, included);
    }
}

static void read_definition(lexer *state, const char *name)
{
    define_line macro = {g_string_chunk_insert_len(state->list->strings, name, (gssize)strcspn(name, " (")),
                         state->file, state->in_system_header};
    g_array_append_val(state->list->definitions, macro);
}

// A line marker, `# 12 "file" flags`, an include, a definition or a pragma.
static void read_directive(lexer *state)
{
    const char *line_end = memchr(state->at, '\n', state->end - state->at);
    line_end = line_end ? line_end : state->end;
    g_autofree char *text = g_strndup(state->at + 1, line_end - state->at - 1);
    state->at = line_end;
    if (g_str_has_prefix(text, "include")) {
        read_include(state, text);
    } else if (g_str_has_prefix(text, "define ")) {
        read_definition(state, text + strlen("define "));
    }
    char *rest = NULL;
    guint64 line = g_ascii_strtoull(text, &rest, 10);
    if (rest == text || !g_str_has_prefix(rest, " \"")) {
        return;
    }
    char *name = rest + 2;
    char *name_end = name;
    while (*name_end && *name_end != '"' && (*name_end != '\\' || name_end[1])) {
        name_end += *name_end == '\\' ? 2 : 1;
    }
    state->in_system_header = strchr(name_end, '3') != NULL;
    *name_end = '\0';
    g_autofree char *file = g_strcompress(name);
    state->file = g_string_chunk_insert_const(state->list->strings, file);
    state->line = (unsigned)line - 1;
    if (!g_ptr_array_find(state->list->files, state->file, NULL)) {
        g_ptr_array_add(state->list->files, (char *)state->file);
    }
}

static void match_brackets(token_list *list)
{
    int open = NO_TOKEN;
    for (int i = 0; i < list->count; i++) {
        token *current = &list->tokens[i];
        char sign = *current->start;
        if ((sign == ')' || sign == ']' || sign == '}') && open != NO_TOKEN) {
            current->partner = open;
            list->tokens[open].partner = i;
            open = list->tokens[open].parent;
        }
        current->parent = open;
        if (sign == '(' || sign == '[' || sign == '{') {
            current->partner = list->count;
            open = i;
        }
    }
}

static void advance_to(lexer *state, const char *end)
{
    for (; state->at < end; state->at++) {
        if (*state->at == '\n') {
            state->line++;
        }
    }
}

token_list *tokens_read(const char *text, size_t length)
{
    token_list *list = g_new(token_list, 1);
    *list = (token_list){text,
                         length,
                         .files = g_ptr_array_new(),
                         .includes = g_array_new(FALSE, FALSE, sizeof(include_line)),
                         .definitions = g_array_new(FALSE, FALSE, sizeof(define_line)),
                         .strings = g_string_chunk_new(STRING_CHUNK_BYTES)};
    GArray *tokens = g_array_new(FALSE, FALSE, sizeof(token));
    lexer state = {list, text, text + length, "", .line = 1};
    while (state.at < state.end) {
        if (*state.at == '#' && (state.at == text || state.at[-1] == '\n')) {
            read_directive(&state);
        } else if (g_ascii_isspace(*state.at)) {
            advance_to(&state, state.at + 1);
        } else {
            const char *end = end_of_token(state.at, state.end);
            token next = {.start = state.at,
                          .file = state.file,
                          .length = (int)(end - state.at),
                          .line = (int)state.line,
                          .partner = NO_TOKEN,
                          .in_system_header = state.in_system_header,
                          .is_word = is_word_byte(*state.at) && !g_ascii_isdigit(*state.at) && end[-1] != '"'};
            g_array_append_val(tokens, next);
            advance_to(&state, end);
        }
    }
    list->count = (int)tokens->len;
    list->tokens = (token *)g_array_free(tokens, FALSE);
    match_brackets(list);
    return list;
}

void tokens_destroy(token_list *list)
{
    g_free(list->tokens);
    g_ptr_array_unref(list->files);
    g_array_unref(list->includes);
    g_array_unref(list->definitions);
    g_string_chunk_free(list->strings);
    g_free(list);
}

static void write_pragmas(GString *text, const char *gap, const char *end)
{
    static const char pragma[] = "\n#pragma";
    while ((gap = memmem(gap, end - gap, pragma, strlen(pragma)))) {
        const char *line_end = memchr(gap + 1, '\n', end - gap - 1);
        line_end = line_end ? line_end : end;
        g_string_append_len(text, gap, line_end - gap);
        gap = line_end;
    }
}

// Starts the token's line, and returns where its indentation begins.
static const char *write_place(GString *text, const char *gap, const token *next)
{
    write_pragmas(text, gap, next->start);
    g_autofree char *file = g_strescape(next->file, NULL);
    g_string_append_printf(text, "\n# %d \"%s\"%s\n", next->line, file, next->in_system_header ? " 3" : "");
    const char *line_start = memrchr(gap, '\n', next->start - gap);
    return line_start ? line_start + 1 : gap;
}

GString *tokens_write(const token_list *list, int first, int end)
{
    GString *text = g_string_new(NULL);
    const char *gap = first > 0 ? list->tokens[first - 1].start + list->tokens[first - 1].length : list->text;
    for (int i = first; i < end; i++) {
        const token *next = &list->tokens[i];
        if (i == first || memchr(gap, '#', next->start - gap)) {
            gap = write_place(text, gap, next);
        }
        g_string_append_len(text, gap, next->start - gap);
        g_string_append_len(text, next->replacement ? next->replacement : next->start,
                            next->replacement ? -1 : next->length);
        gap = next->start + next->length;
    }
    if (end == list->count) {
        write_pragmas(text, gap, list->text + list->length);
    }
    return g_string_append_c(text, '\n');
}

static bool exists(const token_list *list, int index)
{
    return index >= 0 && index < list->count;
}

bool token_is_word(const token_list *list, int index)
{
    return exists(list, index) && list->tokens[index].is_word;
}

int token_after(const token_list *list, int index)
{
    return exists(list, index) ? MIN(MAX(index, list->tokens[index].partner) + 1, list->count) : list->count;
}

const char *token_text(token_list *list, int index)
{
    return g_string_chunk_insert_len(list->strings, list->tokens[index].start, list->tokens[index].length);
}

const char *token_output(token_list *list, int index)
{
    return list->tokens[index].replacement ? list->tokens[index].replacement : token_text(list, index);
}

void token_replace(token_list *list, int index, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    list->tokens[index].replacement = g_string_chunk_insert(list->strings, text);
}

void tokens_erase(token_list *list, int first, int end)
{
    for (int i = first; i < end; i++) {
        list->tokens[i].replacement = " ";
    }
}

bool token_fail(const token_list *list, int index, char **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return fail(error, "%s:%d: error: %s", list->tokens[index].file, list->tokens[index].line, text);
}
