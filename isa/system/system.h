// Calls that the scalar unit of either kind of core runs.
#pragma once

#include "isa/table.h"

extern const isa_family isa_sync_family, isa_variable_family, isa_atomic_mode_family, isa_cache_family, isa_bit_family,
    isa_uncached_family, isa_unpublished_family;

#define SYSTEM_PARAMETERS(...) ((const isa_parameter[]){__VA_ARGS__, ISA_END})
#define SYSTEM_NO_PARAMETERS ((const isa_parameter[]){ISA_END})
// The rest of the arguments are further fields of the row.
#define SYSTEM_CALL(name_, mnemonic_, cores_, parameters_, ...)                                                        \
    {.name = (name_),                                                                                                  \
     .mnemonic = (mnemonic_),                                                                                          \
     .pipe = ISA_PIPE_S,                                                                                               \
     .cores = (cores_),                                                                                                \
     .parameters = (parameters_),                                                                                      \
     __VA_ARGS__}
// A call of the C API and its intrinsic, where they take the same arguments.
#define SYSTEM_CALLS(name_, intrinsic_, ...) SYSTEM_CALL(name_, __VA_ARGS__), SYSTEM_CALL(intrinsic_, __VA_ARGS__)
