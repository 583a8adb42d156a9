// The copies of a vector core, each against a model of its page.
#include "tests/cpp/cube/stage.h"

static const char file[] = "cube/copies.cpp";

static cJSON *run_copy(stage *sides, copy_form form, size_t element_bytes, const uint32_t *fields)
{
    bool stores = form == STORE_COUNT || form == STORE_BURSTS || form == STORE_UNALIGNED ||
                  form == STORE_UNALIGNED_SHORT || form == STORE_ND || form == STORE_SLICES;
    return RUN_ENTRY(file, "copies", IN(sides->source), OUT(sides->target),
                     IN_BYTES(fields, MOST_FIELDS * sizeof *fields), SCALAR(form), SCALAR(element_bytes),
                     SCALAR(stores));
}

static void assert_copies(stage *sides, copy_form form, size_t element_bytes, const uint32_t *fields)
{
    g_autoptr(cJSON) report = run_copy(sides, form, element_bytes, fields);
    assert_clean(report);
    assert_as_expected(sides);
}

static void assert_refused(copy_form form, size_t element_bytes, const uint32_t *fields, const char *kind,
                           const char *text, const char *marker)
{
    g_autofree stage *sides = random_stage();
    g_autoptr(cJSON) report = run_copy(sides, form, element_bytes, fields);
    cr_assert_str_eq(json_text_at(assert_finding(report, kind, text, file, marker), "severity"), "error");
}

Test(copies, a_count_is_in_elements)
{
    for (copy_form form = LOAD_COUNT; form <= MOVE_COUNT; form++) {
        for (size_t element_bytes = 1; element_bytes <= 8; element_bytes *= 2) {
            g_autofree stage *sides = random_stage();
            expect_copied(sides, 0, 0, 96 * element_bytes);
            assert_copies(sides, form, element_bytes, FIELDS(96));
        }
    }
}

Test(copies, a_count_that_is_cut_is_a_finding)
{
    const char *markers[] = {"loads a count", "stores a count", "moves a count"};
    for (copy_form form = LOAD_COUNT; form <= MOVE_COUNT; form++) {
        g_autofree stage *sides = random_stage();
        g_autoptr(cJSON) report = run_copy(sides, form, 2, FIELDS(100));
        const cJSON *finding = assert_finding(report, "alignment", "100 is cut to 96", file, markers[form]);
        assert_contains(json_text_at(finding, "fix"), "DataCopyPad");
        expect_copied(sides, 0, 0, 96 * sizeof(uint16_t));
        assert_as_expected(sides);
    }
}

Test(copies, a_count_beyond_the_instruction_is_reported_whole)
{
    assert_refused(LOAD_COUNT, 4, FIELDS(65536 * 8), "range", "65536", "loads a count");
}

Test(copies, an_overrun_into_the_next_tensor_ends_the_run)
{
    g_autofree stage *sides = random_stage();
    g_autoptr(cJSON) report = run_copy(sides, LOAD_ENHANCED, 2, FIELDS(2, 1, 0, STAGE_BYTES / 32 - 1));
    assert_finding(report, "bounds", "32 bytes past its end", file, "has options");
    assert_as_expected(sides);
}

Test(copies, bursts_and_gaps_are_in_blocks)
{
    for (copy_form form = LOAD_BURSTS; form <= LOAD_ENHANCED; form++) {
        g_autofree stage *sides = random_stage();
        expect_bursts(sides, FIELDS(2, 3, 1, 2));
        assert_copies(sides, form, 2, FIELDS(2, 3, 1, 2));
    }
}

Test(copies, a_padded_load_fills_both_sides_and_the_last_block)
{
    enum { ROWS = 3, ELEMENTS = 11, SOURCE_GAP_BYTES = 5, TARGET_GAP_BLOCKS = 1, LEFT = 2, RIGHT = 1 };
    for (copy_form form = LOAD_PADDED; form <= LOAD_PADDED_BY_REGISTER; form++) {
        for (size_t size = 1; size <= 8; size *= 2) {
            uint32_t value = size == 8 ? 0 : 7;
            uint64_t bits = size == 4 && form != LOAD_PADDED_BY_BITS ? 0x40e00000 : value; // 7.0f
            size_t row_bytes = ((LEFT + ELEMENTS + RIGHT) * size + 31) / 32 * 32;
            g_autofree stage *sides = random_stage();
            for (size_t row = 0; row < ROWS; row++) {
                size_t to = row * (row_bytes + TARGET_GAP_BLOCKS * 32);
                for (size_t at = 0; at < row_bytes; at += size) {
                    memcpy(sides->expected + to + at, &bits, size);
                }
                expect_copied(sides, to + LEFT * size, row * (ELEMENTS * size + SOURCE_GAP_BYTES), ELEMENTS * size);
            }
            assert_copies(sides, form, size,
                          FIELDS(ROWS, ELEMENTS * size, SOURCE_GAP_BYTES, TARGET_GAP_BLOCKS, LEFT, RIGHT, value));
        }
    }
}

