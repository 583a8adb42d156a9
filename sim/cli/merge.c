#include "sim/cli/ranking.h"
#include "sim/tune/shards.h"

int command_merge(int argc, char **argv)
{
    int top = -1;
    gboolean partial = false;
    const GOptionEntry extra[] = {
        TOP_OPTION(&top),
        {"partial", 0, 0, G_OPTION_ARG_NONE, &partial, "Rank the rows even if shards are missing or unfinished", NULL},
        {0},
    };
    const cli_usage usage = {
        .name = "merge",
        .operands = "DIR...",
        .summary = "Joins the folders that sweep or tune wrote with --shard I/N and --out, and ranks their rows.",
        .groups = CLI_OUT,
        .extra = extra,
        .min_operands = 1,
        .max_operands = G_MAXINT,
    };
    g_auto(cli_options) options = {0};
    if (!cli_parse(&usage, argc, argv, &options)) {
        return EXIT_BAD_INPUT;
    }
    g_autofree char *gaps = NULL;
    g_autofree char *error = NULL;
    g_autoptr(sweep_record) record = shards_merge(options.operands, &gaps, &error);
    if (!record) {
        return cli_refuse(&options, "%s", error);
    }
    if (gaps && !partial) {
        return cli_refuse(&options, "%s; --partial ranks the rows that are there", gaps);
    }
    if (gaps) {
        fprintf(stderr, "aicsim: %s\n", gaps);
    }
    g_autoptr(sweep_journal) journal = options.out ? journal_open(options.out, record, false, &error) : NULL;
    if (error) {
        return cli_refuse(&options, "%s", error);
    }
    top = top >= 0 ? top : record->is_tune ? TUNE_TOP_ROWS : SWEEP_TOP_ROWS;
    return ranking_conclude(&options, record, journal, top, NULL);
}
