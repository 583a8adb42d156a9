// The inside of a case: the JSON of all its layers, and what reads it.
#pragma once

#include "sim/base/json.h"
#include "sim/case/context.h"

enum { CASE_FORMAT = 1 };

// The key of a case's root, and of no file, that holds each parameter as it was first declared.
#define DECLARED_PARAMS "declared"

// The keys that give a tensor its initial contents, those that compare it, and all that an entry of "tensors" may have.
#define TENSOR_START_KEYS "file", "random", "fill", "values"
#define TENSOR_COMPARISON_KEYS "expect", "rtol", "atol", "eps", "max_wrong", "max_error"
#define TENSOR_OPTION_KEYS TENSOR_START_KEYS, "l2", TENSOR_COMPARISON_KEYS

struct aicsim_case {
    char *name;          // as the user gave it, for errors
    char *path;          // of the file that was opened
    char *operator_name; // of the bundled operator that it is or extends, or NULL
    char *kernel_folder; // of the file that names the kernel
    char *python;        // the interpreter for its "reference", or NULL
    cJSON *root;         // with all that it inherits, and every path absolute
    uint64_t seed;
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(aicsim_case, aicsim_case_destroy)

// A case with nothing in it yet. `name` is for errors.
aicsim_case *case_create(const char *name);
// Checks the keys of one file, or of one bundled case, and lays them over what the case has. `folder` is absolute.
bool case_add_layer(aicsim_case *definition, cJSON *layer, const char *folder, char **error);
void case_merge_tensor_options(aicsim_case *definition, const char *tensor, const cJSON *options);
cJSON *case_object_under(cJSON *parent, const char *key); // made if it is absent
bool case_is_project(const aicsim_case *definition);
// Gives the context the case's "include" and "macros".
bool case_take_compiler_settings(aicsim_context *context, char **error);
// Whether that string stands anywhere in the item.
bool case_holds_text(const cJSON *item, const char *text);
bool case_check_param(const cJSON *value, char **error);
// Fails, suggesting the nearest name, unless `params` has that key.
bool case_require_param(const cJSON *params, const char *name, char **error);

// The bundled operator that a name begins with, or NULL: "silicon/add" for "silicon/add/small".
char *bundled_operator_of(const char *name);
char *bundled_path(const char *operator_name, const char *file);
// Every case by name: an empty object if the operator has none.
cJSON *bundled_read_cases(const char *operator_name, char **error);

// A copy of an object in which each "$key" is that parameter.
cJSON *case_substitute(const cJSON *object, const cJSON *params, char **error);
bool case_read_element(const cJSON *item, aicsim_dtype dtype, long double *value, char **error);
bool case_read_shape(const cJSON *list, aicsim_shape *shape, char **error);
// Leaves `*path` alone if the key is absent.
bool case_read_path(aicsim_context *context, const cJSON *options, const char *key, const char **path, char **error);
// Adds the case's "args". Scalars get their values afterwards, when the host step has chosen every parameter.
bool case_add_arguments(aicsim_context *context, char **error);
bool case_resolve_scalars(aicsim_context *context, const cJSON *params, char **error);
// Turns the parameters of "defines" into macros.
bool case_define_macros(aicsim_context *context, const cJSON *params, char **error);
// Applies the tensor's entry in the case's "tensors", which is also where --input and --expect go.
bool case_override_tensor(aicsim_context *context, context_tensor *tensor, char **error);

// Fails if a parameter is set to a value that nothing reads. The host step has run.
bool case_check_params_used(aicsim_context *context, char **error);
// The same for macros, given the files that the kernel's build read.
bool case_check_macros(const aicsim_context *context, const GPtrArray *files, char **error);

// Runs the case's host step on the context. `*library`, if it is set, must outlast the context's callbacks.
bool host_step_run(aicsim_context *context, void **library, GPtrArray *files_read, double *compile_s, char **error);
// The word that each scalar or null argument gives the entry.
bool arguments_bind(const aicsim_context *context, const kernel_entry *entry, uint64_t *words, char **error);
