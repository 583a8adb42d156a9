#include "aicsim/diff.h"

#include "sim/cli/options.h"

#include <stdio.h>
#include <unistd.h>

int command_diff(int argc, char **argv)
{
    static const cli_usage usage = {
        .name = "diff",
        .operands = "A B",
        .summary = "Compares two runs: folders that `aicsim run --out` wrote, or their report.json files.",
        .min_operands = 2,
        .max_operands = 2,
    };
    g_auto(cli_options) options = {0};
    if (!cli_parse(&usage, argc, argv, &options)) {
        return EXIT_BAD_INPUT;
    }
    const char *a = options.operands[0];
    const char *b = options.operands[1];
    g_autofree char *error = NULL;
    g_autofree char *text =
        options.json ? aicsim_diff_json(a, b, &error)
                     : aicsim_diff_summary(a, b, cli_columns(STDOUT_FILENO), cli_colour(STDOUT_FILENO), &error);
    if (!text) {
        return cli_refuse(&options, "%s", error);
    }
    printf("%s%s", text, options.json ? "\n" : "");
    return EXIT_OK;
}
