// Reads the declarations of the C++ headers and of the C library with libclang.
#include "isa/reference/calls.h"
#include "isa/reference/texts.h"

#include <clang-c/Index.h>
#include <string.h>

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
static const char library_text[] = "#include \"lib/tpipe.h\"\n"
                                   "#include \"lib/rows.h\"\n"
                                   "#include \"lib/row_copies.h\"\n"
                                   "#include \"lib/ring.h\"\n"
                                   "#include \"lib/tiling_data.h\"\n"
                                   "#include \"lib/matmul_batch.h\"\n";
static const char host_library_text[] = "#include \"lib/matmul_bound.h\"\n"
                                        "#include \"lib/matmul_fields.h\"\n"
                                        "#include \"lib/matmul_planner.h\"\n"
                                        "#include \"lib/row_tiling.h\"\n";

typedef struct {
    GPtrArray *calls;
    const char *prefix;
    GHashTable *declared, *public_names;
} reading;

static char *take_text(CXString string)
{
    char *text = g_strdup(clang_getCString(string));
    clang_disposeString(string);
    return text;
}

static char *name_of(CXCursor cursor)
{
    return take_text(clang_getCursorSpelling(cursor));
}

static bool is_class(CXCursor cursor)
{
    return cursor.kind == CXCursor_StructDecl || cursor.kind == CXCursor_ClassDecl ||
           cursor.kind == CXCursor_UnionDecl || cursor.kind == CXCursor_ClassTemplate;
}

static bool is_function(CXCursor cursor)
{
    return cursor.kind == CXCursor_FunctionDecl || cursor.kind == CXCursor_FunctionTemplate ||
           cursor.kind == CXCursor_CXXMethod;
}

static bool is_hidden(CXCursor cursor)
{
    enum CX_CXXAccessSpecifier access = clang_getCXXAccessSpecifier(cursor);
    return access == CX_CXXPrivate || access == CX_CXXProtected;
}

static char *replaced(const char *text, const char *pattern, const char *replacement)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
    return g_regex_replace(regex, text, -1, 0, replacement, 0, NULL);
}

static char *without(const char *text, const char *pattern)
{
    return replaced(text, pattern, "");
}

// The text of the cursor's file, from the cursor on. `size_bytes` gets how much of it is the cursor's.
static const char *source_at(CXCursor cursor, size_t *size_bytes)
{
    CXSourceRange extent = clang_getCursorExtent(cursor);
    CXFile file = NULL;
    unsigned start_offset = 0;
    unsigned end_offset = 0;
    clang_getExpansionLocation(clang_getRangeStart(extent), &file, NULL, NULL, &start_offset);
    clang_getExpansionLocation(clang_getRangeEnd(extent), NULL, NULL, NULL, &end_offset);
    *size_bytes = end_offset - start_offset;
    return clang_getFileContents(clang_Cursor_getTranslationUnit(cursor), file, NULL) + start_offset;
}

// Leaves out what a caller never writes: namespaces, bases, the template parameters that only choose an overload, and
// the type that takes both spellings of a mask.
static char *printed(CXCursor cursor)
{
    CXPrintingPolicy policy = clang_getCursorPrintingPolicy(cursor);
    clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_TerseOutput, true);
    clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_PolishForDeclaration, true);
    g_autofree char *text = take_text(clang_getCursorPrettyPrinted(cursor, policy));
    clang_PrintingPolicy_dispose(policy);
    g_autofree char *plain =
        without(text, "\\binline |\\b(aicsim|AscendC|vector|mm)::|( : (public )?\\S.*)?(?<!=) \\{\\}$"
                      "|, class = typename \\w+::aicsim_\\w+"
                      "|, (class = )?[\\w:]*(enable_if|\\bif_)\\w*(?<brackets><(?:[^<>]|(?&brackets))*>)( = \\w+)?");
    return replaced(plain, "\\blane_mask\\b", "uint64_t");
}

static gboolean append_field_name(const GMatchInfo *match, GString *out, void *initialisers)
{
    g_autofree char *parameter = g_match_info_fetch(match, 0);
    g_autofree char *pattern = g_strdup_printf("(?s)^.*?[:,]\\s+([a-z][a-zA-Z0-9]*)[({]%s[)\\[].*|.+", parameter);
    g_autofree char *field = replaced(initialisers, pattern, "\\1");
    g_string_append(out, *field ? field : parameter);
    return false;
}

// Each parameter is named after the field that it sets, since the fields are what a page explains.
static char *printed_constructor(CXCursor cursor)
{
    size_t size_bytes = 0;
    const char *source = source_at(cursor, &size_bytes);
    g_autofree char *head = g_strndup(source, strcspn(source, ";"));
    g_autofree char *initialisers = without(head, "(?s)\\{\n.*");
    g_autofree char *full = printed(cursor);
    g_autofree char *text = replaced(full, "^([\\w ]+)<[^(]*>\\(", "\\1(");
    g_autoptr(GRegex) parameter = g_regex_new("(?<=[ &*])\\w+(?=[,)\\[]| =)", 0, 0, NULL);
    return g_regex_replace_eval(parameter, text, -1, 0, 0, append_field_name, initialisers, NULL);
}

