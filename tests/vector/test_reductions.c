// Sums, maxima and minima over pairs, blocks and repeats.
#include "tests/vector/shape.h"

typedef enum { SUM, LARGEST, SMALLEST } operation;
typedef enum { PAIR, BLOCK, REPEAT } scope;

typedef struct {
    const char *name;
    operation op;
    scope over;
    const char *record; // 'v' is the value, 'i' an index of the same width, and 'I' one of 32 bits
} call;

static const call calls[] = {
    {"asc_pair_reduce_sum", SUM, PAIR, "v"},
    {"asc_datablock_reduce_sum", SUM, BLOCK, "v"},
    {"asc_datablock_reduce_max", LARGEST, BLOCK, "v"},
    {"asc_datablock_reduce_min", SMALLEST, BLOCK, "v"},
    {"asc_repeat_reduce_sum", SUM, REPEAT, "v"},
    {"asc_repeat_reduce_max_only_value", LARGEST, REPEAT, "v"},
    {"asc_repeat_reduce_max_only_index", LARGEST, REPEAT, "I"},
    {"asc_repeat_reduce_max_value_index", LARGEST, REPEAT, "vi"},
    {"asc_repeat_reduce_max_index_value", LARGEST, REPEAT, "iv"},
    {"asc_repeat_reduce_min_only_value", SMALLEST, REPEAT, "v"},
    {"asc_repeat_reduce_min_only_index", SMALLEST, REPEAT, "I"},
    {"asc_repeat_reduce_min_value_index", SMALLEST, REPEAT, "vi"},
    {"asc_repeat_reduce_min_index_value", SMALLEST, REPEAT, "iv"},
};

static number tree_sum(const number *values, int count, isa_type type, bool saturates)
{
    if (count == 1) {
        return values[0];
    }
    return held_as(tree_sum(values, count / 2, type, saturates) +
                       tree_sum(values + count / 2, count / 2, type, saturates),
                   type, saturates);
}

static bool beats(operation op, number a, number b)
{
    if (isnan(a) || isnan(b)) {
        return !isnan(b);
    }
    a = op == LARGEST ? a : -a;
    b = op == LARGEST ? b : -b;
    return a > b || (a == b && signbit(b) && !signbit(a));
}

typedef struct {
    number value;
    int index; // -1 if no lane is live
} result;

static result reduce_group(trial *t, const call *c, isa_type type, const shape *s, int repeat, int first, int lanes)
{
    number values[128] = {0};
    int best = -1;
    for (int i = 0; i < lanes; i++) {
        if (is_live(s, repeat, first + i)) {
            values[i] = value_of(model_load(t, lane_bit(s, 1, repeat, first + i), bits_of(type)), type);
            best = best < 0 || beats(c->op, values[i], values[best]) ? i : best;
        }
    }
    bool saturates = !ctrl_bit(t, ISA_CTRL_KEEP_INF_NAN);
    number value = c->op == SUM ? tree_sum(values, lanes, type, saturates) : values[MAX(best, 0)];
    return (result){held_as(value, type, saturates), best};
}

static void check_register(trial *t, const call *c, isa_type type, result wanted)
{
    uint64_t value = 0;
    uint32_t index = 0;
    RIG_CALL(t->bench, c->op == LARGEST ? "asc_get_reduce_max_cnt" : "asc_get_reduce_min_cnt", type, type,
             (uintptr_t)&value, (uintptr_t)&index);
    cr_assert_eq(value, real_bits(wanted.value, type, TO_EVEN), "%s", t->label->str);
    cr_assert_eq(index, (uint32_t)wanted.index, "%s", t->label->str);
}

