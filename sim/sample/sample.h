// The cheap check of a large run. A first launch has every check but no values, and records its dataflow. From that a
// few tiles of each output are chosen. A second launch computes only what those depend on, and they are compared with
// the same parts of the reference.
#pragma once

#include "sim/engine/global_memory.h"
#include "sim/report/result.h"
#include "sim/sample/dataflow.h"

// tiles.c
// Asks the dataflow for the first and the last tile of an output, one of each kind, the last of each core, and a few
// between. Gives them as plan_parts. NULL if the kernel did not write the whole output: no sample could show that the
// rest is meant to stay as it was.
GArray *sample_choose_tiles(dataflow *flow, const aicsim_result *result, const plan_tensor *output, int tensor);

// parts.c
uint64_t sample_columns(const plan_tensor *tensor);
// Appends plan_parts for the whole elements of a box. Its offset counts from the start of the tensor.
void sample_add_parts(GArray *parts, const plan_tensor *tensor, const isa_box *box);

// compare.c
// Fills the verdict of an output whose `tensor` is set.
bool sample_compare(const case_plan *plan, void *const *initial_contents, const uint8_t *data, const GArray *parts,
                    output_result *output, char **error);
