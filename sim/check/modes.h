// Masks and modes that an instruction takes from an earlier kernel or call, and those that a kernel leaves behind.
#pragma once

#include "sim/check/order.h"

// All zero at the start of a block.
typedef struct {
    uint16_t set; // isa_state bits; ISA_STATE_MASK_CLOBBERED while a count is in the mask
    memory_access mask_by, mask_mode_by, atomic_by, hf32_by, result_by, compare_by;
} core_modes;

// In program order, since an instruction captures the registers when it is issued.
void modes_issue(core_modes *modes, const checker_setup *setup, const isa_instruction *instruction,
                 const memory_access *by);
// The two registers that the vector pipe writes.
void modes_read_result(const core_modes *modes, const checker_setup *setup, const viewpoint *view);
void modes_read_compare_register(const core_modes *modes, const checker_setup *setup, const viewpoint *view);
void modes_end_block(const core_modes *modes, const checker_setup *setup, const isa_registers *registers);
