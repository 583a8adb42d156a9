#include "tests/cpp/vector/rows.h"

#include <criterion/criterion.h>
#include <math.h>

#define KERNELS "vector/elementwise.cpp"
#define SCALE 0.5

typedef enum {
    ADD,
    SUB,
    MUL,
    DIV,
    LARGER,
    SMALLER,
    AND,
    OR,
    ADD_RELU,
    SUB_RELU,
    MUL_CAST_UNSIGNED,
    MUL_ADD_DST,
    FUSED_MUL_ADD,
    MUL_ADD_RELU,
    ADD_DEQ_RELU,
    MAGNITUDE,
    RELU,
    EXP,
    NOT,
    RECIPROCAL,
    LN,
    SQRT,
    RSQRT,
    CAST_DEQUANT,
    ADDS,
    MULS,
    MAXS,
    MINS,
    LEAKY_RELU,
    SHIFT_LEFT,
    SHIFT_RIGHT,
    AXPY,
    SAME
} formula;

static double apply(formula which, double x, double y, double z)
{
    switch (which) {
    case ADD:
        return x + y;
    case SUB:
        return x - y;
    case MUL:
        return x * y;
    case DIV:
        return x / y;
    case LARGER:
        return fmax(x, y);
    case SMALLER:
        return fmin(x, y);
    case AND:
        return (int)x & (int)y;
    case OR:
        return (int)x | (int)y;
    case ADD_RELU:
        return fmax(x + y, 0);
    case SUB_RELU:
        return fmax(x - y, 0);
    case MUL_CAST_UNSIGNED:
        return fmax(x * y, 0);
    case MUL_ADD_DST:
        return x * y + z;
    case FUSED_MUL_ADD:
        return x * z + y;
    case MUL_ADD_RELU:
        return fmax(x * z + y, 0);
    case ADD_DEQ_RELU:
        return fmax((x + y) * SCALE, 0);
    case MAGNITUDE:
        return fabs(x);
    case RELU:
        return fmax(x, 0);
    case EXP:
        return exp(x);
    case NOT:
        return ~(int)x;
    case RECIPROCAL:
        return 1 / x;
    case LN:
        return log(x);
    case SQRT:
        return sqrt(x);
    case RSQRT:
        return 1 / sqrt(x);
    case CAST_DEQUANT:
        return x * SCALE;
    case ADDS:
        return x + 2;
    case MULS:
        return x * 2;
    case MAXS:
        return fmax(x, 2);
    case MINS:
        return fmin(x, 2);
    case LEAKY_RELU:
        return x < 0 ? x * 2 : x;
    case SHIFT_LEFT:
        return x * 4;
    case SHIFT_RIGHT:
        return floor(x / 4);
    case AXPY:
        return x * 2 + z;
    default:
        return x;
    }
}

typedef struct {
    const char *name;
    formula formula;
    isa_type source, target;
    double tolerance;
    bool is_positive; // it takes no negative x
} call;

