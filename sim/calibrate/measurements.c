#include "sim/calibrate/measurements.h"

#include "sim/base/error.h"
#include "sim/base/json.h"
#include "sim/base/names.h"
#include "sim/base/table.h"
#include "sim/calibrate/profiler.h"
#include "sim/chip/platform.h"

typedef enum {
    ID,
    WORKLOAD,
    KERNEL_KIND,
    HELD_OUT,
    SCORE,
    SWEEP,
    CASE,
    PARAMS,
    CHIP,
    CLOCK,
    L2,
    PROFILE,
    OP_NAME,
    SOURCE,
    NOTE,
    FIRST_TIME
} field;
enum { FIELD_COUNT = FIRST_TIME + TIME_COUNT };

static const char *const field_names[FIELD_COUNT] = {
    "id",
    "workload",
    "kernel_kind",
    "held_out",
    "score",
    "sweep",
    "case",
    "params",
    "chip",
    "clock_mhz",
    "l2",
    "msprof",
    "op_name",
    "source",
    "note",
    "task_us",
    "aic_mac_time",
    "aic_mte1_time",
    "aic_mte2_time",
    "aic_mte3_time",
    "aic_fixpipe_time",
    "aic_scalar_time",
    "aiv_vec_time",
    "aiv_mte2_time",
    "aiv_mte3_time",
    "aiv_scalar_time",
};

static const struct {
    const char *name;
    int field;
} synonyms[] = {
    {"parameters", PARAMS}, {"time_us", FIRST_TIME},           {"measured_us", FIRST_TIME},
    {"time", FIRST_TIME},   {"Task Duration(us)", FIRST_TIME}, {"notes", NOTE},
};

const char *const score_names[] = {"all", "rank", "apart", "none", NULL};

// A row as text, from a CSV file or from the command line.
typedef struct {
    const measurement_defaults *defaults;
    const char *folder; // that paths are relative to
    const char *text[FIELD_COUNT];
    const table *file; // NULL for a profile
    const table_row *cells;
    const int *columns; // of each field
} row_text;

const char *time_name(time_kind kind)
{
    return field_names[FIRST_TIME + kind];
}

static void destroy_measurement(void *item)
{
    measurement *row = item;
    char *texts[] = {row->place, row->id, row->workload, row->kind, row->sweep, row->source, row->note};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_free(texts[i]);
    }
    aicsim_case_destroy(row->definition);
    aicsim_platform_destroy(row->platform);
    g_free(row);
}

GPtrArray *measurements_create(void)
{
    return g_ptr_array_new_with_free_func(destroy_measurement);
}

time_kind measurement_busiest_pipe(const measurement *row)
{
    time_kind busiest = TIME_TASK;
    for (time_kind kind = TIME_TASK + 1; kind < TIME_COUNT; kind++) {
        if (row->counts[kind] && (busiest == TIME_TASK || row->measured.us[kind] > row->measured.us[busiest])) {
            busiest = kind;
        }
    }
    return busiest;
}

// A name that is a file beside the measurements means that file.
static char *locate(const row_text *from, const char *name)
{
    g_autofree char *beside = g_build_filename(from->folder, name, NULL);
    return !g_path_is_absolute(name) && g_file_test(beside, G_FILE_TEST_EXISTS) ? g_steal_pointer(&beside)
                                                                                : g_strdup(name);
}

static bool apply_setting(aicsim_case *definition, const char *setting, char **error)
{
    g_auto(GStrv) pair = g_strsplit(setting, "=", 2);
    if (!pair[0] || !pair[1]) {
        return fail(error, "expected KEY=VALUE, got \"%s\"", setting);
    }
    return aicsim_case_set(definition, pair[0], pair[1], error);
}

static bool apply_json_params(aicsim_case *definition, const char *text, char **error)
{
    g_autoptr(cJSON) params = json_parse(text, error);
    for (const cJSON *item = json_first(params); item; item = item->next) {
        g_autofree char *value = cJSON_PrintUnformatted(item);
        if (!aicsim_case_set(definition, item->string, value, error)) {
            return false;
        }
    }
    return params != NULL;
}

// A JSON object, or settings with spaces, commas or semicolons between them.
static bool apply_params(aicsim_case *definition, const char *text, char **error)
{
    if (*text == '{') {
        return apply_json_params(definition, text, error);
    }
    g_auto(GStrv) settings = g_regex_split_simple("[\\s,;]+(?=\\w+=)", text, 0, 0);
    for (char **setting = settings; *setting; setting++) {
        if (!apply_setting(definition, *setting, error)) {
            return false;
        }
    }
    return true;
}

