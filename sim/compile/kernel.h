// Compiles a kernel into a cached shared object, and loads it.
#pragma once

#include "aicsim/runtime.h"
#include "isa/architecture.h"
#include "sim/diagnostics/sites.h"

// Each list ends with NULL. All but the path may be NULL.
typedef struct {
    const char *path;                     // .c is C, and anything else C++
    const char *base_folder;              // file names in findings are relative to it
    const char *const *defines;           // "NAME=VALUE". The source may not define them again
    const char *const *include_folders;   // a header there is a library's, unless the folder holds the kernel too
    const char *entry;                    // if it is like "scale<float>", that instance is made
    const char *prelude;                  // text that the compiler reads before each file
    const char *const *more_paths;        // the other files of a program or a host step
    int own_folder_count;                 // so many of the first include folders are no library's
    const isa_architecture *architecture; // the chip's; NULL only for a host step
    bool runs_long;                       // so faster code is worth a slower compile. It changes no result
} kernel_source;

typedef struct {
    const char *name;
    bool is_pointer, is_struct;
    isa_type type;       // of a scalar, or of what a pointer points to (ISA_VOID for anything else)
    uint64_t size_bytes; // of the parameter itself
} kernel_parameter;

typedef struct {
    const char *name;
    int cube_ratio, vector_ratio; // __vector__ is (0, 1) and __cube__ (1, 0)
    bool mixed;
    bool reads_status; // it can reach asc_get_status
    const kernel_parameter *parameters;
    int parameter_count;
} kernel_entry;

typedef struct kernel_module kernel_module;

// A compile error gives the compiler's message, with the user's own files and lines.
// Each load has static variables of its own.
kernel_module *kernel_load(const kernel_source *source, const aicsim_runtime *runtime, char **error);
void kernel_unload(kernel_module *module);
// For a thread that runs one case many times. While this is on, the thread keeps its last few builds in memory, and
// loads them without a look at their files. So the caller has to notice an edit of those itself.
void kernel_keep_builds(bool keeps);

// With no name, the only entry. The error lists the entries that there are.
const kernel_entry *kernel_find_entry(kernel_module *module, const char *name, char **error);
const char *kernel_compiler(const kernel_module *module); // "clang 19.1.7"
// Every file that the build read, and those that it would have read if they existed.
const GPtrArray *kernel_files_read(const kernel_module *module);
// Changes when the compiler, its search path or our way of compiling does. It starts no process. The caller frees it.
char *kernel_compiler_identity(void);
// Its static and global variables.
const aicsim_variable *kernel_variables(const kernel_module *module, size_t *count);
// A site_resolver whose context is the module. It appends nothing for an address outside the module.
void kernel_resolve_pc(void *context, const void *pc, GArray *frames);
// Whether it has a loop that waits for a value in memory.
bool kernel_may_poll(const kernel_module *module);
// Safe in a signal handler.
bool kernel_contains_pc(const kernel_module *module, const void *pc);

// One word for each parameter: an address, a scalar's bits in the parameter's type, or the address of a struct's bytes.
// It may never return, so it allocates nothing on the heap.
void kernel_invoke(const kernel_entry *entry, const uint64_t *arguments);

// A whole program, in C++ whatever its name. None of its code has run, and its runtime is empty.
kernel_module *program_load(const kernel_source *source, char **error);
void *kernel_symbol(const kernel_module *module, const char *name);
// The entry that a launch names. Its one parameter is a struct of all the arguments, as the host code packed them.
const kernel_entry *program_launched_entry(kernel_module *module, const char *symbol, char **error);

// Compiles a host step into the same cache and opens it with dlopen. It can include the public headers and "lib/..."
// of the bundled kernels, and call libm and cblas_dgemm. Each load has static variables of its own. The caller closes
// it with dlclose. `files_read`, if not NULL, gains copies of what kernel_files_read would give.
void *host_code_load(const kernel_source *source, GPtrArray *files_read, char **error);
