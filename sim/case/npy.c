#include "sim/case/npy.h"

#include "sim/base/error.h"
#include "sim/case/dtype.h"

#include <inttypes.h>

#define MAGIC "\x93NUMPY"

enum { MAGIC_BYTES = 6, VERSION_BYTES = 2, LATEST_VERSION = 3, DATA_ALIGNMENT_BYTES = 64 };

bool npy_has_magic(const void *bytes, size_t size_bytes)
{
    return size_bytes >= MAGIC_BYTES && memcmp(bytes, MAGIC, MAGIC_BYTES) == 0;
}

static const char *skip_spaces(const char *text)
{
    return text + strspn(text, " \t\r\n");
}

// The header is a Python dictionary with three keys. Gives the text after `'key':`, or "".
static const char *header_value(const char *header, const char *key)
{
    const char *found = strstr(header, key);
    if (!found) {
        return "";
    }
    found += strlen(key);
    found = skip_spaces(found + strspn(found, "'\""));
    return *found == ':' ? skip_spaces(found + 1) : "";
}

static bool is_known_type(char kind, size_t element_bytes)
{
    bool is_word = element_bytes == 2 || element_bytes == 4 || element_bytes == 8;
    switch (kind) {
    case 'f':
        return is_word;
    case 'i':
    case 'u':
        return is_word || element_bytes == 1;
    case 'b':
        return element_bytes == 1;
    case 'V':
        return element_bytes == 2;
    default:
        return false;
    }
}

static bool parse_type(const char *text, npy_array *array, char **error)
{
    if (*text != '\'' && *text != '"') {
        return fail(error, "expected a .npy array of plain numbers, but its header names no such type");
    }
    const char *type = text + 1;
    array->big_endian = *type == '>';
    if (*type && strchr("<>|=", *type)) {
        type++;
    }
    array->kind = *type;
    if (*type && g_ascii_isdigit(type[1]) && type[2] == *text) {
        array->element_bytes = (size_t)g_ascii_digit_value(type[1]);
    }
    if (is_known_type(array->kind, array->element_bytes)) {
        return true;
    }
    g_autofree char *name = g_strndup(text + 1, MIN(strcspn(text + 1, "'\""), 16));
    g_autofree char *printable = g_strescape(name, NULL);
    return fail(error, "expected a .npy array of floats, integers or booleans, but its type is '%s'", printable);
}

static bool parse_shape(const char *text, npy_array *array)
{
    if (*text != '(') {
        return false;
    }
    array->element_count = 1;
    for (text = skip_spaces(text + 1); *text != ')'; array->rank++) {
        if (!g_ascii_isdigit(*text) || array->rank == NPY_MAX_RANK) {
            return false;
        }
        char *end;
        uint64_t extent = g_ascii_strtoull(text, &end, 10);
        if (extent > INT64_MAX || __builtin_mul_overflow(array->element_count, extent, &array->element_count)) {
            return false;
        }
        array->shape[array->rank] = (int64_t)extent;
        text = skip_spaces(*end == 'L' ? end + 1 : end); // Python 2 wrote "3L"
        if (*text == ',') {
            text = skip_spaces(text + 1);
        } else if (*text != ')') {
            return false;
        }
    }
    return true;
}

static bool parse_header(const char *header, npy_array *array, char **error)
{
    if (!parse_type(header_value(header, "descr"), array, error)) {
        return false;
    }
    const char *order = header_value(header, "fortran_order");
    array->fortran_order = g_str_has_prefix(order, "True");
    if (!array->fortran_order && !g_str_has_prefix(order, "False")) {
        return fail(error, "the .npy header is damaged: it has no 'fortran_order'");
    }
    return parse_shape(header_value(header, "shape"), array) ||
           fail(error, "the .npy header is damaged: it has no usable 'shape'");
}

