// The number formats, from their definitions and in long double. None of it uses the code under test.
#pragma once

#include "tests/support/widths.h"

#include <glib.h>
#include <math.h>

// Holds every element exactly, int64_t included.
typedef long double number;

typedef enum { TO_EVEN, TIES_AWAY, DOWNWARD, UPWARD, TO_ZERO, TO_ODD } rounding;

bool is_real(isa_type type);

number value_of(uint64_t bits, isa_type type);
number whole(number value, rounding mode);
// Every NaN comes out as the positive one with all its bits set.
uint64_t real_bits(number value, isa_type type, rounding mode);
// Rounded to even. If `saturates`, a 16-bit type has its largest value for infinity and 0 for NaN.
number held_as(number value, isa_type type, bool saturates);
uint64_t clamped_bits(number whole_value, isa_type type);
uint64_t wrapped_bits(number whole_value, isa_type type);

// A mix of limits, special values, ties, ordinary sizes and plain noise.
uint64_t random_bits(GRand *random, isa_type type);
