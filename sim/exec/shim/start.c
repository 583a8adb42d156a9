// Stands in for the C library's way into and out of a program.
#include "sim/exec/shim/link.h"

#include <stdlib.h>
#include <unistd.h>

typedef void constructor(int argc, char **argv, char **environment);

// From aicsim/program.ld.
extern constructor *aicsim_constructors[], *aicsim_constructors_end[];
extern void *__dso_handle;

int main(int argc, char **argv, char **environment);
void __cxa_finalize(void *module);
_Noreturn void __real_exit(int status);

_Noreturn static void give_up(const void *pc, const char *message)
{
    aicsim_shim_ask(&(program_request){.what = REQUEST_GIVE_UP, .call = message, .pc = pc});
    abort();
}

// Outside a launch, a call that needs a core ends the program and all else is let be.
#pragma GCC diagnostic ignored "-Wunused-parameter"

static uint64_t refuse_call(const void *pc, uint32_t code, uint64_t *arguments, int argument_count)
{
    give_up(pc, "the host code makes a call that only a kernel can");
}

static uint64_t refuse_builtin(aicsim_builtin which)
{
    give_up(NULL, "the host code asks for a core's number or kind, which only a kernel has");
}

static void *refuse_array(const void *pc, const void *declaration, int memory, const char *name, uint64_t size_bytes)
{
    give_up(pc, "the host code uses on-chip memory, which only a kernel has");
}

static void *refuse_buffer(const void *pc, int memory, const char *name, uint64_t offset_bytes, uint64_t size_bytes)
{
    return refuse_array(pc, NULL, memory, name, size_bytes);
}

static aicsim_elements refuse_dump(const void *pc, int type, uint64_t pointer, uint32_t count)
{
    give_up(pc, "the host code calls asc_dump, which only a kernel can");
}

static void ignore_cycles(const void *pc, uint32_t cycles)
{
}

static int start(const program_link *link, int argc, char **argv)
{
    aicsim_shim_runtime = (aicsim_runtime){refuse_call,   refuse_builtin,  refuse_array,          refuse_buffer,
                                           ignore_cycles, .trap = give_up, .inspect = refuse_dump};
    aicsim_shim_link = *link;
    for (constructor **next = aicsim_constructors; next != aicsim_constructors_end; next++) {
        (*next)(argc, argv, environ);
    }
    return main(argc, argv, environ);
}

static void run_destructors(void)
{
    __cxa_finalize(__dso_handle);
}

// For the vendor's PlatformAscendCManager.
const struct aicsim_platform *aicsim_program_platform(void)
{
    return aicsim_shim_link.platform;
}

// For the Matmul tiling classes.
bool aicsim_program_tiling_field(int field, int32_t *value)
{
    tiling_pins *pins = aicsim_shim_link.pins;
    pins->were_asked_for = true;
    *value = pins->values[field];
    return pins->is_set[field];
}

void aicsim_shim_exit_from_host(int status)
{
    if (aicsim_shim_runtime.trap == give_up) {
        __real_exit(aicsim_shim_link.leave(aicsim_shim_link.program, status));
    }
}

__attribute__((visibility("default")))
const program_entry aicsim_program_entry = {&aicsim_shim_runtime, start, run_destructors};
