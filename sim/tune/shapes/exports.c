// tilings.json and tilings.csv, and the table for a terminal.
#include "sim/base/c_locale.h"
#include "sim/base/csv.h"
#include "sim/base/folder.h"
#include "sim/base/page.h"
#include "sim/tune/shapes/shapes.h"

enum { RUNNER_UP_COLUMNS = 3, TIME_DECIMALS = 6, WIDEST_NAME_COLUMNS = 32 };

static const cJSON *first_row(const cJSON *root)
{
    return json_first(json_member(root, "rows"));
}

cJSON *tilings_keys_under(const cJSON *root, const char *key)
{
    cJSON *keys = cJSON_CreateObject();
    for (const cJSON *row = first_row(root); row; row = row->next) {
        for (const cJSON *item = json_first(json_member(row, key)); item; item = item->next) {
            if (item->string && !cJSON_IsNull(item) && !json_member(keys, item->string)) {
                cJSON_AddTrueToObject(keys, item->string);
            }
        }
    }
    return keys;
}

char *tilings_settings_text(const cJSON *settings)
{
    GString *text = g_string_new(NULL);
    for (const cJSON *setting = json_first(settings); setting; setting = setting->next) {
        g_autofree char *value = value_text(setting);
        g_string_append_printf(text, "%s%s=%s", text->len ? " " : "", setting->string, value);
    }
    return g_string_free(text, false);
}

char *aicsim_tilings_json(const aicsim_tilings *tilings)
{
    USE_C_LOCALE;
    g_autofree char *text = json_valid_text(tilings->root);
    return g_strconcat(text, "\n", NULL);
}

static void add_text(GString *line, const char *text)
{
    csv_append_text(g_string_append_c(line, ','), text);
}

static void add_number(GString *line, const cJSON *object, const char *key)
{
    g_string_append_c(line, ',');
    if (json_member(object, key)) {
        csv_append_number(line, json_number_in(object, key), TIME_DECIMALS);
    }
}

// A number needs no quoting, and a negative one is no formula.
static void add_values(GString *line, const cJSON *keys, const cJSON *values)
{
    for (const cJSON *key = keys->child; key; key = key->next) {
        const cJSON *value = json_member(values, key->string);
        g_autofree char *text = value ? value_text(value) : g_strdup("");
        if (cJSON_IsNumber(value)) {
            g_string_append_printf(line, ",%s", text);
        } else {
            add_text(line, text);
        }
    }
}

static void add_keys(GString *line, const cJSON *keys)
{
    for (const cJSON *key = keys->child; key; key = key->next) {
        add_text(line, key->string);
    }
}

char *aicsim_tilings_csv(const aicsim_tilings *tilings)
{
    USE_C_LOCALE;
    g_autoptr(cJSON) shape_keys = tilings_keys_under(tilings->root, "shape");
    g_autoptr(cJSON) param_keys = tilings_keys_under(tilings->root, "params");
    for (const cJSON *key = shape_keys->child; key; key = key->next) {
        cJSON_DeleteItemFromObjectCaseSensitive(param_keys, key->string);
    }
    bool has_shared = json_member(tilings->root, "shared");

    GString *text = g_string_new("name");
    add_keys(text, shape_keys);
    g_string_append(text,
                    has_shared ? ",status,task_us,default_us,shared_us,shared_loss" : ",status,task_us,default_us");
    add_keys(text, param_keys);
    for (int i = 1; i <= RUNNER_UP_COLUMNS; i++) {
        g_string_append_printf(text, ",runner_up_%d_us,runner_up_%d", i, i);
    }
    g_string_append(text, ",reason,values,sampled_share,finding_kinds\n");

    for (const cJSON *row = first_row(tilings->root); row; row = row->next) {
        csv_append_text(text, json_text_in(row, "name"));
        add_values(text, shape_keys, json_member(row, "shape"));
        add_text(text, json_text_in(row, "status"));
        add_number(text, row, "task_us");
        add_number(text, row, "default_us");
        if (has_shared) {
            add_number(text, row, "shared_us");
            add_number(text, row, "shared_loss");
        }
        add_values(text, param_keys, json_member(row, "params"));
        for (int i = 0; i < RUNNER_UP_COLUMNS; i++) {
            const cJSON *runner_up = cJSON_GetArrayItem(json_member(row, "runners_up"), i);
            g_autofree char *settings = tilings_settings_text(json_member(runner_up, "tiling"));
            add_number(text, runner_up, "task_us");
            add_text(text, settings);
        }
        add_text(text, json_text_in(row, "reason"));
        add_text(text, json_text_in(row, "values"));
        add_number(text, row, "sampled_share");
        add_text(text, json_text_in(row, "finding_kinds"));
        g_string_append_c(text, '\n');
    }
    return g_string_free(text, false);
}

