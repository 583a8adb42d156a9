// A search of a space, as its parts share it: search.c decides what to try next, survey.c and neighbours.c name points,
// and candidates.c runs those that could win.
//
// A search goes only by the points that it has tried itself, and a stored row merely saves it a run. So one that is
// resumed takes the same path as one that was never stopped. Nothing depends on how many runs go on at once.
#pragma once

#include "sim/tune/exploration.h"

enum { MOST_POINTS_OF_AN_AXIS = 24 }; // that are looked at in one go

typedef struct {
    size_t max_runs;
    size_t batch_runs;       // that start before their results are looked at
    size_t survey_runs;      // at most
    size_t patience;         // the runs without a gain that end a search among neighbours
    size_t whole_run_weight; // of those, what one counts for if it is not given up
    bool is_thorough;        // it looks for the smallest gain, and trusts estimates less
    bool judges_pace;        // a run is given up as soon as its pace is too slow to win
} search_effort;

typedef struct {
    exploration *work;
    const sweep_space *space;
    search_effort effort;
    int long_axes[2]; // the longest, and the next or the same
    bool is_numeric[MAX_AXES];

    GHashTable *outlooks;  // by point: what the host step says of it
    GHashTable *tried;     // a set of points
    GArray *surveyed;      // the most promising points of the survey
    double roofline_us;    // the lowest that a run has had, once the survey is over; or 0
    double gained_us;      // the best time after the last gain
    size_t fruitless_runs; // since then
    size_t stage_patience; // the present stage ends after so many
    bool stopped;          // by an error or an interrupt
} search;

static inline int search_axis_length(const search *state, int axis)
{
    return (int)state->space->axes[axis].values->len;
}

// --- neighbours.c ---

typedef enum {
    ONE_STEP,    // along one axis
    OTHER_SIZES, // the two longest axes as a point of the survey has them
    TWO_STEPS,   // one along each of two axes
    WHOLE_AXES,  // any value of one axis
} neighbourhood;

GArray *point_list_create(void);
// Adds the point, unless it is in the list or belongs to another shard.
void point_list_offer(GArray *points, const search *state, uint32_t point);
GArray *neighbours_of(const search *state, uint32_t centre, neighbourhood kind);

// --- candidates.c ---

// How far above that of the best point an estimate may lie.
typedef enum {
    ANY_FAIR_ESTIMATE,
    CLOSE_ESTIMATES, // and none that an earlier point has had
} estimate_filter;

// The usable rows of the points that were tried, fastest first, but one for each time.
GPtrArray *search_ranking(const search *state);
double search_best_us(const search *state); // or infinity
size_t search_runs_left(const search *state);
bool search_has_estimates(const search *state);
// Of point_preview. Empty if the search has stopped.
GArray *search_preview(search *state, const GArray *points, uint32_t open_axes);
// Lets a preview speak for its point until the host step is asked about that very point.
void search_note_preview(search *state, const point_preview *preview);
// Keeps at most `limit` of the points, which all have an outlook: those that could win, the most promising first.
void search_shortlist(const search *state, GArray *points, estimate_filter filter, size_t limit);
// Runs them to their ends, whatever the host step says.
void search_run_all(search *state, const GArray *points);
// Runs up to `limit` of those that could win, the most promising first. Gives how many.
size_t search_run_promising(search *state, const GArray *points, estimate_filter filter, size_t limit);
// Runs the lowest value of the axis that looks as if it ties with the best point.
void search_run_lowest_tie(search *state, int axis);
// Counts in the record the points that the host step has refused or ruled out.
void search_count_skipped(const search *state);

// --- survey.c ---

// Runs a sample of the whole space.
void survey_space(search *state);
GArray *survey_scatter(const search *state, guint32 seed, guint count);
