#include "tests/case/cases.h"

static case_plan *plan_with_host(const char *body, const char *keys, char **error)
{
    g_autofree char *folder = scratch_folder();
    g_autofree char *source = g_strconcat("#include \"aicsim/tiling.h\"\n", body, NULL);
    g_autofree char *all_keys = g_strconcat("'host': 'tiling.c', ", keys, NULL);
    g_free(write_file(folder, "tiling.c", source));
    return plan_of_keys(folder, all_keys, error);
}

static const char gather[] =
    "static void reference(aicsim_context *c, const void *state) {\n"
    "    double *y = aicsim_expected_values(c, aicsim_find_tensor(c, \"y\"));\n"
    "    y[0] += *(const int *)state * aicsim_tensor_values(c, aicsim_find_tensor(c, \"x1\"))[2];\n"
    "}\n"
    "uint32_t aicsim_host_step(aicsim_context *c) {\n"
    "    const int32_t *lengths = aicsim_tensor_data(c, aicsim_input(c, 0));\n"
    "    aicsim_tensor_spec members[] = {{0, AICSIM_FP16, AICSIM_SHAPE(lengths[0]), .random = {-1, 1}},\n"
    "                                    {0, AICSIM_FP16, AICSIM_SHAPE(lengths[1]), .fill = true, .fill_value = 4}};\n"
    "    aicsim_add_tensor_list(c, \"x\", members, 2);\n"
    "    aicsim_add_null(c, \"bias\");\n"
    "    int cores = aicsim_get_core_num_aic(aicsim_context_platform(c));\n"
    "    aicsim_set_block_count(c, aicsim_param_int_or(c, \"cores\", 1, cores, cores));\n"
    "    aicsim_set_tiling_data(c, lengths, 8);\n"
    "    aicsim_set_tiling_key(c, 12);\n"
    "    aicsim_add_workspace(c, 100);\n"
    "    aicsim_set_lower_bound(c, 250);\n"
    "    aicsim_warn(c, \"ragged\");\n"
    "    aicsim_set_reference(c, reference, aicsim_keep(c, &(int){10}, sizeof(int)));\n"
    "    return AICSIM_TILING_OK;\n"
    "}\n";

#define GATHER_ARGS                                                                                                    \
    "'args': [{'name': 'lengths', 'dtype': 'int32', 'shape': [2], 'values': [5, 3]}, {'name': 'x', 'from': 'host'},"   \
    "         {'name': 'y', 'dtype': 'fp32', 'shape': [2], 'output': true, 'fill': 1}]"

Test(host_step, decides_the_launch_from_constants_and_the_chip)
{
    g_autoptr(case_plan) plan = plan_with_host(gather, "'params': {'cores': null}, " GATHER_ARGS, NULL);
    cr_expect(plan->blocks == 24 && json_number_at(plan->params, "cores") == 24 && plan->lower_bound_cycles == 250);
    cr_expect_str_eq(plan->kernel.defines[0], "TILING_KEY=12");
    cr_expect_str_eq(plan->tiling_warnings[0], "ragged");

    static const char *const order[] = {"lengths", "x", "y", "bias", "workspace", "tiling"};
    cr_assert_eq(plan->argument_count, G_N_ELEMENTS(order));
    for (int i = 0; i < plan->argument_count; i++) {
        cr_expect_str_eq(plan->arguments[i].name, order[i]);
    }
    const plan_tensor *list = &plan->tensors[plan->arguments[1].tensor];
    const plan_tensor *workspace = &plan->tensors[plan->arguments[4].tensor];
    cr_assert_eq(list->member_count, 2);
    cr_expect(plan->tensors[list->members[0]].size_bytes == 10 && plan->tensors[list->members[1]].size_bytes == 6);
    cr_expect(plan->arguments[3].tensor == -1 && workspace->size_bytes == 100 && !workspace->has_contents);
    g_autofree int32_t *tiling = contents_of(plan, plan->arguments[5].tensor);
    cr_expect(tiling[0] == 5 && tiling[1] == 3);
}

Test(host_step, the_reference_sees_overrides_and_first_contents)
{
    g_autoptr(case_plan) plan =
        plan_with_host(gather, "'params': {'cores': 2}, 'tensors': {'x1': {'values': [0, 0, 7]}}, " GATHER_ARGS, NULL);
    cr_expect_eq(plan->blocks, 2);
    void *data[8] = {0};
    plan_expected expected[8];
    cr_assert(plan_expect(plan, data, expected, NULL));
    g_autofree double *y = expected[plan->arguments[2].tensor].values;
    cr_expect(y[0] == 71 && y[1] == 1);
}

Test(host_step, a_parameter_that_does_not_suit_is_refused)
{
    static const char *const rows[][2] = {
        {"'params': {'cores': 25}, " GATHER_ARGS, "parameter \"cores\": expected a whole number from 1 to 24, got 25"},
        {"'params': {'cores': 'all'}, " GATHER_ARGS, "got \"all\""},
        {"'params': {'core': 1}, " GATHER_ARGS, "the host step uses an unknown parameter \"cores\""},
        {"'args': []", "a tensor that does not exist"},
        {"'args': [{'name': 'lengths', 'dtype': 'int32', 'shape': [2]}]", "\"lengths\": it starts undefined"},
        {"'args': [{'name': 'lengths', 'dtype': 'int32', 'shape': [2], 'fill': -1}]", "\"x0\": dimension 0"},
        {"'host_entry': 'other'", "expected it to define uint32_t other(aicsim_context *)"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autofree char *error = NULL;
        cr_assert_null(plan_with_host(gather, rows[i][0], &error), "%s", rows[i][0]);
        assert_contains(error, "/case.json: ");
        assert_contains(error, rows[i][1]);
    }
}

Test(host_step, a_compile_error_has_the_file_and_line)
{
    g_autofree char *error = NULL;
    cr_assert_null(plan_with_host("int a;\nint b = nothing;\n", "'blocks': 1", &error));
    assert_contains(error, "tiling.c:3");
}

Test(host_step, may_be_cpp)
{
    g_autofree char *folder = scratch_folder();
    g_free(write_file(folder, "tiling.cpp",
                      "#include \"aicsim/tiling.h\"\n#include <vector>\n"
                      "uint32_t aicsim_host_step(aicsim_context *c) {\n"
                      "    std::vector<int> tiles(aicsim_param_int(c, \"tiles\", 1, 9));\n"
                      "    aicsim_set_block_count(c, tiles.size());\n"
                      "    return AICSIM_TILING_OK;\n"
                      "}\n"));
    g_autoptr(case_plan) plan = plan_of_keys(folder, "'host': 'tiling.cpp', 'params': {'tiles': 7}", NULL);
    cr_assert_eq(plan->blocks, 7);
}
