#include "isa/reference/page.h"

#include "isa/reference/calls.h"
#include "isa/reference/listing.h"
#include "isa/reference/texts.h"

#include <string.h>

typedef struct {
    char **names;
    char *text;
} meaning;

// One entry, or the text above the first.
typedef struct {
    GString *text;
    GPtrArray *calls;
    GArray *parameters; // copies of those of its calls, which own their texts
    GArray *meanings;
} entry;

static void clear_meaning(void *element)
{
    meaning *self = element;
    g_strfreev(self->names);
    g_free(self->text);
}

static void clear_entry(entry *self)
{
    g_string_free(self->text, TRUE);
    g_ptr_array_unref(self->calls);
    g_array_unref(self->parameters);
    g_array_unref(self->meanings);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(entry, clear_entry)

static bool take_calls(entry *self, const char *pattern, GPtrArray *calls)
{
    guint count_before = self->calls->len;
    bool is_glob = strchr(pattern, '*') != NULL;
    for (guint i = 0; i < calls->len; i++) {
        call *candidate = calls->pdata[i];
        if (g_pattern_match_simple(pattern, candidate->name) && !(is_glob && candidate->is_described)) {
            candidate->is_described = true;
            g_ptr_array_add(self->calls, candidate);
            g_array_append_vals(self->parameters, candidate->parameters->data, candidate->parameters->len);
        }
    }
    if (self->calls->len == count_before) {
        g_printerr("no call is named %s\n", pattern);
    }
    return self->calls->len > count_before;
}

static bool read_line(entry *self, const char *line, GPtrArray *calls)
{
    bool is_sound = true;
    const char *colon = strstr(line, ": ");
    if (g_str_has_prefix(line, "= ")) {
        g_auto(GStrv) patterns = g_strsplit(line + 2, " ", -1);
        for (char **pattern = patterns; *pattern; pattern++) {
            is_sound &= take_calls(self, *pattern, calls);
        }
    } else if (g_str_has_prefix(line, "@ ") && colon) {
        g_autofree char *names = g_strndup(line + 2, colon - line - 2);
        meaning added = {g_strsplit(names, " ", -1), g_strdup(colon + 2)};
        g_array_append_val(self->meanings, added);
    } else {
        g_string_append_printf(self->text, "%s\n", line);
    }
    return is_sound;
}

static bool read_entry(entry *self, const char *source, GPtrArray *calls)
{
    *self = (entry){g_string_new(NULL), g_ptr_array_new(), g_array_new(FALSE, FALSE, sizeof(call_parameter)),
                    g_array_new(FALSE, FALSE, sizeof(meaning))};
    g_array_set_clear_func(self->meanings, clear_meaning);
    g_autoptr(GString) joined = g_string_new(source);
    g_string_replace(joined, "\n  ", " ", 0);
    g_auto(GStrv) lines = g_strsplit(joined->str, "\n", -1);
    bool is_sound = true;
    for (char **line = lines; *line; line++) {
        is_sound &= read_line(self, *line, calls);
    }
    g_strchomp(self->text->str);
    return is_sound;
}

static const meaning *find_meaning(const entry *self, const char *name)
{
    for (guint i = 0; i < self->meanings->len; i++) {
        const meaning *candidate = &g_array_index(self->meanings, meaning, i);
        if (g_strv_contains((const char *const *)candidate->names, name)) {
            return candidate;
        }
    }
    return NULL;
}

static const meaning *meaning_of(const entry *self, const entry *page, const char *name)
{
    const meaning *own = find_meaning(self, name);
    return own ? own : find_meaning(page, name);
}

// Adds the row of all the parameters that have this meaning. Their limits may differ only where the signatures show
// which is whose: by a pointer's memory, or by a number's type.
static bool add_row(GPtrArray *rows, const entry *self, const entry *page, const meaning *wanted)
{
    g_autoptr(GPtrArray) present = texts_new();
    g_autoptr(GPtrArray) limits = texts_new();
    bool has_own_limits = false;
    for (guint i = 0; i < self->parameters->len; i++) {
        const call_parameter *parameter = &g_array_index(self->parameters, call_parameter, i);
        if (meaning_of(self, page, parameter->name) != wanted) {
            continue;
        }
        texts_add_once(present, parameter->name);
        if (parameter->limits) {
            texts_add_once(limits, parameter->limits);
        }
        has_own_limits |= parameter->has_own_limits;
    }
    // The words may count on the order of the names.
    g_autoptr(GPtrArray) names = texts_new();
    for (char **name = wanted->names; *name; name++) {
        if (texts_have(present, *name)) {
            texts_add_once(names, *name);
        }
    }
    g_autofree char *names_text = texts_join(names, "`, `");
    g_autofree char *limits_text = texts_join(limits, "; or ");
    g_autofree char *row = g_strdup_printf("| `%s` | %s | %s%s |", names_text, wanted->text,
                                           limits->len > 1 ? "As declared: " : "", limits_text);
    texts_add_once(rows, row);
    if (has_own_limits && limits->len > 1) {
        g_printerr("the limits of `%s` differ, so they need lines of their own: %s\n", names_text, limits_text);
        return false;
    }
    return true;
}

static bool write_parameters(GString *out, const entry *self, const entry *page)
{
    g_autoptr(GPtrArray) rows = texts_new();
    g_autoptr(GHashTable) added = g_hash_table_new(NULL, NULL);
    bool is_sound = true;
    for (guint i = 0; i < self->parameters->len; i++) {
        const meaning *found = meaning_of(self, page, g_array_index(self->parameters, call_parameter, i).name);
        if (found && g_hash_table_add(added, (void *)found)) {
            is_sound &= add_row(rows, self, page, found);
        }
    }
    if (rows->len > 0) {
        g_autofree char *text = texts_join(rows, "\n");
        g_string_append_printf(out, "\n| Parameter | Meaning | Limits |\n|---|---|---|\n%s\n", text);
    }
    return is_sound;
}

static bool meanings_match_parameters(const entry *self, const entry *page, const char *heading)
{
    bool is_sound = true;
    g_autoptr(GHashTable) used = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < self->parameters->len; i++) {
        const call_parameter *parameter = &g_array_index(self->parameters, call_parameter, i);
        const meaning *found = meaning_of(self, page, parameter->name);
        g_hash_table_add(used, (void *)found);
        if (parameter->needs_meaning && !found) {
            g_printerr("\"%s\" needs a line \"@ %s: its meaning and unit\"\n", heading, parameter->name);
            is_sound = false;
        }
    }
    for (guint i = 0; i < self->meanings->len; i++) {
        const meaning *own = &g_array_index(self->meanings, meaning, i);
        if (!g_hash_table_contains(used, own)) {
            g_printerr("no call of \"%s\" has a parameter %s\n", heading, own->names[0]);
            is_sound = false;
        }
    }
    return is_sound;
}

static void add_names(GPtrArray *names, const entry *self)
{
    for (guint i = 0; i < self->calls->len; i++) {
        texts_add_once(names, call_short_name(self->calls->pdata[i]));
    }
}

bool page_write(GString *out, const char *source, GPtrArray *calls, GPtrArray *names)
{
    g_auto(GStrv) parts = g_strsplit(source, "\n## ", -1);
    g_auto(entry) page;
    bool is_sound = read_entry(&page, parts[0], calls);
    g_string_append_printf(out, "%s\n", page.text->str);
    for (char **part = parts + 1; *part; part++) {
        g_auto(entry) self;
        is_sound &= read_entry(&self, *part, calls);
        g_string_append_printf(out, "\n## %s\n", self.text->str);
        if (self.calls->len > 0) {
            listing_write_declarations(out, self.calls);
        }
        listing_write_facts(out, self.calls);
        is_sound &= write_parameters(out, &self, &page);
        g_autofree char *heading = g_strndup(*part, strcspn(*part, "\n"));
        is_sound &= meanings_match_parameters(&self, &page, heading);
        add_names(names, &self);
    }
    return is_sound;
}
