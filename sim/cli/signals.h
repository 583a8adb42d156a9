#pragma once

#include <signal.h>

// Sends every signal of a crash, and `tick_signal`, to a handler that still runs when the stack has overflowed.
void signals_catch(int tick_signal, void (*handler)(int signal_number, siginfo_t *info, void *context));
