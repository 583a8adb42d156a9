// What `aicsim diff` says of two runs, as tables.
#include "viz/views/parts.h"

#include <math.h>

enum { LEAST_TABLE_WIDTH = 430, SHOWN_LINES = 8 };
// Changes below this are not worth a colour.
static const double NOTABLE_CHANGE = 0.02;

typedef enum { AS_GIVEN, AS_TIME, AS_BYTES, AS_COUNT } unit;

typedef struct {
    const char *title, *key;
    unit shown_as;
    int side; // of the page, if it has room for two tables
} section;

static const section sections[] = {
    {"conditions", "conditions", AS_GIVEN, 0},
    {"parameters", "params", AS_GIVEN, 0},
    {"findings", "findings", AS_GIVEN, 0},
    {"time", "time", AS_TIME, 0},
    {"busy, mean of cores", "pipes_us", AS_TIME, 1},
    {"critical path", "critical_path_us", AS_TIME, 1},
    {"critical path by line", "lines_us", AS_TIME, 1},
    {"traffic", "traffic_bytes", AS_BYTES, 0},
    {"buffers", "buffer_bytes", AS_BYTES, 0},
    {"counts", "counts", AS_COUNT, 0},
};

static label number_label(double number, unit shown_as)
{
    if (shown_as == AS_TIME) {
        return duration_label(number);
    }
    if (shown_as == AS_BYTES) {
        return size_label(number);
    }
    return number > 0 && number < 1 ? format_label("%.3f", number) : count_label(number);
}

static label figure_label(const cJSON *value, unit shown_as)
{
    if (!value) {
        return format_label("–");
    }
    if (cJSON_IsNumber(value) && shown_as != AS_GIVEN) {
        return number_label(value->valuedouble, shown_as);
    }
    g_autofree char *printed = cJSON_PrintUnformatted(value);
    return format_label("%s", cJSON_IsString(value) ? value->valuestring : printed);
}

static void put_change(scene *out, box cell, double change, unit shown_as)
{
    colour ink = COLOUR_DIM;
    if (shown_as == AS_TIME && fabs(change) >= NOTABLE_CHANGE) {
        ink = change < 0 ? COLOUR_GOOD : COLOUR_ERROR;
    }
    int decimals = fabs(change) < 1 ? 1 : 0;
    scene_text(out, cell, FONT_BODY, ink, ALIGN_RIGHT, format_label("%+.*f%%", decimals, 100 * change).text);
}

static void put_section(viewer *view, box *rest, const section *shown)
{
    const column columns[] = {
        {shown->title, 0, ALIGN_LEFT}, {"A", 92, ALIGN_RIGHT}, {"B", 92, ALIGN_RIGHT}, {"change", 72, ALIGN_RIGHT}, {0},
    };
    scene *out = &view->frame;
    int count = 0;
    const cJSON *row = json_first(json_member(view->differences, shown->key));
    for (; row && (row->string || count < SHOWN_LINES); row = row->next) {
        const cJSON *a = json_member(row, "a");
        const cJSON *b = json_member(row, "b");
        if (shown->shown_as != AS_GIVEN && !(cJSON_GetNumberValue(a) > 0 || cJSON_GetNumberValue(b) > 0)) {
            continue;
        }
        if (count++ == 0) {
            table_titles(out, cut_top(rest, ROW_HEIGHT), columns);
        }
        box place = cut_top(rest, ROW_HEIGHT);
        const char *name = row->string ? row->string : json_text_in(row, "source");
        table_row(out, place, columns, COLOUR_TEXT,
                  TEXTS(name, figure_label(a, shown->shown_as).text, figure_label(b, shown->shown_as).text, ""));
        if (!row->string) {
            tip_on(view, place,
                   format_label("%s\nA: %s\nB: %s", name, json_text_in(row, "a_at"), json_text_in(row, "b_at")).text);
        }
        double change = cJSON_GetNumberValue(b) / cJSON_GetNumberValue(a) - 1;
        if (shown->shown_as != AS_GIVEN && isfinite(change) && fabs(change) >= 0.0005) {
            put_change(out, table_cell(place, columns, 3), change, shown->shown_as);
        }
    }
    cut_top(rest, count > 0 ? 6 : 0);
}

void lay_out_differences(viewer *view, box area)
{
    if (!view->differences) {
        placeholder(view, area, "Comparing needs the report.json of both runs.");
        return;
    }
    sheet page = sheet_begin_page(view, SCROLL_TAB + TAB_DIFFERENCES, area);
    bool has_two = page.rest.width >= 2 * LEAST_TABLE_WIDTH;
    box sides[2] = {page.rest, page.rest};
    if (has_two) {
        sides[1] = cut_right(&sides[0], page.rest.width / 2 - PAD);
        cut_right(&sides[0], 2 * PAD);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(sections); i++) {
        put_section(view, &sides[has_two ? sections[i].side : 0], &sections[i]);
    }
    page.rest.y = fmaxf(sides[0].y, sides[1].y);
    sheet_end(&page);
}
