#include "sim/cli/ranking.h"

#include <stdio.h>
#include <unistd.h>

enum { SWEEP_TOP_ROWS = 30, TUNE_TOP_ROWS = 8 };

static int status_of_rows(const aicsim_sweep *sweep)
{
    const aicsim_sweep_info *info = aicsim_sweep_get_info(sweep);
    const aicsim_sweep_row *first = info->row_count > 0 ? aicsim_sweep_get_row(sweep, 0) : NULL;
    // A shard may well hold none of the good points.
    if (info->shard_count > 1 || (first && first->status == AICSIM_OK)) {
        return EXIT_OK;
    }
    int status = EXIT_BAD_INPUT;
    for (size_t rank = 0; rank < info->row_count; rank++) {
        status = MIN(status, cli_exit_status(aicsim_sweep_get_row(sweep, rank)->status));
    }
    if (first) {
        fprintf(stderr, "aicsim: no point is usable; the first: %s\n", first->message);
    } else {
        fputs("aicsim: no point is usable\n", stderr);
    }
    return status;
}

static char *summary_of(const aicsim_sweep *sweep, int top)
{
    if (top == CLI_NOT_GIVEN) {
        top = aicsim_sweep_get_info(sweep)->is_tune ? TUNE_TOP_ROWS : SWEEP_TOP_ROWS;
    }
    return aicsim_sweep_summary(sweep, top, cli_columns(STDOUT_FILENO), cli_colour(STDOUT_FILENO));
}

int ranking_show(const cli_options *options, const aicsim_sweep *sweep, int top, bool is_partial)
{
    g_autofree char *text = options->json ? aicsim_sweep_json(sweep) : summary_of(sweep, top);
    fputs(text, stdout);
    fflush(stdout);
    const aicsim_sweep_info *info = aicsim_sweep_get_info(sweep);
    const char *problem = info->write_error ? info->write_error : info->problem;
    if (problem) {
        fprintf(stderr, "aicsim: %s\n", problem);
    }
    return info->write_error || (problem && !is_partial) ? EXIT_BAD_INPUT : status_of_rows(sweep);
}
