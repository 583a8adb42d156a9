// Conversions between types, plain and scaled.
#include "tests/vector/shape.h"

static rounding rounding_of(const char *name)
{
    static const char *const suffixes[] = {
        [TIES_AWAY] = "_rna", [DOWNWARD] = "_rd", [UPWARD] = "_ru", [TO_ZERO] = "_rz", [TO_ODD] = "_ro"};
    for (rounding mode = TIES_AWAY; mode <= TO_ODD; mode++) {
        if (g_str_has_suffix(name, suffixes[mode])) {
            return mode;
        }
    }
    return TO_EVEN;
}

static uint64_t converted(const trial *t, number value, isa_type source, isa_type target, rounding mode)
{
    if (source == target) {
        return real_bits(whole(value, mode) == 0 ? 0 : whole(value, mode), target, mode);
    }
    if (is_real(target)) {
        uint64_t bits = real_bits(value, target, mode);
        return ctrl_bit(t, ISA_CTRL_KEEP_INF_NAN)
                   ? bits
                   : real_bits(held_as(value_of(bits, target), target, true), target, mode);
    }
    return ctrl_bit(t, ISA_CTRL_WRAP_CONVERSIONS) && isfinite(value) ? wrapped_bits(whole(value, mode), target)
                                                                     : clamped_bits(whole(value, mode), target);
}

static void check_conversion(trial *t, const isa_form *form, const shape *s)
{
    isa_type source = form->types->source;
    isa_type target = form->types->target;
    rounding mode = rounding_of(form->name);
    run_shaped(t, form->name, source, target, s, 2, NULL);
    FOR_LIVE_LANES (s, repeat, lane) {
        number value = value_of(model_load(t, lane_bit(s, 1, repeat, lane), s->bits[1]), source);
        model_store(t, lane_bit(s, 0, repeat, lane), s->bits[0], converted(t, value, source, target, mode));
    }
    trial_check(t);
}

// The count form of each call named asc_SOURCE2TARGET.
static bool is_conversion(const isa_form *form)
{
    return isa_parameter_count(form) == 3 && form->pipe == ISA_PIPE_V &&
           g_regex_match_simple("^asc_(half|float|bfloat16|u?int[0-9]+)2", form->name, 0, 0);
}

Test(conversions, every_call_matches_the_model_in_every_walk)
{
    g_autoptr(trial) t = trial_create(1);
    int calls = 0;
    for (size_t position = 0; position < isa_form_count(); position++) {
        const isa_form *form = isa_form_at(position);
        if (!is_conversion(form)) {
            continue;
        }
        calls++;
        int target_bits = bits_of(form->types->target);
        int source_bits = bits_of(form->types->source);
        fill_room(t, ISA_UB, SRC0, form->types->source);
        for (int round = 0; round < 14; round++) {
            set_ctrl_bit(t, ISA_CTRL_KEEP_INF_NAN, round % 2);
            set_ctrl_bit(t, ISA_CTRL_WRAP_CONVERSIONS, round % 2);
            shape s = round < 2 ? dense_shape(8 * ROOM_BYTES / MAX(target_bits, source_bits), target_bits, source_bits)
                                : random_shape(t, round % WALK_MODES, target_bits, source_bits);
            check_conversion(t, form, &s);
        }
    }
    cr_assert_eq(calls, 91);
}

Test(conversions, from_16_bits_or_fewer_hold_for_every_input_in_every_rounding_mode)
{
    g_autoptr(trial) t = trial_create(2);
    int calls = 0;
    for (size_t position = 0; position < isa_form_count(); position++) {
        const isa_form *form = isa_form_at(position);
        if (!is_conversion(form) || bits_of(form->types->source) > 16) {
            continue;
        }
        calls++;
        int bits = bits_of(form->types->source);
        shape s = dense_shape(MIN(1 << bits, ROOM_BYTES / 4), bits_of(form->types->target), bits);
        for (int first = 0; first < 1 << bits; first += s.count) {
            for (int i = 0; i < s.count; i++) {
                set_element(t->bench->memory[ISA_UB] + SRC0, i * bits, bits, first + i);
            }
            check_conversion(t, form, &s);
        }
    }
    cr_assert_eq(calls, 45);
}

