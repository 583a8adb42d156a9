// From a command's options to the library's.
#pragma once

#include "aicsim/worker.h"
#include "sim/cli/options.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(aicsim_options, aicsim_options_destroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(aicsim_request, aicsim_request_destroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(aicsim_report, aicsim_report_destroy)

// Of `aicsim run`, whose words also name each row of a sweep.
extern const cli_usage cli_run_usage;

aicsim_options *cli_run_options(const cli_options *options);
// Of the case that the first operand names, on the chip.
aicsim_request *cli_open_request(const cli_options *options, const aicsim_options *run_options, char **error);
