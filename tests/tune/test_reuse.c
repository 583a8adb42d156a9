// Which stored rows a sweep goes on from.
#include "tests/tune/studies.h"

#include <criterion/criterion.h>
#include <string.h>

#define SWEEP "sweep", "case.json", "--vary", "n=1,2", "--out", "out", "--jobs", "1"

// The kernel is named by a parameter, and a macro names its header, which lies where only CPATH looks.
static char *write_project(const char *host_step_body)
{
    char *folder = scratch_folder();
    g_free(write_file(folder, "case.json",
                      "{\"kernel\": \"$source\", \"host\": \"host.c\", \"params\": {\"source\": \"k.c\", \"n\": 1},"
                      " \"args\": [{\"name\": \"n\", \"value\": \"$n\"}]}"));
    g_free(write_file(folder, "k.c",
                      "#include \"c_api/asc_simd.h\"\n#define HEADER \"cost.h\"\n#include HEADER\n"
                      "__global__ __vector__ void k(int n) { for (int i = 0; i < n * COST; i++) asc_sync(); }\n"));
    g_autofree char *host = g_strdup_printf("#include <aicsim/tiling.h>\n#include <blocks.h>\n#include <signal.h>\n"
                                            "#include <stdio.h>\nuint32_t aicsim_host_step(aicsim_context *context) {\n"
                                            "aicsim_set_block_count(context, BLOCKS); %s return 0; }\n",
                                            host_step_body);
    g_free(write_file(folder, "host.c", host));
    g_free(write_file(folder, "far/cost.h", "#define COST 1000\n"));
    g_free(write_file(folder, "far/blocks.h", "#define BLOCKS 1\n"));
    g_autofree char *far = g_build_filename(folder, "far", NULL);
    g_setenv("CPATH", far, true);
    return folder;
}

static double best_us(const char *folder, bool reuses)
{
    g_autoptr(command_output) output = run_command(folder, WORDS(SWEEP, "--json"));
    cr_assert_eq(output->status, 0, "%s", output->err);
    cr_assert_eq(strstr(output->err, "going on from") != NULL, reuses, "%s", output->err);
    g_autoptr(cJSON) sweep = cJSON_Parse(output->out);
    return json_number_at(sweep, "rows.0.task_us");
}

Test(reuse, rows_last_only_while_every_file_that_the_compiler_read_does)
{
    g_autofree char *folder = write_project("");
    double before_us = best_us(folder, false);
    cr_assert_eq(best_us(folder, true), before_us);
    const char *edits[][2] = {{"far/cost.h", "#define COST 5000\n"},
                              {"cost.h", "#define COST 9000\n"}, // which hides the other
                              {"far/blocks.h", "#define BLOCKS 96\n"}};
    for (size_t i = 0; i < G_N_ELEMENTS(edits); i++) {
        g_free(write_file(folder, edits[i][0], edits[i][1]));
        double after_us = best_us(folder, false);
        cr_assert_gt(after_us, before_us, "%s", edits[i][0]);
        before_us = after_us;
    }
    g_autofree char *copy = scratch_folder();
    command_output_destroy(run_program(NULL, WORDS("cp", "-rT", folder, copy)));
    g_free(write_file(copy, "cost.h", "#define COST 1\n"));
    cr_assert_lt(best_us(copy, false), before_us);
    g_setenv("AICSIM_CC", "clang-19 -DOTHER", true);
    best_us(folder, false);
}

Test(reuse, a_failure_of_the_host_is_not_kept_as_a_points_result)
{
    g_autofree char *folder = write_project(
        "if (aicsim_param_int(context, \"n\", 1, 2) == 1 && remove(\"short-of-memory\") == 0) raise(SIGKILL);");
    g_setenv("AICSIM_CC", "/nonexistent", true);
    assert_refusal(folder, WORDS(SWEEP), "cannot find");
    g_unsetenv("AICSIM_CC");
    g_free(write_file(folder, "short-of-memory", ""));
    g_autoptr(cJSON) killed = json_of_command(folder, 0, WORDS(SWEEP));
    cr_assert_eq(json_number_at(killed, "rows.0.params.n"), 2);
    g_autoptr(cJSON) again = json_of_command(folder, 0, WORDS(SWEEP));
    cr_assert_eq(json_number_at(again, "rows.0.params.n"), 1);
}

Test(reuse, shards_that_read_different_headers_are_not_merged_nor_is_a_shard_replaced)
{
    g_autofree char *folder = write_project("");
    cJSON_Delete(json_of_command(folder, 0, WORDS(SWEEP, "--shard", "1/2", "--out", "one")));
    cJSON_Delete(json_of_command(folder, 0, WORDS(SWEEP, "--shard", "2/2", "--out", "two")));
    assert_refusal(folder, WORDS("merge", "one", "two", "--out", "./one"), "is one of the shards");
    g_free(write_file(folder, "far/cost.h", "#define COST 5000\n"));
    cJSON_Delete(json_of_command(folder, 0, WORDS(SWEEP, "--shard", "2/2", "--out", "two")));
    assert_refusal(folder, WORDS("merge", "one", "two"), "the files that their runs read differ");
}

Test(reuse, a_source_that_is_edited_meanwhile_stops_the_sweep)
{
    g_autofree char *folder =
        write_project("if (aicsim_param_int(context, \"n\", 1, 2) == 2) rename(\"new\", \"far/cost.h\");");
    g_free(write_file(folder, "new", "#define COST 1\n"));
    assert_refusal(folder, WORDS(SWEEP), "cost.h was edited while the points ran");
}

// The host step has been built by the time that it replaces its own header.
Test(reuse, a_source_that_is_edited_during_the_first_run_is_built_again)
{
    g_autofree char *folder = write_project("rename(\"new\", \"far/blocks.h\");");
    g_free(write_file(folder, "new", "#define BLOCKS (aicsim_refuse(context, \"the edited text\"), 1)\n"));
    assert_refusal(folder, WORDS(SWEEP), "the edited text");
}
