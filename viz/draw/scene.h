// What a frame shows and what can be clicked in it, as lists. Lengths are in points, which the painter scales.
#pragma once

#include "viz/draw/fonts.h"
#include "viz/draw/theme.h"

#include <glib.h>

typedef struct {
    float x, y;
} point;

typedef struct {
    float x, y, width, height;
} box;

static inline float box_right(box area)
{
    return area.x + area.width;
}

static inline float box_bottom(box area)
{
    return area.y + area.height;
}

static inline bool box_holds(box area, point at)
{
    return at.x >= area.x && at.x < box_right(area) && at.y >= area.y && at.y < box_bottom(area);
}

static inline point box_centre(box area)
{
    return (point){area.x + area.width / 2, area.y + area.height / 2};
}

box box_inset(box area, float across, float down);
box box_overlap(box a, box b);
// Each takes a slice off one side of `rest`, or as much as is left.
box cut_left(box *rest, float width);
box cut_right(box *rest, float width);
box cut_top(box *rest, float height);
box cut_bottom(box *rest, float height);

typedef enum { SHAPE_FILL, SHAPE_ROUNDED, SHAPE_HATCH, SHAPE_STRIP, SHAPE_TEXT, SHAPE_LINE, SHAPE_TRIANGLE } shape_kind;

// A column of a strip. It is hatched if its colours differ.
typedef struct {
    colour ground, stripe;
} strip_cell;

typedef struct {
    shape_kind kind;
    colour ink;
    box area, clip;
    union {
        float radius;
        struct {
            const char *text;
            font_style font;
        };
        struct {
            uint32_t first_cell, cell_count;
        };
        struct {
            point corners[3];
            float thickness;
        };
    };
} shape;

typedef struct {
    box area;
    int action;
    int64_t value;
} hotspot;

typedef struct {
    font_set *fonts;
    box bounds;
    box clip; // of whatever is added next
    GArray *shapes, *cells, *hotspots;
    GStringChunk *texts;
} scene;

void scene_init(scene *out);
void scene_finish(scene *out);
void scene_begin(scene *out, font_set *fonts, float width, float height);
// Narrows the clip, and returns the one to put back.
box scene_clip(scene *out, box area);
bool scene_shows(const scene *out, box area);

void scene_fill(scene *out, box area, colour ink);
void scene_rounded(scene *out, box area, float radius, colour ink);
void scene_outline(scene *out, box area, float thickness, colour ink);
void scene_hatch(scene *out, box area, colour ink);
// Cells of equal width, which the caller fills before adding anything else.
strip_cell *scene_strip(scene *out, box area, uint32_t cell_count);
void scene_line(scene *out, point from, point to, float thickness, colour ink);
void scene_triangle(scene *out, point a, point b, point c, colour ink);

typedef enum { ALIGN_LEFT, ALIGN_CENTRE, ALIGN_RIGHT } alignment;
enum { LINE_HEIGHT = 18 };

// Text may hold any bytes. One line, in the middle of the box's height, ends in an ellipsis if it is too long.
// Returns its width.
float scene_text(scene *out, box area, font_style font, colour ink, alignment align, const char *text);
// Wraps it to the box's width, and ends in an ellipsis if the box is too low. Returns its height.
float scene_paragraph(scene *out, box area, font_style font, colour ink, alignment align, const char *text);
float scene_paragraph_height(scene *out, float width, font_style font, const char *text);
float scene_text_width(scene *out, font_style font, const char *text);

void scene_hotspot(scene *out, box area, int action, int64_t value);
// The topmost, or NULL.
const hotspot *scene_hit(const scene *out, point at);
