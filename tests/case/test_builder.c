// The contexts that CANN's own tests of ContextBuilder build or refuse, and the rest of the builder.
#include "tests/case/cases.h"

static aicsim_context *built(aicsim_builder *builder)
{
    char *error = NULL;
    aicsim_context *context = aicsim_builder_build(builder, &error);
    cr_assert_not_null(context, "%s", error);
    return context;
}

static void assert_not_built(aicsim_builder *builder, const char *reason)
{
    g_autofree char *error = NULL;
    cr_assert_null(aicsim_builder_build(builder, &error), "built, despite: %s", reason);
    assert_contains(error, reason);
}

static aicsim_builder *with_file(aicsim_tensor_spec spec, const char *path)
{
    aicsim_builder *builder = aicsim_builder_create("add", "Add");
    aicsim_builder_add_tensor_from_file(builder, &spec, path);
    return builder;
}

#define TENSOR(type, ...) ((aicsim_tensor_spec){.dtype = AICSIM_##type, .shape = AICSIM_SHAPE(__VA_ARGS__)})

Test(builder, a_kernel_context_of_two_inputs_and_two_outputs)
{
    int items[4];
    aicsim_kernel_context *context =
        aicsim_kernel_context_create((void *[]){&items[0], &items[1]}, 2, (void *[]){&items[2], &items[3]}, 2);
    cr_expect(aicsim_kernel_input_count(context) == 2 && aicsim_kernel_output_count(context) == 2);
    for (size_t i = 0; i < 2; i++) {
        cr_expect_eq(aicsim_kernel_input(context, i), &items[i]);
        cr_expect_eq(aicsim_kernel_output(context, i), &items[2 + i]);
    }
    cr_expect(!aicsim_kernel_input(context, 2) && !aicsim_kernel_output(context, 2));
    aicsim_kernel_context_destroy(context);
}

static aicsim_context *six_inputs_and_seven_attributes(const char *chip, const void *compile_info)
{
    // 1 + 3/256 lies midway between two bf16 values, and rounding would go up.
    static const float constants[] = {1.5F, 1 + 3.0F / 256};
    aicsim_builder *builder = aicsim_builder_create("norm", "AddRmsNorm");
    aicsim_builder_set_chip(builder, chip);
    aicsim_builder_set_compile_info(builder, compile_info);
    aicsim_builder_set_io_counts(builder, 6, 1);
    aicsim_builder_set_tiling_capacity(builder, 4096);
    aicsim_builder_set_workspace_capacity(builder, 16);
    aicsim_builder_add_tensor(builder, &TENSOR(FP16, 1024, 5120));
    aicsim_builder_add_tensor(builder, &TENSOR(FP16, 16, 5120, 1));
    aicsim_builder_add_tensor(builder, &(aicsim_tensor_spec){"weight", AICSIM_FP16, AICSIM_SHAPE(30, 40),
                                                             .storage_shape = AICSIM_SHAPE(3, 2, 16, 16),
                                                             .storage_format = AICSIM_FORMAT_NZ});
    aicsim_builder_add_tensor_from_floats(builder, &TENSOR(FP16, 2), constants, 2);
    aicsim_builder_add_tensor(
        builder, &(aicsim_tensor_spec){NULL, AICSIM_INT64, AICSIM_SHAPE(2), .data = (int64_t[]){-7, INT64_MAX}});
    aicsim_builder_add_tensor_from_floats(builder, &TENSOR(BF16, 2), constants, 2);
    aicsim_builder_add_tensor(builder,
                              &(aicsim_tensor_spec){NULL, AICSIM_FP16, AICSIM_SHAPE(1024, 5210), .output = true});

    aicsim_builder_add_int(builder, NULL, INT64_MIN);
    aicsim_builder_add_bool(builder, NULL, true);
    aicsim_builder_add_float(builder, "epsilon", 0.25);
    aicsim_builder_add_string(builder, NULL, "sum");
    aicsim_builder_add_ints(builder, NULL, (int64_t[]){3, 4}, 2);
    aicsim_builder_add_floats(builder, NULL, (double[]){0.5, 1.5, 2.5}, 3);
    aicsim_builder_add_int_lists(builder, "pads", (aicsim_ints[]){{1, (int64_t[]){5}}, {2, (int64_t[]){6, 7}}}, 2);
    return built(builder);
}

