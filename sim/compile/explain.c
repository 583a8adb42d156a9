#include "sim/compile/explain.h"

#include "isa/table.h"
#include "sim/base/json.h"
#include "sim/base/names.h"
#include "sim/base/text.h"
#include "sim/compile/folders.h"
#include "sim/compile/lacking.h"

#include <string.h>

enum { MOST_NOTES = 3 };

static const char *file_of(const cJSON *remark)
{
    return json_text_in(remark, "file");
}

static int line_of(const cJSON *remark)
{
    return (int)json_number_in(remark, "line");
}

static bool is_in_own_code(const build_job *job, const cJSON *remark)
{
    const char *file = file_of(remark);
    return *file && !folders_path_within_any(file, job->library_folders) && !folders_hold_system_header(file) &&
           !folders_path_within(file, job->folder);
}

// For an error in a library's template, the first note in the user's code tells where that was asked for.
static const cJSON *own_place(const build_job *job, const cJSON *error)
{
    const cJSON *place = error;
    for (const cJSON *note = json_first(json_member(error, "notes")); note && !is_in_own_code(job, place);
         note = note->next) {
        place = note;
    }
    return is_in_own_code(job, place) ? place : error;
}

static void append_source(GString *text, const char *file, int line)
{
    g_auto(GStrv) lines = text_read_lines(file);
    if (line >= 1 && (guint)line <= g_strv_length(lines)) {
        g_string_append_printf(text, "%8d | %s\n", line, g_strchug(lines[line - 1]));
    }
}

// One slip can draw the same words many times from the macros of one line.
static bool append_once(GString *text, const cJSON *place, const char *severity, const char *words)
{
    g_autofree char *line = place ? g_strdup_printf("%s:%d: %s: %s\n", file_of(place), line_of(place), severity, words)
                                  : g_strdup_printf("%s: %s\n", severity, words);
    bool is_new = !strstr(text->str, line);
    g_string_append(text, is_new ? line : "");
    return is_new;
}

static char *describe_missing_call(const isa_architecture *architecture, const char *name)
{
    g_autoptr(GPtrArray) calls = g_ptr_array_new_with_free_func(g_free);
    isa_form_range forms = isa_forms_of(architecture);
    for (size_t number = forms.first; number < forms.end; number++) {
        const isa_form *form = isa_form_at(number);
        g_ptr_array_add(calls, g_strdup(form->name));
        if (form->has_sync_twin) {
            g_ptr_array_add(calls, g_strconcat(form->name, "_sync", NULL));
        }
    }
    g_ptr_array_add(calls, NULL);
    const char *nearest = name_nearest((const char *const *)calls->pdata, name);
    if (g_strcmp0(nearest, name) == 0) {
        return g_strdup_printf("%s needs #include \"c_api/asc_simd.h\"", name);
    }
    return g_strdup_printf("%s is not among the calls of arch %d that aicsim has: %s%s", name, architecture->number,
                           nearest ? "the nearest is " : "docs/calls lists them", nearest ? nearest : "");
}

// A name that nothing declares is first seen where it is in error. NO_TOKEN for any other.
static int undeclared_token(const token_list *tokens, const cJSON *error, const char *name)
{
    for (int i = 0; i < tokens->count; i++) {
        if (token_is(tokens, i, name)) {
            const token *first = &tokens->tokens[i];
            return first->line == line_of(error) && g_str_equal(first->file, file_of(error)) ? i : NO_TOKEN;
        }
    }
    return NO_TOKEN;
}

// The text from the error's place on. Empty for an error that has no offset, or that has it in another text.
static const char *text_at(const char *text, const cJSON *error)
{
    double offset = json_number_in(error, "offset");
    return text && offset < (double)strlen(text) ? text + (size_t)offset : "";
}

static char *word_at(const char *text)
{
    size_t length = 0;
    while (is_word_byte(text[length])) {
        length++;
    }
    return g_strndup(text, length);
}

