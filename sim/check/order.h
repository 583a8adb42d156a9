// Happens-before on one core: what each pipe knows to be over, through flags, barriers, unit flags and the scalar unit.
#pragma once

#include "sim/check/tokens.h"

// What one instruction knows when it starts.
typedef struct {
    const knowledge *local;  // a lane for each of its own core's
    const knowledge *remote; // LANE_COUNT lanes for each core of the launch; NULL before the first cross-core wait
    const isa_core_id *cores;
    memory_access self;
    uint64_t last_sync; // later accesses of one lane of this core are all alike to any other instruction
} viewpoint;

typedef struct {
    knowledge known;
    uint64_t inherited_version; // of the scalar unit's knowledge
    uint64_t deferred_count;
    uint64_t next_sequence; // no deferred instruction of the pipe is below this
} pipe_order;

typedef struct {
    sync_table *syncs;
    token_pool tokens;
    pipe_order pipes[ISA_PIPE_COUNT];
    // Only the scalar unit waits for other cores, so the pipes know of them just what it knew when it issued their
    // work.
    knowledge remote;
    bool has_remote;
    knowledge released_remote; // of the deferred instruction that is running
    uint64_t scalar_version;
    GQueue past;                   // what the scalar unit knew when it issued instructions that are still deferred
    uint64_t work_end[LANE_COUNT]; // one past the lane's last access
    uint64_t issued, deferred_count, last_sync;
    token_queue flags[ISA_PIPE_COUNT][ISA_PIPE_COUNT][ISA_EVENT_IDS];
    token_queue filled_blocks, drained_blocks; // unit flags
    // Once a tensor call has run: the latest vector barrier, and the pipe's `work_end` at it and at the latest V to S
    // flag.
    bool is_auto_synced;
    source_sync *vector_barrier;
    uint64_t barred_vector_end, awaited_vector_end;
    source_sync *own_barrier;     // the kernel's latest on the vector pipe
    bool follows_high_level_call; // one has run since
} core_order;

void order_init(core_order *order, sync_table *syncs, int core_count);
void order_finish(core_order *order);
void order_begin_block(core_order *order);

void order_defer(core_order *order, uint64_t sequence, isa_pipe pipe);
// Every instruction passes through here. The lane of `view->self` must be its pipe.
void order_start(core_order *order, viewpoint *view);
// Flags and barriers within the core.
void order_sync(core_order *order, const viewpoint *view, const isa_instruction *instruction);
// For an mmad or a fixpipe with a unit flag, before its accesses are judged.
void order_unit_flag(core_order *order, const viewpoint *view, isa_unit_handover unit);
void order_clear_unit_flags(core_order *order);

// What a cross-core flag, or a store that is polled, tells other cores at this point. The token is one of `pool`.
token *order_tell_by_arrival(core_order *order, const viewpoint *view, source_sync *sync, token_pool *pool);
token *order_tell_by_store(core_order *order, const viewpoint *view, const memory_access *store, token_pool *pool);
// The scalar unit learns what another core has told.
void order_learn(core_order *order, const viewpoint *view, const token *carried);

// Whether `earlier` is over when the instruction starts. `follows` also marks the syncs that this needs.
bool viewpoint_knows(const viewpoint *view, const memory_access *earlier);
bool viewpoint_follows(const viewpoint *view, const memory_access *earlier);