static enum CXChildVisitResult add_parameter(CXCursor cursor, G_GNUC_UNUSED CXCursor parent, CXClientData self)
{
    if (cursor.kind == CXCursor_ParmDecl || cursor.kind == CXCursor_NonTypeTemplateParameter) {
        g_autofree char *name = name_of(cursor);
        call_add_parameter(self, name);
    }
    return CXChildVisit_Continue;
}

typedef struct {
    call *call;
    GString *text;
} class_reading;

// A class is shown with its fields and constructors. Its other members have entries of their own.
static enum CXChildVisitResult add_field(CXCursor cursor, CXCursor parent, CXClientData data)
{
    class_reading *self = data;
    if (clang_Cursor_isAnonymousRecordDecl(cursor)) {
        return CXChildVisit_Recurse;
    }
    g_autofree char *name = name_of(cursor);
    bool is_field = cursor.kind == CXCursor_FieldDecl && !g_str_has_suffix(name, "_");
    if (!is_hidden(cursor) && (is_field || cursor.kind == CXCursor_Constructor)) {
        bool sets_public_fields = !is_field && parent.kind != CXCursor_ClassDecl;
        g_autofree char *text = sets_public_fields ? printed_constructor(cursor) : printed(cursor);
        const char *remark = parent.kind == CXCursor_UnionDecl ? " // in a union" : "";
        g_string_append_printf(self->text, "\n    %s;%s", text, remark);
    }
    if (is_field) {
        call_add_parameter(self->call, name);
    }
    return add_parameter(cursor, parent, self->call);
}

static void add_class(call *self, CXCursor cursor)
{
    g_autofree char *head = printed(cursor);
    g_autoptr(GString) members = g_string_new(NULL);
    clang_visitChildren(cursor, add_field, &(class_reading){self, members});
    g_autofree char *text =
        members->len ? g_strdup_printf("%s {%s\n};", head, members->str) : g_strconcat(head, ";", NULL);
    texts_add_once(self->declarations, text);
}

static enum CXChildVisitResult add_enumerator(CXCursor cursor, G_GNUC_UNUSED CXCursor parent, CXClientData names)
{
    if (cursor.kind == CXCursor_EnumConstantDecl) {
        g_ptr_array_add(names, name_of(cursor));
    }
    return CXChildVisit_Continue;
}

static void add_enumeration(call *self, CXCursor cursor)
{
    g_autoptr(GPtrArray) names = texts_new();
    clang_visitChildren(cursor, add_enumerator, names);
    g_autofree char *list = texts_join(names, ", ");
    const char *kind = clang_EnumDecl_isScoped(cursor) ? "enum class" : "enum";
    g_autofree char *text = g_strdup_printf("%s %s { %s };", kind, self->name, list);
    texts_add_once(self->declarations, text);
}

// The class that a user knows a member by, which is not the base that declares it.
static const char *public_class(const char *name)
{
    static const char *const known_as[][2] = {{"setters", "Matmul"},
                                              {"local_object", "MatmulImpl"},
                                              {"remote_object", "MatmulClient"},
                                              {"MatmulTilingOfCores", "MultiCoreMatmulTiling"}};
    for (size_t i = 0; i < G_N_ELEMENTS(known_as); i++) {
        if (g_str_equal(name, known_as[i][0])) {
            return known_as[i][1];
        }
    }
    return name;
}

static void add_function(call *self, CXCursor cursor, const char *name, const char *full_name)
{
    g_autofree char *head = printed(cursor);
    g_autofree char *escaped = g_regex_escape_string(name, -1);
    g_autofree char *pattern = g_strdup_printf("(?<=[ &*])%s(?=\\()", escaped);
    g_autofree char *named = replaced(head, pattern, full_name);
    g_autofree char *text = g_strconcat(named, ";", NULL);
    texts_add_once(self->declarations, text);
    clang_visitChildren(cursor, add_parameter, self);
}

static void add_declaration(const reading *self, CXCursor cursor, CXCursor parent)
{
    g_autofree char *name = name_of(cursor);
    g_autofree char *scope = name_of(parent);
    g_autofree char *full_name = is_class(parent) ? g_strconcat(public_class(scope), "::", name, NULL) : g_strdup(name);
    g_autofree char *key = g_strconcat(self->prefix, full_name, NULL);
    if (is_function(cursor)) {
        add_function(calls_find_or_add(self->calls, key), cursor, name, full_name);
    } else if (is_class(cursor) && clang_isCursorDefinition(cursor)) {
        add_class(calls_find_or_add(self->calls, key), cursor);
    } else if (cursor.kind == CXCursor_EnumDecl) {
        add_enumeration(calls_find_or_add(self->calls, key), cursor);
    }
}

