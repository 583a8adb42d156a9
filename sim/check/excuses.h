// Syncs that are never called needless, although something else may order the same work.
#pragma once

#include "sim/check/syncs.h"

// Of one core. All zero at first.
typedef struct {
    bool is_auto_synced; // a tensor call has run
    // Since then: the latest vector barrier, and where the vector pipe's work ended at it and at the latest V to S
    // flag.
    source_sync *vector_barrier;
    uint64_t barred_vector_end, awaited_vector_end;
    source_sync *own_barrier;     // the kernel's latest on the vector pipe
    bool follows_high_level_call; // one has run since
} sync_excuses;

void excuse_if_automatic(sync_excuses *excuses, const isa_instruction *instruction, source_sync *sync,
                         uint64_t vector_end);
void excuse_around_high_level_call(sync_excuses *excuses, const isa_instruction *instruction, source_sync *sync);

// For each flag and barrier within the core. `sync` may be NULL. `vector_end` is one past the vector pipe's last
// access.
static inline void excuses_apply(sync_excuses *excuses, const isa_instruction *instruction, source_sync *sync,
                                 uint64_t vector_end)
{
    bool is_barrier = instruction->kind == ISA_BARRIER || instruction->kind == ISA_BARRIER_ALL;
    if (sync != NULL && (is_barrier || sync->in_high_level_call || excuses->follows_high_level_call)) {
        excuse_around_high_level_call(excuses, instruction, sync);
    }
    if (excuses->is_auto_synced) {
        excuse_if_automatic(excuses, instruction, sync, vector_end);
    }
}
