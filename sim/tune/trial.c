#include "sim/tune/trial.h"

#include "sim/tune/reason.h"

enum { MAX_MESSAGE_CHARACTERS = 2000, LARGE_PROBLEM_BYTES = 32 << 20 };

// Values take far longer than timing, so --timeout does not apply: the engine still stops a kernel that gets nowhere.
trial_setup trial_recheck_setup(trial_setup timing, bool wants_full_check)
{
    return (trial_setup){.flags = timing.flags & ~(unsigned)(AICSIM_TIMING_ONLY | AICSIM_NO_CHECK),
                         .threads = timing.threads,
                         .sample_above_bytes = wants_full_check ? 0 : LARGE_PROBLEM_BYTES};
}

void trial_prepare(const trial_setup *setup, aicsim_request *request)
{
    aicsim_options *options = &request->options;
    options->flags = setup->flags;
    options->threads = setup->threads;
    options->timeout_s = setup->timeout_s;
    options->sample_above_bytes = setup->sample_above_bytes;
    options->limits = setup->limits;
}

// NULL if it has no findings.
static char *finding_kinds_of(const cJSON *report)
{
    g_autoptr(GPtrArray) kinds = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    for (const cJSON *found = json_first(json_member(report, "findings")); found; found = found->next) {
        const char *kind = json_text_in(found, "kind");
        if (!g_ptr_array_find_with_equal_func(kinds, kind, g_str_equal, NULL)) {
            g_ptr_array_add(kinds, (char *)kind);
        }
    }
    return kinds->len > 0 ? g_strjoinv(", ", (char **)kinds->pdata) : NULL;
}

static void read_findings(sweep_row *row, const cJSON *report)
{
    row->finding_kinds = finding_kinds_of(report);
    const cJSON *worst = NULL;
    for (const cJSON *found = json_first(json_member(report, "findings")); found; found = found->next) {
        const char *severity = json_text_in(found, "severity");
        row->warnings += g_str_equal(severity, "warning");
        worst = worst || g_str_equal(severity, "note") ? worst : found;
    }
    if (worst && row->status == AICSIM_FAULT) {
        const cJSON *place = json_first(json_member(worst, "locations"));
        row->kind = g_strdup(json_text_in(worst, "kind"));
        row->message = json_member(place, "line")
                           ? g_strdup_printf("%s:%.0f: %s", json_text_in(place, "file"), json_number_in(place, "line"),
                                             json_text_in(worst, "message"))
                           : g_strdup(json_text_in(worst, "message"));
    }
}

static double element_count_of(const cJSON *output)
{
    double count = 1;
    for (const cJSON *length = json_first(json_member(output, "shape")); length; length = length->next) {
        count *= length->valuedouble;
    }
    return count;
}

static void read_outputs(sweep_row *row, const cJSON *report)
{
    double elements = 0, sampled_elements = 0;
    const cJSON *output = json_first(json_member(report, "outputs"));
    for (row->outputs_compared = output != NULL; output; output = output->next) {
        bool checked = cJSON_IsTrue(json_member(output, "checked"));
        bool is_sampled = json_member(output, "sampled_elements") != NULL;
        row->outputs_compared = row->outputs_compared && checked;
        elements += element_count_of(output);
        sampled_elements += is_sampled ? json_number_in(output, "sampled_elements") : 0;
        if (checked && !cJSON_IsTrue(json_member(output, "passed")) && !row->message) {
            row->message = g_strdup_printf("output %s has %.0f wrong elements%s, the first at index %.0f",
                                           json_text_in(output, "name"), json_number_in(output, "wrong"),
                                           is_sampled ? " in a sample" : "", json_number_in(output, "first_wrong"));
        }
    }
    row->sampled_share = sampled_elements > 0 ? MIN(sampled_elements / elements, 1) : 0;
}

void trial_read_choices(sweep_row *row, const cJSON *report)
{
    row->all_params = cJSON_Duplicate(json_member(report, "params"), true);
    row->cube_tiling = cJSON_Duplicate(json_member(json_first(json_member(report, "cube_tilings")), "fields"), true);
}

