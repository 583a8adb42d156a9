// The temporary space that a card needs for each call that works element by element. Host code reads this too.
#pragma once

#include <stdint.h>

namespace aicsim::advanced::elements
{

struct space_rule {
    uint32_t tensors; // of the source's size, with which the call needs only one round
    uint32_t least_bytes = 256 * tensors;
    uint32_t extra_bytes = 0;

    constexpr uint32_t most_bytes(uint64_t source_bytes) const
    {
        uint32_t size_bytes = tensors * source_bytes + extra_bytes;
        return size_bytes > least_bytes ? size_bytes : least_bytes;
    }
};

struct space_rules {
    space_rule of_16_bits, of_32_bits, reusing_32_bits = of_32_bits;

    constexpr space_rule choose(uint32_t element_bytes, bool reuses_source) const
    {
        if (element_bytes != 4) {
            return of_16_bits;
        }
        return reuses_source ? reusing_32_bits : of_32_bits;
    }
};

namespace space
{

constexpr space_rules Acos{{6}, {2}}, Asin = Acos, Atan{{12}, {5}};
constexpr space_rules Cos{{8}, {3}, {2}}, Sin = Cos, Tan{{10}, {4}};
constexpr space_rules Acosh{{2}, {1}}, Asinh{{3}, {3}}, Atanh{{4}, {1}};
constexpr space_rules Cosh{{6}, {2}}, Sinh{{4}, {1}}, Tanh{{4}, {1}};
constexpr space_rules Exp{{8, 1024}, {3}, {2}}, Log{{0}, {0}}, Log10 = Log, Log2{{2, 256}, {0}};
constexpr space_rules Erf{{8}, {3}}, Erfc{{16}, {7}}, Digamma{{16}, {7}, {6}}, Lgamma{{26}, {8}, {7}};
constexpr space_rules Ceil{{2}, {1}}, Floor{{2}, {0}}, Round{{1}, {0}}, Trunc{{2}, {1}}, Frac{{4}, {0}};
constexpr space_rules Axpy{{4}, {0}}, Clamp{{1, 128}, {1, 64}}, Fmod{{8}, {1}}, Sign{{3}, {3}}, Xor{{1}, {1}};
constexpr space_rules Sigmoid{{1}, {1}}, Silu{{0}, {0}}, Swish = Silu, Gelu{{6, 768}, {3}};
constexpr space_rules GeGLU{{4}, {0}}, ReGlu{{6}, {0, 256}}, SwiGLU{{6}, {0}};
constexpr space_rules DropOut{{4, 512}, {2}};

constexpr space_rules power(bool is_integer, bool has_scalar)
{
    if (is_integer) {
        return {{0}, {has_scalar ? 7U : 6U}};
    }
    uint32_t tensors = has_scalar ? 5 : 4;
    return {{14, 14 * 128 + 256, 256}, {tensors, tensors * 256 + 256, 256}};
}

// For a source of half, whatever its type is.
constexpr space_rule QUANT{1, 512};

constexpr uint32_t dequant_bytes(uint32_t rows_at_once, uint32_t width)
{
    return sizeof(float) * ((rows_at_once + 1) * width + 72);
}

// These two are for a result of bfloat16_t. One of half needs no space.
constexpr space_rule ANTIQUANT_BY_SCALAR{4, 1024};

constexpr uint32_t antiquant_bytes(bool is_transposed, uint32_t scale_count, uint32_t k)
{
    return sizeof(float) * (is_transposed ? 80 * scale_count : 2 * scale_count + 64 * k);
}

constexpr uint32_t SELECT_LEAST_COUNT = 4096; // at once, if the source has that many

constexpr uint32_t select_bytes(uint32_t count_at_once)
{
    uint32_t size_bytes = (count_at_once + 31) / 32 * 64 + 512;
    return size_bytes > 1024 ? size_bytes : 1024;
}

// Along the last axis, rows are transposed in bands of 16.
constexpr uint32_t cumsum_band_bytes(uint32_t width, uint32_t element_bytes)
{
    return 16 * width * (element_bytes == 2 ? 6 : 8);
}

constexpr uint32_t cumsum_first_axis_bytes(uint32_t count, uint32_t element_bytes)
{
    return element_bytes == 2 ? sizeof(float) * count : 0;
}

} // namespace space
} // namespace aicsim::advanced::elements

// A short way there, for the vendor's calls.
namespace AscendC
{
namespace aicsim_elements = aicsim::advanced::elements;
}
