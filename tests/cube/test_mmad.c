// mmad at every SIMD level, against sums worked one product at a time.
#include "tests/cube/model.h"

#include <float.h>
#include <math.h>

typedef enum { FROM_ZERO, FROM_BIAS, FROM_C } start;

typedef struct {
    isa_type type;
    int m, k, n;
    start from;
    bool k_aligned, sparse, long_form;
    int hf32; // 1 for ties to even, 2 for ties to zero
} product;

static int a_element(const product *p, int row, int depth)
{
    int c0 = 256 / bits_of(p->type);
    int pitch = p->k_aligned && p->type == ISA_FLOAT ? 2 * ceil_div(p->k, 16) : ceil_div(p->k, c0);
    return p->m == 1 && !p->sparse ? depth : (row / 16 * pitch + depth / c0) * 16 * c0 + row % 16 * c0 + depth % c0;
}

static int b_element(const product *p, int depth, int column)
{
    int c0 = 256 / bits_of(p->type);
    return (depth / c0 * ceil_div(p->n, 16) + column / 16) * 16 * c0 + column % 16 * c0 + depth % c0;
}

static int c_element(const product *p, int row, int column)
{
    return (column / 16 * ceil_div(p->m, 16) * 16 + row) * 16 + column % 16;
}

// Keeps 12 significant bits.
static float to_hf32(float value, bool ties_to_zero)
{
    int exponent;
    double scaled = ldexp(frexpf(value, &exponent), 12);
    bool tie = fabs(scaled - trunc(scaled)) == 0.5;
    return (float)ldexp(tie && ties_to_zero ? trunc(scaled) : nearbyint(scaled), exponent - 12);
}

static float input(const product *p, const uint8_t *memory, int index)
{
    uint32_t bits = element_at(memory, index, bits_of(p->type));
    switch (p->type) {
    case ISA_INT4:
        return (int)bits - (bits > 7 ? 16 : 0);
    case ISA_INT8:
        return (int8_t)bits;
    case ISA_HALF:
        return float_of_half(bits);
    case ISA_BFLOAT16:
        return float_of(bits << 16);
    default:
        return p->hf32 ? to_hf32(float_of(bits), p->hf32 == 2) : float_of(bits);
    }
}

static uint32_t model_sum(const rig *bench, const product *p, int row, int column)
{
    uint32_t first = p->from == FROM_C      ? element_at(bench->memory[ISA_L0C], c_element(p, row, column), 32)
                     : p->from == FROM_BIAS ? element_at(bench->memory[ISA_BT], column, 32)
                                            : 0;
    float real = float_of(first);
    int64_t whole = (int32_t)first;
    bool integer = bits_of(p->type) <= 8;
    for (int step = 0; step < (p->sparse ? 2 * ceil_div(p->k, 4) : p->k); step++) {
        int at = b_element(p, step, column), depth = step;
        if (p->sparse) {
            depth = step / 2 * 4 + step % 2 + (bench->memory[ISA_L1][(64 << 10) + at / 4] >> at % 4 * 2 & 3);
        }
        float a = depth < p->k ? input(p, bench->memory[ISA_L0A], a_element(p, row, depth)) : 0;
        float b = input(p, bench->memory[ISA_L0B], at);
        real = fmaf(a, b, real);
        whole += integer ? (int)a * (int)b : 0;
    }
    return integer ? (uint32_t)CLAMP(whole, INT32_MIN, INT32_MAX) : isnan(real) ? 0x7fffffff : bits_of_float(real);
}

static bool issue(rig *bench, const product *p)
{
    isa_type sum = bits_of(p->type) <= 8 ? ISA_INT32 : ISA_FLOAT;
    const char *name = p->type == ISA_INT4 ? "asc_mmad_s4" : "asc_mmad";
    bool zero = p->from == FROM_ZERO, bias = zero ? p->m % 2 : p->from == FROM_BIAS;
    if (p->sparse) {
        return RIG_CALL(bench, "asc_mmad_sparse", p->type, sum, 0, 0, 0, p->m, p->k, p->n, 0, bias, zero);
    }
    return p->long_form
               ? RIG_CALL(bench, name, p->type, sum, 0, 0, 0, p->m, p->k, p->n, 0, 0, 0, p->k_aligned, 0, bias, zero)
               : RIG_CALL(bench, name, p->type, sum, 0, 0, 0, p->m, p->k, p->n, 0, p->k_aligned, bias, zero);
}

