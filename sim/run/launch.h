// One launch on a device. This is where the engine, the checker, the clock and the recorder meet.
#pragma once

#include "sim/engine/engine.h"
#include "sim/report/result.h"
#include "sim/run/options.h"
#include "sim/timing/clock.h"

// What lasts from one launch to the next.
typedef struct {
    const aicsim_platform *platform;
    chip_hardware chip;
    timing_model *model; // with the contents of L2
    global_memory *memory;
    bool is_warm; // it has run a launch
} device;

// The platform must outlive the device, and every result that comes from it.
device *device_create(const aicsim_platform *platform, char **error);
void device_destroy(device *card);

// For a launch that computes only some values, and the one before it that finds out which. Either call may be NULL.
typedef struct {
    // Sees each instruction that touches memory, in the order of their effects. Only in a launch with checks.
    void (*take_effect)(void *context, int core, uint64_t sequence, const isa_instruction *instruction,
                        const isa_footprint *footprint);
    bool (*wants_values)(void *context, int core, uint64_t sequence);
    void *context;
} value_watcher;

typedef struct {
    const char *name;      // it must outlive the result
    kernel_module *module; // loaded with `engine_runtime`; it must outlive the result
    const kernel_entry *entry;
    const source_frame *launched_at; // the user's line in a whole program, or NULL
    const uint64_t *arguments;       // as for kernel_invoke; a GM pointer is an allocation's `data`
    uint32_t blocks;
    uint64_t dynamic_ub_bytes;
    const aicsim_options *options; // AICSIM_WARM_L2 and AICSIM_NO_VERIFY are the caller's business
    int64_t start_us;              // on the monotonic clock: when the timeout began
    const value_watcher *watcher;  // or NULL
} launch_request;

// A launch that the chip cannot hold gives an invalid result. NULL if it computed no values and the kernel needed one.
// Outputs and more findings may be added until `launch_conclude`.
aicsim_result *launch_kernel(device *card, const launch_request *request);
// The instruction that last wrote a byte of a tensor, if the checker knows it.
bool launch_last_writer(const aicsim_result *result, int tensor, uint64_t offset_bytes, finding_location *writer);
// A site of this result with the lines of a location in its `watched` result, which had another build of the kernel.
uint32_t launch_adopt_site(aicsim_result *result, const finding_location *location);
// Settles the status and completes the timeline.
void launch_conclude(aicsim_result *result, bool warnings_fail);
