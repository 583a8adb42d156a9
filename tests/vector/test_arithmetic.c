// Arithmetic, logic, fills and masked copies.
#include "tests/vector/shape.h"

// What one lane is given. `b` is the second source or the scalar, and `d` the old target.
typedef struct {
    number a, b, d;
    isa_type source, target;
    bool saturates; // by the CTRL bit of the source's kind
} lane_inputs;

static number relu(number x)
{
    return x <= 0 ? 0 : x;
}

// A sum as the unit holds it before the next step.
static number held(const lane_inputs *in, number x)
{
    if (is_real(in->source)) {
        return held_as(x, in->source, in->saturates);
    }
    return in->saturates || in->source != in->target ? x : value_of(wrapped_bits(x, in->source), in->source);
}

static number product(const lane_inputs *in, number other)
{
    return held_as(in->a * other, in->target, in->saturates);
}

static number larger(number a, number b)
{
    return isnan(a) || isnan(b) ? NAN : a > b || (a == b && signbit(b)) ? a : b;
}

// The vendor's wrapper negates the scalar in float.
static number negated(const lane_inputs *in)
{
    number value = 0.0F - (float)in->b;
    return in->source == ISA_INT16   ? value_of(wrapped_bits(value, ISA_INT16), ISA_INT16)
           : in->source == ISA_INT32 ? MIN(value, INT32_MAX)
                                     : value;
}

// A signed element keeps its sign bit.
static number shifted_left(const lane_inputs *in)
{
    bool is_signed = in->source == ISA_INT16 || in->source == ISA_INT32;
    number range = ldexp(1, bits_of(in->source) - is_signed);
    number moved = ldexpl(in->a, (int)in->b);
    return moved - range * floorl(moved / range) - (in->a < 0 ? range : 0);
}

// The result for the middle of the input's interval, rounded to 9 bits. A binade has `intervals` of them.
static number estimate(number x, int intervals, number (*exact)(number))
{
    if (x == 0 || !isfinite(x) || isnan(exact(x))) {
        return exact(x);
    }
    number width = ldexpl(1, ilogbl(x)) / intervals;
    number result = exact(copysignl((floorl(fabsl(x) / width) + 0.5L) * width, x));
    number step = ldexpl(1, ilogbl(result) - 8);
    return roundl(result / step) * step;
}

static number exact_inverse(number x)
{
    return 1 / x;
}

static number exact_inverse_root(number x)
{
    return 1 / sqrtl(x);
}

#define FORMULA(name, expression)                                                                                      \
    static number name(const lane_inputs *in)                                                                          \
    {                                                                                                                  \
        return expression;                                                                                             \
    }

FORMULA(add, in->a + in->b)
FORMULA(subtract, in->a - in->b)
FORMULA(subtract_scalar, in->a + negated(in))
FORMULA(multiply, in->a * in->b)
FORMULA(divide, in->a / in->b)
FORMULA(maximum, larger(in->a, in->b))
FORMULA(minimum, -larger(-in->a, -in->b))
FORMULA(add_relu, relu(held(in, in->a + in->b)))
FORMULA(subtract_relu, relu(held(in, in->a - in->b)))
FORMULA(multiply_cast, held(in, in->a * in->b))
FORMULA(accumulate, product(in, in->b) + in->d)
FORMULA(multiply_add, product(in, in->d) + in->b)
FORMULA(multiply_add_relu, relu(multiply_add(in)))
FORMULA(leaky_relu, signbit(in->a) ? in->a * in->b : in->a)
FORMULA(absolute, fabsl(in->a))
FORMULA(rectify, relu(in->a))
FORMULA(exponential, exp((double)CLAMP(in->a, -200, 200)))
FORMULA(logarithm, logl(in->a))
FORMULA(root, sqrtl(in->a))
FORMULA(inverse_root, estimate(in->a, 128, exact_inverse_root))
FORMULA(inverse, estimate(in->a, 256, exact_inverse))
FORMULA(both_bits, (int64_t)in->a &(int64_t)in->b)
FORMULA(either_bit, (int64_t)in->a | (int64_t)in->b)
FORMULA(complement, value_of(~(int64_t)in->a, in->source))
FORMULA(shifted_right, floorl(ldexpl(in->a, -(int)in->b)))
FORMULA(shifted_right_rounded, floorl(ldexpl(in->a, -(int)in->b) + 0.5L))

