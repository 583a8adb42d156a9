#include "isa/cube/cube.h"

#define BYTE_FRACTAL_TYPES                                                                                             \
    ISA_SAME(ISA_INT8), ISA_SAME(ISA_UINT8), ISA_SAME(ISA_HALF), ISA_SAME(ISA_BFLOAT16), ISA_SAME(ISA_INT32),          \
        ISA_SAME(ISA_UINT32), ISA_SAME(ISA_FLOAT)

const isa_type_pair cube_fractal_types[] = {ISA_SAME(ISA_INT4), BYTE_FRACTAL_TYPES, ISA_TYPES_END};
const isa_type_pair cube_byte_fractal_types[] = {BYTE_FRACTAL_TYPES, ISA_TYPES_END};
