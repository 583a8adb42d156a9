// The syncs that the vendor's compiler inserts between tensor calls on a vector core: a barrier between vector
// instructions that depend on each other, and a flag for each dependence to or from the scalar unit. One goes in only
// where the kernel's own syncs have not ordered the two already.
#include "sim/diagnostics/labels.h"
#include "sim/engine/state.h"

enum { EXACT_ACCESSES = 32 };

// From the first byte to the last of what one operand reads or writes. Addresses in GM lie above those in UB.
typedef struct {
    uint64_t begin, end;
    uint64_t sequence;
    int32_t region;
    bool write;
} access_span;

typedef struct {
    access_span items[2 * ISA_MAX_OPERANDS];
    int count;
} span_set;

// For each pipe, the sequence number below which its work is known to be over.
typedef struct {
    uint64_t over[ISA_PIPE_COUNT];
} progress;

typedef struct {
    GArray *spans; // of its tensor calls, oldest first
    guint fold_at; // the length at which the older ones are folded together
    progress known;
} pipe_history;

struct auto_sync {
    pipe_history pipes[ISA_PIPE_COUNT];
    progress flags[ISA_PIPE_COUNT][ISA_PIPE_COUNT][ISA_EVENT_IDS]; // what each tells the pipe that waits for it
    uint64_t compare_end, result_end; // one past the latest tensor call that set these registers
};

static const isa_parameter no_parameters[] = {ISA_END};
static const isa_form inserted_set = {INSERTED_CALL "SetFlag", "SET_FLAG", .parameters = no_parameters};
static const isa_form inserted_wait = {INSERTED_CALL "WaitFlag", "WAIT_FLAG", .parameters = no_parameters};
static const isa_form inserted_barrier = {INSERTED_CALL "PipeBarrier", "BAR", .parameters = no_parameters};

static auto_sync *auto_sync_create(void)
{
    auto_sync *inserter = g_new0(auto_sync, 1);
    for (pipe_history *pipe = inserter->pipes; pipe < inserter->pipes + ISA_PIPE_COUNT; pipe++) {
        pipe->spans = g_array_new(false, false, sizeof(access_span));
    }
    return inserter;
}

void auto_sync_destroy(auto_sync *inserter)
{
    for (int pipe = 0; inserter && pipe < ISA_PIPE_COUNT; pipe++) {
        g_array_unref(inserter->pipes[pipe].spans);
    }
    g_free(inserter);
}

// A pipe knows all that the scalar unit knew when it issued the pipe's work.
static uint64_t known_over(const auto_sync *inserter, isa_pipe knower, isa_pipe pipe)
{
    return MAX(inserter->pipes[knower].known.over[pipe], inserter->pipes[ISA_PIPE_S].known.over[pipe]);
}

static void follow_set(core *self, const isa_sync *sync)
{
    // Behind a held instruction, an earlier set may still be waiting. The flag then keeps that one's older news.
    if (self->held_count > 0) {
        return;
    }
    progress *told = &self->inserter->flags[sync->source][sync->target][sync->id];
    for (isa_pipe pipe = 0; pipe < ISA_PIPE_COUNT; pipe++) {
        told->over[pipe] = known_over(self->inserter, sync->source, pipe);
    }
    told->over[sync->source] = self->issued;
}

static void follow_sync(core *self, const isa_instruction *instruction)
{
    auto_sync *inserter = self->inserter;
    const isa_sync *sync = &instruction->sync;
    uint64_t *over = inserter->pipes[instruction->pipe].known.over;
    switch (instruction->kind) {
    case ISA_SET_FLAG:
        follow_set(self, sync);
        break;
    case ISA_WAIT_FLAG:
        for (isa_pipe pipe = 0; pipe < ISA_PIPE_COUNT; pipe++) {
            over[pipe] = MAX(over[pipe], inserter->flags[sync->source][sync->target][sync->id].over[pipe]);
        }
        break;
    case ISA_BARRIER:
    case ISA_DATA_BARRIER:
        over[instruction->pipe] = self->issued;
        break;
    case ISA_BARRIER_ALL:
    case ISA_BLOCK_END:
        for (isa_pipe pipe = 0; pipe < ISA_PIPE_COUNT; pipe++) {
            over[pipe] = self->issued;
            g_array_set_size(inserter->pipes[pipe].spans, 0);
        }
        break;
    default:
        break;
    }
}

