// Predicted against measured task time on logarithmic axes, and below it each row's error.
#include "sim/calibrate/score.h"

#include <math.h>

enum { LEFT = 70, TOP = 40, SIDE = 440, ERROR_TOP = 520, ERROR_HEIGHT = 160, ERROR_PERCENT = 20, LEGEND_X = 530 };

static const char *const colours[] = {"#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#333333",
                                      "#882255", "#999933", "#332288", "#44aa99", "#aa4499", "#888888", "#e41a1c"};

typedef struct {
    GString *svg;
    int first_decade, last_decade;
} plot;

static const cJSON *task_of(const cJSON *row)
{
    return json_member(json_member(row, "times"), time_name(TIME_TASK));
}

// Whole pixels, which no locale spells differently.
static int along_axis(const plot *drawn, double us)
{
    return (int)lround(SIDE * (log10(us) - drawn->first_decade) / (drawn->last_decade - drawn->first_decade));
}

static int error_y(double percent)
{
    return ERROR_TOP + (int)lround(ERROR_HEIGHT * (0.5 - CLAMP(percent / ERROR_PERCENT, -1, 1) / 2));
}

static void draw_line(plot *drawn, int x1, int y1, int x2, int y2, const char *colour)
{
    g_string_append_printf(drawn->svg, "<path d=\"M%d %dL%d %d\" stroke=\"%s\"/>\n", x1, y1, x2, y2, colour);
}

G_GNUC_PRINTF(5, 6) static void draw_text(plot *drawn, int x, int y, const char *anchor, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_markup_vprintf_escaped(format, arguments);
    va_end(arguments);
    g_string_append_printf(drawn->svg, "<text x=\"%d\" y=\"%d\" text-anchor=\"%s\">%s</text>\n", x, y, anchor, text);
}

static void draw_dot(plot *drawn, int x, int y, const char *colour, bool is_filled, const char *title)
{
    g_autofree char *dot = g_markup_printf_escaped(
        "<circle cx=\"%d\" cy=\"%d\" r=\"3\" stroke=\"%s\" fill=\"%s\"><title>%s</title></circle>\n", x, y, colour,
        is_filled ? colour : "white", title);
    g_string_append(drawn->svg, dot);
}

static void draw_axes(plot *drawn)
{
    for (int decade = drawn->first_decade; decade <= drawn->last_decade; decade++) {
        int along = along_axis(drawn, pow(10, decade));
        draw_line(drawn, LEFT + along, TOP, LEFT + along, TOP + SIDE, "#ddd");
        draw_line(drawn, LEFT + along, ERROR_TOP, LEFT + along, ERROR_TOP + ERROR_HEIGHT, "#ddd");
        draw_line(drawn, LEFT, TOP + SIDE - along, LEFT + SIDE, TOP + SIDE - along, "#ddd");
        draw_text(drawn, LEFT + along, ERROR_TOP + ERROR_HEIGHT + 18, "middle", "%.7g", pow(10, decade));
        draw_text(drawn, LEFT - 8, TOP + SIDE - along + 4, "end", "%.7g", pow(10, decade));
    }
    for (int percent = -ERROR_PERCENT; percent <= ERROR_PERCENT; percent += ERROR_PERCENT / 2) {
        draw_line(drawn, LEFT, error_y(percent), LEFT + SIDE, error_y(percent), percent == 0 ? "#888" : "#ddd");
        draw_text(drawn, LEFT - 8, error_y(percent) + 4, "end", "%+d%%", percent);
    }
    draw_line(drawn, LEFT, TOP + SIDE, LEFT + SIDE, TOP, "#888");
    draw_text(drawn, LEFT, TOP - 14, "start", "Predicted task time, us");
    draw_text(drawn, LEFT, ERROR_TOP - 12, "start", "Error, cut off at %d%%", ERROR_PERCENT);
    draw_text(drawn, LEFT + SIDE / 2, ERROR_TOP + ERROR_HEIGHT + 40, "middle", "Measured task time, us");
}

// False if none of its rows has a task time.
static bool draw_workload(plot *drawn, const cJSON *rows, const char *workload, const char *colour)
{
    bool has_dots = false;
    for (const cJSON *row = json_first(rows); row; row = row->next) {
        const cJSON *task = task_of(row);
        if (task && g_str_equal(json_text_in(row, "workload"), workload)) {
            bool counts = g_str_equal(json_text_in(row, "score"), score_names[SCORE_ALL]) &&
                          cJSON_IsTrue(json_member(task, "counts"));
            int x = LEFT + along_axis(drawn, json_number_in(task, "measured"));
            int y = TOP + SIDE - along_axis(drawn, json_number_in(task, "predicted"));
            draw_dot(drawn, x, y, colour, counts, json_text_in(row, "id"));
            draw_dot(drawn, x, error_y(100 * json_number_in(task, "error")), colour, counts, json_text_in(row, "id"));
            has_dots = true;
        }
    }
    return has_dots;
}

char *score_plot_svg(const cJSON *report)
{
    const cJSON *rows = json_member(report, "rows");
    double least_us = NAN, most_us = NAN;
    for (const cJSON *row = json_first(rows); row; row = row->next) {
        double measured = json_number_in(task_of(row), "measured"),
               predicted = json_number_in(task_of(row), "predicted");
        least_us = fmin(least_us, fmin(measured, predicted));
        most_us = fmax(most_us, fmax(measured, predicted));
    }
    plot drawn = {g_string_new("<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 720 735\" width=\"720\" "
                               "font-family=\"sans-serif\" font-size=\"13\">\n"
                               "<rect width=\"720\" height=\"735\" fill=\"white\"/>\n"),
                  .first_decade = 0, .last_decade = 1};
    if (least_us > 0) {
        drawn.first_decade = (int)floor(log10(least_us));
    }
    if (most_us > 0) {
        drawn.last_decade = (int)floor(log10(most_us)) + 1;
    }
    draw_axes(&drawn);
    int entry = 0;
    for (const cJSON *workload = json_first(json_member(report, "workloads")); workload; workload = workload->next) {
        const char *colour = colours[entry % G_N_ELEMENTS(colours)];
        if (draw_workload(&drawn, rows, workload->string, colour)) {
            draw_dot(&drawn, LEGEND_X, TOP + 20 * entry, colour, true, workload->string);
            draw_text(&drawn, LEGEND_X + 12, TOP + 20 * entry + 4, "start", "%s", workload->string);
            entry++;
        }
    }
    draw_dot(&drawn, LEGEND_X, TOP + 20 * entry + 10, "#333333", false, "not in the mean");
    draw_text(&drawn, LEGEND_X + 12, TOP + 20 * entry + 14, "start", "not in the mean");
    g_string_append(drawn.svg, "</svg>\n");
    return g_string_free(drawn.svg, false);
}
