#include "operands.h"

using ToGm = Matmul<InGm<half>, InGm<half>, InGm<float>>;
using ToUb = Matmul<InGm<half>, InGm<half>, MatmulType<TPosition::VECIN, CubeFormat::ND, float>>;

__aicore__ inline GlobalTensor<float> own_c(GM_ADDR c, const TCubeTiling &tiling)
{
    return tensor_at<float>(c)[GetSubBlockIdx() * tiling.M * tiling.N];
}

// It places each block by the vendor's order for iterateOrder 0: groups of stepN columns, every row, the group's
// columns.
template <bool sync> __aicore__ inline void take_blocks(PRODUCT_PARAMETERS)
{
    TPipe pipe;
    TCubeTiling t = read_tiling(tiling_gm);
    ToUb mm;
    REGIST_MATMUL_OBJ(&pipe, workspace, mm, &t);
    TQue<TPosition::VECIN, 1> in;
    TQue<TPosition::VECOUT, 1> out;
    pipe.InitBuffer(in, 2, t.baseM * t.baseN * sizeof(float));
    pipe.InitBuffer(out, 2, t.baseM * t.baseN * sizeof(float));
    set_operands(mm, a, b);
    mm.SetWorkspace(tensor_at<float>(workspace + RESERVED_WORKSPACE)[GetSubBlockIdx() * 2 * t.M * t.N]);
    for (int group = 0; group < t.N; group += t.stepN * t.baseN) {
        for (int row = 0; row < t.M; row += t.baseM) {
            for (int column = group; column < Std::min(t.N, group + t.stepN * t.baseN); column += t.baseN) {
                int rows = Std::min(t.baseM, t.M - row);
                mm.Iterate<sync>();
                LocalTensor<float> x = in.AllocTensor<float>(), y = out.AllocTensor<float>();
                mm.GetTensorC<sync>(x, 0, true);
                in.EnQue(x);
                Muls(y, in.DeQue<float>(), 2.0F, rows * t.baseN);
                in.FreeTensor(x);
                out.EnQue(y);
                DataCopy(own_c(c, t)[row * t.N + column], out.DeQue<float>(),
                         DataCopyParams(rows, t.baseN / 8, 0, (t.N - t.baseN) / 8));
                out.FreeTensor(y);
            }
        }
    }
    ascendc_assert(!mm.Iterate<sync>());
    mm.End();
}

__global__ __aicore__ void blocks_in_ub(PRODUCT_PARAMETERS)
{
    take_blocks<true>(a, b, c, tiling_gm, workspace);
}

__global__ __aicore__ void early_blocks_in_ub(PRODUCT_PARAMETERS)
{
    take_blocks<false>(a, b, c, tiling_gm, workspace);
}

// A comes from UB, and B from UB by way of L1.
__global__ __aicore__ void operands_in_ub(PRODUCT_PARAMETERS)
{
    TPipe pipe;
    TCubeTiling t = read_tiling(tiling_gm);
    Matmul<MatmulType<TPosition::VECOUT, CubeFormat::ND, half>, MatmulType<TPosition::TSCM, CubeFormat::NZ, half>,
           InGm<float>>
        mm;
    REGIST_MATMUL_OBJ(&pipe, workspace, mm, &t);
    TBuf<TPosition::VECOUT> a_buffer, b_buffer;
    TSCM<TPosition::VECIN> l1;
    pipe.InitBuffer(a_buffer, t.M * t.Ka * sizeof(half));
    pipe.InitBuffer(b_buffer, t.Kb * t.N * sizeof(half));
    pipe.InitBuffer(l1, 1, t.Kb * t.N * sizeof(half));
    DataCopy(a_buffer.Get<half>(), tensor_at<half>(a), t.M * t.Ka);
    DataCopy(b_buffer.Get<half>(), tensor_at<half>(b), t.Kb * t.N);
    PipeBarrier<PIPE_ALL>();
    LocalTensor<half> b1 = l1.AllocTensor<half>();
    DataCopy(b1, b_buffer.Get<half>(), Nd2NzParams(1, t.Kb, t.N, 0, t.N, t.Kb, 1, 0));
    l1.EnQue(b1);
    mm.SetTensorA(a_buffer.Get<half>());
    mm.SetTensorB(l1.DeQue<half>());
    mm.IterateAll(own_c(c, t));
    mm.End();
    l1.FreeTensor(b1);
}

