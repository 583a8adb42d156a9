// A sweep: its heat map, and its points from the fastest down.
#include "viz/views/parts.h"

#include <math.h>

enum { RANK_WIDTH = 48, TIME_WIDTH = 92, MOST_AXIS_WIDTH = 130 };

colour point_colour(const aicsim_sweep *sweep, size_t rank)
{
    double ratio = aicsim_sweep_get_row(sweep, rank)->task_us / aicsim_sweep_get_row(sweep, 0)->task_us;
    return heat_colour(1 - log(ratio) / log(slowest_shaded_ratio(sweep)));
}

double slowest_shaded_ratio(const aicsim_sweep *sweep)
{
    size_t low = 0;
    for (size_t high = aicsim_sweep_get_info(sweep)->row_count; low + 1 < high;) {
        size_t middle = low + (high - low) / 2;
        if (aicsim_sweep_get_row(sweep, middle)->status == AICSIM_OK) {
            low = middle;
        } else {
            high = middle;
        }
    }
    // Near ties must not look far apart, nor one very slow point make all the others look alike.
    return fmin(fmax(aicsim_sweep_get_row(sweep, low)->task_us / aicsim_sweep_get_row(sweep, 0)->task_us, 1.25), 4);
}

// "+12%", "best" or "tie"
static label standing_label(const aicsim_sweep *sweep, size_t rank)
{
    double excess = aicsim_sweep_get_row(sweep, rank)->task_us / aicsim_sweep_get_row(sweep, 0)->task_us - 1;
    if (rank == 0) {
        return format_label("best");
    }
    return excess <= aicsim_sweep_get_info(sweep)->tie_share ? format_label("tie")
                                                             : format_label("+%.0f%%", 100 * excess);
}

void offer_point(viewer *view, box area, size_t rank)
{
    const aicsim_sweep *sweep = view->sweep.stored;
    const aicsim_sweep_row *row = aicsim_sweep_get_row(sweep, rank);
    clickable(view, area, ACTION_POINT, (int64_t)rank);
    if (!hovers(view, area)) {
        return;
    }
    g_autofree char *settings = point_settings(sweep, rank);
    if (row->status != AICSIM_OK) {
        g_string_printf(view->tip, "%s\n%s", settings, point_reason(row));
        return;
    }
    g_string_printf(view->tip, "%s\n%s, rank %zu (%s)", settings, duration_label(row->task_us).text, rank + 1,
                    standing_label(sweep, rank).text);
    if (row->limiting_pipe) {
        g_string_append_printf(view->tip, ", limited by %s", row->limiting_pipe);
    }
    g_string_append_printf(view->tip, "\n%s", row->buffers);
}

// Rank, each parameter, time, standing, limiting pipe and buffers.
static column *ranking_columns(viewer *view)
{
    const aicsim_sweep *sweep = view->sweep.stored;
    int count = aicsim_sweep_get_info(sweep)->axis_count;
    column *columns = g_new0(column, count + 6);
    columns[0] = (column){"rank", RANK_WIDTH, ALIGN_RIGHT};
    for (int i = 0; i < count; i++) {
        const aicsim_sweep_axis *axis = aicsim_sweep_get_axis(sweep, i);
        float width = fmaxf(widest_value(&view->frame, axis), scene_text_width(&view->frame, FONT_SMALL, axis->name));
        columns[1 + i] = (column){axis->name, fminf(ceilf(width), MOST_AXIS_WIDTH) + 16, ALIGN_RIGHT};
    }
    columns[count + 1] = (column){"time", TIME_WIDTH, ALIGN_RIGHT};
    columns[count + 2] = (column){"", 64, ALIGN_RIGHT};
    columns[count + 3] = (column){"limited by", 80, ALIGN_LEFT};
    columns[count + 4] = (column){"buffers", 0, ALIGN_LEFT};
    return columns;
}

