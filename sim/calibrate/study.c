#include "sim/calibrate/study.h"

#include "sim/base/data.h"
#include "sim/base/error.h"
#include "sim/calibrate/fit.h"
#include "sim/calibrate/score.h"
#include "sim/chip/platform.h"

enum { REPORT_FORMAT = 1 };

typedef struct {
    const study_request *request;
    GPtrArray *rows;
    time_set *predicted;
    estimator *estimators;
    cJSON *report;
} study;

static bool is_wanted(const measurement *row, char **patterns)
{
    for (char **pattern = patterns; pattern && *pattern; pattern++) {
        if (g_pattern_match_simple(*pattern, row->id) || g_pattern_match_simple(*pattern, row->workload) ||
            (row->is_held_out && g_str_equal(*pattern, "held-out"))) {
            return true;
        }
    }
    return patterns == NULL;
}

static bool uses_shipped_rows(const study_request *request)
{
    return !request->paths || !*request->paths;
}

static bool read_rows(const study_request *request, GPtrArray *rows, char **error)
{
    g_autofree char *shipped = data_path("kernels/silicon/measurements.csv");
    for (char **path = uses_shipped_rows(request) ? (char *[]){shipped, NULL} : request->paths; *path; path++) {
        if (!measurements_read(rows, *path, &request->defaults, error)) {
            return false;
        }
    }
    for (guint i = rows->len; i-- > 0;) {
        if (!is_wanted(rows->pdata[i], request->only)) {
            g_ptr_array_remove_index(rows, i);
        }
    }
    g_autoptr(GPtrArray) workloads = score_workloads(rows);
    return workloads->len > 0 || fail(error, "no measurement is left to run%s", request->only ? " after --only" : "");
}

// For a fit, the first pass records each row's tape, and every pass anchors it.
static bool run_rows(study *state, char **error)
{
    const study_request *request = state->request;
    for (guint i = 0; i < state->rows->len; i++) {
        const measurement *row = state->rows->pdata[i];
        estimator *estimate = &state->estimators[i];
        if (row->score == SCORE_NONE) {
            continue;
        }
        request->progress(request->context, row->place, (int)i, (int)state->rows->len);
        tape *recording = NULL;
        if (request->fits && !row->is_held_out && !estimate->recorded) {
            recording = estimate->recorded = tape_create();
        }
        if (!predict_run(row, request->timeout_s, recording, &state->predicted[i], error)) {
            return false;
        }
        if (estimate->recorded) {
            estimator_anchor(estimate, row, &state->predicted[i]);
        }
    }
    return true;
}

static void apply_to_rows(const study *state, const fit *fitting)
{
    for (guint i = 0; i < state->rows->len; i++) {
        measurement *row = state->rows->pdata[i];
        if (row->platform) {
            fit_apply(fitting, row->platform);
        }
    }
}

// A row whose task time counts is run whole. For the pipes of the others, the tape will do.
static bool predict_left_out(const study *state, const fit *fitting, const char *workload, time_set *predicted,
                             char **error)
{
    fit_leave_out(fitting, workload);
    for (guint i = 0; i < state->rows->len; i++) {
        const measurement *row = state->rows->pdata[i];
        if (row->score == SCORE_NONE || !g_str_equal(row->workload, workload)) {
            continue;
        }
        if (!row->counts[TIME_TASK]) {
            predicted[i] = estimator_times(&state->estimators[i], row->platform);
        } else if (!predict_run(row, state->request->timeout_s, NULL, &predicted[i], error)) {
            return false;
        }
    }
    return true;
}

static bool add_left_out_scores(const study *state, const fit *fitting, char **error)
{
    g_autoptr(GPtrArray) workloads = score_workloads(state->rows);
    if (workloads->len < 2 || json_member(state->report, "held_out")) {
        return true;
    }
    g_autofree time_set *predicted = g_new0(time_set, state->rows->len);
    cJSON *scores = cJSON_AddObjectToObject(state->report, "leave_one_out");
    cJSON *each = cJSON_AddObjectToObject(scores, "workloads");
    for (guint i = 0; i < workloads->len; i++) {
        const char *name = workloads->pdata[i];
        state->request->progress(state->request->context, "leaving each workload out", (int)i, (int)workloads->len);
        if (!predict_left_out(state, fitting, name, predicted, error)) {
            return false;
        }
        cJSON_AddItemToObject(each, name, score_totals(state->rows, predicted, (row_filter){.workload = name}));
    }
    cJSON_AddItemToObject(scores, "totals", score_totals(state->rows, predicted, (row_filter){0}));
    return true;
}

