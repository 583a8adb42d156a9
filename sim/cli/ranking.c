#include "sim/cli/ranking.h"

#include "aicsim/platform.h"
#include "sim/base/error.h"
#include "sim/cli/child.h"
#include "sim/tune/export.h"
#include "sim/tune/fingerprint.h"
#include "sim/tune/pool.h"
#include "sim/tune/slurm.h"

#include <string.h>
#include <unistd.h>

enum { DEFAULT_SHARDS = 8 };

typedef struct {
    char **varies, **sbatch_options;
    char *shard;
    int top, leaders, shards;
    gboolean values, restart, slurm;
} ranking_options;

static void tell(const char *news)
{
    fprintf(stderr, "aicsim: %s\n", news);
}

static bool add_varies(sweep_space *space, char **varies, char **error)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (char **vary = varies; vary && *vary; vary++) {
        if (!strchr(*vary, '=') || **vary == '=') {
            return fail(error, "--vary takes KEY=VALUES, such as tile=64,128 or tile=16:256:16, not \"%s\"", *vary);
        }
        g_auto(GStrv) pair = g_strsplit(*vary, "=", 2);
        if (!g_hash_table_add(seen, g_strdup(pair[0]))) {
            return fail(error, "--vary %s is given twice; join its values with a comma", pair[0]);
        }
        GPtrArray *values = values_parse(pair[1], error);
        if (!values || !space_set_axis(space, pair[0], values, error)) {
            return fail_within(error, "--vary %s: ", pair[0]);
        }
    }
    return space_check_size(space, error);
}

static GStrv shard_words(const ranking_command *command, const cli_options *options, const ranking_options *own,
                         const sweep_record *record)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_strv_builder_add_many(words, program ? program : "aicsim", command->name, NULL);
    g_strv_builder_addv(words, (const char **)record->typed_arguments);
    for (char **vary = own->varies; vary && *vary; vary++) {
        words_add_option(words, "--vary", "%s", *vary);
    }
    words_add_option(words, "--leaders", "%d", own->leaders);
    if (options->timeout_s > 0) {
        words_add_option(words, "--timeout", "%.15g", options->timeout_s);
    }
    const struct {
        bool given;
        const char *word;
    } switches[] = {{own->values, "--values"},
                    {own->restart, "--restart"},
                    {options->flags & AICSIM_NO_CHECK, "--no-check"},
                    {options->flags & AICSIM_NO_VERIFY, "--no-verify"}};
    for (size_t i = 0; i < G_N_ELEMENTS(switches); i++) {
        g_strv_builder_add_many(words, switches[i].given ? switches[i].word : NULL, NULL);
    }
    if (command->add_words) {
        command->add_words(command->context, words);
    }
    return g_strv_builder_end(words);
}

static bool check_usage(const cli_options *options, const ranking_options *own, char **error)
{
    const struct {
        bool broken;
        const char *rule;
    } rules[] = {
        {own->top < 0 || own->leaders < NOT_GIVEN, "--top and --leaders take a whole number of at least 0"},
        {own->values && (options->flags & AICSIM_TIMING_ONLY), "give --values or --timing-only, not both"},
        {own->slurm && own->shard, "--slurm makes the shards itself: give --shards N in place of --shard"},
        {own->slurm && !options->out, "--slurm needs --out, with a folder that every node can reach"},
        {!own->slurm && (own->shards != DEFAULT_SHARDS || own->sbatch_options), "--shards and --sbatch need --slurm"},
        {own->shards < 1 || own->shards > MAX_SHARDS, "--shards takes a whole number from 1 to 10000"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rules); i++) {
        if (rules[i].broken) {
            return fail(error, "%s", rules[i].rule);
        }
    }
    return true;
}

static bool check_keys(const exploration *work, char **error)
{
    const sweep_space *space = &work->record->space;
    aicsim_case *copy = aicsim_case_copy(work->setup.definition);
    bool known = true;
    for (int axis = 0; known && axis < space->axis_count; axis++) {
        known = aicsim_case_set(copy, space->axes[axis].name, space_value(space, 0, axis), error);
    }
    aicsim_case_destroy(copy);
    return known;
}

