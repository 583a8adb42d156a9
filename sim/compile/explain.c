#include "sim/compile/explain.h"

#include "isa/table.h"
#include "sim/base/names.h"
#include "sim/base/text.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

// One line of the compiler's: "FILE:LINE: TEXT", or any other text.
typedef struct {
    char *file;
    int line;
    char *text;
    bool in_header;
} remark;

static void clear_remark(void *element)
{
    g_free(((remark *)element)->file);
    g_free(((remark *)element)->text);
}

static GArray *read_remarks(const char *said, const char *const *header_folders)
{
    GArray *remarks = g_array_new(FALSE, FALSE, sizeof(remark));
    g_array_set_clear_func(remarks, clear_remark);
    g_auto(GStrv) lines = g_strsplit(said, "\n", -1);
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) parts = g_regex_split_simple("^(/.*?):(\\d+): ", *line, 0, 0);
        remark next = g_strv_length(parts) >= 4 ? (remark){g_strdup(parts[1]), (int)g_ascii_strtoll(parts[2], NULL, 10),
                                                           g_strdup(parts[3]), false}
                                                : (remark){.text = g_strdup(*line)};
        for (const char *const *folder = header_folders; *folder; folder++) {
            next.in_header |= strstr(*line, *folder) != NULL;
        }
        g_array_append_val(remarks, next);
    }
    return remarks;
}

static bool is_error(const remark *said)
{
    return said->file && (g_str_has_prefix(said->text, "error: ") || g_str_has_prefix(said->text, "fatal error: "));
}

// gcc names the user's call ahead of an error in a template, and clang after it.
static const remark *find_call(const GArray *remarks, guint error)
{
    const remark *all = (const remark *)remarks->data;
    for (guint i = error + 1; i < remarks->len && !is_error(&all[i]); i++) {
        if (all[i].file && !all[i].in_header && g_str_has_suffix(all[i].text, "requested here")) {
            return &all[i];
        }
    }
    const remark *call = NULL;
    for (guint i = error; i-- > 0 && !strstr(all[i].text, "In instantiation of");) {
        call = all[i].file && !all[i].in_header && strstr(all[i].text, "required from") ? &all[i] : call;
    }
    return call;
}

static void append_source(GString *text, const remark *place)
{
    g_auto(GStrv) lines = text_read_lines(place->file);
    if (place->line >= 1 && (guint)place->line <= g_strv_length(lines)) {
        g_string_append_printf(text, "%8d | %s\n", place->line, g_strchug(lines[place->line - 1]));
    }
}

// A compiler calls a missing name undeclared. The user needs to hear why it is missing.
#define MISSING(name)                                                                                                  \
    "(?|(?:declaration of function|undeclared function|undeclared identifier|no arguments to|unknown type name|"       \
    "undefined reference to) [`'](" name ")|'(" name ")' (?:was not declared|does not name a type|has not been))"

static void append_missing_call(GString *text, const char *said)
{
    g_autoptr(GRegex) pattern = g_regex_new(MISSING("asc_\\w+"), 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(pattern, said, 0, &match)) {
        return;
    }
    g_autofree char *name = g_match_info_fetch(match, 1);
    g_autoptr(GPtrArray) calls = g_ptr_array_new_with_free_func(g_free);
    for (size_t number = 0; number < isa_form_count(); number++) {
        const isa_form *form = isa_form_at(number);
        g_ptr_array_add(calls, g_strdup(form->name));
        if (form->has_sync_twin) {
            g_ptr_array_add(calls, g_strconcat(form->name, "_sync", NULL));
        }
    }
    g_ptr_array_add(calls, NULL);
    const char *nearest = name_nearest((const char *const *)calls->pdata, name);
    if (g_strcmp0(nearest, name) == 0) {
        g_string_append_printf(text, "%s needs #include \"c_api/asc_simd.h\"\n", name);
    } else {
        g_string_append_printf(text, "%s is not among the calls of arch 2201 that aicsim has: %s%s\n", name,
                               nearest ? "the nearest is " : "docs/coverage.md lists them", nearest ? nearest : "");
    }
}

static void append_cause(GString *text, const char *said)
{
    static const struct {
        const char *pattern, *cause;
    } causes[] = {
        {MISSING("acl(?:rt|nn|mdl|op|prof|[A-Z])\\w+|ACL_\\w+"),
         "\\1 is not in the part of the ACL runtime that aicsim has: docs/exec.md lists it"},
        {"'(\\w+)' (?:is not a member of|in namespace) 'AscendC'|named '(\\w+)' in namespace 'AscendC'",
         "AscendC::\\1\\2 belongs to the C++ tensor API, and aicsim runs the C API of c_api/asc_simd.h"},
        {"'(__sim[dt]_(?:vf|callee)__)'", "\\1 belongs to arch 3510 (Ascend 950), and aicsim runs arch 2201"},
        {"attempt to use (?:a )?poisoned",
         "aicsim builds a kernel once for both kinds of core: test with `if ASCEND_IS_AIC` or `if ASCEND_IS_AIV`"},
        {"reference to `aicsim_array_of_varying_length'", "the length of an on-chip array must be a constant"},
        {"undefined reference to `main'", "a whole program needs a main: a kernel alone runs from a case file"},
        {"cannot execute 'cc1plus'", "C++ needs g++: install it, or name clang in AICSIM_CC"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(causes); i++) {
        g_autoptr(GRegex) pattern = g_regex_new(causes[i].pattern, 0, 0, NULL);
        g_autoptr(GMatchInfo) match = NULL;
        if (g_regex_match(pattern, said, 0, &match)) {
            g_autofree char *cause = g_match_info_expand_references(match, causes[i].cause, NULL);
            g_string_append_printf(text, "%s\n", cause);
        }
    }
}

static bool is_chatter(const remark *said)
{
    return g_regex_match_simple("^(In file included| +) from |^note: each undeclared|some warnings being treated",
                                said->text, 0, 0);
}

// One slip can draw the same words many times from the macros of one line.
static void append_once(GString *text, const remark *place, const char *words, bool with_source)
{
    g_autofree char *line = g_strdup_printf("%s:%d: %s\n", place->file, place->line, words);
    if (!strstr(text->str, line)) {
        g_string_append(text, line);
        if (with_source) {
            append_source(text, place);
        }
    }
}

char *explain_compile_error(const char *said, const char *const *header_folders)
{
    GString *text = g_string_new(NULL);
    append_missing_call(text, said);
    append_cause(text, said);
    g_autoptr(GArray) remarks = read_remarks(said, header_folders);
    bool after_error = false; // warnings then mostly follow from the error
    for (guint i = 0; i < remarks->len; i++) {
        const remark *next = &g_array_index(remarks, remark, i);
        if (is_error(next)) {
            const remark *call = next->in_header ? find_call(remarks, i) : NULL;
            append_once(text, call ? call : next, next->text, true);
            after_error = true;
        } else if (next->in_header || is_chatter(next) || (after_error && g_str_has_prefix(next->text, "warning: "))) {
            continue;
        } else if (next->file) {
            append_once(text, next, next->text, false);
        } else {
            g_string_append_printf(text, "%s\n", next->text);
        }
    }
    return g_strchomp(g_string_free(text, FALSE));
}
