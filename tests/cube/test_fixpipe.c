// The copies out of L0C, against a conversion worked element by element.
#include "tests/cube/model.h"

#include <math.h>

// CANN's numbers.
enum { NO_QUANT, F322F16, VREQ8 = 8, REQ8, VDEQF16, DEQF16, VSHIFT, SHIFT, F322BF16 = 16, VQF322B8 = 23, QF322B8 };
typedef enum { NZ, ND, SPLIT } layout;

typedef struct {
    isa_type source, target;
    int mode;
    isa_memory memory;
} overload;

static const overload overloads[] = {
    {ISA_FLOAT, ISA_FLOAT, NO_QUANT, ISA_GM},    {ISA_INT32, ISA_INT32, NO_QUANT, ISA_GM},
    {ISA_FLOAT, ISA_HALF, F322F16, ISA_GM},      {ISA_FLOAT, ISA_HALF, F322F16, ISA_L1},
    {ISA_FLOAT, ISA_BFLOAT16, F322BF16, ISA_GM}, {ISA_FLOAT, ISA_BFLOAT16, F322BF16, ISA_L1},
    {ISA_INT32, ISA_HALF, DEQF16, ISA_GM},       {ISA_INT32, ISA_HALF, VDEQF16, ISA_GM},
    {ISA_INT32, ISA_HALF, VDEQF16, ISA_L1},      {ISA_FLOAT, ISA_INT8, QF322B8, ISA_GM},
    {ISA_FLOAT, ISA_UINT8, VQF322B8, ISA_GM},    {ISA_FLOAT, ISA_INT8, VQF322B8, ISA_L1},
    {ISA_INT32, ISA_INT8, REQ8, ISA_GM},         {ISA_INT32, ISA_INT8, VREQ8, ISA_GM},
    {ISA_INT32, ISA_INT8, REQ8, ISA_L1},         {ISA_INT32, ISA_UINT8, VREQ8, ISA_L1},
    {ISA_INT32, ISA_INT16, SHIFT, ISA_GM},       {ISA_INT32, ISA_INT16, VSHIFT, ISA_L1},
};

static uint16_t bfloat16_of(float value)
{
    if (!isfinite(value) || value == 0) {
        return bits_of_float(value) >> 16;
    }
    int exponent;
    frexpf(value, &exponent);
    return bits_of_float((float)ldexp(nearbyint(ldexp(value, 8 - exponent)), exponent - 8)) >> 16;
}

static uint32_t model_element(overload how, uint32_t sum, uint64_t scale, int relu, uint32_t slope, bool saturates)
{
    bool is_negative = how.source == ISA_INT32 ? (int32_t)sum < 0 : float_of(sum) < 0;
    if (relu == 1 && (is_negative || sum == bits_of_float(-0.0F))) {
        sum = 0;
    } else if (relu > 1 && is_negative && (how.mode == NO_QUANT || how.mode == F322F16 || how.mode == F322BF16)) {
        sum = bits_of_float(float_of(sum) * float_of(slope >> 13 << 13));
    } else if (relu > 1 && is_negative) {
        scale = scale >> 32 << 32 | slope;
    }
    float value = float_of(sum);
    if (how.mode == NO_QUANT) {
        return sum;
    }
    if (how.mode == F322F16 || how.mode == F322BF16) {
        float largest = how.mode == F322F16 ? 65504 : float_of(0x7f7f0000);
        value = !saturates ? value : isnan(value) ? 0 : CLAMP(value, -largest, largest);
        return how.mode == F322F16 ? half_of(value) : bfloat16_of(value);
    }
    if (how.source == ISA_INT32) {
        double shifted = floor(ldexp((int32_t)sum, -1 - (int)(scale >> 32 & 15)));
        if (how.target == ISA_INT16) {
            return (uint16_t)(int)CLAMP(shifted, -32768, 32767);
        }
        value = scale >> 36 & 1 ? (float)CLAMP(shifted, -32768, 32767) : (float)(int32_t)sum;
    }
    value *= float_of((uint32_t)scale >> 13 << 13);
    if (how.target == ISA_HALF) {
        return half_of(CLAMP(value, -65504, 65504));
    }
    int offset = (int)(scale >> 37 & 255) - (int)(scale >> 37 & 256);
    int whole = (isnan(value) ? 0 : (int)nearbyintf(CLAMP(value, -256, 255))) + offset;
    return scale >> 46 & 1 ? CLAMP(whole, -128, 127) : CLAMP(whole, 0, 255);
}

