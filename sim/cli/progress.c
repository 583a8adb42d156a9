#include "sim/cli/progress.h"

#include <math.h>
#include <stdio.h>
#include <unistd.h>

#define ERASE_TO_LINE_END "\033[K"

enum { BAR_CELLS = 30 };

void progress_draw(double share, const char *format, ...)
{
    g_autofree char *cells = g_strnfill((gsize)(share * BAR_CELLS), '#');
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    fprintf(stderr, "\r[%-*s] %s" ERASE_TO_LINE_END, BAR_CELLS, cells, text);
}

void progress_erase(void)
{
    fputs("\r" ERASE_TO_LINE_END, stderr);
}

void progress_show(void *bar, const char *activity, size_t done, size_t total)
{
    progress_bar *shown = bar;
    if (!isatty(STDERR_FILENO)) {
        return;
    }
    if (total == 0) {
        shown->start_us = 0;
        progress_erase();
        return;
    }
    if (shown->start_us == 0) {
        shown->start_us = g_get_monotonic_time();
        shown->first_done = done;
    }
    g_autofree char *name = g_filename_display_basename(activity);
    double share = (double)done / (double)total;
    double elapsed_s = (double)(g_get_monotonic_time() - shown->start_us) / G_USEC_PER_SEC;
    if (shown->tells_time_left && done > shown->first_done && elapsed_s > 1) {
        double left_s = elapsed_s * (double)(total - done) / (double)(done - shown->first_done);
        progress_draw(share, "%s %zu/%zu, %.0f s left", name, done, total, ceil(left_s));
    } else {
        progress_draw(share, "%s %zu/%zu", name, done, total);
    }
}
