// Explains a launch in which no core can go on: one finding that lists every stuck wait.
#include "sim/diagnostics/labels.h"
#include "sim/engine/state.h"

#include <inttypes.h>

enum { NAMED_RUNS = 6 };

// The waits of one source line, over all the cores that are stuck there.
typedef struct {
    finding_location where;
    uint32_t canonical_site;
    int core_count;
    bool is_cause; // what it waits for is not merely held up by another stuck wait
    char *text, *fix;
} stuck_wait;

static const held_instruction *held_at(const core *self, isa_pipe pipe, int depth)
{
    const pipe_queue *queue = &self->queues[pipe];
    return &queue->items[(queue->first + depth) % self->launch->setup.queue_depth];
}

// The next set of that flag that has been issued, or NULL.
static const held_instruction *held_set(const core *self, const isa_sync *sync)
{
    for (int depth = 0; depth < self->queues[sync->source].count; depth++) {
        const held_instruction *held = held_at(self, sync->source, depth);
        const isa_sync *flag = &held->instruction.sync;
        if (held->instruction.kind == ISA_SET_FLAG && flag->target == sync->target && flag->id == sync->id) {
            return held;
        }
    }
    return NULL;
}

// A flag that was set, never taken, and is one slip from the one awaited: another id or pipe, or the pipes swapped.
static char *name_likely_set(const core *self, const isa_sync *sync, uint32_t wait_site)
{
    for (int source = 0; source < ISA_PIPE_COUNT; source++) {
        for (int target = 0; target < ISA_PIPE_COUNT; target++) {
            for (int id = 0; id < ISA_EVENT_IDS; id++) {
                const event_flag *flag = &self->flags[source][target][id];
                int slips = (source != sync->source) + (target != sync->target) + (id != sync->id);
                bool is_swapped = source == sync->target && target == sync->source && id == sync->id;
                if (flag->sets > 0 && flag->waits == 0 && (slips == 1 || is_swapped)) {
                    return g_strdup_printf("%s sets %s to %s, id %d",
                                           line_label(self->launch->setup.sites, flag->last_set.site, wait_site).text,
                                           isa_pipe_name(source), isa_pipe_name(target), id);
                }
            }
        }
    }
    return NULL;
}

// Takes over both texts. Without a likely slip there is only the usual fix.
static char *fix_with_slip(char *likely, char *usual)
{
    if (!likely) {
        return usual;
    }
    char *fix = g_strdup_printf("%s, which no wait has taken: if this wait means that one, make the two agree. "
                                "Otherwise %s",
                                likely, usual);
    g_free(likely);
    g_free(usual);
    return fix;
}

static void explain_event_wait(const core *self, const isa_sync *sync, stuck_wait *wait)
{
    const event_flag *flag = &self->flags[sync->source][sync->target][sync->id];
    const char *source = isa_pipe_name(sync->source);
    const char *target = isa_pipe_name(sync->target);
    const held_instruction *set = held_set(self, sync);
    // Of waits that hold each other, one comes before its set in the program. That is the one to mend.
    wait->is_cause = !set || set->sequence > wait->where.sequence;
    g_autofree char *next = NULL;
    if (set) {
        site_table *sites = self->launch->setup.sites;
        next = g_strdup_printf("; the next set, at %s, %sis stuck in %s",
                               line_label(sites, set->instruction.site, wait->where.site).text,
                               wait->is_cause ? "comes later and " : "", source);
    }
    wait->text = g_strdup_printf("%s waits for flag %s to %s, id %d: wait %" PRIu64 ", with %" PRIu64 " set%s so far%s",
                                 target, source, target, sync->id, flag->waits + 1, flag->sets,
                                 flag->sets == 1 ? "" : "s", next ? next : "");
    const char *advice = flag->sets == 0 ? "a flag that a loop waits for at its head must be set once before the loop"
                                         : "every wait needs a set of its own";
    wait->fix = fix_with_slip(flag->sets == 0 && !set ? name_likely_set(self, sync, wait->where.site) : NULL,
                              g_strdup_printf("add asc_sync_notify(%s, %s, EVENT_ID%d) ahead of this wait: %s", source,
                                              target, sync->id, advice));
}

