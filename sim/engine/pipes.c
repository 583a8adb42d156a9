// The order in which a core's instructions take effect. Each does so when it is issued, unless a wait that nothing has
// set yet, or a unit flag, holds its pipe.
#include "isa/status.h"
#include "sim/engine/state.h"

#include <string.h>

static event_flag *flag_of(core *self, const isa_instruction *instruction)
{
    return &self->flags[instruction->sync.source][instruction->sync.target][instruction->sync.id];
}

static inline bool may_run(core *self, const isa_instruction *instruction, const isa_footprint *footprint)
{
    switch (instruction->kind) {
    case ISA_WAIT_FLAG:
        return flag_of(self, instruction)->sets > flag_of(self, instruction)->waits;
    case ISA_BARRIER_ALL:
    case ISA_BLOCK_END:
        return self->held_count == 0;
    case ISA_DATA:
        return !instruction->unit_flag || unit_flags_allow(self, instruction, footprint);
    default:
        return true;
    }
}

G_GNUC_NO_INLINE _Noreturn static void report_set_twice(core *self, const isa_instruction *instruction,
                                                        uint64_t sequence)
{
    const isa_sync *sync = &instruction->sync;
    finding_location both[] = {locate(self, mark_of(instruction, sequence), "sets it again"),
                               locate(self, flag_of(self, instruction)->last_set, "set it first")};
    report_and_stop(self,
                    (finding){FINDING_FLAG, .rule = "set-twice", .locations = both, .location_count = 2,
                              .fix = "wait for the flag before it is set again, or give each buffer its own event id"},
                    "flag %s to %s, id %d, is set twice with no wait between: it is one bit, so a set is lost",
                    isa_pipe_name(sync->source), isa_pipe_name(sync->target), sync->id);
}

static inline void set_flag(core *self, const isa_instruction *instruction, uint64_t sequence)
{
    event_flag *flag = flag_of(self, instruction);
    if (flag->sets > flag->waits) {
        report_set_twice(self, instruction, sequence);
    }
    flag->sets++;
    flag->last_set = mark_of(instruction, sequence);
}

// An instruction whose data decide what it touches shows the rest of its footprint only now.
static void complete_footprint(core *self, isa_instruction *instruction, uint64_t sequence, isa_footprint *footprint)
{
    if (!self->launch->executor) {
        launch_stop_for_values(self);
    }
    executor_wait_core(self->launch->executor, self->position);
    operands_bind(self, instruction);
    footprint->box_count = 0;
    instruction->behaviour->footprint(instruction, footprint);
    operands_check(self, instruction, sequence, footprint);
}

static void judge_values(core *self, const isa_instruction *instruction, const isa_footprint *footprint)
{
    executor_wait_core(self->launch->executor, self->position);
    isa_fault fault = instruction->behaviour->judge_values(instruction, footprint);
    if (fault.message) {
        self->current = *instruction; // it may have been held
        complain(&self->call, fault.problem, true, fault.message);
        launch_stop(self);
    }
}

static inline void move_data(core *self, isa_instruction *instruction, uint64_t sequence, isa_footprint *footprint)
{
    engine *launch = self->launch;
    if (instruction->needs_values) {
        complete_footprint(self, instruction, sequence, footprint);
    }
    if (instruction->unit_flag) {
        unit_flags_update(self, instruction, footprint);
        self->last_unit_flag = mark_of(instruction, sequence);
    }
    if (!launch->executor) {
        if (isa_uses_memory(instruction, ISA_GM) || isa_uses_memory(instruction, ISA_UB)) {
            scalar_note_skipped(self, instruction, footprint);
        }
    } else if (instruction->behaviour && computes_values(self, sequence)) {
        if (isa_uses_memory(instruction, ISA_GM)) {
            operands_fill_pages(self, instruction, footprint);
        }
        operands_bind(self, instruction);
        if (instruction->behaviour->judge_values) {
            judge_values(self, instruction, footprint);
        }
    }
}

typedef struct {
    const core *owner;
    const isa_instruction *instruction;
    const isa_footprint *footprint;
} computation;

static void compute_wholly(void *context)
{
    const computation *work = context;
    value_executor *executor = work->owner->launch->executor;
    executor_submit(executor, work->owner->position, work->instruction, work->footprint);
    executor_wait_all(executor);
}

static void compute(core *self, const isa_instruction *instruction, const isa_footprint *footprint)
{
    if (self->launch->setup.reads_status) {
        computation work = {self, instruction, footprint};
        self->registers.status |= isa_status_run(instruction, footprint, compute_wholly, &work);
    } else {
        executor_submit(self->launch->executor, self->position, instruction, footprint);
    }
}

