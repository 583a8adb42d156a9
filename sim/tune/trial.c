#include "sim/tune/trial.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { MAX_MESSAGE_CHARACTERS = 2000 };

static const char SILENT_DEATH[] = "the run's process was killed, as it is when the host runs out of memory";

typedef struct {
    const trial_setup *setup;
    uint32_t point, open_axes;
    int answer_fd;
    bool is_overdue; // its process was ended after the time limit
} trial;

// Nothing here outlives the answer, so nothing is freed.
G_NORETURN static void answer(const trial *job, const cJSON *object)
{
    dprintf(job->answer_fd, "%s", json_valid_line(object));
    _exit(EXIT_SUCCESS);
}

G_NORETURN static void answer_row(const trial *job, const sweep_row *row)
{
    cJSON *object = cJSON_CreateObject();
    row_fill_json(row, object);
    answer(job, object);
}

static void read_findings(sweep_row *row, const cJSON *report)
{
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

static void read_outputs(sweep_row *row, const cJSON *report)
{
    const cJSON *output = json_first(json_member(report, "outputs"));
    for (row->outputs_compared = output != NULL; output; output = output->next) {
        bool checked = cJSON_IsTrue(json_member(output, "checked"));
        row->outputs_compared = row->outputs_compared && checked;
        if (checked && !cJSON_IsTrue(json_member(output, "passed")) && !row->message) {
            row->message = g_strdup_printf("output %s has %.0f wrong elements, the first at index %.0f",
                                           json_text_in(output, "name"), json_number_in(output, "wrong"),
                                           json_number_in(output, "first_wrong"));
        }
    }
}

G_NORETURN static void answer_result(const trial *job, const aicsim_result *result)
{
    cJSON *report = cJSON_Parse(aicsim_result_json(result));
    const cJSON *explain = json_member(report, "explain");
    sweep_row row = {
        .status = aicsim_result_status(result),
        .task_us = json_number_in(report, "task_us"),
        .instructions = json_number_in(report, "instructions"),
        .roofline_us = json_number_in(json_member(explain, "roofline"), "bound_us"),
        .limiting_pipe = g_strdup(json_text_in(explain, "limiting_pipe")),
        .message = cJSON_GetStringValue(json_member(report, "message")),
        .rechecked = !(job->setup->flags & (AICSIM_TIMING_ONLY | AICSIM_NO_CHECK)),
    };
    row.verdict = row.rechecked ? g_strdup(json_text_in(explain, "verdict")) : NULL;
    for (int buffer = 0; buffer < BUFFER_COUNT; buffer++) {
        const cJSON *use = json_member(json_member(report, "buffers"), buffer_name(buffer));
        row.buffer_use[buffer] = (float)(json_number_in(use, "used_bytes") / json_number_in(use, "capacity_bytes"));
    }
    read_findings(&row, report);
    read_outputs(&row, report);
    if (job->is_overdue && row.status == AICSIM_INVALID) { // a host step's timeout is no finding
        row.kind = g_strdup("timeout");
    }
    row.timeout_s = g_strcmp0(row.kind, "timeout") == 0 ? job->setup->timeout_s : 0;
    if (row.message && g_utf8_strlen(row.message, -1) > MAX_MESSAGE_CHARACTERS) {
        *g_utf8_offset_to_pointer(row.message, MAX_MESSAGE_CHARACTERS) = '\0';
    }
    answer_row(job, &row);
}

static aicsim_case *case_at_point(const trial *job)
{
    const sweep_space *space = job->setup->space;
    aicsim_case *definition = aicsim_case_copy(job->setup->definition);
    char *error = NULL;
    for (int axis = 0; axis < space->axis_count; axis++) {
        if (!(job->open_axes >> axis & 1) &&
            !aicsim_case_set(definition, space->axes[axis].name, space_value(space, job->point, axis), &error)) {
            answer_result(job, aicsim_result_invalid(error));
        }
    }
    return definition;
}

static void give_up_if_slow(void *context, uint64_t instructions, double done, double simulated_us)
{
    (void)instructions;
    (void)done;
    const trial *job = context;
    if (job->setup->give_up_us > 0 && simulated_us > job->setup->give_up_us) {
        answer_row(job, &(sweep_row){.above_us = job->setup->give_up_us});
    }
}

static aicsim_options *options_of(trial *job)
{
    aicsim_options *options = aicsim_options_create();
    aicsim_options_set_flags(options, job->setup->flags);
    aicsim_options_set_jobs(options, job->setup->threads);
    aicsim_options_set_timeout(options, job->setup->timeout_s);
    aicsim_options_on_progress(options, give_up_if_slow, job);
    return options;
}

static int simulate(void *context)
{
    trial *job = context;
    aicsim_result *result = aicsim_run(case_at_point(job), job->setup->platform, options_of(job));
    // Whether a run is given up must not depend on when its progress happened to be looked at.
    if (aicsim_result_status(result) == AICSIM_OK) {
        give_up_if_slow(job, 0, 1, aicsim_result_task_us(result));
    }
    answer_result(job, result);
}

static int preview(void *context)
{
    trial *job = context;
    const sweep_space *space = job->setup->space;
    char *error = NULL;
    double lower_bound_us = 0;
    double estimate_us = 0;
    char *text = aicsim_preview(case_at_point(job), job->setup->platform, options_of(job), &lower_bound_us,
                                &estimate_us, &error);
    if (!text) {
        answer_result(job, aicsim_result_invalid(error));
    }
    cJSON *params = cJSON_Parse(text);
    cJSON *object = cJSON_CreateObject();
    cJSON_AddNumberToObject(object, "lower_bound_us", lower_bound_us);
    cJSON_AddNumberToObject(object, "estimate_us", estimate_us);
    cJSON *chosen = cJSON_AddObjectToObject(object, "chosen");
    for (const space_axis *axis = space->axes; axis < space->axes + space->axis_count; axis++) {
        cJSON_AddItemToObject(chosen, axis->name, cJSON_Duplicate(json_member(params, axis->name), true));
    }
    answer(job, object);
}

static void run_guarded(trial job, int (*body)(void *context))
{
    aicsim_result *stopped = NULL;
    int64_t start_us = g_get_monotonic_time();
    job.setup->guard(body, &job, &stopped);
    double elapsed_s = (double)(g_get_monotonic_time() - start_us) / G_USEC_PER_SEC;
    job.is_overdue = job.setup->timeout_s > 0 && elapsed_s > job.setup->timeout_s;
    if (lseek(job.answer_fd, 0, SEEK_END) == 0 && stopped) {
        answer_result(&job, stopped);
    }
}

void trial_run(const trial_setup *setup, uint32_t point, int answer_fd)
{
    run_guarded((trial){setup, point, .answer_fd = answer_fd}, simulate);
}

sweep_row *trial_read_row(const char *answer, uint32_t point)
{
    g_autoptr(cJSON) object = cJSON_Parse(answer);
    sweep_row *row = row_from_json(object, point);
    if (!row) {
        row = g_new(sweep_row, 1);
        *row = (sweep_row){point, AICSIM_FAULT, .kind = g_strdup("crash"), .message = g_strdup(SILENT_DEATH)};
    }
    return row;
}

void trial_preview(const trial_setup *setup, const point_preview *asked, int answer_fd)
{
    run_guarded((trial){setup, asked->point, asked->open_axes, .answer_fd = answer_fd}, preview);
}

void trial_read_preview(const char *answer, point_preview *preview)
{
    g_autoptr(cJSON) object = cJSON_Parse(answer);
    preview->chosen = cJSON_DetachItemFromObjectCaseSensitive(object, "chosen");
    if (preview->chosen) {
        preview->lower_bound_us = json_number_in(object, "lower_bound_us");
        preview->estimate_us = json_number_in(object, "estimate_us");
    } else {
        const char *message = cJSON_GetStringValue(json_member(object, "message"));
        preview->refusal = g_strdup(message ? message : SILENT_DEATH);
    }
}

void preview_clear(point_preview *preview)
{
    g_clear_pointer(&preview->refusal, g_free);
    g_clear_pointer(&preview->chosen, cJSON_Delete);
}
