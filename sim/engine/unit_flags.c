// One flag for each 512 bytes of L0C lets the fixpipe follow an mmad with no event flag. An mmad needs its flags down
// and a fixpipe needs them up; a `unit_flag` of 3 then turns them over, and 2 leaves them.
#include "sim/engine/state.h"

#include <string.h>

enum { TURNS_OVER = 3 };

// Returns false as soon as a flag in the instruction's part of L0C is `refused`. Otherwise sets them all to `written`,
// unless that is negative.
static bool visit(uint8_t *flags, const isa_instruction *instruction, const isa_footprint *footprint, int refused,
                  int written)
{
    for (const isa_box *box = footprint->boxes; box < footprint->boxes + footprint->box_count; box++) {
        const isa_operand *operand = &instruction->operands[box->operand];
        uint32_t run_count = operand->memory == ISA_L0C ? box->count[0] * box->count[1] * box->count[2] : 0;
        for (uint32_t run = 0; run < run_count; run++) {
            uint64_t start = operand->address + box->offset_bytes + run % box->count[0] * box->stride_bytes[0] +
                             run / box->count[0] % box->count[1] * box->stride_bytes[1] +
                             run / box->count[0] / box->count[1] * box->stride_bytes[2];
            uint64_t first = start / ISA_FRACTAL_BYTES;
            uint64_t count = (start + box->run_bytes - 1) / ISA_FRACTAL_BYTES - first + 1;
            if (written >= 0) {
                memset(flags + first, written, count);
            } else if (memchr(flags + first, refused, count)) {
                return false;
            }
        }
    }
    return true;
}

bool unit_flags_allow(const core *self, const isa_instruction *instruction, const isa_footprint *footprint)
{
    return visit(self->unit_flags, instruction, footprint, instruction->pipe == ISA_PIPE_M, -1);
}

void unit_flags_update(core *self, const isa_instruction *instruction, const isa_footprint *footprint)
{
    if (instruction->unit_flag == TURNS_OVER) {
        visit(self->unit_flags, instruction, footprint, 0, instruction->pipe == ISA_PIPE_M);
    }
}

static size_t flag_count(const core *self)
{
    return self->launch->setup.memory_bytes[ISA_L0C] / ISA_FRACTAL_BYTES;
}

void unit_flags_clear(core *self)
{
    memset(self->unit_flags, 0, flag_count(self));
}

void unit_flags_end_block(core *self)
{
    const uint8_t *raised = memchr(self->unit_flags, 1, flag_count(self));
    if (!raised) {
        return;
    }
    finding_location where = locate(self, self->last_unit_flag, "is the last call with a unit flag");
    report(self->launch,
           (finding){FINDING_FLAG, SEVERITY_WARNING, "unit-flag-left-set", .locations = &where, .location_count = 1,
                     .fix = "let a fixpipe with unit_flag 3 read all that the mmad wrote, or clear the flags with "
                            "asc_set_l0c2gm_config(0, 0, true)"},
           "unit flags are still up at exit, from L0C byte %td on, and would hang the next kernel's mmad",
           (raised - self->unit_flags) * ISA_FRACTAL_BYTES);
    unit_flags_clear(self);
}
