// CANN's numbers for types and formats, and what each is to a case and to a kernel.
#include "aicsim/cann_codes.h"
#include "sim/base/error.h"
#include "sim/base/names.h"
#include "sim/case/dtype.h"
#include "sim/project/state.h"

#define TYPE_ENUMERATOR(name, number, bits) TYPE_##name = (number),
enum { AICSIM_CANN_TYPES(TYPE_ENUMERATOR) };

#define TYPE_ROW(name, number, bits) [number] = {"DT_" #name, bits},
static const struct {
    const char *name;
    int bits;
} types[] = {AICSIM_CANN_TYPES(TYPE_ROW)};

#define FORMAT_ROW(name, number) [number] = #name,
static const char *const formats[] = {AICSIM_CANN_FORMATS(FORMAT_ROW) NULL};

static const int32_t type_of_dtype[] = {
    [AICSIM_FP16] = TYPE_FLOAT16,  [AICSIM_BF16] = TYPE_BF16,     [AICSIM_FP32] = TYPE_FLOAT,
    [AICSIM_INT8] = TYPE_INT8,     [AICSIM_INT16] = TYPE_INT16,   [AICSIM_INT32] = TYPE_INT32,
    [AICSIM_INT64] = TYPE_INT64,   [AICSIM_UINT8] = TYPE_UINT8,   [AICSIM_UINT16] = TYPE_UINT16,
    [AICSIM_UINT32] = TYPE_UINT32, [AICSIM_UINT64] = TYPE_UINT64,
};

static bool is_known_type(int32_t type)
{
    return type >= 0 && type < (int32_t)G_N_ELEMENTS(types) && types[type].name;
}

const char *aicsim_cann_type_name(int32_t type)
{
    return is_known_type(type) ? types[type].name : "UNDEFINED";
}

int aicsim_cann_type_bits(int32_t type)
{
    return is_known_type(type) ? types[type].bits : 0;
}

const char *aicsim_cann_format_name(int32_t format)
{
    return format >= 0 && format < (int32_t)G_N_ELEMENTS(formats) - 1 ? formats[format] : "RESERVED";
}

bool aicsim_cann_type_storage(int32_t type, aicsim_dtype *dtype)
{
    for (size_t i = 0; i < G_N_ELEMENTS(type_of_dtype); i++) {
        if (type_of_dtype[i] == (type == TYPE_BOOL ? TYPE_UINT8 : type)) {
            *dtype = (aicsim_dtype)i;
            return true;
        }
    }
    return false;
}

const char *cann_type_short_name(int32_t type)
{
    aicsim_dtype dtype;
    if (type == TYPE_BOOL) {
        return "bool";
    }
    return aicsim_cann_type_storage(type, &dtype) ? aicsim_dtype_name(dtype) : aicsim_cann_type_name(type);
}

const char *cann_type_kernel_name(int32_t type)
{
    aicsim_dtype dtype;
    switch (type) {
    case TYPE_BOOL:
        return "bool";
    case TYPE_DOUBLE:
        return "double";
    case TYPE_INT4:
        return "int4b_t";
    default:
        return aicsim_cann_type_storage(type, &dtype) ? aicsim_dtype_c_name(dtype) : NULL;
    }
}

bool cann_type_parse(const char *name, int32_t *type, char **error)
{
    aicsim_dtype dtype;
    if (g_ascii_strcasecmp(name, "bool") == 0) {
        *type = TYPE_BOOL;
    } else if (g_ascii_strcasecmp(name, "float64") == 0) {
        *type = TYPE_DOUBLE;
    } else if (dtype_parse(name, &dtype, error)) {
        *type = type_of_dtype[dtype];
    } else {
        return false;
    }
    return true;
}

bool cann_format_parse(const char *name, int32_t *format, char **error)
{
    *format = name_position(formats, name);
    return *format >= 0 || fail_unknown_name(error, "format", name, formats);
}
