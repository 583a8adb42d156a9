// Whole kernels, for what the table cannot show alone: the declarations of the intrinsics, the calls that need the
// engine, and findings that span several instructions.
#include "tests/support/harness.h"

#include <criterion/criterion.h>

#define RAW SOURCE_ROOT "/tests/vector/kernels/raw.cpp"
#define SCENES SOURCE_ROOT "/tests/vector/kernels/scenes.c"

static cJSON *report_of_scene(const char *file, const char *scene, int blocks, const char *output)
{
    g_autofree char *folder = scratch_folder();
    float halves[16];
    for (size_t i = 0; i < G_N_ELEMENTS(halves); i++) {
        halves[i] = 0.5F;
    }
    g_autofree char *expected = g_build_filename(folder, "halves.bin", NULL);
    cr_assert(g_file_set_contents(expected, (const char *)halves, sizeof halves, NULL));
    g_autofree char *text = g_strdup_printf("{'format': 1, 'kernel': '%s', 'entry': '%s', 'blocks': %d, "
                                            "'args': [{'name': 'y', 'shape': [16], 'output': true, %s}]}",
                                            file, scene, blocks, output);
    g_autofree char *path = write_file(folder, "case.json", g_strdelimit(text, "'", '"'));
    return report_of_case(path, NULL, 0);
}

// Each scene asserts its own values.
static cJSON *report_of_integers(const char *file, const char *scene, int blocks)
{
    return report_of_scene(file, scene, blocks, "'dtype': 'int32', 'fill': 0");
}

static void assert_found(const cJSON *report, const char *kind, const char *severity, const char *words)
{
    const cJSON *found = finding_of_kind(report, kind);
    g_autofree char *text = cJSON_PrintUnformatted(json_at(report, "findings"));
    cr_assert(found, "%s", text);
    cr_assert_str_eq(json_text_at(found, "severity"), severity);
    assert_contains(json_text_at(found, "message"), words);
}

Test(kernels, intrinsics_need_no_header_and_leave_their_names_to_the_kernel)
{
    g_autofree char *folder = scratch_folder();
    g_autofree char *as_c = write_file(folder, "raw.c", "#include \"" RAW "\"\n");
    for (const char *const *file = WORDS(as_c, RAW); *file; file++) {
        g_autoptr(cJSON) report = report_of_integers(*file, "without_header", 1);
        assert_clean(report);
    }
}

Test(kernels, scenes_of_one_file)
{
    static const struct {
        const char *scene;
        int blocks;
        const char *kind, *severity, *words;
    } scenes[] = {
        {.scene = "scales_by_table", .blocks = 1},
        {.scene = "transposes_by_list", .blocks = 1},
        {.scene = "shares_a_line", .blocks = 4},
        {.scene = "counts_atomically", .blocks = 1},
        {"traps", 1, "crash", "error", "stops itself"},
        {"inherits_atomic_mode", 1, "state", "warning", "the atomic mode"},
        {"gathers_over_its_table", 1, "race", "error", "dst overlaps the part of src"},
        {"gathers_over_its_indices", 1, "race", "error", "overlaps a list"},
        {"refills_without_a_flag", 1, "race", "error", "read after write"},
        {"sums_garbage", 1, "uninitialized", "error", "undefined"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(scenes); i++) {
        g_autoptr(cJSON) report = report_of_integers(SCENES, scenes[i].scene, scenes[i].blocks);
        if (scenes[i].kind) {
            assert_found(report, scenes[i].kind, scenes[i].severity, scenes[i].words);
        } else {
            assert_clean(report);
        }
    }
}

Test(kernels, a_mismatch_after_an_estimate_names_it)
{
    g_autoptr(cJSON) strict =
        report_of_scene(SCENES, "estimates", 1, "'dtype': 'fp32', 'expect': 'halves.bin', 'rtol': 1e-4, 'atol': 0");
    cr_assert_str_eq(json_text_at(strict, "status"), "mismatch");
    assert_found(strict, "range", "warning", "asc_rsqrt, which is an 8-bit estimate");
    g_autoptr(cJSON) loose =
        report_of_scene(SCENES, "estimates", 1, "'dtype': 'fp32', 'expect': 'halves.bin', 'rtol': 3e-3, 'atol': 0");
    cr_assert_null(finding_of_kind(loose, "range"));
}