// Ties, the edges of the subnormals, and the first value that overflows. The bits are worked out by hand from IEEE 754.
Test(conversions, float_to_half_rounds_the_hard_cases)
{
    static const char *const names[] = {"asc_float2half_rn", "asc_float2half_rna", "asc_float2half_rd",
                                        "asc_float2half_ru", "asc_float2half_rz",  "asc_float2half_ro"};
    static const struct {
        double value;
        uint16_t bits[6];
    } rows[] = {
        {1 + 0x1p-11, {0x3c00, 0x3c01, 0x3c00, 0x3c01, 0x3c00, 0x3c01}},
        {-1 - 0x3p-11, {0xbc02, 0xbc02, 0xbc02, 0xbc01, 0xbc01, 0xbc01}},
        {0x1p-25, {0, 1, 0, 1, 0, 1}},
        {-0x1p-140, {0x8000, 0x8000, 0x8001, 0x8000, 0x8000, 0x8001}},
        {0x1p-14 - 0x1p-25, {0x400, 0x400, 0x3ff, 0x400, 0x3ff, 0x3ff}},
        {65520, {0x7c00, 0x7c00, 0x7bff, 0x7c00, 0x7bff, 0x7bff}},
    };
    g_autoptr(trial) t = trial_create(3);
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        put(t, SRC0, 0, ISA_FLOAT, rows[i].value);
        for (size_t mode = 0; mode < G_N_ELEMENTS(names); mode++) {
            TRIAL_RUN(t, names[mode], ISA_FLOAT, ISA_HALF, DST, SRC0, 1);
            cr_assert_eq(get(t, DST, 0, ISA_UINT16), rows[i].bits[mode], "%s of %a", names[mode], rows[i].value);
        }
    }
}

Test(conversions, the_scalar_forms_round_and_saturate)
{
    static const char *const names[] = {"asc_float2int32_rn", "asc_float2int32_rna", "asc_float2int32_rd",
                                        "asc_float2int32_ru"};
    g_autoptr(trial) t = trial_create(4);
    for (int round = 0; round < 2000; round++) {
        uint64_t bits = random_bits(t->bench->random, ISA_FLOAT);
        const char *name = names[round % 4];
        RIG_CALL(t->bench, name, ISA_VOID, ISA_VOID, bits);
        cr_assert_eq((uint32_t)t->bench->call.returned,
                     clamped_bits(whole(value_of(bits, ISA_FLOAT), rounding_of(name)), ISA_INT32), "%s of %La", name,
                     value_of(bits, ISA_FLOAT));
    }
}

Test(conversions, int32_to_half_scales_and_rounds_once)
{
    g_autoptr(trial) t = trial_create(5);
    fill_room(t, ISA_UB, SRC0, ISA_INT32);
    for (int round = 0; round < 60; round++) {
        uint64_t scale = random_bits(t->bench->random, ISA_HALF);
        bool saturates = round % 2;
        set_ctrl_bit(t, ISA_CTRL_KEEP_INF_NAN, !saturates);
        RIG_CALL(t->bench, "asc_set_deq_scale", ISA_VOID, ISA_VOID, scale);
        shape s = random_shape(t, round % WALK_MODES, 16, 32);
        run_shaped(t, "asc_deq_int322half", ISA_INT32, ISA_HALF, &s, 2, NULL);
        FOR_LIVE_LANES (&s, repeat, lane) {
            number value = value_of(model_load(t, lane_bit(&s, 1, repeat, lane), 32), ISA_INT32);
            number result = held_as(value * value_of(scale, ISA_HALF), ISA_HALF, saturates);
            model_store(t, lane_bit(&s, 0, repeat, lane), 16, real_bits(result, ISA_HALF, TO_EVEN));
        }
        trial_check(t);
    }
}

