// A record as JSON lines.
#include "sim/base/error.h"
#include "sim/base/text.h"
#include "sim/tune/record.h"

#include <string.h>

static char *line_of(const cJSON *object)
{
    g_autofree char *text = json_valid_line(object);
    return g_strconcat(text, "\n", NULL);
}

static void add_words(cJSON *object, const char *key, GStrv words)
{
    cJSON_AddItemToObject(object, key, cJSON_CreateStringArray((const char *const *)words, (int)g_strv_length(words)));
}

static void add_files(cJSON *object, GHashTable *files)
{
    cJSON *read = files && g_hash_table_size(files) > 0 ? cJSON_AddObjectToObject(object, "read") : NULL;
    GList *paths = read ? g_list_sort(g_hash_table_get_keys(files), (GCompareFunc)strcmp) : NULL;
    for (const GList *path = paths; path; path = path->next) {
        cJSON_AddStringToObject(read, path->data, g_hash_table_lookup(files, path->data));
    }
    g_list_free(paths);
}

static void read_files(sweep_record *record, const cJSON *object)
{
    for (const cJSON *file = json_first(json_member(object, "read")); file; file = file->next) {
        if (file->string && cJSON_IsString(file)) {
            g_hash_table_insert(record->files, g_strdup(file->string), g_strdup(file->valuestring));
        }
    }
}

static char *header_line(const sweep_record *record)
{
    g_autoptr(cJSON) header = cJSON_CreateObject();
    g_autofree char *shard = g_strdup_printf("%d/%d", record->shard.number, record->shard.count);
    cJSON_AddNumberToObject(header, "format", SWEEP_FORMAT);
    cJSON_AddStringToObject(header, "aicsim", record->is_tune ? "tune" : "sweep");
    cJSON_AddStringToObject(header, "name", record->name);
    cJSON_AddStringToObject(header, "chip", record->chip);
    cJSON_AddStringToObject(header, "fingerprint", record->fingerprint);
    cJSON_AddStringToObject(header, "shard", shard);
    cJSON_AddNumberToObject(header, "tie_share", record->tie_share);
    cJSON_AddNumberToObject(header, "default_point", (double)record->default_point);
    cJSON_AddNumberToObject(header, "suggested_point", (double)record->suggested_point);
    cJSON_AddItemToObject(header, "space", space_json(&record->space));
    cJSON_AddItemReferenceToObject(header, "params", record->params);
    add_words(header, "arguments", record->arguments);
    add_words(header, "typed_arguments", record->typed_arguments);
    cJSON_AddStringToObject(header, "build_identity", record->build_identity ? record->build_identity : "");
    add_files(header, record->files);
    return line_of(header);
}

char *record_row_line(const sweep_row *row, GHashTable *fresh_files)
{
    g_autoptr(cJSON) object = cJSON_CreateObject();
    cJSON_AddNumberToObject(object, "point", row->point);
    row_fill_json(row, object);
    add_files(object, fresh_files);
    return line_of(object);
}

char *record_closing_line(const sweep_record *record)
{
    return g_strdup_printf("{\"finished\":true,\"unfit\":%d,\"outclassed\":%d}\n", record->unfit_count,
                           record->outclassed_count);
}

char *record_text(const sweep_record *record)
{
    g_autofree char *header = header_line(record);
    GString *text = g_string_new(header);
    for (uint32_t point = 0, count = space_point_count(&record->space); point < count; point++) {
        const sweep_row *row = record_row(record, point);
        g_autofree char *line = row ? record_row_line(row, NULL) : NULL;
        g_string_append(text, line ? line : "");
    }
    return g_string_free(text, false);
}

static bool read_text(const cJSON *header, const char *key, char **text, char **error)
{
    *text = g_strdup(cJSON_GetStringValue(json_member(header, key)));
    return *text || fail(error, "\"%s\" is missing", key);
}

