#include "sim/cli/options.h"

#include "aicsim/platform.h"
#include "aicsim/timeline.h"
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

static void typed_options_clear(typed_options *typed)
{
    g_free(typed->clock);
    g_free(typed->seed);
    g_free(typed->l2);
    g_free(typed->auto_sync);
    g_free(typed->jobs);
    g_free(typed->timeout);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(typed_options, typed_options_clear)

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

static bool read_positive(const char *name, const char *text, double *value, char **error)
{
    if (!text) {
        return true;
    }
    char *end = NULL;
    *value = g_ascii_strtod(text, &end);
    return (!*end && isfinite(*value) && *value > 0) ||
           fail(error, "%s takes a number above 0, not \"%s\"", name, text);
}

static bool read_count(const char *name, const char *text, guint64 min, guint64 max, guint64 *value, char **error)
{
    return !text || g_ascii_string_to_unsigned(text, 10, min, max, value, NULL) ||
           fail(error, "%s takes a whole number from %" G_GUINT64_FORMAT " to %" G_GUINT64_FORMAT ", not \"%s\"", name,
                min, max, text);
}

bool cli_check_least(const char *option, int value, int least, char **error)
{
    return value == CLI_NOT_GIVEN || value >= least ||
           fail(error, "%s takes a whole number of at least %d, not %d", option, least, value);
}

static bool read_flags(const typed_options *typed, unsigned *flags, char **error)
{
    if (g_strcmp0(typed->l2, "warm") == 0) {
        *flags |= AICSIM_WARM_L2;
    } else if (typed->l2 && !g_str_equal(typed->l2, "cold")) {
        return fail(error, "--l2 takes cold or warm, not \"%s\"", typed->l2);
    }
    if (g_strcmp0(typed->auto_sync, "on") == 0) {
        *flags |= AICSIM_AUTO_SYNC;
    } else if (g_strcmp0(typed->auto_sync, "off") == 0) {
        *flags |= AICSIM_NO_AUTO_SYNC;
    } else if (typed->auto_sync) {
        return fail(error, "--auto-sync takes on or off, not \"%s\"", typed->auto_sync);
    }
    *flags |= typed->timing_only ? AICSIM_TIMING_ONLY : 0;
    *flags |= typed->no_check ? AICSIM_NO_CHECK : 0;
    *flags |= typed->no_verify ? AICSIM_NO_VERIFY : 0;
    return true;
}

static bool check_results(const cli_options *options, char **error)
{
    if (options->out && !*options->out) {
        return fail(error, "--out needs a folder");
    }
    if (options->trace_cores && !options->out) {
        return fail(error, "--trace-cores needs --out");
    }
    return !options->trace_cores || aicsim_trace_cores_valid(options->trace_cores, error);
}

static bool interpret(cli_options *options, const typed_options *typed, char **error)
{
    options->has_seed = typed->seed != NULL;
    guint64 jobs = g_get_num_processors();
    bool sound = read_flags(typed, &options->flags, error) && check_results(options, error) &&
                 read_count("--jobs", typed->jobs, 1, MAX_JOBS, &jobs, error) &&
                 read_count("--seed", typed->seed, 0, G_MAXUINT64, &options->seed, error) &&
                 read_positive("--clock", typed->clock, &options->clock_mhz, error) &&
                 read_positive("--timeout", typed->timeout, &options->timeout_s, error);
    options->jobs = (int)jobs;
    return sound;
}

static bool take_operands(const cli_usage *usage, cli_options *options, char **error)
{
    if (!options->operands) {
        options->operands = g_new0(char *, 1);
    }
    int count = (int)g_strv_length(options->operands);
    if (count < usage->min_operands) {
        return fail(error, "usage: aicsim %s %s [OPTION...]", usage->name, usage->operands);
    }
    if (count > usage->max_operands) {
        return fail(error, "unexpected argument \"%s\"; see aicsim %s --help", options->operands[usage->max_operands],
                    usage->name);
    }
    return true;
}

// Compilers take -DNAME and -IDIR as one word, and make takes -j4. GLib does not.
static GStrv split_joined_options(int argc, char **argv)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    for (int i = 0; i < argc; i++) {
        if (g_regex_match_simple("^-[DIj].", argv[i], G_REGEX_RAW, 0)) {
            g_autofree char *option = g_strndup(argv[i], 2);
            g_strv_builder_add_many(words, option, argv[i] + 2, NULL);
        } else {
            g_strv_builder_add(words, argv[i]);
        }
    }
    return g_strv_builder_end(words);
}

