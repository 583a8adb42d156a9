// Converts the scalar operands of calls as C++ would convert them to the vendor's parameter types.
#include "c_api/dispatch.h"
#include "isa/machine.h"

typedef union {
    uint64_t word;
    uint32_t float_bits;
    uint16_t half_bits;
    half as_half;
    float as_float;
    double as_double;
} number_bits;

static uint64_t cut_to_type(int type, uint64_t value)
{
    switch (type) {
    case ISA_INT4:
        return value & 0xf;
    case ISA_INT8:
    case ISA_UINT8:
        return (uint8_t)value;
    case ISA_INT16:
    case ISA_UINT16:
        return (uint16_t)value;
    case ISA_INT32:
    case ISA_UINT32:
        return (uint32_t)value;
    case AICSIM_AS_BOOL:
        return value != 0;
    default:
        return value;
    }
}

static bool is_real(int type)
{
    return type >= ISA_HALF && type <= ISA_DOUBLE;
}

uint64_t aicsim_from_signed(int type, int64_t value)
{
    return is_real(type) ? aicsim_from_double(type, (double)value) : cut_to_type(type, value);
}

uint64_t aicsim_from_unsigned(int type, uint64_t value)
{
    return is_real(type) ? aicsim_from_double(type, (double)value) : cut_to_type(type, value);
}

uint64_t aicsim_from_double(int type, double value)
{
    switch (type) {
    case ISA_HALF:
        return (number_bits){.as_half = (half)value}.half_bits;
    case ISA_BFLOAT16:
        return aicsim_bfloat16_bits((float)value);
    case ISA_FLOAT:
        return (number_bits){.as_float = (float)value}.float_bits;
    case ISA_DOUBLE:
        return (number_bits){.as_double = value}.word;
    case AICSIM_AS_BOOL:
        return value != 0;
    default:
        return cut_to_type(type, value < 0 ? (uint64_t)(int64_t)value : (uint64_t)value);
    }
}

// A number of the right type keeps its bits, even those of a signalling NaN.
uint64_t aicsim_from_half(int type, half value)
{
    return type == ISA_HALF ? (number_bits){.as_half = value}.half_bits : aicsim_from_double(type, value);
}

uint64_t aicsim_from_bfloat16(int type, bfloat16_t value)
{
    return type == ISA_BFLOAT16 ? value.bits : aicsim_from_double(type, aicsim_bfloat16_value(value.bits));
}

uint64_t aicsim_from_float(int type, float value)
{
    return type == ISA_FLOAT ? (number_bits){.as_float = value}.float_bits : aicsim_from_double(type, value);
}
