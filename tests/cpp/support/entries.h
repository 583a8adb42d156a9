// Runs one entry of a kernel file under tests/cpp, on arguments that a test holds in C.
#pragma once

#include "tests/support/harness.h"

typedef struct {
    const void *input;
    void *output;
    size_t size_bytes; // 0 for a scalar
    double value;
} entry_argument;

// A GM tensor with the bytes of an array. An output starts with them too, and is copied back if the launch finishes.
#define IN(array) IN_BYTES(array, sizeof(array))
#define OUT(array) OUT_BYTES(array, sizeof(array))
#define IN_BYTES(data, size) ((entry_argument){.input = (data), .size_bytes = (size)})
#define OUT_BYTES(data, size) ((entry_argument){.input = (data), .output = (data), .size_bytes = (size)})
#define SCALAR(number) ((entry_argument){.value = (number)})

typedef struct {
    const char *file; // as in "queues/tensors.cpp"
    const char *entry;
    int blocks;            // 1 if left out
    unsigned flags;        // aicsim_flag bits
    const char *case_keys; // more keys for the case, in which ' stands for ", or NULL
} entry_launch;

// Gives the report, with "printed" for what the kernel printed. Fails the test if the file does not compile.
//     g_autoptr(cJSON) report = RUN_ENTRY("vector/binary.cpp", "add", IN(x), IN(y), OUT(z), SCALAR(64));
//     g_autoptr(cJSON) report = LAUNCH_ENTRY(((entry_launch){"queues/cores.cpp", "meet", .blocks = 4}), OUT(z));
#define RUN_ENTRY(file_name, entry_name, ...)                                                                          \
    LAUNCH_ENTRY(((entry_launch){.file = (file_name), .entry = (entry_name)}), __VA_ARGS__)
#define LAUNCH_ENTRY(launch, ...)                                                                                      \
    run_entry(launch, (entry_argument[]){__VA_ARGS__}, sizeof((entry_argument[]){__VA_ARGS__}) / sizeof(entry_argument))
cJSON *run_entry(entry_launch launch, const entry_argument *arguments, size_t count);

// Asserts that a finding has this kind and this text in its message, and that one of its locations is the line of
// `file` that holds `marker`. Gives that finding.
const cJSON *assert_finding(const cJSON *report, const char *kind, const char *text, const char *file,
                            const char *marker);
