// Kernels that are written on a header library of our own.
#include "aicsim/timeline.h"
#include "tests/cpp/support/entries.h"

#include <criterion/criterion.h>

#define FOLDER SOURCE_ROOT "/tests/cpp/libraries"

static const char CASE[] = FOLDER "/case.json", INCLUDE[] = FOLDER "/include", PROGRAM[] = FOLDER "/program.asc";

static void assert_users_line_is_above_the_load(const cJSON *report, const char *file, const char *marker)
{
    const cJSON *found = assert_finding(report, "bounds", "past its end", file, marker);
    cr_expect(g_str_has_suffix(file, json_text_at(found, "locations.0.file")));
    cr_expect_str_eq(json_text_at(found, "locations.0.stack.0.file"), "tiles/tiles.h");
}

Test(libraries, a_finding_points_at_the_users_line)
{
    g_autoptr(cJSON) report = report_of_case(CASE, WORDS("N=3072"), 0);
    assert_users_line_is_above_the_load(report, "libraries/copy.cpp", "the user's copy");
}

Test(libraries, an_entry_of_the_library_points_at_the_users_launch)
{
    g_autoptr(command_output) output = run_command(NULL, WORDS("exec", PROGRAM, "-I", INCLUDE, "--json"));
    cr_assert_eq(output->status, 1, "%s", output->err);
    g_autoptr(cJSON) report = cJSON_Parse(output->out);
    assert_users_line_is_above_the_load(json_at(report, "launches.0"), "libraries/program.asc", "the user's launch");
    assert_contains(output->err, "copy_entry<Shape<...>");
    assert_contains(output->err, "bits 3e00");
}

static const char *text_of(const aicsim_timeline_info *info, const aicsim_timeline_frame *frame)
{
    return info->sources[frame->source]->lines[frame->line - 1];
}

Test(libraries, a_slice_points_at_the_users_line)
{
    g_autofree char *folder = scratch_folder(), *error = NULL;
    g_autoptr(command_output) output = run_command(NULL, WORDS("run", CASE, "--out", folder));
    aicsim_timeline *timeline = aicsim_timeline_open(folder, &error);
    cr_assert(timeline, "%s%s", output->err, error);
    const aicsim_timeline_info *info = aicsim_timeline_get_info(timeline);
    uint64_t loads = 0;
    for (uint32_t i = 0; i < info->site_count; i++) {
        const aicsim_timeline_site *site = info->sites[i];
        if (site->frame_count > 0 && g_str_has_suffix(text_of(info, &site->frames[0]), "the library's load")) {
            assert_contains(text_of(info, site->own_frame), "the user's copy");
            loads += site->count;
        }
    }
    cr_expect_eq(loads, 4);
    aicsim_timeline_destroy(timeline);
}

Test(libraries, a_sweep_varies_a_template_argument)
{
    g_autoptr(command_output) output = run_command(NULL, WORDS("sweep", CASE, "--vary", "N=1024,3072,4096", "--json"));
    g_autoptr(cJSON) study = cJSON_Parse(output->out);
    cr_assert(study, "%s", output->err);
    cr_expect_eq(json_number_at(study, "rows.0.params.N"), 4096);
    cr_expect_lt(json_number_at(study, "rows.0.task_us"), json_number_at(study, "rows.1.task_us"));
    cr_expect_str_eq(json_text_at(study, "rows.2.status"), "fault");
}

Test(libraries, a_call_for_cube_cores_alone_makes_a_cube_kernel)
{
    g_autofree char *folder = scratch_folder();
    g_autofree char *path =
        write_file(folder, "case.json",
                   "{\"kernel\": \"" FOLDER "/stage.cpp\", \"blocks\": 1, \"args\": "
                   "[{\"name\": \"x\", \"dtype\": \"fp32\", \"shape\": [64], \"random\": [0, 1]}]}");
    g_autoptr(command_output) output = run_command(NULL, WORDS("run", path, "-I", INCLUDE));
    cr_expect_eq(output->status, 0, "%s", output->err);
    assert_contains(output->out, "1 aic");
    assert_refusal(NULL, WORDS("run", path, "-I", INCLUDE, "-DWITH_PARTNER"), "no member named 'stage'");
}