static uint64_t random_scale(rig *bench)
{
    float factor = ldexpf((float)g_rand_double_range(bench->random, -1, 1), -pick(bench, 0, 8));
    return bits_of_float(pick(bench, 0, 3) ? factor : 0.5F) | (uint64_t)g_rand_int(bench->random) << 32;
}

static void fill_sums_and_scales(rig *bench, isa_type type)
{
    static const float special[] = {INFINITY, -INFINITY, NAN, -0.0F, 65520, 3.4e38F, 1e-7F, 2049, 257, 5, 7};
    for (size_t i = 0; i < bench->size_bytes[ISA_L0C] / 4; i++) {
        float value = ldexpf((float)g_rand_double_range(bench->random, -1, 1), pick(bench, 0, 20));
        float real = i % 7 ? value : special[i / 7 % G_N_ELEMENTS(special)];
        set_element(bench->memory[ISA_L0C], i, 32, type == ISA_INT32 ? (uint32_t)(int)value : bits_of_float(real));
    }
    for (size_t i = 0; i < bench->size_bytes[ISA_FB] / 8; i++) {
        set_element(bench->memory[ISA_FB], i, 64, random_scale(bench));
    }
    for (size_t i = 26 * 16; i < bench->size_bytes[ISA_FB] / 4; i++) {
        set_element(bench->memory[ISA_FB], i, 32, (uint32_t)random_scale(bench));
    }
}

static uint8_t largest_tag(const uint8_t *tags, int count)
{
    return count == 0 ? 0 : MAX(tags[0], largest_tag(tags + 1, count - 1));
}

static int strip_width(layout shape, int element_bytes)
{
    if (shape == SPLIT) {
        return 8;
    }
    return element_bytes == 1 ? 32 : 16;
}

static int layout_count(overload how)
{
    if (how.memory == ISA_L1) {
        return 1;
    }
    return how.target == ISA_FLOAT ? 3 : 2;
}

static void check(rig *bench, overload how, layout shape)
{
    int size = bits_of(how.target) / 8, width = strip_width(shape, size);
    int m = pick(bench, 1, 40), n = shape == ND ? pick(bench, 1, 70) : MIN(width, 16) * pick(bench, 1, 5);
    int source_stride = m + pick(bench, 0, 15), matrices = shape == ND ? pick(bench, 1, 3) : 1;
    int stride = (shape == ND ? n : m * width * size / 32) + pick(bench, 0, 5), matrix_stride = m * stride + 3;
    int from = 64 * pick(bench, 0, 20), to = pick(bench, 0, 20) * (shape == ND ? 1 : 32), table = pick(bench, 0, 8);
    bool has_slopes = how.target != ISA_INT32 && how.target != ISA_INT16;
    int relu = pick(bench, 0, has_slopes ? 3 : 1), slopes = pick(bench, 26, 27);
    uint32_t leaky_slope = (uint32_t)random_scale(bench);
    bool saturates = pick(bench, 0, 1);
    bool per_column = how.mode == VDEQF16 || how.mode == VQF322B8 || how.mode == VREQ8 || how.mode == VSHIFT;
    uint64_t scale = random_scale(bench);
    bench->registers.ctrl = (uint64_t)!saturates << 48;
    ACCEPT(bench, "asc_set_l0c_copy_params", ISA_VOID, ISA_VOID, shape == ND ? matrices : 7, 20, matrix_stride);
    ACCEPT(bench, "asc_set_l0c_copy_prequant", ISA_VOID, ISA_VOID, scale);
    ACCEPT(bench, "asc_set_l0c2gm_config", ISA_VOID, ISA_VOID, slopes, table, 0);
    ACCEPT(bench, "asc_set_l0c2gm_lrelu_alpha", ISA_FLOAT, ISA_FLOAT, leaky_slope);

    expectation expected = expect(bench, how.memory);
    for (int i = 0; i < matrices * m * n; i++) {
        int matrix = i / n / m, row = i / n % m, column = i % n;
        int source = from + matrix * 20 * 1024 + ((column / 16 * source_stride + row) * 16 + column % 16) * 4;
        int band_width = MIN(width, n - column / width * width);
        int target = shape == ND ? (matrix * matrix_stride + row * stride + column) * size
                                 : column / width * stride * 32 + (row * band_width + column % width) * size;
        int entry = table * 16 + column;
        uint32_t slope = relu == 3 ? element_at(bench->memory[ISA_FB], slopes * 16 + column, 32) : leaky_slope;
        uint32_t value =
            model_element(how, element_at(bench->memory[ISA_L0C], source / 4, 32),
                          per_column ? element_at(bench->memory[ISA_FB], entry, 64) : scale, relu, slope, saturates);
        uint8_t sum_tag = largest_tag(bench->tags[ISA_L0C] + source, 4);
        uint8_t scale_tag = per_column ? largest_tag(bench->tags[ISA_FB] + 8 * entry, 8) : 0;
        uint8_t slope_tag = relu == 3 ? largest_tag(bench->tags[ISA_FB] + 64 * slopes + 4 * column, 4) : 0;
        expect_bytes(&expected, to + target, value, size, MAX(sum_tag, MAX(scale_tag, slope_tag)));
    }
    ACCEPT(bench, how.memory == ISA_GM ? "asc_copy_l0c2gm" : "asc_copy_l0c2l1", how.source, how.target, to, from, n, m,
           stride, source_stride, 0, how.mode, relu, shape == SPLIT, shape == ND);
    assert_as_expected(&expected);
    cr_assert_eq(bench->instruction.work.steps, (uint64_t)matrices * ceil_div(m, 16) * ceil_div(n, 16));
}

