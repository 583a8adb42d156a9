// Masks and modes that an instruction takes from an earlier kernel or call, and those that a kernel leaves behind.
#pragma once

#include "sim/check/access.h"
#include "sim/check/checker.h"

// All zero at the start of a block.
typedef struct {
    uint16_t set; // isa_state bits; ISA_STATE_MASK_CLOBBERED while a count is in the mask
    memory_access mask_by, mask_mode_by, atomic_by, hf32_by;
} core_modes;

// In program order, since an instruction captures the registers when it is issued.
void modes_issue(core_modes *modes, const checker_setup *setup, const isa_instruction *instruction,
                 const memory_access *by);
void modes_end_block(const core_modes *modes, const checker_setup *setup, const isa_registers *registers);
