// A sweep or a tune, from its settings to its rows.
#include "aicsim/platform.h"
#include "sim/base/c_locale.h"
#include "sim/base/error.h"
#include "sim/case/case.h"
#include "sim/project/project.h"
#include "sim/tune/fingerprint.h"
#include "sim/tune/settings.h"
#include "sim/tune/slurm.h"
#include "sim/tune/stored.h"

enum { MOST_WORKERS_OF_A_SHAPE = 12 }; // where several are tuned at once

bool tuner_check_settings(const aicsim_tuner *tuner, bool is_tune, char **error)
{
    const aicsim_request *request = tuner->request;
    bool uses_slurm = tuner->slurm_program != NULL;
    bool needs_caller =
        request->reference || aicsim_arrays_count(request->inputs) + aicsim_arrays_count(request->expected) > 0;
    const struct {
        bool broken;
        const char *rule;
    } rules[] = {
        {tuner->has_values && (request->options.flags & AICSIM_TIMING_ONLY),
         "give --values or --timing-only, not both"},
        {tuner->wants_full_check && tuner->leader_count == 0,
         "--full-check needs a row to check: leave out --leaders 0"},
        {uses_slurm && tuner->shard.count > 1, "--slurm makes the shards itself: give --shards N in place of --shard"},
        {uses_slurm && !tuner->out, "--slurm needs --out, with a folder that every node can reach"},
        {uses_slurm && (tuner->slurm_shard_count < 1 || tuner->slurm_shard_count > MAX_SHARDS),
         "--shards takes a whole number from 1 to 10000"},
        {uses_slurm && needs_caller, "other nodes cannot reach arrays in memory or a callback: put the data in files"},
        {!(tuner->max_seconds >= 0 && tuner->max_seconds < 1e9), "--max-runs and --max-seconds take a number above 0"},
        {!is_tune && (tuner->max_runs > 0 || tuner->max_seconds > 0), "a sweep runs every point, and has no budget"},
        {!is_tune && tuner->is_thorough, "a sweep runs every point, so only a tune can be more thorough"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rules); i++) {
        if (rules[i].broken) {
            return fail(error, "%s", rules[i].rule);
        }
    }
    return space_check_size(&tuner->varied, error) && aicsim_platform_can_run(request->platform, error);
}

static void *copy_text(const void *text, void *unused)
{
    (void)unused;
    return g_strdup(text);
}

static bool add_varied_axes(const aicsim_tuner *tuner, sweep_space *space, char **error)
{
    g_autoptr(aicsim_case) trial = aicsim_case_copy(tuner->request->definition);
    for (const space_axis *axis = tuner->varied.axes; axis < tuner->varied.axes + tuner->varied.axis_count; axis++) {
        if (!aicsim_case_set(trial, axis->name, axis->values->pdata[0], error) ||
            !space_set_axis(space, axis->name, g_ptr_array_copy(axis->values, copy_text, NULL), error)) {
            return false;
        }
    }
    return true;
}

static bool check_something_varies(const exploration *work, char **error)
{
    bool has_space = json_member(work->request->definition->root, "space") != NULL;
    return work->record->space.axis_count > 0 ||
           fail(error, "a sweep needs --vary KEY=VALUES, such as --vary tile=1024:8192:1024%s",
                has_space ? "; `aicsim tune` searches the space that this case declares" : "");
}

static sweep_record *start_record(const aicsim_tuner *tuner, bool is_tune)
{
    const aicsim_request *request = tuner->request;
    sweep_record *record = record_create();
    record->is_tune = is_tune;
    record->name = g_utf8_make_valid(request->definition->name, -1);
    record->chip = g_strdup(aicsim_platform_name(request->platform));
    record->build_identity = build_identity_of(request);
    record->tie_share = aicsim_platform_mean_error(request->platform);
    record->shard = tuner->shard;
    record->arguments = words_of_run(request, tuner->words);
    record->typed_arguments = words_of_run(request, tuner->typed_words);
    record->params = cJSON_CreateObject();
    for (const cJSON *param = json_first(json_member(request->definition->root, "params")); param;
         param = param->next) {
        if (!cJSON_IsNull(param)) {
            cJSON_AddItemToObject(record->params, param->string, cJSON_Duplicate(param, true));
        }
    }
    return record;
}

// Nothing tells whether a callback is the one that judged a stored row.
static gboolean was_compared(void *point, void *row, void *unused)
{
    (void)point, (void)unused;
    return ((sweep_row *)row)->rechecked || ((sweep_row *)row)->status == AICSIM_MISMATCH;
}

