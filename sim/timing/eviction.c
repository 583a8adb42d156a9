#include "sim/timing/eviction.h"

#include <glib.h>
#include <math.h>
#include <string.h>

enum { ERAS_PER_CAPACITY = 64 };

static const double negligible_share = 1e-3;

static double poisson_below_ways(double mean, int ways)
{
    double term = exp(-mean), share = term;
    for (int others = 1; others < ways; others++) {
        term *= mean / others;
        share += term;
    }
    if (share < negligible_share) {
        return 0;
    }
    return share > 1 - negligible_share ? 1 : share;
}

void eviction_init(eviction_state *state, uint64_t capacity_lines, int ways)
{
    *state = (eviction_state){.now = 1, .oldest = 1, .capacity_lines = fmax(1, (double)capacity_lines)};
    state->eras[1].surviving = 1;
    for (int step = 0; step <= SURVIVAL_STEPS; step++) {
        state->survival[step] = (float)poisson_below_ways((double)ways * step / SURVIVAL_STEPS_PER_CAPACITY, ways);
    }
}

static float surviving_share(const eviction_state *state, double used_lines)
{
    double step = used_lines * SURVIVAL_STEPS_PER_CAPACITY / state->capacity_lines;
    if (step >= SURVIVAL_STEPS) {
        return 0;
    }
    const float *below = &state->survival[(int)step];
    return below[0] + (below[1] - below[0]) * (float)(step - (int)step);
}

static void end_era(eviction_state *state)
{
    uint32_t *standing = state->standing, end = state->standing_count + 1, first = end;
    standing[state->standing_count] = state->now;
    double younger_lines = 0;
    for (uint32_t i = end; i-- > 0;) {
        eviction_era *era = &state->eras[standing[i] % KEPT_ERAS];
        bool is_forgotten = state->now - standing[i] == KEPT_ERAS - 1;
        younger_lines += era->lines;
        float share = is_forgotten ? 0 : surviving_share(state, younger_lines);
        if (share < era->surviving) {
            state->owed_sectors += (double)era->dirty_sectors * (era->surviving - share);
            era->surviving = share;
        }
        if (era->lines > 0 && share > 0) {
            standing[--first] = standing[i];
        }
    }
    state->standing_count = end - first;
    memmove(standing, standing + first, state->standing_count * sizeof *standing);
    state->eras[++state->now % KEPT_ERAS] = (eviction_era){.surviving = 1};
    state->oldest = state->standing_count > 0 ? standing[0] : state->now;
    state->owed_per_line = state->owed_sectors * ERAS_PER_CAPACITY / state->capacity_lines;
}

uint64_t eviction_settle(eviction_state *state, uint64_t renewed_lines)
{
    double owed_before = state->owed_sectors;
    state->owed_sectors = owed_before - MIN(owed_before, state->owed_per_line * (double)renewed_lines);
    uint64_t written_sectors = (uint64_t)owed_before - (uint64_t)state->owed_sectors;
    if (state->eras[state->now % KEPT_ERAS].lines * (double)ERAS_PER_CAPACITY >= state->capacity_lines) {
        end_era(state);
    }
    return written_sectors;
}
