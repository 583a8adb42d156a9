#include "tests/cpp/vector/rows.h"

#include <criterion/criterion.h>

#define KERNELS "vector/choices.cpp"

enum { ROW_BYTES = 1792 };
typedef enum { LT, GT, EQ, LE, GE, NE, RELATIONS } relation;

// The selMask of the page's examples.
static const uint8_t choices[32] = {60, 32, 10, 7,  42, 52, 38, 26, 19, 15, 18, 83, 41, 43, 91, 30,
                                    45, 77, 80, 58, 34, 76, 44, 4,  64, 45, 48, 31, 30, 56, 43, 88};

static bool bit(const uint8_t *bytes, size_t index)
{
    return bytes[index / 8] >> index % 8 & 1;
}

static void expect_bit(row *data, size_t index, relation which, double x, double y)
{
    bool holds[] = {x<y, x> y, x == y, x <= y, x >= y, x != y};
    uint8_t *byte = &data->expected[index / 8];
    *byte = (*byte & ~(1 << index % 8)) | holds[which] << index % 8;
}

enum { DENSE = 0, STRIDED = 1, WITH_SCALAR = 2 };

static void add_compare(rows *all, isa_type type, relation which, size_t count, unsigned form)
{
    row *data = rows_add(all, "Compare", type, ISA_UINT8);
    size_t lanes = 2048 / isa_type_bits(type);
    for (size_t i = 0; i < count; i++) {
        size_t x = form & STRIDED ? strided_index(type, i / lanes, i % lanes, 1, 9) : i;
        size_t y = form & STRIDED ? strided_index(type, i / lanes, i % lanes, 3, 25) : i;
        expect_bit(data, i, which, element(data->x, type, x), form & WITH_SCALAR ? 4 : element(data->y, type, y));
    }
}

Test(choices, compares_take_whole_repeats_whatever_the_mask)
{
    rows all = rows_create(ROW_BYTES);
    for (relation which = 0; which < RELATIONS; which++) {
        add_compare(&all, ISA_FLOAT, which, 128, DENSE);
        add_compare(&all, ISA_HALF, which, 256, STRIDED);
        add_compare(&all, ISA_HALF, which, 256, WITH_SCALAR);
        add_compare(&all, ISA_FLOAT, which, 128, STRIDED | WITH_SCALAR);
        add_compare(&all, ISA_HALF, which, 128, STRIDED);
    }
    add_compare(&all, ISA_INT32, EQ, 64, DENSE);
    add_compare(&all, ISA_INT32, EQ, 64, WITH_SCALAR);
    for (relation which = 0; which < RELATIONS; which++) {
        add_compare(&all, ISA_FLOAT, which, ROW_BYTES / sizeof(float), DENSE);
    }
    rows_check(&all, KERNELS, "compares");
}

Test(choices, a_compare_of_more_than_255_repeats)
{
    rows all = rows_create(130 * 256);
    add_compare(&all, ISA_FLOAT, LT, 260 * 64, WITH_SCALAR);
    rows_check(&all, KERNELS, "long_compare");
}

static row *add_with_choices(rows *all, const char *name, isa_type type)
{
    row *data = rows_add(all, name, type, type);
    memcpy(data->y + ROW_BYTES - sizeof choices, choices, sizeof choices);
    return data;
}

enum { SAME_CHOICES, SCALAR_MODE, TENSOR_MODE, MODES };

static row *add_select(rows *all, isa_type type, int mode, bool by_count)
{
    row *data = add_with_choices(all, "Select", type);
    size_t lanes = 2048 / isa_type_bits(type);
    for (size_t i = 0; i < (by_count ? 250 : 2 * lanes); i++) {
        size_t repeat = i / lanes, lane = i % lanes;
        double x = element(data->x, type, by_count ? i : strided_index(type, repeat, lane, 1, 9));
        double y = element(data->y, type, by_count ? i : strided_index(type, repeat, lane, 3, 25));
        double other = mode == SCALAR_MODE ? -1 : y;
        if (by_count || bits_have(lane)) {
            set_element(data->expected, type, by_count ? i : strided_index(type, repeat, lane, 2, 17),
                        bit(choices, mode == SAME_CHOICES ? lane : i) ? x : other);
        }
    }
    return data;
}

Test(choices, select_in_its_three_modes)
{
    rows all = rows_create(ROW_BYTES);
    add_select(&all, ISA_FLOAT, SAME_CHOICES, true);
    add_select(&all, ISA_FLOAT, SCALAR_MODE, true);
    row *page = add_select(&all, ISA_FLOAT, TENSOR_MODE, true);
    memcpy(page->x, (float[]){-80.4933F, 52.2499F, -50.6124F, -72.3737F, -33.7107F, -83.4001F, 34.3954F, 61.3188F}, 32);
    memcpy(page->y, (float[]){35.8789F, 44.0334F, 54.9997F, 44.8567F, -30.8579F, -53.714F, -59.8013F, 71.1663F}, 32);
    memcpy(page->expected,
           (float[]){35.8789F, 44.0334F, -50.6124F, -72.3737F, -33.7107F, -83.4001F, -59.8013F, 71.1663F}, 32);
    for (int scene = 0; scene < 2 * MODES; scene++) {
        add_select(&all, ISA_HALF, scene % MODES, false);
    }
    rows_check(&all, KERNELS, "selects");
}

Test(choices, gather_mask_packs_what_a_pattern_picks)
{
    static const uint8_t built_in[] = {0, 0x55, 0xaa, 0x11, 0x22, 0x44, 0x88, 0xff};
    rows all = rows_create(ROW_BYTES);
    for (size_t pattern = 0; pattern < G_N_ELEMENTS(built_in); pattern++) {
        row *data = add_with_choices(&all, "GatherMask", ISA_FLOAT);
        size_t kept = 0, lanes = pattern == 0 ? 70 : 64;
        for (size_t i = 0; i < 2 * lanes; i++) {
            if (pattern == 0 ? bit(choices, i % lanes) : bit(&built_in[pattern], i % 8)) {
                double x = element(data->x, ISA_FLOAT, strided_index(ISA_FLOAT, i / lanes, i % lanes, 1, 9));
                set_element(data->expected, ISA_FLOAT, kept++, x);
            }
        }
        set_element(data->expected, ISA_FLOAT, ROW_BYTES / sizeof(float) - 1, kept);
    }
    rows_check(&all, KERNELS, "patterns");
}