static void read_report(sweep_row *row, const cJSON *report)
{
    const cJSON *explain = json_member(report, "explain");
    row->task_us = json_number_in(report, "task_us");
    row->model_error = json_number_in(json_member(report, "model_error"), "mean");
    row->instructions = json_number_in(report, "instructions");
    row->roofline_us = json_number_in(json_member(explain, "roofline"), "bound_us");
    row->flops = json_number_in(json_member(explain, "roofline"), "flops");
    row->limiting_pipe = g_strdup(json_text_in(explain, "limiting_pipe"));
    row->shapes = g_strdup(cJSON_GetStringValue(json_member(report, "shapes")));
    row->costs = reason_costs_of(report);
    if (row->rechecked) {
        row->verdict = g_strdup(json_text_in(explain, "verdict"));
        trial_read_choices(row, report);
    }
    for (int buffer = 0; buffer < BUFFER_COUNT; buffer++) {
        const cJSON *use = json_member(json_member(report, "buffers"), buffer_name(buffer));
        row->buffer_use[buffer] = (float)(json_number_in(use, "used_bytes") / json_number_in(use, "capacity_bytes"));
    }
    read_findings(row, report);
    read_outputs(row, report);
    if (row->status == AICSIM_OK && json_member(report, "partial")) {
        row->status = AICSIM_INVALID;
        row->message = g_strdup(json_text_in(report, "partial"));
    }
}

// A row that was just found is exactly what it would be if it had been stored.
static sweep_row *as_stored(const sweep_row *row)
{
    g_autoptr(cJSON) object = cJSON_CreateObject();
    row_fill_json(row, object);
    return row_from_json(object, row->point);
}

sweep_row *trial_read_row(const aicsim_report *report, const trial_setup *setup, uint32_t point)
{
    aicsim_ending ending = aicsim_report_ending(report);
    g_autoptr(sweep_row) row = g_new0(sweep_row, 1);
    row->point = point;
    if (ending == AICSIM_GIVEN_UP) {
        row->above_us = setup->limits.projected_us > 0 ? setup->limits.projected_us : setup->limits.task_us;
        return g_steal_pointer(&row);
    }
    row->status = aicsim_report_status(report);
    row->message = g_strdup(aicsim_report_message(report));
    row->rechecked = !(setup->flags & (AICSIM_TIMING_ONLY | AICSIM_NO_CHECK));
    row->worker_died = ending == AICSIM_DIED;
    g_autoptr(cJSON) json = json_parse(aicsim_report_json(report), NULL);
    read_report(row, json);
    row->projected_us = report->figures.projected_us > row->task_us ? report->figures.projected_us : 0;
    if (ending == AICSIM_TIMED_OUT && !row->kind) { // a host step's timeout is no finding
        row->kind = g_strdup("timeout");
    }
    row->timeout_s = g_strcmp0(row->kind, "timeout") == 0 ? setup->timeout_s : 0;
    if (row->message && g_utf8_strlen(row->message, -1) > MAX_MESSAGE_CHARACTERS) {
        *g_utf8_offset_to_pointer(row->message, MAX_MESSAGE_CHARACTERS) = '\0';
    }
    if (row->status != AICSIM_OK && !row->message) {
        row->message = g_strdup("the run failed");
    }
    sweep_row *stored = as_stored(row);
    return stored ? stored : g_steal_pointer(&row);
}

void trial_read_preview(const aicsim_report *report, point_preview *preview)
{
    if (aicsim_report_status(report) == AICSIM_OK) {
        preview->chosen = json_parse(aicsim_report_json(report), NULL);
        preview->figures = report->figures.preview;
    } else {
        const char *message = aicsim_report_message(report);
        preview->refusal = g_strdup(message ? message : "the host step's process died");
    }
}

void preview_clear(point_preview *preview)
{
    g_clear_pointer(&preview->refusal, g_free);
    g_clear_pointer(&preview->chosen, cJSON_Delete);
}
