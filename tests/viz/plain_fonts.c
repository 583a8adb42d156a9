// Stands in for viz/draw/fonts.c, so that no layout test depends on the fonts that are installed. Every glyph is a
// bar, and wide characters take twice the room.
#include "viz/draw/fonts.h"

#include <glib.h>
#include <math.h>
#include <string.h>

struct font_set {
    float scale;
    glyph *glyphs[FONT_COUNT][2]; // narrow and wide
};

static glyph *make_bar(int advance, int height)
{
    size_t area = (size_t)advance / 2 * height;
    glyph *bar = g_malloc(sizeof *bar + area);
    *bar = (glyph){.left = 1, .top = -height, .width = advance / 2, .height = height, .advance = advance};
    memset(bar->coverage, UINT8_MAX, area);
    return bar;
}

font_set *fonts_open(float scale, char **error)
{
    (void)error;
    font_set *fonts = g_new0(font_set, 1);
    fonts->scale = scale;
    for (font_style style = 0; style < FONT_COUNT; style++) {
        int half_em = (int)lroundf(fonts_size(style) * scale / 2);
        fonts->glyphs[style][0] = make_bar(half_em, half_em);
        fonts->glyphs[style][1] = make_bar(2 * half_em, half_em);
    }
    return fonts;
}

void fonts_close(font_set *fonts)
{
    for (font_style style = 0; fonts && style < FONT_COUNT; style++) {
        g_free(fonts->glyphs[style][0]);
        g_free(fonts->glyphs[style][1]);
    }
    g_free(fonts);
}

float fonts_scale(const font_set *fonts)
{
    return fonts->scale;
}

const glyph *fonts_glyph(font_set *fonts, font_style style, uint32_t character)
{
    return fonts->glyphs[style][g_unichar_iswide(character) ? 1 : 0];
}
