// Compiled for each SIMD level. The loops over a row are free of branches, for the compiler to vectorise.
#include "isa/cube/quantise.h"

#include "isa/numbers.h"

#ifdef __F16C__
#include <immintrin.h>
#endif

// The fields of each column's scale word.
typedef struct {
    float factor[CUBE_SIDE];
    int32_t shift[CUBE_SIDE], largest_input[CUBE_SIDE];
    int32_t offset[CUBE_SIDE], smallest_output[CUBE_SIDE];
} column_scales;

static void unpack_scales(column_scales *columns, const uint64_t scales[CUBE_SIDE])
{
    for (int lane = 0; lane < CUBE_SIDE; lane++) {
        uint64_t scale = scales[lane];
        bool narrows_first = scale >> 36 & 1;
        int32_t offset = (int32_t)(scale >> 37 & 0x1ff);
        columns->factor[lane] = isa_float_from_bits(cube_scale_factor_bits(scale));
        columns->shift[lane] = narrows_first ? (int32_t)(scale >> 32 & 0xf) + 1 : 0;
        columns->largest_input[lane] = narrows_first ? INT16_MAX : INT32_MAX;
        columns->offset[lane] = offset > 255 ? offset - 512 : offset;
        columns->smallest_output[lane] = scale >> 46 & 1 ? INT8_MIN : 0;
    }
}

static inline int32_t clamp(int32_t value, int32_t low, int32_t high)
{
    value = value < low ? low : value;
    return value > high ? high : value;
}

typedef union {
    int32_t integers[CUBE_SIDE];
    float floats[CUBE_SIDE];
} sum_row;

// Read as integers, the floats from -0 to minus infinity are the lowest, so a NaN of either sign passes.
static inline void rectify(sum_row *row, bool integer_sums)
{
    int32_t highest_cleared = integer_sums ? 0 : (int32_t)UINT32_C(0xff800000);
    for (int lane = 0; lane < CUBE_SIDE; lane++) {
        row->integers[lane] = row->integers[lane] <= highest_cleared ? 0 : row->integers[lane];
    }
}

static inline void apply_scales(sum_row *restrict row, const column_scales *restrict columns, bool integer_sums)
{
    if (integer_sums) {
        for (int lane = 0; lane < CUBE_SIDE; lane++) {
            int32_t largest = columns->largest_input[lane];
            row->floats[lane] = (float)clamp(row->integers[lane] >> columns->shift[lane], -largest - 1, largest);
        }
    }
    for (int lane = 0; lane < CUBE_SIDE; lane++) {
        row->floats[lane] *= columns->factor[lane];
    }
}

static inline void store_halves(uint8_t *target, const sum_row *row, bool saturates)
{
    uint16_t halves[CUBE_SIDE];
#ifdef __F16C__
    __m256i both = _mm256_set_m128i(_mm256_cvtps_ph(_mm256_loadu_ps(row->floats + 8), _MM_FROUND_TO_NEAREST_INT),
                                    _mm256_cvtps_ph(_mm256_loadu_ps(row->floats), _MM_FROUND_TO_NEAREST_INT));
    memcpy(halves, &both, sizeof halves);
#else
    for (int lane = 0; lane < CUBE_SIDE; lane++) {
        halves[lane] = isa_float_to_half(row->floats[lane]);
    }
#endif
    if (saturates) {
        for (int lane = 0; lane < CUBE_SIDE; lane++) {
            halves[lane] = isa_saturate_half(halves[lane]);
        }
    }
    memcpy(target, halves, sizeof halves);
}

static inline void store_bfloat16(uint8_t *target, const sum_row *row, bool saturates)
{
    uint16_t narrow[CUBE_SIDE];
    for (int lane = 0; lane < CUBE_SIDE; lane++) {
        narrow[lane] = isa_float_to_bfloat16(row->floats[lane]);
    }
    if (saturates) {
        for (int lane = 0; lane < CUBE_SIDE; lane++) {
            narrow[lane] = isa_saturate_bfloat16(narrow[lane]);
        }
    }
    memcpy(target, narrow, sizeof narrow);
}

static inline void store_bytes(uint8_t *target, const sum_row *row, const column_scales *columns)
{
    const float to_whole = 0x1.8p23F; // adding this leaves no bits for a fraction
    uint8_t bytes[CUBE_SIDE];
    for (int lane = 0; lane < CUBE_SIDE; lane++) {
        float value = __builtin_isnan(row->floats[lane]) ? 0 : row->floats[lane];
        value = value < -256 ? -256 : value;
        value = value > 255 ? 255 : value;
        int32_t whole = (int32_t)(value + to_whole - to_whole) + columns->offset[lane];
        bytes[lane] = (uint8_t)clamp(whole, columns->smallest_output[lane], columns->smallest_output[lane] + 255);
    }
    memcpy(target, bytes, sizeof bytes);
}

void CUBE_AT_THIS_LEVEL(cube_convert)(const cube_conversion *conversion, const uint64_t scales[CUBE_SIDE],
                                      uint8_t *target, size_t target_step_bytes, const uint8_t *sums, size_t rows)
{
    cube_conversion how = *conversion;
    column_scales columns;
    if (how.narrowing >= CUBE_SCALE_TO_HALF) {
        unpack_scales(&columns, scales);
    }
    for (size_t line = 0; line < rows; line++, target += target_step_bytes) {
        sum_row row;
        for (int lane = 0; lane < CUBE_SIDE; lane++) {
            memcpy(&row.integers[lane], sums + line * sizeof row + lane * CUBE_SUM_BYTES, CUBE_SUM_BYTES);
        }
        if (how.relu) {
            rectify(&row, how.integer_sums);
        }
        switch (how.narrowing) {
        case CUBE_KEEP:
            memcpy(target, &row, sizeof row);
            break;
        case CUBE_CAST_TO_HALF:
            store_halves(target, &row, how.saturates);
            break;
        case CUBE_CAST_TO_BFLOAT16:
            store_bfloat16(target, &row, how.saturates);
            break;
        case CUBE_SCALE_TO_HALF:
            apply_scales(&row, &columns, true);
            store_halves(target, &row, true);
            break;
        case CUBE_SCALE_TO_BYTE:
            apply_scales(&row, &columns, how.integer_sums);
            store_bytes(target, &row, &columns);
            break;
        }
    }
}
