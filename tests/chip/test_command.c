#include "tests/chip/chips.h"

static cJSON *json_of(const char *const *arguments)
{
    g_autoptr(command_output) output = run_command(NULL, arguments);
    cr_assert_eq(output->status, 0, "%.3000s%s", output->out, output->err);
    return cJSON_ParseWithOpts(output->out, NULL, true);
}

Test(chip_command, answers_the_queries_as_json)
{
    static const struct {
        const char *path;
        double value;
    } answers[] = {
        {"npu_arch", 2201},         {"clock_mhz", 1500},           {"core_num", 40},        {"core_num_aic", 20},
        {"core_num_aiv", 40},       {"mem_size.UB", 196352},       {"mem_size.L1", 524032}, {"mem_size.L0_A", 65536},
        {"mem_size.L0_B", 65536},   {"mem_size.L0_C", 131072},     {"mem_size.BT", 1024},   {"mem_size.FB", 2048},
        {"mem_size.L2", 100663296}, {"mem_size.HBM", 34359738368}, {"mem_bw.L2", 110},      {"mem_bw.HBM", 32},
    };
    g_autoptr(cJSON) chip = json_of(WORDS("chip", "ascend910b4", "--json"));
    cr_expect_str_eq(json_text_at(chip, "name"), "Ascend910B4");
    for (size_t i = 0; i < G_N_ELEMENTS(answers); i++) {
        cr_expect_eq(json_number_at(chip, answers[i].path), answers[i].value, "%s", answers[i].path);
    }
}

Test(chip_command, lists_every_chip_and_shows_one)
{
    g_autoptr(command_output) list = run_command(NULL, WORDS("chip"));
    g_autoptr(cJSON) root = json_of(WORDS("chip", "--json"));
    g_auto(GStrv) names = aicsim_platform_names();
    for (int i = 0; names[i]; i++) {
        assert_contains(list->out, names[i]);
        cr_expect_str_eq(json_text_at(cJSON_GetArrayItem(json_at(root, "chips"), i), "name"), names[i]);
    }
    g_autoptr(command_output) table = run_command(NULL, WORDS("chip", "Ascend310P3"));
    cr_expect_eq(table->status, 0);
    cr_expect(
        g_regex_match_simple("GetCoreNumVector +7\n.*GetCoreMemSize HBM +24000000000", table->out, G_REGEX_DOTALL, 0));

    g_autoptr(cJSON) profile = json_of(WORDS("chip", "Ascend910B3", "--profile"));
    cr_expect_eq(json_number_at(cJSON_GetObjectItem(json_at(profile, "platform"), "AICoreSpec.ub_size"), "value"),
                 196608);
}

Test(chip_command, an_unknown_name_gets_the_nearest)
{
    g_autoptr(command_output) output = run_command(NULL, WORDS("chip", "Acsend910B3"));
    cr_expect_eq(output->status, 2);
    assert_contains(output->err, "did you mean Ascend910B3?");
}

Test(chip_command, run_refuses_another_architecture)
{
    g_autoptr(command_output) output = run_command(NULL, WORDS("run", "matmul", "--chip", "Ascend310P3"));
    cr_expect_eq(output->status, 2);
    assert_contains(output->err, "cannot simulate architecture 2002");
}

Test(chip_command, one_matmul_uses_the_cores_and_clock_of_each_chip)
{
    static const struct {
        const char *name;
        int cores, clock_mhz;
    } chips[] = {{"Ascend910B1", 24, 1850}, {"Ascend910B3", 20, 1800}, {"Ascend910B4", 20, 1500}};
    for (size_t i = 0; i < G_N_ELEMENTS(chips); i++) {
        // 120 tiles divide evenly among 20 cores and among 24.
        g_autoptr(cJSON) report =
            json_of(WORDS("run", "matmul", "--chip", chips[i].name, "--set", "m=1280", "--set", "n=1536", "--set",
                          "k=256", "--set", "base_m=128", "--set", "base_n=128", "--json"));
        assert_clean(report);
        cr_expect(cJSON_IsTrue(json_at(report, "outputs.0.passed")));
        cr_expect_eq(json_number_at(report, "params.cores"), chips[i].cores, "%s", chips[i].name);
        cr_expect_float_eq(json_number_at(report, "task_us"), json_number_at(report, "cycles") / chips[i].clock_mhz,
                           0.002);
    }
}
