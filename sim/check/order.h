// Happens-before on one core: what each pipe knows to be over, through flags, barriers, unit flags and the scalar unit.
#pragma once

#include "sim/check/excuses.h"
#include "sim/check/tokens.h"

// What one instruction knows when it starts.
typedef struct {
    const knowledge *local;  // a strand for each of its own core's
    const knowledge *remote; // STRAND_COUNT strands for each core of the launch; NULL before the first cross-core wait
    const isa_core_id *cores;
    memory_access self;
    uint64_t last_sync; // later accesses of one strand of this core are all alike to any other instruction
} viewpoint;

typedef struct {
    uint64_t inherited_version; // of the scalar unit's knowledge
    knowledge known;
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
    GQueue past;                     // what the scalar unit knew when it issued instructions that are still deferred
    uint64_t work_end[STRAND_COUNT]; // one past the strand's last access
    uint64_t issued, deferred_count, last_sync;
    sync_excuses excuses;
    token_queue filled_blocks, drained_blocks; // unit flags
    uint64_t set_flag_count;                   // that no wait has taken yet
    token_queue flags[ISA_PIPE_COUNT][ISA_PIPE_COUNT][ISA_EVENT_IDS];
} core_order;

void order_init(core_order *order, sync_table *syncs, int core_count);
void order_finish(core_order *order);
void order_begin_block(core_order *order);

void order_defer(core_order *order, uint64_t sequence, isa_pipe pipe);
void order_start_deferred(core_order *order, viewpoint *view);

// A pipe knows all that the scalar unit knew when it issued the pipe's instruction.
static inline void pipe_inherit(pipe_order *pipe, const knowledge *scalar, uint64_t version)
{
    if (pipe->inherited_version < version) {
        pipe->inherited_version = version;
        knowledge_join(&pipe->known, scalar, NULL);
    }
}

// Every instruction passes through here. It fills in the rest of the view from `self`, whose strand must be its pipe.
static inline void order_start(core_order *order, viewpoint *view)
{
    pipe_order *pipe = &order->pipes[view->self.strand];
    view->local = &pipe->known;
    view->remote = order->has_remote ? &order->remote : NULL;
    view->last_sync = order->last_sync;
    if (view->self.sequence < order->issued) {
        order_start_deferred(order, view);
        return;
    }
    order->issued = view->self.sequence + 1;
    pipe_inherit(pipe, &order->pipes[ISA_PIPE_S].known, order->scalar_version);
}

// Flags and barriers within the core.
void order_set_flag(core_order *order, const viewpoint *view, const isa_instruction *instruction);
void order_wait_flag(core_order *order, const viewpoint *view, const isa_instruction *instruction);
void order_pipe_barrier(core_order *order, const viewpoint *view, const isa_instruction *instruction);
void order_full_barrier(core_order *order, const viewpoint *view, const isa_instruction *instruction);
void order_data_barrier(core_order *order, const viewpoint *view);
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