Test(fixpipe, converts_in_every_mode_and_layout_at_every_level)
{
    g_autoptr(rig) bench = rig_with_tags(1);
    for (size_t i = 0; i < G_N_ELEMENTS(overloads); i++) {
        overload how = overloads[i];
        fill_sums_and_scales(bench, how.source);
        int layouts = layout_count(how);
        for (isa_simd_level level = 0; level <= isa_best_simd_level(); level++) {
            bench->context.simd = level;
            for (int round = 0; round < 12; round++) {
                check(bench, how, round % layouts);
            }
        }
    }
}

Test(fixpipe, an_atomic_store_adds_the_converted_value)
{
    g_autoptr(rig) bench = rig_create(ISA_AIC, 2);
    bench->registers.atomic = (isa_atomic_mode){.op = ISA_ATOMIC_ADD, .type = ISA_HALF};
    for (int i = 0; i < 256; i++) {
        set_element(bench->memory[ISA_L0C], i, 32, bits_of_float(i));
        set_element(bench->memory[ISA_GM], i, 16, half_of(1000));
    }
    expectation expected = expect(bench, ISA_GM);
    for (int i = 0; i < 5 * 11; i++) {
        int row = i / 11, column = i % 11;
        expect_bytes(&expected, 2 * (row * 13 + column), half_of(1000 + row * 16 + column), 2, 0);
    }
    ACCEPT(bench, "asc_set_l0c_copy_params", ISA_VOID, ISA_VOID, 1, 0, 0);
    ACCEPT(bench, "asc_copy_l0c2gm", ISA_FLOAT, ISA_HALF, 0, 0, 11, 5, 13, 16, 0, F322F16, 0, 0, 1);
    assert_as_expected(&expected);
    ACCEPT(bench, "asc_copy_l0c2l1", ISA_FLOAT, ISA_HALF, 0, 0, 16, 16, 16, 16, 0, F322F16, 0, 0, 0);
    cr_assert_eq(bench->instruction.atomic.op, ISA_ATOMIC_NONE);
}

Test(fixpipe, a_unit_flag_covers_the_fractals_that_mmad_wrote)
{
    g_autoptr(rig) bench = rig_create(ISA_AIC, 3);
    ACCEPT(bench, "asc_set_l0c_copy_params", ISA_VOID, ISA_VOID, 1, 0, 0);
    ACCEPT(bench, "asc_copy_l0c2gm", ISA_FLOAT, ISA_FLOAT, 0, 0, 20, 3, 20, 16, 3, NO_QUANT, 0, 0, 1);
    cr_assert_eq(bench->instruction.unit_flag, 3);
    cr_assert(!bench->footprint.boxes[0].write && bench->footprint.boxes[0].run_bytes == 2 * 1024);
}