// The C++ headers include the C library, which has some of the vendor's names for types of its own.
static bool is_in_library(CXCursor cursor)
{
    CXFile file = NULL;
    clang_getExpansionLocation(clang_getCursorLocation(cursor), &file, NULL, NULL, NULL);
    g_autofree char *path = take_text(clang_getFileName(file));
    return path && g_str_has_prefix(path, "kernels/lib/");
}

static enum CXChildVisitResult read_cpp(CXCursor cursor, CXCursor parent, CXClientData data)
{
    const reading *self = data;
    bool is_name = clang_isDeclaration(cursor.kind) || cursor.kind == CXCursor_MacroDefinition;
    if (!is_name || cursor.kind == CXCursor_ParmDecl || cursor.kind == CXCursor_TemplateTypeParameter ||
        clang_Location_isInSystemHeader(clang_getCursorLocation(cursor))) {
        return CXChildVisit_Continue;
    }
    char *name = name_of(cursor);
    g_autofree char *scope = name_of(parent);
    if (g_str_equal(scope, "AscendC") && g_ascii_isupper(*name)) {
        g_hash_table_add(self->public_names, g_strdup(name));
    }
    // The vendor's names start with a capital, and ours do not.
    bool is_vendors = g_ascii_isupper(*name) || g_str_has_prefix(name, "operator");
    if (is_vendors && !is_hidden(cursor) && !is_in_library(cursor)) {
        add_declaration(self, cursor, parent);
    }
    g_hash_table_add(self->declared, name);
    return CXChildVisit_Recurse;
}

static char *source_of(CXCursor cursor)
{
    size_t size_bytes = 0;
    const char *source = source_at(cursor, &size_bytes);
    return g_strndup(source, size_bytes);
}

// The C library is shown as it is written, with its comments.
static enum CXChildVisitResult read_library(CXCursor cursor, G_GNUC_UNUSED CXCursor parent, CXClientData data)
{
    const reading *self = data;
    if (cursor.kind != CXCursor_FunctionDecl && cursor.kind != CXCursor_TypedefDecl) {
        return CXChildVisit_Continue;
    }
    g_autofree char *name = name_of(cursor);
    g_autofree char *key = g_strconcat(self->prefix, name, NULL);
    g_autofree char *comment = take_text(clang_Cursor_getRawCommentText(cursor));
    g_autofree char *source = source_of(cursor);
    bool is_type = cursor.kind == CXCursor_TypedefDecl;
    g_autofree char *plain =
        is_type ? g_strdup(source) : without(source, "\\b(static|__aicore__|inline|LIB_SHARED) |\\n +(?= )");
    g_autofree char *text = g_strconcat(comment ? comment : "", comment ? "\n" : "", plain, ";", NULL);
    texts_add_once(calls_find_or_add(self->calls, key)->declarations, text);
    return CXChildVisit_Continue;
}

static bool read_unit(const char *file_name, const char *text, const char *options, CXCursorVisitor read, reading *self)
{
    g_auto(GStrv) words = g_strsplit(options, "\n", -1);
    CXIndex index = clang_createIndex(false, true);
    struct CXUnsavedFile file = {file_name, text, strlen(text)};
    CXTranslationUnit unit = clang_parseTranslationUnit(
        index, file_name, (const char *const *)words, (int)g_strv_length(words), &file, 1,
        CXTranslationUnit_DetailedPreprocessingRecord | CXTranslationUnit_SkipFunctionBodies);
    bool is_sound = unit && clang_getNumDiagnostics(unit) == 0;
    if (is_sound) {
        clang_visitChildren(clang_getTranslationUnitCursor(unit), read, self);
    }
    clang_disposeTranslationUnit(unit);
    clang_disposeIndex(index);
    return is_sound;
}

#define COMMON_OPTIONS "-w\n-Iisa/include\n-Ikernels\n-Isim/include\n"

bool calls_add_headers(GPtrArray *calls, const char *generated_folder, GHashTable *declared, GHashTable *public_names)
{
    g_autofree char *core =
        g_strconcat(COMMON_OPTIONS "-D__CCE_AICORE__=220\n-D__DAV_VEC__\n-I", generated_folder, NULL);
    g_autofree char *kernel_options = g_strconcat(core, "\n-std=gnu++17", NULL);
    g_autofree char *library_options = g_strconcat(core, "\n-fparse-all-comments", NULL);
    reading library = {calls, "lib:", NULL, NULL};
    return read_unit("kernel.cpp", kernel_text, kernel_options, read_cpp,
                     &(reading){calls, "", declared, public_names}) &&
           read_unit("host.cpp", host_text, "-Isim/include/cann\n" COMMON_OPTIONS "-std=gnu++17", read_cpp,
                     &(reading){calls, "host:", declared, public_names}) &&
           read_unit("library.c", library_text, library_options, read_library, &library) &&
           read_unit("host_library.c", host_library_text, library_options, read_library, &library);
}
