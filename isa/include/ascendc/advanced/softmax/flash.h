// Softmax over a row that arrives in parts. Each part updates the maximum and the sum of the parts before it.
#pragma once

#include "ascendc/advanced/softmax/shapes.h"

namespace AscendC
{

struct SoftMaxParams {
    uint32_t srcM = 0, srcK = 0, oriSrcM = 0, oriSrcK = 0;
    uint32_t loopCnt = 1, splitMeanCnt = 8;
    float alpha = 0.9375f;
};

} // namespace AscendC

namespace AscendC::aicsim_rowwise
{

// The statistics of a flash softmax. `fades` is what the earlier parts must be multiplied by.
template <class T, class U> struct running_statistics {
    bool updates;
    matrix<U> sums, maxima, old_sums, old_maxima;
    matrix<T> fades;
    matrix<U> own_maxima = {}; // of this part alone

    running_statistics of(const row_round &part) const
    {
        return {updates,        part.of(sums),      part.of(maxima), part.of(old_sums), part.of(old_maxima),
                part.of(fades), part.of(own_maxima)};
    }

    // Sets y to exp(x - maximum). If it `divides` y by the new sum, the fade is the earlier parts' share of that sum.
    void advance(const statistics<> &row, const matrix<float> &y, const matrix<float> &x, int64_t real_columns,
                 bool divides) const
    {
        matrix<float> maximum = row.of<fold::MAXIMUM>(x.some_columns(0, real_columns));
        if (updates) {
            row.store(own_maxima, maximum);
            matrix<float> old_maximum = row.load(old_maxima, 1), fade = row.slot(1);
            combine<fold::MAXIMUM>(maximum, maximum, old_maximum);
            subtract(fade, old_maximum, maximum);
            take_exponential(fade);
            row.store(fades, fade);
            multiply(fade, fade, row.load(old_sums, 2));
            row.store(sums, fade); // the smallest temporary space cannot keep it during the next fold
        }
        row.store(maxima, maximum);
        subtract(y, x, maximum);
        take_exponential(y);
        matrix<float> sum = row.of<fold::SUM>(y.some_columns(0, real_columns));
        if (updates) {
            matrix<float> earlier = row.load(sums, 1);
            add(sum, sum, earlier);
            if (divides) {
                divide(row.slot(1), earlier, sum);
                row.store(fades, row.slot(1));
            }
        }
        row.store(sums, sum);
        if (divides) {
            divide(y, y, sum);
        }
    }
};

// SoftmaxFlashV2, and SoftmaxFlash if it `divides` by the sum.
template <class T, class U>
void flash_softmax(const softmax_shape &shape, const temporary &space, const LocalTensor<T> &dst,
                   const LocalTensor<T> &src, const running_statistics<T, U> &all, bool divides)
{
    static_assert(is_softmax_pair<T, U>,
                  "SoftmaxFlash takes half or float, with sums and maxima of that type or float");
    extent target = shape.all_of("dstTensor", dst), source = shape.all_of("srcTensor", src);
    forbid_partial_overlap(shape.call, target, source);
    in_rounds(space, shape.plan(copy_floats<T>(shape.columns)), {target, source}, [&](row_round part) {
        statistics<> row(part, part.take(shape.area_floats()));
        matrix<float> y = part.floats_for(shape.of(dst)), x = widen(part.of(shape.of(src)), y);
        all.of(part).advance(row, y, x, shape.real_columns, divides);
        convert(part.of(shape.of(dst)), y);
    });
}

template <bool updates, bool is_basic_block, bool is_nz, const SoftmaxConfig &config, class T, class U>
void flash_softmax_v2(const LocalTensor<T> &dst, const LocalTensor<U> *own_maxima, const LocalTensor<U> &sums,
                      const LocalTensor<U> &maxima, const LocalTensor<T> &src, const LocalTensor<T> &fades,
                      const LocalTensor<U> &old_sums, const LocalTensor<U> &old_maxima,
                      const LocalTensor<uint8_t> &buffer, const SoftMaxTiling &tiling, const SoftMaxShapeInfo &info)
{
    constexpr bool is_packed = config.mode == SoftmaxMode::SOFTMAX_OUTPUT_WITHOUT_BRC;
    static_assert(!(is_packed && is_nz), "SoftmaxFlashV2 has no SOFTMAX_OUTPUT_WITHOUT_BRC for the NZ format");
    if (!on_vector_core()) {
        return;
    }
    softmax_shape shape("SoftmaxFlashV2", src, info, is_nz, config);
    shape.follow(tiling, is_basic_block);
    sizes::softmax_flash_v2 size{shape.rows, shape.columns, sizeof(T), sizeof(U), is_basic_block, is_packed};
    auto statistic = [&](const auto &tensor) { return statistic_of(tensor, shape.rows, is_packed); };
    running_statistics<T, U> all{
        updates, statistic(sums), statistic(maxima), statistic(old_sums), statistic(old_maxima), statistic(fades)};
    if (own_maxima) {
        all.own_maxima = statistic(*own_maxima);
    }
    flash_softmax(shape, temporary(shape.call, buffer, size.range().least_bytes), dst, src, all, false);
}

// The eight local means of each row. Mean j has the j-th 64 of the first 512 elements, and the j-th block of each 64
// after them.
template <class Float>
void find_local_means(const matrix<Float> &means, const matrix<Float> &x, const matrix<Float> &partials)
{
    constexpr int64_t head = BLOCK_FLOATS * REPEAT_FLOATS;
    for (int64_t row = 0; row < x.rows; row++) {
        asc_datablock_reduce_sum(partials.at(row), x.at(row), BLOCK_FLOATS, 1, 1, 8);
    }
    barrier();
    for (int64_t column = head; column < x.columns; column += REPEAT_FLOATS) {
        add(partials, x.some_columns(column, REPEAT_FLOATS), partials);
    }
    asc_datablock_reduce_sum(means.data, partials.data, x.rows, 1, 1, 8);
    barrier();
    scale(means, means, float(BLOCK_FLOATS) / x.columns);
}

// SoftmaxFlashV3 first moves each eighth of a row by its distance from the running mean, times alpha / (1 - alpha).
// Gives what must be added to the old maxima for the same reason. It takes two blocks of the round's space a row.
template <class Float>
matrix<Float> shift_by_means(row_round &part, const statistics<Float> &row, const matrix<Float> &x,
                             const matrix<Float> &means, const matrix<Float> &old_means, bool updates,
                             const SoftMaxParams &params)
{
    float gain = params.alpha / (1 - params.alpha);
    matrix<Float> local = part.take(BLOCK_FLOATS), old_shift = part.take(BLOCK_FLOATS);
    find_local_means(local, x, row.area);
    matrix<Float> mean = row.template of<fold::SUM>(local);
    scale(mean, mean, 1.0f / BLOCK_FLOATS);
    if (updates) {
        scale(old_shift, old_means, params.loopCnt - 1);
        add(mean, mean, old_shift);
        scale(mean, mean, 1.0f / params.loopCnt);
        subtract(old_shift, old_means, mean);
        scale(old_shift, old_shift, gain);
    }
    convert(means, mean);
    subtract(local, local, mean);
    scale(local, local, gain);
    int64_t eighths = x.rows * BLOCK_FLOATS;
    spread(row.area.data, local.data, eighths, eighths);
    matrix<Float> parts{x.data, eighths, x.columns / BLOCK_FLOATS};
    add(parts, parts, matrix<Float>{row.area.data, eighths, BLOCK_FLOATS});
    return old_shift;
}

} // namespace AscendC::aicsim_rowwise

