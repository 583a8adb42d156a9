// A sweep's times over two of its parameters. A cell shows its best point over all the others.
#include "viz/views/parts.h"

#include <math.h>

enum { MOST_CELL_WIDTH = 220, MOST_CELL_HEIGHT = 160, MOST_LABEL_WIDTH = 130, SCALE_STEPS = 60, SCALE_WIDTH = 180 };

typedef struct {
    const aicsim_sweep_axis *across, *down; // `down` may be NULL
    box area;
    float cell_width, cell_height;
} grid;

float widest_value(scene *out, const aicsim_sweep_axis *axis)
{
    float width = 0;
    for (int i = 0; axis && i < axis->value_count; i++) {
        width = fmaxf(width, scene_text_width(out, FONT_BODY, axis->values[i]));
    }
    return width;
}

static void lay_out_choices(viewer *view, box row)
{
    static const struct {
        const char *name;
        char key;
    } directions[] = {{"Across", 'x'}, {"Down", 'y'}};
    const sweep_state *sweep = &view->sweep;
    for (int direction = 0; direction < 2 && sweep->axes[direction] >= 0; direction++) {
        label caption = format_label("%s: %s", directions[direction].name,
                                     aicsim_sweep_get_axis(sweep->stored, sweep->axes[direction])->name);
        box place = cut_left(&row, button_width(view, caption.text));
        button(view, place, caption.text, true, ACTION_KEY, directions[direction].key);
        tip_on(view, place, format_label("The next parameter  (%c)", g_ascii_toupper(directions[direction].key)).text);
        cut_left(&row, 6);
    }
    if (aicsim_sweep_get_info(sweep->stored)->axis_count > 2) {
        scene_text(&view->frame, box_inset(row, 6, 0), FONT_SMALL, COLOUR_DIM, ALIGN_LEFT,
                   "A cell is its best point over the other parameters");
    }
}

static void lay_out_scale(viewer *view, box row)
{
    scene *out = &view->frame;
    const aicsim_sweep_row *best = aicsim_sweep_get_row(view->sweep.stored, 0);
    if (best->status == AICSIM_OK) {
        cut_left(&row,
                 scene_text(out, row, FONT_SMALL, COLOUR_DIM, ALIGN_LEFT, duration_label(best->task_us).text) + 6);
        strip_cell *cells =
            scene_strip(out, box_inset(cut_left(&row, SCALE_WIDTH), 0, (row.height - 10) / 2), SCALE_STEPS);
        for (int i = 0; i < SCALE_STEPS; i++) {
            cells[i].ground = cells[i].stripe = heat_colour(1 - (double)i / (SCALE_STEPS - 1));
        }
        cut_left(&row, 6);
        label slowest =
            format_label("%s or more", duration_label(best->task_us * slowest_shaded_ratio(view->sweep.stored)).text);
        cut_left(&row, scene_text(out, row, FONT_SMALL, COLOUR_DIM, ALIGN_LEFT, slowest.text) + 2 * PAD);
    }
    waiting_fill(out, legend_entry(view, &row, "unusable"));
    scene_fill(out, legend_entry(view, &row, "not run"), COLOUR_PANEL);
}

// Where they would collide, only every so many are named.
static void lay_out_labels(scene *out, const grid *cells, float label_width)
{
    int every = (int)ceilf((fminf(widest_value(out, cells->across), MOST_LABEL_WIDTH / 2.0F) + 6) / cells->cell_width);
    for (int i = 0; i < cells->across->value_count; i += every) {
        float width = cells->cell_width * (float)every;
        box place = {cells->area.x + ((float)i + 0.5F) * cells->cell_width - width / 2, cells->area.y - ROW_HEIGHT,
                     width, ROW_HEIGHT};
        scene_text(out, place, FONT_BODY, COLOUR_TEXT, ALIGN_CENTRE, cells->across->values[i]);
    }
    every = (int)ceilf(15 / cells->cell_height);
    for (int i = 0; cells->down && i < cells->down->value_count; i += every) {
        box place = {cells->area.x - label_width, cells->area.y + (float)i * cells->cell_height, label_width - 8,
                     cells->cell_height};
        scene_text(out, place, FONT_BODY, COLOUR_TEXT, ALIGN_RIGHT, cells->down->values[i]);
    }
}