static bool describe(const ranking_command *command, exploration *work, const cli_options *options,
                     const ranking_options *own)
{
    sweep_record *record = work->record;
    g_autofree char *case_text = aicsim_case_json(work->setup.definition);
    g_autoptr(cJSON) definition = cJSON_Parse(case_text);
    record->params = cJSON_CreateObject();
    for (const cJSON *param = json_first(json_member(definition, "params")); param; param = param->next) {
        if (!cJSON_IsNull(param)) {
            cJSON_AddItemToObject(record->params, param->string, cJSON_Duplicate(param, true));
        }
    }
    record->name = g_utf8_make_valid(options->operands[0], -1);
    record->chip = g_strdup(aicsim_platform_name(work->setup.platform));
    record->tie_share = aicsim_platform_mean_error(work->setup.platform);
    record->arguments = words_of_case(options, true);
    record->typed_arguments = words_of_case(options, false);
    if ((own->shard && !shard_parse(own->shard, &record->shard, &work->error)) ||
        !add_varies(&record->space, own->varies, &work->error) || !check_keys(work, &work->error) ||
        !command->complete_space(command->context, work, options, json_member(definition, "space"))) {
        return false;
    }
    record->fingerprint = fingerprint_of(&work->setup, record->is_tune);
    return true;
}

static int status_of_rows(const sweep_record *record)
{
    g_autoptr(GPtrArray) ranking = record_ranking(record);
    // A shard may well hold none of the good points.
    if (record->shard.count > 1 || (ranking->len > 0 && row_is_usable(ranking->pdata[0]))) {
        return EXIT_OK;
    }
    int status = EXIT_BAD_INPUT;
    for (guint rank = 0; rank < ranking->len; rank++) {
        status = MIN(status, cli_exit_status(((const sweep_row *)ranking->pdata[rank])->status));
    }
    fprintf(stderr, "aicsim: no point is usable%s%s\n", ranking->len > 0 ? "; the first: " : "",
            ranking->len > 0 ? ((const sweep_row *)ranking->pdata[0])->message : "");
    return status;
}

int ranking_conclude(const cli_options *options, const sweep_record *record, sweep_journal *journal, int top,
                     const char *gaps)
{
    g_autofree char *error = NULL;
    bool written = journal_conclude(journal, record, &error);
    if (options->json) {
        export_json(stdout, record);
    } else {
        g_autofree char *table = export_table(record, top, cli_columns(STDOUT_FILENO), cli_colour(STDOUT_FILENO));
        fputs(table, stdout);
    }
    fflush(stdout);
    if (!written || gaps) {
        tell(written ? gaps : error);
        return EXIT_BAD_INPUT;
    }
    return status_of_rows(record);
}

static int explore(const ranking_command *command, exploration *work, const cli_options *options,
                   const ranking_options *own)
{
    sweep_record *record = work->record;
    g_autoptr(sweep_journal) journal = NULL;
    if (!describe(command, work, options, own) ||
        (options->out && !(journal = journal_open(options->out, record, own->restart, &work->error)))) {
        return work->error ? cli_refuse(options, "%s", work->error) : EXIT_BAD_INPUT;
    }
    work->journal = journal;
    if (g_hash_table_size(record->rows) > 0) {
        fprintf(stderr, "aicsim: going on from the %u rows in %s\n", g_hash_table_size(record->rows), options->out);
    }
    g_autofree char *gaps = NULL;
    if (own->slurm) {
        g_auto(GStrv) words = shard_words(command, options, own, record);
        int shard_count = (int)MIN((uint32_t)own->shards, space_point_count(&record->space));
        slurm_request request = {options->out, shard_count, words, own->sbatch_options, own->restart, tell};
        if (!slurm_run(&request, record, &gaps, &work->error) || !journal_rewrite(journal, record, &work->error)) {
            return cli_refuse(options, "%s", work->error);
        }
    } else {
        record->finished = command->explore(command->context, work);
    }
    const char *cause = work->error ? work->error : interrupts_wait(0) ? "interrupted" : gaps;
    g_autofree char *unfinished =
        record->finished ? NULL : g_strconcat(cause, journal ? "; the same command goes on from here" : "", NULL);
    return ranking_conclude(options, record, journal, own->top, unfinished);
}

