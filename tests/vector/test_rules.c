// Operand rules, the mask registers, and the work that a call declares.
#include "tests/vector/shape.h"

#define ON_FLOATS(name, ...) RIG_CALL(t->bench, name, ISA_FLOAT, ISA_FLOAT, __VA_ARGS__)
#define UNTYPED(name, ...) RIG_CALL(t->bench, name, ISA_VOID, ISA_VOID, __VA_ARGS__)

Test(rules, operands_must_be_aligned)
{
    g_autoptr(trial) t = trial_create(1);
    ON_FLOATS("asc_add", DST, SRC0, SRC1 + 16, 8);
    assert_refused(t, ISA_BAD_ALIGNMENT, "src1");
    ON_FLOATS("asc_repeat_reduce_sum", DST + 4, SRC0, 64);
    assert_accepted(t);
    ON_FLOATS("asc_repeat_reduce_max_value_index", DST + 4, SRC0, 64);
    assert_refused(t, ISA_BAD_ALIGNMENT, "multiple of 8");
    RIG_CALL(t->bench, "asc_datablock_reduce_sum", ISA_HALF, ISA_HALF, DST + 16, SRC0, 64);
    assert_accepted(t);
    ON_FLOATS("asc_datablock_reduce_sum", DST + 16, SRC0, 64);
    assert_refused(t, ISA_BAD_ALIGNMENT, "multiple of 32");
    ON_FLOATS("asc_copy_gm2ub_align", DST + 4, SRC0, 64);
    assert_refused(t, ISA_BAD_ALIGNMENT, "dst");
    ON_FLOATS("asc_copy_gm2ub_align", DST, SRC0, 6);
    assert_refused(t, ISA_BAD_ALIGNMENT, "whole number of float");
}

Test(rules, a_field_that_the_card_would_cut_short_is_refused)
{
    g_autoptr(trial) t = trial_create(2);
    ON_FLOATS("asc_add", DST, SRC0, SRC1, 256, 1, 1, 1, 8, 8, 8);
    assert_refused(t, ISA_BAD_RANGE, "the card would use 0");
    ON_FLOATS("asc_add", DST, SRC0, SRC1, 2, 1, 1, 1, 8, 300, 8);
    assert_refused(t, ISA_BAD_RANGE, "src0_repeat_stride is 300");
    ON_FLOATS("asc_abs", DST, SRC0, 2, 1, 1, 8, 300);
    assert_accepted(t);
    RIG_CALL(t->bench, "asc_int42half", ISA_INT4, ISA_HALF, DST, SRC0, 2, 1, 1, 8, 300);
    assert_refused(t, ISA_BAD_RANGE, "src_repeat_stride is 300");
    RIG_CALL(t->bench, "asc_copy", ISA_INT32, ISA_INT32, DST, SRC0, 1, 1, 1, 4096, 8);
    assert_refused(t, ISA_BAD_RANGE, "0 to 4095");
    UNTYPED("asc_copy_gm2ub", DST, SRC0, 4096, 1, 0, 0);
    assert_refused(t, ISA_BAD_RANGE, "n_burst is 4096");
    ON_FLOATS("asc_copy_ub2gm_align", DST, SRC0, 1 << 21);
    assert_refused(t, ISA_BAD_RANGE, "2097151");
}

Test(rules, values_that_the_pages_rule_out_are_refused)
{
    g_autoptr(trial) t = trial_create(3);
    RIG_CALL(t->bench, "asc_shiftleft", ISA_INT16, ISA_INT16, DST, SRC0, 17, 8);
    assert_refused(t, ISA_BAD_RANGE, "16 bits");
    RIG_CALL(t->bench, "asc_shiftright", ISA_INT32, ISA_INT32, DST, SRC0, (uint64_t)-1, 8);
    assert_refused(t, ISA_BAD_RANGE, "value is -1");
    RIG_CALL(t->bench, "asc_half2int4", ISA_HALF, ISA_INT4, DST, SRC0, 7);
    assert_refused(t, ISA_BAD_RANGE, "pairs");
    UNTYPED("asc_set_vector_mask", 0, 6);
    RIG_CALL(t->bench, "asc_int42half", ISA_INT4, ISA_HALF, DST, SRC0, 1, 1, 1, 8, 2);
    assert_refused(t, ISA_BAD_RANGE, "pairs");
    ON_FLOATS("asc_copy_gm2ub_align", DST, SRC0, 1, 4, 9, 0, 0, 0);
    assert_refused(t, ISA_BAD_RANGE, "at most 32");
    RIG_CALL(t->bench, "asc_deq_int322half", ISA_INT32, ISA_HALF, DST, SRC0, 8);
    assert_refused(t, ISA_BAD_RANGE, "was not called");
    UNTYPED("asc_set_deq_scale", 0x3c00);
    RIG_CALL(t->bench, "asc_deq_int162b8_l", ISA_INT16, ISA_INT8, DST, SRC0, 8);
    assert_refused(t, ISA_BAD_RANGE, "not the last form");
}

