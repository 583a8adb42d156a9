// A case: a kernel, its arguments and its parameters.
// In every aicsim header, a call that fails leaves a message in `*error`, which the caller frees with free().
#ifndef AICSIM_CASE_H
#define AICSIM_CASE_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct aicsim_case aicsim_case;

// The bundled operators, and the names of one's cases. Each ends with NULL; the caller frees the names and the array.
char **aicsim_bundled_operators(void);
char **aicsim_bundled_cases(const char *operator_name, char **error);

// A JSON file, a bundled operator ("matmul"), a bundled case ("matmul/trian_3_mdl") a folder with a case.json,
// or the folder of an operator project.
aicsim_case *aicsim_case_open(const char *name, char **error);
aicsim_case *aicsim_case_copy(const aicsim_case *definition);
void aicsim_case_destroy(aicsim_case *definition);

// The value is JSON, or else a string. An unknown key is an error.
bool aicsim_case_set(aicsim_case *definition, const char *key, const char *value, char **error);
// A .npy or raw file for a tensor's initial contents, and one to compare an output with. Both are read by the run.
void aicsim_case_set_input(aicsim_case *definition, const char *tensor, const char *path);
void aicsim_case_set_expected(aicsim_case *definition, const char *tensor, const char *path);
// Gives an operand of an operator project a type and a shape, such as "fp16[8,4096]". An input with no file is random.
bool aicsim_case_describe_tensor(aicsim_case *definition, const char *tensor, const char *description, char **error);
// Chooses among the operators of a project.
bool aicsim_case_set_operator(aicsim_case *definition, const char *name, char **error);
// As a compiler's -I and -D. The macro is "NAME=VALUE", or "NAME" for 1.
void aicsim_case_add_include_folder(aicsim_case *definition, const char *folder);
void aicsim_case_add_macro(aicsim_case *definition, const char *macro);
void aicsim_case_set_seed(aicsim_case *definition, uint64_t seed);
// The interpreter for the case's "reference", in place of python3. AICSIM_PYTHON in the environment overrides both.
void aicsim_case_set_python(aicsim_case *definition, const char *program);

// The case as JSON text, with what it inherits and what was set, and absolute paths. The caller frees it.
char *aicsim_case_json(const aicsim_case *definition);

#ifdef __cplusplus
}
#endif

#endif
