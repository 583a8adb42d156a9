// Compiled for each SIMD level.
#include "isa/cube/transpose.h"

#include <string.h>

enum { HALF_BLOCK_BYTES = ISA_BLOCK_BYTES / 2 };

#ifdef __AVX2__

#include <immintrin.h>

typedef __m256i block_vector;

CUBE_INLINE block_vector load_half_blocks(const uint8_t *low, const uint8_t *high)
{
    return _mm256_loadu2_m128i((const void *)high, (const void *)low);
}

// The elements of `a` and `b` in turn, within each half of a block. Those that do not fit in pair[0] go to pair[1].
CUBE_INLINE void interleave(block_vector pair[2], block_vector a, block_vector b, size_t element_bytes)
{
    if (element_bytes == 1) {
        pair[0] = _mm256_unpacklo_epi8(a, b);
        pair[1] = _mm256_unpackhi_epi8(a, b);
    } else if (element_bytes == 2) {
        pair[0] = _mm256_unpacklo_epi16(a, b);
        pair[1] = _mm256_unpackhi_epi16(a, b);
    } else {
        pair[0] = _mm256_unpacklo_epi32(a, b);
        pair[1] = _mm256_unpackhi_epi32(a, b);
    }
}

#else

typedef uint8_t units_8 __attribute__((vector_size(HALF_BLOCK_BYTES)));
typedef uint16_t units_16 __attribute__((vector_size(HALF_BLOCK_BYTES)));
typedef uint32_t units_32 __attribute__((vector_size(HALF_BLOCK_BYTES)));

typedef struct {
    units_8 halves[2];
} block_vector;

CUBE_INLINE block_vector load_half_blocks(const uint8_t *low, const uint8_t *high)
{
    block_vector block;
    memcpy(&block.halves[0], low, HALF_BLOCK_BYTES);
    memcpy(&block.halves[1], high, HALF_BLOCK_BYTES);
    return block;
}

CUBE_INLINE void interleave_halves(units_8 *first, units_8 *second, units_8 a, units_8 b, size_t element_bytes)
{
    if (element_bytes == 1) {
        *first = __builtin_shufflevector(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
        *second = __builtin_shufflevector(a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31);
    } else if (element_bytes == 2) {
        *first = (units_8)__builtin_shufflevector((units_16)a, (units_16)b, 0, 8, 1, 9, 2, 10, 3, 11);
        *second = (units_8)__builtin_shufflevector((units_16)a, (units_16)b, 4, 12, 5, 13, 6, 14, 7, 15);
    } else {
        *first = (units_8)__builtin_shufflevector((units_32)a, (units_32)b, 0, 4, 1, 5);
        *second = (units_8)__builtin_shufflevector((units_32)a, (units_32)b, 2, 6, 3, 7);
    }
}

CUBE_INLINE void interleave(block_vector pair[2], block_vector a, block_vector b, size_t element_bytes)
{
    interleave_halves(&pair[0].halves[0], &pair[1].halves[0], a.halves[0], b.halves[0], element_bytes);
    interleave_halves(&pair[0].halves[1], &pair[1].halves[1], a.halves[1], b.halves[1], element_bytes);
}

#endif

// Makes a row of each column in the left half of a square, or in the right half if `source` is half a block further.
// Interleaving each row with the one half way down, as often as their number has bits, transposes them.
CUBE_INLINE void transpose_half(uint8_t *target, const uint8_t *source, size_t element_bytes)
{
    size_t count = HALF_BLOCK_BYTES / element_bytes;
    block_vector rows[HALF_BLOCK_BYTES];
#pragma GCC unroll 16
    for (size_t row = 0; row < count; row++) {
        rows[row] = load_half_blocks(source + row * ISA_BLOCK_BYTES, source + (count + row) * ISA_BLOCK_BYTES);
    }
#pragma GCC unroll 4
    for (int round = 0; round < __builtin_ctzl(count); round++) {
        block_vector next[HALF_BLOCK_BYTES];
#pragma GCC unroll 8
        for (size_t row = 0; row < count / 2; row++) {
            interleave(&next[2 * row], rows[row], rows[row + count / 2], element_bytes);
        }
#pragma GCC unroll 16
        for (size_t row = 0; row < count; row++) {
            rows[row] = next[row];
        }
    }
#pragma GCC unroll 16
    for (size_t row = 0; row < count; row++) {
        memcpy(target + row * ISA_BLOCK_BYTES, &rows[row], sizeof rows[row]);
    }
}

CUBE_INLINE void transpose(uint8_t *upper, uint8_t *lower, const uint8_t *source, size_t element_bytes)
{
    transpose_half(upper, source, element_bytes);
    transpose_half(lower, source + HALF_BLOCK_BYTES, element_bytes);
}

void CUBE_AT_THIS_LEVEL(cube_transpose)(uint8_t *upper, uint8_t *lower, const uint8_t *source, size_t element_bytes)
{
    if (element_bytes == 1) {
        transpose(upper, lower, source, 1);
    } else if (element_bytes == 2) {
        transpose(upper, lower, source, 2);
    } else {
        transpose(upper, lower, source, 4);
    }
}
