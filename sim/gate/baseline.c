#include "sim/gate/baseline.h"

#include "aicsim/platform.h"
#include "sim/base/c_locale.h"
#include "sim/base/error.h"
#include "sim/report/names.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <sys/file.h>
#include <unistd.h>

enum { BASELINE_FORMAT = 1, MODEL_DIGITS = 12 };

// Times are stored to this, which is far below a cycle.
static const double TIME_STEPS_PER_US = 1e6;

static bool is_entry(const cJSON *entry)
{
    return cJSON_IsObject(entry) && *json_text_in(entry, "name") && *json_text_in(entry, "chip") &&
           json_number_in(entry, "task_us") > 0;
}

cJSON *baseline_read(const aicsim_baseline *baseline, char **error)
{
    const char *path = baseline->path;
    if (!(baseline->max_slowdown >= 0)) {
        fail(error, "the slowdown that is allowed cannot be below 0");
        return NULL;
    }
    if (baseline->updates && !g_file_test(path, G_FILE_TEST_EXISTS)) {
        cJSON *empty = cJSON_CreateObject();
        cJSON_AddNumberToObject(empty, "format", BASELINE_FORMAT);
        cJSON_AddArrayToObject(empty, "times");
        return empty;
    }
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        fail(error, "there is no baseline %s: update the baseline to write it", path);
        return NULL;
    }
    g_autoptr(cJSON) root = json_read_file(path, BASELINE_FORMAT, error);
    if (!root) {
        return NULL;
    }
    if (!cJSON_IsArray(json_member(root, "times"))) {
        fail(error, "%s: not a baseline, which has a list under \"times\"", path);
        return NULL;
    }
    for (const cJSON *entry = json_first(json_member(root, "times")); entry; entry = entry->next) {
        if (!is_entry(entry)) {
            fail(error, "%s: each entry of \"times\" needs a \"name\", a \"chip\" and a \"task_us\" above 0", path);
            return NULL;
        }
    }
    return g_steal_pointer(&root);
}

char *baseline_name_of(const aicsim_baseline *baseline, const char *case_name)
{
    g_autofree char *inside = g_build_filename(case_name, "case.json", NULL);
    const char *opened = g_file_test(inside, G_FILE_TEST_EXISTS) ? inside : case_name;
    g_autofree char *file = realpath(opened, NULL);
    g_autofree char *written_folder = g_path_get_dirname(baseline->path);
    g_autofree char *folder = realpath(written_folder, NULL);
    if (!file || !folder) {
        return g_strdup(case_name); // a bundled case
    }
    g_auto(GStrv) from = g_strsplit(g_str_equal(folder, "/") ? "" : folder + 1, "/", -1);
    g_auto(GStrv) to = g_strsplit(file + 1, "/", -1);
    size_t shared = 0;
    while (from[shared] && to[shared] && g_str_equal(from[shared], to[shared])) {
        shared++;
    }
    GString *name = g_string_new(NULL);
    for (char **left = from + shared; *left; left++) {
        g_string_append(name, "../");
    }
    g_autofree char *rest = g_strjoinv("/", to + shared);
    return g_string_free(g_string_append(name, *rest ? rest : "."), false);
}

// The release, and a checksum of the chip's figures without the notes on where they come from.
static char *model_of(const aicsim_platform *platform)
{
    g_autofree char *text = aicsim_platform_json(platform);
    g_autoptr(cJSON) profile = json_parse(text, NULL);
    g_autoptr(GString) figures = g_string_new(NULL);
    for (const char *const *part = (const char *const[]){"platform", "timing", NULL}; *part; part++) {
        for (const cJSON *figure = json_first(json_member(profile, *part)); figure; figure = figure->next) {
            g_autofree char *value = json_valid_line(cJSON_IsObject(figure) ? json_member(figure, "value") : figure);
            g_string_append_printf(figures, "%s=%s\n", figure->string, value);
        }
    }
    g_autofree char *sum = g_compute_checksum_for_string(G_CHECKSUM_SHA1, figures->str, -1);
    return g_strdup_printf("%s-%.*s", AICSIM_VERSION, MODEL_DIGITS, sum);
}

// "1800 MHz, cold L2, y fp32[1000]"
static char *conditions_of(const cJSON *report)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%g MHz, %s L2", json_number_in(report, "clock_mhz"), json_text_in(report, "l2"));
    for (const cJSON *output = json_first(json_member(report, "outputs")); output; output = output->next) {
        g_autofree char *shape = json_valid_line(json_member(output, "shape"));
        g_string_append_printf(text, ", %s %s%s", json_text_in(output, "name"), json_text_in(output, "dtype"), shape);
    }
    return g_string_free(text, false);
}

static cJSON *entry_of(const char *name, const aicsim_platform *platform, const aicsim_report *report)
{
    g_autoptr(cJSON) json = json_parse(aicsim_report_json(report), NULL);
    g_autofree char *valid_name = g_utf8_make_valid(name, -1);
    g_autofree char *conditions = conditions_of(json);
    g_autofree char *model = model_of(platform);
    cJSON *entry = cJSON_CreateObject();
    cJSON_AddStringToObject(entry, "name", valid_name);
    cJSON_AddStringToObject(entry, "chip", json_text_in(json, "chip"));
    cJSON_AddNumberToObject(entry, "task_us",
                            round(aicsim_report_task_us(report) * TIME_STEPS_PER_US) / TIME_STEPS_PER_US);
    cJSON_AddStringToObject(entry, "conditions", conditions);
    cJSON_AddStringToObject(entry, "model", model);
    return entry;
}

