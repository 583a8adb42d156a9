#include "sim/trace/elements.h"

aicsim_dtype operand_dtype(const isa_operand *operand, aicsim_dtype otherwise)
{
    for (aicsim_dtype dtype = AICSIM_FP16; dtype <= AICSIM_UINT64; dtype++) {
        if (g_str_equal(aicsim_dtype_c_name(dtype), isa_type_name(operand->type))) {
            return dtype;
        }
    }
    return otherwise;
}

bool only_moves(const isa_instruction *instruction)
{
    return instruction->pipe == ISA_PIPE_MTE1 || instruction->pipe == ISA_PIPE_MTE2 ||
           instruction->pipe == ISA_PIPE_MTE3;
}

bool box_is_read(const isa_instruction *instruction, const isa_box *box)
{
    return !box->write || (instruction->atomic.op != ISA_ATOMIC_NONE && instruction->kind == ISA_DATA);
}

uint64_t box_row_count(const isa_box *box)
{
    return (uint64_t)box->count[0] * box->count[1] * box->count[2];
}

int64_t box_row_offset(const isa_box *box, uint64_t row)
{
    uint64_t offset_bytes = box->offset_bytes;
    for (int d = 0; d < 3; d++) {
        offset_bytes += row % box->count[d] * box->stride_bytes[d];
        row /= box->count[d];
    }
    return (int64_t)offset_bytes;
}

bool box_holds(const isa_box *box, int64_t offset_bytes)
{
    if (offset_bytes < (int64_t)box->offset_bytes || offset_bytes >= (int64_t)isa_box_end(box)) {
        return false;
    }
    for (uint64_t row = 0; row < box_row_count(box); row++) {
        if ((uint64_t)(offset_bytes - box_row_offset(box, row)) < box->run_bytes) {
            return true;
        }
    }
    return false;
}

extent extent_of(const isa_box *boxes, int box_count, int operand)
{
    extent all = {INT64_MAX, INT64_MIN};
    for (const isa_box *box = boxes; box < boxes + box_count; box++) {
        if (box->operand == operand) {
            all.begin = MIN(all.begin, (int64_t)box->offset_bytes);
            all.end = MAX(all.end, (int64_t)isa_box_end(box));
        }
    }
    return all.begin < all.end ? all : (extent){0, 0};
}

void box_append_bytes(GByteArray *bytes, const isa_box *box, const uint8_t *operand_data)
{
    for (uint64_t row = 0; row < box_row_count(box); row++) {
        g_byte_array_append(bytes, operand_data + box_row_offset(box, row), box->run_bytes);
    }
}
