// The load that unfolds a feature map into a matrix (img2col), and the registers that it reads.
#pragma once

#include "ascendc/cube/core.h"

namespace AscendC
{

enum class FmatrixMode : uint8_t { FMATRIX_LEFT, FMATRIX_RIGHT };

// Which registers a load sets from its own parameters.
struct IsResetLoad3dConfig {
    bool isSetFMatrix = true;
    bool isSetPadding = true;

    constexpr IsResetLoad3dConfig(bool sets_map, bool sets_padding) : isSetFMatrix(sets_map), isSetPadding(sets_padding)
    {
    }
};
inline constexpr IsResetLoad3dConfig IS_RESER_LOAD3D_DEFAULT_CONFIG = {true, true};

template <class T> struct LoadData3DParamsV2 {
    uint8_t padList[PAD_SIZE] = {}; // left, right, top, bottom
    uint16_t l1H = 0;
    uint16_t l1W = 0;
    uint16_t channelSize = 0;
    uint16_t kExtension = 0;
    uint16_t mExtension = 0;
    uint16_t kStartPt = 0;
    uint16_t mStartPt = 0;
    uint8_t strideW = 1;
    uint8_t strideH = 1;
    uint8_t filterW = 1;
    uint8_t filterH = 1;
    uint8_t dilationFilterW = 1;
    uint8_t dilationFilterH = 1;
    bool enTranspose = false;
    bool enSmallK = false;
    T padValue{};
    bool filterSizeW = false;
    bool filterSizeH = false;
    bool fMatrixCtrl = false;

    LoadData3DParamsV2() = default;
    AICSIM_CALL LoadData3DParamsV2(const uint8_t pads[PAD_SIZE], uint16_t height, uint16_t width, uint16_t channels,
                                   uint16_t columns, uint16_t rows, uint16_t first_column, uint16_t first_row,
                                   uint8_t stride_w, uint8_t stride_h, uint8_t filter_w, uint8_t filter_h,
                                   uint8_t dilation_w, uint8_t dilation_h, bool transposes, bool small_k, T padding,
                                   bool wider_filter = false, bool taller_filter = false, bool right_map = false)
        : padList{pads[0], pads[1], pads[2], pads[3]}, l1H(height), l1W(width), channelSize(channels),
          kExtension(columns), mExtension(rows), kStartPt(first_column), mStartPt(first_row), strideW(stride_w),
          strideH(stride_h), filterW(filter_w), filterH(filter_h), dilationFilterW(dilation_w),
          dilationFilterH(dilation_h), enTranspose(transposes), enSmallK(small_k), padValue(padding),
          filterSizeW(wider_filter), filterSizeH(taller_filter), fMatrixCtrl(right_map)
    {
    }
};

struct LoadData3DParamsV2Pro {
    uint16_t channelSize = 0;
    bool enTranspose = false;
    bool enSmallK = false;
    bool filterSizeW = false;
    bool filterSizeH = false;
    bool fMatrixCtrl = false;
    uint64_t extConfig = 0;                 // 16 bits each, from the lowest: kExtension, mExtension, kStartPt, mStartPt
    uint64_t filterConfig = 0x010101010101; // 8 bits each, width before height: the stride, the filter, the dilation

    LoadData3DParamsV2Pro() = default;
    AICSIM_CALL LoadData3DParamsV2Pro(uint16_t channels, bool transposes, bool small_k, bool wider_filter,
                                      bool taller_filter, bool right_map, uint64_t window, uint64_t filter)
        : channelSize(channels), enTranspose(transposes), enSmallK(small_k), filterSizeW(wider_filter),
          filterSizeH(taller_filter), fMatrixCtrl(right_map), extConfig(window), filterConfig(filter)
    {
    }
};

struct LoadDataRepeatParam {
    uint16_t repeatStride = 0;
    uint8_t repeatTime = 1;
    uint8_t repeatMode = 0;
    uint8_t reserved = 0;

