// What asc_dump shows. The checker and the clock see only its barrier, so looking at undefined bytes draws no finding.
#include "sim/engine/state.h"

static const isa_form dump_form = {
    .name = "asc_dump", .mnemonic = "BAR", .parameters = (const isa_parameter[]){ISA_END}, .cores = ISA_ANY_CORE};

// A plain offset is taken as one into the core's main memory.
static isa_memory memory_of(const core *self, uint64_t pointer)
{
    int position = -1;
    int64_t address = 0;
    if (!local_split(self->launch, pointer, &position, &address)) {
        return ISA_GM;
    }
    if (position >= 0) {
        return region_at(self->launch, position)->memory;
    }
    return self->id.kind == ISA_AIV ? ISA_UB : ISA_L1;
}

aicsim_elements dump_inspect(core *self, uint32_t site, isa_type type, uint64_t pointer, uint32_t count)
{
    engine *launch = self->launch;
    isa_instruction *record = &self->current;
    *record = (isa_instruction){.form = &dump_form, .site = site, .kind = ISA_BARRIER_ALL, .sync.implied = true};
    if (type == ISA_VOID || type == ISA_INT4 || type == ISA_DOUBLE) {
        isa_refuse(&self->call, ISA_UNSUPPORTED,
                   "input must point to integers of 8 to 64 bits, half, bfloat16_t or float");
        launch_stop(self);
    }
    if (!launch->executor) {
        launch_stop_for_values(self);
    }
    pipes_issue(self, record);
    isa_memory memory = memory_of(self, pointer);
    bool is_on_other_core = !isa_core_has_memory(self->registers.architecture, self->id.kind, memory);
    if (count == 0 || is_on_other_core) {
        return (aicsim_elements){0};
    }

    *record = (isa_instruction){.form = &dump_form, .site = site, .operand_count = 1};
    isa_operand *operand = &record->operands[0];
    *operand = (isa_operand){.region = -1, .type = type, .reads = true};
    self->call.parameter_name = "input";
    if (!operands_resolve(&self->call, pointer, memory, operand)) {
        launch_stop(self);
    }
    launch->footprint->box_count = 0;
    isa_footprint_add_rows(launch->footprint, 0, false, 0, (uint64_t)count * isa_type_bits(type) / 8, 1, 0);
    operands_check(self, record, self->issued, launch->footprint);
    if (memory == ISA_GM) {
        operands_fill_pages(self, record, launch->footprint);
        executor_wait_tensor(launch->executor, operand->region, false);
    } else {
        executor_wait_core(launch->executor, self->position);
    }
    operands_bind(self, record);
    return (aicsim_elements){operand->data, operand->address, isa_memory_name(memory), isa_type_name(type),
                             isa_type_bits(type) / 8};
}
