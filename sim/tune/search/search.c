// Looks for the fastest point of a space in few runs: a sample of the whole, and the neighbours of the best points.
#include "sim/tune/search/state.h"
#include "sim/tune/settings.h"

#include <math.h>

enum {
    SMALL_SPACE_POINTS = 32, // up to here every point is run
    BATCH_RUNS = 6,
    THOROUGH_BATCH_RUNS = 12,
    THOROUGH_RUNS = 400,
    // A long kernel gets fewer runs: as many as add up to some number of instructions, which is the same on any host.
    FEWEST_RUNS = 48,
    MOST_RUNS = 200,
    INSTRUCTIONS_OF_ALL_RUNS = 80 * 1000 * 1000,
    LEAST_PATIENCE = 18,
    MOST_PATIENCE = 36,
    PATIENCE_FAR_BELOW_ROOFLINE = 108,
    INSTRUCTIONS_OF_PATIENCE = 20 * 1000 * 1000,
    // A shorter run costs little, so it ends and gives the ranking a row.
    PACED_INSTRUCTIONS = 100 * 1000,
    // Above this, only the winner runs again with values, and ties use up the patience sooner.
    LONG_KERNEL_INSTRUCTIONS = 800 * 1000,
    LONG_RUN_WEIGHT = 3,
};

// Runs that the agenda leaves over go to the neighbours of any point within this factor of the best.
static const double CONTENDER_FACTOR = 1.08;

typedef struct {
    guint rank;
    neighbourhood kind;
    estimate_filter filter;
} agenda_item;

// Whose neighbours are tried, and which. After each batch the search starts again from the top.
static const agenda_item agenda[] = {
    {0, ONE_STEP, ANY_FAIR_ESTIMATE}, {0, WHOLE_AXES, CLOSE_ESTIMATES}, {0, OTHER_SIZES, CLOSE_ESTIMATES},
    {1, ONE_STEP, CLOSE_ESTIMATES},   {0, TWO_STEPS, CLOSE_ESTIMATES},  {2, ONE_STEP, CLOSE_ESTIMATES},
    {3, ONE_STEP, CLOSE_ESTIMATES},   {1, TWO_STEPS, CLOSE_ESTIMATES},  {4, ONE_STEP, CLOSE_ESTIMATES},
};

// False if there was none to run.
static bool try_neighbours(search *state, agenda_item item)
{
    g_autoptr(GPtrArray) ranking = search_ranking(state);
    if (item.rank >= ranking->len) {
        return false;
    }
    const sweep_row *centre = ranking->pdata[item.rank];
    g_autoptr(GArray) points = neighbours_of(state, centre->point, item.kind);
    estimate_filter filter = state->effort.is_thorough ? ANY_FAIR_ESTIMATE : item.filter;
    return search_run_promising(state, points, filter, state->effort.batch_runs) > 0;
}

static bool try_next_batch(search *state)
{
    for (size_t i = 0; i < G_N_ELEMENTS(agenda); i++) {
        if (try_neighbours(state, agenda[i])) {
            return true;
        }
    }
    g_autoptr(GPtrArray) ranking = search_ranking(state);
    double contender_us = CONTENDER_FACTOR * search_best_us(state);
    for (guint rank = 0; rank < ranking->len; rank++) {
        const sweep_row *row = ranking->pdata[rank];
        if (row->task_us < contender_us && try_neighbours(state, (agenda_item){rank, ONE_STEP, CLOSE_ESTIMATES})) {
            return true;
        }
    }
    return false;
}

static double lowest_roofline_us(const search *state)
{
    g_autoptr(GPtrArray) ranking = search_ranking(state);
    double lowest_us = INFINITY;
    for (guint rank = 0; rank < ranking->len; rank++) {
        lowest_us = fmin(lowest_us, ((const sweep_row *)ranking->pdata[rank])->roofline_us);
    }
    return isfinite(lowest_us) ? lowest_us : 0;
}

static void begin_stage(search *state, size_t patience)
{
    state->stage_patience = patience;
    state->fruitless_runs = 0;
}

// A tile far larger than the problem ties with one that just holds it, which is the one to ship.
static void prefer_small_values(search *state)
{
    for (int axis = 0; axis < state->space->axis_count; axis++) {
        if (state->is_numeric[axis]) {
            search_run_lowest_tie(state, axis);
        }
    }
}

// A good start is improved before the survey, whose slow runs can then be skipped or given up.
static void find_best(search *state, bool starts_well)
{
    state->roofline_us = 0;
    state->gained_us = search_best_us(state);
    if (starts_well) {
        begin_stage(state, state->effort.patience);
        while (try_neighbours(state, agenda[0])) {
        }
    }
    begin_stage(state, SIZE_MAX);
    survey_space(state);

    if (!state->effort.is_thorough) {
        state->roofline_us = lowest_roofline_us(state);
    }
    begin_stage(state, state->effort.patience);
    while (try_next_batch(state)) {
    }
    if (search_has_estimates(state) && !state->effort.judges_pace) {
        begin_stage(state, SIZE_MAX);
        prefer_small_values(state);
    }
}

