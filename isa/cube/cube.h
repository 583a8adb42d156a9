// What the files of the cube unit share.
#pragma once

#include "isa/table.h"
#include "isa/tags.h"

#include <string.h>

// A fractal is CUBE_SIDE rows of one block each. In L0C a row is CUBE_SIDE accumulators of 32 bits.
enum {
    CUBE_SIDE = 16,
    CUBE_SUM_BYTES = 4,
    CUBE_SUM_ROW_BYTES = CUBE_SIDE * CUBE_SUM_BYTES,
    CUBE_SUM_FRACTAL_BYTES = CUBE_SIDE * CUBE_SUM_ROW_BYTES,
    CUBE_SPARSE_INDEX_BYTES = ISA_FRACTAL_BYTES / 4, // for each fractal of L0B
    CUBE_SCALE_TABLE_UNIT_BYTES = 128,
};

// The operands of every copy and load.
enum { CUBE_TARGET, CUBE_SOURCE };

extern const isa_family cube_burst_family, cube_load2d_family, cube_fill_family, cube_nd2nz_family,
    cube_transposing_family, cube_load3d_family, cube_sparse_load_family, cube_mmad_family, cube_fixpipe_family,
    cube_setter_family;

// The element types of fractal loads, with and without int4.
extern const isa_type_pair cube_fractal_types[], cube_byte_fractal_types[];

// The usual row: a call of the cube core on `pipe_` that has a `_sync` twin.
#define CUBE_FORM(name_, mnemonic_, pipe_, parameters_, types_, decode_, variant_)                                     \
    {.name = (name_),                                                                                                  \
     .mnemonic = (mnemonic_),                                                                                          \
     .parameters = (parameters_),                                                                                      \
     .types = (types_),                                                                                                \
     .pipe = (pipe_),                                                                                                  \
     .cores = ISA_AIC,                                                                                                 \
     .has_sync_twin = true,                                                                                            \
     .decode = (decode_),                                                                                              \
     .variant = (variant_)}
// The rest of the arguments are further fields of the row.
#define CUBE_INTRINSIC(name_, mnemonic_, pipe_, parameters_, types_, ...)                                              \
    {.name = (name_),                                                                                                  \
     .mnemonic = (mnemonic_),                                                                                          \
     .parameters = (parameters_),                                                                                      \
     .types = (types_),                                                                                                \
     .pipe = (pipe_),                                                                                                  \
     .cores = ISA_AIC,                                                                                                 \
     __VA_ARGS__}
// A call and its intrinsic, where they take the same arguments.
#define CUBE_FORMS(name_, intrinsic_, mnemonic_, pipe_, parameters_, types_, decode_, variant_)                        \
    CUBE_FORM(name_, mnemonic_, pipe_, parameters_, types_, decode_, variant_),                                        \
        CUBE_INTRINSIC(intrinsic_, mnemonic_, pipe_, parameters_, types_, .decode = (decode_), .variant = (variant_))
#define CUBE_STREAM ISA_UNUSED("sid", 8)
#define CUBE_CONFIG(c_type_) {.name = "config", .kind = ISA_CONFIG, .c_type = (c_type_)}

static inline uint32_t cube_ceil_div(uint32_t value, uint32_t divisor)
{
    return (value + divisor - 1) / divisor;
}

static inline uint32_t cube_round_up(uint32_t value, uint32_t multiple)
{
    return cube_ceil_div(value, multiple) * multiple;
}

static inline uint32_t cube_min(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

// Repeats the four bytes of `pattern`, in phase with `target`.
static inline void cube_fill(uint8_t *target, uint32_t pattern, size_t size_bytes)
{
    size_t whole_bytes = size_bytes - size_bytes % sizeof pattern;
    for (size_t at = 0; at < whole_bytes; at += sizeof pattern) {
        memcpy(target + at, &pattern, sizeof pattern);
    }
    memcpy(target + whole_bytes, &pattern, size_bytes - whole_bytes);
}

static inline uint32_t cube_pattern_of_16_bits(uint64_t bits)
{
    return (uint16_t)bits * 0x10001U;
}

static inline const char *cube_load_rate(isa_memory target)
{
    return target == ISA_L0A ? "load_l0a" : "load_l0b";
}

// A matrix that an instruction writes: runs of bytes, in rows and columns.
typedef struct {
    int64_t run_bytes;
    int64_t rows, row_step_bytes;
    int64_t columns, column_step_bytes;
} cube_grid;

// Whether any two of `count` such matrices, `step_bytes` apart, share a byte.
bool cube_matrices_overlap(cube_grid grid, int64_t count, int64_t step_bytes);
// Adds them to the footprint, as writes to the target.
void cube_add_target_matrices(isa_footprint *boxes, cube_grid grid, uint32_t count, uint64_t step_bytes);

// Adds an operand that the call reads but does not name, and returns its position.
static inline int cube_add_source(isa_instruction *instruction, isa_memory memory, uint64_t address, isa_type type)
{
    instruction->operands[instruction->operand_count] =
        (isa_operand){.memory = memory, .address = address, .type = type, .reads = true, .region = -1};
    return instruction->operand_count++;
}

// Makes a write to GM follow the core's atomic mode.
static inline void cube_take_atomic_mode(isa_instruction *instruction, const isa_call *call)
{
    instruction->atomic = isa_atomic_mode_of(call->registers);
    instruction->reads_state |= ISA_STATE_ATOMIC;
}

// Takes the `unit_flag` argument of an mmad or a fixpipe. False after a refusal.
static inline bool cube_take_unit_flag(isa_instruction *instruction, isa_call *call, uint64_t mode)
{
    instruction->unit_flag = (uint8_t)mode;
    return mode != 1 || isa_refuse(call, ISA_BAD_RANGE, "a unit flag of 1 is reserved: use 0 (off), 2 or 3");
}