typedef enum { UNARY, BINARY, SCALAR, SHIFT } call_kind;

typedef struct {
    const char *name;
    call_kind kind;
    number (*formula)(const lane_inputs *in);
    bool reads_target;
    int error_ulps;
} call;

static const call calls[] = {
    {"asc_add", BINARY, .formula = add},
    {"asc_sub", BINARY, .formula = subtract},
    {"asc_mul", BINARY, .formula = multiply},
    {"asc_div", BINARY, .formula = divide},
    {"asc_max", BINARY, .formula = maximum},
    {"asc_min", BINARY, .formula = minimum},
    {"asc_add_relu", BINARY, .formula = add_relu},
    {"asc_sub_relu", BINARY, .formula = subtract_relu},
    {"asc_mul_cast_half2int8", BINARY, .formula = multiply_cast},
    {"asc_mul_cast_half2uint8", BINARY, .formula = multiply_cast},
    {"asc_fma", BINARY, accumulate, .reads_target = true},
    {"asc_mul_add", BINARY, multiply_add, .reads_target = true},
    {"asc_mul_add_relu", BINARY, multiply_add_relu, .reads_target = true},
    {"asc_and", BINARY, .formula = both_bits},
    {"asc_or", BINARY, .formula = either_bit},
    {"asc_add_scalar", SCALAR, .formula = add},
    {"asc_sub_scalar", SCALAR, .formula = subtract_scalar},
    {"asc_mul_scalar", SCALAR, .formula = multiply},
    {"asc_max_scalar", SCALAR, .formula = maximum},
    {"asc_min_scalar", SCALAR, .formula = minimum},
    {"asc_leakyrelu", SCALAR, .formula = leaky_relu},
    {"asc_axpy", SCALAR, accumulate, .reads_target = true},
    {"asc_shiftleft", SHIFT, .formula = shifted_left},
    {"asc_shiftright", SHIFT, .formula = shifted_right},
    {"asc_shiftright_round", SHIFT, .formula = shifted_right_rounded},
    {"asc_abs", UNARY, .formula = absolute},
    {"asc_relu", UNARY, .formula = rectify},
    {"asc_not", UNARY, .formula = complement},
    {"asc_sqrt", UNARY, .formula = root},
    {"asc_rcp", UNARY, .formula = inverse},
    {"asc_rsqrt", UNARY, .formula = inverse_root},
    {"asc_exp", UNARY, exponential, .error_ulps = 1},
    {"asc_log", UNARY, logarithm, .error_ulps = 1},
};

static uint64_t result_bits(const trial *t, const lane_inputs *in, number result)
{
    if (is_real(in->target)) {
        // The calls that narrow hand on no NaN.
        result = bits_of(in->target) < bits_of(in->source) && isnan(result) ? 0 : result;
        return real_bits(held_as(result, in->target, !ctrl_bit(t, ISA_CTRL_KEEP_INF_NAN)), in->target, TO_EVEN);
    }
    return in->saturates || in->source != in->target ? clamped_bits(whole(result, TO_EVEN), in->target)
                                                     : wrapped_bits(result, in->target);
}