static int open_and_explore(const ranking_command *command, const cli_options *options, const ranking_options *own)
{
    g_autoptr(sweep_record) record = record_create();
    record->is_tune = g_str_equal(command->name, "tune");
    exploration work = {
        .setup = {.space = &record->space,
                  .guard = child_run,
                  .flags = options->flags | (own->values ? 0 : AICSIM_TIMING_ONLY),
                  .threads = 1,
                  .timeout_s = options->timeout_s},
        .process_count = options->jobs,
        .leader_count = own->leaders,
        .shows_progress = isatty(STDERR_FILENO),
        .record = record,
    };
    aicsim_platform *platform = NULL;
    aicsim_case *definition = NULL;
    bool is_ready = check_usage(options, own, &work.error) && (platform = cli_open_chip(options, &work.error)) &&
                    aicsim_platform_can_run(platform, &work.error) &&
                    (definition = cli_open_case(options, options->operands[0], &work.error));
    work.setup.platform = platform;
    work.setup.definition = definition;
    interrupts_hold();
    int status = is_ready ? explore(command, &work, options, own) : cli_refuse(options, "%s", work.error);
    g_free(work.error);
    aicsim_case_destroy(definition);
    aicsim_platform_destroy(platform);
    interrupts_obey();
    return status;
}

int ranking_main(const ranking_command *command, int argc, char **argv)
{
    ranking_options own = {.top = command->default_top, .leaders = NOT_GIVEN, .shards = DEFAULT_SHARDS};
    const GOptionArg texts = G_OPTION_ARG_FILENAME_ARRAY;
    const GOptionEntry shared[] = {
        {"vary", 0, 0, texts, &own.varies, "Values to try: 64,128 or 16:256:16 or a JSON list", "KEY=VALUES"},
        TOP_OPTION(&own.top),
        {"leaders", 0, 0, G_OPTION_ARG_INT, &own.leaders, "The best rows to run again with values and checks (3)", "N"},
        {"values", 0, 0, G_OPTION_ARG_NONE, &own.values, "Compute and compare values at every point", NULL},
        {"restart", 0, 0, G_OPTION_ARG_NONE, &own.restart, "Drop the rows that the --out folder holds", NULL},
        {"shard", 0, 0, G_OPTION_ARG_FILENAME, &own.shard, "Do one of N parts, for `aicsim merge`", "I/N"},
        {"slurm", 0, 0, G_OPTION_ARG_NONE, &own.slurm, "Run the shards as a Slurm job array, and merge them", NULL},
        {"shards", 0, 0, G_OPTION_ARG_INT, &own.shards, "The tasks of that array (8)", "N"},
        {"sbatch", 0, 0, texts, &own.sbatch_options, "Pass an option on: --sbatch=--partition=cpu", "OPTION"},
    };
    g_autoptr(GArray) entries = g_array_new(true, true, sizeof(GOptionEntry));
    for (const GOptionEntry *entry = command->extra; entry && entry->long_name; entry++) {
        g_array_append_vals(entries, entry, 1);
    }
    g_array_append_vals(entries, shared, G_N_ELEMENTS(shared));
    cli_usage usage = {command->name,
                       "CASE",
                       command->summary,
                       CLI_CHIP | CLI_CASE | CLI_LAUNCH | CLI_HOST | CLI_OUT,
                       (const GOptionEntry *)entries->data,
                       .min_operands = 1,
                       .max_operands = 1};
    g_auto(cli_options) options = {0};
    int status = cli_parse(&usage, argc, argv, &options) ? open_and_explore(command, &options, &own) : EXIT_BAD_INPUT;
    g_strfreev(own.varies);
    g_strfreev(own.sbatch_options);
    g_free(own.shard);
    return status;
}
