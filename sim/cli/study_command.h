// What `accuracy` and `calibrate` share.
#pragma once

#include "sim/cli/options.h"

typedef struct {
    cli_options options;
    char *case_name, *op_name, *l2, *plot_path, *profile_path;
    char **settings, **only;
    gboolean family;
} study_command;

void study_command_clear(study_command *command);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(study_command, study_command_clear)

// Adds the operands and the options that the two share to `usage`. False after it has reported bad usage.
bool study_command_parse(study_command *command, cli_usage usage, int argc, char **argv);
// Fits if there is a `profile_path`. Returns the exit status.
int study_command_run(study_command *command);