static const call calls[] = {
    {"Add", ADD, .source = ISA_FLOAT, .target = ISA_FLOAT},
    {"Sub", SUB, .source = ISA_HALF, .target = ISA_HALF},
    {"Mul", MUL, .source = ISA_INT32, .target = ISA_INT32},
    {"Div", DIV, .source = ISA_FLOAT, .target = ISA_FLOAT, .tolerance = 1e-6},
    {"Max", LARGER, .source = ISA_INT16, .target = ISA_INT16},
    {"Min", SMALLER, .source = ISA_HALF, .target = ISA_HALF},
    {"And", AND, .source = ISA_UINT16, .target = ISA_UINT16, .is_positive = true},
    {"Or", OR, .source = ISA_INT16, .target = ISA_INT16},
    {"AddRelu", ADD_RELU, .source = ISA_INT16, .target = ISA_INT16},
    {"SubRelu", SUB_RELU, .source = ISA_FLOAT, .target = ISA_FLOAT},
    {"AddReluCast", ADD_RELU, .source = ISA_FLOAT, .target = ISA_HALF},
    {"SubReluCast", SUB_RELU, .source = ISA_HALF, .target = ISA_INT8},
    {"MulCast", MUL, .source = ISA_HALF, .target = ISA_INT8},
    {"MulCast", MUL_CAST_UNSIGNED, .source = ISA_HALF, .target = ISA_UINT8},
    {"MulAddDst", MUL_ADD_DST, .source = ISA_HALF, .target = ISA_FLOAT},
    {"FusedMulAdd", FUSED_MUL_ADD, .source = ISA_FLOAT, .target = ISA_FLOAT},
    {"MulAddRelu", MUL_ADD_RELU, .source = ISA_HALF, .target = ISA_HALF},
    {"FusedMulAddRelu", MUL_ADD_RELU, .source = ISA_FLOAT, .target = ISA_FLOAT},
    {"AddDeqRelu", ADD_DEQ_RELU, .source = ISA_INT32, .target = ISA_HALF},
    {"Abs", MAGNITUDE, .source = ISA_HALF, .target = ISA_HALF},
    {"Relu", RELU, .source = ISA_INT32, .target = ISA_INT32},
    {"Exp", EXP, .source = ISA_FLOAT, .target = ISA_FLOAT, .tolerance = 1e-6},
    {"Not", NOT, .source = ISA_INT16, .target = ISA_INT16},
    {"Reciprocal", RECIPROCAL, .source = ISA_FLOAT, .target = ISA_FLOAT, .tolerance = 0x1p-8},
    {"Ln", LN, .source = ISA_FLOAT, .target = ISA_FLOAT, .tolerance = 1e-6, .is_positive = true},
    {"Sqrt", SQRT, .source = ISA_HALF, .target = ISA_HALF, .tolerance = 0x1p-10, .is_positive = true},
    {"Rsqrt", RSQRT, .source = ISA_FLOAT, .target = ISA_FLOAT, .tolerance = 0x1p-8, .is_positive = true},
    {"CastDequant", CAST_DEQUANT, .source = ISA_INT32, .target = ISA_HALF},
    {"CastDeq", CAST_DEQUANT, .source = ISA_INT32, .target = ISA_HALF},
    {"Adds", ADDS, .source = ISA_HALF, .target = ISA_HALF},
    {"Muls", MULS, .source = ISA_FLOAT, .target = ISA_FLOAT},
    {"Maxs", MAXS, .source = ISA_INT32, .target = ISA_INT32},
    {"Mins", MINS, .source = ISA_INT16, .target = ISA_INT16},
    {"LeakyRelu", LEAKY_RELU, .source = ISA_FLOAT, .target = ISA_FLOAT},
    {"ShiftLeft", SHIFT_LEFT, .source = ISA_UINT32, .target = ISA_UINT32, .is_positive = true},
    {"ShiftRight", SHIFT_RIGHT, .source = ISA_INT16, .target = ISA_INT16},
    {"Axpy", AXPY, .source = ISA_HALF, .target = ISA_FLOAT},
    {"Cast", CAST_DEQUANT, .source = ISA_INT32, .target = ISA_HALF},
    {"Cast", SAME, .source = ISA_HALF, .target = ISA_FLOAT},
};

enum { BY_COUNT, BY_MASK, BY_BITS, FORMS };

static void expect(row *data, const call *called, size_t z, size_t x, size_t y)
{
    double value = apply(called->formula, element(data->x, called->source, x), element(data->y, called->source, y),
                         element(data->z, called->target, z));
    set_element(data->expected, called->target, z, value);
}

