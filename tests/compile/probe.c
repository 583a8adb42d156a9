#include "tests/compile/probe.h"

#include "isa/table.h"

#include <criterion/criterion.h>
#include <setjmp.h>

enum { MOST_ARRAYS = 32, ARRAY_ROOM_BYTES = 4096, MOST_DEPTH = 64, BLOCK_IDX = 3, BLOCK_NUM = 8, DYNAMIC_BYTES = 512 };

static struct {
    kernel_module *module;
    GString *log;
    bool with_places;
    const void *declarations[MOST_ARRAYS], *callers[MOST_DEPTH];
    const char *names[MOST_ARRAYS];
    int array_count, depth;
    aicsim_core_state core;
    jmp_buf trapped;
} probe;

static _Alignas(64) uint8_t arrays[MOST_ARRAYS][ARRAY_ROOM_BYTES];

static void end_line(const void *pc)
{
    if (probe.with_places) {
        g_autoptr(GArray) frames = g_array_new(FALSE, FALSE, sizeof(source_frame));
        kernel_resolve_pc(probe.module, pc, frames);
        for (int i = probe.depth; i-- > 0;) {
            kernel_resolve_pc(probe.module, probe.callers[i], frames);
        }
        for (guint i = frames->len; i-- > 0;) {
            if (g_array_index(frames, source_frame, i).in_header) {
                g_array_remove_index(frames, i);
            }
        }
        for (guint i = 0; i < frames->len; i++) {
            const source_frame *frame = &g_array_index(frames, source_frame, i);
            g_string_append_printf(probe.log, " %c %s:%d %s%s", i ? '<' : '@', frame->file, frame->line,
                                   frame->function, frame->in_library ? " (library)" : "");
        }
    }
    g_string_append_c(probe.log, '\n');
}

static void log_address(uint64_t address)
{
    uint64_t offset = address - (uintptr_t)arrays;
    if (offset < (uint64_t)probe.array_count * ARRAY_ROOM_BYTES) {
        g_string_append_printf(probe.log, " %s+%lu", probe.names[offset / ARRAY_ROOM_BYTES], offset % ARRAY_ROOM_BYTES);
    } else {
        g_string_append_printf(probe.log, " %lu", address);
    }
}

static uint64_t on_call(const void *pc, uint32_t code, uint64_t *arguments, int argument_count)
{
    isa_call_code chosen = isa_call_code_split(code);
    const isa_form *form = isa_form_at(chosen.form_number);
    g_string_append_printf(probe.log, "%s%s", form->name, chosen.is_sync_twin ? "_sync" : "");
    if (form->types) {
        g_string_append_printf(probe.log, " %s>%s", isa_type_name(chosen.types.source),
                               isa_type_name(chosen.types.target));
    }
    for (int i = 0; i < argument_count; i++) {
        const isa_parameter *parameter = &form->parameters[i];
        uint64_t word = arguments[i];
        if (parameter->kind == ISA_VALUE) {
            g_string_append_printf(probe.log, " 0x%lx", word);
        } else if (parameter->kind == ISA_RESULT || parameter->kind == ISA_HOST_POINTER) {
            g_string_append(probe.log, " host");
        } else {
            log_address(word);
        }
    }
    end_line(pc);
    return 0;
}

static uint64_t on_builtin(aicsim_builtin which)
{
    const uint64_t values[] = {[AICSIM_BUILTIN_BLOCK_IDX] = BLOCK_IDX,
                               [AICSIM_BUILTIN_BLOCK_NUM] = BLOCK_NUM,
                               [AICSIM_BUILTIN_DYNAMIC_UB_BYTES] = DYNAMIC_BYTES};
    return values[which];
}

static void *on_array(const void *pc, const void *declaration, int memory, const char *name, uint64_t size_bytes)
{
    for (int i = 0; i < probe.array_count; i++) {
        if (probe.declarations[i] == declaration) {
            return arrays[i];
        }
    }
    probe.declarations[probe.array_count] = declaration;
    probe.names[probe.array_count] = name;
    g_string_append_printf(probe.log, "array %s %s %lu", name, isa_memory_name(memory), size_bytes);
    end_line(pc);
    return arrays[probe.array_count++];
}

static void *on_buffer(const void *pc, int memory, const char *name, uint64_t offset_bytes, uint64_t size_bytes)
{
    return (char *)on_array(pc, name, memory, name, size_bytes) + offset_bytes;
}

static void on_scalar_cycles(const void *pc, uint32_t cycles)
{
    g_string_append_printf(probe.log, "cycles %u", cycles);
    end_line(pc);
}

static void *on_access(const void *pc, void *address, size_t size_bytes, unsigned how)
{
    g_string_append(probe.log, how & AICSIM_ACCESS_WRITES ? "write" : "read");
    log_address((uintptr_t)address);
    g_string_append_printf(probe.log, " %zu", size_bytes);
    end_line(pc);
    return address;
}

static aicsim_core_state *on_core(void)
{
    return &probe.core;
}

const uint64_t *probe_operations(void)
{
    return probe.core.operations;
}

static void on_enter(const void *caller_pc)
{
    probe.callers[probe.depth++] = caller_pc;
}

static void on_leave(void)
{
    probe.depth--;
}

static void on_print(const char *text)
{
    g_string_append_printf(probe.log, "print %s", text);
}

static void on_trap(const void *pc, const char *message)
{
    g_string_append_printf(probe.log, "trap %s", message);
    end_line(pc);
    longjmp(probe.trapped, 1);
}

static const aicsim_runtime runtime = {on_call,  on_builtin, on_array, on_buffer,       on_scalar_cycles, on_access,
                                       on_enter, on_leave,   on_print, .trap = on_trap, .core = on_core};

kernel_module *probe_load_file(const char *path, const char *const *defines, char **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    return kernel_load(&(kernel_source){path, folder, .defines = defines, .architecture = &isa_arch_2201}, &runtime,
                       error);
}

kernel_module *probe_load(const char *name, const char *text, char **error)
{
    g_autofree char *folder = scratch_folder();
    g_autofree char *whole = g_strconcat("#include \"c_api/asc_simd.h\"\n#line 1\n", text, NULL);
    g_autofree char *path = write_file(folder, name, whole);
    return probe_load_file(path, NULL, error);
}

char *probe_invoke(kernel_module *module, const char *entry, const uint64_t *arguments, bool with_places)
{
    g_autofree char *error = NULL;
    const kernel_entry *found = kernel_find_entry(module, entry, &error);
    cr_assert(found, "%s", error);
    probe = (__typeof__(probe)){.module = module, .log = g_string_new(NULL), .with_places = with_places};
    if (setjmp(probe.trapped) == 0) {
        kernel_invoke(found, arguments);
    }
    return g_string_free(probe.log, FALSE);
}

char *probe_log(const char *name, const char *text)
{
    g_autofree char *error = NULL;
    g_autoptr(kernel_module) module = probe_load(name, text, &error);
    cr_assert(module, "%s", error);
    return probe_invoke(module, NULL, NULL, false);
}

char *probe_error(const char *name, const char *text)
{
    char *error = NULL;
    g_autoptr(kernel_module) module = probe_load(name, text, &error);
    cr_assert_null(module, "this should not compile:\n%s", text);
    return error;
}
