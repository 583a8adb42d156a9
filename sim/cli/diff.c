#include "aicsim/diff.h"

#include "sim/cli/options.h"

#include <stdio.h>
#include <unistd.h>

int command_diff(int argc, char **argv)
{
    g_autofree char *op_name = NULL;
    const GOptionEntry extra[] = {
        {"op-name", 0, 0, G_OPTION_ARG_FILENAME, (void *)&op_name, "The kernel to take from a profile of several",
         "PATTERN"},
        {0},
    };
    const cli_usage usage = {
        .name = "diff",
        .operands = "A B",
        .summary = "Compares two runs or two sweeps that --out wrote, or a run and a folder of the vendor's profiler.",
        .extra = extra,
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
    g_autofree char *text = options.json ? aicsim_diff_kernel_json(a, b, op_name, &error)
                                         : aicsim_diff_kernel_summary(a, b, op_name, cli_columns(STDOUT_FILENO),
                                                                      cli_colour(STDOUT_FILENO), &error);
    if (!text) {
        return cli_refuse(&options, "%s", error);
    }
    printf("%s%s", text, options.json ? "\n" : "");
    return EXIT_OK;
}
