#include "sim/cli/request.h"

#include "aicsim/platform.h"
#include "sim/base/error.h"

const cli_usage cli_run_usage = {
    .name = "run",
    .operands = "CASE",
    .summary = "Runs one case: a JSON file, a bundled operator (matmul) or a bundled case (matmul/trian_3_mdl).",
    .groups = CLI_CHIP | CLI_CASE | CLI_LAUNCH | CLI_HOST | CLI_OUT | CLI_TRACE,
    .min_operands = 1,
    .max_operands = 1,
};

aicsim_options *cli_run_options(const cli_options *options)
{
    aicsim_options *run_options = aicsim_options_create();
    aicsim_options_set_flags(run_options, options->flags);
    aicsim_options_set_jobs(run_options, options->jobs);
    aicsim_options_set_timeout(run_options, options->timeout_s);
    return run_options;
}

aicsim_request *cli_open_request(const cli_options *options, const aicsim_options *run_options, char **error)
{
    if (options->expects && options->flags & (AICSIM_TIMING_ONLY | AICSIM_NO_VERIFY)) {
        fail(error, "%s compares no outputs, so it cannot go with --expect",
             options->flags & AICSIM_TIMING_ONLY ? "--timing-only" : "--no-verify");
        return NULL;
    }
    aicsim_platform *platform = cli_open_chip(options, error);
    aicsim_case *definition = platform ? cli_open_case(options, options->operands[0], error) : NULL;
    aicsim_request *request = definition ? aicsim_request_create(definition, platform, run_options) : NULL;
    aicsim_case_destroy(definition);
    aicsim_platform_destroy(platform);
    return request;
}
