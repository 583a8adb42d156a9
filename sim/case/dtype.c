// References convert with these functions, so they share nothing with the number formats of isa/.
#include "sim/case/dtype.h"

#include "sim/base/names.h"

#include <glib.h>
#include <math.h>

static const struct {
    const char *name, *numpy_name, *c_name;
    size_t bytes;
    long double min, max; // of an integer type
} types[] = {
    [AICSIM_FP16] = {"fp16", "float16", "half", 2, 0, 0},
    [AICSIM_BF16] = {"bf16", "bfloat16", "bfloat16_t", 2, 0, 0},
    [AICSIM_FP32] = {"fp32", "float32", "float", 4, 0, 0},
    [AICSIM_INT8] = {"int8", "int8", "int8_t", 1, INT8_MIN, INT8_MAX},
    [AICSIM_INT16] = {"int16", "int16", "int16_t", 2, INT16_MIN, INT16_MAX},
    [AICSIM_INT32] = {"int32", "int32", "int32_t", 4, INT32_MIN, INT32_MAX},
    [AICSIM_INT64] = {"int64", "int64", "int64_t", 8, INT64_MIN, INT64_MAX},
    [AICSIM_UINT8] = {"uint8", "uint8", "uint8_t", 1, 0, UINT8_MAX},
    [AICSIM_UINT16] = {"uint16", "uint16", "uint16_t", 2, 0, UINT16_MAX},
    [AICSIM_UINT32] = {"uint32", "uint32", "uint32_t", 4, 0, UINT32_MAX},
    [AICSIM_UINT64] = {"uint64", "uint64", "uint64_t", 8, 0, UINT64_MAX},
};

size_t aicsim_dtype_bytes(aicsim_dtype dtype)
{
    return types[dtype].bytes;
}

bool aicsim_dtype_is_float(aicsim_dtype dtype)
{
    return dtype <= AICSIM_FP32;
}

const char *aicsim_dtype_name(aicsim_dtype dtype)
{
    return types[dtype].name;
}

const char *aicsim_dtype_c_name(aicsim_dtype dtype)
{
    return types[dtype].c_name;
}

bool aicsim_dtype_from_name(const char *name, aicsim_dtype *dtype)
{
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++) {
        if (g_ascii_strcasecmp(name, types[i].name) == 0 || g_ascii_strcasecmp(name, types[i].numpy_name) == 0 ||
            g_str_equal(name, types[i].c_name)) {
            *dtype = (aicsim_dtype)i;
            return true;
        }
    }
    return false;
}

bool dtype_parse(const char *name, aicsim_dtype *dtype, char **error)
{
    const char *names[G_N_ELEMENTS(types) + 1] = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++) {
        names[i] = types[i].name;
    }
    return aicsim_dtype_from_name(name, dtype) || fail_unknown_name(error, "type", name, names);
}

