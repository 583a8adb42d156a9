#include "sim/check/handoffs.h"

#include "sim/check/wording.h"

enum { MODE_COUNT = ISA_CROSS_CUBE_VECTOR + 1 };

typedef struct {
    token_queue arrivals[MODE_COUNT]; // of this core, until the rest of its group has arrived
    token_queue raised;               // on this core
    token *last_taken;
    memory_access last_wait;
    uint64_t raise_count, wait_count;
    uint64_t wait_sequences[ISA_CROSS_COUNTER_LIMIT]; // a ring of the latest
} counter;

struct handoffs {
    const checker_setup *setup;
    sync_table *syncs;
    token_pool tokens;
    counter (*counters)[ISA_CROSS_COUNTERS];
};

handoffs *handoffs_create(const checker_setup *setup, sync_table *syncs)
{
    handoffs *cross = g_new(handoffs, 1);
    *cross = (handoffs){.setup = setup, .syncs = syncs};
    cross->counters = g_malloc0_n(setup->topology->core_count, sizeof *cross->counters);
    token_pool_init(&cross->tokens, setup->topology->core_count * STRAND_COUNT);
    return cross;
}

void handoffs_destroy(handoffs *cross)
{
    token_pool_finish(&cross->tokens);
    g_free(cross->counters);
    g_free(cross);
}

void handoffs_end_block(handoffs *cross, int core)
{
    for (counter *flag = cross->counters[core]; flag < cross->counters[core] + ISA_CROSS_COUNTERS; flag++) {
        flag->raise_count -= flag->wait_count;
        flag->wait_count = 0;
        if (flag->last_taken != NULL) {
            token_release(&cross->tokens, g_steal_pointer(&flag->last_taken));
        }
    }
}

// One token for the oldest arrival of each of the senders, or NULL if one is missing.
static token *gather_arrivals(handoffs *cross, isa_core_group senders, isa_cross_mode mode, int id)
{
    const isa_topology *topology = cross->setup->topology;
    for (int core = senders.first; core < senders.end; core++) {
        if (isa_group_has(senders, topology, core) && cross->counters[core][id].arrivals[mode].first == NULL) {
            return NULL;
        }
    }
    token *joint = NULL;
    for (int core = senders.first; core < senders.end; core++) {
        if (!isa_group_has(senders, topology, core)) {
            continue;
        }
        token *arrival = token_pop(&cross->counters[core][id].arrivals[mode]);
        if (joint == NULL) {
            joint = arrival;
        } else {
            syncs_merge(cross->syncs, joint->sync, arrival->sync);
            knowledge_join_part(&joint->known, 0, &arrival->known, 0, joint->known.width, NULL);
            token_release(&cross->tokens, arrival);
        }
    }
    return joint;
}

// The engine ends a run whose counter did overflow. This one did not, but nothing says that it cannot.
static void check_headroom(handoffs *cross, int receiver, int id, const token *joint, const memory_access *arrival)
{
    const checker_setup *setup = cross->setup;
    counter *flag = &cross->counters[receiver][id];
    uint64_t raise = flag->raise_count++;
    if (id >= ISA_CROSS_CORE_IDS || raise < ISA_CROSS_COUNTER_LIMIT ||
        raise - ISA_CROSS_COUNTER_LIMIT >= flag->wait_count ||
        knowledge_rely_on(&joint->known, receiver * STRAND_COUNT + STRAND_ISSUE,
                          flag->wait_sequences[raise % ISA_CROSS_COUNTER_LIMIT]) ||
        findings_repeat(setup->findings, FINDING_FLAG, "may-overflow", arrival->site, flag->last_wait.site)) {
        return;
    }
    wording_report(setup, (finding){.kind = FINDING_FLAG, .severity = SEVERITY_ERROR, .rule = "may-overflow"},
                   (party[]){{arrival, NULL, "raises it"}, {&flag->last_wait, NULL, "may fall behind"}, {0}},
                   g_strdup_printf("cross-core flag %d of %s can overflow: nothing keeps the sender from running %d "
                                   "arrivals ahead of the waits, and the counter holds %d",
                                   id, core_label(&setup->topology->cores[receiver]).text, ISA_CROSS_COUNTER_LIMIT + 1,
                                   ISA_CROSS_COUNTER_LIMIT),
                   g_strdup("add a flag in the other direction, so that the sender cannot run 16 ahead"));
}

