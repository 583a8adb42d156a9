#include "isa/reference/listing.h"

#include "isa/reference/calls.h"
#include "isa/reference/texts.h"

#include <string.h>

enum { LINE_COLUMNS = 120, MOST_NAMED_TWINS = 3 };

// Breaks a long line after a comma.
static void write_line(GString *out, const char *line)
{
    const char *margin = g_str_has_prefix(line, "//") ? "//      " : "        ";
    const char *comma = NULL;
    while (strlen(line) > LINE_COLUMNS && (comma = g_strrstr_len(line, LINE_COLUMNS - 8, ", "))) {
        g_string_append_printf(out, "%.*s\n%s", (int)(comma - line + 1), line, margin);
        line = comma + 2;
    }
    g_string_append_printf(out, "%s\n", line);
}

// A template that is too long for one line has its parameters on a line of their own.
static void write_code(GString *out, const char *code)
{
    g_autoptr(GRegex) head = g_regex_new("^(?=.{121})(template (<(?:[^<>]|(?2))*>)) ", 0, 0, NULL);
    g_autofree char *text = g_regex_replace(head, code, -1, 0, "\\1\n", 0, NULL);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++) {
        write_line(out, *line);
    }
}

// A declaration with NAME for the name of its call.
static char *nameless(const call *owner, const char *declaration)
{
    GString *text = g_string_new(declaration);
    g_autofree char *name = g_strconcat(" ", call_short_name(owner), "(", NULL);
    g_string_replace(text, name, " NAME(", 1);
    return g_string_free(text, FALSE);
}

// The calls that have this declaration, but for their names.
static GPtrArray *twins_of(const GPtrArray *calls, const char *pattern)
{
    GPtrArray *twins = texts_new();
    for (guint i = 0; i < calls->len; i++) {
        const call *other = calls->pdata[i];
        for (guint j = 0; j < other->declarations->len; j++) {
            g_autofree char *text = nameless(other, other->declarations->pdata[j]);
            if (g_str_equal(text, pattern)) {
                texts_add_once(twins, call_short_name(other));
            }
        }
    }
    return twins;
}

typedef struct {
    GString *out;
    const GPtrArray *calls;
    GPtrArray *written;
    GString *last_twins;
} listing;

// Many calls may differ only in their names. They are then declared once.
static void write_declaration(const listing *self, const call *owner, const char *declaration)
{
    g_autofree char *pattern = nameless(owner, declaration);
    g_autoptr(GPtrArray) twins = twins_of(self->calls, pattern);
    bool is_shared = twins->len > MOST_NAMED_TWINS;
    const char *text = is_shared ? pattern : declaration;
    if (texts_have(self->written, text)) {
        return;
    }
    texts_add_once(self->written, text);
    g_autofree char *names = texts_join(twins, ", ");
    if (is_shared && !g_str_equal(names, self->last_twins->str)) {
        g_autofree char *remark = g_strconcat("// NAME is ", names, NULL);
        write_line(self->out, remark);
        g_string_assign(self->last_twins, names);
    }
    write_code(self->out, text);
}

void listing_write_declarations(GString *out, const GPtrArray *calls)
{
    g_autoptr(GPtrArray) written = texts_new();
    g_autoptr(GString) last_twins = g_string_new(NULL);
    const listing self = {out, calls, written, last_twins};
    g_string_append(out, "\n```cpp\n");
    for (guint i = 0; i < calls->len; i++) {
        const call *owner = calls->pdata[i];
        for (guint j = 0; j < owner->declarations->len; j++) {
            write_declaration(&self, owner, owner->declarations->pdata[j]);
        }
    }
    g_string_append(out, "```\n");
}

// Calls with the same facts share a row.
static char *row_with(const GPtrArray *calls, const char *facts)
{
    g_autoptr(GPtrArray) names = texts_new();
    for (guint i = 0; i < calls->len; i++) {
        const call *row = calls->pdata[i];
        if (g_strcmp0(row->facts, facts) == 0) {
            g_ptr_array_add(names, g_strdup_printf("`%s`%s", row->name, row->has_sync_twin ? " †" : ""));
        }
    }
    g_autofree char *names_text = texts_join(names, ", ");
    return g_strdup_printf("| %s | %s |", names_text, facts);
}

void listing_write_facts(GString *out, const GPtrArray *calls)
{
    g_autoptr(GPtrArray) rows = texts_new();
    for (guint i = 0; i < calls->len; i++) {
        const char *facts = ((const call *)calls->pdata[i])->facts;
        if (facts) {
            g_autofree char *row = row_with(calls, facts);
            texts_add_once(rows, row);
        }
    }
    if (rows->len > 0) {
        g_autofree char *text = texts_join(rows, "\n");
        g_string_append_printf(out, "\n" FACTS_HEADING "%s\n", text);
    }
}
