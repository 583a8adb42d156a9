#include "sim/tune/search.h"

#include <math.h>

enum {
    SMALL_SPACE_POINTS = 32, // up to here every point is run
    BATCH_RUNS = 12,
    MAX_SURVEY_POINTS = 400,
    MAX_SCATTER_ROUNDS = 4,
    MAX_LINE_POINTS = 24,
};
// A run is abandoned once it has taken this many times as long as the best.
static const double GIVE_UP_FACTOR = 2;
// A point is skipped if the host step's estimate for it is this many times that for the best.
static const double HOPELESS_FACTOR = 1.35;
// Runs that the agenda leaves over go to the neighbours of any point within this factor of the best.
static const double CONTENDER_FACTOR = 1.08;

// What the host step says of a point.
typedef struct {
    double bound_us;    // infinite where it refuses
    double estimate_us; // or 0
} outlook;

typedef enum { ONE_STEP, TWO_AXES, WHOLE_LINES } reach;

// Whose neighbours are tried, by rank, and how far from it. After each batch the search starts again from the top.
static const struct {
    guint rank;
    reach distance;
} agenda[] = {{0, ONE_STEP},    {1, ONE_STEP}, {2, ONE_STEP}, {0, TWO_AXES}, {3, ONE_STEP},
              {0, WHOLE_LINES}, {4, ONE_STEP}, {1, TWO_AXES}, {5, ONE_STEP}};

typedef struct {
    sweep_record *record;
    const sweep_space *space;
    const search_hooks *hooks;
    size_t max_runs;
    bool stopped;
    int long_axes[2]; // the longest, and the next or the same
    bool is_numeric[MAX_AXES];
    GHashTable *outlooks; // by point
} search;

static int axis_length(const search *state, int axis)
{
    return (int)state->space->axes[axis].values->len;
}

// A shard has whole cells of the two longest axes, so that it can still climb along all the others.
static bool is_in_shard(const search *state, uint32_t point)
{
    const int *axes = state->long_axes;
    int row = axes[0] == axes[1] ? 0 : space_position(state->space, point, axes[1]);
    return shard_owns(state->record->shard,
                      (uint32_t)(row * axis_length(state, axes[0]) + space_position(state->space, point, axes[0])));
}

static const sweep_row *best_row(const search *state)
{
    g_autoptr(GPtrArray) ranking = record_ranking(state->record);
    return ranking->len > 0 && row_is_usable(ranking->pdata[0]) ? ranking->pdata[0] : NULL;
}

static double best_us(const search *state)
{
    const sweep_row *best = best_row(state);
    return best ? best->task_us : INFINITY;
}

static size_t runs_left(const search *state)
{
    size_t used = g_hash_table_size(state->record->rows);
    bool is_over = state->stopped || (state->hooks->is_overdue(state->hooks->context) && isfinite(best_us(state)));
    return is_over || used >= state->max_runs ? 0 : state->max_runs - used;
}

// A point that was given up is worth another try once the best has proved wrong.
static bool is_untried(const search *state, uint32_t point, double best)
{
    const sweep_row *row = record_row(state->record, point);
    return !row || (row->above_us > 0 && row->above_us < best);
}

static const outlook *known_outlook(const search *state, uint32_t point)
{
    return g_hash_table_lookup(state->outlooks, GUINT_TO_POINTER(point));
}

static void keep_outlook(search *state, const point_preview *preview)
{
    outlook said = {preview->refusal ? INFINITY : preview->lower_bound_us, preview->estimate_us};
    g_hash_table_insert(state->outlooks, GUINT_TO_POINTER(preview->point), g_memdup2(&said, sizeof said));
}

// `best` may be NULL.
static bool could_win(const search *state, const outlook *said, const sweep_row *best)
{
    const outlook *of_best = best ? known_outlook(state, best->point) : NULL;
    bool is_hopeless =
        of_best && of_best->estimate_us > 0 && said->estimate_us > HOPELESS_FACTOR * of_best->estimate_us;
    return said->bound_us < (best ? best->task_us : INFINITY) && !is_hopeless;
}

static GArray *point_list(void)
{
    return g_array_new(false, false, sizeof(uint32_t));
}

static void offer(const search *state, GArray *points, uint32_t point)
{
    for (guint i = 0; i < points->len; i++) {
        if (g_array_index(points, uint32_t, i) == point) {
            return;
        }
    }
    if (is_in_shard(state, point)) {
        g_array_append_val(points, point);
    }
}

