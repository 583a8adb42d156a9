// The seam between a compiled kernel and the engine. Kernels do not include it: the shim linked into each one does.
// Every `pc` is the return address of the kernel's call into the shim.
#ifndef AICSIM_RUNTIME_H
#define AICSIM_RUNTIME_H

#include "aicsim/slot_steps.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Each core's stack. The shim lets accesses this close above its own frame pass without a word to the engine.
#define AICSIM_STACK_BYTES (1 << 20)

typedef enum {
    AICSIM_BUILTIN_BLOCK_IDX,
    AICSIM_BUILTIN_BLOCK_NUM,
    AICSIM_BUILTIN_IS_CUBE_CORE,
    AICSIM_BUILTIN_DYNAMIC_UB_BYTES,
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
    // `arguments` holds one uint64_t for each parameter of the form. Returns the bits of the call's value.
    uint64_t (*call)(const void *pc, uint32_t code, va_list arguments);
    uint64_t (*builtin)(aicsim_builtin which);
    // A qualified array, placed once for each `declaration` (any unique address) and block. `memory` is an isa_memory.
    void *(*array)(const void *pc, const void *declaration, int memory, const char *name, uint64_t size_bytes);
    // The tensor API gives no name: that comes from the source.
    void *(*buffer)(const void *pc, int memory, const char *name, uint64_t offset_bytes, uint64_t size_bytes);
    void (*scalar_cycles)(const void *pc, uint32_t cycles);
    // Called before a plain C access happens. The alignment is that of the C type, or 1 for a run of bytes.
    void (*access)(const void *pc, const void *address, size_t size_bytes, int is_write, size_t alignment_bytes);
    void (*enter_function)(const void *caller_pc);
    void (*leave_function)(void);
    void (*print)(const char *text);
    // A failed assertion or a trap. Does not return.
    void (*trap)(const void *pc, const char *message);
    void (*report)(const void *pc, const aicsim_finding *found);
    // Drains the pipes and shows `count` elements of an isa_type, for asc_dump.
    aicsim_elements (*inspect)(const void *pc, int type, uint64_t pointer, uint32_t count);
    void (*note_slot)(const void *pc, aicsim_slot_step step, uint64_t pointer, bool is_timed);
    void (*note_misuse)(const void *pc, aicsim_queue_misuse misuse, uint64_t pointer);
    void (*set_l2_bypass)(const void *gm_pointer, bool bypasses);
} aicsim_runtime;

#endif
