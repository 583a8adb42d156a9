// The ranking for a terminal, with the winner last, where the eye rests.
#include "sim/base/page.h"
#include "sim/base/text.h"
#include "sim/tune/export.h"
#include "sim/tune/reason.h"

#include <string.h>

enum { RANK_COLUMNS = 4, GAP_COLUMNS = 2, LEAST_REASON_COLUMNS = 40 };

typedef struct {
    page out;
    const sweep_record *record;
    const sweep_row *best; // or NULL
    guint usable_count, row_count;
    int axis_ends[MAX_AXES]; // the column after each
} table;

// A tune's shortlist has one row for each time: tilings that tie to the cycle usually issue the same instructions.
static GPtrArray *choose_rows(const sweep_record *record, const GPtrArray *ranking, guint first, guint end, int top)
{
    GPtrArray *chosen = g_ptr_array_new();
    for (guint rank = first; rank < end && (top == 0 || chosen->len < (guint)top); rank++) {
        sweep_row *row = ranking->pdata[rank];
        bool repeats = rank > first && row_is_usable(row) &&
                       row->task_us == ((const sweep_row *)ranking->pdata[rank - 1])->task_us;
        if (!(record->is_tune && top > 0 && repeats)) {
            g_ptr_array_add(chosen, row);
        }
    }
    return chosen;
}

static void measure_columns(table *shown, const GPtrArray *usable, const GPtrArray *unusable)
{
    const sweep_space *space = &shown->record->space;
    int column = RANK_COLUMNS + GAP_COLUMNS;
    for (int axis = 0; axis < space->axis_count; axis++) {
        long width = g_utf8_strlen(space->axes[axis].name, -1);
        for (guint i = 0; i < usable->len + unusable->len; i++) {
            const sweep_row *row = i < usable->len ? usable->pdata[i] : unusable->pdata[i - usable->len];
            width = MAX(width, g_utf8_strlen(space_value(space, row->point, axis), -1));
        }
        shown->axis_ends[axis] = column += (int)width + GAP_COLUMNS;
    }
}

static void put_values(table *shown, page_style style, const sweep_row *row)
{
    const sweep_space *space = &shown->record->space;
    page_pad(&shown->out, RANK_COLUMNS + GAP_COLUMNS);
    for (int axis = 0; axis < space->axis_count; axis++) {
        g_autofree char *text = g_strdup(row ? space_value(space, row->point, axis) : space->axes[axis].name);
        page_put(&shown->out, style, "%s", g_strdelimit(text, "\n", ' '));
        page_pad(&shown->out, shown->axis_ends[axis]);
    }
}

static void put_usable(table *shown, guint rank, const sweep_row *row)
{
    page *out = &shown->out;
    page_style style = row == shown->best ? BOLD : PLAIN;
    page_put(out, style, "%*u", RANK_COLUMNS, rank);
    put_values(shown, style, row);
    page_put(out, style, "%9.2f", row->task_us);
    if (row == shown->best) {
        page_put(out, GREEN, " %8s    ", "best");
    } else {
        page_put(out, PLAIN, " %+7.1f%%", 100 * (row->task_us / shown->best->task_us - 1));
        page_put(out, CYAN, " %3s", record_is_tie(shown->record, row, shown->best) ? "tie" : "");
    }
    page_put(out, PLAIN, "  %-11s ", row->limiting_pipe ? row->limiting_pipe : "");
    const char *values = row_values_name(row);
    page_put(out, row->outputs_compared ? GREEN : YELLOW, "%-7s", values ? values : "");
    g_autofree char *buffers = row_buffers_text(row);
    page_put(out, PLAIN, " %s", buffers);
    if (row->warnings > 0) {
        page_put(out, MAGENTA, "; %d warning%s", row->warnings, row->warnings == 1 ? "" : "s");
    }
    if (row->finding_kinds) {
        page_put(out, MAGENTA, " [%s]", row->finding_kinds);
    }
    page_put(out, PLAIN, "\n");
}

