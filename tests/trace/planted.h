// Kernels in which the parameter `fault` plants one mistake. The planted line ends in a comment with its name.
#pragma once

#include "tests/support/harness.h"

// Each gives a new folder with a case.json, whose kernel is right while `fault` is 0.
// y[i] = i + 0.5, rounded to even, for 128 elements.
char *vector_case(bool is_cpp);
// c = a times the transpose of b, where a[i, k] = 32 i + k, and b[n, k] is 1 where k is n or n + 16.
char *cube_case(bool is_cpp);

enum { OPERAND = 1, STRIDE, TAIL, ROUNDING, MASK, ZERO_BY_ZERO, SHORT_LOAD };

// Runs `aicsim run case.json --set fault=FAULT WORDS...` there.
command_output *run_planted(const char *folder, int fault, const char *const *words);
