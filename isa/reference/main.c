// Writes the call reference, docs/calls, from the instruction table, the headers and the words in pages/.
#include "isa/reference/calls.h"
#include "isa/reference/page.h"
#include "isa/reference/texts.h"

#include <stdlib.h>
#include <string.h>

enum { LINE_COLUMNS = 120 };

#define SOURCE_FOLDER "isa/reference/"
#define GENERATED_MARK "<!-- `./dev reference` writes this page from the code and " SOURCE_FOLDER "pages. -->\n"

static const char *const page_names[] = {"tensors", "sync",   "copies",     "vector", "rearranging", "cube",
                                         "matmul",  "scalar", "high-level", "host",   "c-library"};

typedef struct {
    const char *folder;
    GPtrArray *calls;
    GHashTable *declared;
    GHashTable *unlisted; // the names of namespace AscendC that no page has described yet
    GString *index;
} reference;

static void stop_on(const GError *error)
{
    if (error) {
        g_printerr("%s\n", error->message);
        exit(EXIT_FAILURE);
    }
}

static char *read_text(const char *path)
{
    char *text = NULL;
    g_autoptr(GError) error = NULL;
    g_file_get_contents(path, &text, NULL, &error);
    stop_on(error);
    return text;
}

static void save_page(const reference *self, const char *name, const GString *page)
{
    g_autofree char *path = g_strdup_printf("%s/%s.md", self->folder, name);
    g_autoptr(GError) error = NULL;
    g_file_set_contents(path, page->str, -1, &error);
    stop_on(error);
}

static void write_names(GString *out, const GPtrArray *names)
{
    size_t columns = LINE_COLUMNS;
    for (guint i = 0; i < names->len; i++) {
        size_t name_columns = strlen(names->pdata[i]) + strlen(" ``,");
        bool starts_line = columns + name_columns > LINE_COLUMNS;
        columns = (starts_line ? 0 : columns) + name_columns;
        g_string_append_printf(out, "%s`%s`%s", starts_line ? "\n" : " ", (char *)names->pdata[i],
                               i + 1 < names->len ? "," : "\n");
    }
}

static bool write_page(const reference *self, const char *name)
{
    g_autofree char *path = g_strconcat(SOURCE_FOLDER "pages/", name, ".txt", NULL);
    g_autofree char *source = read_text(path);
    g_autoptr(GString) page = g_string_new(GENERATED_MARK);
    g_autoptr(GPtrArray) names = texts_new();
    bool is_sound = page_write(page, source, self->calls, names);
    save_page(self, name, page);

    const char *title = source + strlen("# ");
    g_string_append_printf(self->index, "\n## [%.*s](%s.md)\n", (int)strcspn(title, "\n"), title, name);
    write_names(self->index, names);
    for (guint i = 0; i < names->len; i++) {
        g_hash_table_remove(self->unlisted, names->pdata[i]);
    }
    return is_sound;
}

static bool describes_whole_table(const GPtrArray *calls)
{
    bool is_whole = true;
    for (guint i = 0; i < calls->len; i++) {
        const call *row = calls->pdata[i];
        if (row->facts && !row->is_described) {
            g_printerr("%s needs an entry in a page of " SOURCE_FOLDER "pages\n", row->name);
            is_whole = false;
        }
    }
    return is_whole;
}

static int by_text(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

static void write_unlisted(const reference *self)
{
    g_autoptr(GPtrArray) names = texts_new();
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, self->unlisted);
    for (void *name = NULL; g_hash_table_iter_next(&iterator, &name, NULL);) {
        texts_add_once(names, name);
    }
    g_ptr_array_sort(names, by_text);
    g_string_append(self->index, "\n## The rest of namespace AscendC\n\nThese are declared too.\n");
    write_names(self->index, names);
}

// A group of the vendor's names is a title on its first line, and then the names.
static void write_missing(const reference *self, const char *group)
{
    int title_length = (int)strcspn(group, "\n");
    g_auto(GStrv) words = g_strsplit_set(group + title_length, " \n", -1);
    g_autoptr(GPtrArray) missing = texts_new();
    for (char **word = words; *word; word++) {
        if (**word && !g_hash_table_contains(self->declared, *word)) {
            texts_add_once(missing, *word);
        }
    }
    if (missing->len > 0) {
        g_string_append_printf(self->index, "\n**%.*s:**", title_length, group);
        write_names(self->index, missing);
    }
}

static void finish_index(const reference *self)
{
    write_unlisted(self);
    g_string_append(self->index, "\n## Missing\n\n"
                                 "The vendor documents these for arch 2201, or public kernels use them. Each is a "
                                 "compile error at the line that uses it.\n");
    g_autofree char *listed = read_text(SOURCE_FOLDER "vendor_names.txt");
    g_auto(GStrv) groups = g_strsplit(listed, "# ", -1);
    for (char **group = groups + 1; *group; group++) {
        write_missing(self, *group);
    }
    save_page(self, "README", self->index);
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        g_printerr("Usage, in the top folder of the source: generate-reference GENERATED_HEADERS OUT_FOLDER\n");
        return EXIT_FAILURE;
    }
    g_autoptr(GPtrArray) calls = calls_new();
    g_autoptr(GHashTable) declared = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) unlisted = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *profile = read_text("sim/chip/profiles/families/timing-2201.json");
    calls_add_table(calls, profile);
    if (!calls_add_headers(calls, argv[1], declared, unlisted)) {
        return EXIT_FAILURE;
    }
    g_autofree char *introduction = read_text(SOURCE_FOLDER "pages/index.txt");
    g_autoptr(GString) index = g_string_append(g_string_new(GENERATED_MARK), introduction);
    const reference self = {argv[2], calls, declared, unlisted, index};
    bool is_sound = true;
    for (size_t i = 0; i < G_N_ELEMENTS(page_names); i++) {
        is_sound &= write_page(&self, page_names[i]);
    }
    finish_index(&self);
    return describes_whole_table(calls) && is_sound ? EXIT_SUCCESS : EXIT_FAILURE;
}
