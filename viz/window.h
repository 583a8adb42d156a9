#pragma once

#include "sim/cli/view_options.h"
#include "viz/control/viewer.h"

// Returns when the user closes the window, and the program must then end. False if it could not be opened.
bool window_show(viewer *view, const view_options *options, char **error);
