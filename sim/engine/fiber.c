// The fortified longjmp refuses to change stacks.
#undef _FORTIFY_SOURCE

#include "sim/engine/fiber.h"

#include "aicsim/runtime.h"

#include <glib.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <ucontext.h>

// AddressSanitizer has to be told of each change of stack. Without it these are null.
void __sanitizer_start_switch_fiber(void **fake_stack, const void *bottom, size_t size) __attribute__((weak));
void __sanitizer_finish_switch_fiber(void *fake_stack, const void **old_bottom, size_t *old_size) __attribute__((weak));
void __asan_unpoison_memory_region(const volatile void *address, size_t size) __attribute__((weak));

// Below the stack, wide enough that a frame with a large array still lands in it. Above it too, since the shim takes
// whatever lies that close above a frame for the stack, and must not find the kernel's variables or a tensor there.
enum { GUARD_BYTES = AICSIM_STACK_BYTES };

struct fiber {
    // A context starts it. After that it goes by jumps, which need no system call since they leave the signal mask
    // alone.
    ucontext_t start;
    gboolean has_started;
    sigjmp_buf own, resumer;
    char *stack;
    size_t stack_bytes;
    void (*body)(void);
    const void *resumer_stack;
    size_t resumer_stack_bytes;
};

static void start_switch(void **fake_stack, const void *bottom, size_t size_bytes)
{
    if (__sanitizer_start_switch_fiber) {
        __sanitizer_start_switch_fiber(fake_stack, bottom, size_bytes);
    }
}

static void finish_switch(void *fake_stack, const void **old_bottom, size_t *old_size_bytes)
{
    if (__sanitizer_finish_switch_fiber) {
        __sanitizer_finish_switch_fiber(fake_stack, old_bottom, old_size_bytes);
    }
}

// makecontext passes only ints.
static void enter(unsigned high, unsigned low)
{
    fiber *thread = (fiber *)((guintptr)high << 32 | low);
    finish_switch(NULL, &thread->resumer_stack, &thread->resumer_stack_bytes);
    thread->body();
}

static void prepare(fiber *thread)
{
    getcontext(&thread->start);
    thread->start.uc_stack = (stack_t){.ss_sp = thread->stack, .ss_size = thread->stack_bytes};
    makecontext(&thread->start, (void (*)(void))enter, 2, (unsigned)((guintptr)thread >> 32),
                (unsigned)(guintptr)thread);
}

fiber *fiber_create(size_t stack_bytes, void (*body)(void))
{
    char *mapping =
        mmap(NULL, stack_bytes + 2 * GUARD_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
    if (mapping == MAP_FAILED) {
        return NULL;
    }
    fiber *thread = g_new0(fiber, 1);
    thread->stack = mapping + GUARD_BYTES;
    thread->stack_bytes = stack_bytes;
    thread->body = body;
    if (mprotect(thread->stack, stack_bytes, PROT_READ | PROT_WRITE) != 0) {
        fiber_destroy(thread);
        return NULL;
    }
    prepare(thread);
    return thread;
}

void fiber_destroy(fiber *thread)
{
    if (!thread) {
        return;
    }
    if (__asan_unpoison_memory_region) {
        __asan_unpoison_memory_region(thread->stack, thread->stack_bytes);
    }
    munmap(thread->stack - GUARD_BYTES, thread->stack_bytes + 2 * GUARD_BYTES);
    g_free(thread);
}

_Noreturn static void switch_to(fiber *thread)
{
    if (thread->has_started) {
        siglongjmp(thread->own, 1);
    }
    thread->has_started = TRUE;
    setcontext(&thread->start);
    abort();
}

void fiber_resume(fiber *thread)
{
    void *fake_stack = NULL;
    start_switch(&fake_stack, thread->stack, thread->stack_bytes);
    if (sigsetjmp(thread->resumer, 0) == 0) {
        switch_to(thread);
    }
    finish_switch(fake_stack, NULL, NULL);
}

void fiber_yield(fiber *thread)
{
    void *fake_stack = NULL;
    start_switch(&fake_stack, thread->resumer_stack, thread->resumer_stack_bytes);
    if (sigsetjmp(thread->own, 0) == 0) {
        siglongjmp(thread->resumer, 1);
    }
    finish_switch(fake_stack, &thread->resumer_stack, &thread->resumer_stack_bytes);
}

void fiber_abandon(fiber *thread)
{
    // It may be leaving a signal handler, which has blocked its signal.
    pthread_sigmask(SIG_SETMASK, &thread->start.uc_sigmask, NULL);
    start_switch(NULL, thread->resumer_stack, thread->resumer_stack_bytes);
    siglongjmp(thread->resumer, 1);
}

const char *fiber_stack_top(const fiber *thread)
{
    return thread->stack + thread->stack_bytes;
}
