// Finds an operator's files by what they say, since projects name and nest them in many ways.
#include "sim/base/error.h"
#include "sim/base/names.h"
#include "sim/project/state.h"

enum { MOST_FOLDER_DEPTH = 8 };

#define OPERATOR_PATTERN "\\bOP_ADD\\s*\\(\\s*(\\w+)"
#define REGISTRATION_PATTERN "\\b(?:OP_ADD|(?:DEVICE_)?IMPL_OP\\w*)\\s*\\(\\s*(\\w+)"
// The operator's aclnn interface and its plug-ins for frameworks, which a launch does not need.
#define OTHER_LAYER_PATTERN "#\\s*include\\s*[\"<](?:aclnn|opdev/|register/register\\.h|graph/operator|gtest/)"
#define KIND_PATTERN "\\b(__vector__|__cube__|__mix__\\s*\\([\\d\\s,]*\\))"
#define ENTRY_PATTERN "[^;{}#]*\\b__global__\\b[^;{}]*?\\bvoid\\s+(\\w+)\\s*\\("

static bool is_skipped_folder(const char *name)
{
    static const char *const skipped[] = {"build", "build_out", "out", "test", "tests", "op_api", "framework", NULL};
    return *name == '.' || name_position(skipped, name) >= 0;
}

static void add_files(GPtrArray *paths, const char *folder, const char *suffix_pattern, int depth)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (!g_file_test(path, G_FILE_TEST_IS_DIR)) {
            if (*name != '.' && g_regex_match_simple(suffix_pattern, name, G_REGEX_RAW, 0)) {
                g_ptr_array_add(paths, g_steal_pointer(&path));
            }
        } else if (depth < MOST_FOLDER_DEPTH && !is_skipped_folder(name)) {
            add_files(paths, path, suffix_pattern, depth + 1);
        }
    }
}

static GStrv list_files(const char *folder, const char *suffix_pattern)
{
    GPtrArray *paths = g_ptr_array_new();
    add_files(paths, folder, suffix_pattern, 0);
    return names_sorted(paths);
}

static GStrv list_sources(const char *folder)
{
    return list_files(folder, "\\.(cpp|cc|cxx|asc)$");
}

// Without its comments. Empty if it cannot be read.
static char *read_code(const char *path)
{
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, NULL)) {
        return g_strdup("");
    }
    g_autoptr(GRegex) comment =
        g_regex_new("(\"(?:\\\\.|[^\"\\\\\\n])*+\")|//[^\\n]*|/\\*(?s:.*?)\\*/", G_REGEX_RAW, 0, NULL);
    char *code = g_regex_replace(comment, text, -1, 0, "\\1 ", 0, NULL);
    return code ? code : g_steal_pointer(&text);
}

// One group of each match.
static GStrv find_all(const char *code, const char *pattern, int group)
{
    g_autoptr(GStrvBuilder) found = g_strv_builder_new();
    g_autoptr(GRegex) expression = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(expression, code, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *text = g_match_info_fetch(match, group);
        g_strv_builder_add(found, text);
    }
    return g_strv_builder_end(found);
}

// AddCustom and add_custom are one name.
static bool names_match(const char *first, const char *second)
{
    for (;; first++, second++) {
        first += strspn(first, "_");
        second += strspn(second, "_");
        if (!*first || g_ascii_tolower(*first) != g_ascii_tolower(*second)) {
            return !*first && !*second;
        }
    }
}

// Fills two lists, with each operator's type and the file that defines it.
static void list_operators(const char *folder, GPtrArray *types, GPtrArray *paths)
{
    g_auto(GStrv) sources = list_sources(folder);
    for (char **path = sources; *path; path++) {
        g_autofree char *code = read_code(*path);
        g_auto(GStrv) defined = find_all(code, OPERATOR_PATTERN, 1);
        for (char **type = defined; *type; type++) {
            g_ptr_array_add(types, g_strdup(*type));
            g_ptr_array_add(paths, g_strdup(*path));
        }
    }
}

bool project_is_in(const char *folder)
{
    g_autoptr(GPtrArray) types = g_ptr_array_new_with_free_func(g_free), paths = g_ptr_array_new_with_free_func(g_free);
    list_operators(folder, types, paths);
    return types->len > 0;
}

