// `aicsim test`
#include "aicsim/gate.h"
#include "aicsim/platform.h"
#include "sim/base/error.h"
#include "sim/cli/progress.h"
#include "sim/cli/request.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <unistd.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(aicsim_gate, aicsim_gate_destroy)

typedef struct {
    char *baseline, *max_slowdown, *junit;
    gboolean updates;
} test_options;

// Without the sign, 0.05 and 5 could each be meant either way.
static bool read_share(const char *text, double *share, char **error)
{
    char *end = NULL;
    *share = g_ascii_strtod(text, &end) / 100;
    bool has_unit = g_str_equal(end, "%") || g_str_equal(text, "0");
    return (end != text && has_unit && isfinite(*share) && *share >= 0) ||
           fail(error, "--max-slowdown takes a percentage, such as 5%%, not \"%s\"", text);
}

static bool check_usage(const test_options *own, char **error)
{
    if (!own->baseline && (own->max_slowdown || own->updates)) {
        return fail(error, "--max-slowdown and --update-baseline need --baseline FILE");
    }
    // A forgotten file name would make a case or the baseline the report.
    if (own->junit && (g_str_has_suffix(own->junit, ".json") || g_strcmp0(own->junit, own->baseline) == 0)) {
        return fail(error, "--junit writes XML, and would replace %s", own->junit);
    }
    return true;
}

static aicsim_case *open_case(void *options, const char *name, char **error)
{
    return cli_open_case(options, name, error);
}

static bool write_junit(const aicsim_gate *gate, const char *path, char **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_mkdir_with_parents(folder, 0777); // if that fails, so does the next call
    FILE *file = fopen(path, "we");
    if (file) {
        g_autofree char *xml = aicsim_gate_junit(gate);
        bool is_written = fputs(xml, file) >= 0;
        if (fclose(file) == 0 && is_written) {
            return true;
        }
    }
    return fail(error, "cannot write %s: %s", path, g_strerror(errno));
}

static int show_gate(const cli_options *options, const aicsim_gate *gate, const char *junit)
{
    if (!options->json) {
        g_autofree char *summary = aicsim_gate_summary(gate, cli_columns(STDOUT_FILENO), cli_colour(STDOUT_FILENO));
        fputs(summary, stdout);
    }
    g_autofree char *error = NULL;
    if (junit && !write_junit(gate, junit, &error)) {
        return cli_refuse(options, "%s", error);
    }
    if (options->json) {
        g_autofree char *json = aicsim_gate_json(gate);
        puts(json);
    }
    return (int)aicsim_gate_outcome(gate);
}

static int test(cli_options *options, const test_options *own)
{
    g_autofree char *error = NULL;
    aicsim_baseline baseline = {.path = own->baseline, .updates = own->updates};
    bool is_sound = check_usage(own, &error) &&
                    read_share(own->max_slowdown ? own->max_slowdown : "5%", &baseline.max_slowdown, &error);
    aicsim_platform *platform = is_sound ? cli_open_chip(options, &error) : NULL;
    if (!platform) {
        return cli_refuse(options, "%s", error);
    }
    g_autoptr(aicsim_options) run_options = cli_run_options(options);
    progress_bar bar = {.tells_time_left = true};
    aicsim_gate_setup setup = {
        .names = (const char *const *)options->operands,
        .platform = platform,
        .options = run_options,
        .baseline = own->baseline ? &baseline : NULL,
        .open = open_case,
        .open_context = options,
        .progress = progress_show,
        .progress_context = &bar,
    };
    g_autoptr(aicsim_gate) gate = aicsim_gate_run(&setup, &error);
    aicsim_platform_destroy(platform);
    return gate ? show_gate(options, gate, own->junit) : cli_refuse(options, "%s", error);
}

int command_test(int argc, char **argv)
{
    test_options own = {0};
    const GOptionArg text = G_OPTION_ARG_FILENAME;
    const GOptionEntry entries[] = {
        {"baseline", 0, 0, text, &own.baseline, "Hold each case to its time in this file", "FILE"},
        {"max-slowdown", 0, 0, text, &own.max_slowdown, "How much slower a case may be (5%)", "PERCENT"},
        {"update-baseline", 0, 0, G_OPTION_ARG_NONE, &own.updates, "Record the times of the cases that pass", NULL},
        {"junit", 0, 0, text, &own.junit, "Write the results as JUnit XML", "FILE"},
        {0},
    };
    const cli_usage usage = {
        .name = "test",
        .operands = "CASE...",
        .summary = "Runs cases, or folders of them. Fails on a fault, a wrong or unchecked output, or a slowdown.",
        .groups = CLI_CHIP | CLI_CASE | CLI_CONDITIONS | CLI_HOST,
        .extra = entries,
        .min_operands = 1,
        .max_operands = G_MAXINT,
    };
    g_auto(cli_options) options = {0};
    int status = cli_parse(&usage, argc, argv, &options) ? test(&options, &own) : EXIT_BAD_INPUT;
    g_free(own.baseline);
    g_free(own.max_slowdown);
    g_free(own.junit);
    return status;
}