static bool open_folder(const aicsim_tuner *tuner, exploration *work)
{
    GHashTable *rows = work->record->rows;
    work->journal = journal_open(tuner->out, work->record, tuner->restarts, &work->error);
    if (work->journal && tuner->request->reference) {
        g_hash_table_foreach_remove(rows, was_compared, NULL);
    }
    if (g_hash_table_size(rows) > 0 && work->journal) {
        tuner_tell(tuner, "going on from the %u rows in %s", g_hash_table_size(rows), tuner->out);
    }
    return work->journal != NULL;
}

static bool prepare(const aicsim_tuner *tuner, exploration *work)
{
    sweep_record *record = work->record;
    if (!add_varied_axes(tuner, &record->space, &work->error) ||
        !(record->is_tune ? tune_complete_space(tuner, work) : check_something_varies(work, &work->error))) {
        return false;
    }
    record->fingerprint = fingerprint_of(work);
    return !tuner->out || open_folder(tuner, work);
}

// False if there are no rows to show. Otherwise the work's error says why the record is unfinished, if it is.
static bool explore(const aicsim_tuner *tuner, exploration *work)
{
    sweep_record *record = work->record;
    if (!tuner->slurm_program) {
        record->finished = record->is_tune ? tune_space(tuner, work) : exploration_sweep(work);
        return true;
    }
    g_autofree char *gaps = NULL;
    if (!slurm_run(tuner, record, &gaps, &work->error) || !journal_rewrite(work->journal, record, &work->error)) {
        return false;
    }
    work->error = g_steal_pointer(&gaps);
    return true;
}

// The fields of a project's tiling depend on each other, so only values show whether a point is usable.
static bool needs_values(const aicsim_tuner *tuner, bool is_tune)
{
    const cJSON *declared = is_tune ? json_member(tuner->request->definition->root, "space") : NULL;
    bool overrides_tiling = false;
    for (const cJSON *axis = json_first(declared); axis; axis = axis->next) {
        overrides_tiling |= project_is_override(axis->string);
    }
    for (int i = 0; i < tuner->varied.axis_count; i++) {
        overrides_tiling |= project_is_override(tuner->varied.axes[i].name);
    }
    return tuner->has_values || (overrides_tiling && case_is_project(tuner->request->definition));
}

static aicsim_sweep *run_tuner(const aicsim_tuner *tuner, bool is_tune, char **error)
{
    USE_C_LOCALE;
    if (!tuner_check_settings(tuner, is_tune, error)) {
        return NULL;
    }
    const aicsim_request *request = tuner->request;
    int worker_count = tuner->turns ? MIN(tuner_job_count(tuner), MOST_WORKERS_OF_A_SHAPE) : tuner_job_count(tuner);
    g_autoptr(worker_pool) pool = pool_create(request, tuner->is_cancelled, worker_count);
    pool_share_turns(pool, tuner->turns);
    g_autoptr(sweep_record) record = start_record(tuner, is_tune);
    exploration work = {
        .request = request,
        .setup = {.flags = request->options.flags | (needs_values(tuner, is_tune) ? 0 : AICSIM_TIMING_ONLY),
                  .threads = 1,
                  .timeout_s = request->options.timeout_s},
        .pool = pool,
        .worker_count = worker_count,
        .leader_count = tuner->leader_count,
        .wants_full_check = tuner->wants_full_check,
        .progress = tuner->progress,
        .progress_context = tuner->progress_context,
        .record = record,
        .start_us = g_get_real_time(),
    };
    bool has_rows = prepare(tuner, &work) && explore(tuner, &work);
    g_autoptr(sweep_journal) journal = work.journal;
    g_free(work.first_shapes);
    g_autofree char *own_error = work.error;
    const char *cause = own_error && !*tuner->is_cancelled ? own_error : "interrupted";
    if (!has_rows) {
        fail(error, "%s", own_error ? own_error : cause);
        return NULL;
    }
    g_autofree char *problem =
        record->finished ? NULL : g_strconcat(cause, journal ? "; the same command goes on from here" : "", NULL);
    return sweep_conclude(g_steal_pointer(&record), journal, problem);
}

aicsim_sweep *aicsim_tuner_sweep(const aicsim_tuner *tuner, char **error)
{
    return run_tuner(tuner, false, error);
}

aicsim_sweep *aicsim_tuner_tune(const aicsim_tuner *tuner, char **error)
{
    return run_tuner(tuner, true, error);
}
