#include "sim/timeline/recording.h"

#include <string.h>

// About 1.9 GB of events.
enum { MAX_EVENTS = 1 << 25 };

typedef struct {
    uint64_t address;
    uint32_t call;
    uint32_t position; // in its lane, once it has run
    int16_t cause_core;
    uint8_t lane;
} issued_instruction;

static size_t call_bytes(const recorded_call *call)
{
    return offsetof(recorded_call, operands) + call->operand_count * sizeof(recorded_operand);
}

static guint hash_call(const void *call)
{
    uint64_t hash = 0;
    for (size_t at = 0, end = call_bytes(call); at < end; at += sizeof hash) {
        uint64_t word = 0;
        memcpy(&word, (const char *)call + at, sizeof word);
        hash = (hash ^ hash >> 32 ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    }
    return (guint)(hash >> 32);
}

static gboolean same_call(const void *a, const void *b)
{
    return call_bytes(a) == call_bytes(b) && memcmp(a, b, call_bytes(a)) == 0;
}

timeline_recorder *recorder_create(const isa_topology *topology)
{
    timeline_recorder *recorder = g_new0(timeline_recorder, 1);
    recorder->core_count = topology->core_count;
    recorder->cores = g_new0(recorded_core, topology->core_count);
    for (int i = 0; i < topology->core_count; i++) {
        recorded_core *core = &recorder->cores[i];
        core->id = topology->cores[i];
        core->issued = g_array_new(false, false, sizeof(issued_instruction));
        for (int lane = 0; lane < ISA_PIPE_COUNT; lane++) {
            core->lanes[lane] = g_array_new(false, false, sizeof(stored_event));
        }
    }
    recorder->calls = g_ptr_array_new_with_free_func(g_free);
    recorder->call_numbers = g_hash_table_new(hash_call, same_call);
    return recorder;
}

void recorder_destroy(timeline_recorder *recorder)
{
    if (!recorder) {
        return;
    }
    for (int i = 0; i < recorder->core_count; i++) {
        g_array_unref(recorder->cores[i].issued);
        for (int lane = 0; lane < ISA_PIPE_COUNT; lane++) {
            g_clear_pointer(&recorder->cores[i].lanes[lane], g_array_unref);
        }
    }
    g_hash_table_unref(recorder->call_numbers);
    g_ptr_array_unref(recorder->calls);
    g_free(recorder->cores);
    g_free(recorder);
}

static recorded_operand measure_operand(const isa_instruction *instruction, int position,
                                        const isa_footprint *footprint)
{
    const isa_operand *operand = &instruction->operands[position];
    recorded_operand measured = {.region = operand->region, .memory = operand->memory, .type = operand->type};
    uint64_t begin = UINT64_MAX;
    uint64_t end = 0;
    uint64_t bytes[2] = {0}; // read, written
    for (int i = 0; footprint && i < footprint->box_count; i++) {
        const isa_box *box = &footprint->boxes[i];
        if (box->operand == position) {
            begin = MIN(begin, box->offset_bytes);
            end = MAX(end, isa_box_end(box));
            bytes[box->write] += box->run_bytes * box->count[0] * box->count[1] * box->count[2];
        }
    }
    begin = MIN(begin, end);
    measured.address = operand->address + begin;
    measured.span_bytes = end - begin;
    measured.touched_bytes = MIN(MAX(bytes[0], bytes[1]), measured.span_bytes);
    measured.reads = bytes[0] > 0;
    measured.writes = bytes[1] > 0;
    return measured;
}

static uint32_t intern_call(timeline_recorder *recorder, const recorded_call *call)
{
    void *number = NULL;
    if (g_hash_table_lookup_extended(recorder->call_numbers, call, NULL, &number)) {
        return GPOINTER_TO_UINT(number);
    }
    void *kept = g_memdup2(call, sizeof *call);
    g_hash_table_insert(recorder->call_numbers, kept, GUINT_TO_POINTER(recorder->calls->len));
    g_ptr_array_add(recorder->calls, kept);
    return recorder->calls->len - 1;
}

void recorder_issue(timeline_recorder *recorder, int core, const isa_instruction *instruction,
                    const isa_footprint *footprint)
{
    if (recorder->issued_count == MAX_EVENTS) {
        recorder->truncated = true;
        return;
    }
    recorder->issued_count++;
    recorded_call call = {
        .form = instruction->form,
        .bytes = instruction->work.bytes,
        .flops = instruction->work.flops,
        .site = instruction->site,
        .operand_count = instruction->operand_count,
        .kind = instruction->kind,
        .flag_source = instruction->sync.source,
        .flag_target = instruction->sync.target,
        .flag_id = instruction->sync.id,
    };
    for (int i = instruction->operand_count - 1; i >= 0; i--) {
        call.operands[i] = measure_operand(instruction, i, footprint);
        call.moving_operand = call.operands[i].memory == ISA_GM ? (uint32_t)i : call.moving_operand;
    }
    issued_instruction issued = {
        .address = call.operands[call.moving_operand].address,
        .position = AICSIM_NO_INDEX,
        .lane = isa_occupied_pipe(instruction),
    };
    call.operands[call.moving_operand].address = 0;
    issued.call = intern_call(recorder, &call);
    g_array_append_val(recorder->cores[core].issued, issued);
}

static float span(double from_cycles, double to_cycles)
{
    return (float)MAX(to_cycles - from_cycles, 0);
}

void recorder_event(void *context, const clock_event *event)
{
    timeline_recorder *recorder = context;
    recorded_core *core = &recorder->cores[event->core];
    if (event->sequence >= core->issued->len) {
        return;
    }
    issued_instruction *issued = &g_array_index(core->issued, issued_instruction, event->sequence);
    GArray *lane = core->lanes[issued->lane];
    // Searching a lane needs its starts in order, which rounding must not upset.
    double earliest_cycles = lane->len > 0 ? g_array_index(lane, stored_event, lane->len - 1).start_cycles : 0;
    double start_cycles = MAX(event->start_cycles, earliest_cycles);
    stored_event stored = {
        .start_cycles = start_cycles,
        .address = issued->address,
        .queued_cycles = span(event->issue_cycles, start_cycles),
        .occupied_cycles = span(start_cycles, event->free_cycles),
        .duration_cycles = span(start_cycles, event->end_cycles),
        .bank_conflict_cycles = span(0, event->bank_conflict_cycles),
        .sequence = (uint32_t)event->sequence,
        .call = issued->call | (event->stuck ? STORED_STUCK : 0),
        .cause = (uint32_t)MIN(event->cause_sequence, AICSIM_NO_INDEX),
        .hbm_read_bytes = (uint32_t)MIN(event->hbm_read_bytes, UINT32_MAX),
        .hbm_write_bytes = (uint32_t)MIN(event->hbm_write_bytes, UINT32_MAX),
        .l2_hit_bytes = (uint32_t)MIN(event->l2_hit_bytes, UINT32_MAX),
    };
    issued->position = lane->len;
    issued->cause_core = (int16_t)event->cause_core;
    recorder->end_cycles = MAX(recorder->end_cycles, stored_end_cycles(&stored));
    g_array_append_val(lane, stored);
}

uint32_t recording_find_event(const timeline_recorder *recorder, int core, uint64_t sequence)
{
    if (core < 0 || core >= recorder->core_count || sequence >= recorder->cores[core].issued->len) {
        return AICSIM_NO_INDEX;
    }
    const issued_instruction *issued = &g_array_index(recorder->cores[core].issued, issued_instruction, sequence);
    return issued->position == AICSIM_NO_INDEX ? AICSIM_NO_INDEX
                                               : recorder->cores[core].first_event[issued->lane] + issued->position;
}

static void number_events(timeline_recorder *recorder)
{
    for (recorded_core *core = recorder->cores; core < recorder->cores + recorder->core_count; core++) {
        for (int lane = 0; lane < ISA_PIPE_COUNT; lane++) {
            core->first_event[lane] = recorder->event_count;
            recorder->event_count += core->lanes[lane]->len;
        }
        core->first_event[ISA_PIPE_COUNT] = recorder->event_count;
    }
}

// The critical path ends with the last instruction that the last core ran, which drains all of its pipes.
static uint32_t find_last_event(const timeline_recorder *recorder, const timing_totals *totals)
{
    if (!totals || recorder->truncated || totals->critical_core < 0 || totals->critical_core >= recorder->core_count) {
        return AICSIM_NO_INDEX;
    }
    uint32_t event = AICSIM_NO_INDEX;
    for (guint sequence = recorder->cores[totals->critical_core].issued->len;
         event == AICSIM_NO_INDEX && sequence > 0;) {
        event = recording_find_event(recorder, totals->critical_core, --sequence);
    }
    return event;
}

// Each lane is freed once it is copied, so that the events are never in memory twice.
static void move_events(timeline_recorder *recorder, stored_event *moved)
{
    for (recorded_core *core = recorder->cores; core < recorder->cores + recorder->core_count; core++) {
        for (int lane = 0; lane < ISA_PIPE_COUNT; lane++) {
            for (guint i = 0; i < core->lanes[lane]->len; i++, moved++) {
                *moved = g_array_index(core->lanes[lane], stored_event, i);
                int cause_core = g_array_index(core->issued, issued_instruction, moved->sequence).cause_core;
                moved->cause = recording_find_event(recorder, cause_core, moved->cause);
            }
            g_clear_pointer(&core->lanes[lane], g_array_unref);
        }
    }
}

aicsim_timeline *recorder_finish(timeline_recorder *recorder, const recorder_context *context)
{
    number_events(recorder);
    recorder->last_event = find_last_event(recorder, context->totals);
    g_autofree char *tables = recording_tables(recorder, context);
    size_t text_bytes = strlen(tables);
    stored_header header = {
        .magic = TIMELINE_MAGIC,
        .version = TIMELINE_VERSION,
        .event_count = recorder->event_count,
        .table_bytes = (text_bytes + 7) / 8 * 8,
    };
    size_t size_bytes = sizeof header + header.event_count * sizeof(stored_event) + header.table_bytes;
    stored_header *image = g_malloc(size_bytes);
    *image = header;
    stored_event *events = (stored_event *)(image + 1);
    move_events(recorder, events);
    memset(mempcpy(events + header.event_count, tables, text_bytes), ' ', header.table_bytes - text_bytes);
    timeline_seal(image, size_bytes);
    recorder_destroy(recorder);
    return timeline_load(g_bytes_new_take(image, size_bytes), NULL);
}
