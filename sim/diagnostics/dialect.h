// Findings are worded for the C API. This turns their advice into the calls that the kernel's author writes.
#pragma once

#include "sim/diagnostics/sites.h"

// In rising order: a finding takes the highest among its places.
typedef enum { DIALECT_C_API, DIALECT_INTRINSICS, DIALECT_TENSOR_API } dialect;

dialect dialect_at(site_table *sites, uint32_t site);
// The caller frees the result.
char *dialect_translate(dialect spoken, const char *text);