static void describe_axes(search *state)
{
    int *longest = state->long_axes;
    for (int axis = 0; axis < state->space->axis_count; axis++) {
        int length = search_axis_length(state, axis);
        state->is_numeric[axis] = axis_is_numeric(&state->space->axes[axis]);
        if (length > search_axis_length(state, longest[0])) {
            longest[1] = longest[0];
            longest[0] = axis;
        } else if (longest[0] == longest[1] || length > search_axis_length(state, longest[1])) {
            longest[1] = axis;
        }
    }
}

// Empty for -1. It is for every shard.
static GArray *list_of_one(int64_t position)
{
    GArray *points = point_list_create();
    if (position >= 0) {
        uint32_t point = (uint32_t)position;
        g_array_append_val(points, point);
    }
    return points;
}

static double kernel_instructions(const search *state)
{
    g_autoptr(GPtrArray) ranking = search_ranking(state);
    return ranking->len > 0 ? fmax(((const sweep_row *)ranking->pdata[0])->instructions, 1) : 1;
}

// There is much to gain then, and the best points lie further apart.
static bool is_short_and_far_below_roofline(const search *state)
{
    return kernel_instructions(state) <= PACED_INSTRUCTIONS && search_best_us(state) > 2 * lowest_roofline_us(state);
}

static search_effort choose_effort(const aicsim_tuner *tuner, const search *state)
{
    double instructions = kernel_instructions(state);
    search_effort effort = {
        .max_runs = (size_t)CLAMP(INSTRUCTIONS_OF_ALL_RUNS / instructions, FEWEST_RUNS, MOST_RUNS),
        .batch_runs = BATCH_RUNS,
        .patience = (size_t)CLAMP(INSTRUCTIONS_OF_PATIENCE / instructions, LEAST_PATIENCE, MOST_PATIENCE),
        .whole_run_weight = instructions > LONG_KERNEL_INSTRUCTIONS ? LONG_RUN_WEIGHT : 1,
        .judges_pace = instructions > PACED_INSTRUCTIONS,
    };
    if (is_short_and_far_below_roofline(state)) {
        effort.patience = PATIENCE_FAR_BELOW_ROOFLINE;
    }
    if (tuner->is_thorough) {
        effort = (search_effort){THOROUGH_RUNS, THOROUGH_BATCH_RUNS, .patience = SIZE_MAX, .whole_run_weight = 1,
                                 .is_thorough = true};
    }
    if (tuner->max_runs > 0) {
        effort.max_runs = tuner->max_runs;
    }
    size_t sample_runs = MAX(space_point_count(state->space) / 16, 2 * BATCH_RUNS);
    effort.survey_runs = MIN(sample_runs, effort.max_runs * 2 / 5);
    return effort;
}

static void run_whole_space(search *state)
{
    g_autoptr(GArray) points = point_list_create();
    for (uint32_t point = 0; point < space_point_count(state->space); point++) {
        point_list_offer(points, state, point);
    }
    if (search_runs_left(state) > 0) {
        search_run_all(state, points);
    }
}

// True if the winner of a similar problem is the best so far.
static bool try_suggestion(search *state)
{
    int64_t suggested_point = state->work->record->suggested_point;
    g_autoptr(GArray) points = list_of_one(suggested_point);
    search_run_promising(state, points, ANY_FAIR_ESTIMATE, 1);
    g_autoptr(GPtrArray) ranking = search_ranking(state);
    return ranking->len > 0 && ((const sweep_row *)ranking->pdata[0])->point == suggested_point;
}

bool tune_space(const aicsim_tuner *tuner, exploration *work)
{
    g_autoptr(GHashTable) outlooks = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GHashTable) tried = g_hash_table_new(NULL, NULL);
    search state = {work,
                    &work->record->space,
                    .outlooks = outlooks,
                    .tried = tried,
                    .surveyed = point_list_create(),
                    .stage_patience = SIZE_MAX};
    if (tuner->max_seconds > 0) {
        work->deadline_us = g_get_monotonic_time() + llround(tuner->max_seconds * G_USEC_PER_SEC);
    }
    describe_axes(&state);
    g_autoptr(GArray) start = list_of_one(work->record->default_point);
    search_run_all(&state, start); // which shows how long the kernel is

    state.effort = choose_effort(tuner, &state);
    work->planned_runs = MIN(state.effort.max_runs, space_point_count(state.space));
    if (work->leader_count == NOT_GIVEN && kernel_instructions(&state) > LONG_KERNEL_INSTRUCTIONS) {
        work->leader_count = 1;
    }
    if (space_point_count(state.space) <= MIN(SMALL_SPACE_POINTS, state.effort.max_runs)) {
        run_whole_space(&state);
    }
    bool starts_well = try_suggestion(&state) || search_has_estimates(&state);
    if (starts_well) {
        state.effort.survey_runs = MIN(state.effort.survey_runs, state.effort.patience / 3);
    }
    // A winner that proves wrong has misled the search, which then goes on without it.
    for (double believed_us = 0; !state.stopped && believed_us != search_best_us(&state);) {
        find_best(&state, starts_well);
        believed_us = search_best_us(&state);
        state.stopped = state.stopped || !exploration_recheck_best(work);
    }
    // So that a tune which finds nothing shows why.
    if (g_hash_table_size(work->record->rows) == 0 && !state.stopped) {
        g_autoptr(GArray) points = survey_scatter(&state, 1, 1);
        search_run_all(&state, points);
    }
    search_count_skipped(&state);
    g_array_unref(state.surveyed);
    return !state.stopped;
}
