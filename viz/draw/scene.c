#include "viz/draw/scene.h"

#include <string.h>

#define ELLIPSIS "…"

box box_inset(box area, float across, float down)
{
    return (box){area.x + across, area.y + down, MAX(area.width - 2 * across, 0), MAX(area.height - 2 * down, 0)};
}

box box_overlap(box a, box b)
{
    float x = MAX(a.x, b.x);
    float y = MAX(a.y, b.y);
    return (box){x, y, MAX(MIN(box_right(a), box_right(b)) - x, 0), MAX(MIN(box_bottom(a), box_bottom(b)) - y, 0)};
}

box cut_left(box *rest, float width)
{
    box cut = {rest->x, rest->y, CLAMP(width, 0, rest->width), rest->height};
    rest->x += cut.width;
    rest->width -= cut.width;
    return cut;
}

box cut_right(box *rest, float width)
{
    width = CLAMP(width, 0, rest->width);
    rest->width -= width;
    return (box){box_right(*rest), rest->y, width, rest->height};
}

box cut_top(box *rest, float height)
{
    box cut = {rest->x, rest->y, rest->width, CLAMP(height, 0, rest->height)};
    rest->y += cut.height;
    rest->height -= cut.height;
    return cut;
}

box cut_bottom(box *rest, float height)
{
    height = CLAMP(height, 0, rest->height);
    rest->height -= height;
    return (box){rest->x, box_bottom(*rest), rest->width, height};
}

void scene_init(scene *out)
{
    *out = (scene){
        .shapes = g_array_new(false, false, sizeof(shape)),
        .cells = g_array_new(false, false, sizeof(strip_cell)),
        .hotspots = g_array_new(false, false, sizeof(hotspot)),
        .texts = g_string_chunk_new(1 << 14),
    };
}

void scene_finish(scene *out)
{
    g_array_unref(out->shapes);
    g_array_unref(out->cells);
    g_array_unref(out->hotspots);
    g_string_chunk_free(out->texts);
}

void scene_begin(scene *out, font_set *fonts, float width, float height)
{
    out->fonts = fonts;
    out->bounds = out->clip = (box){0, 0, width, height};
    g_array_set_size(out->shapes, 0);
    g_array_set_size(out->cells, 0);
    g_array_set_size(out->hotspots, 0);
    g_string_chunk_clear(out->texts);
}

box scene_clip(scene *out, box area)
{
    box before = out->clip;
    out->clip = box_overlap(before, area);
    return before;
}

bool scene_shows(const scene *out, box area)
{
    box shown = box_overlap(area, out->clip);
    return shown.width > 0 && shown.height > 0;
}

static void add_shape(scene *out, shape added)
{
    if (scene_shows(out, added.area)) {
        added.clip = out->clip;
        g_array_append_val(out->shapes, added);
    }
}

void scene_fill(scene *out, box area, colour ink)
{
    add_shape(out, (shape){.kind = SHAPE_FILL, .ink = ink, .area = area});
}

void scene_rounded(scene *out, box area, float radius, colour ink)
{
    add_shape(out, (shape){.kind = SHAPE_ROUNDED, .ink = ink, .area = area, .radius = radius});
}

void scene_outline(scene *out, box area, float thickness, colour ink)
{
    scene_fill(out, cut_top(&area, thickness), ink);
    scene_fill(out, cut_bottom(&area, thickness), ink);
    scene_fill(out, cut_left(&area, thickness), ink);
    scene_fill(out, cut_right(&area, thickness), ink);
}

void scene_hatch(scene *out, box area, colour ink)
{
    add_shape(out, (shape){.kind = SHAPE_HATCH, .ink = ink, .area = area});
}

strip_cell *scene_strip(scene *out, box area, uint32_t cell_count)
{
    uint32_t first = out->cells->len;
    g_array_set_size(out->cells, first + cell_count);
    add_shape(out, (shape){.kind = SHAPE_STRIP, .area = area, .first_cell = first, .cell_count = cell_count});
    return &g_array_index(out->cells, strip_cell, first);
}