static void check_call(trial *t, const call *c, isa_type type, walk_mode mode)
{
    int bits = bits_of(type);
    shape s = random_shape(t, mode, bits, bits);
    const int lanes_of_scope[] = {[PAIR] = 2, [BLOCK] = s.lanes / 8, [REPEAT] = s.lanes};
    int lanes = lanes_of_scope[c->over];
    int record_bits = c->record[0] == 'I' ? 32 : (int)strlen(c->record) * bits;
    int repeat_bytes = s.lanes / lanes * record_bits / 8;
    int target = DST + MIN(repeat_bytes, 32) * pick(t, 0, 5);
    int stride = mode == BY_COUNT ? 1 : pick(t, 0, 2);
    if (mode == BY_COUNT) {
        TRIAL_RUN(t, c->name, type, type, target, s.address[1], s.count);
    } else {
        TRIAL_RUN(t, c->name, type, type, target, s.address[1], s.repeat_field, stride, s.block_stride[1],
                  s.repeat_stride[1]);
    }
    result overall = {0, -1};
    for (int repeat = 0; repeat < s.repeats; repeat++) {
        for (int group = 0; group < s.lanes / lanes; group++) {
            result r = reduce_group(t, c, type, &s, repeat, group * lanes, lanes);
            if (r.index < 0) {
                continue;
            }
            uint64_t record = 0;
            for (int field = 0; c->record[field]; field++) {
                record |= (c->record[field] == 'v' ? real_bits(r.value, type, TO_EVEN) : (uint64_t)r.index)
                          << field * bits;
            }
            model_store(t, 8 * (target + repeat * stride * repeat_bytes) + group * record_bits, record_bits, record);
            if (overall.index < 0 || beats(c->op, r.value, overall.value)) {
                overall = (result){r.value, repeat * s.lanes + r.index};
            }
        }
    }
    trial_check(t);
    if (c->over == REPEAT && c->op != SUM && overall.index >= 0) {
        check_register(t, c, type, overall);
    }
}

// A NaN or an infinity in nearly every repeat would hide the rest.
static void tame_source(trial *t, isa_type type)
{
    for (int i = 0; i < 8 * ROOM_BYTES / bits_of(type); i++) {
        if (!(fabsl(get(t, SRC0, i, type)) < 1000)) {
            put(t, SRC0, i, type, pick(t, 0, 1) ? 1024 : -1024);
        }
    }
}

Test(reductions, every_call_matches_the_model_in_every_walk)
{
    g_autoptr(trial) t = trial_create(1);
    for (int data = 0; data < 4; data++) {
        isa_type type = data % 2 ? ISA_FLOAT : ISA_HALF;
        fill_room(t, ISA_UB, SRC0, type);
        if (data >= 2) {
            tame_source(t, type);
        }
        for (const call *c = calls; c < calls + G_N_ELEMENTS(calls); c++) {
            for (int round = 0; round < 18; round++) {
                set_ctrl_bit(t, ISA_CTRL_KEEP_INF_NAN, round % 2);
                check_call(t, c, type, round % WALK_MODES);
            }
        }
    }
}

Test(reductions, saturating_sums_give_the_vendors_published_values)
{
    g_autoptr(trial) t = trial_create(2);
    set_ctrl_bit(t, ISA_CTRL_KEEP_INF_NAN, false);
    static const double example[] = {60000, 60000, -30000, 100};
    for (int i = 0; i < 4; i++) {
        put(t, SRC0, i, ISA_HALF, example[i]);
    }
    TRIAL_RUN(t, "asc_datablock_reduce_sum", ISA_HALF, ISA_HALF, DST, SRC0, 4);
    cr_assert_float_eq(get(t, DST, 0, ISA_HALF), 35604, 32); // the page leaves out the rounding to half

    for (int i = 0; i < 128; i++) {
        put(t, SRC0, i, ISA_HALF, i < 127 ? 1 : -INFINITY);
    }
    TRIAL_RUN(t, "asc_repeat_reduce_sum", ISA_HALF, ISA_HALF, DST, SRC0, 128);
    cr_assert_eq(get(t, DST, 0, ISA_HALF), -65376);
    put(t, SRC0, 127, ISA_HALF, NAN);
    TRIAL_RUN(t, "asc_repeat_reduce_sum", ISA_HALF, ISA_HALF, DST, SRC0, 128);
    cr_assert_eq(get(t, DST, 0, ISA_HALF), 126);
}

Test(reductions, may_write_over_the_start_of_their_source)
{
    g_autoptr(trial) t = trial_create(3);
    for (int i = 0; i < 40 * 64; i++) {
        put(t, SRC0, i, ISA_FLOAT, i);
    }
    TRIAL_RUN(t, "asc_repeat_reduce_sum", ISA_FLOAT, ISA_FLOAT, SRC0, SRC0, 40 * 64);
    for (int repeat = 0; repeat < 40; repeat++) {
        cr_assert_eq(get(t, SRC0, repeat, ISA_FLOAT), repeat * 64 * 64 + 63 * 32);
    }
}
