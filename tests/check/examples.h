// Kernels in files, whose lines carry marks such as "// [1]" where a finding must point.
#pragma once

#include "tests/support/harness.h"

// A kernel of tests/check/kernels whose entry takes x, y, a workspace of 2048 floats and a number that picks its
// variant.
typedef struct {
    const char *file;
    int blocks;
    const char *x_dtype; // x is filled with ones
    int x_elements, y_elements;
    const char *y_keys; // more keys of the output, or NULL
} example;

// `case_keys` may be NULL.
char *example_write_case(const example *kernel, int variant, const char *case_keys);
cJSON *example_run(const example *kernel, int variant, unsigned flags);

// Fails the test unless the call stack of the location passes through a line of `file` that has the mark.
void assert_marked(const cJSON *location, const char *file, const char *mark);
// The first finding whose message has this text, or NULL.
const cJSON *finding_saying(const cJSON *report, const char *text);
int count_findings(const cJSON *report, const char *severity);
