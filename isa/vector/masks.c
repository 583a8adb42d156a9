// The setters of the lane mask and its mode.
#include "isa/vector/rows.h"

static bool set_mask(isa_instruction *instruction, isa_call *call)
{
    call->registers->mask[1] = call->arguments[0];
    call->registers->mask[0] = call->arguments[1];
    instruction->writes_state = ISA_STATE_MASK;
    return true;
}

static bool set_counter_mode(isa_instruction *instruction, isa_call *call)
{
    call->registers->ctrl |= UINT64_C(1) << ISA_CTRL_COUNTER_MASK;
    instruction->writes_state = ISA_STATE_MASK_MODE;
    return true;
}

static bool set_normal_mode(isa_instruction *instruction, isa_call *call)
{
    call->registers->ctrl &= ~(UINT64_C(1) << ISA_CTRL_COUNTER_MASK);
    instruction->writes_state = ISA_STATE_MASK_MODE;
    return true;
}

static const isa_parameter mask_words[] = {ISA_NUMBER("mask1", ISA_UINT64), ISA_NUMBER("mask0", ISA_UINT64), ISA_END};

static const isa_form forms[] = {
    VECTOR_SETTER("asc_set_vector_mask", "MOVEMASK", mask_words, NULL, set_mask),
    VECTOR_SETTER("asc_set_mask_count", "SET_MASK_COUNT", vector_no_parameters, NULL, set_counter_mode),
    VECTOR_SETTER("asc_set_mask_norm", "SET_MASK_NORM", vector_no_parameters, NULL, set_normal_mode),
    VECTOR_SETTER("set_vector_mask", "MOVEMASK", mask_words, NULL, set_mask),
    VECTOR_SETTER("set_mask_count", "SET_MASK_COUNT", vector_no_parameters, NULL, set_counter_mode),
    VECTOR_SETTER("set_mask_norm", "SET_MASK_NORM", vector_no_parameters, NULL, set_normal_mode),
};

const isa_family vector_mask_family = ISA_FAMILY(forms);
