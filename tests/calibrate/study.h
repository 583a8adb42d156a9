// Runs `aicsim accuracy` or `aicsim calibrate` for a test.
#pragma once

#include "tests/support/harness.h"

#include <criterion/criterion.h>

// The words must include --json.
static inline cJSON *study_report(const char *folder, const char *const *words)
{
    g_autoptr(command_output) output = run_command(folder, words);
    cr_assert_eq(output->status, 0, "%s%s", output->out, output->err);
    cJSON *report = cJSON_Parse(output->out);
    cr_assert_not_null(report, "%s", output->out);
    return report;
}
