// Host vectors of SIMD_LANES 32-bit lanes: 4 (portable), 8 (AVX2) or 16 (AVX-512). All that differs by level is here.
#pragma once

#include "isa/numbers.h"

#include <math.h>
#include <sleef.h>

#define SIMD_INLINE static inline __attribute__((always_inline))

typedef float simd_reals __attribute__((vector_size(SIMD_LANES * 4)));
typedef int32_t simd_words __attribute__((vector_size(SIMD_LANES * 4)));
typedef uint32_t simd_bits __attribute__((vector_size(SIMD_LANES * 4)));
typedef int16_t simd_shorts __attribute__((vector_size(SIMD_LANES * 2)));
typedef uint16_t simd_halves __attribute__((vector_size(SIMD_LANES * 2)));
typedef int8_t simd_chars __attribute__((vector_size(SIMD_LANES)));
typedef uint8_t simd_bytes __attribute__((vector_size(SIMD_LANES)));

// SLEEF's cinz_ functions give the same bits at every width, and unlike finz_ run on a processor without FMA.
#if SIMD_LANES == 16

#include <immintrin.h>

#define SIMD_EVEN_LANES 0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30
#define SIMD_ODD_LANES 1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23, 25, 27, 29, 31
#define simd_from_halves(halves) ((simd_reals)_mm512_cvtph_ps((__m256i)(halves)))
#define simd_to_halves(reals) ((simd_halves)_mm512_cvtps_ph(reals, _MM_FROUND_TO_NEAREST_INT))
#define simd_lesser _mm512_min_ps
#define simd_greater _mm512_max_ps
#define simd_sqrt _mm512_sqrt_ps
#define simd_exp Sleef_cinz_expf16_u10avx512fnofma
#define simd_log Sleef_cinz_logf16_u10avx512fnofma

#elif SIMD_LANES == 8

#include <immintrin.h>

#define SIMD_EVEN_LANES 0, 2, 4, 6, 8, 10, 12, 14
#define SIMD_ODD_LANES 1, 3, 5, 7, 9, 11, 13, 15
#define simd_from_halves(halves) ((simd_reals)_mm256_cvtph_ps((__m128i)(halves)))
#define simd_to_halves(reals) ((simd_halves)_mm256_cvtps_ph(reals, _MM_FROUND_TO_NEAREST_INT))
#define simd_lesser _mm256_min_ps
#define simd_greater _mm256_max_ps
#define simd_sqrt _mm256_sqrt_ps
#define simd_exp Sleef_cinz_expf8_u10avx
#define simd_log Sleef_cinz_logf8_u10avx

#else

#define SIMD_EVEN_LANES 0, 2, 4, 6
#define SIMD_ODD_LANES 1, 3, 5, 7
#define SIMD_EACH(type, function, lanes)                                                                               \
    ((type){function((lanes)[0]), function((lanes)[1]), function((lanes)[2]), function((lanes)[3])})

static __attribute__((noinline)) simd_reals simd_from_halves(simd_halves halves)
{
    return SIMD_EACH(simd_reals, isa_half_to_float, halves);
}

static __attribute__((noinline)) simd_halves simd_to_halves(simd_reals reals)
{
    return SIMD_EACH(simd_halves, isa_float_to_half, reals);
}

#define simd_lesser(a, b) simd_pick((a) < (b), a, b)
#define simd_greater(a, b) simd_pick((a) > (b), a, b)
#define simd_sqrt(reals) SIMD_EACH(simd_reals, sqrtf, reals)
#define simd_exp(reals) SIMD_EACH(simd_reals, Sleef_cinz_expf1_u10purec, reals)
#define simd_log(reals) SIMD_EACH(simd_reals, Sleef_cinz_logf1_u10purec, reals)

#endif

// The lanes of `yes` where `condition` is all ones, and those of `no` where it is zero.
SIMD_INLINE simd_words simd_pick_words(simd_words condition, simd_words yes, simd_words no)
{
    return (condition & yes) | (~condition & no);
}

SIMD_INLINE simd_reals simd_pick(simd_words condition, simd_reals yes, simd_reals no)
{
    return (simd_reals)simd_pick_words(condition, (simd_words)yes, (simd_words)no);
}

SIMD_INLINE simd_reals simd_splat(float value)
{
    return (simd_reals)((simd_bits){0} | isa_float_bits(value));
}

SIMD_INLINE simd_words simd_is_nan(simd_reals x)
{
    return x != x; // NOLINT(misc-redundant-expression)
}

// Extends by the type's sign. Real types come as their bits.
SIMD_INLINE simd_words simd_load_words(isa_type type, const uint8_t *from)
{
    simd_words words;
    simd_shorts shorts;
    simd_chars chars;
    switch (type) {
    case ISA_INT8:
    case ISA_UINT8:
        memcpy(&chars, from, sizeof chars);
        return __builtin_convertvector(__builtin_convertvector(chars, simd_shorts), simd_words) &
               (type == ISA_INT8 ? -1 : 0xff);
    case ISA_INT16:
        memcpy(&shorts, from, sizeof shorts);
        return __builtin_convertvector(shorts, simd_words);
    case ISA_UINT16:
    case ISA_HALF:
    case ISA_BFLOAT16:
        memcpy(&shorts, from, sizeof shorts);
        return __builtin_convertvector((simd_halves)shorts, simd_words);
    default:
        memcpy(&words, from, sizeof words);
        return words;
    }
}

// Keeps the low bytes of each lane.
SIMD_INLINE void simd_store_words(size_t element_bytes, uint8_t *to, simd_words words)
{
    if (element_bytes == 4) {
        memcpy(to, &words, sizeof words);
        return;
    }
    simd_shorts shorts = __builtin_convertvector(words, simd_shorts);
    if (element_bytes == 2) {
        memcpy(to, &shorts, sizeof shorts);
        return;
    }
    simd_chars chars = __builtin_convertvector(shorts, simd_chars);
    memcpy(to, &chars, sizeof chars);
}
