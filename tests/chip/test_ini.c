#include "tests/chip/chips.h"

// An invented arch-2201 part, in the layout of a CANN platform file.
#define SMALL_PART                                                                                                     \
    "[version]\nSoC_version=Small\nShort_SoC_version=Ascend910B\nNpuArch=2201\n\n"                                     \
    "# cores\n[SoCInfo]\nai_core_cnt=3\ncube_core_cnt=3\nvector_core_cnt=6\nmemory_type=\nmemory_size=24000000000\n"   \
    "l2_size=33554432\ncore_type_list=CubeCore,VectorCore\n\n"                                                         \
    "[AICoreSpec]\ncube_freq=1000\nl0_a_size=65536\nl0_b_size=65536\nl0_c_size=131072\nl1_size=524288\n"               \
    "fb0_size=2048\nbt_size=1024\nub_size=131072"

static aicsim_platform *open_text(const char *text)
{
    g_autofree char *path = write_chip("ma puce é.ini", text);
    return open_chip(path);
}

Test(ini, each_cann_file_answers_as_the_built_in_chip_of_its_name)
{
    g_autofree char *folder = reference_path("chips");
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    int count = 0;
    for (const char *file; (file = g_dir_read_name(listing)); count++) {
        g_autofree char *path = g_build_filename(folder, file, NULL);
        g_autofree char *name = g_strndup(file, strcspn(file, "."));
        g_autoptr(aicsim_platform) from_file = open_chip(path);
        g_autoptr(aicsim_platform) built_in = open_chip(name);
        assert_same_answers(built_in, from_file);
        cr_expect_eq(aicsim_platform_can_run(from_file, NULL), aicsim_platform_can_run(built_in, NULL), "%s", name);
        cr_expect_eq(platform_number(from_file, KEY_HBM_RATE), platform_number(built_in, KEY_HBM_RATE), "%s", name);
    }
    cr_expect_geq(count, 11);
}

Test(ini, reads_the_same_however_it_was_saved)
{
    static const char *const changes[][2] = {
        {"[version]", "\xEF\xBB\xBF[version]"}, {"\n", "\r\n"},        {"=", " = "}, {"=", "\t=\t"}, {"\n", " \n  "},
        {"131072\n", "131072\n\n\n"},           {"cores", "c\xF6res"},
    };
    g_autoptr(aicsim_platform) clean = open_text(SMALL_PART "\n");
    cr_expect_str_eq(aicsim_platform_name(clean), "Small");
    cr_expect_eq(aicsim_get_core_mem_size(clean, AICSIM_MEM_UB), 131072 - 256);
    cr_expect_eq(aicsim_get_core_mem_size(clean, AICSIM_MEM_HBM), 24000000000);
    for (size_t i = 0; i < G_N_ELEMENTS(changes); i++) {
        g_autoptr(GString) text = g_string_new(SMALL_PART);
        cr_assert_gt(g_string_replace(text, changes[i][0], changes[i][1], 0), 0);
        g_autoptr(aicsim_platform) changed = open_text(text->str);
        assert_same_answers(changed, clean);
    }
}