static void check_call(trial *t, const call *c, isa_type source, isa_type target, const shape *s)
{
    uint64_t scalar = c->kind == SHIFT ? (uint64_t)pick(t, 0, bits_of(source)) : random_bits(t->bench->random, source);
    run_shaped(t, c->name, source, target, s, c->kind == BINARY ? 3 : 2, c->kind >= SCALAR ? &scalar : NULL);
    lane_inputs in = {.source = source,
                      .target = target,
                      .saturates = is_real(source) ? !ctrl_bit(t, ISA_CTRL_KEEP_INF_NAN)
                                                   : ctrl_bit(t, ISA_CTRL_SATURATE_INTEGERS)};
    FOR_LIVE_LANES (s, repeat, lane) {
        size_t at = lane_bit(s, 0, repeat, lane);
        in.a = value_of(model_load(t, lane_bit(s, 1, repeat, lane), s->bits[1]), source);
        in.b = value_of(c->kind == BINARY ? model_load(t, lane_bit(s, 2, repeat, lane), s->bits[2]) : scalar, source);
        in.d = c->reads_target ? value_of(model_load(t, at, s->bits[0]), target) : 0;
        uint64_t wanted = result_bits(t, &in, c->formula(&in));
        uint64_t got = element_at(t->bench->memory[ISA_UB], at, s->bits[0]);
        model_store(t, at, s->bits[0], MAX(got, wanted) - MIN(got, wanted) <= (uint64_t)c->error_ulps ? got : wanted);
    }
    trial_check(t);
}

// Those of every count form of that name. They last until the next call.
static const isa_type_pair *types_of(const char *name)
{
    static isa_type_pair pairs[ISA_TYPE_COUNT];
    size_t count = 0;
    for (size_t position = 0; position < isa_form_count(); position++) {
        const isa_form *form = isa_form_at(position);
        if (strcmp(form->name, name) != 0 || !form->has_sync_twin) {
            continue;
        }
        for (const isa_type_pair *pair = form->types; pair->source != ISA_TYPE_COUNT; pair++) {
            pairs[count++] = *pair;
        }
    }
    pairs[count] = (isa_type_pair)ISA_TYPES_END;
    return pairs;
}

Test(arithmetic, every_operation_has_a_formula_here)
{
    static const char *const operations[] = {
#define OPERATION(name_, kind_, call_, ...) call_,
#include "isa/vector/operations.def"
#undef OPERATION
    };
    for (size_t i = 0; i < G_N_ELEMENTS(operations); i++) {
        bool is_listed = false;
        for (const call *c = calls; c < calls + G_N_ELEMENTS(calls); c++) {
            is_listed |= g_str_equal(c->name, operations[i]);
        }
        cr_expect(is_listed, "calls[] lacks %s", operations[i]);
    }
}

Test(arithmetic, every_call_matches_its_formula_in_every_walk)
{
    g_autoptr(trial) t = trial_create(1);
    for (const call *c = calls; c < calls + G_N_ELEMENTS(calls); c++) {
        for (const isa_type_pair *pair = types_of(c->name); pair->source != ISA_TYPE_COUNT; pair++) {
            fill_room(t, ISA_UB, SRC0, pair->source);
            fill_room(t, ISA_UB, SRC1, pair->source);
            for (int round = 0; round < 24; round++) {
                if (round % 6 == 0) {
                    fill_room(t, ISA_UB, DST, pair->target);
                }
                set_ctrl_bit(t, ISA_CTRL_KEEP_INF_NAN, pick(t, 0, 1));
                set_ctrl_bit(t, ISA_CTRL_SATURATE_INTEGERS, pick(t, 0, 1));
                shape s = random_shape(t, round % WALK_MODES, bits_of(pair->target), bits_of(pair->source));
                if (round % 4 == 0) {
                    make_in_place(&s, pick(t, 1, 2));
                }
                check_call(t, c, pair->source, pair->target, &s);
            }
        }
    }
}

