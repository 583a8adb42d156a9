// Which lines a hashed, set-associative LRU cache still holds, without keeping its sets.
//
// A line is evicted once its set has seen as many other lines as it has ways. After n distinct lines in all, that count
// is Poisson with a mean of ways * n / capacity. So lines are grouped into eras by their last use, each era knows the
// share of its lines that survive, and a hash of a line's number says whether it is one of them.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// An era older than this counts as evicted.
enum { KEPT_ERAS = 4096 };
enum { SURVIVAL_STEPS_PER_CAPACITY = 64, SURVIVAL_STEPS = 2 * SURVIVAL_STEPS_PER_CAPACITY };

typedef struct {
    int32_t lines, dirty_sectors; // last used in this era, evicted or not
    float surviving;              // the share of them
} eviction_era;

typedef struct {
    eviction_era eras[KEPT_ERAS];
    uint32_t now, oldest;                         // era numbers, from 1
    uint32_t standing[KEPT_ERAS], standing_count; // the earlier eras that may still have lines, oldest first
    float survival[SURVIVAL_STEPS + 1];           // by the lines used since
    double capacity_lines;
    double owed_sectors, owed_per_line; // dirty, evicted and not yet written back
} eviction_state;

void eviction_init(eviction_state *state, uint64_t capacity_lines, int ways);
// After each transfer, with the count of lines that it brought into the present era. Returns the sectors to write back.
uint64_t eviction_settle(eviction_state *state, uint64_t renewed_lines);

static inline float eviction_surviving(const eviction_state *state, uint32_t era)
{
    return era < state->oldest ? 0 : state->eras[era % KEPT_ERAS].surviving;
}

static inline bool eviction_keeps(float surviving, uint64_t line_number)
{
    // Multiples of the golden ratio spread evenly, so each stretch of a tensor loses its share.
    return (float)(int32_t)(line_number * UINT64_C(0x9E3779B97F4A7C15) >> 40) * 0x1p-24F < surviving;
}

static inline void eviction_count(eviction_state *state, uint32_t era, int lines, int dirty_sectors)
{
    if (era >= state->oldest) {
        state->eras[era % KEPT_ERAS].lines += lines;
        state->eras[era % KEPT_ERAS].dirty_sectors += dirty_sectors;
    }
}
