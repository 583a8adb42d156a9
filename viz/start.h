#pragma once

#include "sim/cli/view_options.h"
#include "viz/control/viewer.h"

// Opens what the command line names, in the state that it asks for. `program` is the aicsim command.
viewer *viewer_start(const view_options *options, const char *program, char **error);
