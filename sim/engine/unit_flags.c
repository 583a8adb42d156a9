// One flag for each 512 bytes of L0C lets the fixpipe follow an mmad with no event flag. An mmad needs its flags down
// and a fixpipe needs them up; a `unit_flag` of 3 then turns them over, and 2 leaves them.
#include "sim/engine/state.h"

#include <string.h>

enum { TURNS_OVER = 3 };

// The runs of a box that lie in L0C.
typedef struct {
    const isa_box *box;
    uint64_t first_byte;
    uint32_t run_count;
} l0c_runs;

static l0c_runs runs_of(const isa_instruction *instruction, const isa_box *box)
{
    const isa_operand *operand = &instruction->operands[box->operand];
    uint32_t count = operand->memory == ISA_L0C ? box->count[0] * box->count[1] * box->count[2] : 0;
    return (l0c_runs){box, operand->address + box->offset_bytes, count};
}

static uint64_t start_of_run(l0c_runs runs, uint32_t run)
{
    uint64_t start = runs.first_byte;
    for (int d = 0; run > 0; d++) {
        start += run % runs.box->count[d] * runs.box->stride_bytes[d];
        run /= runs.box->count[d];
    }
    return start;
}

static unit_flag *flag_at(const core *self, uint64_t l0c_byte)
{
    return &self->unit_flags[l0c_byte / ISA_FRACTAL_BYTES];
}

static flag_survey survey_run(const core *self, uint64_t first_byte, uint64_t run_bytes, bool needs_up)
{
    uint32_t awaited = 0;
    const unit_flag *last = flag_at(self, first_byte + run_bytes - 1);
    for (const unit_flag *flag = flag_at(self, first_byte); flag <= last; flag++) {
        if (flag->is_up != needs_up) {
            return (flag_survey){0};
        }
        awaited = MAX(awaited, flag->turned_by);
    }
    return (flag_survey){true, awaited};
}

static flag_survey survey_flags(core *self, const isa_instruction *instruction, const isa_footprint *footprint)
{
    bool needs_up = instruction->pipe == ISA_PIPE_FIX;
    latest_survey *latest = &self->surveyed;
    uint32_t awaited = 0;
    for (const isa_box *box = footprint->boxes; box < footprint->boxes + footprint->box_count; box++) {
        l0c_runs runs = runs_of(instruction, box);
        for (uint32_t run = 0; run < runs.run_count; run++) {
            uint64_t first_byte = start_of_run(runs, run);
            if (first_byte != latest->first_byte || box->run_bytes != latest->run_bytes ||
                needs_up != latest->needs_up) {
                flag_survey answer = survey_run(self, first_byte, box->run_bytes, needs_up);
                *latest = (latest_survey){first_byte, box->run_bytes, needs_up, answer};
            }
            if (!latest->answer.is_ready) {
                return latest->answer;
            }
            awaited = MAX(awaited, latest->answer.awaited);
        }
    }
    return (flag_survey){true, awaited};
}

static void turn_flags(core *self, const isa_instruction *instruction, const isa_footprint *footprint)
{
    unit_flag turned = {instruction->unit.number, .is_up = instruction->pipe == ISA_PIPE_M};
    for (const isa_box *box = footprint->boxes; box < footprint->boxes + footprint->box_count; box++) {
        l0c_runs runs = runs_of(instruction, box);
        for (uint32_t run = 0; run < runs.run_count; run++) {
            uint64_t first_byte = start_of_run(runs, run);
            unit_flag *last = flag_at(self, first_byte + box->run_bytes - 1);
            for (unit_flag *flag = flag_at(self, first_byte); flag <= last; flag++) {
                *flag = turned;
            }
        }
    }
    self->surveyed.run_bytes = 0;
}

static unit_pipe *handovers_of(core *self, isa_pipe pipe)
{
    return pipe == ISA_PIPE_FIX ? &self->fixpipe_handovers : &self->cube_handovers;
}

void unit_flags_pair(core *self, isa_instruction *instruction, const isa_footprint *footprint)
{
    unit_pipe *own = handovers_of(self, instruction->pipe);
    const unit_pipe *other = handovers_of(self, instruction->pipe == ISA_PIPE_FIX ? ISA_PIPE_M : ISA_PIPE_FIX);
    instruction->unit = (isa_unit_handover){.number = instruction->unit_flag == TURNS_OVER ? ++own->issued : 0};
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

bool unit_flags_allow(core *self, const isa_instruction *instruction, const isa_footprint *footprint)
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
        handovers_of(self, instruction->pipe)->done++;
    }
}

static size_t flag_count(const core *self)
{
    return self->launch->setup.memory_bytes[ISA_L0C] / ISA_FRACTAL_BYTES;
}

void unit_flags_clear(core *self)
{
    memset(self->unit_flags, 0, flag_count(self) * sizeof(unit_flag));
    self->surveyed.run_bytes = 0;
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
