#include "tests/workloads/runs.h"

#include "aicsim/timeline.h"

#include <criterion/criterion.h>

aicsim_result *run_with(const char *name, const char *settings, unsigned flags)
{
    g_auto(GStrv) words = g_strsplit(settings, " ", -1);
    return run_case(name, (const char *const *)words, flags);
}

cJSON *report_with(const char *name, const char *settings, unsigned flags)
{
    g_autoptr(aicsim_result) result = run_with(name, settings, flags);
    return report_of(result);
}

void assert_passed(const aicsim_result *result, const char *what)
{
    g_autofree char *summary = aicsim_result_summary(result, 120, false);
    cr_assert_eq(aicsim_result_status(result), AICSIM_OK, "%s\n%s", what, summary);
    g_autoptr(cJSON) report = report_of(result);
    assert_clean(report);
    cr_assert(cJSON_IsTrue(json_at(report, "outputs.0.passed")), "%s", what);
}

void assert_passes(const char *name, const char *settings)
{
    g_autoptr(aicsim_result) result = run_with(name, settings, 0);
    g_autofree char *what = g_strjoin(" ", name, settings, NULL);
    assert_passed(result, what);
}

void assert_refused(const char *name, const char *settings, const char *reason)
{
    g_autoptr(cJSON) report = report_with(name, settings, 0);
    cr_assert_str_eq(json_text_at(report, "status"), "invalid", "%s", settings);
    assert_contains(json_text_at(report, "message"), reason);
}

int count_calls(const char *name, const char *settings, const char *call)
{
    g_autoptr(aicsim_result) result = run_with(name, settings, AICSIM_TIMING_ONLY | AICSIM_KEEP_TIMELINE);
    cr_assert_eq(aicsim_result_status(result), AICSIM_OK, "%s", settings);
    const aicsim_timeline *timeline = aicsim_result_timeline(result);
    const aicsim_timeline_info *info = aicsim_timeline_get_info(timeline);
    int count = 0;
    for (uint32_t event = 0; event < info->event_count; event++) {
        count += g_str_equal(info->calls[aicsim_timeline_get_event(timeline, event).call]->name, call);
    }
    return count;
}

static uint32_t find_core(const aicsim_timeline_info *info, const char *name)
{
    uint32_t core = 0;
    while (core < info->core_count && !g_str_equal(info->cores[core]->name, name)) {
        core++;
    }
    cr_assert_lt(core, info->core_count, "no core %s", name);
    return core;
}

double overlap_cycles(const aicsim_result *result, const char *core, int lane, const char *other_core, int other_lane)
{
    const double step_cycles = 8;
    const aicsim_timeline *timeline = aicsim_result_timeline(result);
    const aicsim_timeline_info *info = aicsim_timeline_get_info(timeline);
    size_t count = (size_t)(info->end_cycles / step_cycles);
    g_autofree aicsim_timeline_load *one = g_new(aicsim_timeline_load, count);
    g_autofree aicsim_timeline_load *other = g_new(aicsim_timeline_load, count);
    aicsim_timeline_get_load(timeline, find_core(info, core), lane, 0, step_cycles, one, count);
    aicsim_timeline_get_load(timeline, find_core(info, other_core), other_lane, 0, step_cycles, other, count);
    double cycles = 0;
    for (size_t i = 0; i < count; i++) {
        cycles += MAX(0, one[i].busy_cycles + other[i].busy_cycles - step_cycles);
    }
    return cycles;
}

void write_bytes(const char *folder, const char *name, const void *data, size_t size_bytes)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    cr_assert(g_file_set_contents(path, data, (gssize)size_bytes, NULL));
}
