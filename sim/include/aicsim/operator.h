// How an operator project's host code, which is C++ over the headers in cann/, describes itself to aicsim.
// Those headers fill these structs. A project never includes this file itself.
#ifndef AICSIM_OPERATOR_H
#define AICSIM_OPERATOR_H

#include "aicsim/tiling.h"

#ifdef __cplusplus
extern "C" {
#endif

// --- Types and formats, by the numbers of ge::DataType and ge::Format ---

enum { AICSIM_CANN_UNDEFINED_TYPE = 28, AICSIM_CANN_FORMAT_ND = 2 };

const char *aicsim_cann_type_name(int32_t type);     // "DT_FLOAT16"
const char *aicsim_cann_format_name(int32_t format); // "FRACTAL_NZ"
int aicsim_cann_type_bits(int32_t type);             // 0 if its elements have no fixed size
// The type in which aicsim stores such elements. False if it has none.
bool aicsim_cann_type_storage(int32_t type, aicsim_dtype *dtype);

typedef struct {
    int32_t type, format, storage_format;
    aicsim_shape shape, storage_shape;
} aicsim_cann_tensor;

// --- The OpDef ---

typedef enum { AICSIM_REQUIRED, AICSIM_OPTIONAL, AICSIM_DYNAMIC } aicsim_presence;

typedef struct {
    const char *name;
    aicsim_presence presence;
    // Position i of every operand's lists is one combination. A list that is `free` goes with any combination.
    aicsim_ints types, formats;
    bool types_are_free, formats_are_free;
    const char *type_follows, *format_follows, *shape_follows; // an input's name, or NULL
    bool host_reads_values;
    size_t first_value_count; // InitValue: none, one, or one for each combination
    const double *first_values;
} aicsim_operand_definition;

typedef struct {
    const char *name;
    aicsim_value_kind kind; // of the value, or of the elements of its lists
    int list_depth;         // 0, 1 or 2
    bool has_default;
    aicsim_value default_value;
} aicsim_attribute_definition;

// --- Tiling data ---

typedef struct {
    const char *path;        // "cube.baseM"
    const char *struct_name; // set if it is a struct, whose members follow
    size_t offset_bytes;
    aicsim_dtype dtype;
    size_t array_length; // 0 for one number
} aicsim_tiling_field;

typedef struct {
    const char *name;
    const char *registered_as; // by REGISTER_TILING_DATA_CLASS: "Add", or "Add_1" for tiling key 1
    size_t size_bytes;
    size_t field_count;
    const aicsim_tiling_field *fields;
} aicsim_tiling_layout;

// --- Template tiling keys ---

typedef enum {
    AICSIM_TEMPLATE_NUMBER, // the key holds the value itself
    AICSIM_TEMPLATE_TYPE,   // the same, and the kernel gets the type of that number
    AICSIM_TEMPLATE_UINT,   // the key holds the value's position among those declared
    AICSIM_TEMPLATE_KERNEL_TYPE,
    AICSIM_TEMPLATE_DETERMINISTIC,
    AICSIM_TEMPLATE_STRUCT,
} aicsim_template_kind;

typedef struct {
    const char *name;
    aicsim_template_kind kind;
    unsigned bits;
    aicsim_ints values; // as written: those of a UINT begin with its mode
} aicsim_template_parameter;

typedef struct {
    size_t count;
    const aicsim_template_parameter *parameters;
} aicsim_template_list;

typedef struct {
    aicsim_template_list declared;
    size_t selection_count;
    const aicsim_template_list *selections;
} aicsim_template_keys;

// Leaves the key alone if the values are not among those declared.
bool aicsim_template_key(const aicsim_template_list *declared, const uint64_t *values, size_t count, uint64_t *key,
                         char **error);

// --- The operator ---

// What the inference and tiling functions see.
typedef struct {
    aicsim_context *context;          // has the inputs, the attributes and the platform
    const aicsim_cann_tensor *inputs; // one for each of the context's
    const bool *has_host_values;      // the same
    aicsim_cann_tensor *outputs;
    size_t output_count;
    const size_t *output_instance_counts;             // one for each output of the OpDef
    size_t defined_input_count, defined_output_count; // of the OpDef
    size_t tiling_capacity_bytes;
} aicsim_operator_call;

// It lasts as long as the operator's description.
typedef struct {
    uint32_t blocks;
    uint64_t key;
    const void *data;
    size_t size_bytes;
    size_t refused_bytes;               // the size of tiling data that did not fit, or 0
    const aicsim_tiling_layout *layout; // NULL if the function wrote plain bytes
    size_t workspace_count;
    const size_t *workspace_bytes;
    bool needs_first_values; // SetNeedAtomic
} aicsim_operator_tiling;

typedef struct aicsim_operator aicsim_operator;
struct aicsim_operator {
    const char *type;
    size_t input_count, output_count, attribute_count, layout_count;
    const aicsim_operand_definition *inputs, *outputs;
    const aicsim_attribute_definition *attributes;
    const aicsim_tiling_layout *layouts; // every one that is registered
    aicsim_template_keys template_keys;
    const char *entry;        // or NULL for the type's name in snake case
    bool lists_chip;          // AddConfig names the chip's family
    size_t most_tiling_bytes; // as given with the tiling function, or 0

    // Each is NULL if the project has no such function, and returns NULL or else why it failed.
    const char *(*infer_shapes)(const aicsim_operator *self, aicsim_operator_call *call);
    const char *(*infer_types)(const aicsim_operator *self, aicsim_operator_call *call);
    const char *(*tile)(const aicsim_operator *self, aicsim_operator_call *call, aicsim_operator_tiling *tiling);
};

// A project's host library exports this. NULL if it has no OpDef of that type. `soc` is like "ascend910b".
typedef const aicsim_operator *aicsim_operator_describer(const char *type, const char *soc);

#ifdef __cplusplus
}
#endif

#endif
