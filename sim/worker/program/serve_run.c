#include "sim/base/c_locale.h"
#include "sim/base/error.h"
#include "sim/base/folder.h"
#include "sim/report/result.h"
#include "sim/run/stage.h"
#include "sim/timeline/format.h"
#include "sim/worker/program/serve.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    aicsim_request *request;
    aicsim_report *report;
} served_run;

static void name_arrays(aicsim_case *definition, const aicsim_arrays *arrays,
                        void (*name_file)(aicsim_case *, const char *, const char *))
{
    for (size_t i = 0; i < aicsim_arrays_count(arrays); i++) {
        g_autofree char *path = arrays_path(arrays, i);
        name_file(definition, aicsim_arrays_name(arrays, i), path);
    }
}

static void name_all_arrays(const aicsim_request *request)
{
    name_arrays(request->definition, request->inputs, aicsim_case_set_input);
    name_arrays(request->definition, request->expected, aicsim_case_set_expected);
}

// The client knows its arrays as arrays, not as files.
static void refuse(aicsim_report *report, const char *cause, const aicsim_request *request)
{
    g_autoptr(GRegex) array_path = g_regex_new(ARRAY_FOLDER "\\d+", G_REGEX_RAW, 0, NULL);
    g_autofree char *message = g_regex_replace_literal(array_path, cause, -1, 0, "the array", 0, NULL);
    report_refuse(report, AICSIM_CONCLUDED, message, request);
}

void serve_preview(aicsim_request *request, aicsim_report *report)
{
    name_all_arrays(request);
    g_autofree char *error = NULL;
    report->texts[TEXT_JSON] =
        preview_case(request->definition, request->platform, &request->options, &report->figures.preview, &error);
    if (error) {
        refuse(report, error, request);
    }
}

// --- The client's reference ---

static bool make_inputs(const case_plan *plan, aicsim_arrays *inputs, char **error)
{
    for (int i = 0; i < plan->tensor_count; i++) {
        if (plan->tensors[i].has_contents && !plan->tensors[i].members) {
            void *data = arrays_add_tensor(inputs, &plan->tensors[i], error);
            if (!data || !plan_fill_tensor(plan, i, data, error)) {
                return false;
            }
        }
    }
    return true;
}

static void list_outputs(const case_plan *plan, GPtrArray *names)
{
    for (int i = 0; i < plan->tensor_count; i++) {
        if (plan->tensors[i].is_output) {
            g_ptr_array_add(names, g_strdup(plan->tensors[i].name));
        }
    }
}

// Gives the parameters. The run repeats the host step, and makes the same inputs.
static char *plan_inputs(const aicsim_request *request, aicsim_arrays *inputs, GPtrArray *output_names, char **error)
{
    USE_C_LOCALE;
    pass_on_prints(false);
    stage_begin_run(request->options.timeout_s);
    stage_enter(STAGE_HOST_STEP);
    case_plan *plan = plan_create(request->definition, request->platform, error);
    stage_enter(STAGE_INPUTS);
    char *params = plan && make_inputs(plan, inputs, error) ? json_valid_line(plan->params) : NULL;
    stage_enter(STAGE_NONE);
    if (plan) {
        list_outputs(plan, output_names);
        plan_destroy(plan);
    }
    pass_on_prints(true);
    return params;
}

static bool name_only_output(aicsim_arrays *expected, const GPtrArray *output_names, char **error)
{
    if (!aicsim_arrays_get(expected, "")) {
        return true;
    }
    if (output_names->len != 1) {
        return fail(error, "the reference gives one array without a name, but the case has %u outputs",
                    output_names->len);
    }
    arrays_rename(expected, "", output_names->pdata[0]);
    return true;
}