static void explain_unit_flag(const core *self, const isa_instruction *instruction, stuck_wait *wait)
{
    bool is_mmad = instruction->pipe == ISA_PIPE_M;
    wait->is_cause = self->queues[is_mmad ? ISA_PIPE_FIX : ISA_PIPE_M].count == 0;
    wait->text = g_strdup_printf("%s waits for the unit flags of its part of L0C to go %s",
                                 instruction_name(self, instruction), is_mmad ? "down" : "up");
    wait->fix = g_strdup(is_mmad ? "read the earlier result out, all of it, with a fixpipe whose unit_flag is 3"
                                 : "give unit_flag 3 to the last mmad of the K loop, and read only what it wrote");
}

// Neighbours that are absent in the same way are named together.
static char *name_absent_cores(const GPtrArray *absent, const isa_sync *sync)
{
    GString *text = g_string_new(absent->len ? NULL : "a sender");
    const core *const *cores = (const core *const *)absent->pdata;
    for (guint first = 0, runs = 0; first < absent->len; runs++) {
        if (runs == NAMED_RUNS) {
            g_string_append_printf(text, " and %u more", absent->len - first);
            break;
        }
        uint64_t sent = cores[first]->cross[sync->id].arrivals[sync->mode];
        bool is_done = cores[first]->state == CORE_DONE;
        guint last = first;
        while (last + 1 < absent->len && cores[last + 1]->id.number == cores[last]->id.number + 1 &&
               cores[last + 1]->cross[sync->id].arrivals[sync->mode] == sent &&
               (cores[last + 1]->state == CORE_DONE) == is_done) {
            last++;
        }
        g_string_append_printf(text, "%s%s", runs ? ", " : "", core_label(&cores[first]->id).text);
        if (last > first) {
            g_string_append_printf(text, " %s %s", last == first + 1 ? "and" : "to", core_label(&cores[last]->id).text);
        }
        g_string_append_printf(text, " (sent %" PRIu64 ", %s)", sent, is_done ? "finished" : "stuck");
        first = last + 1;
    }
    return g_string_free(text, false);
}

static char *name_likely_arrival(const core *self, uint32_t wait_site)
{
    for (int id = 0; id < ISA_CROSS_CORE_IDS; id++) {
        const cross_flag *flag = &self->cross[id];
        if (flag->raised > 0 && flag->taken == 0) {
            return g_strdup_printf("%s raises flag %d",
                                   line_label(self->launch->setup.sites, flag->raised_by.site, wait_site).text, id);
        }
    }
    return NULL;
}

static bool reaches(const core *sender, const core *receiver, isa_cross_mode mode)
{
    const isa_topology *topology = sender->launch->setup.topology;
    return isa_group_has(isa_route_arrival(topology, sender->position, mode).receivers, topology, receiver->position);
}

static bool has_arrivals(const core *self, int id, isa_cross_mode mode)
{
    const engine *launch = self->launch;
    for (const core *sender = launch->cores; sender < launch->cores + launch->setup.topology->core_count; sender++) {
        if (sender->cross[id].arrivals[mode] > 0 && reaches(sender, self, mode)) {
            return true;
        }
    }
    return false;
}

// A wait has no mode on the card, and some calls name none. The arrivals at its id tell which one is meant.
static isa_sync with_likely_mode(const core *self, isa_sync wait)
{
    for (int mode = 0; mode < CROSS_MODE_COUNT && !has_arrivals(self, wait.id, wait.mode); mode++) {
        if (has_arrivals(self, wait.id, mode)) {
            wait.mode = (uint8_t)mode;
        }
    }
    return wait;
}

