#include "isa/header/cpp_coverage.h"

#include <clang-c/Index.h>
#include <glib.h>
#include <stdio.h>
#include <string.h>

enum { LINE_COLUMNS = 120 };

static const char kernel_text[] = "#define TILING_KEY_VAR 0\n"
                                  "#include \"intrinsics/builtins.h\"\n"
                                  "#include \"kernel_operator.h\"\n"
                                  "#include \"lib/matmul_intf.h\"\n"
                                  "#include \"tikicpulib.h\"\n"
                                  "#include \"ascendc/host_api/tiling/template_argument.h\"\n";
static const char host_text[] = "#include \"register/op_def_registry.h\"\n"
                                "#include \"tiling/context/context_builder.h\"\n"
                                "#include \"tiling/template_argument.h\"\n"
                                "#include \"tiling/tiling_api.h\"\n";

typedef struct {
    GHashTable *declared; // every name, members and macros too
    GHashTable *unlisted; // those of namespace AscendC that no group has shown yet
} names;

static char *name_of(CXCursor cursor)
{
    CXString spelling = clang_getCursorSpelling(cursor);
    char *name = g_strdup(clang_getCString(spelling));
    clang_disposeString(spelling);
    return name;
}

static enum CXChildVisitResult collect(CXCursor cursor, CXCursor parent, CXClientData data)
{
    names *found = data;
    bool is_name = clang_isDeclaration(cursor.kind) || cursor.kind == CXCursor_MacroDefinition;
    if (!is_name || cursor.kind == CXCursor_ParmDecl || cursor.kind == CXCursor_TemplateTypeParameter ||
        clang_Location_isInSystemHeader(clang_getCursorLocation(cursor))) {
        return CXChildVisit_Continue;
    }
    char *name = name_of(cursor);
    g_autofree char *scope = name_of(clang_getCursorSemanticParent(cursor));
    if (parent.kind == CXCursor_Namespace && g_str_equal(scope, "AscendC") && g_ascii_isupper(*name)) {
        g_hash_table_add(found->unlisted, g_strdup(name));
    }
    g_hash_table_add(found->declared, name);
    return CXChildVisit_Recurse;
}

static bool read_headers(const char *text, const char *const *options, int option_count, names *found)
{
    CXIndex index = clang_createIndex(false, true);
    struct CXUnsavedFile file = {"headers.cpp", text, strlen(text)};
    CXTranslationUnit unit = clang_parseTranslationUnit(index, file.Filename, options, option_count, &file, 1,
                                                        CXTranslationUnit_DetailedPreprocessingRecord |
                                                            CXTranslationUnit_SkipFunctionBodies);
    bool is_sound = unit && clang_getNumDiagnostics(unit) == 0;
    if (is_sound) {
        clang_visitChildren(clang_getTranslationUnitCursor(unit), collect, found);
    }
    clang_disposeTranslationUnit(unit);
    clang_disposeIndex(index);
    return is_sound;
}

static void print_list(const char *heading, const GList *list)
{
    if (!list) {
        return;
    }
    int column = printf("\n%s", heading);
    for (; list; list = list->next) {
        if (column + strlen(list->data) + strlen(" ``,") > LINE_COLUMNS) {
            column = printf("\n");
        } else {
            column += printf(" ");
        }
        column += printf("`%s`%s", (const char *)list->data, list->next ? "," : "\n");
    }
}

// A group is a title on its first line, and then names.
static void print_group(const char *group, names *found)
{
    int title_length = (int)strcspn(group, "\n");
    g_auto(GStrv) words = g_strsplit_set(group + title_length, " \n", -1);
    g_autoptr(GList) present = NULL, missing = NULL;
    for (char **word = words; *word; word++) {
        if (**word) {
            GList **list = g_hash_table_contains(found->declared, *word) ? &present : &missing;
            *list = g_list_append(*list, *word);
            g_hash_table_remove(found->unlisted, *word);
        }
    }
    printf("\n### %.*s\n", title_length, group);
    print_list("**Missing:**", missing);
    print_list("**Present:**", present);
}

bool print_cpp_coverage(const char *generated_folder)
{
    g_autofree char *listed = NULL;
    if (!g_file_get_contents("isa/header/cpp_names.txt", &listed, NULL, NULL)) {
        g_printerr("run this in the top folder of the source\n");
        return false;
    }
    g_autoptr(GHashTable) declared = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) unlisted = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    names found = {declared, unlisted};
    const char *kernel_options[] = {"-std=gnu++17",  "-w", "-Iisa/include",  "-Ikernels",
                                    "-Isim/include", "-I", generated_folder, "-D__CCE_AICORE__=220",
                                    "-D__DAV_VEC__"};
    const char *host_options[] = {"-std=gnu++17",  "-w",        "-Isim/include/cann",
                                  "-Isim/include", "-Ikernels", "-Iisa/include"};
    if (!read_headers(kernel_text, kernel_options, G_N_ELEMENTS(kernel_options), &found) ||
        !read_headers(host_text, host_options, G_N_ELEMENTS(host_options), &found)) {
        return false;
    }
    printf("\n## C++ names\n\n"
           "The functions that the vendor documents for arch 2201, and the types, constants and macros that public "
           "kernels "
           "use.\nA name is present if our headers declare it, as a member too. A missing one is a compile error at "
           "the line "
           "that uses it.\n");
    g_auto(GStrv) groups = g_strsplit(listed, "# ", -1);
    for (char **group = groups + 1; *group; group++) {
        print_group(*group, &found);
    }
    g_autoptr(GList) rest = g_list_sort(g_hash_table_get_keys(unlisted), (GCompareFunc)strcmp);
    printf("\n### The rest of namespace AscendC\n");
    print_list("**Present:**", rest);
    return true;
}
