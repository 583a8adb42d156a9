#define ASCENDC_CUBE_ONLY
#include "operands.h"

template <const auto &config, class Callbacks = MatmulCallBackFunc<>,
          MATMUL_POLICY_TEMPLATE_OF(Policy) = Impl::Detail::MatmulPolicy>
using Halves = Matmul<InGm<half>, InGm<half>, InGm<float>, InGm<float>, config, Callbacks, Policy>;

template <class Object> __aicore__ inline void multiply(GM_ADDR a, GM_ADDR b, GM_ADDR c, GM_ADDR tiling_gm)
{
    TPipe pipe;
    TCubeTiling tiling = read_tiling(tiling_gm);
    Object mm;
    REGIST_MATMUL_OBJ(&pipe, nullptr, mm, &tiling);
    set_operands(mm, a, b);
    mm.IterateAll(tensor_at<typename Object::DstT>(c)); // the product
    mm.End();
}

__global__ __cube__ void plain(PRODUCT_PARAMETERS)
{
    multiply<Halves<CFG_MDL>>(a, b, c, tiling_gm);
}

constexpr MatmulConfig preloads_b = GetMDLConfig(false, false, 2);

__global__ __cube__ void preloaded(PRODUCT_PARAMETERS)
{
    multiply<Halves<preloads_b>>(a, b, c, tiling_gm);
}

__global__ __cube__ void three_by_three(PRODUCT_PARAMETERS)
{
    multiply<Halves<CFG_MDL, MatmulCallBackFunc<>, Impl::Detail::NBuffer33MatmulPolicy>>(a, b, c, tiling_gm);
}

constexpr auto constants = GetMatmulApiTiling<InGm<half>, InGm<half>, InGm<float>, InGm<float>>(
    GetMMConfig<MatmulConfigMode::CONFIG_MDL>(MatmulShapeParams{80, 96, 176, 48, 48, 32}));

__global__ __cube__ void constant(PRODUCT_PARAMETERS)
{
    TPipe pipe;
    Halves<constants> mm;
    REGIST_MATMUL_OBJ(&pipe, nullptr, mm, (TCubeTiling *)nullptr);
    set_operands(mm, a, b);
    mm.IterateAll(tensor_at<float>(c));
    mm.End();
}

__aicore__ inline void load_a(const LocalTensor<int8_t> &a1, const __gm__ void *, int row, int column, int m, int k,
                              uint64_t pitch, uint64_t a)
{
    DataCopy(a1.ReinterpretCast<half>(), tensor_at<half>((GM_ADDR)a)[row * 32 * pitch + column * 64],
             Nd2NzParams(1, m, k, 0, pitch, AlignUp(m, 16), 1, 0));
}

__aicore__ inline void store_c(const __gm__ void *gm, const LocalTensor<int8_t> &co1, const void *given, uint64_t,
                               uint64_t)
{
    const auto &block = *(const DataCopyOutParams *)given;
    FixpipeParamsV220 params;
    params.nSize = block.oriNSize;
    params.mSize = block.burstLen / 2;
    params.srcStride = (block.burstLen + block.srcStride) / 2;
    params.dstStride = block.dstStride;
    Fixpipe(tensor_at<float>((GM_ADDR)gm), co1.ReinterpretCast<float>(), params);
}

__global__ __cube__ void called_back(PRODUCT_PARAMETERS)
{
    TPipe pipe;
    TCubeTiling tiling = read_tiling(tiling_gm);
    Halves<CFG_MDL, MatmulCallBackFunc<store_c, load_a>> mm;
    mm.Init(&tiling, &pipe);
    mm.SetUserDefInfo(tiling.Ka);
    mm.SetSelfDefineData((uint64_t)a);
    set_operands(mm, workspace, b);
    mm.IterateAll(tensor_at<float>(c));
    mm.End();
}

constexpr MatmulConfig in_parts()
{
    MatmulConfig config = CFG_MDL;
    config.isPartialOutput = true;
    return config;
}
constexpr MatmulConfig partial_output = in_parts();

__global__ __cube__ void step_by_step(PRODUCT_PARAMETERS)
{
    TPipe pipe;
    TCubeTiling tiling = read_tiling(tiling_gm);
    Halves<partial_output> mm;
    mm.Init(&tiling, &pipe);
    set_operands(mm, a, b);
    while (mm.Iterate()) {
        mm.GetTensorC(tensor_at<float>(c), 1);
    }
    mm.End();
}

