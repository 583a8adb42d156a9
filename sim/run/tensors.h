// A plan's tensors in GM: placed, filled, and compared afterwards.
#pragma once

#include "sim/run/launch.h"

// In the plan's order, into an empty memory. Nothing is filled, so a tensor costs no memory until it is.
bool tensors_place(const case_plan *plan, global_memory *memory, char **error);

// It must last for as long as anything touches the tensors.
typedef struct {
    const case_plan *plan;
    char **error; // gets the first failure to fill a tensor, which may come during the launch
} tensor_source;

typedef enum {
    FILL_FOR_TIMING, // only what the scalar code touches
    FILL_FOR_VALUES, // outputs and small tensors at once, and the rest as it is touched
    FILL_FOR_SAMPLE, // only what is touched, in small pages
} tensor_filling;

// Gives the tensors their initial contents, now or when they are touched.
bool tensors_fill(tensor_source *source, global_memory *memory, tensor_filling filling);
// For each tensor its bytes, if they are its whole initial contents, or else NULL. The caller frees the array.
void **tensors_initial_contents(const case_plan *plan, const global_memory *memory);

// Gives the result its outputs, with their bytes if it computed any.
void tensors_list_outputs(const case_plan *plan, const global_memory *memory, aicsim_result *result);
bool tensors_verify(const case_plan *plan, const global_memory *memory, const aicsim_result *own_tiling,
                    aicsim_result *result, char **error);
