// The host's figures. Those on the right were worked out from the vendor's formulas.
#pragma once

#include "layouts.h"

inline void expect_figures(const char *name, const std::vector<uint32_t> &found, const std::vector<uint32_t> &expected)
{
    comparisons++;
    if (found != expected) {
        failures++;
        std::printf("%s: the figures are", name);
        for (uint32_t figure : found) {
            std::printf(" %u", figure);
        }
        std::printf("\n");
    }
}

inline void check_sizes()
{
    ge::Shape rows = shape_of({2, 20, 128}), padded_rows = shape_of({2, 20, 128, 128});
    expect_figures("SoftMax", {GetSoftMaxMinTmpSize(rows, 2, false), GetSoftMaxMaxTmpSize(rows, 4, false)},
                   {4 * (16 + 128 + 64), 4 * 40 * (8 + 128 + 64)});
    expect_figures("SoftmaxFlashV2",
                   {GetSoftMaxFlashV2MinTmpSize(rows, 4, 4, true), GetSoftMaxFlashV2MinTmpSize(rows, 2, 4, true, true)},
                   {4 * (8 + 64), 4 * 8 * (8 + 128 + 64)});
    expect_figures("SoftmaxGrad", {GetSoftMaxGradMinTmpSize(rows, 2, true, false)}, {4 * (32 + 3 * 128 + 64)});

    // 20 rows fit. That is cut to 16, and then to 8, which divides 40.
    optiling::SoftMaxTiling softmax;
    SoftMaxTilingFunc(rows, 4, 20 * 800, softmax);
    expect_figures("SoftMaxTiling",
                   {softmax.get_srcM(), softmax.get_splitM(), softmax.get_rangeM(), softmax.get_tailM(),
                    IsBasicBlockInSoftMax(softmax, 4)},
                   {40, 8, 5, 0, true});

    Space space;
    GetLayerNormMaxMinTmpSize(padded_rows, 2, false, space.most, space.least);
    expect_figures("LayerNorm", {space.least, space.most}, {4 * (3 * 128 + 80), 4 * (3 * 40 * 128 + 80)});
    optiling::LayerNormTiling norm;
    GetLayerNormNDTilingInfo(padded_rows, 4 * (3 * 3 * 128 + 80), 2, false, norm);
    expect_figures("LayerNormTiling", {norm.get_loopRound(), norm.get_inputTailPos(), norm.get_thirdTmpStartPos()},
                   {13, 39 * 128, 80 + 6 * 128});

    optiling::RmsNormTiling rms;
    expect_figures(
        "RmsNorm",
        {GetRmsNormTilingInfo(rows, rows, 4 * 135, 4, rms), GetRmsNormTilingInfo(rows, rows, 4 * 136, 4, rms)},
        {false, true});
    GetReduceSumMaxMinTmpSize(shape_of({6, 256}), ge::DT_FLOAT, ReducePattern::AR, true, false, space.most,
                              space.least);
    expect_figures("ReduceSum", {space.least}, {4 * 6 * 128});
    GetBroadCastMaxMinTmpSize(platform(), shape_of({20, 1}), shape_of({20, 13}), 4, false, space.most, space.least);
    expect_figures("Broadcast", {space.least, space.most}, {4 * (64 + 8 * 16), 4 * (24 * 8 + 20 * 16)});
}