bool cli_parse(const cli_usage *usage, int argc, char **argv, cli_options *options)
{
    *options = (cli_options){0};
    g_autofree char *program = g_strconcat("aicsim ", usage->name, NULL);
    g_set_prgname(program);
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_summary(context, usage->summary);
    if (usage->extra) {
        g_option_context_add_main_entries(context, usage->extra, NULL);
    }
    g_auto(typed_options) typed = {0};
    add_groups(context, usage->groups, options, &typed);
    GOptionEntry rest[] = {
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->operands, NULL, usage->operands}, {0}};
    g_option_context_add_main_entries(context, rest, NULL);

    g_auto(GStrv) words = split_joined_options(argc, argv);
    bool wants_json = g_strv_contains((const char *const *)words, "--json");
    g_autoptr(GError) problem = NULL;
    if (!g_option_context_parse_strv(context, &words, &problem)) {
        options->json = wants_json; // a failed parse puts every option back
        cli_refuse(options, "%s; see aicsim %s --help", problem->message, usage->name);
        return false;
    }
    g_autofree char *error = NULL;
    if (!take_operands(usage, options, &error) || !interpret(options, &typed, &error)) {
        cli_refuse(options, "%s", error);
        return false;
    }
    return true;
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

// A value that ends in a bracket, and is no file, is a type and a shape.
static bool set_input(aicsim_case *definition, const char *tensor, const char *value, char **error)
{
    if (g_str_has_suffix(value, "]") && !g_file_test(value, G_FILE_TEST_EXISTS)) {
        return aicsim_case_describe_tensor(definition, tensor, value, error);
    }
    aicsim_case_set_input(definition, tensor, value);
    return true;
}

static bool set_expected(aicsim_case *definition, const char *tensor, const char *path, G_GNUC_UNUSED char **error)
{
    aicsim_case_set_expected(definition, tensor, path);
    return true;
}

// Applies each use of an option whose value has the `form` NAME=VALUE.
static bool apply_pairs(aicsim_case *definition, const char *option, const char *form, char **pairs,
                        bool (*apply)(aicsim_case *, const char *, const char *, char **), char **error)
{
    for (; pairs && *pairs; pairs++) {
        if (!strchr(*pairs, '=') || **pairs == '=') {
            return fail(error, "%s takes %s, not \"%s\"", option, form, *pairs);
        }
        g_auto(GStrv) pair = g_strsplit(*pairs, "=", 2);
        if (!apply(definition, pair[0], pair[1], error)) {
            return false;
        }
    }
    return true;
}

aicsim_case *cli_open_case(const cli_options *options, const char *name, char **error)
{
    aicsim_case *definition = aicsim_case_open(name, error);
    if (!definition || !apply_pairs(definition, "--set", "KEY=VALUE", options->settings, aicsim_case_set, error) ||
        !apply_pairs(definition, "--input", "NAME=FILE", options->inputs, set_input, error) ||
        !apply_pairs(definition, "--expect", "NAME=FILE", options->expects, set_expected, error) ||
        !apply_pairs(definition, "--output", "NAME=fp16[8,64]", options->outputs, aicsim_case_describe_tensor, error) ||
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

void cli_print_json(const cJSON *root)
{
    g_autofree char *text = json_valid_text(root);
    puts(g_strchomp(text));
}

int cli_exit_status(aicsim_status status)
{
    switch (status) {
    case AICSIM_OK:
        return EXIT_OK;
    case AICSIM_INVALID:
        return EXIT_BAD_INPUT;
    default:
        return EXIT_KERNEL_FAULT;
    }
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
