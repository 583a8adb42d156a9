#include "sim/base/data.h"
#include "sim/base/error.h"
#include "sim/base/json.h"
#include "sim/base/path.h"
#include "sim/compile/build.h"
#include "sim/compile/folders.h"
#include "sim/compile/module.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { STRING_CHUNK_BYTES = 1024 };

// Each load is a copy in memory, so it has static variables of its own and nothing in the cache can change under it.
static void *open_copy(GBytes *object, const char *source_path, int *file, char **error)
{
    size_t size_bytes = 0;
    const void *bytes = g_bytes_get_data(object, &size_bytes);
    *file = memfd_create("aicsim-kernel", MFD_CLOEXEC);
    if (*file < 0 || write(*file, bytes, size_bytes) != (ssize_t)size_bytes) {
        fail(error, "cannot load %s: %s", source_path, g_strerror(errno));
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
        const char *reason = dlerror();
        fail(error, "cannot load %s%s%s", source_path, g_str_has_prefix(reason, name->str) ? "" : ": ",
             g_str_has_prefix(reason, name->str) ? reason + name->len : reason);
    }
    return handle;
}

static kernel_module *load_module(const kernel_source *source, build_kind kind, const aicsim_runtime *runtime,
                                  char **error)
{
    g_auto(compiled_object) compiled = {0};
    if (!build_object(source, kind, &compiled, error)) {
        return NULL;
    }
    kernel_module *module = g_new(kernel_module, 1);
    *module = (kernel_module){
        .path = g_strdup(source->path),
        .base_folder = path_tidy(source->base_folder ? source->base_folder : "."),
        .library_folders = folders_of_libraries(source),
        .description = cJSON_Parse(compiled.description),
        .files_read = g_steal_pointer(&compiled.inputs),
        .entries = g_ptr_array_new_with_free_func(g_free),
        .strings = g_string_chunk_new(STRING_CHUNK_BYTES),
    };
    module->handle = open_copy(compiled.object, source->path, &module->file, error);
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
    module->debug = debug_info_open(module->file);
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
        debug_info_close(module->debug);
        dlclose(module->handle);
    }
    close(module->file);
    g_ptr_array_unref(module->entries);
    g_string_chunk_free(module->strings);
    g_free(module->path);
    g_free(module->base_folder);
    g_strfreev(module->library_folders);
    cJSON_Delete(module->description);
    g_ptr_array_unref(module->files_read);
    g_free(module);
}

const char *kernel_compiler(const kernel_module *module)
{
    return json_text_in(module->description, "compiler");
}

const GPtrArray *kernel_files_read(const kernel_module *module)
{
    return module->files_read;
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

static const char *within_data(const char *path, const char *name)
{
    g_autofree char *folder = data_path(name);
    return folders_path_within(path, folder);
}

static void place_frame(const kernel_module *module, source_frame *frame)
{
    const char *own = folders_path_within(frame->path, module->base_folder);
    const char *bundled = within_data(frame->path, "kernels");
    const char *included = folders_path_within_any(frame->path, module->library_folders);
    frame->in_header = within_data(frame->path, "device") || within_data(frame->path, "generated");
    frame->in_tensor_api = within_data(frame->path, "device/ascendc");
    frame->in_high_level_call = within_data(frame->path, "device/ascendc/advanced");
    frame->in_library = included || (bundled && folders_path_within(bundled, "lib"));
    if (own && !frame->in_library) {
        frame->file = own;
    } else if (included) {
        frame->file = included;
    } else {
        frame->file = bundled ? bundled : frame->path;
    }
}

void kernel_resolve_pc(void *context, const void *pc, GArray *frames)
{
    kernel_module *module = context;
    if (!kernel_contains_pc(module, pc)) {
        return;
    }
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(source_frame));
    // The byte before a return address belongs to the call.
    debug_info_frames(module->debug, (uintptr_t)pc - 1 - module->start, found);
    for (guint i = 0; i < found->len; i++) {
        source_frame frame = g_array_index(found, source_frame, i);
        g_autofree char *path = frame.path ? path_tidy(frame.path) : NULL;
        if (path && !folders_hold_system_header(path)) {
            frame.path = g_string_chunk_insert_const(module->strings, path);
            place_frame(module, &frame);
            g_array_append_val(frames, frame);
        }
    }
}

void *host_code_load(const kernel_source *source, GPtrArray *files_read, char **error)
{
    g_auto(compiled_object) compiled = {0};
    if (!build_object(source, BUILD_HOST_STEP, &compiled, error)) {
        return NULL;
    }
    for (guint i = 0; files_read && i < compiled.inputs->len; i++) {
        g_ptr_array_add(files_read, g_strdup(compiled.inputs->pdata[i]));
    }
    // The host step calls into this library, which a program may have opened without making its names global.
    static const char anchor = 0;
    Dl_info self;
    void *library = dladdr(&anchor, &self) ? dlopen(self.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_GLOBAL) : NULL;
    if (library) {
        dlclose(library);
    }
    int file = -1;
    void *handle = open_copy(compiled.object, source->path, &file, error);
    close(file);
    return handle;
}
