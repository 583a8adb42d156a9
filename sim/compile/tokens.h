// Preprocessed C or C++ as a list of tokens that can be edited in place. Every token is written back with its file and
// line.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <string.h>

enum { NO_TOKEN = -1 };

typedef struct {
    const char *start;
    const char *file;
    const char *replacement; // NULL keeps the token's own text
    int length;
    int line;
    int partner; // of a bracket; the count of tokens for one that is never closed
    int parent;  // the opening bracket around it, or NO_TOKEN
    bool is_word, in_system_header;
} token;

// The preprocessor shows these if it is given -dI.
typedef struct {
    const char *name, *from_file;
    bool is_quoted;
} include_line;

// The preprocessor shows these if it is given -dD.
typedef struct {
    const char *name, *file;
    bool in_system_header;
} define_line;

typedef struct {
    const char *text;
    size_t length;
    token *tokens;
    int count;
    GPtrArray *files;    // each file that a line marker names, once
    GArray *includes;    // of include_line
    GArray *definitions; // of define_line
    GStringChunk *strings;
} token_list;

static inline bool is_word_byte(char byte)
{
    return g_ascii_isalnum(byte) || byte == '_' || byte == '$' || (byte & 0x80);
}

// The text must outlive the list. Any bytes will do.
token_list *tokens_read(const char *text, size_t length);
void tokens_destroy(token_list *list);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(token_list, tokens_destroy)
// Only files that have tokens there leave a trace, so two sources that begin with the same headers give the same text.
GString *tokens_write(const token_list *list, int first, int end);

// These accept any index: past either end there is no token, and nothing matches. The first three are in line because
// each step of the token pass asks them of a million tokens.
static inline bool token_starts_with(const token_list *list, int index, const char *prefix)
{
    if (index < 0 || index >= list->count || *list->tokens[index].start != *prefix) {
        return false;
    }
    size_t length = strlen(prefix);
    return (size_t)list->tokens[index].length >= length && memcmp(list->tokens[index].start, prefix, length) == 0;
}

static inline bool token_is(const token_list *list, int index, const char *text)
{
    return token_starts_with(list, index, text) && (size_t)list->tokens[index].length == strlen(text);
}

// The list ends with NULL.
static inline bool token_is_any(const token_list *list, int index, const char *const *texts)
{
    while (*texts && !token_is(list, index, *texts)) {
        texts++;
    }
    return *texts != NULL;
}

bool token_is_word(const token_list *list, int index);
// Skips a whole bracketed group if one opens there.
int token_after(const token_list *list, int index);

// Both last as long as the list. The first is the text as read, the second as edited.
const char *token_text(token_list *list, int index);
const char *token_output(token_list *list, int index);
void token_replace(token_list *list, int index, const char *format, ...) __attribute__((format(printf, 3, 4)));
void tokens_erase(token_list *list, int first, int end);

// Words the message as a compiler would, and returns false.
bool token_fail(const token_list *list, int index, char **error, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})
