// What only the intrinsics do on a vector core, against plain models.
#include "tests/vector/trial.h"

enum { BITS = SRC1 + 8192, SPARE = SRC1 + 12288 };

static bool bit_at(const trial *t, size_t index)
{
    return element_at(t->bench->memory[ISA_UB] + BITS, index, 1);
}

static void fill_ramps(trial *t, isa_type type, int count)
{
    for (int i = 0; i < count; i++) {
        put(t, DST, i, type, -1);
        put(t, SRC0, i, type, i);
        put(t, SRC1, i, type, 1000 + i);
    }
}

static void select_in_style(trial *t, isa_type type, int style)
{
    uint64_t scalar = real_bits(-7, type, TO_EVEN);
    set_element(t->bench->memory[ISA_UB] + SPARE, 0, 32, style == 0 ? scalar : BITS);
    RIG_CALL(t->bench, "set_cmpmask", ISA_VOID, ISA_VOID, SPARE);
    if (style == 0) {
        RIG_CALL(t->bench, "vsel", type, type, DST, SRC0, BITS, 3, 1, 1, 1, 8, 8, 8, 1);
    } else if (style == 1) {
        RIG_CALL(t->bench, "aicsim_select_scalar", type, type, DST, SRC0, BITS, scalar, 3, 1, 1, 1, 8, 8, 8);
    } else if (style == 2) {
        RIG_CALL(t->bench, "vsel", type, type, DST, SRC0, SRC1, 3, 1, 1, 1, 8, 8, 8, 2);
    } else {
        RIG_CALL(t->bench, "aicsim_select_tensors", type, type, DST, SRC0, SRC1, BITS, 3, 1, 1, 1, 8, 8, 8);
    }
    assert_accepted(t);
}

Test(intrinsics, a_select_by_bits_in_ub_uses_up_a_bit_for_each_lane_of_each_repeat)
{
    g_autoptr(trial) t = trial_create(1);
    for (int round = 0; round < 16; round++) {
        isa_type type = round & 4 ? ISA_HALF : ISA_FLOAT;
        bool counts = round & 8;
        int style = round % 4, lanes = 2048 / bits_of(type), count = 2 * lanes + 11;
        uint64_t mask = counts ? (uint64_t)count : 0x00ff00000000f0f1;
        fill_ramps(t, type, 3 * lanes);
        set_ctrl_bit(t, ISA_CTRL_COUNTER_MASK, counts);
        RIG_CALL(t->bench, "set_vector_mask", ISA_VOID, ISA_VOID, 0, mask);
        select_in_style(t, type, style);
        for (int i = 0; i < 3 * lanes; i++) {
            bool is_live = counts ? i < count : i % lanes < 64 && mask >> i % lanes & 1;
            int second = style < 2 ? -7 : 1000 + i;
            int chosen = bit_at(t, i) ? i : second;
            cr_assert(get(t, DST, i, type) == (is_live ? chosen : -1), "round %d, lane %d", round, i);
        }
    }
}

Test(intrinsics, a_select_by_bits_in_ub_passes_on_only_what_it_takes)
{
    g_autoptr(trial) t = trial_create(2);
    t->bench->follows_tags = true;
    uint8_t *tags = t->bench->tags[ISA_UB];
    memset(tags, 0, WINDOW_BYTES);
    memset(tags + SRC0, 3, 512);
    tags[BITS + 9] = 5;
    RIG_CALL(t->bench, "aicsim_select_scalar", ISA_FLOAT, ISA_FLOAT, DST, SRC0, BITS, 0, 2, 1, 1, 1, 8, 8, 8);
    for (int i = 0; i < 128; i++) {
        cr_assert_eq(tags[DST + 4 * i], i / 8 == 9 ? 5 : 3 * bit_at(t, i), "lane %d", i);
    }
}

