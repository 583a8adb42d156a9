// What the kernels of this folder share. tests/cpp/matmul/products.h has their arguments.
#pragma once

#include "lib/matmul_intf.h"

using namespace AscendC;

#define PRODUCT_PARAMETERS GM_ADDR a, GM_ADDR b, GM_ADDR c, GM_ADDR tiling_gm, GM_ADDR workspace

template <class T, bool may_transpose = false> using InGm = MatmulType<TPosition::GM, CubeFormat::ND, T, may_transpose>;

template <class T> __aicore__ inline GlobalTensor<T> tensor_at(GM_ADDR address)
{
    GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer((__gm__ T *)address);
    return tensor;
}

template <class Object> __aicore__ inline void set_operands(Object &mm, GM_ADDR a, GM_ADDR b)
{
    mm.SetTensorA(tensor_at<typename Object::SrcAT>(a));
    mm.SetTensorB(tensor_at<typename Object::SrcBT>(b));
}

__aicore__ inline TCubeTiling read_tiling(GM_ADDR address)
{
    return *(__gm__ TCubeTiling *)address;
}
