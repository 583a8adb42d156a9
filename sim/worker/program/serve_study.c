// `aicsim accuracy` and `aicsim calibrate`: their settings and their files.
#include "sim/base/c_locale.h"
#include "sim/base/error.h"
#include "sim/base/folder.h"
#include "sim/base/path.h"
#include "sim/calibrate/study.h"
#include "sim/worker/program/serve.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

// Each is NULL unless it is asked for.
typedef struct {
    const char *profile, *plot, *out;
} study_files;

static void tell_step(void *unused, const char *activity, int done, int total)
{
    (void)unused;
    g_autoptr(GByteArray) wire = g_byte_array_new();
    wire_put(wire, &(step_count){(size_t)done, (size_t)total}, sizeof(step_count));
    wire_put_text(wire, activity);
    tell_client(MESSAGE_STEP, wire->data, wire->len);
}

// NULL if the key is absent.
static bool get_texts(const cJSON *settings, const char *key, GStrv *texts, char **error)
{
    const cJSON *list = NULL;
    if (!json_get_array(settings, key, &list, error)) {
        return false;
    }
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (const cJSON *item = json_first(list); item; item = item->next) {
        if (!cJSON_IsString(item)) {
            return json_fail_expected(list, "a list of strings", error);
        }
        g_strv_builder_add(builder, item->valuestring);
    }
    *texts = list ? g_strv_builder_end(builder) : NULL;
    return true;
}

static bool read_settings(const cJSON *settings, study_request *study, study_files *files, char **error)
{
    static const char *const keys[] = {"paths", "set",     "only",      "case",    "op_name", "chip",   "l2", "plot",
                                       "out",   "profile", "clock_mhz", "columns", "family",  "colour", NULL};
    if (!cJSON_IsObject(settings)) {
        return fail(error, "the settings of a study are a JSON object");
    }
    measurement_defaults *defaults = &study->defaults;
    const char *l2 = "cold";
    int64_t columns = 0;
    bool sound =
        json_check_keys(settings, keys, error) && get_texts(settings, "paths", &study->paths, error) &&
        get_texts(settings, "set", &defaults->settings, error) && get_texts(settings, "only", &study->only, error) &&
        json_get_string(settings, "case", &defaults->case_name, error) &&
        json_get_string(settings, "op_name", &defaults->op_name, error) &&
        json_get_string(settings, "chip", &defaults->chip, error) && json_get_string(settings, "l2", &l2, error) &&
        json_get_string(settings, "plot", &files->plot, error) &&
        json_get_string(settings, "out", &files->out, error) &&
        json_get_string(settings, "profile", &files->profile, error) &&
        json_get_number(settings, "clock_mhz", 0, &defaults->clock_mhz, error) &&
        json_get_integer(settings, "columns", 0, G_MAXINT, &columns, error) &&
        json_get_bool(settings, "family", &study->writes_family, error) &&
        json_get_bool(settings, "colour", &study->colour, error);
    study->columns = (int)columns;
    study->fits = files->profile != NULL;
    defaults->warm = g_str_equal(l2, "warm");
    return sound &&
           (defaults->warm || g_str_equal(l2, "cold") || fail(error, "--l2 takes cold or warm, not \"%s\"", l2));
}

static bool is_profile(const char *text)
{
    g_autoptr(cJSON) json = json_parse(text, NULL);
    return json_member(json, "timing") != NULL;
}

static bool is_plot(const char *text)
{
    return strstr(text, "<svg") != NULL;
}

// Ahead of the work, so that a long fit does not end in a path that cannot be written. A file that is there is replaced
// only by one of its own kind, so a slip of the hand loses no case or measurement.
static bool may_write(const study_request *study, const char *path, const char *kind,
                      bool (*is_of_kind)(const char *text), char **error)
{
    if (g_file_test(path, G_FILE_TEST_IS_DIR)) {
        return fail(error, "cannot write %s: %s", path, g_strerror(EISDIR));
    }
    g_autofree char *folder = g_path_get_dirname(path);
    if (g_mkdir_with_parents(folder, 0777) != 0 || access(folder, W_OK) != 0) {
        return fail(error, "cannot write %s: %s", path, g_strerror(errno));
    }
    if (study->defaults.chip && path_is_same_file(path, study->defaults.chip)) {
        return fail(error, "%s is read as the chip, and would be replaced; choose another file", path);
    }
    g_autofree char *text = NULL;
    gsize size_bytes = 0;
    if (g_file_get_contents(path, &text, &size_bytes, NULL) && size_bytes > 0 && !is_of_kind(text)) {
        return fail(error, "%s is there already, and is no %s; move it, or choose another file", path, kind);
    }
    return true;
}

static bool write_text(const char *path, const char *text, char **error)
{
    g_autoptr(GError) problem = NULL;
    return !path || g_file_set_contents(path, text, -1, &problem) || fail(error, "%s", problem->message);
}

static bool write_folder(results_folder *folder, const study_outcome *outcome, char **error)
{
    return folder_add_file(folder, "accuracy.svg", outcome->plot_svg, strlen(outcome->plot_svg), error) &&
           folder_add_file(folder, "accuracy.json", outcome->json, strlen(outcome->json), error) &&
           folder_commit(folder, error);
}

static bool study_and_write(const study_request *study, const study_files *files, study_outcome *outcome, char **error)
{
    if ((files->profile && !may_write(study, files->profile, "fitted profile", is_profile, error)) ||
        (files->plot && !may_write(study, files->plot, "plot", is_plot, error))) {
        return false;
    }
    g_autoptr(results_folder) folder = files->out ? folder_open_if_free(files->out, RESULTS_OF_ACCURACY, error) : NULL;
    if (files->out && !folder) {
        return false;
    }
    return study_run(study, outcome, error) && write_text(files->profile, outcome->profile, error) &&
           write_text(files->plot, outcome->plot_svg, error) && (!folder || write_folder(folder, outcome, error));
}

void serve_study(const aicsim_request *request, aicsim_report *report)
{
    USE_C_LOCALE;
    g_autoptr(cJSON) settings = cJSON_Parse(request->study_settings);
    study_request study = {
        .threads = MAX(request->options.threads, 1), .timeout_s = request->options.timeout_s, .progress = tell_step};
    study_files files = {0};
    study_outcome outcome = {0};
    g_autofree char *error = NULL;
    if (read_settings(settings, &study, &files, &error) && study_and_write(&study, &files, &outcome, &error)) {
        report->texts[TEXT_JSON] = g_steal_pointer(&outcome.json);
        report->texts[TEXT_SUMMARY] = g_steal_pointer(&outcome.summary);
    } else {
        report_refuse(report, AICSIM_CONCLUDED, error, request);
    }
    g_free(outcome.json);
    g_free(outcome.summary);
    g_free(outcome.plot_svg);
    g_free(outcome.profile);
    g_strfreev(study.paths);
    g_strfreev(study.defaults.settings);
    g_strfreev(study.only);
}
