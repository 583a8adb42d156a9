// The shapes and options that the calls of the softmax family share.
#pragma once

#include "ascendc/advanced/rowwise/rounds.h"
#include "ascendc/advanced/sizes/softmax.h"
#include "kernel_tiling/kernel_tiling.h"

namespace AscendC
{

enum class SoftmaxMode { SOFTMAX_NORMAL, SOFTMAX_OUTPUT_WITHOUT_BRC };

struct SoftmaxConfig {
    bool isCheckTiling;
    uint32_t oriSrcM, oriSrcK;
    SoftmaxMode mode;

    constexpr SoftmaxConfig(bool checksTiling, uint32_t rows = 0, uint32_t columns = 0,
                            SoftmaxMode outputMode = SoftmaxMode::SOFTMAX_NORMAL)
        : isCheckTiling(checksTiling), oriSrcM(rows), oriSrcK(columns), mode(outputMode)
    {
    }
};

constexpr SoftmaxConfig SOFTMAX_DEFAULT_CFG = {true};

struct SoftMaxShapeInfo {
    uint32_t srcM = 0, srcK = 0, oriSrcM = 0, oriSrcK = 0;
};

} // namespace AscendC

namespace AscendC::aicsim_rowwise
{

template <class T, class U> constexpr bool is_softmax_pair = is_real<T> && is_one_of<U, T, float>;

inline uint32_t leading_count(const uint32_t *dimensions, int count)
{
    uint32_t product = 1;
    for (int i = 0; i < count - 1; i++) {
        product *= dimensions[i];
    }
    return product;
}

// A call that is given no shape takes the one that SetShapeInfo gave its source.
inline SoftMaxShapeInfo softmax_shape_of(const char *call, const ShapeInfo &info)
{
    if (info.shapeDim == 0 || info.originalShapeDim == 0) {
        aicsim_stop("range", "shape", "pass a SoftMaxShapeInfo, or call SetShapeInfo on the source",
                    "%s: neither softmaxShapeInfo nor the source has a shape", call);
    }
    return {leading_count(info.shape, info.shapeDim), info.shape[info.shapeDim - 1],
            leading_count(info.originalShape, info.originalShapeDim), info.originalShape[info.originalShapeDim - 1]};
}

// The rows of a call. All `columns` are computed, and the first `real_columns` count for the maximum and the sum.
struct softmax_shape {
    const char *call;
    uint32_t rows, columns, real_columns;
    uint32_t most_rows = 0;
    bool is_nz;

    template <class T>
    softmax_shape(const char *name, const LocalTensor<T> &source, SoftMaxShapeInfo info, bool is_in_nz,
                  const SoftmaxConfig &config = SOFTMAX_DEFAULT_CFG)
        : call(name), is_nz(is_in_nz)
    {
        if (info.srcK == 0 && config.oriSrcM > 0 && config.oriSrcK > 0) {
            info = {config.oriSrcM, padded(config.oriSrcK, sizeof(T)), config.oriSrcM, config.oriSrcK};
        } else if (info.srcK == 0) {
            info = softmax_shape_of(call, source.GetShapeInfo());
        }
        rows = info.srcM;
        columns = info.srcK;
        real_columns = info.oriSrcK;
        require_whole_blocks<T>(call, "srcK", columns);
        require_between(call, "oriSrcK", real_columns, 1, columns);
    }

    // A tiling that was made for another shape is worked out anew, as the vendor's calls do.
    template <class Tiling> void follow(const Tiling &tiling, bool is_basic_block = false)
    {
        check_basic_block(call, is_basic_block, rows, columns);
        most_rows = tiling.srcM == rows && tiling.srcK == columns ? tiling.splitM : 0;
    }

    template <class T> matrix<T> of(const LocalTensor<T> &tensor) const
    {
        return is_nz ? panels_of(pointer(tensor), rows, columns) : rows_of(tensor, rows, columns);
    }

    template <class T> extent all_of(const char *name, const LocalTensor<T> &tensor) const
    {
        return {name, tensor, rows * columns};
    }

    // The width of the area of the statistics: three slots, and a strip of a row.
    int64_t area_floats() const
    {
        return lesser(greater(columns, 3 * BLOCK_FLOATS), REPEAT_FLOATS);
    }

    round_plan plan(int64_t more_floats) const
    {
        return {rows, area_floats() + BLOCK_FLOATS + more_floats, most_rows};
    }
};

} // namespace AscendC::aicsim_rowwise