static int compare_text(const cJSON *first, const cJSON *second, const char *key)
{
    return strcmp(json_text_in(first, key), json_text_in(second, key));
}

static int compare_entries(const cJSON *first, const cJSON *second)
{
    int by_name = compare_text(first, second, "name");
    return by_name != 0 ? by_name : compare_text(first, second, "chip");
}

static cJSON *find_entry(const cJSON *root, const cJSON *wanted)
{
    cJSON *entry = json_first(json_member(root, "times"));
    while (entry && compare_entries(entry, wanted) != 0) {
        entry = entry->next;
    }
    return entry;
}

// In the order of names, so that the file does not depend on which case ended first.
static void put_entry(cJSON *root, const cJSON *entry)
{
    cJSON *times = json_member(root, "times");
    cJSON_Delete(cJSON_DetachItemViaPointer(times, find_entry(root, entry)));
    cJSON *merged = cJSON_CreateArray();
    while (times->child && compare_entries(times->child, entry) < 0) {
        cJSON_AddItemToArray(merged, cJSON_DetachItemViaPointer(times, times->child));
    }
    cJSON_AddItemToArray(merged, cJSON_Duplicate(entry, true));
    while (times->child) {
        cJSON_AddItemToArray(merged, cJSON_DetachItemViaPointer(times, times->child));
    }
    json_set(root, "times", merged);
}

static bool write_file(const char *path, const cJSON *root, char **error)
{
    g_autofree char *json = json_valid_text(root);
    g_autofree char *text = g_strconcat(g_strchomp(json), "\n", NULL);
    g_autofree char *target = realpath(path, NULL);
    g_autoptr(GError) cause = NULL;
    return g_file_set_contents(target ? target : path, text, -1, &cause) || fail(error, "%s", cause->message);
}

static double slowdown_of(const cJSON *entry, const cJSON *stored)
{
    return json_number_in(entry, "task_us") / json_number_in(stored, "task_us") - 1;
}

static char *change_text(const cJSON *entry, const cJSON *stored)
{
    return g_strdup_printf("%s, %+.1f%% from %s in the baseline", time_label(json_number_in(entry, "task_us")).text,
                           100 * slowdown_of(entry, stored), time_label(json_number_in(stored, "task_us")).text);
}

static bool record_entry(const aicsim_baseline *baseline, const cJSON *entry, char **message)
{
    g_autoptr(cJSON) root = baseline_read(baseline, message);
    if (!root) {
        return false;
    }
    const cJSON *stored = find_entry(root, entry);
    g_autofree char *time =
        stored ? change_text(entry, stored) : g_strdup(time_label(json_number_in(entry, "task_us")).text);
    put_entry(root, entry);
    if (!write_file(baseline->path, root, message)) {
        return false;
    }
    *message = g_strdup_printf("%s; recorded", time);
    return true;
}

// Tests that run at once may share a baseline. The lock is on its folder, since each writer replaces the file.
static aicsim_outcome update(const aicsim_baseline *baseline, const cJSON *entry, char **message)
{
    g_autofree char *folder = g_path_get_dirname(baseline->path);
    int lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (lock < 0) {
        fail(message, "cannot write %s: %s", baseline->path, g_strerror(errno));
        return AICSIM_UNJUDGED;
    }
    TEMP_FAILURE_RETRY(flock(lock, LOCK_EX));
    bool is_recorded = record_entry(baseline, entry, message);
    flock(lock, LOCK_UN);
    close(lock);
    return is_recorded ? AICSIM_PASSED : AICSIM_UNJUDGED;
}

static aicsim_outcome judge(const aicsim_baseline *baseline, const cJSON *entry, const cJSON *stored, char **message)
{
    if (!stored) {
        fail(message, "%s has no time for %s on %s: update the baseline", baseline->path, json_text_in(entry, "name"),
             json_text_in(entry, "chip"));
        return AICSIM_UNJUDGED;
    }
    if (compare_text(entry, stored, "conditions") != 0) {
        fail(message, "the baseline is for other conditions (%s) than this run (%s): update the baseline",
             json_text_in(stored, "conditions"), json_text_in(entry, "conditions"));
        return AICSIM_UNJUDGED;
    }
    g_autofree char *change = change_text(entry, stored);
    double slowdown = slowdown_of(entry, stored);
    // A new model could hide a slowdown as well as feign one.
    if (compare_text(entry, stored, "model") != 0 && slowdown != 0) {
        fail(message,
             "%s, but that is from another version of the timing model (%s, now %s), so the kernel may not be the "
             "cause: update the baseline with the kernel as it was",
             change, json_text_in(stored, "model"), json_text_in(entry, "model"));
        return AICSIM_UNJUDGED;
    }
    if (slowdown > baseline->max_slowdown) {
        fail(message, "slower: %s, where %g%% is allowed", change, 100 * baseline->max_slowdown);
        return AICSIM_FAILED;
    }
    *message = g_steal_pointer(&change);
    return AICSIM_PASSED;
}

aicsim_outcome aicsim_baseline_check(const aicsim_baseline *baseline, const char *name, const aicsim_platform *platform,
                                     const aicsim_report *report, char **message)
{
    USE_C_LOCALE;
    *message = NULL;
    if (!*name || aicsim_report_status(report) != AICSIM_OK) {
        fail(message, "a baseline takes only a run that has a name and has ended well");
        return AICSIM_UNJUDGED;
    }
    g_autoptr(cJSON) entry = entry_of(name, platform, report);
    if (baseline->updates) {
        return update(baseline, entry, message);
    }
    g_autoptr(cJSON) root = baseline_read(baseline, message);
    return root ? judge(baseline, entry, find_entry(root, entry), message) : AICSIM_UNJUDGED;
}
