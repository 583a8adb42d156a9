#include "tests/support/harness.h"

#include <criterion/criterion.h>
#include <string.h>

// Copies 8 tiles of x to y through a queue, `ahead` of them at a time. `mistake` picks a misuse, on line 10 + mistake.
static const char copier[] =
    "#include \"lib/tpipe.h\"\n"
    "__global__ __vector__ void copier(__gm__ int32_t *x, __gm__ int32_t *y, int32_t slots, int32_t ahead,\n"
    "                                  int32_t mistake)\n"
    "{\n"
    "    TPipe pipe;\n"
    "    TQue queue;\n"
    "    tpipe_init(&pipe);\n"
    "    tpipe_init_queue(&pipe, &queue, TPOSITION_VECINOUT, \"tiles\", slots, 256);\n"
    "    asc_init();\n"
    "\n"
    "    if (mistake == 1) tque_deque(&queue);\n"
    "    if (mistake == 2) tque_free(&queue, 0);\n"
    "    if (mistake == 3) tpipe_alloc_event_ids(&pipe, HARD_EVENT_MTE2_MTE3, 9);\n"
    "    if (mistake == 4) tpipe_init_buffer(&pipe, TPOSITION_VECCALC, \"vast\", 196608);\n"
    "    if (mistake == 5) asc_copy_gm2ub((__ubuf__ int32_t *)tque_alloc(&queue), x, 512);\n"
    "    if (mistake == 6) { LocalTensor t = tque_alloc(&queue); tque_free(&queue, t); *(__ubuf__ int *)t = 0; }\n"
    "    for (int i = 0; i < 8 + ahead - 1; i++) {\n"
    "        if (i < 8) {\n"
    "            LocalTensor tile = tque_alloc(&queue);\n"
    "            asc_copy_gm2ub((__ubuf__ int32_t *)tile, x + 64 * i, 256);\n"
    "            tque_enque(&queue, tile);\n"
    "        }\n"
    "        if (i >= ahead - 1) {\n"
    "            LocalTensor tile = tque_deque(&queue);\n"
    "            asc_copy_ub2gm(y + 64 * (i - ahead + 1), (__ubuf__ int32_t *)tile, 256);\n"
    "            tque_free(&queue, tile);\n"
    "        }\n"
    "    }\n"
    "    tpipe_destroy(&pipe);\n"
    "}\n";

static cJSON *report_of_copier(int slots, int ahead, int mistake)
{
    g_autofree char *keys = g_strdup_printf(
        "'args': [{'name': 'x', 'dtype': 'int32', 'shape': [512], 'file': 'x.bin'},"
        "{'name': 'y', 'dtype': 'int32', 'shape': [512], 'output': true, 'expect': 'x.bin'},"
        "{'name': 'slots', 'dtype': 'int32', 'value': %d}, {'name': 'ahead', 'dtype': 'int32', 'value': %d},"
        "{'name': 'mistake', 'dtype': 'int32', 'value': %d}]",
        slots, ahead, mistake);
    g_autofree char *path = write_case(copier, keys), *folder = g_path_get_dirname(path);
    g_autofree char *x_path = g_build_filename(folder, "x.bin", NULL);
    int32_t x[512];
    for (int i = 0; i < 512; i++) {
        x[i] = i;
    }
    cr_assert(g_file_set_contents(x_path, (const char *)x, sizeof x, NULL));
    return report_of_case(path, NULL, 0);
}

Test(tpipe, a_queue_of_any_depth_keeps_order_and_leaves_no_flag)
{
    const int cases[][2] = {{1, 1}, {2, 1}, {2, 2}, {3, 2}, {8, 8}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(cJSON) report = report_of_copier(cases[i][0], cases[i][1], 0);
        assert_clean(report);
        cr_assert(cJSON_IsTrue(json_at(report, "outputs.0.passed")));
    }
}

Test(tpipe, misuse_is_a_finding_at_the_users_line)
{
    static const struct {
        const char *status, *kind, *text;
    } expected[] = {
        {"fault", "queue", "tque_deque of tiles, but the queue is empty"},
        {"fault", "queue", "not one that this queue gave out"},
        {"fault", "queue", "only 8 event ids"},
        {"fault", "capacity", "tiles 512 + vast 196608"},
        {"fault", "bounds", "of tiles in UB, which has 256"},
        {NULL, "queue", "writes a tensor of tiles after tque_free"},
    };
    for (int i = 0; i < (int)G_N_ELEMENTS(expected); i++) {
        g_autoptr(cJSON) report = report_of_copier(2, 1, i + 1);
        const cJSON *finding = finding_of_kind(report, expected[i].kind);
        cr_assert_not_null(finding, "mistake %d", i + 1);
        cr_assert(!expected[i].status || g_str_equal(json_text_at(report, "status"), expected[i].status));
        assert_contains(json_text_at(finding, "message"), expected[i].text);
        cr_assert_eq(json_number_at(finding, "locations.0.line"), 11 + i);
    }
    g_autoptr(cJSON) report = report_of_copier(2, 3, 0);
    assert_contains(json_text_at(report, "findings.0.message"), "no free slot in tiles: a tque_free is missing");
    assert_contains(json_text_at(report, "findings.0.fix"), "call tque_free");
}
