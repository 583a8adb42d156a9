// The vendor's `...Impl` calls that kernels and header libraries use, though no page describes them. Each does what
// its public call does. Those of the vector unit take pointers in place of tensors.
#pragma once

#include "ascendc/cube.h"
#include "ascendc/vector.h"

namespace AscendC
{

AICSIM_CALL void SetMaskNormImpl()
{
    SetMaskNorm();
}

template <class T, class U> AICSIM_CALL void CastImpl(T *dst, U *src, RoundMode roundMode, int64_t count)
{
    aicsim::vector::cast::by_count(count, dst, src, roundMode);
}

template <class T, class U, bool isSetMask = true>
AICSIM_CALL void CastImpl(T *dst, U *src, RoundMode roundMode, aicsim::lane_mask mask, int64_t repeatTime,
                          const UnaryRepeatParams &repeatParams)
{
    aicsim::vector::cast::by_repeat<isSetMask>(mask, repeatTime, repeatParams, dst, src, roundMode);
}

template <class T>
AICSIM_CALL void TransDataTo5HDImpl(const uint64_t dstList[NCHW_CONV_ADDR_LIST_SIZE],
                                    const uint64_t srcList[NCHW_CONV_ADDR_LIST_SIZE],
                                    const TransDataTo5HDParams &params)
{
    TransDataTo5HD<T>(dstList, srcList, params);
}

template <class T>
AICSIM_CALL void TransDataTo5HDImpl(T *const dstList[NCHW_CONV_ADDR_LIST_SIZE],
                                    T *const srcList[NCHW_CONV_ADDR_LIST_SIZE], const TransDataTo5HDParams &params)
{
    uint64_t targets[NCHW_CONV_ADDR_LIST_SIZE], sources[NCHW_CONV_ADDR_LIST_SIZE];
    for (int i = 0; i < NCHW_CONV_ADDR_LIST_SIZE; i++) {
        targets[i] = (uint64_t)dstList[i];
        sources[i] = (uint64_t)srcList[i];
    }
    TransDataTo5HD<T>(targets, sources, params);
}

template <class T, class Source>
AICSIM_CALL void LoadDataImpl(const LocalTensor<T> &dst, const Source &src, const LoadData2DParams &params)
{
    LoadData(dst, src, params);
}

template <class T, const IsResetLoad3dConfig &config = IS_RESER_LOAD3D_DEFAULT_CONFIG, class U = PrimT<T>>
AICSIM_CALL void LoadDataImpl(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LoadData3DParamsV2<U> &params)
{
    LoadData<T, config>(dst, src, params);
}

template <class T>
AICSIM_CALL void LoadDataImpl(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LoadData3DParamsV2Pro &params)
{
    LoadData(dst, src, params);
}

template <class T, class U, class S>
AICSIM_CALL void MmadImpl(const LocalTensor<T> &dst, const LocalTensor<U> &fm, const LocalTensor<S> &filter,
                          const MmadParams &params)
{
    Mmad(dst, fm, filter, params);
}

template <class T, class U, class S, class V>
AICSIM_CALL void MmadImpl(const LocalTensor<T> &dst, const LocalTensor<U> &fm, const LocalTensor<S> &filter,
                          const LocalTensor<V> &bias, const MmadParams &params)
{
    Mmad(dst, fm, filter, bias, params);
}

// The three fields of SetFixpipeNz2ndFlag, 16 bits each from the lowest.
AICSIM_CALL void SetNdParaImpl(uint64_t config)
{
    if ASCEND_IS_AIC {
        set_nd_para(config);
    }
}

} // namespace AscendC
