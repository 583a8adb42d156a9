// Advice and fixes are followed to the letter. test_advice.c does so for the habits of a streaming kernel.
#include "tests/report/stream.h"

#include <criterion/criterion.h>

// As in habits/habits.c.
#define BANKS "habit=0"
#define SCALAR_READ "habit=1"
#define SCALAR_LOOP "habit=2"
#define MANY_BLOCKS "habit=3"
#define FILL_AND_DRAIN "habit=4"
#define REREADS "habit=5"
#define L2_MISSES "habit=6"

static cJSON *report_of_habit(const char *const *settings)
{
    return report_of_case(SOURCE_ROOT "/tests/report/habits/case.json", settings, AICSIM_TIMING_ONLY | AICSIM_NO_CHECK);
}

static void assert_habit(const char *kind, const char *words, const char *habit, const char *blocks, const char *size)
{
    g_autoptr(cJSON) before = report_of_habit(WORDS(habit, blocks, size));
    g_autoptr(cJSON) after = report_of_habit(WORDS(habit, blocks, size, "cured=1"));
    assert_cured(kind, words, before, after);
}

// The vendor's guide: two sources that lie a multiple of 512 bytes apart meet in every group, and 256 more part them.
// The source that is not written must also leave the first 64 KiB of banks: 65536 + 256 - 16384.
Test(cures, a_bank_conflict_names_its_operands_and_an_offset)
{
    g_autoptr(cJSON) before = report_of_habit(WORDS(BANKS));
    g_autoptr(cJSON) after = report_of_habit(WORDS(BANKS, "gap_bytes=49408"));
    assert_cured("bank-conflicts", "the operands at bytes 0 and 16384 of tiles: put 49408 more bytes", before, after);
}

Test(cures, a_scalar_read)
{
    assert_habit("scalar-read", "the scalar read at habits.c:32 stalls", SCALAR_READ, "blocks=1", "n=32768");
}

Test(cures, a_scalar_loop)
{
    assert_habit("scalar", "move loops over elements to the vector unit", SCALAR_LOOP, "blocks=1", "n=32768");
}

Test(cures, fill_and_drain)
{
    assert_habit("fill-and-drain", "more, smaller tiles", FILL_AND_DRAIN, "blocks=1", "n=32768");
}

Test(cures, rereads)
{
    assert_habit("rereads", "8.0 times their inputs", REREADS, "blocks=48", "n=3145728");
}

Test(cures, l2_misses)
{
    assert_habit("l2-misses", "while it is in L2", L2_MISSES, "blocks=48", "n=100663296");
}

Test(cures, many_blocks_are_not_blamed_on_scalar_code)
{
    g_autoptr(cJSON) before = report_of_habit(WORDS(MANY_BLOCKS, "blocks=2048"));
    g_autoptr(cJSON) after = report_of_habit(WORDS(MANY_BLOCKS, "blocks=48"));
    assert_cured("many-blocks", "launch 48,", before, after);
    assert_contains(json_text_at(before, "explain.verdict"), "starting 2048 blocks");
    cr_assert_null(advice_of_kind(before, "scalar"));
}

static const char CUBE_KERNEL[] =
    "#include \"c_api/asc_simd.h\"\n"
    "__global__ __cube__ void k(__gm__ half *x, __gm__ float *y, int m, int copy) {\n"
    "    __cbuf__ half staged[2048 * 16];\n"
    "    __ca__ half a[512];\n"
    "    __cb__ half b[512];\n"
    "    __cc__ float c[256];\n"
    "    asc_init();\n"
    "    asc_set_atomic_none();\n"
    "    asc_set_l0c_copy_params(1, 0, 0);\n"
    "    for (int i = 0; copy && i < 16; i++) {\n"
    "        if (copy == 1) asc_copy_gm2l1_nd2nz(staged, x, 1, 2048, 16, 0, 16, 2048, 1, 0);\n"
    "        if (copy == 2) asc_copy_gm2l1(staged, x, 2048 * 32);\n"
    "        asc_sync();\n"
    "    }\n"
    "    asc_copy_gm2l1_nd2nz(staged, x, 1, 1, 32, 0, 32, 16, 1, 0);\n"
    "    asc_copy_gm2l1(staged + 512, x, 1024);\n"
    "    asc_sync();\n"
    "    asc_copy_l12l0a(a, staged, 0, 2, 1, 0);\n"
    "    asc_copy_l12l0b(b, staged + 512, 0, 2, 1, 0);\n"
    "    asc_sync();\n"
    "    asc_mmad(c, a, b, m, 32, 16, 0, false, false, true);\n"
    "    asc_sync();\n"
    "    asc_copy_l0c2gm(y, c, 16, 1, 16, 16, 0, 0, 0, false, true);\n"
    "    asc_sync_pipe(PIPE_MTE1);\n"
    "}\n";

