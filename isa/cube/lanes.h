// Vectors for the cube's arithmetic, and the few operations on them that differ between SIMD levels. Every level gives
// the same bits.
#pragma once

#include "isa/cube/levels.h"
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

enum { FLOAT_INFINITY = 0x7f800000 };

// A word is a float, or two 16-bit integers that are neighbours in k, or an accumulator.
typedef uint32_t words __attribute__((vector_size(LANES * 4)));
typedef int32_t integers __attribute__((vector_size(LANES * 4)));
typedef float floats __attribute__((vector_size(LANES * 4)));
typedef uint16_t narrow_words __attribute__((vector_size(LANES * 2)));
typedef uint8_t narrow_bytes __attribute__((vector_size(LANES)));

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

// `mask` is the result of a comparison.
CUBE_INLINE words choose(integers mask, words yes, words no)
{
    return (yes & (words)mask) | (no & ~(words)mask);
}

CUBE_INLINE integers is_nan(words bits)
{
    return (integers)(bits & INT32_MAX) > FLOAT_INFINITY;
}

// sum + a * b, rounded once.
CUBE_INLINE floats add_float_products(floats sum, uint32_t a, floats b)
{
#if defined(__AVX512F__)
    return _mm512_fmadd_ps(_mm512_set1_ps(isa_float_from_bits(a)), b, sum);
#elif defined(__AVX2__)
    return _mm256_fmadd_ps(_mm256_set1_ps(isa_float_from_bits(a)), b, sum);
#else
    for (int lane = 0; lane < LANES; lane++) {
        sum[lane] = __builtin_fmaf(isa_float_from_bits(a), b[lane], sum[lane]);
    }
    return sum;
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

// Ties to even.
CUBE_INLINE narrow_words narrow_to_halves(floats values)
{
#if defined(__AVX512F__)
    return (narrow_words)_mm512_cvtps_ph(values, _MM_FROUND_TO_NEAREST_INT);
#elif defined(__AVX2__)
    return (narrow_words)_mm256_cvtps_ph(values, _MM_FROUND_TO_NEAREST_INT);
#else
    narrow_words halves;
    for (int lane = 0; lane < LANES; lane++) {
        halves[lane] = isa_float_to_half(values[lane]);
    }
    return halves;
#endif
}
