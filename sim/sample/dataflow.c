#include "sim/sample/dataflow.h"

#include "sim/base/bitset.h"
#include "sim/trace/elements.h"

#include <string.h>

enum {
    RECENT_WRITES = 256, // a write is compared with so many earlier ones, to drop those that it covers
    WIDEST_EXACT_READ_BYTES = 1 << 20,
    // The limits of following a kernel.
    MOST_STEPS = 1 << 26,
    SOURCES_PER_STEP = 16,
    VISITS_PER_STEP = 512,
    SPARE_STEPS = 1 << 16,
};

typedef struct {
    uint32_t first_source; // its sources end where those of the next step begin
    uint32_t sequence;
    uint16_t core;
    bool is_needed;
} step;

typedef struct {
    GArray *writes[ISA_MEMORY_COUNT]; // of written_bytes, oldest first
    bool has_compared;
    written_bytes compare_mask; // the one register that carries data between instructions
    GArray *is_needed;          // a bool for each sequence number
} core_flow;

struct dataflow {
    GArray *steps;
    GArray *sources;    // of uint32_t: the steps whose results a step reads
    GArray *cores;      // of core_flow
    GPtrArray *stores;  // for each tensor, like a core's `writes`
    uint64_t visits;    // to earlier writes, by reads
    bitset unexplained; // the bytes of the present read whose writer is not found yet, from its start
    bool gave_up;
    bool may_lack_sources;
};

static void clear_core(void *item)
{
    core_flow *core = item;
    for (int memory = 0; memory < ISA_MEMORY_COUNT; memory++) {
        g_clear_pointer(&core->writes[memory], g_array_unref);
    }
    g_clear_pointer(&core->is_needed, g_array_unref);
}

dataflow *dataflow_create(void)
{
    dataflow *flow = g_new(dataflow, 1);
    *flow = (dataflow){.steps = g_array_new(false, false, sizeof(step)),
                       .sources = g_array_new(false, false, sizeof(uint32_t)),
                       .cores = g_array_new(false, true, sizeof(core_flow)),
                       .stores = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref)};
    g_array_set_clear_func(flow->cores, clear_core);
    bitset_init(&flow->unexplained, WIDEST_EXACT_READ_BYTES);
    return flow;
}

void dataflow_destroy(dataflow *flow)
{
    g_array_unref(flow->steps);
    g_array_unref(flow->sources);
    g_array_unref(flow->cores);
    g_ptr_array_unref(flow->stores);
    bitset_finish(&flow->unexplained);
    g_free(flow);
}

static core_flow *core_at(dataflow *flow, int core)
{
    if ((guint)core >= flow->cores->len) {
        g_array_set_size(flow->cores, core + 1);
    }
    return &g_array_index(flow->cores, core_flow, core);
}

static GArray *stores_to(dataflow *flow, int tensor)
{
    while ((guint)tensor >= flow->stores->len) {
        g_ptr_array_add(flow->stores, g_array_new(false, false, sizeof(written_bytes)));
    }
    return flow->stores->pdata[tensor];
}

static GArray *writes_under(dataflow *flow, core_flow *core, const isa_operand *operand)
{
    if (operand->memory == ISA_GM) {
        return stores_to(flow, operand->region);
    }
    if (!core->writes[operand->memory]) {
        core->writes[operand->memory] = g_array_new(false, false, sizeof(written_bytes));
    }
    return core->writes[operand->memory];
}

static written_bytes bytes_of(const isa_box *box, const isa_operand *operand)
{
    written_bytes bytes = {.box = *box, .reach = gm_reach_of_box(box, operand->address)};
    bytes.box.offset_bytes += operand->address;
    return bytes;
}

// True only if nothing of what `inner` held shows after `outer` is written.
static bool covers(const written_bytes *outer, const written_bytes *inner)
{
    if (outer->reach.start > inner->reach.start || outer->reach.end < inner->reach.end || outer->is_atomic) {
        return false;
    }
    const isa_box *a = &outer->box, *b = &inner->box;
    bool has_no_gaps = a->run_bytes == outer->reach.end - outer->reach.start;
    return has_no_gaps || (a->offset_bytes == b->offset_bytes && a->run_bytes == b->run_bytes &&
                           memcmp(a->count, b->count, sizeof a->count) == 0 &&
                           memcmp(a->stride_bytes, b->stride_bytes, sizeof a->stride_bytes) == 0);
}

