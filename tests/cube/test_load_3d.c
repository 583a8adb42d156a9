// The 3D load, against an im2col worked element by element.
#include "tests/cube/model.h"

typedef struct {
    isa_type type;
    bool into_l0b, transpose, right_map;
    int height, width, channels;
    int left, right, top, bottom;
    int filter_h, filter_w, stride_h, stride_w, dilation_h, dilation_w;
    int m_start, m, k_start, k;
    int repeats, repeat_stride;
    bool repeats_across;
    int from, boundary;
} load;

static load plain_load(isa_type type, int rows, int columns)
{
    load matrix = {
        .type = type, .height = 1, .width = rows, .channels = columns, .m = rows, .k = columns, .repeats = 1};
    matrix.filter_h = matrix.filter_w = matrix.stride_h = matrix.stride_w = matrix.dilation_h = matrix.dilation_w = 1;
    return matrix;
}

static int output_width(const load *l)
{
    return (l->width + l->left + l->right - (l->filter_w - 1) * l->dilation_w - 1) / l->stride_w + 1;
}

static int matrix_rows(const load *l)
{
    return output_width(l) *
           ((l->height + l->top + l->bottom - (l->filter_h - 1) * l->dilation_h - 1) / l->stride_h + 1);
}

static int matrix_columns(const load *l)
{
    return l->channels * l->filter_h * l->filter_w;
}

// The element of the feature map at a place in the matrix, or -1 in the padding.
static int source_element(const load *l, int row, int column)
{
    int c0 = 256 / bits_of(l->type), taps = l->filter_h * l->filter_w;
    int plane = column / (taps * c0), depth = MIN(c0, l->channels - plane * c0);
    int tap = column % (taps * c0) / depth, channel = column % (taps * c0) % depth;
    int y = row / output_width(l) * l->stride_h - l->top + tap / l->filter_w * l->dilation_h;
    int x = row % output_width(l) * l->stride_w - l->left + tap % l->filter_w * l->dilation_w;
    if (y < 0 || y >= l->height || x < 0 || x >= l->width) {
        return -1;
    }
    return plane * l->height * l->width * c0 + (y * l->width + x) * depth + channel;
}

// Zz of the window; or Zn of it with its rows as k; or Zz of its transpose, with k padded to 16.
static int target_element(const load *l, int row, int column, int rows, int columns)
{
    int c0 = 256 / bits_of(l->type);
    if (l->into_l0b) {
        return (row / c0 * ceil_div(columns, 16) + column / 16) * 16 * c0 + column % 16 * c0 + row % c0;
    }
    if (l->transpose) {
        return (column / 16 * (ceil_div(rows, 16) * 16 / c0) + row / c0) * 16 * c0 + column % 16 * c0 + row % c0;
    }
    return (row / 16 * ceil_div(columns, c0) + column / c0) * 16 * c0 + row % 16 * c0 + column % c0;
}

static bool issue(rig *bench, const load *l)
{
    uint64_t map =
        l->width | l->height << 16 | (uint64_t)(l->left | l->right << 8 | l->top << 16 | l->bottom << 24) << 32;
    ACCEPT(bench, l->right_map ? "asc_set_l13d_fmatrix_b" : "asc_set_l13d_fmatrix", ISA_VOID, ISA_VOID, map);
    ACCEPT(bench, "asc_set_l13d_size", ISA_VOID, ISA_VOID, l->boundary);
    if (l->repeats != 1 || bench->registers.cube.has_load_repeat) {
        ACCEPT(bench, "asc_set_l13d_rpt", ISA_VOID, ISA_VOID,
               l->repeat_stride | l->repeats << 16 | l->repeats_across << 24);
    }
    return RIG_CALL(bench, l->into_l0b ? "asc_copy_l12l0b" : "asc_copy_l12l0a", l->type, l->type, 0, l->from, l->k,
                    l->m, l->k_start, l->m_start, l->stride_w, l->stride_h, l->filter_w % 256, l->filter_h % 256,
                    l->dilation_w, l->dilation_h, l->filter_w / 256, l->filter_h / 256, l->transpose, l->right_map,
                    l->channels);
}