// Widens the span of the same region and direction among these, if there is one.
static bool widen(access_span *spans, guint count, const access_span *added)
{
    for (access_span *span = spans; span < spans + count; span++) {
        if (span->region == added->region && span->write == added->write) {
            span->begin = MIN(span->begin, added->begin);
            span->end = MAX(span->end, added->end);
            return true;
        }
    }
    return false;
}

static void add_span(span_set *spans, access_span span)
{
    if (span.end > 0) {
        spans->items[spans->count++] = span;
    }
}

static void measure(const core *self, const isa_instruction *instruction, const isa_footprint *footprint,
                    span_set *spans)
{
    spans->count = 0;
    for (int position = 0; position < instruction->operand_count; position++) {
        const isa_operand *operand = &instruction->operands[position];
        access_span read = {UINT64_MAX, .region = operand->region};
        access_span written = {UINT64_MAX, .region = operand->region, .write = true};
        for (const isa_box *box = footprint->boxes; box < footprint->boxes + footprint->box_count; box++) {
            if (box->operand == position) {
                access_span *span = box->write ? &written : &read;
                span->begin = MIN(span->begin, operand->address + box->offset_bytes);
                span->end = MAX(span->end, operand->address + isa_box_end(box));
            }
        }
        // Where data decide what it touches, it may reach to the end of its buffer.
        if (instruction->needs_values && read.end == 0 && written.end == 0) {
            const region *buffer = region_at(self->launch, operand->region);
            access_span *span = operand->writes ? &written : &read;
            span->begin = operand->address;
            span->end = buffer->address + buffer->size_bytes;
        }
        add_span(spans, read);
        add_span(spans, written);
    }
}

static bool conflicts(const access_span *earlier, const span_set *spans)
{
    for (const access_span *span = spans->items; span < spans->items + spans->count; span++) {
        if (span->begin < earlier->end && earlier->begin < span->end && (span->write || earlier->write)) {
            return true;
        }
    }
    return false;
}

// Whether the instruction needs work of `source` that is not known to be over.
static bool depends_on(const auto_sync *inserter, const isa_instruction *instruction, const span_set *spans,
                       isa_pipe source)
{
    uint64_t over = known_over(inserter, instruction->pipe, source);
    bool needs_compare = (instruction->reads_state & ISA_STATE_COMPARE_MASK) && inserter->compare_end > over;
    bool needs_result = (instruction->reads_state & ISA_STATE_VECTOR_RESULT) && inserter->result_end > over;
    if (source == ISA_PIPE_V && (needs_compare || needs_result)) {
        return true;
    }
    const GArray *history = inserter->pipes[source].spans;
    for (guint i = history->len; i-- > 0 && g_array_index(history, access_span, i).sequence >= over;) {
        if (conflicts(&g_array_index(history, access_span, i), spans)) {
            return true;
        }
    }
    return false;
}

// The compiler keeps the highest ids for itself.
static uint8_t free_event_id(const core *self, isa_pipe source, isa_pipe target)
{
    const event_flag *flags = self->flags[source][target];
    uint8_t id = ISA_EVENT_IDS - 1;
    while (id > 0 && flags[id].sets > flags[id].waits) {
        id--;
    }
    return id;
}

static void issue_inserted(core *self, uint32_t site, const isa_form *form, isa_kind kind, isa_pipe pipe, isa_sync sync)
{
    sync.inserted = true;
    pipes_issue(self, &(isa_instruction){.form = form, .site = site, .kind = kind, .pipe = pipe, .sync = sync});
}

