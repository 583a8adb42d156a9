// Tunes each shape of a table. Each has a folder of its own, named after its settings, so the work goes on where it
// stopped even after rows were added or moved, and shards need no merging.
#include "aicsim/platform.h"
#include "sim/base/c_locale.h"
#include "sim/base/error.h"
#include "sim/base/folder.h"
#include "sim/base/text.h"
#include "sim/case/case.h"
#include "sim/tune/shapes/schedule.h"
#include "sim/tune/slurm.h"

enum { FOLDER_NAME_DIGITS = 12 };

typedef struct {
    const aicsim_tuner *tuner;
    const char *name;
    guint position, count;
} shape_progress;

static void show_progress(void *context, const char *activity, size_t done, size_t total)
{
    const shape_progress *at = context;
    g_autofree char *text = g_strdup_printf("shape %u/%u, %s: %s", at->position + 1, at->count, at->name, activity);
    at->tuner->progress(at->tuner->progress_context, text, done, total);
}

static GStrv words_with(GStrv words, const cJSON *settings)
{
    if (!words) {
        return NULL;
    }
    g_autoptr(GStrvBuilder) all = g_strv_builder_new();
    g_strv_builder_addv(all, (const char **)words);
    for (const cJSON *setting = settings->child; setting; setting = setting->next) {
        g_autofree char *value = value_text(setting);
        text_add_option(all, "--set", "%s=%s", setting->string, value);
    }
    return g_strv_builder_end(all);
}

static char *folder_of(const char *out, const shape *tuned)
{
    g_autofree char *settings = json_valid_line(tuned->settings);
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA1, settings, -1);
    return g_strdup_printf("%s/shapes/%.*s", out, FOLDER_NAME_DIGITS, digest);
}

// A shape that stands twice has one folder, so it belongs to one shard.
static guint first_position(const GPtrArray *shapes, guint position)
{
    const shape *wanted = shapes->pdata[position];
    guint first = 0;
    while (!cJSON_Compare(((shape *)shapes->pdata[first])->settings, wanted->settings, true)) {
        first++;
    }
    return first;
}

static const char *problem_of(const aicsim_tuner *tuner, const shape *tuned)
{
    const aicsim_sweep_info *info = tuned->tuned ? aicsim_sweep_get_info(tuned->tuned) : NULL;
    if (info && (info->write_error || info->problem)) {
        return info->write_error ? info->write_error : info->problem;
    }
    return *tuner->is_cancelled ? "interrupted" : NULL;
}

// False if the work is to stop.
static bool tune_shape(const aicsim_tuner *tuner, const shape_task *task)
{
    shape *tuned = task->shapes->pdata[task->position];
    g_autofree char *folder = tuner->out ? folder_of(tuner->out, tuned) : NULL;
    g_auto(GStrv) words = words_with(tuner->words, tuned->settings);
    g_auto(GStrv) typed_words = words_with(tuner->typed_words, tuned->settings);
    g_autoptr(cJSON) fixed = cJSON_Duplicate(tuner->fixed, true);
    for (const cJSON *setting = tuned->settings->child; setting; setting = setting->next) {
        json_set(fixed, setting->string, cJSON_CreateTrue());
    }
    shape_progress at = {tuner, tuned->name, task->position, task->shapes->len};
    const sweep_row *similar_winner = task->similar ? shape_winner(task->similar) : NULL;
    g_autoptr(cJSON) suggestion = similar_winner ? shape_tiling(task->similar, similar_winner->point) : NULL;
    bool is_first = first_position(task->shapes, task->position) == task->position;

    aicsim_tuner own = *tuner;
    own.turns = task->turns;
    own.suggestion = suggestion;
    if (own.leader_count == NOT_GIVEN) {
        own.leader_count = 1; // a table holds only the winner
    }
    own.request = &tuned->request;
    own.fixed = fixed;
    own.out = folder;
    own.restarts = tuner->restarts && !tuner->slurm_program && is_first;
    own.shard = (sweep_shard){1, 1};
    own.slurm_program = NULL;
    own.words = words;
    own.typed_words = typed_words;
    own.progress = tuner->progress && task->is_on_calling_thread ? show_progress : NULL;
    own.progress_context = &at;
    own.tell = NULL;
    tuned->tuned = aicsim_tuner_tune(&own, &tuned->refusal);
    return !problem_of(tuner, tuned);
}

static bool belongs_to_shard(const aicsim_tuner *tuner, const GPtrArray *shapes, guint position)
{
    return shard_owns(tuner->shard, first_position(shapes, position));
}

// A shape that has no result was interrupted, or never began.
static bool has_result(const aicsim_tuner *tuner, const shape *tuned)
{
    if (tuned->tuned) {
        const aicsim_sweep_info *info = aicsim_sweep_get_info(tuned->tuned);
        return !info->problem && !info->write_error;
    }
    return tuned->refusal && !*tuner->is_cancelled;
}

