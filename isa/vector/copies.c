// Copies in bursts: between GM and UB, and within UB.
#include "isa/atomic.h"
#include "isa/vector/walk.h"

#include <inttypes.h>

enum { MAX_BURSTS = 4095, MAX_UNALIGNED_BURST_BYTES = 2097151, MAX_PAD_BYTES = 32 };

typedef struct {
    uint64_t burst_bytes; // read from the source
    uint64_t source_stride_bytes, target_stride_bytes;
    uint32_t bursts;
    // Only a padded load writes more than it reads.
    uint32_t left_bytes, right_bytes; // `right_bytes` includes the filler up to a whole block
    uint32_t pad_bits;
    uint8_t element_bytes;
    bool uses_pad_value; // or else the filler repeats the burst's first element
    bool pad_is_defined;
} copy_detail;

FITS_DETAIL(copy_detail);

static uint64_t written_bytes(const copy_detail *copy)
{
    return copy->left_bytes + copy->burst_bytes + copy->right_bytes;
}

static void copy_footprint(const isa_instruction *instruction, isa_footprint *footprint)
{
    const copy_detail *copy = DETAIL(copy_detail, instruction);
    isa_footprint_add_rows(footprint, 1, false, 0, copy->burst_bytes, copy->bursts, copy->source_stride_bytes);
    isa_footprint_add_rows(footprint, 0, true, 0, written_bytes(copy), copy->bursts, copy->target_stride_bytes);
}

static void fill(uint8_t *target, size_t size_bytes, const uint8_t *element, size_t element_bytes)
{
    for (size_t i = 0; i < size_bytes; i++) {
        target[i] = element[i & (element_bytes - 1)];
    }
}

typedef void atomic_store(isa_atomic_mode mode, uint8_t *target, const uint8_t *source, size_t size_bytes);

// A `pad` of NULL stands for the first element of each burst.
static void move_bursts(const isa_instruction *instruction, uint8_t *target, const uint8_t *source,
                        atomic_store *combine, const void *pad)
{
    const copy_detail *copy = DETAIL(copy_detail, instruction);
    for (uint64_t burst = 0; burst < copy->bursts; burst++) {
        uint8_t *to = target + burst * copy->target_stride_bytes;
        const uint8_t *from = source + burst * copy->source_stride_bytes;
        if (instruction->atomic.op != ISA_ATOMIC_NONE) {
            combine(instruction->atomic, to, from, copy->burst_bytes);
            continue;
        }
        memmove(to + copy->left_bytes, from, copy->burst_bytes);
        fill(to, copy->left_bytes, pad ? pad : from, copy->element_bytes);
        fill(to + copy->left_bytes + copy->burst_bytes, copy->right_bytes, pad ? pad : from, copy->element_bytes);
    }
}

static void execute(const isa_instruction *instruction, const isa_context *context)
{
    (void)context;
    const copy_detail *copy = DETAIL(copy_detail, instruction);
    move_bursts(instruction, instruction->operands[0].data, instruction->operands[1].data, isa_atomic_store,
                copy->uses_pad_value ? &copy->pad_bits : NULL);
}

static void propagate(const isa_instruction *instruction, const isa_shadow *shadow, const isa_context *context)
{
    (void)context;
    uint8_t pad_tags[sizeof(uint32_t)];
    memset(pad_tags, DETAIL(copy_detail, instruction)->pad_is_defined ? 0 : shadow->own_tag, sizeof pad_tags);
    move_bursts(instruction, shadow->tags[0], shadow->tags[1], isa_atomic_store_tags, pad_tags);
}

static const isa_behaviour behaviour = {.footprint = copy_footprint, .execute = execute, .propagate = propagate};

