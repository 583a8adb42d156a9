// What the recorder has gathered, shared with the code that words it as the file's tables.
#pragma once

#include "sim/timeline/format.h"
#include "sim/timeline/recorder.h"

typedef struct {
    uint64_t address, span_bytes, touched_bytes;
    int32_t region;
    uint8_t memory, type;
    bool reads, writes;
} recorded_operand;

// Hashed and compared as bytes, up to its last operand, so neither struct has padding.
typedef struct {
    const isa_form *form;
    uint64_t bytes, flops;
    uint32_t site;
    uint32_t operand_count, moving_operand;
    uint8_t kind, flag_source, flag_target, flag_id;
    recorded_operand operands[ISA_MAX_OPERANDS];
} recorded_call;

typedef struct {
    GArray *issued;                // by sequence
    GArray *lanes[ISA_PIPE_COUNT]; // stored_events, whose `cause` is still a sequence
    uint32_t first_event[ISA_PIPE_COUNT + 1];
    isa_core_id id;
} recorded_core;

struct timeline_recorder {
    recorded_core *cores;
    int core_count;
    GPtrArray *calls;
    GHashTable *call_numbers;
    uint32_t issued_count, event_count;
    bool truncated;
    double end_cycles;
    uint32_t last_event;
};

// Once events are numbered. AICSIM_NO_INDEX for an instruction that did not run.
uint32_t recording_find_event(const timeline_recorder *recorder, int core, uint64_t sequence);
// The JSON text, which the caller frees.
char *recording_tables(const timeline_recorder *recorder, const recorder_context *context);