namespace AscendC
{

template <class T, bool isReuseSource = false, bool isBasicBlock = false, class U>
void SoftmaxFlash(const LocalTensor<T> &dstTensor, const LocalTensor<U> &sumTensor, const LocalTensor<U> &maxTensor,
                  const LocalTensor<T> &srcTensor, const LocalTensor<T> &expMaxTensor,
                  const LocalTensor<U> &inSumTensor, const LocalTensor<U> &inMaxTensor,
                  const LocalTensor<uint8_t> &sharedTmpBuffer, const SoftMaxTiling &tiling, bool isUpdate = false,
                  const SoftMaxShapeInfo &softmaxShapeInfo = {})
{
    using namespace aicsim_rowwise;
    if (!on_vector_core()) {
        return;
    }
    softmax_shape shape("SoftmaxFlash", srcTensor, softmaxShapeInfo, false);
    shape.follow(tiling, isBasicBlock);
    temporary space(shape.call, sharedTmpBuffer,
                    sizes::softmax_flash(shape.rows, shape.columns, sizeof(U), isUpdate).range().least_bytes);
    auto statistic = [&](const auto &tensor) { return statistic_of(tensor, shape.rows); };
    running_statistics<T, U> all{isUpdate,
                                 statistic(sumTensor),
                                 statistic(maxTensor),
                                 statistic(inSumTensor),
                                 statistic(inMaxTensor),
                                 statistic(expMaxTensor)};
    flash_softmax(shape, space, dstTensor, srcTensor, all, true);
}

template <class T, bool isReuseSource = false, bool isBasicBlock = false, class U>
void SoftmaxFlash(const LocalTensor<T> &dstTensor, const LocalTensor<U> &sumTensor, const LocalTensor<U> &maxTensor,
                  const LocalTensor<T> &srcTensor, const LocalTensor<T> &expMaxTensor,
                  const LocalTensor<U> &inSumTensor, const LocalTensor<U> &inMaxTensor, const SoftMaxTiling &tiling,
                  bool isUpdate = false, const SoftMaxShapeInfo &softmaxShapeInfo = {})
{
    SoftmaxFlash<T, isReuseSource, isBasicBlock, U>(dstTensor, sumTensor, maxTensor, srcTensor, expMaxTensor,
                                                    inSumTensor, inMaxTensor, aicsim::advanced::stack_space(), tiling,
                                                    isUpdate, softmaxShapeInfo);
}

template <class T, bool isUpdate = false, bool isReuseSource = false, bool isBasicBlock = false,
          bool isDataFormatNZ = false, const SoftmaxConfig &config = SOFTMAX_DEFAULT_CFG, class U>
void SoftmaxFlashV2(const LocalTensor<T> &dstTensor, const LocalTensor<U> &expSumTensor,
                    const LocalTensor<U> &maxTensor, const LocalTensor<T> &srcTensor,
                    const LocalTensor<T> &expMaxTensor, const LocalTensor<U> &inExpSumTensor,
                    const LocalTensor<U> &inMaxTensor, const LocalTensor<uint8_t> &sharedTmpBuffer,
                    const SoftMaxTiling &tiling, const SoftMaxShapeInfo &softmaxShapeInfo = {})
{
    aicsim_rowwise::flash_softmax_v2<isUpdate, isBasicBlock, isDataFormatNZ, config, T, U>(
        dstTensor, nullptr, expSumTensor, maxTensor, srcTensor, expMaxTensor, inExpSumTensor, inMaxTensor,
        sharedTmpBuffer, tiling, softmaxShapeInfo);
}

template <class T, bool isUpdate = false, bool isReuseSource = false, bool isBasicBlock = false,
          bool isDataFormatNZ = false, const SoftmaxConfig &config = SOFTMAX_DEFAULT_CFG, class U>
void SoftmaxFlashV2(const LocalTensor<T> &dstTensor, const LocalTensor<U> &expSumTensor,
                    const LocalTensor<U> &maxTensor, const LocalTensor<T> &srcTensor,
                    const LocalTensor<T> &expMaxTensor, const LocalTensor<U> &inExpSumTensor,
                    const LocalTensor<U> &inMaxTensor, const SoftMaxTiling &tiling,
                    const SoftMaxShapeInfo &softmaxShapeInfo = {})
{
    SoftmaxFlashV2<T, isUpdate, isReuseSource, isBasicBlock, isDataFormatNZ, config, U>(
        dstTensor, expSumTensor, maxTensor, srcTensor, expMaxTensor, inExpSumTensor, inMaxTensor,
        aicsim::advanced::stack_space(), tiling, softmaxShapeInfo);
}

template <class T, bool isUpdate = false, bool isReuseSource = false, bool isBasicBlock = false,
          bool isDataFormatNZ = false, const SoftmaxConfig &config = SOFTMAX_DEFAULT_CFG>
void SoftmaxFlashV2(const LocalTensor<T> &dstTensor, const LocalTensor<T> &outReduceMax,
                    const LocalTensor<T> &expSumTensor, const LocalTensor<T> &maxTensor,
                    const LocalTensor<T> &srcTensor, const LocalTensor<T> &expMaxTensor,
                    const LocalTensor<T> &inExpSumTensor, const LocalTensor<T> &inMaxTensor,
                    const LocalTensor<uint8_t> &sharedTmpBuffer, const SoftMaxTiling &tiling,
                    const SoftMaxShapeInfo &softmaxShapeInfo = {})
{
    static_assert(
        config.mode == SoftmaxMode::SOFTMAX_OUTPUT_WITHOUT_BRC,
        "SoftmaxFlashV2 with outReduceMax does nothing on a card unless the mode is SOFTMAX_OUTPUT_WITHOUT_BRC");
    aicsim_rowwise::flash_softmax_v2<isUpdate, isBasicBlock, isDataFormatNZ, config, T, T>(
        dstTensor, &outReduceMax, expSumTensor, maxTensor, srcTensor, expMaxTensor, inExpSumTensor, inMaxTensor,
        sharedTmpBuffer, tiling, softmaxShapeInfo);
}

template <class T, bool isUpdate = false, bool isReuseSource = false, bool isBasicBlock = false,
          bool isDataFormatNZ = false, const SoftmaxConfig &config = SOFTMAX_DEFAULT_CFG>
void SoftmaxFlashV2(const LocalTensor<T> &dstTensor, const LocalTensor<T> &outReduceMax,
                    const LocalTensor<T> &expSumTensor, const LocalTensor<T> &maxTensor,
                    const LocalTensor<T> &srcTensor, const LocalTensor<T> &expMaxTensor,
                    const LocalTensor<T> &inExpSumTensor, const LocalTensor<T> &inMaxTensor,
                    const SoftMaxTiling &tiling, const SoftMaxShapeInfo &softmaxShapeInfo = {})
{
    SoftmaxFlashV2<T, isUpdate, isReuseSource, isBasicBlock, isDataFormatNZ, config>(
        dstTensor, outReduceMax, expSumTensor, maxTensor, srcTensor, expMaxTensor, inExpSumTensor, inMaxTensor,
        aicsim::advanced::stack_space(), tiling, softmaxShapeInfo);
}

constexpr SoftMaxTiling SoftMaxFlashV2TilingFunc(const SoftMaxShapeInfo &shapeInfo, uint32_t dataTypeSize1,
                                                 uint32_t dataTypeSize2, uint32_t localWorkSpaceSize,
                                                 [[maybe_unused]] bool isUpdate = false, bool isBasicBlock = false,
                                                 bool isDataFormatNZ = false, bool isFlashOutputBrc = false)
{
    using namespace aicsim_sizes;
    if (isDataFormatNZ) {
        softmax_rows all{shapeInfo.srcM, shapeInfo.srcK, dataTypeSize2, 3 * FRACTAL + shapeInfo.srcK};
        return all.split_by(all.in_whole_groups(all.rows_in(localWorkSpaceSize)));
    }
    return softmax_flash_v2{shapeInfo.srcM, shapeInfo.srcK, dataTypeSize1,
                            dataTypeSize2,  isBasicBlock,   isFlashOutputBrc}
        .tiling(localWorkSpaceSize);
}

template <class T, class U, bool isUpdate = false, bool isReuseSource = false, bool isBasicBlock = false,
          bool isDataFormatNZ = false, const SoftmaxConfig &config = SOFTMAX_DEFAULT_CFG>
void SoftmaxFlashV3(const LocalTensor<T> &dstTensor, const LocalTensor<U> &meanTensor,
                    const LocalTensor<U> &expSumTensor, const LocalTensor<U> &maxTensor,
                    const LocalTensor<T> &srcTensor, const LocalTensor<T> &expMaxTensor,
                    const LocalTensor<U> &inMeanTensor, const LocalTensor<U> &inExpSumTensor,
                    const LocalTensor<U> &inMaxTensor, const LocalTensor<uint8_t> &sharedTmpBuffer,
                    const SoftMaxTiling &tiling, const SoftMaxParams &params)
{
    using namespace aicsim_rowwise;
    static_assert(is_same<T, half> && is_same<U, float>, "SoftmaxFlashV3 takes half, with statistics of float");
    static_assert(!isDataFormatNZ, "SoftmaxFlashV3 has no isDataFormatNZ");
    if (!on_vector_core()) {
        return;
    }
    softmax_shape shape("SoftmaxFlashV3", srcTensor, {params.srcM, params.srcK, params.oriSrcM, params.oriSrcK}, false);
    shape.follow(tiling);
    if (shape.columns < 512 || shape.columns % REPEAT_FLOATS != 0 || shape.real_columns != shape.columns ||
        params.splitMeanCnt != 8) {
        aicsim_stop("range", "shape", nullptr,
                    "SoftmaxFlashV3 needs srcK = oriSrcK, a multiple of 64 from 512 up, and splitMeanCnt 8, but they "
                    "are %u, %u and %u",
                    params.srcK, params.oriSrcK, params.splitMeanCnt);
    }
    require_between(shape.call, "loopCnt", params.loopCnt, isUpdate ? 1 : 0, UINT32_MAX);
    temporary space(shape.call, sharedTmpBuffer,
                    sizes::softmax_flash_v3(shape.rows, shape.columns, sizeof(U)).range().least_bytes);
    auto statistic = [&](const auto &tensor) { return statistic_of(tensor, shape.rows); };
    running_statistics<T, U> all{isUpdate,
                                 statistic(expSumTensor),
                                 statistic(maxTensor),
                                 statistic(inExpSumTensor),
                                 statistic(inMaxTensor),
                                 statistic(expMaxTensor)};
    extent target = shape.all_of("dstTensor", dstTensor), source = shape.all_of("srcTensor", srcTensor);
    forbid_partial_overlap(shape.call, target, source);
    in_rounds(space, shape.plan(shape.columns + 2 * BLOCK_FLOATS), {target, source}, [&](row_round part) {
        statistics<> row(part, part.take(REPEAT_FLOATS));
        matrix<float> x = widen(part.of(shape.of(srcTensor)), part.take(shape.columns));
        matrix<float> old_shift = shift_by_means(part, row, x, part.of(statistic(meanTensor)),
                                                 part.of(statistic(inMeanTensor)), isUpdate, params);
        running_statistics<T, U> running = all.of(part);
        if (isUpdate) {
            add(old_shift, old_shift, running.old_maxima);
            running.old_maxima = old_shift;
        }
        running.advance(row, x, x, shape.columns, false);
        convert(part.of(shape.of(dstTensor)), x);
    });
}

template <class T, class U, bool isUpdate = false, bool isReuseSource = false, bool isBasicBlock = false,
          bool isDataFormatNZ = false, const SoftmaxConfig &config = SOFTMAX_DEFAULT_CFG>
void SoftmaxFlashV3(const LocalTensor<T> &dstTensor, const LocalTensor<U> &meanTensor,
                    const LocalTensor<U> &expSumTensor, const LocalTensor<U> &maxTensor,
                    const LocalTensor<T> &srcTensor, const LocalTensor<T> &expMaxTensor,
                    const LocalTensor<U> &inMeanTensor, const LocalTensor<U> &inExpSumTensor,
                    const LocalTensor<U> &inMaxTensor, const SoftMaxTiling &tiling, const SoftMaxParams &params)
{
    SoftmaxFlashV3<T, U, isUpdate, isReuseSource, isBasicBlock, isDataFormatNZ, config>(
        dstTensor, meanTensor, expSumTensor, maxTensor, srcTensor, expMaxTensor, inMeanTensor, inExpSumTensor,
        inMaxTensor, aicsim::advanced::stack_space(), tiling, params);
}

} // namespace AscendC