Test(rules, likely_mistakes_draw_a_warning)
{
    g_autoptr(trial) t = trial_create(4);
    ON_FLOATS("asc_abs", DST, SRC0, 1, 0, 1, 8, 8);
    assert_warned(t, "dst_block_stride of 0");
    UNTYPED("asc_copy_ub2gm", DST, SRC0, 100);
    assert_warned(t, "last 4 bytes");
    RIG_CALL(t->bench, "asc_sub_scalar", ISA_INT32, ISA_INT32, DST, SRC0, (1 << 24) + 1, 8);
    assert_warned(t, "16777216 is subtracted");
    UNTYPED("asc_set_deq_scale", 0x3f800000, 0, false);
    RIG_CALL(t->bench, "asc_deq_int162b8_l", ISA_INT16, ISA_INT8, DST, SRC0, 8);
    assert_warned(t, "sign_mode is false");
}

Test(rules, what_the_vendor_leaves_open_is_unsupported)
{
    g_autoptr(trial) t = trial_create(5);
    RIG_CALL0(t->bench, "asc_get_overflow_status");
    assert_refused(t, ISA_UNSUPPORTED, "the vendor does not give");
    RIG_CALL(t->bench, "asc_squeeze", ISA_UINT16, ISA_UINT16, DST, SRC0, SRC1, 1, 2, 1, 0, 8, 8, 8);
    assert_refused(t, ISA_UNSUPPORTED, "the vendor does not say");
    ON_FLOATS("asc_copy_ub2gm_align", DST, SRC0, 1, 4, 0, 1, 0, 0);
    assert_refused(t, ISA_UNSUPPORTED, "the vendor does not say");
}

Test(rules, only_some_calls_may_feed_their_target_back)
{
    g_autoptr(trial) t = trial_create(6);
    ON_FLOATS("asc_max", DST, SRC0, DST, 3, 1, 1, 1, 0, 8, 0);
    assert_accepted(t);
    ON_FLOATS("asc_max", DST, DST, SRC1, 3, 1, 1, 1, 0, 0, 8);
    assert_refused(t, ISA_BAD_OVERLAP, "repeat 1 reads from src0");
    ON_FLOATS("asc_div", DST, SRC0, DST, 3, 1, 1, 1, 0, 8, 0);
    assert_refused(t, ISA_BAD_OVERLAP, "repeat 1 reads from src1");
    RIG_CALL(t->bench, "asc_add", ISA_INT16, ISA_INT16, DST, SRC0, DST, 3, 1, 1, 1, 0, 8, 0);
    assert_refused(t, ISA_BAD_OVERLAP, "repeat 1 reads from src1");
}

Test(rules, some_calls_cannot_work_in_place)
{
    g_autoptr(trial) t = trial_create(7);
    RIG_CALL(t->bench, "asc_brcb", ISA_UINT32, ISA_UINT32, DST, DST, 1, 8, 1);
    assert_refused(t, ISA_BAD_OVERLAP, "cannot work in place");
    ON_FLOATS("asc_gather", DST, DST, SRC1, 8);
    assert_refused(t, ISA_BAD_OVERLAP, "cannot work in place");
    RIG_CALL(t->bench, "asc_fma", ISA_HALF, ISA_FLOAT, DST, DST, SRC1, 8);
    assert_refused(t, ISA_BAD_OVERLAP, "cannot work in place");
    RIG_CALL(t->bench, "asc_half2float", ISA_HALF, ISA_FLOAT, DST, DST, 128);
    assert_refused(t, ISA_BAD_OVERLAP, "earlier repeat");
    RIG_CALL(t->bench, "asc_float2half", ISA_FLOAT, ISA_HALF, DST, DST, 640);
    assert_accepted(t);
    UNTYPED("asc_copy_ub2ub", DST + 32, DST, 64);
    assert_refused(t, ISA_BAD_OVERLAP, "burst 0");
    RIG_CALL0(t->bench, "asc_set_mask_count");
    UNTYPED("asc_set_vector_mask", 0, 100);
    RIG_CALL(t->bench, "asc_copy", ISA_INT32, ISA_INT32, DST + 416, DST, 4, 1, 1, 13, 0);
    assert_accepted(t);
    RIG_CALL(t->bench, "asc_copy", ISA_INT32, ISA_INT32, DST + 416, DST, 4, 1, 1, 13, 13);
    assert_refused(t, ISA_BAD_OVERLAP, "repeat 1");
}