__global__ __aicore__ void four_objects(PRODUCT_PARAMETERS)
{
    TPipe pipe;
    TCubeTiling t = read_tiling(tiling_gm);
    ToGm mm[4];
    REGIST_MATMUL_OBJ(&pipe, workspace, mm[0], &t, mm[1], &t, mm[2], &t, mm[3], &t);
    for (ToGm &object : mm) {
        set_operands(object, a, b);
        object.IterateAll<false>(own_c(c, t), 1, false, true);
    }
    for (int i = 3; i >= 0; i--) {
        mm[i].WaitIterateAll();
    }
}

template <class Object> __aicore__ inline void multiply(PRODUCT_PARAMETERS, bool ends = true)
{
    TPipe pipe;
    TCubeTiling t = read_tiling(tiling_gm);
    Object mm;
    REGIST_MATMUL_OBJ(&pipe, workspace, mm, &t); // the start
    set_operands(mm, a, b);
    mm.IterateAll(own_c(c, t)); // the product
    if (ends) {
        mm.End();
    }
}

using Shared = MatmulType<TPosition::GM, CubeFormat::ND, half, false, LayoutMode::NONE, true>;

__global__ __aicore__ void plain(PRODUCT_PARAMETERS)
{
    multiply<ToGm>(a, b, c, tiling_gm, workspace);
}

__global__ __aicore__ void sharing_b(PRODUCT_PARAMETERS)
{
    multiply<Matmul<InGm<half>, Shared, InGm<float>, InGm<float>, CFG_IBSHARE_NORM>>(a, b, c, tiling_gm, workspace);
}

__global__ __aicore__ void sharing_both(PRODUCT_PARAMETERS)
{
    multiply<Matmul<Shared, Shared, InGm<float>>>(a, b, c, tiling_gm, workspace);
}

__global__ __aicore__ void without_end(PRODUCT_PARAMETERS)
{
    multiply<ToGm>(a, b, c, tiling_gm, workspace, false);
}

__global__ __vector__ void without_cube_core(PRODUCT_PARAMETERS)
{
    multiply<ToGm>(a, b, c, tiling_gm, workspace);
}

// Five matrices of A, 16 rows each, share B.
__global__ __aicore__ void batch(PRODUCT_PARAMETERS)
{
    using Halves = MatmulType<TPosition::GM, CubeFormat::ND, half, false, LayoutMode::NORMAL>;
    TPipe pipe;
    TCubeTiling t = read_tiling(tiling_gm);
    Matmul<Halves, Halves, MatmulType<TPosition::GM, CubeFormat::ND, float, false, LayoutMode::NORMAL>> mm;
    REGIST_MATMUL_OBJ(&pipe, workspace, mm, &t);
    mm.SetTail(16);
    set_operands(mm, a, b);
    mm.IterateBatch(own_c(c, t), t.M / 16, 1, false);
}

__global__ __aicore__ void reading_too_soon(PRODUCT_PARAMETERS)
{
    TPipe pipe;
    TCubeTiling t = read_tiling(tiling_gm);
    ToGm mm;
    REGIST_MATMUL_OBJ(&pipe, workspace, mm, &t);
    TBuf<> buffer;
    pipe.InitBuffer(buffer, ONE_BLK_SIZE);
    set_operands(mm, a, b);
    mm.IterateAll<false>(own_c(c, t)); // nothing waits for it
    DataCopy(buffer.Get<float>(), own_c(c, t), 8);
}

__global__ __mix__(1, 2) void on_the_wrong_core(PRODUCT_PARAMETERS)
{
    TPipe pipe;
    TCubeTiling t = read_tiling(tiling_gm);
    MatmulImpl<InGm<half>, InGm<half>, InGm<float>> mm;
    mm.Init(&t, &pipe);
    set_operands(mm, a, b);
    mm.IterateAll(tensor_at<float>(c)); // unguarded
    mm.End();
}
