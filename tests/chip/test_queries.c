// The expected values are those that CANN asserts of PlatformAscendC, in asc-devkit's tests/api/utils/tiling.
#include "tests/chip/chips.h"

#include <inttypes.h>

#define SHORT_NAME "version.Short_SoC_version"
#define EXPECT(query, want) expect_answer(#query, (uint64_t)(query), (uint64_t)(want))
#define SIZE(chip, memory) aicsim_get_core_mem_size(chip, AICSIM_MEM_##memory)
#define RATE(chip, memory) aicsim_get_core_mem_bw(chip, AICSIM_MEM_##memory)

static void expect_answer(const char *query, uint64_t got, uint64_t want)
{
    cr_expect_eq(got, want, "%s is %" PRIu64 ", not %" PRIu64, query, got, want);
}

static aicsim_platform *arch_2201, *arch_3002, *arch_2002, *blank;

static void open_chips(void)
{
    arch_2201 = open_chip("Ascend910B1");
    arch_3002 = open_chip("Ascend310B1");
    arch_2002 = open_chip("Ascend310P1");
    blank = aicsim_platform_create("blank");
}

static void close_chips(void)
{
    aicsim_platform_destroy(arch_2201);
    aicsim_platform_destroy(arch_3002);
    aicsim_platform_destroy(arch_2002);
    aicsim_platform_destroy(blank);
}

TestSuite(queries, .init = open_chips, .fini = close_chips);

Test(queries, ub_and_l1)
{
    EXPECT(SIZE(arch_2201, UB), 196352);
    EXPECT(SIZE(arch_2201, L1), 524032);
    EXPECT(SIZE(arch_3002, UB), 253952);
    EXPECT(SIZE(arch_3002, L1), 1048576);
}

Test(queries, l0)
{
    const aicsim_platform *chips[] = {arch_2201, arch_3002};
    for (size_t i = 0; i < G_N_ELEMENTS(chips); i++) {
        EXPECT(SIZE(chips[i], L0_A), 65536);
        EXPECT(SIZE(chips[i], L0_B), 65536);
        EXPECT(SIZE(chips[i], L0_C), 131072);
    }
}

Test(queries, bias_table_and_fixpipe_buffer)
{
    EXPECT(SIZE(arch_2002, BT), 0);
    EXPECT(SIZE(arch_2002, FB), 0);
    EXPECT(SIZE(arch_2201, BT), 1024);
    EXPECT(SIZE(arch_2201, FB), 2048);
}

Test(queries, bandwidths)
{
    EXPECT(RATE(arch_2201, L2), 110);
    EXPECT(RATE(arch_2201, HBM), 32);
    EXPECT(RATE(arch_2201, UB), 0);
    EXPECT(RATE(arch_3002, L2), 256);
    EXPECT(RATE(arch_3002, HBM), 17);
    EXPECT(RATE(arch_3002, UB), 0);
}

Test(queries, vector_register_length)
{
    EXPECT(aicsim_get_vec_reg_len(arch_2201), 0);
    EXPECT(aicsim_get_vec_reg_len(arch_3002), 0);
}

static void expect_cores(const aicsim_platform *chip, uint32_t aic, uint32_t aiv)
{
    EXPECT(aicsim_get_core_num_aic(chip), aic);
    EXPECT(aicsim_get_core_num_aiv(chip), aiv);
}

Test(queries, core_counts)
{
    EXPECT(aicsim_get_core_num(arch_2201), 48);
    expect_cores(arch_2201, 24, 48);
    EXPECT(aicsim_get_core_num(arch_3002), 1);
    expect_cores(arch_3002, 1, 1);
}

Test(queries, extra_vector_cores)
{
    EXPECT(aicsim_get_core_num_vector(arch_3002), 0);
    EXPECT(aicsim_get_core_num_vector(arch_2002), 8);
    EXPECT(aicsim_get_core_num_vector(arch_2002) + aicsim_get_core_num_aic(arch_2002), 18);
}

Test(queries, architecture)
{
    EXPECT(aicsim_get_cur_npu_arch(arch_2201), 2201);
    EXPECT(AICSIM_DAV_2201, 2201);
}

Test(queries, library_workspace)
{
    EXPECT(aicsim_get_lib_api_workspace_size(arch_2201), 16777216);
    EXPECT(aicsim_get_lib_api_workspace_size(arch_3002), 2097152);
}

Test(queries, group_workspaces)
{
    EXPECT(aicsim_get_res_cube_group_workspace_size(arch_2201), 1048576);
    EXPECT(aicsim_get_res_group_barrier_workspace_size(arch_2201), 1048576);
}

