// Two sweeps, point by point.
#include "aicsim/sweep.h"
#include "sim/base/error.h"
#include "sim/base/names.h"
#include "sim/report/diff.h"

#include <math.h>

static char *folder_of(const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    bool is_file_of_sweep = g_str_equal(name, "sweep.json") || g_str_equal(name, AICSIM_SWEEP_FILE);
    return is_file_of_sweep ? g_path_get_dirname(path) : g_strdup(path);
}

// A folder that holds a run as well stands for the run.
bool diff_is_sweep(const char *path)
{
    g_autofree char *folder = folder_of(path);
    g_autofree char *rows = g_build_filename(folder, AICSIM_SWEEP_FILE, NULL);
    g_autofree char *report = g_build_filename(path, "report.json", NULL);
    return g_file_test(rows, G_FILE_TEST_EXISTS) && !g_file_test(report, G_FILE_TEST_EXISTS);
}

static cJSON *read_sweep(const char *path, char **error)
{
    if (!diff_is_sweep(path)) {
        fail(error, "a sweep can be compared only with a sweep, and %s is not one", path);
        return NULL;
    }
    g_autofree char *folder = folder_of(path);
    aicsim_sweep *sweep = aicsim_sweep_open(folder, error);
    if (!sweep) {
        return NULL;
    }
    g_autofree char *text = aicsim_sweep_json(sweep);
    aicsim_sweep_destroy(sweep);
    return json_parse(text, error);
}

// The parameters that either varies, in the order of their names.
static GStrv list_axes(cJSON *const sweeps[2])
{
    GPtrArray *names = g_ptr_array_new();
    for (int side = 0; side < 2; side++) {
        for (const cJSON *axis = json_first(json_member(sweeps[side], "space")); axis; axis = axis->next) {
            if (!g_ptr_array_find_with_equal_func(names, axis->string, g_str_equal, NULL)) {
                g_ptr_array_add(names, g_strdup(axis->string));
            }
        }
    }
    return names_sorted(names);
}

// "TILE=256 cores=8"
static char *point_of(const cJSON *row, GStrv axes)
{
    GString *text = g_string_new(NULL);
    for (char **axis = axes; *axis; axis++) {
        const cJSON *value = json_member(json_member(row, "params"), *axis);
        g_autofree char *printed = value ? json_valid_line(value) : g_strdup("null");
        g_string_append_printf(text, "%s%s=%s", text->len > 0 ? " " : "", *axis,
                               value && cJSON_IsString(value) ? value->valuestring : printed);
    }
    return g_string_free(text, false);
}

static void add_side(cJSON *diff, int side, const cJSON *sweep, const char *path, GStrv axes)
{
    cJSON *object = cJSON_AddObjectToObject(diff, diff_sides[side]);
    cJSON_AddStringToObject(object, "path", path);
    cJSON_AddBoolToObject(object, "finished", cJSON_IsTrue(json_member(sweep, "finished")));
    cJSON_AddNumberToObject(object, "rows", cJSON_GetArraySize(json_member(sweep, "rows")));
    const cJSON *best = json_first(json_member(sweep, "rows"));
    if (json_member(sweep, "several_problems")) {
        cJSON_AddTrueToObject(object, "several_problems");
    } else if (best && json_member(best, "task_us")) {
        g_autofree char *point = point_of(best, axes);
        cJSON_AddStringToObject(object, "best", point);
        cJSON_AddNumberToObject(object, "best_us", json_number_in(best, "task_us"));
    }
}

static void add_settings(cJSON *diff, cJSON *const sweeps[2], GStrv axes)
{
    cJSON *conditions = cJSON_AddObjectToObject(diff, "conditions");
    cJSON *params = cJSON_AddObjectToObject(diff, "params");
    for (int side = 0; side < 2; side++) {
        diff_put_value(conditions, "name", side, json_member(sweeps[side], "name"));
        diff_put_value(conditions, "chip", side, json_member(sweeps[side], "chip"));
        const cJSON *row = json_first(json_member(sweeps[side], "rows"));
        for (const cJSON *param = row ? json_first(json_member(row, "params")) : NULL; param; param = param->next) {
            if (!g_strv_contains((const char *const *)axes, param->string)) {
                diff_put_value(params, param->string, side, param);
            }
        }
    }
    diff_drop_unchanged(conditions);
    diff_drop_unchanged(params);
}

