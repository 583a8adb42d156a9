// Reading a user's measurements, and scoring them.
#include "tests/calibrate/study.h"

#define PROBE "silicon/probe"

static cJSON *accuracy_of(const char *csv)
{
    g_autofree char *folder = scratch_folder();
    g_free(write_file(folder, "my tïmes.csv", csv));
    return study_report(folder, WORDS("accuracy", "my tïmes.csv", "--json"));
}

static double task_us(const char *count)
{
    g_autoptr(cJSON) report = report_of_case(PROBE, WORDS(count), AICSIM_TIMING_ONLY);
    return json_number_at(report, "task_us");
}

Test(measurements, errors_and_pairs_are_counted_as_documented)
{
    double us[] = {task_us("count=2"), task_us("count=40"), task_us("count=41")};
    // The second and third are a tie. The last is in no mean, and out of order with the first.
    g_autofree char *csv = g_strdup_printf("case,count,task_us,score\n" PROBE ",2,%f\n" PROBE ",40,%f\n" PROBE
                                           ",41,%f\n" PROBE ",3,1,rank\n" PROBE ",4,1,none\n",
                                           us[0] / 1.2, us[1], us[2] / 0.99);
    g_autoptr(cJSON) report = accuracy_of(csv);
    cr_expect_float_eq(json_number_at(report, "rows.0.times.task_us.error"), 0.2, 2e-4);
    cr_expect_float_eq(json_number_at(report, "rows.2.times.task_us.error"), -0.01, 2e-4);
    cr_expect_float_eq(json_number_at(report, "totals.task.mean_error"), 0.07, 2e-4);
    cr_expect_float_eq(json_number_at(report, "totals.task.worst_error"), 0.2, 2e-4);
    cr_expect_eq(json_number_at(report, "totals.ranking.pairs"), 5);
    cr_expect_eq(json_number_at(report, "totals.ranking.right"), 4);
    cr_expect_eq(cJSON_GetArraySize(json_at(report, "left_out")), 1);
}

Test(measurements, a_file_as_people_save_it_reads_like_a_clean_one)
{
    static const char *const spellings[] = {
        "\xEF\xBB\xBFid;Case;Params;task_us\r\n\r\na;" PROBE ";count=2 cores=3;4,5\r\n;;;\r\n",
        "id,case,parameters,time,\na," PROBE ",\"{\"\"count\"\": 2, \"\"cores\"\": 3}\",4.5,\n",
        "id\tcase\tcores\tcount\ttask_us\taic_mte2_time\n# a remark\na\t" PROBE "\t3\t2\t4.5\tNA",
    };
    g_autoptr(cJSON) clean = accuracy_of("id,case,params,task_us\na," PROBE ",count=2 cores=3,4.5\n");
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++) {
        g_autoptr(cJSON) report = accuracy_of(spellings[i]);
        cr_expect(cJSON_Compare(report, clean, true), "%s", spellings[i]);
    }
}

Test(measurements, a_bad_file_is_refused_with_its_line)
{
    static const char *const faults[][2] = {
        {"case,params\n" PROBE ",count=2\n", "bad.csv:1: the column \"task_us\" is missing"},
        {"params,task_us\ncount=2,1\n", "bad.csv:1: the column \"case\" is missing"},
        {"case,task_us\n", "bad.csv:1: no measurement"},
        {"case,task_us\n" PROBE ",1\n\nmatmull,2\n", "bad.csv:4: "},
        {"case,task_us\r\n" PROBE ",0\r\n", "bad.csv:2: task_us: expected a number above 0, got \"0\""},
        {"case;task_us\n" PROBE ";-3\n", "bad.csv:2: task_us: expected a number above 0"},
        {"case,task_us\n" PROBE ",nan\n", "bad.csv:2: task_us: expected a number above 0"},
        {"case,task_us\n" PROBE ",\n", "bad.csv:2: the time is missing"},
        {"case,task_us\n" PROBE ",4,5\n", "bad.csv:2: 3 cells under 2 columns"},
        {"case,params,task_us\n" PROBE ",cuont=2,1\n", "bad.csv:2: "},
        {"case,params,task_us\n" PROBE ",op=divide,1\n", "bad.csv:2: "},
        {"case,chip,task_us\n" PROBE ",Ascend310P3,1\n", "bad.csv:2: "},
        {"case,task_us\n\"" PROBE ",1\n", "bad.csv:2: a quote is not closed"},
    };
    g_autofree char *folder = scratch_folder();
    g_autofree char *profile = g_build_filename(folder, "calibrated.json", NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
        g_free(write_file(folder, "bad.csv", faults[i][0]));
        g_autoptr(command_output) output = run_command(folder, WORDS(i % 2 ? "accuracy" : "calibrate", "bad.csv"));
        cr_expect_eq(output->status, 2, "%s", faults[i][0]);
        assert_contains(output->err, faults[i][1]);
        cr_expect_not(g_file_test(profile, G_FILE_TEST_EXISTS));
    }
}

