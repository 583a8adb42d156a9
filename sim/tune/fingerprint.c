#include "sim/tune/fingerprint.h"

#include "aicsim/platform.h"

#include <string.h>

typedef struct {
    GChecksum *sum;
    GHashTable *seen_paths;
    GRegex *include_line;
} digest;

static void add_text(digest *state, const char *text)
{
    g_checksum_update(state->sum, (const guchar *)text, (gssize)strlen(text) + 1);
}

// A source file brings the headers beside it. Those that we ship go with the version.
static void add_file(digest *state, const char *path, bool is_source)
{
    g_autofree char *real_path = realpath(path, NULL);
    bool is_new = real_path && g_file_test(real_path, G_FILE_TEST_IS_REGULAR) &&
                  g_hash_table_add(state->seen_paths, g_strdup(real_path));
    g_autoptr(GMappedFile) file = is_new ? g_mapped_file_new(real_path, false, NULL) : NULL;
    const char *bytes = file ? g_mapped_file_get_contents(file) : NULL;
    if (!bytes) {
        return;
    }
    gssize size_bytes = (gssize)g_mapped_file_get_length(file);
    g_checksum_update(state->sum, (const guchar *)bytes, size_bytes);
    g_autofree char *folder = g_path_get_dirname(path);
    g_autoptr(GMatchInfo) match = NULL;
    bool found = is_source && g_regex_match_full(state->include_line, bytes, size_bytes, 0, 0, &match, NULL);
    for (; found; found = g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        g_autofree char *header = g_build_filename(g_path_is_absolute(name) ? "" : folder, name, NULL);
        add_file(state, header, true);
    }
}

static void add_json(digest *state, const cJSON *item)
{
    const char *key = item->string ? item->string : "";
    bool is_source = g_str_equal(key, "kernel") || g_str_equal(key, "host");
    bool is_path = is_source || g_str_equal(key, "file") || g_str_equal(key, "expect");
    add_text(state, key);
    if (is_path && cJSON_IsString(item) && g_path_is_absolute(item->valuestring)) {
        add_file(state, item->valuestring, is_source);
    } else if (!item->child) {
        g_autofree char *text = cJSON_PrintUnformatted(item);
        add_text(state, text);
    }
    for (const cJSON *child = item->child; child; child = child->next) {
        add_json(state, child);
    }
    add_text(state, ".");
}

char *fingerprint_of(const trial_setup *setup, bool is_tune)
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA1);
    g_autoptr(GHashTable) seen_paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GRegex) include_line = g_regex_new("#\\s*include\\s*\"([^\"\\n]+)\"", G_REGEX_RAW, 0, NULL);
    digest state = {sum, seen_paths, include_line};

    g_autofree char *case_text = aicsim_case_json(setup->definition);
    g_autoptr(cJSON) definition = cJSON_Parse(case_text);
    g_autoptr(cJSON) space = space_json(setup->space);
    g_autofree char *chip = aicsim_platform_json(setup->platform);
    g_autofree char *conditions = g_strdup_printf("%s %d %u %.17g", AICSIM_VERSION, is_tune, setup->flags,
                                                  aicsim_platform_clock_mhz(setup->platform));
    add_json(&state, definition);
    add_json(&state, space);
    add_text(&state, chip);
    add_text(&state, conditions);
    return g_strdup(g_checksum_get_string(sum));
}