static bool choose_operator(const char *folder, const char *wanted, char **type, char **path, char **error)
{
    g_autoptr(GPtrArray) types = g_ptr_array_new_null_terminated(1, g_free, true);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_null_terminated(1, g_free, true);
    list_operators(folder, types, paths);
    if (types->len == 0) {
        return fail(error, "%s has no operator: no source file in it says OP_ADD", folder);
    }
    if (!wanted && types->len > 1) {
        g_autofree char *all = g_strjoinv(", ", (char **)types->pdata);
        return fail(error, "it has several operators, so --operator must name one of %s", all);
    }
    for (guint i = 0; i < types->len; i++) {
        if (wanted && !names_match(wanted, types->pdata[i])) {
            continue;
        }
        if (*type) {
            return fail(error, "both %s and %s define %s: give the folder of one", *path, (char *)paths->pdata[i],
                        *type);
        }
        *type = g_strdup(types->pdata[i]);
        *path = g_strdup(paths->pdata[i]);
    }
    return *type || fail_unknown_name(error, "operator", wanted, (const char **)types->pdata);
}

// The two sides lie in op_host and op_kernel, or else together.
static void find_folders(const char *definition_path, project_sources *sources)
{
    const char *host = g_strrstr(definition_path, "/op_host/");
    sources->root = host ? g_strndup(definition_path, host - definition_path) : g_path_get_dirname(definition_path);
    sources->host_folder = g_build_filename(sources->root, host ? "op_host" : NULL, NULL);
    sources->kernel_folder = g_build_filename(sources->root, host ? "op_kernel" : NULL, NULL);
}

static bool is_host_code_of(const char *code, const char *type)
{
    g_auto(GStrv) registered = find_all(code, REGISTRATION_PATTERN, 1);
    if (*registered) {
        return g_strv_contains((const char **)registered, type);
    }
    return !strstr(code, "__global__") && !g_regex_match_simple(OTHER_LAYER_PATTERN, code, G_REGEX_RAW, 0);
}

// The header that declares the template parameters, which some projects include only in their kernel.
static char *find_template_header(const project_sources *sources)
{
    g_auto(GStrv) headers = list_files(sources->kernel_folder, "\\.(h|hpp)$");
    for (char **path = headers; *path; path++) {
        g_autofree char *code = read_code(*path);
        g_auto(GStrv) declared = find_all(code, "\\bASCENDC_TPL_ARGS_DECL\\s*\\(\\s*(\\w+)", 1);
        if (*declared && names_match(*declared, sources->type)) {
            return g_strdup(*path);
        }
    }
    return NULL;
}

static GStrv list_host_code(const project_sources *sources)
{
    g_autoptr(GStrvBuilder) chosen = g_strv_builder_new();
    g_auto(GStrv) paths = list_sources(sources->host_folder);
    bool makes_template_keys = false;
    for (char **path = paths; *path; path++) {
        g_autofree char *code = read_code(*path);
        if (is_host_code_of(code, sources->type)) {
            g_strv_builder_add(chosen, *path);
            makes_template_keys |= strstr(code, "GET_TPL_TILING_KEY") || strstr(code, "ASCENDC_TPL_SEL_PARAM");
        }
    }
    g_autofree char *template_header = makes_template_keys ? NULL : find_template_header(sources);
    if (template_header) {
        g_strv_builder_add(chosen, template_header);
    }
    return g_strv_builder_end(chosen);
}

bool sources_find(const char *folder, const char *type, project_sources *sources, char **error)
{
    g_autofree char *definition_path = NULL;
    if (!choose_operator(folder, type, &sources->type, &definition_path, error)) {
        return false;
    }
    find_folders(definition_path, sources);
    sources->host_paths = list_host_code(sources);
    return true;
}

void sources_clear(project_sources *sources)
{
    g_free(sources->type);
    g_free(sources->root);
    g_free(sources->host_folder);
    g_free(sources->kernel_folder);
    g_strfreev(sources->host_paths);
}

static bool find_entry_in(const char *path, const char *name, project_entry *entry)
{
    g_autofree char *code = read_code(path);
    g_auto(GStrv) names = find_all(code, ENTRY_PATTERN, 1);
    g_auto(GStrv) declarations = find_all(code, ENTRY_PATTERN, 0);
    for (int i = 0; names[i]; i++) {
        if (names_match(names[i], name)) {
            g_auto(GStrv) kinds = find_all(declarations[i], KIND_PATTERN, 1);
            *entry = (project_entry){g_strdup(path), g_strdup(names[i]), g_strdup(*kinds ? *kinds : "")};
            return true;
        }
    }
    return false;
}

bool sources_find_entry(const project_sources *sources, const char *name, project_entry *entry, char **error)
{
    g_auto(GStrv) paths = list_sources(sources->kernel_folder);
    for (char **path = paths; *path; path++) {
        // The vendor's repositories keep the kernel for arch 3510 in a file with this ending.
        if (!g_str_has_suffix(*path, "_apt.cpp") && find_entry_in(*path, name, entry)) {
            return true;
        }
    }
    return fail(error, "no source file in %s has a __global__ function named after %s", sources->kernel_folder, name);
}

void project_entry_clear(project_entry *entry)
{
    g_free(entry->path);
    g_free(entry->name);
    g_free(entry->kind);
}
