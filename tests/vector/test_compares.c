// Compares, the compare register, and select.
#include "tests/vector/shape.h"

static const char *const names[] = {"asc_eq", "asc_ne", "asc_lt", "asc_le", "asc_gt", "asc_ge"};

// Unlike in C, "not equal" is false for a NaN.
static bool holds(int relation, number a, number b)
{
    return (bool[]){a == b, islessgreater(a, b), a<b, a <= b, a> b, a >= b}[relation];
}

// Few different values, so that many lanes are equal. Some whole bytes of results are undefined.
static void fill_sources(trial *t, isa_type type)
{
    fill_room(t, ISA_UB, SRC0, type);
    fill_room(t, ISA_UB, SRC1, type);
    for (int i = 0; i < 2 * 8 * ROOM_BYTES / bits_of(type); i++) {
        if (pick(t, 0, 1)) {
            put(t, SRC0, i, type, pick(t, -1, 1));
        }
    }
    memset(t->bench->tags[ISA_UB] + SRC0 + 300, 2, 100);
}

static bool compare_lane(trial *t, int relation, isa_type type, const shape *s, int repeat, int lane,
                         const uint64_t *scalar)
{
    uint64_t a = model_load(t, lane_bit(s, 1, repeat, lane), bits_of(type));
    uint64_t b = scalar ? *scalar : model_load(t, lane_bit(s, 2, repeat, lane), bits_of(type));
    return holds(relation, value_of(a, type), value_of(b, type));
}

static void check_to_memory(trial *t, int relation, isa_type type, const uint64_t *scalar)
{
    g_autofree char *name = g_strconcat(names[relation], scalar ? "_scalar" : "", NULL);
    shape s = random_shape(t, NORMAL_MODE, bits_of(type), bits_of(type));
    run_shaped(t, name, type, ISA_UINT8, &s, scalar ? 2 : 3, scalar);
    // Neither the mask nor the target's strides apply.
    for (int byte = 0; byte < s.repeats * s.lanes / 8; byte++) {
        int bits = 0;
        uint8_t largest = 0;
        bool all_undefined = true;
        for (int i = 8 * byte; i < 8 * byte + 8; i++) {
            t->tag = 0;
            bits |= compare_lane(t, relation, type, &s, i / s.lanes, i % s.lanes, scalar) << i % 8;
            all_undefined &= t->tag > 0;
            largest = MAX(largest, t->tag);
        }
        t->tag = all_undefined ? largest : 0;
        model_store(t, 8 * (s.address[0] + byte), 8, bits);
    }
    trial_check(t);
}

Test(compares, write_a_bit_for_every_lane)
{
    static const isa_type types[] = {ISA_HALF, ISA_FLOAT, ISA_INT32};
    g_autoptr(trial) t = trial_create(1);
    for (int i = 0; i < 3; i++) {
        fill_sources(t, types[i]);
        for (int round = 0; round < 72; round++) {
            uint64_t scalar = element_at(t->bench->memory[ISA_UB] + SRC1, 32 * round, bits_of(types[i]));
            check_to_memory(t, types[i] == ISA_INT32 ? 0 : round / 12, types[i], round % 2 ? &scalar : NULL);
        }
    }
}

enum { REGISTER_ADDRESS = SRC1 + ROOM_BYTES - 16 };

static void load_register(trial *t, uint8_t *bits)
{
    for (int i = 0; i < 16; i++) {
        bits[i] = t->bench->memory[ISA_UB][REGISTER_ADDRESS + i] = pick(t, 0, 255);
        t->bench->tags[ISA_UB][REGISTER_ADDRESS + i] = i == 3 ? 6 : 0;
    }
    TRIAL_RUN(t, "asc_set_cmp_mask", ISA_VOID, ISA_VOID, REGISTER_ADDRESS);
    model_touch(t, ISA_UB, REGISTER_ADDRESS, 16, false);
    trial_check(t);
}

Test(compares, to_the_register_take_one_repeat_and_keep_the_bits_of_masked_lanes)
{
    g_autoptr(trial) t = trial_create(2);
    for (int round = 0; round < 96; round++) {
        isa_type type = round < 48 ? ISA_HALF : ISA_FLOAT;
        if (round % 48 == 0) {
            fill_sources(t, type);
        }
        uint8_t wanted[16];
        load_register(t, wanted);
        int relation = round % 6;
        shape s = random_shape(t, pick(t, COUNTER_MODE, NORMAL_MODE), bits_of(type), bits_of(type));
        TRIAL_RUN(t, names[relation], type, type, s.address[1], s.address[2], pick(t, 0, 3), 1, s.block_stride[1],
                  s.block_stride[2], 8, s.repeat_stride[1], s.repeat_stride[2]);
        s.repeats = 1;
        FOR_LIVE_LANES (&s, repeat, lane) {
            set_element(wanted, lane, 1, compare_lane(t, relation, type, &s, repeat, lane, NULL));
        }
        trial_check(t);
        TRIAL_RUN(t, "asc_get_cmp_mask", ISA_VOID, ISA_VOID, DST);
        cr_assert_arr_eq(t->bench->memory[ISA_UB] + DST, wanted, sizeof wanted, "round %d", round);
        cr_assert_eq(isa_box_end(&t->bench->footprint.boxes[0]), 16);
    }
}

Test(compares, select_takes_the_first_source_where_the_register_has_a_one)
{
    g_autoptr(trial) t = trial_create(3);
    for (int round = 0; round < 72; round++) {
        isa_type type = round < 36 ? ISA_HALF : ISA_FLOAT;
        int bits = bits_of(type);
        if (round % 36 == 0) {
            fill_sources(t, type);
        }
        uint8_t choices[16];
        load_register(t, choices);
        shape s = random_shape(t, round % WALK_MODES, bits, bits);
        if (round % 4 == 0) {
            make_in_place(&s, pick(t, 1, 2));
        }
        run_shaped(t, "asc_select", type, type, &s, 3, NULL);
        FOR_LIVE_LANES (&s, repeat, lane) {
            int chosen = element_at(choices, lane, 1) ? 1 : 2;
            size_t target = lane_bit(&s, 0, repeat, lane) / 8;
            model_touch(t, ISA_UB, lane_bit(&s, 3 - chosen, repeat, lane) / 8, bits / 8, false);
            model_move(t, ISA_UB, target, ISA_UB, lane_bit(&s, chosen, repeat, lane) / 8, bits / 8);
            if (lane / 8 == 3) {
                memset(&t->model.tags[ISA_UB][target], 6, bits / 8); // chosen by an undefined bit
            }
        }
        trial_check(t);
    }
}