static GArray *preview_points(search *state, const GArray *points, uint32_t open_axes)
{
    GArray *previews = g_array_new(false, false, sizeof(point_preview));
    g_array_set_clear_func(previews, (GDestroyNotify)preview_clear);
    for (guint i = 0; i < points->len; i++) {
        point_preview asked = {.point = g_array_index(points, uint32_t, i), .open_axes = open_axes};
        if (open_axes || !known_outlook(state, asked.point)) {
            g_array_append_val(previews, asked);
        }
    }
    if (previews->len > 0 &&
        !state->hooks->preview(state->hooks->context, (point_preview *)previews->data, previews->len)) {
        state->stopped = true;
        g_array_set_size(previews, 0);
    }
    return previews;
}

static void run_points(search *state, const GArray *points, double give_up_us)
{
    state->stopped = state->stopped || !state->hooks->run(state->hooks->context, (const uint32_t *)points->data,
                                                          points->len, isfinite(give_up_us) ? give_up_us : 0);
}

static double promise_us(const search *state, const void *point)
{
    const outlook *said = known_outlook(state, *(const uint32_t *)point);
    return said->estimate_us > 0 ? said->estimate_us : said->bound_us;
}

static int most_promising_first(const void *first, const void *second, void *state)
{
    double a = promise_us(state, first);
    double b = promise_us(state, second);
    return (a > b) - (a < b);
}

static void learn_outlooks(search *state, const GArray *points)
{
    g_autoptr(GArray) previews = preview_points(state, points, 0);
    for (guint i = 0; i < previews->len; i++) {
        keep_outlook(state, &g_array_index(previews, point_preview, i));
    }
}

// Runs up to `limit` of those that fit and could beat the best, the most promising first. Gives how many.
static size_t run_promising(search *state, GArray *points, size_t limit)
{
    if (best_row(state)) {
        offer(state, points, best_row(state)->point); // for its estimate
    }
    learn_outlooks(state, points);
    if (state->stopped) {
        return 0;
    }
    g_array_sort_with_data(points, most_promising_first, state);
    size_t run_count = 0;
    for (guint next = 0; next < points->len && run_count < limit && runs_left(state) > 0;) {
        const sweep_row *leader = best_row(state);
        double best = best_us(state);
        size_t room = MIN(MIN(limit - run_count, runs_left(state)), BATCH_RUNS);
        g_autoptr(GArray) batch = point_list();
        for (; next < points->len && batch->len < room; next++) {
            uint32_t point = g_array_index(points, uint32_t, next);
            if (is_untried(state, point, best) && could_win(state, known_outlook(state, point), leader)) {
                g_array_append_val(batch, point);
            }
        }
        run_points(state, batch, GIVE_UP_FACTOR * best);
        run_count += batch->len;
    }
    return run_count;
}

// --- The survey ---

static GArray *scatter(const search *state, guint32 seed, guint count)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    GArray *points = point_list();
    for (guint i = 0; i < count * (guint)state->record->shard.count && points->len < count; i++) {
        offer(state, points, (uint32_t)g_rand_int_range(random, 0, (gint32)space_point_count(state->space)));
    }
    return points;
}

// The axes, but for the two longest, whose values the case leaves to its host step.
static uint32_t find_open_axes(const search *state)
{
    uint32_t open_axes = 0;
    for (int axis = 0; axis < state->space->axis_count; axis++) {
        bool is_long = axis == state->long_axes[0] || axis == state->long_axes[1];
        open_axes |= (uint32_t)(!is_long && !json_member(state->record->params, state->space->axes[axis].name)) << axis;
    }
    return open_axes;
}