static bool check_ub_overlap(const isa_instruction *instruction, isa_call *call, const copy_detail *copy)
{
    const isa_operand *target = &instruction->operands[0];
    const isa_operand *source = &instruction->operands[1];
    if (!vector_share_array(target, source)) {
        return true;
    }
    uint32_t writer = 0;
    for (uint32_t burst = 0; burst < copy->bursts; burst++) {
        uint64_t read = source->address + burst * copy->source_stride_bytes;
        while (writer < burst && target->address + writer * copy->target_stride_bytes + copy->burst_bytes <= read) {
            writer++;
        }
        uint64_t written = target->address + writer * copy->target_stride_bytes;
        bool in_place = writer == burst && written == read;
        if (written < read + copy->burst_bytes && read < written + copy->burst_bytes && !in_place) {
            return isa_refuse(call, ISA_BAD_OVERLAP, "burst %u reads from src what burst %u writes to dst", burst,
                              writer);
        }
    }
    return true;
}

static bool finish(isa_instruction *instruction, isa_call *call, copy_detail copy)
{
    copy.bursts = copy.burst_bytes ? copy.bursts : 0;
    *DETAIL(copy_detail, instruction) = copy;
    instruction->behaviour = &behaviour;
    instruction->work.bytes = copy.bursts * copy.burst_bytes;
    if (instruction->pipe == ISA_PIPE_MTE3) {
        instruction->atomic = isa_atomic_mode_of(call->registers);
        instruction->reads_state |= ISA_STATE_ATOMIC;
    } else if (instruction->pipe == ISA_PIPE_V) {
        instruction->work.rate = "ub_copy";
        instruction->work.steps = copy.bursts * ((copy.burst_bytes + VECTOR_REPEAT_BYTES - 1) / VECTOR_REPEAT_BYTES);
        return check_ub_overlap(instruction, call, &copy);
    }
    return true;
}

static bool decode_blocks(isa_instruction *instruction, isa_call *call)
{
    const uint64_t *arguments = call->arguments;
    if (!vector_is_count_form(instruction, 2)) {
        return finish(instruction, call,
                      (copy_detail){.bursts = arguments[2],
                                    .burst_bytes = arguments[3] * ISA_BLOCK_BYTES,
                                    .source_stride_bytes = (arguments[3] + arguments[4]) * ISA_BLOCK_BYTES,
                                    .target_stride_bytes = (arguments[3] + arguments[5]) * ISA_BLOCK_BYTES});
    }
    uint64_t size_bytes = arguments[2];
    uint64_t lost_bytes = size_bytes % ISA_BLOCK_BYTES;
    if (lost_bytes) {
        isa_warn(call, ISA_BAD_ALIGNMENT,
                 "size %" PRIu64 " is not a multiple of 32, so %" PRIu64 " bytes move and the last %" PRIu64
                 " bytes are not copied",
                 size_bytes, size_bytes - lost_bytes, lost_bytes);
    }
    return finish(instruction, call, (copy_detail){.bursts = 1, .burst_bytes = size_bytes - lost_bytes});
}

typedef struct {
    uint64_t bursts, burst_bytes, left_elements, right_elements, source_gap, target_gap;
} unaligned_fields;

static unaligned_fields read_unaligned_fields(const isa_instruction *instruction, const isa_call *call)
{
    const uint64_t *field = &call->arguments[2];
    if (vector_is_count_form(instruction, 2)) {
        return (unaligned_fields){.bursts = 1, .burst_bytes = field[0]};
    }
    return (unaligned_fields){field[0], field[1], field[2], field[3], field[4], field[5]};
}

static bool check_whole_elements(isa_call *call, uint64_t burst_bytes, unsigned element_bytes)
{
    if (burst_bytes % element_bytes) {
        return isa_refuse(call, ISA_BAD_ALIGNMENT, "a length of %" PRIu64 " bytes is not a whole number of %s",
                          burst_bytes, isa_type_name(call->source_type));
    }
    return true;
}

static uint64_t whole_blocks_bytes(uint64_t size_bytes)
{
    return (size_bytes + ISA_BLOCK_BYTES - 1) / ISA_BLOCK_BYTES * ISA_BLOCK_BYTES;
}