static void put_point(viewer *view, box place, const column *columns, size_t rank)
{
    scene *out = &view->frame;
    const aicsim_sweep *sweep = view->sweep.stored;
    const aicsim_sweep_row *row = aicsim_sweep_get_row(sweep, rank);
    int count = aicsim_sweep_get_info(sweep)->axis_count;
    bool usable = row->status == AICSIM_OK;
    if ((int64_t)rank == view->sweep.rank) {
        scene_fill(out, place, COLOUR_CHOSEN);
    }
    offer_point(view, place, rank);
    for (int i = 0; i < count; i++) {
        scene_text(out, table_cell(place, columns, 1 + i), FONT_BODY, usable ? COLOUR_TEXT : COLOUR_DIM, ALIGN_RIGHT,
                   point_value(sweep, rank, i));
    }
    box rest = table_cell(place, columns, count + 1);
    if (!usable) {
        rest.width = box_right(place) - rest.x;
        scene_text(out, box_inset(rest, 8, 0), FONT_BODY, COLOUR_ERROR, ALIGN_LEFT, point_reason(row));
        return;
    }
    scene_fill(out, (box){place.x + 4, place.y + 3, 4, place.height - 6}, point_colour(sweep, rank));
    scene_text(out, table_cell(place, columns, 0), FONT_BODY, COLOUR_DIM, ALIGN_RIGHT,
               format_label("%zu", rank + 1).text);
    scene_text(out, rest, FONT_BODY, COLOUR_WHITE, ALIGN_RIGHT, duration_label(row->task_us).text);
    scene_text(out, box_inset(table_cell(place, columns, count + 2), 4, 0), FONT_BODY, COLOUR_DIM, ALIGN_RIGHT,
               standing_label(sweep, rank).text);
    scene_text(out, table_cell(place, columns, count + 3), FONT_BODY, COLOUR_DIM, ALIGN_LEFT,
               row->limiting_pipe ? row->limiting_pipe : "");
    scene_text(out, table_cell(place, columns, count + 4), FONT_SMALL, COLOUR_DIM, ALIGN_LEFT, row->buffers);
}

static void lay_out_ranking(viewer *view, box area, const column *columns)
{
    scene_fill(&view->frame, area, COLOUR_PANEL);
    scene_fill(&view->frame, cut_left(&area, 1), COLOUR_BORDER);
    table_titles(&view->frame, cut_top(&area, 28), columns);
    sheet page = sheet_begin(view, SCROLL_RANKING, area);
    size_t count = aicsim_sweep_get_info(view->sweep.stored)->row_count;
    const float height = ROW_HEIGHT + 2;
    box rows = cut_top(&page.rest, (float)count * height);
    if (view->reveal_selection && view->sweep.rank != NO_RANK) {
        sheet_reveal(&page, (box){rows.x, rows.y + (float)view->sweep.rank * height, rows.width, height});
    }
    for (size_t rank = (size_t)((area.y - rows.y) / height);
         rank < count && rows.y + (float)rank * height < box_bottom(area); rank++) {
        put_point(view, (box){rows.x, rows.y + (float)rank * height, rows.width, height}, columns, rank);
    }
    sheet_end(&page);
}

void lay_out_sweep(viewer *view, box area)
{
    scene_fill(&view->frame, area, COLOUR_BACKGROUND);
    const aicsim_sweep_info *info = aicsim_sweep_get_info(view->sweep.stored);
    if (info->row_count == 0) {
        placeholder(view, area, "No point has finished yet.");
        return;
    }
    g_autofree column *columns = ranking_columns(view);
    float width =
        scene_text_width(&view->frame, FONT_SMALL, aicsim_sweep_get_row(view->sweep.stored, 0)->buffers) + 5 * PAD;
    for (const column *each = columns; each->title; each++) {
        width += each->width;
    }
    width = info->axis_count == 0 ? area.width : roundf(fminf(fmaxf(width, area.width * 0.42F), area.width * 0.6F));
    lay_out_ranking(view, cut_right(&area, width), columns);
    if (info->axis_count > 0) {
        lay_out_heat_map(view, area);
    }
}
