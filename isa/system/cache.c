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
    // Only lines of scalar atomics, which this architecture's C API cannot make.
    SYSTEM_CALL("asc_dcci_entire_atomic", "DCCI", ISA_ANY_CORE, SYSTEM_NO_PARAMETERS, .decode = only_issue),
    SYSTEM_CALL("asc_dcci_entire_ub", "DCCI", ISA_AIV, SYSTEM_NO_PARAMETERS, .decode = only_issue),
    SYSTEM_CALL("asc_ub_dcci_single", "DCCI", ISA_AIV, ub_line, .decode = only_issue),
    SYSTEM_CALL("asc_datacache_preload", "DC_PRELOAD", ISA_ANY_CORE, data_preload, .decode = only_issue),
    SYSTEM_CALL("asc_icache_preload", "PRELOAD", ISA_ANY_CORE, code_preload, .decode = only_issue),
    SYSTEM_CALL("asc_get_icache_preload_status", "MOV_XD_SPR", ISA_ANY_CORE, SYSTEM_NO_PARAMETERS, .returns = ISA_INT64,
                .decode = only_issue),
};

const isa_family isa_cache_family = ISA_FAMILY(forms);
