// The one tiling that is best over all shapes, by their weights.
//
// The candidates are the best points of each shape's own tune. Until a candidate has run on a shape, it counts there as
// fast as that shape's winner. So the candidate with the lowest sum is the best once it has run on every shape, and
// most of the others never need to.
#include "sim/tune/shapes/shapes.h"
#include "sim/tune/stored.h"

#include <math.h>

enum { USUAL_CANDIDATES = 256, FEWEST_CANDIDATES_OF_A_SHAPE = 8 };

typedef struct {
    cJSON *tiling;
    double *task_us; // for each shape: NaN until it is known, and infinite where it is unusable
    double bound_us;
    bool is_sampled; // on some shape, only a sample of its values was compared
} candidate;

typedef struct {
    const aicsim_tuner *tuner;
    GPtrArray *shapes; // those that have a winner
    double *winner_us;
    GPtrArray *candidates;
    aicsim_worker *worker;
} shared_search;

static void candidate_destroy(void *item)
{
    candidate *doomed = item;
    cJSON_Delete(doomed->tiling);
    g_free(doomed->task_us);
    g_free(doomed);
}

// What the shape's own tune found, or NaN.
static double known_us(const shape *tuned, const cJSON *tiling)
{
    const sweep_record *record = sweep_record_of(tuned->tuned);
    uint32_t point = 0;
    for (int axis = 0; axis < record->space.axis_count; axis++) {
        const space_axis *values = &record->space.axes[axis];
        int position = axis_find(values, json_member(tiling, values->name));
        if (position < 0) {
            return NAN;
        }
        point = space_move(&record->space, point, axis, position);
    }
    const sweep_row *row = record_row(record, point);
    if (!row || row->above_us > 0) {
        return NAN;
    }
    return row_is_usable(row) ? row->task_us : INFINITY;
}

static void update_bound(const shared_search *search, candidate *tried)
{
    tried->bound_us = 0;
    for (guint i = 0; i < search->shapes->len; i++) {
        double task_us = isnan(tried->task_us[i]) ? search->winner_us[i] : tried->task_us[i];
        tried->bound_us += isinf(task_us) ? task_us : ((shape *)search->shapes->pdata[i])->weight * task_us;
    }
}

// Takes the tiling.
static void offer(shared_search *search, cJSON *tiling)
{
    for (guint i = 0; i < search->candidates->len; i++) {
        if (cJSON_Compare(((candidate *)search->candidates->pdata[i])->tiling, tiling, true)) {
            cJSON_Delete(tiling);
            return;
        }
    }
    candidate *made = g_new(candidate, 1);
    *made = (candidate){tiling, g_new(double, search->shapes->len), 0, false};
    for (guint i = 0; i < search->shapes->len; i++) {
        made->task_us[i] = known_us(search->shapes->pdata[i], tiling);
    }
    update_bound(search, made);
    g_ptr_array_add(search->candidates, made);
}

static void gather_candidates(shared_search *search)
{
    guint most = MAX(USUAL_CANDIDATES / search->shapes->len, FEWEST_CANDIDATES_OF_A_SHAPE);
    for (guint i = 0; i < search->shapes->len; i++) {
        const shape *tuned = search->shapes->pdata[i];
        const GPtrArray *ranking = sweep_ranking_of(tuned->tuned);
        for (guint rank = 0; rank < MIN(ranking->len, most) && row_is_usable(ranking->pdata[rank]); rank++) {
            offer(search, shape_tiling(tuned, ((sweep_row *)ranking->pdata[rank])->point));
        }
    }
}

static void run_on(shared_search *search, candidate *tried, guint position, trial_setup setup)
{
    g_autoptr(sweep_row) row = shape_try(search->shapes->pdata[position], tried->tiling, setup, search->worker);
    tried->is_sampled = tried->is_sampled || row->sampled_share > 0;
    tried->task_us[position] = row_is_usable(row) ? row->task_us : INFINITY;
    update_bound(search, tried);
}

// The heaviest shape on which it has not run, or -1.
static int next_shape(const shared_search *search, const candidate *tried)
{
    int next = -1;
    double heaviest_us = -1;
    for (guint i = 0; i < search->shapes->len; i++) {
        double weighted_us = ((shape *)search->shapes->pdata[i])->weight * search->winner_us[i];
        if (isnan(tried->task_us[i]) && weighted_us > heaviest_us) {
            next = (int)i;
            heaviest_us = weighted_us;
        }
    }
    return next;
}

static candidate *lowest_bound(const shared_search *search)
{
    candidate *lowest = search->candidates->pdata[0];
    for (guint i = 1; i < search->candidates->len; i++) {
        candidate *other = search->candidates->pdata[i];
        lowest = other->bound_us < lowest->bound_us ? other : lowest;
    }
    return lowest;
}

static bool is_sound_everywhere(shared_search *search, candidate *tried)
{
    for (guint i = 0; search->tuner->leader_count != 0 && i < search->shapes->len && isfinite(tried->bound_us); i++) {
        trial_setup timing = shape_timing_setup(search->shapes->pdata[i]);
        run_on(search, tried, i, trial_recheck_setup(timing, search->tuner->wants_full_check));
    }
    return isfinite(tried->bound_us);
}

static const candidate *find_best(shared_search *search)
{
    while (!*search->tuner->is_cancelled) {
        candidate *lowest = lowest_bound(search);
        if (isinf(lowest->bound_us)) {
            return NULL;
        }
        int next = next_shape(search, lowest);
        if (next >= 0) {
            run_on(search, lowest, (guint)next, shape_timing_setup(search->shapes->pdata[next]));
        } else if (is_sound_everywhere(search, lowest)) {
            return lowest;
        }
    }
    return NULL;
}

static void report_best(const shared_search *search, const candidate *best, cJSON *root)
{
    cJSON *shared = cJSON_AddObjectToObject(root, "shared");
    if (!best) {
        cJSON_AddStringToObject(shared, "reason", "none of the shapes' best tilings is usable on them all");
        return;
    }
    double own_us = 0;
    guint i = 0;
    for (cJSON *row = json_first(json_member(root, "rows")); row; row = row->next) {
        if (json_member(row, "task_us")) {
            cJSON_AddNumberToObject(row, "shared_us", best->task_us[i]);
            cJSON_AddNumberToObject(row, "shared_loss", best->task_us[i] / search->winner_us[i] - 1);
            own_us += json_number_in(row, "weight") * search->winner_us[i++];
        }
    }
    cJSON_AddItemToObject(shared, "tiling", cJSON_Duplicate(best->tiling, true));
    cJSON_AddBoolToObject(shared, "sampled", best->is_sampled);
    cJSON_AddNumberToObject(shared, "weighted_us", best->bound_us);
    cJSON_AddNumberToObject(shared, "loss", own_us > 0 ? best->bound_us / own_us - 1 : 0);
}

void shared_find(const aicsim_tuner *tuner, const GPtrArray *shapes, cJSON *root, aicsim_worker *worker)
{
    g_autoptr(GPtrArray) usable = g_ptr_array_new(), candidates = g_ptr_array_new_with_free_func(candidate_destroy);
    g_autofree double *winner_us = g_new(double, shapes->len);
    for (guint i = 0; i < shapes->len; i++) {
        const sweep_row *winner = shape_winner(shapes->pdata[i]);
        if (winner) {
            winner_us[usable->len] = winner->task_us;
            g_ptr_array_add(usable, shapes->pdata[i]);
        }
    }
    shared_search search = {tuner, usable, winner_us, candidates, worker};
    if (usable->len > 0) {
        gather_candidates(&search);
        report_best(&search, find_best(&search), root);
    }
}
