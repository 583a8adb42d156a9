// What the user says of a project's tensors: their names, types and shapes, in the case or in the headers of files.
#include "sim/base/error.h"
#include "sim/base/names.h"
#include "sim/case/npy.h"
#include "sim/project/state.h"

static bool type_of_array(const project *run, const project_operand *operand, const npy_array *array, int32_t *type,
                          char **error)
{
    int32_t bfloat16 = 0;
    cann_type_parse("bf16", &bfloat16, NULL);
    if (array->kind == 'V') {
        *type = bfloat16;
        return true;
    }
    if (array->kind == 'b') {
        return cann_type_parse("bool", type, error);
    }
    const char *family = array->kind == 'f' ? "float" : "int";
    g_autofree char *name = g_strdup_printf("%s%s%zu", array->kind == 'u' ? "u" : "", family, array->element_bytes * 8);
    if (!cann_type_parse(name, type, error)) {
        return false;
    }
    // NumPy has no bfloat16, so people save its bits.
    if (g_str_equal(name, "uint16") && !combination_lists_type(run, operand, *type) &&
        combination_lists_type(run, operand, bfloat16)) {
        *type = bfloat16;
    }
    return true;
}

// A raw file says nothing.
static bool read_header(const project *run, const project_operand *operand, const char *path, given_tensor *given,
                        char **error)
{
    g_autoptr(GError) problem = NULL;
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, &problem);
    if (!file) {
        return fail(error, "%s", problem->message);
    }
    const char *bytes = g_mapped_file_get_contents(file);
    size_t size_bytes = g_mapped_file_get_length(file);
    if (!npy_has_magic(bytes, size_bytes)) {
        return true;
    }
    npy_array array;
    if (!npy_parse(bytes, size_bytes, &array, error) || !type_of_array(run, operand, &array, &given->type, error)) {
        return fail_within(error, "%s: ", path);
    }
    if (array.rank > AICSIM_MAX_RANK) {
        return fail(error, "%s: expected at most %d dimensions, got %d", path, AICSIM_MAX_RANK, array.rank);
    }
    given->has_shape = true;
    given->shape.rank = (size_t)array.rank;
    memcpy(given->shape.dims, array.shape, given->shape.rank * sizeof *array.shape);
    return true;
}

static bool read_keys(const cJSON *options, given_tensor *given, char **error)
{
    const char *type = NULL, *format = NULL;
    const cJSON *shape = NULL;
    if (!json_get_string(options, "dtype", &type, error) || !json_get_string(options, "format", &format, error) ||
        !json_get_array(options, "shape", &shape, error)) {
        return false;
    }
    given->has_shape |= shape != NULL;
    return (!type || cann_type_parse(type, &given->type, error)) &&
           (!format || cann_format_parse(format, &given->format, error)) &&
           (!shape || case_read_shape(shape, &given->shape, error));
}

bool given_read(const project *run, const project_operand *operand, const char *name, const char *file_key,
                given_tensor *given, char **error)
{
    *given = (given_tensor){.type = AICSIM_CANN_UNDEFINED_TYPE, .format = UNKNOWN_FORMAT};
    const cJSON *options = json_member(run->tensors, name);
    const char *path = NULL;
    if ((file_key && !case_read_path(run->context, options, file_key, &path, error)) ||
        (path && !read_header(run, operand, path, given, error)) || !read_keys(options, given, error)) {
        return fail_within(error, "tensor \"%s\": ", name);
    }
    return true;
}

void given_list_tensors(const project *run, project_operand *operand)
{
    const char *name = operand->definition->name;
    if (operand->definition->presence != AICSIM_DYNAMIC) {
        if (operand->is_output || json_member(run->tensors, name)) {
            g_ptr_array_add(operand->names, g_strdup(name));
        }
        return;
    }
    for (;;) {
        g_autofree char *numbered = g_strdup_printf("%s%u", name, operand->names->len);
        if (!json_member(run->tensors, numbered)) {
            return;
        }
        g_ptr_array_add(operand->names, g_steal_pointer(&numbered));
    }
}

bool given_check_names(const project *run, char **error)
{
    g_autoptr(GPtrArray) known = g_ptr_array_new_null_terminated(1, g_free, true);
    for (const project_operand *operand = run->operands; operand < run->operands + run->operand_count; operand++) {
        bool is_dynamic = operand->definition->presence == AICSIM_DYNAMIC;
        for (guint i = 0; is_dynamic && i <= operand->names->len; i++) {
            g_ptr_array_add(known, g_strdup_printf("%s%u", operand->definition->name, i));
        }
        if (!is_dynamic) {
            g_ptr_array_add(known, g_strdup(operand->definition->name));
        }
    }
    g_ptr_array_add(known, g_strdup("workspace"));
    for (const cJSON *item = json_first(run->tensors); item; item = item->next) {
        if (name_position((const char **)known->pdata, item->string) < 0) {
            return fail_unknown_name(error, "tensor", item->string, (const char **)known->pdata);
        }
    }
    return true;
}
