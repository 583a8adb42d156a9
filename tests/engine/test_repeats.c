// A call that was made before is not decoded again. Nothing that a user sees may depend on that.
#include "sim/run/options.h"
#include "tests/engine/kernels.h"

#include "aicsim/platform.h"

#include <criterion/criterion.h>

static bool drops_nothing(G_GNUC_UNUSED void *context, G_GNUC_UNUSED site_table *sites, G_GNUC_UNUSED int core,
                          G_GNUC_UNUSED const isa_instruction *instruction)
{
    return false;
}

// With a mutator, the engine decodes every call.
static aicsim_result *run_with(const char *path, const sync_mutator *mutator)
{
    char *error = NULL;
    aicsim_case *definition = open_case(path, NULL, &error);
    aicsim_platform *platform = aicsim_platform_open(NULL, &error);
    aicsim_options options = {.flags = AICSIM_NO_CHECK, .threads = 1, .mutator = mutator};
    aicsim_result *result = aicsim_run(definition, platform, &options);
    aicsim_platform_destroy(platform);
    aicsim_case_destroy(definition);
    return result;
}

static char *report_without_host_times(const aicsim_result *result)
{
    g_autoptr(cJSON) report = report_of(result);
    cJSON_DeleteItemFromObject(report, "host");
    return cJSON_Print(report);
}

// Seeded calls whose meaning depends on the registers, at changing addresses. The last kind is seldom the same twice,
// which fills the cache several times.
Test(repeats, random_calls_give_the_values_and_times_of_decoding_each)
{
    g_autofree char *path =
        write_body("__vector__", 50,
                   "__ubuf__ int32_t a[256], b[256];\n"
                   "asc_init();\n"
                   "asc_copy_gm2ub_sync(a, x, 1024);\n"
                   "asc_copy_gm2ub_sync(b, x, 1024);\n"
                   "uint32_t seed = block_idx + 1;\n"
                   "for (int i = 0; i < 1500; i++) {\n"
                   "  seed = seed * 1664525 + 1013904223;\n"
                   "  uint32_t pick = seed >> 12 & 3, place = seed >> 16 & 127;\n"
                   "  switch (seed >> 29) {\n"
                   "  case 0: asc_set_vector_mask(0, 0xffffull << 8 * pick); break;\n"
                   "  case 1: asc_add(a + 8 * pick, a + 8 * pick, b, 2, 1, 1, 1, 8, 8, 8); break;\n"
                   "  case 2: asc_add(b, a, b, 8 + 16 * pick); break;\n"
                   "  case 3: if (pick) asc_set_atomic_add_int(); else asc_set_atomic_none(); break;\n"
                   "  case 4: asc_copy_ub2gm_align(y + place, a + 8 * pick, 100); break;\n"
                   "  case 5: asc_copy_gm2ub_align_sync(b + 64, (pick ? x : y) + place, 96); break;\n"
                   "  default: asc_add_scalar(a, a, (int32_t)(seed >> 8), 64);\n"
                   "  }\n"
                   "}");
    g_autoptr(aicsim_result) kept = run_with(path, NULL);
    g_autoptr(aicsim_result) plain = run_with(path, &(sync_mutator){.drops = drops_nothing});
    cr_assert_arr_eq(words_of(kept), words_of(plain), TENSOR_WORDS * sizeof(int32_t));
    cr_assert_neq(words_of(kept)[100], 0);
    g_autofree char *kept_report = report_without_host_times(kept);
    g_autofree char *plain_report = report_without_host_times(plain);
    cr_assert_gt(aicsim_result_task_us(kept), 0, "%s", kept_report);
    cr_assert_str_eq(kept_report, plain_report);
}

Test(repeats, a_repeated_copy_is_checked_at_each_address_in_gm)
{
    assert_fault("__vector__", 1,
                 "__ubuf__ int32_t a[64];\n"
                 "for (int i = 0; i < 5; i++) asc_copy_ub2gm(y + 64 * i, a, 256);",
                 "bounds", 2, "writes bytes 1024 to 1279 of y");
}

// The call is sound in block 0, but the other two blocks have placed an array where it writes.
Test(repeats, a_repeated_call_is_judged_by_the_buffers_of_its_time_and_counted_each_time)
{
    g_autoptr(aicsim_result) result =
        run_body("__vector__", 3,
                 "if (block_idx > 0) {\n"
                 "  __ubuf__ int32_t a[64];\n"
                 "  asc_copy_gm2ub(a, x, 32);\n"
                 "}\n"
                 "for (int i = 0; i < 4; i++) asc_copy_gm2ub((__ubuf__ int32_t *)64, x, 32);",
                 AICSIM_NO_CHECK);
    g_autoptr(cJSON) report = report_of(result);
    const cJSON *finding = finding_of_kind(report, "capacity");
    cr_assert_not_null(finding);
    cr_assert_eq(json_number_at(finding, "count"), 2 * 4);
}
