// Finds a kernel's entry and calls it. sim/compile/lower/entries.c makes the functions that are looked up here.
#include "sim/base/error.h"
#include "sim/base/json.h"
#include "sim/compile/module.h"

#include <alloca.h>
#include <string.h>

typedef void entry_runner(const void *packed_arguments);

typedef struct {
    kernel_entry entry;
    const aicsim_runtime *runtime;
    entry_runner *run_on_vector, *run_on_cube;
    uint64_t argument_bytes;
    kernel_parameter parameters[];
} prepared_entry;

static void *find_export(const kernel_module *module, const char *what, const char *core, int file_number,
                         const cJSON *description)
{
    g_autofree char *name = g_strdup_printf("aicsim.%s.%s.%d.%s", what, core, file_number, description->string);
    return kernel_symbol(module, name);
}

static bool check_cores(const prepared_entry *prepared, char **error)
{
    const kernel_entry *entry = &prepared->entry;
    int cube = entry->cube_ratio, vector = entry->vector_ratio;
    if (!(cube == 1 && vector >= 0 && vector <= 2) && !(cube == 0 && vector == 1)) {
        return fail(error, "%s is __mix__(%d, %d), but the ratio must be (1, 0), (0, 1), (1, 1) or (1, 2)", entry->name,
                    cube, vector);
    }
    if ((cube && !prepared->run_on_cube) || (vector && !prepared->run_on_vector)) {
        return fail(error, "%s runs on %s cores, but an #if leaves it out of their build", entry->name,
                    cube && !prepared->run_on_cube ? "cube" : "vector");
    }
    return true;
}

// The instance of a library's template can have a name of a page. It then keeps only its outermost arguments.
static const char *short_name(const kernel_module *module, const char *name)
{
    enum { LONGEST_NAME_BYTES = 100 };
    if (strlen(name) <= LONGEST_NAME_BYTES) {
        return name;
    }
    g_autoptr(GString) kept = g_string_new(NULL);
    int depth = 0;
    for (const char *next = name; *next; next++) {
        if (*next == '>') {
            depth--;
        }
        if (depth <= 1) {
            g_string_append_c(kept, *next);
        }
        if (*next == '<' && ++depth == 2) {
            g_string_append(kept, "...");
        }
    }
    return g_string_chunk_insert_const(module->built->strings, kept->str);
}

static prepared_entry *prepare(kernel_module *module, int file_number, const cJSON *description,
                               const kernel_parameter *parameters, int parameter_count)
{
    prepared_entry *prepared = g_malloc(sizeof *prepared + parameter_count * sizeof *parameters);
    *prepared = (prepared_entry){
        .entry = {.name = short_name(module, json_text_in(description, "name")),
                  .cube_ratio = (int)json_number_in(description, "cube_ratio"),
                  .vector_ratio = (int)json_number_in(description, "vector_ratio"),
                  .mixed = cJSON_IsTrue(json_member(description, "mixed")),
                  .reads_status = json_member(description, "reads_status") != NULL,
                  .parameters = prepared->parameters,
                  .parameter_count = parameter_count},
        .runtime = module->runtime,
        .run_on_vector = find_export(module, "run", "vector", file_number, description),
        .run_on_cube = find_export(module, "run", "cube", file_number, description),
        .argument_bytes = (uint64_t)json_number_in(description, "argument_bytes"),
    };
    for (int i = 0; i < parameter_count; i++) {
        prepared->parameters[i] = parameters[i];
    }
    g_ptr_array_add(module->entries, prepared);
    return prepared;
}

static const cJSON *entries_of_file(const kernel_module *module, int file_number)
{
    return cJSON_GetArrayItem(json_member(module->built->description, "files"), file_number);
}

// An instance of a template is named with its arguments, "scale<float>", and answers to "scale" too.
static bool answers_to(const cJSON *description, const char *name)
{
    const char *own = json_text_in(description, "name");
    if (!name || g_str_equal(own, name)) {
        return true;
    }
    if (strchr(name, '<')) {
        return cJSON_IsTrue(json_member(description, "is_instance"));
    }
    return g_str_has_prefix(own, name) && own[strlen(name)] == '<';
}

