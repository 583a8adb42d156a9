// What header libraries need of the language, and the status register.
#include "tests/cpp/support/entries.h"

#include <criterion/criterion.h>
#include <math.h>

#define RUN(entry_name, ...)                                                                                           \
    LAUNCH_ENTRY(                                                                                                      \
        ((entry_launch){"libraries/language.cpp", entry_name, .case_keys = "'macros': {'T': 'float', 'N': '21'}"}),    \
        __VA_ARGS__)

Test(language, short_macros_stay_out_of_our_headers)
{
    float y[64] = {0};
    g_autoptr(cJSON) report = RUN("short_macros", OUT(y));
    assert_clean(report);
    cr_expect_eq(y[63], 42);
}

Test(language, the_code_after_a_read_of_an_unset_member_runs)
{
    int y[2] = {0};
    g_autoptr(cJSON) report = RUN("unset_member", OUT(y));
    cr_expect(y[0] == 3 && y[1] == 0);
}

Test(language, an_intrinsic_takes_a_scoped_enumerator)
{
    uint32_t x[64], y[32] = {0};
    for (uint32_t i = 0; i < 64; i++) {
        x[i] = i;
    }
    g_autoptr(cJSON) report = RUN("scoped_enumerator", IN(x), OUT(y));
    assert_clean(report);
    cr_expect(y[0] == 1 && y[31] == 63);
}

Test(language, passing_a_struct_from_ub_does_not_read_its_padding)
{
    int y[1] = {0};
    g_autoptr(cJSON) report = RUN("padded_argument", OUT(y));
    cr_expect_null(finding_of_kind(report, "uninitialized"));
    cr_expect_eq(y[0], 42);
}

Test(status, vector_calls_raise_the_documented_bits)
{
    enum { MULTIPLY, ADD_INTEGERS, TO_BYTES, SUM };
    static const struct {
        int step;
        double a, b;
        int64_t status;
    } rows[] = {
        {MULTIPLY, 65504, 1, 0},      {MULTIPLY, 300, 300, 1 << 5}, {MULTIPLY, 1e-4, 1e-4, 1 << 6},
        {MULTIPLY, 1e6, 1, 1 << 14},  {ADD_INTEGERS, 1, 1, 0}, // 0x3c00 twice
        {ADD_INTEGERS, 2, 2, 1 << 5},                          // 0x4000 twice
        {TO_BYTES, 3, 0, 0},          {TO_BYTES, -3, 0, 1 << 7},    {SUM, 500, 0, 0},
        {SUM, 600, 0, 1 << 5},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        int64_t status[1] = {-1};
        g_autoptr(cJSON) report =
            RUN("status_after", OUT(status), SCALAR(rows[i].step), SCALAR(rows[i].a), SCALAR(rows[i].b));
        cr_expect_eq(status[0], rows[i].status, "row %zu gives %lx", i, status[0]);
        assert_finding(report, "unsupported", "bit 13", "libraries/language.cpp", "asc_get_status");
    }
}

Test(status, a_product_raises_the_documented_bits)
{
    static const struct {
        float first;
        int64_t status;
    } rows[] = {{2, 0}, {1e30F, 1 << 10}, {INFINITY, 1 << 15}};
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        float x[128] = {rows[i].first};
        int64_t status[1] = {-1};
        g_autoptr(cJSON) report = RUN("status_of_product", OUT(status), IN(x));
        cr_expect_eq(status[0], rows[i].status, "row %zu gives %lx", i, status[0]);
    }
}
