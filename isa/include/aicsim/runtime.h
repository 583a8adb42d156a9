// The seam between a compiled kernel and the engine. Kernels do not include it: the shim linked into each one does.
// Every `pc` is the return address of the kernel's call into the shim.
#ifndef AICSIM_RUNTIME_H
#define AICSIM_RUNTIME_H

#include "aicsim/scalar_work.h"
#include "aicsim/slot_steps.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Each core's stack. The shim lets accesses this close above its own frame pass without a word to the engine.
#define AICSIM_STACK_BYTES (1 << 20)

// What the vendor builds a kernel with.
#define AICSIM_CARD_STACK_BYTES (32 << 10)

// The room that an argument takes among the packed arguments of an entry.
#define AICSIM_ARGUMENT_BYTES(size_bytes) (((size_bytes) + 7) / 8 * 8)

// A loop is long once it has taken this many branches with no instruction between them.
#define AICSIM_LONG_LOOP_BRANCHES 32

// A local array lies between two margins of this size, where nothing else does.
#define AICSIM_ARRAY_MARGIN_BYTES 256

typedef struct {
    uintptr_t start;
    uint64_t size_bytes;
} aicsim_stack_span;

typedef struct aicsim_local_array {
    const struct aicsim_local_array *earlier;
    const void *start;
    uint64_t size_bytes;
    const char *name;
    aicsim_stack_span guarded_earlier;
} aicsim_local_array;

// What compiled code keeps for each core. It starts as zeros.
typedef struct {
    uint64_t operations[AICSIM_OPERATION_COUNT]; // brought up to date before each call; the engine clears them
    uint64_t noted_branches;                     // of those, at the latest `note_loop`
    void *variables;                             // the block's __BLOCK_LOCAL__ ones
    const aicsim_local_array *arrays;            // the latest of those that are alive
    aicsim_stack_span guarded;                   // holds all of them, with their margins
    int poll_depth;                              // above 0 while loads decide whether the core goes on waiting
} aicsim_core_state;

// A static or global variable: one that can be written, or a table of constants that is qualified __gm__.
#define AICSIM_GM_CONSTANTS_SECTION ".rodata.aicsim_gm"
typedef struct {
    const void *start;
    uint64_t size_bytes;
    const char *name;
    uint64_t is_gm_constant;
} aicsim_variable;

// The bits of `how`, in an access.
enum {
    AICSIM_ACCESS_ALIGNMENT = 0xf, // in bytes: that of the C type, or 1 for a run of bytes
    AICSIM_ACCESS_WRITES = 0x10,
    AICSIM_ACCESS_MAY_BE_OFFSET = 0x20, // a pointer near null is then the start of UB
};

typedef enum {
    AICSIM_PROBLEM_RECURSION,
    AICSIM_PROBLEM_VIRTUAL,
    AICSIM_PROBLEM_HEAP,
    AICSIM_PROBLEM_FILES,
    AICSIM_PROBLEM_STACK,
    AICSIM_PROBLEM_DOUBLE,
    AICSIM_PROBLEM_LIBM,
    AICSIM_PROBLEM_ZERO_DIVISOR,
    AICSIM_PROBLEM_READ_OUTSIDE,
    AICSIM_PROBLEM_WRITE_OUTSIDE,
} aicsim_problem;

typedef struct {
    aicsim_problem problem;
    const char *name;             // of the function or the variable
    uint64_t size_bytes;          // of the stack or the variable
    int64_t begin_byte, end_byte; // of an access outside the variable
} aicsim_problem_report;

typedef enum {
    AICSIM_BUILTIN_BLOCK_IDX,
    AICSIM_BUILTIN_BLOCK_NUM,
    AICSIM_BUILTIN_IS_CUBE_CORE,
    AICSIM_BUILTIN_DYNAMIC_UB_BYTES,
    AICSIM_BUILTIN_VECTOR_CORES,
} aicsim_builtin;

typedef enum { AICSIM_WARNING, AICSIM_ERROR, AICSIM_FATAL } aicsim_severity;

// See aicsim/report.h.
typedef struct {
    aicsim_severity severity;
    const char *kind, *rule, *message, *fix;
} aicsim_finding;

typedef struct {
    const uint8_t *data; // NULL if there are none, or their memory is the other kind of core's
    uint64_t address;
    const char *memory_name, *type_name;
    unsigned element_bytes;
} aicsim_elements;

typedef struct {
    // There is an argument for each parameter of the form, and it may change them. Returns the bits of the call's
    // value.
    uint64_t (*call)(const void *pc, uint32_t code, uint64_t *arguments, int argument_count);
    uint64_t (*builtin)(aicsim_builtin which);
    // A qualified array, placed once for each `declaration` (any unique address) and block. `memory` is an isa_memory.
    void *(*array)(const void *pc, const void *declaration, int memory, const char *name, uint64_t size_bytes);
    // The tensor API gives no name: that comes from the source.
    void *(*buffer)(const void *pc, int memory, const char *name, uint64_t offset_bytes, uint64_t size_bytes);
    void (*scalar_cycles)(const void *pc, uint32_t cycles);
    // Called before a plain C access happens. Returns the address to make it at.
    void *(*access)(const void *pc, void *address, size_t size_bytes, unsigned how);
    void (*enter_function)(const void *caller_pc);
    void (*leave_function)(void);
    void (*print)(const char *text);
    // A failed assertion or a trap. Does not return.
    void (*trap)(const void *pc, const char *message);
    void (*report)(const void *pc, const aicsim_finding *found);
    // Drains the pipes and shows `count` elements of an isa_type, for asc_dump.
    aicsim_elements (*inspect)(const void *pc, int type, uint64_t pointer, uint32_t count);
    void (*note_slot)(const void *pc, aicsim_slot_step step, uint64_t pointer, bool is_vendor_call);
    void (*note_misuse)(const void *pc, aicsim_queue_misuse misuse, uint64_t pointer);
    void (*set_l2_bypass)(const void *gm_pointer, bool bypasses);
    aicsim_core_state *(*core)(void);
    // As `access`, for a variable that all cores share.
    void (*access_shared)(const void *pc, const char *name, const void *address, size_t size_bytes, int is_write);
    // It does not return after an access outside a variable.
    void (*report_problem)(const void *pc, const aicsim_problem_report *found);
    // In a long loop, whenever the count of branches has doubled.
    void (*note_loop)(const void *pc);
    void (*begin_vendor_code)(void);
    void (*end_vendor_code)(void);
    void (*vendor_step)(const void *pc, aicsim_step step);
    // See aicsim/messages.h.
    void (*post)(const void *pc, const void *body, uint32_t size_bytes);
    int (*receive)(const void *pc, int sub_block, void *body);
    void (*reply)(const void *pc, int pipe, int sub_block, int channel);
    void (*await_reply)(const void *pc, int channel);
    uint32_t (*site)(const void *pc);
    uint32_t (*act_for)(uint32_t site);
    const char *(*judge_tiling)(const void *given, const void *used, const void *config);
} aicsim_runtime;

#endif
