// The insides of a project's host step, shared by its files.
#pragma once

#include "aicsim/operator.h"
#include "sim/case/case.h"
#include "sim/project/project.h"

enum { UNKNOWN_FORMAT = -1 };

typedef struct {
    char *type; // "AddCustom"
    char *root; // the folder that holds op_host and op_kernel
    char *host_folder, *kernel_folder;
    GStrv host_paths;
} project_sources;

typedef struct {
    char *path, *name;
    char *kind; // "__vector__", "__mix__(1, 2)" or ""
} project_entry;

// One input or output of the OpDef, in this run.
typedef struct {
    const aicsim_operand_definition *definition;
    bool is_output;
    GPtrArray *names; // of its tensors: none if it is absent, several if it is dynamic
    int32_t type;     // AICSIM_CANN_UNDEFINED_TYPE until it is known
    int32_t format;   // UNKNOWN_FORMAT until it is known
} project_operand;

typedef struct {
    aicsim_context *context;
    cJSON *tensors; // the case's "tensors", with its parameters put in
    project_sources sources;
    const aicsim_operator *definition;
    project_operand *operands; // the inputs, then the outputs
    size_t operand_count;
    size_t combination;
    GArray *inputs, *outputs; // of aicsim_cann_tensor
    GArray *has_host_values;  // of bool
    GArray *output_instance_counts;
    aicsim_operator_tiling tiling;
} project;

// sources.c
// With no `type`, the only operator.
bool sources_find(const char *folder, const char *type, project_sources *sources, char **error);
void sources_clear(project_sources *sources);
bool sources_find_entry(const project_sources *sources, const char *name, project_entry *entry, char **error);
void project_entry_clear(project_entry *entry);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(project_entry, project_entry_clear)

// cann_types.c
const char *cann_type_short_name(int32_t type);  // as a case spells it: "fp16", "bool"
const char *cann_type_kernel_name(int32_t type); // "half", or NULL
bool cann_type_parse(const char *name, int32_t *type, char **error);
bool cann_format_parse(const char *name, int32_t *format, char **error);

// attributes.c
// Replaces the context's attributes with the OpDef's, in its order and types.
bool attributes_take(project *run, char **error);
// Once the project's functions have run: adds the parameters that are the case's own.
void attributes_add_others(project *run);

// combination.c
// Finds the first combination of the OpDef that has the types and formats known so far.
bool combination_choose(project *run, char **error);
// The operand's own, or else that combination's.
int32_t combination_type(const project *run, const project_operand *operand);
int32_t combination_format(const project *run, const project_operand *operand);
bool combination_lists_type(const project *run, const project_operand *operand, int32_t type);
char *combination_list_types(const project *run, const project_operand *operand);
project_operand *project_find_input(const project *run, const char *name);

// given.c
typedef struct {
    int32_t type, format; // as in project_operand
    bool has_shape;
    aicsim_shape shape;
} given_tensor;

// What the case says of a tensor, or else what the .npy file under `file_key` ("file", "expect") does, unless that is
// NULL.
bool given_read(const project *run, const project_operand *operand, const char *name, const char *file_key,
                given_tensor *given, char **error);
bool given_check_names(const project *run, char **error);
void given_list_tensors(const project *run, project_operand *operand);

// operands.c
void operands_start(project *run);
void operands_clear(project *run);
// The position of its first tensor in the run's `inputs`.
size_t operands_first_tensor(const project *run, const project_operand *input);
aicsim_operator_call operands_call(project *run);
// Makes one argument of an operand, and gives its tensors their types and formats.
bool operands_declare(project *run, const project_operand *operand, aicsim_cann_tensor *tensors, char **error);
bool operands_add_inputs(project *run, char **error);

// outputs.c
bool outputs_add(project *run, char **error);
// After the tiling function, which decides whether InitValue applies.
bool outputs_set_initial_values(project *run, char **error);

// tiling_fields.c
// The struct that is registered for a key, or with no key the usual one. NULL if there is none.
const aicsim_tiling_layout *fields_registered_layout(const aicsim_operator *definition, const uint64_t *key);
// Of the tiling buffer that the vendor's build would make. 0 if only the kernel knows.
size_t fields_capacity_bytes(const aicsim_operator *definition);
// Applies the case's tiling.FIELD parameters, and records them in the context.
bool fields_override(aicsim_context *context, const aicsim_tiling_layout *layout, uint8_t *data, size_t size_bytes,
                     char **error);
cJSON *fields_json(aicsim_context *context, const aicsim_tiling_layout *layout, const uint8_t *data, size_t size_bytes);
// The registered structs as the kernel declares them, on one line.
char *fields_declarations(const aicsim_operator *definition);

// template_keys.c
typedef struct {
    GString *arguments;        // "<half, 8>"
    int kernel_type;           // ASCENDC_TPL_AIV_ONLY and so on, or -1
    const char *tiling_struct; // or NULL
    bool is_deterministic;
} template_instance;

// False, with the reason, if the key names no instance that ASCENDC_TPL_SEL lists.
bool template_instantiate(const aicsim_template_keys *keys, uint64_t key, template_instance *instance, char **reason);

// kernel.c
// Sets the context's kernel and its macros. With a `fault`, the launch only reports that.
bool kernel_prepare(project *run, const char *fault, char **error);
