// One flag for each 512 bytes of L0C lets the fixpipe follow an mmad with no event flag. An mmad needs its flags down
// and a fixpipe needs them up; a `unit_flag` of 3 then turns them over, and 2 leaves them.
#include "sim/engine/state.h"

#include <string.h>

enum { TURNS_OVER = 3 };

typedef struct {
    uint64_t first, end;
} flag_range;

// The runs of a box that lie in L0C.
static uint32_t run_count(const isa_instruction *instruction, const isa_box *box)
{
    return instruction->operands[box->operand].memory == ISA_L0C ? box->count[0] * box->count[1] * box->count[2] : 0;
}

static flag_range flags_of_run(const isa_instruction *instruction, const isa_box *box, uint32_t run)
{
    uint64_t start = instruction->operands[box->operand].address + box->offset_bytes;
    for (int d = 0; d < 3; d++) {
        start += run % box->count[d] * box->stride_bytes[d];
        run /= box->count[d];
    }
    return (flag_range){start / ISA_FRACTAL_BYTES, (start + box->run_bytes - 1) / ISA_FRACTAL_BYTES + 1};
}

typedef struct {
    bool is_ready;
    uint32_t awaited; // the latest hand-over among those that made them so
} flag_survey;

static flag_survey survey_flags(const core *self, const isa_instruction *instruction, const isa_footprint *footprint)
{
    bool needs_up = instruction->pipe == ISA_PIPE_FIX;
    uint32_t awaited = 0;
    for (const isa_box *box = footprint->boxes; box < footprint->boxes + footprint->box_count; box++) {
        for (uint32_t run = 0; run < run_count(instruction, box); run++) {
            flag_range range = flags_of_run(instruction, box, run);
            for (const unit_flag *flag = self->unit_flags + range.first; flag < self->unit_flags + range.end; flag++) {
                if (flag->is_up != needs_up) {
                    return (flag_survey){0};
                }
                awaited = MAX(awaited, flag->turned_by);
            }
        }
    }
    return (flag_survey){true, awaited};
}

static void turn_flags(core *self, const isa_instruction *instruction, const isa_footprint *footprint)
{
    unit_flag turned = {instruction->unit.number, .is_up = instruction->pipe == ISA_PIPE_M};
    for (const isa_box *box = footprint->boxes; box < footprint->boxes + footprint->box_count; box++) {
        for (uint32_t run = 0; run < run_count(instruction, box); run++) {
            flag_range range = flags_of_run(instruction, box, run);
            for (uint64_t flag = range.first; flag < range.end; flag++) {
                self->unit_flags[flag] = turned;
            }
        }
    }
}

void unit_flags_pair(core *self, isa_instruction *instruction, const isa_footprint *footprint)
{
    bool is_fixpipe = instruction->pipe == ISA_PIPE_FIX;
    unit_pipe *own = &self->unit_pipes[is_fixpipe];
    const unit_pipe *other = &self->unit_pipes[!is_fixpipe];
    instruction->unit.number = instruction->unit_flag == TURNS_OVER ? ++own->issued : 0;
    if (own->awaited == other->issued) {
        return;
    }
    flag_survey flags = survey_flags(self, instruction, footprint);
    // If it has to be held, that lasts at least until the other pipe's next hand-over.
    uint32_t awaited = flags.is_ready ? flags.awaited : MIN(other->done + 1, other->issued);
    if (awaited > own->awaited) {
        instruction->unit.awaited = own->awaited = awaited;
    }
}

bool unit_flags_allow(const core *self, const isa_instruction *instruction, const isa_footprint *footprint)
{
    return survey_flags(self, instruction, footprint).is_ready;
}

void unit_flags_update(core *self, isa_instruction *instruction, const isa_footprint *footprint)
{
    // One that was held learns only now which hand-over has released it.
    if (self->queues[instruction->pipe].count > 0) {
        instruction->unit.awaited = survey_flags(self, instruction, footprint).awaited;
    }
    if (instruction->unit_flag == TURNS_OVER) {
        turn_flags(self, instruction, footprint);
        self->unit_pipes[instruction->pipe == ISA_PIPE_FIX].done++;
    }
}

static size_t flag_count(const core *self)
{
    return self->launch->setup.memory_bytes[ISA_L0C] / ISA_FRACTAL_BYTES;
}

void unit_flags_clear(core *self)
{
    memset(self->unit_flags, 0, flag_count(self) * sizeof(unit_flag));
}

void unit_flags_end_block(core *self)
{
    size_t raised = 0;
    while (raised < flag_count(self) && !self->unit_flags[raised].is_up) {
        raised++;
    }
    if (raised == flag_count(self)) {
        return;
    }
    finding_location where = locate(self, self->last_unit_flag, "is the last call with a unit flag");
    report(self->launch,
           (finding){FINDING_FLAG, SEVERITY_WARNING, "unit-flag-left-set", .locations = &where, .location_count = 1,
                     .fix = "let a fixpipe with unit_flag 3 read all that the mmad wrote, or clear the flags with "
                            "asc_set_l0c2gm_config(0, 0, true)"},
           "unit flags are still up at exit, from L0C byte %zu on, and would hang the next kernel's mmad",
           raised * ISA_FRACTAL_BYTES);
    unit_flags_clear(self);
}