static void explain_later_wave(const core *self, stuck_wait *wait)
{
    const isa_topology *topology = self->launch->setup.topology;
    uint32_t at_once = isa_blocks_per_wave(topology);
    wait->is_cause = true;
    wait->text = g_strdup_printf("%s waits for all %u blocks, but the chip runs %u at once, and the rest start only "
                                 "when these have ended",
                                 instruction_name(self, &self->current), topology->blocks, at_once);
    wait->fix = g_strdup_printf("launch at most %u blocks", at_once);
}

static void explain_cross_wait(const core *self, const isa_sync *sync, stuck_wait *wait)
{
    const engine *launch = self->launch;
    const isa_topology *topology = launch->setup.topology;
    if (sync->mode == ISA_CROSS_ALL_CORES && topology->blocks > isa_blocks_per_wave(topology)) {
        explain_later_wave(self, wait);
        return;
    }
    g_autoptr(GPtrArray) absent = g_ptr_array_new();
    int sender_count = 0;
    for (const core *sender = launch->cores; sender < launch->cores + launch->setup.topology->core_count; sender++) {
        const cross_flag *sent = &sender->cross[sync->id];
        if (!reaches(sender, self, sync->mode)) {
            continue;
        }
        sender_count++;
        if (sent->arrivals[sync->mode] > sent->rounds[sync->mode]) {
            continue;
        }
        wait->is_cause |= sender->state == CORE_DONE || sender == self;
        g_ptr_array_add(absent, (gpointer)sender);
    }
    g_autofree char *names = name_absent_cores(absent, sync);
    const cross_flag *flag = &self->cross[sync->id];
    wait->text = g_strdup_printf("%s waits for cross-core flag %d: wait %" PRIu64 ", raised %" PRIu64
                                 " times so far; %d of the %d cores that must arrive have, and it lacks %s",
                                 instruction_name(self, &self->current), sync->id, flag->taken + 1, flag->raised,
                                 sender_count - (int)absent->len, sender_count, names);
    const char *advice = sync->mode == ISA_CROSS_ALL_CORES
                             ? "every launched core of this kind must arrive, even one that has no work"
                             : "make the count of arrivals equal the count of waits, for every trip count";
    wait->fix = fix_with_slip(flag->raised == 0 ? name_likely_arrival(self, wait->where.site) : NULL, g_strdup(advice));
}

static void explain_message_wait(const core *self, stuck_wait *wait)
{
    bool is_server = self->id.kind == ISA_AIC;
    wait->text = g_strdup(is_server ? "the cube core waits for a vector core's next call of a Matmul object"
                                    : "this call of a Matmul object waits for a reply that the cube core never sends");
    wait->fix = g_strdup("let every core of a block reach REGIST_MATMUL_OBJ, and follow each Iterate with GetTensorC "
                         "before any other wait");
}

static const char *fate_of(const core *self)
{
    if (self->state == CORE_DONE) {
        return "finished";
    }
    return self->poll.is_endless ? "polling too" : "stuck at a wait";
}

// "aiv(0) to aiv(2) (finished), aic(0) (polling too)"
static char *name_other_cores(const core *self)
{
    const core *end = self->launch->cores + self->launch->setup.topology->core_count;
    GString *text = g_string_new(NULL);
    int runs = 0;
    for (const core *first = self->launch->cores; first < end; first++) {
        if (first == self) {
            continue;
        }
        if (runs++ == NAMED_RUNS) {
            g_string_append(text, " and more");
            break;
        }
        g_string_append_printf(text, "%s%s", text->len ? ", " : "", core_label(&first->id).text);
        const core *last = first;
        while (last + 1 < end && last + 1 != self && g_str_equal(fate_of(last + 1), fate_of(first))) {
            last++;
        }
        if (last > first) {
            g_string_append_printf(text, " to %s", core_label(&last->id).text);
        }
        g_string_append_printf(text, " (%s)", fate_of(first));
        first = last;
    }
    return g_string_free(text, false);
}

