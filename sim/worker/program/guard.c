#include "sim/worker/program/guard.h"

#include <errno.h>
#include <glib.h>
#include <unistd.h>

enum { SIGNAL_STACK_BYTES = 256 << 10 };

static guard_handler *installed;

static void on_fault_or_tick(int signal_number, siginfo_t *info, void *context)
{
    int saved_errno = errno;
    installed(signal_number == TICK_SIGNAL ? SIGALRM : signal_number, info, context);
    if (signal_number != TICK_SIGNAL) {
        signal(signal_number, SIG_DFL);
        raise(signal_number);
    }
    errno = saved_errno;
}

void guard_install(guard_handler *handler)
{
    static char signal_stack[SIGNAL_STACK_BYTES];
    installed = handler;
    sigaltstack(&(stack_t){.ss_sp = signal_stack, .ss_size = sizeof signal_stack}, NULL);
    struct sigaction action = {.sa_sigaction = on_fault_or_tick, .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART};
    const int handled[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, TICK_SIGNAL};
    for (size_t i = 0; i < G_N_ELEMENTS(handled); i++) {
        sigaction(handled[i], &action, NULL);
    }
}

void guard_start_ticks(clockid_t clock, double first_s)
{
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = TICK_SIGNAL, ._sigev_un._tid = gettid()};
    struct timespec first = {(time_t)first_s, (long)((first_s - (double)(time_t)first_s) * 1e9)};
    timer_t timer;
    if (timer_create(clock, &event, &timer) == 0) {
        timer_settime(timer, 0, &(struct itimerspec){{0, (long)(TICK_S * 1e9)}, first}, NULL);
    }
}