static bool ask_reference(const aicsim_request *request, char **error)
{
    g_autoptr(aicsim_arrays) inputs = arrays_create();
    g_autoptr(GPtrArray) output_names = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *params = plan_inputs(request, inputs, output_names, error);
    if (!params) {
        return false;
    }
    g_auto(channel_message) answer = {0};
    bool succeeded = false;
    int channel = talk_begin();
    if (arrays_send(inputs, channel, MESSAGE_INPUT) && channel_send_text(channel, MESSAGE_ASK_REFERENCE, params) &&
        receive_arrays(channel, NULL, request->expected, &answer)) {
        wire_take(&answer.body, &succeeded, sizeof succeeded);
    }
    talk_end();
    if (!name_only_output(request->expected, output_names, error)) {
        return false;
    }
    name_all_arrays(request);
    return succeeded || fail(error, "the reference failed");
}

// --- The run ---

// At once, since the last text before a hang is what matters.
static void print(void *unused, const char *text)
{
    (void)unused;
    fputs(text, stdout);
    fflush(stdout);
}

static void on_progress(void *context, uint64_t instructions, double done, double simulated_us)
{
    const served_run *run = context;
    if (run->request->wishes.tells_progress) {
        tell_client(MESSAGE_PROGRESS, &(run_progress){instructions, done, simulated_us}, sizeof(run_progress));
    }
}

static bool on_files_read(void *context, const char *const *files, char **error)
{
    const aicsim_request *request = ((const served_run *)context)->request;
    if (request->out && !folder_spares(request->out, RESULTS_OF_RUN, files, error)) {
        return false;
    }
    g_autoptr(GString) paths = g_string_new(NULL);
    for (; *files; files++) {
        if (!g_str_has_prefix(*files, ARRAY_FOLDER)) {
            g_string_append_len(paths, *files, (gssize)strlen(*files) + 1);
        }
    }
    tell_client(MESSAGE_FILES_READ, paths->str, paths->len);
    return true;
}

static bool share_outputs(const aicsim_result *result, aicsim_arrays *outputs, char **error)
{
    for (int i = 0; i < result->output_count; i++) {
        const output_result *output = &result->outputs[i];
        if (output->data) {
            void *shared = arrays_add_tensor(outputs, output->tensor, error);
            if (!shared) {
                return false;
            }
            memcpy(shared, output->data, output->tensor->size_bytes);
        }
    }
    return true;
}

static void conclude(const served_run *run, const aicsim_result *result)
{
    const aicsim_request *request = run->request;
    g_autofree char *error = NULL;
    if (result->was_given_up) {
        report_refuse(run->report, AICSIM_GIVEN_UP, result->message, request);
    } else if (result->status == AICSIM_INVALID) {
        refuse(run->report, result->message, request);
    } else if (request->wishes.keeps_outputs && !share_outputs(result, run->report->outputs, &error)) {
        refuse(run->report, error, request);
    } else {
        report_describe(run->report, result, request);
        run->report->figures.projected_us = result->projected_us;
    }
    if (result->timeline && !request->out) {
        GBytes *image = timeline_image(result->timeline);
        tell_client(MESSAGE_TIMELINE, g_bytes_get_data(image, NULL), g_bytes_get_size(image));
    }
}

void serve_run(aicsim_request *request, aicsim_report *report)
{
    aicsim_options *options = &request->options;
    name_all_arrays(request);
    bool compares = !(options->flags & (AICSIM_TIMING_ONLY | AICSIM_NO_VERIFY));
    g_autofree char *error = NULL;
    if (request->wishes.has_reference && compares && !ask_reference(request, &error)) {
        refuse(report, error, request);
        return;
    }
    served_run run = {request, report};
    options->flags |= request->out ? AICSIM_KEEP_TIMELINE : 0;
    aicsim_options_on_print(options, print, NULL);
    aicsim_options_on_progress(options, on_progress, &run);
    options->on_files_read = on_files_read;
    options->files_context = &run;
    aicsim_result *result = aicsim_run(request->definition, request->platform, options);
    conclude(&run, result);
    aicsim_result_destroy(result);
}
