#include "sim/compile/macros.h"

#include "sim/base/data.h"
#include "sim/compile/folders.h"

#include <string.h>

typedef enum { UNMET, CLASHES, IS_A_SETTING } macro_use;

// A folder comes before any that holds it, so that a header gets the name under which it is included.
static GStrv our_folders(void)
{
    g_autoptr(GStrvBuilder) folders = g_strv_builder_new();
    for (const char *const *name = WORDS("device", "generated", "host/cann", "host"); *name; name++) {
        g_autofree char *folder = data_path(*name);
        g_strv_builder_add(folders, folder);
    }
    return g_strv_builder_end(folders);
}

// Maps each name to its macro_use.
static GHashTable *users_macros(const token_list *list, char *const *folders)
{
    GHashTable *macros = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < list->definitions->len; i++) {
        const define_line *macro = &g_array_index(list->definitions, define_line, i);
        bool is_reserved = *macro->name == '_' || g_str_has_prefix(macro->name, "AICSIM_");
        if (!is_reserved && !macro->in_system_header && !folders_path_within_any(macro->file, folders)) {
            g_hash_table_insert(macros, (char *)macro->name, GINT_TO_POINTER(UNMET));
        }
    }
    return macros;
}

static char *next_word(char *text)
{
    while (*text && !is_word_byte(*text)) {
        text++;
    }
    return text;
}

// A header asks about a setting, such as ASCENDC_DUMP, or defines it.
static void note_words(GHashTable *macros, char *line)
{
    bool is_condition = g_str_has_prefix(line, "#if") || g_str_has_prefix(line, "#elif");
    bool is_definition = g_str_has_prefix(line, "#define") || g_str_has_prefix(line, "#undef");
    int position = 0;
    for (char *word = next_word(line); *word; word = next_word(word), position++) {
        char *end = word;
        while (is_word_byte(*end)) {
            end++;
        }
        char after = *end;
        *end = '\0';
        void *name = NULL, *use = NULL;
        if (g_hash_table_lookup_extended(macros, word, &name, &use) && GPOINTER_TO_INT(use) != IS_A_SETTING) {
            bool is_setting = is_condition || (is_definition && position == 1);
            g_hash_table_insert(macros, name, GINT_TO_POINTER(is_setting ? IS_A_SETTING : CLASHES));
        }
        *end = after;
        word = end;
    }
}

static void note_header(GHashTable *macros, const char *path)
{
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, NULL)) {
        return;
    }
    char *rest = NULL;
    for (char *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        if (!g_str_has_prefix(line, "//")) {
            note_words(macros, line);
        }
    }
}

static gboolean is_harmless(void *name, void *use, void *unused)
{
    (void)name;
    (void)unused;
    return GPOINTER_TO_INT(use) != CLASHES;
}

static bool write_stand_in(const build_job *job, const char *folder, const char *header, const char *real_path,
                           GHashTable *macros, char **error)
{
    // A macro of the command line is final, which forbids #undef.
    g_autoptr(GString) text = g_string_new("#pragma clang diagnostic push\n"
                                           "#pragma clang diagnostic ignored \"-Wfinal-macro\"\n");
    g_autoptr(GString) restore = g_string_new(NULL);
    g_autofree const char **names = (const char **)g_hash_table_get_keys_as_array(macros, NULL);
    for (const char **name = names; *name; name++) {
        g_string_append_printf(text, "#pragma push_macro(\"%s\")\n#undef %s\n", *name, *name);
        g_string_append_printf(restore, "#pragma pop_macro(\"%s\")\n", *name);
    }
    g_string_append_printf(text, "#pragma clang diagnostic pop\n#include \"%s\"\n%s", real_path, restore->str);
    g_autofree char *path = g_build_filename(folder, header, NULL), *parent = g_path_get_dirname(path);
    g_mkdir_with_parents(parent, 0700);
    return job_write_file(job, path, text->str, text->len, error);
}

static bool source_includes(const source_text *read, const char *header, char *const *folders)
{
    for (guint i = 0; i < read->tokens->includes->len; i++) {
        const include_line *included = &g_array_index(read->tokens->includes, include_line, i);
        if (g_str_equal(included->name, header) &&
            (g_str_equal(included->from_file, read->path) || !folders_path_within_any(included->from_file, folders))) {
            return true;
        }
    }
    return false;
}

bool macros_hide(const build_job *job, const source_text *read, char **folder, char **error)
{
    *folder = NULL;
    const GPtrArray *files = read->tokens->files;
    g_auto(GStrv) folders = our_folders();
    g_autoptr(GHashTable) macros = users_macros(read->tokens, folders);
    for (guint i = 0; i < files->len && g_hash_table_size(macros) > 0; i++) {
        if (folders_path_within_any(files->pdata[i], folders)) {
            note_header(macros, files->pdata[i]);
        }
    }
    g_hash_table_foreach_remove(macros, is_harmless, NULL);
    if (g_hash_table_size(macros) == 0) {
        return true;
    }
    *folder = job_file(job, "stand-ins");
    job_remove(*folder);
    for (guint i = 0; i < files->len; i++) {
        const char *header = folders_path_within_any(files->pdata[i], folders);
        if (header && (g_str_equal(header, BUILTINS_HEADER) || source_includes(read, header, folders)) &&
            !write_stand_in(job, *folder, header, files->pdata[i], macros, error)) {
            return false;
        }
    }
    return true;
}
