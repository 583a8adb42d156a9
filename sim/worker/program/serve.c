#include "sim/worker/program/serve.h"

#include "sim/compile/kernel.h"
#include "sim/worker/program/guard.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

static int client;
static bool client_wants_prints, passes_prints;

static void mask_ticks(int how)
{
    sigset_t ticks;
    sigemptyset(&ticks);
    sigaddset(&ticks, TICK_SIGNAL);
    pthread_sigmask(how, &ticks, NULL);
}

int talk_begin(void)
{
    mask_ticks(SIG_BLOCK);
    return client;
}

void talk_end(void)
{
    mask_ticks(SIG_UNBLOCK);
}

void tell_client(message_kind kind, const void *bytes, size_t size_bytes)
{
    channel_send(talk_begin(), kind, bytes, size_bytes, -1);
    talk_end();
}

static void on_fault_or_tick(int signal_number, siginfo_t *info, void *context)
{
    const char *reason = aicsim_handle_signal(signal_number, info, context);
    if (reason) {
        last_words words = {.signal_number = signal_number, .was_in_host_code = aicsim_is_in_host_code()};
        g_strlcpy(words.reason, reason, sizeof words.reason);
        channel_send(talk_begin(), MESSAGE_LAST_WORDS, &words, sizeof words, -1);
        _exit(EXIT_FAILURE);
    }
}

// Whatever the main thread is stuck in, neither it nor its compilers outlive the client.
static void *watch_client(void *unused)
{
    TEMP_FAILURE_RETRY(poll(&(struct pollfd){client, POLLRDHUP, 0}, 1, -1));
    kill(-getpid(), SIGKILL);
    return unused;
}

static void start_watching_client(void)
{
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    g_thread_unref(g_thread_new("watcher", watch_client, NULL));
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

static ssize_t write_to_client(void *unused, const char *bytes, size_t size_bytes)
{
    (void)unused;
    if (client_wants_prints && passes_prints) {
        tell_client(MESSAGE_PRINT, bytes, size_bytes);
    }
    return (ssize_t)size_bytes;
}

void pass_on_prints(bool passes)
{
    fflush(stdout);
    passes_prints = passes;
}

// The client's standard output is its own. What bypasses stdout goes with the errors.
static void route_streams(bool prints, int errors, int nowhere)
{
    client_wants_prints = prints;
    pass_on_prints(true);
    int target = prints ? errors : nowhere;
    dup2(target, STDOUT_FILENO);
    dup2(target, STDERR_FILENO);
}

static void serve_one(aicsim_request *request)
{
    g_autoptr(aicsim_report) report = report_create();
    kernel_keep_builds(request->wishes.keeps_builds);
    switch (request->wishes.job) {
    case JOB_RUN:
        serve_run(request, report);
        break;
    case JOB_PREVIEW:
        serve_preview(request, report);
        break;
    case JOB_STUDY:
        serve_study(request, report);
        break;
    }
    fflush(stdout);
    report_send(report, talk_begin());
}

void serve_requests(int channel)
{
    client = channel;
    fcntl(channel, F_SETFD, FD_CLOEXEC);
    signal(SIGTTOU, SIG_IGN); // a group of its own is in the terminal's background
    start_watching_client();
    guard_install(on_fault_or_tick);
    guard_start_ticks(CLOCK_MONOTONIC, TICK_S);
    stdout = fopencookie(NULL, "w", (cookie_io_functions_t){.write = write_to_client});
    setvbuf(stdout, NULL, _IOLBF, 0);
    int errors = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    int home = open(".", O_PATH | O_CLOEXEC);
    // A host step may change the folder.
    while (home < 0 || fchdir(home) == 0) {
        g_autoptr(aicsim_request) request = request_receive(talk_begin());
        if (!request) {
            return;
        }
        talk_end();
        route_streams(request->wishes.prints, errors, nowhere);
        serve_one(request);
    }
}
