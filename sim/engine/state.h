// The engine's insides, shared by its files.
#pragma once

#include "sim/engine/decodings.h"
#include "sim/engine/engine.h"
#include "sim/engine/fiber.h"
#include "sim/values/executor.h"

#include <signal.h>

enum { CROSS_MODE_COUNT = ISA_CROSS_CUBE_VECTOR + 1 };

// Where an instruction stands in the source and in its core's stream.
typedef struct {
    const isa_form *form;
    uint32_t site;
    isa_pipe pipe;
    uint64_t sequence;
} instruction_mark;

typedef struct {
    uint64_t sets, waits; // that took effect in this block
    instruction_mark last_set;
} event_flag;

typedef struct {
    uint64_t arrivals[CROSS_MODE_COUNT];
    uint64_t rounds[CROSS_MODE_COUNT]; // of those arrivals, how many the rest of their group has joined
    uint64_t raised, taken;            // this core's counter is the difference
    instruction_mark last_arrival;
    int last_raiser; // the core whose arrival, `raised_by`, raised the counter last
    instruction_mark raised_by;
    isa_cross_mode last_mode;
} cross_flag;

typedef struct {
    isa_instruction instruction;
    uint64_t sequence;
} held_instruction;

// What waits behind an unmatched wait or unit flag. Nearly always empty.
typedef struct {
    held_instruction *items; // a ring of `queue_depth`
    int first, count;
    instruction_mark last; // the last that took effect
} pipe_queue;

typedef struct {
    const void *declaration; // NULL for aicsim_buffer
    int region;
    uint64_t pointer;
} placed_buffer;

typedef struct {
    uint32_t turned_by; // the number of the hand-over that last raised or lowered it
    bool is_up;
} unit_flag;

typedef struct {
    uint32_t issued, done; // of its hand-overs
    uint32_t awaited;      // the latest of the other pipe's that it has waited for
} unit_pipe;

// What some unit flags say to an instruction that needs them.
typedef struct {
    bool is_ready;
    uint32_t awaited; // the latest hand-over among those that made them so
} flag_survey;

// Every step along K asks about the same flags. The answer holds until any flag changes.
typedef struct {
    uint64_t first_byte, run_bytes; // 0 bytes: there is none
    bool needs_up;
    flag_survey answer;
} latest_survey;

typedef struct auto_sync auto_sync;

typedef struct {
    uint64_t begin, end; // as addresses of operands
    int32_t region;
} memory_reach;

typedef struct {
    memory_reach copied_from, copied_to; // of the latest copy from GM
    bool has_seen_copy;
    memory_reach watched;
    GHashTable *seen; // for each 32 bytes of GM, the signal that it saw there last
    instruction_mark last_try;
    uint64_t tries, changes; // the tries since the launch had made that many changes
    bool is_endless;
} core_poll;

typedef struct {
    GHashTable *signals; // for each 32 bytes of GM, the latest signal there
    uint32_t signal_count;
    uint64_t store_count;
} poll_table;
// What last happened to a buffer that is a slot of a queue.
typedef struct {
    aicsim_slot_step step; // 0 for any other buffer
    uint32_t site;
    uint64_t sequence;
    isa_pipe filled_by;
} slot_history;

typedef struct {
    uint32_t loop_site; // of the long loop that has run since the latest instruction, or SITE_NONE
    int vendor_depth;
    uint64_t set_aside[AICSIM_OPERATION_COUNT]; // in the vendor's code: the kernel's own operations from before it
    isa_instruction record;                     // of work that is an instruction of its own
} scalar_work;

enum { KEPT_CALLERS = 16 };

typedef enum { CORE_RUNNING, CORE_CROSS_WAITING, CORE_STUCK, CORE_DONE } core_state;

