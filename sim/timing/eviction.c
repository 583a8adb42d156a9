#include "sim/timing/eviction.h"

#include <math.h>

enum { WAYS = 24, ERAS_PER_CAPACITY = 64 };

static const double negligible_share = 1e-4;

void eviction_init(eviction_state *state, uint64_t capacity_lines)
{
    *state = (eviction_state){.now = 1, .oldest = 1, .capacity_lines = fmax(1, (double)capacity_lines)};
    state->eras[1].surviving = 1;
}

static double surviving_share(double capacities_used)
{
    if (capacities_used < 0.4) {
        return 1;
    }
    double mean = WAYS * capacities_used;
    double term = exp(-mean), share = term;
    for (int others = 1; others < WAYS; others++) {
        term *= mean / others;
        share += term;
    }
    return share < negligible_share ? 0 : share;
}

static void end_era(eviction_state *state)
{
    double younger_lines = 0;
    uint32_t oldest = state->now + 1;
    for (uint32_t number = state->now; number >= state->oldest; number--) {
        eviction_era *era = &state->eras[number % KEPT_ERAS];
        if (era->lines == 0) {
            continue;
        }
        bool is_forgotten = state->now - number == KEPT_ERAS - 1;
        double share = is_forgotten ? 0 : surviving_share((younger_lines + era->lines) / state->capacity_lines);
        if (share < era->surviving) {
            state->owed_sectors += era->dirty_sectors * (era->surviving - share);
            era->surviving = (float)share;
        }
        oldest = share > 0 ? number : oldest;
        younger_lines += era->lines;
    }
    state->oldest = oldest;
    state->eras[++state->now % KEPT_ERAS] = (eviction_era){.surviving = 1};
    state->owed_per_line = state->owed_sectors * ERAS_PER_CAPACITY / state->capacity_lines;
}

uint64_t eviction_settle(eviction_state *state, uint64_t renewed_lines)
{
    double owed_before = state->owed_sectors;
    state->owed_sectors = fmax(0, owed_before - state->owed_per_line * (double)renewed_lines);
    uint64_t written_sectors = (uint64_t)owed_before - (uint64_t)state->owed_sectors;
    if (state->eras[state->now % KEPT_ERAS].lines * (double)ERAS_PER_CAPACITY >= state->capacity_lines) {
        end_era(state);
    }
    return written_sectors;
}
