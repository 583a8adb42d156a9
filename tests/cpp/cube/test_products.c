// Whole matrix products of small integers, which every type holds exactly, against sums in plain C.
#include "tests/cpp/cube/forms.h"
#include "tests/cpp/support/entries.h"

#include <criterion/criterion.h>
#include <string.h>

static const char file[] = "cube/products.cpp";

enum { MOST_ELEMENTS = 32 * 320, MOST_COLUMNS = 320 };

typedef enum { INT8, HALF, FLOAT, INT32 } element;

typedef struct {
    element input, sum, output;
} type_row;

static const type_row type_rows[] = {
    [HALF_TO_FLOAT] = {HALF, FLOAT, FLOAT},   [HALF_TO_HALF] = {HALF, FLOAT, HALF},
    [FLOAT_TO_FLOAT] = {FLOAT, FLOAT, FLOAT}, [INT8_TO_INT32] = {INT8, INT32, INT32},
    [INT8_TO_HALF] = {INT8, INT32, HALF},     [INT8_TO_INT8] = {INT8, INT32, INT8},
};

typedef union {
    int8_t bytes[MOST_ELEMENTS];
    _Float16 halves[MOST_ELEMENTS];
    float floats[MOST_ELEMENTS];
    int32_t words[MOST_ELEMENTS];
} matrix;

typedef struct {
    product_plan plan;
    product_types types;
    matrix a, b, b_by_rows, bias, result;
    uint64_t scales[MOST_COLUMNS];
} trial;

static void put(matrix *into, element type, int index, int value)
{
    if (type == INT8) {
        into->bytes[index] = (int8_t)value;
    } else if (type == HALF) {
        into->halves[index] = (_Float16)value;
    } else if (type == FLOAT) {
        into->floats[index] = (float)value;
    } else {
        into->words[index] = value;
    }
}

static double get(const matrix *from, element type, int index)
{
    switch (type) {
    case INT8:
        return from->bytes[index];
    case HALF:
        return from->halves[index];
    case FLOAT:
        return from->floats[index];
    default:
        return from->words[index];
    }
}

static int factor_of(int column)
{
    return 2 + column % 3;
}

static element bias_type(const trial *run)
{
    return run->plan.product == WITH_HALF_BIAS ? HALF : type_rows[run->types].sum;
}

static trial *new_trial(product_types types, product_plan plan)
{
    const uint64_t signed_bytes = UINT64_C(1) << 46;
    trial *run = g_new0(trial, 1);
    run->plan = plan;
    run->types = types;
    element input = type_rows[types].input;
    g_autoptr(GRand) random = g_rand_new_with_seed(14);
    for (int i = 0; i < plan.m * plan.k; i++) {
        put(&run->a, input, i, g_rand_int_range(random, -2, 3));
    }
    for (int i = 0; i < plan.k * plan.n; i++) {
        int value = g_rand_int_range(random, -2, 3);
        put(&run->b, input, i, value);
        put(&run->b_by_rows, input, i % plan.n * plan.k + i / plan.n, value);
    }
    for (int column = 0; column < plan.n; column++) {
        put(&run->bias, bias_type(run), column, g_rand_int_range(random, -9, 10));
        float factor = (float)factor_of(column);
        memcpy(&run->scales[column], &factor, sizeof factor);
        run->scales[column] |= signed_bytes;
    }
    return run;
}

static cJSON *launch(trial *run)
{
    return RUN_ENTRY(file, "product", IN(run->a.words), IN(run->b.words), IN(run->b_by_rows.words), IN(run->bias.words),
                     IN(run->scales), OUT(run->result.words), IN_BYTES(&run->plan, sizeof run->plan),
                     SCALAR(run->types));
}

static double expected_sum(const trial *run, int row, int column)
{
    const product_plan *plan = &run->plan;
    element input = type_rows[run->types].input;
    double sum = 0;
    for (int i = 0; i < plan->k; i++) {
        sum += get(&run->a, input, row * plan->k + i) * get(&run->b, input, i * plan->n + column);
    }
    switch (plan->product) {
    case TWICE:
    case TWICE_BY_OLD_FLAG:
        return 2 * sum;
    case WITH_BIAS:
    case WITH_HALF_BIAS:
    case WITH_BIAS_BY_FLAG:
    case ON_TOP_OF_L1:
        return sum + get(&run->bias, bias_type(run), column);
    case ON_ZEROED_A:
        return 0;
    default:
        return sum;
    }
}

