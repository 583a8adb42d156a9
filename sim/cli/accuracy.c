#include "sim/cli/study_command.h"

int command_accuracy(int argc, char **argv)
{
    const cli_usage usage = {
        .name = "accuracy",
        .summary = "Compares predicted times with measured ones: yours, from a CSV file or from `msprof`, or else the "
                   "published ones that ship with aicsim.",
        .groups = CLI_OUT,
    };
    g_auto(study_command) command = {0};
    return study_command_parse(&command, usage, argc, argv) ? study_command_run(&command) : EXIT_BAD_INPUT;
}