// The cells of the two longest axes, each with the values that the host step would choose for it.
static GArray *complete_cells(search *state, uint32_t open_axes)
{
    const sweep_space *space = state->space;
    const int *axes = state->long_axes;
    uint32_t start = (uint32_t)MAX(state->record->default_point, 0);
    int columns = axis_length(state, axes[0]);
    int cell_count = columns * axis_length(state, axes[1]);
    double step = fmax(1, (double)cell_count / state->record->shard.count / MAX_SURVEY_POINTS);
    g_autoptr(GArray) cells = point_list();
    for (int i = 0, cell = 0; cell < cell_count; cell = (int)(++i * step)) {
        offer(state, cells,
              space_move(space, space_move(space, start, axes[1], cell / columns), axes[0], cell % columns));
    }
    g_autoptr(GArray) previews = preview_points(state, cells, open_axes);
    const sweep_row *best = best_row(state);
    GArray *points = point_list();
    for (guint i = 0; i < previews->len; i++) {
        point_preview *cell = &g_array_index(previews, point_preview, i);
        for (int axis = 0; cell->chosen && axis < space->axis_count; axis++) {
            const cJSON *value = json_member(cell->chosen, space->axes[axis].name);
            cell->point = space_move(space, cell->point, axis, axis_nearest(&space->axes[axis], value));
        }
        // A cell that is out of the question needs no second look.
        if (cell->refusal || !could_win(state, &(outlook){cell->lower_bound_us, cell->estimate_us}, best)) {
            keep_outlook(state, cell);
        }
        offer(state, points, cell->point);
    }
    return points;
}

static void survey(search *state)
{
    size_t share = state->max_runs * 2 / 5;
    size_t used = g_hash_table_size(state->record->rows);
    uint32_t open_axes = find_open_axes(state);
    if (used < share && runs_left(state) > 0) {
        size_t count = MIN(share - used, MAX(space_point_count(state->space) / 16, BATCH_RUNS));
        g_autoptr(GArray) points =
            open_axes ? complete_cells(state, open_axes) : scatter(state, 0, MIN(2 * count, MAX_SURVEY_POINTS));
        run_promising(state, points, count);
    }
    for (guint32 round = 1; round <= MAX_SCATTER_ROUNDS && isinf(best_us(state)) && runs_left(state) > 0; round++) {
        g_autoptr(GArray) points = scatter(state, round, MAX_SURVEY_POINTS);
        run_promising(state, points, BATCH_RUNS);
    }
}

// --- The climb ---

// False if that is off the axis.
static bool step(const search *state, uint32_t *point, int axis, int steps)
{
    int position = space_position(state->space, *point, axis) + steps;
    if (position < 0 || position >= axis_length(state, axis)) {
        return false;
    }
    *point = space_move(state->space, *point, axis, position);
    return true;
}

static void offer_line(const search *state, GArray *points, uint32_t centre, int axis)
{
    int length = axis_length(state, axis);
    for (int i = 0; i < MIN(length, MAX_LINE_POINTS); i++) {
        int position = length <= MAX_LINE_POINTS ? i : (int)((int64_t)i * (length - 1) / (MAX_LINE_POINTS - 1));
        offer(state, points, space_move(state->space, centre, axis, position));
    }
}

// The nearest value each way that is the shard's. On a long axis, also a few at growing distances.
static void offer_steps(const search *state, GArray *points, uint32_t centre, int axis)
{
    for (int way = -1; way <= 1; way += 2) {
        int growth = 1;
        for (uint32_t point = centre; step(state, &point, axis, way * growth);) {
            offer(state, points, point);
            if (is_in_shard(state, point) && (growth *= 4) > axis_length(state, axis) / 8) {
                break;
            }
        }
    }
}

// Capacity often lets one size grow only if another shrinks.
static void offer_pairs(const search *state, GArray *points, uint32_t centre, int axis)
{
    for (int other = 0; other < axis; other++) {
        for (int ways = 0; ways < 4 && state->is_numeric[axis] && state->is_numeric[other]; ways++) {
            uint32_t point = centre;
            if (step(state, &point, axis, ways & 1 ? 1 : -1) && step(state, &point, other, ways & 2 ? 1 : -1)) {
                offer(state, points, point);
            }
        }
    }
}

static GArray *neighbours(const search *state, uint32_t centre, reach distance)
{
    GArray *points = point_list();
    for (int axis = 0; axis < state->space->axis_count; axis++) {
        if (distance == TWO_AXES) {
            offer_pairs(state, points, centre, axis);
        } else if (distance == WHOLE_LINES || !state->is_numeric[axis]) {
            offer_line(state, points, centre, axis);
        } else {
            offer_steps(state, points, centre, axis);
        }
    }
    return points;
}

