#include "aicsim/platform.h"
#include "aicsim/timeline.h"
#include "sim/cli/child.h"
#include "sim/cli/options.h"

#include <stdio.h>
#include <unistd.h>

enum { QUIET_START_US = 500 * 1000, BAR_CELLS = 30 };

typedef struct {
    const cli_options *options;
    aicsim_case *definition;
    aicsim_platform *platform;
    int64_t start_us;
    bool shows_progress;
    bool line_is_open; // the kernel's last text had no newline
} run_job;

static void clear_progress(run_job *job)
{
    if (job->shows_progress) {
        fputs("\r\033[K", stderr);
        job->shows_progress = false;
    }
}

static void show_progress(void *context, uint64_t instructions, double done, double simulated_us)
{
    run_job *job = context;
    if (!job->line_is_open && g_get_monotonic_time() - job->start_us > QUIET_START_US) {
        g_autofree char *bar = g_strnfill((gsize)(done * BAR_CELLS), '#');
        fprintf(stderr, "\r[%-*s] %3.0f%%  %.1f M instructions, %.0f us\033[K", BAR_CELLS, bar, done * 100,
                (double)instructions / 1e6, simulated_us);
        job->shows_progress = true;
    }
}

// Flushed at once, since the last line before a hang is the one that matters.
static void show_kernel_text(void *context, const char *text)
{
    run_job *job = context;
    clear_progress(job);
    fputs(text, stdout);
    job->line_is_open = *text ? !g_str_has_suffix(text, "\n") : job->line_is_open;
    fflush(stdout);
}

static int show_result(const cli_options *options, const aicsim_result *result)
{
    aicsim_status status = aicsim_result_status(result);
    if (status == AICSIM_INVALID) {
        fprintf(stderr, "aicsim: %s\n", aicsim_result_message(result));
    }
    if (options->json) {
        g_autofree char *json = aicsim_result_json(result);
        puts(json);
    } else if (status != AICSIM_INVALID) {
        g_autofree char *summary = aicsim_result_summary(result, cli_columns(STDOUT_FILENO), cli_colour(STDOUT_FILENO));
        fputs(summary, stdout);
    }
    return cli_exit_status(status);
}

// Bad input leaves the results of an earlier run as they were.
static int keep_and_show(const cli_options *options, const aicsim_result *result)
{
    g_autofree char *notice = NULL;
    g_autofree char *error = NULL;
    if (options->out && aicsim_result_status(result) != AICSIM_INVALID &&
        !aicsim_result_write(result, options->out, options->trace_cores, &notice, &error)) {
        if (!options->json) {
            show_result(options, result);
        }
        return cli_refuse(options, "%s", error);
    }
    int status = show_result(options, result);
    if (notice) {
        fprintf(stderr, "aicsim: %s\n", notice);
    }
    return status;
}

static aicsim_result *simulate(run_job *job)
{
    const cli_options *options = job->options;
    aicsim_options *settings = aicsim_options_create();
    aicsim_options_set_flags(settings, options->flags | (options->out ? AICSIM_KEEP_TIMELINE : 0));
    aicsim_options_set_jobs(settings, options->jobs);
    aicsim_options_set_timeout(settings, options->timeout_s);
    aicsim_options_on_print(settings, show_kernel_text, job);
    if (isatty(STDERR_FILENO)) {
        aicsim_options_on_progress(settings, show_progress, job);
    }
    aicsim_result *result = aicsim_run(job->definition, job->platform, settings);
    aicsim_options_destroy(settings);
    show_kernel_text(job, job->line_is_open ? "\n" : "");
    return result;
}

static int run_in_child(void *context)
{
    run_job *job = context;
    // The host step can print too, and with --json nothing but the result may reach standard output.
    int output = dup(STDOUT_FILENO);
    dup2(job->options->json ? STDERR_FILENO : output, STDOUT_FILENO);
    aicsim_result *result = simulate(job);
    fflush(stdout);
    dup2(output, STDOUT_FILENO);
    int status = keep_and_show(job->options, result);
    aicsim_result_destroy(result);
    return cli_flush_output(status);
}

int command_run(int argc, char **argv)
{
    static const cli_usage usage = {
        .name = "run",
        .operands = "CASE",
        .summary = "Runs one case: a JSON file, a bundled operator (matmul) or a bundled case (matmul/trian_3_mdl).",
        .groups = CLI_CHIP | CLI_CASE | CLI_LAUNCH | CLI_HOST | CLI_OUT | CLI_TRACE,
        .min_operands = 1,
        .max_operands = 1,
    };
    g_auto(cli_options) options = {0};
    if (!cli_parse(&usage, argc, argv, &options)) {
        return EXIT_BAD_INPUT;
    }
    g_autofree char *error = NULL;
    run_job job = {.options = &options, .start_us = g_get_monotonic_time()};
    bool is_ready = (!options.trace_cores || aicsim_trace_cores_valid(options.trace_cores, &error)) &&
                    (job.platform = cli_open_chip(&options, &error)) &&
                    (job.definition = cli_open_case(&options, options.operands[0], &error));
    aicsim_result *stopped = NULL;
    int status = is_ready ? child_run(run_in_child, &job, &stopped) : cli_refuse(&options, "%s", error);
    if (stopped) {
        status = keep_and_show(&options, stopped);
    }
    aicsim_result_destroy(stopped);
    aicsim_case_destroy(job.definition);
    aicsim_platform_destroy(job.platform);
    return status;
}
