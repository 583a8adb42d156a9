// Arange and CumSum, in which an element follows from those before it.
#pragma once

#include "ascendc/advanced/elements/matrices.h"

namespace AscendC
{

enum class CumSumAlgorithm { CUMSUM_ALGORITHM_LINEBYLINE, CUMSUM_ALGORITHM_SKLANSKY };

struct CumSumConfig {
    bool isLastAxis = true, isReuseSource = false, outputLastRow = false;
    CumSumAlgorithm algorithm = CumSumAlgorithm::CUMSUM_ALGORITHM_LINEBYLINE;
};

struct CumSumInfo {
    uint32_t outter = 0, inner = 0;
};

inline constexpr CumSumConfig defaultCumSumConfig = {true, false, true};

} // namespace AscendC

namespace aicsim::advanced::elements
{

// Adds to each row all the rows above it.
template <class T> void sum_downwards(matrix<T> values, AscendC::CumSumAlgorithm algorithm)
{
    if (algorithm == AscendC::CumSumAlgorithm::CUMSUM_ALGORITHM_LINEBYLINE) {
        for (uint32_t row = 1; row < values.rows; row++) {
            values.row(row).plus(values.row(row - 1));
        }
        return;
    }
    for (uint32_t span = 1; span < values.rows; span *= 2) {
        for (uint32_t row = span; row < values.rows; row += 2 * span) {
            combine<vector::add>(matrix<T>{values.row(row).at, min(span, values.rows - row), values.columns},
                                 same_for_all_rows(values.row(row - 1).at));
        }
    }
}

// Sums of half are made in `wide`, and rounded once.
template <class T> void sum_in_float(matrix<T> dst, matrix<T> src, AscendC::CumSumAlgorithm algorithm, float *wide)
{
    if constexpr (is_same<T, half>) {
        matrix<float> sums{wide, src.rows, src.columns};
        convert(sums, src);
        sum_downwards(sums, algorithm);
        convert(dst, sums);
    } else {
        if (dst.at != src.at) {
            dst.all().copy_of(src.all());
        }
        sum_downwards(dst, algorithm);
    }
}

// Continues a progression whose first `known` values are there.
template <class T, class Step> void extend_progression(T *values, int64_t known, int64_t count, Step step)
{
    for (int64_t first = known; first < count; first += known) {
        asc_add_scalar(values + first, values, T(step * first), min(known, count - first));
    }
    barrier();
}

constexpr uint32_t BAND_ROWS = 16;

// Moves a band of up to 16 rows to 16 columns of `turned`, or back. A short band repeats its last row on the way
// there, and on the way back the rows that it lacks go to `waste`, which is as large as a band.
template <bool is_back, class T> void turn_band(matrix<T> band, matrix<T> turned, T *waste)
{
    constexpr uint32_t step = vector::per_block<T>, parts = BAND_ROWS / step;
    for (uint32_t column = 0; column < band.columns; column += UINT8_MAX * step) {
        uint64_t rows[BAND_ROWS], columns[BAND_ROWS];
        for (uint32_t i = 0; i < BAND_ROWS; i++) {
            // With 32 bits, the instruction writes two blocks for each element of a block that it reads.
            uint32_t interleaved = i / parts + i % parts * step;
            uint32_t row = is_back ? interleaved : i, block = is_back ? i : interleaved;
            T *start = band.row(min(row, band.rows - 1)).at;
            if (is_back && row >= band.rows) {
                start = waste + row * band.columns;
            }
            rows[i] = (uint64_t)(start + column);
            columns[i] = (uint64_t)(turned.row(column + block % step).at + block / step * step);
        }
        uint8_t repeats = min<uint32_t>(UINT8_MAX, (band.columns - column) / step);
        uint16_t along = repeats > 1, down = along * turned.pitch; // a single repeat would apply its strides
        if constexpr (is_back) {
            AscendC::TransDataTo5HD<T>(rows, columns, {false, false, repeats, along, down});
        } else {
            AscendC::TransDataTo5HD<T>(columns, rows, {false, false, repeats, down, along});
        }
    }
}

// Transposes as many bands as fit, so that the sums run downwards.
template <class T>
void sum_along_rows(matrix<T> dst, matrix<T> src, AscendC::CumSumAlgorithm algorithm, temporary &space)
{
    constexpr uint32_t most_bands = 255; // for the stride's field
    uint32_t bands = min(most_bands, space.free_bytes() / space::cumsum_band_bytes(src.columns, sizeof(T)));
    uint32_t height = min(bands * BAND_ROWS, AscendC::AlignUp(src.rows, BAND_ROWS));
    T *turned_at = pointer(space.take<T>(height * src.columns));
    float *spare = pointer(space.take<float>(height * src.columns));
    for (uint32_t first = 0; first < src.rows; first += height) {
        uint32_t rows = min(height, src.rows - first);
        matrix<T> turned{turned_at, src.columns, AscendC::AlignUp(rows, BAND_ROWS)};
        for (uint32_t row = 0; row < rows; row += BAND_ROWS) {
            tile band{first + row, 0, min(BAND_ROWS, rows - row), src.columns};
            turn_band<false>(band.of(src), tile{0, row, src.columns, BAND_ROWS}.of(turned), (T *)spare);
        }
        barrier();
        sum_in_float(turned, turned, algorithm, spare);
        for (uint32_t row = 0; row < rows; row += BAND_ROWS) {
            tile band{first + row, 0, min(BAND_ROWS, rows - row), src.columns};
            turn_band<true>(band.of(dst), tile{0, row, src.columns, BAND_ROWS}.of(turned), (T *)spare);
        }
        barrier();
    }
}

} // namespace aicsim::advanced::elements

