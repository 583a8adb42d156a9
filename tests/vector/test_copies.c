// Copies between GM and UB, with padding and atomics, and within UB.
#include "tests/vector/trial.h"

static const isa_type types[] = {ISA_INT8,  ISA_UINT8,  ISA_INT16, ISA_UINT16, ISA_HALF,   ISA_BFLOAT16,
                                 ISA_INT32, ISA_UINT32, ISA_FLOAT, ISA_INT64,  ISA_UINT64, ISA_DOUBLE};
enum { LOADABLE_TYPES = 9 };

static trial *trial_with_data(uint32_t seed)
{
    trial *t = trial_create(seed);
    for (int m = ISA_GM; m <= ISA_UB; m++) {
        fill_room(t, m, DST, ISA_INT32);
        fill_room(t, m, SRC0, ISA_INT32);
    }
    return t;
}

static int whole_blocks_bytes(int size_bytes)
{
    return (size_bytes + 31) / 32 * 32;
}

Test(copies, in_blocks_leave_gaps_between_bursts)
{
    static const struct {
        const char *name;
        isa_memory to, from;
    } paths[] = {
        {"asc_copy_gm2ub", ISA_UB, ISA_GM}, {"asc_copy_ub2gm", ISA_GM, ISA_UB}, {"asc_copy_ub2ub", ISA_UB, ISA_UB}};
    g_autoptr(trial) t = trial_with_data(1);
    for (int round = 0; round < 120; round++) {
        isa_memory to = paths[round % 3].to;
        isa_memory from = paths[round % 3].from;
        int target = DST + pick(t, 0, 9) * (to == ISA_GM ? 1 : 32);
        int source = SRC0 + pick(t, 0, 9) * (from == ISA_GM ? 1 : 32);
        int bursts = round % 2 ? pick(t, 0, 9) : 1;
        int blocks = pick(t, 0, 20);
        int source_gap = pick(t, 0, 3);
        int target_gap = pick(t, 0, 3);
        if (round % 2) {
            TRIAL_RUN(t, paths[round % 3].name, ISA_VOID, ISA_VOID, target, source, bursts, blocks, source_gap,
                      target_gap);
        } else {
            int lost_bytes = round % 4 ? pick(t, 1, 31) : 0;
            TRIAL_RUN(t, paths[round % 3].name, ISA_VOID, ISA_VOID, target, source, 32 * blocks + lost_bytes);
            cr_assert_eq(t->bench->complained, lost_bytes > 0);
        }
        for (int i = 0; i < bursts; i++) {
            model_move(t, to, target + 32 * i * (blocks + target_gap), from, source + 32 * i * (blocks + source_gap),
                       32 * blocks);
        }
        trial_check(t);
        cr_assert_eq(t->bench->instruction.work.bytes, 32U * bursts * blocks);
    }
}

Test(copies, unaligned_loads_pad_each_burst_and_unasked_filler_is_undefined)
{
    g_autoptr(trial) t = trial_with_data(2);
    for (int round = 0; round < 20 * LOADABLE_TYPES; round++) {
        isa_type type = types[round % LOADABLE_TYPES];
        int bits = bits_of(type);
        bool by_size = round % 4 == 0;
        bool padded = round % 4 >= 2;
        int bursts = by_size ? 1 : pick(t, 1, 9);
        int elements = pick(t, 1, 70);
        int left = padded ? pick(t, 0, 256 / bits) : 0;
        int right = padded ? pick(t, left == 0, 256 / bits) : 0;
        int source_gap_bytes = pick(t, 0, 45);
        int target_gap = pick(t, 0, 2);
        int source = SRC0 + pick(t, 0, 33);
        int size_bytes = elements * bits / 8;
        uint64_t pad = random_bits(t->bench->random, type);
        RIG_CALL(t->bench, "asc_set_copy_pad_val", type, type, pad);
        if (by_size) {
            TRIAL_RUN(t, "asc_copy_gm2ub_align", type, type, DST, source, size_bytes);
        } else {
            TRIAL_RUN(t, "asc_copy_gm2ub_align", type, type, DST, source, bursts, size_bytes, left, right,
                      source_gap_bytes, target_gap);
        }
        int row_bytes = whole_blocks_bytes((left + elements + right) * bits / 8);
        for (int i = 0; i < bursts; i++) {
            int row = DST + i * (row_bytes + 32 * target_gap);
            int from = source + i * (size_bytes + source_gap_bytes);
            for (int bit = 0; bit < 8 * row_bytes; bit += bits) {
                t->tag = padded ? 0 : RIG_OWN_TAG;
                model_store(t, 8 * row + bit, bits, padded ? pad : element_at(t->model.bytes[ISA_GM], 8 * from, bits));
            }
            model_move(t, ISA_UB, row + left * bits / 8, ISA_GM, from, size_bytes);
        }
        trial_check(t);
        cr_assert_eq(t->bench->instruction.makes_undefined, !padded && row_bytes > size_bytes);
    }
}

