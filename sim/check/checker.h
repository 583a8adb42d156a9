// Judges a launch by ordering, not by the clock: races, undefined bytes, stale state, the scalar cache, needless sync.
// Bounds, alignment, ranges, flag misuse and deadlocks belong to the engine, since they hold even with --no-check.
//
// Where to read on:
// - order.h, with knowledge.h, tokens.h, handoffs.h and signals.h: what an instruction knows to be over.
// - touches.c hands what it touches to chip_history.h and gm_history.h, which find the races that races.h words.
// - definedness.h, scalar_cache.h, modes.h and syncs.h: one kind of finding each.
#pragma once

#include "isa/table.h"
#include "sim/diagnostics/findings.h"
#include "sim/diagnostics/regions.h"

typedef struct {
    const isa_topology *topology;
    const region_table *regions;
    uint64_t memory_bytes[ISA_MEMORY_COUNT]; // of each on-chip memory
    site_table *sites;
    finding_list *findings;
    bool may_poll;
    bool notes_library_sync; // needless sync inside kernels/lib too, which a kernel's author cannot remove
    // A core's registers as all its instructions so far leave them, or NULL in a run without values.
    const isa_vector_results *(*vector_results)(void *context, int core);
    void *context;
} checker_setup;

typedef struct checker checker;

checker *checker_create(const checker_setup *setup);
void checker_destroy(checker *check);

// A core runs its blocks one after another, and each ends with ISA_BLOCK_END.
void checker_begin_block(checker *check, int core, uint32_t block);
// An instruction was issued behind a wait that is not matched yet. `checker_execute` gets it later, in its pipe's
// order.
void checker_defer(checker *check, int core, uint64_t sequence, const isa_instruction *instruction);
// An instruction of any kind takes effect, in an order that respects every flag, barrier and unit flag: a wait comes
// after the set or the arrivals that release it. `footprint` is within bounds, and is NULL unless the kind is ISA_DATA
// or a scalar access. For ISA_BLOCK_END `registers` shows what the kernel left; otherwise it is NULL.
void checker_execute(checker *check, int core, uint64_t sequence, const isa_instruction *instruction,
                     const isa_footprint *footprint, const isa_registers *registers);
// Undefined outputs and needless sync are judged only if the launch ran to its end.
void checker_finish(checker *check, bool ran_to_end);

// The instruction that last wrote a byte of a GM tensor. False if none did.
// Ask only about a wrong element: if an estimate came before its store, this adds a finding that says so.
bool checker_last_writer(const checker *check, int tensor, uint64_t offset_bytes, finding_location *writer);
// A `touch` for each store to a GM tensor that no later one has covered, with offsets for addresses. The caller frees
// it.
GArray *checker_stores(const checker *check, int tensor);
// The offsets of a GM tensor that are defined now, as ascending byte_ranges. The caller frees the array.
GArray *checker_defined_ranges(const checker *check, int tensor);
