// The calls that know of rows. Their inputs are small whole numbers, so every result is exact.
#include "tests/cpp/math/stage.h"

#include <criterion/criterion.h>
#include <math.h>

static void assert_result(const stage *operands, struct order asked, isa_type type, size_t index, double expected)
{
    double actual = element(operands->z, type, index);
    if (actual != expected) {
        cr_assert_fail("call %u on %u x %u, is_half %u: element %zu is %g, not %g", asked.call, asked.rows,
                       asked.columns, asked.is_half, index, actual, expected);
    }
}

static bool mask_keeps(const stage *operands, struct order asked, size_t line, size_t column)
{
    size_t index = line * asked.other + column;
    switch (asked.call) {
    case SELECT_BYTES:
        return operands->y[index] == 0;
    case SELECT_WORDS:
        return element(operands->y, ISA_INT32, index) != 0;
    default:
        if (asked.other >= asked.columns) {
            return operands->y[index] != 0;
        }
        return operands->y[line * asked.other + column / 8] >> column % 8 & 1;
    }
}

static double sum_before(const stage *operands, isa_type type, size_t index, size_t terms, size_t step)
{
    double sum = 0;
    for (size_t i = 0; i < terms; i++) {
        sum += element(operands->x, type, index - i * step);
    }
    return sum;
}

static double real_model(const stage *operands, struct order asked, isa_type type, size_t index)
{
    size_t line = index / asked.columns, column = index % asked.columns;
    double x = element(operands->x, type, index);
    switch (asked.call) {
    case QUANT:
        return rint(x * 2.5 - 3);
    case QUANT_CHANNELS:
        x = x * element(operands->y, type, column) + element(operands->y, type, asked.columns + column);
        return CLAMP(x, -128, 127);
    case SELECT_BYTES:
    case SELECT_WORDS:
        return mask_keeps(operands, asked, line, column) ? x : -1;
    case DROP_OUT:
        return mask_keeps(operands, asked, line, column) ? x / 0.25 : 0;
    case SUM_ALONG:
        return sum_before(operands, type, index, column + 1, 1);
    case ARANGE:
        return -7 + 0.5 * (double)index;
    default:
        return sum_before(operands, type, index, line + 1, asked.columns);
    }
}

static void check_reals(struct order asked)
{
    isa_type type = asked.is_half ? ISA_HALF : ISA_FLOAT;
    bool quantises = asked.call == QUANT || asked.call == QUANT_CHANNELS;
    g_autofree stage *operands = g_new0(stage, 1);
    fill_whole(operands->x, type, -20, 20);
    if (quantises) {
        fill_whole(operands->y, type, -9, 9);
    } else if (asked.call == SELECT_WORDS) {
        fill_whole(operands->y, ISA_INT32, -1, 1);
    } else {
        fill_whole(operands->y, ISA_UINT8, 0, asked.other < asked.columns ? 255 : 2);
    }
    stage_run_clean(operands, asked);
    size_t count = (size_t)asked.rows * asked.columns;
    for (size_t i = 0; i < count; i++) {
        assert_result(operands, asked, quantises ? ISA_INT8 : type, i, real_model(operands, asked, type, i));
    }
    for (size_t i = count; asked.call >= SUM_DOWN && asked.call <= SUM_ALONG && i < count + asked.columns; i++) {
        assert_result(operands, asked, type, i, real_model(operands, asked, type, i - asked.columns));
    }
}

// Each is run with the least space that a card accepts, and with plenty.
static void check_orders(void (*check)(struct order), const struct order *orders, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        struct order asked = orders[i];
        check(asked);
        asked.space_bytes = 100000;
        check(asked);
    }
}

Test(shapes, quantise_filter_and_sum)
{
    for (uint32_t is_half = 0; is_half < 2; is_half++) {
        const struct order orders[] = {
            {QUANT, is_half, 512, 1, 3001, 0},
            {QUANT_CHANNELS, is_half, 512, 40, 96, 0},
            {QUANT_CHANNELS, is_half, 512, 3, 1056, 0},
            {SELECT_BYTES, is_half, 2560, 16, 64, 64},
            {SELECT_BYTES, is_half, 2240, 18, 48, 64},
            {SELECT_WORDS, is_half, 1024, 5, is_half ? 16 : 24, 32},
            {DROP_OUT, is_half, 512, 7, 160, 160},
            {DROP_OUT, is_half, 512, 7, 176, 192},
            {DROP_OUT, is_half, 512, 7, 160, 20},
            {DROP_OUT, is_half, 512, 7, 160, 32},
            {SUM_DOWN, is_half, is_half * 37 * 48 * 4, 37, 48, 0},
            {SUM_DOWN_SKLANSKY, is_half, is_half * 37 * 48 * 4, 37, 48, 0},
            {SUM_ALONG, is_half, 48 * (is_half ? 96 : 128), 37, 48, 0},
            {SUM_ALONG, is_half, is_half ? 16 * 96 : 8 * 128, 1, is_half ? 16 : 8, 0},
            {ARANGE, is_half, 0, 1, 1001, 0},
            {ARANGE, is_half, 0, 1, 3, 0},
        };
        check_orders(check_reals, orders, G_N_ELEMENTS(orders));
    }
}

