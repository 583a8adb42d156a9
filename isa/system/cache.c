// The scalar unit's data and instruction caches.
#include "isa/system/system.h"

static bool flush_lines(isa_instruction *instruction, isa_call *call)
{
    (void)call;
    instruction->kind = ISA_CACHE_FLUSH;
    return true;
}

// A preload changes no value and is over at once here, and scalar accesses to UB bypass the cache.
static bool only_issue(isa_instruction *instruction, isa_call *call)
{
    (void)call;
    instruction->operand_count = 0;
    return true;
}

// One intrinsic for all of them. The vendor's overloads tell GM from UB by the pointer's qualifier.
static bool decode_dcci(isa_instruction *instruction, isa_call *call)
{
    enum { POINTER, IS_ENTIRE, LINES };
    enum { ALL_LINES, UB_LINES, GM_LINES, ATOMIC_LINES };
    const uint64_t *arguments = call->arguments;
    uint64_t lines = isa_parameter_count(instruction->form) > LINES ? arguments[LINES] : ALL_LINES;
    if (lines == UB_LINES || lines == ATOMIC_LINES) {
        return true;
    }
    if (arguments[IS_ENTIRE]) {
        return flush_lines(instruction, call);
    }
    if (arguments[POINTER] >= call->registers->buffer_base) {
        return true;
    }
    isa_operand *line = &instruction->operands[instruction->operand_count++];
    *line = (isa_operand){.region = -1};
    return call->resolve(call, arguments[POINTER], ISA_GM, line) && flush_lines(instruction, call);
}

// The vendor declares these as integers, and kernels pass the enumerators.
#define CHOICE(name_, c_type_, max_)                                                                                   \
    {.name = (name_), .kind = ISA_FIELD, .field_bits = 64, .max = (max_), .c_type = (c_type_)}

static const isa_parameter any_lines[] = {ISA_ADDRESS("dst"), CHOICE("entire", "cache_line_t", 1), ISA_END};
static const isa_parameter some_lines[] = {ISA_ADDRESS("dst"), CHOICE("entire", "cache_line_t", 1),
                                           CHOICE("type", "dcci_dst_t", 3), ISA_END};
static const isa_parameter gm_line[] = {{.name = "dst", .kind = ISA_POINTER, .memory = ISA_GM, .type = ISA_VOID},
                                        ISA_END};
static const isa_parameter ub_line[] = {{.name = "dst", .kind = ISA_POINTER, .memory = ISA_UB, .type = ISA_VOID},
                                        ISA_END};
static const isa_parameter data_preload[] = {
    {.name = "address", .kind = ISA_POINTER, .memory = ISA_GM, .type = ISA_UINT64},
    ISA_LIMITED("offset", 64, INT64_MIN, INT64_MAX),
    ISA_END};
static const isa_parameter code_preload[] = {
    {.name = "addr", .kind = ISA_HOST_POINTER, .type = ISA_VOID, .reads = true},
    ISA_LIMITED("prefetch_len", 64, 0, INT64_MAX),
    ISA_END};

static const isa_form forms[] = {
    SYSTEM_CALL("asc_dcci_single", "DCCI", ISA_ANY_CORE, gm_line, .decode = flush_lines),
    SYSTEM_CALL("asc_dcci_entire_out", "DCCI", ISA_ANY_CORE, SYSTEM_NO_PARAMETERS, .decode = flush_lines),
    SYSTEM_CALL("asc_dcci_entire_all", "DCCI", ISA_ANY_CORE, SYSTEM_NO_PARAMETERS, .decode = flush_lines),
    // Only lines of st_atomic, which goes straight to GM here.
    SYSTEM_CALL("asc_dcci_entire_atomic", "DCCI", ISA_ANY_CORE, SYSTEM_NO_PARAMETERS, .decode = only_issue),
    SYSTEM_CALL("asc_dcci_entire_ub", "DCCI", ISA_AIV, SYSTEM_NO_PARAMETERS, .decode = only_issue),
    SYSTEM_CALL("asc_ub_dcci_single", "DCCI", ISA_AIV, ub_line, .decode = only_issue),
    SYSTEM_CALLS("asc_datacache_preload", "dc_preload", "DC_PRELOAD", ISA_ANY_CORE, data_preload, .decode = only_issue),
    SYSTEM_CALLS("asc_icache_preload", "preload", "PRELOAD", ISA_ANY_CORE, code_preload, .decode = only_issue),
    SYSTEM_CALLS("asc_get_icache_preload_status", "get_icache_prl_st", "MOV_XD_SPR", ISA_ANY_CORE, SYSTEM_NO_PARAMETERS,
                 .returns = ISA_INT64, .decode = only_issue),
    SYSTEM_CALL("dcci", "DCCI", ISA_ANY_CORE, any_lines, .decode = decode_dcci),
    SYSTEM_CALL("dcci", "DCCI", ISA_ANY_CORE, some_lines, .decode = decode_dcci),
};

const isa_family isa_cache_family = ISA_FAMILY(forms);
