// The comparison of two runs, for a terminal.
#include "aicsim/diff.h"
#include "sim/base/c_locale.h"
#include "sim/base/page.h"
#include "sim/report/diff.h"
#include "sim/report/names.h"

#include <math.h>

enum { NAME_END_COLUMN = HEADING_COLUMNS + 21, SHOWN_LINES = 6 };

// Changes below this are not worth a colour.
static const double NOTABLE_CHANGE = 0.02;
static const double LEAST_SHOWN_US = 0.005;

typedef enum { AS_GIVEN, AS_TIME, AS_BYTES, AS_COUNT } unit;

static label value_text(const cJSON *value, unit shown_as)
{
    if (!value) {
        return format_label("-");
    }
    if (cJSON_IsNumber(value) && shown_as != AS_GIVEN) {
        double number = value->valuedouble;
        return shown_as == AS_TIME    ? time_label(number)
               : shown_as == AS_BYTES ? bytes_label(number)
                                      : format_label("%.*f", number > 0 && number < 1 ? 3 : 0, number);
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
        page_style style = shown_as != AS_TIME || fabs(change) < NOTABLE_CHANGE ? PLAIN : change < 0 ? GREEN : RED;
        page_put(out, style, " %+8.1f%%", 100 * change);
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
        page_pad(out, NAME_END_COLUMN + sizeof "123456789012 123456789012 +1234567% ");
        page_put_clipped(out, DIM, json_member(row, "source")->valuestring);
    }
}

static void put_run(page *out, const char *heading, const cJSON *run)
{
    const char *status = json_member(run, "status")->valuestring;
    const char *verdict = json_member(run, "verdict")->valuestring;
    page_heading(out, heading);
    page_put_wrapped(out, g_str_equal(status, "ok") ? PLAIN : RED, "%s: %s%s%s", json_member(run, "path")->valuestring,
                     status, *verdict ? "; " : "", verdict);
}

static void put_outcome(page *out, const cJSON *diff)
{
    double speedup = json_number_in(diff, "speedup");
    page_heading(out, "Result");
    if (isnan(speedup)) {
        page_put_wrapped(out, BOLD, "the times cannot be compared, since a run did not finish");
    } else if (speedup == 1) {
        page_put_wrapped(out, BOLD, "A and B take the same time");
    } else {
        page_put_wrapped(out, BOLD, "%s is %.2f times as fast as %s%s", speedup > 1 ? "B" : "A",
                         fmax(speedup, 1 / speedup), speedup > 1 ? "A" : "B",
                         cJSON_IsTrue(json_member(diff, "tie")) ? ", which is within the model's error: a tie" : "");
    }
    for (const char *const *side = (const char *const[]){"a", "b", NULL}; *side && !isnan(speedup); side++) {
        const char *status = json_text_in(json_member(diff, *side), "status");
        if (!g_str_equal(status, "ok")) {
            page_heading(out, "");
            page_put_wrapped(out, RED, "but %c ended in a %s, so its time is not that of a right kernel",
                             g_ascii_toupper(**side), status);
        }
    }
}

char *aicsim_diff_summary(const char *run_a, const char *run_b, int columns, bool colour, char **error)
{
    USE_C_LOCALE;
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
    g_autoptr(cJSON) diff = diff_runs(run_a, run_b, error);
    if (!diff) {
        return NULL;
    }
    page out = page_begin(columns, colour);
    put_run(&out, "A", json_member(diff, "a"));
    put_run(&out, "B", json_member(diff, "b"));
    page_put(&out, DIM, "\n%*s %12s %9s", NAME_END_COLUMN + 12, "A", "B", "change");
    page_put(&out, PLAIN, "\n");
    for (size_t i = 0; i < G_N_ELEMENTS(sections); i++) {
        put_section(&out, sections[i].heading, json_member(diff, sections[i].key), sections[i].shown_as);
    }
    put_lines(&out, json_member(diff, "lines_us"));
    page_put(&out, PLAIN, "\n");
    put_outcome(&out, diff);
    return g_string_free(out.text, false);
}
