// Compiled for each SIMD level.
#include "isa/cube/quantise.h"

#include "isa/cube/lanes.h"

enum { HALF_INFINITY = 0x7c00, BFLOAT16_INFINITY = 0x7f80 };

// The fields of the scale words of a vector's columns.
typedef struct {
    floats factor, slope;
    integers shift, narrows_first;
    integers offset, smallest_output;
} column_scales;

CUBE_INLINE column_scales unpack_scales(const uint64_t *scales)
{
    words low;
    integers high;
    for (int lane = 0; lane < LANES; lane++) {
        low[lane] = cube_scale_factor_bits(scales[lane]);
        high[lane] = (int32_t)(scales[lane] >> 32);
    }
    return (column_scales){.factor = (floats)low,
                           .shift = (high & 15) + 1,
                           .narrows_first = (high >> 4 & 1) != 0,
                           .offset = (high >> 5 & 255) - (high >> 5 & 256),
                           .smallest_output = (high >> 14 & 1) * INT8_MIN};
}

CUBE_INLINE integers clamp(integers value, integers low, integers high)
{
    return (integers)choose(value < low, (words)low, choose(value > high, (words)high, (words)value));
}

// Read as integers, the floats from -0 to minus infinity are the lowest, so a NaN of either sign passes.
CUBE_INLINE words rectify(words sums, bool integer_sums)
{
    return sums & (words)((integers)sums > (integer_sums ? 0 : INT32_MIN + FLOAT_INFINITY));
}

CUBE_INLINE integers shift_and_saturate(integers sums, const column_scales *columns)
{
    const integers zero = {0};
    return clamp(sums >> columns->shift, zero + INT16_MIN, zero + INT16_MAX);
}

CUBE_INLINE floats apply_scales(cube_conversion how, words sums, const column_scales *columns)
{
    floats factor =
        how.leaks ? (floats)choose((integers)sums < 0, (words)columns->slope, (words)columns->factor) : columns->factor;
    if (!how.integer_sums) {
        return (floats)sums * factor;
    }
    integers narrowed =
        (integers)choose(columns->narrows_first, (words)shift_and_saturate((integers)sums, columns), sums);
    return __builtin_convertvector(narrowed, floats) * factor;
}

CUBE_INLINE narrow_words narrow_to_bfloat16(words bits)
{
    words rounded = (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
    return __builtin_convertvector(choose(is_nan(bits), bits >> 16 | 0x40, rounded), narrow_words);
}

// Saturating gives the largest finite value for infinity, and 0 for NaN.
CUBE_INLINE void store_16_bits(uint8_t *target, narrow_words values, uint16_t infinity, bool saturates)
{
    if (saturates) {
        narrow_words magnitude = values & 0x7fff;
        values = (values + (narrow_words)(magnitude == infinity)) & (narrow_words)(magnitude <= infinity);
    }
    memcpy(target, &values, sizeof values);
}

CUBE_INLINE void store_bytes(uint8_t *target, floats values, const column_scales *columns)
{
    const float to_whole = 0x1.8p23F; // adding this leaves no bits for a fraction
    const floats zero = {0};
    words bits = (words)values & ~(words)is_nan((words)values);
    bits = choose(values < -256, (words)(zero - 256), choose(values > 255, (words)(zero + 255), bits));
    integers whole = __builtin_convertvector((floats)bits + to_whole - to_whole, integers) + columns->offset;
    whole = clamp(whole, columns->smallest_output, columns->smallest_output + 255);
    narrow_bytes bytes = __builtin_convertvector(__builtin_convertvector(whole, narrow_words), narrow_bytes);
    memcpy(target, &bytes, sizeof bytes);
}

CUBE_INLINE void convert(cube_conversion how, const column_scales *columns, uint8_t *row, size_t column, words sums)
{
    sums = how.relu ? rectify(sums, how.integer_sums) : sums;
    if (how.leaks && how.narrowing < CUBE_SCALE_TO_HALF) {
        sums = choose((floats)sums < 0, (words)((floats)sums * columns->slope), sums);
    }
    switch (how.narrowing) {
    case CUBE_KEEP:
        store_words(row + 4 * column, sums);
        break;
    case CUBE_CAST_TO_HALF:
        store_16_bits(row + 2 * column, narrow_to_halves((floats)sums), HALF_INFINITY, how.saturates);
        break;
    case CUBE_CAST_TO_BFLOAT16:
        store_16_bits(row + 2 * column, narrow_to_bfloat16(sums), BFLOAT16_INFINITY, how.saturates);
        break;
    case CUBE_SCALE_TO_HALF:
        store_16_bits(row + 2 * column, narrow_to_halves(apply_scales(how, sums, columns)), HALF_INFINITY, true);
        break;
    case CUBE_SCALE_TO_BYTE:
        store_bytes(row + column, apply_scales(how, sums, columns), columns);
        break;
    case CUBE_SHIFT_TO_INT16:
        store_16_bits(row + 2 * column,
                      __builtin_convertvector(shift_and_saturate((integers)sums, columns), narrow_words), 0, false);
        break;
    }
}

void CUBE_AT_THIS_LEVEL(cube_convert)(const cube_conversion *conversion, const cube_columns *factors, uint8_t *target,
                                      size_t target_step_bytes, const uint8_t *sums, size_t rows)
{
    cube_conversion how = *conversion;
    for (size_t column = 0; column < CUBE_SIDE; column += LANES) {
        column_scales columns = {0};
        if (how.narrowing >= CUBE_SCALE_TO_HALF) {
            columns = unpack_scales(factors->scales + column);
        }
        columns.slope =
            (floats)(load_words((const uint8_t *)(factors->slopes + column)) & cube_scale_factor_bits(UINT32_MAX));
        for (size_t row = 0; row < rows; row++) {
            convert(how, &columns, target + row * target_step_bytes, column,
                    load_words(sums + row * CUBE_SUM_ROW_BYTES + column * CUBE_SUM_BYTES));
        }
    }
}
