// Sweeps and tunes of valley/, a kernel whose best point is known and whose faults are a parameter.
#pragma once

#include "tests/support/harness.h"

#include <gio/gio.h>

static const char VALLEY[] = SOURCE_ROOT "/tests/tune/valley/case.json";

// Runs build/aicsim with --json in `folder`, and gives what it printed. It must end with that status.
cJSON *json_of_command(const char *folder, int status, const char *const *arguments);
// Starts build/aicsim, with its standard output on a pipe. Errors go to the file "errors" of the folder.
GSubprocess *start_command(const char *folder, const char *const *arguments);
// Until the file is there and holds that text.
void wait_for_text(const char *folder, const char *name, const char *text);

int row_count(const cJSON *study);
// The same points in the same order, with the same outcome.
void assert_same_rows(const cJSON *study, const cJSON *expected);