// A point's value is its time, or else its status.
static cJSON *pair_of(const char *point, const cJSON *const rows[2])
{
    cJSON *pair = cJSON_CreateObject();
    cJSON_AddStringToObject(pair, "point", point);
    for (int side = 0; side < 2; side++) {
        const cJSON *time = json_member(rows[side], "task_us");
        const cJSON *value = time ? time : json_member(rows[side], "status");
        cJSON_AddItemToObject(pair, diff_sides[side], cJSON_Duplicate(value, true));
    }
    return pair;
}

// A point that only one side can use has changed the most.
static double size_of_change(const cJSON *pair)
{
    if (cJSON_Compare(json_member(pair, "a"), json_member(pair, "b"), true)) {
        return 0;
    }
    double change = fabs(log(json_number_in(pair, "b") / json_number_in(pair, "a")));
    return isnan(change) ? INFINITY : change;
}

static int most_changed_first(const void *first, const void *second)
{
    double a = size_of_change(*(cJSON *const *)first);
    double b = size_of_change(*(cJSON *const *)second);
    return (a < b) - (a > b);
}

static void add_points(cJSON *diff, cJSON *const sweeps[2], GStrv axes)
{
    g_autoptr(GHashTable) rows_of_b = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (cJSON *row = json_first(json_member(sweeps[1], "rows")); row; row = row->next) {
        g_hash_table_insert(rows_of_b, point_of(row, axes), row);
    }
    g_autoptr(GPtrArray) pairs = g_ptr_array_new();
    for (const cJSON *row = json_first(json_member(sweeps[0], "rows")); row; row = row->next) {
        g_autofree char *point = point_of(row, axes);
        const cJSON *other = g_hash_table_lookup(rows_of_b, point);
        if (other) {
            g_ptr_array_add(pairs, pair_of(point, (const cJSON *const[]){row, other}));
        }
    }
    g_ptr_array_sort(pairs, most_changed_first);
    cJSON *points = cJSON_AddArrayToObject(diff, "points");
    for (guint i = 0; i < pairs->len; i++) {
        cJSON_AddItemToArray(points, pairs->pdata[i]);
    }
}

// The geometric mean over the points that both can use.
static void add_speedup(cJSON *diff, cJSON *const sweeps[2])
{
    double log_sum = 0;
    int count = 0;
    for (const cJSON *pair = json_first(json_member(diff, "points")); pair; pair = pair->next) {
        double speedup = json_number_in(pair, "a") / json_number_in(pair, "b");
        if (!isnan(speedup)) {
            log_sum += log(speedup);
            count++;
        }
    }
    if (count > 0) {
        double tie_share = fmax(json_number_in(sweeps[0], "tie_share"), json_number_in(sweeps[1], "tie_share"));
        cJSON_AddNumberToObject(diff, "speedup", exp(log_sum / count));
        cJSON_AddBoolToObject(diff, "tie", exp(fabs(log_sum / count)) - 1 <= tie_share);
    }
}

cJSON *diff_sweeps(const char *const paths[2], char **error)
{
    g_autoptr(cJSON) a = read_sweep(paths[0], error);
    g_autoptr(cJSON) b = a ? read_sweep(paths[1], error) : NULL;
    if (!b) {
        return NULL;
    }
    cJSON *const sweeps[2] = {a, b};
    g_auto(GStrv) axes = list_axes(sweeps);
    cJSON *diff = cJSON_CreateObject();
    cJSON_AddNumberToObject(diff, "format", DIFF_FORMAT);
    for (int side = 0; side < 2; side++) {
        add_side(diff, side, sweeps[side], paths[side], axes);
    }
    add_settings(diff, sweeps, axes);
    add_points(diff, sweeps, axes);
    add_speedup(diff, sweeps);
    return diff;
}
