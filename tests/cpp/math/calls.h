// Which call the kernel makes. The tests and the kernel both read this.
#pragma once

// clang-format off
enum call {
    SIN, COS, TAN, ASIN, ACOS, ATAN, SINH, COSH, TANH, ASINH, ACOSH, ATANH,
    EXP, LOG, LOG2, LOG10, ERF, ERFC, LGAMMA, DIGAMMA,
    CEIL, FLOOR, ROUND, TRUNC, FRAC, SIGN, CLAMP_MAX, CLAMP_MIN, AXPY, FMOD, POWER, CUBE, POWER_OF_TWO,
    SIGMOID, SILU, SWISH, GELU, GELU_PRECISE, GELU_ROUGH, FASTER_GELU, FASTER_GELU_V2, GEGLU, SWIGLU, REGLU,
    QUANT, QUANT_CHANNELS, SELECT_BYTES, SELECT_WORDS, DROP_OUT, SUM_DOWN, SUM_DOWN_SKLANSKY, SUM_ALONG, ARANGE,
    // These have types of their own.
    XOR, INTEGER_POWER, DEQUANT_HALF, DEQUANT_BFLOAT16, DEQUANT_SCALAR, DEQUANT_OLD,
    ANTIQUANT, ANTIQUANT_TRANSPOSED, ANTIQUANT_INT4,
    SILU_IN_PLACE, TANH_IN_PLACE, GELU_IN_PLACE, SPACE_IS_SOURCE, FULL_UB,
};
// clang-format on

enum { OPERAND_BYTES = 16384 };

struct order {
    uint32_t call, is_half; // for AscendAntiQuant, the other type is bfloat16_t
    uint32_t space_bytes;
    uint32_t rows, columns;
    uint32_t other; // a mask's width, a number of groups, or the used part of a row
};
