// What the verdict and the rules of advice share. Each rule quotes the figure of this run that set it off, and
// estimates the time at stake, by which the advice is ranked and the trifles are dropped.
#pragma once

#include "sim/report/explanation.h"

// The vendor's profiler calls a kernel bound by a roof or a pipe from this share on.
#define BOUND_SHARE 0.8
// Of the task's time. Advice with less at stake is dropped.
#define LEAST_STAKE_SHARE 0.03

static inline double percent(double part, double whole)
{
    return 100 * share_of(part, whole);
}

static inline double roof_cycles(const explanation *explained)
{
    return explained->roof_cycles[explained->roof];
}

static inline bool launch_dominates(const explanation *explained)
{
    return explained->launch_cycles > explained->task_cycles / 2;
}

// verdict.c
void give_verdict(explanation *explained);
// What the core with the most blocks spends between them.
double restart_cycles(const explanation *explained);

// advice.c
void advise(explanation *explained, const char *kind, double stake_cycles, const char *format, ...) G_GNUC_PRINTF(4, 5);
// As much of `cycles` as a change to the schedule can gain, which is at most the distance to the roof.
double within_reach(const explanation *explained, double cycles);

// advice_memory.c
void advise_on_memory(explanation *explained);
