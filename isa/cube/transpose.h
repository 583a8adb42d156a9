// Transposes of squares whose rows are one block long: 32 x 32 of 8 bits, 16 x 16 of 16 bits, 8 x 8 of 32 bits.
#pragma once

#include "isa/cube/cube.h"

typedef uint8_t cube_bytes __attribute__((vector_size(16)));
typedef uint16_t cube_halves __attribute__((vector_size(16)));
typedef uint32_t cube_words __attribute__((vector_size(16)));

#define CUBE_INLINE static inline __attribute__((always_inline))

// The elements of `a` and `b` in turn: the first half of them in pair[0], the rest in pair[1].
CUBE_INLINE void cube_interleave(cube_bytes pair[2], cube_bytes a, cube_bytes b, size_t element_bytes)
{
    if (element_bytes == 1) {
        pair[0] = __builtin_shufflevector(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
        pair[1] = __builtin_shufflevector(a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31);
    } else if (element_bytes == 2) {
        pair[0] = (cube_bytes)__builtin_shufflevector((cube_halves)a, (cube_halves)b, 0, 8, 1, 9, 2, 10, 3, 11);
        pair[1] = (cube_bytes)__builtin_shufflevector((cube_halves)a, (cube_halves)b, 4, 12, 5, 13, 6, 14, 7, 15);
    } else {
        pair[0] = (cube_bytes)__builtin_shufflevector((cube_words)a, (cube_words)b, 0, 4, 1, 5);
        pair[1] = (cube_bytes)__builtin_shufflevector((cube_words)a, (cube_words)b, 2, 6, 3, 7);
    }
}

// Reads a quarter of a square, 16 bytes wide, into `rows`, transposed. Interleaving row i with the row half way down,
// as often as the side has bits, transposes it.
CUBE_INLINE void cube_transpose_quarter(cube_bytes rows[16], const uint8_t *source, size_t element_bytes)
{
    size_t side = sizeof(cube_bytes) / element_bytes;
#pragma GCC unroll 16
    for (size_t row = 0; row < side; row++) {
        memcpy(&rows[row], source + row * ISA_BLOCK_BYTES, sizeof rows[row]);
    }
#pragma GCC unroll 4
    for (int round = 0; round < __builtin_ctzl(side); round++) {
        cube_bytes next[16];
#pragma GCC unroll 8
        for (size_t row = 0; row < side / 2; row++) {
            cube_interleave(&next[2 * row], rows[row], rows[row + side / 2], element_bytes);
        }
#pragma GCC unroll 16
        for (size_t row = 0; row < side; row++) {
            rows[row] = next[row];
        }
    }
}

// The upper half of the result's rows goes to `upper`, and the lower half to `lower`.
void cube_transpose(uint8_t *upper, uint8_t *lower, const uint8_t *source, size_t element_bytes);