Test(queries, edits_to_arch_2201_in_turn)
{
    aicsim_platform *chip = arch_2201;
    aicsim_platform_set_key(chip, "SoCInfo.cube_core_cnt", "20");
    expect_cores(chip, 20, 48);
    aicsim_platform_set_key(chip, "SoCInfo.vector_core_cnt", "40");
    expect_cores(chip, 20, 40);
    aicsim_platform_set_key(chip, "SoCInfo.core_type_list", "AICore");
    expect_cores(chip, 24, 24);
    aicsim_platform_set_key(chip, "SoCInfo.ai_core_cnt", "20");
    expect_cores(chip, 20, 20);

    aicsim_platform_set_key(chip, SHORT_NAME, "Ascend910");
    aicsim_platform_set_key(chip, "version.NpuArch", "1001");
    EXPECT(aicsim_get_lib_api_workspace_size(chip), 2097152);
    EXPECT(aicsim_get_res_cube_group_workspace_size(chip), 0xFFFFFFFF);
    EXPECT(aicsim_get_res_group_barrier_workspace_size(chip), 0xFFFFFFFF);
    EXPECT(aicsim_get_soc_version(chip), AICSIM_SOC_ASCEND910);
    EXPECT(aicsim_get_core_num_vector(chip), 0);

    aicsim_platform_set_key(chip, SHORT_NAME, "Ascend950");
    aicsim_platform_set_key(chip, "version.NpuArch", "3510");
    EXPECT(aicsim_get_lib_api_workspace_size(chip), 16777216);

    for (guint i = 0; i < chip->keys->len; i++) {
        aicsim_platform_set_key(chip, g_array_index(chip->keys, platform_key, i).name, "");
    }
    EXPECT(SIZE(chip, BT), 0);
    EXPECT(SIZE(chip, FB), 0);
}

Test(queries, edits_to_arch_3002_in_turn)
{
    aicsim_platform_set_key(arch_3002, "SoCInfo.cube_core_cnt", "1");
    expect_cores(arch_3002, 1, 1);
    aicsim_platform_set_key(arch_3002, "SoCInfo.vector_core_cnt", "1");
    expect_cores(arch_3002, 1, 1);
    aicsim_platform_set_key(arch_3002, "SoCInfo.core_type_list", "AICore");
    expect_cores(arch_3002, 1, 1);
    aicsim_platform_set_key(arch_3002, "SoCInfo.ai_core_cnt", "2");
    expect_cores(arch_3002, 2, 2);
}

Test(queries, each_reservation_replaces_the_last)
{
    static const struct {
        aicsim_reserved_size size;
        uint64_t ub_bytes;
    } steps[] = {{AICSIM_RESERVED_SIZE_16K, 114688},
                 {AICSIM_RESERVED_SIZE_32K, 98304},
                 {AICSIM_RESERVED_SIZE_8K, 122880},
                 {(aicsim_reserved_size)5, 122880}};
    aicsim_platform_set_key(arch_2002, "AICoreSpec.ub_size", "131072");
    aicsim_platform_set_key(arch_2002, "AICoreSpec.l1_size", "131072");
    EXPECT(SIZE(arch_2002, UB), 131072);
    EXPECT(SIZE(arch_2002, L1), 131072);
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
        aicsim_reserve_local_memory(arch_2002, steps[i].size);
        EXPECT(SIZE(arch_2002, UB), steps[i].ub_bytes);
        EXPECT(SIZE(arch_2002, L1), 131072);
    }
}

Test(queries, every_key_missing)
{
    EXPECT(aicsim_get_soc_version(blank), 99999);
    EXPECT(aicsim_get_cur_npu_arch(blank), 0xFFFF);
    expect_cores(blank, 0, 0);
    EXPECT(aicsim_get_lib_api_workspace_size(blank), 0xFFFFFFFF);
    EXPECT(aicsim_get_vec_reg_len(blank), 0);
}

Test(queries, a_310p_with_no_other_key)
{
    aicsim_platform_set_key(blank, SHORT_NAME, "Ascend310P");
    EXPECT(aicsim_get_soc_version(blank), AICSIM_SOC_ASCEND310P);
    EXPECT(aicsim_get_core_num_vector(blank), 0);
}

static const aicsim_platform *blank_with(const char *key, const char *value)
{
    aicsim_platform_set_key(blank, key, value);
    return blank;
}

Test(queries, the_architecture_is_a_leading_positive_integer)
{
    EXPECT(aicsim_get_cur_npu_arch(blank_with("version.NpuArch", "ABC")), 0xFFFF);
    EXPECT(aicsim_get_cur_npu_arch(blank_with("version.NpuArch", "-2")), 0xFFFF);
    EXPECT(aicsim_get_cur_npu_arch(blank_with("version.NpuArch", "77x")), 77);
}

