// Burst copies, fills and the registers.
#include "tests/cube/model.h"

typedef struct {
    const char *name;
    isa_type type;
    isa_memory source, target;
} burst_call;

Test(copies, bursts_count_blocks_and_gaps)
{
    static const burst_call calls[] = {
        {"asc_copy_gm2l1", ISA_VOID, ISA_GM, ISA_L1},       {"asc_copy_l12gm", ISA_VOID, ISA_L1, ISA_GM},
        {"asc_copy_l12l0c", ISA_HALF, ISA_L1, ISA_L0C},     {"asc_copy_l12l0c", ISA_FLOAT, ISA_L1, ISA_L0C},
        {"asc_copy_l12l0c", ISA_BFLOAT16, ISA_L1, ISA_L0C}, {"asc_copy_l12l0c", ISA_INT32, ISA_L1, ISA_L0C},
        {"asc_copy_l12l0c", ISA_UINT32, ISA_L1, ISA_L0C},
    };
    g_autoptr(rig) bench = rig_with_tags(1);
    for (size_t round = 0; round < 8 * G_N_ELEMENTS(calls); round++) {
        burst_call call = calls[round % G_N_ELEMENTS(calls)];
        int from = pick(bench, 0, 99) * (call.source == ISA_GM ? 1 : 32);
        int to = pick(bench, 0, 99) * (call.target == ISA_GM ? 1 : 64);
        int count = pick(bench, 0, 9), length = pick(bench, 0, 7);
        int source_gap = pick(bench, 0, 3), target_gap = pick(bench, 0, 3);
        expectation expected = expect(bench, call.target);
        for (int burst = 0; burst < count; burst++) {
            expect_copied(&expected, to + burst * (length + target_gap) * 32, call.source,
                          from + burst * (length + source_gap) * 32, length * 32);
        }
        ACCEPT(bench, call.name, call.type, call.type, to, from, count, length, source_gap, target_gap);
        assert_as_expected(&expected);
        cr_assert_eq(bench->instruction.work.bytes, (uint64_t)count * length * 32);
    }
}

Test(copies, a_size_moves_a_unit_for_every_32_bytes)
{
    static const struct {
        burst_call call;
        int size_bytes, moved_bytes;
    } cases[] = {
        {{"asc_copy_gm2l1", ISA_VOID, ISA_GM, ISA_L1}, 96, 96},
        {{"asc_copy_gm2l1", ISA_VOID, ISA_GM, ISA_L1}, 127, 96},
        {{"asc_copy_l12bt", ISA_VOID, ISA_L1, ISA_BT}, 96, 192},
        {{"asc_copy_l12fb", ISA_VOID, ISA_L1, ISA_FB}, 96, 384},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(rig) bench = rig_with_tags(2);
        expectation expected = expect(bench, cases[i].call.target);
        expect_copied(&expected, 128, cases[i].call.source, 64, cases[i].moved_bytes);
        cr_assert(RIG_CALL(bench, cases[i].call.name, ISA_VOID, ISA_VOID, 128, 64, cases[i].size_bytes));
        assert_as_expected(&expected);
        cr_assert_eq(bench->complained, cases[i].size_bytes != cases[i].moved_bytes);
    }
}

Test(copies, pad_modes_6_to_8_thin_the_source)
{
    g_autoptr(rig) bench = rig_with_tags(3);
    for (int round = 0; round < 6; round++) {
        int kept_bytes = 4 << round / 2, bursts = 1 + round % 2;
        expectation expected = expect(bench, ISA_L1);
        for (int burst = 0, to = 32; burst < bursts; burst++, to += 2 * 32) {
            for (int at = 0; at < 256; at += 32, to += kept_bytes) {
                expect_copied(&expected, to, ISA_GM, 5 + burst * (256 + 32) + at, kept_bytes);
            }
        }
        g_autofree char *name = g_strdup_printf("asc_copy_gm2l1_pad%d", 6 + round / 2);
        assert_accepted(bench, bursts == 1 ? RIG_CALL(bench, name, ISA_VOID, ISA_VOID, 32, 5, 256)
                                           : RIG_CALL(bench, name, ISA_VOID, ISA_VOID, 32, 5, 2, 8, 1, 2));
        assert_as_expected(&expected);
    }
    REFUSE(bench, ISA_UNSUPPORTED, "padding", "asc_copy_gm2l1_pad3", ISA_VOID, ISA_VOID, 32, 5, 256);
}

Test(copies, the_bias_table_counts_64_bytes_and_the_scales_128)
{
    g_autoptr(rig) bench = rig_with_tags(4);
    expectation bias = expect(bench, ISA_BT);
    expect_copied(&bias, 64, ISA_L1, 96, 3 * 64);
    ACCEPT(bench, "asc_copy_l12bt", ISA_VOID, ISA_VOID, 64, 96, 0, 1, 3, 0, 0);
    assert_as_expected(&bias);

    expectation scales = expect(bench, ISA_FB);
    expect_copied(&scales, 128, ISA_L1, 32, 256);
    expect_copied(&scales, 128 + 256 + 128, ISA_L1, 32 + 256 + 3 * 32, 256);
    cr_assert(RIG_CALL(bench, "asc_copy_l12fb", ISA_VOID, ISA_VOID, 128, 32, 2, 2, 3, 1));
    assert_as_expected(&scales);
    assert_complaint(bench, ISA_BAD_RANGE, "gaps or strides");
    cr_assert_eq(bench->instruction.pipe, ISA_PIPE_FIX);
    REFUSE(bench, ISA_BAD_ALIGNMENT, "dst", "asc_copy_l12bt", ISA_VOID, ISA_VOID, 32, 0, 0, 1, 1, 0, 0);
}

