// Times measured on a card, each with the case that reproduces it.
#pragma once

#include "aicsim/platform.h"
#include "aicsim/run.h"

#include <glib.h>

// The task's time, then the mean busy time of each pipe.
typedef enum {
    TIME_TASK,
    TIME_AIC_MAC,
    TIME_AIC_MTE1,
    TIME_AIC_MTE2,
    TIME_AIC_MTE3,
    TIME_AIC_FIXPIPE,
    TIME_AIC_SCALAR,
    TIME_AIV_VEC,
    TIME_AIV_MTE2,
    TIME_AIV_MTE3,
    TIME_AIV_SCALAR,
    TIME_COUNT,
} time_kind;

// As a result's JSON spells it: "task_us", "aic_mac_time".
const char *time_name(time_kind kind);

typedef struct {
    double us[TIME_COUNT];
} time_set;

typedef enum { KERNEL_UNKNOWN, KERNEL_VECTOR, KERNEL_CUBE, KERNEL_MIXED } kernel_kind;

// What a profile says of its launch. Each is 0 where it is silent.
typedef struct {
    uint32_t blocks;
    kernel_kind kind;
} launch_shape;

typedef enum {
    SCORE_ALL,
    SCORE_RANK,  // only its order within its sweep
    SCORE_APART, // reported beside the totals
    SCORE_NONE,  // listed with its note, and not run
} score_kind;

extern const char *const score_names[];

typedef struct {
    char *place; // "file:line", or a folder
    char *id, *workload, *kind, *sweep, *source, *note;
    score_kind score;
    bool is_held_out; // it tests the model, and no fit sees it
    aicsim_case *definition;
    aicsim_platform *platform;
    bool warm;
    launch_shape shape;
    time_set measured;       // 0: not measured
    bool counts[TIME_COUNT]; // otherwise it is only shown
} measurement;

// What a measurement gets where its file is silent.
typedef struct {
    const char *chip; // as for --chip, or NULL; its timing constants also replace those of a row's own chip
    double clock_mhz;
    const char *case_name;
    char **settings; // KEY=VALUE, or NULL
    bool warm;
    const char *op_name; // the kernel to take from a profile that holds several, or NULL
} measurement_defaults;

GPtrArray *measurements_create(void);
// Appends the rows of a CSV file, or the launches in a profile.
bool measurements_read(GPtrArray *rows, const char *path, const measurement_defaults *defaults, char **error);

// The pipe with the longest time that counts, or TIME_TASK if there is none.
time_kind measurement_busiest_pipe(const measurement *row);
