#include "sim/check/excuses.h"

// A sync that stands where the vendor's compiler would insert one is sound practice, even if something else would
// have ordered the same work: any flag of the scalar unit, and a vector barrier beside a wait for the vector pipe.
void excuse_if_automatic(sync_excuses *excuses, const isa_instruction *instruction, source_sync *sync,
                         uint64_t vector_end)
{
    const isa_sync *flag = &instruction->sync;
    if (instruction->kind == ISA_SET_FLAG && (flag->source == ISA_PIPE_S || flag->target == ISA_PIPE_S)) {
        sync_keep(sync);
        if (flag->source == ISA_PIPE_V) {
            excuses->awaited_vector_end = vector_end;
        }
    } else if (instruction->kind == ISA_BARRIER && instruction->pipe == ISA_PIPE_V) {
        excuses->vector_barrier = sync;
        excuses->barred_vector_end = vector_end;
    }
    if (excuses->awaited_vector_end == vector_end && excuses->barred_vector_end == vector_end) {
        sync_keep(excuses->vector_barrier);
    }
}

// The syncs inside a high-level call are ours, and a card's call may have none at its start or its end. So they never
// make the kernel's own syncs around the call needless.
void excuse_around_high_level_call(sync_excuses *excuses, const isa_instruction *instruction, source_sync *sync)
{
    if (sync->in_high_level_call) {
        sync_keep(excuses->own_barrier);
        excuses->follows_high_level_call = true;
        return;
    }
    bool is_vector = instruction->pipe == ISA_PIPE_V;
    bool is_barrier = instruction->kind == ISA_BARRIER_ALL || (instruction->kind == ISA_BARRIER && is_vector);
    if (excuses->follows_high_level_call && (is_barrier || (instruction->kind == ISA_SET_FLAG && is_vector))) {
        sync_keep(sync);
    }
    if (is_barrier) {
        excuses->own_barrier = sync;
        excuses->follows_high_level_call = false;
    }
}
