// C = relu(A B), with Matmul on a cube core and the rest on a vector core, so it is built for both.
#include "kernel_operator.h"
#include "lib/matmul_intf.h"

using namespace AscendC;

constexpr int SIDE = 64;
using Operand = MatmulType<TPosition::GM, CubeFormat::ND, half>;
using Product = MatmulType<TPosition::VECIN, CubeFormat::ND, float>;

template <class T> __aicore__ inline GlobalTensor<T> tensor_at(GM_ADDR address)
{
    GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer((__gm__ T *)address);
    return tensor;
}

__global__ __mix__(1, 1) void fused(GM_ADDR a, GM_ADDR b, GM_ADDR c, GM_ADDR workspace, TCubeTiling tiling)
{
    TPipe pipe;
    Matmul<Operand, Operand, Product> mm;
    REGIST_MATMUL_OBJ(&pipe, workspace, mm, &tiling);
    TQue<TPosition::VECOUT, 1> results;
    pipe.InitBuffer(results, 1, SIDE * SIDE * sizeof(float));
    mm.SetTensorA(tensor_at<half>(a));
    mm.SetTensorB(tensor_at<half>(b));
    mm.SetWorkspace(tensor_at<float>(workspace + RESERVED_WORKSPACE));
    while (mm.Iterate()) {
        LocalTensor<float> block = results.AllocTensor<float>();
        mm.GetTensorC(block, 0, true);
        Relu(block, block, SIDE * SIDE);
        results.EnQue(block);
        DataCopy(tensor_at<float>(c), results.DeQue<float>(), SIDE * SIDE);
        results.FreeTensor(block);
    }
    mm.End();
}
