#include "sim/base/error.h"
#include "sim/calibrate/profiler.h"
#include "sim/report/diff.h"

bool diff_is_profile(const char *path)
{
    g_autofree char *report = g_build_filename(path, "report.json", NULL);
    return g_file_test(path, G_FILE_TEST_IS_DIR) ? !g_file_test(report, G_FILE_TEST_EXISTS)
                                                 : g_str_has_suffix(path, ".csv");
}

// `side` is "aic" or "aiv". Without a run, no core is taken to have run two blocks.
static uint32_t chip_cores_of(const cJSON *run, const char *side)
{
    double count = json_number_in(json_member(json_member(json_member(run, "explain"), "balance"), side), "chip_cores");
    return count >= 1 && count < UINT32_MAX ? (uint32_t)count : UINT32_MAX;
}

static void add_pipes(cJSON *report, const profile *read, const cJSON *run)
{
    time_set times = profile_core_times(read, chip_cores_of(run, "aic"), chip_cores_of(run, "aiv"));
    cJSON *pipes = cJSON_AddObjectToObject(report, "pipes_us");
    for (time_kind kind = TIME_TASK + 1; kind < TIME_COUNT; kind++) {
        if (times.us[kind] > 0) {
            cJSON_AddNumberToObject(pipes, time_name(kind), times.us[kind]);
        }
    }
}

static void add_if_known(cJSON *report, const char *key, double value)
{
    if (value > 0) {
        cJSON_AddNumberToObject(report, key, value);
    }
}

cJSON *diff_read_profile(const char *path, const char *op_name, const cJSON *run, char **error)
{
    profile read;
    if (!profiler_read(path, op_name, &read, error)) {
        fail_within(error, "%s is not a run, which has a report.json, nor a profile that can be used: ", path);
        return NULL;
    }
    cJSON *report = cJSON_CreateObject();
    cJSON_AddStringToObject(report, "status", "measured");
    add_if_known(report, "task_us", read.times.us[TIME_TASK]);
    add_if_known(report, "clock_mhz", read.clock_mhz);
    add_if_known(report, "blocks", read.shape.blocks);
    add_pipes(report, &read, run);
    return report;
}
