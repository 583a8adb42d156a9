// The sticky mode that turns stores to GM into read-modify-writes.
#include "isa/system/system.h"

#include <string.h>

static bool set_mode(isa_instruction *instruction, isa_call *call)
{
    call->registers->atomic = *(const isa_atomic_mode *)instruction->form->variant;
    instruction->writes_state = ISA_STATE_ATOMIC;
    return true;
}

// It configures a scalar store that this architecture's C API has no call for, so only the getter shows it.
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

#define MODE(name_, op_, type_)                                                                                        \
    SYSTEM_CALL(name_, "MOV_SPR_XN", ISA_ANY_CORE, SYSTEM_NO_PARAMETERS, .decode = set_mode,                           \
                .variant = &(const isa_atomic_mode){op_, type_})
#define MODES(stem_, op_)                                                                                              \
    MODE(stem_ "_float", op_, ISA_FLOAT), MODE(stem_ "_float16", op_, ISA_HALF),                                       \
        MODE(stem_ "_bfloat", op_, ISA_BFLOAT16), MODE(stem_ "_int", op_, ISA_INT32),                                  \
        MODE(stem_ "_int16", op_, ISA_INT16), MODE(stem_ "_int8", op_, ISA_INT8)

static const isa_parameter store_fields[] = {ISA_LIMITED("type", 3, 0, 6), ISA_LIMITED("op", 2, 0, 3), ISA_END};
static const isa_parameter store_result[] = {
    {.name = "config", .kind = ISA_RESULT, .type = ISA_UINT64, .c_type = "asc_store_atomic_config"}, ISA_END};

static const isa_form forms[] = {
    MODE("asc_set_atomic_none", ISA_ATOMIC_NONE, ISA_VOID),
    MODES("asc_set_atomic_add", ISA_ATOMIC_ADD),
    MODES("asc_set_atomic_max", ISA_ATOMIC_MAX),
    MODES("asc_set_atomic_min", ISA_ATOMIC_MIN),
    SYSTEM_CALL("asc_set_store_atomic_config_v1", "MOV_SPR_XN", ISA_ANY_CORE, store_fields, .decode = set_store_config),
    SYSTEM_CALL("asc_get_store_atomic_config", "MOV_XD_SPR", ISA_ANY_CORE, store_result, .decode = get_store_config),
};

const isa_family isa_atomic_mode_family = ISA_FAMILY(forms);
