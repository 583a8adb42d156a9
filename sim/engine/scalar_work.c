// Hands the operations that compiled code counts to the clock. They ride on the core's next instruction. Only a long
// loop that issues nothing becomes an instruction of its own, so that its time is shown at its own line.
#include "sim/engine/state.h"

#include <string.h>

static void issue_work(core *self, uint32_t site, uint32_t cycles, aicsim_step step)
{
    isa_instruction *record = &self->scalar.record;
    self->current.site = record->site = site;
    record->kind = ISA_SCALAR;
    record->decoding = cycles == 0 ? decoding_of_scalar_work(site, self->id.kind) : 0;
    record->work.scalar_cycles = cycles;
    record->lead.step = step;
    pipes_issue_work(self, record);
}

void scalar_work_declare(core *self, uint32_t site, uint32_t cycles)
{
    issue_work(self, site, cycles, AICSIM_NO_STEP);
}

void scalar_work_note_step(core *self, uint32_t site, aicsim_step step)
{
    bool is_in_vendor_code = self->scalar.vendor_depth > 0;
    bool belongs_to_matmul = step >= AICSIM_MATMUL_START;
    if (belongs_to_matmul == is_in_vendor_code) {
        issue_work(self, site, 0, step);
    }
}

void scalar_work_note_loop(core *self, uint32_t site)
{
    if (self->scalar.vendor_depth == 0) {
        self->scalar.loop_site = site;
    }
}

static bool has_operations(const core *self)
{
    static const uint64_t none[AICSIM_OPERATION_COUNT];
    return memcmp(self->kernel.operations, none, sizeof none) != 0;
}

void scalar_work_end_loop(core *self)
{
    uint32_t site = self->scalar.loop_site;
    self->scalar.loop_site = SITE_NONE;
    while (has_operations(self)) {
        issue_work(self, site, 0, AICSIM_NO_STEP);
    }
}

void scalar_work_begin_vendor_code(core *self)
{
    if (self->scalar.vendor_depth++ == 0) {
        memcpy(self->scalar.set_aside, self->kernel.operations, sizeof self->scalar.set_aside);
    }
}

void scalar_work_end_vendor_code(core *self)
{
    if (self->scalar.vendor_depth > 0 && --self->scalar.vendor_depth == 0) {
        memcpy(self->kernel.operations, self->scalar.set_aside, sizeof self->scalar.set_aside);
    }
}

void scalar_work_take_most(uint64_t *owed, isa_lead *lead)
{
    for (int kind = 0; kind < AICSIM_OPERATION_COUNT; kind++) {
        lead->operations[kind] = (uint32_t)MIN(owed[kind], UINT32_MAX);
        owed[kind] -= lead->operations[kind];
    }
}
