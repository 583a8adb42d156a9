// What the simulator needs of a chip. Tiling code sees the same object through aicsim/platform.h.
#pragma once

#include "isa/architecture.h"
#include "sim/chip/accuracy.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct aicsim_platform aicsim_platform;

enum { CHIP_MIN_CLOCK_MHZ = 1, CHIP_MAX_CLOCK_MHZ = 100000 };

// Physical figures, not the smaller ones that the platform queries give.
typedef struct {
    const char *name; // owned by the platform
    const isa_architecture *architecture;
    double clock_mhz;
    int cube_cores, vector_cores;
    uint64_t memory_bytes[ISA_MEMORY_COUNT]; // GM has the size of HBM
    uint64_t l2_bytes;
    double hbm_peak_bytes_per_second; // the part's nominal rate; timing constants give the share that is reached
    bool keeps_inf_nan;               // CTRL[48] at launch
} chip_hardware;

typedef enum { ORIGIN_DOCUMENTED, ORIGIN_MEASURED, ORIGIN_FITTED, ORIGIN_ASSUMED } chip_origin;

// An entry of the profile's "timing" object: {"value": 6.5, "origin": "measured", "source": "..."}.
typedef struct {
    const char *name;
    double value;
    chip_origin origin;
    const char *source;
} chip_constant;

// The one that the profile names. NULL if kernels cannot run on it.
const isa_architecture *chip_architecture(const aicsim_platform *platform);
// False if the chip cannot be simulated: another architecture, or a figure that is missing or makes no sense.
bool chip_describe(const aicsim_platform *platform, chip_hardware *hardware, char **error);
// NULL if the profile has none of that name.
const chip_constant *chip_find_constant(const aicsim_platform *platform, const char *name);
const chip_constant *chip_constants(const aicsim_platform *platform, int *count);
// The errors that `aicsim accuracy` measured for the profile's timing: its "accuracy" object.
const model_accuracy *chip_accuracy(const aicsim_platform *platform);
bool chip_model_error(const aicsim_platform *platform, double *mean_error, double *worst_error); // over all kinds