G_ALWAYS_INLINE static inline void take_effect(core *self, isa_instruction *instruction, uint64_t sequence,
                                               isa_footprint *footprint)
{
    engine *launch = self->launch;
    switch (instruction->kind) {
    case ISA_DATA:
        move_data(self, instruction, sequence, footprint);
        break;
    case ISA_SET_FLAG:
        set_flag(self, instruction, sequence);
        break;
    case ISA_WAIT_FLAG:
        flag_of(self, instruction)->waits++;
        break;
    case ISA_CROSS_ARRIVE:
        cross_arrive(self, instruction, sequence);
        break;
    case ISA_CROSS_WAIT:
        cross_wait(self, instruction);
        break;
    default:
        break;
    }
    if (instruction->signal && footprint) {
        polls_publish(self, instruction, footprint);
    }
    if (instruction->clears_unit_flags) {
        unit_flags_clear(self);
    }
    self->queues[instruction->pipe].last = mark_of(instruction, sequence);
    const engine_hooks *hooks = &launch->setup.hooks;
    if (hooks->execute) {
        hooks->execute(hooks->context, self->position, sequence, instruction, footprint,
                       instruction->kind == ISA_BLOCK_END ? &self->registers : NULL);
    }
    // After the checker, which may read the indices that the instruction then overwrites.
    if (instruction->kind == ISA_DATA && instruction->behaviour && computes_values(self, sequence)) {
        compute(self, instruction, footprint);
    }
}

isa_footprint *pipes_footprint(const isa_instruction *instruction, isa_footprint *footprint)
{
    if (instruction->kind == ISA_DATA) {
        const isa_behaviour *behaviour = instruction->behaviour;
        footprint->box_count = 0;
        if (behaviour && !instruction->needs_values) {
            behaviour->footprint(instruction, footprint);
        } else if (behaviour && behaviour->index_footprint) {
            behaviour->index_footprint(instruction, footprint);
        }
        return footprint;
    }
    if (instruction->kind == ISA_SCALAR_LOAD || instruction->kind == ISA_SCALAR_STORE) {
        footprint->box_count = 0;
        isa_footprint_add_rows(footprint, 0, instruction->kind == ISA_SCALAR_STORE, 0, instruction->work.bytes, 1, 0);
        return footprint;
    }
    return NULL;
}

static bool release_head(core *self, pipe_queue *queue)
{
    held_instruction *head = &queue->items[queue->first];
    isa_footprint *footprint = pipes_footprint(&head->instruction, self->launch->held_footprint);
    if (!may_run(self, &head->instruction, footprint)) {
        return false;
    }
    take_effect(self, &head->instruction, head->sequence, footprint);
    queue->first = (queue->first + 1) % self->launch->setup.queue_depth;
    queue->count--;
    self->held_count--;
    return true;
}

G_GNUC_NO_INLINE static void release_held(core *self)
{
    for (bool released = true; released && self->held_count > 0;) {
        released = false;
        for (pipe_queue *queue = self->queues; queue < self->queues + ISA_PIPE_COUNT; queue++) {
            while (queue->count > 0 && release_head(self, queue)) {
                released = true;
            }
        }
    }
}

// Only a later instruction of the same core can release a pipe. So if the scalar unit has to wait too, it is for ever.
G_GNUC_NO_INLINE static void hold(core *self, const isa_instruction *instruction, uint64_t sequence)
{
    const engine_setup *setup = &self->launch->setup;
    pipe_queue *queue = &self->queues[instruction->pipe];
    if (instruction->pipe == ISA_PIPE_S || queue->count == setup->queue_depth) {
        self->current = *instruction;
        core_stick(self);
    }
    if (!queue->items) {
        queue->items = g_new(held_instruction, setup->queue_depth);
    }
    queue->items[(queue->first + queue->count++) % setup->queue_depth] = (held_instruction){*instruction, sequence};
    self->held_count++;
    if (setup->hooks.defer) {
        setup->hooks.defer(setup->hooks.context, self->position, sequence, instruction);
    }
}

// The operations that the kernel's own code has made since the core's instruction before.
G_ALWAYS_INLINE static inline void take_scalar_work(core *self, isa_instruction *instruction)
{
    bool is_in_vendor_code = self->scalar.vendor_depth > 0;
    uint64_t *owed = is_in_vendor_code ? self->scalar.set_aside : self->kernel.operations;
    uint64_t any_bits = 0;
#pragma GCC unroll 8
    for (int kind = 0; kind < AICSIM_OPERATION_COUNT; kind++) {
        any_bits |= owed[kind];
        instruction->lead.operations[kind] = (uint32_t)owed[kind];
    }
    if (G_LIKELY(any_bits <= UINT32_MAX)) {
        memset(owed, 0, sizeof self->kernel.operations);
    } else {
        scalar_work_take_most(owed, &instruction->lead);
    }
    self->kernel.noted_branches = 0;
    if (instruction->kind == ISA_DATA) {
        bool is_tensor_call = !is_in_vendor_code && sites_in_tensor_api(self->launch->setup.sites, instruction->site);
        instruction->lead.step = is_tensor_call ? AICSIM_TENSOR_CALL : AICSIM_NO_STEP;
    }
}

