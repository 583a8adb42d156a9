// The scalar units' data caches. They write back whole 64-byte lines, and are coherent neither with copies nor with
// each other. When a line is evicted is not documented, so one may stay from its first access until it is flushed.
#pragma once

#include "sim/check/gm_history.h"

typedef struct scalar_cache scalar_cache;

scalar_cache *scalar_cache_create(const checker_setup *setup, const gm_history *history, const signal_table *signals);
void scalar_cache_destroy(scalar_cache *cache);

// Any access to GM, by the scalar code or by a copy.
void scalar_cache_access(scalar_cache *cache, const viewpoint *view, const touch *access);
// `line` is NULL for the whole cache.
void scalar_cache_flush(scalar_cache *cache, const memory_access *by, const isa_operand *line);
void scalar_cache_end_block(scalar_cache *cache, const memory_access *end, uint64_t last_wait_sequence);
// After the launch: stores that another core polled, and that only the end of the kernel flushed.
void scalar_cache_report_late_signals(const scalar_cache *cache);
