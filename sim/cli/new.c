// Copies the bundled operator `starter` into a new folder.
#include "sim/base/json.h"
#include "sim/base/text.h"
#include "sim/cli/options.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <stdio.h>

static const char *const files[] = {"case.json", "kernel.c", "host.c"};

static char *starter_folder(char **error)
{
    aicsim_case *starter = aicsim_case_open("starter", error);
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

static bool copy_file(const char *from_folder, const char *to_folder, const char *name, GError **cause)
{
    g_autofree char *from = g_build_filename(from_folder, name, NULL);
    g_autofree char *to = g_build_filename(to_folder, name, NULL);
    g_autofree char *text = NULL;
    return g_file_get_contents(from, &text, NULL, cause) && g_file_set_contents(to, text, -1, cause);
}

static void print_next_steps(const char *folder, char *case_path)
{
    g_autofree char *word = text_shell_line((char *[]){case_path, NULL});
    printf("Started %s:\n"
           "  kernel.c   the kernel: y = factor * x, tiled and double-buffered\n"
           "  case.json  its tensors, arguments and parameters\n"
           "  host.c     the reference that y is compared with\n\n"
           "Run it, then search for a better tile:\n"
           "  aicsim run %s\n"
           "  aicsim tune %s\n",
           folder, word, word);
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
    static const cli_usage usage = {
        .name = "new",
        .operands = "NAME",
        .summary = "Starts a working kernel, its reference and NAME/case.json in a new or empty folder.",
        .min_operands = 1,
        .max_operands = 1,
    };
    g_auto(cli_options) options = {0};
    if (!cli_parse(&usage, argc, argv, &options)) {
        return EXIT_BAD_INPUT;
    }
    const char *folder = options.operands[0];
    g_autofree char *error = NULL;
    g_autofree char *starter = starter_folder(&error);
    if (!starter) {
        return cli_refuse(&options, "%s", error);
    }
    if (holds_files(folder)) {
        return cli_refuse(&options, "%s: the folder already exists and is not empty; choose another name", folder);
    }
    if (g_mkdir_with_parents(folder, 0777) != 0) {
        return cli_refuse(&options, "cannot make the folder \"%s\": %s", folder, g_strerror(errno));
    }
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autoptr(GError) cause = NULL;
        if (!copy_file(starter, folder, files[i], &cause)) {
            return cli_refuse(&options, "%s", cause->message);
        }
    }

    g_autofree char *case_path = g_build_filename(folder, files[0], NULL);
    if (options.json) {
        print_json(case_path);
    } else {
        print_next_steps(folder, case_path);
    }
    return EXIT_OK;
}
