#include "sim/base/error.h"
#include "sim/cli/ranking.h"

static bool check_space(void *context, exploration *work, const cli_options *options, const cJSON *declared)
{
    (void)context;
    (void)options;
    return work->record->space.axis_count > 0 ||
           fail(&work->error, "a sweep needs --vary KEY=VALUES, such as --vary tile=1024:8192:1024%s",
                declared ? "; `aicsim tune` searches the space that this case declares" : "");
}

static bool run_every_point(void *context, exploration *work)
{
    (void)context;
    return exploration_sweep(work);
}

int command_sweep(int argc, char **argv)
{
    static const ranking_command command = {
        .name = "sweep",
        .summary = "Times every combination of the values of --vary, checks the leaders, and ranks them.",
        .default_top = SWEEP_TOP_ROWS,
        .complete_space = check_space,
        .explore = run_every_point,
    };
    return ranking_main(&command, argc, argv);
}