static bool apply_other_columns(aicsim_case *definition, const row_text *from, char **error)
{
    for (int column = 0; from->file && column < from->file->column_count; column++) {
        const char *name = from->file->header.cells[column], *text = table_cell(from->cells, column);
        bool is_field = false;
        for (int i = 0; i < FIELD_COUNT; i++) {
            is_field |= from->columns[i] == column;
        }
        // Spreadsheets write truth values in capitals.
        bool is_truth = g_ascii_strcasecmp(text, "true") == 0 || g_ascii_strcasecmp(text, "false") == 0;
        g_autofree char *value = is_truth ? g_ascii_strdown(text, -1) : g_strdup(text);
        if (!is_field && *name && *text && !aicsim_case_set(definition, name, value, error)) {
            return fail_within(error, "the column \"%s\" is taken as a parameter: ", name);
        }
    }
    return true;
}

static bool open_case(measurement *row, const row_text *from, char **error)
{
    if (!*from->text[CASE]) {
        return fail(error, "%s", from->file ? "the case is missing" : "name its case with --case");
    }
    g_autofree char *name = locate(from, from->text[CASE]);
    row->definition = aicsim_case_open(name, error);
    for (char **setting = from->defaults->settings; row->definition && setting && *setting; setting++) {
        if (!apply_setting(row->definition, *setting, error)) {
            return false;
        }
    }
    return row->definition && apply_params(row->definition, from->text[PARAMS], error) &&
           apply_other_columns(row->definition, from, error);
}

static bool read_positive(const row_text *from, int which, const char *text, double *value, char **error)
{
    return (table_number(from->file, text, value) && *value > 0) ||
           fail(error, "%s: expected a number above 0, got \"%s\"", field_names[which], from->text[which]);
}

static bool read_profile(measurement *row, const row_text *from, profile *read, char **error)
{
    if (!*from->text[PROFILE]) {
        return true;
    }
    g_autofree char *path = locate(from, from->text[PROFILE]);
    const char *op_name = *from->text[OP_NAME] ? from->text[OP_NAME] : from->defaults->op_name;
    bool is_read = profiler_read(path, op_name, read, error);
    row->shape = read->shape;
    return is_read;
}

// A time in the row replaces the profile's.
static bool read_times(measurement *row, const row_text *from, const profile *read, char **error)
{
    row->measured = row->platform ? profile_core_times(read, aicsim_get_core_num_aic(row->platform),
                                                       aicsim_get_core_num_aiv(row->platform))
                                  : read->times;
    bool has_time = false;
    for (time_kind kind = 0; kind < TIME_COUNT; kind++) {
        const char *text = from->text[FIRST_TIME + kind];
        bool is_bracketed = *text == '(' && g_str_has_suffix(text, ")");
        g_autofree char *number = is_bracketed ? g_strndup(text + 1, strlen(text) - 2) : g_strdup(text);
        double *us = &row->measured.us[kind];
        bool is_idle_pipe = kind != TIME_TASK && *text && table_number(from->file, number, us) && *us == 0;
        if (*text && !is_idle_pipe && !read_positive(from, FIRST_TIME + (int)kind, number, us, error)) {
            return false;
        }
        // Scalar time is set by the vendor's compiler.
        row->counts[kind] = *us > 0 && !is_bracketed && kind != TIME_AIC_SCALAR && kind != TIME_AIV_SCALAR;
        has_time |= *us > 0;
    }
    return has_time || row->score == SCORE_NONE || fail(error, "the time is missing");
}

static bool take_timing_of(aicsim_platform *platform, const char *chip, char **error)
{
    g_autoptr(aicsim_platform) timed = aicsim_platform_open(chip, error);
    if (!timed || !aicsim_platform_can_run(timed, error)) {
        return false;
    }
    int count = 0;
    const chip_constant *constants = chip_constants(timed, &count);
    for (int i = 0; i < count; i++) {
        platform_put_constant(platform, constants[i]);
    }
    return true;
}

