// ND to NZ, and the plain and transposing loads of fractals.
#include "tests/cube/model.h"

static const isa_type types[] = {ISA_INT8,  ISA_UINT8,  ISA_HALF,  ISA_BFLOAT16,
                                 ISA_INT32, ISA_UINT32, ISA_FLOAT, ISA_INT4};

Test(loads, nd2nz_cuts_rows_into_blocks_and_ends_them_with_zeros)
{
    g_autoptr(rig) bench = rig_with_tags(1);
    for (int round = 0; round < 96; round++) {
        isa_type type = round % 8 == 7 ? ISA_INT16 : types[round % 8];
        int size = bits_of(type) / 8, c0 = 32 / size;
        int matrices = pick(bench, 0, 3), rows = pick(bench, 0, round % 5 ? 37 : 140), columns = pick(bench, 0, 70);
        int pitch = columns + pick(bench, 1, 9), matrix_pitch = pick(bench, 0, 3000);
        int blocks = ceil_div(columns, c0);
        bool rows_first = round % 3;
        int n_stride = rows_first ? pick(bench, 1, 2) : blocks + 1;
        int c0_stride = rows_first ? rows * n_stride + pick(bench, 1, 16) : 1;
        int matrix_stride = (blocks * c0_stride + rows * n_stride) * c0;
        int from = pick(bench, 0, 50), to = 32 * pick(bench, 0, 50);

        expectation expected = expect(bench, ISA_L1);
        for (int i = 0; i < matrices * rows * blocks * c0; i++) {
            int matrix = i / (blocks * c0) / rows, row = i / (blocks * c0) % rows, column = i % (blocks * c0);
            int at =
                to + (matrix * matrix_stride + column % c0) * size + 32 * (column / c0 * c0_stride + row * n_stride);
            if (column < columns) {
                expect_copied(&expected, at, ISA_GM, from + (matrix * matrix_pitch + row * pitch + column) * size,
                              size);
            } else {
                expect_bytes(&expected, at, 0, size, 0);
            }
        }
        ACCEPT(bench, "asc_copy_gm2l1_nd2nz", type, type, to, from, matrices, rows, columns, matrix_pitch, pitch,
               c0_stride, n_stride, matrix_stride);
        assert_as_expected(&expected);
    }
}

Test(loads, nd2nz_is_refused_exactly_when_its_blocks_collide)
{
    g_autoptr(rig) bench = rig_create(ISA_AIC, 2);
    bench->proves_footprint = false;
    for (int round = 0; round < 500; round++) {
        int rows = pick(bench, 1, 7), blocks = pick(bench, 1, 7);
        int c0_stride = pick(bench, 1, 12), n_stride = pick(bench, 1, 12);
        int writes[2 * 7 * 12] = {0};
        bool collides = false;
        for (int i = 0; i < rows * blocks; i++) {
            collides |= writes[i / blocks * n_stride + i % blocks * c0_stride]++ > 0;
        }
        bool accepted = RIG_CALL(bench, "asc_copy_gm2l1_nd2nz", ISA_HALF, ISA_HALF, 0, 0, 1, rows, 16 * blocks, 0, 128,
                                 c0_stride, n_stride, 0);
        cr_assert_eq(accepted, !collides);
    }
    REFUSE(bench, ISA_BAD_RANGE, "src_d_value", "asc_copy_gm2l1_nd2nz", ISA_HALF, ISA_HALF, 0, 0, 1, 16, 16, 0, 65536,
           16, 1, 0);
}

