// Spreads jobs over child processes, and takes them all down when the user interrupts.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    size_t count;
    void *context;
    // In a child, whose output goes nowhere. It or a child of its own writes the answer to the descriptor.
    void (*work)(void *context, size_t job, int answer_fd);
    // In this process, as jobs end. The answer is empty if the child gave none. False stops the others.
    bool (*take)(void *context, size_t job, const char *answer);
} pool_jobs;

// From here on SIGINT, SIGTERM and SIGHUP wait until they are asked for.
void interrupts_hold(void);
// Waits up to that long for one. It is remembered.
bool interrupts_wait(double seconds);
// Ends the process as the signal would have, if there was one.
void interrupts_obey(void);

// False if it was stopped, or if no process could be started, which sets `*error`. No process outlives the call.
bool pool_run(const pool_jobs *jobs, int process_count, char **error);
