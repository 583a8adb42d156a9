// A tile of 272 rows always peels off 255 repeats, so with 32 valid rows the remainder wraps.
#include "../steps.h"

__global__ __vector__ void kernel(__gm__ float *x, __gm__ float *y, __gm__ float *work, int32_t fixed)
{
    __ubuf__ float tile[272 * 64];
    uint32_t rows = 32, first_rows = fixed && rows < 255 ? rows : 255;
    asc_init();
    asc_duplicate(tile, 1.0F, first_rows, 1, 8);
    asc_duplicate(tile + (int64_t)first_rows * 64, 1.0F, rows - first_rows, 1, 8); // [1]
    ORDER(PIPE_V, PIPE_MTE3);
    asc_copy_ub2gm(y, tile, (int64_t)rows * 256);
}
