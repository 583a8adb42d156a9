#include "sim/check/order.h"

typedef struct {
    uint64_t until_sequence; // of the instruction that taught the scalar unit more
    uint64_t version;
    knowledge local, remote;
} past_knowledge;

static void past_destroy(gpointer pointer)
{
    past_knowledge *past = pointer;
    knowledge_finish(&past->local);
    knowledge_finish(&past->remote);
    g_free(past);
}

static knowledge *scalar_knowledge(core_order *order)
{
    return &order->pipes[ISA_PIPE_S].known;
}

void order_init(core_order *order, sync_table *syncs, int core_count)
{
    *order = (core_order){.syncs = syncs};
    token_pool_init(&order->tokens, STRAND_COUNT);
    knowledge_init(&order->remote, core_count * STRAND_COUNT);
    knowledge_init(&order->released_remote, core_count * STRAND_COUNT);
    for (int pipe = 0; pipe < ISA_PIPE_COUNT; pipe++) {
        knowledge_init(&order->pipes[pipe].known, STRAND_COUNT);
    }
}

void order_finish(core_order *order)
{
    token_pool_finish(&order->tokens);
    knowledge_finish(&order->remote);
    knowledge_finish(&order->released_remote);
    for (int pipe = 0; pipe < ISA_PIPE_COUNT; pipe++) {
        knowledge_finish(&order->pipes[pipe].known);
    }
    g_queue_clear_full(&order->past, past_destroy);
}

void order_clear_unit_flags(core_order *order)
{
    token_release_all(&order->tokens, &order->filled_blocks);
    token_release_all(&order->tokens, &order->drained_blocks);
}

static void clear_flags(core_order *order)
{
    for (int source = 0; source < ISA_PIPE_COUNT; source++) {
        for (int target = 0; target < ISA_PIPE_COUNT; target++) {
            for (int id = 0; id < ISA_EVENT_IDS; id++) {
                token_release_all(&order->tokens, &order->flags[source][target][id]);
            }
        }
    }
    order->set_flag_count = 0;
}

void order_begin_block(core_order *order)
{
    for (int pipe = 0; pipe < ISA_PIPE_COUNT; pipe++) {
        knowledge_clear(&order->pipes[pipe].known);
    }
    if (order->set_flag_count > 0) {
        clear_flags(order);
    }
    order_clear_unit_flags(order);
    if (order->has_remote) {
        knowledge_clear(&order->remote);
        order->has_remote = false;
    }
    order->last_sync = order->issued;
}

void order_defer(core_order *order, uint64_t sequence, isa_pipe pipe)
{
    if (order->pipes[pipe].deferred_count++ == 0) {
        order->pipes[pipe].next_sequence = sequence;
    }
    order->deferred_count++;
    order->issued = sequence + 1;
    order->last_sync = sequence;
}

static void forget_unused_past(core_order *order)
{
    uint64_t oldest = UINT64_MAX;
    for (int pipe = 0; pipe < ISA_PIPE_COUNT; pipe++) {
        if (order->pipes[pipe].deferred_count > 0) {
            oldest = MIN(oldest, order->pipes[pipe].next_sequence);
        }
    }
    while (order->past.head != NULL && ((past_knowledge *)order->past.head->data)->until_sequence < oldest) {
        past_destroy(g_queue_pop_head(&order->past));
    }
}

// Call before the scalar unit learns anything.
static void advance_scalar(core_order *order, uint64_t sequence)
{
    if (order->deferred_count > 0) {
        forget_unused_past(order);
        past_knowledge *past = g_new(past_knowledge, 1);
        *past = (past_knowledge){.until_sequence = sequence, .version = order->scalar_version};
        knowledge_init(&past->local, STRAND_COUNT);
        knowledge_assign(&past->local, scalar_knowledge(order));
        knowledge_init(&past->remote, order->remote.width);
        knowledge_assign(&past->remote, &order->remote);
        g_queue_push_tail(&order->past, past);
    }
    order->pipes[ISA_PIPE_S].inherited_version = ++order->scalar_version;
}

// NULL if the scalar unit has learnt nothing since.
static const past_knowledge *past_at(const core_order *order, uint64_t sequence)
{
    for (const GList *link = order->past.head; link != NULL; link = link->next) {
        if (((const past_knowledge *)link->data)->until_sequence >= sequence) {
            return link->data;
        }
    }
    return NULL;
}

static const knowledge *remote_at(const core_order *order, uint64_t sequence)
{
    const past_knowledge *past = past_at(order, sequence);
    return past != NULL ? &past->remote : &order->remote;
}

