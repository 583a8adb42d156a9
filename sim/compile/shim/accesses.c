// Plain C accesses. Kernels are compiled with -fsanitize=thread, which calls these hooks, and without its runtime.
#include "aicsim/builtins.h"
#include "sim/compile/shim/shim.h"

// The linker marks both ends of the module.
extern const char __ehdr_start[] __attribute__((visibility("hidden")));
extern const char _end[] __attribute__((visibility("hidden")));

int64_t block_idx, block_num;

static inline void note_access(const void *pc, const volatile void *address, size_t size_bytes, bool is_write,
                               size_t alignment_bytes)
{
    char stack_top;
    if ((uintptr_t)address - (uintptr_t)&stack_top < AICSIM_STACK_BYTES || !aicsim_shim_runtime.access) {
        return;
    }
    if ((uintptr_t)address - (uintptr_t)__ehdr_start >= (uintptr_t)_end - (uintptr_t)__ehdr_start) {
        aicsim_shim_runtime.access(pc, (const void *)address, size_bytes, is_write, alignment_bytes);
    } else if (address == &block_idx) {
        // All cores share these two variables, so each gets the running core's value just before it is read.
        block_idx = (int64_t)aicsim_shim_runtime.builtin(AICSIM_BUILTIN_BLOCK_IDX);
    } else if (address == &block_num) {
        block_num = (int64_t)aicsim_shim_runtime.builtin(AICSIM_BUILTIN_BLOCK_NUM);
    }
}

#define HOOK(name, size_bytes, is_write, alignment_bytes)                                                              \
    void __tsan_##name(const void *address)                                                                            \
    {                                                                                                                  \
        note_access(CALLER, address, size_bytes, is_write, alignment_bytes);                                           \
    }
#define HOOKS(size_bytes)                                                                                              \
    HOOK(read##size_bytes, size_bytes, false, (size_bytes) < 8 ? (size_bytes) : 8)                                     \
    HOOK(write##size_bytes, size_bytes, true, (size_bytes) < 8 ? (size_bytes) : 8)                                     \
    HOOK(unaligned_read##size_bytes, size_bytes, false, 1)                                                             \
    HOOK(unaligned_write##size_bytes, size_bytes, true, 1)

HOOKS(1)
HOOKS(2)
HOOKS(4)
HOOKS(8)
HOOKS(16)
HOOK(vptr_read, sizeof(void *), false, 1)
HOOK(vptr_update, sizeof(void *), true, 1)

void __tsan_read_range(const void *address, size_t size_bytes)
{
    note_access(CALLER, address, size_bytes, false, 1);
}

void __tsan_write_range(const void *address, size_t size_bytes)
{
    note_access(CALLER, address, size_bytes, true, 1);
}

void __tsan_init(void)
{
}

void __tsan_func_entry(const void *caller_pc)
{
    if (aicsim_shim_runtime.enter_function) {
        aicsim_shim_runtime.enter_function(caller_pc);
    }
}

void __tsan_func_exit(void)
{
    if (aicsim_shim_runtime.leave_function) {
        aicsim_shim_runtime.leave_function();
    }
}

// The linker's --wrap sends the kernel's calls of the mem* functions here.
void *__real_memmove(void *target, const void *source, size_t size_bytes);
void *__real_memset(void *target, int value, size_t size_bytes);
int __real_memcmp(const void *first, const void *second, size_t size_bytes);

void *__wrap_memmove(void *target, const void *source, size_t size_bytes)
{
    if (size_bytes > 0) {
        note_access(CALLER, source, size_bytes, false, 1);
        note_access(CALLER, target, size_bytes, true, 1);
    }
    return __real_memmove(target, source, size_bytes);
}

void *__wrap_memset(void *target, int value, size_t size_bytes)
{
    if (size_bytes > 0) {
        note_access(CALLER, target, size_bytes, true, 1);
    }
    return __real_memset(target, value, size_bytes);
}

int __wrap_memcmp(const void *first, const void *second, size_t size_bytes)
{
    if (size_bytes > 0) {
        note_access(CALLER, first, size_bytes, false, 1);
        note_access(CALLER, second, size_bytes, false, 1);
    }
    return __real_memcmp(first, second, size_bytes);
}

__typeof__(__wrap_memmove) __wrap_memcpy __attribute__((alias("__wrap_memmove")));
__typeof__(__wrap_memmove) __tsan_memcpy __attribute__((alias("__wrap_memmove")));
__typeof__(__wrap_memmove) __tsan_memmove __attribute__((alias("__wrap_memmove")));
__typeof__(__wrap_memset) __tsan_memset __attribute__((alias("__wrap_memset")));
