// The kernel's source, with what each line costs.
#include "viz/views/parts.h"

#include <math.h>
#include <string.h>

enum { FILES_HEIGHT = 30, FILE_GAP = 4, FIT_STEPS = 32, TAB_STOP = 4 };

enum { COLUMN_CALLS, COLUMN_BUSY, COLUMN_WAITING, COLUMN_PATH, COLUMN_NUMBER, COLUMN_CODE };
static const column columns[] = {
    {"count", 52, ALIGN_RIGHT},
    {"busy cycles", 82, ALIGN_RIGHT},
    {"waiting", 58, ALIGN_RIGHT},
    {"on path", 58, ALIGN_RIGHT},
    {"", 48, ALIGN_RIGHT},
    {"", 0, ALIGN_LEFT},
    {0},
};

static uint32_t busiest_line(const stored_run *run, uint32_t source)
{
    uint32_t best = 0;
    for (uint32_t i = 1; i < run->info->sources[source]->line_count; i++) {
        if (run->lines[source][i].busy_cycles > run->lines[source][best].busy_cycles) {
            best = i;
        }
    }
    return best + 1;
}

static label file_name(const stored_run *run, uint32_t source)
{
    g_autofree char *name = g_path_get_basename(run->info->sources[source]->name);
    return format_label("%s", name);
}

static float file_width(viewer *view, uint32_t source, float most_width)
{
    float width = button_width(view, file_name(viewer_run(view), source).text) - PAD;
    return source == view->source ? width : fminf(width, most_width);
}

static void put_file_button(viewer *view, box *rest, uint32_t source, float most_width)
{
    const stored_run *run = viewer_run(view);
    box place = cut_left(rest, file_width(view, source, most_width));
    button(view, place, file_name(run, source).text, source == view->source, ACTION_SHOW_LINE,
           line_item(source, busiest_line(run, source)));
    tip_on(view, place, run->info->sources[source]->name);
    cut_left(rest, FILE_GAP);
}

// The author's files come ahead of the library's. Short of room, the longest names are cut first.
static void lay_out_files(viewer *view, box row)
{
    const stored_run *run = viewer_run(view);
    uint32_t count = run->info->source_count;
    float most_width = row.width;
    for (int step = 0; step < FIT_STEPS; step++) {
        float wanted = 0;
        for (uint32_t source = 0; source < count; source++) {
            wanted += file_width(view, source, most_width) + FILE_GAP;
        }
        if (wanted <= row.width) {
            break;
        }
        most_width *= 0.85F;
    }
    for (uint32_t source = 0; source < count; source++) {
        if (!run->info->sources[source]->in_library) {
            put_file_button(view, &row, source, most_width);
        }
    }
    for (uint32_t source = 0; source < count; source++) {
        if (run->info->sources[source]->in_library) {
            put_file_button(view, &row, source, most_width);
        }
    }
}

static void put_code(scene *out, box area, const char *line, bool has_cost)
{
    g_autoptr(GString) text = g_string_new(NULL);
    int column_number = 0;
    for (const char *at = line; *at && (float)column_number < area.width; at = g_utf8_next_char(at)) {
        int count = *at == '\t' ? TAB_STOP - column_number % TAB_STOP : 1;
        for (int i = 0; i < count; i++, column_number++) {
            g_string_append_unichar(text, *at == '\t' ? ' ' : g_utf8_get_char(at));
        }
    }
    char *comment = strstr(text->str, "//");
    g_autofree char *code = comment ? g_strndup(text->str, comment - text->str) : g_strdup(text->str);
    cut_left(&area, scene_text(out, area, FONT_CODE, has_cost ? COLOUR_WHITE : COLOUR_DIM, ALIGN_LEFT, code));
    if (comment) {
        scene_text(out, area, FONT_CODE, COLOUR_FAINT, ALIGN_LEFT, comment);
    }
}

static void put_bar(scene *out, box cell, double share, colour ink)
{
    cell = box_inset(cell, -3, 2);
    scene_fill(out, cut_right(&cell, share > 0.005 ? cell.width * (float)share : 0), colour_fade(ink, 0.35));
}

