// The contents of L2: lines of four sectors in hashed sets, LRU, write-back, and write-allocate with no fetch.
// It knows which transfer last read each line, but nothing of time.
#pragma once

#include "sim/diagnostics/regions.h"

enum { L2_LINE_BYTES = 512, L2_SECTOR_BYTES = 128 };

typedef struct l2_cache l2_cache;
typedef struct l2_tensor l2_tensor;

// Runs of GM bytes, as in an isa_box.
typedef struct {
    l2_tensor *tensor;
    uint64_t address, run_bytes;
    uint64_t stride_bytes[3];
    uint32_t count[3];
} gm_span;

typedef enum { L2_READ, L2_WRITE, L2_ATOMIC } l2_access;

// A request is a naturally aligned piece of 512, 256 or 128 bytes. One for part of a sector is ragged.
typedef struct {
    uint64_t sectors, requests, ragged_requests;
    uint64_t bursts, ragged_bursts;
    uint64_t missed_sectors, missed_requests;
    uint64_t hbm_read_sectors, hbm_write_sectors;
    uint64_t ragged_misses;              // lines that were fetched for a ragged request
    uint64_t shared_hits, shared_misses; // requests for lines that another core's read still has in flight
    double arrival_cycles;               // of the last line that an earlier read is still fetching
} l2_traffic;

l2_cache *l2_create(uint64_t capacity_bytes, int ways);
void l2_destroy(l2_cache *cache);

// A tensor of an earlier launch, at the same address and of the same size, keeps its lines.
l2_tensor *l2_open_tensor(l2_cache *cache, const region *tensor);
void l2_set_bypass(l2_tensor *tensor, bool bypasses);
// Forgets the reads in flight, because time starts again.
void l2_begin_launch(l2_cache *cache);

// Only saves the host's time: a transfer of this span will come soon.
void l2_expect(const gm_span *span);
l2_traffic l2_transfer(l2_cache *cache, const gm_span *spans, uint32_t span_count, l2_access access, int core,
                       double start_cycles);
// What a transfer asks of L2 if it moves each row by itself, although the rows are contiguous.
typedef struct {
    uint64_t rows, requests, ragged_requests;
    uint64_t straddling_rows; // that start within one line and end in another
} l2_row_cuts;

l2_row_cuts l2_cut_rows(const gm_span *span, uint64_t row_bytes);
// Says when the latest transfer, a read, ends, and when its lines are all in L2.
void l2_end_read(l2_cache *cache, double end_cycles, double arrival_cycles);