// Each block is summed from two parts of K.
__global__ __cube__ void summed_in_l0c(PRODUCT_PARAMETERS)
{
    TPipe pipe;
    TCubeTiling t = read_tiling(tiling_gm);
    Halves<CFG_MDL> mm;
    mm.Init(&t, &pipe);
    for (int row = 0; row < t.M; row += 16) {
        for (int column = 0; column < t.N; column += t.baseN) {
            for (int k = 0; k < t.Ka; k += t.Ka / 2) {
                mm.SetSingleShape(16, t.baseN, t.Ka / 2);
                set_operands(mm, a + (row * t.Ka + k) * sizeof(half), b + (k * t.N + column) * sizeof(half));
                mm.Iterate(k > 0);
            }
            mm.GetTensorC(tensor_at<float>(c)[row * t.N + column]);
        }
    }
    mm.End();
}

__global__ __cube__ void row_by_row(PRODUCT_PARAMETERS)
{
    TPipe pipe;
    TCubeTiling t = read_tiling(tiling_gm);
    Matmul<MatmulType<TPosition::GM, CubeFormat::VECTOR, half>, InGm<half>, InGm<float>> mm;
    mm.Init(&t, &pipe);
    mm.SetTail(1);
    for (int row = 0; row < t.M; row++) {
        set_operands(mm, a + row * t.Ka * sizeof(half), b);
        mm.IterateAll(tensor_at<float>(c)[row * t.N]);
    }
    mm.End();
}

// Two objects lay the same memory out differently, and the second keeps the larger of C and itself.
__global__ __cube__ void taking_turns(PRODUCT_PARAMETERS)
{
    TPipe pipe;
    TCubeTiling small = read_tiling(tiling_gm), large = small;
    large.baseM = large.baseN = 64;
    Halves<CFG_NORM> first;
    Halves<CFG_MDL> second;
    REGIST_MATMUL_OBJ(&pipe, nullptr, first, &small, second, &large);
    set_operands(first, a, b);
    set_operands(second, a, b);
    for (int turn = 0; turn < 5; turn++) {
        first.IterateAll(tensor_at<float>(workspace), 1);
        first.End();
        second.IterateAll(tensor_at<float>(c), 1);
        second.End();
    }
}

__global__ __cube__ void int4(GM_ADDR a, GM_ADDR b, GM_ADDR c, GM_ADDR tiling_gm, bool transposes_b)
{
    TPipe pipe;
    TCubeTiling tiling = read_tiling(tiling_gm);
    Matmul<InGm<int4b_t>, InGm<int4b_t, true>, InGm<int32_t>, InGm<int32_t>, CFG_MDL> mm;
    mm.Init(&tiling, &pipe);
    mm.SetTensorA(tensor_at<int4b_t>(a));
    mm.SetTensorB(tensor_at<int4b_t>(b), transposes_b);
    mm.IterateAll(tensor_at<int32_t>(c));
    mm.End();
}

__global__ __cube__ void sparse(GM_ADDR a, GM_ADDR b, GM_ADDR c, GM_ADDR tiling_gm, GM_ADDR index)
{
    using Sparse = SparseMatmulType<TPosition::GM, TPosition::GM, CubeFormat::ND, int8_t, true>;
    TPipe pipe;
    TCubeTiling tiling = read_tiling(tiling_gm);
    Matmul<InGm<int8_t>, Sparse, InGm<int32_t>, InGm<int32_t>, CFG_MDL> mm;
    mm.Init(&tiling, &pipe);
    mm.SetTensorA(tensor_at<int8_t>(a));
    mm.SetTensorB(tensor_at<int8_t>(b), true);
    mm.SetSparseIndex(tensor_at<uint8_t>(index));
    mm.IterateAll(tensor_at<int32_t>(c));
    mm.End();
}

__global__ __cube__ void without_iterate(PRODUCT_PARAMETERS)
{
    TPipe pipe;
    TCubeTiling tiling = read_tiling(tiling_gm);
    Halves<CFG_MDL> mm;
    mm.Init(&tiling, &pipe);
    set_operands(mm, a, b);
    mm.GetTensorC(tensor_at<float>(c)); // no block
}
