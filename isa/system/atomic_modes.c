// The sticky mode that turns stores to GM into read-modify-writes.
#include "isa/system/system.h"

#include <string.h>

static bool set_mode(isa_instruction *instruction, isa_call *call)
{
    call->registers->atomic = *(const isa_atomic_mode *)instruction->form->variant;
    if (call->registers->atomic.op != ISA_ATOMIC_NONE) {
        call->registers->chosen_atomic_op = call->registers->atomic.op;
    }
    instruction->writes_state = ISA_STATE_ATOMIC;
    return true;
}

// Of the intrinsics, the one that sets the type turns the mode on.
static bool set_type(isa_instruction *instruction, isa_call *call)
{
    isa_registers *registers = call->registers;
    registers->atomic.op = registers->chosen_atomic_op ? registers->chosen_atomic_op : ISA_ATOMIC_ADD;
    registers->atomic.type = *(const uint8_t *)instruction->form->variant;
    instruction->writes_state = ISA_STATE_ATOMIC;
    return true;
}

static bool set_operation(isa_instruction *instruction, isa_call *call)
{
    isa_registers *registers = call->registers;
    registers->chosen_atomic_op = *(const uint8_t *)instruction->form->variant;
    if (registers->atomic.op != ISA_ATOMIC_NONE) {
        registers->atomic.op = registers->chosen_atomic_op;
    }
    return true;
}

// It is the mode of st_atomic.
static bool set_store_config(isa_instruction *instruction, isa_call *call)
{
    (void)instruction;
    call->registers->store_atomic_config = call->arguments[0] | call->arguments[1] << 3;
    return true;
}

static bool get_store_config(isa_instruction *instruction, isa_call *call)
{
    (void)instruction;
    memcpy((void *)(uintptr_t)call->arguments[0], &call->registers->store_atomic_config, sizeof(uint64_t));
    return true;
}

static bool return_store_config(isa_instruction *instruction, isa_call *call)
{
    (void)instruction;
    call->returned = call->registers->store_atomic_config;
    return true;
}

static void unpack_store_config(const uint64_t *passed, uint64_t *arguments)
{
    arguments[0] = isa_bits(passed[0], 0, 3);
    arguments[1] = isa_bits(passed[0], 3, 2);
}

#define PART(name_, decode_, value_)                                                                                   \
    SYSTEM_CALL(name_, "MOV_SPR_XN", ISA_ANY_CORE, SYSTEM_NO_PARAMETERS, .decode = (decode_),                          \
                .variant = &(const uint8_t){value_})
#define MODE(name_, op_, type_)                                                                                        \
    SYSTEM_CALL(name_, "MOV_SPR_XN", ISA_ANY_CORE, SYSTEM_NO_PARAMETERS, .decode = set_mode,                           \
                .variant = &(const isa_atomic_mode){.op = (op_), .type = (type_)})
#define MODES(stem_, op_)                                                                                              \
    MODE(stem_ "_float", op_, ISA_FLOAT), MODE(stem_ "_float16", op_, ISA_HALF),                                       \
        MODE(stem_ "_bfloat", op_, ISA_BFLOAT16), MODE(stem_ "_int", op_, ISA_INT32),                                  \
        MODE(stem_ "_int16", op_, ISA_INT16), MODE(stem_ "_int8", op_, ISA_INT8)

static const isa_parameter store_fields[] = {ISA_LIMITED("type", 3, 0, 6), ISA_LIMITED("op", 2, 0, 3), ISA_END};
static const isa_parameter store_result[] = {
    {.name = "config", .kind = ISA_RESULT, .type = ISA_UINT64, .c_type = "asc_store_atomic_config"}, ISA_END};

static const isa_parameter store_enums[] = {ISA_ENUM("type", "atomic_type_t", 6), ISA_ENUM("op", "atomic_op_t", 3),
                                            ISA_END};
static const isa_unpacking store_word = {store_fields, unpack_store_config};

static const isa_form forms[] = {
    MODE("asc_set_atomic_none", ISA_ATOMIC_NONE, ISA_VOID),
    MODES("asc_set_atomic_add", ISA_ATOMIC_ADD),
    MODES("asc_set_atomic_max", ISA_ATOMIC_MAX),
    MODES("asc_set_atomic_min", ISA_ATOMIC_MIN),
    SYSTEM_CALL("asc_set_store_atomic_config_v1", "MOV_SPR_XN", ISA_ANY_CORE, store_fields, .decode = set_store_config),
    SYSTEM_CALL("asc_get_store_atomic_config", "MOV_XD_SPR", ISA_ANY_CORE, store_result, .decode = get_store_config),

    MODE("set_atomic_none", ISA_ATOMIC_NONE, ISA_VOID),
    PART("set_atomic_add", set_operation, ISA_ATOMIC_ADD),
    PART("set_atomic_max", set_operation, ISA_ATOMIC_MAX),
    PART("set_atomic_min", set_operation, ISA_ATOMIC_MIN),
    PART("set_atomic_f32", set_type, ISA_FLOAT),
    PART("set_atomic_f16", set_type, ISA_HALF),
    PART("set_atomic_bf16", set_type, ISA_BFLOAT16),
    PART("set_atomic_s32", set_type, ISA_INT32),
    PART("set_atomic_s16", set_type, ISA_INT16),
    PART("set_atomic_s8", set_type, ISA_INT8),
    SYSTEM_CALL("set_st_atomic_cfg", "MOV_SPR_XN", ISA_ANY_CORE, store_enums, .decode = set_store_config),
    SYSTEM_CALL("set_st_atomic_cfg", "MOV_SPR_XN", ISA_ANY_CORE, SYSTEM_PARAMETERS(ISA_UINT("config", 64)),
                .decode = set_store_config, .unpacking = &store_word),
    SYSTEM_CALL("get_st_atomic_cfg", "MOV_XD_SPR", ISA_ANY_CORE, SYSTEM_NO_PARAMETERS, .returns = ISA_INT64,
                .decode = return_store_config),
};

const isa_family isa_atomic_mode_family = ISA_FAMILY(forms);