Test(fixpipe, keeps_its_rules)
{
    g_autoptr(rig) bench = rig_create(ISA_AIC, 4);
    const char *gm = "asc_copy_l0c2gm", *l1 = "asc_copy_l0c2l1";
    cr_assert(RIG_CALL(bench, gm, ISA_FLOAT, ISA_FLOAT, 0, 0, 16, 16, 16, 16, 0, NO_QUANT, 0, 0, 1));
    assert_complaint(bench, ISA_BAD_RANGE, "asc_set_l0c_copy_params");
    cr_assert_eq(bench->footprint.box_count, 0);
    REFUSE(bench, ISA_BAD_RANGE, "src_nd_stride", "asc_set_l0c_copy_params", ISA_VOID, ISA_VOID, 2, 513, 0);
    ACCEPT(bench, "asc_set_l0c_copy_params", ISA_VOID, ISA_VOID, 1, 513, 0);

    REFUSE(bench, ISA_BAD_RANGE, "F322F16 does", gm, ISA_FLOAT, ISA_HALF, 0, 0, 16, 16, 16, 16, 0, NO_QUANT, 0, 0, 1);
    REFUSE(bench, ISA_BAD_RANGE, "multiple of 16", gm, ISA_FLOAT, ISA_FLOAT, 0, 0, 24, 16, 32, 16, 0, 0, 0, 0, 0);
    REFUSE(bench, ISA_BAD_RANGE, "8192", gm, ISA_FLOAT, ISA_FLOAT, 0, 0, 16, 8193, 16, 16, 0, 0, 0, 0, 1);
    REFUSE(bench, ISA_BAD_RANGE, "channel split", gm, ISA_FLOAT, ISA_FLOAT, 0, 0, 16, 16, 32, 16, 0, 0, 0, 1, 1);
    ACCEPT(bench, gm, ISA_FLOAT, ISA_FLOAT, 0, 0, 24, 16, 16, 16, 3, 0, 0, 1, 0);
    REFUSE(bench, ISA_BAD_RANGE, "L1", l1, ISA_FLOAT, ISA_HALF, 0, 0, 16, 16, 16, 16, 0, F322F16, 0, 0, 1);
    REFUSE(bench, ISA_BAD_OVERLAP, "rows", gm, ISA_FLOAT, ISA_FLOAT, 0, 0, 32, 16, 16, 16, 0, 0, 0, 0, 1);
    REFUSE(bench, ISA_BAD_OVERLAP, "32 bytes", gm, ISA_FLOAT, ISA_FLOAT, 0, 0, 32, 16, 16, 16, 0, 0, 0, 0, 0);
    REFUSE(bench, ISA_BAD_ALIGNMENT, "NZ", gm, ISA_FLOAT, ISA_FLOAT, 4, 0, 16, 16, 32, 16, 0, 0, 0, 0, 0);
    REFUSE(bench, ISA_BAD_RANGE, "SHIFTS322S16 does", gm, ISA_INT32, ISA_INT16, 0, 0, 16, 16, 16, 16, 0, 0, 0, 0, 1);
    REFUSE(bench, ISA_UNSUPPORTED, "int4b_t", l1, ISA_INT32, ISA_VOID, 0, 0, 64, 16, 16, 16, 0, REQ8, 0, 0, 0);
    ACCEPT(bench, "asc_set_l0c2gm_lrelu_alpha", ISA_FLOAT, ISA_FLOAT, bits_of_float(0.1F));
    REFUSE(bench, ISA_UNSUPPORTED, "relu_pre", gm, ISA_INT32, ISA_INT32, 0, 0, 16, 16, 16, 16, 0, 0, 2, 0, 1);
    ACCEPT(bench, "asc_set_l0c_copy_prequant", ISA_VOID, ISA_VOID, bits_of_float(INFINITY));
    REFUSE(bench, ISA_BAD_RANGE, "infinity", gm, ISA_INT32, ISA_HALF, 0, 0, 16, 16, 16, 16, 0, DEQF16, 0, 0, 1);
}

Test(fixpipe, refuses_a_scale_of_a_column_that_is_not_a_normal_number)
{
    g_autoptr(rig) bench = rig_create(ISA_AIC, 5);
    memset(bench->memory[ISA_FB], 0, bench->size_bytes[ISA_FB]);
    ACCEPT(bench, "asc_set_l0c_copy_params", ISA_VOID, ISA_VOID, 1, 0, 0);
    static const float scales[] = {INFINITY, NAN, -1e-39F};
    for (size_t i = 0; i < G_N_ELEMENTS(scales); i++) {
        set_element(bench->memory[ISA_FB], 9, 64, bits_of_float(scales[i]));
        ACCEPT(bench, "asc_copy_l0c2gm", ISA_INT32, ISA_HALF, 0, 0, 9, 16, 16, 16, 0, VDEQF16, 0, 0, 1);
        REFUSE(bench, ISA_BAD_RANGE, "scale", "asc_copy_l0c2gm", ISA_INT32, ISA_HALF, 0, 0, 10, 16, 16, 16, 0, VDEQF16,
               0, 0, 1);
    }
}