static void add_constants(cJSON *report, const fit *fitting)
{
    int count = 0;
    const fitted_constant *constants = fit_constants(fitting, &count);
    cJSON *all = cJSON_AddObjectToObject(report, "constants");
    for (int i = 0; i < count; i++) {
        cJSON *object = cJSON_AddObjectToObject(all, constants[i].name);
        cJSON_AddNumberToObject(object, "before", constants[i].before);
        cJSON_AddNumberToObject(object, "after", constants[i].after);
        cJSON_AddBoolToObject(object, "determined", constants[i].is_determined);
    }
}

// One figure to a line, so that two profiles compare well.
static char *profile_text(const aicsim_platform *platform, bool is_family)
{
    g_autofree char *json = aicsim_platform_json(platform);
    g_autoptr(cJSON) profile = cJSON_Parse(json);
    if (is_family) {
        cJSON_DeleteItemFromObject(profile, "name");
        cJSON_DeleteItemFromObject(profile, "platform");
    }
    GString *text = g_string_new("{\n");
    for (const cJSON *section = profile->child; section; section = section->next) {
        g_string_append_printf(text, "  \"%s\": %s", section->string, section->child ? "{\n" : "");
        for (const cJSON *figure = section->child; figure; figure = figure->next) {
            g_autofree char *value = cJSON_PrintUnformatted(figure);
            g_string_append_printf(text, "    \"%s\": %s%s\n", figure->string, value, figure->next ? "," : "");
        }
        g_autofree char *rest = section->child ? g_strdup("  }") : cJSON_PrintUnformatted(section);
        g_string_append_printf(text, "%s%s\n", rest, section->next ? "," : "");
    }
    return g_string_free(g_string_append(text, "}\n"), false);
}

// The chip of --chip, or else of the first row.
static aicsim_platform *open_profile(const study *state, char **error)
{
    const measurement_defaults *defaults = &state->request->defaults;
    for (guint i = 0; i < state->rows->len && !defaults->chip; i++) {
        const measurement *row = state->rows->pdata[i];
        if (row->platform) {
            return aicsim_platform_copy(row->platform);
        }
    }
    g_autoptr(aicsim_platform) platform = aicsim_platform_open(defaults->chip, error);
    bool is_ready =
        platform && (defaults->clock_mhz == 0 || aicsim_platform_set_clock_mhz(platform, defaults->clock_mhz, error));
    return is_ready ? g_steal_pointer(&platform) : NULL;
}

static bool fit_rows(study *state, fit *fitting, char **error)
{
    apply_to_rows(state, fitting);
    if (!run_rows(state, error)) {
        return false;
    }
    cJSON_AddItemToObject(state->report, "before", score_totals(state->rows, state->predicted, (row_filter){0}));
    if (fit_improve(fitting)) {
        apply_to_rows(state, fitting);
        if (!run_rows(state, error)) {
            return false;
        }
    }
    score_add_all(state->report, state->rows, state->predicted);
    add_constants(state->report, fitting);
    return add_left_out_scores(state, fitting, error);
}

static bool calibrate(study *state, char **profile, char **error)
{
    const study_request *request = state->request;
    g_autoptr(aicsim_platform) platform = open_profile(state, error);
    if (!platform) {
        return false;
    }
    fit_setup setup = {state->rows, state->estimators, request->threads, request->progress, request->context};
    fit *fitting = fit_create(&setup, platform);
    bool is_fitted = fit_rows(state, fitting, error);
    if (is_fitted) {
        fit_apply(fitting, platform);
        platform->accuracy = score_accuracy(state->report);
        *profile = profile_text(platform, request->writes_family);
    }
    fit_destroy(fitting);
    return is_fitted;
}

bool study_run(const study_request *request, study_outcome *outcome, char **error)
{
    *outcome = (study_outcome){0};
    g_autoptr(GPtrArray) rows = measurements_create();
    if (!read_rows(request, rows, error)) {
        return false;
    }
    g_autofree time_set *predicted = g_new0(time_set, rows->len);
    g_autofree estimator *estimators = g_new0(estimator, rows->len);
    g_autoptr(cJSON) report = cJSON_CreateObject();
    cJSON_AddNumberToObject(report, "format", REPORT_FORMAT);
    cJSON_AddStringToObject(report, "status", "ok");
    cJSON_AddBoolToObject(report, "shipped_rows", uses_shipped_rows(request));
    study state = {request, rows, predicted, estimators, report};
    bool is_done = request->fits ? calibrate(&state, &outcome->profile, error) : run_rows(&state, error);
    for (guint i = 0; i < rows->len; i++) {
        tape_destroy(estimators[i].recorded);
    }
    if (!is_done) {
        return false;
    }
    if (!request->fits) {
        score_add_all(report, rows, predicted);
    }
    outcome->json = json_valid_text(report);
    outcome->summary = score_summary(report, request->columns, request->colour);
    outcome->plot_svg = score_plot_svg(report);
    return true;
}
