// The bundled cases that come from the tests of asc-devkit and pypto.
#include "tests/matmul/stream.h"

#include <criterion/criterion.h>
#include <string.h>

static int line_count(const char *text)
{
    int count = 0;
    for (; *text; text++) {
        count += *text == '\n';
    }
    return count;
}

// The operator fills C with random values first, and its reference expects them back in every skipped block.
static call_stream *check_triangle(const char *name, uint64_t blocks, uint64_t elements)
{
    call_stream *stream = stream_of(name, "", 0);
    cr_assert(cJSON_IsTrue(json_at(stream->report, "outputs.0.passed")), "%s", name);
    call_totals stores = stream_totals(stream, AICSIM_LANE_FIX, "c");
    cr_assert_eq(stores.count, blocks, "%s: %d blocks", name, (int)stores.count);
    cr_assert_eq(stores.bytes, elements * sizeof(float), "%s: %d bytes", name, (int)stores.bytes);
    return stream;
}

Test(published, triangles_give_the_counts_and_warnings_of_their_tilings)
{
    const struct {
        uint64_t blocks, elements, mmads, flops;
        const char *const *warnings;
    } tilings[] = {
        {1, 2048, 2, 1048576, WORDS("db_l0a", "used_core_num = 1 should be the 8 tiles")},
        {1, 3840, 2, 1920000, WORDS("db_l0a", "the 8 tiles", "single_core_m = 64", "single_core_k = 256")},
        {392, 200704, 1176, 308281344, WORDS("db_l0a")},
        {7, 14336, 7, 7340032, WORDS("db_l0a")},
        {7, 114688, 28, 29360128, WORDS("db_l0a")},
        {9, 142588, 36, 32795240, WORDS("db_l0a")},
    };
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(tilings); i++) {
        g_autofree char *name = g_strdup_printf("matmul/trian_%zu_%s", i / 2 + 1, i % 2 ? "mdl" : "norm");
        g_autoptr(call_stream) stream = check_triangle(name, tilings[i / 2].blocks, tilings[i / 2].elements);
        call_totals cube = stream_totals(stream, AICSIM_LANE_M, "");
        cr_assert_eq(cube.count, tilings[i / 2].mmads, "%s: %d", name, (int)cube.count);
        cr_assert_eq(cube.flops, tilings[i / 2].flops, "%s: %d", name, (int)cube.flops);

        g_autofree char *warnings = tiling_warnings(stream->report);
        cr_assert_eq(line_count(warnings), (int)g_strv_length((char **)tilings[i / 2].warnings), "%s", warnings);
        for (const char *const *part = tilings[i / 2].warnings; *part; part++) {
            assert_contains(warnings, *part);
        }
    }
}

// 32 x 32 base blocks, of which 32 x 33 / 2 are computed.
Test(published, triangles_on_sixteen_cores)
{
    g_autoptr(call_stream) upper = check_triangle("matmul/trian_multi_core_upper", 528, 2695558);
    g_autoptr(call_stream) lower = check_triangle("matmul/trian_multi_core_lower", 528, 2699030);
    assert_clean(upper->report);
    assert_clean(lower->report);
}

static void check_general_cases(bool nz_output, int expected_count)
{
    g_autofree char *error = NULL;
    g_auto(GStrv) names = aicsim_bundled_cases("matmul", &error);
    int count = 0;
    for (char **name = names; *name; name++) {
        if (g_str_has_prefix(*name, "matmul_") && g_str_has_suffix(*name, "_nz") == nz_output) {
            g_autofree char *full_name = g_strconcat("matmul/", *name, NULL);
            g_autoptr(cJSON) report = report_of_case(full_name, NULL, 0);
            assert_clean(report);
            cr_assert(cJSON_IsTrue(json_at(report, "outputs.0.passed")), "%s", *name);
            count++;
        }
    }
    cr_assert_eq(count, expected_count);
}

Test(published, general_cases_pass)
{
    check_general_cases(false, 40);
}

Test(published, their_nz_forms_pass)
{
    check_general_cases(true, 15);
}

// --- The bundled parameters against the files that they were taken from ---

static cJSON *source_cases(const char *file)
{
    g_autofree char *path = g_build_filename(SOURCE_ROOT, "..", "shared", "workloads", file, NULL), *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) ? cJSON_Parse(text) : NULL;
}

