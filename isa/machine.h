// The names of the machine's parts, which every architecture shares. Their rules are in architecture.h.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct isa_architecture isa_architecture;

// Stored timelines hold these values. A kernel's `pipe_t` has the vendor's: see `isa_pipe_number`.
typedef enum {
    ISA_PIPE_S,
    ISA_PIPE_V,
    ISA_PIPE_M,
    ISA_PIPE_MTE1,
    ISA_PIPE_MTE2,
    ISA_PIPE_MTE3,
    ISA_PIPE_FIX,
    ISA_PIPE_COUNT,
    ISA_PIPE_ALL = ISA_PIPE_COUNT,
} isa_pipe;

typedef enum { ISA_GM, ISA_UB, ISA_L1, ISA_L0A, ISA_L0B, ISA_L0C, ISA_BT, ISA_FB, ISA_MEMORY_COUNT } isa_memory;

typedef enum {
    ISA_VOID,
    ISA_INT4,
    ISA_INT8,
    ISA_UINT8,
    ISA_INT16,
    ISA_UINT16,
    ISA_INT32,
    ISA_UINT32,
    ISA_INT64,
    ISA_UINT64,
    ISA_HALF,
    ISA_BFLOAT16,
    ISA_FLOAT,
    ISA_DOUBLE,
    ISA_TYPE_COUNT,
} isa_type;

typedef enum { ISA_AIC = 1, ISA_AIV = 2, ISA_ANY_CORE = ISA_AIC | ISA_AIV } isa_core_kind;

enum {
    ISA_BLOCK_BYTES = 32,
    ISA_BLOCKS_PER_REPEAT = 8,
    ISA_FRACTAL_BYTES = 512,
    ISA_EVENT_IDS = 8,
    ISA_CROSS_CORE_IDS = 16,
    ISA_CROSS_COUNTER_LIMIT = 15,              // the arrivals that a cross-core flag holds before a wait takes one
    ISA_DISPATCH_COUNTER = ISA_CROSS_CORE_IDS, // no kernel's: it makes the cores of a block start together
    // Nor are those of Matmul's messages. The bell wakes the cube core for either sender, and orders nothing.
    ISA_BELL_COUNTER,
    ISA_FIRST_MESSAGE_COUNTER,                               // one for each vector core of a block
    ISA_FIRST_REPLY_COUNTER = ISA_FIRST_MESSAGE_COUNTER + 2, // one for each of four objects, and one for the server
    ISA_CROSS_COUNTERS = ISA_FIRST_REPLY_COUNTER + 5,
    ISA_SCALAR_LINE_BYTES = 64,
    ISA_SIGNAL_BYTES = 256, // a larger store is taken for data, and orders nothing for a core that polls it
    ISA_POLL_BYTES = 4096,  // nor is a larger copy taken for a poll
};

// A core of a launch. A core is referred to by its position in the launch's array of these.
typedef struct {
    isa_core_kind kind;
    int number;  // the n of "aic(n)" or "aiv(n)"
    int ai_core; // shared by the cube core and the vector cores that a block's flags connect
    int sub_block;
} isa_core_id;

typedef struct {
    const isa_architecture *architecture;
    const isa_core_id *cores;
    int core_count;
    uint32_t blocks;
    int cube_ratio, vector_ratio; // cores of each kind in one block
    bool mixed;                   // declared __mix__, so it may use cross-core flags
} isa_topology;

// How many blocks run at once.
static inline uint32_t isa_blocks_per_wave(const isa_topology *topology)
{
    return (uint32_t)(topology->core_count / (topology->cube_ratio + topology->vector_ratio));
}

typedef enum { ISA_CROSS_ALL_CORES, ISA_CROSS_SUB_BLOCKS, ISA_CROSS_CUBE_VECTOR } isa_cross_mode;

// The cores of one kind among the positions from `first` up to `end`.
typedef struct {
    uint16_t first, end;
    uint8_t kind; // isa_core_kind
} isa_core_group;

// Once each of the senders has arrived, the counter of each of the receivers goes up by one.
typedef struct {
    isa_core_group senders, receivers;
} isa_cross_route;

// Those of these kinds in the same AI core.
isa_core_group isa_cores_beside(const isa_topology *topology, int core, isa_core_kind kinds);
isa_cross_route isa_route_arrival(const isa_topology *topology, int sender, isa_cross_mode mode);

static inline bool isa_group_has(isa_core_group group, const isa_topology *topology, int core)
{
    return core >= group.first && core < group.end && (topology->cores[core].kind & group.kind);
}

const char *isa_core_kind_name(isa_core_kind kind);  // "cube"
const char *isa_pipe_name(isa_pipe pipe);            // "PIPE_MTE2"
const char *isa_memory_name(isa_memory memory);      // "L0A"
const char *isa_memory_qualifier(isa_memory memory); // "__ca__"
const char *isa_type_name(isa_type type);            // as a kernel spells it: "bfloat16_t"
unsigned isa_type_bits(isa_type type);               // 8 for void
unsigned isa_pipe_number(isa_pipe pipe);
// False if the machine has no pipe of that number.
bool isa_pipe_from_number(uint64_t number, isa_pipe *pipe);
