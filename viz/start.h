#pragma once

#include "sim/cli/view_options.h"
#include "viz/control/viewer.h"

// Opens what the command line names, in the state that it asks for.
viewer *viewer_start(const view_options *options, char **error);
