#include "sim/case/tensor_file.h"

#include "sim/base/error.h"
#include "sim/base/folder.h"
#include "sim/case/npy.h"

#include <errno.h>
#include <inttypes.h>
#include <sys/stat.h>

typedef struct {
    GMappedFile *mapping;
    bool is_npy;
    npy_array array;
} tensor_file;

static void close_file(tensor_file *file)
{
    g_clear_pointer(&file->mapping, g_mapped_file_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(tensor_file, close_file)

static size_t stored_bytes(const aicsim_tensor *tensor)
{
    return (size_t)tensor->element_count * aicsim_dtype_bytes(tensor->dtype);
}

// Whether joining neighbouring axes of `fine` gives `coarse`. Both have the same number of elements.
static bool joins_into(const int64_t *fine, size_t fine_rank, const int64_t *coarse, size_t coarse_rank)
{
    size_t next = 0;
    for (size_t axis = 0; axis < coarse_rank; axis++) {
        int64_t joined = 1;
        while (joined < coarse[axis] && next < fine_rank) {
            joined *= fine[next++];
        }
        if (joined != coarse[axis]) {
            return false;
        }
    }
    return true;
}

char *dims_text(const int64_t *dims, size_t rank)
{
    GString *text = g_string_new("[");
    for (size_t axis = 0; axis < rank; axis++) {
        g_string_append_printf(text, "%s%" PRId64, axis > 0 ? ", " : "", dims[axis]);
    }
    return g_string_free(g_string_append_c(text, ']'), false);
}

// Any other shape with as many elements is most likely transposed, or in another format.
static bool check_shape(const npy_array *array, const aicsim_tensor *tensor, char **error)
{
    const aicsim_shape *stored = &tensor->storage_shape;
    bool has_count = array->element_count == (uint64_t)tensor->element_count;
    if (has_count && (joins_into(array->shape, array->rank, stored->dims, stored->rank) ||
                      joins_into(stored->dims, stored->rank, array->shape, array->rank))) {
        return true;
    }
    g_autofree char *wanted = dims_text(stored->dims, stored->rank);
    g_autofree char *got = dims_text(array->shape, array->rank);
    if (!has_count) {
        return fail(error, "expected %" PRId64 " elements, got %" PRIu64 ": the tensor is %s, and the file %s",
                    tensor->element_count, array->element_count, wanted, got);
    }
    return fail(error, "expected the shape %s, got %s: %s, or reshape it if its elements are already in that order",
                wanted, got,
                tensor->storage_format == AICSIM_FORMAT_NZ ? "convert the array to NZ" : "transpose the array");
}

static bool open_file(const char *path, const aicsim_tensor *tensor, tensor_file *file, char **error)
{
    if (!folder_check_whole(path, error)) {
        return false;
    }
    struct stat status;
    if (stat(path, &status) != 0) {
        return fail(error, "%s", g_strerror(errno));
    }
    if (!S_ISREG(status.st_mode)) {
        return fail(error, "expected a .npy or raw data file, but this is no regular file");
    }
    if (g_regex_match_simple("\\.(npz|pt|pth|safetensors)$", path, G_REGEX_RAW, 0)) {
        return fail(error, "expected a .npy or raw data file: save the one tensor with numpy.save or ndarray.tofile");
    }
    g_autoptr(GError) cause = NULL;
    if (!(file->mapping = g_mapped_file_new(path, false, &cause))) {
        return fail(error, "%s", cause->message);
    }

    const char *bytes = g_mapped_file_get_contents(file->mapping);
    size_t size_bytes = g_mapped_file_get_length(file->mapping);
    file->is_npy = g_str_has_suffix(path, ".npy") || npy_has_magic(bytes, size_bytes);
    if (!file->is_npy) {
        return size_bytes == stored_bytes(tensor) ||
               fail(error, "the file is too %s: expected %zu bytes (%" PRId64 " elements of %s), got %zu",
                    size_bytes < stored_bytes(tensor) ? "short" : "long", stored_bytes(tensor), tensor->element_count,
                    aicsim_dtype_name(tensor->dtype), size_bytes);
    }
    return npy_parse(bytes, size_bytes, &file->array, error) && npy_check_type(&file->array, tensor->dtype, error) &&
           check_shape(&file->array, tensor, error);
}

static bool fail_in_file(const char *path, char **error)
{
    return fail_within(error, "%s: ", *path ? path : "(an empty path)");
}

bool tensor_file_check(const char *path, const aicsim_tensor *tensor, char **error)
{
    g_auto(tensor_file) file = {0};
    return open_file(path, tensor, &file, error) || fail_in_file(path, error);
}

static bool read_elements(const tensor_file *file, const aicsim_tensor *tensor, void *elements, char **error)
{
    if (file->is_npy) {
        return npy_convert(&file->array, tensor->dtype, elements, error);
    }
    memcpy(elements, g_mapped_file_get_contents(file->mapping), stored_bytes(tensor));
    return true;
}

bool tensor_file_read(const char *path, const aicsim_tensor *tensor, void *elements, char **error)
{
    g_auto(tensor_file) file = {0};
    return (open_file(path, tensor, &file, error) && read_elements(&file, tensor, elements, error)) ||
           fail_in_file(path, error);
}

bool tensor_file_read_expected(const char *path, const aicsim_tensor *tensor, plan_expected *expected, char **error)
{
    g_auto(tensor_file) file = {0};
    if (!open_file(path, tensor, &file, error)) {
        return fail_in_file(path, error);
    }

    bool as_doubles = file.is_npy && aicsim_dtype_is_float(tensor->dtype) && !npy_has_type(&file.array, tensor->dtype);
    g_autofree void *memory =
        g_try_malloc_n(MAX(tensor->element_count, 1), as_doubles ? sizeof(double) : aicsim_dtype_bytes(tensor->dtype));
    if (!memory) {
        return fail(error, "%s: this host has too little memory to hold it", path);
    }
    if (as_doubles) {
        npy_to_doubles(&file.array, tensor->dtype, memory);
        expected->values = g_steal_pointer(&memory);
        return true;
    }
    if (!read_elements(&file, tensor, memory, error)) {
        return fail_in_file(path, error);
    }
    expected->exact = g_steal_pointer(&memory);
    return true;
}