static void add_figure(scene *out, shape_kind kind, point a, point b, point c, float thickness, colour ink)
{
    point least = {MIN(a.x, MIN(b.x, c.x)), MIN(a.y, MIN(b.y, c.y))};
    point most = {MAX(a.x, MAX(b.x, c.x)), MAX(a.y, MAX(b.y, c.y))};
    box area = box_inset((box){least.x, least.y, most.x - least.x, most.y - least.y}, -thickness - 1, -thickness - 1);
    add_shape(out, (shape){.kind = kind, .ink = ink, .area = area, .corners = {a, b, c}, .thickness = thickness});
}

void scene_line(scene *out, point from, point to, float thickness, colour ink)
{
    add_figure(out, SHAPE_LINE, from, to, to, thickness, ink);
}

void scene_triangle(scene *out, point a, point b, point c, colour ink)
{
    add_figure(out, SHAPE_TRIANGLE, a, b, c, 0, ink);
}

// The end of the longest start of valid text that fits.
static const char *fitting_end(scene *out, font_style font, const char *text, float width)
{
    float pixels_left = width * fonts_scale(out->fonts) + 0.01F;
    for (; *text; text = g_utf8_next_char(text)) {
        pixels_left -= (float)fonts_glyph(out->fonts, font, g_utf8_get_char(text))->advance;
        if (pixels_left < 0) {
            break;
        }
    }
    return text;
}

float scene_text_width(scene *out, font_style font, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return fonts_width(out->fonts, font, valid);
}

float scene_text(scene *out, box area, font_style font, colour ink, alignment align, const char *text)
{
    g_autofree char *shown = g_utf8_make_valid(text, -1);
    if (*fitting_end(out, font, shown, area.width)) {
        const char *end = fitting_end(out, font, shown, area.width - fonts_width(out->fonts, font, ELLIPSIS));
        char *cut = g_strdup_printf("%.*s%s", (int)(end - shown), shown, end > shown ? ELLIPSIS : "");
        g_free(shown);
        shown = cut;
    }
    float width = fonts_width(out->fonts, font, shown);
    float height = fonts_size(font);
    static const float share_before[] = {[ALIGN_LEFT] = 0, [ALIGN_CENTRE] = 0.5F, [ALIGN_RIGHT] = 1};
    box place = {area.x + (area.width - width) * share_before[align], box_centre(area).y - height / 2, width, height};
    if (scene_shows(out, place)) {
        const char *kept = g_string_chunk_insert(out->texts, shown);
        add_shape(out, (shape){.kind = SHAPE_TEXT, .ink = ink, .area = place, .text = kept, .font = font});
    }
    return width;
}

// At a newline, or else the last space that fits, or else in the middle of a word.
static const char *line_end(scene *out, font_style font, const char *text, float width)
{
    const char *end = fitting_end(out, font, text, width);
    const char *newline = memchr(text, '\n', end - text + 1);
    if (newline) {
        return newline;
    }
    if (!*end) {
        return end;
    }
    const char *space = memrchr(text + 1, ' ', end - text);
    if (space) {
        return space;
    }
    return end > text ? end : g_utf8_next_char(text);
}

float scene_paragraph(scene *out, box area, font_style font, colour ink, alignment align, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    float top = area.y;
    for (const char *rest = valid; *rest && area.height >= LINE_HEIGHT;) {
        box row = cut_top(&area, LINE_HEIGHT);
        const char *end = area.height < LINE_HEIGHT ? strchr(rest, '\0') : line_end(out, font, rest, area.width);
        g_autofree char *line = g_strndup(rest, end - rest);
        scene_text(out, row, font, ink, align, line);
        rest = *end == ' ' || *end == '\n' ? end + 1 : end;
    }
    return area.y - top;
}

float scene_paragraph_height(scene *out, float width, font_style font, const char *text)
{
    box before = scene_clip(out, (box){0});
    float height = scene_paragraph(out, (box){0, 0, width, G_MAXFLOAT}, font, 0, ALIGN_LEFT, text);
    out->clip = before;
    return height;
}

void scene_hotspot(scene *out, box area, int action, int64_t value)
{
    if (scene_shows(out, area)) {
        hotspot added = {box_overlap(area, out->clip), action, value};
        g_array_append_val(out->hotspots, added);
    }
}

const hotspot *scene_hit(const scene *out, point at)
{
    for (guint i = out->hotspots->len; i-- > 0;) {
        const hotspot *spot = &g_array_index(out->hotspots, hotspot, i);
        if (box_holds(spot->area, at)) {
            return spot;
        }
    }
    return NULL;
}
