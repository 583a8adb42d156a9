// Runs a call on tensors that the host has filled, and compares its results with a model in float64.
#pragma once

#include "acl/acl.h"
#include "kernel_operator.h"
#include "tiling/tiling_api.h"

#include <cmath>
#include <cstdio>
#include <random>
#include <string>
#include <vector>

using namespace AscendC;
using Values = std::vector<double>;

constexpr uint32_t TENSORS = 8, TENSOR_BYTES = 16384, IMAGE_BYTES = TENSORS * TENSOR_BYTES;
constexpr uint32_t MOST_SPACE_BYTES = 48 * 1024;

// What a call gets: tensors by number, and a temporary space that is exactly as large as was asked for.
struct Core {
    LocalTensor<uint8_t> tensors[TENSORS], space;

    template <class T> __aicore__ LocalTensor<T> at(int number) const
    {
        return tensors[number].ReinterpretCast<T>();
    }
};

// Only the vector pipe is ordered with the copies, as it is by a queue.
__attribute__((noinline)) __aicore__ inline void load(Core &core, GM_ADDR image, uint32_t space_bytes)
{
    InitSocState();
    for (uint32_t i = 0; i < TENSORS; i++) {
        core.tensors[i] = LocalTensor<uint8_t>(TPosition::VECCALC, i * TENSOR_BYTES, TENSOR_BYTES);
        asc_copy_gm2ub(aicsim::pointer(core.tensors[i]), image + i * TENSOR_BYTES, TENSOR_BYTES);
    }
    if (space_bytes > 0) {
        core.space = LocalTensor<uint8_t>(TPosition::VECCALC, IMAGE_BYTES, space_bytes);
    }
    SetFlag<HardEvent::MTE2_V>(EVENT_ID0);
    WaitFlag<HardEvent::MTE2_V>(EVENT_ID0);
}

__attribute__((noinline)) __aicore__ inline void store(const Core &core, GM_ADDR image)
{
    SetFlag<HardEvent::V_MTE3>(EVENT_ID0);
    WaitFlag<HardEvent::V_MTE3>(EVENT_ID0);
    for (uint32_t i = 0; i < TENSORS; i++) {
        asc_copy_ub2gm(image + i * TENSOR_BYTES, aicsim::pointer(core.tensors[i]), TENSOR_BYTES);
    }
    PipeBarrier<PIPE_ALL>();
}

template <class Call> __global__ __vector__ void on_core(GM_ADDR image, uint32_t space_bytes, Call call)
{
    Core core;
    load(core, image, space_bytes);
    call(core);
    store(core, image);
}

// The accuracy that docs/calls/high-level.md states.
template <class T> constexpr double TOLERANCE = sizeof(T) == 2 ? 1e-3 : 1e-5;

inline int comparisons = 0, failures = 0;

struct Shape2 {
    uint32_t rows, columns, real_columns;
};

class Bench
{
  public:
    Bench(const char *call, size_t element_bytes, Shape2 shape)
        : name_(std::string(call) + " of " + std::to_string(element_bytes) + " bytes, " + std::to_string(shape.rows) +
                " x " + std::to_string(shape.real_columns))
    {
    }

    // Gives the values as T holds them.
    template <class T> Values put(int tensor, Values values)
    {
        for (size_t i = 0; i < values.size(); i++) {
            values[i] = static_cast<double>(elements<T>(tensor)[i] = static_cast<T>(values[i]));
        }
        return values;
    }

    Values random(size_t count, double least, double most)
    {
        Values values(count);
        for (double &value : values) {
            value = least + (most - least) * generator_() / 0x1p32;
        }
        return values;
    }

    template <class T> Values put_random(int tensor, size_t count, double least, double most)
    {
        return put<T>(tensor, random(count, least, most));
    }