static inline double float_of_bits(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline uint32_t bits_of_float(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

// Without a branch, so that a loop of these is vectorised.
static inline double widen_fp16(uint16_t bits)
{
    uint32_t sign = (uint32_t)(bits & 0x8000) << 16;
    int32_t magnitude = bits & 0x7FFF;
    uint32_t added_bias = magnitude < 0x7C00 ? 127 - 15 : 255 - 31;
    uint32_t if_normal = ((uint32_t)magnitude << 13) + (added_bias << 23);
    uint32_t if_subnormal = bits_of_float(0x1p-24F * (float)magnitude);
    uint32_t subnormal_mask = magnitude < 0x400 ? UINT32_MAX : 0;
    return float_of_bits(sign | (if_subnormal & subnormal_mask) | (if_normal & ~subnormal_mask));
}

// To a 16-bit float with that many fraction bits, in one rounding.
static inline uint16_t narrow(double value, int fraction_bits)
{
    int bias = (1 << (14 - fraction_bits)) - 1, dropped_bits = 52 - fraction_bits;
    uint64_t bits, infinity = (uint64_t)(2 * bias + 1) << fraction_bits;
    memcpy(&bits, &value, sizeof bits);
    uint16_t sign = (bits >> 48) & 0x8000;
    bits &= INT64_MAX;
    if (isnan(value)) {
        return sign | infinity | 1U << (fraction_bits - 1);
    }
    if ((int)(bits >> 52) - 1023 <= -bias) {
        return sign | (uint16_t)rint(ldexp(fabs(value), bias - 1 + fraction_bits));
    }
    bits += (UINT64_C(1) << (dropped_bits - 1)) - 1 + ((bits >> dropped_bits) & 1);
    return sign | MIN((bits >> dropped_bits) - ((uint64_t)(1023 - bias) << fraction_bits), infinity);
}

// Compilers vectorise a loop of a fixed length.
enum { BATCH = 16 };

#define WIDEN_ALL(type, widen)                                                                                         \
    for (; i + BATCH <= count; i += BATCH) {                                                                           \
        for (size_t j = 0; j < BATCH; j++) {                                                                           \
            values[i + j] = widen(((const type *)elements)[i + j]);                                                    \
        }                                                                                                              \
    }                                                                                                                  \
    for (; i < count; i++) {                                                                                           \
        values[i] = widen(((const type *)elements)[i]);                                                                \
    }                                                                                                                  \
    return

static inline double widen_bf16(uint16_t bits)
{
    return float_of_bits((uint32_t)bits << 16);
}

void aicsim_to_doubles(aicsim_dtype dtype, const void *elements, size_t count, double *values)
{
    size_t i = 0;
    switch (dtype) {
    case AICSIM_FP16:
        WIDEN_ALL(uint16_t, widen_fp16);
    case AICSIM_BF16:
        WIDEN_ALL(uint16_t, widen_bf16);
    case AICSIM_FP32:
        WIDEN_ALL(float, (double));
    case AICSIM_INT8:
        WIDEN_ALL(int8_t, (double));
    case AICSIM_INT16:
        WIDEN_ALL(int16_t, (double));
    case AICSIM_INT32:
        WIDEN_ALL(int32_t, (double));
    case AICSIM_INT64:
        WIDEN_ALL(int64_t, (double));
    case AICSIM_UINT8:
        WIDEN_ALL(uint8_t, (double));
    case AICSIM_UINT16:
        WIDEN_ALL(uint16_t, (double));
    case AICSIM_UINT32:
        WIDEN_ALL(uint32_t, (double));
    case AICSIM_UINT64:
        WIDEN_ALL(uint64_t, (double));
    }
}

void dtype_store(aicsim_dtype dtype, long double value, void *element)
{
    if (aicsim_dtype_is_float(dtype)) {
        aicsim_from_doubles(dtype, &(double){(double)value}, 1, element);
        return;
    }
    uint64_t bits = value < 0 ? (uint64_t)(int64_t)value : (uint64_t)value;
    memcpy(element, &bits, types[dtype].bytes);
}

void aicsim_from_doubles(aicsim_dtype dtype, const double *values, size_t count, void *elements)
{
    for (size_t i = 0; i < count; i++) {
        if (dtype == AICSIM_FP16) {
            ((uint16_t *)elements)[i] = narrow(values[i], 10);
        } else if (dtype == AICSIM_BF16) {
            ((uint16_t *)elements)[i] = narrow(values[i], 7);
        } else if (dtype == AICSIM_FP32) {
            ((float *)elements)[i] = (float)values[i];
        } else {
            long double whole = isnan(values[i]) ? 0 : rint(values[i]);
            dtype_store(dtype, CLAMP(whole, types[dtype].min, types[dtype].max),
                        (char *)elements + i * types[dtype].bytes);
        }
    }
}

double aicsim_round_to(aicsim_dtype dtype, double value)
{
    union {
        uint16_t narrow_float;
        float wide_float;
        uint64_t integer;
    } element = {.integer = 0};
    aicsim_from_doubles(dtype, &value, 1, &element);
    aicsim_to_doubles(dtype, &element, 1, &value);
    return value;
}

bool dtype_holds(aicsim_dtype dtype, long double value)
{
    if (aicsim_dtype_is_float(dtype)) {
        return isnan(value) || aicsim_round_to(dtype, (double)value) == value;
    }
    return value >= types[dtype].min && value <= types[dtype].max && value == truncl(value);
}

bool dtype_accepts(aicsim_dtype dtype, long double value)
{
    if (aicsim_dtype_is_float(dtype)) {
        return !isfinite(value) || isfinite(aicsim_round_to(dtype, (double)value));
    }
    return dtype_holds(dtype, value);
}