// The flag that released a deferred instruction may have been issued after it, and after more cross-core waits.
static const knowledge *remote_on_release(core_order *order, const knowledge *local, uint64_t sequence)
{
    const knowledge *reached = remote_at(order, MAX(sequence, local->clock[STRAND_ISSUE]));
    if (local->doubt_count == 0 || reached == remote_at(order, sequence)) {
        return reached;
    }
    knowledge_assign(&order->released_remote, reached);
    for (int doubt = 0; doubt < local->doubt_count; doubt++) {
        knowledge_limit(&order->released_remote, local->without[doubt],
                        remote_at(order, MAX(sequence, knowledge_without(local, doubt, STRAND_ISSUE))));
    }
    return &order->released_remote;
}

void order_start_deferred(core_order *order, viewpoint *view)
{
    uint64_t sequence = view->self.sequence;
    pipe_order *pipe = &order->pipes[view->self.strand];
    pipe->deferred_count--;
    pipe->next_sequence = sequence + 1;
    order->deferred_count--;
    if (order->has_remote) {
        view->remote = remote_on_release(order, &pipe->known, sequence);
    }
    const past_knowledge *past = past_at(order, sequence);
    if (past != NULL) {
        pipe_inherit(pipe, &past->local, past->version);
    } else {
        pipe_inherit(pipe, scalar_knowledge(order), order->scalar_version);
    }
}

static inline void drain_pipe(const core_order *order, knowledge *known, isa_pipe pipe, source_sync *via)
{
    knowledge_raise(known, pipe, order->work_end[pipe], via);
    if (pipe == ISA_PIPE_FIX) {
        knowledge_raise(known, STRAND_FIX_READ, order->work_end[STRAND_FIX_READ], via);
    }
}

static inline token *start_token(core_order *order, const viewpoint *view, source_sync *sync)
{
    token *made = token_create(&order->tokens, view->local, sync);
    knowledge_raise(&made->known, STRAND_ISSUE, view->self.sequence, NULL);
    order->last_sync = order->issued - 1;
    return made;
}

static inline token *signal_from_pipe(core_order *order, const viewpoint *view, source_sync *sync)
{
    token *made = start_token(order, view, sync);
    drain_pipe(order, &made->known, access_pipe(&view->self), NULL);
    return made;
}

// Takes `local` over.
static token *tell_other_cores(core_order *order, const viewpoint *view, token *local, token_pool *pool)
{
    token *told = token_create(pool, view->remote != NULL ? view->remote : &order->remote, local->sync);
    told->sender = view->self;
    knowledge_join_part(&told->known, view->self.core * STRAND_COUNT, &local->known, 0, STRAND_COUNT, NULL);
    token_release(&order->tokens, local);
    return told;
}

token *order_tell_by_arrival(core_order *order, const viewpoint *view, source_sync *sync, token_pool *pool)
{
    return tell_other_cores(order, view, signal_from_pipe(order, view, sync), pool);
}

// Unlike an arrival, a copy does not wait for the earlier work of its pipe.
token *order_tell_by_store(core_order *order, const viewpoint *view, const memory_access *store, token_pool *pool)
{
    token *local = start_token(order, view, NULL);
    if (store->strand == STRAND_ISSUE) {
        knowledge_raise(&local->known, STRAND_ISSUE, store->sequence + 1, NULL);
    }
    return tell_other_cores(order, view, local, pool);
}

// NULL for a sync that the vendor's compiler inserted.
static inline source_sync *source_of(core_order *order, const viewpoint *view, const isa_instruction *instruction)
{
    source_sync *sync = instruction->sync.inserted ? NULL : syncs_find(order->syncs, instruction, &view->self);
    excuses_apply(&order->excuses, instruction, sync, order->work_end[ISA_PIPE_V]);
    return sync;
}

static token_queue *flag_of(core_order *order, const isa_sync *flag)
{
    return &order->flags[flag->source][flag->target][flag->id];
}

void order_set_flag(core_order *order, const viewpoint *view, const isa_instruction *instruction)
{
    source_sync *sync = source_of(order, view, instruction);
    token_push(flag_of(order, &instruction->sync), signal_from_pipe(order, view, sync));
    order->set_flag_count++;
}

void order_wait_flag(core_order *order, const viewpoint *view, const isa_instruction *instruction)
{
    source_sync *sync = source_of(order, view, instruction);
    token *taken = token_pop(flag_of(order, &instruction->sync));
    if (taken == NULL) {
        return;
    }
    order->set_flag_count--;
    if (taken->sync != NULL && sync != NULL && taken->sync->leader != sync->leader) {
        syncs_merge(order->syncs, taken->sync, sync);
    }
    if (view->self.strand == ISA_PIPE_S) {
        advance_scalar(order, view->self.sequence);
    }
    knowledge *known = &order->pipes[view->self.strand].known;
    knowledge_raise(known, STRAND_ISSUE, view->self.sequence, NULL);
    knowledge_join(known, &taken->known, sync);
    token_release(&order->tokens, taken);
}