Test(intrinsics, the_accumulator_adds_the_sums_of_the_repeats_in_order)
{
    g_autoptr(trial) t = trial_create(3);
    // In half, 2048 + 1 is 2048 again. A tree over the repeats would keep some of the ones.
    for (int i = 0; i < 5 * 128; i++) {
        put(t, SRC0, i, ISA_HALF, i < 128 ? 16 : i % 128 == 0);
    }
    put(t, DST, 0, ISA_HALF, -1);
    RIG_CALL(t->bench, "vcadd", ISA_HALF, ISA_HALF, DST, SRC0, 5, 1, 1, 8, 1);
    RIG_CALL0(t->bench, "get_acc_val");
    cr_assert(value_of(t->bench->call.returned, ISA_HALF) == 2048 && get(t, DST, 0, ISA_HALF) == -1);

    fill_ramps(t, ISA_FLOAT, 3000);
    set_ctrl_bit(t, ISA_CTRL_COUNTER_MASK, true);
    RIG_CALL(t->bench, "set_vector_mask", ISA_VOID, ISA_VOID, 0, 3000);
    RIG_CALL(t->bench, "vcadd", ISA_FLOAT, ISA_FLOAT, DST, SRC0, 1, 1, 1, 8, 1);
    RIG_CALL0(t->bench, "asc_get_acc_val");
    cr_assert(value_of(t->bench->call.returned, ISA_FLOAT) == 2999 * 1500);
}

Test(intrinsics, an_extreme_is_stored_in_the_order_asked_for_and_kept_in_a_register)
{
    g_autoptr(trial) t = trial_create(4);
    fill_ramps(t, ISA_FLOAT, 256);
    put(t, SRC0, 70, ISA_FLOAT, 512);
    const uint64_t value = 0x44000000, index = 6;
    // By Order_t, what the second repeat leaves.
    const uint64_t records[] = {value | index << 32, index | value << 32, value, index};
    for (uint64_t order = 0; order < 4; order++) {
        int bits = order < 2 ? 64 : 32;
        RIG_CALL(t->bench, "vcmax", ISA_FLOAT, ISA_FLOAT, DST, SRC0, 2, 1, 1, 8, order);
        cr_assert_eq(element_at(t->bench->memory[ISA_UB], bits, bits), records[order]);
    }
    cr_assert(RIG_CALL0(t->bench, "get_max_min_cnt"));
    cr_assert_eq(t->bench->call.returned, value | UINT64_C(70) << 32);
    RIG_CALL(t->bench, "vcmin", ISA_FLOAT, ISA_FLOAT, DST, SRC1, 1, 1, 1, 8, 2);
    cr_assert(get(t, DST, 0, ISA_FLOAT) == 1000);
}

Test(intrinsics, the_register_of_an_extreme_needs_a_dense_source_of_the_same_type)
{
    g_autoptr(trial) t = trial_create(5);
    uint32_t value, index;
    RIG_CALL(t->bench, "asc_repeat_reduce_max_only_value", ISA_FLOAT, ISA_FLOAT, DST, SRC0, 2, 1, 1, 16);
    RIG_CALL(t->bench, "asc_get_reduce_max_cnt", ISA_FLOAT, ISA_FLOAT, (uintptr_t)&value, (uintptr_t)&index);
    assert_refused(t, ISA_BAD_RANGE, "src_repeat_stride of 8");
    RIG_CALL(t->bench, "vcmin", ISA_FLOAT, ISA_FLOAT, DST, SRC0, 1, 1, 2, 8, 0);
    RIG_CALL0(t->bench, "get_max_min_cnt");
    assert_refused(t, ISA_BAD_RANGE, "src_block_stride of 1");
    RIG_CALL(t->bench, "vcmin", ISA_FLOAT, ISA_FLOAT, DST, SRC0, 1, 1, 1, 0, 0);
    cr_assert(RIG_CALL0(t->bench, "get_max_min_cnt"));
    RIG_CALL(t->bench, "asc_get_reduce_min_cnt", ISA_HALF, ISA_HALF, (uintptr_t)&value, (uintptr_t)&index);
    assert_refused(t, ISA_BAD_RANGE, "the reduction was of float");
}

