#include "sim/tune/search/state.h"

#include <math.h>

enum { MOST_PREVIEWS = 400, MOST_SCATTER_ROUNDS = 4 };

GArray *survey_scatter(const search *state, guint32 seed, guint count)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    GArray *points = point_list_create();
    for (guint i = 0; i < count * (guint)state->work->record->shard.count && points->len < count; i++) {
        point_list_offer(points, state, (uint32_t)g_rand_int_range(random, 0, (gint32)space_point_count(state->space)));
    }
    return points;
}

// The axes, but for the two longest, whose values the case leaves to its host step.
static uint32_t find_open_axes(const search *state)
{
    uint32_t open_axes = 0;
    for (int axis = 0; axis < state->space->axis_count; axis++) {
        bool is_long = axis == state->long_axes[0] || axis == state->long_axes[1];
        if (!is_long && !json_member(state->work->record->params, state->space->axes[axis].name)) {
            open_axes |= 1U << axis;
        }
    }
    return open_axes;
}

// Every pair of values of the two longest axes, or an even sample of them.
static GArray *list_cells(const search *state)
{
    const sweep_record *record = state->work->record;
    const int *axes = state->long_axes;
    uint32_t start = (uint32_t)MAX(record->default_point, 0);
    int columns = search_axis_length(state, axes[0]);
    int cell_count = columns * search_axis_length(state, axes[1]);
    double step = fmax(1, (double)cell_count / record->shard.count / MOST_PREVIEWS);
    GArray *cells = point_list_create();
    for (int i = 0; i * step < cell_count; i++) {
        int cell = (int)(i * step);
        uint32_t in_row = space_move(state->space, start, axes[1], cell / columns);
        point_list_offer(cells, state, space_move(state->space, in_row, axes[0], cell % columns));
    }
    return cells;
}

// The most promising cells, each at the point nearest to the values that the host step would choose for it.
static GArray *complete_cells(search *state, uint32_t open_axes, size_t count)
{
    const sweep_space *space = state->space;
    g_autoptr(GArray) cells = list_cells(state);
    g_autoptr(GArray) previews = search_preview(state, cells, open_axes);
    GArray *points = point_list_create();
    for (guint i = 0; i < previews->len; i++) {
        point_preview *cell = &g_array_index(previews, point_preview, i);
        for (int axis = 0; cell->chosen && axis < space->axis_count; axis++) {
            const cJSON *value = json_member(cell->chosen, space->axes[axis].name);
            cell->point = space_move(space, cell->point, axis, axis_nearest(&space->axes[axis], value));
        }
        search_note_preview(state, cell);
        point_list_offer(points, state, cell->point);
    }
    search_shortlist(state, points, ANY_FAIR_ESTIMATE, count);
    return points;
}

void survey_space(search *state)
{
    size_t run_count = state->effort.survey_runs;
    if (search_runs_left(state) == 0) {
        return;
    }
    uint32_t open_axes = find_open_axes(state);
    g_array_unref(state->surveyed);
    // Some will be refused, or ruled out by a better time.
    size_t point_count = MIN(2 * run_count, MOST_PREVIEWS);
    state->surveyed = open_axes ? complete_cells(state, open_axes, point_count) : survey_scatter(state, 0, point_count);
    search_run_promising(state, state->surveyed, ANY_FAIR_ESTIMATE, run_count);
    for (guint32 round = 1; round <= MOST_SCATTER_ROUNDS && isinf(search_best_us(state)); round++) {
        g_autoptr(GArray) points = survey_scatter(state, round, MOST_PREVIEWS);
        search_run_promising(state, points, ANY_FAIR_ESTIMATE, state->effort.batch_runs);
    }
}