// The page's figure: rows of 47 bytes, one block apart in UB and one byte apart in GM.
Test(copies, an_unaligned_store_drops_the_rest_of_each_block)
{
    for (copy_form form = STORE_UNALIGNED; form <= STORE_UNALIGNED_SHORT; form++) {
        g_autofree stage *sides = random_stage();
        expect_copied(sides, 0, 0, 47);
        expect_copied(sides, 48, 96, 47);
        assert_copies(sides, form, 1, FIELDS(2, 47, 1, 1));
    }
}

// Both pages print what becomes of 1 to 1024 as a matrix of 32 x 32.
Test(copies, the_layouts_are_those_that_the_pages_print)
{
    g_autofree stage *sides = random_stage();
    uint16_t numbers[1024];
    for (size_t i = 0; i < 1024; i++) {
        numbers[i] = i + 1;
    }
    memcpy(sides->source, numbers, sizeof numbers);
    g_autoptr(cJSON) load = run_copy(sides, LOAD_NZ, 2, FIELDS(1, 32, 32, 0, 32, 32, 1, 0));
    assert_clean(load);
    memcpy(numbers, sides->target, sizeof numbers);
    cr_assert(numbers[15] == 16 && numbers[16] == 33 && numbers[32] == 65 && numbers[63] == 112);
    cr_assert(numbers[1008] == 1009 && numbers[1023] == 1024);

    g_autoptr(cJSON) store = run_copy(sides, STORE_ND, 2, FIELDS(1, 32, 32, 1, 32, 32, 1));
    assert_clean(store);
    memcpy(numbers, sides->target, sizeof numbers);
    cr_assert(numbers[15] == 16 && numbers[16] == 513 && numbers[32] == 17 && numbers[48] == 529);
    cr_assert(numbers[992] == 497 && numbers[1008] == 1009);
}

Test(copies, nd_to_nz_takes_many_rows_and_leaves_their_ragged_ends_undefined)
{
    for (size_t size = 1; size <= 4; size *= 2) {
        uint32_t column_blocks = size == 4 ? 2 : 1;
        const uint32_t *fields = FIELDS(1, 256, 21, 0, 23, 256 * column_blocks, column_blocks, 0);
        g_autofree stage *sides = random_stage();
        expect_nz(sides, fields, size, (size_t)32 * column_blocks, false);
        g_autoptr(cJSON) report = run_copy(sides, LOAD_NZ, size, fields);
        cr_assert_not_null(finding_of_kind(report, "uninitialized"));
        cr_assert_null(finding_of_kind(report, "range"));
        assert_as_expected(sides);
    }
}

Test(copies, nd_to_nz_follows_the_pages_figure_and_says_that_a_card_may_not)
{
    const uint32_t *fields = FIELDS(2, 2, 24, 144, 48, 11, 2, 96);
    g_autofree stage *sides = random_stage();
    g_autoptr(cJSON) report = run_copy(sides, LOAD_NZ, 2, fields);
    assert_finding(report, "range", "follows the page", file, "loads NZ");
    expect_nz(sides, fields, 2, 32, false);
    assert_as_expected(sides);
}

// The page's two figures.
Test(copies, nz_to_nd_has_columns_of_16_elements)
{
    for (size_t size = 2; size <= 4; size *= 2) {
        size_t row_stride = size == 2 ? 160 : 144;
        size_t matrix_stride = size == 2 ? 48 : 40;
        g_autofree stage *sides = random_stage();
        for (size_t matrix = 0; matrix < 2; matrix++) {
            for (size_t row = 0; row < 4; row++) {
                for (size_t column = 0; column < 32; column++) {
                    expect_copied(sides, (matrix * matrix_stride + row * row_stride + column) * size,
                                  (matrix * 256 + column / 16 * 64 + row * 16 + column % 16) * size, size);
                }
            }
        }
        assert_copies(sides, STORE_ND, size, FIELDS(2, 4, 32, 1, 4, row_stride, matrix_stride));
    }
}

