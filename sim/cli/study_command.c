#include "sim/cli/study_command.h"

#include "sim/base/error.h"
#include "sim/cli/child.h"

#include <errno.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

enum { STAGE_BYTES = 1024 };

typedef struct {
    const study_command *command;
    char *stage; // shared with the parent, which names it if the child dies
} study_job;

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

bool study_command_parse(study_command *command, const char *name, const char *summary, const GOptionEntry *own,
                         int argc, char **argv)
{
    const GOptionArg text = G_OPTION_ARG_FILENAME, texts = G_OPTION_ARG_FILENAME_ARRAY;
    const GOptionEntry shared[] = {
        {"case", 0, 0, text, &command->case_name, "The case of a profiler's folder, and of rows that name none",
         "CASE"},
        {"op-name", 0, 0, text, &command->op_name, "The kernel to take from a profile of several", "PATTERN"},
        {"set", 0, 0, texts, &command->settings, "Set a parameter, unless a row sets it", "KEY=VALUE"},
        {"l2", 0, 0, text, &command->l2, "The state of L2, unless a row gives it (default cold)", "cold|warm"},
        {"only", 0, 0, texts, &command->only, "Keep the rows whose id or workload matches, as in 'add*'", "PATTERN"},
        {"plot", 0, 0, text, &command->plot_path, "Draw predicted against measured times", "FILE.svg"},
    };
    g_autoptr(GArray) entries = g_array_new(true, true, sizeof(GOptionEntry));
    for (; own && own->long_name; own++) {
        g_array_append_vals(entries, own, 1);
    }
    g_array_append_vals(entries, shared, G_N_ELEMENTS(shared));
    const cli_usage usage = {.name = name,
                             .operands = "[FILE.csv|FOLDER...]",
                             .summary = summary,
                             .groups = CLI_CHIP | CLI_HOST | (own ? 0 : CLI_OUT),
                             .extra = (const GOptionEntry *)entries->data,
                             .max_operands = G_MAXINT};
    return cli_parse(&usage, argc, argv, &command->options);
}

static void show_progress(void *context, const char *stage, int done, int total)
{
    g_strlcpy(((study_job *)context)->stage, stage, STAGE_BYTES);
    if (isatty(STDERR_FILENO)) {
        g_autofree char *name = g_filename_display_basename(stage);
        fprintf(stderr, "\r[%d/%d] %s\033[K", done + 1, total, name);
    }
}

static bool write_text(const char *path, const char *text, char **error)
{
    g_autoptr(GError) problem = NULL;
    if (path && !g_file_set_contents(path, text, -1, &problem)) {
        fail(error, "%s", problem->message);
    }
    return !problem;
}

static bool write_files(const study_command *command, const study_outcome *outcome, char **error)
{
    const char *folder = command->options.out;
    g_autofree char *report_path = folder ? g_build_filename(folder, "accuracy.json", NULL) : NULL;
    g_autofree char *plot_path = folder ? g_build_filename(folder, "accuracy.svg", NULL) : NULL;
    return write_text(command->profile_path, outcome->profile, error) &&
           write_text(command->plot_path, outcome->plot_svg, error) && write_text(report_path, outcome->json, error) &&
           write_text(plot_path, outcome->plot_svg, error);
}

static int run_in_child(void *context)
{
    const study_command *command = ((study_job *)context)->command;
    const cli_options *options = &command->options;
    const study_request request = {
        .paths = options->operands,
        .defaults = {options->chip, options->clock_mhz, command->case_name, command->settings,
                     g_strcmp0(command->l2, "warm") == 0, command->op_name},
        .only = command->only,
        .fits = command->profile_path != NULL,
        .writes_family = command->family,
        .threads = options->jobs,
        .timeout_s = options->timeout_s,
        .columns = cli_columns(STDOUT_FILENO),
        .colour = cli_colour(STDOUT_FILENO),
        .progress = show_progress,
        .context = context,
    };
    study_outcome outcome;
    g_autofree char *error = NULL;
    // A host step can print, and standard output is for the report.
    int output = dup(STDOUT_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    bool is_done = aicsim_study(&request, &outcome, &error) && write_files(command, &outcome, &error);
    fputs(isatty(STDERR_FILENO) ? "\r\033[K" : "", stderr);
    fflush(stdout);
    dup2(output, STDOUT_FILENO);
    if (is_done) {
        printf("%s%s", options->json ? outcome.json : outcome.summary, options->json ? "\n" : "");
    }
    if (is_done && command->profile_path && !options->json) {
        printf("\nWrote %s%s\n", command->profile_path, command->family ? "" : "; give it to --chip.");
    }
    g_free(outcome.json);
    g_free(outcome.summary);
    g_free(outcome.plot_svg);
    g_free(outcome.profile);
    return cli_flush_output(is_done ? EXIT_OK : cli_refuse(options, "%s", error));
}

// So that a long fit does not end in a path that cannot be written.
static bool can_write(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    errno = EISDIR;
    return !g_file_test(path, G_FILE_TEST_IS_DIR) && g_mkdir_with_parents(folder, 0777) == 0 &&
           access(folder, W_OK) == 0;
}

int study_command_run(study_command *command)
{
    const cli_options *options = &command->options;
    if (command->l2 && !g_str_equal(command->l2, "cold") && !g_str_equal(command->l2, "warm")) {
        return cli_refuse(options, "--l2 takes cold or warm, not \"%s\"", command->l2);
    }
    g_autofree char *report_path = options->out ? g_build_filename(options->out, "accuracy.json", NULL) : NULL;
    const char *paths[] = {command->profile_path, command->plot_path, report_path};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        if (paths[i] && !can_write(paths[i])) {
            return cli_refuse(options, "cannot write %s: %s", paths[i], g_strerror(errno));
        }
    }
    study_job job = {command, mmap(NULL, STAGE_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0)};
    if (job.stage == MAP_FAILED) {
        return cli_refuse(options, "out of memory");
    }
    aicsim_result *stopped = NULL;
    int status = child_run(run_in_child, &job, &stopped);
    if (stopped) {
        const char *message = aicsim_result_message(stopped);
        g_autofree char *summary = aicsim_result_summary(stopped, 0, false);
        status = cli_refuse(options, "%s: %s", job.stage, message ? message : g_strchomp(summary));
        aicsim_result_destroy(stopped);
    }
    munmap(job.stage, STAGE_BYTES);
    return status;
}
