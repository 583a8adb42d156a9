#include "sim/trace/chain.h"

#include "sim/diagnostics/labels.h"

#include <math.h>

enum { MOST_VISITS = 1000, MOST_TIMES = 64 };

// An element whose writer is still to be found.
typedef struct {
    element wanted;
    guint reader; // a position in the journal; its length for the chain's target
    int operand;  // of the reader
} lead;

typedef struct {
    const journal *log;
    value_chain *chain;
    GArray *leads;       // in the order found, so that near steps come before the depths of a loop
    GHashTable *counted; // the entries that a step's `times` includes
    uint8_t *scratch;
} walk;

// What lies before a reader.
typedef struct {
    guint writer;
    int target; // the writer's operand, or -1 if there is no writer
    bool reaches_oldest;
    const journal_entry *bystander; // since then, the nearest write beside the element
    int64_t distance_bytes;
    bool was_read_before; // by the same line, between the writer and the bystander
} history;

static const journal_entry *entry_at(const walk *state, guint position)
{
    return position < state->log->entries->len ? state->log->entries->pdata[position] : NULL;
}

static bool shares_memory(const isa_operand *operand, const element *wanted)
{
    return operand->memory == wanted->memory && (wanted->memory != ISA_GM || operand->region == wanted->region);
}

// The operand through which it reads or writes the element, or -1.
static int operand_touching(const journal_entry *entry, const element *wanted, bool write)
{
    for (const isa_box *box = entry->boxes; box < entry->boxes + entry->box_count; box++) {
        const isa_operand *operand = &entry->instruction.operands[box->operand];
        if (box->write == write && shares_memory(operand, wanted) &&
            box_holds(box, (int64_t)(wanted->address - operand->address))) {
            return box->operand;
        }
    }
    return -1;
}

static extent addresses_of(const journal_entry *entry, int operand)
{
    extent offsets = extent_of(entry->boxes, entry->box_count, operand);
    int64_t address = (int64_t)entry->instruction.operands[operand].address;
    return (extent){address + offsets.begin, address + offsets.end};
}

// Writes fall short at their end far more often than at their start, so one that begins later counts as far away.
static int64_t distance_from(extent written, int64_t address)
{
    if (address < written.begin) {
        return INT32_MAX + written.begin - address;
    }
    return MAX(address - written.end, 0);
}

// A wrong count, mask or stride shows as a write that covers the element's neighbours and not the element.
static void consider_bystander(history *past, const journal_entry *entry, const element *wanted, extent read)
{
    for (int i = 0; i < entry->instruction.operand_count; i++) {
        const isa_operand *operand = &entry->instruction.operands[i];
        if (!operand->writes || operand->memory != wanted->memory || operand->region != wanted->region) {
            continue;
        }
        extent written = addresses_of(entry, i);
        int64_t distance_bytes = distance_from(written, (int64_t)wanted->address);
        bool meets_reader = written.begin < read.end && MAX(written.end, written.begin + 1) > read.begin;
        if (meets_reader && (!past->bystander || distance_bytes < past->distance_bytes)) {
            past->bystander = entry;
            past->distance_bytes = distance_bytes;
        }
    }
}

static history look_back(const walk *state, const lead *from)
{
    const element *wanted = &from->wanted;
    const journal_entry *reader = entry_at(state, from->reader);
    history past = {.target = -1};
    if (wanted->memory == ISA_GM && !state->log->tensors_written[wanted->region]) {
        return past;
    }
    bool is_on_chip = reader && wanted->memory != ISA_GM;
    extent read = is_on_chip ? addresses_of(reader, from->operand) : (extent){0, INT64_MAX};
    for (past.writer = from->reader; past.writer-- > 0;) {
        const journal_entry *entry = entry_at(state, past.writer);
        if (is_on_chip && entry->core != reader->core) {
            continue;
        }
        if (is_on_chip && entry->block != reader->block) {
            return past;
        }
        past.target = operand_touching(entry, wanted, true);
        if (past.target >= 0) {
            return past;
        }
        if (is_on_chip && entry->instruction.site == reader->instruction.site && past.bystander) {
            past.was_read_before |= operand_touching(entry, wanted, false) >= 0;
        }
        if (!past.was_read_before) {
            consider_bystander(&past, entry, wanted, read);
        }
    }
    past.reaches_oldest = true;
    return past;
}

