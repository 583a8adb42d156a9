#include "sim/cli/options.h"

#include "aicsim/platform.h"
#include "sim/base/error.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { MAX_JOBS = 1024, DEFAULT_COLUMNS = 100 };

// Options as they were typed. File names are kept as bytes, whatever the locale.
typedef struct {
    char *clock, *seed, *l2, *auto_sync, *jobs, *timeout;
    gboolean timing_only, no_check, no_verify;
} typed_options;

static void add_groups(GOptionContext *context, unsigned groups, cli_options *options, typed_options *typed)
{
    const GOptionArg text = G_OPTION_ARG_FILENAME;
    const GOptionArg texts = G_OPTION_ARG_FILENAME_ARRAY;
    const GOptionArg flag = G_OPTION_ARG_NONE;
    const struct {
        unsigned groups; // that have it, or 0 for every command
        GOptionEntry entry;
    } rows[] = {
        {CLI_CASE, {"set", 0, 0, texts, &options->settings, "Set a parameter to JSON or a string", "KEY=VALUE"}},
        {CLI_CASE,
         {"input", 0, 0, texts, &options->inputs, "Fill a tensor from .npy or raw .bin, or at random as fp16[8,64]",
          "NAME=FILE"}},
        {CLI_CASE, {"expect", 0, 0, texts, &options->expects, "Compare an output with a file", "NAME=FILE"}},
        {CLI_CASE,
         {"output", 0, 0, texts, &options->outputs, "Give a project's output a type and shape", "NAME=fp16[8,64]"}},
        {CLI_CASE, {"operator", 0, 0, text, &options->operator_name, "One of a project's operators", "NAME"}},
        {CLI_CASE, {"include", 'I', 0, texts, &options->include_folders, "Look for headers in a folder", "DIR"}},
        {CLI_CASE, {"define", 'D', 0, texts, &options->macros, "Define a macro", "NAME=VALUE"}},
        {CLI_CASE, {"seed", 0, 0, text, &typed->seed, "The seed of random inputs", "N"}},
        {CLI_CHIP, {"chip", 0, 0, text, &options->chip, "A chip, profile or CANN .ini (Ascend910B1)", "NAME|FILE"}},
        {CLI_CHIP, {"clock", 0, 0, text, &typed->clock, "The core clock, if not the chip's own", "MHZ"}},
        {CLI_LAUNCH | CLI_CONDITIONS,
         {"l2", 0, 0, text, &typed->l2, "L2 at the start: empty, or as this launch leaves it", "cold|warm"}},
        {CLI_LAUNCH, {"timing-only", 0, 0, flag, &typed->timing_only, "Compute no values", NULL}},
        {CLI_LAUNCH, {"no-check", 0, 0, flag, &typed->no_check, "Skip the ordering and definedness checks", NULL}},
        {CLI_LAUNCH, {"no-verify", 0, 0, flag, &typed->no_verify, "Skip the comparison with the reference", NULL}},
        {CLI_LAUNCH | CLI_CONDITIONS | CLI_PROGRAM,
         {"auto-sync", 0, 0, text, &typed->auto_sync, "Insert the syncs that the vendor's compiler does (on)",
          "on|off"}},
        {CLI_HOST, {"jobs", 'j', 0, text, &typed->jobs, "Host threads or processes", "N"}},
        {CLI_HOST, {"timeout", 0, 0, text, &typed->timeout, "A bound on each run's host time", "SECONDS"}},
        {CLI_OUT, {"out", 'o', 0, text, &options->out, "Write the results into a folder", "DIR"}},
        {CLI_TRACE, {"trace-cores", 0, 0, text, &options->trace_cores, "The cores to put in trace.json", "LIST"}},
        {0, {"json", 0, 0, flag, &options->json, "Print one JSON object and nothing else", NULL}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        if (rows[i].groups == 0 || rows[i].groups & groups) {
            g_option_context_add_main_entries(context, (GOptionEntry[]){rows[i].entry, {0}}, NULL);
        }
    }
}

static bool read_positive(const cli_options *options, const char *name, const char *text, double *value)
{
    if (!text) {
        return true;
    }
    char *end = NULL;
    *value = g_ascii_strtod(text, &end);
    if (*end || !isfinite(*value) || *value <= 0) {
        cli_refuse(options, "%s takes a number above 0, not \"%s\"", name, text);
        return false;
    }
    return true;
}

static bool read_count(const cli_options *options, const char *name, const char *text, guint64 min, guint64 max,
                       guint64 *value)
{
    if (text && !g_ascii_string_to_unsigned(text, 10, min, max, value, NULL)) {
        cli_refuse(options, "%s takes a whole number from %" G_GUINT64_FORMAT " to %" G_GUINT64_FORMAT ", not \"%s\"",
                   name, min, max, text);
        return false;
    }
    return true;
}

static bool read_auto_sync(cli_options *options, const char *text)
{
    if (g_strcmp0(text, "on") == 0) {
        options->flags |= AICSIM_AUTO_SYNC;
    } else if (g_strcmp0(text, "off") == 0) {
        options->flags |= AICSIM_NO_AUTO_SYNC;
    } else if (text) {
        cli_refuse(options, "--auto-sync takes on or off, not \"%s\"", text);
        return false;
    }
    return true;
}

static bool interpret(cli_options *options, const typed_options *typed)
{
    bool warm = g_strcmp0(typed->l2, "warm") == 0;
    if (typed->l2 && !warm && strcmp(typed->l2, "cold") != 0) {
        cli_refuse(options, "--l2 takes cold or warm, not \"%s\"", typed->l2);
        return false;
    }
    if (options->out && !*options->out) {
        cli_refuse(options, "--out needs a folder");
        return false;
    }
    options->flags = (warm ? AICSIM_WARM_L2 : 0) | (typed->timing_only ? AICSIM_TIMING_ONLY : 0) |
                     (typed->no_check ? AICSIM_NO_CHECK : 0) | (typed->no_verify ? AICSIM_NO_VERIFY : 0);
    options->has_seed = typed->seed != NULL;
    guint64 jobs = g_get_num_processors();
    bool sound = read_auto_sync(options, typed->auto_sync) &&
                 read_count(options, "--jobs", typed->jobs, 1, MAX_JOBS, &jobs) &&
                 read_count(options, "--seed", typed->seed, 0, G_MAXUINT64, &options->seed) &&
                 read_positive(options, "--clock", typed->clock, &options->clock_mhz) &&
                 read_positive(options, "--timeout", typed->timeout, &options->timeout_s);
    options->jobs = (int)jobs;
    return sound;
}

static bool take_operands(const cli_usage *usage, cli_options *options)
{
    if (!options->operands) {
        options->operands = g_new0(char *, 1);
    }
    int count = (int)g_strv_length(options->operands);
    if (count < usage->min_operands) {
        cli_refuse(options, "usage: aicsim %s %s [OPTION...]", usage->name, usage->operands);
    } else if (count > usage->max_operands) {
        cli_refuse(options, "unexpected argument \"%s\"; see aicsim %s --help", options->operands[usage->max_operands],
                   usage->name);
    }
    return count >= usage->min_operands && count <= usage->max_operands;
}

// Compilers take -DNAME and -IDIR as one word, and GLib does not.
static GStrv split_compiler_options(int argc, char **argv)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    for (int i = 0; i < argc; i++) {
        if ((g_str_has_prefix(argv[i], "-D") || g_str_has_prefix(argv[i], "-I")) && argv[i][2]) {
            g_strv_builder_add_many(words, argv[i][1] == 'D' ? "-D" : "-I", argv[i] + 2, NULL);
        } else {
            g_strv_builder_add(words, argv[i]);
        }
    }
    return g_strv_builder_end(words);
}

