// Finds a kernel's entry and calls it.
#include "sim/base/error.h"
#include "sim/compile/module.h"

#include <ffi.h>
#include <string.h>

enum { MOST_PARAMETERS = 256 };

typedef struct {
    kernel_entry entry;
    void *cube_function;
    const aicsim_runtime *runtime;
    ffi_cif interface;
    ffi_type *types[MOST_PARAMETERS];
    kernel_parameter parameters[MOST_PARAMETERS];
} prepared_entry;

// An instance of a template is named with its arguments: "scale<float>".
static const aicsim_entry *declaration_of(const kernel_module *module, const char *function)
{
    size_t length = strcspn(function, "<");
    for (const aicsim_entry *declared = module->declared; declared->name; declared++) {
        if (strlen(declared->name) == length && strncmp(declared->name, function, length) == 0) {
            return declared;
        }
    }
    return NULL;
}

bool kernel_check_ratio(const aicsim_entry *declared, char **error)
{
    int cube = declared->cube_ratio, vector = declared->vector_ratio;
    return (cube == 1 && vector >= 0 && vector <= 2) || (cube == 0 && vector == 1) ||
           fail(error, "%s is __mix__(%d, %d), but the ratio must be (1, 0), (0, 1), (1, 1) or (1, 2)", declared->name,
                cube, vector);
}

// A half travels in the low bits of the register that a float would take, and a bfloat16_t as the integer inside it.
static ffi_type *ffi_type_of(const kernel_parameter *parameter)
{
    ffi_type *const types[ISA_TYPE_COUNT] = {
        [ISA_INT4] = &ffi_type_uint8,    [ISA_INT8] = &ffi_type_sint8,      [ISA_UINT8] = &ffi_type_uint8,
        [ISA_INT16] = &ffi_type_sint16,  [ISA_UINT16] = &ffi_type_uint16,   [ISA_INT32] = &ffi_type_sint32,
        [ISA_UINT32] = &ffi_type_uint32, [ISA_INT64] = &ffi_type_sint64,    [ISA_UINT64] = &ffi_type_uint64,
        [ISA_HALF] = &ffi_type_float,    [ISA_BFLOAT16] = &ffi_type_uint16, [ISA_FLOAT] = &ffi_type_float,
        [ISA_DOUBLE] = &ffi_type_double,
    };
    return parameter->is_pointer ? &ffi_type_pointer : types[parameter->type];
}

static bool prepare_parameters(kernel_module *module, int function, prepared_entry *prepared, char **error)
{
    g_autoptr(GArray) parameters = debug_info_parameters(module->debug, function);
    if (parameters->len > MOST_PARAMETERS) {
        return fail(error, "%s: %s has more than %d parameters", module->path, prepared->entry.name, MOST_PARAMETERS);
    }
    for (guint i = 0; i < parameters->len; i++) {
        prepared->parameters[i] = g_array_index(parameters, kernel_parameter, i);
        prepared->types[i] = ffi_type_of(&prepared->parameters[i]);
        if (!prepared->types[i]) {
            return fail(error,
                        "%s: a case can pass only pointers and numbers, and the parameter \"%s\" of %s is neither: "
                        "take a __gm__ pointer to it",
                        module->path, prepared->parameters[i].name, prepared->entry.name);
        }
    }
    prepared->entry.parameter_count = (int)parameters->len;
    ffi_prep_cif(&prepared->interface, FFI_DEFAULT_ABI, parameters->len, &ffi_type_void, prepared->types);
    return true;
}

static prepared_entry *add_entry(kernel_module *module, const aicsim_entry *declared, const char *name, void *function)
{
    prepared_entry *prepared = g_new0(prepared_entry, 1);
    prepared->entry = (kernel_entry){
        .name = name,
        .cube_ratio = declared->cube_ratio,
        .vector_ratio = declared->vector_ratio,
        .mixed = declared->mixed,
        .parameters = prepared->parameters,
        .function = function,
    };
    g_ptr_array_add(module->entries, prepared);
    return prepared;
}

// Returns the function's number, or -1.
static int find_function(kernel_module *module, const char *name, char **error)
{
    g_autoptr(GString) all = g_string_new(NULL);
    int found = -1, matches = 0;
    for (int i = 0; i < debug_info_function_count(module->debug); i++) {
        const char *function = debug_info_function_name(module->debug, i);
        const aicsim_entry *declared = declaration_of(module, function);
        if (declared) {
            g_string_append_printf(all, "%s%s", all->len ? ", " : "", function);
            if (!name || g_str_equal(name, function) || g_str_equal(name, declared->name)) {
                found = i;
                matches++;
            }
        }
    }
    if (all->len == 0) {
        fail(error, "%s has no entry%s%s: no function in it is __global__", module->path, name ? " " : "",
             name ? name : "");
    } else if (matches == 0) {
        fail(error, "%s has no entry \"%s\"; it has %s", module->path, name, all->str);
    } else if (matches > 1) {
        fail(error, "%s has several entries, so \"entry\" must name one of %s", module->path, all->str);
    }
    return matches == 1 ? found : -1;
}

const kernel_entry *kernel_find_entry(kernel_module *module, const char *name, char **error)
{
    int function = find_function(module, name, error);
    if (function < 0) {
        return NULL;
    }
    const char *full_name = debug_info_function_name(module->debug, function);
    const aicsim_entry *declared = declaration_of(module, full_name);
    void *address = (void *)(module->start + debug_info_function_address(module->debug, function));
    prepared_entry *prepared = add_entry(module, declared, full_name, address);
    if (!kernel_check_ratio(declared, error)) {
        fail_within(error, "%s: ", module->path);
        return NULL;
    }
    if (declared->cube_ratio) {
        if (!module_load_cube_build(module, error) || (function = find_function(module->cube_build, name, error)) < 0) {
            return NULL;
        }
        module = module->cube_build;
        prepared->cube_function = (void *)(module->start + debug_info_function_address(module->debug, function));
        prepared->runtime = kernel_symbol(module, "aicsim_shim_runtime");
    }
    return prepare_parameters(module, function, prepared, error) ? &prepared->entry : NULL;
}

const kernel_entry *program_launched_entry(kernel_module *module, const aicsim_entry *declared, void *function)
{
    g_ptr_array_set_size(module->entries, 0);
    module->launched = declared->name;
    prepared_entry *prepared = add_entry(module, declared, declared->name, function);
    prepared->entry.parameter_count = 1;
    prepared->types[0] = &ffi_type_pointer;
    ffi_prep_cif(&prepared->interface, FFI_DEFAULT_ABI, 1, &ffi_type_void, prepared->types);
    return &prepared->entry;
}

void kernel_invoke(const kernel_entry *entry, const uint64_t *arguments)
{
    prepared_entry *prepared = (prepared_entry *)entry;
    void *values[MOST_PARAMETERS];
    for (int i = 0; i < entry->parameter_count; i++) {
        values[i] = (void *)&arguments[i];
    }
    bool on_cube = prepared->cube_function && prepared->runtime->builtin(AICSIM_BUILTIN_IS_CUBE_CORE);
    void *function = on_cube ? prepared->cube_function : entry->function;
    ffi_call(&prepared->interface, FFI_FN(function), NULL, values);
}