Test(builder, tensors_read_back_on_either_platform)
{
    static const struct {
        const char *name;
        uint32_t arch;
    } chips[] = {{"Ascend910B", 1001}, {"Ascend350", 3510}};
    for (size_t i = 0; i < G_N_ELEMENTS(chips); i++) {
        g_autoptr(aicsim_context) context = six_inputs_and_seven_attributes(chips[i].name, &chips[i]);
        cr_expect_eq(aicsim_get_cur_npu_arch(aicsim_context_platform(context)), chips[i].arch);
        cr_expect_eq(aicsim_compile_info(context), &chips[i]);
        cr_expect_str_eq(aicsim_op_name(context), "norm");
        cr_expect_str_eq(aicsim_op_type(context), "AddRmsNorm");
        cr_assert(aicsim_input_count(context) == 6 && aicsim_output_count(context) == 1);
        cr_expect(!aicsim_input(context, 6) && !aicsim_output(context, 1));
        const aicsim_shape second_input = AICSIM_SHAPE(16, 5120, 1), output = AICSIM_SHAPE(1024, 5210);
        cr_expect_arr_eq(&aicsim_input(context, 1)->shape, &second_input, sizeof second_input);
        cr_expect_arr_eq(&aicsim_output(context, 0)->shape, &output, sizeof output);
        cr_expect(aicsim_input(context, 0)->dtype == AICSIM_FP16 && aicsim_output(context, 0)->dtype == AICSIM_FP16);

        const aicsim_tensor *weight = aicsim_find_tensor(context, "weight");
        cr_expect(weight->format == AICSIM_FORMAT_ND && weight->shape.dims[1] == 40);
        cr_expect(weight->storage_format == AICSIM_FORMAT_NZ && weight->element_count == 1536);
    }
}

Test(builder, constants_are_rounded_to_fp16_and_cut_to_bf16)
{
    g_autoptr(aicsim_context) context = six_inputs_and_seven_attributes(NULL, NULL);
    cr_expect_arr_eq(aicsim_tensor_data(context, aicsim_input(context, 3)), ((uint16_t[]){0x3E00, 0x3C0C}), 4);
    cr_expect_arr_eq(aicsim_tensor_data(context, aicsim_input(context, 4)), ((int64_t[]){-7, INT64_MAX}), 16);
    cr_expect_arr_eq(aicsim_tensor_data(context, aicsim_input(context, 5)), ((uint16_t[]){0x3FC0, 0x3F81}), 4);
    cr_expect_not(aicsim_input(context, 0)->has_contents);
}

Test(builder, attributes_count_by_position)
{
    g_autoptr(aicsim_context) context = six_inputs_and_seven_attributes(NULL, NULL);
    cr_assert_eq(aicsim_attr_count(context), 7);
    cr_expect(aicsim_attr(context, 0)->kind == AICSIM_VALUE_INT && aicsim_attr(context, 0)->integer == INT64_MIN);
    cr_expect(aicsim_attr(context, 1)->boolean);
    cr_expect(aicsim_attr(context, 2)->number == 0.25 && aicsim_param_float(context, "epsilon") == 0.25);
    cr_expect_str_eq(aicsim_attr(context, 3)->string, "sum");
    cr_expect(aicsim_attr(context, 4)->count == 2 && aicsim_attr(context, 4)->items[1].integer == 4);
    cr_expect(aicsim_attr(context, 5)->count == 3 && aicsim_attr(context, 5)->items[2].number == 2.5);
    cr_expect_eq(aicsim_attr(context, 6)->items[1].items[0].integer, 6);
    cr_expect_eq(aicsim_param_int_lists(context, "pads", 0, 9).lists[1].values[1], 7);
    cr_expect_null(aicsim_attr(context, 7));

    aicsim_builder *builder = aicsim_builder_create("lists", "Lists");
    aicsim_builder_add_bools(builder, NULL, (bool[]){false, true}, 2);
    aicsim_builder_add_strings(builder, NULL, WORDS("a", "b"), 2);
    g_autoptr(aicsim_context) lists = built(builder);
    cr_expect(!aicsim_attr(lists, 0)->items[0].boolean && aicsim_attr(lists, 0)->items[1].boolean);
    cr_expect_str_eq(aicsim_attr(lists, 1)->items[1].string, "b");
}

