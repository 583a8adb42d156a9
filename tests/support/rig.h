// Runs single calls through the instruction table on plain memories, with no engine, checker or clock.
#pragma once

#include "isa/table.h"

#include <glib.h>

enum { RIG_GM_BYTES = 4 << 20, RIG_OWN_TAG = 7 };

typedef struct {
    isa_call call;
    // A pointer argument is a byte offset into the memory that its parameter names.
    uint8_t *memory[ISA_MEMORY_COUNT];
    uint8_t *tags[ISA_MEMORY_COUNT]; // definedness, all 0 at first
    size_t size_bytes[ISA_MEMORY_COUNT];
    isa_registers registers; // as after asc_init, with Inf and NaN kept
    isa_vector_results results;
    isa_context context; // set `context.simd` to try a lower level
    GRand *random;

    // On at first: each call is run again with the bytes round its footprint scrambled, and the test fails if it then
    // writes anything else. Turn it off in long loops.
    bool proves_footprint;
    bool follows_tags; // off at first: calls `propagate`

    // Of the last call.
    isa_instruction instruction;
    isa_footprint footprint;
    bool complained, refused;
    isa_problem problem;
    char message[512];
} rig;

// Every memory starts as seeded noise.
rig *rig_create(isa_core_kind core, uint32_t seed);
void rig_destroy(rig *bench);

// NULL if the table has no such overload. Use ISA_VOID for both types where a call has none.
const isa_form *rig_find(const char *name, isa_type source, isa_type target, int argument_count);
// False if the call was refused. The test fails if there is no such overload, or the footprint leaves a memory.
bool rig_call(rig *bench, const char *name, isa_type source, isa_type target, int argument_count,
              const uint64_t *arguments);

#define RIG_CALL(bench, name, source, target, ...)                                                                     \
    rig_call(bench, name, source, target, sizeof((uint64_t[]){__VA_ARGS__}) / sizeof(uint64_t),                        \
             (uint64_t[]){__VA_ARGS__})
#define RIG_CALL0(bench, name) rig_call(bench, name, ISA_VOID, ISA_VOID, 0, NULL)
