#include "sim/cli/view_options.h"

#include "sim/base/error.h"

enum { DEFAULT_WIDTH = 1440, DEFAULT_HEIGHT = 900, LEAST_SIDE = 200, MOST_SIDE_PIXELS = 16384 };

static bool read_scale(const char *text, double *scale, char **error)
{
    char *end = NULL;
    *scale = g_ascii_strtod(text, &end);
    return (!*end && *scale >= 0.5 && *scale <= 4) ||
           fail(error, "--scale takes a number from 0.5 to 4, not \"%s\"", text);
}

static bool read_size(const char *size, view_options *options, char **error)
{
    guint64 sides[2] = {DEFAULT_WIDTH, DEFAULT_HEIGHT};
    guint64 most = (guint64)(MOST_SIDE_PIXELS / MAX(options->scale, 1));
    g_auto(GStrv) parts = size ? g_strsplit_set(size, "xX", -1) : NULL;
    if (size &&
        (g_strv_length(parts) != 2 || !g_ascii_string_to_unsigned(parts[0], 10, LEAST_SIDE, most, &sides[0], NULL) ||
         !g_ascii_string_to_unsigned(parts[1], 10, LEAST_SIDE, most, &sides[1], NULL))) {
        return fail(error, "--size takes a width and a height from %d to %d, such as 1440x900, not \"%s\"", LEAST_SIDE,
                    (int)most, size);
    }
    options->width = (int)sides[0];
    options->height = (int)sides[1];
    return true;
}

bool view_options_parse(int argc, char **argv, view_options *options, char **error)
{
    *options = (view_options){0};
    g_autofree char *size = NULL;
    g_autofree char *scale = NULL;
    const GOptionArg text = G_OPTION_ARG_FILENAME;
    const GOptionEntry entries[] = {
        {"screenshot", 0, 0, text, &options->screenshot, "Draw a picture, with no display, and exit", "FILE.png"},
        {"size", 0, 0, text, &size, "The size of the window or picture (1440x900)", "WxH"},
        {"scale", 0, 0, text, &scale, "Pixels to each unit of that size, as 2 for HiDPI", "N"},
        {"range", 0, 0, text, &options->range, "The time to show, in microseconds", "FROM:TO"},
        {"cores", 0, 0, text, &options->cores, "The cores to show, such as 0,4-7 or aic0,aiv1", "LIST"},
        {"select", 0, 0, text, &options->select, "Select the slice or gap at a time", "CORE:PIPE:US"},
        {"search", 0, 0, text, &options->search, "Light the slices of a call, buffer or line", "TEXT"},
        {"show", 0, 0, text, &options->show, "Any of critical-path, flags, scalar, by-line, cycles", "LIST"},
        {"hide", 0, 0, text, &options->hide, "Any of traffic, panel", "LIST"},
        {"tab", 0, 0, text, &options->tab, "source, memory, totals, findings or differences", "NAME"},
        {"axes", 0, 0, text, &options->axes, "The parameters of a sweep's heat map", "ACROSS,DOWN"},
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->paths, NULL, "DIR [DIR]"},
        {0},
    };
    g_set_prgname("aicsim view");
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_summary(
        context, "Opens one run, two runs or a sweep: folders that --out wrote. In the window, ? lists the keys.");
    g_option_context_add_main_entries(context, entries, NULL);
    // Parsing takes words out of its list, and the caller may still need them.
    g_autofree char **words = g_memdup2(argv, (argc + 1) * sizeof *argv);
    g_autoptr(GError) problem = NULL;
    if (!g_option_context_parse(context, &argc, &words, &problem)) {
        return fail(error, "%s; see aicsim view --help", problem->message);
    }
    if (!options->paths || g_strv_length(options->paths) > 2) {
        return fail(error, "usage: aicsim view DIR [DIR] [OPTION...]");
    }
    return (!scale || read_scale(scale, &options->scale, error)) && read_size(size, options, error);
}

void view_options_clear(view_options *options)
{
    g_strfreev(options->paths);
    char *texts[] = {options->screenshot, options->range, options->cores, options->select, options->search,
                     options->show,       options->hide,  options->tab,   options->axes};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_free(texts[i]);
    }
}
