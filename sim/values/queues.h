// A queue of instructions for each core, and the threads that empty them. One thread, the owner, calls everything here.
#pragma once

#include "isa/instruction.h"

typedef struct core_queues core_queues;

// The `number`-th instruction that was queued for a core, counted from 1.
typedef struct {
    int core;
    uint64_t number;
} ticket;

enum { QUEUES_MAX_PREREQUISITES = 4 };

// Instructions of other cores that must finish first.
typedef struct {
    int count;
    ticket tickets[QUEUES_MAX_PREREQUISITES];
} prerequisites;

core_queues *queues_create(int core_count);
// Finishes what was queued first.
void queues_destroy(core_queues *queues);

// Starts as many of `count` threads as the host allows. The owner alone can finish whatever is queued.
void queues_start_workers(core_queues *queues, int count);
// Sleeping workers do not notice new instructions without this.
void queues_wake_worker(core_queues *queues);

// For a core whose queue is empty.
void queues_run_now(core_queues *queues, int core, const isa_instruction *instruction);
// Copies the instruction. If the queue is full, the owner works until it is not. `load` is what it reads of GM.
ticket queues_append(core_queues *queues, int core, const isa_instruction *instruction, const prerequisites *first,
                     const isa_read_ahead *load);

ticket queues_last(const core_queues *queues, int core);
bool queues_finished(const core_queues *queues, ticket wanted);
// The owner works, on this queue if it can, until the instruction has finished.
void queues_wait(core_queues *queues, ticket wanted);

isa_vector_results *queues_results(core_queues *queues, int core);
