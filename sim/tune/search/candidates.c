#include "sim/tune/search/state.h"

#include <math.h>

// Each is a factor on the best time, or on an estimate.
static const double WORTHWHILE_GAIN = 1.01; // a point that cannot gain so much is skipped
static const double NOTABLE_GAIN = 1.005;   // less does not prolong the search
static const double GIVE_UP_FACTOR = 2;     // a run is given up once it has taken so long
static const double FAIR_ESTIMATE = 1.35;   // on the estimate of the best point
static const double CLOSE_ESTIMATE = 1.05;  // on the highest estimate of the points that have come close
static const double CLOSE_TIME = 1.03;      // which is this

// What the host step says of a point.
typedef struct {
    double bound_us;    // infinite where it refuses
    double estimate_us; // or 0
    uint64_t launch;    // a digest; 0 if the host step was asked only about a point like this one
} outlook;

// What a point must stay below to be worth a run.
typedef struct {
    double bound_us, estimate_us;
} hurdle;

static bool was_tried(const search *state, uint32_t point)
{
    return g_hash_table_contains(state->tried, GUINT_TO_POINTER(point));
}

GPtrArray *search_ranking(const search *state)
{
    g_autoptr(GPtrArray) all = record_ranking(state->work->record);
    GPtrArray *ranking = g_ptr_array_new();
    double last_us = 0;
    for (guint rank = 0; rank < all->len; rank++) {
        sweep_row *row = all->pdata[rank];
        if (row_is_usable(row) && was_tried(state, row->point) && row->task_us > last_us) {
            g_ptr_array_add(ranking, row);
            last_us = row->task_us;
        }
    }
    return ranking;
}

static const sweep_row *best_row(const search *state)
{
    g_autoptr(GPtrArray) ranking = search_ranking(state);
    return ranking->len > 0 ? ranking->pdata[0] : NULL;
}

double search_best_us(const search *state)
{
    const sweep_row *best = best_row(state);
    return best ? best->task_us : INFINITY;
}

size_t search_runs_left(const search *state)
{
    size_t used = g_hash_table_size(state->tried);
    if (state->stopped || used >= state->effort.max_runs) {
        return 0;
    }
    bool may_end = exploration_is_overdue(state->work) || state->fruitless_runs >= state->stage_patience;
    return may_end && best_row(state) ? 0 : state->effort.max_runs - used;
}

// --- What the host step says ---

static const outlook *outlook_of(const search *state, uint32_t point)
{
    return g_hash_table_lookup(state->outlooks, GUINT_TO_POINTER(point));
}

bool search_has_estimates(const search *state)
{
    const sweep_row *best = best_row(state);
    return best && outlook_of(state, best->point)->estimate_us > 0;
}

GArray *search_preview(search *state, const GArray *points, uint32_t open_axes)
{
    GArray *previews = g_array_new(false, false, sizeof(point_preview));
    g_array_set_clear_func(previews, (GDestroyNotify)preview_clear);
    for (guint i = 0; i < points->len; i++) {
        point_preview asked = {.point = g_array_index(points, uint32_t, i), .open_axes = open_axes};
        g_array_append_val(previews, asked);
    }
    if (previews->len > 0 && !exploration_preview(state->work, (point_preview *)previews->data, previews->len)) {
        state->stopped = true;
        g_array_set_size(previews, 0);
    }
    return previews;
}

static void keep_outlook(search *state, const point_preview *preview, uint64_t launch)
{
    outlook said = {preview->refusal ? INFINITY : preview->figures.lower_bound_us, preview->figures.estimate_us,
                    launch};
    g_hash_table_insert(state->outlooks, GUINT_TO_POINTER(preview->point), g_memdup2(&said, sizeof said));
}

void search_note_preview(search *state, const point_preview *preview)
{
    if (!outlook_of(state, preview->point)) {
        keep_outlook(state, preview, 0);
    }
}

// False if the search has stopped.
static bool learn_outlooks(search *state, const GArray *points)
{
    g_autoptr(GArray) unknown = point_list_create();
    for (guint i = 0; i < points->len; i++) {
        uint32_t point = g_array_index(points, uint32_t, i);
        const outlook *said = outlook_of(state, point);
        if (!said || (said->launch == 0 && isfinite(said->bound_us))) {
            g_array_append_val(unknown, point);
        }
    }
    g_autoptr(GArray) previews = search_preview(state, unknown, 0);
    for (guint i = 0; i < previews->len; i++) {
        const point_preview *preview = &g_array_index(previews, point_preview, i);
        keep_outlook(state, preview, preview->figures.launch_digest);
    }
    return !state->stopped;
}

