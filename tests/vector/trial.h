// One call against a plain model. A trial runs the call at every SIMD level, which must agree to the bit. The model
// then works on a copy of the memory as it was, and the check compares values, definedness tags and the footprint.
#pragma once

#include "tests/support/rig.h"
#include "tests/vector/number_model.h"

#include <criterion/criterion.h>
#include <string.h>

// The start of UB, and of GM, holds three operands.
enum { ROOM_BYTES = 16 << 10, DST = 0, SRC0 = ROOM_BYTES, SRC1 = 2 * ROOM_BYTES, WINDOW_BYTES = 3 * ROOM_BYTES };

typedef struct {
    uint8_t bytes[2][WINDOW_BYTES], tags[2][WINDOW_BYTES]; // by isa_memory
} window;

typedef struct {
    rig *bench;
    window model;
    uint8_t touched[2][WINDOW_BYTES];
    uint8_t tag;    // the largest that the model has loaded since it last stored
    GString *label; // the call and its state, for messages
} trial;

trial *trial_create(uint32_t seed);
void trial_destroy(trial *t);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(trial, trial_destroy)

// From `low` to `high`, both included.
int pick(trial *t, int low, int high);
bool ctrl_bit(const trial *t, int bit);
void set_ctrl_bit(trial *t, int bit, bool value);

// Elements of 1 to 64 bits, at a place counted in bits, lowest first.
uint64_t element_at(const uint8_t *bytes, size_t bit, int bits);
void set_element(uint8_t *bytes, size_t bit, int bits, uint64_t value);

// These reach the machine's UB, not the model's.
void put(trial *t, size_t address, size_t index, isa_type type, number value);
number get(const trial *t, size_t address, size_t index, isa_type type);
// Fills one room with random elements, and makes about one byte in 60 undefined.
void fill_room(trial *t, isa_memory memory, size_t address, isa_type type);

// The call must not be refused.
void trial_run(trial *t, const char *name, isa_type source, isa_type target, int argument_count,
               const uint64_t *arguments);
#define TRIAL_RUN(t, name, source, target, ...)                                                                        \
    trial_run(t, name, source, target, sizeof((uint64_t[]){__VA_ARGS__}) / sizeof(uint64_t), (uint64_t[]){__VA_ARGS__})

// The model's accesses to UB. A store takes `t->tag` and clears it.
uint64_t model_load(trial *t, size_t bit, int bits);
void model_store(trial *t, size_t bit, int bits, uint64_t value);
// Bytes keep their own tags.
void model_move(trial *t, isa_memory to, size_t target, isa_memory from, size_t source, size_t size_bytes);
void model_touch(trial *t, isa_memory memory, size_t address, size_t size_bytes, bool write);

void trial_check(trial *t);

// Of the last call.
void assert_refused(const trial *t, isa_problem problem, const char *words);
void assert_warned(const trial *t, const char *words);
void assert_accepted(const trial *t);