static bool decode_unaligned_load(isa_instruction *instruction, isa_call *call)
{
    unaligned_fields fields = read_unaligned_fields(instruction, call);
    unsigned element_bytes = isa_type_bits(call->source_type) / 8;
    uint64_t left_bytes = fields.left_elements * element_bytes;
    uint64_t right_bytes = fields.right_elements * element_bytes;
    if (left_bytes > MAX_PAD_BYTES || right_bytes > MAX_PAD_BYTES) {
        return isa_refuse(call, ISA_BAD_RANGE, "the pads are %" PRIu64 " and %" PRIu64 " bytes; each may be at most %d",
                          left_bytes, right_bytes, MAX_PAD_BYTES);
    }
    const isa_vector_registers *registers = &call->registers->vector;
    uint64_t row_bytes = whole_blocks_bytes(left_bytes + fields.burst_bytes + right_bytes);
    bool padded = left_bytes + right_bytes > 0;
    copy_detail copy = {.bursts = fields.bursts,
                        .burst_bytes = fields.burst_bytes,
                        .source_stride_bytes = fields.burst_bytes + fields.source_gap,
                        .target_stride_bytes = row_bytes + fields.target_gap * ISA_BLOCK_BYTES,
                        .left_bytes = left_bytes,
                        .right_bytes = row_bytes - left_bytes - fields.burst_bytes,
                        .pad_bits = registers->copy_pad_bits,
                        .element_bytes = element_bytes,
                        .uses_pad_value = padded,
                        .pad_is_defined = padded && registers->copy_pad_is_set};
    instruction->reads_state = padded ? ISA_STATE_COPY_PAD : 0;
    instruction->makes_undefined = row_bytes > fields.burst_bytes && !copy.pad_is_defined;
    return check_whole_elements(call, fields.burst_bytes, element_bytes) && finish(instruction, call, copy);
}

static bool decode_unaligned_store(isa_instruction *instruction, isa_call *call)
{
    unaligned_fields fields = read_unaligned_fields(instruction, call);
    if (fields.left_elements || fields.right_elements) {
        return isa_refuse(call, ISA_UNSUPPORTED, "the vendor does not say what padding does on a store; pass 0 and 0");
    }
    // The vendor stores half with the instruction for bytes, and 64-bit types with that for 32 bits.
    unsigned element_bytes = call->source_type == ISA_HALF ? 1 : isa_type_bits(call->source_type) / 8;
    copy_detail copy = {.bursts = fields.bursts,
                        .burst_bytes = fields.burst_bytes,
                        .source_stride_bytes =
                            whole_blocks_bytes(fields.burst_bytes) + fields.source_gap * ISA_BLOCK_BYTES,
                        .target_stride_bytes = fields.burst_bytes + fields.target_gap};
    return check_whole_elements(call, fields.burst_bytes, element_bytes > 4 ? 4 : element_bytes) &&
           finish(instruction, call, copy);
}

static bool set_pad_value(isa_instruction *instruction, isa_call *call)
{
    call->registers->vector.copy_pad_bits = call->arguments[0] & UINT64_MAX >> (64 - isa_type_bits(call->source_type));
    call->registers->vector.copy_pad_is_set = true;
    instruction->writes_state = ISA_STATE_COPY_PAD;
    return true;
}

#define LOAD(type_) ISA_OUT("dst", ISA_UB, type_, ISA_BLOCK_BYTES), ISA_IN("src", ISA_GM, type_, 1)
#define STORE(type_) ISA_OUT("dst", ISA_GM, type_, 1), ISA_IN("src", ISA_UB, type_, ISA_BLOCK_BYTES)
#define MOVE ISA_OUT("dst", ISA_UB, ISA_VOID, ISA_BLOCK_BYTES), ISA_IN("src", ISA_UB, ISA_VOID, ISA_BLOCK_BYTES)
#define BLOCK_SIZE_FIELD ISA_LIMITED("size", 32, 0, (UINT16_MAX + 1) * ISA_BLOCK_BYTES - 1)
#define BLOCK_FIELDS                                                                                                   \
    ISA_LIMITED("n_burst", 16, 0, MAX_BURSTS), ISA_UINT("len_burst", 16), ISA_UINT("src_gap", 16),                     \
        ISA_UINT("dst_gap", 16)