static cJSON *bundled_case(const char *id, const char *suffix)
{
    g_autofree char *name = g_strconcat("matmul/", id, suffix, NULL), *error = NULL;
    aicsim_case *definition = aicsim_case_open(name, &error);
    cr_assert_not_null(definition, "%s", error);
    g_autofree char *text = aicsim_case_json(definition);
    aicsim_case_destroy(definition);
    return cJSON_Parse(text);
}

static bool is_absent(const cJSON *value)
{
    return !value || cJSON_IsNull(value) || cJSON_IsFalse(value) ||
           (cJSON_IsString(value) && g_str_equal(value->valuestring, "none"));
}

// `pairs` is like "ours=theirs same_name".
static void assert_same(const cJSON *bundled, const cJSON *source, const char *pairs)
{
    g_auto(GStrv) words = g_strsplit(pairs, " ", -1);
    for (char **word = words; *word; word++) {
        g_auto(GStrv) paths = g_strsplit(*word, "=", 2);
        const cJSON *ours = json_at(json_at(bundled, "params"), paths[0]);
        const cJSON *theirs = json_at(source, paths[1] ? paths[1] : paths[0]);
        cr_assert((is_absent(ours) && is_absent(theirs)) || cJSON_Compare(ours, theirs, true), "%s: %s",
                  json_text_at(source, "id"), *word);
    }
}

Test(published, triangles_are_those_of_the_source)
{
    g_autoptr(cJSON) root = source_cases("matmul-tiling.json");
    if (!root) {
        cr_skip_test("the source file is absent");
    }
    const cJSON *source = NULL;
    cJSON_ArrayForEach(source, json_at(root, "cases"))
    {
        g_autoptr(cJSON) bundled = bundled_case(json_text_at(source, "id"), "");
        assert_same(bundled, source,
                    "config triangle=policy dtype=a_dtype out_dtype=c_dtype a_format b_format c_format trans_a trans_b "
                    "used_core_num=tiling.usedCoreNum m=tiling.M n=tiling.N k=tiling.Ka "
                    "single_core_m=tiling.singleCoreM single_core_n=tiling.singleCoreN "
                    "single_core_k=tiling.singleCoreK base_m=tiling.baseM base_n=tiling.baseN base_k=tiling.baseK "
                    "depth_a1=tiling.depthA1 depth_b1=tiling.depthB1 step_m=tiling.stepM step_n=tiling.stepN "
                    "step_ka=tiling.stepKa step_kb=tiling.stepKb iterate_order=tiling.iterateOrder");
        cr_assert_eq(!is_absent(json_at(bundled, "params.bias_dtype")), json_number_at(source, "tiling.isBias"));
    }
}

static void assert_general_case(const cJSON *source, const char *suffix)
{
    g_autoptr(cJSON) bundled = bundled_case(json_text_at(source, "id"), suffix);
    assert_same(bundled, source,
                "m n k dtype=a_dtype out_dtype=c_dtype a_format b_format trans_a trans_b bias_dtype scale scale_value "
                "relu split_k=ksplit chain_side=chain.side chain_trans=chain.trans chain_p=chain.stored_shape.1 "
                "base_m=tile_m.0 base_n=tile_n.0 base_k=tile_k.0 data_peak=a_range.1");
    if (!json_at(source, "chain.side")) {
        assert_same(bundled, source, "view_m=view.0 view_n=view.1");
    }
    double steps = json_number_at(source, "tile_k.1") / json_number_at(source, "tile_k.0");
    cr_assert(json_number_at(bundled, "params.step_ka") == steps && json_number_at(bundled, "params.step_kb") == steps);
    cr_assert_str_eq(json_text_at(bundled, "params.c_format"), *suffix ? "NZ" : "ND");
}

Test(published, general_cases_are_those_of_the_source)
{
    g_autoptr(cJSON) root = source_cases("matmul-op.json");
    if (!root) {
        cr_skip_test("the source file is absent");
    }
    const cJSON *source = NULL;
    cJSON_ArrayForEach(source, json_at(root, "cases"))
    {
        assert_general_case(source, "");
        if (cJSON_IsTrue(json_at(source, "had_nz_output"))) {
            assert_general_case(source, "_nz");
        }
    }
}
