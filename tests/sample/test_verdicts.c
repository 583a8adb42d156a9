// A run that compares a sample of its values gives the verdict of one that compares all.
#include "aicsim/platform.h"
#include "sim/run/options.h"
#include "tests/sample/tiled/tiled.h"
#include "tests/support/harness.h"

#include <criterion/criterion.h>

static const char TILED[] = SOURCE_ROOT "/tests/sample/tiled/case.json";

static cJSON *sampled_report(const char *name, const char *const *settings)
{
    char *error = NULL;
    aicsim_case *definition = open_case(name, settings, &error);
    cr_assert_null(error, "%s", error);
    aicsim_platform *platform = aicsim_platform_open(NULL, NULL);
    g_autoptr(aicsim_result) result = aicsim_run(definition, platform, &(aicsim_options){.sample_above_bytes = 1});
    aicsim_platform_destroy(platform);
    aicsim_case_destroy(definition);
    return report_of(result);
}

static bool is_sampled(const cJSON *report)
{
    return json_at(report, "outputs.0.sampled_elements") != NULL;
}

Test(verdicts, every_planted_fault_is_found_on_every_route)
{
    for (int route = DIRECT; route <= BY_ATOMICS; route++) {
        for (int fault = SOUND; fault < FAULT_COUNT; fault++) {
            g_autofree char *route_word = g_strdup_printf("route=%d", route);
            g_autofree char *fault_word = g_strdup_printf("fault=%d", fault);
            g_autoptr(cJSON) report = sampled_report(TILED, WORDS(route_word, fault_word));
            // An output that starts as zeros has no undefined gap, so there all values are compared.
            bool needs_all_values = fault == SKIPS_A_TILE && route == BY_ATOMICS;
            bool is_seen_by_checks = fault == RACES || (fault == SKIPS_A_TILE && !needs_all_values);
            const char *status = is_seen_by_checks ? "fault" : "mismatch";
            cr_expect_str_eq(json_text_at(report, "status"), fault == SOUND ? "ok" : status, "%s %s: %s", route_word,
                             fault_word, json_text_at(report, "status"));
            // A compare may keep lanes that the sample left out, so there all values confirm a mismatch.
            bool needs_confirming = fault != SOUND && route == THROUGH_SELECT;
            cr_expect_eq(is_sampled(report), !is_seen_by_checks && !needs_all_values && !needs_confirming, "%s %s",
                         route_word, fault_word);
            if (fault == SOUND) {
                cr_expect_lt(json_number_at(report, "outputs.0.sampled_elements"), ROWS * COLUMNS / 10.0);
            }
        }
    }
}

Test(verdicts, a_wrong_element_is_named_by_its_place_in_the_whole_output)
{
    g_autofree char *fault = g_strdup_printf("fault=%d", WRONG_LAST_TILE);
    g_autoptr(cJSON) report = sampled_report(TILED, WORDS(fault));
    cr_expect_eq(json_number_at(report, "outputs.0.wrong"), 3 * 24);
    cr_expect_eq(json_number_at(report, "outputs.0.first_wrong"), (ROWS - 2) * COLUMNS - 24);
    cr_expect_eq(json_number_at(report, "outputs.0.last_wrong"), ROWS * COLUMNS - 1);
}

Test(verdicts, what_a_sample_cannot_judge_gets_all_values)
{
    g_autofree char *reads_its_sum = g_strdup_printf("route=%d", PAST_A_SCALAR_TEST);
    const char *const settings[] = {"gives_parts=false", "max_wrong=5", reads_its_sum};
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++) {
        g_autoptr(cJSON) report = sampled_report(TILED, WORDS(settings[i]));
        assert_clean(report);
        cr_expect(cJSON_IsTrue(json_at(report, "outputs.0.passed")) && !is_sampled(report), "%s", settings[i]);
    }
}

// Each sets half of the compare register, and leaves the other half as it was.
Test(verdicts, two_masked_compares_leave_a_right_kernel_right)
{
    g_autofree char *route = g_strdup_printf("route=%d", THROUGH_TWO_COMPARES);
    g_autoptr(cJSON) report = sampled_report(TILED, WORDS(route));
    cr_expect_str_eq(json_text_at(report, "status"), "ok");
}

// They come between a copy's call and the copy, which then has a later place in its core's stream.
Test(verdicts, inserted_syncs_leave_a_right_kernel_right)
{
    g_autoptr(cJSON) report = sampled_report(SOURCE_ROOT "/tests/sample/auto_synced/case.json", NULL);
    assert_clean(report);
    cr_expect(is_sampled(report));
}

// An instruction that the sample needs and leaves out would make it wrong.
Test(verdicts, the_dataflow_of_matmul_is_followed_through_every_memory)
{
    const char *const *const variants[] = {
        WORDS("m=500", "n=1000", "k=200", "base_m=32", "base_n=48", "base_k=32", "cores=5", "bias_dtype=fp16"),
        WORDS("m=500", "n=999", "k=130", "base_m=32", "base_n=64", "cores=3", "dtype=int8", "out_dtype=int8",
              "scale=per_channel", "trans_b=true"),
        WORDS("m=500", "n=504", "k=96", "base_m=32", "base_n=32", "cores=2", "dtype=fp32", "hf32=true", "trans_a=true",
              "b_format=NZ"),
        WORDS("m=8000", "n=256", "k=256", "base_m=32", "base_n=256", "cores=2", "split_k=2"),
        WORDS("m=1", "n=20000", "k=100", "base_n=64", "cores=4"),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(variants); i++) {
        g_autoptr(cJSON) report = sampled_report("matmul", variants[i]);
        assert_clean(report);
        cr_expect(is_sampled(report), "variant %zu", i);
    }
}

Test(verdicts, the_vector_operators_give_any_part)
{
    const char *const *const settings[] = {WORDS("elements=1000001", "tile=1024", "cores=3"),
                                           WORDS("rows=701", "columns=4000", "cores=2"),
                                           WORDS("rows=701", "columns=4001", "cores=2")};
    const char *const names[] = {"elementwise", "softmax", "rms_norm"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autoptr(cJSON) report = sampled_report(names[i], settings[i]);
        assert_clean(report);
        cr_expect(is_sampled(report), "%s", names[i]);
    }
}

Test(verdicts, the_dataflow_is_followed_from_cube_cores_to_vector_cores)
{
    g_autoptr(cJSON) report =
        sampled_report("matmul_gelu", WORDS("m=500", "n=1000", "k=64", "base_m=32", "base_n=64", "cores=2"));
    assert_clean(report);
    cr_expect(is_sampled(report));
}