// Takes the bytes of a write out of the unexplained ones. False if it has none of them.
static bool explain(dataflow *flow, const written_bytes *write, const gm_reach *read)
{
    bool has_some = false;
    uint64_t row_count = box_row_count(&write->box);
    flow->visits += row_count;
    for (uint64_t row = 0; row < row_count; row++) {
        uint64_t start = (uint64_t)box_row_offset(&write->box, row);
        uint64_t begin = CLAMP(start, read->start, read->end) - read->start;
        uint64_t end = CLAMP(start + write->box.run_bytes, read->start, read->end) - read->start;
        if (begin < end && bitset_next(&flow->unexplained, begin, end) < end) {
            has_some = true;
            if (!write->is_atomic) {
                bitset_remove_range(&flow->unexplained, begin, end);
            }
        }
    }
    return has_some;
}

static uint64_t add_source(dataflow *flow, const written_bytes *write)
{
    g_array_append_val(flow->sources, write->step);
    return write->kind;
}

// For bytes that several writes have made, such as a tail and its padding: as add_sources, among the first `count`.
static uint64_t add_sources_exactly(dataflow *flow, const written_bytes *writes, guint count, const written_bytes *read)
{
    uint64_t kinds = 0, span_bytes = read->reach.end - read->reach.start;
    for (uint64_t row = 0, row_count = box_row_count(&read->box); row < row_count; row++) {
        uint64_t begin = (uint64_t)box_row_offset(&read->box, row) - read->reach.start;
        bitset_add_range(&flow->unexplained, begin, begin + read->box.run_bytes);
    }
    for (guint i = count; i-- > 0;) {
        flow->visits++;
        if (gm_reaches_meet(&writes[i].reach, &read->reach) && explain(flow, &writes[i], &read->reach)) {
            kinds += add_source(flow, &writes[i]);
            if (bitset_next(&flow->unexplained, 0, span_bytes) == span_bytes) {
                return kinds;
            }
        }
    }
    bitset_remove_range(&flow->unexplained, 0, span_bytes);
    return kinds;
}

// Appends the steps whose writes those bytes may hold, and gives the sum of their kinds.
static uint64_t add_sources(dataflow *flow, const GArray *writes, const written_bytes *read)
{
    const written_bytes *all = (const written_bytes *)writes->data;
    uint64_t kinds = 0;
    for (guint i = writes->len; i-- > 0;) {
        flow->visits++;
        if (!gm_reaches_meet(&all[i].reach, &read->reach)) {
            continue;
        }
        if (covers(&all[i], read)) {
            return kinds + add_source(flow, &all[i]);
        }
        if (read->reach.end - read->reach.start <= WIDEST_EXACT_READ_BYTES) {
            return add_sources_exactly(flow, all, i + 1, read);
        }
        kinds += add_source(flow, &all[i]);
    }
    return kinds;
}

static void add_write(GArray *writes, const written_bytes *latest)
{
    written_bytes *all = (written_bytes *)writes->data;
    guint kept = writes->len - MIN(writes->len, RECENT_WRITES);
    for (guint i = kept; i < writes->len; i++) {
        if (covers(latest, &all[i])) {
            continue;
        }
        if (kept != i) {
            all[kept] = all[i];
        }
        kept++;
    }
    g_array_set_size(writes, kept + 1);
    g_array_index(writes, written_bytes, kept) = *latest;
}

uint64_t kind_with_shape(uint64_t kind, const isa_box *box)
{
    kind = kind_with(kind, box->run_bytes);
    for (int d = 0; d < 3 && box->count[d] > 1; d++) {
        kind = kind_with(kind_with(kind, box->count[d]), box->stride_bytes[d]);
    }
    return kind;
}

static bool is_atomic_target(const isa_instruction *instruction, const isa_operand *operand)
{
    return instruction->atomic.op != ISA_ATOMIC_NONE && operand->memory == ISA_GM && operand->writes;
}

// Appends the instruction's sources, and gives the kind of its results.
static uint64_t follow_reads(dataflow *flow, core_flow *core, const isa_instruction *instruction,
                             const isa_footprint *footprint)
{
    uint64_t kind = kind_with(kind_with(instruction->site, instruction->work.flops), instruction->atomic.op);
    for (const isa_box *box = footprint->boxes; box < footprint->boxes + footprint->box_count; box++) {
        const isa_operand *operand = &instruction->operands[box->operand];
        kind = kind_with_shape(kind, box);
        kind = kind_with(kind, box->offset_bytes + (operand->memory == ISA_GM ? 0 : operand->address));
        // An atomic store covers nothing, so whoever reads its target finds the earlier stores too.
        if (!box->write && !is_atomic_target(instruction, operand)) {
            written_bytes read = bytes_of(box, operand);
            kind = kind_with(kind, add_sources(flow, writes_under(flow, core, operand), &read));
        }
    }
    if ((instruction->reads_state & ISA_STATE_COMPARE_MASK) && core->has_compared) {
        g_array_append_val(flow->sources, core->compare_mask.step);
        kind = kind_with(kind, core->compare_mask.kind);
    }
    return kind;
}