Test(builder, ten_billion_bytes_from_a_missing_file)
{
    assert_not_built(with_file(TENSOR(UINT8, 100000, 100000), "absent.bin"), "absent.bin: No such file");
}

Test(builder, a_dimension_of_zero_and_a_missing_file)
{
    aicsim_builder *builder = with_file(TENSOR(FP16, 0, 5120), "absent.bin");
    aicsim_builder_add_tensor(builder, &TENSOR(FP16, 16, 0));
    assert_not_built(builder, "absent.bin");
}

Test(builder, data_paths_that_are_long_empty_or_missing)
{
    g_autofree char *long_path = g_strnfill(5000, 'a');
    assert_not_built(with_file(TENSOR(FP16, 4), long_path), "File name too long");
    assert_not_built(with_file(TENSOR(FP16, 4), ""), "an empty path");
    assert_not_built(with_file(TENSOR(FP16, 4), NULL), "an empty path");
    assert_not_built(with_file(TENSOR(FP16, 4), "absent.bin"), "No such file");
}

Test(builder, empty_and_unknown_dimensions_are_kept)
{
    aicsim_builder *builder = aicsim_builder_create("add", "Add");
    aicsim_builder_add_tensor(builder, &TENSOR(FP16, 16, 0));
    aicsim_builder_add_tensor(builder, &TENSOR(FP16, -1, 5120));
    g_autoptr(aicsim_context) context = built(builder);
    cr_expect_eq(aicsim_input(context, 0)->element_count, 0);
    cr_expect_eq(aicsim_input(context, 1)->shape.dims[0], -1);
}

Test(builder, constant_data_of_an_unknown_dimension_with_and_without_declared_counts)
{
    for (int declares = 0; declares < 2; declares++) {
        aicsim_builder *builder = aicsim_builder_create("add", "Add");
        if (declares) {
            aicsim_builder_set_io_counts(builder, 1, 0);
        }
        aicsim_tensor_spec spec = TENSOR(INT32, -1, 5120);
        spec.data = (int32_t[]){1};
        aicsim_builder_add_tensor(builder, &spec);
        assert_not_built(builder, "constant data needs a shape with no unknown dimension");
    }
}

Test(builder, a_data_file_must_have_exactly_the_size)
{
    g_autofree char *folder = scratch_folder();
    g_autofree char *path = write_bytes(folder, "axes.bin", (int32_t[]){1, 2, 3}, 12);
    assert_not_built(with_file(TENSOR(INT32, 4), path), "too short: expected 16 bytes");
    assert_not_built(with_file(TENSOR(INT32, 2), path), "too long: expected 8 bytes");
    g_autoptr(aicsim_context) context = built(with_file(TENSOR(INT32, 3), path));
    cr_expect_eq(aicsim_tensor_values(context, aicsim_input(context, 0))[2], 3);
}

static aicsim_builder *three_inputs(void)
{
    aicsim_builder *builder = aicsim_builder_create("concat", "Concat");
    for (int64_t length = 1; length <= 3; length++) {
        aicsim_builder_add_tensor(builder, &TENSOR(FP32, length));
    }
    return builder;
}