    LoadDataRepeatParam() = default;
    AICSIM_CALL LoadDataRepeatParam(uint16_t stride, uint8_t repeats, uint8_t goes_across)
        : repeatStride(stride), repeatTime(repeats), repeatMode(goes_across)
    {
    }
};

AICSIM_CALL void SetFmatrix(uint16_t l1H, uint16_t l1W, const uint8_t padList[PAD_SIZE], FmatrixMode mode)
{
    uint32_t pads;
    __builtin_memcpy(&pads, padList, sizeof pads);
    uint64_t map = l1W | (uint64_t)l1H << 16 | (uint64_t)pads << 32;
    if ASCEND_IS_AIC {
        if (mode == FmatrixMode::FMATRIX_LEFT) {
            set_fmatrix(map);
        } else {
            set_fmatrix_b(map);
        }
    }
}

template <class T> AICSIM_CALL void SetLoadDataPaddingValue(T padValue)
{
    if ASCEND_IS_AIC {
        // The register holds a byte twice.
        set_padding(aicsim::raw_bits(padValue) * (sizeof(T) == 1 ? 0x101 : 1));
    }
}

AICSIM_CALL void SetLoadDataRepeat(const LoadDataRepeatParam &params)
{
    if (params.repeatMode > 1) {
        aicsim_stop("range", "repeat-mode", NULL, "repeatMode is %u, but it is 0 (down) or 1 (across)",
                    params.repeatMode);
    }
    asc_load3d_v2_config repeats;
    repeats.rpt_stride = params.repeatStride;
    repeats.rpt_time = params.repeatTime;
    repeats.rpt_mode = params.repeatMode;
    if ASCEND_IS_AIC {
        asc_set_l13d_rpt(repeats);
    }
}

AICSIM_CALL void SetLoadDataBoundary(uint32_t boundaryValue)
{
    if ASCEND_IS_AIC {
        asc_set_l13d_size(boundaryValue);
    }
}

template <class T, const IsResetLoad3dConfig &config = IS_RESER_LOAD3D_DEFAULT_CONFIG, class U = PrimT<T>>
AICSIM_CALL void LoadData(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LoadData3DParamsV2<U> &params)
{
    static_assert(aicsim::is_same<PrimT<T>, U>, "LoadData3DParamsV2 takes the tensors' own type");
    if (!aicsim::on_cube_core()) {
        return;
    }
    aicsim::warn_if_set(params.enSmallK, "enSmallK");
    if constexpr (config.isSetFMatrix) {
        SetFmatrix(params.l1H, params.l1W, params.padList, FmatrixMode::FMATRIX_LEFT);
    }
    if constexpr (config.isSetPadding) {
        SetLoadDataPaddingValue(params.padValue);
    }
    if (aicsim::loads_left(dst, src)) {
        asc_copy_l12l0a(aicsim::fractals(dst), aicsim::fractals(src), params.kExtension, params.mExtension,
                        params.kStartPt, params.mStartPt, params.strideW, params.strideH, params.filterW,
                        params.filterH, params.dilationFilterW, params.dilationFilterH, params.filterSizeW,
                        params.filterSizeH, params.enTranspose, params.fMatrixCtrl, params.channelSize);
    } else if constexpr (sizeof(U) == 1) {
        aicsim::require_width<T>(16, 32, "a 3D load to B2");
    } else {
        asc_copy_l12l0b(aicsim::fractals(dst), aicsim::fractals(src), params.kExtension, params.mExtension,
                        params.kStartPt, params.mStartPt, params.strideW, params.strideH, params.filterW,
                        params.filterH, params.dilationFilterW, params.dilationFilterH, params.filterSizeW,
                        params.filterSizeH, params.enTranspose, params.fMatrixCtrl, params.channelSize);
    }
}

} // namespace AscendC

namespace aicsim
{
inline constexpr AscendC::IsResetLoad3dConfig keep_load_registers = {false, false};
} // namespace aicsim

namespace AscendC
{

template <class T>
AICSIM_CALL void LoadData(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LoadData3DParamsV2Pro &packed)
{
    const uint8_t no_pads[PAD_SIZE] = {};
    uint64_t window = packed.extConfig;
    uint64_t filter = packed.filterConfig;
    LoadData3DParamsV2<PrimT<T>> params(no_pads, 0, 0, packed.channelSize, window, window >> 16, window >> 32,
                                        window >> 48, filter, filter >> 8, filter >> 16, filter >> 24, filter >> 32,
                                        filter >> 40, packed.enTranspose, packed.enSmallK, {}, packed.filterSizeW,
                                        packed.filterSizeH, packed.fMatrixCtrl);
    LoadData<T, aicsim::keep_load_registers>(dst, src, params);
}

} // namespace AscendC