// --- Which points could win ---

static double highest_close_estimate_us(const search *state, const GPtrArray *ranking)
{
    const sweep_row *best = ranking->pdata[0];
    double highest_us = 0;
    for (guint rank = 0; rank < ranking->len; rank++) {
        const sweep_row *row = ranking->pdata[rank];
        if (row->task_us <= CLOSE_TIME * best->task_us) {
            highest_us = fmax(highest_us, outlook_of(state, row->point)->estimate_us);
        }
    }
    return highest_us;
}

static hurdle present_hurdle(const search *state, estimate_filter filter)
{
    hurdle limits = {INFINITY, INFINITY};
    g_autoptr(GPtrArray) ranking = search_ranking(state);
    if (ranking->len == 0) {
        return limits;
    }
    const sweep_row *best = ranking->pdata[0];
    limits.bound_us = state->effort.is_thorough ? best->task_us : best->task_us / WORTHWHILE_GAIN;
    if (search_has_estimates(state)) {
        limits.estimate_us = FAIR_ESTIMATE * outlook_of(state, best->point)->estimate_us;
        if (filter == CLOSE_ESTIMATES) {
            limits.estimate_us = fmin(limits.estimate_us, CLOSE_ESTIMATE * highest_close_estimate_us(state, ranking));
        }
    }
    return limits;
}

static bool clears(const search *state, const outlook *said, hurdle limits)
{
    return fmax(said->bound_us, state->roofline_us) < limits.bound_us && said->estimate_us <= limits.estimate_us;
}

// A point that was given up is worth another run once the best has proved wrong.
static bool needs_run(const search *state, uint32_t point, double best_us)
{
    const sweep_row *row = record_row(state->work->record, point);
    return !row || (row->above_us > 0 && row->above_us < best_us);
}

static bool have_same_launch(const outlook *first, const outlook *second)
{
    return first->launch != 0 && first->launch == second->launch;
}

// Such points often differ only in a value that has no effect on this problem.
static bool look_alike(const outlook *first, const outlook *second)
{
    return first->estimate_us > 0 && first->estimate_us == second->estimate_us && first->bound_us == second->bound_us;
}

static bool is_like_any(const search *state, uint32_t point, const GArray *others,
                        bool (*are_alike)(const outlook *first, const outlook *second))
{
    for (guint i = 0; i < others->len; i++) {
        uint32_t other = g_array_index(others, uint32_t, i);
        if (other != point && are_alike(outlook_of(state, point), outlook_of(state, other))) {
            return true;
        }
    }
    return false;
}

static GArray *list_tried(const search *state)
{
    GArray *points = point_list_create();
    GHashTableIter tried;
    g_hash_table_iter_init(&tried, state->tried);
    for (void *key = NULL; g_hash_table_iter_next(&tried, &key, NULL);) {
        uint32_t point = GPOINTER_TO_UINT(key);
        g_array_append_val(points, point);
    }
    return points;
}

static double promise_us(const search *state, const void *point)
{
    const outlook *said = outlook_of(state, *(const uint32_t *)point);
    return said->estimate_us > 0 ? said->estimate_us : said->bound_us;
}

static int most_promising_first(const void *first, const void *second, void *state)
{
    double a = promise_us(state, first);
    double b = promise_us(state, second);
    return (a > b) - (a < b);
}

// Points that look like an earlier one go last or not at all, so that few runs are spent on ties.
void search_shortlist(const search *state, GArray *points, estimate_filter filter, size_t limit)
{
    hurdle limits = present_hurdle(state, filter);
    double best_us = search_best_us(state);
    g_array_sort_with_data(points, most_promising_first, (void *)state);
    g_autoptr(GArray) earlier = list_tried(state);
    g_autoptr(GArray) alike = point_list_create();
    guint kept_count = 0;
    for (guint i = 0; i < points->len; i++) {
        uint32_t point = g_array_index(points, uint32_t, i);
        bool is_done = was_tried(state, point) && !needs_run(state, point, best_us);
        if (is_done || !clears(state, outlook_of(state, point), limits)) {
            continue;
        }
        if (!was_tried(state, point) && is_like_any(state, point, earlier, have_same_launch)) {
            continue;
        }
        if (is_like_any(state, point, earlier, look_alike)) {
            g_array_append_val(alike, point);
        } else {
            g_array_index(points, uint32_t, kept_count++) = point;
        }
        g_array_append_val(earlier, point);
    }
    g_array_set_size(points, kept_count);
    if (filter == ANY_FAIR_ESTIMATE) {
        g_array_append_vals(points, alike->data, alike->len);
    }
    g_array_set_size(points, MIN(points->len, limit));
}

