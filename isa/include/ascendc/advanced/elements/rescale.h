// What the quantising calls share: convert a tile, scale and shift it, and convert it again.
#pragma once

#include "ascendc/advanced/elements/matrices.h"

namespace aicsim::advanced::elements
{

// A scale or an offset is a scalar, a tensor with a value for each column, or one of these two.
struct absent {
};

template <class T> struct row_blocks {
    T *at;
};

template <class Parameter, class Work> constexpr bool needs_conversion = false;
template <class T, class Work> constexpr bool needs_conversion<LocalTensor<T>, Work> = !is_same<T, Work>;

// A tile in the type that the arithmetic has, with space for a row of parameters in that type.
template <class Work> struct working_tile {
    tile place;
    matrix<Work> values;
    Work *parameters;

    template <class Parameter> const working_tile &times(const Parameter &scale) const
    {
        return combine_with<vector::multiply>(scale);
    }

    template <class Parameter> const working_tile &plus(const Parameter &offset) const
    {
        return combine_with<vector::add>(offset);
    }

  private:
    template <class Instruction> const working_tile &combine_with(absent) const
    {
        return *this;
    }

    template <class Instruction> const working_tile &combine_with(float value) const
    {
        if constexpr (is_same<Instruction, vector::add>) {
            values.all().plus(value);
        } else {
            values.all().times(value);
        }
        return *this;
    }

    template <class Instruction> const working_tile &combine_with(row_blocks<Work> blocks) const
    {
        combine<Instruction>(values, block_for_each_row(blocks.at + place.row * vector::per_block<Work>));
        return *this;
    }

    template <class Instruction, class T> const working_tile &combine_with(const LocalTensor<T> &tensor) const
    {
        LocalTensor<T> part = tensor[place.column];
        if constexpr (is_same<T, uint64_t>) { // the low half of each is a float
            uint64_t kept;
            vector::compact<AscendC::defaultGatherMaskMode>(parameters, pointer_as<Work>(part), nullptr, 1, true,
                                                            2 * place.columns, {1, 1, 8, 0}, kept);
            barrier();
        } else if constexpr (!is_same<T, Work>) {
            run<Work>{parameters, place.columns}.convert(run<T>{pointer(part), place.columns});
        }
        combine<Instruction>(values, same_for_all_rows(is_same<T, Work> ? pointer_as<Work>(part) : parameters));
        return *this;
    }
};

// `steps` gets each working_tile. What the tiles took of `space` stays taken.
template <class Work, class Parameter, class T, class U, class Steps>
void rescale(matrix<T> dst, matrix<U> src, temporary &space, Steps steps)
{
    constexpr uint32_t parameter_rows = needs_conversion<Parameter, Work> ? 1 : 0;
    tile size = largest_tile(src.rows, src.columns, space.free_bytes() / sizeof(Work), parameter_rows);
    uint32_t pitch = AscendC::AlignUp(size.columns, vector::per_block<Work>);
    Work *work = pointer(space.take<Work>(size.rows * pitch));
    Work *parameters = pointer(space.take<Work>(parameter_rows * pitch));
    for_each_tile(src.rows, src.columns, size, [&](tile place) {
        matrix<Work> values{work, place.rows, place.columns, pitch};
        if constexpr (is_same<T, Work>) {
            values = place.of(dst);
        }
        if constexpr (is_same<U, Work>) {
            values.all().copy_of(place.of(src).all());
        } else {
            convert(values, place.of(src));
        }
        steps(working_tile<Work>{place, values, parameters});
        if constexpr (!is_same<T, Work>) {
            convert(place.of(dst), values);
        }
    });
}

} // namespace aicsim::advanced::elements
