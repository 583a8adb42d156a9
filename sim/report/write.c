// The files of --out.
#include "sim/base/c_locale.h"
#include "sim/case/npy.h"
#include "sim/report/exports.h"
#include "sim/run/files_read.h"
#include "sim/timeline/format.h"
#include "sim/trace/dump.h"

#include <string.h>

enum { TRACE_LIMIT_BYTES = 200 * 1000 * 1000 };

static bool write_output(results_folder *folder, const output_result *output, char **error)
{
    const plan_tensor *tensor = output->tensor;
    // Escaping keeps distinct names distinct, and leaves no slash. No other file of ours has these endings.
    g_autofree char *stem = g_uri_escape_string(tensor->name, NULL, true);
    g_autofree char *npy_name = g_strconcat(stem, ".npy", NULL);
    g_autofree char *raw_name = g_strconcat(stem, ".bin", NULL);
    FILE *file = folder_begin_file(folder, npy_name, error);
    if (!file) {
        return false;
    }
    g_autoptr(GBytes) header = npy_header(tensor->dtype, tensor->shape, tensor->rank);
    fwrite(g_bytes_get_data(header, NULL), 1, g_bytes_get_size(header), file);
    fwrite(output->data, 1, tensor->size_bytes, file);
    return folder_end_file(folder, file, error) &&
           folder_add_file(folder, raw_name, output->data, tensor->size_bytes, error);
}

static bool write_timeline(results_folder *folder, const aicsim_result *result, const GArray *cores, char **notice,
                           char **error)
{
    GBytes *image = timeline_image(result->timeline);
    if (!folder_add_file(folder, AICSIM_TIMELINE_FILE, g_bytes_get_data(image, NULL), g_bytes_get_size(image), error)) {
        return false;
    }
    FILE *trace = folder_begin_file(folder, "trace.json", error);
    if (!trace) {
        return false;
    }
    trace_write(trace, result, cores, TRACE_LIMIT_BYTES, notice);
    if (!folder_end_file(folder, trace, error)) {
        return false;
    }
    const aicsim_timeline_info *info = aicsim_timeline_get_info(result->timeline);
    if (!info->truncated) {
        return hotspot_csv_write(folder, result->timeline, error);
    }
    g_autofree char *about_trace = *notice;
    *notice =
        g_strdup_printf("the timeline holds only the first %u instructions, so the per-line files are left out%s%s",
                        info->event_count, about_trace ? "; " : "", about_trace ? about_trace : "");
    return true;
}

static bool write_files(results_folder *folder, const aicsim_result *result, const GArray *cores, char **notice,
                        char **error)
{
    for (int i = 0; i < result->output_count; i++) {
        if (result->outputs[i].data && !write_output(folder, &result->outputs[i], error)) {
            return false;
        }
    }
    if (!dump_write(result->dump, folder, error)) {
        return false;
    }
    if (result->timeline && !write_timeline(folder, result, cores, notice, error)) {
        return false;
    }
    if (result->finished && result->totals && !profiler_csv_write(folder, result, error)) {
        return false;
    }
    // Last, so that whoever watches for a new report finds the other files in place.
    g_autofree char *json = aicsim_result_json(result);
    g_autofree char *report = g_strconcat(json, "\n", NULL);
    return folder_add_file(folder, "report.json", report, strlen(report), error);
}

bool aicsim_result_write(const aicsim_result *result, const char *folder, const char *trace_cores, char **notice,
                         char **error)
{
    USE_C_LOCALE;
    g_autofree char *remark = NULL;
    g_autoptr(GArray) cores = select_cores(&result->topology, trace_cores, error);
    g_auto(GStrv) files_read = result_files_read(result);
    bool may_write = cores && folder_spares(folder, RESULTS_OF_RUN, (const char *const *)files_read, error);
    g_autoptr(results_folder) results = may_write ? folder_open(folder, RESULTS_OF_RUN, error) : NULL;
    bool written = results && write_files(results, result, cores, &remark, error) && folder_commit(results, error);
    if (notice) {
        *notice = written ? g_steal_pointer(&remark) : NULL;
    }
    return written;
}
