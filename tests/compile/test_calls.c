#include "tests/compile/probe.h"

#include <criterion/criterion.h>

Test(calls, a_call_arrives_with_its_types_and_arguments)
{
    g_autofree char *log = probe_log("k.c", "__global__ __vector__ void k(void) {\n"
                                            "    __ubuf__ half x[64], y[64];\n"
                                            "    y[block_idx] = x[1];\n"
                                            "    asc_add_sync(x, y, y + 16, 16);\n"
                                            "}\n");
    cr_assert_str_eq(log, "array x UB 128\narray y UB 128\nread x+2 2\nwrite y+6 2\n"
                          "asc_add_sync half>half x+0 y+0 y+32 16\n");
}
