// From the tune of one shape to its row in the table.
#include "sim/tune/shapes/shapes.h"
#include "sim/tune/stored.h"

enum { MOST_RUNNERS_UP = 3 };

// NULL if it has none.
static const sweep_row *first_row(const shape *tuned)
{
    const GPtrArray *ranking = tuned->tuned ? sweep_ranking_of(tuned->tuned) : NULL;
    return ranking && ranking->len > 0 ? ranking->pdata[0] : NULL;
}

const sweep_row *shape_winner(const shape *tuned)
{
    return row_is_usable(first_row(tuned)) ? first_row(tuned) : NULL;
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

trial_setup shape_timing_setup(const shape *tuned)
{
    const aicsim_options *options = &tuned->request.options;
    return (trial_setup){.flags = (options->flags & ~(unsigned)AICSIM_NO_CHECK) | AICSIM_TIMING_ONLY,
                         .threads = options->threads,
                         .timeout_s = options->timeout_s};
}

static aicsim_report *shape_run(const shape *tuned, const cJSON *tiling, const trial_setup *setup,
                                aicsim_worker *worker)
{
    aicsim_request request;
    request_borrow(&request, &tuned->request);
    trial_prepare(setup, &request);
    for (const cJSON *setting = json_first(tiling); setting; setting = setting->next) {
        g_autofree char *value = value_text(setting);
        aicsim_case_set(request.definition, setting->string, value, NULL); // the tune has set each before
    }
    aicsim_report *report = aicsim_worker_run(worker, &request);
    aicsim_case_destroy(request.definition);
    return report;
}

sweep_row *shape_try(const shape *tuned, const cJSON *tiling, trial_setup setup, aicsim_worker *worker)
{
    aicsim_report *report = shape_run(tuned, tiling, &setup, worker);
    sweep_row *row = trial_read_row(report, &setup, 0);
    aicsim_report_destroy(report);
    return row;
}

// With --vary, the case's own values may lie outside the space, and have not run.
static void add_default_time(cJSON *row, const shape *tuned, aicsim_worker *worker)
{
    const sweep_record *record = sweep_record_of(tuned->tuned);
    g_autoptr(sweep_row) outside =
        record->default_point < 0 ? shape_try(tuned, NULL, shape_timing_setup(tuned), worker) : NULL;
    const sweep_row *start = outside ? outside : record_default_row(record);
    if (row_is_usable(start)) {
        cJSON_AddNumberToObject(row, "default_us", start->task_us);
    }
}

static void add_check(cJSON *object, const sweep_row *row)
{
    bool is_compared = row->rechecked && row->outputs_compared;
    cJSON_AddBoolToObject(object, "outputs_compared", is_compared);
    cJSON_AddStringToObject(object, "values", is_compared ? row_values_name(row) : "unchecked");
    if (row->sampled_share > 0) {
        cJSON_AddNumberToObject(object, "sampled_share", row->sampled_share);
    }
    if (row->finding_kinds) {
        cJSON_AddStringToObject(object, "finding_kinds", row->finding_kinds);
    }
}

// Only a rechecked row keeps every parameter and the TCubeTiling. Any other must run again for them.
static sweep_row *find_choices(const shape *tuned, const cJSON *tiling, aicsim_worker *worker)
{
    trial_setup setup = shape_timing_setup(tuned);
    setup.flags |= AICSIM_NO_CHECK;
    aicsim_report *report = shape_run(tuned, tiling, &setup, worker);
    g_autoptr(cJSON) json = json_parse(aicsim_report_json(report), NULL);
    aicsim_report_destroy(report);
    sweep_row *row = g_new0(sweep_row, 1);
    trial_read_choices(row, json);
    return row;
}

static void add_winner(cJSON *row, const shape *tuned, const sweep_row *winner, aicsim_worker *worker)
{
    cJSON_AddStringToObject(row, "status", "ok");
    cJSON_AddNumberToObject(row, "task_us", winner->task_us);
    add_default_time(row, tuned, worker);
    add_check(row, winner);
    cJSON *tiling = shape_tiling(tuned, winner->point);
    cJSON_AddItemToObject(row, "tiling", tiling);

    g_autoptr(sweep_row) again = winner->rechecked ? NULL : find_choices(tuned, tiling, worker);
    const sweep_row *choices = again ? again : winner;
    cJSON_AddItemToObject(row, "params", cJSON_Duplicate(choices->all_params, true));
    if (choices->cube_tiling) {
        cJSON_AddItemToObject(row, "cube_tiling", cJSON_Duplicate(choices->cube_tiling, true));
    }
}

static void add_refusal(cJSON *row, const shape *tuned)
{
    const sweep_row *first = first_row(tuned);
    const char *reason = first ? first->message : tuned->refusal;
    cJSON_AddStringToObject(row, "status", first ? row_status_name(first) : "invalid");
    cJSON_AddStringToObject(row, "reason", reason ? reason : "no point of the space is usable");
}

// One for each time.
static void add_runners_up(cJSON *row, const shape *tuned)
{
    cJSON *runners_up = cJSON_AddArrayToObject(row, "runners_up");
    const GPtrArray *ranking = sweep_ranking_of(tuned->tuned);
    for (guint rank = 1; rank < ranking->len && cJSON_GetArraySize(runners_up) < MOST_RUNNERS_UP; rank++) {
        const sweep_row *other = ranking->pdata[rank], *before = ranking->pdata[rank - 1];
        if (row_is_usable(other) && other->task_us > before->task_us) {
            cJSON *runner_up = json_append_object(runners_up);
            cJSON_AddNumberToObject(runner_up, "task_us", other->task_us);
            add_check(runner_up, other);
            cJSON_AddItemToObject(runner_up, "tiling", shape_tiling(tuned, other->point));
        }
    }
}

cJSON *shape_row_json(const shape *tuned, aicsim_worker *worker)
{
    cJSON *row = cJSON_CreateObject();
    cJSON_AddStringToObject(row, "name", tuned->name);
    cJSON_AddItemToObject(row, "shape", cJSON_Duplicate(tuned->settings, true));
    cJSON_AddNumberToObject(row, "weight", tuned->weight);
    const sweep_row *winner = shape_winner(tuned);
    if (winner) {
        add_winner(row, tuned, winner, worker);
        add_runners_up(row, tuned);
    } else {
        add_refusal(row, tuned);
    }
    return row;
}
