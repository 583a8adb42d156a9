#include "tests/cpp/vector/rows.h"

#include <criterion/criterion.h>

#define KERNELS "vector/moves.cpp"

static void add_sequence(rows *all, const char *name, isa_type type, size_t count, double first, double step)
{
    row *data = rows_add(all, name, type, type);
    for (size_t i = 0; i < count; i++) {
        set_element(data->expected, type, i, first + step * i);
    }
}

static void expect_moved(row *data, size_t to, size_t from)
{
    set_element(data->expected, data->target_type, to, element(data->x, data->target_type, from));
}

Test(moves, fills_and_copies)
{
    rows all = rows_create(2048);
    add_sequence(&all, "Duplicate", ISA_BFLOAT16, 300, 18, 0);
    row *duplicate = rows_add(&all, "Duplicate", ISA_HALF, ISA_HALF);
    row *copy = rows_add(&all, "Copy", ISA_HALF, ISA_HALF);
    add_sequence(&all, "CreateVecIndex", ISA_INT16, 300, -3, 1);
    add_sequence(&all, "CreateVecIndex", ISA_FLOAT, 5, 10, 1);
    row *by_bits = rows_add(&all, "CreateVecIndex", ISA_HALF, ISA_HALF);
    row *by_mask = rows_add(&all, "CreateVecIndex", ISA_INT32, ISA_INT32);
    row *broadcast = rows_add(&all, "Brcb", ISA_FLOAT, ISA_FLOAT);
    for (size_t repeat = 0; repeat < 3; repeat++) {
        for (size_t lane = 0; lane < 128; lane++) {
            size_t narrow = strided_index(ISA_HALF, repeat, lane, 2, 17),
                   wide = strided_index(ISA_FLOAT, repeat, lane, 2, 17);
            if (bits_have(lane)) {
                set_element(duplicate->expected, ISA_HALF, narrow, 18);
                expect_moved(copy, narrow, strided_index(ISA_HALF, repeat, lane, 1, 9));
                set_element(by_bits->expected, ISA_HALF, narrow, 1 + 128 * repeat + lane);
            }
            if (lane < 42) {
                set_element(by_mask->expected, ISA_INT32, wide, 7 + 64 * repeat + lane);
            }
            if (lane < 64) {
                expect_moved(broadcast, wide, 8 * repeat + (size_t)(lane / 8));
            }
        }
    }
    rows_check(&all, KERNELS, "fills");
}

static size_t scrambled(size_t index)
{
    return index * 37 % 61;
}

static row *add_with_offsets(rows *all, const char *name, isa_type type, size_t unit_bytes)
{
    row *data = rows_add(all, name, type, type);
    for (size_t i = 0; i < 256; i++) {
        set_element(data->y, ISA_UINT32, i, scrambled(i) * unit_bytes);
    }
    return data;
}

// The inputs are the page's.
static void add_interpolation(rows *all, bool has_weight_per_block)
{
    row *data = rows_add(all, "BilinearInterpolation", ISA_HALF, ISA_HALF);
    for (size_t i = 0; i < 512; i++) {
        size_t block = i / 16;
        set_element(data->x, ISA_HALF, i, i + 1);
        set_element(data->y, ISA_UINT32, block, 32 * block);
        set_element(data->y, ISA_HALF, 64 + block, block + 2);
    }
    data->tolerance = 0x1p-9; // three roundings to half
    for (size_t i = 0; i < 256; i++) {
        double sum = 0;
        for (size_t term = 0; term < 2; term++) {
            size_t source = (i / 128 * 2 + term) * 128 + i % 128;
            size_t weight = 2 + source / (has_weight_per_block ? 16 : 128);
            sum += (source + 1) * weight;
        }
        set_element(data->expected, ISA_HALF, i, sum);
    }
    if (!has_weight_per_block) {
        cr_assert(element(data->expected, ISA_HALF, 0) == 389 && element(data->expected, ISA_HALF, 255) == 4096);
    }
}

Test(moves, gathers)
{
    rows all = rows_create(2048);
    row *plain = add_with_offsets(&all, "Gather", ISA_FLOAT, 4);
    row *from_base = add_with_offsets(&all, "Gather from a base", ISA_HALF, 2);
    row *masked = add_with_offsets(&all, "Gather under a mask", ISA_HALF, 2);
    row *blocks = add_with_offsets(&all, "Gatherb", ISA_HALF, 32);
    for (size_t i = 0; i < 256; i++) {
        if (i < 100) {
            expect_moved(plain, i, scrambled(i));
            expect_moved(from_base, i, 3 + scrambled(i));
        }
        if (bits_have(i % 128)) {
            expect_moved(masked, strided_index(ISA_HALF, i / 128, i % 128, 1, 9), 32 + scrambled(i));
        }
        expect_moved(blocks, strided_index(ISA_HALF, i / 128, i % 128, 2, 17), 16 * scrambled(i / 16) + i % 16);
    }
    add_interpolation(&all, false);
    add_interpolation(&all, true);
    rows_check(&all, KERNELS, "gathers");
}

// Of `images` matrices, one after another.
static void add_transpose(rows *all, const char *name, isa_type type, size_t images, size_t height, size_t width)
{
    row *data = rows_add(all, name, type, type);
    for (size_t i = 0; i < images * height * width; i++) {
        size_t within = i % (height * width);
        expect_moved(data, i - within + within % width * height + within / width, i);
    }
}

Test(moves, transposes_of_16_blocks_from_each_kind_of_list)
{
    enum { KINDS_OF_LIST = 3 };
    rows all = rows_create(512);
    for (int kind = 0; kind < KINDS_OF_LIST; kind++) {
        row *data = rows_add(&all, "TransDataTo5HD of high halves", ISA_INT8, ISA_INT8);
        for (size_t i = 0; i < 256; i++) {
            expect_moved(data, i % 16 * 32 + 16 + i / 16, i / 16 * 32 + 16 + i % 16);
        }
    }
    for (int kind = 0; kind < KINDS_OF_LIST; kind++) {
        add_transpose(&all, "TransDataTo5HD", ISA_HALF, 1, 16, 16);
    }
    for (int kind = 0; kind < KINDS_OF_LIST; kind++) {
        add_transpose(&all, "TransDataTo5HD", ISA_INT32, 1, 16, 8);
    }
    add_transpose(&all, "Transpose", ISA_HALF, 1, 16, 16);
    add_transpose(&all, "TRANSPOSE_ND2ND_B16", ISA_UINT16, 1, 16, 16);
    rows_check(&all, KERNELS, "transposes");
}

Test(moves, between_nchw_and_nhwc)
{
    static const isa_type types[] = {ISA_INT8, ISA_HALF, ISA_FLOAT};
    rows all = rows_create(8192);
    for (size_t t = 0; t < G_N_ELEMENTS(types); t++) {
        size_t pixels = 19 * 256 / isa_type_bits(types[t]);
        for (size_t channels = 1; channels <= 5; channels += 2) {
            add_transpose(&all, "TRANSPOSE_NCHW2NHWC", types[t], 2, channels, pixels);
            add_transpose(&all, "TRANSPOSE_NHWC2NCHW", types[t], 2, pixels, channels);
        }
    }
    add_transpose(&all, "more channels than repeats", ISA_HALF, 1, 253, 16);
    rows_check(&all, KERNELS, "layouts");
}