static void explain_poll(const core *self, stuck_wait *wait)
{
    const isa_topology *topology = self->launch->setup.topology;
    memory_reach watched = self->poll.watched;
    const region *tensor = region_at(self->launch, watched.region);
    g_autofree char *others = name_other_cores(self);
    wait->is_cause = true;
    wait->text =
        g_strdup_printf("%s polls bytes %" PRIu64 " to %" PRIu64 " of %s, and no core is left to change them: %s",
                        core_label(&self->id).text, watched.begin - tensor->address, watched.end - 1 - tensor->address,
                        tensor->name, *others ? others : "it is the only one");
    wait->fix = topology->blocks > isa_blocks_per_wave(topology)
                    ? g_strdup_printf("launch at most %u blocks: the rest start only when these have ended",
                                      isa_blocks_per_wave(topology))
                    : g_strdup("check the address and the value that the other core stores, that it stores them before "
                               "it waits itself, and the initial contents of those bytes");
}

static void add_wait(GArray *waits, const core *self, const isa_instruction *instruction, uint64_t sequence)
{
    uint32_t canonical_site = sites_canonical(self->launch->setup.sites, instruction->site);
    for (guint i = 0; i < waits->len; i++) {
        stuck_wait *earlier = &g_array_index(waits, stuck_wait, i);
        if (earlier->canonical_site == canonical_site && earlier->where.pipe == instruction->pipe) {
            earlier->core_count++;
            return;
        }
    }
    stuck_wait wait = {locate(self, mark_of(instruction, sequence), NULL), canonical_site, .core_count = 1};
    if (instruction->kind == ISA_WAIT_FLAG) {
        explain_event_wait(self, &instruction->sync, &wait);
    } else if (instruction->kind == ISA_POLL) {
        explain_poll(self, &wait);
    } else if (instruction->kind == ISA_CROSS_WAIT && instruction->sync.id > ISA_DISPATCH_COUNTER) {
        explain_message_wait(self, &wait);
    } else if (instruction->kind == ISA_CROSS_WAIT) {
        isa_sync sync = with_likely_mode(self, instruction->sync);
        explain_cross_wait(self, &sync, &wait);
    } else {
        explain_unit_flag(self, instruction, &wait);
    }
    g_array_append_val(waits, wait);
}

static void describe_pipe(GString *text, const core *self, isa_pipe pipe, uint32_t headline_site)
{
    const pipe_queue *queue = &self->queues[pipe];
    const isa_instruction *current = &self->current;
    instruction_mark mark = pipe == ISA_PIPE_S ? mark_of(current, 0) : queue->last;
    g_string_append_printf(text, "%s ", isa_pipe_name(pipe));
    if (pipe == ISA_PIPE_S && current->kind == ISA_BLOCK_END) {
        g_string_append(text, "is at the kernel's end");
    } else if (pipe == ISA_PIPE_S && current->pipe != ISA_PIPE_S) {
        g_string_append_printf(text, "stalls on the full queue of %s", isa_pipe_name(current->pipe));
    } else if (pipe == ISA_PIPE_S) {
        g_string_append_printf(text, "is held by %s", current->kind == ISA_BARRIER_ALL ? "a full barrier" : "a wait");
    } else if (queue->count > 0) {
        g_string_append_printf(text, "is stuck with %d queued", queue->count);
        mark = mark_of(&held_at(self, pipe, 0)->instruction, 0);
    } else {
        g_string_append_printf(text, "%s%s", mark.form ? "is idle after " : "has had no work",
                               mark.form ? call_name(self->launch->setup.sites, mark.site, mark.form, ISA_DATA) : "");
    }
    if (mark.site != SITE_NONE) {
        g_string_append_printf(text, " (%s)", line_label(self->launch->setup.sites, mark.site, headline_site).text);
    }
}