typedef struct {
    isa_call call; // first, so that a decoder's callbacks find the core
    engine *launch;
    int position;
    isa_core_id id;
    fiber *thread;
    const char *stack_top;
    core_state state;
    volatile sig_atomic_t in_kernel; // the kernel's own code is running, not ours
    uint32_t frame_site;             // the calls that led to the running function
    uint32_t frame_depth;
    uint32_t caller_sites[KEPT_CALLERS]; // the `frame_site` at each lower depth
    uint32_t block;
    uint64_t issued, batch_start, batch_end;
    isa_registers registers;
    uint64_t context;    // a digest of its kind, its registers and its buffers: see decodings.h
    bool has_complained; // the decoder of the current call has
    aicsim_core_state kernel;
    scalar_work scalar;
    isa_instruction current; // being decoded, or holding the scalar unit. Its `site` is always the latest call's

    uint8_t *memory[ISA_MEMORY_COUNT]; // made on first use
    uint64_t array_end_bytes[ISA_MEMORY_COUNT];
    GArray *buffers;       // placed_buffer, of this block
    slot_history *slots;   // for each window; NULL until a queue is used
    isa_memory overfilled; // ISA_GM if everything fits
    GArray *windows;       // int: the UB windows that its scalar code has used
    uint8_t *skipped_ub;   // without values: for each block of UB, whether a pipe wrote it

    pipe_queue queues[ISA_PIPE_COUNT];
    int held_count;
    event_flag flags[ISA_PIPE_COUNT][ISA_PIPE_COUNT][ISA_EVENT_IDS];
    cross_flag cross[ISA_CROSS_COUNTERS];
    unit_flag *unit_flags; // one for each 512 bytes of L0C
    unit_pipe cube_handovers, fixpipe_handovers;
    instruction_mark last_unit_flag;
    latest_survey surveyed;
    auto_sync *inserter; // NULL until a tensor call needs it
    core_poll poll;
    GQueue messages; // that a cube core has not received yet
} core;

typedef struct {
    gm_allocation *allocation;
    uint8_t *reached;                              // for each page: 1 once read, 2 once written
    uint64_t skipped_begin_byte, skipped_end_byte; // without values: round all that pipes wrote
} tensor_state;

enum { MAX_WINDOWS = 1024, KNOWN_PAGE_COUNT = 64 };

typedef struct {
    uint8_t *claim;
    uint64_t base;
    int ub_file;
    uint8_t *arena; // holds every memory but UB, in the order of first use
    uint64_t arena_used_bytes;
    GHashTable *region_by_key;
    GHashTable *name_by_site; // of the buffers that are named after a variable
    const core *mapped_for[MAX_WINDOWS];
} local_space;

typedef enum { LIMIT_NONE, LIMIT_TIMEOUT, LIMIT_SILENT, LIMIT_NO_HEADWAY } time_limit;

typedef struct {
    uint64_t headway; // grows when a block ends or a new page of GM is reached
    uint64_t seen_headway, seen_instructions, instructions_at_headway;
    double headway_s, issue_s; // the thread's processor time when each last grew
    int64_t next_poll_us;
    uint64_t output_bytes, written_output_bytes;
    volatile sig_atomic_t passed; // time_limit
    int signal_number;
    const void *signal_pc, *signal_address;
} watchdog;

typedef struct {
    const isa_form *form;
    int gm_argument;  // the position of its pointer into GM, or -1
    bool may_be_kept; // among the decodings
} table_row;

struct engine {
    engine_setup setup;
    table_row *rows; // each is filled in at its first call
    decoding_cache decodings;
    core *cores;
    tensor_state *tensors;
    local_space local;
    value_executor *executor; // NULL without values
    isa_footprint *footprint, *held_footprint;
    uint64_t instructions;
    uint64_t used_bytes[ISA_MEMORY_COUNT];
    uintptr_t known_pages[KNOWN_PAGE_COUNT]; // of the kernel's own static data
    GHashTable *shared_variables;            // by address: those of that data which cores have written
    bool stopped, needs_values;
    watchdog watch;
    poll_table polls;
};

extern _Thread_local core *running_core __attribute__((tls_model("initial-exec")));

static inline const region *region_at(const engine *launch, int position)
{
    return &launch->setup.regions->items[position];
}

static inline const isa_memory_rules *rules_of(const engine *launch, isa_memory memory)
{
    return &launch->setup.topology->architecture->memories[memory];
}

