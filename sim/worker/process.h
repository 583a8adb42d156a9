// A worker's process. It leads a group of its own, which holds the compilers that it starts.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <sys/types.h>

typedef struct {
    pid_t pid; // 0 if there is none
    int channel;
    // As they were when it started.
    pid_t parent;
    char *folder;
    GStrv environment;
} worker_process;

bool process_start(worker_process *process, char **error);
// Whether it lives, and is what a new one would be.
bool process_is_fit(const worker_process *process);
bool process_has_ended(const worker_process *process);
// Ends its whole group, and gives its status as waitpid does. It does nothing if there is no process.
int process_end(worker_process *process);
