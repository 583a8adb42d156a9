// The comparison of two runs or sweeps, for a terminal.
#include "aicsim/diff.h"
#include "sim/base/c_locale.h"
#include "sim/base/page.h"
#include "sim/report/diff.h"
#include "sim/report/names.h"

#include <math.h>

enum {
    NAME_END_COLUMN = HEADING_COLUMNS + 21,
    NOTE_COLUMN = NAME_END_COLUMN + sizeof "123456789012 123456789012 +1234567% ",
    SHOWN_LINES = 6,
    SHOWN_POINTS = 20
};

// Changes below this are not worth a colour.
static const double NOTABLE_CHANGE = 0.02;
static const double LEAST_SHOWN_US = 0.005;

typedef enum { AS_GIVEN, AS_TIME, AS_BYTES, AS_COUNT } unit;

static label number_text(double number, unit shown_as)
{
    switch (shown_as) {
    case AS_TIME:
        return time_label(number);
    case AS_BYTES:
        return bytes_label(number);
    default:
        return format_label("%.*f", number > 0 && number < 1 ? 3 : 0, number);
    }
}

static page_style style_of_change(double change, unit shown_as)
{
    if (shown_as != AS_TIME || fabs(change) < NOTABLE_CHANGE) {
        return PLAIN;
    }
    return change < 0 ? GREEN : RED;
}

static label value_text(const cJSON *value, unit shown_as)
{
    if (!value) {
        return format_label("-");
    }
    if (cJSON_IsNumber(value) && shown_as != AS_GIVEN) {
        return number_text(value->valuedouble, shown_as);
    }
    g_autofree char *printed = cJSON_PrintUnformatted(value);
    return format_label("%s", cJSON_IsString(value) ? value->valuestring : printed);
}

static void put_values(page *out, const cJSON *row, unit shown_as)
{
    page_pad(out, NAME_END_COLUMN);
    page_put(out, PLAIN, "%12s %12s", value_text(json_member(row, "a"), shown_as).text,
             value_text(json_member(row, "b"), shown_as).text);
    double change = json_number_in(row, "b") / json_number_in(row, "a") - 1;
    if (shown_as != AS_GIVEN && isfinite(change) && fabs(change) >= 0.0005) {
        page_put(out, style_of_change(change, shown_as), " %+8.1f%%", 100 * change);
    }
}

static void put_section(page *out, const char *heading, const cJSON *section, unit shown_as)
{
    for (const cJSON *row = json_first(section); row; row = row->next) {
        if (shown_as != AS_GIVEN && !(json_number_in(row, "a") > 0 || json_number_in(row, "b") > 0)) {
            continue;
        }
        page_heading(out, heading);
        heading = "";
        page_put(out, PLAIN, "%s", row->string);
        put_values(out, row, shown_as);
        page_put(out, PLAIN, "\n");
    }
}

static void put_lines(page *out, const cJSON *lines)
{
    int shown = 0;
    for (const cJSON *row = json_first(lines); row && shown < SHOWN_LINES; row = row->next) {
        if (fmax(json_number_in(row, "a"), json_number_in(row, "b")) < LEAST_SHOWN_US) {
            break;
        }
        const cJSON *place = json_member(row, json_member(row, "b_at") ? "b_at" : "a_at");
        page_heading(out, shown++ == 0 ? "Lines" : "");
        page_put(out, PLAIN, "%s", place ? place->valuestring : "");
        put_values(out, row, AS_TIME);
        page_pad(out, NOTE_COLUMN);
        page_put_clipped(out, DIM, json_member(row, "source")->valuestring);
    }
}

static bool is_measured(const char *status)
{
    return g_str_equal(status, "measured");
}

static bool is_sound(const char *status)
{
    return g_str_equal(status, "ok") || is_measured(status);
}

static void put_run(page *out, const char *heading, const cJSON *run)
{
    const char *status = json_member(run, "status")->valuestring;
    const char *verdict = json_member(run, "verdict")->valuestring;
    page_heading(out, heading);
    page_put_wrapped(out, is_sound(status) ? PLAIN : RED, "%s: %s%s%s", json_member(run, "path")->valuestring, status,
                     *verdict ? "; " : "", verdict);
}

static void put_speedup(page *out, const cJSON *diff)
{
    double speedup = json_number_in(diff, "speedup");
    if (speedup == 1) {
        page_put_wrapped(out, BOLD, "A and B take the same time");
    } else {
        page_put_wrapped(out, BOLD, "%s is %.2f times as fast as %s%s", speedup > 1 ? "B" : "A",
                         fmax(speedup, 1 / speedup), speedup > 1 ? "A" : "B",
                         cJSON_IsTrue(json_member(diff, "tie")) ? ", which is within the model's error: a tie" : "");
    }
}

