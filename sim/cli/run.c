#include "aicsim/inspect.h"
#include "sim/cli/progress.h"
#include "sim/cli/request.h"

#include <stdio.h>
#include <unistd.h>

enum { QUIET_START_US = 500 * 1000 };

typedef struct {
    FILE *printed; // gets what the kernel and the host step print
    int64_t start_us;
    bool shows_progress;
    bool line_is_open; // the kernel's last text had no newline
} run_job;

static void clear_progress(run_job *job)
{
    if (job->shows_progress) {
        progress_erase();
        job->shows_progress = false;
    }
}

static void show_progress(void *context, uint64_t instructions, double done, double simulated_us)
{
    run_job *job = context;
    if (!job->line_is_open && g_get_monotonic_time() - job->start_us > QUIET_START_US) {
        progress_draw(done, "%3.0f%%  %.1f M instructions, %.0f us", done * 100, (double)instructions / 1e6,
                      simulated_us);
        job->shows_progress = true;
    }
}

// Flushed at once, since the last line before a hang is the one that matters.
static void show_kernel_text(void *context, const char *text)
{
    run_job *job = context;
    clear_progress(job);
    fputs(text, job->printed);
    if (*text) {
        job->line_is_open = !g_str_has_suffix(text, "\n");
    }
    fflush(job->printed);
}

static int show_report(const cli_options *options, const aicsim_report *report)
{
    if (aicsim_report_status(report) == AICSIM_INVALID) {
        fprintf(stderr, "aicsim: %s\n", aicsim_report_message(report));
    } else if (!options->json) {
        fputs(aicsim_report_summary(report), stdout);
    }
    if (aicsim_report_write_error(report)) {
        return cli_refuse(options, "%s", aicsim_report_write_error(report));
    }
    if (options->json) {
        puts(aicsim_report_json(report));
    }
    if (aicsim_report_notice(report)) {
        fprintf(stderr, "aicsim: %s\n", aicsim_report_notice(report));
    }
    return cli_exit_status(aicsim_report_status(report));
}

static int run(const cli_options *options, const char *explain, const char *dump)
{
    // With --json nothing but the result may reach standard output.
    run_job job = {.printed = options->json ? stderr : stdout, .start_us = g_get_monotonic_time()};
    g_autoptr(aicsim_options) run_options = cli_run_options(options);
    if ((explain && (!*explain || !aicsim_options_set_explain(run_options, explain))) ||
        (dump && (!*dump || !aicsim_options_set_dump(run_options, dump)))) {
        return cli_refuse(options, "the text after --explain or --dump is empty or too long");
    }
    aicsim_options_watch_integers(run_options, true);
    aicsim_options_on_print(run_options, show_kernel_text, &job);
    if (isatty(STDERR_FILENO)) {
        aicsim_options_on_progress(run_options, show_progress, &job);
    }
    g_autofree char *error = NULL;
    g_autoptr(aicsim_request) request = cli_open_request(options, run_options, &error);
    if (!request) {
        return cli_refuse(options, "%s", error);
    }
    aicsim_request_set_out(request, options->out, options->trace_cores);
    aicsim_request_set_summary(request, cli_columns(STDOUT_FILENO), cli_colour(STDOUT_FILENO));
    aicsim_request_drop_outputs(request);
    g_autoptr(aicsim_report) report = aicsim_worker_run(NULL, request);
    show_kernel_text(&job, job.line_is_open ? "\n" : "");
    return show_report(options, report);
}

int command_run(int argc, char **argv)
{
    g_auto(cli_options) options = {0};
    g_autofree char *explain = NULL, *dump = NULL;
    const GOptionEntry own[] = {
        {"explain", 0, 0, G_OPTION_ARG_FILENAME, &explain, "Trace an element back to the inputs", "NAME[I,J]"},
        {"dump", 0, 0, G_OPTION_ARG_FILENAME, &dump, "Write the operands of a line as .npy files", "FILE:LINE"},
        {0},
    };
    cli_usage usage = cli_run_usage;
    usage.extra = own;
    if (!cli_parse(&usage, argc, argv, &options)) {
        return EXIT_BAD_INPUT;
    }
    if (dump && !options.out) {
        return cli_refuse(&options, "--dump needs --out");
    }
    return run(&options, explain, dump);
}
