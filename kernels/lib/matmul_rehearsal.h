// For the planner's estimate: plays the K steps of one core on paper, with a time for each pipe and buffer in place of
// instructions. Sums and maxima of busy times miss most stalls, which come from the order in which the pipes meet.
#ifndef AICSIM_LIB_MATMUL_REHEARSAL_H
#define AICSIM_LIB_MATMUL_REHEARSAL_H

#include "lib/integers.h"

enum { MATMUL_MOST_STEPS_AHEAD = 16 };

static inline double larger(double a, double b)
{
    return a > b ? a : b;
}

static inline double smaller(double a, double b)
{
    return a < b ? a : b;
}

// One load into L1. Times here are cycles.
typedef struct {
    int32_t steps, slots; // the K steps that it serves, and the buffers that take turns: 0 if the operand never loads
    double issue, occupancy, duration;
} MatmulPanelCost;

typedef struct {
    MatmulPanelCost panels[2]; // of A, then of B
    int64_t steps;
    int32_t l0_slots;
    int32_t steps_ahead; // how far the scalar unit gets before MTE1's queue is full
    double block_issue, step_issue;
    double to_l0, to_l0_latency, cube, cube_latency;
    double store_wait; // of the cube, for the block before to leave L0C
} MatmulBlockCost;

// When each of them is next free.
typedef struct {
    double scalar, mte2, mte1, cube;
    double l1[2][2], l0[2];
    double queue[MATMUL_MOST_STEPS_AHEAD];
    int32_t l1_slot[2], l0_slot, queue_slot;
} MatmulRehearsal;

// Gives the time at which the panel is there.
static inline double matmul_rehearse_load(MatmulRehearsal *core, const MatmulPanelCost *panel, int side)
{
    int32_t *slot = &core->l1_slot[side];
    core->l1[side][*slot] = core->mte1;
    *slot = panel->slots - 1 - *slot;
    core->scalar += panel->issue;
    double start = larger(larger(core->scalar, core->mte2), core->l1[side][*slot]);
    core->mte2 = start + panel->occupancy;
    return start + panel->duration;
}

static inline void matmul_rehearse_step(MatmulRehearsal *core, const MatmulBlockCost *cost, double loaded)
{
    core->scalar += cost->step_issue;
    double start = larger(larger(core->scalar, loaded), larger(core->mte1, core->l0[core->l0_slot]));
    core->mte1 = start + cost->to_l0;
    core->cube = larger(core->cube, core->mte1 + cost->to_l0_latency) + cost->cube;
    core->l0[core->l0_slot] = core->cube + cost->cube_latency;
    core->l0_slot = cost->l0_slots - 1 - core->l0_slot;
    core->queue[core->queue_slot] = start;
    core->queue_slot = core->queue_slot + 1 == cost->steps_ahead ? 0 : core->queue_slot + 1;
    core->scalar = larger(core->scalar, core->queue[core->queue_slot]);
}

// Gives how much later the cube is done than before. A long block is played only until its rhythm shows.
static inline double matmul_rehearse_block(MatmulRehearsal *core, const MatmulBlockCost *cost)
{
    int64_t beat = 8, next_load[2] = {0, 0};
    for (int side = 0; side < 2; side++) {
        beat = cost->panels[side].steps < cost->steps ? max_of(beat, cost->panels[side].steps) : beat;
    }
    int64_t played = min_of(cost->steps, 2 * beat);
    double begin = core->cube, last_beat = begin;
    core->scalar += cost->block_issue;
    core->cube += cost->store_wait;
    for (int64_t step = 0; step < played; step++) {
        double loaded = 0;
        for (int side = 0; side < 2; side++) {
            if (cost->panels[side].slots > 0 && step == next_load[side]) {
                loaded = larger(loaded, matmul_rehearse_load(core, &cost->panels[side], side));
                next_load[side] += cost->panels[side].steps;
            }
        }
        last_beat = step == beat ? core->cube : last_beat;
        matmul_rehearse_step(core, cost, loaded);
    }
    return core->cube - begin + (core->cube - last_beat) * (double)(cost->steps - played) / (double)beat;
}

#endif