Test(measurements, a_chip_without_timing_is_refused)
{
    g_autoptr(command_output) output = run_command(NULL, WORDS("accuracy", "--chip", "Ascend310P3"));
    cr_expect_eq(output->status, 2);
    assert_contains(output->err, "cannot simulate architecture 2002");
}

Test(measurements, a_profilers_folder_is_read_by_column_name)
{
    g_autofree char *folder = scratch_folder();
    static const char *const durations[] = {"9.0", "5.0", "6.0"};
    for (int i = 0; i < 3; i++) {
        g_autofree char *launch = g_strdup_printf("%s/OPPROF_1/probe/%d", folder, i);
        g_autofree char *info =
            g_strdup_printf("Op Name,Op Type,Current Freq,Task Duration(us),\nprobe,cube,1850,%s,\n", durations[i]);
        g_free(write_file(launch, "OpBasicInfo_2026.csv", info));
        g_free(write_file(
            launch, "PipeUtilization_2026.csv",
            "block_id,aiv_vec_time(us),aic_mte2_time(us),aic_cube_time(us),\n0,NA,2.0,0.5,\n1,NA,4.0,0.5,\n"));
    }
    g_autoptr(cJSON) report = study_report(folder, WORDS("accuracy", "OPPROF_1", "--case", PROBE, "--json"));
    cr_expect_eq(json_number_at(report, "rows.0.times.task_us.measured"), 6);
    cr_expect_eq(json_number_at(report, "rows.0.times.aic_mte2_time.measured"), 3);
    cr_expect_eq(json_number_at(report, "rows.0.times.aic_mac_time.measured"), 0.5);
    cr_expect_null(json_at(report, "rows.0.times.aiv_vec_time"));

    g_autoptr(command_output) nameless = run_command(folder, WORDS("accuracy", "OPPROF_1"));
    cr_expect_eq(nameless->status, 2);
    assert_contains(nameless->err, "--case");
}

Test(measurements, plain_msprof_is_read_and_must_be_of_the_cases_launch)
{
    g_autofree char *folder = scratch_folder();
    g_free(write_file(folder, "PROF_1/mindstudio_profiler_output/op_summary_2026.csv",
                      "Device_id,Op Name,OP Type,Task Type,Task Start Time(us),Task Duration(us),Block Dim,"
                      "Mix Block Dim,Input Shapes,aic_mac_time(us),aic_mte2_time(us),aiv_vec_time(us)\n"
                      "0,probe,probe,AI_CORE,\"17.5\t\",9.0,20,0,\"\"\"8,8\"\"\",0,7,0\n"
                      "0,Cast,Cast,AI_VECTOR_CORE,18,2.0,20,0,8,0,0,1\n"
                      "0,Sort,Sort,AI_CPU,19,80.0,1,0,8,N/A,N/A,N/A\n"
                      "0,probe,probe,AI_CORE,20,11.0,20,0,\"\"\"8,8\"\"\",0,9,0\n"));
    const char *paths[] = {"PROF_1", "PROF_1/mindstudio_profiler_output/op_summary_2026.csv"};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        g_autoptr(cJSON) report =
            study_report(folder, WORDS("accuracy", paths[i], "--case", PROBE, "--op-name", "pro*", "--json"));
        cr_expect_eq(json_number_at(report, "rows.0.times.task_us.measured"), 10);
        cr_expect_eq(json_number_at(report, "rows.0.times.aic_mte2_time.measured"), 8);
    }
    assert_refusal(folder, WORDS("accuracy", "PROF_1", "--case", PROBE), "the kernels probe and Cast");
    assert_refusal(folder, WORDS("accuracy", "PROF_1", "--case", PROBE, "--op-name", "Cast"), "of a vector kernel");
    assert_refusal(folder, WORDS("accuracy", "PROF_1", "--case", PROBE, "--op-name", "probe", "--set", "cores=8"),
                   "20 blocks, and the case launches 8");
}

