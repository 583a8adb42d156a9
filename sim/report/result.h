// Everything that one run produced. sim/run fills it and owns it, and sim/report reads it.
#pragma once

#include "aicsim/run.h"
#include "sim/case/plan.h"
#include "sim/check/checker.h"
#include "sim/chip/chip.h"
#include "sim/diagnostics/findings.h"
#include "sim/diagnostics/labels.h"
#include "sim/diagnostics/regions.h"
#include "sim/timing/totals.h"

enum { WORST_ELEMENTS = 5 };

typedef struct {
    uint64_t index;        // in the tensor as stored
    long double got, want; // wide enough for every 64-bit integer
    bool has_writer;
    finding_location writer;
} wrong_element;

typedef struct {
    const plan_tensor *tensor;
    const void *data; // NULL if no values were computed
    bool checked, passed;
    uint64_t sampled_elements; // 0 unless only a sample was compared: so many elements
    uint64_t wrong, unexpected_nans;
    uint64_t far_off;                    // wrong elements that `max_wrong` does not let off
    uint64_t first_wrong, last_wrong;    // indices, if any element is wrong; unchecked, the first is the first NaN
    double max_abs_error;                // infinite if a NaN or an infinity is out of place
    wrong_element worst[WORST_ELEMENTS]; // furthest beyond the tolerance first
    int worst_count;
    label pattern; // what the wrong elements have in common, or empty
} output_result;

// Fills the verdict of an output whose `tensor` and `data` are set, but for the writers. `check`, which may be NULL,
// knows its stores by `tensor_number`.
void output_compare(output_result *output, const plan_expected *expected, const checker *check, int tensor_number);

typedef struct {
    bool has_any; // NaN or infinity
    uint64_t first, first_nan, nan_count;
} not_finite_values;

not_finite_values output_find_not_finite(const output_result *output);

struct aicsim_result {
    aicsim_status status;
    char *message; // why it is invalid; any of what follows may then be missing
    const char *name;
    const cJSON *params;
    const char *shapes;  // as in the plan, or NULL
    const cJSON *tiling; // a project's tiling data by field, or NULL
    uint64_t tiling_key;
    cJSON *cube_tilings;        // of Matmul objects in C++, or of the host step, as in the report; or NULL
    const char *partial_reason; // as in the plan
    chip_hardware chip;
    bool has_model_error;
    double model_mean_error, model_worst_error;
    bool warm_l2, timing_only, checked;
    bool restarted_with_values; // --timing-only was asked for, but the scalar code read a computed byte

    bool finished;       // the launch ran to its end
    bool was_given_up;   // as the options of a tune allow
    double projected_us; // as in pace_watch
    isa_topology topology;
    uint64_t instructions;
    timing_totals *totals;
    region_table regions;
    uint64_t used_bytes[ISA_MEMORY_COUNT]; // the highest end of a buffer or an access, on any core
    site_table *sites;
    finding_list *findings;
    int silenced_findings;
    output_result *outputs;
    int output_count;
    aicsim_timeline *timeline;   // or NULL
    struct value_chain *chain;   // or NULL
    const char *untraced_reason; // why there is none although one was wanted, or NULL
    struct line_dump *dump;      // or NULL

    const char *compiler;
    double compile_s, simulate_s, verify_s;

    struct run_resources *resources; // keeps what is borrowed above alive
};

// The line that the user can change: the innermost outside kernels/lib, or else the innermost. NULL if unknown.
const source_frame *result_frame(const aicsim_result *result, uint32_t site);
// Where that line reaches the instruction through kernels/lib, the library's line that issues it. Else NULL.
const source_frame *result_library_frame(const aicsim_result *result, uint32_t site);
// The part of the critical path in high-level calls other than Matmul, whose instructions are not those of a card.
double result_high_level_cycles(const aicsim_result *result);
// NULL for a location that is on no core.
const isa_core_id *result_core(const aicsim_result *result, int core);
double result_us(const aicsim_result *result, double cycles);
void element_position(const plan_tensor *tensor, uint64_t index, uint64_t position[PLAN_MAX_RANK]);

// The error that was measured on kernels of this launch's kind. If none was, that of all kernels, and `kind` is NULL.
static inline error_figures result_model_error(const aicsim_result *result, const char **kind)
{
    bool is_known = result->totals && result->totals->kind_error.is_measured;
    *kind = is_known ? workload_kind_names[result->totals->kind] : NULL;
    return is_known ? result->totals->kind_error
                    : (error_figures){result->has_model_error, result->model_mean_error, result->model_worst_error};
}
