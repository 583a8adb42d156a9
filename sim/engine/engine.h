// One launch: it runs the kernel on every core, turns calls into instructions and makes them take effect.
// It reports what stops or hangs a card whatever the checker does: bounds, capacity, operand rules, flags, deadlocks,
// crashes and endless loops. It knows nothing of time.
#pragma once

#include "aicsim/runtime.h"
#include "isa/table.h"
#include "sim/diagnostics/findings.h"
#include "sim/engine/global_memory.h"

typedef struct {
    void *context;
    void (*invoke_kernel)(void *context);
    bool (*is_kernel_code)(void *context, const void *pc); // safe in a signal handler
    void (*begin_block)(void *context, int core, uint32_t block);
    // Every instruction, in program order.
    void (*issue)(void *context, int core, const isa_instruction *instruction, const isa_footprint *footprint);
    // As checker_defer and checker_execute. With `begin_block`, they may be NULL.
    void (*defer)(void *context, int core, uint64_t sequence, const isa_instruction *instruction);
    void (*execute)(void *context, int core, uint64_t sequence, const isa_instruction *instruction,
                    const isa_footprint *footprint, const isa_registers *registers);
    double (*core_time_us)(void *context, int core);
    const char *(*judge_tiling)(void *context, const void *given, const void *used, const void *config);
    void (*print)(void *context, const char *text);
    void (*progress)(void *context, int core, uint64_t instructions, double done);
    // May be NULL. False if the values of this ISA_DATA instruction are not wanted: it then changes no byte.
    bool (*wants_values)(void *context, int core, uint64_t sequence);
    // For mutation tests; may be NULL. True if this flag call or barrier is to do nothing.
    bool (*drops_sync)(void *context, int core, const isa_instruction *instruction);
} engine_hooks;

typedef struct {
    const isa_topology *topology;
    uint64_t memory_bytes[ISA_MEMORY_COUNT];
    uint64_t dynamic_ub_bytes;
    bool keeps_inf_nan;
    bool inserts_syncs; // as the vendor's compiler does for the tensor API
    bool reads_status;  // the kernel can read the status register, so its bits are worked out
    bool may_poll;      // the kernel has a loop that waits for a value in memory
    int queue_depth;    // instructions that a pipe holds before the scalar unit stalls
    global_memory *memory;
    region_table *regions; // empty; the engine fills it, and the caller frees `items`
    GStringChunk *names;   // keeps the regions' names
    site_table *sites;
    finding_list *findings;
    bool computes_values;
    int threads;
    double timeout_s;    // 0 for none, and then a kernel that gets nowhere is stopped
    int64_t start_us;    // on the monotonic clock: when the timeout began
    bool keeps_timeline; // so that an endless loop must be stopped before it fills the host's memory
    engine_hooks hooks;
} engine_setup;

typedef struct engine engine;

// What kernel_load needs.
extern const aicsim_runtime engine_runtime;

// The cores of a launch, which the caller frees. False if the chip cannot hold it.
bool engine_place_blocks(isa_topology *topology, int cube_cores, int vector_cores, char **error);

engine *engine_create(const engine_setup *setup, char **error);
void engine_destroy(engine *launch);

typedef enum { ENGINE_PAUSED, ENGINE_CORE_DONE, ENGINE_STOPPED } engine_step;

// Runs a core for a batch of instructions, or up to a cross-core wait that holds it.
engine_step engine_run_core(engine *launch, int position);

typedef enum {
    ENGINE_FINISHED,
    ENGINE_FAULTED,
    ENGINE_NEEDS_VALUES, // it computes none, and the scalar code read one
} engine_outcome;

// When no core can go on. Completes the values, and reports deadlocks and flags left set.
engine_outcome engine_finish(engine *launch);
uint64_t engine_instruction_count(const engine *launch);
uint64_t engine_used_bytes(const engine *launch, isa_memory memory);
// Waits for the arithmetic that the core has issued. NULL without values.
const isa_vector_results *engine_vector_results(engine *launch, int position);

// Where the thread was when the signal came.
const char *engine_signal_pc(const void *signal_context);
// True if a launch is running on this thread. It does not return if the signal ends that launch.
bool engine_handle_signal(int signal_number, const void *signal_info, const void *signal_context);
