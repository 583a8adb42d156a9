// What the vector families share in writing their rows and reading their records.
#pragma once

#include "isa/table.h"
#include "isa/tags.h"

#define UB_TARGET(name_) ISA_OUT(name_, ISA_UB, ISA_TARGET_TYPE, ISA_BLOCK_BYTES)
#define UB_SOURCE(name_) ISA_IN(name_, ISA_UB, ISA_SOURCE_TYPE, ISA_BLOCK_BYTES)
#define COUNT_FIELD ISA_UINT("count", 32)
// An array in the kernel's own memory. With a side of the type pair, its elements are pointers to that type.
#define HOST_ARRAY(name_, type_) {.name = (name_), .kind = ISA_HOST_POINTER, .type = (type_)}
#define REPEAT_FIELD ISA_UINT("repeat", 8)

#define ONE_SOURCE_FIELDS(repeat_stride_bits_)                                                                         \
    REPEAT_FIELD, ISA_UINT("dst_block_stride", 16), ISA_UINT("src_block_stride", 16),                                  \
        ISA_UINT("dst_repeat_stride", repeat_stride_bits_), ISA_UINT("src_repeat_stride", repeat_stride_bits_)
#define TWO_SOURCE_FIELDS                                                                                              \
    REPEAT_FIELD, ISA_UINT("dst_block_stride", 8), ISA_UINT("src0_block_stride", 8), ISA_UINT("src1_block_stride", 8), \
        ISA_UINT("dst_repeat_stride", 8), ISA_UINT("src0_repeat_stride", 8), ISA_UINT("src1_repeat_stride", 8)

#define VECTOR_ROW(name_, mnemonic_, parameters_, types_, has_sync_twin_, decode_, variant_)                           \
    {.name = (name_),                                                                                                  \
     .mnemonic = (mnemonic_),                                                                                          \
     .parameters = (parameters_),                                                                                      \
     .types = (types_),                                                                                                \
     .pipe = ISA_PIPE_V,                                                                                               \
     .cores = ISA_AIV,                                                                                                 \
     .has_sync_twin = (has_sync_twin_),                                                                                \
     .decode = (decode_),                                                                                              \
     .variant = (variant_)}