bool npy_parse(const void *bytes, size_t size_bytes, npy_array *array, char **error)
{
    const uint8_t *file = bytes;
    *array = (npy_array){0};
    if (!npy_has_magic(bytes, size_bytes)) {
        return fail(error, "not a .npy file: it does not begin with \\x93NUMPY");
    }
    int version = size_bytes > MAGIC_BYTES ? file[MAGIC_BYTES] : 1;
    if (version < 1 || version > LATEST_VERSION) {
        return fail(error, "expected .npy version 1 to %d, got %d", LATEST_VERSION, version);
    }

    size_t length_at = MAGIC_BYTES + VERSION_BYTES, header_at = length_at + (version == 1 ? 2 : 4), header_bytes = 0;
    for (size_t i = length_at; i < MIN(header_at, size_bytes); i++) {
        header_bytes |= (size_t)file[i] << 8 * (i - length_at);
    }
    if (header_at + header_bytes > size_bytes) {
        return fail(error, "the file is cut off inside its .npy header");
    }
    g_autofree char *header = g_strndup((const char *)file + header_at, header_bytes);
    if (!parse_header(header, array, error)) {
        return false;
    }

    size_t present_bytes = size_bytes - header_at - header_bytes;
    uint64_t promised_bytes;
    if (__builtin_mul_overflow(array->element_count, array->element_bytes, &promised_bytes)) {
        return fail(error, "the .npy header is damaged: its 'shape' is too large");
    }
    if (present_bytes != promised_bytes) {
        return fail(error, "the file is %s: its .npy header promises %" PRIu64 " bytes of data, and %zu follow",
                    present_bytes < promised_bytes ? "cut off" : "too long", promised_bytes, present_bytes);
    }
    array->data = file + header_at + header_bytes;
    return true;
}

static char kind_of(aicsim_dtype dtype)
{
    if (dtype == AICSIM_BF16 || dtype >= AICSIM_UINT8) {
        return 'u';
    }
    return aicsim_dtype_is_float(dtype) ? 'f' : 'i';
}

bool npy_has_type(const npy_array *array, aicsim_dtype dtype)
{
    return array->element_bytes == aicsim_dtype_bytes(dtype) &&
           (array->kind == kind_of(dtype) || (array->kind == 'V' && dtype == AICSIM_BF16));
}

static char *type_name(const npy_array *array)
{
    size_t bits = 8 * array->element_bytes;
    switch (array->kind) {
    case 'b':
        return g_strdup("bool");
    case 'V':
        return g_strdup("bfloat16");
    case 'f':
        return g_strdup_printf("float%zu", bits);
    case 'i':
        return g_strdup_printf("int%zu", bits);
    default:
        return g_strdup_printf("uint%zu", bits);
    }
}

bool npy_check_type(const npy_array *array, aicsim_dtype dtype, char **error)
{
    if (dtype == AICSIM_BF16 && array->kind == 'i' && array->element_bytes == 2) {
        return fail(error, "the file holds int16, which could be the values or the bits of bf16: save bits as uint16");
    }
    return true;
}

// Walks an array in row-major order, whatever the order of its file.
typedef struct {
    const npy_array *array;
    uint64_t offset;
    int64_t index[NPY_MAX_RANK];
    uint64_t stride[NPY_MAX_RANK];
} element_walk;

static element_walk start_walk(const npy_array *array)
{
    element_walk walk = {.array = array};
    for (int axis = 0; axis < array->rank; axis++) {
        walk.stride[axis] = axis == 0 ? 1 : walk.stride[axis - 1] * (uint64_t)array->shape[axis - 1];
    }
    return walk;
}

static void step_in_fortran_order(element_walk *walk)
{
    const npy_array *array = walk->array;
    for (int axis = array->rank - 1; axis >= 0; axis--) {
        walk->offset += walk->stride[axis];
        if (++walk->index[axis] < array->shape[axis]) {
            return;
        }
        walk->offset -= walk->stride[axis] * (uint64_t)array->shape[axis];
        walk->index[axis] = 0;
    }
}