// The vendor's two rules, tried element by element.
static bool breaks_overlap_rules(const shape *s)
{
    int first_writer[ROOM_BYTES / 4] = {0}; // its repeat plus 1
    for (int repeat = 0; repeat < s->repeats; repeat++) {
        int writing_lane[ROOM_BYTES / 4] = {0}; // plus 1
        for (int lane = 0; lane < s->lanes; lane++) {
            size_t element = lane_bit(s, 0, repeat, lane) / 32;
            if (is_live(s, repeat, lane)) {
                writing_lane[element] = lane + 1;
                first_writer[element] = first_writer[element] ? first_writer[element] : repeat + 1;
            }
        }
        for (int lane = 0; lane < s->lanes; lane++) {
            size_t element = lane_bit(s, 1, repeat, lane) / 32;
            if (is_live(s, repeat, lane) && first_writer[element] &&
                (first_writer[element] <= repeat || writing_lane[element] != lane + 1)) {
                return true;
            }
        }
    }
    return false;
}

Test(rules, overlap_is_judged_exactly_for_any_strides_and_mask)
{
    g_autoptr(trial) t = trial_create(8);
    fill_room(t, ISA_UB, DST, ISA_UINT32);
    int accepted = 0;
    enum { ROUNDS = 1000 };
    for (int round = 0; round < ROUNDS; round++) {
        shape s = random_shape(t, pick(t, COUNTER_MODE, NORMAL_MODE), 32, 32);
        s.address[1] = round % 4 ? 32 * pick(t, 0, 20) : s.address[0];
        bool allowed =
            RIG_CALL(t->bench, "asc_shiftright", ISA_UINT32, ISA_UINT32, s.address[0], s.address[1], 0, s.repeat_field,
                     s.block_stride[0], s.block_stride[1], s.repeat_stride[0], s.repeat_stride[1]);
        cr_assert_eq(allowed, !breaks_overlap_rules(&s), "round %d: %s", round, t->bench->message);
        if (allowed) {
            accepted++;
            run_shaped(t, "asc_shiftright", ISA_UINT32, ISA_UINT32, &s, 2, &(uint64_t){0});
            FOR_LIVE_LANES (&s, repeat, lane) {
                model_store(t, lane_bit(&s, 0, repeat, lane), 32, model_load(t, lane_bit(&s, 1, repeat, lane), 32));
            }
            trial_check(t);
        }
    }
    cr_assert(accepted > ROUNDS / 10 && accepted < ROUNDS - ROUNDS / 10, "%d were accepted", accepted);
}

Test(rules, a_count_form_leaves_its_count_as_the_mask_in_normal_mode)
{
    g_autoptr(trial) t = trial_create(9);
    RIG_CALL0(t->bench, "asc_set_mask_count");
    ON_FLOATS("asc_abs", DST, SRC0, 10);
    cr_assert(t->bench->instruction.writes_state & ISA_STATE_MASK_CLOBBERED);
    TRIAL_RUN(t, "asc_duplicate", ISA_INT16, ISA_INT16, DST, 77, 1, 1, 8);
    model_store(t, 8 * DST + 16 * 1, 16, 77);
    model_store(t, 8 * DST + 16 * 3, 16, 77);
    trial_check(t);
}

Test(rules, no_lanes_means_no_effect)
{
    g_autoptr(trial) t = trial_create(10);
    TRIAL_RUN(t, "asc_add", ISA_HALF, ISA_HALF, DST, SRC0, SRC1, 0);
    trial_check(t);
    TRIAL_RUN(t, "asc_repeat_reduce_max_only_value", ISA_HALF, ISA_HALF, DST, SRC0, 4, 1, 1, 8);
    trial_check(t);
    UNTYPED("asc_set_vector_mask", UINT64_MAX, UINT64_MAX);
    TRIAL_RUN(t, "asc_exp", ISA_HALF, ISA_HALF, DST, SRC0, 0, 1, 1, 8, 8);
    trial_check(t);
    TRIAL_RUN(t, "asc_copy_gm2ub_align", ISA_HALF, ISA_HALF, DST, SRC0, 3, 0, 2, 2, 0, 0);
    trial_check(t);
}

Test(rules, work_counts_repeats_and_live_lanes)
{
    g_autoptr(trial) t = trial_create(11);
    const isa_work *work = &t->bench->instruction.work;
    RIG_CALL(t->bench, "asc_fma", ISA_HALF, ISA_FLOAT, DST, SRC0, SRC1, 130);
    cr_assert(work->steps == 3 && work->flops == 2 * 130 && work->bytes == 4 * 130);
    cr_assert_eq(t->bench->instruction.operands[1].blocks_per_repeat, 4);
    UNTYPED("asc_set_vector_mask", 1, 0xff);
    RIG_CALL(t->bench, "asc_exp", ISA_HALF, ISA_HALF, DST, SRC0, 5, 1, 1, 8, 8);
    cr_assert(work->steps == 5 && work->flops == 5 * 9 && work->bytes == 5 * 9 * 2);
    cr_assert_str_eq(work->rate, "vector_exp_fp16");
}