// The shapes are those of the vendor's libraries.
Test(intrinsics, a_block_reduction_works_in_place)
{
    g_autoptr(trial) t = trial_create(6);
    static const int strides[][3] = {{1, 1, 8}, {1, 1, 24}, {16, 2, 16}, {1, 1, 4}};
    for (size_t shape = 0; shape < G_N_ELEMENTS(strides); shape++) {
        const int *s = strides[shape];
        fill_ramps(t, ISA_FLOAT, 4096);
        RIG_CALL(t->bench, "vcgmax", ISA_FLOAT, ISA_FLOAT, SRC0, SRC0, 20, s[0], s[1], s[2]);
        assert_accepted(t);
        for (int i = 0; i < 20 * 8; i++) {
            int largest = (i / 8 * s[2] + i % 8 * s[1]) * 8 + 7;
            cr_assert(get(t, SRC0, i / 8 * s[0] * 8 + i % 8, ISA_FLOAT) == largest);
        }
    }
}

Test(intrinsics, a_gather_may_share_an_array_with_its_table_but_no_byte_that_it_reads)
{
    g_autoptr(trial) t = trial_create(7);
    fill_ramps(t, ISA_FLOAT, 512);
    for (int i = 0; i < 128; i++) {
        put(t, SRC1, i, ISA_UINT32, 4 * (i % 2 ? 127 - i : 256 + i));
    }
    RIG_CALL(t->bench, "vgather", ISA_FLOAT, ISA_FLOAT, SRC0 + 512, SRC1, SRC0 | UINT64_C(8) << 32 | UINT64_C(2) << 56);
    assert_accepted(t);
    cr_assert(get(t, SRC0, 128, ISA_FLOAT) == 256 && get(t, SRC0, 255, ISA_FLOAT) == 0);
    put(t, SRC1, 3, ISA_UINT32, 4 * 255);
    RIG_CALL(t->bench, "asc_gather", ISA_FLOAT, ISA_FLOAT, SRC0 + 512, SRC0, SRC1, 128);
    assert_refused(t, ISA_BAD_OVERLAP, "dst overlaps the part of src");
    RIG_CALL(t->bench, "asc_gather", ISA_FLOAT, ISA_FLOAT, SRC0 + 512, SRC0, SRC1, 127);
    assert_accepted(t);
    memset(t->bench->memory[ISA_UB] + SRC1, 0, 32);
    put(t, SRC1, 7, ISA_UINT32, 512 + 7 * 32);
    RIG_CALL(t->bench, "vgatherb", ISA_UINT32, ISA_UINT32, SRC0 + 512, SRC1, SRC0, 8, 1, 1);
    assert_refused(t, ISA_BAD_OVERLAP, "dst overlaps the part of src");
}

Test(intrinsics, a_packed_merge_stops_when_a_list_runs_out)
{
    g_autoptr(trial) t = trial_create(8);
    const uint64_t lists[4] = {SRC0, SRC1};
    for (int i = 0; i < 5; i++) {
        put(t, SRC0, 2 * i, ISA_FLOAT, 10 - 2 * i);
        put(t, SRC1, 2 * i, ISA_FLOAT, 9 - 2 * i);
    }
    RIG_CALL(t->bench, "vmrgsort4", ISA_FLOAT, ISA_FLOAT, DST, (uintptr_t)lists, 5 | 2 << 16, 1 | 3 << 8 | 1 << 12);
    assert_accepted(t);
    cr_assert(get(t, DST, 0, ISA_FLOAT) == 10 && get(t, DST, 6, ISA_FLOAT) == 7);
    RIG_CALL0(t->bench, "get_vms4_sr");
    cr_assert_eq(t->bench->call.returned, 2 | 2 << 16);
}

Test(intrinsics, the_type_of_an_atomic_turns_it_on_and_its_operation_stays)
{
    g_autoptr(trial) t = trial_create(9);
    const isa_atomic_mode *mode = &t->bench->registers.atomic;
    RIG_CALL0(t->bench, "set_atomic_f16");
    cr_assert(mode->op == ISA_ATOMIC_ADD && mode->type == ISA_HALF);
    RIG_CALL0(t->bench, "set_atomic_min");
    cr_assert_eq(mode->op, ISA_ATOMIC_MIN);
    RIG_CALL0(t->bench, "set_atomic_none");
    RIG_CALL0(t->bench, "set_atomic_max");
    cr_assert_eq(mode->op, ISA_ATOMIC_NONE);
    RIG_CALL0(t->bench, "set_atomic_s8");
    cr_assert(mode->op == ISA_ATOMIC_MAX && mode->type == ISA_INT8);
}

