#include "isa/atomic.h"

#include "isa/numbers.h"
#include "isa/tags.h"

static inline float combine_reals(isa_atomic_op op, float old, float given)
{
    if (op == ISA_ATOMIC_ADD) {
        return isa_canonical(old + given);
    }
    return isa_canonical(op == ISA_ATOMIC_MAX ? isa_maximum(old, given) : isa_minimum(old, given));
}

static inline uint32_t combine(isa_atomic_mode mode, uint32_t old, uint32_t given)
{
    isa_atomic_op op = mode.op;
    isa_type type = mode.type;
    uint16_t narrow;
    switch (type) {
    case ISA_FLOAT:
        return isa_float_bits(combine_reals(op, isa_float_from_bits(old), isa_float_from_bits(given)));
    case ISA_HALF:
        narrow = isa_float_to_half(combine_reals(op, isa_half_to_float(old), isa_half_to_float(given)));
        return mode.saturates ? isa_saturate_half(narrow) : narrow;
    case ISA_BFLOAT16:
        narrow = isa_float_to_bfloat16(combine_reals(op, isa_bfloat16_to_float(old), isa_bfloat16_to_float(given)));
        return mode.saturates ? isa_saturate_bfloat16(narrow) : narrow;
    default:
        if (op == ISA_ATOMIC_ADD) {
            return old + given;
        }
        if (isa_integer_value(given, type) > isa_integer_value(old, type)) {
            return op == ISA_ATOMIC_MAX ? given : old;
        }
        return op == ISA_ATOMIC_MAX ? old : given;
    }
}

static inline void combine_elements(isa_atomic_mode mode, size_t element_bytes, uint8_t *target, const uint8_t *source,
                                    size_t size_bytes)
{
    for (size_t at = 0; at + element_bytes <= size_bytes; at += element_bytes) {
        uint32_t old = 0;
        uint32_t given = 0;
        memcpy(&old, target + at, element_bytes);
        memcpy(&given, source + at, element_bytes);
        uint32_t result = combine(mode, old, given);
        memcpy(target + at, &result, element_bytes);
    }
}

void isa_atomic_store(isa_atomic_mode mode, uint8_t *target, const uint8_t *source, size_t size_bytes)
{
    // Constant arguments give each common case a loop of its own.
    if (mode.op == ISA_ATOMIC_NONE) {
        memcpy(target, source, size_bytes);
    } else if (mode.op == ISA_ATOMIC_ADD && mode.type == ISA_FLOAT) {
        combine_elements((isa_atomic_mode){.op = ISA_ATOMIC_ADD, .type = ISA_FLOAT}, 4, target, source, size_bytes);
    } else if (isa_type_bits(mode.type) == 32) {
        combine_elements(mode, 4, target, source, size_bytes);
    } else if (isa_type_bits(mode.type) == 16) {
        combine_elements(mode, 2, target, source, size_bytes);
    } else {
        combine_elements(mode, 1, target, source, size_bytes);
    }
}

void isa_atomic_store_tags(isa_atomic_mode mode, uint8_t *target, const uint8_t *source, size_t size_bytes)
{
    if (mode.op == ISA_ATOMIC_NONE) {
        memcpy(target, source, size_bytes);
        return;
    }
    size_t element_bytes = isa_type_bits(mode.type) / 8;
    for (size_t at = 0; at + element_bytes <= size_bytes; at += element_bytes) {
        uint8_t tag = isa_largest_tag(isa_largest_tag(0, target + at, element_bytes), source + at, element_bytes);
        memset(target + at, tag, element_bytes);
    }
}
