#include "isa/vector/formula.h"

#include <math.h>

vector_formula vector_formula_of(const isa_call *call, vector_op op)
{
    return (vector_formula){
        .op = op,
        .source = call->source_type,
        .target = call->target_type,
        .saturates_reals = !vector_ctrl_bit(call, ISA_CTRL_KEEP_INF_NAN),
        .saturates_integers = op == VECTOR_CONVERT ? !vector_ctrl_bit(call, ISA_CTRL_WRAP_CONVERSIONS)
                                                   : vector_ctrl_bit(call, ISA_CTRL_SATURATE_INTEGERS),
    };
}

const vector_loops *vector_loops_at(isa_simd_level level)
{
#ifdef __x86_64__
    if (level != ISA_SIMD_PORTABLE) {
        return level == ISA_SIMD_AVX512 ? &vector_avx512_loops : &vector_avx2_loops;
    }
#endif
    (void)level;
    return &vector_portable_loops;
}

static uint64_t saturated(const vector_formula *f, uint32_t bits)
{
    if (!f->saturates_reals || f->target == ISA_FLOAT) {
        return bits;
    }
    return f->target == ISA_HALF ? isa_saturate_half(bits) : isa_saturate_bfloat16(bits);
}

static uint64_t convert_real(const vector_formula *f, float value)
{
    if (f->source == f->target) {
        // Adding +0 turns -0 into +0, as the card does.
        return isa_float_bits(isa_canonical((float)isa_round_to_whole(value, f->rounding) + 0.0F));
    }
    if (isa_is_real(f->target)) {
        return saturated(f, isa_round_real(isa_canonical(value), f->target, f->rounding));
    }
    double whole = isa_round_to_whole(value, f->rounding);
    if (f->saturates_integers || !isfinite(whole)) {
        return isa_clamp_whole(whole, f->target);
    }
    uint64_t low_bits = (uint64_t)fmod(fabs(whole), 0x1p64);
    return whole < 0 ? -low_bits : low_bits;
}

static uint64_t convert_integer(const vector_formula *f, int64_t value)
{
    if (isa_is_real(f->target)) {
        return saturated(f, isa_round_integer(value, f->target, f->rounding));
    }
    return f->saturates_integers ? isa_clamp_integer(value, f->target) : value;
}

void vector_convert_exactly(const void *argument, uint8_t *target, const uint8_t *a, const uint8_t *b, size_t lanes)
{
    (void)b;
    const vector_formula *f = argument;
    unsigned source_bits = isa_type_bits(f->source);
    unsigned target_bits = isa_type_bits(f->target);
    for (size_t i = 0; i < lanes; i++) {
        uint64_t element = vector_element(a, i, source_bits);
        vector_set_element(target, i, target_bits,
                           isa_is_real(f->source) ? convert_real(f, isa_real_value(element, f->source))
                                                  : convert_integer(f, isa_integer_value(element, f->source)));
    }
}
