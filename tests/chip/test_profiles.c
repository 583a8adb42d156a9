#include "sim/base/json.h"
#include "tests/chip/chips.h"

static chip_hardware hardware_of(const aicsim_platform *platform)
{
    char *error = NULL;
    chip_hardware hardware;
    cr_assert(chip_describe(platform, &hardware, &error), "%s", error);
    return hardware;
}

Test(built_in, the_a2_and_a3_parts_have_their_published_figures)
{
    static const struct {
        const char *names;
        int cube_cores, clock_mhz;
        uint64_t l2_mib;
    } parts[] = {
        {"B1 _9391 _9392", 24, 1850, 192},   {"B2 B2C _9381 _9382", 24, 1800, 192},
        {"B3 _9372", 20, 1800, 192},         {"B4", 20, 1500, 96},
        {"B4-1 _9362 _9363", 20, 1500, 168},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        g_auto(GStrv) endings = g_strsplit(parts[i].names, " ", 0);
        for (char **ending = endings; *ending; ending++) {
            g_autofree char *name = g_strconcat("Ascend910", *ending, NULL);
            g_autoptr(aicsim_platform) chip = open_chip(name);
            chip_hardware got = hardware_of(chip);
            cr_expect_str_eq(got.name, name);
            cr_expect(got.cube_cores == parts[i].cube_cores && got.vector_cores == 2 * parts[i].cube_cores, "%s", name);
            cr_expect(got.clock_mhz == parts[i].clock_mhz && got.l2_bytes == parts[i].l2_mib << 20, "%s", name);
            cr_expect(got.memory_bytes[ISA_UB] == 196608 && got.memory_bytes[ISA_L1] == 524288, "%s", name);
            cr_expect_eq(got.hbm_peak_bytes_per_second, g_str_equal(*ending, "B4") ? 0.8e12 : 1.6e12, "%s", name);
        }
    }
}

static void expect_figure(const cJSON *row, const char *path, double got)
{
    double want = cJSON_IsNull(json_at(row, path)) ? 0 : json_number_at(row, path);
    cr_expect_eq(got, want, "%s: %s is %.0f, not %.0f", json_text_at(row, "name"), path, got, want);
}

Test(built_in, agree_with_the_table_of_chips)
{
    static const char *const size_paths[] = {"l0_a_size",  "l0_b_size",   "l0_c_size", "queries.l1", "l2_size",
                                             "queries.ub", "memory_size", "fb0_size",  "bt_size"};
    g_autofree char *path = reference_path("workloads/chips.json");
    g_autoptr(cJSON) table = json_read_file(path, 1, NULL);
    cr_assert_geq(cJSON_GetArraySize(json_at(table, "chips")), 10);
    for (const cJSON *row = json_at(table, "chips")->child; row; row = row->next) {
        g_autoptr(aicsim_platform) chip = open_chip(json_text_at(row, "name"));
        cr_expect_str_eq(aicsim_platform_key(chip, "version.Short_SoC_version"), json_text_at(row, "short_name"));
        expect_figure(row, "npu_arch", aicsim_get_cur_npu_arch(chip));
        expect_figure(row, "cube_freq", aicsim_platform_clock_mhz(chip));
        expect_figure(row, "queries.core_num", aicsim_get_core_num(chip));
        expect_figure(row, "queries.core_num_aic", aicsim_get_core_num_aic(chip));
        expect_figure(row, "queries.core_num_aiv", aicsim_get_core_num_aiv(chip));
        expect_figure(row, "queries.core_num_vector", aicsim_get_core_num_vector(chip));
        expect_figure(row, "queries.vec_reg_len", aicsim_get_vec_reg_len(chip));
        expect_figure(row, "queries.lib_workspace", aicsim_get_lib_api_workspace_size(chip));
        expect_figure(row, "rates.l2_rate", (double)aicsim_get_core_mem_bw(chip, AICSIM_MEM_L2));
        expect_figure(row, "rates.ddr_rate", (double)aicsim_get_core_mem_bw(chip, AICSIM_MEM_HBM));
        for (int memory = AICSIM_MEM_L0_A; memory <= AICSIM_MEM_BT; memory++) {
            expect_figure(row, size_paths[memory], (double)aicsim_get_core_mem_size(chip, memory));
        }
    }
}

Test(built_in, names_match_in_any_case_and_by_alias)
{
    static const char *const names[][2] = {{"ASCEND910b4-1", "Ascend910B4-1"},
                                           {"ascend910", "Ascend910A"},
                                           {"Ascend350", "Ascend350_354f"},
                                           {"Ascend910B", "Ascend910B"},
                                           {"MC32DM11AB", "MC32DM11A"}};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autoptr(aicsim_platform) chip = open_chip(names[i][0]);
        cr_expect_str_eq(aicsim_platform_name(chip), names[i][1]);
    }
}

