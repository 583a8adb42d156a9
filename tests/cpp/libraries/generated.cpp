// Our headers use these words too, in namespaces of their own.
constexpr int BATCH_REPEATS = 1, BITS = 2, BYTES = 4, SORTED_RUN = 8, Std = 16, barrier = 32, elements_ = 64;

#include "kernel_operator.h"

using AscendC::LocalTensor, AscendC::TPosition;

template <class T> AscendC::GlobalTensor<T> global(__gm__ T *address)
{
    AscendC::GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(address);
    return tensor;
}

__global__ __vector__ void own_names(__gm__ int *y)
{
    using namespace AscendC;
    y[0] = BATCH_REPEATS + BITS + BYTES + SORTED_RUN + ::Std + barrier + elements_;
}

// y is the transpose of the 16 x 16 matrix x, and then x itself.
__global__ __vector__ void vector_impl_calls(__gm__ float *x, __gm__ float *y)
{
    __ubuf__ float wide[512];
    __ubuf__ half narrow[3][256];
    __ubuf__ half *sources[16], *targets[16];
    uint64_t source_addresses[16], target_addresses[16];
    for (int row = 0; row < 16; row++) {
        sources[row] = narrow[0] + 16 * row;
        targets[row] = narrow[1] + 16 * row;
        source_addresses[row] = (uint64_t)targets[row];
        target_addresses[row] = (uint64_t)(narrow[2] + 16 * row);
    }
    asc_init();
    asc_copy_gm2ub_sync(wide, x, 256 * sizeof(float));
    AscendC::CastImpl(narrow[0], wide, AscendC::RoundMode::CAST_RINT, 256);
    asc_sync();
    AscendC::TransDataTo5HDImpl<half>(targets, sources, {});
    asc_sync();
    AscendC::TransDataTo5HDImpl<half>(target_addresses, source_addresses, {});
    asc_sync();
    AscendC::SetMaskCount();
    AscendC::SetMaskNormImpl();
    AscendC::CastImpl(wide, narrow[1], AscendC::RoundMode::CAST_NONE, 64, 8, {1, 1, 8, 4});
    asc_sync();
    asc_copy_ub2gm_sync(y, wide, sizeof wide);
}

// c is a times the transpose of b, all of 16 x 16.
__global__ __cube__ void cube_impl_calls(__gm__ half *a, __gm__ half *b, __gm__ float *c)
{
    LocalTensor<half> a1(TPosition::A1, 0, 256), a2(TPosition::A2, 0, 256), b2(TPosition::B2, 0, 256);
    LocalTensor<float> sums(TPosition::CO1, 0, 256);
    AscendC::SetAtomicNone();
    AscendC::DataCopy(a1, global(a), 256);
    asc_sync();
    AscendC::LoadData3DParamsV2<half> whole;
    whole.l1H = 1;
    whole.l1W = whole.mExtension = whole.channelSize = whole.kExtension = 16;
    AscendC::LoadDataImpl(a2, a1, whole);
    AscendC::LoadDataImpl(b2, global(b), AscendC::LoadData2DParams(0, 1, 1, 0, 0, false, 0));
    asc_sync();
    AscendC::MmadImpl(sums, a2, b2, AscendC::MmadParams(16, 16, 16, 0, false, true));
    asc_sync();
    AscendC::SetNdParaImpl(1);
    AscendC::DataCopy(global(c), sums, AscendC::DataCopyCO12DstParams(16, 16, 16, 16, NoQuant, 0, false, true));
}

using __cce_scalar::addr_cal_mode_t;

#ifdef __DAV_C220_VEC__
static void mark_block(__gm__ int *y, int64_t block)
{
    __ubuf__ int ones[8];
    asc_init();
    asc_duplicate(ones, 1, 8);
    asc_sync();
    asc_copy_ub2gm_sync(y + 8 * block, ones, sizeof ones);
}
#endif

__global__ void counts_on_two_vector_cores(__gm__ int *y)
{
#ifdef __DAV_C220_VEC__
    mark_block(y, 2 * get_block_idx() + __cce_scalar::get_subblockid());
#endif
}

__global__ void asks_how_many_vector_cores(__gm__ int *y)
{
#ifdef __DAV_C220_VEC__
    mark_block(y, get_subblockdim() * get_block_idx() + get_subblockid());
#endif
}