static void check_dequantised(struct order asked)
{
    isa_type type = ISA_FLOAT, scale_type = ISA_FLOAT;
    size_t scale_step = 1;
    if (asked.call == DEQUANT_HALF) {
        type = ISA_HALF;
        scale_step = 2;
    } else if (asked.call == DEQUANT_BFLOAT16) {
        type = scale_type = ISA_BFLOAT16;
    }
    g_autofree stage *operands = g_new0(stage, 1);
    fill_whole(operands->x, ISA_INT32, -30, 30);
    fill_whole(operands->y, scale_type, -8, 8);
    stage_run_clean(operands, asked);
    size_t per_block = 256 / isa_type_bits(type), pitch = (asked.columns + per_block - 1) / per_block * per_block;
    for (size_t i = 0; i < (size_t)asked.rows * asked.columns; i++) {
        size_t line = i / asked.columns, column = i % asked.columns;
        double scale = element(operands->y, scale_type, column % asked.other * scale_step);
        if (column < asked.other || asked.rows == 1) {
            assert_result(operands, asked, type, line * pitch + column,
                          element(operands->x, ISA_INT32, i) * (asked.call == DEQUANT_SCALAR ? 0.5 : scale));
        }
    }
}

Test(shapes, dequantise)
{
    const struct order orders[] = {
        {DEQUANT_HALF, false, 864, 20, 72, 70},    {DEQUANT_HALF, false, 1312, 1, 128, 32},
        {DEQUANT_BFLOAT16, false, 352, 300, 8, 5}, {DEQUANT_BFLOAT16, false, 4384, 3, 512, 512},
        {DEQUANT_SCALAR, false, 480, 9, 24, 19},   {DEQUANT_OLD, false, 0, 1, 150, 64},
    };
    check_orders(check_dequantised, orders, G_N_ELEMENTS(orders));
}

static void check_antiquantised(struct order asked)
{
    isa_type type = asked.is_half ? ISA_HALF : ISA_BFLOAT16;
    g_autofree stage *operands = g_new0(stage, 1);
    fill_whole(operands->x, ISA_INT8, -40, 40);
    fill_whole(operands->y, type, -5, 5);
    stage_run_clean(operands, asked);
    for (size_t i = 0; i < (size_t)asked.rows * asked.columns; i++) {
        if (asked.call == ANTIQUANT_INT4) {
            int nibble = operands->x[i / 2] >> i % 2 * 4 & 15;
            assert_result(operands, asked, type, i, 3 * ((nibble ^ 8) - 8 + 2));
            continue;
        }
        size_t line = i / asked.columns, column = i % asked.columns;
        size_t parameter = line / (asked.rows / asked.other) * asked.columns + column;
        if (asked.call == ANTIQUANT_TRANSPOSED) {
            parameter = line * asked.other + column / (asked.columns / asked.other);
        }
        double offset = element(operands->y, type, OPERAND_BYTES / 4 + parameter);
        assert_result(operands, asked, type, i,
                      element(operands->y, type, parameter) * (element(operands->x, ISA_INT8, i) + offset));
    }
}

Test(shapes, antiquantise)
{
    for (uint32_t is_half = 0; is_half < 2; is_half++) {
        const struct order orders[] = {
            {ANTIQUANT, is_half, !is_half * 4 * (2 * 2 * 160 + 64 * 12), 12, 160, 2},
            {ANTIQUANT_TRANSPOSED, is_half, !is_half * 320 * 140, 70, 64, 2},
            {ANTIQUANT_TRANSPOSED, is_half, !is_half * 320 * 2, 2, 1024, 1},
            {ANTIQUANT_INT4, is_half, !is_half * 1024, 10, 192, 0},
        };
        check_orders(check_antiquantised, orders, G_N_ELEMENTS(orders));
    }
}
