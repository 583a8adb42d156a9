// How far a profile's times are from measured ones: in all, and for each kind of kernel.
#pragma once

#include <cJSON.h>
#include <stdbool.h>

typedef enum {
    KIND_MATMUL,
    KIND_LARGE_MATMUL,
    KIND_SKINNY,
    KIND_SHORT_K,
    KIND_SPLIT_K,
    KIND_PITCH,
    KIND_CROSS_CORE,
    KIND_VECTOR,
    KIND_STREAMING,
    KIND_TRANSFER,
    KIND_SCALAR,
    KIND_COUNT,
} workload_kind;

// It ends with NULL.
extern const char *const workload_kind_names[KIND_COUNT + 1];

// Relative errors of task times.
typedef struct {
    bool is_measured;
    double mean, worst;
} error_figures;

typedef struct {
    error_figures all, kinds[KIND_COUNT];
} model_accuracy;

// The "accuracy" object of a profile.
bool accuracy_read(const cJSON *object, model_accuracy *accuracy, char **error);
cJSON *accuracy_json(const model_accuracy *accuracy);
