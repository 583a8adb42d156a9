#include "sim/cli/progress.h"

#include <glib.h>
#include <math.h>
#include <stdio.h>
#include <unistd.h>

enum { BAR_CELLS = 30 };

void progress_show(void *bar, const char *activity, size_t done, size_t total)
{
    progress_bar *shown = bar;
    if (!isatty(STDERR_FILENO)) {
        return;
    }
    if (total == 0) {
        shown->start_us = 0;
        fputs("\r\033[K", stderr);
        return;
    }
    if (shown->start_us == 0) {
        shown->start_us = g_get_monotonic_time();
        shown->first_done = done;
    }
    g_autofree char *cells = g_strnfill(BAR_CELLS * done / total, '#');
    g_autofree char *name = g_filename_display_basename(activity);
    fprintf(stderr, "\r[%-*s] %s %zu/%zu", BAR_CELLS, cells, name, done, total);
    double elapsed_s = (double)(g_get_monotonic_time() - shown->start_us) / G_USEC_PER_SEC;
    if (shown->tells_time_left && done > shown->first_done && elapsed_s > 1) {
        fprintf(stderr, ", %.0f s left", ceil(elapsed_s * (double)(total - done) / (double)(done - shown->first_done)));
    }
    fputs("\033[K", stderr);
}
