// Copies a bundled operator that is made to start from into a new folder.
#include "aicsim/worker.h"
#include "sim/base/json.h"
#include "sim/base/text.h"
#include "sim/cli/options.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <stdio.h>

enum { MOST_FILES = 5 };

typedef struct {
    const char *path, *about;
} template_file;

typedef struct {
    const char *name, *operator_name;
    template_file files[MOST_FILES]; // the kernel first
} kernel_template;

#define CASE_FILE {"case.json", "its tensors, arguments and parameters"}
#define REFERENCE_FILE {"host.c", "the reference that its output is compared with"}

static const kernel_template templates[] = {
    {"c",
     "starter",
     {{"kernel.c", "the kernel: y = factor * x, tiled and double-buffered"}, CASE_FILE, REFERENCE_FILE}},
    {"cpp",
     "starter",
     {{"kernel.cpp", "the kernel: y = factor * x, with tensors and queues"}, CASE_FILE, REFERENCE_FILE}},
    {"cube",
     "starter_cube",
     {{"kernel.cpp", "the kernel: C = A B on the cube, with tensors and queues"}, CASE_FILE, REFERENCE_FILE}},
    {"project",
     "starter_project",
     {{"op_kernel/axpy.cpp", "the kernel: z = alpha * x + y"},
      {"op_host/axpy.cpp", "its prototype and its tiling function"},
      {"op_host/axpy_tiling.h", "its tiling data"},
      {"tests/test_tiling.cpp", "a unit test of the tiling function"},
      {"case.json", "inputs to try it on, and the tilings to search"}}},
};

static const kernel_template *find_template(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(templates); i++) {
        if (!name || g_str_equal(name, templates[i].name)) {
            return &templates[i];
        }
    }
    return NULL;
}

static cJSON *starter_case(const kernel_template *chosen, char **error)
{
    aicsim_case *starter = aicsim_case_open(chosen->operator_name, error);
    if (!starter) {
        return NULL;
    }
    g_autofree char *text = aicsim_case_json(starter);
    aicsim_case_destroy(starter);
    return cJSON_Parse(text);
}

static char *starter_folder(const cJSON *root)
{
    const char *project = cJSON_GetStringValue(json_member(root, "project"));
    return project ? g_strdup(project) : g_path_get_dirname(json_text_in(root, "kernel"));
}

static bool holds_files(const char *folder)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    return listing && g_dir_read_name(listing);
}

// The two kernels of `starter` share one case, which names the one in C.
static bool copy_file(const char *from_folder, const char *to_folder, const char *name, const char *kernel,
                      GError **cause)
{
    g_autofree char *from = g_build_filename(from_folder, name, NULL);
    g_autofree char *to = g_build_filename(to_folder, name, NULL);
    g_autofree char *contents = NULL, *quoted = g_strdup_printf("\"%s\"", kernel);
    if (!g_file_get_contents(from, &contents, NULL, cause)) {
        return false;
    }
    g_autoptr(GString) text = g_string_new(contents);
    g_string_replace(text, "\"kernel.c\"", quoted, 1);
    g_autofree char *parent = g_path_get_dirname(to);
    g_mkdir_with_parents(parent, 0777); // if that fails, so does the next call
    return g_file_set_contents(to, text->str, -1, cause);
}

static void add_data_flag(cJSON *flags, const char *option, const char *relative_path)
{
    g_autofree char *worker = aicsim_worker_program();
    g_autofree char *beside = g_path_get_dirname(worker);
    g_autofree char *flag = g_strdup_printf("%s%s/aicsim-data/%s", option, beside, relative_path);
    cJSON_AddItemToArray(flags, cJSON_CreateString(flag));
}

// A JSON array is a YAML one too.
static void append_clangd_section(GString *text, const char *condition, const cJSON *flags)
{
    g_autofree char *list = json_valid_line(flags);
    g_string_append_printf(text, "---\nIf:\n  %s: 'host\\.c|op_host/.*|tests/.*'\nCompileFlags:\n  Add: %s\n",
                           condition, list);
}

