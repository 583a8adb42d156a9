// `aicsim sweep` and `aicsim tune`.
#include "aicsim/tilings.h"
#include "sim/base/error.h"
#include "sim/cli/progress.h"
#include "sim/cli/ranking.h"
#include "sim/cli/request.h"
#include "sim/cli/words.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { DEFAULT_SHARDS = 8 };

G_DEFINE_AUTOPTR_CLEANUP_FUNC(aicsim_tuner, aicsim_tuner_destroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(aicsim_tilings, aicsim_tilings_destroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(aicsim_sweep, aicsim_sweep_destroy)

typedef struct {
    bool is_tune;
    char **varies, **sbatch_options;
    char *shard, *shapes;
    int top, leaders, shards, max_runs;
    double max_seconds;
    gboolean values, full_check, thorough, restart, slurm, shared;
} sweep_options;

// For the signal handler.
static aicsim_request *running;
static volatile sig_atomic_t caught_signal;

static void on_interrupt(int signal_number)
{
    caught_signal = signal_number;
    aicsim_request_cancel(running);
}

static void handle_interrupts(void (*handler)(int))
{
    signal(SIGINT, handler);
    signal(SIGTERM, handler);
    if (signal(SIGHUP, handler) == SIG_IGN) { // nohup
        signal(SIGHUP, SIG_IGN);
    }
}

static void tell(void *unused, const char *news)
{
    (void)unused;
    fprintf(stderr, "aicsim: %s\n", news);
}

static bool check_usage(const cli_options *options, const sweep_options *own, char **error)
{
    if (own->restart && !options->out) {
        return fail(error, "--restart needs --out");
    }
    if (!cli_check_least("--top", own->top, 0, error) || !cli_check_least("--leaders", own->leaders, 0, error) ||
        !cli_check_least("--max-runs", own->max_runs, 1, error)) {
        return false;
    }
    if (own->shared && !own->shapes) {
        return fail(error, "--shared needs --shapes");
    }
    if (own->shapes && own->top != CLI_NOT_GIVEN) {
        return fail(error, "--top does not apply to --shapes, which shows one row for each shape");
    }
    if (!own->slurm && (own->shards != CLI_NOT_GIVEN || own->sbatch_options)) {
        return fail(error, "--shards and --sbatch need --slurm");
    }
    return true;
}

static bool describe_space(aicsim_tuner *tuner, const cli_options *options, const sweep_options *own, char **error)
{
    for (char **setting = options->settings; setting && *setting; setting++) {
        g_autofree char *key = g_strndup(*setting, strcspn(*setting, "="));
        aicsim_tuner_fix(tuner, key);
    }
    for (char **vary = own->varies; vary && *vary; vary++) {
        if (!strchr(*vary, '=') || **vary == '=') {
            return fail(error, "--vary takes KEY=VALUES, such as tile=64,128 or tile=16:256:16, not \"%s\"", *vary);
        }
        g_auto(GStrv) pair = g_strsplit(*vary, "=", 2);
        if (!aicsim_tuner_vary(tuner, pair[0], pair[1], error)) {
            return false;
        }
    }
    return !own->shard || aicsim_tuner_set_shard(tuner, own->shard, error);
}

static void describe_work(aicsim_tuner *tuner, const cli_options *options, const sweep_options *own)
{
    g_auto(GStrv) words = words_of_case(options, true);
    g_auto(GStrv) typed_words = words_of_case(options, false);
    aicsim_tuner_set_words(tuner, (const char *const *)words, (const char *const *)typed_words);
    aicsim_tuner_set_values(tuner, own->values);
    aicsim_tuner_set_full_check(tuner, own->full_check);
    aicsim_tuner_set_thorough(tuner, own->thorough);
    aicsim_tuner_set_budget(tuner, (unsigned)MAX(own->max_runs, 0), own->max_seconds);
    aicsim_tuner_set_out(tuner, options->out, own->restart);
    aicsim_tuner_on_news(tuner, tell, NULL);
    if (own->leaders != CLI_NOT_GIVEN) {
        aicsim_tuner_set_leaders(tuner, (unsigned)own->leaders);
    }
    if (own->slurm) {
        g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
        int shards = own->shards == CLI_NOT_GIVEN ? DEFAULT_SHARDS : own->shards;
        aicsim_tuner_use_slurm(tuner, program ? program : "aicsim", (unsigned)shards,
                               (const char *const *)own->sbatch_options);
    }
}

static int explore_space(const aicsim_tuner *tuner, const cli_options *options, const sweep_options *own)
{
    g_autofree char *error = NULL;
    g_autoptr(aicsim_sweep) sweep = own->is_tune ? aicsim_tuner_tune(tuner, &error) : aicsim_tuner_sweep(tuner, &error);
    handle_interrupts(SIG_DFL);
    return sweep ? ranking_show(options, sweep, own->top, false) : cli_refuse(options, "%s", error);
}

static int explore_shapes(const aicsim_tuner *tuner, const cli_options *options, const sweep_options *own)
{
    g_autofree char *error = NULL;
    g_autoptr(aicsim_tilings) tilings = aicsim_tuner_tune_shapes(tuner, own->shapes, own->shared, &error);
    handle_interrupts(SIG_DFL);
    if (!tilings) {
        return cli_refuse(options, "%s", error);
    }
    g_autofree char *text =
        options->json ? aicsim_tilings_json(tilings)
                      : aicsim_tilings_summary(tilings, cli_columns(STDOUT_FILENO), cli_colour(STDOUT_FILENO));
    fputs(text, stdout);
    fflush(stdout);
    if (aicsim_tilings_problem(tilings)) {
        tell(NULL, aicsim_tilings_problem(tilings));
        return EXIT_BAD_INPUT;
    }
    return cli_exit_status(aicsim_tilings_status(tilings));
}

static int explore(const cli_options *options, const sweep_options *own)
{
    g_autofree char *error = NULL;
    g_autoptr(aicsim_options) run_options = cli_run_options(options);
    g_autoptr(aicsim_request) request =
        check_usage(options, own, &error) ? cli_open_request(options, run_options, &error) : NULL;
    g_autoptr(aicsim_tuner) tuner = request ? aicsim_tuner_create(request) : NULL;
    if (!tuner || !describe_space(tuner, options, own, &error)) {
        return cli_refuse(options, "%s", error);
    }
    describe_work(tuner, options, own);
    progress_bar bar = {.tells_time_left = !own->is_tune};
    aicsim_tuner_on_progress(tuner, progress_show, &bar);

    running = request;
    handle_interrupts(on_interrupt);
    int status = own->shapes ? explore_shapes(tuner, options, own) : explore_space(tuner, options, own);
    if (caught_signal) {
        fflush(NULL);
        raise(caught_signal);
    }
    return status;
}

static int parse_and_explore(const char *name, const char *summary, int argc, char **argv)
{
    sweep_options own = {.is_tune = g_str_equal(name, "tune"),
                         .top = CLI_NOT_GIVEN,
                         .leaders = CLI_NOT_GIVEN,
                         .shards = CLI_NOT_GIVEN,
                         .max_runs = CLI_NOT_GIVEN};
    const GOptionArg texts = G_OPTION_ARG_FILENAME_ARRAY;
    enum { OPTIONS_OF_TUNE_ALONE = 5 };
    const GOptionEntry entries[] = {
        {"shapes", 0, 0, G_OPTION_ARG_FILENAME, &own.shapes, "Tune each row of a table, whose columns set parameters",
         "CSV"},
        {"shared", 0, 0, G_OPTION_ARG_NONE, &own.shared, "Also find the one tiling that is best over all rows", NULL},
        {"thorough", 0, 0, G_OPTION_ARG_NONE, &own.thorough, "Search longer, for the smallest gain", NULL},
        {"max-runs", 0, 0, G_OPTION_ARG_INT, &own.max_runs, "Simulate at most so many points", "N"},
        {"max-seconds", 0, 0, G_OPTION_ARG_DOUBLE, &own.max_seconds, "Stop searching after so long", "SECONDS"},
        {"vary", 0, 0, texts, &own.varies, "Values to try: 64,128 or 16:256:16 or a JSON list", "KEY=VALUES"},
        TOP_OPTION(&own.top),
        {"leaders", 0, 0, G_OPTION_ARG_INT, &own.leaders, "The best rows to run again with values and checks (3)", "N"},
        {"full-check", 0, 0, G_OPTION_ARG_NONE, &own.full_check, "Compare all values of the best rows, however large",
         NULL},
        {"values", 0, 0, G_OPTION_ARG_NONE, &own.values, "Compute and compare values at every point", NULL},
        {"restart", 0, 0, G_OPTION_ARG_NONE, &own.restart, "Drop the rows that the --out folder holds", NULL},
        {"shard", 0, 0, G_OPTION_ARG_FILENAME, &own.shard, "Do one of N parts, for `aicsim merge`", "I/N"},
        {"slurm", 0, 0, G_OPTION_ARG_NONE, &own.slurm, "Run the shards as a Slurm job array, and merge them", NULL},
        {"shards", 0, 0, G_OPTION_ARG_INT, &own.shards, "The tasks of that array (8)", "N"},
        {"sbatch", 0, 0, texts, &own.sbatch_options, "Pass an option on: --sbatch=--partition=cpu", "OPTION"},
        {0},
    };
    const cli_usage usage = {
        .name = name,
        .operands = "CASE",
        .summary = summary,
        .groups = CLI_CHIP | CLI_CASE | CLI_LAUNCH | CLI_HOST | CLI_OUT,
        .extra = own.is_tune ? entries : entries + OPTIONS_OF_TUNE_ALONE,
        .min_operands = 1,
        .max_operands = 1,
    };
    g_auto(cli_options) options = {0};
    int status = cli_parse(&usage, argc, argv, &options) ? explore(&options, &own) : EXIT_BAD_INPUT;
    g_strfreev(own.varies);
    g_strfreev(own.sbatch_options);
    g_free(own.shard);
    g_free(own.shapes);
    return status;
}

int command_sweep(int argc, char **argv)
{
    return parse_and_explore(
        "sweep", "Times every combination of the values of --vary, ranks them, and checks the fastest.", argc, argv);
}

int command_tune(int argc, char **argv)
{
    return parse_and_explore(
        "tune", "Searches the space that the case declares, and prints a shortlist and the winner's settings.", argc,
        argv);
}
