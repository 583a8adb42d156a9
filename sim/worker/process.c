#include "sim/worker/process.h"

#include "aicsim/worker.h"
#include "sim/base/data.h"
#include "sim/base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

char *aicsim_worker_program(void)
{
    return data_path("../aicsim-worker");
}

// In a program that has closed its standard output, a new descriptor would take that place.
static int move_above_standard_streams(int descriptor)
{
    int moved = fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    close(descriptor);
    return moved;
}

// Gives 0, or the number of the error.
static int spawn(worker_process *process, const char *program, int channel)
{
    sigset_t none;
    sigset_t all;
    sigemptyset(&none);
    sigfillset(&all);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, channel, channel); // keeps it open
    g_autofree char *number = g_strdup_printf("%d", channel);
    const char *words[] = {program, "serve", number, NULL};
    int cause = posix_spawn(&process->pid, program, &actions, &attributes, (char **)words, process->environment);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return cause;
}

bool process_start(worker_process *process, char **error)
{
    g_autofree char *program = aicsim_worker_program();
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        return fail(error, "cannot start %s: %s", program, g_strerror(errno));
    }
    int far_end = move_above_standard_streams(ends[1]);
    *process = (worker_process){.channel = move_above_standard_streams(ends[0]),
                                .parent = getpid(),
                                .folder = g_get_current_dir(),
                                .environment = g_get_environ()};
    int cause = spawn(process, program, far_end);
    close(far_end);
    if (cause != 0) {
        process->pid = 0;
        process_end(process);
        return fail(error, "cannot start %s: %s", program, g_strerror(cause));
    }
    return true;
}

// It is left unreaped, so that its number cannot pass to another group.
bool process_has_ended(const worker_process *process)
{
    siginfo_t ended = {0};
    return waitid(P_PID, (id_t)process->pid, &ended, WEXITED | WNOHANG | WNOWAIT) != 0 || ended.si_pid != 0;
}

bool process_is_fit(const worker_process *process)
{
    g_autofree char *folder = g_get_current_dir();
    return process->pid && !process_has_ended(process) && g_str_equal(folder, process->folder) &&
           g_strv_equal((const char *const *)environ, (const char *const *)process->environment);
}

int process_end(worker_process *process)
{
    int status = W_EXITCODE(0, SIGKILL);
    // A fork of the caller has the worker's number, but it is not that fork's to end.
    if (process->pid && process->parent == getpid()) {
        kill(-process->pid, SIGKILL);
        TEMP_FAILURE_RETRY(waitpid(process->pid, &status, 0));
    }
    if (process->folder) {
        close(process->channel);
    }
    g_free(process->folder);
    g_strfreev(process->environment);
    *process = (worker_process){0};
    return status;
}
