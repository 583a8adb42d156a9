// The status register. Its bits cost a look at every value, so they are worked out only for a kernel that reads it.
#pragma once

#include "isa/instruction.h"

enum {
    ISA_STATUS_OVERFLOW = 5,
    ISA_STATUS_UNDERFLOW = 6,
    ISA_STATUS_NEGATIVE_TO_UNSIGNED = 7,
    ISA_STATUS_CUBE_OVERFLOW = 10,
    ISA_STATUS_VECTOR_NOT_FINITE = 14,
    ISA_STATUS_CUBE_NOT_FINITE = 15,
    ISA_STATUS_COPY_NOT_FINITE = 61,
};

#define ISA_STATUS_BIT(name_) (UINT64_C(1) << ISA_STATUS_##name_)

// Returns the bits that the instruction raises. Its operands are up to date, and `run` has it take effect wholly.
uint64_t isa_status_run(const isa_instruction *instruction, const isa_footprint *footprint, void (*run)(void *context),
                        void *context);
