// The reads, or the writes, of one strand in one on-chip memory, in order. Those that newer ones hide are dropped.
#pragma once

#include "sim/check/access.h"

// Empty when all zero, or once `count` is set to zero.
typedef struct {
    touch *touches;    // oldest first
    byte_range *hulls; // of each group of touches, to pass over long unordered stretches
    uint32_t count, capacity;
    uint64_t newest_sequence;
} access_log;

void access_log_finish(access_log *log);
void access_log_add(access_log *log, const touch *access);
// The newest access that overlaps the box and has a sequence of at least `floor`, or NULL. Valid until the log changes.
touch *access_log_newest_overlap(const access_log *log, uint64_t floor, const byte_box *box);