static bool read_words(const cJSON *header, const char *key, GStrv *words, char **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    const cJSON *word = json_first(json_member(header, key));
    for (; cJSON_IsString(word); word = word->next) {
        g_strv_builder_add(builder, word->valuestring);
    }
    *words = g_strv_builder_end(builder);
    return (!word && **words) || fail(error, "\"%s\": expected a list of strings", key);
}

static bool read_header(sweep_record *record, const cJSON *header, char **error)
{
    const char *command = cJSON_GetStringValue(json_member(header, "aicsim"));
    if (!command) {
        return fail(error, "this is not a sweep that aicsim wrote");
    }
    record->is_tune = g_str_equal(command, "tune");
    record->build_identity = g_strdup(json_text_in(header, "build_identity"));
    read_files(record, header);
    g_autofree char *shard = NULL;
    const cJSON *space = NULL;
    const cJSON *params = NULL;
    bool sound = json_check_format(header, SWEEP_FORMAT, error) && read_text(header, "name", &record->name, error) &&
                 read_text(header, "chip", &record->chip, error) &&
                 read_text(header, "fingerprint", &record->fingerprint, error) &&
                 read_text(header, "shard", &shard, error) && shard_parse(shard, &record->shard, error) &&
                 json_get_number(header, "tie_share", 0, &record->tie_share, error) &&
                 json_get_object(header, "space", &space, error) &&
                 space_add_json(&record->space, space, NULL, error) && space_check_size(&record->space, error) &&
                 json_get_object(header, "params", &params, error) &&
                 json_get_integer(header, "default_point", -1, POINT_LIMIT, &record->default_point, error) &&
                 json_get_integer(header, "suggested_point", -1, space_point_count(&record->space) - 1,
                                  &record->suggested_point, error) &&
                 read_words(header, "arguments", &record->arguments, error) &&
                 read_words(header, "typed_arguments", &record->typed_arguments, error);
    record->params = params ? cJSON_Duplicate(params, true) : cJSON_CreateObject();
    return sound && (record->space.axis_count > 0 || fail(error, "\"space\" is missing"));
}

static bool read_entry(sweep_record *record, const cJSON *entry, char **error)
{
    int64_t point = -1;
    int64_t unfit = 0;
    int64_t outclassed = 0;
    if (!json_get_integer(entry, "point", 0, space_point_count(&record->space) - 1, &point, error) ||
        !json_get_integer(entry, "unfit", 0, POINT_LIMIT, &unfit, error) ||
        !json_get_integer(entry, "outclassed", 0, POINT_LIMIT, &outclassed, error)) {
        return false;
    }
    record->finished = cJSON_IsTrue(json_member(entry, "finished"));
    record->unfit_count = (int)unfit;
    record->outclassed_count = (int)outclassed;
    sweep_row *row = point >= 0 ? row_from_json(entry, (uint32_t)point) : NULL;
    if (row) {
        record_add(record, row);
        read_files(record, entry);
    }
    return row || record->finished || fail(error, "this is not a row");
}

static bool read_lines(sweep_record *record, char *text, char **error)
{
    for (int number = 1; *text || number == 1; number++) {
        char *end = strchr(text, '\n');
        char *line = text;
        text = end ? end + 1 : text + strlen(text);
        *(end ? end : text) = '\0';
        g_autoptr(cJSON) entry = json_parse(line, NULL);
        if (number == 1) {
            if (!read_header(record, entry, error)) {
                return false;
            }
        } else if (entry ? !read_entry(record, entry, error) : end && *g_strchug(line) && !fail(error, "not JSON")) {
            return fail_within(error, "line %d is damaged: ", number);
        }
    }
    return true;
}

sweep_record *record_read(const char *folder, char **error)
{
    g_autofree char *path = g_build_filename(folder, AICSIM_SWEEP_FILE, NULL);
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        fail(error, "%s holds no sweep: expected a folder that sweep, tune or merge wrote with --out", folder);
        return NULL;
    }
    g_autofree char *text = text_read_file(path, error);
    g_autoptr(sweep_record) record = record_create();
    bool sound = text && (read_lines(record, text, error) || fail_within(error, "%s: ", path));
    return sound ? g_steal_pointer(&record) : NULL;
}