static bool open_chip(measurement *row, const row_text *from, double clock_mhz, char **error)
{
    const measurement_defaults *defaults = from->defaults;
    g_autofree char *own_name = *from->text[CHIP] ? locate(from, from->text[CHIP]) : NULL;
    if (!(row->platform = aicsim_platform_open(own_name ? own_name : defaults->chip, error)) ||
        (*from->text[CLOCK] && !read_positive(from, CLOCK, from->text[CLOCK], &clock_mhz, error))) {
        return false;
    }
    if (own_name && defaults->chip && !take_timing_of(row->platform, defaults->chip, error)) {
        return false;
    }
    if (clock_mhz == 0 && !own_name) {
        clock_mhz = defaults->clock_mhz;
    }
    return (clock_mhz == 0 || aicsim_platform_set_clock_mhz(row->platform, clock_mhz, error)) &&
           aicsim_platform_can_run(row->platform, error);
}

static bool read_choice(const row_text *from, field which, const char *const *names, int *choice, char **error)
{
    g_autofree char *text = g_ascii_strdown(from->text[which], -1);
    if (*text) {
        *choice = name_position(names, text);
    }
    return *choice >= 0 || fail_unknown_name(error, field_names[which], text, names);
}

// Takes `place`.
static bool add_row(GPtrArray *rows, char *place, const row_text *from, char **error)
{
    const char *const *text = from->text;
    measurement *row = g_new0(measurement, 1);
    g_ptr_array_add(rows, row);
    row->place = place;
    row->id = *text[ID] ? g_strdup(text[ID]) : g_path_get_basename(place);
    row->workload = g_strdup(*text[WORKLOAD] ? text[WORKLOAD] : text[CASE]);
    row->sweep = g_strdup(from->file && from->columns[SWEEP] >= 0 ? text[SWEEP] : row->workload);
    row->kind = g_strdup(text[KERNEL_KIND]);
    row->source = g_strdup(text[SOURCE]);
    row->note = g_strdup(text[NOTE]);
    int score = SCORE_ALL, warm = from->defaults->warm, held_out = false;
    profile read = {0};
    bool is_valid = read_choice(from, SCORE, score_names, &score, error) &&
                    read_choice(from, HELD_OUT, (const char *const[]){"no", "yes", NULL}, &held_out, error) &&
                    read_choice(from, L2, (const char *const[]){"cold", "warm", NULL}, &warm, error);
    row->score = score;
    row->warm = warm;
    row->is_held_out = held_out;
    is_valid = is_valid && read_profile(row, from, &read, error) &&
               (score == SCORE_NONE || (open_case(row, from, error) && open_chip(row, from, read.clock_mhz, error))) &&
               read_times(row, from, &read, error);
    return is_valid || fail_within(error, "%s: ", place);
}

static bool read_file(GPtrArray *rows, const char *path, const measurement_defaults *defaults, char **error)
{
    g_autoptr(table) file = table_read(path, "case", error);
    if (!file) {
        return false;
    }
    int columns[FIELD_COUNT];
    for (int i = 0; i < FIELD_COUNT; i++) {
        columns[i] = table_column(file, field_names[i]);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(synonyms); i++) {
        int *column = &columns[synonyms[i].field];
        if (*column < 0) {
            *column = table_column(file, synonyms[i].name);
        }
    }
    if (columns[FIRST_TIME] < 0 && columns[PROFILE] < 0) {
        return fail(error, "%s:%d: the column \"task_us\" is missing", path, file->header.line);
    }
    g_autofree char *folder = g_path_get_dirname(path);
    row_text from = {.defaults = defaults, .folder = folder, .file = file, .columns = columns};
    for (guint r = 0; r < file->rows->len; r++) {
        from.cells = &g_array_index(file->rows, table_row, r);
        for (int i = 0; i < FIELD_COUNT; i++) {
            from.text[i] = table_cell(from.cells, columns[i]);
        }
        if (!*from.text[CASE] && defaults->case_name) {
            from.text[CASE] = defaults->case_name;
        }
        if (!add_row(rows, g_strdup_printf("%s:%d", path, from.cells->line), &from, error)) {
            return false;
        }
    }
    return file->rows->len > 0 || fail(error, "%s:%d: no measurement follows the header", path, file->header.line);
}

bool measurements_read(GPtrArray *rows, const char *path, const measurement_defaults *defaults, char **error)
{
    if (!g_file_test(path, G_FILE_TEST_IS_DIR) && !profiler_wrote(path)) {
        return read_file(rows, path, defaults, error);
    }
    row_text from = {.defaults = defaults, .folder = "."};
    for (int i = 0; i < FIELD_COUNT; i++) {
        from.text[i] = "";
    }
    from.text[CASE] = defaults->case_name ? defaults->case_name : "";
    from.text[PROFILE] = from.text[SOURCE] = path;
    return add_row(rows, g_strdup(path), &from, error);
}
