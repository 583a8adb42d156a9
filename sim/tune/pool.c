#include "sim/tune/pool.h"

#include "sim/base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    pid_t pid;
    int answer_fd;
    size_t job;
} worker;

static sigset_t interrupts;
static int caught_signal;

void interrupts_hold(void)
{
    sigemptyset(&interrupts);
    sigaddset(&interrupts, SIGINT);
    sigaddset(&interrupts, SIGTERM);
    struct sigaction hangup;
    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN) { // nohup
        sigaddset(&interrupts, SIGHUP);
    }
    // Children inherit the mask, so a signal to the whole group cannot pass for a kernel's crash.
    sigset_t held = interrupts;
    sigaddset(&held, SIGCHLD);
    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &held, NULL);
}

static bool wait_for_signal(const sigset_t *signals, double seconds)
{
    struct timespec limit = {(time_t)seconds, (long)(fmod(seconds, 1) * 1e9)};
    int arrived = caught_signal ? 0 : sigtimedwait(signals, NULL, &limit);
    caught_signal = arrived > 0 && arrived != SIGCHLD ? arrived : caught_signal;
    return caught_signal != 0;
}

bool interrupts_wait(double seconds)
{
    return wait_for_signal(&interrupts, seconds);
}

void interrupts_obey(void)
{
    if (caught_signal) {
        fflush(NULL);
        signal(caught_signal, SIG_DFL);
        raise(caught_signal);
        sigprocmask(SIG_UNBLOCK, &interrupts, NULL);
    }
}

static void become_worker(const pool_jobs *jobs, const worker *self, pid_t parent)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    int nowhere = open("/dev/null", O_RDWR);
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) {
        dup2(nowhere, fd);
    }
    if (getppid() == parent) {
        jobs->work(jobs->context, self->job, self->answer_fd);
    }
    _exit(EXIT_SUCCESS);
}

static bool start_worker(const pool_jobs *jobs, size_t job, GArray *running)
{
    worker started = {.answer_fd = memfd_create("answer", MFD_CLOEXEC), .job = job};
    pid_t parent = getpid();
    started.pid = started.answer_fd >= 0 ? fork() : -1;
    if (started.pid == 0) {
        become_worker(jobs, &started, parent);
    } else if (started.pid > 0) {
        g_array_append_val(running, started);
    } else if (started.answer_fd >= 0) {
        close(started.answer_fd);
    }
    return started.pid > 0;
}

static bool hand_over(const pool_jobs *jobs, worker ended)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new_from_fd(ended.answer_fd, false, NULL);
    close(ended.answer_fd);
    g_autofree char *answer = file ? g_strndup(g_mapped_file_get_contents(file), g_mapped_file_get_length(file)) : NULL;
    return jobs->take(jobs->context, ended.job, answer ? answer : "");
}

static bool collect(const pool_jobs *jobs, GArray *running)
{
    bool goes_on = true;
    for (pid_t pid = 0; (pid = waitpid(-1, NULL, WNOHANG)) > 0;) {
        for (guint i = 0; i < running->len; i++) {
            worker ended = g_array_index(running, worker, i);
            if (ended.pid == pid) {
                g_array_remove_index_fast(running, i);
                goes_on = hand_over(jobs, ended) && goes_on;
            }
        }
    }
    return goes_on;
}

// A worker's children die with it, and fall to this process. One that has left its group is given up on.
static void stop_all(GArray *running)
{
    enum { PATIENCE_US = 2 * G_USEC_PER_SEC, PAUSE_US = 1000 };
    for (guint i = 0; i < running->len; i++) {
        kill(g_array_index(running, worker, i).pid, SIGKILL);
        close(g_array_index(running, worker, i).answer_fd);
    }
    int64_t deadline_us = g_get_monotonic_time() + (running->len > 0 ? PATIENCE_US : 0);
    for (pid_t pid = 0; (pid = waitpid(-1, NULL, WNOHANG)) >= 0 && g_get_monotonic_time() < deadline_us;) {
        g_usleep(pid == 0 ? PAUSE_US : 0);
    }
}

bool pool_run(const pool_jobs *jobs, int process_count, char **error)
{
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    fflush(NULL);
    sigset_t awaited = interrupts;
    sigaddset(&awaited, SIGCHLD);
    g_autoptr(GArray) running = g_array_new(false, false, sizeof(worker));
    bool goes_on = !interrupts_wait(0);
    for (size_t next = 0; goes_on && (next < jobs->count || running->len > 0);) {
        while (next < jobs->count && running->len < (guint)process_count && start_worker(jobs, next, running)) {
            next++;
        }
        if (running->len == 0) {
            return fail(error, "cannot start a process: %s", g_strerror(errno));
        }
        bool interrupted = wait_for_signal(&awaited, 1);
        goes_on = collect(jobs, running) && !interrupted;
    }
    stop_all(running);
    return goes_on;
}