static uint64_t next_bits(element_walk *walk)
{
    const npy_array *array = walk->array;
    uint64_t bits = 0;
    memcpy(&bits, array->data + walk->offset * array->element_bytes, array->element_bytes);
    if (array->fortran_order) {
        step_in_fortran_order(walk);
    } else {
        walk->offset++;
    }
    return array->big_endian ? __builtin_bswap64(bits) >> (64 - 8 * array->element_bytes) : bits;
}

static long double value_of(const npy_array *array, aicsim_dtype dtype, uint64_t bits)
{
    union {
        uint64_t bits;
        uint16_t narrow_float;
        float wide_float;
        double number;
    } element = {bits};
    bool is_bf16 = array->kind == 'V' || (dtype == AICSIM_BF16 && npy_has_type(array, dtype));
    if (is_bf16 || (array->kind == 'f' && array->element_bytes == 2)) {
        double value;
        aicsim_to_doubles(is_bf16 ? AICSIM_BF16 : AICSIM_FP16, &element.narrow_float, 1, &value);
        return value;
    }
    if (array->kind == 'f') {
        return array->element_bytes == sizeof(float) ? element.wide_float : element.number;
    }
    size_t unused_bits = 64 - 8 * array->element_bytes;
    return array->kind == 'i' ? (long double)((int64_t)(bits << unused_bits) >> unused_bits) : (long double)bits;
}

bool npy_convert(const npy_array *array, aicsim_dtype dtype, void *elements, char **error)
{
    size_t element_bytes = aicsim_dtype_bytes(dtype);
    bool has_type = npy_has_type(array, dtype);
    if (has_type && !array->big_endian && !array->fortran_order) {
        memcpy(elements, array->data, array->element_count * element_bytes);
        return true;
    }
    element_walk walk = start_walk(array);
    for (uint64_t i = 0; i < array->element_count; i++) {
        char *element = (char *)elements + i * element_bytes;
        uint64_t bits = next_bits(&walk);
        if (has_type) {
            memcpy(element, &bits, element_bytes);
            continue;
        }
        long double value = value_of(array, dtype, bits);
        if (!dtype_holds(dtype, value)) {
            g_autofree char *name = type_name(array);
            return fail(error, "the file holds %s, and %s cannot hold its element %" PRIu64 " (%.17Lg) exactly", name,
                        aicsim_dtype_name(dtype), i, value);
        }
        dtype_store(dtype, value, element);
    }
    return true;
}

void npy_to_doubles(const npy_array *array, aicsim_dtype dtype, double *values)
{
    element_walk walk = start_walk(array);
    for (uint64_t i = 0; i < array->element_count; i++) {
        values[i] = (double)value_of(array, dtype, next_bits(&walk));
    }
}

GBytes *npy_padded_header(char kind, size_t element_bytes, const int64_t *shape, int rank, size_t alignment_bytes)
{
    static const char prefix[] = MAGIC "\1\0\0"; // version 1.0, and two bytes for the header's length
    GString *text = g_string_new_len(prefix, sizeof prefix);
    g_string_append_printf(text, "{'descr': '%c%c%zu', 'fortran_order': False, 'shape': (",
                           element_bytes == 1 ? '|' : '<', kind, element_bytes);
    for (int axis = 0; axis < rank; axis++) {
        g_string_append_printf(text, "%s%" PRId64, axis ? ", " : "", shape[axis]);
    }
    g_string_append(text, rank == 1 ? ",), }" : "), }");
    while ((text->len + 1) % alignment_bytes != 0) {
        g_string_append_c(text, ' ');
    }
    g_string_append_c(text, '\n');

    uint16_t header_bytes = GUINT16_TO_LE(text->len - sizeof prefix);
    memcpy(text->str + MAGIC_BYTES + VERSION_BYTES, &header_bytes, sizeof header_bytes);
    return g_string_free_to_bytes(text);
}

GBytes *npy_header(aicsim_dtype dtype, const int64_t *shape, int rank)
{
    return npy_padded_header(kind_of(dtype), aicsim_dtype_bytes(dtype), shape, rank, DATA_ALIGNMENT_BYTES);
}
