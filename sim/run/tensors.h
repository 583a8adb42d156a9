// A plan's tensors in GM: placed, filled, and compared afterwards.
#pragma once

#include "sim/run/launch.h"

// In the plan's order, into an empty memory. Nothing is filled, so a tensor costs no memory until it is.
bool tensors_place(const case_plan *plan, global_memory *memory, char **error);
bool tensors_fill_one(const case_plan *plan, global_memory *memory, int tensor, char **error);
bool tensors_fill_all(const case_plan *plan, global_memory *memory, char **error);

// Gives the result its outputs, with their bytes if it computed any.
void tensors_list_outputs(const case_plan *plan, const global_memory *memory, aicsim_result *result);
bool tensors_verify(const case_plan *plan, const global_memory *memory, const aicsim_result *own_tiling,
                    aicsim_result *result, char **error);
