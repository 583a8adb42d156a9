// The report of `accuracy` or `calibrate` for a terminal.
#include "sim/base/page.h"
#include "sim/calibrate/score.h"

#include <math.h>

enum { NAME_COLUMNS = 44, TOTALS_NAME_COLUMNS = 22 };
static const double NOTABLE_ERROR = 0.1;

static void put_name(page *out, page_style style, const char *name, int columns)
{
    page_put(out, style, "%s ", name);
    page_pad(out, columns);
}

// In brackets if it does not count.
static void put_time(page *out, const cJSON *time, bool row_counts)
{
    if (!time) {
        page_put(out, PLAIN, "%32s", "");
        return;
    }
    double error = json_number_in(time, "error");
    bool counts = row_counts && cJSON_IsTrue(json_member(time, "counts"));
    page_put(out, PLAIN, "%11.2f%11.2f", json_number_in(time, "measured"), json_number_in(time, "predicted"));
    if (counts) {
        page_put(out, fabs(error) > NOTABLE_ERROR ? YELLOW : PLAIN, "%+8.1f%% ", 100 * error);
    } else {
        g_autofree char *percent = g_strdup_printf("(%+.1f%%)", 100 * error);
        page_put(out, DIM, "%10s", percent);
    }
}

static void put_rows(page *out, const cJSON *rows)
{
    put_name(out, BOLD, "Times in us", NAME_COLUMNS);
    page_put(out, BOLD, "%11s%11s%9s   %-13s%11s%11s%9s\n", "task", "predicted", "error", "busiest pipe", "measured",
             "predicted", "error");
    for (const cJSON *row = json_first(rows); row; row = row->next) {
        const cJSON *times = json_member(row, "times");
        const char *pipe = json_text_in(row, "busiest_pipe");
        bool counts = g_str_equal(json_text_in(row, "score"), score_names[SCORE_ALL]);
        put_name(out, PLAIN, json_text_in(row, "id"), NAME_COLUMNS);
        put_time(out, json_member(times, time_name(TIME_TASK)), counts);
        if (*pipe) {
            page_put(out, PLAIN, "  %-13.*s", (int)(strlen(pipe) - strlen("_time")), pipe);
            put_time(out, json_member(times, pipe), counts);
        }
        page_put(out, PLAIN, "\n");
    }
    page_put(out, DIM,
             "An error in brackets is in no mean. --json has every pipe, and each row's source and note.\n\n");
}

// Rows with one reason share a line.
static void put_left_out(page *out, const cJSON *left_out)
{
    for (const cJSON *row = json_first(left_out); row;) {
        const char *note = json_text_in(row, "note");
        g_autoptr(GString) names = g_string_new(NULL);
        for (; row && g_str_equal(json_text_in(row, "note"), note); row = row->next) {
            g_string_append_printf(names, "%s%s", names->len ? ", " : "", json_text_in(row, "id"));
        }
        page_heading(out, "Left out");
        page_put_wrapped(out, PLAIN, "%s: %s", names->str, note);
        page_put(out, PLAIN, "%s", row ? "" : "\n");
    }
}

static void put_totals_heading(page *out, const char *title)
{
    put_name(out, BOLD, title, TOTALS_NAME_COLUMNS);
    page_put(out, BOLD, "%-22s%-22s%-22s%-22s%s\n", "   task time", "   scored pipes", "   every pipe",
             "   regret of the pick", "  pairs in order");
    page_pad(out, TOTALS_NAME_COLUMNS);
    for (int i = 0; i < 4; i++) {
        page_put(out, DIM, "%6s%8s%8s", "n", "mean", "worst");
    }
    page_put(out, PLAIN, "\n");
}

static void put_totals(page *out, page_style style, const char *name, const cJSON *totals)
{
    static const char *const keys[] = {"task", "pipes", "every_pipe", "regret"};
    put_name(out, style, name, TOTALS_NAME_COLUMNS);
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        const cJSON *errors = json_member(totals, keys[i]);
        if (json_number_in(errors, "count") > 0) {
            page_put(out, style, "%6.0f%7.1f%%%7.1f%%", json_number_in(errors, "count"),
                     100 * json_number_in(errors, "mean_error"), 100 * json_number_in(errors, "worst_error"));
        } else {
            page_put(out, DIM, "%6s%16s", "-", "");
        }
    }
    const cJSON *ranking = json_member(totals, "ranking");
    if (json_number_in(ranking, "pairs") > 0) {
        page_put(out, style, "  %.0f of %.0f, %.1f%%", json_number_in(ranking, "right"),
                 json_number_in(ranking, "pairs"), 100 * json_number_in(ranking, "share"));
    }
    page_put(out, PLAIN, "\n");
}

static void put_groups(page *out, const char *title, const cJSON *scores, const char *key)
{
    put_totals_heading(out, title);
    for (const cJSON *group = json_first(json_member(scores, key)); group; group = group->next) {
        put_totals(out, PLAIN, group->string, group);
    }
    put_totals(out, BOLD, "all", json_member(scores, "totals"));
}

static void put_side(page *out, const char *title, const cJSON *scores)
{
    if (json_number_in(json_member(json_member(scores, "totals"), "task"), "count") > 0) {
        page_put(out, PLAIN, "\n");
        put_groups(out, title, scores, "kinds");
    }
}

static void put_fit(page *out, const cJSON *report)
{
    page_put(out, BOLD, "\n%-30s%10s%10s\n", "Constant", "before", "after");
    for (const cJSON *constant = json_first(json_member(report, "constants")); constant; constant = constant->next) {
        page_put(out, PLAIN, "%-30s%10g%10g", constant->string, json_number_in(constant, "before"),
                 json_number_in(constant, "after"));
        page_put(out, DIM, "%s\n",
                 cJSON_IsTrue(json_member(constant, "determined")) ? "" : "  left alone: the data cannot determine it");
    }
    page_put(out, PLAIN, "\n");
    const cJSON *left_out = json_member(report, "leave_one_out");
    if (left_out) {
        put_groups(out, "Left out of the fit", left_out, "workloads");
        page_put(out, PLAIN, "\n");
    }
    put_totals_heading(out, "");
    put_totals(out, PLAIN, "before", json_member(report, "before"));
    put_totals(out, BOLD, "after", json_member(report, "totals"));
    if (left_out) {
        put_totals(out, PLAIN, "each left out", json_member(left_out, "totals"));
    } else if (!json_member(report, "held_out")) {
        page_put(out, YELLOW,
                 "With one workload there is none to leave out: nothing here says how the fit carries over.\n");
    }
}

char *score_summary(const cJSON *report, int columns, bool colour)
{
    page out = page_begin(columns, colour);
    put_rows(&out, json_member(report, "rows"));
    put_left_out(&out, json_member(report, "left_out"));
    put_groups(&out, "Workload", report, "workloads");
    if (json_member(report, "held_out")) {
        put_side(&out, "Fitted", json_member(report, "fitted"));
        put_side(&out, "Held out", json_member(report, "held_out"));
    } else if (cJSON_IsTrue(json_member(report, "shipped_rows"))) {
        page_put(&out, DIM, "The shipped constants were fitted to these rows, so this is no blind test.\n");
    }
    if (json_member(report, "constants")) {
        put_fit(&out, report);
    }
    return g_string_free(out.text, false);
}
