// Small kernels for the engine's tests, written as the body of an entry with fixed parameters.
#pragma once

#include "tests/support/harness.h"

enum { TENSOR_WORDS = 256, FIRST_BODY_LINE = 4 };

// The entry is `KIND void k(__gm__ int32_t *x, __gm__ int32_t *y)`. x holds 7s, and the output y starts as zeros.
char *write_body(const char *kind, int blocks, const char *body);
aicsim_result *run_body(const char *kind, int blocks, const char *body, unsigned flags);
// Fails the test, showing the report, if the run did not finish.
const int32_t *words_of(const aicsim_result *result);

// Asserts that the body, run without the checker, is a fault whose first finding has this kind and this text, and is at
// this line of the body, counted from 1.
void assert_fault(const char *kind, int blocks, const char *body, const char *finding_kind, int line, const char *text);