static inline int whole_memory_region(const engine *launch, isa_memory memory)
{
    return launch->setup.regions->tensor_count + (int)memory - ISA_UB;
}

static inline uint64_t device_address(const gm_allocation *allocation, uint64_t pointer)
{
    return allocation->region.address + (pointer - (uintptr_t)allocation->data);
}

static inline instruction_mark mark_of(const isa_instruction *instruction, uint64_t sequence)
{
    return (instruction_mark){instruction->form, instruction->site, instruction->pipe, sequence};
}

// Whether the behaviour of an ISA_DATA instruction runs.
static inline bool computes_values(const core *self, uint64_t sequence)
{
    const engine_hooks *hooks = &self->launch->setup.hooks;
    return self->launch->executor &&
           (!hooks->wants_values || hooks->wants_values(hooks->context, self->position, sequence));
}

// launch.c
// Lets the other cores run.
void core_pause(core *self);
// Ends this core's part: the others go on, and the deadlock is reported when they can go no further.
_Noreturn void core_stick(core *self);
_Noreturn void launch_stop(core *self);
_Noreturn void launch_stop_for_values(core *self);

// pipes.c
// Checks the bounds of an instruction, hands it to the clock, and makes it take effect as soon as its pipe may.
void pipes_issue(core *self, isa_instruction *instruction);
// What an instruction touches, written into `footprint`. NULL if it is of a kind that touches no memory.
isa_footprint *pipes_footprint(const isa_instruction *instruction, isa_footprint *footprint);
// As `pipes_issue`, for an instruction whose bounds have been checked.
void pipes_issue_checked(core *self, isa_instruction *instruction, isa_footprint *footprint);
// For scalar work, which waits for nothing and changes nothing.
void pipes_issue_work(core *self, isa_instruction *work);
void pipes_end_block(core *self);

// auto_sync.c
// Issues the syncs that the vendor's compiler would put ahead of this instruction of a vector core.
void auto_sync_before(core *self, isa_instruction *instruction, const isa_footprint *footprint);
void auto_sync_destroy(auto_sync *inserter);

// unit_flags.c
// Numbers the instruction, and finds the hand-over that it waits for as far as that is known when it is issued.
void unit_flags_pair(core *self, isa_instruction *instruction, const isa_footprint *footprint);
bool unit_flags_allow(core *self, const isa_instruction *instruction, const isa_footprint *footprint);
void unit_flags_update(core *self, isa_instruction *instruction, const isa_footprint *footprint);
void unit_flags_clear(core *self);
void unit_flags_end_block(core *self);

// cross_core.c
// Ends the launch if it lacks the cores of the arrival's mode.
void cross_route(core *self, isa_instruction *arrival);
// A card starts a block only when all the cores that it needs are free.
void cross_await_block(core *self);
void cross_arrive(core *self, const isa_instruction *instruction, uint64_t sequence);
void cross_wait(core *self, const isa_instruction *instruction);
void cross_report_leftovers(engine *launch);

// messages.c: the calls of aicsim/messages.h.
void messages_post(core *self, uint32_t site, const void *body, uint32_t size_bytes);
int messages_receive(core *self, uint32_t site, int sub_block, void *body);
void messages_reply(core *self, uint32_t site, isa_pipe pipe, int sub_block, int channel);
void messages_await_reply(core *self, uint32_t site, int channel);

// polls.c
// For every access to memory in a kernel that may poll: before it is issued, and for a signal when it takes effect.
void polls_watch(core *self, isa_instruction *instruction, const isa_footprint *footprint);
void polls_publish(core *self, const isa_instruction *store, const isa_footprint *footprint);
// Before a load that decides whether a loop goes on. It may let other cores run.
void polls_look(core *self, const isa_instruction *load);
void polls_begin_block(core *self);

// deadlock.c
void deadlock_report(engine *launch);