void order_pipe_barrier(core_order *order, const viewpoint *view, const isa_instruction *instruction)
{
    drain_pipe(order, &order->pipes[view->self.strand].known, view->self.strand, source_of(order, view, instruction));
}

void order_full_barrier(core_order *order, const viewpoint *view, const isa_instruction *instruction)
{
    source_sync *sync = source_of(order, view, instruction);
    advance_scalar(order, view->self.sequence);
    knowledge drained;
    knowledge_init(&drained, STRAND_COUNT);
    memcpy(drained.clock, order->work_end, sizeof order->work_end);
    knowledge_join(scalar_knowledge(order), &drained, sync);
}

void order_data_barrier(core_order *order, const viewpoint *view)
{
    advance_scalar(order, view->self.sequence);
    drain_pipe(order, scalar_knowledge(order), ISA_PIPE_S, NULL);
}

static void await_handovers(core_order *order, const viewpoint *view, token_queue *handovers, uint32_t last_number)
{
    while (handovers->first != NULL && handovers->first->handover <= last_number) {
        token *next = token_pop(handovers);
        knowledge_join(&order->pipes[view->self.strand].known, &next->known, NULL);
        token_release(&order->tokens, next);
    }
}

// Tells the other pipe that this instruction's accesses of `strand` are over. A number of 0 hands nothing over.
static void hand_over(core_order *order, const viewpoint *view, token_queue *handovers, int strand, uint32_t number)
{
    if (number != 0) {
        token *made = start_token(order, view, NULL);
        knowledge_raise(&made->known, strand, view->self.sequence + 1, NULL);
        made->handover = number;
        token_push(handovers, made);
    }
}

void order_unit_flag(core_order *order, const viewpoint *view, isa_unit_handover unit)
{
    if (view->self.strand == ISA_PIPE_M) {
        await_handovers(order, view, &order->drained_blocks, unit.awaited);
        hand_over(order, view, &order->filled_blocks, ISA_PIPE_M, unit.number);
    } else {
        await_handovers(order, view, &order->filled_blocks, unit.awaited);
        hand_over(order, view, &order->drained_blocks, STRAND_FIX_READ, unit.number);
    }
}

void order_learn(core_order *order, const viewpoint *view, const token *carried)
{
    advance_scalar(order, view->self.sequence);
    order->has_remote = true;
    knowledge_join_part(&order->remote, 0, &carried->known, 0, order->remote.width, carried->sync);
    // The other core may have heard from this one's pipes.
    knowledge_raise(scalar_knowledge(order), STRAND_ISSUE, view->self.sequence, NULL);
    knowledge_join_part(scalar_knowledge(order), 0, &carried->known, view->self.core * STRAND_COUNT, STRAND_COUNT,
                        carried->sync);
}

// The clock and the strand in it that speak of `earlier`, or NULL.
static const knowledge *clock_for(const viewpoint *view, const memory_access *earlier, int *strand)
{
    if (earlier->core != view->self.core) {
        // A flag within a block says nothing of the block that happened to run there before.
        if (earlier->block != view->self.block &&
            view->cores[earlier->core].ai_core == view->cores[view->self.core].ai_core) {
            return NULL;
        }
        *strand = earlier->core * STRAND_COUNT + earlier->strand;
        return view->remote;
    }
    *strand = earlier->strand;
    // That two blocks share a core is an accident of this run.
    return earlier->block == view->self.block ? view->local : NULL;
}

static bool is_in_program_order(const viewpoint *view, const memory_access *earlier)
{
    bool ends_at_issue =
        earlier->strand == STRAND_ISSUE || (earlier->strand == ISA_PIPE_S && view->self.strand == ISA_PIPE_S);
    return ends_at_issue && access_same_program(earlier, &view->self) && earlier->sequence < view->self.sequence;
}

bool viewpoint_knows(const viewpoint *view, const memory_access *earlier)
{
    int strand;
    const knowledge *known = clock_for(view, earlier, &strand);
    return is_in_program_order(view, earlier) || (known != NULL && earlier->sequence < known->clock[strand]);
}

bool viewpoint_follows(const viewpoint *view, const memory_access *earlier)
{
    int strand;
    const knowledge *known = clock_for(view, earlier, &strand);
    return is_in_program_order(view, earlier) || (known != NULL && knowledge_rely_on(known, strand, earlier->sequence));
}
