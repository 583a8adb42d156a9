#include "sim/cli/signals.h"

#include <glib.h>

enum { SIGNAL_STACK_BYTES = 256 << 10 };

void signals_catch(int tick_signal, void (*handler)(int signal_number, siginfo_t *info, void *context))
{
    static char signal_stack[SIGNAL_STACK_BYTES];
    sigaltstack(&(stack_t){.ss_sp = signal_stack, .ss_size = sizeof signal_stack}, NULL);
    struct sigaction action = {.sa_sigaction = handler, .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART};
    const int handled[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, tick_signal};
    for (size_t i = 0; i < G_N_ELEMENTS(handled); i++) {
        sigaction(handled[i], &action, NULL);
    }
}