// The usable rows, fastest first, but one for each time.
static GPtrArray *find_seeds(const search *state)
{
    g_autoptr(GPtrArray) ranking = record_ranking(state->record);
    GPtrArray *seeds = g_ptr_array_new();
    for (guint rank = 0; rank < ranking->len && row_is_usable(ranking->pdata[rank]); rank++) {
        const sweep_row *row = ranking->pdata[rank];
        if (rank == 0 || row->task_us > ((const sweep_row *)ranking->pdata[rank - 1])->task_us) {
            g_ptr_array_add(seeds, GUINT_TO_POINTER(row->point));
        }
    }
    return seeds;
}

static bool climb_once(search *state)
{
    g_autoptr(GPtrArray) seeds = find_seeds(state);
    for (size_t i = 0; i < G_N_ELEMENTS(agenda) && runs_left(state) > 0; i++) {
        if (agenda[i].rank >= seeds->len) {
            continue;
        }
        g_autoptr(GArray) points =
            neighbours(state, GPOINTER_TO_UINT(seeds->pdata[agenda[i].rank]), agenda[i].distance);
        if (run_promising(state, points, BATCH_RUNS) > 0) {
            return true;
        }
    }
    double contender_us = CONTENDER_FACTOR * best_us(state);
    for (guint rank = 0; rank < seeds->len && runs_left(state) > 0; rank++) {
        uint32_t seed = GPOINTER_TO_UINT(seeds->pdata[rank]);
        g_autoptr(GArray) points = neighbours(state, seed, ONE_STEP);
        if (record_row(state->record, seed)->task_us < contender_us && run_promising(state, points, BATCH_RUNS) > 0) {
            return true;
        }
    }
    return false;
}

// --- The whole ---

// Without a look at its bound, and to its end. So is every point of a small space.
static void run_first_points(search *state, bool is_small)
{
    g_autoptr(GArray) points = point_list();
    if (state->record->default_point >= 0 && !record_row(state->record, (uint32_t)state->record->default_point)) {
        offer(state, points, (uint32_t)state->record->default_point);
    }
    for (uint32_t point = 0; is_small && point < space_point_count(state->space); point++) {
        if (!record_row(state->record, point)) {
            offer(state, points, point);
        }
    }
    g_array_set_size(points, MIN(points->len, runs_left(state)));
    run_points(state, points, INFINITY);
    if (!is_small) {
        learn_outlooks(state, points);
    }
}

static void describe_axes(search *state)
{
    int *longest = state->long_axes;
    for (int axis = 0; axis < state->space->axis_count; axis++) {
        state->is_numeric[axis] = axis_is_numeric(&state->space->axes[axis]);
        if (axis_length(state, axis) > axis_length(state, longest[0])) {
            longest[1] = longest[0];
            longest[0] = axis;
        } else if (longest[0] == longest[1] || axis_length(state, axis) > axis_length(state, longest[1])) {
            longest[1] = axis;
        }
    }
}

static void count_pruned(const search *state)
{
    const sweep_row *best = best_row(state);
    GHashTableIter outlooks;
    g_hash_table_iter_init(&outlooks, state->outlooks);
    for (void *point = NULL, *said = NULL; g_hash_table_iter_next(&outlooks, &point, &said);) {
        if (!record_row(state->record, GPOINTER_TO_UINT(point)) && !could_win(state, said, best)) {
            *(isinf(((outlook *)said)->bound_us) ? &state->record->unfit_count : &state->record->outclassed_count) += 1;
        }
    }
}

bool search_space(sweep_record *record, size_t max_runs, const search_hooks *hooks)
{
    g_autoptr(GHashTable) outlooks = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    search state = {record, &record->space, hooks, max_runs, .outlooks = outlooks};
    describe_axes(&state);
    run_first_points(&state, space_point_count(&record->space) <= MIN(SMALL_SPACE_POINTS, max_runs));
    // A leader that proves wrong has misled the search, which then goes on without it.
    for (double believed_us = 0; !state.stopped && believed_us != best_us(&state);) {
        survey(&state);
        while (climb_once(&state)) {
        }
        believed_us = best_us(&state);
        state.stopped = state.stopped || !hooks->recheck_leaders(hooks->context);
    }
    // So that a tune which finds nothing shows why.
    if (g_hash_table_size(record->rows) == 0 && !state.stopped) {
        g_autoptr(GArray) points = scatter(&state, 1, 1);
        run_points(&state, points, INFINITY);
    }
    count_pruned(&state);
    return !state.stopped;
}
