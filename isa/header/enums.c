#include "isa/header/enums.h"

#include "isa/cube/quant_modes.h"

#include <stdio.h>

static void write_default_architecture(void)
{
    printf("// A run defines this from its chip. An editor gets the first.\n"
           "#ifndef __AICSIM_ARCH__\n#define __AICSIM_ARCH__ %d\n#endif\n",
           isa_architectures[0]->number);
}

static void write_events(void)
{
    printf("enum { AICSIM_EVENT_IDS = %d };\ntypedef enum {", ISA_EVENT_IDS);
    for (int id = 0; id < ISA_EVENT_IDS; id++) {
        printf(" EVENT_ID%d,", id);
    }
    printf(" } event_t;\n");
}

static void write_pipes(void)
{
    printf("typedef enum {");
    for (isa_pipe pipe = 0; pipe <= ISA_PIPE_ALL; pipe++) {
        printf(" %s = %u,", isa_pipe_name(pipe), isa_pipe_number(pipe));
    }
    printf(" } pipe_t;\n");
}

static void write_memories(void)
{
    printf("typedef enum {");
    for (isa_memory memory = ISA_GM + 1; memory < ISA_MEMORY_COUNT; memory++) {
        printf(" AICSIM_%s = %u,", isa_memory_name(memory), memory);
    }
    printf(" } aicsim_memory;\n");
}

static void write_parts_of_core(const isa_architecture *architecture, isa_core_kind kind, const char *name)
{
    unsigned pipes = 0, memories = 0;
    for (isa_pipe pipe = 0; pipe <= ISA_PIPE_ALL; pipe++) {
        if (isa_core_has_pipe(architecture, kind, pipe)) {
            pipes |= 1U << isa_pipe_number(pipe);
        }
    }
    for (isa_memory memory = 0; memory < ISA_MEMORY_COUNT; memory++) {
        if (isa_core_has_memory(architecture, kind, memory)) {
            memories |= 1U << memory;
        }
    }
    printf("enum { AICSIM_%s_CORE_PIPES = %#x, AICSIM_%s_CORE_MEMORIES = %#x };\n", name, pipes, name, memories);
}

void enums_write_rules(const isa_architecture *architecture)
{
    printf("// A bit for each pipe_t and each aicsim_memory that a kind of core has.\n");
    write_parts_of_core(architecture, ISA_AIC, "CUBE");
    write_parts_of_core(architecture, ISA_AIV, "VECTOR");
}

static void write_quant_modes(void)
{
    printf("typedef enum {");
    for (const cube_quant_mode *mode = cube_quant_modes; mode->name; mode++) {
        printf(" %s = %u,", mode->name, mode->number);
    }
    // These are of arch 3510, but libraries name them for every architecture.
    printf(" QF322F32_PRE = 15, QF322F16_PRE = 32, QF322BF16_PRE = 34 } QuantMode_t;\n");
}

static void write_types(void)
{
    printf("// Each type with its isa_type.\n#define AICSIM_TYPES(X)");
    for (isa_type type = ISA_VOID + 1; type < ISA_TYPE_COUNT; type++) {
        printf(" X(%s, %u)", isa_type_name(type), type);
    }
    printf(" X(char, %d) X(bool, %d) X(long long, %d) X(unsigned long long, %d)\n", ISA_INT8, ISA_UINT8, ISA_INT64,
           ISA_UINT64);
    printf("// Beside the isa_types, a number can be converted to this.\nenum { AICSIM_AS_BOOL = %d };\n",
           ISA_TYPE_COUNT);
}

void enums_write_header(void)
{
    printf("#pragma once\n");
    write_default_architecture();
    write_pipes();
    write_memories();
    write_quant_modes();
    write_types();
    write_events();
    printf("typedef enum { DSB_ALL, DSB_DDR, DSB_UB, DSB_SEQ } mem_dsb_t;\n"
           "typedef enum { VALUE_INDEX, INDEX_VALUE, ONLY_VALUE, ONLY_INDEX } Order_t;\n"
           "typedef enum { VA0, VA1, VA2, VA3, VA4, VA5, VA6, VA7 } ub_addr8_t;\n");
}
