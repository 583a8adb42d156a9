// Every counter of a report, one row each. A new one needs its row, and the line of the clock that adds to it: its
// field, its sums, its place in report.json and its row in `aicsim diff` all come from here.
#pragma once

// Where report.json has a counter.
typedef enum {
    COUNTER_UNLISTED, // only other figures are made from it
    COUNTER_COUNT,    // a number under its key
    COUNTER_TRAFFIC,  // bytes and their rate, under its key in "traffic"
} counter_listing;

// The profiler's files have a row for each block. A block gets this share of its core's counter.
typedef enum { SHARED_BY_TIME, SHARED_BY_BYTES, SHARED_BY_FLOPS, SHARED_BY_VECTOR_TIME } counter_sharing;

// clang-format off

// Fields of `core_totals`. Their sums over all cores go in "explain", and `aicsim diff` compares those that are listed.
//      type      name                    listing           key                     sharing
#define CORE_COUNTERS(ROW)                                                                                 \
    ROW(uint64_t, l2_read_hit_bytes,      COUNTER_UNLISTED, NULL,                   SHARED_BY_BYTES)       \
    ROW(uint64_t, l2_read_miss_bytes,     COUNTER_UNLISTED, NULL,                   SHARED_BY_BYTES)       \
    ROW(uint64_t, l2_write_hit_bytes,     COUNTER_UNLISTED, NULL,                   SHARED_BY_BYTES)       \
    ROW(uint64_t, l2_write_miss_bytes,    COUNTER_UNLISTED, NULL,                   SHARED_BY_BYTES)       \
    ROW(uint64_t, hbm_read_bytes,         COUNTER_TRAFFIC,  "HBM_read",             SHARED_BY_BYTES)       \
    ROW(uint64_t, hbm_write_bytes,        COUNTER_TRAFFIC,  "HBM_write",            SHARED_BY_BYTES)       \
    ROW(uint64_t, flops,                  COUNTER_UNLISTED, NULL,                   SHARED_BY_FLOPS)       \
    /* The cube's or the vector unit's steps at their full rate. */                                        \
    ROW(double,   ideal_compute_cycles,   COUNTER_UNLISTED, NULL,                   SHARED_BY_FLOPS)       \
    ROW(double,   cross_core_wait_cycles, COUNTER_UNLISTED, NULL,                   SHARED_BY_TIME)        \
    ROW(double,   bank_conflict_cycles,   COUNTER_COUNT,    "bank_conflict_cycles", SHARED_BY_VECTOR_TIME)

// Fields of `site_totals`. Their sums over each line of the source go in "explain.lines".
#define SITE_COUNTERS(ROW)                                                                                 \
    /* Of vector instructions. */                                                                          \
    ROW(uint64_t, repeats,              COUNTER_UNLISTED, NULL)                                            \
    ROW(double,   bank_conflict_cycles, COUNTER_COUNT,    "bank_conflict_cycles")                          \
    /* Of GM transfers: contiguous runs, and those that use part of a 128-byte sector. */                  \
    ROW(uint64_t, bursts,               COUNTER_COUNT,    "bursts")                                        \
    ROW(uint64_t, ragged_bursts,        COUNTER_COUNT,    "unaligned_bursts")

// clang-format on

#define COUNTER_FIELD(type, name, ...) type name;
