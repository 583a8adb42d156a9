// A core's own stack, so that its kernel can pause while the others run.
#pragma once

#include <stddef.h>

typedef struct fiber fiber;

// `body` must end in `fiber_abandon`. NULL if the host has no room.
fiber *fiber_create(size_t stack_bytes, void (*body)(void));
void fiber_destroy(fiber *thread);

// Returns when the fiber yields or is abandoned.
void fiber_resume(fiber *thread);
void fiber_yield(fiber *thread);
// Yields for good. Safe in a signal handler.
_Noreturn void fiber_abandon(fiber *thread);

const char *fiber_stack_top(const fiber *thread);