Test(copies, a_half_bias_widens_to_float)
{
    g_autoptr(rig) bench = rig_with_tags(5);
    expectation expected = expect(bench, ISA_BT);
    for (size_t i = 0; i < 96; i++) {
        uint16_t half = element_at(bench->memory[ISA_L1], i, 16);
        expect_bytes(&expected, 64 + 4 * i, bits_of_float(float_of_half(half)), 4,
                     MAX(bench->tags[ISA_L1][2 * i], bench->tags[ISA_L1][2 * i + 1]));
    }
    ACCEPT(bench, "asc_copy_l12bt", ISA_VOID, ISA_VOID, 64, 0, 1, 1, 3, 0, 0);
    assert_as_expected(&expected);
}

Test(copies, l1_to_gm_follows_the_atomic_mode)
{
    g_autoptr(rig) bench = rig_create(ISA_AIC, 6);
    bench->registers.atomic = (isa_atomic_mode){.op = ISA_ATOMIC_MAX, .type = ISA_INT16};
    expectation expected = expect(bench, ISA_GM);
    for (size_t i = 0; i < 48; i++) {
        int16_t old = element_at(bench->memory[ISA_GM], i, 16), new = element_at(bench->memory[ISA_L1], i, 16);
        expect_bytes(&expected, 2 * i, MAX(old, new), 2, 0);
    }
    ACCEPT(bench, "asc_copy_l12gm", ISA_VOID, ISA_VOID, 0, 0, 1, 3, 0, 0);
    assert_as_expected(&expected);
}

Test(copies, fills_store_the_bits_of_the_value)
{
    static const burst_call calls[] = {{.name = "asc_fill_l1", .target = ISA_L1},
                                       {.name = "asc_fill_l0a", .target = ISA_L0A},
                                       {.name = "asc_fill_l0b", .target = ISA_L0B}};
    static const isa_type types[] = {ISA_HALF, ISA_FLOAT, ISA_INT16, ISA_INT32, ISA_UINT16, ISA_UINT32, ISA_BFLOAT16};
    g_autoptr(rig) bench = rig_with_tags(7);
    for (int round = 0; round < 3 * 15; round++) {
        burst_call call = calls[round % 3];
        int overload = round / 3;
        isa_type value_type = overload % 2 ? ISA_HALF : ISA_UINT32;
        if (overload == 14) {
            value_type = ISA_BFLOAT16;
        }
        int value_bytes = bits_of(value_type) / 8;
        uint32_t value = g_rand_int(bench->random) >> (32 - 8 * value_bytes);
        int unit = call.target == ISA_L1 ? 32 : 512;
        uint64_t count = pick(bench, 0, 4), length = pick(bench, 0, 5), gap = pick(bench, 0, 3);
        expectation expected = expect(bench, call.target);
        for (uint64_t run = 0; run < count; run++) {
            for (uint64_t at = 0; at < length * unit; at += value_bytes) {
                expect_bytes(&expected, unit + run * (length + gap) * unit + at, value, value_bytes, 0);
            }
        }
        ACCEPT(bench, call.name, value_type, types[MIN(overload / 2, 6)], unit, value,
               count | length << 16 | gap << 32);
        assert_as_expected(&expected);
    }
}

Test(copies, the_fixpipe_configuration_reads_back)
{
    g_autoptr(rig) bench = rig_create(ISA_AIC, 8);
    ACCEPT(bench, "asc_set_l0c2gm_config", ISA_VOID, ISA_VOID, 3, 9, 1);
    cr_assert(bench->instruction.clears_unit_flags);
    static const char *const getters[] = {"asc_get_l0c2gm_relu", "asc_get_l0c2gm_prequant", "asc_get_l0c2gm_unitflag"};
    static const uint64_t values[] = {3, 9, 1};
    for (int i = 0; i < 3; i++) {
        cr_assert(RIG_CALL0(bench, getters[i]));
        cr_assert_eq(bench->call.returned, values[i]);
    }
    REFUSE(bench, ISA_BAD_RANGE, "quant_pre", "asc_set_l0c2gm_config", ISA_VOID, ISA_VOID, 0, 1024, 0);
}

Test(copies, the_mmad_direction_is_bit_51_of_ctrl)
{
    g_autoptr(rig) bench = rig_create(ISA_AIC, 9);
    uint64_t before = bench->registers.ctrl;
    cr_assert(RIG_CALL0(bench, "asc_set_mmad_direction_n"));
    cr_assert_eq(bench->registers.ctrl, before | 1ULL << 51);
    cr_assert(RIG_CALL0(bench, "asc_set_mmad_direction_m"));
    cr_assert_eq(bench->registers.ctrl, before);
}

Test(copies, what_the_vendor_leaves_open_is_refused)
{
    g_autoptr(rig) bench = rig_create(ISA_AIC, 10);
    REFUSE(bench, ISA_UNSUPPORTED, "AIPP", "asc_load_image_to_cbuf", ISA_HALF, ISA_HALF, 0, 2, 2, 0, 0, 2, 0, 0, 0, 0);
    REFUSE(bench, ISA_UNSUPPORTED, "float to half", "asc_copy_l12l0c", ISA_FLOAT, ISA_HALF, 0, 0, 1, 1, 0, 0);
}