static double expected_result(const trial *run, int row, int column)
{
    double value = expected_sum(run, row, column);
    if (run->types == INT8_TO_HALF || run->types == INT8_TO_INT8) {
        value *= factor_of(run->plan.output >= SCALED_TO_ND ? column : 0);
    }
    if (run->types == INT8_TO_INT8) {
        value = CLAMP(value, INT8_MIN, INT8_MAX);
    }
    return run->plan.relu ? MAX(value, 0) : value;
}

static int place_of(const trial *run, int row, int column)
{
    output_form form = run->plan.output;
    if (form != TO_NZ && form != TO_L1 && form != TO_NZ_BY_BURSTS && form != SCALED_TO_NZ) {
        return row * run->plan.n + column;
    }
    int band = run->types == INT8_TO_INT8 ? 32 : 16;
    return (column / band * run->plan.m + row) * band + column % band;
}

static void assert_result(const trial *run)
{
    for (int i = 0; i < run->plan.m * run->plan.n; i++) {
        int row = i / run->plan.n;
        int column = i % run->plan.n;
        double found = get(&run->result, type_rows[run->types].output, place_of(run, row, column));
        if (found != expected_result(run, row, column)) {
            cr_assert_fail("types %d, load %d, product %d, output %d: [%d][%d] is %g, not %g", run->types,
                           run->plan.load, run->plan.product, run->plan.output, row, column, found,
                           expected_result(run, row, column));
        }
    }
}

static void assert_multiplies(product_types types, product_plan plan)
{
    g_autofree trial *run = new_trial(types, plan);
    g_autoptr(cJSON) report = launch(run);
    assert_clean(report);
    assert_result(run);
}

static void assert_draws(product_types types, product_plan plan, const char *text, const char *marker)
{
    g_autofree trial *run = new_trial(types, plan);
    g_autoptr(cJSON) report = launch(run);
    assert_finding(report, "range", text, file, marker);
}

Test(products, every_load_gives_the_same_product)
{
    for (load_form load = BY_FRACTALS; load <= BY_IMG2COL; load++) {
        assert_multiplies(HALF_TO_FLOAT, (product_plan){32, 48, 64, .load = load});
    }
    assert_multiplies(HALF_TO_FLOAT, (product_plan){32, 16, 48, .load = FROM_GM});
    assert_multiplies(FLOAT_TO_FLOAT, (product_plan){32, 48, 16, .load = BY_FRACTALS});
    assert_multiplies(FLOAT_TO_FLOAT, (product_plan){32, 48, 16, .load = BY_IMG2COL});
    assert_multiplies(INT8_TO_INT32, (product_plan){32, 64, 96, .load = BY_FRACTALS});
    assert_multiplies(INT8_TO_INT32, (product_plan){32, 64, 96, .load = BY_TRANSPOSING});
}

Test(products, sums_start_from_zero_a_bias_or_what_c_holds)
{
    for (product_form product = TWICE; product <= WITH_BIAS_BY_FLAG; product++) {
        assert_multiplies(HALF_TO_FLOAT, (product_plan){16, 48, 32, .product = product});
    }
    assert_multiplies(INT8_TO_INT32, (product_plan){16, 32, 48, .product = WITH_BIAS});
    assert_multiplies(HALF_TO_FLOAT, (product_plan){32, 48, 16, .product = ON_TOP_OF_L1});
    assert_multiplies(HALF_TO_FLOAT, (product_plan){32, 48, 16, .product = ON_ZEROED_A});
}

Test(products, hf32_drops_the_low_bits_of_its_inputs)
{
    g_autofree trial *run = new_trial(FLOAT_TO_FLOAT, (product_plan){16, 16, 16, .product = IN_HF32});
    g_autofree matrix *whole = g_memdup2(&run->a, sizeof run->a);
    for (int i = 0; i < 16 * 16; i++) {
        run->a.floats[i] *= 1 + 0x1p-15F;
    }
    g_autoptr(cJSON) report = launch(run);
    assert_clean(report);
    run->a = *whole;
    assert_result(run);
}

Test(products, every_way_out_gives_the_same_result)
{
    for (output_form output = TO_ND; output <= TO_NZ_BY_BURSTS; output++) {
        if (output != TO_L1) {
            assert_multiplies(HALF_TO_FLOAT, (product_plan){32, 16, 48, .output = output});
        }
        assert_multiplies(HALF_TO_HALF, (product_plan){32, 16, 48, .output = output, .relu = true});
        assert_multiplies(INT8_TO_HALF, (product_plan){32, 32, 48, .output = output});
    }
    assert_multiplies(INT8_TO_INT8, (product_plan){32, 32, 64, .output = TO_L1});
}

