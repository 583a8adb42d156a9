// Lets a process that runs a user's native code say what became of it.
#pragma once

#include <signal.h>
#include <time.h>

// A signal that user code has no use for.
#define TICK_SIGNAL SIGRTMIN
#define TICK_S 0.1

// Gets SIGALRM for a tick. If it returns after any other signal, the process dies of that.
typedef void guard_handler(int signal_number, siginfo_t *info, void *context);

// Sends every signal of a crash, and the ticks, to a handler that still runs when the stack has overflowed.
void guard_install(guard_handler *handler);
// Ten times a second of that clock, on this thread, from `first_s` on.
void guard_start_ticks(clockid_t clock, double first_s);
