// Working through the rows of a call in rounds, each as large as the temporary space allows.
#pragma once

#include "ascendc/advanced/rowwise/folds.h"

namespace AscendC::aicsim_rowwise
{

template <class T> void require_whole_blocks(const char *call, const char *name, int64_t count)
{
    if (count % per_block<T> != 0) {
        aicsim_stop("range", "row-length", "pad each row to a multiple of 32 bytes",
                    "%s: %s is %ld, which is %ld bytes and not a multiple of 32", call, name, count, count * sizeof(T));
    }
}

inline void require_between(const char *call, const char *name, int64_t value, int64_t least, int64_t most)
{
    if (value < least || value > most) {
        aicsim_stop("range", "shape", nullptr, "%s: %s is %ld, but must be from %ld to %ld", call, name, value, least,
                    most);
    }
}

// A tiling function that refuses its arguments leaves the struct empty.
inline void require_filled(const char *call, const char *name, int64_t value)
{
    if (value == 0) {
        aicsim_stop("range", "empty-tiling",
                    "call the tiling function with a valid shape and at least the minimum space", "%s: %s is 0", call,
                    name);
    }
}

inline void check_basic_block(const char *call, bool is_promised, int64_t rows, int64_t columns)
{
    if (is_promised && !sizes::is_basic_block(rows, columns)) {
        aicsim_warn("range", "basic-block", "pass isBasicBlock = false for this shape",
                    "%s: isBasicBlock needs a multiple of 8 rows and of 64 columns, but the shape is [%ld, %ld]", call,
                    rows, columns);
    }
}

template <size_t N> void keep_apart(const temporary &space, const extent (&operands)[N])
{
    for (const extent &operand : operands) {
        space.keep_apart_from(operand);
    }
}

// Some of the rows, with the temporary space for them.
struct row_round {
    temporary space;
    int64_t first, rows;

    template <class T> matrix<T> of(const matrix<T> &whole) const
    {
        return whole.some_rows(first, rows);
    }

    template <class T = float> matrix<T> take(int64_t columns)
    {
        return take_matrix<T>(space, rows, columns);
    }

    // Where to work out these rows of `target` as floats: in the target itself if it holds floats.
    template <class T> matrix<float> floats_for(const matrix<T> &target)
    {
        if constexpr (is_same<T, float>) {
            return of(target);
        } else {
            return take(target.columns);
        }
    }

    // These rows of `source` as floats, in a copy unless it holds floats.
    template <class T> matrix<float> as_floats(const matrix<T> &source)
    {
        return widen(of(source), floats_for(source));
    }
};

// The floats that `floats_for` or `as_floats` takes for each row.
template <class T> constexpr int64_t copy_floats(int64_t columns)
{
    return is_same<T, float> ? 0 : columns;
}

struct round_plan {
    int64_t rows, row_floats;
    int64_t most_rows = 0; // in one round, if a tiling limits them
};

template <size_t N, class Body>
void in_rounds(const temporary &space, const round_plan &plan, const extent (&operands)[N], Body body)
{
    int64_t step = greater(1, space.free_bytes() / sizeof(float) / plan.row_floats);
    if (plan.most_rows > 0) {
        step = lesser(step, plan.most_rows);
    }
    if (step < plan.rows && step > BLOCK_FLOATS) {
        step = round_down(step, BLOCK_FLOATS);
    }
    temporary used = space;
    used.take<float>(lesser(step, plan.rows) * plan.row_floats);
    keep_apart(used, operands);
    for (int64_t first = 0; first < plan.rows; first += step) {
        body(row_round{space, first, lesser(step, plan.rows - first)});
    }
}

// For one long row: calls `body(round, first, count)` for stretches of it, with space for `copies` of each as floats.
template <size_t N, class Body>
void in_stretches(const temporary &space, int64_t count, int64_t copies, const extent (&operands)[N], Body body)
{
    constexpr int64_t unit = per_block<half>;
    in_rounds(space, {parts_of(count, unit), copies * unit}, operands, [&](const row_round &units) {
        body(row_round{space, 0, 1}, units.first * unit, lesser(units.rows * unit, count - units.first * unit));
    });
}

// A tensor with one value for each row: a block that is full of it, or if packed a single element.
template <class T> matrix<T> statistic_of(const LocalTensor<T> &tensor, int64_t rows, bool is_packed = false)
{
    return rows_of(tensor, rows, is_packed ? 1 : per_block<T>);
}

// Works out one value for each row of a round. The values are held as blocks of floats, in slots at the start of
// `area`, and the next fold overwrites them all. It takes BLOCK_FLOATS of the round's space for each row.
template <class Float = float> struct statistics {
    matrix<Float> area, spare;

    statistics(row_round &part, const matrix<Float> &work_area) : area(work_area), spare(part.take(BLOCK_FLOATS))
    {
    }

    matrix<Float> slot(int64_t number) const
    {
        return {area.data + number * area.rows * BLOCK_FLOATS, area.rows, BLOCK_FLOATS};
    }

    // Gives slot 0. The source may be `area` itself.
    template <fold kind> matrix<Float> of(const matrix<Float> &source) const
    {
        fold_rows<kind>(spare.data, source, area);
        spread(area.data, spare.data, area.rows, area.rows * area.columns / BLOCK_FLOATS);
        return slot(0);
    }

    // Gives the statistic itself if it is blocks of floats, and otherwise a copy in this slot.
    template <class T> matrix<Float> load(const matrix<T> &statistic, int64_t number) const
    {
        if (statistic.columns == 1) {
            spread(slot(number).data, statistic.data, area.rows, area.rows);
            return slot(number);
        }
        return widen(statistic.some_columns(0, BLOCK_FLOATS), slot(number));
    }

    // A statistic with no columns is one that the caller does not want.
    template <class T> void store(const matrix<T> &statistic, const matrix<Float> &values) const
    {
        if (statistic.columns != 1) {
            convert(statistic, values);
        } else if constexpr (is_same<T, float>) {
            fold_short_rows<fold::MAXIMUM>(statistic.data, values.some_columns(0, 1));
        } else {
            matrix<T> narrow{(T *)spare.data, area.rows, 1, per_block<T>};
            convert(narrow, values);
            fold_short_rows<fold::MAXIMUM>(statistic.data, narrow);
        }
    }
};

} // namespace AscendC::aicsim_rowwise
