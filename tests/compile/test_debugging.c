// The vendor's debugging headers, in whole runs.
#include "tests/support/harness.h"

#include <criterion/criterion.h>

static command_output *run_kernel(const char *name, const char *text)
{
    g_autofree char *folder = scratch_folder();
    g_autofree char *keys = g_strdup_printf("{\"format\": 1, \"kernel\": \"%s\", \"blocks\": 1, \"args\": [{\"name\": "
                                            "\"y\", \"dtype\": \"int16\", \"shape\": [16], \"output\": true}]}",
                                            name);
    g_free(write_file(folder, name, text));
    g_free(write_file(folder, "case.json", keys));
    return run_command(folder, WORDS("run", "case.json", "--out", "out"));
}

#define DUMP_HEADERS "#include \"c_api/asc_simd.h\"\n#include \"utils/debug/asc_dump.h\"\n"

Test(debugging, a_dump_waits_for_the_pipes_and_reaches_every_memory)
{
    for (const char *const *name = WORDS("k.c", "k.asc"); *name; name++) {
        g_autoptr(command_output) output =
            run_kernel(*name, DUMP_HEADERS "__global__ __mix__(1, 1) void k(__gm__ int16_t *y) {\n"
                                           "    __ubuf__ int16_t u[16];\n"
                                           "    __cbuf__ half staged[16];\n"
                                           "    __ca__ half a[256];\n"
                                           "    __cb__ half b[256];\n"
                                           "    __cc__ float c[256];\n"
                                           "    asc_fill_value_config one;\n"
                                           "    one.repeat = one.blk_num = 1;\n"
                                           "    if ASCEND_IS_AIV {\n"
                                           "        asc_duplicate(u, -3, 16);\n"
                                           "        asc_dump_ubuf(u + 1, 1, 2);\n"
                                           "        asc_copy_ub2gm(y, u, sizeof u);\n"
                                           "        asc_dump_gm(y, 2, 1);\n"
                                           "    } else {\n"
                                           "        asc_fill_l1(staged, (half)1.5, one);\n"
                                           "        asc_fill_l0a(a, (half)2, one);\n"
                                           "        asc_fill_l0b(b, (half)3, one);\n"
                                           "        asc_dump_l1buf(staged, 3, 1);\n"
                                           "        asc_mmad(c, a, b, 16, 16, 16, 0, false, false, true);\n"
                                           "        asc_dump(c, 4, 1);\n"
                                           "    }\n"
                                           "}\n");
        cr_assert_eq(output->status, 0, "%s%s", output->out, output->err);
        assert_contains(output->out, "desc=1, addr=0x2, data_type=int16_t, position=UB, dump_size=2\n[-3, -3]\n");
        assert_contains(output->out, "position=GM, dump_size=1\n[-3]\n");
        assert_contains(output->out, "position=L1, dump_size=1\n[1.500000]\n");
        assert_contains(output->out, "position=L0C, dump_size=1\n[96.000000]\n");
    }
}

#define OVERLONG_DUMP                                                                                                  \
    DUMP_HEADERS "__global__ __vector__ void k(__gm__ int16_t *y) {\n"                                                 \
                 "    __ubuf__ float u[8];\n"                                                                          \
                 "    asc_duplicate_sync(u, 0, 8);\n"                                                                  \
                 "    asc_copy_ub2gm_sync(y, u, sizeof u);\n"                                                          \
                 "    asc_dump(u, 0, 9);\n"                                                                            \
                 "}\n"

Test(debugging, a_dump_has_bounds_and_can_be_turned_off)
{
    g_autoptr(command_output) on = run_kernel("k.c", OVERLONG_DUMP);
    cr_expect_eq(on->status, 1);
    assert_contains(on->out, "k.c:7: error: asc_dump reads bytes 0 to 35 of u");
    g_autoptr(command_output) off = run_kernel("k.c", "#define ASCENDC_DUMP 0\n" OVERLONG_DUMP);
    cr_expect_eq(off->status, 0, "%s%s", off->out, off->err);
}

Test(debugging, a_whole_program_dumps_to_its_own_output_and_keeps_its_clock)
{
    g_autofree char *folder = scratch_folder();
    g_free(write_file(folder, "p.asc",
                      DUMP_HEADERS "#include \"acl/acl.h\"\n"
                                   "#include <time.h>\n"
                                   "__global__ __mix__(1, 1) void k() {\n"
                                   "    __ubuf__ bfloat16_t u[16];\n"
                                   "    if ASCEND_IS_AIV { u[0] = -2.5f; }\n"
                                   "    asc_dump<bfloat16_t>(u, 5, 1);\n"
                                   "}\n"
                                   "int main() {\n"
                                   "    aclInit(nullptr);\n"
                                   "    aclrtSetDevice(0);\n"
                                   "    k<<<1, 0, nullptr>>>();\n"
                                   "    aclrtSynchronizeDevice();\n"
                                   "    return clock() <= 0;\n"
                                   "}\n"));
    g_autoptr(command_output) output = run_command(folder, WORDS("exec", "p.asc"));
    cr_assert_eq(output->status, 0, "%s", output->err);
    cr_expect_str_eq(output->out,
                     "DumpTensor: desc=5, addr=0x0, data_type=bfloat16_t, position=UB, dump_size=1\n[-2.500000]\n");
    cr_expect_null(strstr(output->err, "needless-sync"), "%s", output->err);
}

Test(debugging, clock_and_time_stamps_count_the_simulated_ticks)
{
    // 37,000 cycles at 1,850 MHz are 20 us, or 1,000 ticks at 50 MHz.
    g_autoptr(command_output) output =
        run_kernel("k.c", "#define ASCENDC_TIME_STAMP_ON\n"
                          "#include \"aicsim/kernel.h\"\n"
                          "#include \"utils/debug/asc_time.h\"\n"
                          "__global__ __vector__ void k(__gm__ int16_t *y) {\n"
                          "    asc_prof_start();\n"
                          "    TRACE_START(0x2);\n"
                          "    uint64_t start = clock();\n"
                          "    aicsim_scalar_cycles(37000);\n"
                          "    printf(\"%d tens\\n\", (int)(clock() - start + 5) / 10);\n"
                          "    asc_time_stamp(70000);\n"
                          "}\n");
    assert_contains(output->out, "100 tens\ndescId is 70000, rsv is 0, timeStamp is 1");
}
