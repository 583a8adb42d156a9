// The inside of a tiling context. Its public calls refuse by a long jump, so none of them may hold memory of its own
// at that point: the work is done by functions that return an error, and `context_stop` comes last.
#pragma once

#include "aicsim/context_builder.h"
#include "sim/case/plan.h"
#include "sim/case/random.h"

#include <glib.h>
#include <setjmp.h>

enum { CONTEXT_MAX_BLOCKS = 65535, CONTEXT_MAX_TENSORS = 65536 };

typedef enum { START_UNDEFINED, START_RANDOM, START_FILL, START_DATA, START_FILE, START_CALLBACK } tensor_start;

// A copy of a tensor's contents, which lasts as long as that many of the context's allocations do.
typedef struct {
    void *memory;
    guint allocation_count;
} cached_contents;

typedef struct {
    aicsim_tensor visible; // first, so that one pointer serves for both
    int position;
    bool bypasses_l2;
    plan_tolerance tolerance;
    bool has_own_atol; // the case gives "atol" or "eps", which the reference's error bounds do not replace
    const char *expect_path;
    const int *members; // of a table of addresses
    int member_count;

    tensor_start start;
    double random[2];
    random_source *random_values; // once some were needed
    long double fill_value;
    const void *data;
    const char *path;
    void (*generate)(aicsim_context *context, const aicsim_tensor *tensor, void *elements, const void *state);
    const void *state;

    cached_contents elements, values;
} context_tensor;

typedef enum { ARGUMENT_TENSOR, ARGUMENT_SCALAR, ARGUMENT_NULL, ARGUMENT_AWAITED } argument_kind;

typedef struct {
    const char *name;
    argument_kind kind; // ARGUMENT_AWAITED is a place that the case keeps for the host step to fill
    int tensor;
    long double value;
    bool has_dtype;
    aicsim_dtype dtype;
} context_argument;

typedef struct {
    const char *name;
    aicsim_value value;
    bool was_read, is_chosen; // by the host step
} context_attribute;

struct aicsim_context {
    GStringChunk *strings;
    GPtrArray *allocations; // a stack, which a callback leaves as it found it
    GPtrArray *kept;        // memory that outlasts callbacks
    jmp_buf *on_refusal;
    char *refusal;
    bool has_run;
    bool allows_empty_tensors; // and those of no dimensions
    bool allows_unknown_dimensions;

    const char *op_name, *op_type;
    aicsim_platform *platform;
    const void *compile_info;
    uint64_t seed;
    GArray *attributes;       // of context_attribute
    const aicsim_case *owner; // the case that it was made from, or NULL

    GPtrArray *tensors;          // of context_tensor
    GHashTable *tensors_by_name; // the same
    GPtrArray *inputs, *outputs; // those that are the operator's own
    GArray *instance_counts;     // of size_t, one for each of the operator's inputs
    GArray *arguments;           // of context_argument
    uint64_t tensor_bytes;

    GPtrArray *defines, *include_folders, *warnings;
    const char *kernel_path, *kernel_folder; // a project's
    int own_folder_count;                    // as in kernel_source
    const char *entry, *partial_reason;
    uint32_t blocks; // 0 until it is set
    bool has_tiling_data;
    const void *tiling_data;
    size_t tiling_bytes, tiling_capacity_bytes, workspace_capacity;
    uint64_t tiling_key;
    const void *cube_tiling; // a TCubeTiling, or NULL
    cJSON *tiling_fields;    // a project's tiling data, by name
    bool overrides_tiling;   // the case has changed what a project's tiling function chose
    double lower_bound_cycles, estimate_cycles;
    GArray *workspace_bytes; // of uint64_t

    void (*reference)(aicsim_context *context, const void *state);
    aicsim_part_reference *part_reference; // or NULL; if it is set, `reference` calls it for each whole output
    const void *reference_state;
    // While the reference runs: the run's copy of each tensor's initial contents, and where the results go.
    void *const *run_data;
    plan_expected *expected;
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(aicsim_context, aicsim_context_destroy)

aicsim_context *context_create(const char *op_name, const char *op_type);
const char *context_intern(aicsim_context *context, const char *text);
// Zeroed memory that lasts as long as the context, even if a callback asks for it.
void *context_reserve(aicsim_context *context, size_t count, size_t element_bytes);
// Refuses with a message that it takes over.
void context_stop(aicsim_context *context, char *message);
// Runs code that may refuse, and frees what that code allocates.
bool context_call(aicsim_context *context, void (*body)(aicsim_context *context, void *data), void *data, char **error);
bool context_define(aicsim_context *context, const char *name, const char *value, char **error);

void context_add_include_folder(aicsim_context *context, const char *folder);

void context_add_attribute(aicsim_context *context, const char *name, aicsim_value value);
aicsim_value value_of_ints(aicsim_context *context, const int64_t *values, size_t count);
aicsim_value value_from_json(aicsim_context *context, const cJSON *item);
cJSON *value_to_json(const aicsim_value *value);
// Every parameter as it stands now.
cJSON *context_params_json(const aicsim_context *context);

context_tensor *context_tensor_at(const aicsim_context *context, int position);
// Refuses NULL.
context_tensor *context_tensor_of(aicsim_context *context, const aicsim_tensor *tensor);
char *shape_text(const aicsim_shape *shape); // "[8, 64]"
size_t tensor_size_bytes(const context_tensor *tensor);
// A tensor that is not yet an operand or an argument. Errors name it.
context_tensor *context_create_tensor(aicsim_context *context, const aicsim_tensor_spec *spec, char **error);

typedef enum {
    OPERAND_TENSOR,
    OPERAND_ADDRESS_LIST,
    OPERAND_DESCRIBED_LIST, // the shapes come before the addresses, as ListTensorDesc reads them
} operand_form;

// Makes the last `count` tensors one operand, and they or their table of addresses one argument.
bool context_add_operand(aicsim_context *context, const char *name, size_t count, operand_form form, char **error);
bool context_add_argument(aicsim_context *context, context_argument argument, char **error);
// See plan_launch_digest.
uint64_t context_launch_digest(const aicsim_context *context, const case_plan *plan);
// Adds the workspaces and the tiling data, which follow the other arguments.
bool context_add_launch_arguments(aicsim_context *context, char **error);

// Each sets where a tensor's initial contents come from, once it has checked that they suit the tensor.
bool tensor_start_random(context_tensor *tensor, double low, double high, char **error);
bool tensor_start_fill(context_tensor *tensor, long double value, char **error);
bool tensor_start_file(aicsim_context *context, context_tensor *tensor, const char *path, char **error);
// Returns the memory for the caller to write the elements to.
void *tensor_start_data(aicsim_context *context, context_tensor *tensor, char **error);
bool tensor_write_contents(aicsim_context *context, context_tensor *tensor, void *elements, char **error);
// Whether any run of its elements can be written without the others, which cannot fail.
bool tensor_fills_in_runs(const context_tensor *tensor);
void tensor_write_run(aicsim_context *context, context_tensor *tensor, size_t first, size_t count, void *elements);

// Calls the part reference. The caller clears `expected`, even after an error.
bool context_expect_part(aicsim_context *context, int tensor, plan_part place, plan_expected *expected, char **error);