// NULL if we know no more than the compiler has said.
static char *describe_directive(const cJSON *error)
{
    g_autofree char *contents = NULL;
    g_file_get_contents(file_of(error), &contents, NULL, NULL);
    const char *subject = text_at(contents, error);
    if (g_str_equal(json_text_in(error, "option"), "-Wfinal-macro")) {
        g_autofree char *name = word_at(subject);
        return g_strdup_printf("%s is set by the case or by -D, and this line would undo that: put it under #ifndef %s",
                               name, name);
    }
    if (cJSON_IsTrue(json_member(error, "is_fatal")) && (*subject == '"' || *subject == '<')) {
        g_autofree char *header = g_strndup(subject + 1, strcspn(subject + 1, "\">\n"));
        return lacking_header(header);
    }
    return NULL;
}

// The compiler calls a missing name undeclared. The user needs to hear why it is missing. NULL if we do not know.
static char *describe_name(const build_job *job, const compiled_text *compiled, const cJSON *error)
{
    g_autofree char *name = word_at(text_at(compiled->text, error));
    int use = undeclared_token(compiled->tokens, error, name);
    if (use == NO_TOKEN) {
        return NULL;
    }
    if (job->kind != BUILD_HOST_STEP && g_str_has_prefix(name, "asc_")) {
        return describe_missing_call(job->source->architecture, name);
    }
    char *cause = lacking_name(name);
    if (cause) {
        return cause;
    }
    if (token_is(compiled->tokens, use - 1, "::") && token_is(compiled->tokens, use - 2, "AscendC")) {
        return g_strdup_printf("AscendC::%s is not among the names of arch 2201 that aicsim has in the headers that "
                               "this file includes",
                               name);
    }
    return NULL;
}

// A place in our headers would tell the user nothing, so such a note has none.
static void append_notes(GString *text, const build_job *job, const cJSON *error)
{
    int count = 0;
    for (const cJSON *note = json_first(json_member(error, "notes")); note && count < MOST_NOTES; note = note->next) {
        bool is_ours = folders_path_within_any(file_of(note), job->header_folders) ||
                       folders_path_within(file_of(note), job->folder) || !g_path_is_absolute(file_of(note));
        if (append_once(text, is_ours ? NULL : note, "note", json_text_in(note, "text"))) {
            count++;
        }
    }
}

static bool is_static_assertion(const token_list *tokens, const cJSON *error)
{
    int line = line_of(error);
    for (int i = 0; i < tokens->count; i++) {
        const token *next = &tokens->tokens[i];
        if (next->line == line && token_is_any(tokens, next->parent - 1, WORDS("static_assert", "_Static_assert")) &&
            g_str_equal(next->file, file_of(error))) {
            return true;
        }
    }
    return false;
}

static void append_error(GString *text, const build_job *job, const compiled_text *compiled, const cJSON *error,
                         const cJSON *place)
{
    if (!append_once(text, place, "error", json_text_in(error, "text"))) {
        return;
    }
    append_source(text, file_of(place), line_of(place));
    g_autofree char *cause = compiled ? describe_name(job, compiled, error) : describe_directive(error);
    if (cause) {
        append_once(text, NULL, "note", cause);
    } else if (place == error) {
        append_notes(text, job, error);
    } else if (!folders_path_within_any(file_of(error), job->header_folders)) {
        append_once(text, error, "note", "the error arises here");
    }
}

char *explain_errors(const build_job *job, const compiled_text *compiled, const cJSON *errors)
{
    g_autoptr(GString) text = g_string_new(NULL);
    // Once a library has refused a call, whatever else fails inside that call only repeats the refusal.
    g_autoptr(GHashTable) refused_lines = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (const cJSON *error = json_first(errors); error; error = error->next) {
        const cJSON *place = own_place(job, error);
        g_autofree char *line = g_strdup_printf("%s:%d", file_of(place), line_of(place));
        if (!*file_of(error) || (place != error && g_hash_table_contains(refused_lines, line))) {
            continue;
        }
        append_error(text, job, compiled, error, place);
        if (compiled && is_static_assertion(compiled->tokens, error)) {
            g_hash_table_add(refused_lines, g_steal_pointer(&line));
        }
    }
    return g_strchomp(g_utf8_make_valid(text->str, -1));
}
