#include "sim/cli/study_command.h"

#include "sim/base/json.h"
#include "sim/cli/progress.h"
#include "sim/cli/request.h"

#include <stdio.h>
#include <unistd.h>

void study_command_clear(study_command *command)
{
    cli_options_clear(&command->options);
    g_free(command->case_name);
    g_free(command->op_name);
    g_free(command->l2);
    g_free(command->plot_path);
    g_free(command->profile_path);
    g_strfreev(command->settings);
    g_strfreev(command->only);
}

bool study_command_parse(study_command *command, cli_usage usage, int argc, char **argv)
{
    const GOptionArg text = G_OPTION_ARG_FILENAME, texts = G_OPTION_ARG_FILENAME_ARRAY;
    const GOptionEntry shared[] = {
        {"case", 0, 0, text, &command->case_name, "The case of a profiler's folder, and of rows that name none",
         "CASE"},
        {"op-name", 0, 0, text, &command->op_name, "The kernel to take from a profile of several", "PATTERN"},
        {"set", 0, 0, texts, &command->settings, "Set a parameter, unless a row sets it", "KEY=VALUE"},
        {"l2", 0, 0, text, &command->l2, "The state of L2, unless a row gives it (default cold)", "cold|warm"},
        {"only", 0, 0, texts, &command->only,
         "Keep the rows whose id or workload matches, as in 'add*', or those 'held-out'", "PATTERN"},
        {"plot", 0, 0, text, &command->plot_path, "Draw predicted against measured times", "FILE.svg"},
    };
    g_autoptr(GArray) entries = g_array_new(true, true, sizeof(GOptionEntry));
    for (const GOptionEntry *own = usage.extra; own && own->long_name; own++) {
        g_array_append_vals(entries, own, 1);
    }
    g_array_append_vals(entries, shared, G_N_ELEMENTS(shared));
    usage.operands = "[FILE.csv|FOLDER...]";
    usage.max_operands = G_MAXINT;
    usage.groups |= CLI_CHIP | CLI_HOST;
    usage.extra = (const GOptionEntry *)entries->data;
    return cli_parse(&usage, argc, argv, &command->options);
}

// A host step can print, and standard output is for the report.
static void print_aside(void *unused, const char *text)
{
    (void)unused;
    fputs(text, stderr);
}

static void add_texts(cJSON *settings, const char *key, char **texts)
{
    if (texts) {
        cJSON_AddItemToObject(settings, key, cJSON_CreateStringArray((const char **)texts, (int)g_strv_length(texts)));
    }
}

static char *settings_of(const study_command *command)
{
    const cli_options *options = &command->options;
    g_autoptr(cJSON) settings = cJSON_CreateObject();
    add_texts(settings, "paths", options->operands);
    add_texts(settings, "set", command->settings);
    add_texts(settings, "only", command->only);
    const char *texts[][2] = {{"case", command->case_name},      {"op_name", command->op_name},
                              {"chip", options->chip},           {"l2", command->l2},
                              {"plot", command->plot_path},      {"out", options->out},
                              {"profile", command->profile_path}};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        if (texts[i][1]) {
            cJSON_AddStringToObject(settings, texts[i][0], texts[i][1]);
        }
    }
    cJSON_AddNumberToObject(settings, "clock_mhz", options->clock_mhz);
    cJSON_AddNumberToObject(settings, "columns", cli_columns(STDOUT_FILENO));
    cJSON_AddBoolToObject(settings, "colour", cli_colour(STDOUT_FILENO));
    cJSON_AddBoolToObject(settings, "family", command->family);
    return cJSON_PrintUnformatted(settings);
}

int study_command_run(study_command *command)
{
    const cli_options *options = &command->options;
    g_autofree char *settings = settings_of(command);
    g_autoptr(aicsim_options) run_options = cli_run_options(options);
    aicsim_options_on_print(run_options, print_aside, NULL);
    g_autoptr(aicsim_report) report = aicsim_study(settings, run_options, progress_show, &(progress_bar){0});
    if (aicsim_report_status(report) != AICSIM_OK) {
        return cli_refuse(options, "%s", aicsim_report_message(report));
    }
    if (options->json) {
        puts(aicsim_report_json(report));
        return EXIT_OK;
    }
    fputs(aicsim_report_summary(report), stdout);
    if (command->profile_path) {
        printf("\nWrote %s%s\n", command->profile_path, command->family ? "" : "; give it to --chip.");
    }
    return EXIT_OK;
}