namespace AscendC
{

template <class T, const CumSumConfig &config = defaultCumSumConfig>
void CumSum(const LocalTensor<T> &dst, const LocalTensor<T> &lastRow, const LocalTensor<T> &src,
            const LocalTensor<uint8_t> &sharedTmpBuffer, const CumSumInfo &info)
{
    static_assert(aicsim::vector::is_real<T>, "CumSum takes half or float");
    if (!aicsim::advanced::on_vector_core()) {
        return;
    }
    aicsim_elements::require_multiple("CumSum", "outter", info.outter, 1);
    aicsim_elements::require_multiple("CumSum", "inner", info.inner, aicsim::vector::per_block<T>);
    uint32_t count = info.outter * info.inner;
    aicsim_elements::matrix<T> sums{aicsim::pointer(dst), info.outter, info.inner},
        terms{aicsim::pointer(src), info.outter, info.inner};
    aicsim::advanced::temporary space("CumSum", sharedTmpBuffer);
    if constexpr (config.isLastAxis) {
        space = {"CumSum", sharedTmpBuffer, aicsim_elements::space::cumsum_band_bytes(info.inner, sizeof(T))};
        aicsim_elements::sum_along_rows(sums, terms, config.algorithm, space);
    } else {
        auto wide = space.take<uint8_t>(aicsim_elements::space::cumsum_first_axis_bytes(count, sizeof(T)));
        aicsim_elements::sum_in_float(sums, terms, config.algorithm, aicsim::pointer_as<float>(wide));
    }
    space.keep_apart_from({"dst", dst, count});
    space.keep_apart_from({"the source", src, count});
    if constexpr (config.outputLastRow) {
        aicsim_elements::run<T>{aicsim::pointer(lastRow), info.inner}.copy_of(sums.row(info.outter - 1));
    }
    ResetMask();
}

template <class T, const CumSumConfig &config = defaultCumSumConfig>
void CumSum(const LocalTensor<T> &dst, const LocalTensor<T> &lastRow, const LocalTensor<T> &src, const CumSumInfo &info)
{
    CumSum<T, config>(dst, lastRow, src, aicsim::advanced::stack_space(), info);
}

// The scalar unit writes the first block. The rest of the first repeat, and then each later one, is a sum.
template <class T> void Arange(const LocalTensor<T> &dst, T firstValue, T diffValue, int32_t count)
{
    using aicsim::vector::per_block, aicsim::vector::per_repeat;
    static_assert(aicsim::vector::is_number<T>, "Arange takes half, float, int16_t or int32_t");
    using Wide = Std::conditional_t<aicsim::vector::is_real<T>, float, int32_t>;
    if (!aicsim::vector::on_vector_core()) {
        return;
    }
    aicsim_elements::require_within("Arange", "count", count, 1, INT32_MAX);
    T *values = aicsim::pointer(dst);
    aicsim::vector::wait_for_vector_pipe();
    for (int32_t i = 0; i < count && i < per_block<T>; i++) {
        values[i] = T(Wide(firstValue) + Wide(diffValue) * i);
    }
    aicsim::vector::publish_scalar_stores();
    aicsim_elements::extend_progression(values, per_block<T>, Std::min<int64_t>(count, per_repeat<T>), Wide(diffValue));
    aicsim_elements::extend_progression(values, per_repeat<T>, count, Wide(diffValue));
    ResetMask();
}

// The old name.
template <class T> void ArithProgression(const LocalTensor<T> &dst, T firstValue, T diffValue, int32_t count)
{
    Arange(dst, firstValue, diffValue, count);
}

} // namespace AscendC
