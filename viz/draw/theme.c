#include "viz/draw/theme.h"

#include <glib.h>

colour lane_colour(aicsim_lane lane)
{
    static const colour colours[AICSIM_LANE_COUNT] = {
        [AICSIM_LANE_S] = 0xffaab2bf,    [AICSIM_LANE_V] = 0xff1fb58b,    [AICSIM_LANE_M] = 0xffe69f00,
        [AICSIM_LANE_MTE1] = 0xff1f7ac4, [AICSIM_LANE_MTE2] = 0xff6cc0ee, [AICSIM_LANE_MTE3] = 0xffe8dd52,
        [AICSIM_LANE_FIX] = 0xffcc79a7,
    };
    return colours[lane];
}

colour line_colour(uint32_t rank)
{
    static const colour colours[] = {0xff77aadd, 0xffee8866, 0xffeedd88, 0xff44bb99, 0xffffaabb,
                                     0xff99ddff, 0xffaaaa00, 0xffaa4499, 0xffbbcc33, 0xffdddddd};
    return colours[rank % G_N_ELEMENTS(colours)];
}

colour heat_colour(double heat)
{
    static const colour stops[] = {0xff46337e, 0xff365c8d, 0xff277f8e, 0xff1fa187, 0xff4ac16d, 0xffa0da39, 0xfffde725};
    const int last = G_N_ELEMENTS(stops) - 1;
    double position = heat > 0 ? MIN(heat, 1) * last : 0;
    int stop = MIN((int)position, last - 1);
    return colour_mix(stops[stop], stops[stop + 1], position - stop);
}

colour severity_colour(const char *severity)
{
    if (g_str_equal(severity, "error")) {
        return COLOUR_ERROR;
    }
    return g_str_equal(severity, "warning") ? COLOUR_WARNING : COLOUR_DIM;
}

colour ink_on(colour background)
{
    uint32_t luma = (background >> 16 & 0xff) * 30 + (background >> 8 & 0xff) * 59 + (background & 0xff) * 11;
    return luma > 108 * 100 ? 0xff10131a : COLOUR_WHITE;
}
