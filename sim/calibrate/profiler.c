#include "sim/calibrate/profiler.h"

#include "sim/base/error.h"
#include "sim/base/folder.h"
#include "sim/base/table.h"

#include <string.h>

#define BASIC_INFO "OpBasicInfo"
#define PIPES "PipeUtilization"
#define SUMMARY "op_summary"
#define TASK_COLUMN "Task Duration(us)"

enum { MAX_FOLDER_DEPTH = 3 };

typedef struct {
    const char *wanted_name; // or NULL
    GArray *us[TIME_COUNT];  // of double, one for each launch
    int count;
    char *op_name, *input_shapes;
    profile *read;
} launches;

// The names may gain a time stamp.
static bool is_named(const char *name, const char *stem)
{
    return g_str_has_prefix(name, stem) && g_str_has_suffix(name, ".csv");
}

// NULL if the folder has no such file.
static char *find_file(const char *folder, const char *stem)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        if (is_named(name, stem)) {
            return g_build_filename(folder, name, NULL);
        }
    }
    return NULL;
}

static const char *cell_in(const table *file, const table_row *row, const char *column, const char *other_name)
{
    int position = table_column(file, column);
    return table_cell(row, position < 0 && other_name ? table_column(file, other_name) : position);
}

// 0 if it is absent.
static uint32_t count_in(const table *file, const char *text)
{
    double count = 0;
    return table_number(file, text, &count) && count > 0 && count < UINT32_MAX ? (uint32_t)count : 0;
}

// A mixed launch that has no blocks of the second kind is a plain one that synchronises its cores.
static launch_shape shape_in(const table *file, const table_row *row)
{
    g_autofree char *type = g_ascii_strdown(cell_in(file, row, "Task Type", "Op Type"), -1);
    uint32_t blocks = count_in(file, cell_in(file, row, "Block Dim", "Block Num"));
    const char *second_blocks = cell_in(file, row, "Mix Block Dim", "Mix Block Num");
    if (g_str_equal(type, "vector") || g_str_equal(type, "ai_vector_core")) {
        return (launch_shape){blocks, KERNEL_VECTOR};
    }
    if (g_str_equal(type, "cube") || g_str_equal(type, "ai_core")) {
        return (launch_shape){blocks, KERNEL_CUBE};
    }
    bool counts_vector_cores = g_str_equal(type, "mix_aiv");
    if (g_str_has_prefix(type, "mix_") && g_str_equal(second_blocks, "0")) {
        return (launch_shape){blocks, counts_vector_cores ? KERNEL_VECTOR : KERNEL_CUBE};
    }
    if (counts_vector_cores) {
        return (launch_shape){count_in(file, second_blocks), KERNEL_MIXED};
    }
    return (launch_shape){blocks, g_str_has_prefix(type, "mix") ? KERNEL_MIXED : KERNEL_UNKNOWN};
}

// A median over different launches would mean nothing.
static bool count_launch(launches *found, const char *name, const char *input_shapes, launch_shape shape, char **error)
{
    launch_shape *first = &found->read->shape;
    if (found->count++ == 0) {
        found->op_name = g_strdup(name);
        found->input_shapes = g_strdup(input_shapes);
        *first = shape;
    }
    if (!g_str_equal(name, found->op_name)) {
        return fail(error, "it holds the kernels %s and %s; pick one with --op-name", found->op_name, name);
    }
    if (shape.blocks != first->blocks || shape.kind != first->kind || !g_str_equal(input_shapes, found->input_shapes)) {
        return fail(error, "its launches differ in their blocks or input shapes; keep those of one case");
    }
    return true;
}

// `*us` is negative if the row has no such time.
static bool read_pipe_time(const table *file, const char *path, const table_row *row, time_kind kind, double *us,
                           char **error)
{
    g_autofree char *column = g_strconcat(time_name(kind), "(us)", NULL);
    const char *text = cell_in(file, row, column, kind == TIME_AIC_MAC ? "aic_cube_time(us)" : NULL);
    *us = -1;
    return !*text || (table_number(file, text, us) && *us >= 0) ||
           fail(error, "%s:%d: %s: expected a time or NA, got \"%s\"", path, row->line, column, text);
}

static bool read_task(const table *file, const char *path, const table_row *row, launches *found, char **error)
{
    const char *text = row->cells[table_column(file, TASK_COLUMN)];
    double us = 0;
    if (!table_number(file, text, &us) || us <= 0) {
        return fail(error, "%s:%d: " TASK_COLUMN ": expected a number above 0, got \"%s\"", path, row->line, text);
    }
    g_array_append_val(found->us[TIME_TASK], us);
    for (time_kind kind = TIME_TASK + 1; kind < TIME_COUNT; kind++) {
        if (!read_pipe_time(file, path, row, kind, &us, error)) {
            return false;
        }
        if (us >= 0) {
            g_array_append_val(found->us[kind], us);
        }
    }
    double clock_mhz = 0;
    if (table_number(file, cell_in(file, row, "Current Freq", NULL), &clock_mhz) && clock_mhz > 0) {
        found->read->clock_mhz = clock_mhz;
    }
    return count_launch(found, cell_in(file, row, "Op Name", NULL), cell_in(file, row, "Input Shapes", NULL),
                        shape_in(file, row), error);
}