// 96 blocks of 1.5 us on 48 cores.
Test(measurements, a_lone_pipe_file_has_a_row_for_each_block)
{
    g_autofree char *folder = scratch_folder();
    g_autoptr(GString) text = g_string_new("block_id,sub_block_id,aic_mte2_time(us),aiv_mte2_time(us),\n");
    for (int block = 0; block < 96; block++) {
        g_string_append_printf(text, "%d,vector0,NA,1.5,\n", block);
    }
    g_free(write_file(folder, "OPPROF/PipeUtilization.csv", text->str));
    const char *paths[] = {"OPPROF", "OPPROF/PipeUtilization.csv"};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        g_autoptr(cJSON) report =
            study_report(folder, WORDS("accuracy", paths[i], "--case", "starter", "--set", "cores=96", "--json"));
        cr_expect_eq(json_number_at(report, "rows.0.times.aiv_mte2_time.measured"), 3);
    }
    assert_refusal(folder, WORDS("accuracy", "OPPROF", "--case", "starter", "--set", "cores=48"), "96 blocks");
}

Test(measurements, no_input_and_no_file_of_the_users_is_replaced)
{
    g_autofree char *folder = scratch_folder();
    g_free(write_file(folder, "rows.csv", "case,task_us\n" PROBE ",9\n"));
    g_free(write_file(folder, "chip.json", "{\"extends\": \"Ascend910B1\", \"timing\": {}}"));
    g_free(write_file(folder, "out/accuracy.json", "mine"));
    assert_refusal(folder, WORDS("accuracy", "rows.csv", "--plot", "rows.csv"), "is no plot");
    g_autofree char *zeros = g_build_filename(folder, "x.bin", NULL);
    cr_assert(g_file_set_contents(zeros, (char[8]){0}, 8, NULL));
    assert_refusal(folder, WORDS("accuracy", "rows.csv", "--plot", "x.bin"), "is no plot");
    assert_refusal(folder, WORDS("accuracy", "rows.csv", "--out", "out"), "aicsim did not write it");
    assert_refusal(folder, WORDS("calibrate", "rows.csv", "--out", "rows.csv"), "is no fitted profile");
    assert_refusal(folder, WORDS("calibrate", "rows.csv", "--chip", "chip.json", "--out", "./chip.json"),
                   "is read as the chip");
}

Test(measurements, a_runs_own_export_has_no_error)
{
    g_autofree char *folder = scratch_folder();
    g_autoptr(command_output) run = run_command(folder, WORDS("run", PROBE, "--clock", "1200", "--out", "prof"));
    g_free(write_file(folder, "rows.csv", "case,msprof\n" PROBE ",prof\n"));
    g_autoptr(cJSON) report = study_report(folder, WORDS("accuracy", "rows.csv", "--json"));
    cr_expect_leq(json_number_at(report, "totals.task.worst_error"), 1e-3);
    cr_expect_leq(json_number_at(report, "totals.busiest_pipe.worst_error"), 1e-3);
}

Test(measurements, the_plot_is_well_formed_whatever_the_names)
{
    g_autofree char *folder = scratch_folder();
    g_free(write_file(folder, "rows.csv", "id,workload,case,task_us\n<a&b>,R&D," PROBE ",9\n"));
    g_autoptr(command_output) output = run_command(folder, WORDS("accuracy", "rows.csv", "--plot", "plots/p.svg"));
    g_autofree char *svg = read_file(folder, "plots/p.svg");
    static const GMarkupParser no_handlers = {0};
    g_autoptr(GMarkupParseContext) parser = g_markup_parse_context_new(&no_handlers, 0, NULL, NULL);
    cr_assert(g_markup_parse_context_parse(parser, svg, -1, NULL) && g_markup_parse_context_end_parse(parser, NULL));
    assert_contains(svg, "<title>&lt;a&amp;b&gt;</title>");
}
