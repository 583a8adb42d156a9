// Glyphs and the widths of text, at one display scale. Needs no display.
#pragma once

#include <stdint.h>

typedef enum { FONT_BODY, FONT_BOLD, FONT_SMALL, FONT_TITLE, FONT_CODE, FONT_COUNT } font_style;

// In pixels. `left` and `top` are from the pen, on the baseline.
typedef struct {
    int left, top, width, height, advance;
    uint8_t coverage[];
} glyph;

typedef struct font_set font_set;

font_set *fonts_open(float scale, char **error);
void fonts_close(font_set *fonts);

float fonts_scale(const font_set *fonts); // pixels to a point of the layout
// From whichever installed font has the character, or else a placeholder.
const glyph *fonts_glyph(font_set *fonts, font_style style, uint32_t character);
// Both in points.
float fonts_width(font_set *fonts, font_style style, const char *text);
float fonts_size(font_style style);