// The page's example: two pieces of 24 floats from rows 0 and 2 of 3 x 87.
Test(copies, slices_are_those_of_the_page)
{
    const size_t starts[] = {16, 47, 2 * 87 + 16, 2 * 87 + 47};
    g_autofree stage *loaded = random_stage();
    g_autofree stage *stored = random_stage();
    for (size_t piece = 0; piece < 4; piece++) {
        expect_copied(loaded, piece * 96, starts[piece] * sizeof(float), 96);
        expect_copied(stored, starts[piece] * sizeof(float), piece * 96, 96);
    }
    assert_copies(loaded, LOAD_SLICES, 4, FIELDS(2, 0, 47, 0, 3, 48, 16, 70, 7, 3, 87, 0, 1, 0, 1, 2, 0, 2, 1, 1, 3));
    assert_copies(stored, STORE_SLICES, 4, FIELDS(2, 16, 70, 7, 3, 87, 0, 47, 0, 3, 48, 0, 2, 1, 1, 3, 0, 1, 0, 1, 2));
}

// x[1:4:2, 2:5, 3:35] of 4 x 5 x 40 bytes, into y[0:2, 1:4, 32:64] of 2 x 4 x 64.
Test(copies, slices_have_more_dimensions)
{
    g_autofree stage *sides = random_stage();
    for (size_t plane = 0; plane < 2; plane++) {
        for (size_t row = 0; row < 3; row++) {
            expect_copied(sides, (plane * 4 + 1 + row) * 64 + 32, ((1 + 2 * plane) * 5 + 2 + row) * 40 + 3, 32);
        }
    }
    assert_copies(
        sides, LOAD_SLICES, 1,
        FIELDS(3, 32, 63, 0, 1, 64, 3, 34, 0, 1, 40, 1, 3, 0, 1, 4, 2, 4, 0, 1, 5, 0, 1, 0, 1, 2, 1, 3, 1, 1, 4));
}

Test(copies, slices_that_break_the_pages_rules_are_errors)
{
    const char *line = "loads slices";
    assert_refused(LOAD_SLICES, 4, FIELDS(9), "range", "dimValue is 9", line);
    assert_refused(LOAD_SLICES, 4, FIELDS(1, 0, 7, 0, 1, 8, 0, 15, 0, 1, 8), "range", "srcSliceInfo[0] runs", line);
    assert_refused(LOAD_SLICES, 4, FIELDS(1, 0, 9, 0, 1, 16), "range", "not a whole number of pieces", line);
    assert_refused(LOAD_SLICES, 4, FIELDS(1, 0, 7, 0, 0, 8), "range", "burstLen of 0", line);
    assert_refused(LOAD_SLICES, 4, FIELDS(1, 0, 7, 0, 1, 8, 0, 15, 0, 1, 16), "range", "1 rows of 1 pieces", line);
    assert_refused(LOAD_SLICES, 4, FIELDS(1, 0, 16, 1, 1, 17, 0, 15, 0, 1, 16), "alignment", "gap of 4 bytes", line);
}

Test(copies, what_the_chip_lacks_is_named)
{
    assert_refused(LOAD_L0A, 2, FIELDS(1, 1), "range", "no path from GM to A2", "goes to L0A");
    assert_refused(MOVE_TO_L1, 2, FIELDS(1, 1), "state", "through the system workspace", "goes to L1");
    assert_refused(LOAD_NZ, 8, FIELDS(1, 1, 4, 0, 4, 1, 1), "range", "64-bit elements", "loads NZ");
    assert_refused(LOAD_NZ, 2, FIELDS(1, 2, 16, 0, 8, 2, 1), "range", "srcDValue puts rows 16 bytes", "loads NZ");
    assert_refused(STORE_ND, 1, FIELDS(1, 1, 32, 1, 1, 32, 1), "range", "8-bit elements", "stores ND");
    assert_refused(STORE_ND, 2, FIELDS(1, 1, 24, 1, 1, 32, 1), "range", "dValue is 24", "stores ND");

    g_autofree stage *sides = random_stage();
    g_autoptr(cJSON) relu = run_copy(sides, LOAD_ENHANCED, 2, FIELDS(1, 1, 0, 0, true));
    assert_finding(relu, "range", "isRelu has no effect", file, "has options");
    g_autoptr(cJSON) wide = run_copy(sides, LOAD_PADDED, 8, FIELDS(1, 24, 0, 0, 0, 1, 5));
    assert_finding(wide, "range", "can only be 0", file, "// pads");
}
