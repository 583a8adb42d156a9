// Cross-core flags. Each core has 16 counters. When every sender of a group has arrived once more, the counter of each
// of the group's receivers goes up by one.
#include "sim/diagnostics/dialect.h"
#include "sim/diagnostics/labels.h"
#include "sim/engine/state.h"

#include <inttypes.h>

static void warn_not_mixed(core *self)
{
    bool is_cube = self->id.kind == ISA_AIC;
    finding_location where = locate_current(self, instruction_name(self, &self->current));
    report(self->launch,
           (finding){FINDING_FLAG, SEVERITY_WARNING, "not-mixed", .locations = &where, .location_count = 1,
                     .fix = is_cube ? "declare the kernel __mix__(1, 0)" : "declare the kernel __mix__(0, 1)"},
           "%s may hang in a kernel that is not __mix__: the vendor's pages say that the card then does not carry "
           "cross-core flags",
           where.what);
}

static void check_mode(core *self, isa_cross_mode mode)
{
    const isa_topology *topology = self->launch->setup.topology;
    if (mode != ISA_CROSS_ALL_CORES && !(topology->cube_ratio && topology->vector_ratio)) {
        finding_location where = locate_current(self, instruction_name(self, &self->current));
        report_and_stop(self, (finding){FINDING_FLAG, .rule = "one-kind", .locations = &where, .location_count = 1},
                        "%s needs a kernel that is declared __mix__(1, 1) or __mix__(1, 2), since its flag stays "
                        "among the cube core and the vector cores of one block",
                        where.what);
    }
    // The vendor's own C++ samples call SyncAll in __vector__ kernels, whatever its pages say.
    if (!topology->mixed && dialect_at(self->launch->setup.sites, self->current.site) == DIALECT_C_API) {
        warn_not_mixed(self);
    }
}

void cross_route(core *self, isa_instruction *arrival)
{
    const isa_topology *topology = self->launch->setup.topology;
    check_mode(self, arrival->sync.mode);
    arrival->route = isa_route_arrival(topology, self->position, arrival->sync.mode);
    // The blocks of a later wave cannot arrive until these have ended, so the flag is never raised.
    if (arrival->sync.mode == ISA_CROSS_ALL_CORES && topology->blocks > isa_blocks_per_wave(topology)) {
        arrival->route.receivers = (isa_core_group){0};
    }
}

void cross_await_block(core *self)
{
    static const isa_parameter no_parameters[] = {ISA_END};
    static const isa_form dispatch = {"next block", "DISPATCH", .parameters = no_parameters};
    isa_core_group block = isa_cores_beside(self->launch->setup.topology, self->position, ISA_ANY_CORE);
    self->current = (isa_instruction){
        .form = &dispatch, .kind = ISA_CROSS_ARRIVE, .sync.id = ISA_DISPATCH_COUNTER, .route = {block, block}};
    pipes_issue(self, &self->current);
    self->current.kind = ISA_CROSS_WAIT;
    pipes_issue(self, &self->current);
}

static void raise_counter(core *self, core *receiver, const isa_instruction *instruction)
{
    int id = instruction->sync.id;
    cross_flag *flag = &receiver->cross[id];
    finding_location where = locate(self, self->cross[id].last_arrival, "arrives");
    if (id < ISA_CROSS_CORE_IDS && flag->raised - flag->taken == ISA_CROSS_COUNTER_LIMIT) {
        report_and_stop(
            self,
            (finding){FINDING_FLAG, .rule = "overflow", .locations = &where, .location_count = 1,
                      .fix = "add a flag in the other direction, so that the sender cannot run 16 ahead"},
            "cross-core flag %d of %s(%d) overflows: it can be raised %d times before a wait takes one, and holds %d",
            id, receiver->id.kind == ISA_AIC ? "aic" : "aiv", receiver->id.number, ISA_CROSS_COUNTER_LIMIT + 1,
            ISA_CROSS_COUNTER_LIMIT);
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
    const isa_topology *topology = self->launch->setup.topology;
    isa_cross_route route = instruction->route;
    core *cores = self->launch->cores;
    self->cross[id].arrivals[mode]++;
    self->cross[id].last_arrival = mark_of(instruction, sequence);
    for (int sender = route.senders.first; sender < route.senders.end; sender++) {
        const cross_flag *sent = &cores[sender].cross[id];
        if (isa_group_has(route.senders, topology, sender) && sent->arrivals[mode] == sent->rounds[mode]) {
            return;
        }
    }
    for (int sender = route.senders.first; sender < route.senders.end; sender++) {
        cores[sender].cross[id].rounds[mode] += isa_group_has(route.senders, topology, sender);
    }
    for (int receiver = route.receivers.first; receiver < route.receivers.end; receiver++) {
        if (isa_group_has(route.receivers, topology, receiver)) {
            raise_counter(self, &cores[receiver], instruction);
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
