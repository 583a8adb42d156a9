#include "isa/cube/transpose.h"

CUBE_INLINE void transpose(uint8_t *upper, uint8_t *lower, const uint8_t *source, size_t element_bytes)
{
    size_t side = sizeof(cube_bytes) / element_bytes;
    for (size_t quarter = 0; quarter < 4; quarter++) {
        size_t down = quarter % 2;
        size_t across = quarter / 2;
        cube_bytes rows[16];
        cube_transpose_quarter(rows, source + down * side * ISA_BLOCK_BYTES + across * sizeof(cube_bytes),
                               element_bytes);
        uint8_t *target = (across ? lower : upper) + down * sizeof(cube_bytes);
#pragma GCC unroll 16
        for (size_t row = 0; row < side; row++) {
            memcpy(target + row * ISA_BLOCK_BYTES, &rows[row], sizeof rows[row]);
        }
    }
}

void cube_transpose(uint8_t *upper, uint8_t *lower, const uint8_t *source, size_t element_bytes)
{
    if (element_bytes == 1) {
        transpose(upper, lower, source, 1);
    } else if (element_bytes == 2) {
        transpose(upper, lower, source, 2);
    } else {
        transpose(upper, lower, source, 4);
    }
}