// Returns the instruction's place in its core's stream.
G_ALWAYS_INLINE static inline uint64_t hand_to_clock(core *self, isa_instruction *instruction,
                                                     const isa_footprint *footprint)
{
    const engine_hooks *hooks = &self->launch->setup.hooks;
    take_scalar_work(self, instruction);
    uint64_t sequence = self->issued++;
    self->launch->instructions++;
    hooks->issue(hooks->context, self->position, instruction, footprint);
    return sequence;
}

void pipes_issue_work(core *self, isa_instruction *work)
{
    const engine_hooks *hooks = &self->launch->setup.hooks;
    uint64_t sequence = hand_to_clock(self, work, NULL);
    if (hooks->execute) {
        hooks->execute(hooks->context, self->position, sequence, work, NULL, NULL);
    }
}

void pipes_issue_checked(core *self, isa_instruction *instruction, isa_footprint *footprint)
{
    engine *launch = self->launch;
    if (footprint) {
        if (self->slots) {
            slots_check_use(self, instruction);
        }
        if (launch->setup.may_poll && (isa_uses_memory(instruction, ISA_GM) || instruction->pipe == ISA_PIPE_MTE2)) {
            polls_watch(self, instruction, footprint);
        }
        if (instruction->unit_flag) {
            unit_flags_pair(self, instruction, footprint);
        }
    }
    if (self->id.kind == ISA_AIV && launch->setup.inserts_syncs) {
        auto_sync_before(self, instruction, footprint);
    }
    uint64_t sequence = hand_to_clock(self, instruction, footprint);
    if (self->queues[instruction->pipe].count > 0 || !may_run(self, instruction, footprint)) {
        hold(self, instruction, sequence);
        return;
    }
    take_effect(self, instruction, sequence, footprint);
    if (self->held_count > 0) {
        release_held(self);
    }
}

void pipes_issue(core *self, isa_instruction *instruction)
{
    const engine_hooks *hooks = &self->launch->setup.hooks;
    if (G_UNLIKELY(hooks->drops_sync) && hooks->drops_sync(hooks->context, self->position, instruction)) {
        return;
    }
    if (self->kernel.poll_depth > 0 && instruction->kind == ISA_SCALAR_LOAD) {
        polls_look(self, instruction);
    }
    isa_footprint *footprint = pipes_footprint(instruction, self->launch->footprint);
    if (footprint) {
        operands_check(self, instruction, self->issued, footprint);
    } else if (instruction->kind == ISA_CROSS_ARRIVE && instruction->sync.id < ISA_CROSS_CORE_IDS) {
        cross_route(self, instruction);
    }
    pipes_issue_checked(self, instruction, footprint);
}

static void report_flag_left_set(core *self, isa_pipe source, isa_pipe target, int id)
{
    finding_location where = locate(self, self->flags[source][target][id].last_set, "set it last");
    g_autofree char *fix = g_strdup_printf("add asc_sync_wait(%s, %s, EVENT_ID%d) before the kernel returns",
                                           isa_pipe_name(source), isa_pipe_name(target), id);
    report(self->launch,
           (finding){FINDING_FLAG, SEVERITY_WARNING, "left-set", .fix = fix, .locations = &where, .location_count = 1},
           "flag %s to %s, id %d, is still set at exit, and the next kernel on this core inherits it",
           isa_pipe_name(source), isa_pipe_name(target), id);
}

void pipes_end_block(core *self)
{
    if (self->overfilled != ISA_GM) {
        buffers_report_capacity(self);
    }
    if (self->scalar.loop_site != SITE_NONE) {
        scalar_work_end_loop(self);
    }
    self->current = (isa_instruction){.kind = ISA_BLOCK_END, .pipe = ISA_PIPE_S};
    pipes_issue(self, &self->current);
    for (isa_pipe source = 0; source < ISA_PIPE_COUNT; source++) {
        for (isa_pipe target = 0; target < ISA_PIPE_COUNT; target++) {
            for (int id = 0; id < ISA_EVENT_IDS; id++) {
                event_flag *flag = &self->flags[source][target][id];
                if (flag->sets > flag->waits) {
                    report_flag_left_set(self, source, target, id);
                }
                flag->sets = flag->waits = 0;
            }
        }
    }
    unit_flags_end_block(self);
}
