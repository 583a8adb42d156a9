#include "sim/cli/child.h"

#include "sim/cli/signals.h"

#include <errno.h>
#include <glib.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TICK_US = 100 * 1000 };

// Shared between the two processes.
typedef struct {
    bool returned, was_in_host_code;
    int signal_number;
    char reason[256];
} last_words;

static last_words *words;

static void on_fault_or_tick(int signal_number, siginfo_t *info, void *context)
{
    int saved_errno = errno;
    const char *reason = aicsim_handle_signal(signal_number, info, context);
    if (reason) {
        words->signal_number = signal_number;
        words->was_in_host_code = aicsim_is_in_host_code();
        g_strlcpy(words->reason, reason, sizeof words->reason);
        _exit(EXIT_FAILURE);
    }
    if (signal_number != SIGALRM) {
        signal(signal_number, SIG_DFL);
        raise(signal_number);
    }
    errno = saved_errno;
}

static void on_orphaned(int signal_number)
{
    (void)signal_number;
    kill(0, SIGKILL);
}

static void guard(pid_t parent)
{
    setpgid(0, 0);
    signal(SIGTTOU, SIG_IGN); // a group of its own is in the terminal's background
    signal(SIGUSR1, on_orphaned);
    prctl(PR_SET_PDEATHSIG, SIGUSR1);
    if (getppid() != parent) {
        _exit(EXIT_FAILURE);
    }
    signals_catch(SIGALRM, on_fault_or_tick);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, TICK_US}, {0, TICK_US}}, NULL);
}

static aicsim_result *explain_end(int status)
{
    g_autofree char *message = NULL;
    if (words->signal_number == SIGALRM) {
        return words->was_in_host_code ? aicsim_result_invalid(words->reason)
                                       : aicsim_result_stopped(true, words->reason);
    }
    if (words->signal_number) {
        message = g_strdup_printf("%s with SIG%s", words->reason, sigabbrev_np(words->signal_number));
        return aicsim_result_invalid(message);
    }
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL) {
        return aicsim_result_invalid("the run was killed, as it is when the host runs out of memory");
    }
    if (WIFSIGNALED(status) &&
        (WTERMSIG(status) == SIGTERM || WTERMSIG(status) == SIGINT || WTERMSIG(status) == SIGHUP)) {
        return aicsim_result_invalid("the run was interrupted");
    }
    if (WIFEXITED(status)) { // a kernel's call of exit is a finding, and does not end the process
        message = g_strdup_printf("the host step called exit(%d); to turn a case down, call aicsim_refuse",
                                  WEXITSTATUS(status));
        return aicsim_result_invalid(message);
    }
    message = g_strdup_printf("the run died of a signal (%s) outside the kernel's own code: either the kernel "
                              "damaged the simulator's memory, or this is a fault in aicsim",
                              g_strsignal(WTERMSIG(status)));
    return aicsim_result_stopped(false, message);
}

static int wait_for(pid_t child, aicsim_result **result)
{
    // Until the child is reaped, its number cannot pass to another group.
    siginfo_t ended;
    TEMP_FAILURE_RETRY(waitid(P_PID, (id_t)child, &ended, WEXITED | WNOWAIT));
    kill(-child, SIGKILL);
    int status = 0;
    TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
    if (words->returned && WIFEXITED(status)) {
        return WEXITSTATUS(status);
    }
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGPIPE) {
        raise(SIGPIPE);
    }
    *result = explain_end(status);
    return -1;
}

int child_run(int (*body)(void *context), void *context, aicsim_result **result)
{
    words = mmap(NULL, sizeof *words, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    fflush(NULL);
    pid_t parent = getpid();
    pid_t child = words == MAP_FAILED ? -1 : fork();
    if (child == 0) {
        guard(parent);
        int status = body(context);
        words->returned = true;
        exit(status);
    }
    int status = -1;
    if (child > 0) {
        status = wait_for(child, result);
    } else {
        g_autofree char *message = g_strdup_printf("cannot start a process: %s", g_strerror(errno));
        *result = aicsim_result_invalid(message);
    }
    munmap(words, sizeof *words);
    return status;
}
