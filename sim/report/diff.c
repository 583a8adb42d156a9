#include "aicsim/diff.h"

#include "sim/base/c_locale.h"
#include "sim/base/error.h"
#include "sim/base/folder.h"
#include "sim/report/counters.h"
#include "sim/report/diff.h"
#include "sim/report/json.h"

#include <math.h>
#include <string.h>

const char *const diff_sides[2] = {"a", "b"};

static cJSON *read_report(const char *run, char **error)
{
    g_autofree char *path =
        g_file_test(run, G_FILE_TEST_IS_DIR) ? g_build_filename(run, "report.json", NULL) : g_strdup(run);
    g_autoptr(cJSON) report = folder_check_whole(run, error) ? json_read_file(path, REPORT_FORMAT, error) : NULL;
    if (report && !(cJSON_IsString(json_member(report, "status")) && cJSON_IsArray(json_member(report, "findings")))) {
        fail(error, "%s: not the result of a run; `aicsim run --out DIR` writes one", path);
        return NULL;
    }
    return g_steal_pointer(&report);
}

// `path` is keys with dots between them.
static const cJSON *descend(const cJSON *item, const char *path)
{
    g_auto(GStrv) keys = g_strsplit(path, ".", -1);
    for (char **key = keys; *key; key++) {
        item = cJSON_IsObject(item) ? json_member(item, *key) : NULL;
    }
    return item;
}

static cJSON *row_of(cJSON *section, const char *name)
{
    cJSON *row = json_member(section, name);
    return row ? row : cJSON_AddObjectToObject(section, name);
}

void diff_put_value(cJSON *section, const char *name, int side, const cJSON *value)
{
    if (value) {
        json_set(row_of(section, name), diff_sides[side], cJSON_Duplicate(value, true));
    }
}

static void add_to_value(cJSON *row, int side, double added)
{
    double before = json_number_in(row, diff_sides[side]);
    json_set(row, diff_sides[side], cJSON_CreateNumber((isnan(before) ? 0 : before) + added));
}

// A row for each member of the object at `path`, holding that member's `field` ("" for the member itself).
static cJSON *add_section(cJSON *diff, const char *name, cJSON *const reports[2], const char *path, const char *field)
{
    cJSON *section = cJSON_AddObjectToObject(diff, name);
    for (int side = 0; side < 2; side++) {
        const cJSON *object = descend(reports[side], path);
        for (const cJSON *member = cJSON_IsObject(object) ? object->child : NULL; member; member = member->next) {
            diff_put_value(section, member->string, side, descend(member, field));
        }
    }
    return section;
}

// A row for each path, named by its last key.
static cJSON *add_picked(cJSON *diff, const char *name, cJSON *const reports[2], const char *const *paths)
{
    cJSON *section = cJSON_AddObjectToObject(diff, name);
    for (; *paths; paths++) {
        const char *dot = strrchr(*paths, '.');
        for (int side = 0; side < 2; side++) {
            diff_put_value(section, dot ? dot + 1 : *paths, side, descend(reports[side], *paths));
        }
    }
    return section;
}

void diff_drop_unchanged(cJSON *section)
{
    for (cJSON *row = section->child, *next = NULL; row; row = next) {
        next = row->next;
        if (cJSON_Compare(json_member(row, "a"), json_member(row, "b"), true)) {
            cJSON_Delete(cJSON_DetachItemViaPointer(section, row));
        }
    }
}

// A report of an earlier release lacks the later counters, so their rows have one side.
static void add_counts(cJSON *diff, cJSON *const reports[2])
{
    cJSON *section =
        add_picked(diff, "counts", reports, (const char *const[]){"instructions", "explain.l2_hit_rate", NULL});
    for (const counter *counted = core_counters.begin; counted < core_counters.end; counted++) {
        for (int side = 0; side < 2 && counted->listing == COUNTER_COUNT; side++) {
            diff_put_value(section, counted->key, side, descend(descend(reports[side], "explain"), counted->key));
        }
    }
}

static void add_findings(cJSON *diff, cJSON *const reports[2])
{
    cJSON *section = cJSON_AddObjectToObject(diff, "findings");
    for (int side = 0; side < 2; side++) {
        for (const cJSON *found = json_first(json_member(reports[side], "findings")); found; found = found->next) {
            cJSON *row = row_of(section, json_text_in(found, "kind"));
            add_to_value(row, side, 1);
            add_to_value(row, !side, 0);
        }
    }
}

static double larger_value(const cJSON *row)
{
    return fmax(json_number_in(row, "a"), json_number_in(row, "b"));
}

static int costliest_first(const void *first, const void *second)
{
    double a = larger_value(*(cJSON *const *)first);
    double b = larger_value(*(cJSON *const *)second);
    return (a < b) - (a > b);
}

