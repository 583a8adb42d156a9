#include "aicsim/timeline.h"
#include "tests/exec/marks.h"
#include "tests/support/harness.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <unistd.h>

#define SCENES (SOURCE_ROOT "/tests/exec/scenes.asc")

Test(exec, launches_share_memory_l2_and_a_clock)
{
    g_autoptr(command_output) output =
        run_command(NULL, WORDS("exec", SCENES, "--chip", "Ascend910B4", "--json", "--", "add-twice"));
    cr_assert_eq(output->status, 0, "%s", output->err);
    g_autoptr(cJSON) report = cJSON_Parse(output->out);
    assert_clean(json_at(report, "launches.0"));
    assert_clean(json_at(report, "launches.1"));
    double cold_us = json_number_at(report, "launches.0.task_us"),
           warm_us = json_number_at(report, "launches.1.task_us");
    cr_expect_lt(warm_us, cold_us);
    static const char values[] = "2.5 4097.5 on Ascend910B4 in ";
    assert_contains(output->err, values);
    cr_expect_float_eq(g_ascii_strtod(strstr(output->err, values) + strlen(values), NULL), cold_us + warm_us, 0.003);
}

Test(exec, the_programs_output_and_status_come_through)
{
    g_autoptr(command_output) output = run_command(NULL, WORDS("exec", SCENES, "--", "exit", "42"));
    cr_expect_eq(output->status, 42);
    cr_expect_str_eq(output->out, "leaving with 42\n");
    cr_expect_str_empty(output->err);
}

Test(exec, each_launch_gets_a_folder_and_stale_ones_go)
{
    g_autofree char *folder = scratch_folder(), *error = NULL;
    g_autofree char *second = g_build_filename(folder, "launch-2", NULL);
    g_autoptr(command_output) twice = run_command(NULL, WORDS("exec", SCENES, "--out", folder, "--", "add-twice"));
    assert_contains(twice->err, "Launch 2, at scenes.asc:");
    aicsim_timeline *timeline = aicsim_timeline_open(second, &error);
    cr_assert(timeline, "%s", error);
    cr_expect_eq(aicsim_timeline_get_info(timeline)->core_count, 4);
    aicsim_timeline_destroy(timeline);

    g_free(write_file(second, "notes.txt", "mine"));
    command_output_destroy(run_command(NULL, WORDS("exec", SCENES, "--out", folder, "--", "flag-left")));
    g_autoptr(command_output) left = run_program(second, WORDS("ls", "-A"));
    cr_expect_str_eq(left->out, "notes.txt\n");
}

Test(exec, out_may_lead_out_of_a_linked_folder)
{
    g_autofree char *folder = scratch_folder(), *link_path = g_build_filename(folder, "link", NULL);
    g_free(write_file(folder, "real/op/notes.txt", ""));
    cr_assert_eq(symlink("real/op", link_path), 0);
    command_output_destroy(run_command(folder, WORDS("exec", SCENES, "--out", "link/../out", "--", "flag-left")));
    g_autofree char *report = g_build_filename(folder, "real/out/launch-1/report.json", NULL);
    cr_assert(g_file_test(report, G_FILE_TEST_EXISTS));
}

Test(exec, each_fault_is_found_at_its_line)
{
    static const struct {
        const char *scene, *list, *kind, *text;
        int status;
    } faults[] = {
        {"kernel-overrun", "launches.0", "bounds", "of y in GM, which has 16384: 32 bytes past its end", 1},
        {"kernel-use-after-free", "launches.0", "bounds", "x after it was freed", 1},
        {"flag-left", "launches.0", "flag", "still set at exit", 0},
        {"deadlock", "launches.0", "deadlock", "", 1},
        {"copy-overrun", NULL, "bounds", "16384 bytes from byte 4 of x", 1},
        {"double-free", NULL, "bounds", "frees x a second time", 1},
        {"host-touches-device", NULL, "crash", "x, which is device memory", 1},
        {"undefined-result", NULL, "uninitialized", "16384 of the 16384 bytes", 1},
        {"no-blocks", NULL, "range", "cannot launch leave_flag", 1},
        {"dead-stream", NULL, "state", "was destroyed", 1},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
        g_autoptr(command_output) output = run_command(NULL, WORDS("exec", SCENES, "--json", "--", faults[i].scene));
        g_autoptr(cJSON) report = cJSON_Parse(output->out);
        const cJSON *found = finding_of_kind(faults[i].list ? json_at(report, faults[i].list) : report, faults[i].kind);
        cr_assert(found && output->status == faults[i].status, "%s: %s%s", faults[i].scene, output->out, output->err);
        assert_contains(json_text_at(found, "message"), faults[i].text);
        cr_expect_eq(json_number_at(found, "locations.0.line"), marked_line("scenes.asc", faults[i].scene), "%s",
                     output->out);
    }
}