// The fixpipe's buffer holds 256 scales.
Test(products, each_column_has_its_scale_however_many_there_are)
{
    for (product_types types = INT8_TO_HALF; types <= INT8_TO_INT8; types++) {
        for (output_form output = SCALED_TO_ND; output <= SCALED_BY_COPY; output++) {
            assert_multiplies(types, (product_plan){16, 32, 64, .output = output});
        }
        assert_multiplies(types, (product_plan){16, 32, 320, .output = SCALED_TO_ND});
        assert_multiplies(types, (product_plan){16, 32, 320, .output = SCALED_TO_NZ});
    }
}

Test(products, what_the_chip_lacks_is_named)
{
    assert_draws(FLOAT_TO_FLOAT, (product_plan){16, 16, 16, .load = BY_FLAG}, "ifTranspose does not take 32-bit",
                 "by its flag");
    assert_draws(INT8_TO_INT32, (product_plan){16, 32, 32, .load = BY_IMG2COL}, "to B2 does not take 8-bit",
                 "unfolds B");
    assert_draws(HALF_TO_FLOAT, (product_plan){16, 16, 16, .product = SWAPPED}, "fm is a tensor in B2",
                 "has them swapped");
    assert_draws(HALF_TO_FLOAT, (product_plan){16, 16, 16, .product = WITH_BIAS_UNUSED}, "the bias is not added",
                 "has a bias");
    assert_draws(HALF_TO_FLOAT, (product_plan){16, 16, 16, .output = TO_L1}, "neither can stay", "goes to L1");
    assert_draws(HALF_TO_FLOAT, (product_plan){16, 16, 16, .output = TO_UB}, "no path from CO1 to VECIN", "goes to UB");
    assert_draws(HALF_TO_HALF, (product_plan){16, 16, 16, .output = SCALED_TO_ND}, "copies nothing", "has scales");
}

static void fill_at_random(void *bytes, size_t size_bytes, uint32_t seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    for (size_t i = 0; i < size_bytes; i++) {
        ((uint8_t *)bytes)[i] = g_rand_int(random);
    }
}

static int nibble(const uint8_t *row, int index)
{
    int bits = row[index / 2] >> (index % 2 * 4) & 15;
    return bits < 8 ? bits : bits - 16;
}

Test(products, int4_is_transposed_and_multiplied)
{
    uint8_t a[16][32], b[64][32];
    int32_t result[16][64] = {0}, expected[16][64] = {0};
    fill_at_random(a, sizeof a, 1);
    fill_at_random(b, sizeof b, 2);
    for (int i = 0; i < 16 * 64; i++) {
        for (int k = 0; k < 64; k++) {
            expected[i / 64][i % 64] += nibble(a[i / 64], k) * nibble(b[k], i % 64);
        }
    }
    g_autoptr(cJSON) report = RUN_ENTRY(file, "packed_product", IN(a), IN(b), IN(a), OUT(result), SCALAR(false));
    assert_clean(report);
    cr_assert_arr_eq(result, expected, sizeof expected);
}

// Two of every four elements are kept. The first index counts from the first of the four, the second from the second.
Test(products, a_sparse_matrix_is_spread_by_its_indices)
{
    int8_t a[16][64], kept[16][32];
    uint8_t indices[16][8] = {0};
    int32_t result[16][16] = {0}, expected[16][16] = {0};
    fill_at_random(a, sizeof a, 1);
    fill_at_random(kept, sizeof kept, 2);
    for (int column = 0; column < 16; column++) {
        for (int i = 0; i < 32; i++) {
            int first = (column + i / 2) % 3;
            int index = i % 2 ? MAX(first, column % 3) : first;
            indices[column][i / 4] |= index << (i % 4 * 2);
            for (int row = 0; row < 16; row++) {
                expected[row][column] += a[row][i / 2 * 4 + i % 2 + index] * kept[column][i];
            }
        }
    }
    g_autoptr(cJSON) report =
        RUN_ENTRY(file, "packed_product", IN(a), IN(kept), IN(indices), OUT(result), SCALAR(true));
    assert_clean(report);
    cr_assert_arr_eq(result, expected, sizeof expected);
}