Test(builder, instances_are_dealt_to_the_inputs)
{
    aicsim_builder *builder = three_inputs();
    aicsim_builder_set_instance_counts(builder, (size_t[]){2, 0, 1}, 3);
    g_autoptr(aicsim_context) context = built(builder);
    cr_expect_eq(aicsim_instance_count(context, 0), 2);
    cr_expect_eq(aicsim_input_instance(context, 0, 1)->element_count, 2);
    cr_expect_null(aicsim_input_instance(context, 1, 0));
    cr_expect_eq(aicsim_input_instance(context, 2, 0)->element_count, 3);
}

Test(builder, counts_and_the_chip_are_checked)
{
    aicsim_builder *builder = three_inputs();
    aicsim_builder_set_instance_counts(builder, (size_t[]){2, 2}, 2);
    assert_not_built(builder, "add up to 4, but 3 inputs");
    builder = three_inputs();
    aicsim_builder_set_io_counts(builder, 3, 1);
    assert_not_built(builder, "expected 3 inputs and 1 outputs, but 3 and 0");
    builder = three_inputs();
    aicsim_builder_set_chip(builder, "Ascend910Z9");
    assert_not_built(builder, "unknown chip \"Ascend910Z9\"");
}

static uint32_t decide(aicsim_context *context)
{
    aicsim_reserve_local_memory(aicsim_context_platform(context), AICSIM_RESERVED_SIZE_8K);
    uint64_t ub_bytes = aicsim_get_core_mem_size(aicsim_context_platform(context), AICSIM_MEM_UB);
    aicsim_set_tiling_data(context, &ub_bytes, sizeof ub_bytes);
    aicsim_set_block_count(context, 7);
    aicsim_set_tiling_key(context, UINT64_MAX);
    aicsim_add_workspace(context, 100);
    aicsim_add_workspace(context, 0);
    aicsim_warn(context, "%d is odd", 7);
    return AICSIM_TILING_OK;
}

Test(builder, gives_back_what_the_function_decided)
{
    g_autoptr(aicsim_platform) platform = aicsim_platform_open(NULL, NULL);
    aicsim_platform_set_key(platform, "AICoreSpec.ub_size", "65536");
    aicsim_builder *builder = three_inputs();
    aicsim_builder_set_platform(builder, platform);
    g_autoptr(aicsim_context) context = built(builder);
    cr_assert(aicsim_context_run(context, decide, NULL));

    size_t size_bytes, count;
    cr_expect_eq(*(const uint64_t *)aicsim_tiling_data(context, &size_bytes), 65536 - 256 - 8192);
    cr_expect_arr_eq(aicsim_workspace_sizes(context, &count), ((uint64_t[]){100, 0}), 16);
    cr_expect(size_bytes == 8 && count == 2);
    cr_expect(aicsim_block_count(context) == 7 && aicsim_tiling_key(context) == UINT64_MAX);
    cr_expect_str_eq(aicsim_warnings(context)[0], "7 is odd");
    cr_expect_eq(aicsim_get_core_mem_size(platform, AICSIM_MEM_UB), 65536 - 256, "the reservation was the context's");
}

static uint32_t give_up(G_GNUC_UNUSED aicsim_context *context)
{
    return 3;
}

static void assert_run_fails(aicsim_builder *builder, aicsim_tiling_function *function, const char *reason)
{
    g_autofree char *error = NULL;
    g_autoptr(aicsim_context) context = built(builder);
    cr_assert_not(aicsim_context_run(context, function, &error));
    assert_contains(error, reason);
    cr_expect_null(aicsim_warnings(context)[0], "the function went on");
}

Test(builder, a_function_stops_at_its_first_fault)
{
    aicsim_builder *builder = three_inputs();
    aicsim_builder_set_tiling_capacity(builder, 7);
    assert_run_fails(builder, decide, "8 bytes, but the tiling buffer holds 7");
    builder = three_inputs();
    aicsim_builder_set_workspace_capacity(builder, 1);
    assert_run_fails(builder, decide, "workspaces is full at 1");
    assert_run_fails(three_inputs(), give_up, "status 0x3");
    assert_run_fails(three_inputs(), NULL, "no tiling function");
}