// int4 goes a byte at a time. What a fractal holds beyond the window is undefined, and we write zeros there.
static void check(rig *bench, const load *l)
{
    int bits = bits_of(l->type), c0 = 256 / bits, size = MAX(bits / 8, 1), step = bits == 4 ? 2 : 1;
    uint32_t padding = bits <= 8 ? 0x3c : 0x1234;
    ACCEPT(bench, "asc_set_l13d_padding", bits <= 8 ? ISA_UINT64 : ISA_UINT16, bits <= 8 ? ISA_UINT64 : ISA_UINT16,
           padding);
    int repeat_rows = ceil_div(l->m, 16) * 16, repeat_columns = ceil_div(l->k, c0) * c0;
    int rows = l->repeats_across ? l->m : (l->repeats - 1) * repeat_rows + l->m;
    int columns = repeat_columns * (l->repeats_across ? l->repeats : 1);
    int row_unit = l->into_l0b || l->transpose ? c0 : 16;
    expectation expected = expect(bench, l->into_l0b ? ISA_L0B : ISA_L0A);
    for (int i = 0; i < ceil_div(rows, row_unit) * row_unit * columns; i += step) {
        int r = i / columns, c = i % columns;
        int row = l->m_start + r / repeat_rows * l->repeat_stride * 16 + r % repeat_rows;
        int column = l->k_start + c / repeat_columns * l->repeat_stride * c0 + c % repeat_columns;
        int to = target_element(l, r, c, rows, columns) * bits / 8;
        if (r % repeat_rows >= l->m || c % repeat_columns >= l->k || row >= matrix_rows(l) ||
            column >= matrix_columns(l)) {
            expect_bytes(&expected, to, 0, size, RIG_OWN_TAG);
        } else if (source_element(l, row, column) < 0) {
            expect_bytes(&expected, to, padding, size, 0);
        } else {
            int from = l->from + source_element(l, row, column) * bits / 8;
            expect_copied(&expected, to, ISA_L1, l->boundary && from >= l->boundary ? from - l->boundary : from, size);
        }
    }
    cr_assert(issue(bench, l), "%s", bench->message);
    assert_as_expected(&expected);
}

static void pick_target_and_window(rig *bench, load *l)
{
    int c0 = 256 / bits_of(l->type);
    l->into_l0b = c0 <= 16 && pick(bench, 0, 1);
    l->transpose = c0 <= 16 && pick(bench, 0, 1);
    l->right_map = pick(bench, 0, 1);
    l->from = 32 * pick(bench, 0, 40);
    l->m_start = pick(bench, 0, matrix_rows(l) - 1);
    l->m = pick(bench, 1, MIN(70, matrix_rows(l) - l->m_start + 15));
    l->k_start = c0 * pick(bench, 0, (matrix_columns(l) - 1) / c0);
    l->k = 2 * pick(bench, 1, MIN(5, ceil_div(matrix_columns(l) - l->k_start, c0)) * c0 / 2);
}

static const isa_type types[] = {ISA_INT4,     ISA_INT8,  ISA_UINT8,  ISA_HALF,
                                 ISA_BFLOAT16, ISA_INT32, ISA_UINT32, ISA_FLOAT};

Test(load_3d, moves_a_window_of_a_plain_matrix)
{
    g_autoptr(rig) bench = rig_with_tags(1);
    for (int round = 0; round < 160; round++) {
        isa_type type = types[round % 8];
        load l = plain_load(type, pick(bench, 1, 90), pick(bench, 1, 7) * 256 / bits_of(type));
        pick_target_and_window(bench, &l);
        check(bench, &l);
        cr_assert_str_eq(bench->instruction.work.rate, l.into_l0b ? "load_l0b" : "load_l0a");
    }
}

Test(load_3d, unrolls_a_convolution)
{
    g_autoptr(rig) bench = rig_with_tags(2);
    for (int round = 0; round < 240; round++) {
        isa_type type = types[round % 8];
        int c0 = 256 / bits_of(type);
        int tail = (c0 / 2) >> pick(bench, 0, 3);
        load l = plain_load(type, pick(bench, 5, 12), c0 * pick(bench, 0, 2) + (tail >= MAX(4, c0 / 8) ? tail : c0));
        l.height = pick(bench, 5, 12);
        int *small[] = {&l.left, &l.right, &l.top, &l.bottom, &l.filter_h, &l.filter_w, &l.stride_h, &l.stride_w};
        for (size_t i = 0; i < G_N_ELEMENTS(small) && round % 10; i++) {
            *small[i] += pick(bench, 0, 2);
        }
        l.dilation_h = pick(bench, 1, 2);
        l.dilation_w = pick(bench, 1, 2);
        pick_target_and_window(bench, &l);
        l.boundary = round % 5 ? 0 : 2048;
        check(bench, &l);
    }
}

