// Compiles a kernel with the host compiler into a cached shared object, and loads it.
#pragma once

#include "aicsim/launch.h"
#include "aicsim/runtime.h"
#include "isa/machine.h"
#include "sim/diagnostics/sites.h"

typedef struct {
    const char *path;           // .c, or .asc and .cpp for C++ spelling
    const char *base_folder;    // file names in findings are relative to it
    const char *const *defines; // "NAME=VALUE", ending with NULL
} kernel_source;

typedef struct {
    const char *name;
    bool is_pointer;
    isa_type type; // of a scalar, or of what a pointer points to (ISA_VOID for anything else)
} kernel_parameter;

typedef struct {
    const char *name;
    int cube_ratio, vector_ratio; // __vector__ is (0, 1) and __cube__ (1, 0)
    bool mixed;
    const kernel_parameter *parameters;
    int parameter_count;
    void *function;
} kernel_entry;

typedef struct kernel_module kernel_module;

// A compile error gives the compiler's message, with the user's own files and lines.
// Each load has static variables of its own.
kernel_module *kernel_load(const kernel_source *source, const aicsim_runtime *runtime, char **error);
void kernel_unload(kernel_module *module);

// With no name, the only entry. The error lists the entries that there are.
const kernel_entry *kernel_find_entry(kernel_module *module, const char *name, char **error);
const char *kernel_compiler(const kernel_module *module); // "gcc 12.2.0"
// A site_resolver whose context is the module. It appends nothing for an address outside the module.
void kernel_resolve_pc(void *context, const void *pc, GArray *frames);
// Safe in a signal handler.
bool kernel_contains_pc(const kernel_module *module, const void *pc);

// One word for each parameter: an address, or a scalar's bits in the parameter's type. It may never return, so it
// allocates nothing on the heap.
void kernel_invoke(const kernel_entry *entry, const uint64_t *arguments);

// A whole program, in C++ whatever its name. None of its code has run, and its runtime is empty.
kernel_module *program_load(const kernel_source *source, char **error);
void *kernel_symbol(const kernel_module *module, const char *name);
// An entry of that kind whose code is `function`, which takes one pointer. It lasts until the next call.
const kernel_entry *program_launched_entry(kernel_module *module, const aicsim_entry *declared, void *function);
bool kernel_check_ratio(const aicsim_entry *declared, char **error);

// Compiles plain host C (a host step) into the same cache and opens it with dlopen. It can include the public headers
// and "lib/..." of the bundled kernels. It may call libm, and OpenBLAS, which is loaded at its first call.
// Each load has static variables of its own. The caller closes it with dlclose.
void *host_code_load(const kernel_source *source, char **error);
