// Repeats one operation of a cube core, then writes a token.
#include "aicsim/kernel.h"

#include "probe.h"
#include "silicon/buffer_flags.h"

static __aicore__ inline void load(__gm__ half *source, uint32_t count, uint32_t rows, bool to_nz)
{
    __cbuf__ half *l1 = (__cbuf__ half *)aicsim_buffer(AICSIM_L1, "tile", 0, rows * SIDE * sizeof(half));
    for (uint32_t i = 0; i < count; i++, source += rows * SIDE) {
        if (to_nz) {
            asc_copy_gm2l1_nd2nz(l1, source, 1, rows, SIDE, 0, SIDE, rows, 1, 0);
        } else {
            asc_copy_gm2l1(l1, source, rows * SIDE * sizeof(half));
        }
        asc_sync_pipe(PIPE_MTE2);
    }
}

static __aicore__ inline __cc__ float *multiply(__gm__ half *source, uint32_t count)
{
    __cbuf__ half *l1 = (__cbuf__ half *)aicsim_buffer(AICSIM_L1, "operands", 0, 2 * SQUARE * sizeof(half));
    __ca__ half *a = (__ca__ half *)aicsim_buffer(AICSIM_L0A, "a", 0, SQUARE * sizeof(half));
    __cb__ half *b = (__cb__ half *)aicsim_buffer(AICSIM_L0B, "b", 0, SQUARE * sizeof(half));
    __cc__ float *c = (__cc__ float *)aicsim_buffer(AICSIM_L0C, "c", 0, SQUARE * sizeof(float));
    asc_copy_gm2l1(l1, source, 2 * SQUARE * sizeof(half));
    HAND_OVER(PIPE_MTE2, PIPE_MTE1, EVENT_ID0);
    asc_copy_l12l0a(a, l1, 0, SQUARE / 256, 1, 0);
    asc_copy_l12l0b(b, l1 + SQUARE, 0, SQUARE / 256, 1, 0);
    HAND_OVER(PIPE_MTE1, PIPE_M, EVENT_ID0);
    for (uint32_t i = 0; i < count; i++) {
        asc_mmad(c, a, b, SIDE, SIDE, SIDE, 0, false, false, i == 0);
    }
    HAND_OVER(PIPE_M, PIPE_FIX, EVENT_ID0);
    return c;
}

static __aicore__ inline void store(__gm__ half *target, __cc__ float *c, uint32_t count, uint32_t rows)
{
    asc_set_l0c_copy_params(1, 1, 1);
    for (uint32_t i = 0; i < count; i++, target += rows * SIDE) {
        asc_copy_l0c2gm(target, c, SIDE, rows, SIDE, SIDE, 0, F322F16, 0, false, true);
        asc_sync_pipe(PIPE_FIX);
    }
}

__global__ __cube__ void probe(__gm__ half *x, __gm__ int32_t *tokens, uint32_t op, uint32_t count, uint32_t rows,
                               uint32_t core_elements)
{
    asc_set_atomic_none();
    int64_t core = asc_get_block_idx();
    __gm__ half *own = x + core * core_elements;
    if (op == PROBE_COPY || op == PROBE_ND2NZ) {
        load(own, count, rows, op == PROBE_ND2NZ);
    } else if (op == PROBE_MMAD) {
        store(own + 2 * SQUARE, multiply(own, count), 1, SIDE);
    } else if (op == PROBE_FIXPIPE) {
        store(own + 2 * SQUARE, multiply(own, 1), count, rows);
    }
    asc_sync();
    tokens[core * TOKEN_PITCH] = 1;
    asc_dcci_single(tokens + core * TOKEN_PITCH);
}