static chain_step step_of(const walk *state, const journal_entry *entry, const element *made)
{
    const isa_instruction *instruction = &entry->instruction;
    site_table *sites = state->log->result->sites;
    return (chain_step){.where = {.site = sites_canonical(sites, instruction->site),
                                  .core = entry->core,
                                  .block = entry->block,
                                  .pipe = isa_occupied_pipe(instruction),
                                  .sequence = entry->sequence},
                        .call = call_name(sites, instruction->site, instruction->form, instruction->kind),
                        .number = entry->number,
                        .mask_site = entry->mask_site,
                        .made = *made,
                        .is_scalar_store = instruction->kind == ISA_SCALAR_STORE};
}

static bool is_same_call(const chain_step *a, const chain_step *b)
{
    return a->where.site == b->where.site && a->made.memory == b->made.memory && a->where.pipe == b->where.pipe &&
           g_strcmp0(a->call, b->call) == 0;
}

// Returns how often that call has been met.
static int add_step(value_chain *chain, const chain_step *step)
{
    for (guint i = 0; i < chain->steps->len; i++) {
        chain_step *known = &g_array_index(chain->steps, chain_step, i);
        if (is_same_call(known, step) && step_leaves_out(known) == step_leaves_out(step)) {
            int times = known->times + step->times;
            if (step->mark > known->mark) {
                *known = *step;
            }
            known->times = times;
            return times;
        }
    }
    g_array_append_vals(chain->steps, step, 1);
    return step->times;
}

static bool starts_undefined(const walk *state, const element *wanted)
{
    if (wanted->memory != ISA_GM) {
        return true;
    }
    const region *tensor = &state->log->result->regions.items[wanted->region];
    return !tensor->starts_defined || wanted->address - tensor->address >= tensor->size_bytes;
}

static bool reads_memory(const journal_entry *entry)
{
    for (int i = 0; i < entry->box_count; i++) {
        if (!entry->boxes[i].write) {
            return true;
        }
    }
    return false;
}

static void add_bystander(walk *state, const history *past, const element *wanted)
{
    // Other parts of a tensor have their own writers, and a fill beside good data is padding.
    bool is_usual = past->target >= 0 && (wanted->memory == ISA_GM || !reads_memory(past->bystander));
    if (!is_usual) {
        chain_step step = step_of(state, past->bystander, wanted);
        step.mark = past->was_read_before && past->target >= 0 ? MARK_STALE : MARK_LEFT_OUT;
        add_step(state->chain, &step);
    }
}

static bool is_known_lead(const walk *state, const lead *next)
{
    for (guint i = 0; i < state->leads->len; i++) {
        const lead *known = &g_array_index(state->leads, lead, i);
        if (known->reader == next->reader && known->wanted.memory == next->wanted.memory &&
            known->wanted.address == next->wanted.address) {
            return true;
        }
    }
    return false;
}

// A NaN or an infinity that was only passed on is followed alone.
static bool is_worth_following(const chain_step *step, const element *source)
{
    bool passes_on = !isfinite(step->made.value) && step->mark == MARK_NONE;
    for (int i = 0; passes_on && i < step->sources.count; i++) {
        if (!isfinite(step->sources.elements[i].value)) {
            return !isfinite(source->value);
        }
    }
    return true;
}

static bool is_lost(const walk *state, const history *past)
{
    return past->target < 0 && past->reaches_oldest && state->log->lacks_oldest;
}