// local_memory.c
bool local_open(engine *launch, char **error);
void local_close(engine *launch);
uint8_t *local_bytes(core *self, isa_memory memory);
uint64_t local_pointer(const engine *launch, int position, uint64_t address);
// False if it is no on-chip pointer. `*position` is the region's, or -1 for a plain offset.
bool local_split(const engine *launch, uint64_t pointer, int *position, int64_t *address);
// Puts this core's UB behind a region's pointers, and behind all that it has used.
void local_expose(core *self, int position);
void local_expose_again(core *self);

// buffers.c
void buffers_open(engine *launch);
void buffers_close(engine *launch);
uint64_t buffers_place_array(core *self, uint32_t site, const void *declaration, isa_memory memory, const char *name,
                             uint64_t size_bytes);
uint64_t buffers_name(core *self, uint32_t site, isa_memory memory, const char *name, uint64_t offset_bytes,
                      uint64_t size_bytes);
// Warns, and returns true, if an operand that is no array lies where one was placed.
bool buffers_warn_of_arrays(core *self, const isa_instruction *instruction, const isa_operand *operand);
_Noreturn void buffers_report_capacity(core *self);

// slots.c
void slots_note_step(core *self, uint32_t site, aicsim_slot_step step, uint64_t pointer, bool is_vendor_call);
void slots_report_misuse(core *self, uint32_t site, aicsim_queue_misuse misuse, uint64_t pointer);
// On a core that has used a queue: warns of an operand in a slot that is free or in its queue.
void slots_check_use(core *self, const isa_instruction *instruction);
void slots_forget(core *self, int position);

// operands.c
bool operands_resolve(isa_call *call, uint64_t pointer, isa_memory memory, isa_operand *operand);
// False after a finding. Most findings end the launch, and then it does not return.
bool operands_check(core *self, isa_instruction *instruction, uint64_t sequence, const isa_footprint *footprint);
// For an instruction that has passed `operands_check` with another address in GM.
void operands_check_gm(core *self, const isa_instruction *instruction, const isa_footprint *footprint);
// Gives the pages of GM under a footprint their initial contents, if they lack them.
void operands_fill_pages(core *self, const isa_instruction *instruction, const isa_footprint *footprint);
// Sets their `data`.
void operands_bind(core *self, isa_instruction *instruction);

// dump.c
aicsim_elements dump_inspect(core *self, uint32_t site, isa_type type, uint64_t pointer, uint32_t count);

// scalar_access.c
// Moves the bytes of the current call, which is a scalar load or store that has been issued.
void scalar_run_access(core *self);
void scalar_access(core *self, const void *pc, const void *address, size_t size_bytes, bool is_write,
                   size_t alignment_bytes);
void scalar_note_skipped(core *self, const isa_instruction *instruction, const isa_footprint *footprint);

// scalar_work.c
void scalar_work_declare(core *self, uint32_t site, uint32_t cycles);
// A step of Matmul costs only within the vendor's code, and any other step only outside it.
void scalar_work_note_step(core *self, uint32_t site, aicsim_step step);
void scalar_work_note_loop(core *self, uint32_t site);
void scalar_work_end_loop(core *self);
void scalar_work_begin_vendor_code(core *self);
void scalar_work_end_vendor_code(core *self);
// Moves as many of the operations as fit into the instruction's counts.
void scalar_work_take_most(uint64_t *owed, isa_lead *lead);

// faults.c
finding_location locate(const core *self, instruction_mark mark, const char *what);
finding_location locate_current(const core *self, const char *what);
// As the kernel's author wrote it.
const char *instruction_name(const core *self, const isa_instruction *instruction);
// Takes the finding's text from the format.
void report(engine *launch, finding found, const char *format, ...) G_GNUC_PRINTF(3, 4);
// The same, as an error that ends the launch.
_Noreturn void report_and_stop(core *self, finding found, const char *format, ...) G_GNUC_PRINTF(3, 4);
void complain(isa_call *call, isa_problem problem, bool is_error, const char *message);

// watchdog.c
void watchdog_start(engine *launch);
void watchdog_note_transfer(engine *launch, int tensor, uint64_t offset_bytes, uint64_t written_bytes);
// Between batches.
void watchdog_poll(engine *launch, int position);
// After a core was cut short by a signal or a limit.
void watchdog_report(core *self);
