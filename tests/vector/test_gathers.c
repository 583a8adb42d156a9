// Gathers, the broadcast to blocks, and compaction by a pattern.
#include "tests/vector/shape.h"

static void model_gather(trial *t, size_t target, size_t offset_bit, int size_bytes)
{
    model_move(t, ISA_UB, target, ISA_UB, SRC0 + model_load(t, offset_bit, 32), size_bytes);
    if (t->tag) {
        memset(&t->model.tags[ISA_UB][target], t->tag, size_bytes);
    }
    t->tag = 0;
}

static void fill_offsets(trial *t, int elements, int element_bytes)
{
    fill_room(t, ISA_UB, SRC1, ISA_UINT32);
    for (int i = 0; i < ROOM_BYTES / 4; i++) {
        put(t, SRC1, i, ISA_UINT32, element_bytes * pick(t, 0, elements - 1));
    }
}

Test(gathers, elements_come_from_byte_offsets)
{
    static const isa_type types[] = {ISA_INT16, ISA_UINT16, ISA_HALF, ISA_BFLOAT16, ISA_INT32, ISA_UINT32, ISA_FLOAT};
    g_autoptr(trial) t = trial_create(1);
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++) {
        int bits = bits_of(types[i]);
        fill_room(t, ISA_UB, SRC0, types[i]);
        fill_offsets(t, 700, bits / 8);
        for (int round = 0; round < 15; round++) {
            shape s = random_shape(t, round % WALK_MODES, bits, bits);
            if (s.repeats * s.lanes > ROOM_BYTES / 4) {
                continue;
            }
            s.block_stride[0] = 1;
            if (s.mode == BY_COUNT) {
                TRIAL_RUN(t, "asc_gather", types[i], types[i], s.address[0], SRC0, SRC1, s.count);
            } else {
                TRIAL_RUN(t, "asc_gather", types[i], types[i], s.address[0], SRC0, SRC1, s.repeat_stride[0],
                          s.repeat_field);
            }
            FOR_LIVE_LANES (&s, repeat, lane) {
                model_gather(t, lane_bit(&s, 0, repeat, lane) / 8, 8 * SRC1 + 32 * (repeat * s.lanes + lane), bits / 8);
            }
            trial_check(t);
        }
    }
}

Test(gathers, offsets_too_scattered_to_list_are_still_covered)
{
    g_autoptr(trial) t = trial_create(2);
    fill_offsets(t, ROOM_BYTES / 2, 2);
    t->bench->proves_footprint = true;
    TRIAL_RUN(t, "asc_gather", ISA_HALF, ISA_HALF, DST, SRC0, SRC1, 3000);
    for (int i = 0; i < 3000; i++) {
        cr_assert_eq(get(t, DST, i, ISA_UINT16), get(t, SRC0 + (size_t)get(t, SRC1, i, ISA_UINT32), 0, ISA_UINT16));
    }
}

Test(gathers, a_misaligned_offset_gives_an_undefined_element)
{
    g_autoptr(trial) t = trial_create(3);
    put(t, SRC1, 0, ISA_UINT32, 8);
    put(t, SRC1, 1, ISA_UINT32, 9);
    TRIAL_RUN(t, "asc_gather", ISA_FLOAT, ISA_FLOAT, DST, SRC0, SRC1, 2);
    cr_assert_eq(t->bench->tags[ISA_UB][DST], 0);
    cr_assert_eq(t->bench->tags[ISA_UB][DST + 4], RIG_OWN_TAG);
}

Test(gathers, blocks_come_from_byte_offsets_whatever_the_mask)
{
    g_autoptr(trial) t = trial_create(4);
    fill_room(t, ISA_UB, SRC0, ISA_UINT32);
    fill_offsets(t, 300, 32);
    for (int round = 0; round < 40; round++) {
        isa_type type = round % 2 ? ISA_UINT16 : ISA_UINT32;
        shape s = random_shape(t, pick(t, COUNTER_MODE, NORMAL_MODE), 32, 32);
        int block_stride = pick(t, 0, 3);
        TRIAL_RUN(t, "asc_gather_datablock", type, type, DST, SRC0, SRC1, s.repeat_stride[0], block_stride, s.repeats);
        assert_accepted(t);
        for (int i = 0; i < 8 * s.repeats; i++) {
            model_gather(t, DST + 32 * (i / 8 * s.repeat_stride[0] + i % 8 * MAX(block_stride, 1)), 8 * SRC1 + 32 * i,
                         32);
        }
        trial_check(t);
    }
}

