// Copies a bundled operator that is made to start from into a new folder.
#include "sim/base/json.h"
#include "sim/base/text.h"
#include "sim/cli/options.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <stdio.h>

typedef struct {
    const char *name, *operator_name, *kernel, *about;
} kernel_template;

static const kernel_template templates[] = {
    {"c", "starter", "kernel.c", "y = factor * x, tiled and double-buffered"},
    {"cpp", "starter", "kernel.cpp", "y = factor * x, with tensors and queues"},
    {"cube", "starter_cube", "kernel.cpp", "C = A B on the cube, with tensors and queues"},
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

static char *starter_folder(const kernel_template *chosen, char **error)
{
    aicsim_case *starter = aicsim_case_open(chosen->operator_name, error);
    if (!starter) {
        return NULL;
    }
    g_autofree char *text = aicsim_case_json(starter);
    g_autoptr(cJSON) root = cJSON_Parse(text);
    aicsim_case_destroy(starter);
    return g_path_get_dirname(json_text_in(root, "kernel"));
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
    return g_file_set_contents(to, text->str, -1, cause);
}

static void print_next_steps(const char *folder, const kernel_template *chosen, char *case_path)
{
    g_autofree char *word = text_shell_line((char *[]){case_path, NULL});
    printf("Started %s:\n"
           "  %-10s the kernel: %s\n"
           "  case.json  its tensors, arguments and parameters\n"
           "  host.c     the reference that its output is compared with\n\n"
           "Run it, then search for a better tile:\n"
           "  aicsim run %s\n"
           "  aicsim tune %s\n",
           folder, chosen->kernel, chosen->about, word, word);
}

static void print_json(const char *case_path)
{
    g_autoptr(cJSON) root = cJSON_CreateObject();
    cJSON_AddNumberToObject(root, "format", 1);
    cJSON_AddStringToObject(root, "status", "ok");
    cJSON_AddStringToObject(root, "case", case_path);
    g_autofree char *text = json_valid_text(root);
    puts(text);
}

int command_new(int argc, char **argv)
{
    g_autofree char *template_name = NULL;
    const GOptionEntry extra[] = {
        {"template", 0, 0, G_OPTION_ARG_FILENAME, (void *)&template_name,
         "A vector kernel in C or C++, or a cube kernel in C++ (c)", "c|cpp|cube"},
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
        return cli_refuse(&options, "--template takes c, cpp or cube, not \"%s\"", template_name);
    }
    const char *folder = options.operands[0];
    g_autofree char *error = NULL;
    g_autofree char *starter = starter_folder(chosen, &error);
    if (!starter) {
        return cli_refuse(&options, "%s", error);
    }
    if (holds_files(folder)) {
        return cli_refuse(&options, "%s: the folder already exists and is not empty; choose another name", folder);
    }
    if (g_mkdir_with_parents(folder, 0777) != 0) {
        return cli_refuse(&options, "cannot make the folder \"%s\": %s", folder, g_strerror(errno));
    }
    const char *const files[] = {"case.json", chosen->kernel, "host.c"};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autoptr(GError) cause = NULL;
        if (!copy_file(starter, folder, files[i], chosen->kernel, &cause)) {
            return cli_refuse(&options, "%s", cause->message);
        }
    }

    g_autofree char *case_path = g_build_filename(folder, files[0], NULL);
    if (options.json) {
        print_json(case_path);
    } else {
        print_next_steps(folder, chosen, case_path);
    }
    return EXIT_OK;
}
