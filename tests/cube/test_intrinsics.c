// What only the intrinsics do on a cube core, against plain models or against their unpacked forms.
#include "tests/cube/model.h"

enum { FRACTAL = 512 };

Test(intrinsics, a_2d_load_steps_back_and_transposes)
{
    g_autoptr(rig) bench = rig_with_tags(1);
    for (int round = 0; round < 4; round++) {
        bool transposes = round & 1, steps_back = round & 2;
        expectation expected = expect(bench, ISA_L0A);
        for (int i = 0; i < 3 * 256; i++) {
            int repeat = i / 256, row = i / 16 % 16, column = i % 16;
            int from = (5 + (steps_back ? -2 : 2) * repeat) * FRACTAL + 2 * (transposes ? column * 16 + row : i % 256);
            expect_copied(&expected, repeat * 2 * FRACTAL + 2 * (i % 256), ISA_L1, from, 2);
        }
        ACCEPT(bench, "load_cbuf_to_ca", ISA_HALF, ISA_HALF, 0, 0, 5, 3, 2, 1, 0, transposes, steps_back);
        assert_as_expected(&expected);
    }
    REFUSE(bench, ISA_BAD_RANGE, "steps back", "load_gm_to_cb", ISA_HALF, ISA_HALF, 0, 0, 3, 3, 2, 0, 0, 1);
    REFUSE(bench, ISA_BAD_RANGE, "16-bit", "load_cbuf_to_cb", ISA_FLOAT, ISA_FLOAT, 0, 0, 0, 1, 1, 0, true);
}

Test(intrinsics, an_int4_square_is_four_fractals)
{
    g_autoptr(rig) bench = rig_with_tags(2);
    expectation expected = expect(bench, ISA_L0B);
    for (int i = 0; i < 2 * 64 * 32; i++) {
        int repeat = i / 2048, row = i / 32 % 64, pair = i % 32;
        size_t first = (1 + 2 * repeat) * 64 * 64 + 2 * pair * 64 + row, second = first + 64;
        uint64_t value = element_at(bench->memory[ISA_L1], first, 4) | element_at(bench->memory[ISA_L1], second, 4)
                                                                           << 4;
        expect_bytes(&expected, (repeat + row / 16 * 2) * FRACTAL + row % 16 * 32 + pair, value, 1,
                     MAX(bench->tags[ISA_L1][first / 2], bench->tags[ISA_L1][second / 2]));
    }
    ACCEPT(bench, "load_cbuf_to_cb_transpose_s4", ISA_INT4, ISA_INT4, 0, 0, 1, 2, 2, 0, 0, 1);
    assert_as_expected(&expected);
    REFUSE(bench, ISA_BAD_OVERLAP, "overwrites", "load_cbuf_to_cb_transpose_s4", ISA_INT4, ISA_INT4, 0, 0, 0, 2, 1, 2,
           0, 0);
}

static void assert_biased(rig *bench, int bias_address)
{
    for (int i = 0; i < 256; i++) {
        cr_assert_eq(element_at(bench->memory[ISA_L0C], 256 + i, 32), 32U * 6 + bias_address / 4 + i % 16);
    }
}

Test(intrinsics, mad_takes_its_bias_from_any_row_of_the_table)
{
    g_autoptr(rig) bench = rig_create(ISA_AIC, 3);
    memset(bench->memory[ISA_L0A], 2, FRACTAL);
    memset(bench->memory[ISA_L0B], 3, FRACTAL);
    for (int i = 0; i < 256; i++) {
        set_element(bench->memory[ISA_BT], i, 32, i);
    }
    ACCEPT(bench, "mad", ISA_INT8, ISA_INT32, 1024, 0, 0, 128, 16, 32, 16, 0, false, true, false);
    assert_biased(bench, 128);
    ACCEPT(bench, "mad", ISA_INT8, ISA_INT32, 1024 | UINT64_C(320) << 32, 0, 0, 16, 32, 16, 0, false, true, false);
    assert_biased(bench, 320);
    uint64_t config = 16 | 32 << 12 | 16 << 24 | UINT64_C(2) << 55 | UINT64_C(1) << 62;
    ACCEPT(bench, "mad", ISA_INT8, ISA_INT32, 1024 | UINT64_C(64) << 32, 0, 0, config);
    assert_biased(bench, 64);
    cr_assert_eq(bench->instruction.unit_flag, 2);
    REFUSE(bench, ISA_UNSUPPORTED, "other bit", "mad", ISA_INT8, ISA_INT32, 0, 0, 0, config | UINT64_C(1) << 58);
    REFUSE(bench, ISA_BAD_ALIGNMENT, "bias", "mad", ISA_INT8, ISA_INT32, 0, 0, 0, 32, 16, 32, 16, 0, false, true,
           false);
}

static void assert_same_memory(const rig *left, const rig *right, isa_memory memory)
{
    cr_assert_gt(left->instruction.work.bytes, 0);
    cr_assert(memcmp(left->memory[memory], right->memory[memory], left->size_bytes[memory]) == 0);
}