static void tune_shapes(const aicsim_tuner *tuner, const GPtrArray *shapes, bool shared, aicsim_tilings *tilings)
{
    g_autoptr(GArray) positions = g_array_new(false, false, sizeof(guint));
    for (guint i = 0; i < shapes->len; i++) {
        if (belongs_to_shard(tuner, shapes, i) && !((const shape *)shapes->pdata[i])->refusal) {
            g_array_append_val(positions, i);
        }
    }
    schedule_shapes(tuner, shapes, positions, tune_shape);

    cJSON *rows = cJSON_AddArrayToObject(tilings->root, "rows");
    aicsim_worker *worker = aicsim_worker_create();
    for (guint i = 0; i < shapes->len; i++) {
        const shape *tuned = shapes->pdata[i];
        if (!belongs_to_shard(tuner, shapes, i)) {
            continue;
        }
        if (has_result(tuner, tuned)) {
            cJSON_AddItemToArray(rows, shape_row_json(tuned, worker));
        } else if (!tilings->problem) {
            tilings->problem = g_strdup(problem_of(tuner, tuned));
        }
    }
    if (shared && !tilings->problem && tuner->shard.count == 1) {
        shared_find(tuner, shapes, tilings->root, worker);
        tilings->problem = g_strdup(*tuner->is_cancelled ? "interrupted" : NULL);
    }
    aicsim_worker_destroy(worker);
}

static bool check_table(const aicsim_tuner *tuner, const char *path, const cJSON *columns, char **error)
{
    for (const cJSON *column = columns->child; column; column = column->next) {
        if (space_find_axis(&tuner->varied, column->valuestring) >= 0 ||
            json_member(tuner->fixed, column->valuestring)) {
            return fail(error, "%s sets \"%s\" in each row, so --set and --vary cannot", path, column->valuestring);
        }
    }
    if (tuner->shard.count > 1 && !tuner->out) {
        return fail(error, "--shard needs --out, with the folder that all shards share");
    }
    return !tuner->out || folder_spares(tuner->out, RESULTS_OF_TILINGS, (const char *const[]){path, NULL}, error);
}

aicsim_tilings *aicsim_tuner_tune_shapes(const aicsim_tuner *tuner, const char *path, bool shared, char **error)
{
    USE_C_LOCALE;
    g_autoptr(cJSON) root = cJSON_CreateObject();
    cJSON_AddNumberToObject(root, "format", TILINGS_FORMAT);
    cJSON_AddStringToObject(root, "name", tuner->request->definition->name);
    cJSON_AddStringToObject(root, "chip", aicsim_platform_name(tuner->request->platform));
    cJSON *columns = cJSON_AddArrayToObject(root, "columns");
    g_autoptr(GPtrArray) shapes = shapes_read(path, tuner->request, columns, error);
    if (!shapes || !tuner_check_settings(tuner, true, error) || !check_table(tuner, path, columns, error) ||
        (tuner->slurm_program && !slurm_run_shapes(tuner, path, shapes->len, error))) {
        return NULL;
    }
    aicsim_tilings *tilings = g_new(aicsim_tilings, 1);
    *tilings = (aicsim_tilings){.root = g_steal_pointer(&root)};
    tune_shapes(tuner, shapes, shared, tilings);
    if (tuner->shard.count > 1) {
        tuner_tell(tuner, "when every shard is done, the same command without --shard writes the table");
    } else if (tuner->out && !tilings->problem) {
        tilings_write(tilings, tuner->out, &tilings->problem);
    }
    return tilings;
}

aicsim_tilings *aicsim_tilings_open(const char *path, char **error)
{
    USE_C_LOCALE;
    g_autoptr(cJSON) root = folder_check_whole(path, error) ? json_read_file(path, TILINGS_FORMAT, error) : NULL;
    if (!root) {
        return NULL;
    }
    if (!cJSON_IsArray(json_member(root, "rows")) || !cJSON_IsArray(json_member(root, "columns"))) {
        fail(error, "%s: expected the tilings.json that `aicsim tune --shapes` writes", path);
        return NULL;
    }
    return g_memdup2(&(aicsim_tilings){.root = g_steal_pointer(&root)}, sizeof(aicsim_tilings));
}

void aicsim_tilings_destroy(aicsim_tilings *tilings)
{
    if (tilings) {
        cJSON_Delete(tilings->root);
        g_free(tilings->problem);
        g_free(tilings);
    }
}

aicsim_status aicsim_tilings_status(const aicsim_tilings *tilings)
{
    for (const cJSON *row = json_first(json_member(tilings->root, "rows")); row; row = row->next) {
        int status = row_status_of_name(json_text_in(row, "status"));
        if (status != AICSIM_OK) {
            return status < 0 ? AICSIM_INVALID : (aicsim_status)status;
        }
    }
    return AICSIM_OK;
}

const char *aicsim_tilings_problem(const aicsim_tilings *tilings)
{
    return tilings->problem;
}
