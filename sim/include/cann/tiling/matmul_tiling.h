// The classes that make a TCubeTiling. They have the vendor's calls, but our planner: see docs/matmul.md.
#pragma once

#include "tiling/matmul/base.h"

namespace matmul_tiling
{

class MatmulApiTiling : public MatmulApiTilingBase
{
  public:
    using MatmulApiTilingBase::MatmulApiTilingBase;
};

// What a product on several cores and a batch have in common.
class MatmulTilingOfCores : public MatmulApiTilingBase
{
  public:
    using MatmulApiTilingBase::MatmulApiTilingBase;

    int32_t SetSingleShape(int32_t singleMIn = -1, int32_t singleNIn = -1, int32_t singleKIn = -1)
    {
        set_axes(&Axis::tile, singleMIn, singleNIn, singleKIn);
        return 0;
    }

    int32_t GetSingleShape(int32_t &shapeM, int32_t &shapeN, int32_t &shapeK) const
    {
        shapeM = tiling_.singleCoreM;
        shapeN = tiling_.singleCoreN;
        shapeK = tiling_.singleCoreK;
        return status();
    }

    int32_t GetCoreNum(int32_t &dim, int32_t &mDim, int32_t &nDim) const
    {
        dim = tiling_.usedCoreNum;
        mDim = cut_.count[0];
        nDim = cut_.count[1];
        return status();
    }

  private:
    int32_t status() const
    {
        return tiling_.usedCoreNum > 0 ? 0 : -1;
    }
};

class MultiCoreMatmulTiling : public MatmulTilingOfCores
{
  public:
    using MatmulTilingOfCores::MatmulTilingOfCores;

    int32_t SetDim(int32_t dim)
    {
        request_.cores = dim;
        return 0;
    }

    int32_t SetSingleRange(int32_t maxM = -1, int32_t maxN = -1, int32_t maxK = -1, int32_t minM = -1,
                           int32_t minN = -1, int32_t minK = -1)
    {
        set_axes<Range>(&Axis::tiles, {minM, maxM}, {minN, maxN}, {minK, maxK});
        return 0;
    }

    int32_t SetAlignSplit(int32_t alignM, int32_t alignN, int32_t alignK)
    {
        set_axes(&Axis::tile_unit, alignM, alignN, alignK);
        return 0;
    }

    void EnableMultiCoreSplitK(bool flag)
    {
        request_.splits_k = flag;
    }

    void SetSplitK(bool flag)
    {
        EnableMultiCoreSplitK(flag);
    }
};

class BatchMatmulTiling : public MatmulTilingOfCores
{
  public:
    using MatmulTilingOfCores::MatmulTilingOfCores;

    int32_t GetCoreNum(int32_t &dim, int32_t &mDim, int32_t &nDim, int32_t &batchCoreM, int32_t &batchCoreN) const
    {
        batchCoreM = tiling_.batchM;
        batchCoreN = tiling_.batchN;
        return MatmulTilingOfCores::GetCoreNum(dim, mDim, nDim);
    }
};

} // namespace matmul_tiling

inline int32_t MatmulGetTmpBufSizeV2(const AscendC::tiling::TCubeTiling &tiling,
                                     matmul_tiling::SysTilingTempBufSize &bufSize)
{
    bufSize = {tiling.shareUbSize, tiling.shareL1Size, tiling.shareL0CSize};
    return 0;
}

inline int32_t MatmulGetTmpBufSize(const optiling::TCubeTiling &tiling, matmul_tiling::SysTilingTempBufSize &bufSize)
{
    bufSize = {tiling.get_shareUbSize(), tiling.get_shareL1Size(), tiling.get_shareL0CSize()};
    return 0;
}

constexpr auto MultiCoreMatmulGetTmpBufSize = MatmulGetTmpBufSize, BatchMatmulGetTmpBufSize = MatmulGetTmpBufSize;
constexpr auto MultiCoreMatmulGetTmpBufSizeV2 = MatmulGetTmpBufSizeV2,
               BatchMatmulGetTmpBufSizeV2 = MatmulGetTmpBufSizeV2;
