#include "sim/worker/arrays.h"

#include "sim/base/error.h"
#include "sim/case/npy.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

// Enough for the longest shape, and a multiple of 64 as the format asks.
enum { HEADER_BYTES = 1024 };

static const struct {
    const char *name, *short_name;
    char kind; // as in an npy_array
    size_t bytes;
} types[] = {
    {"bool", "bool", 'b', 1},     {"int8", "int8", 'i', 1},     {"int16", "int16", 'i', 2},
    {"int32", "int32", 'i', 4},   {"int64", "int64", 'i', 8},   {"uint8", "uint8", 'u', 1},
    {"uint16", "uint16", 'u', 2}, {"uint32", "uint32", 'u', 4}, {"uint64", "uint64", 'u', 8},
    {"float16", "fp16", 'f', 2},  {"float32", "fp32", 'f', 4},  {"float64", "fp64", 'f', 8},
    {"bfloat16", "bf16", 'V', 2},
};

typedef struct {
    unsigned type;
    int rank;
    int64_t shape[NPY_MAX_RANK];
    size_t size_bytes; // of the elements
} array_form;

typedef struct {
    char *name;
    array_form form;
    int descriptor; // or -1
    char *file;     // mapped
    aicsim_array visible;
} shared_array;

struct aicsim_arrays {
    GPtrArray *items;
};

static void close_file(shared_array *array)
{
    if (array->descriptor >= 0) {
        close(array->descriptor);
        array->descriptor = -1;
    }
}

static void destroy_array(void *item)
{
    shared_array *array = item;
    munmap(array->file, HEADER_BYTES + array->form.size_bytes);
    close_file(array);
    g_free(array->name);
    g_free(array);
}

aicsim_arrays *arrays_create(void)
{
    aicsim_arrays *arrays = g_new(aicsim_arrays, 1);
    arrays->items = g_ptr_array_new_with_free_func(destroy_array);
    return arrays;
}

void arrays_destroy(aicsim_arrays *arrays)
{
    g_ptr_array_unref(arrays->items);
    g_free(arrays);
}

static shared_array *array_at(const aicsim_arrays *arrays, size_t position)
{
    return arrays->items->pdata[position];
}

static shared_array *find(const aicsim_arrays *arrays, const char *name)
{
    for (guint i = 0; i < arrays->items->len; i++) {
        if (g_str_equal(array_at(arrays, i)->name, name)) {
            return array_at(arrays, i);
        }
    }
    return NULL;
}

