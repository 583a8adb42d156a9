#include "tests/case/cases.h"

static uint32_t tile(G_GNUC_UNUSED aicsim_context *context)
{
    return AICSIM_TILING_OK;
}

static uint32_t parse(G_GNUC_UNUSED aicsim_kernel_context *context)
{
    return AICSIM_TILING_OK;
}

static void assert_not_found(const aicsim_registry *registry, const char *op_type, const char *reason)
{
    g_autofree char *error = NULL;
    cr_assert(!aicsim_registry_find(registry, op_type, &error));
    assert_contains(error, reason);
}

Test(registry, no_registry_or_no_such_operator)
{
    assert_not_found(NULL, "AddCustom", "needs a registry");
    g_autoptr(aicsim_registry) registry = aicsim_registry_create();
    assert_not_found(registry, "AddCustom", "unknown operator \"AddCustom\"");
    aicsim_registry_add(registry, "AddCustom2", tile, NULL);
    assert_not_found(registry, "AddCustom", "did you mean AddCustom2?");
    assert_not_found(registry, NULL, "operator type");
}

Test(registry, keeps_the_tiling_and_parse_functions_apart)
{
    g_autoptr(aicsim_registry) registry = aicsim_registry_create();
    aicsim_registry_add(registry, "AddCustom", tile, parse);
    cr_expect(aicsim_registry_find(registry, "AddCustom", NULL) == tile);
    cr_expect(aicsim_registry_find_parse(registry, "AddCustom", NULL) == parse);
    aicsim_registry_add(registry, "AddCustom", NULL, parse);
    assert_not_found(registry, "AddCustom", "has no tiling function");
}

Test(registry, a_bad_library_is_an_error_that_names_the_cause)
{
    g_autofree char *folder = scratch_folder();
    g_autofree char *long_name = g_strnfill(257, 'a');
    g_autofree char *text_file = write_file(folder, "text.so", "no library");
    g_autofree char *no_entry = write_library(folder, "other.so", "int other;");
    const char *const rows[][2] = {
        {NULL, "is empty"},
        {"absent.so", "absent.so: cannot load the tiling library: No such file"},
        {"libm.so.6", "No such file"},
        {long_name, "File name too long"},
        {text_file, "text.so: cannot load the tiling library"},
        {no_entry, "does not define aicsim_register_tilings"},
    };
    g_autoptr(aicsim_registry) registry = aicsim_registry_create();
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autofree char *error = NULL;
        cr_assert_not(aicsim_registry_load(registry, rows[i][0], &error));
        assert_contains(error, rows[i][1]);
    }
}

Test(registry, one_library_serves_a_unit_test_and_a_case)
{
    g_autofree char *folder = scratch_folder();
    g_autofree char *path = write_library(
        folder, "tilings.so",
        "#include <aicsim/context_builder.h>\n"
        "static uint32_t tile(aicsim_context *c) {\n"
        "    aicsim_set_block_count(c, aicsim_input(c, 0)->element_count / aicsim_attr(c, 0)->integer);\n"
        "    return AICSIM_TILING_OK;\n"
        "}\n"
        "void aicsim_register_tilings(aicsim_registry *r) { aicsim_registry_add(r, \"Add\", tile, 0); }\n");
    g_autoptr(aicsim_registry) registry = aicsim_registry_create();
    char *error = NULL;
    cr_assert(aicsim_registry_load(registry, path, &error), "%s", error);
    aicsim_builder *builder = aicsim_builder_create("add", "Add");
    aicsim_builder_add_tensor(builder, &(aicsim_tensor_spec){.shape = AICSIM_SHAPE(10, 64)});
    aicsim_builder_add_int(builder, NULL, 128);
    g_autoptr(aicsim_context) context = aicsim_builder_build(builder, NULL);
    cr_assert(aicsim_context_run(context, aicsim_registry_find(registry, "Add", NULL), NULL));
    cr_expect_eq(aicsim_block_count(context), 5);

    g_autoptr(case_plan) plan = plan_of_keys(folder,
                                             "'host': 'tilings.so', 'host_entry': 'Add', 'params': {'tile': 128},"
                                             "'args': [{'name': 'x', 'dtype': 'fp16', 'shape': [10, 64]}]",
                                             NULL);
    cr_expect_eq(plan->blocks, 5);

    g_autofree char *refusal = NULL;
    cr_assert_null(plan_of_keys(folder, "'host': 'tilings.so', 'host_entry': 'Mul'", &refusal));
    assert_contains(refusal, "tilings.so: unknown operator \"Mul\"");
}
