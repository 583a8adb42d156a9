#include "sim/gate/gate.h"

#include "aicsim/platform.h"
#include "sim/base/c_locale.h"
#include "sim/base/error.h"
#include "sim/case/case.h"
#include "sim/gate/baseline.h"
#include "sim/gate/search.h"
#include "sim/report/names.h"
#include "sim/run/stage.h"
#include "sim/tune/pool.h"
#include "sim/tune/trial.h"

typedef struct {
    const aicsim_gate_setup *setup;
    aicsim_gate *gate;
    int64_t *starts_us; // of each case
    int threads;        // for each case
    size_t done;
} gate_work;

static void tell_progress(const gate_work *work, size_t total)
{
    if (work->setup->progress) {
        work->setup->progress(work->setup->progress_context, "cases", work->done, total);
    }
}

static bool start_case(void *context, size_t job, aicsim_request *request, char **error)
{
    const gate_work *work = context;
    const aicsim_gate_setup *setup = work->setup;
    const char *name = work->gate->rows[job].name;
    work->starts_us[job] = g_get_monotonic_time();
    aicsim_case *definition =
        setup->open ? setup->open(setup->open_context, name, error) : aicsim_case_open(name, error);
    if (!definition) {
        return false;
    }
    aicsim_case_destroy(request->definition);
    request->definition = definition;
    request->options.threads = work->threads;
    request->wishes.has_summary = true;
    aicsim_request_set_summary(request, USUAL_COLUMNS, false);
    return true;
}

// NULL if every output was compared.
static char *complain_of_outputs(const aicsim_report *report)
{
    g_autoptr(cJSON) json = json_parse(aicsim_report_json(report), NULL);
    const cJSON *output = json_first(json_member(json, "outputs"));
    if (!output) {
        return g_strdup("the case has no output, so nothing was compared");
    }
    for (; output; output = output->next) {
        if (!cJSON_IsTrue(json_member(output, "checked"))) {
            return g_strdup_printf(
                "output %s was compared with nothing: give the case a \"reference\" or an \"expect\"",
                json_text_in(output, "name"));
        }
    }
    return NULL;
}

static void judge_time(gate_row *row, const aicsim_gate_setup *setup, const aicsim_report *report)
{
    if (!setup->baseline) {
        row->message = g_strdup(time_label(row->task_us).text);
        return;
    }
    static const char *const kinds[] = {[AICSIM_FAILED] = "slowdown", [AICSIM_UNJUDGED] = "baseline"};
    g_autofree char *name = baseline_name_of(setup->baseline, row->name);
    row->outcome = aicsim_baseline_check(setup->baseline, name, setup->platform, report, &row->message);
    row->kind = kinds[row->outcome];
}

static void judge(gate_row *row, const aicsim_gate_setup *setup, const aicsim_report *report)
{
    // A run is usable, or not, for the same reasons as a point of a sweep.
    g_autoptr(sweep_row) trial = trial_read_row(report, &(trial_setup){0}, 0);
    row->task_us = aicsim_report_task_us(report);
    if (trial->status != AICSIM_OK) {
        bool is_bad_input = trial->status == AICSIM_INVALID;
        row->outcome = is_bad_input ? AICSIM_UNJUDGED : AICSIM_FAILED;
        row->kind = status_name(trial->status);
        row->message = g_strdup(trial->message);
        row->summary = is_bad_input ? NULL : g_strdup(aicsim_report_summary(report));
        return;
    }
    row->message = complain_of_outputs(report);
    if (row->message) {
        row->outcome = AICSIM_FAILED;
        row->kind = "unchecked";
        return;
    }
    judge_time(row, setup, report);
}

static bool end_case(void *context, size_t job, const aicsim_report *report)
{
    gate_work *work = context;
    gate_row *row = &work->gate->rows[job];
    row->host_s = seconds_since(work->starts_us[job]);
    judge(row, work->setup, report);
    work->done++;
    tell_progress(work, work->gate->row_count);
    return true;
}

static void run_cases(const aicsim_gate_setup *setup, aicsim_gate *gate)
{
    g_autoptr(aicsim_case) placeholder = case_create("");
    g_autoptr(aicsim_request) request = aicsim_request_create(placeholder, setup->platform, setup->options);
    int jobs = request->options.threads > 0 ? request->options.threads : (int)g_get_num_processors();
    int worker_count = (int)MIN((size_t)jobs, gate->row_count);
    g_autofree int64_t *starts_us = g_new(int64_t, gate->row_count);
    gate_work work = {setup, gate, starts_us, .threads = jobs / worker_count};
    g_autoptr(worker_pool) pool = pool_create(request, &request->is_cancelled, worker_count);
    tell_progress(&work, gate->row_count);
    pool_run(pool, &(pool_jobs){.count = gate->row_count, .context = &work, .adapt = start_case, .take = end_case});
    tell_progress(&work, 0);
}

static bool check_setup(const aicsim_gate_setup *setup, char **error)
{
    if (!setup->names[0]) {
        return fail(error, "there are no cases");
    }
    if (setup->baseline) {
        g_autoptr(cJSON) times = baseline_read(setup->baseline, error);
        if (!times) {
            return false;
        }
    }
    return aicsim_platform_can_run(setup->platform, error);
}

aicsim_gate *aicsim_gate_run(const aicsim_gate_setup *setup, char **error)
{
    USE_C_LOCALE;
    if (!check_setup(setup, error)) {
        return NULL;
    }
    g_autoptr(GPtrArray) names = search_cases(setup->names);
    aicsim_gate *gate = g_new(aicsim_gate, 1);
    *gate = (aicsim_gate){g_strdup(aicsim_platform_name(setup->platform)), g_new0(gate_row, names->len), names->len};
    for (guint i = 0; i < names->len; i++) {
        gate->rows[i].name = g_strdup(names->pdata[i]);
    }
    run_cases(setup, gate);
    return gate;
}

void aicsim_gate_destroy(aicsim_gate *gate)
{
    if (!gate) {
        return;
    }
    for (gate_row *row = gate->rows; row < gate->rows + gate->row_count; row++) {
        g_free(row->name);
        g_free(row->message);
        g_free(row->summary);
    }
    g_free(gate->rows);
    g_free(gate->chip);
    g_free(gate);
}

size_t gate_count(const aicsim_gate *gate, aicsim_outcome outcome)
{
    size_t count = 0;
    for (size_t i = 0; i < gate->row_count; i++) {
        if (gate->rows[i].outcome == outcome) {
            count++;
        }
    }
    return count;
}

aicsim_outcome aicsim_gate_outcome(const aicsim_gate *gate)
{
    if (gate_count(gate, AICSIM_FAILED) > 0) {
        return AICSIM_FAILED;
    }
    return gate_count(gate, AICSIM_UNJUDGED) > 0 ? AICSIM_UNJUDGED : AICSIM_PASSED;
}
