// Reads what `msprof op` wrote: OpBasicInfo.csv and PipeUtilization.csv, for one launch or in a folder for each.
#include "sim/base/error.h"
#include "sim/calibrate/measurements.h"
#include "sim/calibrate/table.h"

#define BASIC_INFO "OpBasicInfo"
#define TASK_COLUMN "Task Duration(us)"

enum { MAX_FOLDER_DEPTH = 3 };

typedef struct {
    GArray *us[TIME_COUNT]; // of double, one for each launch
    char *op_name;
    double clock_mhz;
} launches;

// With several launches the names gain a time stamp. NULL if the folder has no such file.
static char *find_file(const char *folder, const char *stem)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        if (g_str_has_prefix(name, stem) && g_str_has_suffix(name, ".csv")) {
            return g_build_filename(folder, name, NULL);
        }
    }
    return NULL;
}

static bool read_basic_info(const char *path, launches *found, char **error)
{
    g_autoptr(table) file = table_read(path, TASK_COLUMN, error);
    if (!file || file->rows->len == 0) {
        return file && fail(error, "%s:%d: no launch follows the header", path, file->header.line);
    }
    for (guint i = 0; i < file->rows->len; i++) {
        const table_row *row = &g_array_index(file->rows, table_row, i);
        const char *name = table_cell(row, table_column(file, "Op Name"));
        const char *text = row->cells[table_column(file, TASK_COLUMN)];
        double us = 0, clock_mhz = 0;
        if (!table_number(file, text, &us) || us <= 0) {
            return fail(error, "%s:%d: " TASK_COLUMN ": expected a number above 0, got \"%s\"", path, row->line, text);
        }
        if (found->op_name && !g_str_equal(name, found->op_name)) {
            return fail(error, "it holds the kernels %s and %s; give the folder of one", found->op_name, name);
        }
        found->op_name = found->op_name ? found->op_name : g_strdup(name);
        g_array_append_val(found->us[TIME_TASK], us);
        if (table_number(file, table_cell(row, table_column(file, "Current Freq")), &clock_mhz) && clock_mhz > 0) {
            found->clock_mhz = clock_mhz;
        }
    }
    return true;
}

static bool read_pipes(const char *path, launches *found, char **error)
{
    g_autoptr(table) file = table_read(path, "block_id", error);
    for (time_kind kind = TIME_TASK + 1; file && kind < TIME_COUNT; kind++) {
        g_autofree char *name = g_strconcat(time_name(kind), "(us)", NULL);
        int column = table_column(file, name), cores = 0;
        column = column < 0 && kind == TIME_AIC_MAC ? table_column(file, "aic_cube_time(us)") : column;
        double mean_us = 0;
        for (guint i = 0; i < file->rows->len; i++) {
            const table_row *row = &g_array_index(file->rows, table_row, i);
            const char *text = table_cell(row, column);
            double us = 0;
            if (*text && (!table_number(file, text, &us) || us < 0)) {
                return fail(error, "%s:%d: %s: expected a time or NA, got \"%s\"", path, row->line,
                            file->header.cells[column], text);
            }
            mean_us += *text ? (us - mean_us) / ++cores : 0;
        }
        if (cores > 0) {
            g_array_append_val(found->us[kind], mean_us);
        }
    }
    return file != NULL;
}

static bool read_launches(const char *folder, int depth, launches *found, char **error)
{
    g_autofree char *basic_info = find_file(folder, BASIC_INFO);
    if (basic_info) {
        g_autofree char *pipes = find_file(folder, "PipeUtilization");
        return read_basic_info(basic_info, found, error) && (!pipes || read_pipes(pipes, found, error));
    }
    g_autoptr(GDir) listing = depth < MAX_FOLDER_DEPTH ? g_dir_open(folder, 0, NULL) : NULL;
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (!read_launches(path, depth + 1, found, error)) {
            return false;
        }
    }
    return true;
}

static int compare_doubles(const void *a, const void *b)
{
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

static double median(GArray *values)
{
    g_array_sort(values, compare_doubles);
    const double *sorted = (const double *)values->data;
    return values->len == 0 ? 0 : (sorted[(values->len - 1) / 2] + sorted[values->len / 2]) / 2;
}

bool profiler_read(const char *folder, time_set *measured, double *clock_mhz, char **error)
{
    launches found = {0};
    for (time_kind kind = 0; kind < TIME_COUNT; kind++) {
        found.us[kind] = g_array_new(false, false, sizeof(double));
    }
    bool is_read = read_launches(folder, 0, &found, error) &&
                   (found.us[TIME_TASK]->len > 0 || fail(error, "found no " BASIC_INFO ".csv in %s", folder));
    for (time_kind kind = 0; kind < TIME_COUNT; kind++) {
        measured->us[kind] = median(found.us[kind]);
        g_array_unref(found.us[kind]);
    }
    *clock_mhz = found.clock_mhz;
    g_free(found.op_name);
    return is_read;
}
