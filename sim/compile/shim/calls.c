#include "aicsim/kernel.h"
#include "sim/compile/shim/shim.h"

__attribute__((visibility("default"))) aicsim_runtime aicsim_shim_runtime;

uint64_t aicsim_call(uint32_t code, ...)
{
    va_list arguments;
    va_start(arguments, code);
    uint64_t value = aicsim_shim_runtime.call(CALLER, code, arguments);
    va_end(arguments);
    return value;
}

bool aicsim_on_cube_core(void)
{
    return aicsim_shim_runtime.builtin(AICSIM_BUILTIN_IS_CUBE_CORE) != 0;
}

void *aicsim_array(const void *declaration, int memory, const char *name, uint64_t size_bytes)
{
    return aicsim_shim_runtime.array(CALLER, declaration, memory, name, size_bytes);
}

// Every `extern __ubuf__` array is the same memory.
void *aicsim_dynamic_array(const char *name)
{
    static char declaration;
    uint64_t size_bytes = aicsim_shim_runtime.builtin(AICSIM_BUILTIN_DYNAMIC_UB_BYTES);
    return aicsim_shim_runtime.array(CALLER, &declaration, AICSIM_UB, name, size_bytes);
}

void *aicsim_buffer(aicsim_memory memory, const char *name, uint64_t offset_bytes, uint64_t size_bytes)
{
    return aicsim_shim_runtime.buffer(CALLER, memory, name, offset_bytes, size_bytes);
}

void aicsim_scalar_cycles(uint32_t cycles)
{
    aicsim_shim_runtime.scalar_cycles(CALLER, cycles);
}
