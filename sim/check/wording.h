// What the checker's messages share.
#pragma once

#include "sim/check/access.h"
#include "sim/check/checker.h"
#include "sim/diagnostics/labels.h"

// One side of a finding.
typedef struct {
    const memory_access *by;
    const byte_box *box; // or NULL
    const char *deed;    // NULL for "reads" or "writes"
} party;

// Adds a finding with the kind, severity and rule of `heading`. `parties` ends with an empty one.
// Frees `message` and `fix`.
void wording_report(const checker_setup *setup, finding heading, const party *parties, char *message, char *fix);

finding_location wording_place(const memory_access *by);
// With the bytes, but with no `what`.
finding_location wording_place_bytes(const checker_setup *setup, const memory_access *by, const byte_box *box);
const char *wording_actor(const checker_setup *setup, const memory_access *by); // "asc_add", "the scalar code"
const char *wording_verb(const memory_access *by);                              // "reads"
const char *wording_buffer(const checker_setup *setup, const memory_access *by);

label wording_bytes(const checker_setup *setup, const memory_access *by, byte_range bytes); // "bytes 0 to 31 of x"
// "line 21", or "util.h:21" if the finding is placed, at `beside`, in another file.
label wording_line(const checker_setup *setup, uint32_t site, uint32_t beside);
// "between lines 21 and 24". The caller frees it.
char *wording_between(const checker_setup *setup, uint32_t earlier, uint32_t later);
