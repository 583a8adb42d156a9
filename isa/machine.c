#include "isa/machine.h"

static const struct {
    const char *name;
    unsigned number; // in pipe_t
} pipes[] = {
    [ISA_PIPE_S] = {"PIPE_S", 0},       [ISA_PIPE_V] = {"PIPE_V", 1},       [ISA_PIPE_M] = {"PIPE_M", 2},
    [ISA_PIPE_MTE1] = {"PIPE_MTE1", 3}, [ISA_PIPE_MTE2] = {"PIPE_MTE2", 4}, [ISA_PIPE_MTE3] = {"PIPE_MTE3", 5},
    [ISA_PIPE_FIX] = {"PIPE_FIX", 10},  [ISA_PIPE_ALL] = {"PIPE_ALL", 6},
};

static const struct {
    const char *name, *qualifier;
} memories[ISA_MEMORY_COUNT] = {
    [ISA_GM] = {"GM", "__gm__"},      [ISA_UB] = {"UB", "__ubuf__"}, [ISA_L1] = {"L1", "__cbuf__"},
    [ISA_L0A] = {"L0A", "__ca__"},    [ISA_L0B] = {"L0B", "__cb__"}, [ISA_L0C] = {"L0C", "__cc__"},
    [ISA_BT] = {"BT", "__biasbuf__"}, [ISA_FB] = {"FB", "__fbuf__"},
};

static const struct {
    const char *name;
    unsigned bits;
} types[ISA_TYPE_COUNT] = {
    [ISA_VOID] = {"void", 8},        [ISA_INT4] = {"int4b_t", 4},     [ISA_INT8] = {"int8_t", 8},
    [ISA_UINT8] = {"uint8_t", 8},    [ISA_INT16] = {"int16_t", 16},   [ISA_UINT16] = {"uint16_t", 16},
    [ISA_INT32] = {"int32_t", 32},   [ISA_UINT32] = {"uint32_t", 32}, [ISA_INT64] = {"int64_t", 64},
    [ISA_UINT64] = {"uint64_t", 64}, [ISA_HALF] = {"half", 16},       [ISA_BFLOAT16] = {"bfloat16_t", 16},
    [ISA_FLOAT] = {"float", 32},     [ISA_DOUBLE] = {"double", 64},
};

const char *isa_core_kind_name(isa_core_kind kind)
{
    return kind == ISA_AIC ? "cube" : "vector";
}

const char *isa_pipe_name(isa_pipe pipe)
{
    return pipes[pipe].name;
}

unsigned isa_pipe_number(isa_pipe pipe)
{
    return pipes[pipe].number;
}

bool isa_pipe_from_number(uint64_t number, isa_pipe *pipe)
{
    for (isa_pipe candidate = 0; candidate <= ISA_PIPE_ALL; candidate++) {
        if (pipes[candidate].number == number) {
            *pipe = candidate;
            return true;
        }
    }
    return false;
}

const char *isa_memory_name(isa_memory memory)
{
    return memories[memory].name;
}

const char *isa_memory_qualifier(isa_memory memory)
{
    return memories[memory].qualifier;
}

const char *isa_type_name(isa_type type)
{
    return types[type].name;
}

unsigned isa_type_bits(isa_type type)
{
    return types[type].bits;
}

isa_core_group isa_cores_beside(const isa_topology *topology, int core, isa_core_kind kinds)
{
    isa_core_group group = {.first = (uint16_t)topology->core_count, .kind = kinds};
    for (int other = 0; other < topology->core_count; other++) {
        const isa_core_id *id = &topology->cores[other];
        if (id->ai_core == topology->cores[core].ai_core && (id->kind & kinds)) {
            group.first = other < group.first ? (uint16_t)other : group.first;
            group.end = (uint16_t)(other + 1);
        }
    }
    return group;
}

isa_cross_route isa_route_arrival(const isa_topology *topology, int sender, isa_cross_mode mode)
{
    isa_core_kind kind = topology->cores[sender].kind;
    if (mode == ISA_CROSS_ALL_CORES) {
        isa_core_group all = {.end = (uint16_t)topology->core_count, .kind = kind};
        return (isa_cross_route){all, all};
    }
    isa_core_group senders = isa_cores_beside(topology, sender, kind);
    if (mode == ISA_CROSS_SUB_BLOCKS) {
        return (isa_cross_route){senders, senders};
    }
    return (isa_cross_route){senders, isa_cores_beside(topology, sender, kind == ISA_AIC ? ISA_AIV : ISA_AIC)};
}
