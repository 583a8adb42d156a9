// The .npy files here are laid out by hand from NumPy's description of the format.
#include "sim/case/npy.h"
#include "sim/case/tensor_file.h"
#include "tests/case/cases.h"

#include <math.h>

#define HEADER(type, shape) "{'descr': '" type "', 'fortran_order': False, 'shape': " shape ", }"

static char *folder;

static void make_folder(void)
{
    folder = scratch_folder();
}

static void forget_folder(void)
{
    g_free(folder);
}

TestSuite(data_file, .init = make_folder, .fini = forget_folder);

// Both take over the path.
static void assert_reads_as(char *path, aicsim_dtype dtype, const void *want, int64_t count)
{
    char *error = NULL;
    uint64_t got[16];
    cr_assert(tensor_file_read(path, &(aicsim_tensor){.dtype = dtype, .element_count = count}, got, &error), "%s",
              error);
    cr_assert_arr_eq(got, want, count * aicsim_dtype_bytes(dtype), "%s", path);
    g_free(path);
}

static void assert_refused(char *path, aicsim_dtype dtype, int64_t count, const char *reason)
{
    g_autofree char *error = NULL;
    uint64_t got[16];
    cr_assert_not(tensor_file_read(path, &(aicsim_tensor){.dtype = dtype, .element_count = count}, got, &error), "%s",
                  reason);
    assert_contains(error, path);
    assert_contains(error, reason);
    g_free(path);
}

static const int16_t six[] = {1, 2, 3, 4, 5, -6};

Test(data_file, every_header_version_and_spelling)
{
    static const char *const headers[] = {
        HEADER("<i2", "(2, 3)"),
        HEADER("<i2", "(6,)") "          ",
        HEADER("=i2", "(1L, 6L)"),
        "{\"shape\":(3,2),\"fortran_order\":False,\"descr\":\"<i2\"}",
    };
    for (int version = 1; version <= 3; version++) {
        for (size_t i = 0; i < G_N_ELEMENTS(headers); i++) {
            assert_reads_as(write_npy(folder, "données 1.npy", version, headers[i], six, 12), AICSIM_INT16, six, 6);
        }
    }
    assert_reads_as(write_npy(folder, "scalar.npy", 1, HEADER("<i2", "()"), six, 2), AICSIM_INT16, six, 1);
    assert_reads_as(write_npy(folder, "npy.bin", 1, HEADER("<i2", "(6,)"), six, 12), AICSIM_INT16, six, 6);
    assert_reads_as(write_bytes(folder, "raw.bin", six, 12), AICSIM_INT16, six, 6);
}

Test(data_file, fortran_order_and_big_endian)
{
    int32_t row_major[12], stored[12];
    for (int i = 0; i < 12; i++) {
        row_major[i] = 1000 * i - 5;
        stored[i / 6 + 2 * (i / 2 % 3) + 6 * (i % 2)] = (int32_t)GUINT32_TO_BE(row_major[i]);
    }
    const char *header = "{'descr': '>i4', 'fortran_order': True, 'shape': (2, 3, 2), }";
    assert_reads_as(write_npy(folder, "f.npy", 1, header, stored, sizeof stored), AICSIM_INT32, row_major, 12);
    assert_reads_as(write_npy(folder, "b.npy", 1, HEADER(">f8", "(1,)"), "\x3F\xF8\0\0\0\0\0\0", 8), AICSIM_FP32,
                    &(float){1.5F}, 1);
}

static char *pair(const char *type, const void *elements)
{
    g_autofree char *header = g_strdup_printf(HEADER("%s", "(2,)"), type);
    return write_npy(folder, "pair.npy", 1, header, elements, 2 * (size_t)(type[2] - '0'));
}

Test(data_file, another_type_converts_where_that_is_exact)
{
    const uint16_t bf16_bits[] = {0x3FC0, 0xC000};
    assert_reads_as(pair("<f8", (double[]){1.5, -INFINITY}), AICSIM_FP16, (uint16_t[]){0x3E00, 0xFC00}, 2);
    assert_reads_as(pair("<f2", (uint16_t[]){0x3E00, 0x0001}), AICSIM_FP32, (float[]){1.5F, 0x1p-24F}, 2);
    assert_reads_as(pair("<i8", (int64_t[]){-128, 127}), AICSIM_INT8, (int8_t[]){-128, 127}, 2);
    assert_reads_as(pair("<u8", (uint64_t[]){INT64_MAX, 0}), AICSIM_INT64, (int64_t[]){INT64_MAX, 0}, 2);
    assert_reads_as(pair("|b1", (bool[]){true, false}), AICSIM_FP32, (float[]){1, 0}, 2);
    assert_reads_as(pair("<f4", (float[]){1.5F, -2}), AICSIM_BF16, bf16_bits, 2);
    assert_reads_as(pair("<u2", bf16_bits), AICSIM_BF16, bf16_bits, 2);
    assert_reads_as(pair("<V2", bf16_bits), AICSIM_BF16, bf16_bits, 2);
}

