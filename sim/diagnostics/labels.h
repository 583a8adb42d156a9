// How reports and timelines spell cores, calls and places.
#pragma once

#include "isa/table.h"
#include "sim/base/label.h"
#include "sim/diagnostics/findings.h"

const char *side_name(isa_core_kind kind);    // "aic"
label core_label(const isa_core_id *core);    // "aiv(3)"
label place_label(const source_frame *frame); // "add.c:21"; `frame` may be NULL
// "line 21" in the file of the site `beside`, and otherwise "add.c:21".
label line_label(site_table *sites, uint32_t site, uint32_t beside);
// What stands before the name of a sync that the vendor's compiler adds.
#define INSERTED_CALL "inserted "
// The call that the kernel's author wrote: "DataCopy" and not the instruction behind it. NULL for plain scalar code.
const char *written_call(site_table *sites, uint32_t site, const isa_form *form);
// The same, or what the scalar code did.
const char *call_name(site_table *sites, uint32_t site, const isa_form *form, isa_kind kind);
// "asc_add reads bytes [0, 256) of x in UB", or as much of it as is known. The caller frees it.
char *location_part(const finding_location *location);

// Whether instructions of this kind hold a pipe without working.
static inline bool isa_kind_waits(isa_kind kind)
{
    return kind == ISA_WAIT_FLAG || kind == ISA_BARRIER || kind == ISA_BARRIER_ALL || kind == ISA_DATA_BARRIER ||
           kind == ISA_CROSS_WAIT || kind == ISA_POLL || kind == ISA_BLOCK_END;
}
