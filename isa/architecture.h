// What one generation of the AI core has and allows. A chip's profile names its architecture, and whatever depends on
// these rules asks here. A new architecture is a file like arch_2201.c, and an entry in `isa_architectures`.
#pragma once

#include "isa/machine.h"

typedef struct isa_family isa_family;

typedef struct {
    isa_core_kind cores;   // those that have it
    unsigned flag_targets; // a bit for each pipe that can wait for a flag from this one
} isa_pipe_rules;

typedef struct {
    isa_core_kind cores;         // those that have it
    isa_core_kind scalar_cores;  // those whose scalar code can load from it and store to it
    uint32_t alignment_bytes;    // of an array
    bool is_addressed_by_offset; // calls take a small integer in place of a pointer
} isa_memory_rules;

struct isa_architecture {
    int number;       // "NpuArch" in a chip's profile, and __NPU_ARCH__ in a kernel
    int core_version; // __CCE_AICORE__, and the 220 of __DAV_C220_VEC__
    int vector_cores_per_cube_core;
    isa_pipe_rules pipes[ISA_PIPE_COUNT];
    isa_core_kind scalar_flag_cores; // those for which the vendor lists flags from and to PIPE_S
    isa_memory_rules memories[ISA_MEMORY_COUNT];
    const isa_family *const *families; // of instructions, ending with NULL
};

extern const isa_architecture isa_arch_2201;
// Those that kernels can run on, ending with NULL.
extern const isa_architecture *const isa_architectures[];

// NULL if kernels cannot run on it.
const isa_architecture *isa_find_architecture(unsigned number);

static inline bool isa_core_has_pipe(const isa_architecture *architecture, isa_core_kind kind, isa_pipe pipe)
{
    return pipe == ISA_PIPE_ALL || (architecture->pipes[pipe].cores & kind) != 0;
}

static inline bool isa_core_has_memory(const isa_architecture *architecture, isa_core_kind kind, isa_memory memory)
{
    return (architecture->memories[memory].cores & kind) != 0;
}

// Whether a core that has both pipes accepts a flag between them.
static inline bool isa_flag_is_legal(const isa_architecture *architecture, isa_pipe source, isa_pipe target)
{
    return source != ISA_PIPE_ALL && (architecture->pipes[source].flag_targets >> target & 1) != 0;
}

// Whether the vendor also lists that flag for this kind of core, so that a finding may recommend it.
bool isa_flag_is_documented(const isa_architecture *architecture, isa_core_kind kind, isa_pipe source, isa_pipe target);
