#include "sim/base/error.h"
#include "sim/cli/ranking.h"
#include "sim/tune/search.h"

#include <math.h>

// Unless told otherwise, a tune of a long kernel makes fewer runs. Counting instructions keeps that the same on any
// host.
enum { USUAL_RUNS = 200, FEWEST_RUNS = 48, USUAL_INSTRUCTIONS = 80 * 1000 * 1000 };

typedef struct {
    int max_runs;       // or NOT_GIVEN
    double max_seconds; // 0 for no limit
} tune_budget;

// A parameter that --set fixes is not searched, and --vary replaces what the case declares for it.
static bool add_declared_axes(exploration *work, const cli_options *options, const cJSON *declared)
{
    sweep_space *space = &work->record->space;
    g_autoptr(cJSON) taken = space_json(space);
    for (char **setting = options->settings; setting && *setting; setting++) {
        g_auto(GStrv) pair = g_strsplit(*setting, "=", 2);
        cJSON_AddTrueToObject(taken, pair[0]);
    }
    const char *name = work->record->name;
    if (!space_add_json(space, declared, taken, &work->error) || !space_check_size(space, &work->error)) {
        return fail_within(&work->error, "%s: ", name);
    }
    if (space->axis_count == 0 && json_first(declared)) {
        return fail(&work->error, "%s: --set fixes every parameter of its \"space\": nothing is left to search", name);
    }
    return space->axis_count > 0 ||
           fail(&work->error,
                "%s declares no space: add one, such as \"space\": {\"TILE\": \"512:8192:512\"}, or give --vary", name);
}

// A host step that does not compile, or a problem that makes no sense, is not worth a search for a point that fits.
static bool check_refusal_depends_on_point(exploration *work, const char *refusal)
{
    enum { SAMPLE_POINTS = 64 };
    uint32_t point_count = space_point_count(&work->record->space);
    uint32_t count = MIN(point_count, SAMPLE_POINTS);
    g_autoptr(GRand) random = g_rand_new_with_seed(0);
    point_preview samples[SAMPLE_POINTS] = {0};
    for (uint32_t i = 0; i < count; i++) {
        samples[i].point = count == point_count ? i : (uint32_t)g_rand_int_range(random, 0, (gint32)point_count);
    }
    bool goes_on = exploration_preview(work, samples, count);
    bool depends = false;
    for (uint32_t i = 0; i < count; i++) {
        depends = depends || g_strcmp0(samples[i].refusal, refusal) != 0;
        preview_clear(&samples[i]);
    }
    return goes_on && (depends || fail(&work->error, "%s", refusal));
}

// The case as it stands joins the space, so that tuning never loses time. Only --vary keeps it out.
static bool add_default_point(exploration *work, int varied_count)
{
    sweep_space *space = &work->record->space;
    point_preview start = {.open_axes = UINT32_MAX};
    bool goes_on =
        exploration_preview(work, &start, 1) && (!start.refusal || check_refusal_depends_on_point(work, start.refusal));
    bool is_inside = start.chosen != NULL;
    uint32_t point = 0;
    for (int i = 0; i < space->axis_count; i++) {
        space_axis *axis = &space->axes[i];
        const cJSON *value = json_member(start.chosen, axis->name);
        uint64_t grown_count = (uint64_t)space_point_count(space) / axis->values->len * (axis->values->len + 1);
        if (value && i >= varied_count && grown_count < POINT_LIMIT) {
            axis_include(axis, value);
        }
        axis_sort(axis);
        int position = axis_find(axis, value);
        is_inside = is_inside && position >= 0;
        point = point * axis->values->len + (uint32_t)MAX(position, 0);
    }
    work->record->default_point = is_inside ? (int64_t)point : -1;
    preview_clear(&start);
    return goes_on;
}

static bool complete_space(void *context, exploration *work, const cli_options *options, const cJSON *declared)
{
    const tune_budget *budget = context;
    if ((budget->max_runs < 1 && budget->max_runs != NOT_GIVEN) ||
        !(budget->max_seconds >= 0 && budget->max_seconds < 1e9)) {
        return fail(&work->error, "--max-runs and --max-seconds take a number above 0");
    }
    int varied_count = work->record->space.axis_count;
    return add_declared_axes(work, options, declared) && add_default_point(work, varied_count);
}

static bool preview(void *work, point_preview *previews, size_t count)
{
    return exploration_preview(work, previews, count);
}

static bool run(void *work, const uint32_t *points, size_t count, double give_up_us)
{
    return exploration_run(work, points, count, give_up_us);
}

static bool recheck_leaders(void *work)
{
    return exploration_recheck_leaders(work);
}

static bool is_overdue(void *work)
{
    return exploration_is_overdue(work);
}

// Runs the case as it stands, to see how long it is.
static bool fit_budget(exploration *work, int *max_runs)
{
    const sweep_record *record = work->record;
    uint32_t point = (uint32_t)record->default_point;
    bool is_due = record->default_point >= 0 && !record_row(record, point);
    if (is_due && !exploration_run(work, &point, 1, 0)) {
        return false;
    }
    const sweep_row *start = record_default_row(record);
    double affordable_runs = start ? USUAL_INSTRUCTIONS / fmax(start->instructions, 1) : USUAL_RUNS;
    *max_runs = *max_runs == NOT_GIVEN ? (int)CLAMP(affordable_runs, FEWEST_RUNS, USUAL_RUNS) : *max_runs;
    if (affordable_runs < USUAL_RUNS / 2.0 && work->leader_count == NOT_GIVEN) {
        work->leader_count = 1;
    }
    return true;
}

static bool search(void *context, exploration *work)
{
    const tune_budget *budget = context;
    if (budget->max_seconds > 0) {
        work->deadline_us = g_get_monotonic_time() + llround(budget->max_seconds * G_USEC_PER_SEC);
    }
    int max_runs = budget->max_runs;
    if (!fit_budget(work, &max_runs)) {
        return false;
    }
    work->planned_runs = MIN((uint32_t)max_runs, space_point_count(&work->record->space));
    return search_space(work->record, (size_t)max_runs,
                        &(search_hooks){work, preview, run, recheck_leaders, is_overdue});
}

static void add_budget_words(void *context, GStrvBuilder *words)
{
    const tune_budget *budget = context;
    words_add_option(words, "--max-runs", "%d", budget->max_runs);
    words_add_option(words, "--max-seconds", "%.15g", budget->max_seconds);
}

int command_tune(int argc, char **argv)
{
    tune_budget budget = {.max_runs = NOT_GIVEN};
    const GOptionEntry extra[] = {
        {"max-runs", 0, 0, G_OPTION_ARG_INT, &budget.max_runs, "Simulate at most so many points (48 to 200)", "N"},
        {"max-seconds", 0, 0, G_OPTION_ARG_DOUBLE, &budget.max_seconds, "Stop searching after so long", "SECONDS"},
        {0},
    };
    const ranking_command command = {
        .name = "tune",
        .summary = "Searches the space that the case declares, and prints a shortlist and the winner's settings.",
        .default_top = TUNE_TOP_ROWS,
        .extra = extra,
        .context = &budget,
        .complete_space = complete_space,
        .explore = search,
        .add_words = add_budget_words,
    };
    return ranking_main(&command, argc, argv);
}
