// CANN's platform files, read by the rules of CANN's own loader.
#include "sim/base/error.h"
#include "sim/chip/platform.h"

#include <string.h>

// Real files have under 1000 keys.
enum { MAX_KEYS = 10000 };

static void take_key(aicsim_platform *platform, const char *section, char *line)
{
    char *equals = strchr(line, '=');
    if (!equals || equals == line) {
        return;
    }
    *equals = '\0';
    g_autofree char *key = g_strconcat(section, ".", g_strstrip(line), NULL);
    if (!aicsim_platform_key(platform, key)) {
        platform_put_key(platform,
                         (platform_key){key, g_strstrip(equals + 1), ORIGIN_DOCUMENTED, "CANN platform file"});
    }
}

// The first of a repeated key or section counts.
static void take_lines(aicsim_platform *platform, GStrv lines, GHashTable *sections_seen)
{
    char *section = NULL;
    for (; *lines && platform->keys->len < MAX_KEYS; lines++) {
        char *line = g_strstrip(*lines);
        if (*line == '[' && strchr(line, ']')) {
            *strchr(line, ']') = '\0';
            section = g_hash_table_add(sections_seen, line + 1) ? line + 1 : NULL;
        } else if (section && *line != '#' && *line != ';') {
            take_key(platform, section, line);
        }
    }
}

bool cann_ini_apply(aicsim_platform *platform, const char *text, char **error)
{
    g_auto(GStrv) lines = g_strsplit_set(text, "\r\n", -1);
    g_autoptr(GHashTable) sections_seen = g_hash_table_new(g_str_hash, g_str_equal);
    take_lines(platform, lines, sections_seen);
    if (platform->keys->len >= MAX_KEYS) {
        return fail(error, "a platform file may hold at most %d keys", MAX_KEYS);
    }
    if (!g_hash_table_contains(sections_seen, "version") || !g_hash_table_contains(sections_seen, "SoCInfo")) {
        return fail(error, "not a platform file: expected a JSON chip profile, or a CANN .ini file with the sections "
                           "[version] and [SoCInfo]");
    }
    const char *name = aicsim_platform_key(platform, KEY_SOC_NAME);
    if (name) {
        platform->name = name;
    }
    return platform_check_written_keys(platform, error);
}
