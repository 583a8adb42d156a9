// Bit operations of the scalar unit.
#include "isa/system/system.h"

typedef struct {
    uint64_t (*compute)(const uint64_t *arguments);
} bit_operation;

static uint64_t leading_zeros(const uint64_t *arguments)
{
    return arguments[0] ? __builtin_clzll(arguments[0]) : 64;
}

static uint64_t first_one(const uint64_t *arguments)
{
    return __builtin_ffsll((long long)arguments[0]) - 1;
}

static uint64_t first_zero(const uint64_t *arguments)
{
    return __builtin_ffsll(~(long long)arguments[0]) - 1;
}

static uint64_t count_ones(const uint64_t *arguments)
{
    return __builtin_popcountll(arguments[0]);
}

static uint64_t count_zeros(const uint64_t *arguments)
{
    return __builtin_popcountll(~arguments[0]);
}

static uint64_t leading_sign_bits(const uint64_t *arguments)
{
    int count = __builtin_clrsbll((long long)arguments[0]);
    return count == 63 ? -1 : count;
}

static uint64_t set_bit(const uint64_t *arguments)
{
    return arguments[0] | UINT64_C(1) << arguments[1];
}

static uint64_t clear_bit(const uint64_t *arguments)
{
    return arguments[0] & ~(UINT64_C(1) << arguments[1]);
}

static bool decode(isa_instruction *instruction, isa_call *call)
{
    call->returned = ((const bit_operation *)instruction->form->variant)->compute(call->arguments);
    return true;
}

#define BITS(name_, intrinsic_, mnemonic_, parameters_, returns_, compute_)                                            \
    SYSTEM_CALLS(name_, intrinsic_, mnemonic_, ISA_ANY_CORE, parameters_, .returns = (returns_), .decode = decode,     \
                 .variant = &(const bit_operation){compute_})

static const isa_parameter value[] = {ISA_UINT("value", 64), ISA_END};
static const isa_parameter value_in[] = {ISA_UINT("value_in", 64), ISA_END};
static const isa_parameter indexed[] = {ISA_UINT("bits", 64), ISA_LIMITED("idx", 64, 0, 63), ISA_END};

static const isa_form forms[] = {
    BITS("asc_clz", "clz", "CLZ", value_in, ISA_INT64, leading_zeros),
    BITS("asc_ffs", "sff1", "SFF1", value, ISA_INT64, first_one),
    BITS("asc_ffz", "sff0", "SFF0", value, ISA_INT64, first_zero),
    BITS("asc_popc", "bcnt1", "BCNT1", value, ISA_INT64, count_ones),
    BITS("asc_zero_bits_cnt", "bcnt0", "BCNT0", value, ISA_INT64, count_zeros),
    BITS("asc_sflbits", "sflbits", "SFLBITS", value, ISA_INT64, leading_sign_bits),
    BITS("asc_set_nthbit", "sbitset1", "SBITSET1", indexed, ISA_UINT64, set_bit),
    BITS("asc_clear_nthbit", "sbitset0", "SBITSET0", indexed, ISA_UINT64, clear_bit),
};

const isa_family isa_bit_family = ISA_FAMILY(forms);
