// Matmul objects that vector cores call and the cube core serves.
#include "tests/cpp/matmul/products.h"

#include <criterion/criterion.h>

#define KERNELS "matmul/mixed.cpp"

static cJSON *check_both_cores(product *made, const char *entry, float factor)
{
    cJSON *report = product_run(made, KERNELS, entry);
    assert_clean(report);
    assert_product(made, &made->c[0][0][0], factor, entry);
    assert_product(made, &made->c[1][0][0], factor, entry);
    return report;
}

Test(mixed, both_vector_cores_get_their_products)
{
    g_autofree product *made = product_create();
    cJSON_Delete(check_both_cores(made, "operands_in_ub", 1));
    cJSON_Delete(check_both_cores(made, "four_objects", 4));
    cJSON_Delete(check_both_cores(made, "batch", 1));
}

// There are more blocks than a card has replies for.
Test(mixed, blocks_come_in_the_vendors_order)
{
    g_autofree product *made = product_create();
    made->tiling.baseN = 16;
    made->tiling.stepN = 4;
    cJSON_Delete(check_both_cores(made, "blocks_in_ub", 2));
    cJSON_Delete(check_both_cores(made, "early_blocks_in_ub", 2));
}

Test(mixed, a_shared_operand_is_loaded_once)
{
    g_autofree product *made = product_create();
    g_autoptr(cJSON) plain = check_both_cores(made, "plain", 1);
    g_autoptr(cJSON) shared = check_both_cores(made, "sharing_b", 1);
    // Without sharing, each vector core's three rows of blocks each load B.
    cr_assert_eq(json_number_at(plain, "explain.traffic.GM_to_L1.bytes") -
                     json_number_at(shared, "explain.traffic.GM_to_L1.bytes"),
                 5 * sizeof made->b);

    g_autoptr(cJSON) both = product_run(made, KERNELS, "sharing_both");
    assert_clean(both);
    assert_product(made, &made->c[0][0][0], 1, "the first core's");
    assert_product(made, &made->c[1][0][0], 0, "the second core's");
}

Test(mixed, faults_are_found_at_the_users_line)
{
    const struct {
        const char *entry, *kind, *text, *marker;
    } faults[] = {
        {"without_end", "state", "has no End", "// the product"},
        {"without_cube_core", "unsupported", "has no cube core", "// the start"},
        {"on_the_wrong_core", "unsupported", "computes on a cube core", "// unguarded"},
        {"reading_too_soon", "race", "", "// nothing waits for it"},
    };
    g_autofree product *made = product_create();
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
        g_autoptr(cJSON) report = product_run(made, KERNELS, faults[i].entry);
        assert_finding(report, faults[i].kind, faults[i].text, KERNELS, faults[i].marker);
    }
}