// Takes the descriptor, unless it fails.
static shared_array *map_array(aicsim_arrays *arrays, const char *name, const array_form *form, int descriptor)
{
    char *file = mmap(NULL, HEADER_BYTES + form->size_bytes, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    if (file == MAP_FAILED) {
        return NULL;
    }
    shared_array *array = g_new(shared_array, 1);
    *array = (shared_array){.name = g_strdup(name), .form = *form, .descriptor = descriptor, .file = file};
    array->visible = (aicsim_array){file + HEADER_BYTES, types[form->type].name, form->rank, array->form.shape, NULL};
    g_ptr_array_remove(arrays->items, find(arrays, name));
    g_ptr_array_add(arrays->items, array);
    return array;
}

static bool read_form(const char *name, const aicsim_array *array, array_form *form, char **error)
{
    *form = (array_form){.rank = array->rank};
    while (form->type < G_N_ELEMENTS(types) && !g_str_equal(array->dtype, types[form->type].name) &&
           !g_str_equal(array->dtype, types[form->type].short_name)) {
        form->type++;
    }
    if (form->type == G_N_ELEMENTS(types)) {
        return fail(error, "the array \"%s\" holds %s, which no tensor can", name, array->dtype);
    }
    bool is_sound = array->rank >= 0 && array->rank <= NPY_MAX_RANK;
    form->size_bytes = types[form->type].bytes;
    for (int axis = 0; is_sound && axis < array->rank; axis++) {
        form->shape[axis] = array->shape[axis];
        is_sound = array->shape[axis] >= 0 &&
                   g_size_checked_mul(&form->size_bytes, form->size_bytes, (size_t)array->shape[axis]);
    }
    return (is_sound && form->size_bytes < G_MAXSSIZE / 2) || fail(error, "the array \"%s\" has no valid shape", name);
}

static void write_header(const shared_array *array)
{
    const array_form *form = &array->form;
    g_autoptr(GBytes) header =
        npy_padded_header(types[form->type].kind, types[form->type].bytes, form->shape, form->rank, HEADER_BYTES);
    memcpy(array->file, g_bytes_get_data(header, NULL), HEADER_BYTES);
}

// With the type and shape of `model`.
static shared_array *add_array(aicsim_arrays *arrays, const char *name, const aicsim_array *model, char **error)
{
    array_form form;
    if (!read_form(name, model, &form, error)) {
        return NULL;
    }
    int descriptor = memfd_create("aicsim-array", MFD_CLOEXEC);
    bool is_sized = descriptor >= 0 && ftruncate(descriptor, (off_t)(HEADER_BYTES + form.size_bytes)) == 0;
    shared_array *array = is_sized ? map_array(arrays, name, &form, descriptor) : NULL;
    if (array) {
        write_header(array);
        return array;
    }
    fail(error, "cannot share the array \"%s\": %s", name, g_strerror(errno));
    if (descriptor >= 0) {
        close(descriptor);
    }
    return NULL;
}

void *arrays_add_tensor(aicsim_arrays *arrays, const plan_tensor *tensor, char **error)
{
    aicsim_array model = {.dtype = aicsim_dtype_name(tensor->dtype), .rank = tensor->rank, .shape = tensor->shape};
    shared_array *array = add_array(arrays, tensor->name, &model, error);
    return array ? array->visible.data : NULL;
}

typedef void run_copier(char *own, char *packed, size_t size_bytes);

static void pack_run(char *own, char *packed, size_t size_bytes)
{
    memcpy(packed, own, size_bytes);
}

static void unpack_run(char *own, char *packed, size_t size_bytes)
{
    memcpy(own, packed, size_bytes);
}

// Copies the part of the caller's array at `own`, which spans the axes from `axis` on and is `part_bytes` when packed.
static void copy_part(const aicsim_array *array, int axis, char *own, char *packed, size_t part_bytes, run_copier *copy)
{
    if (part_bytes == 0) {
        return;
    }
    bool is_packed_row = array->strides_bytes && axis == array->rank - 1 &&
                         array->strides_bytes[axis] * array->shape[axis] == (int64_t)part_bytes;
    if (!array->strides_bytes || axis == array->rank || is_packed_row) {
        copy(own, packed, part_bytes);
        return;
    }
    size_t step_bytes = part_bytes / (size_t)array->shape[axis];
    for (int64_t i = 0; i < array->shape[axis]; i++) {
        copy_part(array, axis + 1, own + i * array->strides_bytes[axis], packed + i * step_bytes, step_bytes, copy);
    }
}

bool aicsim_arrays_put(aicsim_arrays *arrays, const char *name, const aicsim_array *array, char **error)
{
    shared_array *shared = add_array(arrays, name, array, error);
    if (shared) {
        copy_part(array, 0, array->data, shared->visible.data, shared->form.size_bytes, pack_run);
    }
    return shared != NULL;
}

bool aicsim_arrays_copy_out(const aicsim_arrays *arrays, const char *name, const aicsim_array *into, char **error)
{
    const shared_array *shared = find(arrays, name);
    array_form form;
    if (!shared) {
        return fail(error, "there is no array \"%s\"", name);
    }
    if (!read_form(name, into, &form, error)) {
        return false;
    }
    bool is_one_element = form.rank == 0 && form.size_bytes == shared->form.size_bytes;
    if (form.type != shared->form.type ||
        (!is_one_element && memcmp(form.shape, shared->form.shape, sizeof form.shape) != 0)) {
        return fail(error, "the array \"%s\" has another type or shape than the one that it is to fill", name);
    }
    copy_part(into, 0, into->data, shared->visible.data, form.size_bytes, unpack_run);
    return true;
}

size_t aicsim_arrays_count(const aicsim_arrays *arrays)
{
    return arrays->items->len;
}

const char *aicsim_arrays_name(const aicsim_arrays *arrays, size_t position)
{
    return array_at(arrays, position)->name;
}

const aicsim_array *aicsim_arrays_get(const aicsim_arrays *arrays, const char *name)
{
    const shared_array *array = find(arrays, name);
    return array ? &array->visible : NULL;
}

void arrays_rename(aicsim_arrays *arrays, const char *old_name, const char *new_name)
{
    g_ptr_array_remove(arrays->items, find(arrays, new_name));
    shared_array *array = find(arrays, old_name);
    g_free(array->name);
    array->name = g_strdup(new_name);
}

char *arrays_path(const aicsim_arrays *arrays, size_t position)
{
    return g_strdup_printf(ARRAY_FOLDER "%d", array_at(arrays, position)->descriptor);
}

void arrays_add_to_checksum(const aicsim_arrays *arrays, GChecksum *sum)
{
    for (guint i = 0; i < arrays->items->len; i++) {
        const shared_array *array = array_at(arrays, i);
        g_checksum_update(sum, (const guchar *)array->name, -1);
        g_checksum_update(sum, (const guchar *)array->file, (gssize)(HEADER_BYTES + array->form.size_bytes));
    }
}

void arrays_close_files(aicsim_arrays *arrays)
{
    for (guint i = 0; i < arrays->items->len; i++) {
        close_file(array_at(arrays, i));
    }
}

bool arrays_send(const aicsim_arrays *arrays, int channel, message_kind kind)
{
    for (guint i = 0; i < arrays->items->len; i++) {
        const shared_array *array = array_at(arrays, i);
        g_autoptr(GByteArray) wire = g_byte_array_new();
        wire_put(wire, &array->form, sizeof array->form);
        wire_put_text(wire, array->name);
        if (!channel_send(channel, kind, wire->data, wire->len, array->descriptor)) {
            return false;
        }
    }
    return true;
}

bool arrays_receive(aicsim_arrays *arrays, channel_message *message)
{
    array_form form;
    wire_take(&message->body, &form, sizeof form);
    const char *name = wire_take_text(&message->body);
    if (!name || form.type >= G_N_ELEMENTS(types) || !map_array(arrays, name, &form, message->descriptor)) {
        return false;
    }
    message->descriptor = -1;
    return true;
}
