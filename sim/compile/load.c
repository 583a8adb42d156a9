#include "sim/base/error.h"
#include "sim/base/json.h"
#include "sim/compile/module.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <unistd.h>

// Each load is a copy in memory, so it has static variables of its own and nothing in the cache can change under it.
static void *open_copy(const built_code *built, int *file, char **error)
{
    *file = built_code_copy(built);
    if (*file < 0) {
        fail(error, "cannot load %s: %s", built->path, g_strerror(errno));
        return NULL;
    }
    // dlopen knows objects by name, and an earlier one may have come through a descriptor of the same number.
    // A debugger opens that name too, and to it /proc/self is the debugger.
    g_autofree char *process = g_file_read_link("/proc/self", NULL);
    g_autoptr(GString) name = g_string_new(NULL);
    g_string_printf(name, "/proc/%s/fd/%d", process, *file);
    for (void *earlier = NULL; (earlier = dlopen(name->str, RTLD_LAZY | RTLD_NOLOAD)); dlclose(earlier)) {
        g_string_prepend_c(name, '/');
    }
    void *handle = dlopen(name->str, RTLD_NOW);
    if (!handle) {
        // The name of the copy would tell the user nothing.
        g_autoptr(GString) reason = g_string_new(dlerror());
        g_string_append(name, ": ");
        g_string_replace(reason, name->str, "", 1);
        fail(error, "cannot load %s: %s", built->path, reason->str);
    }
    return handle;
}

static kernel_module *load_module(const kernel_source *source, build_kind kind, const aicsim_runtime *runtime,
                                  char **error)
{
    built_code *built = built_code_find(source, kind, error);
    if (!built) {
        return NULL;
    }
    kernel_module *module = g_new(kernel_module, 1);
    *module = (kernel_module){.built = built, .entries = g_ptr_array_new_with_free_func(g_free)};
    module->handle = open_copy(built, &module->file, error);
    if (!module->handle) {
        kernel_unload(module);
        return NULL;
    }
    module->runtime = dlsym(module->handle, "aicsim_shim_runtime");
    *module->runtime = *runtime;
    Dl_info where;
    dladdr(module->runtime, &where);
    // Variables come after all the code.
    module->start = (uintptr_t)where.dli_fbase;
    module->end = (uintptr_t)module->runtime;
    return module;
}

kernel_module *kernel_load(const kernel_source *source, const aicsim_runtime *runtime, char **error)
{
    return load_module(source, BUILD_KERNEL, runtime, error);
}

kernel_module *program_load(const kernel_source *source, char **error)
{
    return load_module(source, BUILD_PROGRAM, &(aicsim_runtime){0}, error);
}

void *kernel_symbol(const kernel_module *module, const char *name)
{
    return dlsym(module->handle, name);
}

void kernel_unload(kernel_module *module)
{
    if (!module) {
        return;
    }
    if (module->handle) {
        // Destructors of static objects run on no core.
        *module->runtime = (aicsim_runtime){0};
        dlclose(module->handle);
    }
    close(module->file);
    g_ptr_array_unref(module->entries);
    built_code_release(module->built);
    g_free(module);
}

const char *kernel_compiler(const kernel_module *module)
{
    return json_text_in(module->built->description, "compiler");
}

const GPtrArray *kernel_files_read(const kernel_module *module)
{
    return module->built->compiled.inputs;
}

const aicsim_variable *kernel_variables(const kernel_module *module, size_t *count)
{
    const aicsim_variable *const *ends = kernel_symbol(module, "aicsim_shim_variables");
    *count = ends[1] - ends[0];
    return ends[0];
}

bool kernel_may_poll(const kernel_module *module)
{
    return dlsym(module->handle, "aicsim.polls") != NULL;
}

bool kernel_contains_pc(const kernel_module *module, const void *pc)
{
    return (uintptr_t)pc >= module->start && (uintptr_t)pc < module->end;
}

void kernel_resolve_pc(void *context, const void *pc, GArray *frames)
{
    const kernel_module *module = context;
    if (kernel_contains_pc(module, pc)) {
        // The byte before a return address belongs to the call.
        const GArray *found = built_code_frames(module->built, (uintptr_t)pc - 1 - module->start);
        g_array_append_vals(frames, found->data, found->len);
    }
}

void *host_code_load(const kernel_source *source, GPtrArray *files_read, char **error)
{
    g_autoptr(built_code) built = built_code_find(source, BUILD_HOST_STEP, error);
    if (!built) {
        return NULL;
    }
    const GPtrArray *inputs = built->compiled.inputs;
    for (guint i = 0; files_read && i < inputs->len; i++) {
        g_ptr_array_add(files_read, g_strdup(inputs->pdata[i]));
    }
    // The host step calls into this library, which a program may have opened without making its names global.
    static const char anchor = 0;
    Dl_info self;
    void *library = dladdr(&anchor, &self) ? dlopen(self.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_GLOBAL) : NULL;
    if (library) {
        dlclose(library);
    }
    int file = -1;
    void *handle = open_copy(built, &file, error);
    close(file);
    return handle;
}