static void add_writer(walk *state, const history *past, const element *made)
{
    const journal_entry *entry = entry_at(state, past->writer);
    chain_step step = step_of(state, entry, made);
    bool is_new_entry = g_hash_table_add(state->counted, (void *)entry);
    step.times = is_new_entry ? 1 : 0;
    if (entry->read_bytes) {
        step.sources = sources_of_result(entry, past->target, made, state->scratch);
        // A constant such as the -inf that starts a maximum is suspicious only if the chain ends in its like.
        if (step.sources.count > 0 || step.sources.is_padding || !isfinite(state->chain->target.value)) {
            step.mark = mark_of_step(entry, past->target, made, &step.sources);
        }
    } else {
        state->chain->is_partial = true;
    }
    lead next[ISA_MAX_OPERANDS];
    int count = 0;
    for (int i = 0; i < step.sources.count; i++) {
        if (is_worth_following(&step, &step.sources.elements[i])) {
            next[count++] = (lead){step.sources.elements[i], past->writer, step.sources.operands[i]};
        }
    }
    for (int i = 0; i < count; i++) {
        history earlier = look_back(state, &next[i]);
        if (earlier.target < 0 && !is_lost(state, &earlier) && starts_undefined(state, &next[i].wanted)) {
            step.mark = MARK_UNDEFINED;
        }
    }
    // A long loop is followed further only for the start of a NaN or an infinity.
    bool goes_on = add_step(state->chain, &step) <= MOST_TIMES || !isfinite(made->value);
    state->chain->is_partial |= !goes_on;
    for (int i = 0; goes_on && i < count; i++) {
        if (!is_known_lead(state, &next[i])) {
            g_array_append_val(state->leads, next[i]);
        }
    }
}

static void visit(walk *state, lead from)
{
    history past = look_back(state, &from);
    if (is_lost(state, &past)) {
        state->chain->is_partial = true;
        return;
    }
    if (past.bystander &&
        (past.target >= 0 || starts_undefined(state, &from.wanted) || !entry_at(state, from.reader))) {
        add_bystander(state, &past, &from.wanted);
    }
    if (past.target >= 0) {
        add_writer(state, &past, &from.wanted);
    } else if (!entry_at(state, from.reader)) {
        state->chain->is_unwritten = true;
    }
}

// A line that works through a buffer piece by piece leaves the element out of every piece but one.
static bool takes_part_elsewhere(const value_chain *chain, const chain_step *step)
{
    for (guint i = 0; step->mark == MARK_LEFT_OUT && i < chain->steps->len; i++) {
        const chain_step *other = &g_array_index(chain->steps, chain_step, i);
        if (!step_leaves_out(other) && is_same_call(other, step)) {
            return true;
        }
    }
    return false;
}

static int latest_first(const void *a, const void *b)
{
    uint64_t first = ((const chain_step *)a)->number, second = ((const chain_step *)b)->number;
    return (first < second) - (first > second);
}

static void put_in_order(value_chain *chain)
{
    for (guint i = chain->steps->len; i-- > 0;) {
        if (takes_part_elsewhere(chain, &g_array_index(chain->steps, chain_step, i))) {
            g_array_remove_index(chain->steps, i);
        }
    }
    g_array_sort(chain->steps, latest_first);
    // Right kernels round ties and use estimates too, so any other mark comes before those.
    bool has_grave = false;
    for (guint i = 0; i < chain->steps->len; i++) {
        step_mark mark = g_array_index(chain->steps, chain_step, i).mark;
        if (mark > MARK_ESTIMATE || (mark != MARK_NONE && !has_grave)) {
            chain->first_suspicious = (int)i;
            has_grave = mark > MARK_ESTIMATE;
        }
    }
}

value_chain *chain_follow(const journal *log, const element *target)
{
    value_chain *chain = g_new(value_chain, 1);
    *chain = (value_chain){
        .target = *target, .steps = g_array_new(FALSE, FALSE, sizeof(chain_step)), .first_suspicious = -1};
    g_autoptr(GArray) leads = g_array_new(FALSE, FALSE, sizeof(lead));
    g_autoptr(GHashTable) counted = g_hash_table_new(NULL, NULL);
    walk state = {log, chain, leads, counted, g_aligned_alloc(1, ISA_SCRATCH_BYTES, 64)};
    lead first = {*target, log->entries->len, 0};
    g_array_append_val(leads, first);
    for (guint i = 0; i < MIN(leads->len, MOST_VISITS); i++) {
        visit(&state, g_array_index(leads, lead, i));
    }
    chain->is_partial |= leads->len > MOST_VISITS;
    g_aligned_free(state.scratch);
    put_in_order(chain);
    return chain;
}

void chain_destroy(value_chain *chain)
{
    g_array_unref(chain->steps);
    g_free(chain);
}
