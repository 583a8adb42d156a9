#include "sim/tune/record.h"

#include "sim/base/names.h"

#include <math.h>

static const char *const status_names[] = {
    [AICSIM_OK] = "ok", [AICSIM_MISMATCH] = "mismatch", [AICSIM_FAULT] = "fault", [AICSIM_INVALID] = "invalid", NULL};

void row_destroy(sweep_row *row)
{
    g_free(row->finding_kinds);
    g_free(row->limiting_pipe);
    g_free(row->shapes);
    g_free(row->kind);
    g_free(row->message);
    g_free(row->verdict);
    cJSON_Delete(row->all_params);
    cJSON_Delete(row->cube_tiling);
    cJSON_Delete(row->costs);
    g_free(row);
}

bool row_is_usable(const sweep_row *row)
{
    return row && row->status == AICSIM_OK && row->above_us == 0;
}

bool row_is_lasting(const sweep_row *row)
{
    return row->status != AICSIM_INVALID && !row->worker_died && row->timeout_s == 0;
}

const char *row_status_name(const sweep_row *row)
{
    return status_names[row->status];
}

const char *row_values_name(const sweep_row *row)
{
    if (!row->rechecked) {
        return NULL;
    }
    if (!row->outputs_compared) {
        return "ran";
    }
    return row->sampled_share > 0 ? "sampled" : "passed";
}

int row_status_of_name(const char *name)
{
    return name_position(status_names, name);
}

bool rows_solve_same_problem(const sweep_row *first, const sweep_row *second)
{
    return g_strcmp0(first->shapes, second->shapes) == 0;
}

const char *buffer_name(int buffer)
{
    static const char *const names[BUFFER_COUNT] = {"UB", "L1", "L0A", "L0B", "L0C"};
    return names[buffer];
}

char *row_buffers_text(const sweep_row *row)
{
    GString *text = g_string_new(NULL);
    for (int buffer = 0; buffer < BUFFER_COUNT; buffer++) {
        if (row->buffer_use[buffer] > 0) {
            g_string_append_printf(text, "%s%s %.0f%%", text->len > 0 ? ", " : "", buffer_name(buffer),
                                   row->buffer_use[buffer] * 100);
        }
    }
    return g_string_free(text, false);
}

static void add_text(cJSON *object, const char *key, const char *text)
{
    if (text) {
        cJSON_AddStringToObject(object, key, text);
    }
}

static void add_positive(cJSON *object, const char *key, double number)
{
    if (number > 0) {
        cJSON_AddNumberToObject(object, key, number);
    }
}

static void add_copy(cJSON *object, const char *key, const cJSON *item)
{
    if (item) {
        cJSON_AddItemToObject(object, key, cJSON_Duplicate(item, true));
    }
}

void row_fill_json(const sweep_row *row, cJSON *object)
{
    add_text(object, "status", row_status_name(row));
    add_text(object, "kind", row->kind);
    add_text(object, "message", row->message);
    add_positive(object, "timeout_s", row->timeout_s);
    add_positive(object, "above_us", row->above_us);
    if (row->worker_died) {
        cJSON_AddTrueToObject(object, "worker_died");
    }
    if (!row_is_usable(row)) {
        return;
    }
    cJSON_AddNumberToObject(object, "task_us", row->task_us);
    add_positive(object, "model_error", row->model_error);
    add_positive(object, "roofline_us", row->roofline_us);
    add_positive(object, "instructions", row->instructions);
    add_positive(object, "flops", row->flops);
    add_positive(object, "projected_us", row->projected_us);
    add_text(object, "shapes", row->shapes);
    add_text(object, "limiting_pipe", row->limiting_pipe);
    cJSON *buffers = cJSON_AddObjectToObject(object, "buffer_use");
    for (int buffer = 0; buffer < BUFFER_COUNT; buffer++) {
        add_positive(buffers, buffer_name(buffer), round(row->buffer_use[buffer] * 1e4) / 1e4);
    }
    add_positive(object, "warnings", row->warnings);
    add_text(object, "finding_kinds", row->finding_kinds);
    cJSON_AddBoolToObject(object, "rechecked", row->rechecked);
    cJSON_AddBoolToObject(object, "outputs_compared", row->outputs_compared);
    add_text(object, "values", row_values_name(row));
    add_positive(object, "sampled_share", row->sampled_share);
    add_text(object, "verdict", row->verdict);
    add_copy(object, "costs", row->costs);
    add_copy(object, "all_params", row->all_params);
    add_copy(object, "cube_tiling", row->cube_tiling);
}

static char *text_at(const cJSON *object, const char *key)
{
    return g_strdup(cJSON_GetStringValue(json_member(object, key)));
}

// 0 if it is absent or makes no sense.
static double positive_at(const cJSON *object, const char *key)
{
    double number = json_number_in(object, key);
    return number > 0 && number <= (double)JSON_MAX_INTEGER ? number : 0;
}

sweep_row *row_from_json(const cJSON *object, uint32_t point)
{
    int status = row_status_of_name(json_text_in(object, "status"));
    g_autoptr(sweep_row) row = g_new(sweep_row, 1);
    *row = (sweep_row){
        .point = point,
        .status = (aicsim_status)status,
        .task_us = positive_at(object, "task_us"),
        .model_error = positive_at(object, "model_error"),
        .above_us = positive_at(object, "above_us"),
        .roofline_us = positive_at(object, "roofline_us"),
        .instructions = positive_at(object, "instructions"),
        .flops = positive_at(object, "flops"),
        .projected_us = positive_at(object, "projected_us"),
        .timeout_s = positive_at(object, "timeout_s"),
        .rechecked = cJSON_IsTrue(json_member(object, "rechecked")),
        .outputs_compared = cJSON_IsTrue(json_member(object, "outputs_compared")),
        .sampled_share = positive_at(object, "sampled_share"),
        .worker_died = cJSON_IsTrue(json_member(object, "worker_died")),
        .all_params = cJSON_Duplicate(json_member(object, "all_params"), true),
        .cube_tiling = cJSON_Duplicate(json_member(object, "cube_tiling"), true),
        .costs = cJSON_Duplicate(json_member(object, "costs"), true),
        .warnings = (int)fmin(positive_at(object, "warnings"), INT32_MAX),
        .finding_kinds = text_at(object, "finding_kinds"),
        .limiting_pipe = text_at(object, "limiting_pipe"),
        .shapes = text_at(object, "shapes"),
        .kind = text_at(object, "kind"),
        .message = text_at(object, "message"),
        .verdict = text_at(object, "verdict"),
    };
    for (int buffer = 0; buffer < BUFFER_COUNT; buffer++) {
        row->buffer_use[buffer] = (float)positive_at(json_member(object, "buffer_use"), buffer_name(buffer));
    }
    bool is_whole = row->status == AICSIM_OK ? row->task_us > 0 || row->above_us > 0 : row->message != NULL;
    return status >= 0 && is_whole ? g_steal_pointer(&row) : NULL;
}
