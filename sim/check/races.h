// Chooses, among the accesses that one races with, the one to report, and words the finding and its fix.
#pragma once

#include "sim/check/signals.h"

// Why the race may do no harm after all.
typedef enum { DISPUTE_NONE, DISPUTE_LONG_VECTOR, DISPUTE_AUTO_SYNC, DISPUTE_ONE_FILL } race_dispute;

typedef struct {
    const touch *later;
    memory_access *earlier;
    const byte_box *earlier_box;
    race_dispute dispute;
} race;

// For each strand the latest of the gravest, since ordering that one orders the rest. Only `strands` needs clearing.
typedef struct {
    unsigned strands;
    race worst[STRAND_COUNT];
} race_set;

void race_offer(race_set *races, const viewpoint *view, const touch *later, memory_access *earlier,
                const byte_box *earlier_box);

// Bytes that a core polls are meant to be read and written at once, but that shows only when it polls them. So in a
// kernel that may poll, small races between cores are kept as suspects until the launch is over.
typedef struct {
    touch later, earlier;
} suspect_race;

void races_report(const checker_setup *setup, const race_set *races, const signal_table *signals, GArray *suspects);
void races_report_suspects(const checker_setup *setup, const signal_table *signals, const GArray *suspects);
