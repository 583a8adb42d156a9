#include "viz/draw/fonts.h"

#include <glib.h>

float fonts_width(font_set *fonts, font_style style, const char *text)
{
    int pixels = 0;
    for (; *text; text = g_utf8_next_char(text)) {
        pixels += fonts_glyph(fonts, style, g_utf8_get_char(text))->advance;
    }
    return (float)pixels / fonts_scale(fonts);
}

float fonts_size(font_style style)
{
    static const float sizes[FONT_COUNT] = {
        [FONT_BODY] = 12, [FONT_BOLD] = 12, [FONT_SMALL] = 11, [FONT_TITLE] = 14, [FONT_CODE] = 12};
    return sizes[style];
}