#define UNALIGNED_SIZE_FIELD ISA_LIMITED("size", 32, 0, MAX_UNALIGNED_BURST_BYTES)
#define UNALIGNED_FIELDS                                                                                               \
    ISA_LIMITED("n_burst", 16, 0, MAX_BURSTS), ISA_LIMITED("len_burst", 32, 0, MAX_UNALIGNED_BURST_BYTES),             \
        ISA_UINT("left_padding_num", 8), ISA_UINT("right_padding_num", 8), ISA_UINT("src_gap", 32),                    \
        ISA_UINT("dst_gap", 32)

static const isa_parameter load_by_size[] = {LOAD(ISA_VOID), BLOCK_SIZE_FIELD, ISA_END};
static const isa_parameter load_by_bursts[] = {LOAD(ISA_VOID), BLOCK_FIELDS, ISA_END};
static const isa_parameter store_by_size[] = {STORE(ISA_VOID), BLOCK_SIZE_FIELD, ISA_END};
static const isa_parameter store_by_bursts[] = {STORE(ISA_VOID), BLOCK_FIELDS, ISA_END};
static const isa_parameter move_by_size[] = {MOVE, BLOCK_SIZE_FIELD, ISA_END};
static const isa_parameter move_by_bursts[] = {MOVE, BLOCK_FIELDS, ISA_END};
static const isa_parameter unaligned_load_by_size[] = {LOAD(ISA_SOURCE_TYPE), UNALIGNED_SIZE_FIELD, ISA_END};
static const isa_parameter unaligned_load_by_bursts[] = {LOAD(ISA_SOURCE_TYPE), UNALIGNED_FIELDS, ISA_END};
static const isa_parameter unaligned_store_by_size[] = {STORE(ISA_SOURCE_TYPE), UNALIGNED_SIZE_FIELD, ISA_END};
static const isa_parameter unaligned_store_by_bursts[] = {STORE(ISA_SOURCE_TYPE), UNALIGNED_FIELDS, ISA_END};
static const isa_parameter pad_value[] = {ISA_NUMBER("pad_value", ISA_SOURCE_TYPE), ISA_END};

// The intrinsics take a stream id, and have the size of an element in their names.
#define STREAM ISA_UNUSED("sid", 8)

static const isa_parameter raw_load[] = {LOAD(ISA_VOID), STREAM, BLOCK_FIELDS, ISA_END};
static const isa_parameter raw_store[] = {STORE(ISA_VOID), STREAM, BLOCK_FIELDS, ISA_END};
static const isa_parameter raw_move[] = {MOVE, STREAM, BLOCK_FIELDS, ISA_END};
static const isa_parameter raw_unaligned_load[] = {LOAD(ISA_VOID), STREAM, UNALIGNED_FIELDS, ISA_END};
static const isa_parameter raw_unaligned_store[] = {STORE(ISA_VOID), STREAM, UNALIGNED_FIELDS, ISA_END};
static const isa_parameter raw_pad_value[] = {ISA_UINT("pad_value", 64), ISA_END};

#define UP_TO_32_BITS                                                                                                  \
    ISA_SAME(ISA_INT8), ISA_SAME(ISA_UINT8), ISA_SAME(ISA_INT16), ISA_SAME(ISA_UINT16), ISA_SAME(ISA_HALF),            \
        ISA_SAME(ISA_BFLOAT16), ISA_SAME(ISA_INT32), ISA_SAME(ISA_UINT32), ISA_SAME(ISA_FLOAT)