Test(arithmetic, one_source_calls_hold_for_every_half)
{
    g_autoptr(trial) t = trial_create(2);
    shape s = dense_shape(ROOM_BYTES / 2, 16, 16);
    for (int first = 0; first < 1 << 16; first += s.count) {
        for (int i = 0; i < s.count; i++) {
            put(t, SRC0, i, ISA_UINT16, first + i);
        }
        for (const call *c = calls; c < calls + G_N_ELEMENTS(calls); c++) {
            if (c->kind == UNARY && types_of(c->name)->source == ISA_HALF) {
                check_call(t, c, ISA_HALF, ISA_HALF, &s);
            }
        }
    }
}

// From the vendor's tables of boundary values, and the examples on its pages for the shifts.
Test(arithmetic, gives_the_vendors_published_values)
{
    static const struct {
        const char *name;
        isa_type type;
        double a, b, d, kept, saturated;
    } rows[] = {
        {"asc_add", ISA_HALF, 65504, 65504, 0, INFINITY, 65504},
        {"asc_add", ISA_HALF, INFINITY, -INFINITY, 0, NAN, 0},
        {"asc_add", ISA_INT16, 32767, 32767, 0, -2, 32767},
        {"asc_sub", ISA_INT32, INT32_MIN, INT32_MAX, 0, 1, INT32_MIN},
        {"asc_mul", ISA_INT16, -32768, -32768, 0, 0, 32767},
        {"asc_div", ISA_FLOAT, -0x1.fffffep127, 0, 0, -INFINITY, -INFINITY},
        {"asc_max", ISA_HALF, 65504, NAN, 0, NAN, 0},
        {"asc_max", ISA_HALF, 0.0, -0.0, 0, 0.0, 0.0},
        {"asc_min", ISA_FLOAT, 0.0, -0.0, 0, -0.0, -0.0},
        {"asc_fma", ISA_HALF, 65504, 65504, -65504, INFINITY, 0},
        {"asc_fma", ISA_HALF, 0, INFINITY, 65504, NAN, 65504},
        {"asc_mul_add", ISA_HALF, 65504, INFINITY, -65504, NAN, 65504},
        {"asc_leakyrelu", ISA_HALF, -0.0, INFINITY, 0, NAN, 0},
        {"asc_leakyrelu", ISA_HALF, 0.0, NAN, 0, 0, 0},
        {"asc_shiftleft", ISA_INT16, (int16_t)0xaaaa, 3, 0, (int16_t)0xd550, (int16_t)0xd550},
        {"asc_shiftright", ISA_INT16, (int16_t)0xaaaa, 3, 0, (int16_t)0xf555, (int16_t)0xf555},
        {"asc_shiftright_round", ISA_INT16, 17, 5, 0, 1, 1},
    };
    g_autoptr(trial) t = trial_create(3);
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(rows); i++) {
        bool saturates = i % 2;
        isa_type type = rows[i / 2].type;
        set_ctrl_bit(t, ISA_CTRL_KEEP_INF_NAN, !saturates);
        set_ctrl_bit(t, ISA_CTRL_SATURATE_INTEGERS, saturates);
        put(t, SRC0, 0, type, rows[i / 2].a);
        put(t, SRC1, 0, type, rows[i / 2].b);
        put(t, DST, 0, type, rows[i / 2].d);
        bool is_pointer = rig_find(rows[i / 2].name, type, type, 4)->parameters[2].kind == ISA_POINTER;
        uint64_t second = is_pointer ? SRC1 : element_at(t->bench->memory[ISA_UB] + SRC1, 0, bits_of(type));
        TRIAL_RUN(t, rows[i / 2].name, type, type, DST, SRC0, second, 1);
        double got = (double)get(t, DST, 0, type);
        double wanted = saturates ? rows[i / 2].saturated : rows[i / 2].kept;
        cr_assert(isnan(wanted) ? isnan(got) : got == wanted && !signbit(got) == !signbit(wanted), "%s gives %g",
                  t->label->str, got);
    }
}

