// A long kernel, of over 100,000 instructions, that writes its output row by row.
#include "c_api/asc_simd.h"

enum { ROWS = 256, COLUMNS = 64, PASSES = 200 };
// Each is faster than the one before.
enum { EVEN, HEAVY_ROWS_FIRST, RACES_AT_THE_END };

static __aicore__ inline int passes_of_row(int habit, int row)
{
    if (habit == HEAVY_ROWS_FIRST) {
        return row < ROWS / 2 ? PASSES * 3 / 2 : PASSES * 2 / 5;
    }
    return habit == RACES_AT_THE_END ? PASSES * 4 / 5 : PASSES;
}

__global__ __vector__ void rows(__gm__ float *y, int stalls, int habit)
{
    asc_init();
    __ubuf__ float values[COLUMNS];
    asc_duplicate(values, 1.0f, COLUMNS);
    for (int row = 0; row < ROWS; row++) {
        for (int pass = passes_of_row(habit, row); pass > 0; pass--) {
            asc_sync_pipe(PIPE_V);
            asc_abs(values, values, COLUMNS);
        }
        if (habit != RACES_AT_THE_END || row < ROWS - 1) {
            asc_sync_pipe(PIPE_ALL);
        }
        asc_copy_ub2gm_align(y + row * COLUMNS, values, COLUMNS * sizeof(float));
        for (int stall = 0; stall <= stalls; stall++) {
            asc_sync_pipe(PIPE_ALL);
        }
    }
}