static label cycles_or_blank(double cycles)
{
    return cycles >= 0.5 ? brief_label(cycles) : (label){""};
}

static void put_line(viewer *view, box row, uint32_t line, double most_cycles)
{
    scene *out = &view->frame;
    const stored_run *run = viewer_run(view);
    const line_cost *cost = &run->lines[view->source][line - 1];
    if (line == view->source_line) {
        scene_fill(out, row, COLOUR_CHOSEN);
    }
    if (cost->count > 0) {
        clickable(view, row, ACTION_PICK_LINE, line_item(view->source, line));
        put_bar(out, table_cell(row, columns, COLUMN_BUSY), cost->busy_cycles / most_cycles, COLOUR_WRITE);
        put_bar(out, table_cell(row, columns, COLUMN_WAITING), cost->waiting_cycles / most_cycles, COLOUR_DIM);
        put_bar(out, table_cell(row, columns, COLUMN_PATH), cost->critical_cycles / run->critical_cycles,
                COLOUR_ACCENT);
        label on_path = {""};
        if (cost->critical_cycles >= run->critical_cycles / 200) {
            on_path = percent_label(cost->critical_cycles, run->critical_cycles);
        }
        table_row(out, row, columns, COLOUR_TEXT,
                  TEXTS(brief_label(cost->count).text, cycles_or_blank(cost->busy_cycles).text,
                        cycles_or_blank(cost->waiting_cycles).text, on_path.text, "", ""));
    }
    scene_text(out, table_cell(row, columns, COLUMN_NUMBER), FONT_CODE,
               line == view->source_line ? COLOUR_TEXT : COLOUR_FAINT, ALIGN_RIGHT, format_label("%u", line).text);
    box code = table_cell(row, columns, COLUMN_CODE);
    if (view->colours_by_line && cost->ink) {
        scene_fill(out, (box){code.x - 6, code.y + 1, 5, code.height - 2}, cost->ink);
    }
    cut_left(&code, 3);
    const char *text = run->info->sources[view->source]->lines[line - 1];
    put_code(out, code, text, cost->count > 0);
    if (hovers(view, code) && scene_text_width(out, FONT_CODE, text) > code.width) {
        tip_on(view, code, format_label("%s", text + strspn(text, " \t")).text);
    }
}

void lay_out_source(viewer *view, box area)
{
    const stored_run *run = viewer_run(view);
    if (run->info->source_count > 1) {
        lay_out_files(view, box_inset(cut_top(&area, FILES_HEIGHT), 6, 4));
    }
    uint32_t line_count = view->source < run->info->source_count ? run->info->sources[view->source]->line_count : 0;
    if (line_count == 0) {
        placeholder(view, area, "The run kept no source for this.");
        return;
    }
    box titles = cut_top(&area, ROW_HEIGHT);
    table_titles(&view->frame, titles, columns);
    scene_text(
        &view->frame, box_inset(table_cell(titles, columns, COLUMN_CODE), 3, 0), FONT_SMALL, COLOUR_DIM, ALIGN_LEFT,
        format_label("%s, over all cores; click a line to light its slices", run->info->sources[view->source]->name)
            .text);
    double most_cycles = 1;
    for (uint32_t i = 0; i < line_count; i++) {
        most_cycles = fmax(most_cycles,
                           fmax(run->lines[view->source][i].busy_cycles, run->lines[view->source][i].waiting_cycles));
    }
    sheet page = sheet_begin(view, SCROLL_TAB + TAB_SOURCE, area);
    for (uint32_t line = 1; line <= line_count; line++) {
        box row = cut_top(&page.rest, LINE_HEIGHT);
        if (view->reveal_line && line == MAX(view->source_line, 1)) {
            sheet_reveal(&page, row);
        }
        if (scene_shows(page.out, row)) {
            put_line(view, row, line, most_cycles);
        }
    }
    view->reveal_line = false;
    sheet_end(&page);
}
