// Pointers that reach a call through a register or an array, and so are not operands of its row.
#include "isa/vector/rows.h"

#include <inttypes.h>

bool vector_resolve(isa_call *call, const char *name, uint64_t pointer, unsigned alignment_bytes, isa_operand *operand)
{
    operand->memory = ISA_UB;
    operand->region = -1;
    call->parameter_name = name;
    if (!call->resolve(call, pointer, ISA_UB, operand)) {
        return false;
    }
    if (operand->address % alignment_bytes) {
        return isa_refuse(call, ISA_BAD_ALIGNMENT, "%s is at UB byte %" PRIu64 ", which is not a multiple of %u", name,
                          operand->address, alignment_bytes);
    }
    return true;
}

bool vector_add_source(isa_instruction *instruction, isa_call *call, const char *name, uint64_t pointer,
                       unsigned alignment_bytes)
{
    isa_operand *operand = &instruction->operands[instruction->operand_count++];
    *operand = (isa_operand){.type = call->source_type, .reads = true};
    return vector_resolve(call, name, pointer, alignment_bytes, operand);
}
