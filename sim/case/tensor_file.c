#include "sim/case/tensor_file.h"

#include "sim/base/error.h"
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

static bool open_file(const char *path, const aicsim_tensor *tensor, tensor_file *file, char **error)
{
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
    if (!npy_parse(bytes, size_bytes, &file->array, error) || !npy_check_type(&file->array, tensor->dtype, error)) {
        return false;
    }
    return file->array.element_count == (uint64_t)tensor->element_count ||
           fail(error, "expected %" PRId64 " elements, got %" PRIu64, tensor->element_count, file->array.element_count);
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
        g_try_malloc_n(tensor->element_count, as_doubles ? sizeof(double) : aicsim_dtype_bytes(tensor->dtype));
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
