// From the tune of one shape to its row in the table.
#include "sim/tune/shapes/shapes.h"
#include "sim/tune/stored.h"

enum { MOST_RUNNERS_UP = 3 };

GPtrArray *shape_distinct_rows(const shape *tuned)
{
    GPtrArray *distinct = g_ptr_array_new();
    g_autoptr(GPtrArray) ranking = tuned->tuned ? record_ranking(sweep_record_of(tuned->tuned)) : g_ptr_array_new();
    for (guint rank = 0; rank < ranking->len && row_is_usable(ranking->pdata[rank]); rank++) {
        sweep_row *row = ranking->pdata[rank];
        if (rank == 0 || row->task_us > ((const sweep_row *)ranking->pdata[rank - 1])->task_us) {
            g_ptr_array_add(distinct, row);
        }
    }
    return distinct;
}

const sweep_row *shape_winner(const shape *tuned)
{
    g_autoptr(GPtrArray) rows = shape_distinct_rows(tuned);
    return rows->len > 0 ? rows->pdata[0] : NULL;
}

cJSON *shape_tiling(const shape *tuned, uint32_t point)
{
    const sweep_space *space = &sweep_record_of(tuned->tuned)->space;
    cJSON *tiling = cJSON_CreateObject();
    for (int axis = 0; axis < space->axis_count; axis++) {
        json_set(tiling, space->axes[axis].name, value_json(space_value(space, point, axis)));
    }
    return tiling;
}

static aicsim_report *shape_run(const shape *tuned, const cJSON *tiling, unsigned flags, aicsim_worker *worker)
{
    aicsim_request request = {.wishes.has_reference = tuned->request.wishes.has_reference,
                              .options = tuned->request.options,
                              .definition = aicsim_case_copy(tuned->request.definition),
                              .platform = tuned->request.platform,
                              .inputs = tuned->request.inputs,
                              .expected = tuned->request.expected,
                              .reference = tuned->request.reference,
                              .reference_context = tuned->request.reference_context};
    request.options.flags = (request.options.flags & ~(unsigned)(AICSIM_TIMING_ONLY | AICSIM_NO_CHECK)) | flags;
    request.options.timeout_s = flags & AICSIM_TIMING_ONLY ? request.options.timeout_s : 0;
    for (const cJSON *setting = json_first(tiling); setting; setting = setting->next) {
        g_autofree char *value = value_text(setting);
        aicsim_case_set(request.definition, setting->string, value, NULL); // the tune has set each before
    }
    aicsim_report *report = aicsim_worker_run(worker, &request);
    aicsim_case_destroy(request.definition);
    return report;
}

sweep_row *shape_try(const shape *tuned, const cJSON *tiling, unsigned flags, aicsim_worker *worker)
{
    aicsim_report *report = shape_run(tuned, tiling, flags, worker);
    sweep_row *row = trial_read_row(report, &(trial_setup){.flags = flags}, 0);
    aicsim_report_destroy(report);
    return row;
}

// With --vary, the case's own values may lie outside the space, and have not run.
static void add_default_time(cJSON *row, const shape *tuned, aicsim_worker *worker)
{
    const sweep_record *record = sweep_record_of(tuned->tuned);
    g_autoptr(sweep_row) outside =
        record->default_point < 0 ? shape_try(tuned, NULL, AICSIM_TIMING_ONLY, worker) : NULL;
    const sweep_row *start = outside ? outside : record_default_row(record);
    if (row_is_usable(start)) {
        cJSON_AddNumberToObject(row, "default_us", start->task_us);
    }
}

// The winner runs once more, since only a report has every parameter and the TCubeTiling.
static void add_winner(cJSON *row, const shape *tuned, const sweep_row *winner, aicsim_worker *worker)
{
    cJSON_AddStringToObject(row, "status", "ok");
    cJSON_AddNumberToObject(row, "task_us", winner->task_us);
    add_default_time(row, tuned, worker);
    cJSON_AddBoolToObject(row, "outputs_compared", winner->rechecked && winner->outputs_compared);
    cJSON *tiling = shape_tiling(tuned, winner->point);
    cJSON_AddItemToObject(row, "tiling", tiling);

    aicsim_report *report = shape_run(tuned, tiling, AICSIM_TIMING_ONLY | AICSIM_NO_CHECK, worker);
    g_autoptr(cJSON) json = json_parse(aicsim_report_json(report), NULL);
    aicsim_report_destroy(report);
    const cJSON *params = winner->all_params ? winner->all_params : json_member(json, "params");
    cJSON_AddItemToObject(row, "params", cJSON_Duplicate(params, true));
    const cJSON *cube_tiling = json_member(json_first(json_member(json, "cube_tilings")), "fields");
    if (cube_tiling) {
        cJSON_AddItemToObject(row, "cube_tiling", cJSON_Duplicate(cube_tiling, true));
    }
}

static void add_refusal(cJSON *row, const shape *tuned)
{
    const sweep_row *first = NULL;
    if (tuned->tuned) {
        g_autoptr(GPtrArray) ranking = record_ranking(sweep_record_of(tuned->tuned));
        first = ranking->len > 0 ? ranking->pdata[0] : NULL;
    }
    const char *reason = first ? first->message : tuned->refusal;
    cJSON_AddStringToObject(row, "status", first ? row_status_name(first) : "invalid");
    cJSON_AddStringToObject(row, "reason", reason ? reason : "no point of the space is usable");
}

cJSON *shape_row_json(const shape *tuned, aicsim_worker *worker)
{
    cJSON *row = cJSON_CreateObject();
    cJSON_AddStringToObject(row, "name", tuned->name);
    cJSON_AddItemToObject(row, "shape", cJSON_Duplicate(tuned->settings, true));
    cJSON_AddNumberToObject(row, "weight", tuned->weight);
    g_autoptr(GPtrArray) rows = shape_distinct_rows(tuned);
    if (rows->len == 0) {
        add_refusal(row, tuned);
        return row;
    }
    add_winner(row, tuned, rows->pdata[0], worker);
    cJSON *runners_up = cJSON_AddArrayToObject(row, "runners_up");
    for (guint rank = 1; rank < MIN(rows->len, MOST_RUNNERS_UP + 1); rank++) {
        const sweep_row *other = rows->pdata[rank];
        cJSON *runner_up = json_append_object(runners_up);
        cJSON_AddNumberToObject(runner_up, "task_us", other->task_us);
        cJSON_AddBoolToObject(runner_up, "outputs_compared", other->rechecked && other->outputs_compared);
        cJSON_AddItemToObject(runner_up, "tiling", shape_tiling(tuned, other->point));
    }
    return row;
}
