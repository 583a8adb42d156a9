// The time of a transfer to or from GM. Three things bound it: the port of its pipe, the requests that its core can
// keep in flight, and the rates that it shares with other cores. Transfers must come in order of their start.
// It leaves out the position of a core on the chip, address translation and the timing of DRAM pages.
#pragma once

#include "sim/timing/channels.h"

// Serves transfers one after another.
typedef struct {
    double free_cycles;
    double load, load_cycles; // the recent share of time that it was busy, and when that was worked out
} shared_server;

typedef struct {
    const timing_constants *constants;
    l2_cache *l2;
    shared_server l2_server, hbm_server;
    hbm_channels channels;
    double l2_bytes_per_cycle, hbm_peak_bytes_per_cycle, cycles_per_ns;
    double atomic_bytes, crowded_cycles; // so far: written, and waited for channels of HBM
} memory_system;

// A core's requests in flight.
typedef struct {
    double reads_answered_cycles, writes_answered_cycles; // all those that it has made so far
    double backed_up_until_cycles, read_byte_cycles;      // of the latest read, if it had to wait for places
} request_window;

typedef struct {
    const gm_span *spans;
    uint32_t span_count;
    uint32_t nd_row_bytes; // if it converts its rows to or from NZ
    l2_access access;
    int core;
    isa_core_kind core_kind;
    request_window *window;
    shared_server *pair_port; // of a vector core
    double start_cycles;
    double least_cycles; // whatever its size
    double bytes_per_cycle;
    double latency_cycles; // with an idle L2 that holds every line
} gm_transfer;

typedef struct {
    double occupancy_cycles; // until its pipe can start the next
    double latency_cycles;   // from then to its end
    l2_traffic traffic;
} transfer_time;

void memory_init(memory_system *memory, const timing_constants *constants, l2_cache *l2, int core_count);
transfer_time memory_serve(memory_system *memory, const gm_transfer *transfer);
// What a miss in the scalar cache waits for. One line at a time is too little to load L2 or HBM.
double memory_scalar_miss_cycles(memory_system *memory, const gm_span *span, int core, double start_cycles);