static void add_form(rows *all, const call *called, int form)
{
    row *data = rows_add(all, called->name, called->source, called->target);
    data->tolerance = called->tolerance;
    for (size_t i = 0; !called->is_positive && i < all->size_bytes * 8 / isa_type_bits(called->source); i += 3) {
        set_element(data->x, called->source, i, -element(data->x, called->source, i));
    }
    if (form == BY_COUNT) {
        for (size_t i = 0; i < 150; i++) {
            expect(data, called, i, i, i);
        }
        return;
    }
    size_t lanes = 2048 / MAX(isa_type_bits(called->source), isa_type_bits(called->target));
    for (size_t repeat = 0; repeat < 2; repeat++) {
        for (size_t lane = 0; lane < lanes; lane++) {
            if (form == BY_MASK ? lane < 42 : bits_have(lane)) {
                expect(data, called, strided_index(called->target, repeat, lane, 2, 17),
                       strided_index(called->source, repeat, lane, 1, 9),
                       strided_index(called->source, repeat, lane, 3, 25));
            }
        }
    }
}

Test(elementwise, each_call_in_its_three_forms)
{
    rows all = rows_create(1536);
    for (size_t i = 0; i < G_N_ELEMENTS(calls); i++) {
        for (int form = 0; form < FORMS; form++) {
            add_form(&all, &calls[i], form);
        }
    }
    rows_check(&all, KERNELS, "calls");
}

Test(elementwise, masks_set_outside_a_call_or_left_by_one)
{
    static const size_t written[] = {70, 8, 300, 130, 256, 5, 128, 0, 20, 33};
    rows all = rows_create(1024);
    for (size_t scene = 0; scene < G_N_ELEMENTS(written); scene++) {
        row *data = rows_add(&all, "Adds", ISA_HALF, ISA_HALF);
        for (size_t i = 0; i < written[scene]; i++) {
            set_element(data->expected, ISA_HALF, i, element(data->x, ISA_HALF, i) + 1);
        }
    }
    rows_check(&all, KERNELS, "masks");
}

Test(elementwise, operators_take_whole_tensors)
{
    static const call operators[] = {
        {"+", ADD, .source = ISA_FLOAT, .target = ISA_FLOAT}, {"-", SUB, .source = ISA_FLOAT, .target = ISA_FLOAT},
        {"*", MUL, .source = ISA_FLOAT, .target = ISA_FLOAT}, {"/", DIV, .source = ISA_FLOAT, .target = ISA_FLOAT},
        {"&", AND, .source = ISA_INT32, .target = ISA_INT32}, {"|", OR, .source = ISA_INT16, .target = ISA_INT16},
    };
    rows all = rows_create(320);
    for (const call *called = operators; called < operators + G_N_ELEMENTS(operators); called++) {
        row *data = rows_add(&all, called->name, called->source, called->target);
        for (size_t i = 0; i < all.size_bytes * 8 / isa_type_bits(called->target); i++) {
            expect(data, called, i, i, i);
        }
    }
    rows_check(&all, KERNELS, "operators");
}

typedef enum { NONE, RINT, FLOOR, CEIL, ROUND, TRUNC, ODD } round_mode;

static double round_to_odd(double value)
{
    return fmod(floor(value), 2) != 0 ? floor(value) : ceil(value);
}