Test(gathers, brcb_fills_a_block_with_each_element_whatever_the_mask)
{
    g_autoptr(trial) t = trial_create(5);
    fill_room(t, ISA_UB, SRC0, ISA_UINT32);
    for (int round = 0; round < 40; round++) {
        isa_type type = round % 2 ? ISA_UINT16 : ISA_UINT32;
        int element_bytes = bits_of(type) / 8;
        shape s = random_shape(t, pick(t, COUNTER_MODE, NORMAL_MODE), 32, 32);
        TRIAL_RUN(t, "asc_brcb", type, type, DST, SRC0, s.block_stride[0], s.repeat_stride[0], s.repeats);
        for (int i = 0; i < 8 * s.repeats; i++) {
            int block = DST + 32 * (i / 8 * s.repeat_stride[0] + i % 8 * s.block_stride[0]);
            for (int at = 0; at < 32; at += element_bytes) {
                model_move(t, ISA_UB, block + at, ISA_UB, SRC0 + i * element_bytes, element_bytes);
            }
        }
        trial_check(t);
    }
}

static bool is_kept(trial *t, int pattern, size_t pattern_bit, int lane)
{
    switch (pattern) {
    case 0:
        return model_load(t, pattern_bit + lane, 1);
    case 1:
    case 2:
        return lane % 2 == pattern - 1;
    case 7:
        return true;
    default:
        return lane % 4 == pattern - 3;
    }
}

Test(gathers, reduce_packs_the_elements_that_a_pattern_picks)
{
    g_autoptr(trial) t = trial_create(6);
    fill_room(t, ISA_UB, SRC0, ISA_UINT32);
    for (int round = 0; round < 150; round++) {
        isa_type type = round % 2 ? ISA_UINT16 : ISA_UINT32;
        int bits = bits_of(type);
        shape s = random_shape(t, round % WALK_MODES, bits, bits);
        int pattern = s.mode == BY_COUNT || pick(t, 0, 2) == 0 ? 0 : pick(t, 1, 7);
        int pattern_stride = pick(t, 0, 2);
        // The mask picks no lanes. In counter mode it is the length of each repeat.
        int lanes = s.mode == NORMAL_MODE ? s.lanes : pick(t, 1, 600);
        int repeats = s.mode == BY_COUNT ? 1 : pick(t, 0, 4);
        if (s.mode == BY_COUNT) {
            TRIAL_RUN(t, "asc_reduce", type, type, DST, s.address[1], SRC1, lanes);
        } else {
            RIG_CALL(t->bench, "asc_set_vector_mask", ISA_VOID, ISA_VOID, 0, lanes);
            TRIAL_RUN(t, "asc_reduce", type, type, DST, s.address[1], SRC1, repeats, s.block_stride[1], pattern,
                      s.repeat_stride[1], pattern_stride);
        }
        uint64_t kept = 0;
        for (int i = 0; i < repeats * lanes; i++) {
            size_t source = lane_bit(&s, 1, i / lanes, i % lanes) / 8;
            model_touch(t, ISA_UB, source, bits / 8, false);
            if (is_kept(t, pattern, 8 * SRC1 + 256 * (i / lanes) * pattern_stride, i % lanes)) {
                model_move(t, ISA_UB, DST + kept++ * bits / 8, ISA_UB, source, bits / 8);
            }
        }
        trial_check(t);
        RIG_CALL0(t->bench, "asc_get_rsvd_count");
        cr_assert_eq(t->bench->call.returned, kept, "%s", t->label->str);
    }
}

Test(gathers, reduce_is_undefined_from_the_first_undefined_byte_of_its_pattern)
{
    g_autoptr(trial) t = trial_create(7);
    put(t, SRC1, 0, ISA_UINT32, 0x03030303);
    t->bench->tags[ISA_UB][SRC1 + 2] = 4;
    TRIAL_RUN(t, "asc_reduce", ISA_UINT32, ISA_UINT32, DST, SRC0, SRC1, 32);
    for (int i = 0; i < 8; i++) {
        cr_assert_eq(t->bench->tags[ISA_UB][DST + 4 * i], i < 4 ? 0 : 4);
    }
}