// The live sums equal the model's, and every level leaves the same bytes in all of L0C.
static void check(rig *bench, const product *p)
{
    size_t size_bytes = bench->size_bytes[ISA_L0C];
    g_autofree uint8_t *before = g_memdup2(bench->memory[ISA_L0C], size_bytes);
    g_autofree uint32_t *sums = g_new(uint32_t, p->m * p->n);
    g_autofree uint8_t *first_result = NULL;
    for (int i = 0; i < p->m * p->n; i++) {
        sums[i] = model_sum(bench, p, i / p->n, i % p->n);
    }
    for (isa_simd_level level = 0; level <= isa_best_simd_level(); level++) {
        memcpy(bench->memory[ISA_L0C], before, size_bytes);
        bench->context.simd = level;
        bench->proves_footprint = level == isa_best_simd_level();
        assert_accepted(bench, issue(bench, p));
        for (int i = 0; i < p->m * p->n; i++) {
            uint32_t sum = element_at(bench->memory[ISA_L0C], c_element(p, i / p->n, i % p->n), 32);
            if (sum != sums[i]) {
                cr_assert_fail("%s %d x %d x %d at level %d: sum (%d, %d) is 0x%08x, not 0x%08x",
                               isa_type_name(p->type), p->m, p->k, p->n, level, i / p->n, i % p->n, sum, sums[i]);
            }
        }
        first_result = first_result ? first_result : g_memdup2(bench->memory[ISA_L0C], size_bytes);
        cr_assert_eq(memcmp(first_result, bench->memory[ISA_L0C], size_bytes), 0);
    }
}

// Noise is mostly huge or NaN as a float, and overflows as a sum.
static void fill_with_modest_numbers(rig *bench, isa_memory memory, isa_type type)
{
    int bits = bits_of(type);
    for (size_t i = 0; i < bench->size_bytes[memory] * 8 / bits && bits > 8; i++) {
        float value = (float)g_rand_double_range(bench->random, -2, 2);
        set_element(bench->memory[memory], i, bits,
                    type == ISA_INT32  ? (uint32_t)(int)(value * 1e6F)
                    : type == ISA_HALF ? half_of(value)
                                       : bits_of_float(value) >> (32 - bits));
    }
}

static rig *rig_for(isa_type type)
{
    rig *bench = rig_create(ISA_AIC, type);
    fill_with_modest_numbers(bench, ISA_L0A, type);
    fill_with_modest_numbers(bench, ISA_L0B, type);
    fill_with_modest_numbers(bench, ISA_L0C, bits_of(type) <= 8 ? ISA_INT32 : ISA_FLOAT);
    fill_with_modest_numbers(bench, ISA_BT, bits_of(type) <= 8 ? ISA_INT32 : ISA_FLOAT);
    return bench;
}

// Every count of rows up to 20, with a k beyond one slice every fourth time.
static product random_product(rig *bench, isa_type type, int round)
{
    product p = {.type = type, .m = round < 20 ? round + 1 : pick(bench, 21, 48), .from = round % 3};
    p.k = pick(bench, 1, round % 4 ? 70 : 300 * 16 / MIN(16, bits_of(type)));
    p.n = pick(bench, 1, round % 4 ? 70 : 35);
    p.k_aligned = pick(bench, 0, 1);
    p.long_form = pick(bench, 0, 1);
    return p;
}

static const isa_type types[] = {ISA_HALF, ISA_BFLOAT16, ISA_FLOAT, ISA_INT8, ISA_INT4};

Test(mmad, adds_products_in_ascending_k)
{
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++) {
        g_autoptr(rig) bench = rig_for(types[i]);
        for (int round = 0; round < 27; round++) {
            product p = random_product(bench, types[i], round);
            check(bench, &p);
        }
        check(bench, &(product){.type = types[i], .m = 32, .k = 64, .n = 48, .from = FROM_C});
        cr_assert_eq(bench->footprint.box_count, 4, "whole fractals need one box for each read and write");
    }
}