static const cJSON *find_description(const kernel_module *module, const char *name, char **error)
{
    g_autoptr(GString) all = g_string_new(NULL);
    const cJSON *found = NULL;
    int matches = 0;
    for (const cJSON *next = json_first(entries_of_file(module, 0)); next; next = next->next) {
        g_string_append_printf(all, "%s%s", all->len ? ", " : "", json_text_in(next, "name"));
        if (answers_to(next, name)) {
            found = next;
            matches++;
        }
    }
    if (all->len == 0) {
        fail(
            error,
            "%s has no entry%s%s: no function in it is __global__, or it is a template, which \"entry\" must name with "
            "its arguments, as in \"scale<float>\"",
            module->built->path, name ? " " : "", name ? name : "");
    } else if (matches == 0) {
        fail(error, "%s has no entry \"%s\"; it has %s", module->built->path, name, all->str);
    } else if (matches > 1) {
        fail(error, "%s has several entries, so \"entry\" must name one of %s", module->built->path, all->str);
    }
    return matches == 1 ? found : NULL;
}

static bool check_parameters(const prepared_entry *prepared, char **error)
{
    uint64_t total_bytes = 0;
    for (int i = 0; i < prepared->entry.parameter_count; i++) {
        const kernel_parameter *parameter = &prepared->parameters[i];
        if (!parameter->is_pointer && !parameter->is_struct && parameter->type == ISA_VOID) {
            return fail(error,
                        "a case can pass only pointers, numbers and structs, and the parameter \"%s\" of %s is none",
                        parameter->name, prepared->entry.name);
        }
        total_bytes += AICSIM_ARGUMENT_BYTES(parameter->size_bytes);
    }
    return total_bytes == prepared->argument_bytes ||
           fail(error,
                "the arguments of %s reach the card as plain bytes, so no struct among them may have its own "
                "copy constructor or destructor",
                prepared->entry.name);
}

const kernel_entry *kernel_find_entry(kernel_module *module, const char *name, char **error)
{
    const cJSON *description = find_description(module, name, error);
    if (!description) {
        return NULL;
    }
    void *function = find_export(module, "entry", "vector", 0, description);
    function = function ? function : find_export(module, "entry", "cube", 0, description);
    debug_info *debug = built_code_debug_info(module->built);
    g_autoptr(GArray) parameters = debug_info_parameters(debug, (uintptr_t)function - module->start);
    const prepared_entry *prepared =
        prepare(module, 0, description, (const kernel_parameter *)parameters->data, (int)parameters->len);
    if (!check_cores(prepared, error) || !check_parameters(prepared, error)) {
        fail_within(error, "%s: ", module->built->path);
        return NULL;
    }
    return &prepared->entry;
}

// The symbol is "FILE_NUMBER.SYMBOL".
const kernel_entry *program_launched_entry(kernel_module *module, const char *symbol, char **error)
{
    char *rest = NULL;
    int file_number = (int)g_ascii_strtoll(symbol, &rest, 10);
    const cJSON *description = json_member(entries_of_file(module, file_number), rest + 1);
    if (!description) {
        fail(error, "an #if leaves it, or this launch of it, out of the builds for the cores");
        return NULL;
    }
    g_ptr_array_set_size(module->entries, 0);
    const kernel_parameter all = {"arguments", .is_struct = true,
                                  .size_bytes = (uint64_t)json_number_in(description, "argument_bytes")};
    const prepared_entry *prepared = prepare(module, file_number, description, &all, 1);
    return check_cores(prepared, error) ? &prepared->entry : NULL;
}

void kernel_invoke(const kernel_entry *entry, const uint64_t *arguments)
{
    const prepared_entry *prepared = (const prepared_entry *)entry;
    char *packed = alloca(prepared->argument_bytes + 1), *next = packed;
    for (int i = 0; i < entry->parameter_count; i++) {
        const kernel_parameter *parameter = &entry->parameters[i];
        memcpy(next, parameter->is_struct ? (const void *)(uintptr_t)arguments[i] : &arguments[i],
               parameter->size_bytes);
        next += AICSIM_ARGUMENT_BYTES(parameter->size_bytes);
    }
    bool on_cube = !entry->vector_ratio || prepared->runtime->builtin(AICSIM_BUILTIN_IS_CUBE_CORE);
    (on_cube ? prepared->run_on_cube : prepared->run_on_vector)(packed);
}