Test(ini, an_edit_that_would_read_as_zero_is_refused_by_its_key)
{
    static const char *const changes[][3] = {
        {"ub_size", "UB_SIZE", "so write AICoreSpec.ub_size"},
        {"[AICoreSpec]", "[aicorespec]", "so write AICoreSpec.cube_freq"},
        {"=524288", "=512K", "AICoreSpec.l1_size: expected a bare number"},
        {"=524288", "=524288 # doubled", "AICoreSpec.l1_size: expected a bare number"},
        {"=1000", "=1000,5", "AICoreSpec.cube_freq: expected a bare number"},
        {"=Ascend910B", "=\"Ascend910B\"", "version.Short_SoC_version: expected a bare name"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(changes); i++) {
        g_autoptr(GString) text = g_string_new(SMALL_PART);
        g_string_replace(text, changes[i][0], changes[i][1], 0);
        g_autofree char *folder = scratch_folder(), *path = write_file(folder, "edited.ini", text->str);
        assert_not_opened(path, WORDS(path, changes[i][2]));
    }
}

Test(ini, follows_the_rules_of_the_cann_loader)
{
    g_autofree char *long_value = g_strnfill(5000, 'x');
    g_autofree char *text =
        g_strconcat(SMALL_PART "\nub_size=1\nno sign here\n#fb1_size=7\nformula=a=b\nlong=", long_value,
                    "\nafter=1\n[VectorCoreSpec]\nub_size=2\nvector_reg_width=256\n"
                    "[SoCInfo]\nai_core_cnt=9\nlate=1\n",
                    NULL);
    g_autoptr(aicsim_platform) chip = open_text(text);
    cr_expect_str_eq(aicsim_platform_key(chip, "AICoreSpec.ub_size"), "131072");
    cr_expect_str_eq(aicsim_platform_key(chip, "VectorCoreSpec.ub_size"), "2");
    cr_expect_str_eq(aicsim_platform_key(chip, "AICoreSpec.formula"), "a=b");
    cr_expect_str_eq(aicsim_platform_key(chip, "AICoreSpec.long"), long_value);
    cr_expect_str_eq(aicsim_platform_key(chip, "AICoreSpec.after"), "1");
    cr_expect_str_eq(aicsim_platform_key(chip, "SoCInfo.ai_core_cnt"), "3");
    cr_expect_null(aicsim_platform_key(chip, "AICoreSpec.fb1_size"));
    cr_expect_null(aicsim_platform_key(chip, "SoCInfo.memory_type"));
    cr_expect_null(aicsim_platform_key(chip, "SoCInfo.late"));
    cr_expect_eq(aicsim_get_vec_reg_len(chip), 0);
}

Test(ini, an_arch_2201_file_runs_with_the_timing_of_its_family)
{
    g_autofree char *path = write_chip("small.ini", SMALL_PART);
    g_autoptr(command_output) output =
        run_command(NULL, WORDS("run", "elementwise", "--set", "elements=100000", "--chip", path, "--json"));
    g_autoptr(cJSON) report = cJSON_Parse(output->out);
    assert_clean(report);
    cr_expect_str_eq(json_text_at(report, "chip"), "Small");
    cr_expect_leq(json_number_at(report, "params.cores"), 6);
    cr_expect_float_eq(json_number_at(report, "task_us"), json_number_at(report, "cycles") / 1000, 0.002);
}

Test(ini, a_profile_can_extend_one)
{
    g_autofree char *ini = write_chip("small.ini", SMALL_PART);
    g_autofree char *text = g_strdup_printf("{'extends': '%s', 'platform': {'AICoreSpec.cube_freq': 1250.5}}", ini);
    g_autofree char *path = write_chip("faster.json", text);
    g_autoptr(aicsim_platform) chip = open_chip(path);
    cr_expect(aicsim_platform_can_run(chip, NULL));
    cr_expect_eq(aicsim_platform_clock_mhz(chip), 1250.5);
    cr_expect_eq(aicsim_get_core_num_aiv(chip), 6);
}

Test(ini, another_kind_of_file_is_refused)
{
    static const char *const texts[] = {"", "Dear reader,\n", "[core]\neditor=vi\n", "[version]\nNpuArch=2201\n"};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autofree char *path = write_chip("other.ini", texts[i]);
        assert_not_opened(path, WORDS(path, "not a platform file"));
    }
    assert_not_opened(BUILD_ROOT "/aicsim", WORDS("binary"));
}

Test(ini, a_file_that_leaves_the_memory_size_empty_runs)
{
    g_autoptr(GString) text = g_string_new(SMALL_PART);
    cr_assert_eq(g_string_replace(text, "memory_size=24000000000", "memory_size=", 0), 1);
    g_autofree char *path = write_chip("empty.ini", text->str);
    g_autoptr(command_output) output = run_command(NULL, WORDS("run", "starter", "--set", "n=5000", "--chip", path));
    cr_assert_eq(output->status, 0, "%s", output->err);
}