static void put_row(page *out, const cJSON *row, int name_columns, bool has_shared)
{
    g_autofree char *name = g_strdelimit(g_strdup(json_text_in(row, "name")), "\n", ' ');
    page_put(out, PLAIN, "%s", name);
    page_pad(out, name_columns);
    if (!json_member(row, "task_us")) {
        page_put(out, RED, " %s: ", json_text_in(row, "status"));
        page_put_wrapped(out, PLAIN, "%s", json_text_in(row, "reason"));
        return;
    }
    double task_us = json_number_in(row, "task_us");
    page_put(out, BOLD, " %10.2f", task_us);
    if (json_member(row, "default_us")) {
        page_put(out, PLAIN, " %10.2f %6.2fx", json_number_in(row, "default_us"),
                 json_number_in(row, "default_us") / task_us);
    } else {
        page_put(out, PLAIN, " %10s %7s", "-", "");
    }
    if (has_shared) {
        page_put(out, PLAIN, " %+7.1f%%", 100 * json_number_in(row, "shared_loss"));
    }
    bool is_compared = cJSON_IsTrue(json_member(row, "outputs_compared"));
    page_put(out, is_compared ? GREEN : YELLOW, "  %-10s", json_text_in(row, "values"));
    g_autofree char *settings = tilings_settings_text(json_member(row, "tiling"));
    if (json_member(row, "finding_kinds")) {
        page_put_wrapped(out, PLAIN, "%s [%s]", settings, json_text_in(row, "finding_kinds"));
    } else {
        page_put_wrapped(out, PLAIN, "%s", settings);
    }
}

static void put_shared(page *out, const cJSON *shared)
{
    page_heading(out, "Shared");
    if (!json_member(shared, "tiling")) {
        page_put_wrapped(out, RED, "%s", json_text_in(shared, "reason"));
        return;
    }
    g_autofree char *settings = tilings_settings_text(json_member(shared, "tiling"));
    page_put_wrapped(out, BOLD, "%s: by weight, %.1f%% slower than each shape's own best%s", settings,
                     100 * json_number_in(shared, "loss"),
                     cJSON_IsTrue(json_member(shared, "sampled")) ? "; values sampled" : "");
}

char *aicsim_tilings_summary(const aicsim_tilings *tilings, int columns, bool colour)
{
    USE_C_LOCALE;
    const cJSON *root = tilings->root, *shared = json_member(root, "shared");
    bool has_shared = json_member(shared, "tiling");
    int name_columns = (int)strlen("shape"), tuned_count = 0, sampled_count = 0;
    for (const cJSON *row = first_row(root); row; row = row->next) {
        name_columns = CLAMP((int)g_utf8_strlen(json_text_in(row, "name"), -1), name_columns, WIDEST_NAME_COLUMNS);
        if (json_member(row, "task_us")) {
            tuned_count++;
        }
        if (json_member(row, "sampled_share")) {
            sampled_count++;
        }
    }
    page out = page_begin(columns, colour);
    page_put(&out, DIM, "%-*s %10s %10s %7s%s  %-10s%s", name_columns, "shape", "us", "default", "gain",
             has_shared ? "   shared" : "", "values", "tiling");
    page_put(&out, PLAIN, "\n");
    for (const cJSON *row = first_row(root); row; row = row->next) {
        put_row(&out, row, name_columns, has_shared);
    }
    page_put(&out, PLAIN, "\n");
    page_heading(&out, "Tilings");
    page_put_wrapped(&out, PLAIN, "%s on %s: %d of %d shapes tuned", json_text_in(root, "name"),
                     json_text_in(root, "chip"), tuned_count, cJSON_GetArraySize(json_member(root, "rows")));
    if (sampled_count > 0) {
        page_heading(&out, "");
        page_put_wrapped(&out, PLAIN,
                         "%d sampled: all checks, and values on a sample of the tiles; --full-check compares all",
                         sampled_count);
    }
    if (shared) {
        put_shared(&out, shared);
    }
    return g_string_free(out.text, false);
}

bool tilings_write(const aicsim_tilings *tilings, const char *folder, char **error)
{
    static const struct {
        const char *name;
        char *(*text_of)(const aicsim_tilings *tilings);
    } files[] = {{"tilings.csv", aicsim_tilings_csv},
                 {"tilings.h", aicsim_tilings_header},
                 {"tilings.json", aicsim_tilings_json}};
    g_autoptr(results_folder) results = folder_open(folder, RESULTS_OF_TILINGS, error);
    for (size_t i = 0; results && i < G_N_ELEMENTS(files); i++) {
        g_autofree char *text = files[i].text_of(tilings);
        if (!folder_add_file(results, files[i].name, text, strlen(text), error)) {
            return false;
        }
    }
    return results && folder_commit(results, error);
}
