// asc_copy. In normal mode, and by count, it is one more elementwise call. In counter mode a repeat is as long as the
// count and `repeat` still applies, so one call moves a matrix with rows of any length.
#include "isa/vector/elementwise.h"

enum { TARGET, SOURCE, SIDES };
enum { REPEAT = SIDES, BLOCK_STRIDES, REPEAT_STRIDES = BLOCK_STRIDES + SIDES };
enum { MAX_REPEAT_STRIDE = 4095 };

typedef struct {
    uint64_t row_bytes;
    uint32_t rows;
    uint32_t block_stride_bytes[SIDES], row_stride_bytes[SIDES];
} rows_detail;

FITS_DETAIL(rows_detail);

static uint64_t block_offset_bytes(const rows_detail *detail, int side, uint64_t row, uint64_t block)
{
    return row * detail->row_stride_bytes[side] + block * detail->block_stride_bytes[side];
}

static void rows_footprint(const isa_instruction *instruction, isa_footprint *footprint)
{
    const rows_detail *detail = DETAIL(rows_detail, instruction);
    uint32_t blocks = detail->row_bytes / ISA_BLOCK_BYTES;
    for (int side = SOURCE; side >= TARGET; side--) {
        isa_footprint_add(footprint,
                          (isa_box){.run_bytes = ISA_BLOCK_BYTES,
                                    .stride_bytes = {detail->block_stride_bytes[side], detail->row_stride_bytes[side]},
                                    .count = {blocks, detail->rows, 1},
                                    .operand = side,
                                    .write = side == TARGET});
        isa_footprint_add_rows(footprint, side, side == TARGET, block_offset_bytes(detail, side, 0, blocks),
                               detail->row_bytes % ISA_BLOCK_BYTES, detail->rows, detail->row_stride_bytes[side]);
    }
}

static void move_rows(const rows_detail *detail, uint8_t *target, const uint8_t *source)
{
    for (uint64_t row = 0; row < detail->rows; row++) {
        for (uint64_t block = 0; block * ISA_BLOCK_BYTES < detail->row_bytes; block++) {
            uint64_t left_bytes = detail->row_bytes - block * ISA_BLOCK_BYTES;
            memmove(target + block_offset_bytes(detail, TARGET, row, block),
                    source + block_offset_bytes(detail, SOURCE, row, block),
                    left_bytes < ISA_BLOCK_BYTES ? left_bytes : ISA_BLOCK_BYTES);
        }
    }
}

static void execute(const isa_instruction *instruction, const isa_context *context)
{
    (void)context;
    move_rows(DETAIL(rows_detail, instruction), instruction->operands[TARGET].data, instruction->operands[SOURCE].data);
}

static void propagate(const isa_instruction *instruction, const isa_shadow *shadow, const isa_context *context)
{
    (void)context;
    move_rows(DETAIL(rows_detail, instruction), shadow->tags[TARGET], shadow->tags[SOURCE]);
}

static const isa_behaviour behaviour = {.footprint = rows_footprint, .execute = execute, .propagate = propagate};

static uint64_t block_address(const isa_instruction *instruction, bool of_target, uint64_t row, uint64_t block)
{
    int side = of_target ? TARGET : SOURCE;
    return instruction->operands[side].address + block_offset_bytes(DETAIL(rows_detail, instruction), side, row, block);
}

static bool decode(isa_instruction *instruction, isa_call *call)
{
    if (!vector_ctrl_bit(call, ISA_CTRL_COUNTER_MASK)) {
        return vector_decode_elementwise(instruction, call);
    }
    const uint64_t *arguments = call->arguments;
    rows_detail *detail = DETAIL(rows_detail, instruction);
    detail->row_bytes = (call->registers->mask[0] & UINT32_MAX) * isa_type_bits(call->source_type) / 8;
    detail->rows = arguments[REPEAT];
    for (int side = 0; side < SIDES; side++) {
        isa_operand *operand = &instruction->operands[side];
        vector_set_strides(operand, call, ISA_BLOCKS_PER_REPEAT, arguments[BLOCK_STRIDES + side],
                           arguments[REPEAT_STRIDES + side]);
        detail->block_stride_bytes[side] = operand->block_stride * ISA_BLOCK_BYTES;
        detail->row_stride_bytes[side] = operand->repeat_stride * ISA_BLOCK_BYTES;
    }
    instruction->reads_state = ISA_STATE_MASK | ISA_STATE_MASK_MODE;
    instruction->behaviour = &behaviour;
    instruction->work =
        (isa_work){.rate = "vector_basic",
                   .steps = detail->rows * ((detail->row_bytes + VECTOR_REPEAT_BYTES - 1) / VECTOR_REPEAT_BYTES),
                   .bytes = detail->rows * detail->row_bytes};
    return !vector_share_array(&instruction->operands[TARGET], &instruction->operands[SOURCE]) ||
           vector_check_blocks(instruction, call, detail->rows,
                               (detail->row_bytes + ISA_BLOCK_BYTES - 1) / ISA_BLOCK_BYTES, block_address);
}

static const isa_parameter copy_by_repeat[] = {
    UB_TARGET("dst"),
    UB_SOURCE("src"),
    REPEAT_FIELD,
    ISA_UINT("dst_block_stride", 16),
    ISA_UINT("src_block_stride", 16),
    ISA_LIMITED("dst_repeat_stride", 16, 0, MAX_REPEAT_STRIDE),
    ISA_LIMITED("src_repeat_stride", 16, 0, MAX_REPEAT_STRIDE),
    ISA_END,
};

static const vector_elementwise plain_copy = {.op = VECTOR_COPY, .cost = &vector_basic_cost};

static const isa_form forms[] = {
    VECTOR_ROW("asc_copy", "VCOPY", vector_unary_by_count, vector_integer_types, true, vector_decode_elementwise,
               &plain_copy),
    VECTOR_ROW("asc_copy", "VCOPY", copy_by_repeat, vector_integer_types, false, decode, &plain_copy),
    VECTOR_ROW("vcopy", "VCOPY", copy_by_repeat, vector_integer_types, false, decode, &plain_copy),
};

const isa_family vector_masked_copy_family = ISA_FAMILY(forms);
