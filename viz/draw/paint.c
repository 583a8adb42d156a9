// SDL's own drawing has no smooth edges and no hatching, and a call for each column of a strip would cost a frame.
#include "viz/draw/paint.h"

#include <math.h>

enum { HATCH_PERIOD = 6, HATCH_STRIPE = 1 }; // points

typedef struct {
    int left, top, right, bottom;
} pixel_box;

typedef struct {
    const scene *drawn;
    SDL_Surface *surface;
    float scale;
    int hatch_period;
    uint8_t *hatch;           // whether x + y % hatch_period is on a stripe
    colour *ground, *stripes; // a row of a strip
} painter;

SDL_Surface *paint_surface(int width_pixels, int height_pixels)
{
    return SDL_CreateRGBSurfaceWithFormat(0, width_pixels, height_pixels, 32, PAINT_FORMAT);
}

static int to_pixel(const painter *brush, float points)
{
    return (int)floorf(points * brush->scale + 0.5F);
}

// Whatever has any size covers a pixel at least.
static pixel_box to_pixels(const painter *brush, box area)
{
    int left = to_pixel(brush, area.x);
    int top = to_pixel(brush, area.y);
    return (pixel_box){left, top, MAX(to_pixel(brush, box_right(area)), left + 1),
                       MAX(to_pixel(brush, box_bottom(area)), top + 1)};
}

static pixel_box common_part(pixel_box a, pixel_box b)
{
    return (pixel_box){MAX(a.left, b.left), MAX(a.top, b.top), MIN(a.right, b.right), MIN(a.bottom, b.bottom)};
}

static colour *row_at(const painter *brush, int y)
{
    return (colour *)((char *)brush->surface->pixels + (size_t)y * brush->surface->pitch);
}

static uint32_t weight_of(uint32_t alpha)
{
    return alpha + (alpha >> 7);
}

static void cover(colour *pixel, colour ink, float coverage)
{
    *pixel = colour_mix(*pixel, ink, coverage * (float)(ink >> 24) / 255);
}

static void fill_row(colour *row, int left, int right, colour ink)
{
    uint32_t weight = weight_of(ink >> 24);
    if (weight == 256) {
        for (int x = left; x < right; x++) {
            row[x] = ink;
        }
        return;
    }
    for (int x = left; x < right; x++) {
        row[x] = colour_blend(row[x], ink, weight);
    }
}

static void paint_rounded(const painter *brush, const shape *item, pixel_box shown)
{
    pixel_box whole = to_pixels(brush, item->area);
    int radius = MIN(to_pixel(brush, item->radius), MIN(whole.right - whole.left, whole.bottom - whole.top) / 2);
    for (int y = shown.top; y < shown.bottom; y++) {
        int rise = MAX(whole.top + radius - y, y + 1 - (whole.bottom - radius));
        int corner = rise > 0 ? radius : 0;
        colour *row = row_at(brush, y);
        fill_row(row, MAX(shown.left, whole.left + corner), MIN(shown.right, whole.right - corner), item->ink);
        for (int run = 1; run <= corner; run++) {
            float coverage = MIN((float)radius + 0.5F - hypotf((float)run - 0.5F, (float)rise - 0.5F), 1);
            int sides[2] = {whole.left + radius - run, whole.right - radius + run - 1};
            for (int i = 0; i < 2; i++) {
                if (sides[i] >= shown.left && sides[i] < shown.right) {
                    cover(&row[sides[i]], item->ink, coverage);
                }
            }
        }
    }
}

static void paint_hatch(const painter *brush, const shape *item, pixel_box shown)
{
    for (int y = shown.top; y < shown.bottom; y++) {
        colour *row = row_at(brush, y);
        const uint8_t *on_stripe = brush->hatch + y % brush->hatch_period;
        for (int x = shown.left; x < shown.right; x++) {
            row[x] = on_stripe[x] ? item->ink : row[x];
        }
    }
}

static void paint_strip(const painter *brush, const shape *item, pixel_box shown)
{
    const strip_cell *cells = &g_array_index(brush->drawn->cells, strip_cell, item->first_cell);
    pixel_box whole = to_pixels(brush, item->area);
    float cells_per_pixel = (float)item->cell_count / (float)(whole.right - whole.left);
    colour *ground = brush->ground;
    colour *stripes = brush->stripes;
    for (int x = shown.left; x < shown.right; x++) {
        uint32_t cell = MIN((uint32_t)(((float)(x - whole.left) + 0.5F) * cells_per_pixel), item->cell_count - 1);
        ground[x] = cells[cell].ground;
        stripes[x] = cells[cell].stripe;
    }
    for (int y = shown.top; y < shown.bottom; y++) {
        colour *row = row_at(brush, y);
        const uint8_t *on_stripe = brush->hatch + y % brush->hatch_period;
        for (int x = shown.left; x < shown.right; x++) {
            // The stripe or the ground, with no branch, so that the loop is vectorised.
            row[x] = ground[x] ^ ((ground[x] ^ stripes[x]) & -(colour)on_stripe[x]);
        }
    }
}

