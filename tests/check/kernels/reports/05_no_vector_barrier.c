// One vector instruction feeds the next with no barrier, at a size that passes on a card.
#include "../steps.h"

__global__ __vector__ void kernel(__gm__ float *x, __gm__ float *y, __gm__ float *work, int32_t fixed)
{
    __ubuf__ float scores[64], weights[64];
    asc_init();
    asc_copy_gm2ub(scores, x, sizeof scores);
    ORDER(PIPE_MTE2, PIPE_V);
    asc_add_scalar(scores, scores, -1.0F, 64); // [2]
    if (fixed) {
        asc_sync_pipe(PIPE_V);
    }
    asc_exp(weights, scores, 64); // [1]
    ORDER(PIPE_V, PIPE_MTE3);
    asc_copy_ub2gm(y, weights, sizeof weights);
}
