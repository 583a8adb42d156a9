// For host steps: adds up the buffers of one memory, so that a tiling that does not fit is refused with the sum.
//
//     Budget ub = budget_of(context, AICSIM_MEM_UB);
//     budget_add(&ub, "x", 2, tile_bytes);
//     budget_add(&ub, "y", 2, tile_bytes);
//     budget_require(context, ub, "tile");   // UB: x 2 x 65536 + y 2 x 65536 = 262144 bytes, 196608 available; ...
#ifndef AICSIM_LIB_BUDGET_H
#define AICSIM_LIB_BUDGET_H

#include "aicsim/tiling.h"
#include "lib/host.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    aicsim_core_mem_type memory;
    int64_t used_bytes, available_bytes;
    char terms[320];
} Budget;

static inline Budget budget_of(aicsim_context *context, aicsim_core_mem_type memory)
{
    return (Budget){.memory = memory,
                    .available_bytes = physical_memory_bytes(aicsim_context_platform(context), memory)};
}

// A slot takes whole 32-byte blocks.
static inline void budget_add(Budget *budget, const char *name, int64_t slots, int64_t slot_bytes)
{
    slot_bytes = round_up(slot_bytes, 32);
    if (slots * slot_bytes == 0) {
        return;
    }
    char factor[32] = "";
    if (slots > 1) {
        snprintf(factor, sizeof factor, "%" PRId64 " x ", slots);
    }
    size_t length = strlen(budget->terms);
    snprintf(budget->terms + length, sizeof budget->terms - length, "%s%s %s%" PRId64, length > 0 ? " + " : "", name,
             factor, slot_bytes);
    budget->used_bytes += slots * slot_bytes;
}

static inline bool budget_fits(Budget budget)
{
    return budget.used_bytes <= budget.available_bytes;
}

// `parameters` names those that the user can lower.
static inline void budget_require(aicsim_context *context, Budget budget, const char *parameters)
{
    static const char *const names[] = {
        [AICSIM_MEM_L0_A] = "L0A", [AICSIM_MEM_L0_B] = "L0B", [AICSIM_MEM_L0_C] = "L0C",
        [AICSIM_MEM_L1] = "L1",    [AICSIM_MEM_L2] = "L2",    [AICSIM_MEM_UB] = "UB",
        [AICSIM_MEM_HBM] = "HBM",  [AICSIM_MEM_FB] = "FB",    [AICSIM_MEM_BT] = "BT",
    };
    aicsim_require(context, budget_fits(budget), "%s: %s = %" PRId64 " bytes, %" PRId64 " available; lower %s",
                   names[budget.memory], budget.terms, budget.used_bytes, budget.available_bytes, parameters);
}

// The cores to plan for: the parameter `cores` if it is given, or else all that the chip has.
static inline int64_t cores_allowed(aicsim_context *context, int64_t chip_cores)
{
    return aicsim_param_given(context, "cores") ? aicsim_param_int(context, "cores", 1, chip_cores) : chip_cores;
}

#endif