// Of a compiler's many lines, the first error.
static char *reason_line(const char *message)
{
    g_auto(GStrv) lines = g_strsplit(message, "\n", -1);
    for (char **line = lines; *line; line++) {
        if (strstr(*line, "error")) {
            return g_strdup(*line);
        }
    }
    return g_strdup(*lines ? *lines : "");
}

static void put_unusable(table *shown, const sweep_row *row)
{
    page *out = &shown->out;
    page_put(out, DIM, "%*s", RANK_COLUMNS, "-");
    put_values(shown, PLAIN, row);
    page_put(out, RED, "%-9s ", row->kind ? row->kind : row_status_name(row));
    if (out->columns - out->column < LEAST_REASON_COLUMNS) {
        page_put(out, PLAIN, "\n%*s", HEADING_COLUMNS, "");
    }
    g_autofree char *reason = reason_line(row->message);
    page_put_wrapped(out, PLAIN, "%s", reason);
}

static void put_omitted(table *shown, guint count, const char *what)
{
    if (count > 0) {
        page_put(&shown->out, DIM, "%*s  %u more %s; --top 0 shows all", RANK_COLUMNS, "...", count, what);
        page_put(&shown->out, PLAIN, "\n");
    }
}

static void put_counts(table *shown)
{
    const sweep_record *record = shown->record;
    guint run_count = g_hash_table_size(record->rows);
    g_autoptr(GString) text = g_string_new(NULL);
    page_add_item(text, "%u of %u points run", run_count, space_point_count(&record->space));
    page_add_item(text, "%u usable", shown->usable_count);
    const struct {
        guint count;
        const char *what;
    } others[] = {
        {shown->row_count - shown->usable_count, "unusable"},
        {run_count - shown->row_count, "given up as too slow"},
        {record->unfit_count, "more refused by the host step"},
        {record->outclassed_count, "ruled out by a bound or estimate"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++) {
        if (others[i].count > 0) {
            page_add_item(text, "%u %s", others[i].count, others[i].what);
        }
    }
    if (record->shard.count > 1) {
        page_add_item(text, "in shard %d/%d", record->shard.number, record->shard.count);
    }
    page_heading(&shown->out, record->is_tune ? "Tune" : "Sweep");
    page_put_wrapped(&shown->out, PLAIN, "%s on %s: %s", record->name, record->chip, text->str);
}

static bool put_reason(table *shown, const char *heading, const char *rival_name, const sweep_row *rival)
{
    g_autofree char *reason =
        rival && rival->task_us > shown->best->task_us ? reason_for_gain(rival, shown->best) : NULL;
    if (reason) {
        page_heading(&shown->out, heading);
        page_put_wrapped(&shown->out, PLAIN, "against %s: %s", rival_name, reason);
    }
    return reason != NULL;
}

// The fastest row that does not tie with the best to the cycle, or NULL.
static const sweep_row *runner_up(const table *shown, const GPtrArray *ranking)
{
    for (guint rank = 1; rank < shown->usable_count; rank++) {
        const sweep_row *row = ranking->pdata[rank];
        if (row->task_us > shown->best->task_us) {
            return row;
        }
    }
    return NULL;
}

static void put_winner(table *shown, const sweep_row *second)
{
    page *out = &shown->out;
    const sweep_record *record = shown->record;
    const sweep_row *best = shown->best;
    const sweep_row *start = record_default_row(record);
    g_autoptr(GString) text = g_string_new(NULL);
    page_add_item(text, "%.2f us", best->task_us);
    if (start && start->task_us > best->task_us) {
        page_add_item(text, "%.2f times as fast as the case's own %.2f us", start->task_us / best->task_us,
                      start->task_us);
    } else if (start) {
        page_add_item(text, "which the case already reaches");
    }
    page_heading(out, "Best");
    page_put_wrapped(out, BOLD, "%s%s%s", text->str, best->verdict ? "; " : "", best->verdict ? best->verdict : "");
    bool has_heading = put_reason(shown, "Why", "the case's own", start);
    if (second != start) {
        put_reason(shown, has_heading ? "" : "Why", "the runner-up", second);
    }
    if (!best->rechecked || !best->outputs_compared) {
        page_heading(out, "");
        page_put_wrapped(out, YELLOW, "%s",
                         best->rechecked ? "it ran with values and checks, but an output was compared with nothing"
                                         : "it has not run with values and checks");
    }
    if (best->finding_kinds) {
        page_heading(out, "");
        page_put_wrapped(out, MAGENTA, "it has warnings or notes [%s]; the command below shows them",
                         best->finding_kinds);
    }
    if (best->sampled_share > 0) {
        page_heading(out, "");
        page_put_wrapped(
            out, PLAIN,
            "it had all checks, and values on a sample of its tiles, %.2g%% of the outputs; --full-check compares all",
            100 * best->sampled_share);
    }
    double tie_share = record_tie_share(record);
    if (tie_share > 0) {
        page_heading(out, "");
        page_put_wrapped(out, PLAIN, "a tie is within the model's mean error, %.1f%%: let the card decide",
                         100 * tie_share);
    }
    g_auto(GStrv) words = record_run_arguments(record, record->typed_arguments, best->point);
    g_autofree char *command = text_shell_line(words);
    page_put(out, PLAIN, "\naicsim run %s\n", command);
}

// One past the last usable row that solves the problem of row `first`.
static guint problem_end(const table *shown, const GPtrArray *ranking, guint first)
{
    guint end = first;
    while (end < shown->usable_count && ranking_problem_start(ranking, end, first) == first) {
        end++;
    }
    return end;
}

static void put_problem(table *shown, const GPtrArray *ranking, guint first, guint end, int top)
{
    shown->best = ranking->pdata[first];
    if (end - first < shown->usable_count) {
        page_put_wrapped(&shown->out, CYAN, "%s", shown->best->shapes ? shown->best->shapes : "");
    }
    g_autoptr(GPtrArray) rows = choose_rows(shown->record, ranking, first, end, top);
    for (guint i = 0; i < rows->len; i++) {
        put_usable(shown, i + 1, rows->pdata[i]);
    }
    put_omitted(shown, end - first - rows->len, "usable");
}

char *export_table(const sweep_record *record, int top, int columns, bool colour)
{
    g_autoptr(GPtrArray) ranking = record_ranking(record);
    table shown = {.out = page_begin(columns, colour), .record = record, .row_count = ranking->len};
    while (shown.usable_count < ranking->len && row_is_usable(ranking->pdata[shown.usable_count])) {
        shown.usable_count++;
    }
    bool has_one_problem = record_has_one_problem(record);
    g_autoptr(GPtrArray) usable = choose_rows(record, ranking, 0, shown.usable_count, has_one_problem ? top : 0);
    g_autoptr(GPtrArray) unusable = choose_rows(record, ranking, shown.usable_count, ranking->len, top);
    measure_columns(&shown, usable, unusable);

    page_put(&shown.out, DIM, "%*s", RANK_COLUMNS, "rank");
    put_values(&shown, DIM, NULL);
    page_put(&shown.out, DIM, "%9s %8s      %-11s %-7s %s", "us", "gap", "limit", "values", "buffers");
    page_put(&shown.out, PLAIN, "\n");
    for (guint first = 0, end = 0; first < shown.usable_count; first = end) {
        end = problem_end(&shown, ranking, first);
        put_problem(&shown, ranking, first, end, top);
    }
    for (guint i = 0; i < unusable->len; i++) {
        put_unusable(&shown, unusable->pdata[i]);
    }
    put_omitted(&shown, ranking->len - shown.usable_count - unusable->len, "unusable");
    page_put(&shown.out, PLAIN, "\n");
    put_counts(&shown);
    if (!has_one_problem) {
        page_heading(&shown.out, "");
        page_put_wrapped(&shown.out, PLAIN, "the shapes differ, so each problem has its own ranking");
    } else if (shown.best) {
        put_winner(&shown, runner_up(&shown, ranking));
    }
    return g_string_free(shown.out.text, false);
}