// The two cures share a kernel, and so a test.
Test(cures, one_row_of_a_and_narrow_rows)
{
    g_autofree char *path =
        write_case(CUBE_KERNEL, "'blocks': 1, 'params': {'m': 2, 'copy': 0}, 'args': ["
                                "{'name': 'x', 'dtype': 'fp16', 'shape': [32768], 'fill': 1},"
                                "{'name': 'y', 'dtype': 'fp32', 'shape': [16], 'output': true},"
                                "{'name': 'm', 'value': '$m'}, {'name': 'copy', 'value': '$copy'}]");
    g_autoptr(cJSON) one_row = report_of_case(path, WORDS("m=1"), 0);
    const cJSON *found = finding_of_kind(one_row, "uninitialized");
    assert_contains(json_text_at(found, "message"), "with m = 1, asc_mmad at line 21 reads A as k consecutive");
    assert_contains(json_text_at(found, "fix"), "pass m = 2");
    g_autoptr(cJSON) two_rows = report_of_case(path, NULL, 0);
    assert_clean(two_rows);

    // The last barrier is needless in both, which is said only of the kernel without errors.
    cr_assert_null(finding_of_kind(one_row, "needless-sync"));
    cr_assert_not_null(finding_of_kind(two_rows, "needless-sync"));

    g_autoptr(cJSON) converting = report_of_case(path, WORDS("copy=1"), 0);
    g_autoptr(cJSON) plain = report_of_case(path, WORDS("copy=2"), 0);
    assert_cured("narrow-rows", "kernel.c:11 takes its rows of 32 bytes", converting, plain);
}

Test(cures, a_needless_flag_goes_with_the_lines_that_it_lists)
{
    const char *lines[] = {"#include \"c_api/asc_simd.h\"",
                           "__global__ __vector__ void k() {",
                           "    asc_sync_notify(PIPE_V, PIPE_MTE2, EVENT_ID0);",
                           "    for (int i = 0; i < 3; i++) {",
                           "        asc_sync_wait(PIPE_V, PIPE_MTE2, EVENT_ID0);",
                           "        asc_sync_notify(PIPE_V, PIPE_MTE2, EVENT_ID0);",
                           "    }",
                           "    asc_sync_wait(PIPE_V, PIPE_MTE2, EVENT_ID0);",
                           "}",
                           NULL};
    g_autofree char *whole = g_strjoinv("\n", (char **)lines);
    g_autoptr(cJSON) before = report_of_kernel(whole, "'blocks': 1, 'args': []", 0);
    assert_contains(json_text_at(before, "findings.0.message"), "or none: line 3, line 5, line 6 and line 8");

    for (const cJSON *place = json_at(before, "findings.0.locations")->child; place; place = place->next) {
        lines[(int)json_number_at(place, "line") - 1] = "";
    }
    g_autofree char *shorter = g_strjoinv("\n", (char **)lines);
    g_autoptr(cJSON) after = report_of_kernel(shorter, "'blocks': 1, 'args': []", 0);
    assert_clean(after);
    cr_assert_null(finding_of_kind(after, "needless-sync"));
}

Test(cures, the_barriers_around_a_high_level_call_are_needed)
{
    g_autofree char *folder = scratch_folder();
    g_free(write_file(folder, "k.cpp",
                      "#include \"kernel_operator.h\"\n"
                      "using namespace AscendC;\n"
                      "__global__ __vector__ void k() {\n"
                      "    LocalTensor<float> x(TPosition::VECCALC, 0, 64), y(TPosition::VECCALC, 256, 64);\n"
                      "    LocalTensor<uint8_t> spare(TPosition::VECCALC, 1024, 4096);\n"
                      "    Duplicate(x, 1.0f, 64);\n"
                      "    PipeBarrier<PIPE_V>();\n"
                      "    Sigmoid(y, x, spare, 64);\n"
                      "    PipeBarrier<PIPE_V>();\n"
                      "    Abs(y, y, 64);\n"
                      "    PipeBarrier<PIPE_V>();\n"
                      "    Abs(x, x, 64);\n"
                      "}\n"));
    g_autofree char *path =
        write_file(folder, "case.json", "{\"format\": 1, \"kernel\": \"k.cpp\", \"blocks\": 1, \"args\": []}");
    g_autoptr(cJSON) report = report_of_case(path, NULL, 0);
    assert_clean(report);
    cr_assert_eq(cJSON_GetArraySize(json_at(report, "findings")), 1);
    cr_assert_eq(json_number_at(report, "findings.0.locations.0.line"), 11);
}