// OpBasicInfo and op_summary have a row for each launch. The second also has pipe times, and tasks of other processors.
static bool read_tasks(const char *path, launches *found, char **error)
{
    g_autoptr(table) file = table_read(path, TASK_COLUMN, error);
    if (!file) {
        return false;
    }
    if (file->rows->len == 0) {
        return fail(error, "%s:%d: no launch follows the header", path, file->header.line);
    }
    for (guint i = 0; i < file->rows->len; i++) {
        const table_row *row = &g_array_index(file->rows, table_row, i);
        bool is_kernel = !*cell_in(file, row, "Task Type", NULL) || shape_in(file, row).kind != KERNEL_UNKNOWN;
        bool is_wanted =
            !found->wanted_name || g_pattern_match_simple(found->wanted_name, cell_in(file, row, "Op Name", NULL));
        if (is_kernel && is_wanted && !read_task(file, path, row, found, error)) {
            return false;
        }
    }
    return true;
}

static bool is_of_cube(time_kind kind)
{
    return kind < TIME_AIV_VEC;
}

static bool read_pipe(const table *file, const char *path, time_kind kind, launches *found, char **error)
{
    uint32_t row_count = 0;
    double mean_us = 0;
    for (guint i = 0; i < file->rows->len; i++) {
        const table_row *row = &g_array_index(file->rows, table_row, i);
        const char *other_core = is_of_cube(kind) ? "vector" : "cube";
        double us = 0;
        if (!read_pipe_time(file, path, row, kind, &us, error)) {
            return false;
        }
        if (us >= 0 && !g_str_has_prefix(cell_in(file, row, "sub_block_id", NULL), other_core)) {
            mean_us += (us - mean_us) / ++row_count;
        }
    }
    if (row_count > 0) {
        g_array_append_val(found->us[kind], mean_us);
        uint32_t *most = is_of_cube(kind) ? &found->read->cube_rows : &found->read->vector_rows;
        *most = MAX(*most, row_count);
    }
    return true;
}

static launch_shape shape_of_rows(const profile *read)
{
    if (read->cube_rows == 0) {
        return (launch_shape){read->vector_rows, KERNEL_VECTOR};
    }
    return (launch_shape){read->cube_rows, read->vector_rows > 0 ? KERNEL_MIXED : KERNEL_CUBE};
}

static bool read_pipes(const char *path, launches *found, char **error)
{
    g_autoptr(table) file = table_read(path, "block_id", error);
    if (!file) {
        return false;
    }
    found->read->cube_rows = found->read->vector_rows = 0;
    for (time_kind kind = TIME_TASK + 1; kind < TIME_COUNT; kind++) {
        if (!read_pipe(file, path, kind, found, error)) {
            return false;
        }
    }
    return true;
}

// With no OpBasicInfo beside it, only its rows tell what was launched.
static bool read_pipes_alone(const char *path, launches *found, char **error)
{
    return read_pipes(path, found, error) && count_launch(found, "", "", shape_of_rows(found->read), error);
}

static bool read_folder(const char *folder, int depth, launches *found, char **error)
{
    if (!folder_check_whole(folder, error)) {
        return false;
    }
    g_autofree char *basic_info = find_file(folder, BASIC_INFO);
    g_autofree char *pipes = find_file(folder, PIPES);
    if (basic_info) {
        int earlier_count = found->count;
        return read_tasks(basic_info, found, error) &&
               (!pipes || found->count == earlier_count || read_pipes(pipes, found, error));
    }
    if (pipes) {
        return read_pipes_alone(pipes, found, error);
    }
    g_autoptr(GDir) listing = depth <= MAX_FOLDER_DEPTH ? g_dir_open(folder, 0, NULL) : NULL;
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        bool is_read =
            is_named(name, SUMMARY) ? read_tasks(path, found, error) : read_folder(path, depth + 1, found, error);
        if (!is_read) {
            return false;
        }
    }
    return true;
}

static bool has_column(const char *path, const char *column)
{
    g_autoptr(table) file = table_read(path, column, NULL);
    return file != NULL;
}

// By its columns, since people rename files.
bool profiler_wrote(const char *file)
{
    return g_file_test(file, G_FILE_TEST_IS_REGULAR) && !has_column(file, "case") &&
           (has_column(file, "block_id") || has_column(file, TASK_COLUMN));
}

static bool read_path(const char *path, launches *found, char **error)
{
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        return read_folder(path, 0, found, error);
    }
    return folder_check_whole(path, error) &&
           (has_column(path, "block_id") ? read_pipes_alone(path, found, error) : read_tasks(path, found, error));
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

bool profiler_read(const char *path, const char *op_name, profile *read, char **error)
{
    *read = (profile){0};
    launches found = {.wanted_name = op_name, .read = read};
    for (time_kind kind = 0; kind < TIME_COUNT; kind++) {
        found.us[kind] = g_array_new(false, false, sizeof(double));
    }
    bool is_read = read_path(path, &found, error);
    for (time_kind kind = 0; kind < TIME_COUNT; kind++) {
        read->times.us[kind] = median(found.us[kind]);
        g_array_unref(found.us[kind]);
    }
    g_free(found.op_name);
    g_free(found.input_shapes);
    if (is_read && found.count == 0) {
        return op_name
                   ? fail(error, "found no launch of %s in %s", op_name, path)
                   : fail(error, "found no " BASIC_INFO ", " PIPES " or " SUMMARY " file with a launch in %s", path);
    }
    return is_read;
}

time_set profile_core_times(const profile *read, uint32_t cube_cores, uint32_t vector_cores)
{
    time_set times = read->times;
    for (time_kind kind = TIME_TASK + 1; kind < TIME_COUNT; kind++) {
        uint32_t rows = is_of_cube(kind) ? read->cube_rows : read->vector_rows;
        uint32_t cores = is_of_cube(kind) ? cube_cores : vector_cores;
        times.us[kind] *= MAX(1.0, (double)rows / cores);
    }
    return times;
}
