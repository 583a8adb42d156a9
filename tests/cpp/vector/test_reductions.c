#include "tests/cpp/vector/rows.h"

#include <criterion/criterion.h>
#include <math.h>

#define KERNELS "vector/reductions.cpp"

static double plus(double a, double b)
{
    return a + b;
}

static isa_type index_type(isa_type type)
{
    return type == ISA_HALF ? ISA_UINT16 : ISA_UINT32;
}

static double partial_source(const row *data, size_t repeat, size_t lane)
{
    return element(data->x, ISA_FLOAT, strided_index(ISA_FLOAT, repeat, lane, 2, 17));
}

static void add_folds(rows *all, const char *name, size_t group, double (*fold)(double, double))
{
    row *data = rows_add(all, name, ISA_FLOAT, ISA_FLOAT);
    for (size_t repeat = 0; repeat < 2; repeat++) {
        for (size_t first = 0; first < 48; first += group) {
            double value = partial_source(data, repeat, first);
            for (size_t lane = first + 1; lane < MIN(first + group, 48); lane++) {
                value = fold(value, partial_source(data, repeat, lane));
            }
            set_element(data->expected, ISA_FLOAT, (repeat * 3 * 64 + first) / group, value);
        }
    }
}

enum { VALUE_INDEX, INDEX_VALUE, ONLY_VALUE, ONLY_INDEX, ORDERS };

static void add_ordered(rows *all, int order, double sign)
{
    row *data = rows_add(all, "WholeReduceMax or Min", ISA_FLOAT, ISA_FLOAT);
    for (size_t repeat = 0; repeat < 2; repeat++) {
        size_t best = 0, place = repeat * 3 * (order < ONLY_VALUE ? 2 : 1);
        for (size_t lane = 0; lane < 64; lane++) {
            if (bits_have(lane) &&
                sign * partial_source(data, repeat, lane) > sign * partial_source(data, repeat, best)) {
                best = lane;
            }
        }
        if (order != ONLY_INDEX) {
            set_element(data->expected, ISA_FLOAT, place + (order == INDEX_VALUE), partial_source(data, repeat, best));
        }
        if (order != ONLY_VALUE) {
            set_element(data->expected, ISA_UINT32, place + (order == VALUE_INDEX), best);
        }
    }
}

Test(reductions, of_pairs_blocks_and_repeats_by_new_and_old_names)
{
    rows all = rows_create(1024);
    add_folds(&all, "ReducePairElem", 2, plus);
    add_folds(&all, "PairReduceSum", 2, plus);
    add_folds(&all, "ReduceDataBlock", 8, fmax);
    add_folds(&all, "BlockReduceSum", 8, plus);
    add_folds(&all, "BlockReduceMax", 8, fmax);
    add_folds(&all, "BlockReduceMin", 8, fmin);
    add_folds(&all, "ReduceRepeat", 64, plus);
    add_folds(&all, "WholeReduceSum", 64, plus);
    add_folds(&all, "RepeatReduceSum", 64, plus);
    for (int order = 0; order < ORDERS; order++) {
        add_ordered(&all, order, 1);
        add_ordered(&all, order, -1);
    }
    rows_check(&all, KERNELS, "partial");
}

static double sum_of_first(const row *data, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum += element(data->x, ISA_FLOAT, i);
    }
    return sum;
}