typedef struct {
    float scales[16];
    int16_t offsets[16];
    bool signs[16];
} scale_table;

static scale_table set_scales(trial *t, bool uses_table, bool is_signed)
{
    scale_table table;
    for (int i = 0; i < 16; i++) {
        bool is_new = uses_table || i == 0;
        table.scales[i] = is_new ? (float)g_rand_double_range(t->bench->random, -0.5, 0.5) : table.scales[0];
        table.offsets[i] = is_new ? pick(t, -256, 255) : table.offsets[0];
        table.signs[i] = is_signed;
    }
    if (uses_table) {
        RIG_CALL(t->bench, "asc_set_deq_scale", ISA_VOID, ISA_VOID, SRC1, (uintptr_t)table.scales,
                 (uintptr_t)table.offsets, (uintptr_t)table.signs);
        cr_assert_eq(t->bench->instruction.kind, ISA_SCALAR_STORE);
        t->bench->tags[ISA_UB][SRC1 + 8 * 5] = 6;
    } else {
        RIG_CALL(t->bench, "asc_set_deq_scale", ISA_VOID, ISA_VOID, real_bits(table.scales[0], ISA_FLOAT, TO_EVEN),
                 (uint16_t)table.offsets[0], is_signed);
    }
    return table;
}

static void check_scaled_bytes(trial *t, int variant, const shape *s)
{
    static const char *const names[] = {"asc_deq_int162b8_l", "asc_deq_int162b8_h", "asc_vdeq_int162b8_l",
                                        "asc_vdeq_int162b8_h"};
    bool is_high = variant & 1;
    bool uses_table = variant & 2;
    isa_type target = variant & 4 ? ISA_INT8 : ISA_UINT8;
    scale_table table = set_scales(t, uses_table, target == ISA_INT8);
    number scales[16];
    for (int i = 0; i < 16; i++) {
        // The unit keeps 10 bits of a scale's fraction.
        scales[i] = value_of(real_bits(table.scales[i], ISA_FLOAT, TO_EVEN) & ~0x1fffULL, ISA_FLOAT);
    }
    run_shaped(t, names[variant % 4], ISA_INT16, target, s, 2, NULL);
    FOR_LIVE_LANES (s, repeat, lane) {
        int entry = lane % 16;
        number value = value_of(model_load(t, lane_bit(s, 1, repeat, lane), 16), ISA_INT16);
        if (uses_table) {
            model_touch(t, ISA_UB, SRC1, 128, false);
            model_load(t, 8 * SRC1 + 64 * entry, 64);
        }
        model_store(t, lane_bit(s, 0, repeat, lane - entry) + 8 * (16 * is_high + entry), 8,
                    clamped_bits(whole(value * scales[entry] + table.offsets[entry], TO_EVEN), target));
    }
    trial_check(t);
}

Test(conversions, int16_to_bytes_scales_into_half_of_each_block)
{
    g_autoptr(trial) t = trial_create(6);
    fill_room(t, ISA_UB, SRC0, ISA_INT16);
    for (int round = 0; round < 96; round++) {
        shape s = random_shape(t, round % WALK_MODES, 16, 16);
        check_scaled_bytes(t, round % 8, &s);
    }
}

Test(conversions, int16_to_bytes_holds_for_every_input)
{
    g_autoptr(trial) t = trial_create(7);
    shape s = dense_shape(ROOM_BYTES / 2, 16, 16);
    for (int first = 0; first < 1 << 16; first += s.count) {
        for (int i = 0; i < s.count; i++) {
            put(t, SRC0, i, ISA_UINT16, first + i);
        }
        for (int variant = 0; variant < 8; variant++) {
            check_scaled_bytes(t, variant, &s);
        }
    }
}