Test(queries, the_register_width_is_all_digits_and_32_bits)
{
    EXPECT(aicsim_get_vec_reg_len(blank_with("AICoreSpec.vector_reg_width", "5000000000")), 0);
    EXPECT(aicsim_get_vec_reg_len(blank_with("AICoreSpec.vector_reg_width", "25x")), 0);
    EXPECT(aicsim_get_vec_reg_len(blank_with("AICoreSpec.vector_reg_width", "256")), 256);
}

Test(queries, short_names_match_exactly)
{
    aicsim_platform_set_key(blank, "version.NpuArch", "5102");
    EXPECT(aicsim_get_soc_version(blank_with(SHORT_NAME, "MC32DM11A")), AICSIM_SOC_MC32DM11A);
    EXPECT(aicsim_get_soc_version(blank_with(SHORT_NAME, "Ascend910_93")), AICSIM_SOC_ASCEND910B);
    EXPECT(aicsim_get_soc_version(blank_with(SHORT_NAME, "ascend910b")), 99999);
}

Test(queries, a_copy_is_a_chip_of_its_own)
{
    g_autoptr(aicsim_platform) copy = aicsim_platform_copy(arch_2201);
    assert_same_answers(copy, arch_2201);
    aicsim_platform_set_key(copy, "AICoreSpec.l1_size", NULL);
    aicsim_reserve_local_memory(copy, AICSIM_RESERVED_SIZE_8K);
    EXPECT(SIZE(copy, L1), 0);
    EXPECT(SIZE(copy, UB), 196352 - 8192);
    EXPECT(SIZE(arch_2201, L1), 524032);
    EXPECT(SIZE(arch_2201, UB), 196352);
}

static void expect_blocks(uint32_t slices, uint32_t aic, uint32_t aiv, uint32_t want)
{
    EXPECT(aicsim_calc_tsch_num_blocks(slices, aic, aiv), want);
    EXPECT(aicsim_calc_tsch_block_dim(slices, aic, aiv), want);
}

Test(blocks, with_no_cores_of_one_kind)
{
    expect_blocks(1, 0, 1, 1);
    expect_blocks(1, 1, 0, 1);
}

Test(blocks, with_no_more_vector_than_cube_cores)
{
    expect_blocks(2, 1, 1, 2);
    expect_blocks(2, 2, 1, 2);
}

Test(blocks, overflow_only_at_a_ratio_of_two)
{
    expect_blocks(2, 1, 2, 1);
    expect_blocks(3, 1, 2, 0);
    expect_blocks(6, 1, 3, 2);
}

Test(blocks, round_a_full_chip)
{
    expect_blocks(38, 20, 40, 19);
    expect_blocks(39, 20, 40, 20);
    expect_blocks(40, 20, 40, 20);
    expect_blocks(41, 20, 40, 0);
}

static int64_t size_of_pair(int64_t first, int64_t second)
{
    return aicsim_get_shape_size((int64_t[]){first, second}, 2);
}

Test(shape_size, is_the_product)
{
    EXPECT(aicsim_get_shape_size(NULL, 0), 0);
    EXPECT(size_of_pair(1, 1), 1);
    EXPECT(size_of_pair(0, 1), 0);
    EXPECT(size_of_pair(1, 0), 0);
    EXPECT(size_of_pair(16, 5120), 81920);
}

Test(shape_size, of_an_unknown_dimension)
{
    EXPECT(size_of_pair(-1, -1), -1);
    EXPECT(size_of_pair(1, -1), -1);
    EXPECT(size_of_pair(-1, 1), -1);
    EXPECT(size_of_pair(3, -2), -1);
}

Test(shape_size, that_overflows)
{
    EXPECT(size_of_pair(INT64_MAX, INT64_MAX), 0);
    EXPECT(size_of_pair(INT64_MAX, INT64_MIN), 0);
    EXPECT(size_of_pair(INT64_MIN, INT64_MAX), 0);
    EXPECT(size_of_pair(INT64_MIN, INT64_MIN), 0);
}

// CANN asks its runtime for the card's name, and has no platform without one.
Test(choosing, no_name_is_the_default_chip)
{
    g_autoptr(aicsim_platform) chip = open_chip(NULL);
    cr_expect_str_eq(aicsim_platform_name(chip), "Ascend910B1");
    expect_cores(chip, 24, 48);
}

Test(choosing, by_name_twice)
{
    g_autoptr(aicsim_platform) first = open_chip("Ascend910B1");
    g_autoptr(aicsim_platform) second = open_chip("Ascend910B1");
    cr_expect_neq(first, second);
    assert_same_answers(first, second);
}

// CANN keeps the first outcome for the life of the process.
Test(choosing, a_failure_is_not_remembered)
{
    assert_not_opened("Ascend999", WORDS("unknown chip"));
    g_autoptr(aicsim_platform) chip = open_chip("Ascend910B1");
    expect_cores(chip, 24, 48);
}