Test(intrinsics, a_16_bit_atomic_saturates_unless_infinity_is_kept)
{
    g_autoptr(trial) t = trial_create(10);
    static const struct {
        const char *setter;
        uint16_t largest, infinity;
    } types[] = {{"asc_set_atomic_add_float16", 0x7bff, 0x7c00}, {"asc_set_atomic_add_bfloat", 0xff7f, 0xff80}};
    for (int round = 0; round < 4; round++) {
        bool keeps = round % 2;
        set_ctrl_bit(t, ISA_CTRL_KEEP_INF_NAN, keeps);
        set_element(t->bench->memory[ISA_GM], 0, 16, types[round / 2].largest);
        set_element(t->bench->memory[ISA_UB], 0, 16, types[round / 2].largest);
        RIG_CALL0(t->bench, types[round / 2].setter);
        RIG_CALL(t->bench, "copy_ubuf_to_gm", ISA_VOID, ISA_VOID, 0, 0, 0, 1, 1, 0, 0);
        cr_assert_eq(element_at(t->bench->memory[ISA_GM], 0, 16),
                     keeps ? types[round / 2].infinity : types[round / 2].largest);
    }
}

Test(intrinsics, a_cross_core_word_holds_the_mode_and_the_id)
{
    g_autoptr(trial) t = trial_create(11);
    const isa_instruction *last = &t->bench->instruction;
    cr_assert(RIG_CALL(t->bench, "ffts_cross_core_sync", ISA_VOID, ISA_VOID, 5, 0xd21));
    cr_assert(last->kind == ISA_CROSS_ARRIVE && last->pipe == ISA_PIPE_MTE3);
    cr_assert(last->sync.mode == ISA_CROSS_CUBE_VECTOR && last->sync.id == 13);
    cr_assert(RIG_CALL(t->bench, "wait_flag_dev", ISA_VOID, ISA_VOID, 13));
    cr_assert(last->kind == ISA_CROSS_WAIT && last->sync.id == 13);
    RIG_CALL(t->bench, "ffts_cross_core_sync", ISA_VOID, ISA_VOID, 5, 0x031);
    assert_refused(t, ISA_BAD_RANGE, "the mode is 3");
}

Test(intrinsics, what_the_vendor_does_not_describe_is_refused)
{
    g_autoptr(trial) t = trial_create(12);
    RIG_CALL(t->bench, "vmaxs", ISA_FLOAT, ISA_FLOAT, DST, SRC0, 0, 1, 1, 1, 8, 8, true, false);
    assert_refused(t, ISA_UNSUPPORTED, "repeat_stride_mode");
    RIG_CALL(t->bench, "vmla", ISA_VOID, ISA_VOID, DST, SRC0, SRC1, 0);
    assert_refused(t, ISA_UNSUPPORTED, "packs its fields");
}

Test(intrinsics, scalar_conversions_round_as_their_names_say)
{
    g_autoptr(trial) t = trial_create(13);
    static const struct {
        const char *name;
        float value;
        int64_t result;
    } rows[] = {{"conv_f322s32r", -2.5F, -2},
                {"conv_f322s32a", -2.5F, -3},
                {"conv_f322s32f", -2.25F, -3},
                {"conv_f322s32c", -2.75F, -2},
                {"conv_f322f16o", 1.0001F, 0x3c01}};
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        RIG_CALL(t->bench, rows[i].name, ISA_VOID, ISA_VOID, real_bits(rows[i].value, ISA_FLOAT, TO_EVEN));
        cr_expect_eq((int64_t)t->bench->call.returned, rows[i].result, "%s", rows[i].name);
    }
}
