#include "aicsim/tuner.h"
#include "sim/cli/ranking.h"

int command_merge(int argc, char **argv)
{
    int top = CLI_NOT_GIVEN;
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
    g_autofree char *error = NULL;
    if (!cli_check_least("--top", top, 0, &error)) {
        return cli_refuse(&options, "%s", error);
    }
    aicsim_sweep *sweep = aicsim_sweep_merge((const char *const *)options.operands, partial, options.out, &error);
    if (!sweep) {
        return cli_refuse(&options, "%s", error);
    }
    int status = ranking_show(&options, sweep, top, partial);
    aicsim_sweep_destroy(sweep);
    return status;
}
