#include "isa/machine.h"

static const struct {
    const char *name;
    unsigned number; // in pipe_t
    isa_core_kind cores;
} pipes[] = {
    [ISA_PIPE_S] = {"PIPE_S", 0, ISA_ANY_CORE},
    [ISA_PIPE_V] = {"PIPE_V", 1, ISA_AIV},
    [ISA_PIPE_M] = {"PIPE_M", 2, ISA_AIC},
    [ISA_PIPE_MTE1] = {"PIPE_MTE1", 3, ISA_AIC},
    [ISA_PIPE_MTE2] = {"PIPE_MTE2", 4, ISA_ANY_CORE},
    [ISA_PIPE_MTE3] = {"PIPE_MTE3", 5, ISA_ANY_CORE},
    [ISA_PIPE_FIX] = {"PIPE_FIX", 10, ISA_AIC},
    [ISA_PIPE_ALL] = {"PIPE_ALL", 6, ISA_ANY_CORE},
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

bool isa_core_has_pipe(isa_core_kind kind, isa_pipe pipe)
{
    return (pipes[pipe].cores & kind) != 0;
}

const char *isa_memory_name(isa_memory memory)
{
    static const char *const names[ISA_MEMORY_COUNT] = {"GM", "UB", "L1", "L0A", "L0B", "L0C", "BT", "FB"};
    return names[memory];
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
    for (int other = topology->core_count - 1; other >= 0; other--) {
        const isa_core_id *id = &topology->cores[other];
        if (id->ai_core == topology->cores[core].ai_core && (id->kind & kinds)) {
            group.first = (uint16_t)other;
            group.end = group.end ? group.end : (uint16_t)(other + 1);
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