// The table of the page.
static const struct {
    isa_type source, target;
    round_mode first, last;
    double coarse_from; // where the target's numbers come to lie 4 apart, or 0 for whole numbers and exact conversions
} casts[] = {
    {ISA_INT4, ISA_HALF, NONE, NONE, 0},          {ISA_INT8, ISA_HALF, NONE, NONE, 0},
    {ISA_UINT8, ISA_HALF, NONE, NONE, 0},         {ISA_INT16, ISA_HALF, NONE, TRUNC, 4096},
    {ISA_INT16, ISA_FLOAT, NONE, NONE, 0},        {ISA_HALF, ISA_INT4, NONE, TRUNC, 0},
    {ISA_HALF, ISA_INT8, NONE, TRUNC, 0},         {ISA_HALF, ISA_UINT8, NONE, TRUNC, 0},
    {ISA_HALF, ISA_INT16, RINT, TRUNC, 0},        {ISA_HALF, ISA_INT32, RINT, TRUNC, 0},
    {ISA_HALF, ISA_FLOAT, NONE, NONE, 0},         {ISA_BFLOAT16, ISA_INT32, RINT, TRUNC, 0},
    {ISA_BFLOAT16, ISA_FLOAT, NONE, NONE, 0},     {ISA_INT32, ISA_INT16, NONE, NONE, 0},
    {ISA_INT32, ISA_FLOAT, NONE, TRUNC, 1 << 25}, {ISA_INT32, ISA_INT64, NONE, NONE, 0},
    {ISA_FLOAT, ISA_INT16, RINT, TRUNC, 0},       {ISA_FLOAT, ISA_HALF, NONE, ODD, 4096},
    {ISA_FLOAT, ISA_BFLOAT16, RINT, TRUNC, 512},  {ISA_FLOAT, ISA_INT32, RINT, TRUNC, 0},
    {ISA_FLOAT, ISA_FLOAT, RINT, TRUNC, 0},       {ISA_FLOAT, ISA_INT64, RINT, TRUNC, 0},
    {ISA_INT64, ISA_INT32, NONE, NONE, 0},        {ISA_INT64, ISA_FLOAT, RINT, TRUNC, 1 << 25},
};

Test(elementwise, every_cast_in_every_mode)
{
    static double (*const rounders[])(double) = {rint, rint, floor, ceil, round, trunc, round_to_odd};
    static const double steps[] = {0.5, 1.5, 2.25, 2.75, 3, -0.5, -1.5, -2.75};
    rows all = rows_create(256);
    for (size_t pair = 0; pair < G_N_ELEMENTS(casts); pair++) {
        isa_type source = casts[pair].source, target = casts[pair].target;
        double from = casts[pair].coarse_from, unit = from > 0 ? 4 : 1;
        for (round_mode mode = casts[pair].first; mode <= casts[pair].last; mode++) {
            row *data = rows_add(&all, "Cast", source, target);
            for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
                double step = source == ISA_UINT8 || target == ISA_UINT8 ? fabs(steps[i]) : steps[i];
                set_element(data->x, source, i, step * unit + copysign(from, step));
                double value = element(data->x, source, i);
                bool is_exact = casts[pair].last == NONE;
                double rounded = rounders[mode](value / unit) * unit + 0.0; // a card gives no -0
                set_element(data->expected, target, i, is_exact ? value : rounded);
            }
        }
    }
    rows_check(&all, KERNELS, "casts");
}

Test(elementwise, dequantisation_and_rounded_shifts)
{
    rows all = rows_create(10240);
    for (int scene = 0; scene < 4; scene++) {
        bool has_table = scene >= 2;
        size_t half_block = scene % 2 ? 16 : 0;
        row *data = rows_add(&all, "CastDequant", ISA_INT16, ISA_UINT8);
        for (size_t i = 0; i < 32; i++) {
            double x = element(data->x, ISA_INT16, i), lane = i % 16;
            data->expected[i / 16 * 32 + half_block + i % 16] = has_table ? x * (lane + 1) + lane : x * 2 + 3;
        }
    }
    for (int form = 0; form < 2; form++) {
        row *data = rows_add(&all, "AddDeqRelu", ISA_INT32, ISA_HALF);
        for (size_t i = 0; i < 2560; i++) {
            expect(data, &(call){.formula = ADD_DEQ_RELU, .source = ISA_INT32, .target = ISA_HALF}, i, i, i);
        }
    }
    row *data = rows_add(&all, "ShiftRight", ISA_INT16, ISA_INT16);
    for (size_t i = 0; i < 128; i++) {
        set_element(data->expected, ISA_INT16, i, round(element(data->x, ISA_INT16, i) / 4));
    }
    rows_check(&all, KERNELS, "dequantise");
}
