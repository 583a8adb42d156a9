// The rules that a row's parameters state, which hold for every call.
#include "isa/table.h"

#include <inttypes.h>
#include <string.h>

static bool field_fits(const isa_parameter *field, uint64_t value)
{
    if (field->min < 0 && (int64_t)value < 0) {
        return (int64_t)value >= field->min;
    }
    return value <= field->max && (field->min <= 0 || value >= (uint64_t)field->min);
}

static int64_t value_on_card(const isa_parameter *field, uint64_t value)
{
    unsigned dropped_bits = 64 - field->field_bits;
    uint64_t kept = value << dropped_bits;
    return field->min < 0 ? (int64_t)kept >> dropped_bits : (int64_t)(kept >> dropped_bits);
}

static bool refuse_field(isa_call *call, const isa_parameter *field, uint64_t value)
{
    if (field->max == 0) {
        return isa_refuse(call, ISA_UNSUPPORTED, "the vendor does not say what %s does; pass 0", field->name);
    }
    int64_t used = value_on_card(field, value);
    if (used != (int64_t)value) {
        return isa_refuse(call, ISA_BAD_RANGE,
                          "%s is %" PRId64 ", outside %" PRId64 " to %" PRIu64
                          "; its field has %d bits, so the card would use %" PRId64,
                          field->name, (int64_t)value, field->min, field->max, field->field_bits, used);
    }
    return isa_refuse(call, ISA_BAD_RANGE, "%s is %" PRId64 ", outside %" PRId64 " to %" PRIu64, field->name,
                      (int64_t)value, field->min, field->max);
}

static bool add_operand(isa_call *call, const isa_parameter *parameter, uint64_t value, isa_instruction *instruction)
{
    isa_operand *operand = &instruction->operands[instruction->operand_count++];
    isa_type type = isa_parameter_type(parameter, (isa_type_pair){call->source_type, call->target_type});
    *operand = (isa_operand){.address = value,
                             .region = -1,
                             .memory = parameter->memory,
                             .type = type,
                             .reads = parameter->reads,
                             .writes = parameter->writes};
    call->parameter_name = parameter->name;
    if (parameter->kind == ISA_POINTER && !call->resolve(call, value, parameter->memory, operand)) {
        return false;
    }
    uint64_t alignment_bytes = parameter->alignment_bytes;
    if (alignment_bytes && (operand->address & (alignment_bytes - 1))) {
        return isa_refuse(call, ISA_BAD_ALIGNMENT,
                          "%s is at %s byte %" PRIu64 ", which is %" PRIu64 " past a multiple of %" PRIu64,
                          parameter->name, isa_memory_name(parameter->memory), operand->address,
                          operand->address % alignment_bytes, alignment_bytes);
    }
    return true;
}

bool isa_decode(const isa_form *form, uint64_t *arguments, isa_call *call, isa_instruction *instruction)
{
    uint32_t site = instruction->site;
    memset(instruction, 0, offsetof(isa_instruction, operands));
    instruction->form = form;
    instruction->site = site;
    instruction->pipe = form->pipe;
    instruction->kind = form->pipe == ISA_PIPE_S ? ISA_SCALAR : ISA_DATA;
    call->arguments = arguments;
    call->returned = 0;
    if (form->unpacking) {
        uint64_t passed[ISA_MAX_ARGUMENTS];
        memcpy(passed, arguments, isa_parameter_count(form) * sizeof passed[0]);
        form->unpacking->unpack(passed, arguments);
    }

    uint64_t *kept = arguments;
    for (const isa_parameter *parameter = isa_decoded_parameters(form); parameter->kind != ISA_PARAMETER_END;
         parameter++, arguments++) {
        if (parameter->kind == ISA_FIELD) {
            if (parameter->field_bits == 1) {
                *arguments = *arguments != 0;
            }
            if (!field_fits(parameter, *arguments)) {
                return refuse_field(call, parameter, *arguments);
            }
        } else if (parameter->kind == ISA_POINTER || parameter->kind == ISA_OFFSET) {
            if (!add_operand(call, parameter, *arguments, instruction)) {
                return false;
            }
        }
        if (!parameter->dropped) {
            *kept++ = *arguments;
        }
    }
    call->parameter_name = "an address";
    return form->decode(instruction, call);
}
