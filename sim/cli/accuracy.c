#include "sim/cli/study_command.h"

int command_accuracy(int argc, char **argv)
{
    static const char summary[] = "Compares predicted times with measured ones: yours, from a CSV file or from "
                                  "`msprof`, or else the published ones that ship with aicsim.";
    g_auto(study_command) command = {0};
    return study_command_parse(&command, "accuracy", summary, NULL, argc, argv) ? study_command_run(&command)
                                                                                : EXIT_BAD_INPUT;
}