Test(reductions, sums)
{
    rows all = rows_create(17408);
    static const size_t ones_on_the_page[] = {8320, 288};
    for (size_t example = 0; example < 2; example++) {
        row *data = rows_add(&all, "ReduceSum of ones", ISA_HALF, ISA_HALF);
        for (size_t i = 0; i < ones_on_the_page[example]; i++) {
            set_element(data->x, ISA_HALF, i, 1);
        }
        set_element(data->expected, ISA_HALF, 0, ones_on_the_page[example]);
    }
    row *data = rows_add(&all, "ReduceSum and GetAccVal", ISA_FLOAT, ISA_FLOAT);
    set_element(data->expected, ISA_FLOAT, 0, sum_of_first(data, 1000));
    set_element(data->expected, ISA_FLOAT, 1, sum_of_first(data, 1000));
    data = rows_add(&all, "ReduceSum of the mask's count", ISA_FLOAT, ISA_FLOAT);
    set_element(data->expected, ISA_FLOAT, 0, sum_of_first(data, 77));

    static const size_t repeats[] = {1, 64, 300, 4200};
    for (size_t scene = 0; scene < G_N_ELEMENTS(repeats); scene++) {
        data = rows_add(&all, "ReduceSum by repeat", ISA_FLOAT, ISA_FLOAT);
        double sum = 0;
        for (size_t i = 0; i < repeats[scene] * 64; i++) {
            size_t index = strided_index(ISA_FLOAT, i / 64, i % 64, 1, repeats[scene] < 1000);
            sum += bits_have(i % 64) ? element(data->x, ISA_FLOAT, index) : 0;
        }
        set_element(data->expected, ISA_FLOAT, 0, sum);
    }
    rows_check(&all, KERNELS, "sums");
}

// Plants an extreme twice, of which the first must win.
static void add_extreme(rows *all, isa_type type, double value, size_t place, size_t later_place, const size_t *index)
{
    row *data = rows_add(all, value > 0 ? "ReduceMax" : "ReduceMin", type, type);
    set_element(data->x, type, place, value);
    set_element(data->x, type, later_place, value);
    set_element(data->expected, type, 0, value);
    if (index) {
        set_element(data->expected, index_type(type), 1, *index);
    }
}

Test(reductions, extremes_and_their_indices)
{
    static const size_t counts[] = {5, 128, 1000, 8192, 8300};
    static const isa_type types[] = {ISA_HALF, ISA_FLOAT};
    rows all = rows_create(33280);
    for (size_t t = 0; t < G_N_ELEMENTS(types); t++) {
        for (size_t scene = 0; scene < G_N_ELEMENTS(counts); scene++) {
            size_t last = counts[scene] - 1, middle = last * 2 / 3;
            add_extreme(&all, types[t], 9, middle, last, &middle);
            add_extreme(&all, types[t], -9, last, last + 1, &last);
            add_extreme(&all, types[t], 9, last, last, NULL);
        }
        // An index counts the lanes of whole repeats, whatever their stride.
        size_t place = strided_index(types[t], 290, 5, 1, 1), index = strided_index(types[t], 290, 5, 1, 8);
        add_extreme(&all, types[t], 9, place, place + 1, &index);
        add_extreme(&all, types[t], -9, place, place, NULL);
        add_extreme(&all, types[t], 9, 200, 201, &(size_t){200});
    }
    rows_check(&all, KERNELS, "whole");
}

// The scores come first in the target, and their indices from byte 4 * count.
static void add_sort(rows *all, isa_type type, size_t count)
{
    row *data = rows_add(all, "Sort", type, type);
    size_t place = 0;
    for (int score = 7; score > 0; score--) {
        for (size_t i = 0; i < count; i++) {
            set_element(data->y, ISA_UINT32, i, i);
            if (element(data->x, type, i) == score) {
                set_element(data->expected, type, place, score);
                set_element(data->expected, ISA_UINT32, count + place++, i);
            }
        }
    }
}

Test(reductions, sorts)
{
    static const size_t repeats[] = {1, 3, 9, 21};
    rows all = rows_create(11264);
    for (size_t scene = 0; scene < G_N_ELEMENTS(repeats); scene++) {
        add_sort(&all, ISA_HALF, 32 * repeats[scene]);
        add_sort(&all, ISA_FLOAT, 32 * repeats[scene]);
    }
    // The first list runs out after 9, 8 and 7.
    row *data = rows_add(&all, "MrgSort", ISA_FLOAT, ISA_UINT32);
    memcpy(data->x, (float[]){9, 0, 7, 0}, 16);
    memcpy(data->y, (float[]){8, 0, 6, 0, 5, 0}, 24);
    memcpy(data->expected, (uint32_t[]){2, 1, 2, 1}, 16);
    rows_check(&all, KERNELS, "sorts");
}