    template <class Call> void run(uint32_t space_bytes, Call call)
    {
        uint8_t *device = nullptr;
        aclrtMalloc((void **)&device, IMAGE_BYTES, ACL_MEM_MALLOC_HUGE_FIRST);
        aclrtMemcpy(device, IMAGE_BYTES, image_.data(), IMAGE_BYTES, ACL_MEMCPY_HOST_TO_DEVICE);
        on_core<Call><<<1, nullptr, nullptr>>>(device, space_bytes, call);
        aclrtSynchronizeDevice();
        aclrtMemcpy(image_.data(), IMAGE_BYTES, device, IMAGE_BYTES, ACL_MEMCPY_DEVICE_TO_HOST);
        aclrtFree(device);
    }

    // Each element is within the tolerance of itself, or of `scale` if that is larger. A NaN in `expected` is not
    // compared.
    template <class T> void expect(int tensor, const Values &expected, double tolerance, double scale)
    {
        comparisons++;
        for (size_t i = 0; i < expected.size(); i++) {
            double found = static_cast<double>(elements<T>(tensor)[i]);
            double allowed = tolerance * std::fmax(std::fabs(expected[i]), scale);
            if (!std::isnan(expected[i]) && !(std::fabs(found - expected[i]) <= allowed)) {
                std::printf("%s: tensor %d has %.9g at %zu, not %.9g\n", name_.c_str(), tensor, found, i, expected[i]);
                failures++;
                return;
            }
        }
    }

    template <class T> void expect_exactly(int tensor, const Values &expected)
    {
        expect<T>(tensor, expected, 0, 0);
    }

    // Down to the smallest normal number.
    template <class T> void expect_each_close(int tensor, const Values &expected, double tolerance = TOLERANCE<T>)
    {
        expect<T>(tensor, expected, tolerance, sizeof(T) == 2 ? 0x1p-14 : 0x1p-126);
    }

    // For results in which terms cancel: relative to the largest of them.
    template <class T> void expect_close(int tensor, const Values &expected)
    {
        double largest = 0;
        for (double value : expected) {
            largest = std::fmax(largest, std::fabs(value));
        }
        expect<T>(tensor, expected, TOLERANCE<T>, largest);
    }

  private:
    template <class T> T *elements(int tensor)
    {
        return reinterpret_cast<T *>(image_.data() + tensor * TENSOR_BYTES);
    }

    std::string name_;
    std::vector<uint8_t> image_ = std::vector<uint8_t>(IMAGE_BYTES, 0xff);
    std::mt19937 generator_{1};
};

// The host's sizes, of which a test takes one end.
struct Space {
    uint32_t most = 0, least = 0;

    uint32_t bytes(bool is_least) const
    {
        return is_least ? least : std::max(least, std::min(most, MOST_SPACE_BYTES));
    }
};

inline ge::Shape shape_of(const std::vector<int64_t> &dimensions)
{
    return ge::Shape(dimensions);
}

// A matrix whose padding is not compared.
template <class Element> Values matrix_of(Shape2 shape, Element element)
{
    Values values(shape.rows * shape.columns, NAN);
    for (uint32_t row = 0; row < shape.rows; row++) {
        for (uint32_t column = 0; column < shape.real_columns; column++) {
            values[row * shape.columns + column] = element(row, column, row * shape.columns + column);
        }
    }
    return values;
}

inline Values row_sums(Shape2 shape, const Values &values)
{
    Values sums(shape.rows);
    matrix_of(shape, [&](int row, int, int i) { return sums[row] += values[i]; });
    return sums;
}

inline Values repeated(const Values &values, uint32_t times)
{
    return matrix_of({uint32_t(values.size()), times, times}, [&](int row, int, int) { return values[row]; });
}

// From rows to the NZ format. Both sides are multiples of 16.
inline Values in_nz(Shape2 shape, const Values &values)
{
    Values panels(values.size());
    shape.real_columns = shape.columns;
    matrix_of(shape, [&](int row, int column, int i) {
        return panels[(column / 16 * shape.rows + row) * 16 + column % 16] = values[i];
    });
    return panels;
}