Test(built_in, each_reads_back_from_its_own_json)
{
    g_auto(GStrv) names = aicsim_platform_names();
    cr_assert_geq(g_strv_length(names), 23);
    g_autofree char *folder = scratch_folder();
    for (char **name = names; *name; name++) {
        g_autoptr(aicsim_platform) chip = open_chip(*name);
        g_autofree char *text = aicsim_platform_json(chip);
        g_autofree char *path = write_file(folder, "saved.json", text);
        g_autoptr(aicsim_platform) saved = open_chip(path);
        g_autofree char *again = aicsim_platform_json(saved);
        assert_same_answers(saved, chip);
        cr_expect_str_eq(again, text, "%s", *name);
        cr_expect_eq(aicsim_platform_can_run(chip, NULL), aicsim_get_cur_npu_arch(chip) == 2201, "%s", *name);
    }
}

Test(profile, changes_a_few_figures_of_the_chip_it_extends)
{
    g_autofree char *path = write_chip("größer L1.json", "\xEF\xBB\xBF{'format': 1,\r\n'extends': 'ascend910b3',\r\n"
                                                         "'platform': {'AICoreSpec.l1_size': 1048576}}");
    g_autoptr(aicsim_platform) chip = open_chip(path);
    cr_expect_str_eq(aicsim_platform_name(chip), "größer L1");
    cr_expect_eq(aicsim_get_core_mem_size(chip, AICSIM_MEM_L1), 1048576 - 256);
    cr_expect_eq(hardware_of(chip).memory_bytes[ISA_L1], 1048576);
    cr_expect_eq(hardware_of(chip).cube_cores, 20);
}

Test(profile, extends_a_file_beside_it_and_can_remove_a_key)
{
    g_autofree char *base = write_chip("base.json", "{'extends': 'Ascend910B4', 'timing': {'launch_us': 9}}");
    g_autofree char *folder = g_path_get_dirname(base);
    g_autofree char *path = write_file(folder, "sub/top.json",
                                       "{\"extends\": \"../base.json\", \"platform\": {\"SoCInfo.l2_size\": null}}");
    g_autoptr(aicsim_platform) chip = open_chip(path);
    cr_expect_eq(aicsim_get_core_mem_size(chip, AICSIM_MEM_L2), 0);
    cr_expect_eq(aicsim_platform_clock_mhz(chip), 1500);
    cr_expect_eq(chip_find_constant(chip, "launch_us")->value, 9);
    cr_expect_eq(chip_find_constant(chip, "launch_us")->origin, ORIGIN_ASSUMED);
    cr_expect_not(chip_accuracy(chip)->all.is_measured, "the error was measured with other constants");
}

Test(profile, a_bad_one_names_its_file_and_key)
{
    static const char *const rows[][2] = {
        {"", "ends too early"},
        {"{'extends': 'Ascend910B1', 'platform': {", "not valid JSON"},
        {"[1]", "expected a JSON object"},
        {"{}", "not a chip profile"},
        {"{'format': 2, 'extends': 'Ascend910B1'}", "\"format\" is 2, which needs a newer aicsim"},
        {"{'extend': 'Ascend910B1'}", "unknown key \"extend\": did you mean extends?"},
        {"{'extends': 'Ascend910X1'}", "did you mean Ascend910B1"},
        {"{'extends': 'absent.json'}", "absent.json: No such file"},
        {"{'extends': 'bad.json'}", "goes round in a circle"},
        {"{'platform': {'l1_size': 1}}", "did you mean AICoreSpec.l1_size"},
        {"{'platform': {'AICoreSpec.l1_size': '1M'}}", "\"AICoreSpec.l1_size\": expected a whole number"},
        {"{'platform': {'AICoreSpec.l1_size': -1}}", "got -1"},
        {"{'platform': {'AICoreSpec.l1_size': {'origin': 'measured'}}}", "\"value\" is missing"},
        {"{'extends': 'Ascend910B1', 'timing': {'lanch_us': 1}}", "did you mean launch_us"},
        {"{'extends': 'Ascend910B1', 'timing': {'launch_us': 1e999}}", "\"launch_us\": expected a number"},
        {"{'extends': 'Ascend910B1', 'origin': 'guessed'}", "unknown origin \"guessed\""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autofree char *path = write_chip("bad.json", rows[i][0]);
        assert_not_opened(path, WORDS(path, rows[i][1]));
    }
    assert_not_opened("no/such.ini", WORDS("no/such.ini: No such file"));
    assert_not_opened(SOURCE_ROOT "/sim", WORDS("not a folder"));
}

Test(profile, figures_that_make_no_sense_answer_queries_but_do_not_run)
{
    static const char *const rows[][2] = {
        {"AICoreSpec.ub_size", "0"},     {"AICoreSpec.l1_size", "1000"},  {"AICoreSpec.l0_c_size", "1099511627776"},
        {"SoCInfo.cube_core_cnt", "0"},  {"SoCInfo.cube_core_cnt", "23"}, {"SoCInfo.l2_size", NULL},
        {"AICoreSpec.cube_freq", "0.5"}, {"version.NpuArch", NULL},       {"aicsim.hbm_peak_bytes_per_second", "1800"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autoptr(aicsim_platform) chip = open_chip(NULL);
        g_autofree char *error = NULL;
        aicsim_platform_set_key(chip, rows[i][0], rows[i][1]);
        cr_expect_eq(aicsim_get_core_mem_size(chip, AICSIM_MEM_L0_A), 65536);
        cr_assert_not(aicsim_platform_can_run(chip, &error), "%s", rows[i][0]);
        assert_contains(error, rows[i][0]);
    }
}