Test(intrinsics, packed_words_give_what_the_calls_give)
{
    g_autoptr(rig) packed = rig_create(ISA_AIC, 4);
    g_autoptr(rig) plain = rig_create(ISA_AIC, 4);
    ACCEPT(packed, "set_nd_para", ISA_VOID, ISA_VOID, 2 | 7 << 16 | UINT64_C(900) << 32);
    ACCEPT(plain, "asc_set_l0c_copy_params", ISA_VOID, ISA_VOID, 2, 7, 900);
    ACCEPT(packed, "set_fpc", ISA_VOID, ISA_VOID, 5 | 3 << 8);
    ACCEPT(plain, "asc_set_l0c2gm_config", ISA_VOID, ISA_VOID, 5, 3, false);
    uint64_t xm = 40 << 4 | 18 << 16 | UINT64_C(45) << 32;
    ACCEPT(packed, "copy_matrix_cc_to_gm", ISA_INT32, ISA_INT16, 0, 0, xm,
           32 | UINT64_C(12) << 34 | UINT64_C(1) << 39 | UINT64_C(1) << 43);
    ACCEPT(plain, "asc_copy_l0c2gm", ISA_INT32, ISA_INT16, 0, 0, 40, 18, 45, 32, 0, 12, 1, false, true);
    assert_same_memory(packed, plain, ISA_GM);
    ACCEPT(packed, "copy_matrix_cc_to_gm", ISA_FLOAT, ISA_FLOAT, 0, 0, xm, 32 | UINT64_C(3) << 32 | UINT64_C(1) << 42);
    ACCEPT(plain, "asc_copy_l0c2gm", ISA_FLOAT, ISA_FLOAT, 0, 0, 40, 18, 45, 32, 3, 0, 0, true, false);
    assert_same_memory(packed, plain, ISA_GM);
    cr_assert_eq(packed->instruction.unit_flag, 3);

    ACCEPT(packed, "load_cbuf_to_cb_sp", ISA_VOID, ISA_VOID, 0, 1024 | UINT64_C(8192) << 32, 1, 2);
    ACCEPT(plain, "asc_copy_l12l0b_sparse", ISA_VOID, ISA_VOID, 0, 1024, 8192, 1, 2);
    assert_same_memory(packed, plain, ISA_L0B);
    cr_assert(memcmp(packed->context.sparse_indices, plain->context.sparse_indices, 256) == 0);
}

Test(intrinsics, the_low_bits_of_a_feature_map_are_its_width)
{
    g_autoptr(rig) bench = rig_with_tags(5);
    // A map 9 wide and 2 high under a filter 2 wide has 16 windows, and none of them spans two rows.
    ACCEPT(bench, "set_fmatrix", ISA_VOID, ISA_VOID, 9 | 2 << 16);
    expectation expected = expect(bench, ISA_L0A);
    for (int i = 0; i < 32; i++) {
        int tap = i / 16, window = i % 16;
        expect_copied(&expected, 32 * i, ISA_L1, 32 * (window / 8 * 9 + window % 8 + tap), 32);
    }
    ACCEPT(bench, "img2colv2_cbuf_to_ca", ISA_HALF, ISA_HALF, 0, 0, 32, 16, 0, 0, 1, 1, 2, 1, 1, 1, 0, 0, 0, 0, 16);
    assert_as_expected(&expected);
}

static bool any_block_twice(int matrices, int rows, int columns, int matrix_step, int row_step, int column_step)
{
    bool written[1024] = {0};
    for (int i = 0; i < matrices * rows * columns; i++) {
        int block = i / columns / rows * matrix_step + i / columns % rows * row_step + i % columns * column_step;
        if (written[block]) {
            return true;
        }
        written[block] = true;
    }
    return false;
}

Test(intrinsics, matrices_of_one_copy_may_interleave_but_not_overlap)
{
    g_autoptr(rig) bench = rig_create(ISA_AIC, 6);
    bench->proves_footprint = false;
    for (int round = 0; round < 500; round++) {
        int matrices = pick(bench, 2, 4), rows = pick(bench, 1, 4), columns = pick(bench, 1, 3);
        int matrix_step = pick(bench, 0, 20), row_step = pick(bench, 1, 9), column_step = pick(bench, 1, 30);
        bool accepted = RIG_CALL(bench, "asc_copy_gm2l1_nd2nz", ISA_HALF, ISA_HALF, 0, 0, matrices, rows, 16 * columns,
                                 512, 64, column_step, row_step, 16 * matrix_step);
        cr_assert_neq(accepted, any_block_twice(matrices, rows, columns, matrix_step, row_step, column_step));

        ACCEPT(bench, "asc_set_l0c_copy_params", ISA_VOID, ISA_VOID, matrices, 1, matrix_step);
        accepted =
            RIG_CALL(bench, "asc_copy_l0c2gm", ISA_FLOAT, ISA_FLOAT, 0, 0, columns, rows, row_step, 16, 0, 0, 0, 0, 1);
        cr_assert_neq(accepted, any_block_twice(matrices, rows, columns, matrix_step, row_step, 1));
    }
}

Test(intrinsics, a_hardware_flag_is_waited_for_once_and_belongs_to_its_memory)
{
    enum { PIPE_M = 2, PIPE_MTE1, L0A = 1, L0B };
    g_autoptr(rig) bench = rig_create(ISA_AIC, 7);
    ACCEPT(bench, "hset_flag", ISA_VOID, ISA_VOID, PIPE_MTE1, PIPE_M, 0, L0A, false);
    ACCEPT(bench, "hset_flag", ISA_VOID, ISA_VOID, PIPE_MTE1, PIPE_M, 0, L0B, false);
    cr_assert(RIG_CALL(bench, "hwait_flag", ISA_VOID, ISA_VOID, PIPE_MTE1, PIPE_M, 0, L0A, false));
    assert_complaint(bench, ISA_UNSUPPORTED, "all earlier work of PIPE_MTE1");
    cr_assert(bench->instruction.kind == ISA_WAIT_FLAG && bench->instruction.pipe == ISA_PIPE_M);
    REFUSE(bench, ISA_BAD_FLAG, "no earlier", "hwait_flag", ISA_VOID, ISA_VOID, PIPE_MTE1, PIPE_M, 0, L0A, false);
    REFUSE(bench, ISA_BAD_FLAG, "twice", "hset_flag", ISA_VOID, ISA_VOID, PIPE_MTE1, PIPE_M, 0, L0B, true);
}