static bool orders_nothing(const isa_instruction *instruction)
{
    return instruction->sync.id == ISA_DISPATCH_COUNTER || instruction->sync.id == ISA_BELL_COUNTER;
}

void handoffs_arrive(handoffs *cross, core_order *order, const viewpoint *view, const isa_instruction *instruction)
{
    if (orders_nothing(instruction)) {
        return;
    }
    const isa_topology *topology = cross->setup->topology;
    isa_core_group receivers = instruction->route.receivers;
    isa_cross_mode mode = instruction->sync.mode;
    int id = instruction->sync.id;

    source_sync *sync = syncs_find(cross->syncs, instruction, &view->self);
    token *arrival = order_tell_by_arrival(order, view, sync, &cross->tokens);
    token_push(&cross->counters[view->self.core][id].arrivals[mode], arrival);

    token *joint = gather_arrivals(cross, instruction->route.senders, mode, id);
    if (joint == NULL) {
        return;
    }
    for (int core = receivers.first; core < receivers.end; core++) {
        if (isa_group_has(receivers, topology, core)) {
            check_headroom(cross, core, id, joint, &view->self);
            token *delivered = token_create(&cross->tokens, &joint->known, joint->sync);
            delivered->sender = joint->sender;
            token_push(&cross->counters[core][id].raised, delivered);
        }
    }
    token_release(&cross->tokens, joint);
}

static void report_overtaking(const handoffs *cross, const counter *flag, const token *overtaker, int id,
                              const memory_access *exposed)
{
    const checker_setup *setup = cross->setup;
    const memory_access *meant = &flag->last_taken->sender;
    if (findings_repeat(setup->findings, FINDING_RACE, "shared-id", flag->last_wait.site, meant->site)) {
        return;
    }
    label meant_line = wording_line(setup, meant->site, flag->last_wait.site);
    label other_line = wording_line(setup, overtaker->sender.site, flag->last_wait.site);
    wording_report(setup, (finding){.kind = FINDING_RACE, .severity = SEVERITY_ERROR, .rule = "shared-id"},
                   (party[]){{&flag->last_wait, NULL, "takes whichever lands first"},
                             {meant, NULL, "is meant to release it"},
                             {&overtaker->sender, NULL, "may land earlier"},
                             {exposed, NULL, "then runs too soon"},
                             {0}},
                   g_strdup_printf("cross-core flag %d serves two hand-offs: the arrival at %s can release the wait "
                                   "that is meant for the one at %s",
                                   id, other_line.text, meant_line.text),
                   g_strdup("give each hand-off an id of its own"));
}

void handoffs_wait(handoffs *cross, core_order *order, const viewpoint *view, const isa_instruction *instruction,
                   const memory_access *last_gm_access)
{
    if (orders_nothing(instruction)) {
        return;
    }
    int id = instruction->sync.id;
    counter *flag = &cross->counters[view->self.core][id];
    token *taken = token_pop(&flag->raised);
    if (taken == NULL) {
        return;
    }
    syncs_merge(cross->syncs, taken->sync, syncs_find(cross->syncs, instruction, &view->self));
    if (flag->last_taken != NULL) {
        // Two waits in a row do not care which arrival comes first. Messages keep their order.
        if (id < ISA_CROSS_CORE_IDS && last_gm_access->sequence > flag->last_wait.sequence &&
            !knowledge_vouches_for(&taken->known, &flag->last_taken->known)) {
            report_overtaking(cross, flag, taken, id, last_gm_access);
        }
        token_release(&cross->tokens, flag->last_taken);
    }
    order_learn(order, view, taken);
    flag->last_taken = taken;
    flag->last_wait = view->self;
    flag->wait_sequences[flag->wait_count++ % ISA_CROSS_COUNTER_LIMIT] = view->self.sequence;
}