// The count form and the repeat form of a call, with the parameters `SHAPE_by_count` and `SHAPE_by_repeat`.
#define VECTOR_ROWS(name_, mnemonic_, shape_, types_, decode_, variant_)                                               \
    VECTOR_ROW(name_, mnemonic_, shape_##_by_count, types_, true, decode_, variant_),                                  \
        VECTOR_ROW(name_, mnemonic_, shape_##_by_repeat, types_, false, decode_, variant_)

// The rest of the arguments are further fields of the row.
#define VECTOR_INTRINSIC(name_, mnemonic_, parameters_, types_, ...)                                                   \
    {.name = (name_),                                                                                                  \
     .mnemonic = (mnemonic_),                                                                                          \
     .parameters = (parameters_),                                                                                      \
     .types = (types_),                                                                                                \
     .pipe = ISA_PIPE_V,                                                                                               \
     .cores = ISA_AIV,                                                                                                 \
     __VA_ARGS__}

// Both forms of a call, and the intrinsic that takes the same arguments as its repeat form.
#define VECTOR_CALLS(name_, intrinsic_, mnemonic_, shape_, types_, decode_, variant_)                                  \
    VECTOR_ROWS(name_, mnemonic_, shape_, types_, decode_, variant_),                                                  \
        VECTOR_ROW(intrinsic_, mnemonic_, shape_##_by_repeat, types_, false, decode_, variant_)

// A call that has one form, with a `_sync` twin, and its intrinsic.
#define VECTOR_PAIR(name_, intrinsic_, mnemonic_, parameters_, types_, decode_, variant_)                              \
    VECTOR_ROW(name_, mnemonic_, parameters_, types_, true, decode_, variant_),                                        \
        VECTOR_ROW(intrinsic_, mnemonic_, parameters_, types_, false, decode_, variant_)

// A call that only sets a register of the vector core.
#define VECTOR_SETTER(name_, mnemonic_, parameters_, types_, decode_)                                                  \
    {.name = (name_),                                                                                                  \
     .mnemonic = (mnemonic_),                                                                                          \
     .parameters = (parameters_),                                                                                      \
     .types = (types_),                                                                                                \
     .pipe = ISA_PIPE_S,                                                                                               \
     .cores = ISA_AIV,                                                                                                 \
     .idle_on_other_core = true,                                                                                       \
     .decode = (decode_)}

// A call that hands the scalar code what the vector pipe left in a register.
#define VECTOR_GETTER(name_, mnemonic_, parameters_, types_, returns_, decode_)                                        \
    {.name = (name_),                                                                                                  \
     .mnemonic = (mnemonic_),                                                                                          \
     .parameters = (parameters_),                                                                                      \
     .types = (types_),                                                                                                \
     .returns = (returns_),                                                                                            \
     .pipe = ISA_PIPE_S,                                                                                               \
     .cores = ISA_AIV,                                                                                                 \
     .reads_results = true,                                                                                            \
     .idle_on_other_core = true,                                                                                       \
     .decode = (decode_)}

extern const isa_parameter vector_no_parameters[];
extern const isa_parameter vector_unary_by_count[], vector_unary_by_repeat[];
extern const isa_parameter vector_binary_by_count[], vector_binary_by_repeat[];
extern const isa_parameter vector_scalar_by_count[], vector_scalar_by_repeat[];
// A one-source call whose repeat strides have 8 bits.
extern const isa_parameter vector_short_unary_by_count[], vector_short_unary_by_repeat[];

extern const isa_type_pair vector_real_types[];     // half, float
extern const isa_type_pair vector_integer_types[];  // of 16 or 32 bits
extern const isa_type_pair vector_unsigned_types[]; // uint16_t, uint32_t
extern const isa_type_pair vector_16_bit_types[];   // int16_t, uint16_t
extern const isa_type_pair vector_storable_types[]; // every type of 16 or 32 bits

extern const isa_family vector_arithmetic_family, vector_broadcast_family, vector_compaction_family,
    vector_compare_family, vector_conversion_family, vector_copy_family, vector_dequantise_family, vector_gather_family,
    vector_mask_family, vector_masked_copy_family, vector_merge_family, vector_reduction_family, vector_select_family,
    vector_sort_family, vector_transpose_family;

// The family's struct inside a record. It keeps the record's constness only by convention.
#define DETAIL(type_, instruction_) ((type_ *)(void *)(instruction_)->detail)
#define FITS_DETAIL(type_) _Static_assert(sizeof(type_) <= ISA_DETAIL_BYTES, "the detail outgrew the record")

// Each takes a kernel's pointer into UB, which findings call `name`. False after a finding.
bool vector_resolve(isa_call *call, const char *name, uint64_t pointer, unsigned alignment_bytes, isa_operand *operand);
bool vector_add_source(isa_instruction *instruction, isa_call *call, const char *name, uint64_t pointer,
                       unsigned alignment_bytes);

static inline bool vector_ctrl_bit(const isa_call *call, int bit)
{
    return call->registers->ctrl >> bit & 1;
}

static inline void *vector_host_pointer(uint64_t argument)
{
    return (void *)(uintptr_t)argument;
}

// Fills `data` with the host bytes of each operand, so that one routine can move either values or tags.
static inline uint8_t *const *vector_operand_data(const isa_instruction *instruction, uint8_t *data[ISA_MAX_OPERANDS])
{
    for (int i = 0; i < ISA_MAX_OPERANDS; i++) {
        data[i] = i < instruction->operand_count ? instruction->operands[i].data : NULL;
    }
    return data;
}
