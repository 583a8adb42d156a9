// The loads of a float matmul, one at a time and with no arithmetic. Each cube core takes panels of 128 rows of A, and
// all read the same B.
#include "kernel_operator.h"

using namespace AscendC;

constexpr uint32_t PANEL_ROWS = 128, STEP_K = 256, STEP_N = 128, PIECE = PANEL_ROWS * STEP_K;

extern "C" __global__ __cube__ void pitch(GM_ADDR a, GM_ADDR b, uint32_t panels, uint32_t a_pitch, uint32_t k,
                                          uint32_t n, bool a_to_nz)
{
    constexpr uint32_t BLOCK_FLOATS = ONE_BLK_SIZE / sizeof(float);
    GlobalTensor<float> a_gm, b_gm;
    a_gm.SetGlobalBuffer((__gm__ float *)a);
    b_gm.SetGlobalBuffer((__gm__ float *)b);
    LocalTensor<float> a1(TPosition::A1, 0, PIECE), b1(TPosition::B1, PIECE * sizeof(float), PIECE);
    Nd2NzParams a_converted(1, PANEL_ROWS, STEP_K, 0, a_pitch, PANEL_ROWS, 1, 0);
    Nd2NzParams b_converted(1, STEP_K, STEP_N, 0, n, STEP_K, 1, 0);
    DataCopyParams a_plain(PANEL_ROWS, STEP_K / BLOCK_FLOATS, (a_pitch - STEP_K) / BLOCK_FLOATS, 0);

    for (uint64_t panel = GetBlockIdx(); panel < panels; panel += GetBlockNum()) {
        for (uint64_t k0 = 0; k0 < k; k0 += STEP_K) {
            GlobalTensor<float> piece = a_gm[panel * PANEL_ROWS * a_pitch + k0];
            if (a_to_nz) {
                DataCopy(a1, piece, a_converted);
            } else {
                DataCopy(a1, piece, a_plain);
            }
            PipeBarrier<PIPE_MTE2>();
            for (uint32_t n0 = 0; n0 < n; n0 += STEP_N) {
                DataCopy(b1, b_gm[k0 * n + n0], b_converted);
                PipeBarrier<PIPE_MTE2>();
            }
        }
    }
}
