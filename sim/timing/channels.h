// The channels of HBM, which all cores share. Consecutive stretches of GM go to consecutive channels, so a column of a
// matrix whose pitch is a large power of two lies in few of them. Other reads spread evenly, and are not followed here.
#pragma once

#include "sim/timing/constants.h"
#include "sim/timing/l2.h"

typedef struct {
    uint64_t channels; // a bit for each; 0 unless they are too few for the whole rate of HBM
    double start_cycles, bytes_per_channel;
} crowded_read;

typedef struct {
    uint64_t count, stretch_bytes;
    double share, bytes_per_cycle; // of one channel
    double free_cycles[MAX_CHANNELS];
    crowded_read *coming; // each core's next read
    int core_count;
} hbm_channels;

void channels_init(hbm_channels *hbm, const timing_constants *constants, double peak_bytes_per_cycle, int core_count);
void channels_finish(hbm_channels *hbm);

// As soon as it is known when a core's next read starts.
void channels_announce(hbm_channels *hbm, int core, const gm_span *span, double start_cycles);
// When that read has had its turn, or 0 if it crowds no channel. Without other cores it would take `alone_cycles`.
double channels_serve(hbm_channels *hbm, int core, double fetched_bytes, double alone_cycles);
