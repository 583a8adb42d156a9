// Cross-core flags. Each core has 16 counters. When every sender of a group has arrived once more, the counter of each
// of the group's receivers goes up by one.
#include "sim/diagnostics/labels.h"
#include "sim/engine/state.h"

#include <inttypes.h>

enum { COUNTER_LIMIT = 15 };

static bool in_one_group(const core *a, const core *b, isa_cross_mode mode)
{
    return a->id.kind == b->id.kind && (mode == ISA_CROSS_ALL_CORES || a->id.ai_core == b->id.ai_core);
}

bool cross_connects(const core *sender, const core *receiver, isa_cross_mode mode)
{
    if (mode == ISA_CROSS_CUBE_VECTOR) {
        return sender->id.kind != receiver->id.kind && sender->id.ai_core == receiver->id.ai_core;
    }
    return in_one_group(sender, receiver, mode);
}

void cross_check_call(core *self, const isa_instruction *instruction)
{
    const isa_topology *topology = self->launch->setup.topology;
    bool arrives = instruction->kind == ISA_CROSS_ARRIVE;
    const char *need = NULL;
    if (!topology->mixed) {
        need = "__mix__; __mix__(0, 1) and __mix__(1, 0) use one kind of core";
    } else if (arrives && instruction->sync.mode == ISA_CROSS_SUB_BLOCKS && topology->vector_ratio != 2) {
        need = "__mix__(1, 2), so that a block has two vector cores";
    } else if (arrives && instruction->sync.mode == ISA_CROSS_CUBE_VECTOR &&
               !(topology->cube_ratio && topology->vector_ratio)) {
        need = "__mix__(1, 1) or __mix__(1, 2), so that a block has both kinds of core";
    }
    if (need) {
        finding_location where = locate_current(self, instruction->form->name);
        report_and_stop(self, (finding){FINDING_FLAG, .rule = "not-mixed", .locations = &where, .location_count = 1},
                        "%s needs a kernel that is declared %s", instruction->form->name, need);
    }
}

static void raise_counter(core *self, core *receiver, const isa_instruction *instruction)
{
    int id = instruction->sync.id;
    cross_flag *flag = &receiver->cross[id];
    finding_location where = locate(self, self->cross[id].last_arrival, "arrives");
    if (flag->raised - flag->taken == COUNTER_LIMIT) {
        report_and_stop(
            self,
            (finding){FINDING_FLAG, .rule = "overflow", .locations = &where, .location_count = 1,
                      .fix = "add a flag in the other direction, so that the sender cannot run 16 ahead"},
            "cross-core flag %d of %s(%d) overflows: it can be raised %d times before a wait takes one, and holds %d",
            id, receiver->id.kind == ISA_AIC ? "aic" : "aiv", receiver->id.number, COUNTER_LIMIT + 1, COUNTER_LIMIT);
    }
    if (flag->raised > flag->taken && flag->last_mode != instruction->sync.mode) {
        const core *other = &self->launch->cores[flag->last_raiser];
        finding_location both[] = {where, locate(other, flag->raised_by, "raised it, and is not taken yet")};
        report(self->launch,
               (finding){FINDING_FLAG, SEVERITY_WARNING, "two-modes", .locations = both, .location_count = 2,
                         .fix = "give each hand-over its own flag id"},
               "cross-core flag %d is raised in two modes at once, so a wait may take the wrong one", id);
    }
    flag->raised++;
    flag->last_raiser = self->position;
    flag->raised_by = self->cross[id].last_arrival;
    flag->last_mode = instruction->sync.mode;
}

void cross_arrive(core *self, const isa_instruction *instruction, uint64_t sequence)
{
    int id = instruction->sync.id;
    isa_cross_mode mode = instruction->sync.mode;
    core *begin = self->launch->cores;
    core *end = begin + self->launch->setup.topology->core_count;
    self->cross[id].arrivals[mode]++;
    self->cross[id].last_arrival = mark_of(instruction, sequence);
    for (const core *other = begin; other < end; other++) {
        if (in_one_group(self, other, mode) && other->cross[id].arrivals[mode] == other->cross[id].rounds[mode]) {
            return;
        }
    }
    for (core *other = begin; other < end; other++) {
        other->cross[id].rounds[mode] += in_one_group(self, other, mode);
        if (cross_connects(self, other, mode)) {
            raise_counter(self, other, instruction);
        }
    }
}

// The clock runs a core on only when the wait is over in simulated time, and by then the counter is up here too.
void cross_wait(core *self, const isa_instruction *instruction)
{
    cross_flag *flag = &self->cross[instruction->sync.id];
    if (flag->raised == flag->taken) {
        self->state = CORE_CROSS_WAITING;
        core_pause(self);
        if (flag->raised == flag->taken) {
            core_stick(self);
        }
        self->state = CORE_RUNNING;
    }
    flag->taken++;
}

static void report_leftover(const core *sender, instruction_mark arrival, int id, const char *message)
{
    finding_location where = locate(sender, arrival, "arrived last");
    report(sender->launch,
           (finding){FINDING_FLAG, SEVERITY_WARNING, "left-set", .locations = &where, .location_count = 1,
                     .fix = "match every arrival with a wait before the kernel returns"},
           "cross-core flag %d %s at exit, and the next kernel inherits that", id, message);
}

void cross_report_leftovers(engine *launch)
{
    for (const core *self = launch->cores; self < launch->cores + launch->setup.topology->core_count; self++) {
        for (int id = 0; id < ISA_CROSS_CORE_IDS; id++) {
            const cross_flag *flag = &self->cross[id];
            uint64_t unjoined = 0;
            for (int mode = 0; mode < CROSS_MODE_COUNT; mode++) {
                unjoined += flag->arrivals[mode] - flag->rounds[mode];
            }
            if (flag->raised > flag->taken) {
                label name = core_label(&self->id);
                g_autofree char *message =
                    g_strdup_printf("of %s still holds %" PRIu64, name.text, flag->raised - flag->taken);
                report_leftover(&launch->cores[flag->last_raiser], flag->raised_by, id, message);
            } else if (unjoined > 0) {
                g_autofree char *message =
                    g_strdup_printf("has %" PRIu64 " arrivals that the other cores never joined", unjoined);
                report_leftover(self, flag->last_arrival, id, message);
            }
        }
    }
}