static void put_reason(scene *out, box cell, const char *reason)
{
    waiting_fill(out, cell);
    box room = box_inset(cell, 6, 4);
    if (room.width >= 44 && room.height >= LINE_HEIGHT) {
        float height = fminf(scene_paragraph_height(out, room.width, FONT_SMALL, reason),
                             floorf(room.height / LINE_HEIGHT) * LINE_HEIGHT);
        room = (box){room.x, box_centre(room).y - height / 2, room.width, height};
        scene_rounded(out, box_inset(room, -2, 0), 3, COLOUR_RAISED);
        scene_paragraph(out, room, FONT_SMALL, COLOUR_DIM, ALIGN_CENTRE, reason);
    }
}

static void put_cell(viewer *view, box cell, size_t rank)
{
    scene *out = &view->frame;
    const aicsim_sweep_row *row = aicsim_sweep_get_row(view->sweep.stored, rank);
    if (row->status == AICSIM_OK) {
        colour ink = point_colour(view->sweep.stored, rank);
        scene_fill(out, cell, ink);
        label caption = duration_label(row->task_us);
        font_style font = rank == 0 ? FONT_BOLD : FONT_BODY;
        if (scene_text_width(out, font, caption.text) + 4 > cell.width) {
            caption = format_label("%.*f", row->task_us < 100 ? 1 : 0, row->task_us);
        }
        if (cell.height >= 14 && scene_text_width(out, font, caption.text) + 2 <= cell.width) {
            scene_text(out, cell, font, ink_on(ink), ALIGN_CENTRE, caption.text);
        }
        if (rank == 0) {
            scene_outline(out, cell, 2, COLOUR_WHITE);
        }
    } else {
        put_reason(out, cell, point_reason(row));
    }
    offer_point(view, cell, rank);
}

// Tiny cells have no gap between them.
static float gap_of(float side)
{
    return side > 8 ? 1 : 0;
}

static box cell_of(const sweep_state *sweep, const grid *cells, size_t rank, int64_t *number)
{
    int x = aicsim_sweep_position(sweep->stored, rank, sweep->axes[0]);
    int y = cells->down ? aicsim_sweep_position(sweep->stored, rank, sweep->axes[1]) : 0;
    *number = (int64_t)y * cells->across->value_count + x;
    box cell = {cells->area.x + (float)x * cells->cell_width, cells->area.y + (float)y * cells->cell_height,
                cells->cell_width, cells->cell_height};
    return box_inset(cell, gap_of(cell.width), gap_of(cell.height));
}

void lay_out_heat_map(viewer *view, box area)
{
    scene *out = &view->frame;
    const sweep_state *sweep = &view->sweep;
    box outer = scene_clip(out, area);
    area = box_inset(area, 14, PAD);
    lay_out_choices(view, cut_top(&area, 26));
    grid cells = {.across = aicsim_sweep_get_axis(sweep->stored, sweep->axes[0]),
                  .down = sweep->axes[1] >= 0 ? aicsim_sweep_get_axis(sweep->stored, sweep->axes[1]) : NULL};
    float label_width = cells.down ? fminf(ceilf(widest_value(out, cells.down)), MOST_LABEL_WIDTH) + 8 : 0;
    cut_top(&area, PAD + ROW_HEIGHT);
    cut_left(&area, label_width);
    cut_bottom(&area, 30);
    float column_count = (float)cells.across->value_count;
    float row_count = cells.down ? (float)cells.down->value_count : 1;
    cells.cell_width = fminf(fmaxf(area.width, 1) / column_count, MOST_CELL_WIDTH);
    cells.cell_height = fminf(fmaxf(area.height, 1) / row_count, MOST_CELL_HEIGHT);
    cells.area = (box){area.x, area.y, cells.cell_width * column_count, cells.cell_height * row_count};
    scene_fill(out, cells.area, COLOUR_PANEL);
    lay_out_labels(out, &cells, label_width);
    lay_out_scale(view, (box){area.x, box_bottom(cells.area) + 6, area.width, 24});

    g_autoptr(GHashTable) filled = g_hash_table_new(NULL, NULL);
    int64_t number = 0;
    for (size_t rank = 0; rank < aicsim_sweep_get_info(sweep->stored)->row_count; rank++) {
        box cell = cell_of(sweep, &cells, rank, &number);
        if (g_hash_table_add(filled, GSIZE_TO_POINTER(number))) {
            put_cell(view, cell, rank);
        }
    }
    if (sweep->rank != NO_RANK) {
        scene_outline(out, box_inset(cell_of(sweep, &cells, sweep->rank, &number), -1, -1), 3, COLOUR_ERROR);
    }
    out->clip = outer;
}
