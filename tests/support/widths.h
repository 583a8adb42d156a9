// The widths of the types, stated again so that the models owe nothing to the code under test.
#pragma once

#include "isa/machine.h"

static inline int bits_of(isa_type type)
{
    switch (type) {
    case ISA_INT4:
        return 4;
    case ISA_INT8:
    case ISA_UINT8:
        return 8;
    case ISA_INT16:
    case ISA_UINT16:
    case ISA_HALF:
    case ISA_BFLOAT16:
        return 16;
    case ISA_INT32:
    case ISA_UINT32:
    case ISA_FLOAT:
        return 32;
    default:
        return 64;
    }
}