Test(load_3d, a_filter_can_be_wider_than_255)
{
    g_autoptr(rig) bench = rig_with_tags(3);
    load l = plain_load(ISA_HALF, 280, 16);
    l.filter_w = 258;
    l.m = 23;
    l.k_start = 256 * 16;
    l.k = 32;
    check(bench, &l);
}

Test(load_3d, repeats_form_one_matrix)
{
    g_autoptr(rig) bench = rig_with_tags(4);
    for (int round = 0; round < 48; round++) {
        isa_type type = round % 2 ? ISA_HALF : ISA_FLOAT;
        int c0 = 256 / bits_of(type);
        load l = plain_load(type, 208, 13 * c0);
        l.into_l0b = round % 3 == 1;
        l.transpose = round % 3 == 2;
        l.m = 8 * pick(bench, 1, 4);
        l.k = c0 * pick(bench, 1, 3);
        l.repeats = pick(bench, 2, 4);
        l.repeat_stride = pick(bench, 0, 3);
        l.repeats_across = pick(bench, 0, 1);
        check(bench, &l);
    }
}

Test(load_3d, costs_follow_the_vendors_table)
{
    static const struct {
        int stride, rows, into_l0b;
        uint64_t cycles_per_fractal;
    } cases[] = {{1, 128, 0, 2 + 2},    {1, 128, 1, 2 + 4}, {2, 32, 0, 4},
                 {4, 48, 1, 8 + 2 + 3}, {3, 16, 0, 16},     {8, 32, 1, 18}};
    g_autoptr(rig) bench = rig_create(ISA_AIC, 5);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        load l = plain_load(ISA_HALF, 64, 16);
        l.height = 64;
        l.stride_w = cases[i].stride;
        l.m = cases[i].rows;
        l.into_l0b = cases[i].into_l0b;
        assert_accepted(bench, issue(bench, &l));
        cr_assert_str_eq(bench->instruction.work.rate, "load_3d");
        cr_assert_eq(bench->instruction.work.steps, l.m / 16 * cases[i].cycles_per_fractal, "case %zu", i);
    }
}

static void assert_draws(rig *bench, load l, bool accepted, isa_problem problem, const char *words)
{
    cr_assert_eq(issue(bench, &l), accepted, "%s", words);
    assert_complaint(bench, problem, words);
}

Test(load_3d, keeps_its_rules)
{
    g_autoptr(rig) bench = rig_create(ISA_AIC, 6);
    const load good = plain_load(ISA_HALF, 32, 32);
    assert_accepted(bench, issue(bench, &good));
    cr_assert_eq(bench->footprint.box_count, 2);
    cr_assert_not(bench->instruction.makes_undefined);

    load l = plain_load(ISA_INT8, 32, 32);
    l.transpose = true;
    assert_draws(bench, l, false, ISA_BAD_RANGE, "cannot transpose");
    l = good, l.k_start = 8;
    assert_draws(bench, l, false, ISA_BAD_ALIGNMENT, "k_start_pt");
    l = good, l.channels = 35;
    assert_draws(bench, l, false, ISA_BAD_RANGE, "channel_size is 35");
    l = good, l.m_start = 16;
    assert_draws(bench, l, false, ISA_BAD_RANGE, "ends at row 48");
    l = good, l.filter_h = 2;
    assert_draws(bench, l, false, ISA_BAD_RANGE, "filter reaches");
    l = good, l.from = l.boundary = 1024;
    assert_draws(bench, l, false, ISA_BAD_RANGE, "boundary");
    l = good, l.m = 20;
    assert_draws(bench, l, true, ISA_BAD_RANGE, "whole fractals");
    cr_assert(bench->instruction.makes_undefined);
    l = good, l.left = 1;
    assert_draws(bench, l, true, ISA_BAD_RANGE, "takes l1_height");
    l = good, l.repeats = 0;
    assert_accepted(bench, issue(bench, &l));
    cr_assert_eq(bench->footprint.box_count, 0);
    REFUSE(bench, ISA_BAD_RANGE, "1024", "asc_set_l13d_size", ISA_VOID, ISA_VOID, 512);
}
