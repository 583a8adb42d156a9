// Hands each instruction to the analyses that it concerns.
#include "sim/check/state.h"
#include "sim/check/wording.h"

checker *checker_create(const checker_setup *setup)
{
    checker *check = g_new0(checker, 1);
    check->setup = *setup;
    check->core_count = setup->topology->core_count;
    check->cores = g_new0(checked_core, check->core_count);
    syncs_init(&check->syncs, &check->setup);
    check->cross = handoffs_create(&check->setup, &check->syncs);
    check->signals = signals_create(&check->setup);
    check->suspects = g_array_new(false, false, sizeof(suspect_race));
    check->gm = gm_history_create(&check->setup);
    check->cache = scalar_cache_create(&check->setup, check->gm, check->signals);
    check->defined = definedness_create(&check->setup);
    for (int core = 0; core < check->core_count; core++) {
        check->cores[core].known_defined = definedness_known_repeats(check->defined, core);
        order_init(&check->cores[core].order, &check->syncs, check->core_count);
    }
    return check;
}

void checker_destroy(checker *check)
{
    if (check == NULL) {
        return;
    }
    for (int core = 0; core < check->core_count; core++) {
        order_finish(&check->cores[core].order);
        for (int memory = 0; memory < ISA_MEMORY_COUNT; memory++) {
            chip_history_destroy(check->cores[core].histories[memory]);
        }
    }
    for (int memory = 0; memory < ISA_MEMORY_COUNT; memory++) {
        repeats_destroy(check->repeats[memory]);
    }
    definedness_destroy(check->defined);
    scalar_cache_destroy(check->cache);
    gm_history_destroy(check->gm);
    g_array_unref(check->suspects);
    signals_destroy(check->signals);
    handoffs_destroy(check->cross);
    syncs_finish(&check->syncs);
    g_free(check->cores);
    g_free(check);
}

void checker_begin_block(checker *check, int core, uint32_t block)
{
    checked_core *self = &check->cores[core];
    self->block = block;
    self->modes = (core_modes){0};
    self->lists = (core_lists){0};
    memset(self->last_stores, 0, sizeof self->last_stores);
    order_begin_block(&self->order);
    for (int memory = 0; memory < ISA_MEMORY_COUNT; memory++) {
        if (self->histories[memory] != NULL) {
            chip_history_begin_block(self->histories[memory], block);
        }
    }
    definedness_begin_block(check->defined, core);
}

// Field by field: a struct that is built aside and then copied stalls the host on every instruction.
static inline void describe(memory_access *by, const checker *check, int core, uint64_t sequence,
                            const isa_instruction *instruction)
{
    memset(by, 0, sizeof *by);
    by->sequence = sequence;
    by->stamp = check->stamp;
    by->form = instruction->form;
    by->site = instruction->site;
    by->block = check->cores[core].block;
    by->core = (int16_t)core;
    by->strand = instruction->pipe;
    by->auto_synced = instruction->auto_synced;
}

void checker_defer(checker *check, int core, uint64_t sequence, const isa_instruction *instruction)
{
    checked_core *self = &check->cores[core];
    memory_access by;
    describe(&by, check, core, sequence, instruction);
    modes_issue(&self->modes, &check->setup, instruction, &by);
    order_defer(&self->order, sequence, instruction->pipe);
}

static void note_stores_in_flight(const checker_setup *setup, const checked_core *self, const viewpoint *view)
{
    for (const touch *store = self->last_stores; store < self->last_stores + ISA_PIPE_COUNT; store++) {
        if (store->by.form == NULL || viewpoint_follows(view, &store->by) ||
            findings_repeat(setup->findings, FINDING_RACE, "in-flight", store->by.site, SITE_NONE)) {
            continue;
        }
        wording_report(setup, (finding){.kind = FINDING_RACE, .severity = SEVERITY_NOTE, .rule = "in-flight"},
                       (party[]){{&store->by, &store->box, NULL}, {0}},
                       g_strdup_printf("the store to %s is still in flight when the kernel returns; an ordinary launch "
                                       "waits for it, but a runtime that chains tasks itself may not",
                                       wording_buffer(setup, &store->by)),
                       g_strdup("under such a runtime, end the kernel with asc_sync()"));
    }
}

