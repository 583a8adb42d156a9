// ../stream.h describes this kernel and numbers its lines.
#include "c_api/asc_simd.h"

enum { SLOT = 4096 };

__global__ __vector__ void stream(__gm__ float *x, __gm__ float *y, int tiles, int rows, int row_bytes, int gap_bytes,
                                  int repeats, int slots, int stride, int barriers, int wrap, int extra)
{
    asc_init();
    __ubuf__ float in[2 * SLOT], out[2 * SLOT];
    int count = rows * ((row_bytes + 31) / 32 * 8), own = tiles + (block_idx == 0 ? extra : 0);
    for (int i = 0; i < own; i++) {
        int slot = i % slots, tile = i + (block_idx == 0 ? 0 : (int)block_idx * tiles + extra);
        int step = stride > 1 ? 0 : 8;
        __ubuf__ float *from = in + slot * SLOT, *to = out + slot * SLOT;
        if (i >= slots) {
            asc_sync_wait(PIPE_MTE3, PIPE_MTE2, slot);
        }
        __gm__ float *source = x + tile % wrap * (rows * (row_bytes + gap_bytes) / 4);
        asc_copy_gm2ub_align(from, source, rows, row_bytes, 0, 0, gap_bytes, 0);
        asc_sync_notify(PIPE_MTE2, PIPE_V, slot);
        asc_sync_wait(PIPE_MTE2, PIPE_V, slot);
        for (int j = 0; j < repeats; j++) {
            asc_add(to, from, from, count / 64, 1, stride, stride, 8, step, step);
            asc_sync_pipe(PIPE_V);
        }
        asc_sync_notify(PIPE_V, PIPE_MTE3, slot);
        asc_sync_wait(PIPE_V, PIPE_MTE3, slot);
        asc_copy_ub2gm_align(y + tile * count, to, count * 4);
        if (i + slots < own) {
            asc_sync_notify(PIPE_MTE3, PIPE_MTE2, slot);
        }
        if (barriers) {
            asc_sync_pipe(PIPE_ALL);
        }
    }
    asc_sync_pipe(PIPE_ALL);
}
