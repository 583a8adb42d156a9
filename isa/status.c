#include "isa/status.h"

#include "isa/vector/elementwise.h"

#include <math.h>

// A result of half that overflows may saturate, so reaching the largest value counts too.
typedef enum { ORDINARY, LARGEST_HALF, NOT_FINITE } extent;

static extent extent_of_run(const uint8_t *data, uint64_t size_bytes, isa_type type)
{
    static const float largest_half = 65504.0F;
    unsigned bits = isa_type_bits(type);
    extent widest = ORDINARY;
    for (size_t i = 0; i < size_bytes * 8 / bits; i++) {
        float value = isa_real_value(vector_element(data, i, bits), type);
        if (!isfinite(value)) {
            return NOT_FINITE;
        }
        if (type == ISA_HALF && fabsf(value) == largest_half) {
            widest = LARGEST_HALF;
        }
    }
    return widest;
}

static extent widest_value(const isa_instruction *instruction, const isa_footprint *footprint, bool written)
{
    extent widest = ORDINARY;
    for (const isa_box *box = footprint->boxes; box < footprint->boxes + footprint->box_count; box++) {
        const isa_operand *operand = &instruction->operands[box->operand];
        if (box->write != written || !isa_is_real(operand->type)) {
            continue;
        }
        for (uint64_t run = 0; run < (uint64_t)box->count[0] * box->count[1] * box->count[2]; run++) {
            const uint8_t *start = operand->data + box->offset_bytes;
            for (uint64_t dimension = 0, rest = run; dimension < 3; rest /= box->count[dimension++]) {
                start += rest % box->count[dimension] * box->stride_bytes[dimension];
            }
            extent found = extent_of_run(start, box->run_bytes, operand->type);
            widest = found > widest ? found : widest;
        }
    }
    return widest;
}

uint64_t isa_status_run(const isa_instruction *instruction, const isa_footprint *footprint, void (*run)(void *context),
                        void *context)
{
    uint64_t status = 0;
    // A plain copy moves bytes, and does not know what numbers they are.
    bool copy_computes = instruction->pipe == ISA_PIPE_FIX || instruction->atomic.op != ISA_ATOMIC_NONE;
    bool is_judged = vector_elementwise_status(instruction, &status);
    if (is_judged || !(copy_computes || instruction->work.flops > 0)) {
        run(context);
        return status;
    }
    extent read = widest_value(instruction, footprint, false);
    run(context);
    if (copy_computes) {
        return read == NOT_FINITE ? ISA_STATUS_BIT(COPY_NOT_FINITE) : 0;
    }
    bool is_cube = instruction->pipe == ISA_PIPE_M;
    if (read == NOT_FINITE) {
        return is_cube ? ISA_STATUS_BIT(CUBE_NOT_FINITE) : ISA_STATUS_BIT(VECTOR_NOT_FINITE);
    }
    if (widest_value(instruction, footprint, true) > read) {
        return is_cube ? ISA_STATUS_BIT(CUBE_OVERFLOW) : ISA_STATUS_BIT(OVERFLOW);
    }
    return 0;
}
