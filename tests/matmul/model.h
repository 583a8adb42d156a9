// Runs `matmul` on files of small whole numbers, for which every sum is exact, and compares every element of C with a
// plain model. It shares no code with the operator's own reference, which must pass as well.
#pragma once

#include "tests/support/harness.h"

// `settings` is like "m=64 n=32", and names m, n, k, dtype and out_dtype. Returns the report: one whose status is
// "invalid" is the caller's to judge.
cJSON *check_against_model(const char *settings, GRand *random);