bool cli_parse(const cli_usage *usage, int argc, char **argv, cli_options *options)
{
    *options = (cli_options){0};
    bool wants_json = g_strv_contains((const char *const *)argv, "--json");
    g_autofree char *program = g_strconcat("aicsim ", usage->name, NULL);
    g_set_prgname(program);
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_summary(context, usage->summary);
    if (usage->extra) {
        g_option_context_add_main_entries(context, usage->extra, NULL);
    }
    typed_options typed = {0};
    add_groups(context, usage->groups, options, &typed);
    GOptionEntry rest[] = {
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->operands, NULL, usage->operands}, {0}};
    g_option_context_add_main_entries(context, rest, NULL);

    g_autoptr(GError) error = NULL;
    g_auto(GStrv) words = split_compiler_options(argc, argv);
    bool sound = g_option_context_parse_strv(context, &words, &error);
    if (!sound) {
        options->json = wants_json;
        cli_refuse(options, "%s; see aicsim %s --help", error->message, usage->name);
    }
    sound = sound && take_operands(usage, options) && interpret(options, &typed);
    g_free(typed.clock);
    g_free(typed.seed);
    g_free(typed.l2);
    g_free(typed.auto_sync);
    g_free(typed.jobs);
    g_free(typed.timeout);
    return sound;
}

