// The program runs in this process, so that its input, output and signals are as they would be without us.
#include "aicsim/platform.h"
#include "sim/cli/options.h"
#include "sim/exec/program.h"
#include "sim/worker/program/guard.h"
#include "sim/worker/program/serve.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

// For the signal handler.
static aicsim_program *running;
static int json_output = -1;

static void say_last_words(const char *kind, const char *message, const char *signal_name)
{
    dprintf(STDERR_FILENO, "aicsim: %s%s\n", message, signal_name);
    if (json_output >= 0) {
        dprintf(json_output,
                "{\"format\": 1, \"status\": \"fault\", \"launches\": [], \"findings\": [{\"kind\": \"%s\", "
                "\"severity\": \"error\", \"message\": \"%s%s\", \"count\": 1, \"locations\": []}]}\n",
                kind, message, signal_name);
    }
}

static void on_fault_or_tick(int signal_number, siginfo_t *info, void *context)
{
    const char *reason = running ? program_handle_signal(running, signal_number, info, context) : NULL;
    if (reason) {
        say_last_words("timeout", reason, "");
        _exit(EXIT_KERNEL_FAULT);
    }
    if (signal_number != SIGALRM) {
        say_last_words("crash", "the program died of SIG", sigabbrev_np(signal_number));
    }
}

// Until the time limit, ticks follow processor time: on the real clock they would cut the program's sleeps short.
static void guard(double timeout_s)
{
    guard_install(on_fault_or_tick);
    guard_start_ticks(CLOCK_THREAD_CPUTIME_ID, TICK_S);
    if (timeout_s > 0) {
        guard_start_ticks(CLOCK_MONOTONIC, MIN(timeout_s, G_MAXINT32));
    }
}

static void show(const char *text)
{
    fflush(stdout);
    fputs(text, stderr);
}

static int run(const cli_options *options, const aicsim_program_settings *settings, char **arguments)
{
    if (options->json) {
        json_output = dup(STDOUT_FILENO);
        dup2(STDERR_FILENO, STDOUT_FILENO);
    }
    aicsim_program *program = running = program_create(settings);
    guard(options->timeout_s);
    g_autofree char *error = NULL;
    bool has_run = program_run(program, (int)g_strv_length(arguments), arguments, &error);
    running = NULL;
    fflush(NULL);
    if (options->json) {
        dup2(json_output, STDOUT_FILENO);
    }
    if (has_run && options->json) {
        g_autofree char *json = program_json(program);
        puts(json);
    }
    int status = has_run ? program_exit_status(program) : cli_refuse(options, "%s", error);
    if (program_was_stopped(program)) {
        _exit(cli_flush_output(status));
    }
    program_destroy(program);
    return status;
}

int run_whole_program(int argc, char **argv)
{
    g_auto(GStrv) defines = NULL, include_folders = NULL, tiling_settings = NULL;
    gboolean skips_checks = FALSE;
    const GOptionEntry extra[] = {
        {"define", 'D', 0, G_OPTION_ARG_FILENAME_ARRAY, (void *)&defines, "Define a macro", "NAME[=VALUE]"},
        {"include", 'I', 0, G_OPTION_ARG_FILENAME_ARRAY, (void *)&include_folders, "Look for headers in a folder",
         "DIR"},
        {"set", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, (void *)&tiling_settings, "Pin a field of what GetTiling gives",
         "tiling.FIELD=N"},
        {"no-check", 0, 0, G_OPTION_ARG_NONE, &skips_checks, "Skip the ordering and definedness checks", NULL},
        {0},
    };
    const cli_usage usage = {
        .name = "exec",
        .operands = "FILE... [-- ARGS]",
        .summary = "Builds and runs a whole program from its source files: host code, ACL calls and launches.\n"
                   "Each launch's summary goes to standard error, and with --out its files go to DIR/launch-N.",
        .groups = CLI_PROGRAM | CLI_CHIP | CLI_HOST | CLI_OUT | CLI_TRACE,
        .extra = extra,
        .min_operands = 1,
        .max_operands = G_MAXINT,
    };
    int end = 0; // of our own words
    while (end < argc && !g_str_equal(argv[end], "--")) {
        end++;
    }
    g_auto(cli_options) options = {0};
    if (!cli_parse(&usage, end, argv, &options)) {
        return EXIT_BAD_INPUT;
    }
    g_autofree char *error = NULL;
    aicsim_platform *platform = cli_open_chip(&options, &error);
    if (!platform) {
        return cli_refuse(&options, "%s", error);
    }
    const aicsim_program_settings settings = {
        .paths = (const char *const *)options.operands,
        .defines = (const char *const *)defines,
        .include_folders = (const char *const *)include_folders,
        .tiling_settings = (const char *const *)tiling_settings,
        .platform = platform,
        .checks = !skips_checks,
        .inserts_syncs = !(options.flags & AICSIM_NO_AUTO_SYNC),
        .jobs = options.jobs,
        .timeout_s = options.timeout_s,
        .out = options.out,
        .trace_cores = options.trace_cores,
        .keeps_reports = options.json,
        .show = show,
        .columns = cli_columns(STDERR_FILENO),
        .colour = cli_colour(STDERR_FILENO),
    };
    // The program's name takes the place of the word before its arguments.
    char **arguments = argv + MIN(end, argc - 1);
    arguments[0] = options.operands[0];
    int status = run(&options, &settings, arguments);
    aicsim_platform_destroy(platform);
    return status;
}