Test(data_file, an_inexact_conversion_names_both_types)
{
    assert_refused(pair("<f8", (double[]){1, 0.1}), AICSIM_FP32, 2,
                   "holds float64, and fp32 cannot hold its element 1");
    assert_refused(pair("<f4", (float[]){1e6F, 0}), AICSIM_FP16, 2, "holds float32, and fp16 cannot");
    assert_refused(pair("<f4", (float[]){NAN, 0}), AICSIM_INT32, 2, "holds float32, and int32 cannot");
    assert_refused(pair("<i4", (int32_t[]){-1, 0}), AICSIM_UINT32, 2, "holds int32, and uint32 cannot");
    assert_refused(pair("<i8", (int64_t[]){(INT64_C(1) << 60) + 1, 0}), AICSIM_FP32, 2, "holds int64, and fp32");
    assert_refused(pair("<i2", six), AICSIM_BF16, 2, "int16, which could be the values or the bits of bf16");
}

Test(data_file, an_expectation_keeps_its_precision)
{
    g_autofree char *path = pair("<f8", (double[]){0.1, 1e-30});
    plan_expected expected = {0};
    cr_assert(
        tensor_file_read_expected(path, &(aicsim_tensor){.dtype = AICSIM_FP16, .element_count = 2}, &expected, NULL));
    cr_expect(expected.values[0] == 0.1 && expected.values[1] == 1e-30);
    g_free(expected.values);
}

Test(data_file, absent_short_long_or_damaged)
{
    static const char *const rows[][2] = {
        {HEADER("<i2", "(7,)"), "cut off: its .npy header promises 14 bytes of data, and 12 follow"},
        {HEADER("<i2", "(5,)"), "too long"},
        {HEADER("<i4", "(3,)"), "expected 6 elements, got 3"},
        {HEADER("<c8", "(6,)"), "its type is '<c8'"},
        {HEADER("|O", "(6,)"), "its type is '|O'"},
        {HEADER("<i2", "(-6,)"), "no usable 'shape'"},
        {HEADER("<i2", "(4294967296, 4294967296)"), "no usable 'shape'"},
        {HEADER("<i8", "(4611686018427387904,)"), "too large"},
        {"{'descr': [('a', '<i2')], 'fortran_order': False, 'shape': (6,), }", "plain numbers"},
        {"{'descr': '<i2', 'shape': (6,), }", "no 'fortran_order'"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        assert_refused(write_npy(folder, "bad.npy", 1, rows[i][0], six, 12), AICSIM_INT16, 6, rows[i][1]);
    }
    assert_refused(write_npy(folder, "v4.npy", 4, HEADER("<i2", "(6,)"), six, 12), AICSIM_INT16, 6, "1 to 3, got 4");
    assert_refused(write_bytes(folder, "raw.npy", six, 12), AICSIM_INT16, 6, "not a .npy file");
    assert_refused(write_bytes(folder, "x.bin", six, 11), AICSIM_INT16, 6, "too short: expected 12 bytes");
    assert_refused(write_bytes(folder, "x.bin", six, 0), AICSIM_INT16, 6, "got 0");
    assert_refused(write_bytes(folder, "x.bin", six, 12), AICSIM_INT8, 6, "too long");
    assert_refused(g_build_filename(folder, "absent.npy", NULL), AICSIM_INT16, 6, "No such file");
    assert_refused(g_strdup(folder), AICSIM_INT16, 6, "no regular file");
}

Test(data_file, every_cut_of_a_file_is_refused)
{
    g_autofree char *path = write_npy(folder, "whole.npy", 2, HEADER("<i2", "(2, 3)"), six, 12);
    g_autofree char *bytes = NULL;
    gsize size_bytes;
    cr_assert(g_file_get_contents(path, &bytes, &size_bytes, NULL));
    for (size_t length = 0; length <= size_bytes; length++) {
        g_autofree void *cut = g_memdup2(bytes, length);
        cr_assert_eq(npy_parse(cut, length, &(npy_array){0}, NULL), length == size_bytes, "%zu bytes", length);
    }
}

Test(data_file, our_header_is_the_one_that_numpy_writes)
{
    static const char want[] = "\x93NUMPY\1\0\x76\0" HEADER("<f2", "(2, 3)");
    g_autoptr(GBytes) header = npy_header(AICSIM_FP16, (int64_t[]){2, 3}, 2);
    const char *got = g_bytes_get_data(header, NULL);
    cr_assert_eq(g_bytes_get_size(header), 128);
    cr_expect_arr_eq(got, want, sizeof want - 1);
    cr_expect(got[126] == ' ' && got[127] == '\n');
}

Test(data_file, an_input_replaces_the_file_of_the_case)
{
    g_autofree char *path = write_case("", "'args': [{'name': 'x', 'dtype': 'int16', 'shape': [6], 'file': 'x.npy'}]");
    g_autoptr(aicsim_case) definition = aicsim_case_open(path, NULL);
    g_autofree char *error = NULL;
    cr_assert_null(plan_of_case(definition, &error));
    assert_contains(error, "case.json: tensor \"x\": ");
    assert_contains(error, "x.npy: No such file");

    g_autofree char *raw = write_bytes(folder, "$x.bin", six, 12);
    aicsim_case_set_input(definition, "x", raw);
    g_autoptr(case_plan) plan = plan_of_case(definition, NULL);
    g_autofree int16_t *x = contents_of(plan, 0);
    cr_expect_arr_eq(x, six, 12);
}