static const isa_type_pair load_types[] = {UP_TO_32_BITS, ISA_TYPES_END};
static const isa_type_pair store_types[] = {UP_TO_32_BITS, ISA_SAME(ISA_INT64), ISA_SAME(ISA_UINT64),
                                            ISA_SAME(ISA_DOUBLE), ISA_TYPES_END};

#define COPY_ROW(name_, mnemonic_, pipe_, parameters_, types_, decode_, has_sync_twin_)                                \
    {.name = (name_),                                                                                                  \
     .mnemonic = (mnemonic_),                                                                                          \
     .parameters = (parameters_),                                                                                      \
     .types = (types_),                                                                                                \
     .pipe = (pipe_),                                                                                                  \
     .cores = ISA_AIV,                                                                                                 \
     .has_sync_twin = (has_sync_twin_),                                                                                \
     .decode = (decode_)}
#define COPY_ROWS(name_, mnemonic_, pipe_, shape_, types_, decode_)                                                    \
    COPY_ROW(name_, mnemonic_, pipe_, shape_##_by_size, types_, decode_, true),                                        \
        COPY_ROW(name_, mnemonic_, pipe_, shape_##_by_bursts, types_, decode_, false)

#define UNALIGNED_INTRINSICS(suffix_, type_)                                                                           \
    COPY_ROW("copy_gm_to_ubuf_align_" suffix_, "MOV_OUT_TO_UB_ALIGN", ISA_PIPE_MTE2, raw_unaligned_load,               \
             ISA_ONLY(type_, type_), decode_unaligned_load, false),                                                    \
        COPY_ROW("copy_ubuf_to_gm_align_" suffix_, "MOV_UB_TO_OUT_ALIGN", ISA_PIPE_MTE3, raw_unaligned_store,          \
                 ISA_ONLY(type_, type_), decode_unaligned_store, false)

static const isa_form forms[] = {
    COPY_ROWS("asc_copy_gm2ub", "MOV_OUT_TO_UB", ISA_PIPE_MTE2, load, NULL, decode_blocks),
    COPY_ROWS("asc_copy_ub2gm", "MOV_UB_TO_OUT", ISA_PIPE_MTE3, store, NULL, decode_blocks),
    COPY_ROWS("asc_copy_ub2ub", "MOV_UB_TO_UB", ISA_PIPE_V, move, NULL, decode_blocks),
    COPY_ROWS("asc_copy_gm2ub_align", "MOV_OUT_TO_UB_ALIGN", ISA_PIPE_MTE2, unaligned_load, load_types,
              decode_unaligned_load),
    COPY_ROWS("asc_copy_ub2gm_align", "MOV_UB_TO_OUT_ALIGN", ISA_PIPE_MTE3, unaligned_store, store_types,
              decode_unaligned_store),
    VECTOR_SETTER("asc_set_copy_pad_val", "SET_PAD_VAL", pad_value, load_types, set_pad_value),

    COPY_ROW("copy_gm_to_ubuf", "MOV_OUT_TO_UB", ISA_PIPE_MTE2, raw_load, NULL, decode_blocks, false),
    COPY_ROW("copy_ubuf_to_gm", "MOV_UB_TO_OUT", ISA_PIPE_MTE3, raw_store, NULL, decode_blocks, false),
    COPY_ROW("copy_ubuf_to_ubuf", "MOV_UB_TO_UB", ISA_PIPE_V, raw_move, NULL, decode_blocks, false),
    UNALIGNED_INTRINSICS("b8", ISA_UINT8),
    UNALIGNED_INTRINSICS("b16", ISA_UINT16),
    UNALIGNED_INTRINSICS("b32", ISA_UINT32),
    VECTOR_SETTER("set_mov_pad_val", "SET_PAD_VAL", raw_pad_value, ISA_ONLY(ISA_UINT64, ISA_UINT64), set_pad_value),
};

const isa_family vector_copy_family = ISA_FAMILY(forms);
