// The command line of `aicsim view`, which aicsim and aicsim-view both read.
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    char **paths; // one or two, ending with NULL
    char *screenshot;
    int width, height; // in points
    double scale;      // pixels to a point; 0 unless it is given
    char *range, *cores, *select, *search, *show, *hide, *tab, *axes;
} view_options;

// Prints the help and exits for --help.
bool view_options_parse(int argc, char **argv, view_options *options, char **error);
void view_options_clear(view_options *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(view_options, view_options_clear)