Test(mmad, special_values_give_the_same_bits_at_every_level)
{
    for (int i = 0; i < 3; i++) {
        g_autoptr(rig) bench = rig_create(ISA_AIC, 20 + i);
        for (int round = 0; round < 6; round++) {
            check(bench, &(product){.type = types[i], .m = 19, .k = 1 + 3 * round, .n = 37, .from = round % 3});
        }
    }
}

Test(mmad, hf32_rounds_the_inputs_until_fp32_mode_returns)
{
    g_autoptr(rig) bench = rig_for(ISA_FLOAT);
    for (size_t i = 0; i < 4096; i += 3) {
        set_element(bench->memory[ISA_L0A], i, 32, (element_at(bench->memory[ISA_L0A], i, 32) & ~0xfffU) | 0x800);
    }
    for (int round = 0; round < 9; round++) {
        product p = random_product(bench, ISA_FLOAT, 4 * round + round % 2);
        p.hf32 = (round + 1) % 3;
        cr_assert(RIG_CALL0(bench, p.hf32 ? "asc_enable_hf32" : "asc_set_fp32_mode"));
        ACCEPT(bench, "asc_enable_hf32_trans", ISA_VOID, ISA_VOID, p.hf32 == 2);
        check(bench, &p);
        cr_assert_str_eq(bench->instruction.work.rate, p.hf32 ? "mmad_hf32" : "mmad_fp32");
    }
}

Test(mmad, a_sparse_product_picks_two_of_every_four)
{
    g_autoptr(rig) bench = rig_for(ISA_INT8);
    uint8_t *indices = bench->memory[ISA_L1] + (64 << 10);
    for (int i = 0; i < 16 << 10; i++) {
        indices[i] &= ~(indices[i] >> 1 & 0x55); // no index is 3
    }
    ACCEPT(bench, "asc_copy_l12l0b_sparse", ISA_VOID, ISA_VOID, 0, 0, 64 << 10, 0, 5);
    ACCEPT(bench, "asc_copy_l12l0b_sparse", ISA_VOID, ISA_VOID, 5 * 512, 0, 64 << 10, 5, 123);
    cr_assert_eq(memcmp(bench->memory[ISA_L0B], bench->memory[ISA_L1], 64 << 10), 0);
    for (int round = 0; round < 24; round++) {
        product p = random_product(bench, ISA_INT8, round);
        p.sparse = true;
        check(bench, &p);
    }
}

Test(mmad, sums_saturate)
{
    g_autoptr(rig) bench = rig_for(ISA_INT8);
    for (size_t i = 0; i < 1024; i++) {
        set_element(bench->memory[ISA_L0C], i, 32, i % 2 ? INT32_MAX - 1000 : INT32_MIN + 1000);
    }
    check(bench, &(product){.type = ISA_INT8, .m = 17, .k = 33, .n = 20, .from = FROM_C});

    bench->registers.ctrl = 0;
    set_element(bench->memory[ISA_L0A], 0, 32, bits_of_float(1e30F));
    const float b[] = {1e30F, -1e30F, NAN, 1}, wanted[] = {FLT_MAX, -FLT_MAX, 0, 1e30F};
    for (size_t i = 0; i < 4; i++) {
        set_element(bench->memory[ISA_L0B], 8 * i, 32, bits_of_float(b[i]));
    }
    assert_accepted(bench, issue(bench, &(product){.type = ISA_FLOAT, .m = 1, .k = 1, .n = 4}));
    for (size_t i = 0; i < 4; i++) {
        cr_assert_eq(element_at(bench->memory[ISA_L0C], i, 32), bits_of_float(wanted[i]));
    }
}

static void tag_element(rig *bench, isa_memory memory, int index, int bits, uint8_t tag)
{
    memset(bench->tags[memory] + index * bits / 8, tag, MAX(bits / 8, 1));
}