Test(arithmetic, a_target_that_stands_still_accumulates_through_the_second_source)
{
    g_autoptr(trial) t = trial_create(4);
    for (int i = 0; i < 5 * 64; i++) {
        put(t, SRC0, i, ISA_FLOAT, i);
        put(t, DST, i, ISA_FLOAT, 0);
    }
    TRIAL_RUN(t, "asc_add", ISA_FLOAT, ISA_FLOAT, DST, SRC0, DST, 5, 1, 1, 1, 0, 8, 0);
    for (int lane = 0; lane < 64; lane++) {
        cr_assert_eq(get(t, DST, lane, ISA_FLOAT), 5 * lane + 64 * (1 + 2 + 3 + 4));
    }
}

Test(arithmetic, duplicate_fills_the_live_lanes_with_the_bits_of_its_scalar)
{
    g_autoptr(trial) t = trial_create(5);
    for (const isa_type_pair *pair = types_of("asc_duplicate"); pair->source != ISA_TYPE_COUNT; pair++) {
        int bits = bits_of(pair->source);
        fill_room(t, ISA_UB, DST, pair->source);
        for (int round = 0; round < 18; round++) {
            set_ctrl_bit(t, ISA_CTRL_KEEP_INF_NAN, pick(t, 0, 1));
            shape s = random_shape(t, round % WALK_MODES, bits, bits);
            uint64_t scalar = round < 3 ? 0xfffffff5U >> (32 - bits) : random_bits(t->bench->random, pair->source);
            run_shaped(t, "asc_duplicate", pair->source, pair->source, &s, 1, &scalar);
            FOR_LIVE_LANES (&s, repeat, lane) {
                model_store(t, lane_bit(&s, 0, repeat, lane), bits, scalar);
            }
            trial_check(t);
        }
    }
}

Test(arithmetic, copy_moves_the_live_lanes_and_in_counter_mode_repeats_whole_rows)
{
    g_autoptr(trial) t = trial_create(6);
    for (const isa_type_pair *pair = types_of("asc_copy"); pair->source != ISA_TYPE_COUNT; pair++) {
        int bits = bits_of(pair->source);
        fill_room(t, ISA_UB, SRC0, pair->source);
        for (int round = 0; round < 36; round++) {
            shape s = random_shape(t, round % WALK_MODES, bits, bits);
            if (s.mode == COUNTER_MODE) {
                s.lanes = pick(t, 1, 500);
                s.repeats = s.repeat_field;
                s.count = s.lanes * s.repeats;
                RIG_CALL(t->bench, "asc_set_vector_mask", ISA_VOID, ISA_VOID, 0, s.lanes);
            }
            run_shaped(t, "asc_copy", pair->source, pair->source, &s, 2, NULL);
            FOR_LIVE_LANES (&s, repeat, lane) {
                model_move(t, ISA_UB, lane_bit(&s, 0, repeat, lane) / 8, ISA_UB, lane_bit(&s, 1, repeat, lane) / 8,
                           bits / 8);
            }
            trial_check(t);
        }
    }
}

Test(arithmetic, estimates_give_the_values_that_the_vendor_prints)
{
    static const struct {
        const char *name;
        double inputs[5], outputs[5];
    } pages[] = {
        {"asc_rcp", {-7.152, -7.24, 1.771, -1.339, 4.473}, {-0.1396, -0.1382, 0.5645, -0.748, 0.2231}},
        {"asc_rsqrt", {0.8335, 2.2, 2.672, 2.312, 5.36}, {1.094, 0.676, 0.6113, 0.6562, 0.4316}},
    };
    g_autoptr(trial) t = trial_create(9);
    for (int i = 0; i < 10; i++) {
        put(t, SRC0, 0, ISA_HALF, pages[i / 5].inputs[i % 5]);
        RIG_CALL(t->bench, pages[i / 5].name, ISA_HALF, ISA_HALF, DST, SRC0, 1);
        cr_expect_eq(element_at(t->bench->memory[ISA_UB], 0, 16),
                     real_bits(pages[i / 5].outputs[i % 5], ISA_HALF, TO_EVEN), "value %d", i);
    }
}