// Lines are matched by their text, since an edit between the runs moves their numbers.
static void add_lines(cJSON *diff, cJSON *const reports[2])
{
    g_autoptr(GHashTable) by_text = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    for (int side = 0; side < 2; side++) {
        const cJSON *lines = descend(reports[side], "explain.critical_path.by_line");
        for (const cJSON *line = json_first(lines); line; line = line->next) {
            const char *source = json_text_in(line, *json_text_in(line, "source") ? "source" : "call");
            cJSON *row = g_hash_table_lookup(by_text, source);
            if (!row) {
                row = cJSON_CreateObject();
                cJSON_AddStringToObject(row, "source", source);
                g_hash_table_insert(by_text, (char *)source, row);
                g_ptr_array_add(rows, row);
            }
            const char *place_key = side == 0 ? "a_at" : "b_at";
            if (!json_member(row, place_key) && json_member(line, "line")) {
                source_frame frame = {.file = json_text_in(line, "file"), .line = json_member(line, "line")->valueint};
                cJSON_AddStringToObject(row, place_key, place_label(&frame).text);
            }
            add_to_value(row, side, json_number_in(line, "us"));
        }
    }
    g_ptr_array_sort(rows, costliest_first);
    cJSON *list = cJSON_AddArrayToObject(diff, "lines_us");
    for (guint i = 0; i < rows->len; i++) {
        cJSON_AddItemToArray(list, rows->pdata[i]);
    }
}

static void add_outcome(cJSON *diff, cJSON *const reports[2], const char *const runs[2])
{
    double task_us[2];
    double model_error = 0;
    for (int side = 0; side < 2; side++) {
        cJSON *run = cJSON_AddObjectToObject(diff, diff_sides[side]);
        cJSON_AddStringToObject(run, "path", runs[side]);
        cJSON_AddStringToObject(run, "status", json_text_in(reports[side], "status"));
        cJSON_AddStringToObject(run, "verdict", json_text_in(descend(reports[side], "explain"), "verdict"));
        task_us[side] = json_number_in(reports[side], "task_us");
        model_error = fmax(model_error, cJSON_GetNumberValue(descend(reports[side], "model_error.mean")));
    }
    if (task_us[0] > 0 && task_us[1] > 0) {
        cJSON_AddNumberToObject(diff, "speedup", task_us[0] / task_us[1]);
        cJSON_AddBoolToObject(diff, "tie", fabs(task_us[0] - task_us[1]) <= model_error * fmin(task_us[0], task_us[1]));
    }
}

static void compare_reports(cJSON *diff, cJSON *const reports[2])
{
    static const char *const conditions[] = {"name", "chip", "clock_mhz", "l2", "blocks", NULL};
    static const char *const times[] = {"task_us", "core_us", "aiv_core_us", "explain.critical_path.launch_us", NULL};
    diff_drop_unchanged(add_picked(diff, "conditions", reports, conditions));
    diff_drop_unchanged(add_section(diff, "params", reports, "params", ""));
    add_findings(diff, reports);
    add_picked(diff, "time", reports, times);
    add_section(diff, "pipes_us", reports, "pipes_us", "");
    add_section(diff, "critical_path_us", reports, "explain.critical_path.by_pipe", "");
    add_section(diff, "traffic_bytes", reports, "explain.traffic", "bytes");
    add_section(diff, "buffer_bytes", reports, "buffers", "used_bytes");
    add_counts(diff, reports);
    add_lines(diff, reports);
}

// Only what a profile can have.
static void compare_with_profile(cJSON *diff, cJSON *const reports[2])
{
    diff_drop_unchanged(add_picked(diff, "conditions", reports, (const char *const[]){"clock_mhz", "blocks", NULL}));
    add_picked(diff, "time", reports, (const char *const[]){"task_us", NULL});
    add_section(diff, "pipes_us", reports, "pipes_us", "");
}

// A profile is read in the light of the run beside it, so runs come first.
static bool read_sides(const char *const paths[2], const char *op_name, cJSON *reports[2], char **error)
{
    for (int side = 0; side < 2; side++) {
        if (!diff_is_profile(paths[side])) {
            reports[side] = read_report(paths[side], error);
            if (!reports[side]) {
                return false;
            }
        }
    }
    for (int side = 0; side < 2; side++) {
        if (!reports[side]) {
            reports[side] = diff_read_profile(paths[side], op_name, reports[!side], error);
            if (!reports[side]) {
                return false;
            }
        }
    }
    return true;
}

cJSON *diff_create(const char *const paths[2], const char *op_name, char **error)
{
    bool has_sweep = diff_is_sweep(paths[0]) || diff_is_sweep(paths[1]);
    bool has_profile = !has_sweep && (diff_is_profile(paths[0]) || diff_is_profile(paths[1]));
    if (op_name && !has_profile) {
        fail(error, "--op-name picks a kernel from a profile, and there is none");
        return NULL;
    }
    if (has_sweep) {
        return diff_sweeps(paths, error);
    }
    cJSON *reports[2] = {0};
    cJSON *diff = NULL;
    if (read_sides(paths, op_name, reports, error)) {
        diff = cJSON_CreateObject();
        cJSON_AddNumberToObject(diff, "format", DIFF_FORMAT);
        add_outcome(diff, reports, paths);
        if (has_profile) {
            compare_with_profile(diff, reports);
        } else {
            compare_reports(diff, reports);
        }
    }
    cJSON_Delete(reports[0]);
    cJSON_Delete(reports[1]);
    return diff;
}

char *aicsim_diff_kernel_json(const char *run_a, const char *run_b, const char *op_name, char **error)
{
    USE_C_LOCALE;
    g_autoptr(cJSON) diff = diff_create((const char *const[]){run_a, run_b}, op_name, error);
    return diff ? json_valid_text(diff) : NULL;
}

char *aicsim_diff_json(const char *run_a, const char *run_b, char **error)
{
    return aicsim_diff_kernel_json(run_a, run_b, NULL, error);
}
