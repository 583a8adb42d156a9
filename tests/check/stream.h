// Seeded random streams of accesses and syncs, and what a brute-force model and the checker make of them.
#pragma once

#include "sim/check/checker.h"

enum { STREAM_MAX_STEPS = 1024, STREAM_MAX_PROGRAMS = 6, STREAM_MEMORY_BYTES = 512, NO_SYNC = -1 };

typedef enum { ONE_CORE, FOUR_BLOCKS_ON_TWO_CORES, ONE_MIXED_BLOCK, TWO_MIXED_BLOCKS } stream_launch;

typedef struct {
    isa_memory memory;
    bool write;
    uint32_t first_byte, run_bytes, rows, stride_bytes;
} stream_access;

typedef struct {
    int program;  // one block's code on one core
    int position; // in that program
    isa_kind kind;
    isa_pipe pipe;
    isa_sync operands;
    int sync; // the same number for all the steps of one flag or barrier, or NO_SYNC
    stream_access accesses[2];
    int access_count;
    uint32_t repeat; // steps with the same number, from 1, are one call of a loop; 0 for none
    bool is_atomic;
    bool is_muted; // it touches nothing
} stream_step;

// The steps are in an order in which they could run, which is not the order of their programs: a wait may be issued
// before its set.
typedef struct {
    stream_launch launch;
    int program_count, step_count, sync_count;
    stream_step steps[STREAM_MAX_STEPS];
} stream;

// With a `call_count`, the work is that many calls, again and again. With 0, no two are alike.
void stream_generate(stream *made, GRand *random, stream_launch launch, int length, int call_count);
bool step_holds_scalar_unit(const stream_step *step);

// Which steps are over when each one starts.
typedef struct {
    uint64_t before[STREAM_MAX_STEPS][STREAM_MAX_STEPS / 64];
} stream_order;

void model_order(const stream *steps, int removed_sync, stream_order *order);
// Whether two steps race, if neither is muted.
bool model_races(const stream *steps, const stream_order *order, int first, int second);

typedef struct {
    int races[STREAM_MAX_STEPS][2]; // steps
    int race_count;
    bool is_needless[STREAM_MAX_STEPS]; // of each sync
} stream_verdict;

// Runs the stream past the checker, with the cores taking turns at random.
void stream_check(const stream *steps, GRand *random, stream_verdict *verdict);
