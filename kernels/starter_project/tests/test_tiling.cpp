// The tiling function on several chips, with no card and no kernel. From the project's folder:
//
//     c++ -std=c++17 op_host/axpy.cpp tests/test_tiling.cpp $(pkg-config --cflags --libs aicsim gtest_main)
//     ./a.out
#include "../op_host/axpy_tiling.h"
#include "tiling/context/context_builder.h"

#include <gtest/gtest.h>

static std::shared_ptr<context_ascendc::KernelRunContextHolder> ContextFor(const char *chip, int64_t xLength,
                                                                           int64_t yLength)
{
    gert::StorageShape x({xLength}, {xLength}), y({yLength}, {yLength});
    return context_ascendc::ContextBuilder()
        .SetOpNameType("axpy", "Axpy")
        .NodeIoNum(2, 1)
        .IrInstanceNum({1, 1})
        .AddInputTd(0, ge::DT_FLOAT16, ge::FORMAT_ND, ge::FORMAT_ND, x)
        .AddInputTd(1, ge::DT_FLOAT16, ge::FORMAT_ND, ge::FORMAT_ND, y)
        .AddOutputTd(0, ge::DT_FLOAT16, ge::FORMAT_ND, ge::FORMAT_ND, x)
        .AddAttr("alpha", 2.0F)
        .AddPlatformInfo(chip)
        .BuildTilingContext();
}

static ge::graphStatus Tile(gert::TilingContext *context)
{
    return context_ascendc::OpTilingRegistry().GetTilingFunc("Axpy")(context);
}

TEST(AxpyTiling, UsesEveryVectorCore)
{
    for (auto [chip, cores] : {std::pair{"Ascend910B1", 48U}, {"Ascend910B4", 40U}, {"Ascend310P3", 8U}}) {
        auto holder = ContextFor(chip, 1 << 20, 1 << 20);
        auto *context = holder->GetContext<gert::TilingContext>();
        ASSERT_EQ(Tile(context), ge::GRAPH_SUCCESS);
        EXPECT_EQ(context->GetBlockDim(), cores) << chip;
    }
}

TEST(AxpyTiling, FillsUb)
{
    auto holder = ContextFor("Ascend910B1", 1 << 20, 1 << 20);
    auto *context = holder->GetContext<gert::TilingContext>();
    ASSERT_EQ(Tile(context), ge::GRAPH_SUCCESS);
    // A sixth of 196352 bytes, in whole 32-byte blocks of halves.
    EXPECT_EQ(context->GetTilingData<optiling::AxpyTilingData>()->get_tileLength(), 16352U);
}

TEST(AxpyTiling, LaunchesOneBlockForAnEmptyTensor)
{
    auto holder = ContextFor("Ascend910B1", 0, 0);
    auto *context = holder->GetContext<gert::TilingContext>();
    ASSERT_EQ(Tile(context), ge::GRAPH_SUCCESS);
    EXPECT_EQ(context->GetBlockDim(), 1U);
}

TEST(AxpyTiling, RefusesUnequalShapes)
{
    auto holder = ContextFor("Ascend910B1", 64, 32);
    EXPECT_EQ(Tile(holder->GetContext<gert::TilingContext>()), ge::GRAPH_FAILED);
}