Test(loads, a_plain_load_moves_whole_fractals)
{
    static const struct {
        const char *name;
        isa_memory source, target;
    } calls[] = {{"asc_copy_l12l0a", ISA_L1, ISA_L0A},
                 {"asc_copy_l12l0b", ISA_L1, ISA_L0B},
                 {"asc_copy_gm2l0a", ISA_GM, ISA_L0A},
                 {"asc_copy_gm2l0b", ISA_GM, ISA_L0B},
                 {"asc_copy_gm2l1", ISA_GM, ISA_L1}};
    g_autoptr(rig) bench = rig_with_tags(3);
    // The last of the 40 pairs, int4 into L1, does not exist.
    for (int round = 0; round < 39; round++) {
        isa_memory source = calls[round % 5].source, target = calls[round % 5].target;
        int from = 32 * pick(bench, 0, 9), to = 512 * pick(bench, 0, 9);
        int first = pick(bench, 0, 9), repeat = pick(bench, 0, 11), stride = pick(bench, 0, 4), gap = pick(bench, 0, 3);
        expectation expected = expect(bench, target);
        for (int i = 0; i < repeat; i++) {
            expect_copied(&expected, to + 512 * i * (1 + gap), source, from + 512 * (first + i * stride), 512);
        }
        ACCEPT(bench, calls[round % 5].name, types[round / 5], types[round / 5], to, from, first, repeat, stride, gap);
        assert_as_expected(&expected);
        cr_assert_eq(bench->instruction.work.steps, source == ISA_L1 ? (uint64_t)repeat : 0);
    }
}

// Of the fractals of a square, which holds an element, and where: 8-bit ones are stacked, 32-bit ones side by side.
static void locate(int row, int column, int size, int *fractal, int *offset_bytes)
{
    int c0 = 32 / size;
    *fractal = size == 1 ? row / 16 : column / c0;
    *offset_bytes = row % 16 * 32 + column % c0 * size;
}

Test(loads, a_transposing_load_turns_each_square)
{
    g_autoptr(rig) bench = rig_with_tags(4);
    for (int round = 0; round < 84; round++) {
        isa_type type = types[round % 7];
        int size = bits_of(type) / 8, side = size == 1 ? 32 : 16, square_bytes = side * side * size;
        int repeat = pick(bench, 0, 6), stride = pick(bench, 0, 3), backwards = pick(bench, 0, 1);
        int first = pick(bench, 0, 3) + backwards * repeat * stride;
        int gap = pick(bench, 0, 3), fractal_gap = gap > 0 && round % 3 ? 0 : repeat * (1 + gap);
        int from = 32 * pick(bench, 0, 9), to = 512 * pick(bench, 0, 9);
        expectation expected = expect(bench, round % 2 ? ISA_L0A : ISA_L0B);
        for (int i = 0; i < repeat * side * side; i++) {
            int square = i / side / side, row = i / side % side, column = i % side;
            int source_fractal, source_offset, target_fractal, target_offset;
            locate(row, column, size, &source_fractal, &source_offset);
            locate(column, row, size, &target_fractal, &target_offset);
            int source_square = first + (backwards ? -square : square) * stride;
            expect_copied(&expected,
                          to + 512 * (square * (1 + gap) + target_fractal * (1 + fractal_gap)) + target_offset, ISA_L1,
                          from + source_square * square_bytes + 512 * source_fractal + source_offset, size);
        }
        ACCEPT(bench, round % 2 ? "asc_copy_l12l0a_trans" : "asc_copy_l12l0b_trans", type, type, to, from, first,
               repeat, stride, gap, backwards, fractal_gap);
        assert_as_expected(&expected);
    }
}

Test(loads, a_transposing_load_keeps_its_rules)
{
    g_autoptr(rig) bench = rig_create(ISA_AIC, 5);
    const char *name = "asc_copy_l12l0b_trans";
    REFUSE(bench, ISA_BAD_OVERLAP, "dst_frac_gap", name, ISA_INT8, ISA_INT8, 0, 0, 0, 2, 1, 0, 0, 0);
    REFUSE(bench, ISA_BAD_RANGE, "before square 0", name, ISA_HALF, ISA_HALF, 0, 0, 1, 3, 1, 0, 1, 0);
    REFUSE(bench, ISA_BAD_ALIGNMENT, "dst", name, ISA_HALF, ISA_HALF, 256, 0, 0, 1, 1, 0, 0, 0);
    REFUSE(bench, ISA_BAD_RANGE, "repeat", name, ISA_HALF, ISA_HALF, 0, 0, 0, 256, 1, 0, 0, 0);
}
