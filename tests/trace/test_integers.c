#include "tests/trace/planted.h"

#include <criterion/criterion.h>
#include <string.h>

// With a fault of 0 the output is wrong, but the bits that the kernel drops are meant to go.
static const char kernel[] =
    "#include \"c_api/asc_simd.h\"\n"
    "__global__ __vector__ void kernel(__gm__ float *y, uint32_t count, uint32_t slot, int fault) {\n"
    "    __ubuf__ float tile[20480];\n"
    "    asc_init();\n"
    "    uint32_t hash = (count * 2654435761u) >> 28;\n"
    "    int16_t back = -(int)hash;\n"
    "    asc_duplicate_sync(tile, 1.0f, count + back + hash);\n"
    "    if (fault == 1) {\n"
    "        uint8_t repeats = (count + 63) / 64;\n"
    "        asc_duplicate(tile, 0.0f, repeats, 1, 8); asc_sync();\n"
    "    }\n"
    "    uint32_t bytes = fault == 2 ? (uint16_t)(count * sizeof(float)) : count * sizeof(float);\n"
    "    asc_copy_ub2gm_align_sync(y + (fault == 3 ? slot * 16384 : 0), tile, bytes);\n"
    "}\n";

Test(integers, are_named_at_the_line_that_cuts_them)
{
    g_autofree char *path =
        write_case(kernel, "'params': {'fault': 0}, 'args': ["
                           "{'name': 'y', 'dtype': 'fp32', 'shape': [20480], 'output': true, 'expect': 'y.bin'},"
                           "{'name': 'count', 'value': 20480}, {'name': 'slot', 'value': 262144},"
                           "{'name': 'fault', 'value': '$fault'}]");
    g_autofree char *folder = g_path_get_dirname(path), *expected = g_strnfill(20480 * sizeof(float), 'A');
    g_free(write_file(folder, "y.bin", expected));
    static const char *const warnings[] = {
        NULL,
        "kernel.c:9: warning: 320 is cut to 8 bits, which leaves 64",
        "kernel.c:12: warning: 81920 is cut to 16 bits, which leaves 16384",
        "kernel.c:13: warning: 262144 * 16384 wraps in 32 bits, which leaves 0",
    };
    for (int fault = 0; fault < (int)G_N_ELEMENTS(warnings); fault++) {
        g_autoptr(command_output) output = run_planted(folder, fault, NULL);
        cr_assert_eq(output->status, 1, "%s%s", output->out, output->err);
        if (warnings[fault]) {
            assert_contains(output->out, warnings[fault]);
        } else {
            cr_assert_null(strstr(output->out, "[range]"), "%s", output->out);
        }
    }
}
