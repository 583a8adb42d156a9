#include "isa/cube/quant_modes.h"

const cube_quant_mode cube_quant_modes[] = {
    {"NoQuant", 0, CUBE_KEEP, ISA_VOID, ISA_VOID, false},
    {"F322F16", 1, CUBE_CAST_TO_HALF, ISA_FLOAT, ISA_HALF, false},
    {"F322BF16", 16, CUBE_CAST_TO_BFLOAT16, ISA_FLOAT, ISA_BFLOAT16, false},
    {"DEQF16", 11, CUBE_SCALE_TO_HALF, ISA_INT32, ISA_HALF, false},
    {"VDEQF16", 10, CUBE_SCALE_TO_HALF, ISA_INT32, ISA_HALF, true},
    {"QF322B8_PRE", 24, CUBE_SCALE_TO_BYTE, ISA_FLOAT, ISA_INT8, false},
    {"VQF322B8_PRE", 23, CUBE_SCALE_TO_BYTE, ISA_FLOAT, ISA_INT8, true},
    {"REQ8", 9, CUBE_SCALE_TO_BYTE, ISA_INT32, ISA_INT8, false},
    {"VREQ8", 8, CUBE_SCALE_TO_BYTE, ISA_INT32, ISA_INT8, true},
    {"SHIFTS322S16", 13, CUBE_SHIFT_TO_INT16, ISA_INT32, ISA_INT16, false},
    {"VSHIFTS322S16", 12, CUBE_SHIFT_TO_INT16, ISA_INT32, ISA_INT16, true},
    {0},
};

const cube_quant_mode *cube_quant_mode_of(uint64_t number)
{
    for (const cube_quant_mode *mode = cube_quant_modes; mode->name; mode++) {
        if (mode->number == number) {
            return mode;
        }
    }
    return NULL;
}
