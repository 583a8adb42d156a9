// What the plain models of the cube calls share. None of it uses the code under test.
#pragma once

#include "tests/support/rig.h"
#include "tests/support/widths.h"

#include <criterion/criterion.h>
#include <string.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(rig, rig_destroy)

// From `low` to `high`, both included.
int pick(rig *bench, int low, int high);
int ceil_div(int value, int divisor);

// Elements of 4 to 64 bits; of two nibbles the low one comes first.
uint64_t element_at(const uint8_t *bytes, size_t index, int bits);
void set_element(uint8_t *bytes, size_t index, int bits, uint64_t value);

float float_of(uint32_t bits);
uint32_t bits_of_float(float value);
float float_of_half(uint16_t bits);
uint16_t half_of(float value);

// A rig that follows tags, in which every on-chip byte and the start of GM have random ones.
rig *rig_with_tags(uint32_t seed);

// The values and tags that a memory should hold after a call: at first, a copy of those that it holds before.
enum { MODEL_GM_BYTES = 256 << 10 };

typedef struct {
    rig *bench;
    isa_memory memory;
    size_t size_bytes;
    uint8_t *values, *tags;
} expectation;

expectation expect(rig *bench, isa_memory memory);
void expect_copied(expectation *expected, size_t to, isa_memory source, size_t from, size_t size_bytes);
void expect_bytes(expectation *expected, size_t to, uint64_t value, size_t size_bytes, uint8_t tag);
// Compares the whole memory, and frees the expectation.
void assert_as_expected(expectation *expected);

void assert_accepted(const rig *bench, bool accepted);
// The last call drew this problem, with `words` in its message: as an error if it was not accepted.
void assert_complaint(const rig *bench, isa_problem problem, const char *words);

#define ACCEPT(bench, ...) assert_accepted(bench, RIG_CALL(bench, __VA_ARGS__))
#define REFUSE(bench, problem, words, ...)                                                                             \
    (assert_refused(RIG_CALL(bench, __VA_ARGS__)), assert_complaint(bench, problem, words))
void assert_refused(bool accepted);