void cli_options_clear(cli_options *options)
{
    g_strfreev(options->operands);
    g_strfreev(options->settings);
    g_strfreev(options->inputs);
    g_strfreev(options->expects);
    g_strfreev(options->outputs);
    g_strfreev(options->include_folders);
    g_strfreev(options->macros);
    g_free(options->operator_name);
    g_free(options->chip);
    g_free(options->out);
    g_free(options->trace_cores);
}

aicsim_platform *cli_open_chip(const cli_options *options, char **error)
{
    aicsim_platform *platform = aicsim_platform_open(options->chip, error);
    if (platform && options->clock_mhz > 0 && !aicsim_platform_set_clock_mhz(platform, options->clock_mhz, error)) {
        aicsim_platform_destroy(platform);
        return NULL;
    }
    return platform;
}

static char **split_pair(const char *option, const char *shape, const char *text, char **error)
{
    if (!strchr(text, '=') || text[0] == '=') {
        fail(error, "%s takes %s, not \"%s\"", option, shape, text);
        return NULL;
    }
    return g_strsplit(text, "=", 2);
}

// With no `name_file`, each must be a type and a shape.
static bool name_files(aicsim_case *definition, const char *option, char **pairs,
                       void (*name_file)(aicsim_case *, const char *, const char *), char **error)
{
    for (; pairs && *pairs; pairs++) {
        g_auto(GStrv) pair = split_pair(option, "NAME=FILE", *pairs, error);
        if (!pair) {
            return false;
        }
        bool is_file = name_file && (!g_str_has_suffix(pair[1], "]") || g_file_test(pair[1], G_FILE_TEST_EXISTS));
        if (is_file) {
            name_file(definition, pair[0], pair[1]);
        } else if (!aicsim_case_describe_tensor(definition, pair[0], pair[1], error)) {
            return false;
        }
    }
    return true;
}

aicsim_case *cli_open_case(const cli_options *options, const char *name, char **error)
{
    aicsim_case *definition = aicsim_case_open(name, error);
    bool sound = definition != NULL;
    for (char **setting = options->settings; sound && setting && *setting; setting++) {
        g_auto(GStrv) pair = split_pair("--set", "KEY=VALUE", *setting, error);
        sound = pair && aicsim_case_set(definition, pair[0], pair[1], error);
    }
    if (!sound || !name_files(definition, "--input", options->inputs, aicsim_case_set_input, error) ||
        !name_files(definition, "--expect", options->expects, aicsim_case_set_expected, error) ||
        !name_files(definition, "--output", options->outputs, NULL, error) ||
        (options->operator_name && !aicsim_case_set_operator(definition, options->operator_name, error))) {
        aicsim_case_destroy(definition);
        return NULL;
    }
    for (char **folder = options->include_folders; folder && *folder; folder++) {
        aicsim_case_add_include_folder(definition, *folder);
    }
    for (char **macro = options->macros; macro && *macro; macro++) {
        aicsim_case_add_macro(definition, *macro);
    }
    if (options->has_seed) {
        aicsim_case_set_seed(definition, options->seed);
    }
    return definition;
}

int cli_refuse(const cli_options *options, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    fprintf(stderr, "aicsim: %s\n", message);
    if (options->json) {
        aicsim_result *result = aicsim_result_invalid(message);
        g_autofree char *json = aicsim_result_json(result);
        puts(g_strchomp(json));
        aicsim_result_destroy(result);
    }
    return EXIT_BAD_INPUT;
}

int cli_exit_status(aicsim_status status)
{
    return status == AICSIM_OK ? EXIT_OK : status == AICSIM_INVALID ? EXIT_BAD_INPUT : EXIT_KERNEL_FAULT;
}

int cli_flush_output(int status)
{
    if (fflush(stdout) != 0 || ferror(stdout)) {
        perror("aicsim: standard output");
        return EXIT_BAD_INPUT;
    }
    return status;
}

int cli_columns(int descriptor)
{
    struct winsize size;
    return ioctl(descriptor, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : DEFAULT_COLUMNS;
}

bool cli_colour(int descriptor)
{
    return !g_getenv("NO_COLOR") && g_log_writer_supports_color(descriptor);
}