static void put_outcome(page *out, const cJSON *diff)
{
    double speedup = json_number_in(diff, "speedup");
    const char *statuses[2] = {json_text_in(json_member(diff, "a"), "status"),
                               json_text_in(json_member(diff, "b"), "status")};
    page_heading(out, "Result");
    if (isnan(speedup)) {
        page_put_wrapped(out, BOLD, "the times cannot be compared, since a run did not finish");
        return;
    }
    if (is_measured(statuses[0]) != is_measured(statuses[1])) {
        double error = (is_measured(statuses[1]) ? speedup : 1 / speedup) - 1;
        page_put_wrapped(out, BOLD, "the predicted time is %.1f%% %s the measured one", 100 * fabs(error),
                         error < 0 ? "below" : "above");
    } else {
        put_speedup(out, diff);
    }
    for (int side = 0; side < 2; side++) {
        if (!is_sound(statuses[side])) {
            page_heading(out, "");
            page_put_wrapped(out, RED, "but %c ended in a %s, so its time is not that of a right kernel", 'A' + side,
                             statuses[side]);
        }
    }
}

static void put_column_names(page *out)
{
    page_put(out, DIM, "\n%*s %12s %9s", NAME_END_COLUMN + 12, "A", "B", "change");
    page_put(out, PLAIN, "\n");
}

static void put_sections(page *out, const cJSON *diff)
{
    static const struct {
        const char *heading, *key;
        unit shown_as;
    } sections[] = {
        {"Run", "conditions", AS_GIVEN},        {"Params", "params", AS_GIVEN},
        {"Findings", "findings", AS_GIVEN},     {"Time", "time", AS_TIME},
        {"Busy", "pipes_us", AS_TIME},          {"Path", "critical_path_us", AS_TIME},
        {"Traffic", "traffic_bytes", AS_BYTES}, {"Buffers", "buffer_bytes", AS_BYTES},
        {"Counts", "counts", AS_COUNT},
    };
    put_column_names(out);
    for (size_t i = 0; i < G_N_ELEMENTS(sections); i++) {
        put_section(out, sections[i].heading, json_member(diff, sections[i].key), sections[i].shown_as);
    }
}

static void put_runs(page *out, const cJSON *diff)
{
    put_run(out, "A", json_member(diff, "a"));
    put_run(out, "B", json_member(diff, "b"));
    put_sections(out, diff);
    put_lines(out, json_member(diff, "lines_us"));
    page_put(out, PLAIN, "\n");
    put_outcome(out, diff);
}

static char *describe_best_row(const cJSON *sweep)
{
    if (json_member(sweep, "several_problems")) {
        return g_strdup("their shapes differ, so none is the fastest");
    }
    if (!json_member(sweep, "best")) {
        return g_strdup("none is usable");
    }
    return g_strdup_printf("the fastest is %s, at %s", json_text_in(sweep, "best"),
                           time_label(json_number_in(sweep, "best_us")).text);
}

static void put_sweep(page *out, const char *heading, const cJSON *sweep)
{
    g_autofree char *best = describe_best_row(sweep);
    page_heading(out, heading);
    page_put_wrapped(out, PLAIN, "%s: %.0f rows%s; %s", json_text_in(sweep, "path"), json_number_in(sweep, "rows"),
                     cJSON_IsTrue(json_member(sweep, "finished")) ? "" : ", unfinished", best);
}

static void put_sweeps(page *out, const cJSON *diff)
{
    put_sweep(out, "A", json_member(diff, "a"));
    put_sweep(out, "B", json_member(diff, "b"));
    put_sections(out, diff);
    const cJSON *points = json_member(diff, "points");
    int shown = 0;
    for (const cJSON *row = json_first(points); row && shown < SHOWN_POINTS; row = row->next) {
        page_heading(out, shown++ == 0 ? "Points" : "");
        put_values(out, row, AS_TIME);
        page_pad(out, NOTE_COLUMN);
        page_put_wrapped(out, PLAIN, "%s", json_text_in(row, "point"));
    }
    if (cJSON_GetArraySize(points) > shown) {
        page_heading(out, "");
        page_put_wrapped(out, DIM, "and %d that changed less, which --json lists", cJSON_GetArraySize(points) - shown);
    }
    page_put(out, PLAIN, "\n");
    page_heading(out, "Result");
    if (json_member(diff, "speedup")) {
        page_put(out, BOLD, "on average, ");
        put_speedup(out, diff);
    } else {
        page_put_wrapped(out, BOLD, "the sweeps have no usable point in common");
    }
}

char *aicsim_diff_kernel_summary(const char *run_a, const char *run_b, const char *op_name, int columns, bool colour,
                                 char **error)
{
    USE_C_LOCALE;
    g_autoptr(cJSON) diff = diff_create((const char *const[]){run_a, run_b}, op_name, error);
    if (!diff) {
        return NULL;
    }
    page out = page_begin(columns, colour);
    if (json_member(diff, "points")) {
        put_sweeps(&out, diff);
    } else {
        put_runs(&out, diff);
    }
    return g_string_free(out.text, false);
}

char *aicsim_diff_summary(const char *run_a, const char *run_b, int columns, bool colour, char **error)
{
    return aicsim_diff_kernel_summary(run_a, run_b, NULL, columns, colour, error);
}