static bool write_clangd_flags(const char *folder, const cJSON *root, GError **cause)
{
    g_autoptr(cJSON) kernel = cJSON_CreateArray();
    add_data_flag(kernel, "-I", "device");
    add_data_flag(kernel, "-I", "generated");
    add_data_flag(kernel, "-I", "kernels");
    add_data_flag(kernel, "-idirafter", "host/cann");
    add_data_flag(kernel, "-idirafter", "host");
    add_data_flag(kernel, "-include", "device/intrinsics/builtins.h");
    for (const cJSON *name = json_first(json_member(root, "defines")); name; name = name->next) {
        double value = json_number_in(json_member(root, "params"), name->valuestring);
        g_autofree char *flag = g_strdup_printf("-D%s=%.0f", name->valuestring, value);
        cJSON_AddItemToArray(kernel, cJSON_CreateString(flag));
    }
    g_autoptr(cJSON) host = cJSON_CreateArray();
    add_data_flag(host, "-I", "host");
    add_data_flag(host, "-I", "kernels");
    add_data_flag(host, "-idirafter", "host/cann");
    add_data_flag(host, "-idirafter", "device");
    add_data_flag(host, "-idirafter", "generated");

    g_autoptr(GString) text = g_string_new("# Where clangd finds the headers of kernels, and of host code.\n");
    append_clangd_section(text, "PathExclude", kernel);
    append_clangd_section(text, "PathMatch", host);
    g_string_append(text, "---\nIf:\n  PathMatch: '.*\\.cpp'\nCompileFlags:\n  Add: [-std=gnu++17]\n");
    g_autofree char *path = g_build_filename(folder, ".clangd", NULL);
    return g_file_set_contents(path, text->str, -1, cause);
}

static void print_next_steps(const char *folder, const kernel_template *chosen, char *case_path)
{
    g_autofree char *word = text_shell_line((char *[]){case_path, NULL});
    printf("Started %s:\n", folder);
    for (int i = 0; i < MOST_FILES && chosen->files[i].path; i++) {
        printf("  %-22s %s\n", chosen->files[i].path, chosen->files[i].about);
    }
    printf("  %-22s %s\n", ".clangd", "the flags with which an editor understands these files");
    printf("\nRun it, then search for a better tile:\n  aicsim run %s\n  aicsim tune %s\n", word, word);
}

static void print_json(const char *case_path)
{
    g_autoptr(cJSON) root = cJSON_CreateObject();
    cJSON_AddNumberToObject(root, "format", 1);
    cJSON_AddStringToObject(root, "status", "ok");
    cJSON_AddStringToObject(root, "case", case_path);
    cli_print_json(root);
}

int command_new(int argc, char **argv)
{
    g_autofree char *template_name = NULL;
    const GOptionEntry extra[] = {
        {"template", 0, 0, G_OPTION_ARG_FILENAME, (void *)&template_name,
         "A vector kernel in C or C++, a cube kernel, or an operator project (c)", "c|cpp|cube|project"},
        {0},
    };
    const cli_usage usage = {
        .name = "new",
        .operands = "NAME",
        .summary = "Starts a working kernel, its reference and NAME/case.json in a new or empty folder.",
        .extra = extra,
        .min_operands = 1,
        .max_operands = 1,
    };
    g_auto(cli_options) options = {0};
    if (!cli_parse(&usage, argc, argv, &options)) {
        return EXIT_BAD_INPUT;
    }
    const kernel_template *chosen = find_template(template_name);
    if (!chosen) {
        return cli_refuse(&options, "--template takes c, cpp, cube or project, not \"%s\"", template_name);
    }
    const char *folder = options.operands[0];
    g_autofree char *error = NULL;
    g_autoptr(cJSON) root = starter_case(chosen, &error);
    if (!root) {
        return cli_refuse(&options, "%s", error);
    }
    g_autofree char *starter = starter_folder(root);
    if (holds_files(folder)) {
        return cli_refuse(&options, "%s: the folder already exists and is not empty; choose another name", folder);
    }
    if (g_mkdir_with_parents(folder, 0777) != 0) {
        return cli_refuse(&options, "cannot make the folder \"%s\": %s", folder, g_strerror(errno));
    }
    for (int i = 0; i < MOST_FILES && chosen->files[i].path; i++) {
        g_autoptr(GError) cause = NULL;
        if (!copy_file(starter, folder, chosen->files[i].path, chosen->files[0].path, &cause)) {
            return cli_refuse(&options, "%s", cause->message);
        }
    }
    g_autoptr(GError) flags_cause = NULL;
    if (!write_clangd_flags(folder, root, &flags_cause)) {
        return cli_refuse(&options, "%s", flags_cause->message);
    }

    g_autofree char *case_path = g_build_filename(folder, "case.json", NULL);
    if (options.json) {
        print_json(case_path);
    } else {
        print_next_steps(folder, chosen, case_path);
    }
    return EXIT_OK;
}