Test(exec, a_failed_launch_fails_the_next_wait)
{
    g_autoptr(command_output) output = run_command(NULL, WORDS("exec", SCENES, "--", "deadlock"));
    cr_expect_str_eq(output->out, "the wait failed\n");
}

Test(exec, host_code_that_spins_is_stopped)
{
    command_output_destroy(run_command(NULL, WORDS("exec", SCENES))); // so that the limit is not spent compiling
    g_autoptr(command_output) output = run_command(NULL, WORDS("exec", SCENES, "--timeout", "1", "--", "spin"));
    cr_expect_eq(output->status, 1);
    assert_contains(output->err, "limit");
}

Test(exec, what_we_lack_is_named)
{
    static const struct {
        const char *text, *cause;
    } programs[] = {
        {"#include \"acl/acl.h\"\nint main() { return aclrtMapMem(0, 0, 0, 0, 0); }", "aclrtMapMem is not in the part"},
        {"__global__ __vector__ void k() {}", "needs a main"},
        {"#include <torch/extension.h>", "torch/extension.h belongs to PyTorch"},
        {"#include \"hccl/hccl.h\"", "aicsim simulates one card"},
        {"#include \"ge/ge_api.h\"", "belongs to the graph engine"},
        {"#include \"aclnn_add_custom.h\"", "`aicsim run PROJECT_DIR`"},
        {"#include \"simt_api/asc_simt.h\"", "belongs to arch 3510"},
        {"#include \"aclrtlaunch_add.h\"", "give `aicsim exec` the file that defines it"},
        {"#include \"mine.h\"", "give its folder"},
        {"__simd_vf__ inline void f() {}", "belongs to arch 3510"},
        {"__global__ __vector__ void k() {}\nint main() { k<<<1>>>; }", "p.asc:2: error: a launch is written"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(programs); i++) {
        g_autofree char *folder = scratch_folder(), *path = write_file(folder, "p.asc", programs[i].text);
        g_autoptr(command_output) output = run_command(NULL, WORDS("exec", path));
        cr_expect_eq(output->status, 2);
        assert_contains(output->err, programs[i].cause);
    }
}

Test(exec, the_manual_can_be_followed)
{
    g_autofree char *folder = scratch_folder();
    cr_assert_eq(follow_manual("docs/exec.md", folder), 1);
}

Test(exec, a_finding_in_an_included_library_shows_the_users_line_first)
{
    g_autofree char *folder = scratch_folder();
    g_free(write_file(folder, "library/tiles/put.h",
                      "template <class T> __aicore__ void put(__gm__ T *x, int at, T value) { x[at] = value; }\n"));
    g_free(write_file(folder, "p.cpp",
                      "#include \"acl/acl.h\"\n"
                      "#include \"tiles/put.h\"\n"
                      "struct Place { int spare[9], at; };\n"
                      "template <class T> __global__ __aicore__ void k(__gm__ T *x, Place place, T value) {\n"
                      "    put(x, place.at, value);\n"
                      "}\n"
                      "int main() {\n"
                      "    float *x;\n"
                      "    aclInit(nullptr);\n"
                      "    aclrtSetDevice(0);\n"
                      "    aclrtMalloc((void **)&x, 64, ACL_MEM_MALLOC_HUGE_FIRST);\n"
                      "    k<<<1, 0, nullptr>>>(x, Place{{}, AT}, 2.f);\n"
                      "}\n"));
    g_autoptr(command_output) output = run_command(folder, WORDS("exec", "p.cpp", "-Ilibrary", "-DAT=1000"));
    cr_expect_eq(output->status, 1, "%s", output->err);
    assert_contains(output->err, "p.cpp:5: error: a scalar store writes bytes 4000 to 4003");
    assert_contains(output->err, "tiles/put.h:1");
}
