// The few vector operations of the matrix product that differ between SIMD levels. Every level gives the same bits.
#pragma once

#include "isa/cube/transpose.h"
#include "isa/numbers.h"

#ifdef __AVX2__
#include <immintrin.h>
#endif

// The portable level is as wide as AVX-512, so that any machine tests the code for that width.
#if defined(__AVX2__) && !defined(__AVX512F__)
enum { LANES = 8 };
#else
enum { LANES = 16 };
#endif

// A word is a float, or two 16-bit integers that are neighbours in k, or an accumulator.
typedef uint32_t words __attribute__((vector_size(LANES * 4)));
typedef int32_t integers __attribute__((vector_size(LANES * 4)));
typedef float floats __attribute__((vector_size(LANES * 4)));

CUBE_INLINE words load_words(const void *source)
{
    words loaded;
    memcpy(&loaded, source, sizeof loaded);
    return loaded;
}

CUBE_INLINE void store_words(void *target, words value)
{
    memcpy(target, &value, sizeof value);
}

// sum + a * b, rounded once.
CUBE_INLINE words add_float_products(words sum, uint32_t a, words b)
{
#if defined(__AVX512F__)
    return (words)_mm512_fmadd_ps(_mm512_set1_ps(isa_float_from_bits(a)), (__m512)b, (__m512)sum);
#elif defined(__AVX2__)
    return (words)_mm256_fmadd_ps(_mm256_set1_ps(isa_float_from_bits(a)), (__m256)b, (__m256)sum);
#else
    floats result;
    for (int lane = 0; lane < LANES; lane++) {
        result[lane] = __builtin_fmaf(isa_float_from_bits(a), ((floats)b)[lane], ((floats)sum)[lane]);
    }
    return (words)result;
#endif
}

// sum + the products of the low halves and of the high halves.
CUBE_INLINE words add_integer_products(words sum, uint32_t a, words b)
{
#if defined(__AVX512F__)
    return sum + (words)_mm512_madd_epi16(_mm512_set1_epi32((int)a), (__m512i)b);
#elif defined(__AVX2__)
    return sum + (words)_mm256_madd_epi16(_mm256_set1_epi32((int)a), (__m256i)b);
#else
    return sum + (words)(((integers)(b << 16) >> 16) * (int16_t)a + ((integers)b >> 16) * (int16_t)(a >> 16));
#endif
}

// Makes a word of each of eight 16-bit units: a half, a bfloat16, or two int8.
CUBE_INLINE void widen_units(uint32_t *target, cube_bytes units, isa_type type)
{
#ifdef __AVX2__
    __m256i wide = type == ISA_HALF       ? (__m256i)_mm256_cvtph_ps((__m128i)units)
                   : type == ISA_BFLOAT16 ? _mm256_slli_epi32(_mm256_cvtepu16_epi32((__m128i)units), 16)
                                          : _mm256_cvtepi8_epi16((__m128i)units);
    memcpy(target, &wide, sizeof wide);
#else
    for (int lane = 0; lane < 8; lane++) {
        uint32_t unit = ((cube_halves)units)[lane];
        target[lane] = type == ISA_HALF       ? isa_float_bits(isa_half_to_float(unit))
                       : type == ISA_BFLOAT16 ? unit << 16
                                              : (uint16_t)(int8_t)unit | (uint32_t)(int8_t)(unit >> 8) << 16;
    }
#endif
}
