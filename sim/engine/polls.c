// Cores that wait for each other by polling GM. The compiler marks the loads that decide whether a loop goes round
// again. Where such a load reads GM, or a small copy from it, it sees the latest small store there: a signal. The
// checker and the clock order the poller after that store.
#include "sim/engine/state.h"

enum {
    // A poll is taken to be endless after so many tries, on all cores together and on each, in which GM did not change.
    ENDLESS_TRIES = 200 * 1000,
    ENDLESS_TRIES_OF_A_CORE = 100,
    LONGEST_LOOP_INSTRUCTIONS = 4096,
};

static void *key_of_block(uint64_t address)
{
    return GSIZE_TO_POINTER(address / ISA_BLOCK_BYTES);
}

// All that an instruction reads or writes of one memory, with the gaps between. Empty if that is nothing.
static memory_reach reach_of(const isa_instruction *instruction, const isa_footprint *footprint, isa_memory memory,
                             bool write)
{
    memory_reach reach = {0};
    for (const isa_box *box = footprint->boxes; box < footprint->boxes + footprint->box_count; box++) {
        const isa_operand *operand = &instruction->operands[box->operand];
        if (operand->memory == memory && box->write == write) {
            uint64_t begin = operand->address + box->offset_bytes;
            reach.begin = reach.end == 0 ? begin : MIN(reach.begin, begin);
            reach.end = MAX(reach.end, operand->address + isa_box_end(box));
            reach.region = operand->region;
        }
    }
    return reach;
}

void polls_watch(core *self, isa_instruction *instruction, const isa_footprint *footprint)
{
    poll_table *table = &self->launch->polls;
    memory_reach stored = reach_of(instruction, footprint, ISA_GM, true);
    if (stored.end > 0) {
        table->store_count++;
        instruction->signal = stored.end - stored.begin <= ISA_SIGNAL_BYTES ? ++table->signal_count : 0;
    } else if (instruction->pipe == ISA_PIPE_MTE2) {
        self->poll.copied_from = reach_of(instruction, footprint, ISA_GM, false);
        self->poll.copied_to = reach_of(instruction, footprint, ISA_UB, true);
        self->poll.has_seen_copy = false;
    }
}

// The other cores get their turn, so that they see each value of a flag at about the time that it has it.
static void end_batch(core *self)
{
    self->batch_end = self->issued;
}

void polls_publish(core *self, const isa_instruction *store, const isa_footprint *footprint)
{
    memory_reach stored = reach_of(store, footprint, ISA_GM, true);
    for (uint64_t at = stored.begin & -(uint64_t)ISA_BLOCK_BYTES; at < stored.end; at += ISA_BLOCK_BYTES) {
        g_hash_table_insert(self->launch->polls.signals, key_of_block(at), GUINT_TO_POINTER(store->signal));
    }
    if (store->kind == ISA_DATA) {
        end_batch(self);
    }
}

static void issue_poll(core *self, uint32_t site, memory_reach bytes, uint32_t signal)
{
    pipes_issue(self, &(isa_instruction){.site = site,
                                         .kind = ISA_POLL,
                                         .signal = signal,
                                         .work.bytes = bytes.end - bytes.begin,
                                         .operand_count = 1,
                                         .operands = {{.address = bytes.begin, .region = bytes.region}}});
}

static void see_signals(core *self, uint32_t site, memory_reach bytes)
{
    core_poll *poll = &self->poll;
    if (bytes.begin != poll->watched.begin || bytes.end != poll->watched.end) {
        poll->watched = bytes;
        issue_poll(self, site, bytes, 0);
    }
    if (!poll->seen) {
        poll->seen = g_hash_table_new(NULL, NULL);
    }
    for (uint64_t at = bytes.begin & -(uint64_t)ISA_BLOCK_BYTES; at < bytes.end; at += ISA_BLOCK_BYTES) {
        void *signal = g_hash_table_lookup(self->launch->polls.signals, key_of_block(at));
        if (signal != g_hash_table_lookup(poll->seen, key_of_block(at))) {
            g_hash_table_insert(poll->seen, key_of_block(at), signal);
            issue_poll(self, site, (memory_reach){at, at + ISA_BLOCK_BYTES, bytes.region}, GPOINTER_TO_UINT(signal));
        }
    }
}

// It changes whenever a poll could come out otherwise, or the kernel gets any further.
static uint64_t changes_so_far(const engine *launch)
{
    return launch->polls.store_count + launch->watch.headway;
}

static bool is_in_same_loop(const core *self)
{
    return self->poll.changes == changes_so_far(self->launch) &&
           self->issued - self->poll.last_try.sequence < LONGEST_LOOP_INSTRUCTIONS;
}

static bool is_spinning(const core *self)
{
    return self->state == CORE_RUNNING && self->poll.tries >= ENDLESS_TRIES_OF_A_CORE && is_in_same_loop(self);
}

static bool can_go_on(const core *self)
{
    if (self->state == CORE_CROSS_WAITING) {
        const cross_flag *flag = &self->cross[self->current.sync.id];
        return flag->raised > flag->taken;
    }
    return self->state == CORE_RUNNING && !is_spinning(self);
}

static void stick_if_endless(core *self)
{
    core *begin = self->launch->cores;
    core *end = begin + self->launch->setup.topology->core_count;
    uint64_t tries = 0;
    for (const core *other = begin; other < end; other++) {
        if (can_go_on(other)) {
            return;
        }
        tries += is_spinning(other) ? other->poll.tries : 0;
    }
    if (tries < ENDLESS_TRIES) {
        return;
    }
    for (core *other = begin; other < end; other++) {
        if (is_spinning(other)) {
            other->poll.is_endless = true;
            other->state = CORE_STUCK;
        }
    }
    core_stick(self);
}

// The bytes of GM that a load reads, itself or through the latest copy. Empty if there are none.
static memory_reach source_of(const core *self, const isa_instruction *load)
{
    const isa_operand *operand = &load->operands[0];
    const core_poll *poll = &self->poll;
    if (operand->memory == ISA_GM) {
        return (memory_reach){operand->address, operand->address + load->work.bytes, operand->region};
    }
    bool was_copied = operand->address >= poll->copied_to.begin && operand->address < poll->copied_to.end;
    bool is_small = poll->copied_from.end - poll->copied_from.begin <= ISA_POLL_BYTES;
    return was_copied && is_small ? poll->copied_from : (memory_reach){0};
}

void polls_look(core *self, const isa_instruction *load)
{
    core_poll *poll = &self->poll;
    memory_reach source = source_of(self, load);
    if (source.end == 0) {
        return;
    }
    poll->tries = is_in_same_loop(self) ? poll->tries + 1 : 1;
    poll->changes = changes_so_far(self->launch);
    poll->last_try = mark_of(load, self->issued);
    if (poll->tries % ENDLESS_TRIES_OF_A_CORE == 0) {
        stick_if_endless(self);
    }
    // The other cores run between two tries, but never between a read of GM and the look at what it saw.
    bool is_direct = load->operands[0].memory == ISA_GM;
    if (is_direct && self->issued > self->batch_start) {
        core_pause(self);
    }
    if (is_direct || !poll->has_seen_copy) {
        see_signals(self, load->site, source);
    }
    if (!is_direct) {
        poll->has_seen_copy = true;
        end_batch(self);
    }
}

void polls_begin_block(core *self)
{
    g_clear_pointer(&self->poll.seen, g_hash_table_unref);
    self->poll = (core_poll){0};
}
