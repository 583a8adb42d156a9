// asc_dump. The checker and the clock see only its barrier, so looking at undefined bytes draws no finding.
#include "isa/numbers.h"
#include "sim/engine/state.h"

#include <inttypes.h>
#include <string.h>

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
    return position >= 0 ? region_at(self->launch, position)->memory : self->id.kind == ISA_AIV ? ISA_UB : ISA_L1;
}

static void append_element(GString *text, isa_type type, const uint8_t *element)
{
    uint64_t bits = 0;
    memcpy(&bits, element, isa_type_bits(type) / 8);
    if (type == ISA_UINT64) {
        g_string_append_printf(text, "%" PRIu64, bits);
    } else if (isa_is_real(type)) {
        char digits[G_ASCII_DTOSTR_BUF_SIZE * 2];
        g_string_append(text, g_ascii_formatd(digits, sizeof digits, "%f", isa_real_value(bits, type)));
    } else {
        g_string_append_printf(text, "%" PRId64, isa_integer_value(bits, type));
    }
}

static void print_elements(const core *self, const isa_operand *operand, uint32_t tag, uint32_t count)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "DumpTensor: desc=%u, addr=0x%" PRIx64 ", data_type=%s, position=%s, dump_size=%u\n[", tag,
                    operand->address, isa_type_name(operand->type), isa_memory_name(operand->memory), count);
    for (size_t i = 0; i < count; i++) {
        g_string_append(text, i ? ", " : "");
        append_element(text, operand->type, operand->data + i * isa_type_bits(operand->type) / 8);
    }
    const engine_hooks *hooks = &self->launch->setup.hooks;
    hooks->print(hooks->context, g_string_append(text, "]\n")->str);
}

void dump_elements(core *self, uint32_t site, isa_type type, uint64_t pointer, uint32_t tag, uint32_t count)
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
    bool is_on_other_core = memory != ISA_GM && (memory == ISA_UB) != (self->id.kind == ISA_AIV);
    if (count == 0 || is_on_other_core) {
        return;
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
        executor_wait_tensor(launch->executor, operand->region, false);
    } else {
        executor_wait_core(launch->executor, self->position);
    }
    operands_bind(self, record);
    print_elements(self, operand, tag, count);
}