// --- Runs ---

static void run_batch(search *state, const GArray *points, pace_limits limits)
{
    double best_us = search_best_us(state);
    g_autoptr(GArray) due = point_list_create();
    for (guint i = 0; i < points->len; i++) {
        uint32_t point = g_array_index(points, uint32_t, i);
        g_hash_table_add(state->tried, GUINT_TO_POINTER(point));
        if (needs_run(state, point, best_us)) {
            g_array_append_val(due, point);
        }
    }
    if (due->len > 0 && !exploration_run(state->work, (const uint32_t *)due->data, due->len, limits)) {
        state->stopped = true;
    }
    for (guint i = 0; i < points->len; i++) {
        bool has_ended = row_is_usable(record_row(state->work->record, g_array_index(points, uint32_t, i)));
        state->fruitless_runs += has_ended ? state->effort.whole_run_weight : 1;
    }
    if (search_best_us(state) * NOTABLE_GAIN < state->gained_us) {
        state->gained_us = search_best_us(state);
        state->fruitless_runs = 0;
    }
}

void search_run_all(search *state, const GArray *points)
{
    if (learn_outlooks(state, points)) {
        run_batch(state, points, (pace_limits){0});
    }
}

// Where the work of a kernel is uneven, even the best run looked slower than it was. Others get as much room.
static pace_limits limits_to_beat(const search *state, const sweep_row *best)
{
    if (!best) {
        return (pace_limits){0};
    }
    pace_limits limits = {.task_us = GIVE_UP_FACTOR * best->task_us};
    if (state->effort.judges_pace) {
        limits.projected_us = fmax(best->task_us, best->projected_us);
        limits.flops = best->flops;
    }
    return limits;
}

size_t search_run_promising(search *state, const GArray *points, estimate_filter filter, size_t limit)
{
    size_t run_count = 0;
    while (run_count < limit && search_runs_left(state) > 0 && learn_outlooks(state, points)) {
        size_t most = MIN(MIN(limit - run_count, search_runs_left(state)), state->effort.batch_runs);
        g_autoptr(GArray) batch = g_array_copy((GArray *)points);
        search_shortlist(state, batch, filter, most);
        if (batch->len == 0) {
            break;
        }
        run_batch(state, batch, limits_to_beat(state, best_row(state)));
        run_count += batch->len;
    }
    return run_count;
}

void search_run_lowest_tie(search *state, int axis)
{
    const sweep_row *best = best_row(state);
    if (!best || search_runs_left(state) == 0) {
        return;
    }
    g_autoptr(GArray) lower = point_list_create();
    for (int position = 0; position < space_position(state->space, best->point, axis); position++) {
        point_list_offer(lower, state, space_move(state->space, best->point, axis, position));
    }
    g_array_set_size(lower, MIN(lower->len, MOST_POINTS_OF_AN_AXIS));
    if (!learn_outlooks(state, lower)) {
        return;
    }
    for (guint i = 0; i < lower->len; i++) {
        if (look_alike(outlook_of(state, g_array_index(lower, uint32_t, i)), outlook_of(state, best->point))) {
            g_autoptr(GArray) tie = g_array_append_vals(point_list_create(), &g_array_index(lower, uint32_t, i), 1);
            run_batch(state, tie, limits_to_beat(state, best));
            return;
        }
    }
}

void search_count_skipped(const search *state)
{
    sweep_record *record = state->work->record;
    hurdle limits = present_hurdle(state, CLOSE_ESTIMATES);
    GHashTableIter outlooks;
    g_hash_table_iter_init(&outlooks, state->outlooks);
    for (void *point = NULL, *value = NULL; g_hash_table_iter_next(&outlooks, &point, &value);) {
        const outlook *said = value;
        if (record_row(record, GPOINTER_TO_UINT(point))) {
            continue;
        }
        if (isinf(said->bound_us)) {
            record->unfit_count++;
        } else if (!clears(state, said, limits)) {
            record->outclassed_count++;
        }
    }
}
