// The system registers.
#include "isa/system/system.h"

#include <string.h>

static bool get_register(isa_instruction *instruction, isa_call *call)
{
    size_t offset_bytes = *(const size_t *)instruction->form->variant;
    memcpy(&call->returned, (const char *)call->registers + offset_bytes, sizeof call->returned);
    return true;
}

static bool get_status(isa_instruction *instruction, isa_call *call)
{
    (void)instruction;
    call->returned = call->registers->status;
    isa_warn(call, ISA_UNSUPPORTED, "%s not simulated, so a card may set more bits",
             call->registers->core.kind == ISA_AIC
                 ? "bit 13 (NaN or infinity in scalar code), bit 11 (underflow) and integer overflow are"
                 : "bit 13 (NaN or infinity in scalar code) is");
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

static bool set_system_workspace(isa_instruction *instruction, isa_call *call)
{
    (void)instruction;
    call->registers->system_workspace = call->arguments[0];
    return true;
}

static bool get_unknown(isa_instruction *instruction, isa_call *call)
{
    return isa_refuse(call, ISA_UNSUPPORTED, "%s", (const char *)instruction->form->variant);
}

static bool trap(isa_instruction *instruction, isa_call *call)
{
    (void)instruction;
    return isa_refuse(call, ISA_TRAPPED, "the kernel stops itself here");
}

static bool only_issue(isa_instruction *instruction, isa_call *call)
{
    (void)instruction;
    (void)call;
    return true;
}

#define GETTER(name_, ...)                                                                                             \
    SYSTEM_CALL(name_, "MOV_XD_SPR", ISA_ANY_CORE, SYSTEM_NO_PARAMETERS, .returns = ISA_INT64, __VA_ARGS__)
#define GETTERS(name_, intrinsic_, ...) GETTER(name_, __VA_ARGS__), GETTER(intrinsic_, __VA_ARGS__)
#define IDLE(name_, parameters_) SYSTEM_CALL(name_, "NOP", ISA_ANY_CORE, parameters_, .decode = only_issue)
#define REGISTER(field_)                                                                                               \
    .decode = get_register, .variant = &(const size_t)                                                                 \
    {                                                                                                                  \
        offsetof(isa_registers, field_)                                                                                \
    }

static const char undocumented[] = "the vendor does not give this register's value";
static const isa_parameter config[] = {ISA_UINT("config", 64), ISA_END};
static const isa_parameter sync_address[] = {ISA_LIMITED("config", 64, 0, (UINT64_C(1) << 48) - 1), ISA_END};
static const isa_parameter version[] = {{.name = "core_version", .kind = ISA_RESULT, .type = ISA_UINT32}, ISA_END};

// Exceptions of the units are not simulated, so only a mask that enables none is accepted.
static const isa_parameter no_exceptions[] = {{.name = "exceptions", .kind = ISA_FIELD, .field_bits = 64}, ISA_END};
static const isa_parameter signal_marks[] = {ISA_UNUSED("block", 32), ISA_UNUSED("id", 32),
                                             ISA_UNUSED("is_aiv_only", 1), ISA_END};
static const isa_parameter barrier_marks[] = {ISA_UNUSED("cores", 32), ISA_UNUSED("is_aiv_only", 1), ISA_END};

static const isa_form forms[] = {
    GETTERS("asc_get_block_idx", "get_block_idx", REGISTER(block_index)),
    GETTERS("asc_get_block_num", "get_block_num", REGISTER(block_count)),
    GETTERS("asc_get_sub_block_id", "get_subblockid", .decode = get_sub_block_id),
    GETTERS("asc_get_sub_block_num", "get_subblockdim", REGISTER(sub_block_count)),
    GETTERS("asc_get_core_id", "get_coreid", .decode = get_core_id),
    GETTERS("asc_get_ctrl", "get_ctrl", REGISTER(ctrl)),
    GETTERS("asc_get_ffts_base_addr", "get_ffts_base_addr", REGISTER(ffts_base_address)),
    GETTERS("asc_get_system_cycle", "get_sys_cnt", REGISTER(system_ticks), .reads_clock = true),
    GETTERS("asc_get_program_counter", "get_pc", REGISTER(program_counter), .reads_clock = true),
    GETTER("asc_get_phy_stack_base", .decode = get_unknown, .variant = undocumented),
    GETTER("asc_get_sys_virtual_base", .decode = get_unknown, .variant = undocumented),
    GETTER("asc_get_smmu_tag_version", .decode = get_unknown, .variant = undocumented),
    GETTERS("asc_get_status", "get_status", .decode = get_status, .reads_results = true),
    SYSTEM_CALLS("asc_get_overflow_status", "get_overflow_status", "MOV_XD_SPR", ISA_ANY_CORE, SYSTEM_NO_PARAMETERS,
                 .returns = ISA_UINT64, .decode = get_unknown, .variant = undocumented),
    SYSTEM_CALL("asc_get_arch_ver", "MOV_XD_SPR", ISA_ANY_CORE, version, .decode = get_unknown,
                .variant = undocumented),
    SYSTEM_CALLS("asc_get_phy_buf_addr", "get_imm", "MOV_XD_IMM", ISA_ANY_CORE,
                 SYSTEM_PARAMETERS(ISA_UINT("offset", 64)), .returns = ISA_UINT64, .decode = get_buffer_address),
    SYSTEM_CALLS("asc_set_ctrl", "set_ctrl", "MOV_SPR_XN", ISA_ANY_CORE, config, .decode = set_ctrl),
    SYSTEM_CALLS("asc_set_ffts_base_addr", "set_ffts_base_addr", "MOV_SPR_XN", ISA_ANY_CORE, sync_address,
                 .decode = set_ffts_base_address),
    SYSTEM_CALL("asc_init", "MOV_SPR_XN", ISA_ANY_CORE, SYSTEM_NO_PARAMETERS, .decode = initialise),
    GETTER("get_arch_ver", .decode = get_unknown, .variant = undocumented),
    GETTER("__get_kfc_workspace_addr", .returned_pointer = "uint8_t*", REGISTER(system_workspace)),
    SYSTEM_CALL("__set_kfc_workspace_addr", "MOV_SPR_XN", ISA_ANY_CORE, SYSTEM_PARAMETERS(ISA_ADDRESS("workspace")),
                .decode = set_system_workspace),
    SYSTEM_CALL("trap", "TRAP", ISA_ANY_CORE, SYSTEM_NO_PARAMETERS, .decode = trap),
    IDLE("set_data_exp_0", no_exceptions),
    IDLE("set_data_exp_1", no_exceptions),
    IDLE("set_data_exp_2", no_exceptions),
    IDLE("set_data_exp_3", no_exceptions),
    // Marks for the vendor's tools.
    IDLE("__ib_set_stub", signal_marks),
    IDLE("__ib_wait_stub", signal_marks),
    IDLE("__sync_all_stub", barrier_marks),
};

const isa_family isa_variable_family = ISA_FAMILY(forms);
