// The steps of `aicsim-lower`, by file. main.c gives their order. The functions that they insert calls of are in
// sim/compile/shim.
#pragma once

#include "sim/compile/lower/ir.h"

#include <cJSON.h>

// entries.c
void entries_read(ir_unit *unit);
// On the host an entry packs its arguments and asks for a launch.
void entries_become_launches(const ir_unit *unit, const char *file_number);
// Exports "aicsim.run.BUILD.SYMBOL", which takes the packed arguments, and the entry as "aicsim.entry.BUILD.SYMBOL".
void entries_export(const ir_unit *unit, const char *build, LLVMValueRef variables_image);
uint64_t entries_argument_bytes(const ir_unit *unit, LLVMValueRef function);

// host_accesses.c
// Calls aicsim_host_access before whatever may touch memory from aclrtMallocHost.
void host_accesses_announce(const ir_unit *unit);

// remarks.c
void remarks_print(const cJSON *description);
// Prints a compile error in place of the object's description, and exits.
_Noreturn void remarks_refuse(LLVMValueRef instruction, const char *text);
// Has "calls_other_file", and "imports": for each symbol that another file must define, the error to show if none does.
cJSON *remarks_on_imports(const ir_unit *unit);

// prune.c
// Drops all that no entry reaches, host code above all.
void prune_to_entries(const ir_unit *unit);
// Those of our own headers, which take long to follow through the optimiser. A debugger still shows the user's.
void prune_debug_variables(const ir_unit *unit);

// needs.c
void needs_prepare(const ir_unit *unit);
// Describes the entries, with what each reaches that tells its kind of core.
cJSON *needs_describe(const ir_unit *unit);
void needs_drop_marks(const ir_unit *unit);

// on_chip.c
void on_chip_place_arrays(const ir_unit *unit);
void on_chip_check_lengths(const ir_unit *unit);

// variables.c
void variables_read_block_numbers(const ir_unit *unit);
// Tells the shim of the variables that cores share.
void variables_list_shared(const ir_unit *unit);
// Gives each block its own __BLOCK_LOCAL__ variables. Returns their initial contents, or NULL if there are none.
LLVMValueRef variables_localise(const ir_unit *unit);

// divisions.c
#define DIVISOR_FUNCTION "aicsim_divisor"
void divisions_guard(const ir_unit *unit);

// integers.c
// Before the optimiser, which turns narrowings into masks. It changes the count of scalar work.
void integers_watch(const ir_unit *unit);

// copies.c
void copies_skip_padding(const ir_unit *unit);

// unset.c
void unset_fill_variables(const ir_unit *unit);
void unset_drop_fillings(const ir_unit *unit);

// locals.c
void locals_mark(const ir_unit *unit);
// The bytes of a local variable that count against the card's stack: 0 unless it is the user's.
uint64_t locals_own_bytes(LLVMValueRef variable);
char *locals_name(LLVMValueRef variable);
void locals_guard_arrays(const ir_unit *unit);

// restrictions.c
void restrictions_prepare(const ir_unit *unit);
void restrictions_judge(const ir_unit *unit);

// stack.c
typedef struct {
    uint64_t bytes;
    LLVMValueRef largest;     // of the variables that make them up
    LLVMMetadataRef location; // of its declaration, as if inlined into the function
} stack_use;
stack_use stack_deepest(LLVMValueRef function);
// The same place, as if its function had been inlined at `call`.
LLVMMetadataRef stack_location_under(LLVMMetadataRef location, LLVMMetadataRef call);

// polls.c
// Also exports "aicsim.polls" if the build may poll.
void polls_mark(const ir_unit *unit);

// calls.c
void calls_pack_arguments(const ir_unit *unit);

// counts.c
void counts_insert(const ir_unit *unit);

// references.c
// How many bytes from the parameter on lie within one local variable, in every call. `known` starts empty, owns its
// values, and holds while no call changes.
uint64_t references_local_bytes(const ir_unit *unit, LLVMValueRef parameter, GHashTable *known);

// accesses.c
// Before the optimiser takes them for impossible and drops them.
void accesses_check_constant_overruns(const ir_unit *unit);
void accesses_announce(const ir_unit *unit);
// Keeps the engine told of the calls that led to the running function.
void accesses_track_calls(const ir_unit *unit);

// shortcuts.c
void shortcuts_insert(const ir_unit *unit);