Test(mmad, an_undefined_input_taints_its_row_or_column_and_padding_taints_nothing)
{
    g_autoptr(rig) bench = rig_create(ISA_AIC, 30);
    bench->follows_tags = true;
    bench->proves_footprint = false;
    for (int round = 0; round < 30; round++) {
        product p = random_product(bench, types[round % 5], round);
        int bits = bits_of(p.type), row = pick(bench, 0, p.m - 1), column = pick(bench, 0, p.n - 1);
        memset(bench->tags[ISA_L0A], 99, bench->size_bytes[ISA_L0A]);
        memset(bench->tags[ISA_L0B], 99, bench->size_bytes[ISA_L0B]);
        memset(bench->tags[ISA_L0C], 0, bench->size_bytes[ISA_L0C]);
        for (int i = 0; i < p.k * MAX(p.m, p.n); i++) {
            tag_element(bench, ISA_L0A, a_element(&p, i / p.k % p.m, i % p.k), bits, 0);
            tag_element(bench, ISA_L0B, b_element(&p, i % p.k, i / p.k % p.n), bits, 0);
        }
        tag_element(bench, ISA_L0A, a_element(&p, row, pick(bench, 0, p.k - 1)), bits, 3);
        tag_element(bench, ISA_L0B, b_element(&p, p.k - 1, column), bits, 4);
        tag_element(bench, ISA_BT, 0, 32, 2);
        tag_element(bench, ISA_L0C, 0, 32, 5);
        assert_accepted(bench, issue(bench, &p));
        for (int i = 0, columns = ceil_div(p.n, 16) * 16; i < ceil_div(p.m, 16) * 16 * columns; i++) {
            int r = i / columns, c = i % columns;
            int tag = p.from == FROM_C && i == 0  ? 5
                      : c == column               ? 4
                      : r == row                  ? 3
                      : p.from == FROM_BIAS && !c ? 2
                                                  : 0;
            uint64_t tags = element_at(bench->tags[ISA_L0C], c_element(&p, r, c), 32);
            if (tags != 0x01010101U * (r < p.m && c < p.n ? tag : RIG_OWN_TAG)) {
                cr_assert_fail("round %d: the tags of (%d, %d) are 0x%08x", round, r, c, (unsigned)tags);
            }
        }
        cr_assert_eq(bench->instruction.makes_undefined, p.m % 16 || p.n % 16);
    }
}

Test(mmad, tells_the_clock_and_the_checker_what_they_need)
{
    g_autoptr(rig) bench = rig_create(ISA_AIC, 31);
    bench->proves_footprint = false;
    const isa_instruction *record = &bench->instruction;
    ACCEPT(bench, "asc_mmad", ISA_HALF, ISA_FLOAT, 0, 0, 0, 30, 70, 40, 3, 0, 0, 1);
    cr_assert(record->work.steps == 2 * 5 * 3 && record->work.flops == 2 * 30 * 70 * 40 && record->unit_flag == 3);
    cr_assert_not(record->operands[0].reads);
    ACCEPT(bench, "asc_mmad", ISA_INT8, ISA_INT32, 0, 0, 0, 48, 64, 48, 0, 0, 0, 0);
    cr_assert(record->work.steps == 3 * 2 * 3 && !record->chains_safely && record->operands[0].reads);
    ACCEPT(bench, "asc_mmad_sparse", ISA_INT8, ISA_INT32, 0, 0, 0, 32, 128, 80, 0, 0, 0);
    cr_assert(record->work.steps == 2 * 2 * 5 && record->chains_safely);
    ACCEPT(bench, "asc_mmad", ISA_HALF, ISA_FLOAT, 0, 0, 0, 16, 0, 16, 0, 0, 1, 0);
    cr_assert_eq(bench->footprint.box_count, 0);

    REFUSE(bench, ISA_BAD_RANGE, "reserved", "asc_mmad", ISA_HALF, ISA_FLOAT, 0, 0, 0, 16, 16, 16, 1, 0, 0, 1);
    REFUSE(bench, ISA_BAD_RANGE, "n_dim", "asc_mmad", ISA_HALF, ISA_FLOAT, 0, 0, 0, 16, 4096, 16, 0, 0, 0, 1);
    REFUSE(bench, ISA_BAD_ALIGNMENT, "c_matrix", "asc_mmad", ISA_HALF, ISA_FLOAT, 512, 0, 0, 16, 16, 16, 0, 0, 0, 1);
    REFUSE(bench, ISA_UNSUPPORTED, "is_weight_offset", "asc_mmad", ISA_HALF, ISA_FLOAT, 0, 0, 0, 16, 16, 16, 0, 0, 0, 0,
           1, 0, 1);
}