static void paint_text(const painter *brush, const shape *item, pixel_box clip)
{
    // Capitals are about 0.73 of the size high, and it is they that should look centred.
    int baseline = to_pixel(brush, box_centre(item->area).y + item->area.height * 0.365F);
    int pen = to_pixel(brush, item->area.x);
    for (const char *at = item->text; *at; at = g_utf8_next_char(at)) {
        const glyph *mark = fonts_glyph(brush->drawn->fonts, item->font, g_utf8_get_char(at));
        int left = pen + mark->left;
        int top = baseline + mark->top;
        pixel_box shown = common_part(clip, (pixel_box){left, top, left + mark->width, top + mark->height});
        for (int y = shown.top; y < shown.bottom; y++) {
            colour *row = row_at(brush, y);
            const uint8_t *coverage = mark->coverage + (y - top) * mark->width;
            for (int x = shown.left; x < shown.right; x++) {
                row[x] = colour_blend(row[x], item->ink, weight_of(coverage[x - left]));
            }
        }
        pen += mark->advance;
    }
}

static float distance_to_segment(point at, point from, point to)
{
    point along = {to.x - from.x, to.y - from.y};
    float length_squared = MAX(along.x * along.x + along.y * along.y, 1e-6F);
    float share = ((at.x - from.x) * along.x + (at.y - from.y) * along.y) / length_squared;
    share = CLAMP(share, 0, 1);
    point apart = {at.x - from.x - share * along.x, at.y - from.y - share * along.y};
    return sqrtf(apart.x * apart.x + apart.y * apart.y);
}

// Negative outside.
static float depth_in_triangle(point at, const point *corners)
{
    float nearest = G_MAXFLOAT;
    int edges_to_left = 0;
    for (int i = 0; i < 3; i++) {
        point from = corners[i];
        point to = corners[(i + 1) % 3];
        nearest = fminf(nearest, distance_to_segment(at, from, to));
        edges_to_left += (to.x - from.x) * (at.y - from.y) > (to.y - from.y) * (at.x - from.x);
    }
    return edges_to_left % 3 == 0 ? nearest : -nearest;
}

static void paint_figure(const painter *brush, const shape *item, pixel_box shown)
{
    for (int y = shown.top; y < shown.bottom; y++) {
        for (int x = shown.left; x < shown.right; x++) {
            point at = {((float)x + 0.5F) / brush->scale, ((float)y + 0.5F) / brush->scale};
            float depth = item->kind == SHAPE_TRIANGLE
                              ? depth_in_triangle(at, item->corners)
                              : item->thickness / 2 - distance_to_segment(at, item->corners[0], item->corners[1]);
            cover(&row_at(brush, y)[x], item->ink, MIN(depth * brush->scale + 0.5F, 1));
        }
    }
}

static void paint_shape(const painter *brush, const shape *item)
{
    pixel_box clip = common_part(to_pixels(brush, item->clip), (pixel_box){0, 0, brush->surface->w, brush->surface->h});
    pixel_box shown = common_part(clip, to_pixels(brush, item->area));
    switch (item->kind) {
    case SHAPE_FILL:
        for (int y = shown.top; y < shown.bottom; y++) {
            fill_row(row_at(brush, y), shown.left, shown.right, item->ink);
        }
        break;
    case SHAPE_ROUNDED:
        paint_rounded(brush, item, shown);
        break;
    case SHAPE_HATCH:
        paint_hatch(brush, item, shown);
        break;
    case SHAPE_STRIP:
        paint_strip(brush, item, shown);
        break;
    case SHAPE_TEXT:
        paint_text(brush, item, clip);
        break;
    case SHAPE_LINE:
    case SHAPE_TRIANGLE:
        paint_figure(brush, item, shown);
        break;
    }
}

void paint_scene(const scene *drawn, SDL_Surface *surface)
{
    painter brush = {.drawn = drawn, .surface = surface, .scale = fonts_scale(drawn->fonts)};
    brush.hatch_period = MAX(to_pixel(&brush, HATCH_PERIOD), 2);
    g_autofree uint8_t *hatch = brush.hatch = g_new(uint8_t, surface->w + brush.hatch_period);
    g_autofree colour *ground = brush.ground = g_new(colour, surface->w);
    g_autofree colour *stripes = brush.stripes = g_new(colour, surface->w);
    for (int i = 0; i < surface->w + brush.hatch_period; i++) {
        hatch[i] = (float)(i % brush.hatch_period) < HATCH_STRIPE * brush.scale;
    }
    for (guint i = 0; i < drawn->shapes->len; i++) {
        paint_shape(&brush, &g_array_index(drawn->shapes, shape, i));
    }
}