static char *describe_core(const core *self, uint32_t headline_site)
{
    label name = core_label(&self->id);
    GString *text = g_string_new(NULL);
    for (isa_pipe pipe = 0; pipe < ISA_PIPE_COUNT; pipe++) {
        if (isa_core_has_pipe(self->launch->setup.topology->architecture, self->id.kind, pipe)) {
            g_string_append_printf(text, pipe == ISA_PIPE_S ? "On %s, " : "%.0s; ", name.text);
            describe_pipe(text, self, pipe, headline_site);
        }
    }
    return g_string_free(text, false);
}

static int causes_first(const void *a, const void *b)
{
    const stuck_wait *left = a;
    const stuck_wait *right = b;
    if (left->is_cause != right->is_cause) {
        return right->is_cause - left->is_cause;
    }
    if (left->where.core != right->where.core) {
        return left->where.core - right->where.core;
    }
    return (left->where.sequence > right->where.sequence) - (left->where.sequence < right->where.sequence);
}

static int collect_waits(const engine *launch, GArray *waits)
{
    int stuck_cores = 0;
    for (const core *self = launch->cores; self < launch->cores + launch->setup.topology->core_count; self++) {
        if (self->state == CORE_DONE) {
            continue;
        }
        stuck_cores++;
        for (isa_pipe pipe = 0; pipe < ISA_PIPE_COUNT; pipe++) {
            if (self->queues[pipe].count > 0) {
                add_wait(waits, self, &held_at(self, pipe, 0)->instruction, held_at(self, pipe, 0)->sequence);
            }
        }
        if (self->poll.is_endless) {
            instruction_mark last_try = self->poll.last_try;
            add_wait(waits, self, &(isa_instruction){.site = last_try.site, .kind = ISA_POLL}, last_try.sequence);
            continue;
        }
        const isa_instruction *current = &self->current;
        bool is_wait = current->kind == ISA_WAIT_FLAG ||
                       (current->kind == ISA_CROSS_WAIT && current->sync.id != ISA_DISPATCH_COUNTER);
        if (self->state != CORE_RUNNING && is_wait && current->pipe == ISA_PIPE_S) {
            add_wait(waits, self, current, self->issued - 1);
        }
    }
    g_array_sort(waits, causes_first);
    return stuck_cores;
}

void deadlock_report(engine *launch)
{
    g_autoptr(GArray) waits = g_array_new(false, false, sizeof(stuck_wait));
    int stuck_cores = collect_waits(launch, waits);
    finding found = {FINDING_DEADLOCK, SEVERITY_ERROR, "stuck", .ends_run = true, .count = (uint64_t)stuck_cores};
    if (waits->len == 0) {
        report(launch, found, "the cores stall on full instruction queues");
        return;
    }
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    g_autofree finding_location *locations = g_new(finding_location, waits->len);
    for (guint i = 0; i < waits->len; i++) {
        stuck_wait *wait = &g_array_index(waits, stuck_wait, i);
        char *what = wait->core_count == 1
                         ? g_strdup(wait->text)
                         : g_strdup_printf("%s (%d cores are stuck here)", wait->text, wait->core_count);
        locations[i] = wait->where;
        locations[i].what = what;
        g_ptr_array_add(texts, what);
        g_ptr_array_add(texts, wait->text);
        g_ptr_array_add(texts, wait->fix);
    }
    const stuck_wait *first = &g_array_index(waits, stuck_wait, 0);
    const core *stuck = &launch->cores[first->where.core];
    found.locations = locations;
    found.location_count = (int)waits->len;
    found.fix =
        first->is_cause ? first->fix : "these cores wait for each other: let one of them arrive before it waits";
    if (stuck->poll.is_endless) {
        report(launch, found, "a poll can never end: %s", first->text);
        return;
    }
    g_autofree char *pipes = describe_core(stuck, first->where.site);
    report(launch, found, "a wait can never end: %s. %s", first->text, pipes);
}
