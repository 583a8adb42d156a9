// Unit tests of tiling functions with no card: build the function's context, run it, and read what it decided.
#ifndef AICSIM_CONTEXT_BUILDER_H
#define AICSIM_CONTEXT_BUILDER_H

#include "aicsim/case.h"
#include "aicsim/tiling.h"

#ifdef __cplusplus
extern "C" {
#endif

// --- Building. The first call that is at fault makes aicsim_builder_build fail with its reason. ---

typedef struct aicsim_builder aicsim_builder;

aicsim_builder *aicsim_builder_create(const char *op_name, const char *op_type);
// Frees the builder, whatever comes of it.
aicsim_context *aicsim_builder_build(aicsim_builder *builder, char **error);

// A copy of that platform, or the chip of that name or file. With neither, the default chip.
void aicsim_builder_set_platform(aicsim_builder *builder, const aicsim_platform *platform);
void aicsim_builder_set_chip(aicsim_builder *builder, const char *name_or_path);
void aicsim_builder_set_compile_info(aicsim_builder *builder, const void *compile_info); // borrowed
// Without these, a function may set any amount of tiling data and add any number of workspaces.
void aicsim_builder_set_tiling_capacity(aicsim_builder *builder, size_t size_bytes);
void aicsim_builder_set_workspace_capacity(aicsim_builder *builder, size_t count);

// Optional: the number of tensors that the build must find, and how the input tensors, in order, are dealt to the
// operator's inputs. Otherwise each is an input of its own.
void aicsim_builder_set_io_counts(aicsim_builder *builder, size_t inputs, size_t outputs);
void aicsim_builder_set_instance_counts(aicsim_builder *builder, const size_t *counts, size_t inputs);

// An input, or with `spec->output` an output. It needs no name. `spec->data` gives constant data in its own type.
void aicsim_builder_add_tensor(aicsim_builder *builder, const aicsim_tensor_spec *spec);
// With constant data from floats. As in CANN, fp16 is rounded and bf16 is cut short.
void aicsim_builder_add_tensor_from_floats(aicsim_builder *builder, const aicsim_tensor_spec *spec, const float *values,
                                           size_t count);
// With constant data from a .npy or raw file of exactly the tensor's size.
void aicsim_builder_add_tensor_from_file(aicsim_builder *builder, const aicsim_tensor_spec *spec, const char *path);

// Attributes count in the order added. `name` may be NULL for one that is read only by position.
void aicsim_builder_add_int(aicsim_builder *builder, const char *name, int64_t value);
void aicsim_builder_add_bool(aicsim_builder *builder, const char *name, bool value);
void aicsim_builder_add_float(aicsim_builder *builder, const char *name, double value);
void aicsim_builder_add_string(aicsim_builder *builder, const char *name, const char *value);
void aicsim_builder_add_ints(aicsim_builder *builder, const char *name, const int64_t *values, size_t count);
void aicsim_builder_add_bools(aicsim_builder *builder, const char *name, const bool *values, size_t count);
void aicsim_builder_add_floats(aicsim_builder *builder, const char *name, const double *values, size_t count);
void aicsim_builder_add_strings(aicsim_builder *builder, const char *name, const char *const *values, size_t count);
void aicsim_builder_add_int_lists(aicsim_builder *builder, const char *name, const aicsim_ints *lists, size_t count);

// The context that the case's host step would get. The case must outlast it.
aicsim_context *aicsim_context_of_case(const aicsim_case *definition, const aicsim_platform *platform, char **error);
void aicsim_context_destroy(aicsim_context *context);

// --- Running, once for each context, and the results ---

// False if the function refuses or returns anything but AICSIM_TILING_OK.
bool aicsim_context_run(aicsim_context *context, aicsim_tiling_function *function, char **error);
const char *aicsim_context_refusal(const aicsim_context *context); // NULL if there was none

uint32_t aicsim_block_count(const aicsim_context *context); // 0 if it was not set
const void *aicsim_tiling_data(const aicsim_context *context, size_t *size_bytes);
uint64_t aicsim_tiling_key(const aicsim_context *context);
const uint64_t *aicsim_workspace_sizes(const aicsim_context *context, size_t *count);
const char *const *aicsim_warnings(const aicsim_context *context); // ends with NULL

// --- The plain kernel context: borrowed pointers in and out, as a tiling-parse function gets them ---

typedef struct aicsim_kernel_context aicsim_kernel_context;

aicsim_kernel_context *aicsim_kernel_context_create(void *const *inputs, size_t input_count, void *const *outputs,
                                                    size_t output_count);
void aicsim_kernel_context_destroy(aicsim_kernel_context *context);
size_t aicsim_kernel_input_count(const aicsim_kernel_context *context);
size_t aicsim_kernel_output_count(const aicsim_kernel_context *context);
void *aicsim_kernel_input(const aicsim_kernel_context *context, size_t position);  // NULL past the last
void *aicsim_kernel_output(const aicsim_kernel_context *context, size_t position); // NULL past the last

// --- Tiling functions by operator type ---

typedef struct aicsim_registry aicsim_registry;
typedef uint32_t aicsim_tiling_parse_function(aicsim_kernel_context *context);

aicsim_registry *aicsim_registry_create(void);
// Also unloads its libraries, and so ends the life of their functions.
void aicsim_registry_destroy(aicsim_registry *registry);
// `parse` may be NULL. A later registration of a type replaces the earlier one.
void aicsim_registry_add(aicsim_registry *registry, const char *op_type, aicsim_tiling_function *tiling,
                         aicsim_tiling_parse_function *parse);
// Opens a shared library and calls the aicsim_register_tilings that it defines.
bool aicsim_registry_load(aicsim_registry *registry, const char *path, char **error);
void aicsim_register_tilings(aicsim_registry *registry);

aicsim_tiling_function *aicsim_registry_find(const aicsim_registry *registry, const char *op_type, char **error);
aicsim_tiling_parse_function *aicsim_registry_find_parse(const aicsim_registry *registry, const char *op_type,
                                                         char **error);

#ifdef __cplusplus
}
#endif

#endif