Test(copies, padding_is_undefined_until_a_pad_value_is_set)
{
    g_autoptr(trial) t = trial_create(3);
    TRIAL_RUN(t, "asc_copy_gm2ub_align", ISA_FLOAT, ISA_FLOAT, DST, SRC0, 1, 28, 1, 0, 0, 0);
    cr_assert(t->bench->instruction.makes_undefined);
    for (int i = 0; i < 32; i++) {
        cr_assert_eq(t->bench->tags[ISA_UB][DST + i], i < 4 ? RIG_OWN_TAG : 0);
    }
}

Test(copies, unaligned_stores_write_only_their_bytes)
{
    g_autoptr(trial) t = trial_with_data(4);
    for (size_t round = 0; round < 10 * G_N_ELEMENTS(types); round++) {
        isa_type type = types[round % G_N_ELEMENTS(types)];
        int bursts = round % 5 ? pick(t, 1, 9) : 1;
        int size_bytes = pick(t, 1, 70) * bits_of(type) / 8;
        int source_gap = pick(t, 0, 2);
        int target_gap_bytes = pick(t, 0, 45);
        int target = DST + pick(t, 0, 33);
        if (round % 5) {
            TRIAL_RUN(t, "asc_copy_ub2gm_align", type, type, target, SRC0, bursts, size_bytes, 0, 0, source_gap,
                      target_gap_bytes);
        } else {
            TRIAL_RUN(t, "asc_copy_ub2gm_align", type, type, target, SRC0, size_bytes);
        }
        for (int i = 0; i < bursts; i++) {
            model_move(t, ISA_GM, target + i * (size_bytes + target_gap_bytes), ISA_UB,
                       SRC0 + i * (whole_blocks_bytes(size_bytes) + 32 * source_gap), size_bytes);
        }
        trial_check(t);
    }
}

typedef enum { ADD, LARGER, SMALLER } atomic_op;

// An undefined operand on either side spoils the element, which is how a sum into uncleared GM shows.
static void model_atomic(trial *t, atomic_op op, isa_type type, int target, int source)
{
    int bits = bits_of(type);
    number a = value_of(element_at(t->model.bytes[ISA_GM], 8 * target, bits), type);
    number b = value_of(model_load(t, 8 * source, bits), type);
    bool first_is_larger = a > b || (a == b && signbit(b));
    number result = op == ADD || isnan(a) || isnan(b) ? a + b : first_is_larger == (op == LARGER) ? a : b;
    set_element(t->model.bytes[ISA_GM], 8 * target, bits,
                is_real(type) ? real_bits(result, type, TO_EVEN) : wrapped_bits(result, type));
    for (int i = 0; i < bits / 8; i++) {
        t->tag = MAX(t->tag, t->model.tags[ISA_GM][target + i]);
    }
    memset(&t->model.tags[ISA_GM][target], t->tag, bits / 8);
    model_touch(t, ISA_GM, target, bits / 8, true);
    t->tag = 0;
}

Test(copies, stores_combine_with_gm_under_an_atomic_mode)
{
    static const char *const ops[] = {"add", "max", "min"};
    static const struct {
        const char *suffix;
        isa_type type;
    } modes[] = {{"float", ISA_FLOAT}, {"float16", ISA_HALF}, {"bfloat", ISA_BFLOAT16},
                 {"int", ISA_INT32},   {"int16", ISA_INT16},  {"int8", ISA_INT8}};
    g_autoptr(trial) t = trial_create(5);
    for (int round = 0; round < 36; round++) {
        atomic_op op = round % 3;
        isa_type type = modes[round / 6].type;
        int element_bytes = bits_of(type) / 8;
        fill_room(t, ISA_GM, DST, type);
        fill_room(t, ISA_UB, SRC0, type);
        g_autofree char *setter = g_strdup_printf("asc_set_atomic_%s_%s", ops[op], modes[round / 6].suffix);
        RIG_CALL0(t->bench, setter);
        int size_bytes = round % 2 ? 32 * pick(t, 20, 40) : element_bytes * pick(t, 200, 300);
        if (round % 2) {
            TRIAL_RUN(t, "asc_copy_ub2gm", ISA_VOID, ISA_VOID, DST, SRC0, 3, size_bytes / 32, 0, 1);
        } else {
            TRIAL_RUN(t, "asc_copy_ub2gm_align", type, type, DST, SRC0, 3, size_bytes, 0, 0, 0, 32);
        }
        for (int burst = 0; burst < 3; burst++) {
            for (int at = 0; at < size_bytes; at += element_bytes) {
                model_atomic(t, op, type, DST + burst * (size_bytes + 32) + at,
                             SRC0 + burst * whole_blocks_bytes(size_bytes) + at);
            }
        }
        trial_check(t);
    }
    TRIAL_RUN(t, "asc_copy_gm2ub", ISA_VOID, ISA_VOID, DST, DST, 64);
    model_move(t, ISA_UB, DST, ISA_GM, DST, 64);
    trial_check(t);
    RIG_CALL0(t->bench, "asc_set_atomic_none");
    TRIAL_RUN(t, "asc_copy_ub2gm", ISA_VOID, ISA_VOID, DST, SRC0, 64);
    model_move(t, ISA_GM, DST, ISA_UB, SRC0, 64);
    trial_check(t);
}
