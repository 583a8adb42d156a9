// Random ways to walk the operands of a call: by count, in counter mode or under a mask, with any strides.
#pragma once

#include "tests/vector/trial.h"

typedef enum { BY_COUNT, COUNTER_MODE, NORMAL_MODE, WALK_MODES } walk_mode;

// Operand 0 is the target.
typedef struct {
    walk_mode mode;
    int lanes, repeats;
    int count;        // unless in normal mode
    int repeat_field; // what the call is given, which counter mode ignores
    uint64_t mask[2];
    int address[3], bits[3], block_stride[3], repeat_stride[3];
} shape;

// Also sets the machine's mask and its mode.
shape random_shape(trial *t, walk_mode mode, int target_bits, int source_bits);
shape dense_shape(int count, int target_bits, int source_bits);
// Lays a source over the target, if the two have one width.
void make_in_place(shape *s, int source);

bool is_live(const shape *s, int repeat, int lane);
size_t lane_bit(const shape *s, int operand, int repeat, int lane);

#define FOR_LIVE_LANES(s, repeat, lane)                                                                                \
    for (int(repeat) = 0; (repeat) < (s)->repeats; (repeat)++)                                                         \
        for (int(lane) = 0; (lane) < (s)->lanes; (lane)++)                                                             \
            if (is_live(s, repeat, lane))

// Runs a call of the usual form: `operands` pointers, a scalar unless that is NULL, then a count or a repeat and
// strides.
void run_shaped(trial *t, const char *name, isa_type source, isa_type target, const shape *s, int operands,
                const uint64_t *scalar);