static void order_after(core *self, const isa_instruction *instruction, const span_set *spans, isa_pipe source)
{
    isa_pipe target = instruction->pipe;
    if (!depends_on(self->inserter, instruction, spans, source)) {
        return;
    }
    if (source == target) {
        issue_inserted(self, instruction->site, &inserted_barrier, ISA_BARRIER, target, (isa_sync){0});
        return;
    }
    isa_sync flag = {.source = source, .target = target, .id = free_event_id(self, source, target)};
    issue_inserted(self, instruction->site, &inserted_set, ISA_SET_FLAG, source, flag);
    issue_inserted(self, instruction->site, &inserted_wait, ISA_WAIT_FLAG, target, flag);
}

// Keeps the history short: all but the latest spans become one for each buffer, as late as the latest of them.
static void fold(pipe_history *pipe)
{
    access_span *spans = (access_span *)pipe->spans->data;
    guint older = pipe->spans->len > EXACT_ACCESSES ? pipe->spans->len - EXACT_ACCESSES : 0;
    guint kept = older;
    for (guint i = older; i-- > 0;) {
        if (!widen(spans + kept, older - kept, &spans[i])) {
            spans[--kept] = spans[i];
        }
    }
    g_array_remove_range(pipe->spans, 0, kept);
    pipe->fold_at = 2 * MAX(pipe->spans->len, EXACT_ACCESSES);
}

static void remember(core *self, const isa_instruction *instruction, span_set *spans)
{
    auto_sync *inserter = self->inserter;
    pipe_history *pipe = &inserter->pipes[instruction->pipe];
    for (int i = 0; i < spans->count; i++) {
        spans->items[i].sequence = self->issued;
    }
    g_array_append_vals(pipe->spans, spans->items, (guint)spans->count);
    if (pipe->spans->len > pipe->fold_at) {
        fold(pipe);
    }
    if (instruction->writes_state & ISA_STATE_COMPARE_MASK) {
        inserter->compare_end = self->issued + 1;
    }
    if (instruction->writes_state & ISA_STATE_VECTOR_RESULT) {
        inserter->result_end = self->issued + 1;
    }
}

// `tensor(i)` returns a reference, so that access is made by the kernel's own code. In UB it is known by its buffer,
// which a pointer from GetPhyAddr lacks. In GM the two look alike.
static bool is_tensor_call(const core *self, const isa_instruction *instruction)
{
    site_table *sites = self->launch->setup.sites;
    if (sites_in_tensor_api(sites, instruction->site)) {
        return true;
    }
    if (instruction->form) {
        return false;
    }
    const region *buffer = region_at(self->launch, instruction->operands[0].region);
    return buffer->memory == ISA_GM ? self->inserter != NULL : sites_in_tensor_api(sites, buffer->site);
}

G_GNUC_NO_INLINE static void order_access(core *self, isa_instruction *instruction, const isa_footprint *footprint)
{
    if (!is_tensor_call(self, instruction)) {
        return;
    }
    if (!self->inserter) {
        self->inserter = auto_sync_create();
    }
    instruction->auto_synced = true;
    span_set spans;
    spans.count = 0;
    if (footprint) {
        measure(self, instruction, footprint, &spans);
    }
    if (instruction->pipe == ISA_PIPE_S) {
        // The vector pipe comes first, since it has often waited for a copy already.
        order_after(self, instruction, &spans, ISA_PIPE_V);
        order_after(self, instruction, &spans, ISA_PIPE_MTE3);
        order_after(self, instruction, &spans, ISA_PIPE_MTE2);
    } else {
        order_after(self, instruction, &spans, ISA_PIPE_S);
    }
    if (instruction->pipe == ISA_PIPE_V) {
        order_after(self, instruction, &spans, ISA_PIPE_V);
    }
    remember(self, instruction, &spans);
}

void auto_sync_before(core *self, isa_instruction *instruction, const isa_footprint *footprint)
{
    if (footprint || (instruction->reads_state & ISA_STATE_VECTOR_RESULT)) {
        order_access(self, instruction, footprint);
    } else if (self->inserter) {
        follow_sync(self, instruction);
    }
}
