// A plan is a case made concrete for one chip: parameters put in, host step run, every tensor and argument known.
#pragma once

#include "aicsim/case.h"
#include "aicsim/tiling.h"
#include "sim/compile/kernel.h"

#include <cJSON.h>
#include <glib.h>

enum { PLAN_MAX_RANK = 8 };

typedef struct {
    double rtol;
    double atol; // if negative, each element has its own: the reference's bound, or else from the values near it
    double eps;  // replaces the other two if it is not negative
    bool has_error_bounds; // from the reference
    uint64_t max_wrong;
    double max_error; // of those wrong elements; negative for the default
} plan_tolerance;

double plan_usual_rtol(aicsim_dtype dtype);

typedef struct {
    const char *name;
    aicsim_dtype dtype;
    int rank;
    int64_t shape[PLAN_MAX_RANK];
    uint64_t element_count, size_bytes;
    bool has_contents;  // otherwise it starts undefined
    bool fills_in_runs; // see plan_fill_run
    bool is_output;
    bool bypasses_l2;
    plan_tolerance tolerance;
    const char *input_path, *expect_path; // or NULL
    // A tensor list: the run ends it with the addresses of these tensors.
    const int *members;
    int member_count;
} plan_tensor;

typedef struct {
    const char *name;
    int tensor; // a position in `tensors`; -1 for a scalar; tiling bytes and workspaces are tensors too
} plan_argument;

typedef struct {
    const char *kind;
    const char *file; // or NULL
    int line;         // or 0
} plan_silence;

typedef struct {
    const char *name; // of the operator, or else of the entry
    const char *case_path;
    const char *reference_path; // of the Python file that the case names, or NULL
    kernel_source kernel;
    const char *entry; // NULL: the only one
    uint32_t blocks;
    const cJSON *params; // every parameter, with those that the host step chose
    const char *shapes;  // of the problem: "x[8, 64] y[8]"
    const cJSON *tiling; // a project's tiling data by field, or NULL
    uint64_t tiling_key;
    const void *cube_tiling; // the TCubeTiling that the host step named, or NULL
    bool overrides_tiling;   // the case has changed what the project's tiling function chose
    const plan_tensor *tensors;
    int tensor_count;
    const plan_argument *arguments;
    int argument_count;
    const char *const *tiling_warnings; // ends with NULL
    const plan_silence *silences;
    int silence_count;
    bool warnings_fail, auto_sync;
    bool expects_in_parts;      // every output is compared with a reference that can give any part of it
    const char *partial_reason; // NULL unless the tiling leaves out part of the work
    double lower_bound_cycles, estimate_cycles; // 0 unless the host step gave them
    const GPtrArray *host_files;                // the paths that the host step was built from
    double compile_s;                           // spent on the host step's code
} case_plan;

// Checks every data file's size and type, but reads and generates no tensor data.
case_plan *plan_create(const aicsim_case *definition, const aicsim_platform *platform, char **error);
void plan_destroy(case_plan *plan);

// Of all its tensors together.
uint64_t plan_size_bytes(const case_plan *plan);
// The same for two plans of a case that build and launch the kernel alike, whatever their parameters are.
uint64_t plan_launch_digest(const case_plan *plan);
// Fails if a parameter does not reach the kernel as the case means it to.
bool plan_check_macros(const case_plan *plan, const kernel_module *module, char **error);
// Checks the arguments against the entry's parameters, and gives the word of each one that is not a tensor.
bool plan_bind_scalars(const case_plan *plan, const kernel_entry *entry, uint64_t *words, char **error);
// Writes the initial contents of a tensor that has some: the same bytes each time.
bool plan_fill_tensor(const case_plan *plan, int tensor, void *data, char **error);
// The same for a run of its elements, if it `fills_in_runs`.
void plan_fill_run(const case_plan *plan, int tensor, uint64_t first, uint64_t count, void *elements);

// What an output should hold, element by element as stored.
typedef struct {
    // One is set, or neither if the output is unchecked.
    double *values;
    void *exact;          // in the tensor's own type
    double *error_bounds; // or NULL
} plan_expected;

void plan_expected_clear(plan_expected *expected);

// Reads the `expect` files and runs the reference. `data` holds each tensor's initial contents, or NULL for those that
// must be made again. `expected` gets one entry for each tensor.
bool plan_expect(const case_plan *plan, void *const *data, plan_expected *expected, char **error);

// A rectangle of a tensor as stored. Its last axis gives the columns, and the others together the rows.
typedef struct {
    uint64_t first_row, rows, first_column, columns;
} plan_part;

// For a plan that `expects_in_parts`: what a part of one output should hold, row by row. The caller clears `expected`.
bool plan_expect_part(const case_plan *plan, void *const *data, int tensor, plan_part part, plan_expected *expected,
                      char **error);
