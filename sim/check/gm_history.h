// The accesses to GM that a later one could race with, kept once for each distinct box.
// A tensor that nobody has written costs its readers one hash look-up at most. It is indexed by address at its first
// write.
#pragma once

#include "sim/check/order.h"
#include "sim/check/races.h"

typedef struct gm_history gm_history;

gm_history *gm_history_create(const checker_setup *setup);
void gm_history_destroy(gm_history *history);

// Also notes copies from two cores into one 32-byte block.
void gm_history_check(gm_history *history, const viewpoint *view, const touch *access, race_set *races);
// After every access of the instruction has been checked and its races reported.
void gm_history_add(gm_history *history, const viewpoint *view, const touch *access);

// Visits the writes that have a byte in the range, and may visit some that only lie near it.
typedef void (*gm_write_visitor)(const memory_access *by, const byte_box *box, void *context);
void gm_history_visit_writes(const gm_history *history, int tensor, byte_range bytes, gm_write_visitor visit,
                             void *context);
bool gm_history_last_write(const gm_history *history, int tensor, uint64_t address, touch *last);