void checker_execute(checker *check, int core, uint64_t sequence, const isa_instruction *instruction,
                     const isa_footprint *footprint, const isa_registers *registers)
{
    checked_core *self = &check->cores[core];
    viewpoint view;
    view.cores = check->setup.topology->cores;
    check->stamp++;
    describe(&view.self, check, core, sequence, instruction);
    if ((instruction->reads_state | instruction->writes_state) != 0 && sequence >= self->order.issued) {
        modes_issue(&self->modes, &check->setup, instruction, &view.self);
    }
    self->order.excuses.is_auto_synced |= instruction->auto_synced;
    order_start(&self->order, &view);
    switch ((isa_kind)instruction->kind) {
    case ISA_DATA:
    case ISA_SCALAR_LOAD:
    case ISA_SCALAR_STORE:
        touches_execute(check, self, &view, instruction, footprint);
        break;
    case ISA_SET_FLAG:
        order_set_flag(&self->order, &view, instruction);
        break;
    case ISA_WAIT_FLAG:
        order_wait_flag(&self->order, &view, instruction);
        break;
    case ISA_BARRIER:
        order_pipe_barrier(&self->order, &view, instruction);
        break;
    case ISA_BARRIER_ALL:
        order_full_barrier(&self->order, &view, instruction);
        break;
    case ISA_DATA_BARRIER:
        order_data_barrier(&self->order, &view);
        break;
    case ISA_CROSS_ARRIVE:
        handoffs_arrive(check->cross, &self->order, &view, instruction);
        self->last_stores[view.self.strand].by.form = NULL; // the core that waits outlasts that store
        break;
    case ISA_CROSS_WAIT:
        handoffs_wait(check->cross, &self->order, &view, instruction, &self->last_gm_access);
        self->last_wait_sequence = sequence;
        break;
    case ISA_POLL:
        signals_poll(check->signals, &self->order, &view, instruction);
        self->last_wait_sequence = sequence;
        break;
    case ISA_CACHE_FLUSH:
        scalar_cache_flush(check->cache, &view.self, instruction->operand_count > 0 ? instruction->operands : NULL);
        break;
    case ISA_BLOCK_END:
        note_stores_in_flight(&check->setup, self, &view);
        modes_end_block(&self->modes, &check->setup, registers);
        handoffs_end_block(check->cross, core);
        scalar_cache_end_block(check->cache, &view.self, self->last_wait_sequence);
        break;
    case ISA_SCALAR:
        if (instruction->reads_state & ISA_STATE_VECTOR_RESULT) {
            modes_read_result(&self->modes, &check->setup, &view);
        }
        break;
    }
    if (instruction->clears_unit_flags) {
        order_clear_unit_flags(&self->order);
    }
}

void checker_finish(checker *check, bool ran_to_end)
{
    races_report_suspects(&check->setup, check->signals, check->suspects);
    scalar_cache_report_late_signals(check->cache);
    if (ran_to_end) {
        definedness_check_outputs(check->defined, check->gm);
        syncs_note_needless(&check->syncs);
    }
}

// Values are not followed, so an estimate counts if any core of the same AI core ran it before the store.
static void blame_estimates(const checker *check, const memory_access *store)
{
    const checker_setup *setup = &check->setup;
    const isa_core_id *cores = setup->topology->cores;
    for (int core = 0; core < check->core_count; core++) {
        const memory_access *estimate = &check->cores[core].first_estimate;
        if (estimate->form == NULL || estimate->stamp > store->stamp ||
            cores[core].ai_core != cores[store->core].ai_core ||
            findings_repeat(setup->findings, FINDING_RANGE, "estimate", estimate->site, SITE_NONE)) {
            continue;
        }
        wording_report(
            setup, (finding){.kind = FINDING_RANGE, .severity = SEVERITY_WARNING, .rule = "estimate"},
            (party[]){{estimate, NULL, "estimates"}, {store, NULL, "stores wrong values"}, {0}},
            g_strdup_printf(
                "wrong values are stored after %s, which is an 8-bit estimate on the card and may be off by 0.3%%",
                wording_actor(setup, estimate)),
            g_strdup("if that is too much, divide 1 with asc_div, after asc_sqrt for a root"));
    }
}

bool checker_last_writer(const checker *check, int tensor, uint64_t offset_bytes, finding_location *writer)
{
    touch last;
    if (!gm_history_last_write(check->gm, tensor, check->setup.regions->items[tensor].address + offset_bytes, &last)) {
        return false;
    }
    blame_estimates(check, &last.by);
    *writer = wording_place_bytes(&check->setup, &last.by, &last.box);
    writer->what = wording_actor(&check->setup, &last.by);
    return true;
}

static void append_store(const memory_access *by, const byte_box *box, void *stores)
{
    g_array_append_vals(stores, &(touch){*box, *by}, 1);
}

GArray *checker_stores(const checker *check, int tensor)
{
    const region *buffer = &check->setup.regions->items[tensor];
    GArray *stores = g_array_new(false, false, sizeof(touch));
    gm_history_visit_writes(check->gm, tensor, (byte_range){buffer->address, buffer->address + buffer->size_bytes},
                            append_store, stores);
    for (guint i = 0; i < stores->len; i++) {
        byte_box *box = &g_array_index(stores, touch, i).box;
        box->begin -= buffer->address;
        box->end -= buffer->address;
    }
    return stores;
}

GArray *checker_defined_ranges(const checker *check, int tensor)
{
    return definedness_defined_ranges(check->defined, tensor);
}
