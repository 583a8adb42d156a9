// sweep.json and sweep.csv. Rows are printed one at a time, since there may be a million.
#include "sim/tune/export.h"

#include "sim/base/csv.h"

#include <math.h>
#include <string.h>

static double gap_to(const sweep_row *row, const sweep_row *best)
{
    return row->task_us / best->task_us - 1;
}

static cJSON *row_json(const sweep_record *record, const sweep_row *row, const sweep_row *best)
{
    cJSON *object = cJSON_CreateObject();
    cJSON *params = cJSON_Duplicate(record->params, true);
    for (int axis = 0; axis < record->space.axis_count; axis++) {
        json_set(params, record->space.axes[axis].name, value_json(space_value(&record->space, row->point, axis)));
    }
    cJSON_AddItemToObject(object, "params", params);
    row_fill_json(row, object);
    if (row_is_usable(row)) {
        cJSON_AddNumberToObject(object, "gap", round(gap_to(row, best) * 1e6) / 1e6);
        cJSON_AddBoolToObject(object, "tie", record_is_tie(record, row, best));
    }
    return object;
}

static cJSON *heading_json(const sweep_record *record)
{
    cJSON *heading = cJSON_CreateObject();
    cJSON_AddNumberToObject(heading, "format", SWEEP_FORMAT);
    cJSON_AddStringToObject(heading, "name", record->name);
    cJSON_AddStringToObject(heading, "chip", record->chip);
    cJSON_AddBoolToObject(heading, "finished", record->finished);
    cJSON_AddNumberToObject(heading, "points", space_point_count(&record->space));
    cJSON_AddNumberToObject(heading, "runs", g_hash_table_size(record->rows));
    if (record->is_tune) {
        cJSON_AddNumberToObject(heading, "unfit", record->unfit_count);
        cJSON_AddNumberToObject(heading, "outclassed", record->outclassed_count);
    }
    if (!record_has_one_problem(record)) {
        cJSON_AddTrueToObject(heading, "several_problems");
    }
    const sweep_row *start = record_default_row(record);
    if (start) {
        cJSON_AddNumberToObject(heading, "default_us", start->task_us);
    }
    cJSON_AddNumberToObject(heading, "tie_share", record_tie_share(record));
    cJSON_AddItemToObject(heading, "space", space_json(&record->space));
    return heading;
}

void export_json(FILE *file, const sweep_record *record)
{
    g_autoptr(cJSON) heading = heading_json(record);
    g_autofree char *opening = json_valid_line(heading);
    fprintf(file, "%.*s,\"rows\":[", (int)strlen(opening) - 1, opening);
    g_autoptr(GPtrArray) ranking = record_ranking(record);
    for (guint rank = 0, first = 0; rank < ranking->len; rank++) {
        first = ranking_problem_start(ranking, rank, first);
        g_autoptr(cJSON) row = row_json(record, ranking->pdata[rank], ranking->pdata[first]);
        g_autofree char *text = json_valid_line(row);
        fprintf(file, "%s\n%s", rank > 0 ? "," : "", text);
    }
    fputs("\n]}\n", file);
}

static void add_text(GString *line, const char *text)
{
    csv_append_text(g_string_append_c(line, ','), text ? text : "");
}

static void add_number(GString *line, bool is_known, double number, int decimals)
{
    g_string_append_c(line, ',');
    if (is_known) {
        csv_append_number(line, number, decimals);
    }
}

static void add_cells(GString *line, const sweep_record *record, const sweep_row *row, const sweep_row *best)
{
    bool usable = row_is_usable(row);
    for (int axis = 0; axis < record->space.axis_count; axis++) {
        add_text(line, space_value(&record->space, row->point, axis));
    }
    add_text(line, row_status_name(row));
    add_number(line, usable, row->task_us, 6);
    add_number(line, usable, gap_to(row, best), 6);
    add_number(line, usable, record_is_tie(record, row, best), 0);
    add_text(line, row->limiting_pipe);
    for (int buffer = 0; buffer < BUFFER_COUNT; buffer++) {
        add_number(line, row->buffer_use[buffer] > 0, row->buffer_use[buffer], 4);
    }
    add_number(line, usable, row->rechecked, 0);
    add_text(line, row->kind);
    add_text(line, row->message);
    add_text(line, row_values_name(row));
    add_number(line, row->sampled_share > 0, row->sampled_share, 6);
    add_text(line, usable ? row->finding_kinds : NULL);
}

void export_csv(FILE *file, const sweep_record *record)
{
    g_autoptr(GString) line = g_string_new("rank");
    for (int axis = 0; axis < record->space.axis_count; axis++) {
        add_text(line, record->space.axes[axis].name);
    }
    fprintf(file, "%s,status,task_us,gap,tie,limiting_pipe,", line->str);
    for (int buffer = 0; buffer < BUFFER_COUNT; buffer++) {
        fprintf(file, "%s_use,", buffer_name(buffer));
    }
    fputs("rechecked,kind,message,values,sampled_share,finding_kinds\n", file);
    g_autoptr(GPtrArray) ranking = record_ranking(record);
    for (guint rank = 0, first = 0; rank < ranking->len; rank++) {
        first = ranking_problem_start(ranking, rank, first);
        g_string_printf(line, "%u", rank - first + 1);
        add_cells(line, record, ranking->pdata[rank], ranking->pdata[first]);
        fprintf(file, "%s\n", line->str);
    }
}
