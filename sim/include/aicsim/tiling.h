// What a tiling function sees and decides. A case's host step and a function under unit test get the same context.
//
//     uint32_t aicsim_host_step(aicsim_context *context)
//     {
//         int64_t n = aicsim_param_int(context, "n", 1, INT32_MAX);
//         int64_t cores = aicsim_get_core_num_aiv(aicsim_context_platform(context));
//         aicsim_add_tensor(context, &(aicsim_tensor_spec){"x", AICSIM_FP16, AICSIM_SHAPE(n), .random = {-1, 1}});
//         aicsim_add_tensor(context, &(aicsim_tensor_spec){"y", AICSIM_FP16, AICSIM_SHAPE(n), .output = true});
//         aicsim_add_int(context, "n", n);
//         aicsim_set_block_count(context, aicsim_param_int_or(context, "cores", 1, cores, cores));
//         aicsim_set_reference(context, reference, NULL);
//         return AICSIM_TILING_OK;
//     }
//
// No call needs its result checked: one that cannot be answered refuses, as aicsim_refuse does. The context copies
// what it is given and owns what it returns.
#ifndef AICSIM_TILING_H
#define AICSIM_TILING_H

#include "aicsim/platform.h"

#ifdef __cplusplus
extern "C" {
#endif

#define AICSIM_PRINTF(position) __attribute__((format(printf, position, (position) + 1)))

typedef struct aicsim_context aicsim_context;

#define AICSIM_TILING_OK UINT32_C(0)
#define AICSIM_TILING_FAILED UINT32_C(0xFFFFFFFF)
typedef uint32_t aicsim_tiling_function(aicsim_context *context);
// What a case's "host" file defines, unless "host_entry" names another function.
aicsim_tiling_function aicsim_host_step;

// --- Element types ---

typedef enum {
    AICSIM_FP16,
    AICSIM_BF16,
    AICSIM_FP32,
    AICSIM_INT8,
    AICSIM_INT16,
    AICSIM_INT32,
    AICSIM_INT64,
    AICSIM_UINT8,
    AICSIM_UINT16,
    AICSIM_UINT32,
    AICSIM_UINT64,
} aicsim_dtype;

size_t aicsim_dtype_bytes(aicsim_dtype dtype);
bool aicsim_dtype_is_float(aicsim_dtype dtype);
const char *aicsim_dtype_name(aicsim_dtype dtype);   // "bf16"
const char *aicsim_dtype_c_name(aicsim_dtype dtype); // as a kernel spells it: "bfloat16_t"
bool aicsim_dtype_from_name(const char *name, aicsim_dtype *dtype);

void aicsim_to_doubles(aicsim_dtype dtype, const void *elements, size_t count, double *values);
// Rounds to nearest, ties to even. Integers saturate.
void aicsim_from_doubles(aicsim_dtype dtype, const double *values, size_t count, void *elements);
// The value that storing it in that type would leave.
double aicsim_round_to(aicsim_dtype dtype, double value);

// --- Refusing, warning and memory ---

// Ends the tiling function or callback at once, with that reason. Only if a test calls the function itself, and not
// through aicsim_context_run, does this return: the context then keeps the first reason.
uint32_t aicsim_refuse(aicsim_context *context, const char *format, ...) AICSIM_PRINTF(2);
// Refuses unless the condition holds.
void aicsim_require(aicsim_context *context, bool condition, const char *format, ...) AICSIM_PRINTF(3);
// A `tiling` warning: the tiling runs, but bends a documented rule.
void aicsim_warn(aicsim_context *context, const char *format, ...) AICSIM_PRINTF(2);

// Zeroed memory, and a copy, that last as long as the context. Unlike malloc's, they do not leak on a refusal.
// What a callback allocates lasts until that callback returns.
void *aicsim_alloc(aicsim_context *context, size_t count, size_t element_bytes);
void *aicsim_keep(aicsim_context *context, const void *data, size_t size_bytes);

// --- The operator and the chip ---

aicsim_platform *aicsim_context_platform(aicsim_context *context); // the context's own copy
const char *aicsim_op_name(const aicsim_context *context);
const char *aicsim_op_type(const aicsim_context *context);
const void *aicsim_compile_info(const aicsim_context *context); // NULL in a case
uint64_t aicsim_seed(const aicsim_context *context);            // --seed, for contents that a callback makes

// --- Parameters. A case's parameters are its attributes, in the order of its "params". ---

typedef enum {
    AICSIM_VALUE_NULL,
    AICSIM_VALUE_BOOL,
    AICSIM_VALUE_INT,
    AICSIM_VALUE_FLOAT,
    AICSIM_VALUE_STRING,
    AICSIM_VALUE_LIST,
} aicsim_value_kind;

typedef struct aicsim_value {
    aicsim_value_kind kind;
    bool boolean;
    int64_t integer;
    double number; // set for an integer too
    const char *string;
    size_t count;
    const struct aicsim_value *items;
} aicsim_value;

typedef struct {
    size_t count;
    const int64_t *values;
} aicsim_ints;

typedef struct {
    size_t count;
    const aicsim_ints *lists;
} aicsim_int_lists;

size_t aicsim_attr_count(const aicsim_context *context);
const aicsim_value *aicsim_attr(const aicsim_context *context, size_t position); // NULL past the last
const aicsim_value *aicsim_param(aicsim_context *context, const char *name);

// False for null, which asks the host step to choose, and for a parameter that does not exist.
bool aicsim_param_given(const aicsim_context *context, const char *name);
// Ranges include both ends. `choices` is like "ND|NZ", matched in any letter case, and the result counts from 0.
int64_t aicsim_param_int(aicsim_context *context, const char *name, int64_t min, int64_t max);
double aicsim_param_float(aicsim_context *context, const char *name);
bool aicsim_param_bool(aicsim_context *context, const char *name);
const char *aicsim_param_string(aicsim_context *context, const char *name);
int aicsim_param_choice(aicsim_context *context, const char *name, const char *choices);
aicsim_dtype aicsim_param_dtype(aicsim_context *context, const char *name, const char *choices); // NULL: any
aicsim_ints aicsim_param_ints(aicsim_context *context, const char *name, int64_t min, int64_t max);
aicsim_int_lists aicsim_param_int_lists(aicsim_context *context, const char *name, int64_t min, int64_t max);

// Records what the host step chose, so that the `params` of a result reproduce the run.
void aicsim_choose_int(aicsim_context *context, const char *name, int64_t value);
void aicsim_choose_float(aicsim_context *context, const char *name, double value);
void aicsim_choose_bool(aicsim_context *context, const char *name, bool value);
void aicsim_choose_string(aicsim_context *context, const char *name, const char *value);
void aicsim_choose_ints(aicsim_context *context, const char *name, const int64_t *values, size_t count);

// The parameter if it is given. Otherwise `choice`, which is recorded.
int64_t aicsim_param_int_or(aicsim_context *context, const char *name, int64_t min, int64_t max, int64_t choice);
bool aicsim_param_bool_or(aicsim_context *context, const char *name, bool choice);
int aicsim_param_choice_or(aicsim_context *context, const char *name, const char *choices, int choice);
aicsim_dtype aicsim_param_dtype_or(aicsim_context *context, const char *name, const char *choices, aicsim_dtype choice);

// --- Tensors ---

enum { AICSIM_MAX_RANK = 8 };

typedef struct {
    size_t rank;
    int64_t dims[AICSIM_MAX_RANK];
} aicsim_shape;

#define AICSIM_RANK_(a, b, c, d, e, f, g, h, rank, ...) rank
// An initialiser: `aicsim_shape shape = AICSIM_SHAPE(m, n);`
// clang-format off
#define AICSIM_SHAPE(...) {AICSIM_RANK_(__VA_ARGS__, 8, 7, 6, 5, 4, 3, 2, 1, 0), {__VA_ARGS__}}
// clang-format on

typedef enum {
    AICSIM_FORMAT_ND,
    AICSIM_FORMAT_NZ,
    AICSIM_FORMAT_NCHW,
    AICSIM_FORMAT_NHWC,
    AICSIM_FORMAT_NC1HWC0,
    AICSIM_FORMAT_FRACTAL_Z,
    AICSIM_FORMAT_NCDHW,
    AICSIM_FORMAT_NDHWC,
    AICSIM_FORMAT_NDC1HWC0,
} aicsim_format;

typedef struct {
    const char *name;
    aicsim_dtype dtype;
    aicsim_shape shape, storage_shape;
    aicsim_format format, storage_format;
    int64_t element_count; // as stored
    bool is_output;
    bool has_contents; // otherwise it starts undefined
    bool from_file;    // the user gave those contents, so they may need checking
} aicsim_tensor;

// Inputs and outputs count in the order of the arguments. Each of these gives NULL if there is no such tensor.
size_t aicsim_input_count(const aicsim_context *context);
size_t aicsim_output_count(const aicsim_context *context);
const aicsim_tensor *aicsim_input(const aicsim_context *context, size_t position);
const aicsim_tensor *aicsim_output(const aicsim_context *context, size_t position);
const aicsim_tensor *aicsim_find_tensor(const aicsim_context *context, const char *name);
// By the operator's own numbering, in which a tensor list is one input with many instances and an absent one has none.
size_t aicsim_instance_count(const aicsim_context *context, size_t input);
const aicsim_tensor *aicsim_input_instance(const aicsim_context *context, size_t input, size_t instance);

// A tensor's initial contents as stored: in its own type, as doubles, and a run of them as doubles.
const void *aicsim_tensor_data(aicsim_context *context, const aicsim_tensor *tensor);
const double *aicsim_tensor_values(aicsim_context *context, const aicsim_tensor *tensor);
void aicsim_tensor_read(aicsim_context *context, const aicsim_tensor *tensor, int64_t first, int64_t count,
                        double *values);

// --- Arguments. The entry gets the case's "args", then these in the order added, then workspaces, then tiling data.
// ---

typedef struct {
    double rtol, atol;
    double eps;         // replaces the other two if it is above 0
    uint64_t max_wrong; // each within ten times the tolerance
} aicsim_tolerance;

typedef struct {
    const char *name;
    aicsim_dtype dtype;
    aicsim_shape shape;
    bool output;
    bool bypass_l2;
    const aicsim_tolerance *tolerance; // NULL: the default of the type

    // Initial contents, from at most one of these. --input takes their place.
    double random[2]; // uniform between the two, ends included
    bool fill;        // every element is `fill_value`
    double fill_value;
    const void *data; // elements of `dtype`
    // Writes elements of `dtype` into zeroed memory, the same ones each time. It is called only when they are needed.
    void (*generate)(aicsim_context *context, const aicsim_tensor *tensor, void *elements, const void *state);
    const void *state; // must outlast the host step: see aicsim_keep

    // For a tensor that is not stored as its `shape` says.
    aicsim_shape storage_shape;
    aicsim_format format, storage_format;
} aicsim_tensor_spec;

const aicsim_tensor *aicsim_add_tensor(aicsim_context *context, const aicsim_tensor_spec *spec);
// One argument: a GM table of the members' 64-bit addresses. Members without a name become NAME0, NAME1 and so on.
const aicsim_tensor *const *aicsim_add_tensor_list(aicsim_context *context, const char *name,
                                                   const aicsim_tensor_spec *members, size_t count);
// A null pointer, for an optional tensor that is absent.
void aicsim_add_null(aicsim_context *context, const char *name);
// Whether --input, --expect or the case's "tensors" names a tensor, which then has to be added.
bool aicsim_tensor_given(const aicsim_context *context, const char *name);
// Scalars take the type of the entry's parameter, which must be able to hold them.
void aicsim_add_int(aicsim_context *context, const char *name, int64_t value);
void aicsim_add_float(aicsim_context *context, const char *name, double value);

// --- The launch ---

// Compiles the kernel with -DNAME=VALUE.
void aicsim_define(aicsim_context *context, const char *name, const char *format, ...) AICSIM_PRINTF(3);
void aicsim_set_entry(aicsim_context *context, const char *name);
void aicsim_set_block_count(aicsim_context *context, int64_t blocks);
// The kernel gets a GM pointer to a copy, named "tiling".
void aicsim_set_tiling_data(aicsim_context *context, const void *data, size_t size_bytes);
// The kernel sees it as the macro TILING_KEY.
void aicsim_set_tiling_key(aicsim_context *context, uint64_t key);
// Undefined GM, named "workspace", then "workspace1" and so on. For 0 bytes the kernel gets a null pointer.
void aicsim_add_workspace(aicsim_context *context, uint64_t size_bytes);
// Optional: the TCubeTiling of a kernel in C, for the report and for the tilings.h of `aicsim tune --shapes`.
void aicsim_set_cube_tiling(aicsim_context *context, const void *tiling, size_t size_bytes);
// Says why this tiling does less work than others of the same problem. It runs, but a sweep does not rank it.
void aicsim_set_partial(aicsim_context *context, const char *reason);
// Optional: core cycles that this tiling cannot beat, so that `aicsim tune` can skip it once it has a faster one.
void aicsim_set_lower_bound(aicsim_context *context, double cycles);
// Optional: about how many it will take. Only ratios matter: tune tries the lowest first, and skips the far higher.
void aicsim_set_estimate(aicsim_context *context, double cycles);

// --- The reference ---

// It is called only when outputs are verified. `state` must outlast the host step: see aicsim_keep.
void aicsim_set_reference(aicsim_context *context, void (*reference)(aicsim_context *context, const void *state),
                          const void *state);
// Where the reference writes what an output should hold, as stored: as doubles, or in the output's own type. It
// starts as the output's initial contents, or zeros. An output for which the reference asks neither stays unchecked.
double *aicsim_expected_values(aicsim_context *context, const aicsim_tensor *output);
void *aicsim_expected_data(aicsim_context *context, const aicsim_tensor *output);

// Says that the reference knows how far rounding can move each element of that output, and so has it run even with
// --expect. The bounds take the place of `atol`. Beside `eps` they are a second rule, which no element may break.
void aicsim_use_error_bounds(aicsim_context *context, const aicsim_tensor *output);
// Where the reference writes them, as stored. They start as zeros. NULL if they are not used, as when the case gives
// an `atol` or `eps` of its own.
double *aicsim_error_bounds(aicsim_context *context, const aicsim_tensor *output);

// A rectangle of an output as stored. Its last axis gives the columns, and the other axes together the rows.
typedef struct {
    const aicsim_tensor *output;
    int64_t first_row, rows, first_column, columns;
    // Where the reference writes, row by row. They start as those of aicsim_expected_values and aicsim_error_bounds.
    double *values, *error_bounds;
} aicsim_part;

// In place of aicsim_set_reference: a reference that gives any part of any output. A run asks it for each whole output.
// `sweep` and `tune` can then check a large problem on a sample of its tiles. Read the inputs with aicsim_tensor_read,
// which makes only the elements that you ask for.
typedef void aicsim_part_reference(aicsim_context *context, const aicsim_part *part, const void *state);
void aicsim_set_part_reference(aicsim_context *context, aicsim_part_reference *reference, const void *state);

#ifdef __cplusplus
}
#endif

#endif
