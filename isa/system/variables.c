// The system registers.
#include "isa/system/system.h"

#include <string.h>

static bool get_register(isa_instruction *instruction, isa_call *call)
{
    size_t offset_bytes = *(const size_t *)instruction->form->variant;
    memcpy(&call->returned, (const char *)call->registers + offset_bytes, sizeof call->returned);
    return true;
}

static bool get_sub_block_id(isa_instruction *instruction, isa_call *call)
{
    (void)instruction;
    call->returned = (uint64_t)call->registers->core.sub_block;
    return true;
}

static bool get_core_id(isa_instruction *instruction, isa_call *call)
{
    (void)instruction;
    call->returned = (uint64_t)call->registers->core.number;
    return true;
}

static bool get_buffer_address(isa_instruction *instruction, isa_call *call)
{
    (void)instruction;
    call->returned = call->registers->buffer_base + call->arguments[0];
    return true;
}

static bool set_ctrl(isa_instruction *instruction, isa_call *call)
{
    uint64_t changed = call->registers->ctrl ^ call->arguments[0];
    call->registers->ctrl = call->arguments[0];
    // Kernels change a bit by reading the register and writing it back, which sets none of the others.
    instruction->writes_state = (changed >> ISA_CTRL_COUNTER_MASK & 1 ? ISA_STATE_MASK_MODE : 0) |
                                (changed >> ISA_CTRL_HF32 & 1 ? ISA_STATE_HF32 : 0);
    return true;
}

static bool set_ffts_base_address(isa_instruction *instruction, isa_call *call)
{
    call->registers->ffts_base_address = call->arguments[0];
    instruction->writes_state = ISA_STATE_FFTS_BASE;
    return true;
}

static bool initialise(isa_instruction *instruction, isa_call *call)
{
    isa_registers *registers = call->registers;
    if (registers->core.kind == ISA_AIV) {
        registers->atomic = (isa_atomic_mode){0};
        registers->ctrl &= ~(UINT64_C(1) << ISA_CTRL_COUNTER_MASK);
        registers->mask[0] = registers->mask[1] = UINT64_MAX;
        instruction->writes_state = ISA_STATE_MASK | ISA_STATE_MASK_MODE | ISA_STATE_ATOMIC;
    }
    return true;
}

// The run goes on with a zero, which the warning owns up to.
static bool get_unknown(isa_instruction *instruction, isa_call *call)
{
    isa_warn(call, ISA_UNSUPPORTED, "%s, so it reads as 0 here", (const char *)instruction->form->variant);
    return true;
}

static bool get_arch_version(isa_instruction *instruction, isa_call *call)
{
    memset((void *)(uintptr_t)call->arguments[0], 0, sizeof(uint32_t));
    return get_unknown(instruction, call);
}

#define GETTER(name_, ...)                                                                                             \
    SYSTEM_CALL(name_, "MOV_XD_SPR", ISA_ANY_CORE, SYSTEM_NO_PARAMETERS, .returns = ISA_INT64, __VA_ARGS__)
#define REGISTER(field_)                                                                                               \
    .decode = get_register, .variant = &(const size_t)                                                                 \
    {                                                                                                                  \
        offsetof(isa_registers, field_)                                                                                \
    }

static const char undocumented[] = "the vendor does not give this register's value";
static const char unmodelled[] = "the overflow and NaN status bits are not simulated";
static const isa_parameter config[] = {ISA_UINT("config", 64), ISA_END};
static const isa_parameter sync_address[] = {ISA_LIMITED("config", 64, 0, (UINT64_C(1) << 48) - 1), ISA_END};
static const isa_parameter version[] = {{.name = "core_version", .kind = ISA_RESULT, .type = ISA_UINT32}, ISA_END};

static const isa_form forms[] = {
    GETTER("asc_get_block_idx", REGISTER(block_index)),
    GETTER("asc_get_block_num", REGISTER(block_count)),
    GETTER("asc_get_sub_block_id", .decode = get_sub_block_id),
    GETTER("asc_get_sub_block_num", REGISTER(sub_block_count)),
    GETTER("asc_get_core_id", .decode = get_core_id),
    GETTER("asc_get_ctrl", REGISTER(ctrl)),
    GETTER("asc_get_ffts_base_addr", REGISTER(ffts_base_address)),
    GETTER("asc_get_system_cycle", REGISTER(system_ticks), .reads_clock = true),
    GETTER("asc_get_program_counter", REGISTER(program_counter), .reads_clock = true),
    GETTER("asc_get_phy_stack_base", .decode = get_unknown, .variant = undocumented),
    GETTER("asc_get_sys_virtual_base", .decode = get_unknown, .variant = undocumented),
    GETTER("asc_get_smmu_tag_version", .decode = get_unknown, .variant = undocumented),
    GETTER("asc_get_status", .decode = get_unknown, .variant = unmodelled),
    SYSTEM_CALL("asc_get_overflow_status", "MOV_XD_SPR", ISA_ANY_CORE, SYSTEM_NO_PARAMETERS, .returns = ISA_UINT64,
                .decode = get_unknown, .variant = unmodelled),
    SYSTEM_CALL("asc_get_arch_ver", "MOV_XD_SPR", ISA_ANY_CORE, version, .decode = get_arch_version,
                .variant = undocumented),
    SYSTEM_CALL("asc_get_phy_buf_addr", "MOV_XD_IMM", ISA_ANY_CORE, SYSTEM_PARAMETERS(ISA_UINT("offset", 64)),
                .returns = ISA_UINT64, .decode = get_buffer_address),
    SYSTEM_CALL("asc_set_ctrl", "MOV_SPR_XN", ISA_ANY_CORE, config, .decode = set_ctrl),
    SYSTEM_CALL("asc_set_ffts_base_addr", "MOV_SPR_XN", ISA_ANY_CORE, sync_address, .decode = set_ffts_base_address),
    SYSTEM_CALL("asc_init", "MOV_SPR_XN", ISA_ANY_CORE, SYSTEM_NO_PARAMETERS, .decode = initialise),
};

const isa_family isa_variable_family = ISA_FAMILY(forms);