static bool is_over_limits(const dataflow *flow, uint64_t sequence)
{
    uint64_t steps = flow->steps->len + SPARE_STEPS;
    return steps > MOST_STEPS || sequence > UINT32_MAX || flow->sources->len > SOURCES_PER_STEP * steps ||
           flow->visits > VISITS_PER_STEP * steps;
}

void dataflow_record(dataflow *flow, int core, uint64_t sequence, const isa_instruction *instruction,
                     const isa_footprint *footprint)
{
    flow->gave_up = flow->gave_up || is_over_limits(flow, sequence);
    // A launch without values stops if its scalar code loads what a pipe wrote.
    if (flow->gave_up || instruction->kind == ISA_SCALAR_LOAD) {
        return;
    }
    core_flow *own = core_at(flow, core);
    uint32_t number = flow->steps->len;
    step added = {.first_source = flow->sources->len, .sequence = (uint32_t)sequence, .core = (uint16_t)core};
    g_array_append_val(flow->steps, added);
    uint64_t kind = follow_reads(flow, own, instruction, footprint);
    for (const isa_box *box = footprint->boxes; box < footprint->boxes + footprint->box_count; box++) {
        const isa_operand *operand = &instruction->operands[box->operand];
        if (box->write) {
            written_bytes result = bytes_of(box, operand);
            result.kind = kind;
            result.step = number;
            result.core = core;
            result.is_atomic = is_atomic_target(instruction, operand);
            add_write(writes_under(flow, own, operand), &result);
        }
    }
    if (instruction->writes_state & ISA_STATE_COMPARE_MASK) {
        flow->may_lack_sources |= own->has_compared && (instruction->reads_state & ISA_STATE_MASK) != 0;
        own->has_compared = true;
        own->compare_mask = (written_bytes){.kind = kind, .step = number};
    }
}

bool dataflow_is_whole(const dataflow *flow)
{
    return !flow->gave_up;
}

bool dataflow_may_lack_sources(const dataflow *flow)
{
    return flow->may_lack_sources;
}

const GArray *dataflow_stores(dataflow *flow, int tensor)
{
    return stores_to(flow, tensor);
}

// Marks the sources from `first` on, and drops them.
static void need_last_sources(dataflow *flow, guint first)
{
    for (guint i = first; i < flow->sources->len; i++) {
        g_array_index(flow->steps, step, g_array_index(flow->sources, uint32_t, i)).is_needed = true;
    }
    g_array_set_size(flow->sources, first);
}

void dataflow_ask(dataflow *flow, int tensor, const written_bytes *bytes)
{
    guint first = flow->sources->len;
    add_sources(flow, stores_to(flow, tensor), bytes);
    need_last_sources(flow, first);
}

static void note_needed(core_flow *core, uint32_t sequence)
{
    if (!core->is_needed) {
        core->is_needed = g_array_new(false, true, sizeof(bool));
    }
    if (sequence >= core->is_needed->len) {
        g_array_set_size(core->is_needed, sequence + 1);
    }
    g_array_index(core->is_needed, bool, sequence) = true;
}

double dataflow_find_needed(dataflow *flow)
{
    guint needed_count = 0;
    for (guint number = flow->steps->len; number-- > 0;) {
        const step *last = &g_array_index(flow->steps, step, number);
        if (last->is_needed) {
            needed_count++;
            note_needed(core_at(flow, last->core), last->sequence);
            need_last_sources(flow, last->first_source);
        } else {
            g_array_set_size(flow->sources, last->first_source);
        }
    }
    return (double)needed_count / MAX(flow->steps->len, 1);
}

bool dataflow_is_needed(const dataflow *flow, int core, uint64_t sequence)
{
    const GArray *is_needed =
        (guint)core < flow->cores->len ? g_array_index(flow->cores, core_flow, core).is_needed : NULL;
    return is_needed && sequence < is_needed->len && g_array_index(is_needed, bool, sequence);
}
